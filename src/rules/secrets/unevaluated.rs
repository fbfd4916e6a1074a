//! What is written in a block, as a value: every literal that an argument could take, whatever the inputs.
//!
//! A literal is in the repository also when its resource has `count = 0`, when a condition passes it over,
//! or when the module that it is given to is not installed.

use crate::eval;
use crate::span::Span;
use crate::syntax::{Body, Expr, ExprKind, Part};
use crate::value::{Entry, Flags, Value};
use crate::workspace::Module;

/// Functions whose result is one of their arguments, or holds them all.
const PASSING: [&str; 14] = [
    "base64decode",
    "base64encode",
    "chomp",
    "coalesce",
    "concat",
    "jsonencode",
    "merge",
    "sensitive",
    "tolist",
    "tomap",
    "toset",
    "trimspace",
    "try",
    "yamlencode",
];
/// The most locals that are followed from one block, since they may form a cycle.
const LOCALS_FOLLOWED: usize = 64;

pub(super) struct Reader<'a> {
    module: &'a Module,
    locals_left: usize,
}

impl Reader<'_> {
    pub fn new(module: &Module) -> Reader<'_> {
        Reader { module, locals_left: LOCALS_FOLLOWED }
    }

    pub fn body(&mut self, body: &Body, header: Span) -> Value {
        let mut entries: Vec<Entry> = Vec::new();
        let mut groups: Vec<(&str, Vec<Value>)> = Vec::new();
        for attribute in body.attributes.iter().filter(|attribute| attribute.name != "for_each") {
            entries.push(Entry {
                key: attribute.name.clone(),
                span: attribute.span,
                value: self.expr(&attribute.value),
            });
        }
        for block in &body.blocks {
            let kind = block.generated_kind();
            let value = self.body(&block.body, block.header);
            match groups.iter_mut().rfind(|(other, _)| *other == kind) {
                Some((_, blocks)) => blocks.push(value),
                None => groups.push((kind, vec![value])),
            }
        }
        let group = |(kind, blocks)| Entry::new(kind, Value::tuple(blocks, header).with_flags(Flags::BLOCK));
        entries.extend(groups.into_iter().map(group));
        Value::object(entries, header).with_flags(Flags::BLOCK)
    }

    /// Alternatives become a tuple, and what is computed becomes null.
    pub fn expr(&mut self, expr: &Expr) -> Value {
        match &expr.kind {
            ExprKind::String(text) => Value::string(text.clone(), expr.span).with_flags(Flags::LITERAL),
            ExprKind::Template(parts) if parts.iter().all(|part| matches!(part, Part::Text(..))) => {
                eval::constant(expr)
            }
            ExprKind::Template(parts) if let [Part::Interpolation(only, _)] = &parts[..] => self.expr(only),
            ExprKind::Parenthesized(inner) => self.expr(inner),
            ExprKind::Tuple(items) => self.all(items, expr.span),
            ExprKind::Conditional(parts) => self.all(&parts[1..], expr.span),
            ExprKind::Call(call) if PASSING.contains(&call.name.as_str()) => self.all(&call.arguments, expr.span),
            ExprKind::Call(call) if call.name == "lookup" => {
                self.all(call.arguments.get(2..).unwrap_or(&[]), expr.span)
            }
            ExprKind::Object(items) => {
                let entry = |(key, value): &(Expr, Expr)| {
                    Some(Entry { key: key.as_str()?.into(), span: key.span.to(value.span), value: self.expr(value) })
                };
                Value::object(items.iter().filter_map(entry).collect(), expr.span)
            }
            _ => self.local(expr).unwrap_or(Value::null(expr.span)),
        }
    }

    /// What the `optional()` calls of the type `kind` give to its members, if they give anything.
    pub fn optional_defaults(&mut self, kind: &Expr) -> Option<Value> {
        match &kind.kind {
            ExprKind::Call(call) => {
                let inner = call.arguments.first().and_then(|inner| self.optional_defaults(inner));
                let Some(default) = call.arguments.get(1) else { return inner };
                Some(Value::tuple(inner.into_iter().chain([self.expr(default)]).collect(), kind.span))
            }
            ExprKind::Object(members) => {
                let entry = |(key, member): &(Expr, Expr)| {
                    let span = key.span.to(member.span);
                    Some(Entry { key: key.as_str()?.into(), span, value: self.optional_defaults(member)? })
                };
                let entries: Vec<Entry> = members.iter().filter_map(entry).collect();
                (!entries.is_empty()).then(|| Value::object(entries, kind.span))
            }
            _ => None,
        }
    }

    fn all(&mut self, exprs: &[Expr], span: Span) -> Value {
        Value::tuple(exprs.iter().map(|expr| self.expr(expr)).collect(), span)
    }

    fn local(&mut self, reference: &Expr) -> Option<Value> {
        let (_, steps) = reference.as_traversal().filter(|(scope, _)| *scope == "local")?;
        let (name, members) = steps.split_first()?;
        let whole = &self.module.locals.get(name.as_attribute()?)?.attribute().value;
        let part = members.iter().try_fold(whole, |expr, step| expr.member(step.as_attribute()?))?;
        self.locals_left = self.locals_left.checked_sub(1)?;
        Some(self.expr(part))
    }
}
