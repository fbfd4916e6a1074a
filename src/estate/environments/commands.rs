//! The commands that pass variable files: in pipelines, `atlantis.yaml`, task runners and shell scripts.

use std::path::Path;
use std::sync::Arc;

use super::invocation::Invocation;
use super::{patterns, scripts};
use crate::estate::name_of;
use crate::pipeline::{Pipeline, Pipelines, Platform, enter};
use crate::unchecked::{Unchecked, UncheckedKind};
use crate::userdata::yaml::{self, Node};
use crate::workspace::{SourceFile, Workspace, variable_file_stem};

/// A YAML file is a pipeline if its name has one of these words, or it lies in one of these folders.
const PIPELINE_WORDS: [&str; 8] =
    ["pipeline", "buildspec", "cloudbuild", "gitlab-ci", ".drone", ".woodpecker", ".travis", "Taskfile"];
const PIPELINE_FOLDERS: [&str; 9] =
    ["ci", ".ci", ".circleci", ".gitlab", ".buildkite", ".woodpecker", "pipelines", ".pipelines", ".azure-pipelines"];
/// The keys that give a step its folder.
const FOLDER_KEYS: [&str; 5] = ["dir", "working_directory", "working-directory", "workingDirectory", "root_dir"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Make,
    Shell,
    Lines,
    Atlantis,
    Yaml,
}

fn language_of(path: &Path) -> Option<Language> {
    let name = name_of(path);
    let is_pipeline = || {
        PIPELINE_WORDS.iter().any(|word| name.contains(word))
            || path.ancestors().skip(1).take(2).any(|dir| PIPELINE_FOLDERS.contains(&name_of(dir)))
    };
    match (name, name.rsplit_once('.').map(|(_, ending)| ending)) {
        ("Makefile" | "makefile" | "GNUmakefile", _) | (_, Some("mk")) => Some(Language::Make),
        ("atlantis.yaml" | "atlantis.yml", _) => Some(Language::Atlantis),
        ("justfile" | "Justfile" | "Jenkinsfile", _) => Some(Language::Lines),
        (_, Some("sh" | "bash")) => Some(Language::Shell),
        (_, Some("yml" | "yaml")) if name != ".gitlab-ci.yml" && is_pipeline() => Some(Language::Yaml),
        _ => None,
    }
}

pub(super) struct Commands {
    pub invocations: Vec<Invocation>,
    /// The files that may pass variable files, and do not parse.
    pub unchecked: Vec<Unchecked>,
}

pub(super) fn all(workspace: &Workspace) -> Arc<Commands> {
    workspace.memo.get(|| {
        let has_variable_files = workspace.files_named(|name| name.contains(".tfvars")).next().is_some();
        let (mut found, mut unchecked) = (of_pipelines(workspace), Vec::new());
        for path in &workspace.other_files {
            let is_worth_reading =
                |it: &Language| has_variable_files || [Language::Make, Language::Atlantis].contains(it);
            match language_of(path).filter(is_worth_reading).map(|language| of_file(workspace, path, language)) {
                Some(Ok(runs)) => found.extend(runs),
                Some(Err(unparsed)) => unchecked.push(unparsed),
                None => {}
            }
        }
        let mut invocations = Vec::from_iter(found.into_iter().flat_map(|it| with_files_named(workspace, it)));
        invocations.sort();
        invocations.dedup();
        Commands { invocations, unchecked }
    })
}

fn of_file(workspace: &Workspace, path: &Path, language: Language) -> Result<Vec<Invocation>, Unchecked> {
    let may_pass_files = language == Language::Atlantis || workspace.files.holds(path, "-var-file");
    let Some(Ok(file)) = may_pass_files.then(|| workspace.files.read(path)) else { return Ok(Vec::new()) };
    let folder = path.parent().unwrap_or(path);
    let mut starts = vec![folder];
    if matches!(language, Language::Shell | Language::Lines | Language::Yaml) {
        if workspace.is_example(folder) {
            return Ok(Vec::new());
        }
        // Nothing says whether it is run where it lies, or at the top.
        starts.extend(workspace.repository.as_deref().filter(|top| *top != folder));
    }
    let tops = if matches!(language, Language::Atlantis | Language::Yaml) { documents(&file)? } else { Vec::new() };
    let from = |start: &Path| {
        let blank = Invocation { start: start.to_owned(), script: path.to_owned(), ..Invocation::default() };
        match language {
            Language::Make => scripts::of_makefile(&file.text, &blank),
            Language::Shell => scripts::of_shell(&file.text, &blank),
            Language::Lines => scripts::of_lines(&file.text, &blank),
            Language::Atlantis => tops.iter().flat_map(|top| of_atlantis(top, &blank)).collect(),
            Language::Yaml => tops.iter().flat_map(|top| of_steps(top, &blank)).collect(),
        }
    };
    Ok(starts.into_iter().flat_map(from).collect())
}

fn documents(file: &SourceFile) -> Result<Vec<Node>, Unchecked> {
    yaml::load(&file.text).map(|stream| stream.documents).map_err(|error| {
        let (span, why) = error.in_file(file.id);
        let reason = format!("the variable files that this file passes are not known: {why}");
        Unchecked::new(UncheckedKind::Syntax, span, reason)
    })
}

fn of_pipelines(workspace: &Workspace) -> Vec<Invocation> {
    let of_pipeline = |pipeline: &Pipeline| {
        let depth = if pipeline.platform == Platform::GitHub { 3 } else { 1 };
        let start = pipeline.path.ancestors().nth(depth).unwrap_or(Path::new(""));
        let blank = Invocation { start: start.to_owned(), script: pipeline.path.clone(), ..Invocation::default() };
        let runs = pipeline.commands().map(|command| Invocation {
            dir: command.dir.clone(),
            var_files: command.values("var-file").map(str::to_owned).collect(),
            vars: command.values("var").map(str::to_owned).collect(),
            ..blank.clone()
        });
        let mut found: Vec<Invocation> = runs.filter(|run| !run.var_files.is_empty()).collect();
        if found.is_empty()
            && let Ok(file) = workspace.files.read(&pipeline.path)
        {
            // A wrapper or an action runs Terraform. The rules about pipelines list one that does not parse.
            found.extend(documents(&file).iter().flatten().flat_map(|top| of_steps(top, &blank)));
        }
        found
    };
    let pipelines = Pipelines::of(workspace);
    pipelines.mentioning("var-file").chain(pipelines.mentioning("var_file")).flat_map(of_pipeline).collect()
}

/// The runs anywhere in a pipeline whose format is not known. A list of texts is one script.
fn of_steps(top: &Node, blank: &Invocation) -> Vec<Invocation> {
    let (mut found, mut pending) = (Vec::new(), vec![(top, blank.clone())]);
    while let Some((node, mut around)) = pending.pop() {
        let text = |key: &str| node.get(key).and_then(Node::text);
        let listed = text("var_file").map(|files| files.lines().map(|line| line.trim().to_owned()).collect::<Vec<_>>());
        let dir = FOLDER_KEYS.into_iter().find_map(text).or(text("path").filter(|_| listed.is_some()));
        dir.iter().for_each(|dir| enter(&mut around.dir, dir));
        if let Some(var_files) = listed {
            // Some actions take the path from the root, and others from the top.
            let from_top = var_files.iter().map(|file| format!("${{PWD}}/{file}")).collect();
            found.extend([var_files, from_top].map(|var_files| Invocation { var_files, ..around.clone() }));
        }
        let lines: Vec<&str> = node.items().iter().chain([node]).filter_map(Node::text).collect();
        if lines.iter().any(|line| line.contains("-var-file")) {
            found.extend(scripts::of_shell(&lines.join("\n"), &around));
        }
        let nested = node.items().iter().filter(|item| item.text().is_none());
        pending.extend(nested.chain(node.entries().iter().map(|(_, value)| value)).map(|it| (it, around.clone())));
    }
    found
}

/// Where a whole path is one variable, as from a matrix, it is each variable file that the script names elsewhere.
fn with_files_named(workspace: &Workspace, run: Invocation) -> Vec<Invocation> {
    let open = run.var_files.iter().position(|file| patterns::is_one_variable(file));
    let Some((open, script)) = open.and_then(|open| Some((open, workspace.files.read(&run.script).ok()?))) else {
        return vec![run];
    };
    let lines = script.text.lines().filter(|line| !line.trim_start().starts_with('#') && !line.contains("-var-file"));
    let words = lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || "=\"',[]".contains(c)));
    let with_file = |word: &str| {
        let mut run = run.clone();
        run.var_files[open] = word.to_owned();
        run
    };
    let is_named = |word: &&str| variable_file_stem(word).is_some() && !word.contains(['$', '{', '}']);
    words.filter(is_named).map(with_file).chain([run.clone()]).collect()
}

fn of_atlantis(top: &Node, blank: &Invocation) -> Vec<Invocation> {
    let of_project = |project: &Node| {
        let text = |key: &str| project.get(key).and_then(Node::text);
        let workspace = text("workspace").map(str::to_owned);
        let mut invocation = Invocation { dir: Some(text("dir")?.to_owned()), workspace, ..blank.clone() };
        let variables = scripts::Variables::from_iter([
            ("WORKSPACE", Some(text("workspace").unwrap_or("default").to_owned())),
            ("PROJECT_NAME", text("name").map(str::to_owned)),
            ("DIR", Some(".".to_owned())),
        ]);
        let expanded = |text: &str| scripts::expand(text, &variables);
        let workflow = top.get("workflows").and_then(|all| all.get(text("workflow").unwrap_or("default")));
        let steps = workflow.and_then(|it| it.get("plan")?.get("steps")).map_or(&[][..], Node::items);
        for step in steps {
            let script = step.get("run").and_then(|run| run.get("command").unwrap_or(run).text());
            if let Some(run) = script.and_then(|script| invocation.clone().of_script(&expanded(script)).pop()) {
                return Some(run);
            }
            let arguments = step.get("plan").and_then(|plan| plan.get("extra_args")).map_or(&[][..], Node::items);
            let line = arguments.iter().filter_map(Node::text).collect::<Vec<_>>().join(" ");
            invocation.add_arguments(shlex::split(&expanded(&line)).unwrap_or_default());
        }
        // Atlantis adds this file by itself, if it exists.
        invocation.var_files.extend(text("workspace").map(|name| format!("env/{name}.tfvars")));
        Some(invocation)
    };
    top.get("projects").map_or(&[][..], Node::items).iter().filter_map(of_project).collect()
}
