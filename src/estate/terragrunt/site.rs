//! Where a unit lies. A stack copies a template to a new folder and runs it there; here the copy is only imagined.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::UNIT_FILES;
use crate::span::Span;
use crate::value::Value;
use crate::workspace::{Assembly, Workspace, normalize};

pub(super) const VALUES_FILE: &str = "terragrunt.values.hcl";

#[derive(Clone)]
pub(super) struct Site {
    pub dir: PathBuf,
    /// The top of the repository, or else the scanned folder. Nothing above it is looked at.
    pub top: PathBuf,
    /// The copies that it lies in, outermost first.
    pub copies: Vec<Arc<Copied>>,
}

/// One `unit` or `stack` block of a stack.
pub(super) struct Copied {
    pub dir: PathBuf,
    /// The folder on disk that is copied.
    pub template: PathBuf,
    pub values: Option<Value>,
    pub header: Span,
    /// What the evaluation of the stack's file read and found.
    pub stack: Arc<Assembly>,
}

impl Site {
    pub fn new(workspace: &Workspace, dir: PathBuf) -> Site {
        let scanned = || dir.ancestors().take_while(|above| workspace.files.is_inside(above)).last();
        let repository = workspace.repository_around(&dir);
        let top = repository.as_deref().filter(|top| workspace.files.is_inside(top)).or_else(scanned);
        Site { top: top.unwrap_or(&dir).to_owned(), dir, copies: Vec::new() }
    }

    /// The path on disk that holds what Terragrunt would find at the absolute `path`.
    pub fn real(&self, path: &Path) -> PathBuf {
        let path = normalize(path);
        let in_template = |copy: &Arc<Copied>| Some(normalize(&copy.template.join(path.strip_prefix(&copy.dir).ok()?)));
        self.copies.iter().rev().find_map(in_template).unwrap_or(path)
    }

    /// What a stack writes to `path`, over any such file of the template.
    pub fn values_written_to(&self, path: &Path) -> Option<&Value> {
        let path = normalize(path);
        self.copies.iter().rfind(|copy| copy.dir.join(VALUES_FILE) == path)?.values.as_ref()
    }

    /// The file that makes a unit of `dir`.
    pub fn unit_file(&self, workspace: &Workspace, dir: &Path) -> Option<PathBuf> {
        UNIT_FILES.iter().map(|name| dir.join(name)).find(|path| workspace.files.is_file(&self.real(path)))
    }
}
