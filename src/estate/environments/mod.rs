//! The environments of plain roots, found without configuration: from variable files, from the commands that pass
//! them, and from the names that `terraform.workspace` is tested for.

mod commands;
mod grouping;
mod invocation;
mod names;
mod ownership;
mod passed;
mod patterns;
mod rivals;
mod scripts;
mod workspaces;

use std::path::Path;

use rayon::prelude::*;

pub(crate) use names::is_for_a_unit;
pub(crate) use rivals::add_rivals;

use crate::eval;
use crate::limits;
use crate::syntax::Name;
use crate::unchecked::{Unchecked, UncheckedKind};
use crate::value::EvalError;
use crate::workspace::{Assignment, Environment, Inputs, RootDir, Workspace};
use grouping::FileSet;
use workspaces::Workspaces;

/// The name of the root without any of its variable files.
const DEFAULT: &str = "default";

/// Reads ahead the scripts that may pass variable files, which takes one thread.
pub(crate) fn read_scripts(workspace: &Workspace) {
    commands::all(workspace);
}

/// Gives each root that no tool puts together its environments. `given` are the variables that the user sets.
pub(crate) fn find_environments(workspace: &mut Workspace, given: &[&Name]) {
    let plain: Vec<&RootDir> = workspace.roots.iter().filter(|root| root.assembly.is_none()).collect();
    let (passed, owned) = (passed::by_root(workspace, &plain), ownership::by_root(workspace, &plain));
    let of_root = |root: &RootDir| {
        let mut sets = passed.get(root.dir()).cloned().unwrap_or_default();
        sets.extend(grouping::sets(root, owned.get(root.dir()).map_or(&[][..], Vec::as_slice), &sets));
        let always = match &sets[..] {
            [only] if !needs_no_file(workspace, root, given) => only.files.clone(),
            _ => Vec::new(),
        };
        let always = Inputs::of(always.into_iter().map(Assignment::File).collect());
        let workspaces = workspaces::of(workspace, root, &always);
        let mut found = combine(workspace, root, sets, &workspaces, given);
        found.iter_mut().for_each(|it| workspaces.withdraw_wrong_guess(workspace, root, &mut it.inputs));
        found
    };
    let found: Vec<_> = workspace.roots.par_iter().map(|root| root.assembly.is_none().then(|| of_root(root))).collect();
    if !plain.is_empty() {
        workspace.unchecked.extend_from_slice(&commands::all(workspace).unchecked);
    }
    for (root, environments) in workspace.roots.iter_mut().zip(found) {
        let Some(mut environments) = environments else { continue };
        if let Some(first_left_out) = environments.get(limits::ENVIRONMENTS) {
            let limit = EvalError::limit("the number of environments found for one root", limits::ENVIRONMENTS);
            let reason = format!("this environment and those after it are not checked: {limit}");
            root.unchecked.push(Unchecked::new(UncheckedKind::Limit, first_left_out.span, reason));
            environments.truncate(limits::ENVIRONMENTS);
        }
        root.environments = environments;
    }
}

/// Pairs the sets with the workspaces that they are named for. No set meets the workspace of another.
fn combine(
    workspace: &Workspace,
    root: &RootDir,
    sets: Vec<FileSet>,
    Workspaces { named: workspaces, admits_others, .. }: &Workspaces,
    given: &[&Name],
) -> Vec<Environment> {
    let place = |path: &Path| workspace.files.name(path);
    let environment = |set: &FileSet, name: &str, selected: Option<&str>| {
        let files = set.files.iter().cloned().map(Assignment::File);
        let mut inputs = Inputs::of(files.chain(set.values.clone().map(Assignment::Values)).collect());
        inputs.workspace = selected.map(str::to_owned);
        let span = place(set.own_file.as_deref().or(set.passed_by.as_deref()).unwrap_or(root.dir()));
        Environment { name: name.into(), span, inputs, passed_by: set.passed_by.clone() }
    };
    let mut found = Vec::new();
    let are_paired = sets.iter().any(|set| workspaces.iter().any(|(name, _)| names::mentions(&set.name, name)));
    for set in &sets {
        let named = workspaces.iter().map(|(name, _)| name.as_str()).filter(|name| names::mentions(&set.name, name));
        match set.workspace.as_deref().or(named.max_by_key(|name| name.len())) {
            None if sets.len() == 1 && !workspaces.is_empty() && !names::is_environment(&set.name) => {
                found.extend(
                    workspaces.iter().map(|(name, _)| environment(set, &format!("{}@{name}", set.name), Some(name))),
                );
            }
            // Where `prod.tfvars` goes with `prod`, `dev.tfvars` goes with `dev`.
            None if *admits_others && are_paired => {
                let own = set.name.rsplit('/').next().filter(|name| names::is_environment(name));
                found.push(environment(set, &set.name, own));
            }
            selected => found.push(environment(set, &set.name, selected)),
        }
    }
    let is_passed = sets.iter().any(|set| set.passed_by.is_some() && !set.files.is_empty());
    if sets.is_empty() || (!is_passed && needs_no_file(workspace, root, given)) {
        let is_taken = |name: &str| found.iter().any(|it| it.inputs.workspace.as_deref() == Some(name));
        let others: Vec<_> = workspaces.iter().filter(|(name, _)| !is_taken(name)).collect();
        let without_files = FileSet::default();
        found.extend(
            others
                .into_iter()
                .map(|(name, span)| Environment { span: *span, ..environment(&without_files, name, Some(name)) }),
        );
        if workspaces.is_empty() && sets.iter().any(|set| !set.files.is_empty()) {
            found.push(environment(&without_files, DEFAULT, None));
        }
    }
    names::make_unique(&mut found);
    found
}

/// Whether the root can be planned as it is, and so may well be.
fn needs_no_file(workspace: &Workspace, root: &RootDir, given: &[&Name]) -> bool {
    let files = root.automatic_var_files().into_iter().filter_map(|path| workspace.files.read(&path).ok());
    let automatic = Inputs::of(files.map(Assignment::File).collect());
    root.module.variables.iter().all(|(name, variable)| {
        eval::signature(variable).default.is_some() || automatic.may_set(name) || given.contains(&name)
    })
}
