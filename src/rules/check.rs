//! What a rule written in Rust is, and what it is given to report with.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::analysis::change::Difference;
use crate::analysis::network::Survey;
use crate::catalog::{Rule, glob_matches};
use crate::finding::{Deployment, Finding};
use crate::model::{Node, Resource, Root, Undecided};
use crate::secrets::Secrets;
use crate::span::{FileId, Span};
use crate::unchecked::{Unchecked, UncheckedKind};
use crate::userdata::{Document, Loose, Payload, RESOURCE_TYPES};
use crate::workspace::{Mode, Module, Workspace};

/// One function that reports one rule, or several that share their work.
pub(crate) struct Check {
    /// It runs if any of these is on and serves the input.
    pub rules: &'static [&'static str],
    pub on: On,
    /// It finds secrets, so it runs even when its rules are off: they must stay masked in other findings.
    pub finds_secrets: bool,
    /// It reads what the other checks of a root have found. They run side by side, and do not see one another.
    pub is_last: bool,
}

pub(crate) enum On {
    /// Each instance of these types: `aws_instance`, `data.http`, `provider.helm`. A final `*` matches any rest.
    Resources(&'static [&'static str], fn(&mut Context<'_>, &Root<'_>, &Resource)),
    /// Each instance of a type that can carry user-data, with its payloads. They are decoded once for all checks.
    UserData(fn(&mut Context<'_>, &Root<'_>, &Resource, &[Payload<'_>])),
    /// The user-data of each root whose way to a machine is out of sight.
    LooseUserData(fn(&mut Context<'_>, &Root<'_>, &[Loose<'_>])),
    /// The cloud-config files that no root reads, once.
    CloudConfigFiles(fn(&mut Context<'_>, &[Document])),
    /// Each root, library and plan.
    Root(fn(&mut Context<'_>, &Root<'_>)),
    /// The difference between the base and the working tree, for each root that both have.
    Change(fn(&mut Context<'_>, &Difference<'_>)),
    /// The syntax of each module that is not installed, once however often it is called.
    Module(fn(&mut Context<'_>, &Module)),
    /// The whole scan, once, given the files that the roots read. It must report only on targets:
    /// see [`Workspace::is_target`].
    Workspace(fn(&mut Context<'_>, &FxHashSet<FileId>)),
}

impl On {
    /// The patterns of the resource types that it runs on.
    pub(super) fn types(&self) -> &'static [&'static str] {
        match self {
            On::Resources(types, _) => types,
            On::UserData(_) => RESOURCE_TYPES,
            On::LooseUserData(_)
            | On::CloudConfigFiles(_)
            | On::Root(_)
            | On::Change(_)
            | On::Module(_)
            | On::Workspace(_) => &[],
        }
    }
}

impl Check {
    pub const fn new(rules: &'static [&'static str], on: On) -> Check {
        Check { rules, on, finds_secrets: false, is_last: false }
    }

    pub const fn after_the_others(self) -> Check {
        Check { is_last: true, ..self }
    }

    pub const fn finding_secrets(self) -> Check {
        Check { finds_secrets: true, ..self }
    }
}

/// All that checks produce.
#[derive(Default)]
pub(crate) struct Results {
    pub findings: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    pub undecided: Undecided,
    pub secrets: Secrets,
    /// Files other than configuration files that were checked: pipelines, stand-alone cloud-config.
    pub files: Vec<FileId>,
    /// Faults of terravet itself, or of a custom rule. Each makes the run end with exit code 2.
    pub failures: Vec<String>,
    /// What the internet reaches in each root, if the engine is asked for that. The run adds where that root is.
    pub surveys: Vec<(Option<Arc<Deployment>>, Survey)>,
    /// What each check was applied to, if the engine is asked for that.
    pub applications: Applications,
}

/// By rule, check and resource type: how often it ran, and how often it met an unknown value.
/// A rule in Rust has no check here, and no type if it looks at a whole root.
pub(crate) type Applications = FxHashMap<(&'static str, Option<&'static str>, Option<SmolStr>), (usize, usize)>;

impl Results {
    pub fn merged(mut self, mut other: Results) -> Results {
        // Findings are large, so the first list is not copied.
        if self.findings.is_empty() {
            std::mem::swap(&mut self.findings, &mut other.findings);
        }
        self.findings.append(&mut other.findings);
        self.unchecked.append(&mut other.unchecked);
        self.undecided.add(other.undecided);
        self.secrets.append(other.secrets);
        self.files.append(&mut other.files);
        self.failures.append(&mut other.failures);
        self.surveys.append(&mut other.surveys);
        for (key, (runs, undecided)) in other.applications {
            let counts = self.applications.entry(key).or_default();
            *counts = (counts.0 + runs, counts.1 + undecided);
        }
        self
    }
}

pub(crate) struct Context<'a> {
    pub workspace: &'a Workspace,
    pub results: &'a mut Results,
}

/// Where a finding goes. A [`Node`] or a [`Resource`] also gives the address, and where the value was set.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub span: Span,
    pub owner: Option<&'a Resource>,
    pub set_at: Option<Span>,
}

impl<'a> Place<'a> {
    /// A fault of `owner` that is written elsewhere, such as in a template.
    pub fn within(owner: &'a Resource, span: Span) -> Place<'a> {
        Place { span, owner: Some(owner), set_at: None }
    }
}

impl From<Span> for Place<'_> {
    fn from(span: Span) -> Self {
        Place { span, owner: None, set_at: None }
    }
}

impl<'a> From<Node<'a>> for Place<'a> {
    fn from(node: Node<'a>) -> Self {
        Place { span: node.span, owner: node.owner, set_at: node.set_at() }
    }
}

impl<'a> From<&'a Resource> for Place<'a> {
    fn from(resource: &'a Resource) -> Self {
        Place::within(resource, resource.header())
    }
}

impl Context<'_> {
    /// Reports the built-in rule `id`. The engine drops the finding if the rule is off.
    pub fn report<'p>(&mut self, id: &str, place: impl Into<Place<'p>>, message: impl Into<String>) -> &mut Finding {
        let rule = Rule::built_in(id).unwrap_or_else(|| panic!("there is no file for the rule `{id}`"));
        self.report_rule(rule, place.into(), message.into())
    }

    pub(super) fn report_rule(&mut self, rule: &'static Rule, place: Place<'_>, message: String) -> &mut Finding {
        let mut finding = Finding::new(rule, place.span, message);
        if let Some(owner) = place.owner {
            finding.addresses.push(owner.address.clone());
            finding.owner = Some(owner.id);
            finding.holders = std::iter::once(owner.header()).chain(owner.calls.iter().copied()).collect();
            if place.span.is_none() {
                finding.span = owner.header();
            }
            self.results.secrets.add_marked(&owner.body);
        }
        if let Some(origin) = place.set_at {
            finding.set_at(origin);
        }
        self.results.findings.push(finding);
        self.results.findings.last_mut().expect("a finding was just added")
    }

    /// The source text of `span`, for a fix to reuse. Never put it in a message.
    pub fn source(&self, span: Span) -> String {
        self.workspace.files.text(span)
    }

    pub fn unchecked(&mut self, kind: UncheckedKind, span: Span, reason: impl Into<String>) {
        self.results.unchecked.push(Unchecked::new(kind, span, reason));
    }
}

/// Whether `pattern`, such as `aws_instance`, `data.*` or `provider.helm`, covers a resource's type.
pub(super) fn covers(pattern: &str, resource: &Resource) -> bool {
    let (mode, kinds) = Mode::split(pattern);
    mode == resource.mode && glob_matches(kinds, &resource.kind)
}
