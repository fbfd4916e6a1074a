//! Finds how the code of a workspace is deployed: the roots that Terragrunt, Terraspace and Terraform Stacks put
//! together, and the environments of each root. Nothing is run, and the process environment is not read.

mod components;
mod environments;
mod rendered;
mod rewrite;
mod terragrunt;
mod terraspace;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub(crate) use environments::{add_rivals, find_environments, is_for_a_unit, read_scripts};
pub(crate) use terragrunt::{is_unit_file, unit_in};

use crate::span::FileId;
use crate::workspace::{RootDir, Workspace};

/// Adds the roots that tools put together, in place of the folders that they are made from.
pub(crate) fn assemble(workspace: &mut Workspace) {
    let assembled: Vec<RootDir> =
        [terragrunt::roots, terraspace::roots, components::roots].iter().flat_map(|find| find(workspace)).collect();
    if assembled.is_empty() {
        return;
    }
    let mut used: FxHashSet<&Path> = FxHashSet::default();
    let mut lent: FxHashSet<FileId> = FxHashSet::default();
    for root in &assembled {
        let Some(assembly) = &root.assembly else { continue };
        used.extend(assembly.origins.iter().map(|module| module.dir.as_path()));
        // A module with a backend of its own is deployed by itself too.
        let called = root.modules.iter().skip(1).filter(|module| module.backend.is_none());
        used.extend(called.map(|module| module.dir.as_path()));
        lent.extend(assembly.files_read.iter().map(|file| file.id));
    }
    workspace.roots.retain(|root| {
        let files = &root.module.files;
        let is_lent = !files.is_empty() && files.iter().all(|file| lent.contains(&file.id));
        !is_lent && !used.contains(root.dir())
    });
    workspace.roots.extend(assembled);
    workspace.roots.sort_by(|a, b| a.dir().cmp(b.dir()));
}

/// The folders that hold a file whose name passes `test`, sorted.
fn folders_with(workspace: &Workspace, test: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = workspace.files_named(test).filter_map(Path::parent).map(Path::to_owned).collect();
    folders.sort();
    folders.dedup();
    folders
}

/// The last part of `path`; `""` if that is not UTF-8.
fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
