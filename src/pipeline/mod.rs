//! GitLab and GitHub pipelines, reduced to their jobs' Terraform commands and the plans that they keep.
//!
//! Only what one file says is known: includes, wrappers and actions are not followed.

mod artifacts;
mod command;
mod github;
mod gitlab;
mod gitlab_keys;
mod reached;
mod variables;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

pub(crate) use artifacts::{Access, PlanArtifact};
pub(crate) use command::{Command, Engine, enter};

use crate::span::{FileId, Span};
use crate::unchecked::{Unchecked, UncheckedKind};
use crate::userdata::yaml::{self, Node};
use crate::workspace::{SourceFile, Workspace};

const GITLAB_FILE: &str = ".gitlab-ci.yml";
const GITHUB_FOLDER: &str = ".github/workflows";

pub(crate) struct Pipelines {
    all: Vec<Pipeline>,
    /// For each text that was asked about, the positions of those that hold it.
    holders: Mutex<FxHashMap<&'static str, Vec<usize>>>,
}

pub(crate) struct Pipeline {
    pub path: PathBuf,
    pub platform: Platform,
    /// It lies in a walked folder. Any other is the repository's own, read only for what it says about the roots.
    pub is_walked: bool,
    source: Result<Arc<SourceFile>, (Span, String)>,
    content: OnceLock<Content>,
}

/// What a pipeline says.
#[derive(Default)]
pub(crate) struct Content {
    /// `None` if it cannot be read or loaded.
    pub file: Option<FileId>,
    pub jobs: Vec<Job>,
    pub unchecked: Vec<Unchecked>,
    /// The bytes that describe service containers, which live only as long as a job.
    pub services: Vec<Range<usize>>,
    /// The name and the `value` of each variable in GitLab's long form.
    pub described: Vec<(String, Node)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Platform {
    GitLab,
    GitHub,
}

pub(crate) struct Job {
    pub name: String,
    /// Where the name is written.
    pub span: Span,
    pub commands: Vec<Command>,
    pub plans: Vec<PlanArtifact>,
    /// It extends a job of another file, which may add anything.
    pub is_partial: bool,
    /// Its workflow tests pull requests without credentials, so it changes only what it started itself.
    pub is_sandboxed: bool,
}

impl Job {
    /// Whether nothing that it applies is meant to last.
    pub fn is_throwaway(&self) -> bool {
        self.is_sandboxed || (self.commands.iter().any(Command::applies) && self.commands.iter().any(Command::destroys))
    }
}

impl Pipelines {
    /// The pipelines of `workspace`, which are read on first use.
    pub fn of(workspace: &Workspace) -> Arc<Pipelines> {
        workspace.memo.get(|| {
            let walked = workspace.other_files.iter().filter_map(|path| Pipeline::read(workspace, path, true));
            let around = above_the_scan(workspace);
            let all = walked.chain(around.iter().filter_map(|path| Pipeline::read(workspace, path, false))).collect();
            Pipelines { all, holders: Mutex::default() }
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Pipeline> {
        self.all.iter()
    }

    /// Those that hold `text` outside a comment line, be it in a command, a variable or an action's input.
    /// Asking this first spares the others from being parsed.
    pub fn mentioning(&self, text: &'static str) -> impl Iterator<Item = &Pipeline> {
        let search = || (0..self.all.len()).filter(|&index| self.all[index].mentions(text)).collect();
        let mut holders = self.holders.lock().unwrap_or_else(PoisonError::into_inner);
        holders.entry(text).or_insert_with(search).clone().into_iter().map(|index| &self.all[index])
    }

    pub fn mention(&self, text: &'static str) -> bool {
        self.mentioning(text).next().is_some()
    }
}

/// The pipelines at the top of the repository, if only a part of it was walked.
fn above_the_scan(workspace: &Workspace) -> Vec<PathBuf> {
    let Some(top) = workspace.repository.as_ref().filter(|top| !workspace.folders.contains(top)) else {
        return Vec::new();
    };
    let mut paths = workspace.files.list(&top.join(GITHUB_FOLDER));
    paths.push(top.join(GITLAB_FILE));
    paths.retain(|path| {
        workspace.files.is_file(path) && !workspace.folders.iter().any(|folder| path.starts_with(folder))
    });
    paths
}

fn platform_of(path: &Path) -> Option<Platform> {
    let name = path.as_os_str().as_encoded_bytes();
    if !name.ends_with(b".yml") && !name.ends_with(b".yaml") {
        return None;
    }
    let github = path.parent()?.ends_with(GITHUB_FOLDER).then_some(Platform::GitHub);
    path.ends_with(GITLAB_FILE).then_some(Platform::GitLab).or(github)
}

impl Pipeline {
    /// Whether it may run Terraform in `root`. One that is part of an example serves only that example.
    pub fn may_deploy(&self, workspace: &Workspace, root: &Path) -> bool {
        let own = if self.platform == Platform::GitHub { Path::new(GITHUB_FOLDER).iter().count() } else { 0 };
        self.path
            .ancestors()
            .nth(own + 1)
            .is_none_or(|project| root.starts_with(project) || !workspace.is_example(project))
    }

    /// `None` if `path` does not name a pipeline.
    fn read(workspace: &Workspace, path: &Path, is_walked: bool) -> Option<Pipeline> {
        let platform = platform_of(path)?;
        let source = workspace.files.read(path).map_err(|error| (workspace.files.name(path), error.to_string()));
        Some(Pipeline { path: path.to_owned(), platform, is_walked, source, content: OnceLock::new() })
    }

    /// It is parsed on first use.
    pub fn content(&self) -> &Content {
        self.content.get_or_init(|| {
            let mut content = Content::default();
            if let Err((span, why)) = self.source.clone().and_then(|file| content.load(self.platform, &file)) {
                let reason = format!("cannot read the pipeline: {why}");
                content.unchecked.push(Unchecked::new(UncheckedKind::Unreadable, span, reason));
            }
            content
        })
    }

    /// Whether anything has asked for its content, and so may point into it.
    pub fn is_parsed(&self) -> bool {
        self.content.get().is_some()
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.content().jobs.iter().flat_map(|job| &job.commands)
    }

    pub fn mentions(&self, text: &str) -> bool {
        let has_it = |line: &str| line.contains(text) && !line.trim_start().starts_with('#');
        self.source.as_ref().is_ok_and(|file| file.text.contains(text) && file.text.lines().any(has_it))
    }
}

impl Content {
    fn load(&mut self, platform: Platform, file: &SourceFile) -> Result<(), (Span, String)> {
        let stream = yaml::load(&file.text).map_err(|error| error.in_file(file.id))?;
        // A GitLab file may start with a document that declares its inputs.
        if let Some(top) = stream.documents.iter().rfind(|document| !document.entries().is_empty()) {
            let jobs = top.get("jobs").unwrap_or(top).entries().iter().map(|(_, job)| job).chain([top]);
            let variables = jobs.clone().filter_map(|job| job.get("variables")).flat_map(Node::entries);
            let described = |(name, long): &(Node, Node)| Some((name.text()?.to_owned(), long.get("value")?.clone()));
            self.described = variables.filter_map(described).collect();
            self.services = jobs.filter_map(|job| Some(job.get("services")?.range.clone())).collect();
            self.jobs = match platform {
                Platform::GitLab => gitlab::jobs(file, top, &mut self.unchecked),
                Platform::GitHub => github::jobs(file, top, &mut self.unchecked),
            };
        }
        self.file = Some(file.id);
        Ok(())
    }
}

fn span_of(file: &SourceFile, node: &Node) -> Span {
    Span::new(file.id, node.range.start, node.range.end)
}

/// The items of a list, or a lone value as a list of one.
fn one_or_many(node: &Node) -> &[Node] {
    if node.as_scalar().is_some() { std::slice::from_ref(node) } else { node.items() }
}

/// Marks every job that waits, directly or through others, for one that is marked already.
/// Each job is given as its name and the names that it needs.
fn spread_along_needs(jobs: &[(&str, Vec<&str>)], is_marked: &mut [bool]) {
    let mut waiting: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, (_, needs)) in jobs.iter().enumerate() {
        needs.iter().for_each(|needed| waiting.entry(needed).or_default().push(index));
    }
    let mut pending: Vec<usize> = (0..jobs.len()).filter(|&index| is_marked[index]).collect();
    while let Some(index) = pending.pop() {
        for waiter in waiting.remove(jobs[index].0).unwrap_or_default() {
            is_marked[waiter] = true;
            pending.push(waiter);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::Targets;

    /// What is listed as unchecked for a pipeline at `path`.
    fn unchecked(path: &str, text: &str) -> Vec<(UncheckedKind, String)> {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        std::fs::create_dir_all(top.join(GITHUB_FOLDER)).unwrap();
        std::fs::write(top.join(path), text).unwrap();
        let targets = Targets { working_dir: top.clone(), folders: vec![top], ..Targets::default() };
        let pipelines = Pipelines::of(&Workspace::discover(targets, &|_| false));
        pipelines.iter().flat_map(|it| &it.content().unchecked).map(|it| (it.kind, it.reason.clone())).collect()
    }

    #[test]
    fn each_limit_is_listed_by_name() {
        let extends: String = (0..70).map(|n| format!(".t{n}: {{extends: .t{}}}\n", n + 1)).collect();
        let (items, word) = ("a, ".repeat(10_000), "$A".repeat(65));
        let expansions = "the number of variables that one word expands is over the limit of 64";
        for (path, text, reason) in [
            (
                GITLAB_FILE,
                format!("{extends}job: {{extends: .t0, script: terraform plan}}"),
                "the number of jobs that one job extends is over the limit of 64",
            ),
            (
                GITLAB_FILE,
                "job: {script: [terraform plan, !reference [job, x]], x: !reference [job, x]}".into(),
                "a chain of `!reference` tags is over the limit of 64",
            ),
            (
                GITLAB_FILE,
                format!("job: {{script: [terraform plan, {items}]}}"),
                "the number of items in one list of a job is over the limit of 10000",
            ),
            (GITLAB_FILE, format!("job: {{variables: {{A: a}}, script: terraform plan {word}}}"), expansions),
            (
                ".github/workflows/a.yml",
                format!("env: {{A: a}}\njobs: {{job: {{steps: [{{run: terraform plan {word}}}]}}}}"),
                expansions,
            ),
        ] {
            assert_eq!(unchecked(path, &text), [(UncheckedKind::Limit, reason.to_owned())]);
        }
    }

    #[test]
    fn a_variable_that_adds_to_itself_reaches_no_limit() {
        assert_eq!(unchecked(GITLAB_FILE, "job: {variables: {A: $A-b}, script: terraform plan $A}"), []);
    }
}
