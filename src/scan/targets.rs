//! Turns the paths and variables that the user gave into what the workspace and the evaluator take.

use std::path::{Path, PathBuf};

use super::RunError;
use super::settings::{Given, Settings};
use crate::spelling::did_you_mean;
use crate::workspace::{Assignment, Inputs, ReadError, Targets, Workspace, file_name};

pub(super) const STANDARD_INPUT: &str = "-";

/// How the files end that are never taken for a plan: sources, variables, settings, YAML, templates and scripts.
const SOURCE_ENDINGS: [&str; 19] = [
    ".tf",
    ".tf.json",
    ".tofu",
    ".tofu.json",
    ".tfvars",
    ".tfvars.json",
    ".tfbackend",
    ".hcl",
    ".yaml",
    ".yml",
    ".cfg",
    "user-data",
    ".tftpl",
    ".tpl",
    ".tmpl",
    ".template",
    ".j2",
    ".sh",
    ".ps1",
];

pub(crate) fn resolve(settings: &Settings, path: &Path) -> Result<PathBuf, RunError> {
    settings.working_dir.join(path).canonicalize().map_err(|error| unreadable(path, &error.into()))
}

pub(super) fn unreadable(path: &Path, error: &ReadError) -> RunError {
    RunError(format!("cannot read `{}`: {error}", path.display()))
}

pub(crate) fn targets(settings: &Settings) -> Result<Targets, RunError> {
    let mut targets = Targets {
        working_dir: settings.working_dir.clone(),
        overlay: settings.overlay.clone(),
        store: settings.store.clone(),
        cache: settings.cache.clone(),
        ..Targets::default()
    };
    for path in settings.paths.iter().filter(|path| !is_plan(settings, path)) {
        let resolved = resolve(settings, path)?;
        if resolved.is_dir() {
            targets.folders.push(resolved);
        } else {
            // A linked file belongs to the folder that holds the link.
            let folder = resolve(settings, path.parent().unwrap_or(path))?;
            targets.files.push(folder.join(path.file_name().unwrap_or_default()));
        }
    }
    for given in &settings.variables.given {
        if let Given::File(path) = given {
            targets.var_files.push(resolve(settings, path)?);
        }
    }
    Ok(targets)
}

pub(crate) fn inputs(settings: &Settings, workspace: &Workspace) -> Result<Inputs, RunError> {
    let variables = &settings.variables;
    let declared = || workspace.roots.iter().flat_map(|root| root.module.variables.keys()).map(|name| name.as_str());
    let may_be_declared = |name: &str| {
        declared().any(|known| known == name) || workspace.roots.iter().any(|root| !root.module.is_complete())
    };
    let assignment = |given: &Given| match given {
        Given::File(path) => workspace
            .files
            .read_named(&settings.working_dir.join(path))
            .map(Assignment::File)
            .map_err(|error| unreadable(path, &error)),
        Given::Value(name, text) if workspace.roots.is_empty() || may_be_declared(name) => {
            Ok(Assignment::Text(name.clone(), text.clone()))
        }
        Given::Value(name, _) => Err(RunError(format!(
            "`--var` sets `{name}`, but no root declares that variable{}",
            did_you_mean(name, declared())
        ))),
    };
    let backend_setting = |setting: &String| match setting.contains('=') {
        true => Ok(setting.clone()),
        false => Ok(resolve(settings, Path::new(setting))?.to_string_lossy().into_owned()),
    };
    Ok(Inputs {
        weakest: Vec::new(),
        environment: variables.environment.clone(),
        assignments: variables.given.iter().map(assignment).collect::<Result<_, _>>()?,
        workspace: variables.workspace.clone(),
        backend_config: variables.backend_config.iter().map(backend_setting).collect::<Result<_, RunError>>()?,
    })
}

/// Whether the path `given` on the command line is taken for a plan.
pub(super) fn is_plan(settings: &Settings, given: &Path) -> bool {
    let may_be_plan =
        given == Path::new(STANDARD_INPUT) || !(is_source_name(given) || settings.working_dir.join(given).is_dir());
    may_be_plan && !settings.has_no_plans
}

/// Whether a file is named as sources, variables, settings, templates and scripts are.
pub(crate) fn is_source_name(path: &Path) -> bool {
    let name = file_name(path);
    SOURCE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
