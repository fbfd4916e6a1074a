//! A unit whose Terragrunt files are evaluated, and whose code is not yet read.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::file;
use super::folder::{self, local_path};
use super::session::{Record, Session};
use super::site::Site;
use crate::unchecked::{Unchecked, UncheckedKind};
use crate::value::{Entry, Value};
use crate::workspace::{
    Assembly, AssemblyError, RootDir, Workspace, configuration_stem, file_name, variable_file_stem,
};

pub(super) struct Loaded<'s> {
    site: &'s Site,
    pub path: PathBuf,
    config: Config,
    pub record: Record,
}

impl<'s> Loaded<'s> {
    pub fn new(workspace: &Workspace, site: &'s Site) -> Option<Loaded<'s>> {
        let path = site.unit_file(workspace, &site.dir)?;
        let (config, mut record) = Session::run(workspace, site, &path, |session| file::load_unit(session, &path));
        if record.lacks_values && site.copies.is_empty() {
            // A template for stacks finds what it includes only where it is copied to.
            let Assembly { errors, unchecked, .. } = &mut record.assembly;
            errors.retain(|error| {
                let AssemblyError::Include(span, why) = error else { return true };
                unchecked.push(Unchecked::new(UncheckedKind::Unreadable, *span, why.clone()));
                false
            });
        }
        Some(Loaded { site, path, config, record })
    }

    pub fn into_root(self, workspace: &Workspace) -> RootDir {
        folder::root(workspace, self.site, &self.path, &self.config, self.record.assembly)
    }

    /// The folder that a local `source` names.
    pub fn code(&self, workspace: &Workspace) -> Option<PathBuf> {
        let written = self.site.real(&local_path(&self.site.dir, self.config.terraform("source")?.value.as_str()?)?);
        Some(workspace.files.resolve(&written).unwrap_or(written))
    }

    /// Whether its own files call a module once they lie over the source, where their relative paths start.
    fn calls_from_elsewhere(&self, workspace: &Workspace) -> bool {
        let own = self.site.real(&self.site.dir);
        workspace.module_around(&own) == Some(own.as_path())
            && self.code(workspace).is_some_and(|code| code != own)
            && !workspace.module_at(&own).calls.is_empty()
    }

    /// Whether it may use something that was named, or a folder that does. `has_variable_files` says that such a
    /// folder holds one, which is no environment of its own if a unit passes it.
    pub fn may_bear_on_targets(&self, workspace: &Workspace, has_variable_files: bool) -> bool {
        let (targets, assembly) = (&workspace.targets, &self.record.assembly);
        let may_call = |block: &Entry| {
            let pieces = block.value.get("contents").map(Value::pieces).unwrap_or_default();
            pieces.iter().filter_map(|piece| piece.text()).any(|text| text.contains("module"))
        };
        let names_variable_file = || {
            let named = targets.files.iter().map(|path| file_name(path));
            !targets.folders.is_empty() || named.into_iter().any(|name| variable_file_stem(&name).is_some())
        };
        let is_named = |path: &PathBuf| workspace.is_target(path);
        [&self.site.dir, &self.site.real(&self.site.dir)].iter().any(|dir| workspace.is_in_focus(dir) || is_named(dir))
            || self.code(workspace).is_some_and(|code| workspace.is_in_focus(&code))
            || self.config.generate.iter().any(may_call)
            || (!self.config.extra_arguments.is_empty() && (has_variable_files || names_variable_file()))
            || self.calls_from_elsewhere(workspace)
            || (assembly.tool_files.iter().chain(&assembly.files_read))
                .any(|file| is_named(&file.path) || lends(workspace, &file.path))
            || (!targets.files.is_empty() && assembly.reads.meet(&workspace.files, &targets.files))
    }
}

/// Whether `path` is a configuration file of a folder in focus, which is no root if units only copy its files.
fn lends(workspace: &Workspace, path: &Path) -> bool {
    let name = file_name(path);
    configuration_stem(&name).is_some() && path.parent().is_some_and(|dir| workspace.is_in_focus(dir))
}
