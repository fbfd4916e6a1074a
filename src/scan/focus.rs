//! The folders that must be parsed when only a part of a repository is named: those that may use that part, and those
//! that decide which variable files it is given. Any doubt means that all are parsed.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Settings;
use crate::config;
use crate::estate;
use crate::workspace::{LOCK_FILE, Workspace, configuration_stem, file_name, variable_file_stem};

/// `None` for all. The workspace is walked, and nothing in it is parsed yet.
pub(super) fn of(settings: &Settings, workspace: &Workspace) -> Option<FxHashSet<PathBuf>> {
    let targets = &workspace.targets;
    if workspace.folders.iter().all(|folder| workspace.is_target(folder)) || !settings.variables.given.is_empty() {
        return None;
    }
    let mut dirs = FxHashSet::default();
    for file in &targets.files {
        let name = file.file_name()?.to_str()?;
        // Any root may read any other kind of file, and decode variables in JSON.
        if configuration_stem(name).is_none() && (!is_input(name) || name.ends_with(".json")) {
            return None;
        }
        let real = workspace.files.resolve(file).ok().filter(|_| !workspace.files.is_folder(file));
        dirs.extend(real.iter().chain([file]).filter_map(|it| it.parent()).map(Path::to_owned));
    }
    for folder in &targets.folders {
        let units = workspace.files_named(estate::is_unit_file).filter_map(Path::parent);
        let mut below = workspace.module_dirs().chain(units).filter(|dir| dir.starts_with(folder)).peekable();
        // Without code it may be a folder of templates.
        below.peek()?;
        dirs.extend(below.map(Path::to_owned));
    }
    let leads_to_target = |path: &Path| {
        let (links, end) = workspace.files.trace(path);
        links.iter().chain([&end]).any(|step| workspace.is_target(step))
    };
    if workspace.files_named(is_input).any(|path| !workspace.is_target(path) && leads_to_target(path)) {
        return None;
    }
    let named_inputs = named_variable_files(workspace);
    let is_configured = |path| workspace.files.read(path).is_ok_and(|file| file.text.contains("var_files"));
    if !named_inputs.is_empty()
        && (settings.config.is_some() || workspace.files_named(|name| name == config::FILE_NAME).any(is_configured))
    {
        return None;
    }
    let (callers, _) = rayon::join(|| workspace.callers(), || estate::read_scripts(workspace));
    dirs.extend(callers.in_doubt.iter().cloned());
    if named_inputs.iter().any(|path| targets.files.iter().any(|file| file == path)) {
        dirs.extend(callers.naming_variable_files.iter().cloned());
    }
    callers.add_to(&mut dirs);
    estate::add_rivals(workspace, &named_inputs, &mut dirs)?;
    callers.add_to(&mut dirs);
    Some(dirs)
}

/// Whether a file of this name belongs to the root or unit in its folder, also when it is a link.
fn is_input(name: &str) -> bool {
    variable_file_stem(name).is_some() || name == LOCK_FILE || estate::is_unit_file(name)
}

/// Those that are named, even if they are gone, and those in the named folders.
fn named_variable_files(workspace: &Workspace) -> Vec<&Path> {
    let is_variable_file = |name: &str| variable_file_stem(name).is_some();
    let named = workspace.targets.files.iter().map(PathBuf::as_path);
    let named = named.filter(|path| is_variable_file(&file_name(path)));
    workspace.files_named(is_variable_file).filter(|path| workspace.is_target(path)).chain(named).collect()
}
