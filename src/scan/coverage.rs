//! Tells which roots a run is about. A named or changed file stands for the roots that use it, or would.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::config;
use crate::model::Root;
use crate::pipeline::{Pipeline, Pipelines};
use crate::workspace::{
    LOCK_FILE, Module, Reads, RootDir, Workspace, call_source, configuration_stem, file_name, is_local_source,
    local_folder, reads_code,
};

/// How the files end that belong to the nearest root above them, even before anything reads them.
const INPUT_ENDINGS: [&str; 3] = [".tfvars", ".tfvars.json", ".tfbackend"];

pub(super) struct Coverage<'a> {
    workspace: &'a Workspace,
    /// The folders of the named files that are part of a module.
    module_dirs: FxHashSet<&'a Path>,
    /// The folders of the named files that govern all below them.
    governed_dirs: Vec<&'a Path>,
    /// The named files, and what those that are links lead to; sorted.
    files: Vec<PathBuf>,
    /// Some named file is no part of a module, so that any root may read it.
    has_other_files: bool,
}

impl Coverage<'_> {
    pub fn new(workspace: &Workspace) -> Coverage<'_> {
        let named = &workspace.targets.files;
        let root_dirs: FxHashSet<&Path> = workspace.roots.iter().map(RootDir::dir).collect();
        let mut files: Vec<PathBuf> = named.iter().filter_map(|file| workspace.files.resolve(file).ok()).collect();
        files.extend(named.iter().cloned());
        files.sort();
        let (module_dirs, governed_dirs, has_other_files) = Default::default();
        let mut coverage = Coverage { workspace, module_dirs, governed_dirs, files, has_other_files };
        for file in named {
            let name = file_name(file);
            let is_configuration = configuration_stem(&name).is_some() || name == LOCK_FILE;
            if is_configuration {
                coverage.module_dirs.extend(file.parent());
            } else if [config::FILE_NAME, ".gitignore", ".terraform-version"].contains(&&*name) {
                coverage.governed_dirs.extend(file.parent());
            } else if INPUT_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
                coverage.module_dirs.extend(file.ancestors().find(|dir| root_dirs.contains(dir)));
            }
            coverage.has_other_files |= !is_configuration;
        }
        // What a pipeline passes to `init` and `apply` decides findings about any root's backend.
        let runs_terraform = |pipeline: &Pipeline| pipeline.commands().next().is_some();
        if coverage.has_other_files
            && Pipelines::of(workspace).iter().any(|it| named.contains(&it.path) && runs_terraform(it))
        {
            coverage.governed_dirs.push(workspace.base());
        }
        coverage
    }

    pub fn covers(&self, dir: &RootDir) -> bool {
        self.workspace.targets.files.is_empty()
            || self.workspace.is_target(dir.dir())
            || self.governed_dirs.iter().any(|governed| dir.dir().starts_with(governed))
            || self.covers_modules(dir.modules.iter().chain(dir.assembly.iter().flat_map(|assembly| &assembly.origins)))
            || dir.assembly.as_ref().is_some_and(|assembly| assembly.reads.meet(&self.workspace.files, &self.files))
    }

    /// Whether only evaluating and checking a root that is not covered can tell that it uses a named file.
    pub fn is_in_doubt(&self, dir: &RootDir) -> bool {
        let mut calls = dir.modules.iter().flat_map(|module| module.calls.values());
        let mut files = dir.modules.iter().flat_map(|module| &module.files);
        self.has_other_files
            || calls.any(|call| call_source(call).is_none())
            || files.any(|file| reads_code(file.text.as_bytes()))
    }

    /// Whether the root, once checked, has read a named file or looked for it.
    pub fn covers_checked(&self, root: &Root<'_>) -> bool {
        root.reads.meet(&self.workspace.files, &self.files)
            || self.covers_modules(root.modules.iter().map(|instance| &instance.module))
    }

    fn covers_modules<'m>(&self, modules: impl Iterator<Item = &'m Arc<Module>>) -> bool {
        // What leads through a link, or to nothing.
        let indirect = Reads::default();
        let mut seen = FxHashSet::default();
        for module in modules.filter(|module| seen.insert(Arc::as_ptr(module))) {
            if self.module_dirs.contains(module.dir.as_path()) {
                return true;
            }
            module.links.iter().for_each(|link| indirect.note(link));
            for call in module.calls.values() {
                let Some(source) = call_source(call).filter(|source| is_local_source(source)) else { continue };
                let written = local_folder(&module.dir, source);
                if self.module_dirs.contains(written.as_path()) {
                    return true;
                }
                if self.has_other_files || self.workspace.local_callee(module, call).is_none() {
                    indirect.note(&written);
                }
            }
        }
        indirect.meet(&self.workspace.files, &self.files)
    }
}
