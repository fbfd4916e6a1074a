//! Turns the commands of scripts into the sets of variable files that each root is given.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::commands;
use super::grouping::FileSet;
use super::invocation::Invocation;
use super::names::{self, environment_name, is_for_a_unit, stem_of};
use super::ownership::fits;
use super::patterns::{self, Bindings};
use crate::estate::name_of;
use crate::eval;
use crate::limits;
use crate::span::Span;
use crate::value::{Cause, Entry, Type, Value};
use crate::workspace::{RootDir, Workspace};

/// Each stands for the folder that the script starts in.
const START_FOLDERS: [&str; 5] =
    ["${CI_PROJECT_DIR}", "${GITHUB_WORKSPACE}", "${{github.workspace}}", "${CURDIR}", "${PWD}"];

pub(super) fn by_root<'w>(workspace: &Workspace, roots: &[&'w RootDir]) -> FxHashMap<&'w Path, Vec<FileSet>> {
    let mut found: FxHashMap<&Path, Vec<FileSet>> = FxHashMap::default();
    if roots.is_empty() {
        return found;
    }
    let by_dir: FxHashMap<&Path, &RootDir> = roots.iter().map(|root| (root.dir(), *root)).collect();
    for invocation in &commands::all(workspace).invocations {
        let sets_of = |root: &'w RootDir, bound: &Bindings| (root, sets(workspace, root, invocation, bound));
        let dir = invocation
            .dir
            .as_deref()
            .map(|dir| from_start(invocation, dir))
            .filter(|dir| !patterns::is_one_variable(dir));
        let dirs =
            patterns::expand(&workspace.files, &invocation.start, dir.as_deref().unwrap_or("."), &Bindings::new());
        let named = dirs.iter().filter_map(|(dir, bound)| Some(sets_of(by_dir.get(dir.as_path())?, bound)));
        let mut served: Vec<_> = named.filter(|(_, sets)| !sets.is_empty()).collect();
        if dir.is_none() && (served.is_empty() || invocation.dir.is_some()) {
            // The folder is chosen out of sight, so it is any from which the files are found and fit.
            let below = roots.iter().filter(|root| root.dir().starts_with(&invocation.start));
            served = below.map(|root| sets_of(root, &Bindings::new())).collect();
            served.retain_mut(|(root, sets)| {
                sets.retain(|set| !set.files.is_empty() && set.files.iter().all(|file| fits(root, file)));
                !sets.is_empty()
            });
            keep_mentioned(workspace, invocation, &mut served);
        }
        for (root, sets) in served {
            let known = found.entry(root.dir()).or_default();
            let ids = |set: &FileSet| set.files.iter().map(|file| file.id).collect::<Vec<_>>();
            for set in sets {
                if !known.iter().any(|other| ids(other) == ids(&set) && other.workspace == set.workspace) {
                    known.push(set);
                }
            }
        }
    }
    found
}

/// Of several roots that reach the same files, those whose folder the script names.
fn keep_mentioned(workspace: &Workspace, invocation: &Invocation, served: &mut Vec<(&RootDir, Vec<FileSet>)>) {
    let Ok(script) = workspace.files.read(&invocation.script) else { return };
    let is_mentioned = |root: &RootDir| script.text.contains(name_of(root.dir()));
    if served.iter().any(|(root, _)| is_mentioned(root)) {
        let is_own =
            |root: &RootDir, set: &FileSet| set.own_file.as_ref().is_some_and(|file| file.starts_with(root.dir()));
        served.retain(|(root, sets)| is_mentioned(root) || sets.iter().all(|set| is_own(root, set)));
    }
}

fn from_start(invocation: &Invocation, path: &str) -> String {
    let rest = START_FOLDERS.iter().find_map(|start| path.strip_prefix(start));
    rest.map_or_else(|| path.to_owned(), |rest| format!("{}{rest}", invocation.start.display()))
}

/// One set for each way in which the variables of the command can be filled in.
fn sets(workspace: &Workspace, root: &RootDir, invocation: &Invocation, bound: &Bindings) -> Vec<FileSet> {
    let mut ways: Vec<(Vec<PathBuf>, Bindings)> = vec![(Vec::new(), bound.clone())];
    for pattern in invocation.var_files.iter().map(|pattern| from_start(invocation, pattern)) {
        let is_open = pattern.contains('$');
        let mut longer = Vec::new();
        for (paths, bound) in &ways {
            let mut found = patterns::expand(&workspace.files, root.dir(), &pattern, bound);
            found.retain(|(path, _)| workspace.files.is_file(path) && !paths.contains(path));
            // A variable stands for the name of an environment, and not for whatever else lies there.
            let is_meant = |(path, now): &(PathBuf, Bindings)| {
                is_for_a_unit(workspace, path) && now[bound.len()..].iter().all(|(_, text)| !names::is_shared(text))
            };
            found.retain(|way| !is_open || (is_meant(way) && !patterns::is_one_variable(&pattern)));
            // The script may make the file, such as one of secrets.
            let is_optional = found.is_empty() && (!is_open || !bound.is_empty());
            longer.extend(is_optional.then(|| (paths.clone(), bound.clone())));
            longer.extend(found.into_iter().map(|(path, bound)| ([&paths[..], &[path]].concat(), bound)));
        }
        longer.truncate(limits::ENVIRONMENTS + 1);
        ways = longer;
    }
    let automatic = root.automatic_var_files();
    let set = |(paths, _): (Vec<PathBuf>, Bindings)| {
        let chosen = || paths.iter().filter(|path| !automatic.contains(path));
        let own = chosen().rfind(|path| names::is_environment(&environment_name(root, path)));
        let own = own.or(chosen().rfind(|path| !names::is_shared(stem_of(path)))).or(chosen().next_back());
        Some(FileSet {
            name: own.map(|path| environment_name(root, path)).or(invocation.workspace.clone())?,
            files: paths.iter().map(|path| workspace.files.read(path).ok()).collect::<Option<_>>()?,
            own_file: own.cloned(),
            values: Some(values(root, &invocation.vars)),
            workspace: invocation.workspace.clone(),
            passed_by: Some(invocation.script.clone()),
        })
    };
    ways.into_iter().filter_map(set).collect()
}

/// What `-var` sets. Only plain text for a variable of a primitive type is known.
fn values(root: &RootDir, vars: &[String]) -> Value {
    let entry = |var: &String| {
        let (name, text) = var.split_once('=')?;
        let ty = eval::signature(root.module.variables.get(name)?).ty.as_ref().unwrap_or(&Type::String);
        let known = (ty.is_primitive() && !text.contains(['$', '`'])).then(|| Value::string(text, Span::NONE));
        Some(Entry::new(
            name,
            known.unwrap_or(Value::unknown(Cause::because("a script sets the variable"), Span::NONE)),
        ))
    };
    Value::object(vars.iter().filter_map(entry).collect(), Span::NONE)
}
