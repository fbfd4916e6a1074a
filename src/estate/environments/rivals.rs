//! The folders that compete for variable files. A root has the same environments only if its rivals are parsed too.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, stem_of};
use super::ownership::names_in;
use super::{commands, patterns};
use crate::estate::name_of;
use crate::workspace::{Workspace, variable_file_stem};

/// Adds the rivals of `dirs`, and the roots that may be given one of the variable files `named`. `None` if any may.
pub(crate) fn add_rivals(workspace: &Workspace, named: &[&Path], dirs: &mut FxHashSet<PathBuf>) -> Option<()> {
    let mut by_name: FxHashMap<&str, Vec<&Path>> = FxHashMap::default();
    workspace.module_dirs().for_each(|dir| by_name.entry(name_of(dir)).or_default().push(dir));
    let (mut rivals, mut contests): (Vec<&Path>, Vec<Vec<&Path>>) = Default::default();
    for path in workspace.files_named(|name| variable_file_stem(name).is_some()).chain(named.iter().copied()) {
        let nearest = workspace.module_around(path);
        let is_shared = nearest.is_none() && names::is_shared(stem_of(path));
        if is_shared && named.contains(&path) {
            return None;
        }
        let claimants = names_in(path).into_iter().filter_map(|name| by_name.get(name)).flatten().copied();
        let claimants: Vec<&Path> =
            claimants.filter(|dir| nearest.is_none_or(|it| dir.starts_with(it))).chain(nearest).collect();
        if named.contains(&path) {
            // These are checked, so they need their own rivals too.
            dirs.extend(claimants.into_iter().map(Path::to_owned));
        } else if is_shared {
            rivals.extend(claimants);
        } else {
            contests.push(claimants);
        }
    }
    rivals.extend(contests.into_iter().filter(|all| all.iter().any(|dir| dirs.contains(*dir))).flatten());
    for invocation in commands::all(workspace).invocations.iter().filter(|invocation| !invocation.var_files.is_empty())
    {
        if !named.is_empty() {
            return None;
        }
        if invocation.dir.as_deref().is_none_or(patterns::is_one_variable) {
            let script = workspace.files.read(&invocation.script).ok()?;
            let is_meant = |dir: &&Path| **dir == invocation.start || script.text.contains(name_of(dir));
            rivals.extend(workspace.module_dirs().filter(|dir| dir.starts_with(&invocation.start)).filter(is_meant));
        }
    }
    dirs.extend(rivals.into_iter().map(Path::to_owned));
    Some(())
}
