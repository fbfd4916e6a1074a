//! Evaluates one module with nothing known of its variables, resources and calls, as `terraform validate` does.
//! An error here is one for every caller, and also in a block that has no instance.

use std::cell::RefCell;

use super::expansion::iterator;
use super::memo::Memo;
use super::{Budget, Environment, Scope, conformance, constant, signature};
use crate::span::Span;
use crate::spelling::did_you_mean;
use crate::syntax::{Block, Body, Expr, ExprKind, Name, Part, Step, StepKind};
use crate::value::{Cause, Entry, EvalError, Outcome, TerraformError, TerraformErrorKind, Type, Value};
use crate::workspace::{Indexing, Module, Signature, Workspace};

/// Arguments of the language that hold names, or that are evaluated before the others.
const UNEVALUATED: [&str; 5] = ["count", "for_each", "depends_on", "provider", "providers"];

struct Standalone<'a> {
    workspace: &'a Workspace,
    module: &'a Module,
    budget: Budget,
    locals: Vec<Memo<Value>>,
    errors: RefCell<Vec<TerraformError>>,
}

/// The errors of `module` that depend on none of its inputs.
pub(crate) fn standalone_errors(workspace: &Workspace, module: &Module) -> Vec<TerraformError> {
    let locals = module.locals.iter().map(|_| Memo::default()).collect();
    let alone = Standalone { workspace, module, budget: Budget::default(), locals, errors: RefCell::default() };
    alone.check_variables();
    (0..module.locals.len()).for_each(|index| drop(alone.local(index)));
    for block in module.resources.iter().chain(&module.provider_blocks) {
        alone.repeated(block, |scope| evaluate(scope, &block.body, &UNEVALUATED));
    }
    module.calls.values().for_each(|call| alone.repeated(call, |scope| alone.check_arguments(scope, call)));
    module.outputs.values().for_each(|output| evaluate(alone.scope(), &output.body, &["depends_on", "type"]));
    alone.errors.take()
}

fn anything(span: Span) -> Value {
    Value::unknown(Cause::because("the module is evaluated alone"), span)
}

/// The content of a dynamic block is left out: it is evaluated only for the elements that there are.
fn evaluate(scope: Scope<'_>, body: &Body, skipped: &[&str]) {
    for attribute in body.attributes.iter().filter(|it| may_fail(&it.value) && !skipped.contains(&it.name.as_str())) {
        scope.value_of(&attribute.value);
    }
    for nested in &body.blocks {
        match nested.kind.as_str() {
            "dynamic" => drop(nested.body.expr("for_each").map(|expr| scope.dynamic_collection(expr))),
            "lifecycle" => nested.body.blocks.iter().for_each(|condition| evaluate_condition(scope, condition)),
            "precondition" => evaluate_condition(scope, nested),
            _ => evaluate(scope, &nested.body, &[]),
        }
    }
}

/// False for most of what is written: plain values, and names that have no known type here.
fn may_fail(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::String(_) | ExprKind::Number(_) => false,
        ExprKind::Template(parts) => parts.iter().any(|part| !matches!(part, Part::Text(..))),
        ExprKind::Tuple(items) => items.iter().any(may_fail),
        ExprKind::Object(items) => items.iter().any(|(key, value)| key.as_str().is_none() || may_fail(value)),
        _ => expr.as_traversal().is_none_or(|(first, steps)| {
            steps.iter().any(|step| step.as_attribute().is_none())
                || match first.as_str() {
                    "var" | "local" => steps.len() > 1,
                    "module" | "each" | "count" => true,
                    _ => false,
                }
        }),
    }
}

fn evaluate_condition(scope: Scope<'_>, block: &Block) {
    drop(block.body.expr("condition").map(|condition| scope.value_of(condition)));
}

impl Standalone<'_> {
    fn scope(&self) -> Scope<'_> {
        Scope::new(self, &self.budget)
    }

    fn note(&self, error: Option<TerraformError>) {
        self.errors.borrow_mut().extend(error);
    }

    fn local(&self, index: usize) -> Value {
        let expr = &self.module.locals[index].attribute().value;
        self.locals[index].get(|| self.scope().value_of(expr)).cloned().unwrap_or_else(|| anything(expr.span))
    }

    /// Checks `count` or `for_each`, and runs `body` for an instance of which nothing is known.
    fn repeated(&self, block: &Block, body: impl FnOnce(Scope<'_>)) {
        let scope = self.scope();
        scope.check_repetition(block);
        let of_type = |ty| Value::unknown_from([], ty, Span::NONE);
        if block.body.attribute("count").is_some() {
            scope.bind("count", &Value::object(vec![Entry::new("index", of_type(Type::Number))], Span::NONE), body);
        } else if block.body.attribute("for_each").is_some() {
            scope.bind("each", &iterator(of_type(Type::String), of_type(Type::Any)), body);
        } else {
            body(scope);
        }
    }

    fn check_variables(&self) {
        for (name, variable) in &self.module.variables {
            let (body, signature) = (&variable.block.body, signature(variable));
            // A default that does not fit is unknown in the signature.
            let is_suspect =
                signature.default.as_ref().is_some_and(|default| default.is_unknown() || default.is_null());
            if let Some(default) = body.attribute("default").filter(|_| is_suspect) {
                self.check_assignment(name, signature, &constant(&default.value), default.span);
            }
            body.blocks_of("validation").for_each(|validation| evaluate_condition(self.scope(), validation));
        }
    }

    fn check_assignment(&self, name: &str, signature: &Signature, value: &Value, span: Span) {
        self.note(conformance::refused_null(name, signature, value, span));
        if let Some(ty) = signature.ty.as_ref().filter(|ty| value.conform(ty).is_err()) {
            self.note(conformance::mismatch(&format!("variable `{name}`"), value, ty, span));
        }
    }

    fn check_arguments(&self, scope: Scope<'_>, call: &Block) {
        let callee = self.workspace.module_called(self.module, call);
        let is_value = |name: &str| !UNEVALUATED.contains(&name);
        for argument in call.body.attributes.iter().filter(|argument| is_value(&argument.name)) {
            let value = scope.value_of(&argument.value);
            if let Some(variable) = callee.as_ref().and_then(|callee| callee.variables.get(&argument.name))
                && self.budget.repeat(value.weight()).is_ok()
            {
                self.check_assignment(&argument.name, signature(variable), &value, argument.span);
            }
        }
    }

    /// The error in reading `steps` from the call `name`.
    fn call_error(&self, name: &Name, steps: &[Step], span: Span) -> Option<TerraformError> {
        let call = self.module.calls.get(name)?;
        let first = steps.first()?;
        let is_repeated = call.body.attribute("count").or(call.body.attribute("for_each")).is_some();
        // Unlike a resource, a module call is an ordinary map or object, whose keys can be written either way.
        let is_either_way = |error: &Indexing| {
            matches!(error, Indexing::LacksKey) || matches!(&first.kind, StepKind::Index(key) if key.as_str().is_some())
        };
        if let Some(error) = Indexing::error(call, first).filter(|error| !is_either_way(error)) {
            return Some(TerraformError::new(
                TerraformErrorKind::Indexing,
                span,
                error.message(&format!("module.{name}")),
            ));
        }
        let output = match &first.kind {
            StepKind::Splat { each, .. } if call.body.attribute("for_each").is_none() => each.first()?,
            StepKind::Splat { .. } => return None,
            _ => steps.get(usize::from(is_repeated))?,
        };
        let output = output.as_attribute()?;
        let callee = self.workspace.module_called(self.module, call)?;
        if callee.outputs.contains_key(output) || self.workspace.may_lack_declarations(&callee) {
            return None;
        }
        let hint = did_you_mean(output, callee.outputs.keys().map(Name::as_str));
        let message = format!("module `{name}` has no output `{output}`{hint}");
        Some(TerraformError::new(TerraformErrorKind::UndeclaredOutput, span, message))
    }
}

impl Environment for Standalone<'_> {
    fn resolve(&self, _: Scope<'_>, first: &Name, steps: &[Step], span: Span) -> Outcome<(Value, usize)> {
        let found = steps.first().and_then(Step::as_attribute).and_then(|name| match first.as_str() {
            "var" => self.module.variables.get(name).map(|variable| {
                let signature = signature(variable);
                let ty = signature.ty.clone().unwrap_or(Type::Any);
                let value = Value::unknown_of(ty, Cause::Variable(name.clone()), variable.block.header);
                Ok(value.sensitive_if(signature.is_sensitive))
            }),
            "local" => self.module.locals.get_index_of(name).map(|index| Ok(self.local(index))),
            "module" => self.call_error(name, &steps[1..], span).map(|error| Err(EvalError::Terraform(error.into()))),
            _ => None,
        });
        match found {
            Some(value) => Ok((value?, 1)),
            // The keys of the steps may fail, so they are still evaluated.
            None => Ok((anything(span), steps.iter().take_while(|step| step.as_attribute().is_some()).count())),
        }
    }

    /// Encoding never fails, and nothing here needs the text.
    fn call(&self, _: Scope<'_>, name: &str, arguments: &[Value], span: Span) -> Option<Outcome> {
        let is_encoding = matches!((name, arguments), ("jsonencode" | "yamlencode", [content]) if content.weight() > 1);
        is_encoding.then(|| Ok(Value::unknown_from(arguments, Type::String, span).not_null()))
    }

    fn has_exact_types(&self) -> bool {
        true
    }

    fn note_error(&self, error: TerraformError) {
        self.note(Some(error));
    }
}
