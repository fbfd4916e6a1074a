//! The workspaces that a root is written for: the keys that `terraform.workspace` indexes, or else the names that it
//! is compared with.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{names, patterns};
use crate::eval::{self, Evaluator};
use crate::model::RootError;
use crate::span::Span;
use crate::syntax::{BinaryOp, Expr, ExprKind, Name, Part, StepKind};
use crate::value::Value;
use crate::workspace::{Inputs, Module, RootDir, Workspace};

/// How many locals may pass the name on, one to the next.
const MAX_ALIASES: usize = 4;

/// The functions that may give the name as it is.
const PASSING_ON: [&str; 5] = ["lower", "trimspace", "tostring", "coalesce", "try"];

/// The workspace that always exists.
const DEFAULT: &str = "default";

type Names = BTreeMap<Name, Span>;

pub(super) struct Workspaces {
    /// By name, each with a place where it is written.
    pub named: Vec<(Name, Span)>,
    /// `default` is not written anywhere, and only stands for whatever differs from the one name that is.
    has_stand_in: bool,
    /// The code has an answer for other names too.
    pub admits_others: bool,
}

impl Workspaces {
    /// Leaves the workspace unknown where `default` cannot be the other one, because the root fails under that name.
    pub fn withdraw_wrong_guess(&self, workspace: &Workspace, root: &RootDir, inputs: &mut Inputs) {
        let failures = |inputs: &Inputs| {
            let fails = |it: &&RootError| matches!(it, RootError::Terraform { .. } | RootError::Validation { .. });
            Evaluator::new(workspace, root, inputs).into_root().problems.iter().filter(fails).count()
        };
        if self.has_stand_in && inputs.workspace.as_deref() == Some(DEFAULT) {
            let (guessed, open) = (failures(inputs), Inputs { workspace: None, ..inputs.clone() });
            if guessed > 0 && failures(&open) < guessed {
                *inputs = open;
            }
        }
    }
}

/// `inputs` are those that every deployment of the root has.
pub(super) fn of(workspace: &Workspace, root: &RootDir, inputs: &Inputs) -> Workspaces {
    let evaluator = LazyCell::new(|| Evaluator::new(workspace, root, inputs));
    // Any other name fails on an index, while a `lookup` or a comparison has an answer for all.
    let (mut indexed, mut tested) = (Names::new(), Names::new());
    let mentions_it = |module: &Module| module.files.iter().any(|file| file.text.contains(".workspace"));
    let handed_on = if mentions_it(&root.module) { handed_on(workspace, &root.module) } else { Vec::new() };
    for module in root.local_modules() {
        let is_root = module.key() == root.module.key();
        let variables: Vec<&Name> = handed_on.iter().filter(|(dir, _)| *dir == module.dir).map(|it| &it.1).collect();
        // A module may serve more workspaces than this root has.
        if !mentions_it(module) && (variables.is_empty() || !indexed.is_empty()) {
            continue;
        }
        let tried = LazyCell::new(|| tried_places(module));
        let value_of = |expr: &Expr| match module_local(module, expr) {
            _ if is_root => evaluator.evaluate(expr).ok(),
            local => Some(eval::constant(local.unwrap_or(expr))),
        };
        let is_name = |expr: &Expr| is_workspace(module, &variables, expr, MAX_ALIASES);
        let mut visit = |expr: &Expr| match &expr.kind {
            ExprKind::Traversal(base, steps) => {
                let at = steps.iter().position(|step| matches!(&step.kind, StepKind::Index(key) if is_name(key)));
                let map = at.map(|at| match at {
                    0 => Expr::clone(base),
                    _ => Expr { span: expr.span, kind: ExprKind::Traversal(base.clone(), steps[..at].to_vec()) },
                });
                let Some(map) = map else { return };
                let is_tried = tried.iter().any(|place| place.contains(expr.span));
                add_keys(if is_tried { &mut tested } else { &mut indexed }, value_of(&map));
            }
            ExprKind::Call(call) => match (call.name.as_str(), &call.arguments[..]) {
                ("lookup", [map, key]) if is_name(key) => add_keys(&mut indexed, value_of(map)),
                ("lookup", [map, key, _]) if is_name(key) => add_keys(&mut tested, value_of(map)),
                ("file", [path]) if is_root => {
                    let is_tried = tried.iter().any(|place| place.contains(expr.span));
                    for name in names_of_files(workspace, module, path, &is_name) {
                        let found = if is_tried { &mut tested } else { &mut indexed };
                        found.entry(name.into()).or_insert(path.span);
                    }
                }
                ("contains", [list, key]) if is_name(key) => {
                    value_of(list).iter().flat_map(Value::children).for_each(|item| add(&mut tested, item));
                }
                _ => {}
            },
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, sides) => {
                let other = (0..2).find(|&side| is_name(&sides[side])).map(|side| &sides[1 - side]);
                other.and_then(value_of).iter().for_each(|name| add(&mut tested, name));
            }
            _ => {}
        };
        module.documents().for_each(|document| document.body.walk_exprs(&mut visit));
    }
    if !indexed.is_empty() {
        return Workspaces { named: indexed.into_iter().collect(), has_stand_in: false, admits_others: false };
    }
    let has_stand_in = tested.len() == 1 && !tested.contains_key(DEFAULT);
    match tested.first_key_value().filter(|_| tested.len() == 1) {
        // It only keeps the root out of that workspace, or gives it another name there.
        Some((only, _)) if only == DEFAULT => tested.clear(),
        // A lone name is told from some other.
        Some((_, &place)) => drop(tested.insert(DEFAULT.into(), place)),
        None => {}
    }
    Workspaces { named: tested.into_iter().collect(), has_stand_in, admits_others: true }
}

/// The folder of each module that `caller` gives the workspace's name to, with the variable that takes it.
fn handed_on(workspace: &Workspace, caller: &Module) -> Vec<(PathBuf, Name)> {
    let mut found = Vec::new();
    for call in caller.calls.values() {
        for argument in call.body.attributes.iter().filter(|it| is_workspace(caller, &[], &it.value, MAX_ALIASES)) {
            found.extend(workspace.local_callee(caller, call).map(|it| (it.dir.clone(), argument.name.clone())));
        }
    }
    found
}

/// The arguments of `try` and `can` that may fail.
fn tried_places(module: &Module) -> Vec<Span> {
    let mut places = Vec::new();
    let mut visit = |expr: &Expr| match &expr.kind {
        ExprKind::Call(call) if call.name == "try" => {
            places.extend(call.arguments.iter().rev().skip(1).map(|it| it.span))
        }
        ExprKind::Call(call) if call.name == "can" => places.push(expr.span),
        _ => {}
    };
    module.documents().for_each(|document| document.body.walk_exprs(&mut visit));
    places
}

/// The environments for which a path such as `"config/${terraform.workspace}.yaml"` leads to a file.
fn names_of_files(workspace: &Workspace, root: &Module, path: &Expr, is_name: &dyn Fn(&Expr) -> bool) -> Vec<String> {
    let ExprKind::Template(parts) = &path.kind else { return Vec::new() };
    let written = |part: &Part| match part {
        Part::Text(text, _) => Some(text.to_string()),
        Part::Interpolation(expr, _) if is_name(expr) => Some("${workspace}".to_owned()),
        Part::Interpolation(expr, _) => expr.as_traversal().filter(|(first, _)| *first == "path").map(|_| ".".into()),
        _ => None,
    };
    let Some(pattern) = parts.iter().map(written).collect::<Option<String>>() else { return Vec::new() };
    let found = patterns::expand(&workspace.files, &root.dir, &pattern, &patterns::Bindings::new());
    let texts = found.into_iter().flat_map(|(_, bound)| bound).map(|(_, text)| text);
    texts.filter(|text| names::is_environment(text) && !text.contains('.')).collect()
}

fn add(names: &mut Names, name: &Value) {
    if let Some(text) = name.as_str().filter(|text| !text.is_empty() && !name.is_sensitive()) {
        names.entry(text.into()).or_insert(name.origin);
    }
}

fn add_keys(names: &mut Names, map: Option<Value>) {
    let map = map.as_ref().filter(|map| !map.is_sensitive()).and_then(Value::as_map);
    for entry in map.into_iter().flat_map(|map| &map.entries) {
        let place = if entry.span.is_none() { entry.span } else { Span { end: entry.span.start, ..entry.span } };
        names.entry(entry.key.clone()).or_insert(place);
    }
}

fn module_local<'a>(module: &'a Module, expr: &Expr) -> Option<&'a Expr> {
    match expr.as_traversal()? {
        (first, [name]) if first == "local" => Some(&module.locals.get(name.as_attribute()?)?.attribute().value),
        _ => None,
    }
}

/// Whether `expr` is the workspace's name, as it is or through locals and the `variables` that are given it.
fn is_workspace(module: &Module, variables: &[&Name], expr: &Expr, aliases: usize) -> bool {
    let is_name = |expr: &Expr| is_workspace(module, variables, expr, aliases);
    // Where a function gives another result, a name that is tested may be one that it cuts from the workspace's.
    let is_one_of = |results: &[Expr]| {
        results.iter().any(is_name) && results.iter().all(|result| !matches!(result.kind, ExprKind::Call(_)))
    };
    match &expr.kind {
        ExprKind::Parenthesized(inner) => is_name(inner),
        ExprKind::Template(parts) => matches!(&parts[..], [Part::Interpolation(only, _)] if is_name(only)),
        ExprKind::Conditional(parts) => is_one_of(&parts[1..]),
        ExprKind::Call(call) => PASSING_ON.contains(&call.name.as_str()) && is_one_of(&call.arguments),
        _ => match expr.as_traversal() {
            Some((first, [name])) if first == "terraform" || first == "tofu" => {
                name.as_attribute().is_some_and(|it| it == "workspace")
            }
            Some((first, [name])) if first == "var" => name.as_attribute().is_some_and(|it| variables.contains(&it)),
            _ => {
                let local = module_local(module, expr).filter(|_| aliases > 0);
                local.is_some_and(|local| is_workspace(module, variables, local, aliases - 1))
            }
        },
    }
}
