//! What rules judge: the resource instances of one root, from its sources or from a plan alike.

mod changes;
mod effects;
mod graph;
mod identity;
mod node;
mod provider;
mod relations;
mod resource;
mod undecided;

use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

pub(crate) use changes::{Action, Change, Changes, Drift, FailedCheck, PathStep, PlanError, Subject};
pub(crate) use effects::{Effects, ModuleEffects};
pub(crate) use graph::{Graph, Item, Vertex, Vertices, named_item, static_names};
pub(crate) use identity::Identity;
pub(crate) use node::{Fact, Node};
pub(crate) use provider::Provider;
pub(crate) use relations::{Link, Target};
pub(crate) use resource::{InstanceKey, Resource};
pub(crate) use undecided::Undecided;

use crate::memo::Memo;
use crate::span::{FileId, Span};
use crate::syntax::{Block, Name, SyntaxError};
use crate::unchecked::Unchecked;
use crate::value::{ResourceId, TerraformError, Value};
use crate::workspace::{Files, Mode, Module, Reader, Reads, RootDir};

/// What a root was built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Source,
    Plan,
}

pub(crate) struct Root<'w> {
    /// `None` for a plan without its sources.
    pub dir: Option<&'w RootDir>,
    /// The name of the environment that it is evaluated for, if the root has named ones.
    pub environment: Option<SmolStr>,
    /// Every resource instance and provider block, indexed by [`ResourceId`].
    pub all: Vec<Resource>,
    /// The root module, then each instance of a module call, indexed by [`ModuleId`]. Empty for a plan alone.
    pub modules: Vec<ModuleInstance>,
    /// The module calls whose `source` or `version` is not a plain string.
    pub computed_calls: Vec<ComputedCall>,
    /// Each instance of a call whose module cannot be read, as when it is not installed.
    pub unread_calls: Vec<UnreadCall>,
    /// An object of the root module's outputs. An entry's span is its `value` argument.
    pub outputs: Value,
    /// Each provider that the root or its modules name.
    pub providers: Vec<Arc<Provider>>,
    pub backend: Option<Backend>,
    /// The values of `--backend-config`, as given.
    pub backend_config: Vec<String>,
    /// What evaluation found wrong on its way.
    pub problems: Vec<RootError>,
    pub unchecked: Vec<Unchecked>,
    /// The variable files that were loaded, and the files that expressions read.
    pub files_read: Vec<FileId>,
    /// Every path that evaluating or checking the root has read or looked for, but those of its modules.
    pub reads: Reads,
    /// Evaluation reached a limit, and cost much on its way there.
    pub has_run_away: bool,
    /// What the plan will do; `None` for sources.
    pub changes: Option<Changes>,
    relations: relations::Relations,
    pub memo: Memo,
    graph: OnceLock<Graph>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ModuleId(pub u32);

pub(crate) struct ModuleInstance {
    pub module: Arc<Module>,
    /// `module.a["x"].module.b`; empty for the root module.
    pub address: SmolStr,
    /// The calling instance and its `module` block.
    pub caller: Option<(ModuleId, Arc<Block>)>,
    /// The headers of the calls that lead here, innermost first.
    pub calls: Arc<[Span]>,
    /// It stands for an unknown number of instances, perhaps none.
    pub is_uncertain: bool,
    /// An object of the variables' final values. An entry's span is where the value is assigned:
    /// the call's argument, the line of a variable file, or the `default`.
    pub variables: Value,
}

pub(crate) struct ComputedCall {
    pub caller: ModuleId,
    pub block: Arc<Block>,
    pub source: Value,
    pub version: Option<Value>,
}

pub(crate) struct UnreadCall {
    pub address: SmolStr,
    pub block: Arc<Block>,
    /// It stands for an unknown number of instances, perhaps none.
    pub is_uncertain: bool,
    pub caller: ModuleId,
    /// An object of what the call gives to the module's variables.
    pub arguments: Value,
}

pub(crate) struct Backend {
    /// The label of the `backend` block, or `cloud`.
    pub kind: Name,
    pub body: Value,
    pub block: Arc<Block>,
}

/// What evaluating a root found wrong with its code or its inputs.
#[derive(Clone, Debug)]
pub(crate) enum RootError {
    /// A value that the user gave with `--var` cannot be used, for this reason.
    BadAssignment(String),
    /// A loaded variable file does not parse.
    VariableFile(SyntaxError),
    /// The template read by the `templatefile` call at `call` does not parse.
    TemplateSyntax { error: SyntaxError, call: Span },
    /// A template names, at `span`, a variable that the call does not pass.
    TemplateVariable { name: Name, span: Span, call: Span },
    /// The known value of a variable fails the `validation` block with this header.
    Validation { module: ModuleId, variable: Name, header: Span, message: Option<Value> },
    /// Terraform stops at this error in the instance `module`.
    Terraform { module: ModuleId, error: TerraformError },
    /// The attribute at `span` is not in the type of `variable`; without one, it is a value for no variable.
    Dropped { variable: Option<Name>, name: Name, meant: Option<Name>, span: Span },
}

impl<'w> Root<'w> {
    pub fn new(dir: Option<&'w RootDir>) -> Root<'w> {
        let (all, modules, providers, backend, backend_config, problems, unchecked, files_read, relations, graph) =
            Default::default();
        Root {
            changes: None,
            environment: None,
            reads: Reads::default(),
            has_run_away: false,
            computed_calls: Vec::new(),
            unread_calls: Vec::new(),
            outputs: Value::object(Vec::new(), Span::NONE),
            dir,
            all,
            modules,
            providers,
            backend,
            backend_config,
            problems,
            unchecked,
            files_read,
            relations,
            memo: Memo::default(),
            graph,
        }
    }

    /// The way for a check of this root to read a file.
    pub fn reader<'a>(&'a self, files: &'a Files) -> Reader<'a> {
        Reader::new(files, &self.reads)
    }

    pub fn input(&self) -> Input {
        if self.changes.is_some() { Input::Plan } else { Input::Source }
    }

    /// Whether this is a reusable module whose caller is out of sight.
    pub fn is_library(&self) -> bool {
        self.dir.is_some_and(|dir| dir.is_library)
    }

    /// Whether resources may exist that are not in the model, so that a missing one proves nothing.
    pub fn is_partial(&self) -> bool {
        self.changes.as_ref().is_some_and(|changes| changes.is_partial)
            || self
                .dir
                .is_some_and(|dir| dir.has_unseen_modules || !dir.modules.iter().all(|module| module.is_complete()))
    }

    pub fn get(&self, id: ResourceId) -> &Resource {
        &self.all[id.0 as usize]
    }

    /// The module instance that holds `resource`; `None` if only a plan has it.
    pub fn module_of(&self, resource: &Resource) -> Option<&ModuleInstance> {
        self.modules.get(resource.module.0 as usize)
    }

    /// Managed resources, data sources and ephemeral resources, but no provider blocks.
    pub fn resources(&self) -> impl Iterator<Item = &Resource> {
        self.all.iter().filter(|resource| resource.mode != Mode::Provider)
    }

    /// To be called after [`Root::all`] has changed.
    pub fn forget_indexes(&mut self) {
        (self.relations, self.memo, self.graph) = Default::default();
    }

    /// What depends on what. It is built on first use.
    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| Graph::of(self))
    }
}
