//! One `check` block, and how it judges one resource.

use std::sync::Arc;

use super::Joins;
use super::environment::{RuleEnvironment, World};
use super::subjects::NO_RESOURCE;
use crate::catalog::{Check, Rule, Severity, header};
use crate::eval::{Budget, Scope};
use crate::model::{Node, Resource, Root, Undecided};
use crate::rules::Context;
use crate::span::Span;
use crate::syntax::{Block, Expr, ExprKind, Name, StepKind};
use crate::unchecked::UncheckedKind;
use crate::value::{EvalError, Flags, Piece, Type, Value};

pub(in crate::rules) struct Condition {
    pub rule: &'static Rule,
    pub types: Vec<String>,
    pub check: &'static Check,
    block: Arc<Block>,
    /// The names of each path, if its `each` is made of nothing else.
    paths: Option<Vec<Vec<Name>>>,
}

/// A fault, and the place in the rule file where it arose.
type Judged<T> = Result<T, (Span, EvalError)>;

impl Condition {
    pub(super) fn of(rule: &'static Rule, index: usize) -> Arc<Condition> {
        let block = rule.check_block(index);
        let types = header::subjects(&block).unwrap_or_default();
        let paths = block.body.expr("each").and_then(paths);
        Arc::new(Condition { rule, check: &rule.checks[index], types, block, paths })
    }

    pub fn judge(&self, cx: &mut Context<'_>, root: &Root<'_>, joins: &Joins, resource: &Resource) {
        let Err((span, fault)) = self.try_judge(cx, root, joins, resource) else { return };
        let id = self.rule.id;
        if self.rule.is_custom() && matches!(fault, EvalError::Terraform(_)) {
            let line = self.rule.line_of(span);
            cx.results
                .failures
                .push(format!("{}:{line}: rule `{id}` fails on a `{}`: {fault}", self.rule.file, resource.kind));
        } else {
            cx.unchecked(UncheckedKind::Rule, resource.header(), format!("rule `{id}` cannot judge this: {fault}"));
        }
    }

    fn try_judge(&self, cx: &mut Context<'_>, root: &Root<'_>, joins: &Joins, resource: &Resource) -> Judged<()> {
        let budget = Budget::default();
        let world = World { workspace: cx.workspace, root, joins, constants: self.rule.constants.as_ref() };
        let environment = |each: Option<&Value>| RuleEnvironment::new(world, resource, &self.block, each.cloned());
        let Some(each) = self.block.body.expr("each") else {
            return self.judge_one(cx, &environment(None), &budget, None);
        };
        let outer = environment(None);
        let scope = Scope::new(&outer, &budget).strict();
        let computed;
        let elements = match &self.paths {
            Some(paths) => {
                let mut found = Vec::new();
                paths.iter().for_each(|names| follow_all(resource.node(), names, &mut found));
                found
            }
            None => {
                computed = eval(scope, each)?;
                let place =
                    |node: Node<'_>| resource.syntax.as_ref().is_some_and(|block| block.span.contains(node.span));
                let elements = Node::of(&computed).owned_by(resource).items();
                elements
                    .filter_map(|node| Some(if place(node) { node } else { resource.node().holding(node.value()?) }))
                    .collect::<Vec<_>>()
            }
        };
        for element in elements.into_iter().filter(|element| !element.has_flag(Flags::UNCERTAIN)) {
            self.judge_one(cx, &environment(element.value()), &budget, Some(element))?;
        }
        Ok(())
    }

    fn judge_one(
        &self,
        cx: &mut Context<'_>,
        environment: &RuleEnvironment<'_, '_>,
        budget: &Budget,
        each: Option<Node<'_>>,
    ) -> Judged<()> {
        let (scope, resource) = (Scope::new(environment, budget).strict(), environment.resource);
        let body = &self.block.body;
        if let Some(when) = body.expr("when") {
            let holds = eval(scope, when)?.convert(&Type::Bool).map_err(|fault| (when.span, fault))?;
            holds.as_unknown().into_iter().for_each(Undecided::note);
            if holds.as_bool() != Some(true) {
                return Ok(());
            }
        }
        // No built-in rule prints a credential, or anything made of one.
        let printing = self.rule.is_custom().then(|| environment.for_printing());
        let shown = printing.as_ref().map_or(scope, |printing| Scope::new(printing, budget).strict());
        let text = |key: &str| body.expr(key).map(|expr| eval(shown, expr).map(|text| printed(&text))).transpose();
        let place = match body.expr("at") {
            Some(at) => locate(scope, at, resource, each)?,
            None => each.unwrap_or(resource.node()),
        };
        let (message, help, severity) = (text("message")?, text("help")?, text("severity")?);
        let subjects = body.expr("subject").map(|expr| eval(shown, expr)).transpose()?;
        let replaces = self.replaced(scope)?;
        let finding = cx.report_rule(self.rule, place.into(), message.unwrap_or(self.rule.summary.to_owned()));
        (finding.check, finding.replaces) = (self.check.name, replaces);
        finding.owner.take_if(|owner| *owner == NO_RESOURCE);
        finding.arguments.extend(each.and_then(|each| Some((each.span, each.value()?.clone()))));
        for subject in subjects.iter().flat_map(|all| Node::of(all).items()).filter_map(|node| node.value()) {
            finding.subject(printed(subject));
        }
        if let Some(help) = help {
            finding.help(help);
        }
        if let Some(severity) = severity.as_deref().and_then(Severity::parse) {
            finding.severity(severity);
        }
        Ok(())
    }

    /// The ids in `replaces` that have no condition, or one that holds.
    fn replaced(&self, scope: Scope<'_>) -> Judged<Vec<&'static str>> {
        let Some(ExprKind::Object(items)) = self.block.body.expr("replaces").map(|expr| &expr.kind) else {
            return Ok(self.check.replaces.to_vec());
        };
        let mut ids = Vec::new();
        for (&id, (_, condition)) in self.check.replaces.iter().zip(items) {
            let holds = eval(scope, condition)?.convert(&Type::Bool).map_err(|fault| (condition.span, fault))?;
            ids.extend((holds.as_bool() == Some(true)).then_some(id));
        }
        Ok(ids)
    }
}

fn eval(scope: Scope<'_>, expr: &Expr) -> Judged<Value> {
    scope.eval(expr).map_err(|fault| (expr.span, fault))
}

/// The names in `self.a.b`, or in each such path of a tuple; `None` for any other expression.
fn paths(expr: &Expr) -> Option<Vec<Vec<Name>>> {
    match &expr.kind {
        ExprKind::Tuple(items) => items.iter().map(paths).collect::<Option<Vec<_>>>().map(|all| all.concat()),
        _ => {
            let (_, steps) = expr.as_traversal().filter(|(first, _)| *first == "self")?;
            Some(vec![steps.iter().map(|step| step.as_attribute().cloned()).collect::<Option<_>>()?])
        }
    }
}

/// Adds the elements at the end of a path, through every block on the way.
fn follow_all<'a>(node: Node<'a>, names: &[Name], found: &mut Vec<Node<'a>>) {
    match names {
        [] => found.push(node),
        _ if node.has_flag(Flags::UNCERTAIN) => {}
        [name, rest @ ..] => node.get(name).items().for_each(|item| follow_all(item, rest, found)),
    }
}

/// The node that `at` names. Of several, the first that is written, else the first.
fn locate<'a>(scope: Scope<'_>, at: &Expr, resource: &'a Resource, each: Option<Node<'a>>) -> Judged<Node<'a>> {
    if let ExprKind::Tuple(choices) = &at.kind {
        let nodes: Vec<Node<'a>> =
            choices.iter().map(|choice| locate(scope, choice, resource, each)).collect::<Judged<_>>()?;
        // An empty list is a place to report at, though it is not set.
        let is_place = |value: &Value| !value.is_null() && value.as_str() != Some("");
        return Ok(nodes
            .iter()
            .find(|node| node.value().is_some_and(is_place))
            .or(nodes.first())
            .copied()
            .unwrap_or(resource.node()));
    }
    let Some((first, steps)) = at.as_traversal() else { return Ok(resource.node()) };
    steps.iter().try_fold(each.filter(|_| first == "each").unwrap_or(resource.node()), |node, step| {
        let key = match &step.kind {
            StepKind::Attribute(name) => return Ok(node.get(name)),
            StepKind::Index(key) => eval(scope, key)?,
            StepKind::LegacyIndex(_) | StepKind::Splat { .. } => return Ok(node),
        };
        let index = key.as_number().and_then(|number| usize::try_from(number.as_int()?).ok());
        Ok(key.as_str().map(|name| node.get(name)).or_else(|| node.items().nth(index?)).unwrap_or(node))
    })
}

/// A message, with no secret in it.
fn printed(text: &Value) -> String {
    let text = text.convert(&Type::String).unwrap_or_else(|_| text.clone());
    let show = |piece: &Piece| match piece.text() {
        _ if piece.value.is_sensitive() || piece.value.flow().is_some() => "(sensitive)".to_owned(),
        text => text.unwrap_or("…").to_owned(),
    };
    text.pieces().iter().map(show).collect()
}
