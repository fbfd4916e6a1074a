//! The attributes of resources that expressions and `ignore_changes` name.

use std::cell::Cell;

use super::conversion::never_converts;
use super::error::{self, SchemaError, Trail};
use super::history::with_history;
use super::holdings;
use super::selection::Used;
use crate::rules::Context;
use crate::schema::{Item, Layer, Release, Traits};
use crate::span::Span;
use crate::syntax::{Binding, Block, Body, Expr, ExprKind, Name, Step, StepKind};
use crate::workspace::{Mode, Module};

/// A reference to a resource of the same module.
struct Target<'a> {
    block: &'a Block,
    /// The instance's key or a splat, if the block has `count` or `for_each`.
    key: Option<&'a Step>,
    steps: &'a [Step],
}

fn target<'a>(module: &'a Module, first: &Name, steps: &'a [Step]) -> Option<Target<'a>> {
    let (block, steps) = holdings::named(module, first, steps)?;
    let (is_counted, is_keyed) = (block.body.attribute("count").is_some(), block.body.attribute("for_each").is_some());
    if !is_counted && !is_keyed {
        // An index on a resource without instances is a fault of the language.
        let is_indexed =
            steps.first().is_some_and(|step| matches!(step.kind, StepKind::Index(_) | StepKind::LegacyIndex(_)));
        return (!is_indexed).then_some(Target { block, key: None, steps });
    }
    let (key, rest) = steps.split_first()?;
    match &key.kind {
        StepKind::Splat { each, .. } => is_counted.then_some(Target { block, key: Some(key), steps: each }),
        StepKind::Attribute(_) if is_counted => None,
        _ => Some(Target { block, key: Some(key), steps: rest }),
    }
}

/// Whether Terraform reads the step before it evaluates anything.
fn is_fixed(step: &Step) -> bool {
    match &step.kind {
        StepKind::Attribute(_) | StepKind::LegacyIndex(_) => true,
        StepKind::Index(key) => matches!(key.kind, ExprKind::String(_) | ExprKind::Number(_)),
        StepKind::Splat { .. } => false,
    }
}

/// Says whether all are sound. `may_exist` tells the blocks that can have an instance in this root.
pub(super) fn check(
    cx: &mut Context<'_>,
    module: &Module,
    used: &Used<'_, '_>,
    may_exist: &dyn Fn(&Block) -> bool,
) -> bool {
    module.resources.is_empty() || (check_named(cx, module, used) & check_passed_on(cx, module, used, may_exist))
}

/// The blocks whose expressions can name a resource.
fn holders(module: &Module) -> impl Iterator<Item = &Block> {
    let checks = module.documents().flat_map(|document| document.body.blocks_of("check"));
    let blocks = module.resources.iter().chain(&module.provider_blocks).chain(module.outputs.values());
    blocks.chain(module.calls.values()).chain(checks).map(AsRef::as_ref)
}

/// The attributes that are read from a local, `each.value` or the like. They fail only when they are evaluated.
fn check_passed_on<'a>(
    cx: &mut Context<'_>,
    module: &'a Module,
    used: &Used<'_, '_>,
    may_exist: &dyn Fn(&Block) -> bool,
) -> bool {
    let mut are_sound = true;
    let mut check_one =
        |holder: Option<Span>, is_guarded: &dyn Fn(Span) -> bool, expr: &'a Expr, bound: &[Binding<'a>]| {
            if !matches!(expr.kind, ExprKind::Traversal(..)) {
                return;
            }
            let Some((held, steps)) = holdings::read(module, expr, bound) else { return };
            let Some(selection) = used.of(held.block).filter(|_| !held.is_named && !steps.is_empty()) else { return };
            let kind = selection.kind_of(held.block);
            let has_faults = Cell::new(false);
            let find = |release: Release<'_>| {
                let found = release.get(&kind).and_then(|item| follow(release, item, 0, steps, &Trail::start(&kind)));
                has_faults.set(has_faults.get() || found.is_some());
                Vec::from_iter(found)
            };
            for mut fault in selection.faults(find) {
                if may_exist(held.block) && !is_guarded(expr.span) {
                    fault.span = expr.span.to(fault.span);
                    selection.report(cx, fault, None, holder.unwrap_or(expr.span));
                }
            }
            are_sound &= !has_faults.get();
        };
    for block in holders(module) {
        let is_guarded = |span| {
            let mut is_guarded = false;
            block.body.walk_exprs(&mut |expr| is_guarded |= guards(expr, span) || tests_first(expr, span));
            is_guarded
        };
        block.body.walk_bound(&mut |expr, bound| check_one(Some(block.header), &is_guarded, expr, bound));
    }
    for whole in module.locals.values().map(|local| &local.attribute().value) {
        let is_guarded = |span| {
            let mut is_guarded = false;
            whole.walk(&mut |expr| is_guarded |= guards(expr, span) || tests_first(expr, span));
            is_guarded
        };
        whole.walk_bound(&mut |expr, bound| check_one(None, &is_guarded, expr, bound));
    }
    are_sound
}

/// Whether `expr` evaluates `span` only under a condition that may ask for the attribute first.
fn tests_first(expr: &Expr, span: Span) -> bool {
    let condition = match &expr.kind {
        ExprKind::Conditional(parts) => Some(&parts[0]),
        ExprKind::For(node) => node.condition.as_ref(),
        _ => None,
    };
    let mut asks = false;
    if let Some(condition) = condition.filter(|_| expr.span.contains(span)) {
        condition.walk(&mut |inner| {
            asks |= matches!(&inner.kind, ExprKind::Call(it) if matches!(it.name.as_str(), "can" | "keys" | "lookup" | "try"));
        });
    }
    asks
}

/// The attributes that follow a resource's own address.
fn check_named(cx: &mut Context<'_>, module: &Module, used: &Used<'_, '_>) -> bool {
    let are_sound = Cell::new(true);
    let mut check_one =
        |holder: Option<&Block>, is_guarded: &dyn Fn(Span) -> bool, first: &Name, steps: &[Step], span: Span| {
            let own = holder.filter(|block| first == "self" && block.kind == "resource");
            let own = own.map(|block| Target { block, key: None, steps });
            let Some(Target { block, key, steps }) = own.or_else(|| target(module, first, steps)) else { return };
            let Some(selection) = used.of(block).filter(|_| !steps.is_empty()) else { return };
            let kind = selection.kind_of(block);
            let find = |release: Release<'_>| {
                let found = release.get(&kind).and_then(|item| follow(release, item, 0, steps, &Trail::start(&kind)));
                are_sound.set(are_sound.get() && found.is_none());
                Vec::from_iter(found)
            };
            for mut fault in selection.faults(find) {
                // `try` and `can` catch only what fails in evaluation, which starts at the first computed key or splat.
                let is_static =
                    key.into_iter().chain(steps).take_while(|step| step.span.start < fault.span.start).all(is_fixed);
                if is_static || !is_guarded(span) {
                    fault.span = span.to(fault.span);
                    selection.report(cx, fault, None, holder.map_or(span, |block| block.header));
                }
            }
        };
    for block in holders(module) {
        let is_guarded = |span| body_guards(&block.body, span);
        block.body.references(&mut |first, steps, span| check_one(Some(block), &is_guarded, first, steps, span));
    }
    for expr in module.locals.values().map(|local| &local.attribute().value) {
        let is_guarded = |span| {
            let mut is_guarded = false;
            expr.walk(&mut |inner| is_guarded |= guards(inner, span));
            is_guarded
        };
        expr.references(&mut |first, steps, span| check_one(None, &is_guarded, first, steps, span));
    }
    are_sound.get()
}

fn guards(expr: &Expr, span: Span) -> bool {
    matches!(&expr.kind, ExprKind::Call(call) if matches!(call.name.as_str(), "try" | "can"))
        && expr.span.contains(span)
}

fn body_guards(body: &Body, span: Span) -> bool {
    let mut is_guarded = false;
    body.walk_exprs(&mut |expr| is_guarded |= guards(expr, span));
    is_guarded
}

/// The first of `steps` that fails on `item`, of whose layers `depth` are passed.
fn follow(
    release: Release<'_>,
    item: Item<'_>,
    depth: usize,
    steps: &[Step],
    trail: &Trail<'_>,
) -> Option<SchemaError> {
    let (step, rest) = steps.split_first().filter(|_| !item.is(Traits::UNSURE))?;
    let refused = |what: &str, help: &str| {
        Some(SchemaError::new(error::ATTRIBUTE_UNKNOWN, step.span, trail.name, format!("{trail} {what}")).help(help))
    };
    match (item.layers().nth(depth)?, &step.kind) {
        (Layer::Any, _) => None,
        (Layer::List | Layer::Set, StepKind::Splat { each, .. }) => follow(release, item, depth + 1, each, trail),
        (_, StepKind::Splat { each, .. }) => follow(release, item, depth, each, trail),
        (Layer::List, StepKind::Attribute(_)) => refused("is a list", "pick an element with `[0]`, or all with `[*]`"),
        (Layer::Set, _) => refused("is a set", "use `[*]`, `one()` or a `for` expression: a set has no order or keys"),
        (Layer::List | Layer::Map, _) => follow(release, item, depth + 1, rest, trail),
        (Layer::Object, StepKind::Attribute(name)) => attribute(release, item, name, step.span, rest, trail),
        (Layer::Object, StepKind::Index(key)) if !matches!(key.kind, ExprKind::Number(_)) => None,
        (Layer::Object, _) => refused("is one object, not a list,", "leave out the index"),
        (Layer::String | Layer::Number | Layer::Bool, _) => {
            refused(&format!("has the type `{}`", item.type_name()), "leave out what follows it")
        }
    }
}

/// `span` ends with `name`.
fn attribute(
    release: Release<'_>,
    item: Item<'_>,
    name: &str,
    span: Span,
    rest: &[Step],
    trail: &Trail<'_>,
) -> Option<SchemaError> {
    let inner = trail.then(name);
    match item.get(name) {
        Some(member) => follow(release, member, 0, rest, &inner),
        None if item.is(Traits::INCOMPLETE) => None,
        None => {
            let written = Span { start: span.end.saturating_sub(name.len() as u32), ..span };
            let fault =
                SchemaError::new(error::ATTRIBUTE_UNKNOWN, span, name, format!("{trail} has no attribute `{name}`"));
            Some(with_history(
                fault.misspelling(item.members().map(Item::name), Some(written)),
                release,
                &inner.names(),
            ))
        }
    }
}

pub(super) fn check_ignored_changes(
    release: Release<'_>,
    item: Item<'_>,
    block: &Block,
    trail: &Trail<'_>,
    faults: &mut Vec<SchemaError>,
) {
    let lists = block.body.blocks_of("lifecycle").filter_map(|lifecycle| lifecycle.body.expr("ignore_changes"));
    for list in lists.filter(|_| !item.is(Traits::UNSURE)) {
        let ExprKind::Tuple(entries) = &list.kind else { continue };
        faults.extend(entries.iter().filter_map(|entry| {
            let (name, steps) = entry.as_traversal()?;
            let span = Span { end: entry.span.start + name.len() as u32, ..entry.span };
            attribute(release, item, name, span, steps, trail)
        }));
    }
}

/// The fault of giving `wanted` a resource, or one of its attributes, whose type cannot be converted.
pub(super) fn wrong_type(
    release: Release<'_>,
    module: &Module,
    wanted: Item<'_>,
    expr: &Expr,
    span: Span,
    trail: &Trail<'_>,
) -> Option<SchemaError> {
    let (first, steps) = expr.as_traversal()?;
    if let Some((block, [])) = holdings::named(module, first, steps)
        && block.body.attribute("count").or(block.body.attribute("for_each")).is_some()
    {
        let is_refused = matches!(wanted.outer_layer(), Layer::String | Layer::Number | Layer::Bool)
            || (block.body.attribute("for_each").is_some() && matches!(wanted.outer_layer(), Layer::List | Layer::Set));
        let what = format!("{trail} is given all instances of a resource, but its type is `{}`", wanted.type_name());
        let fault = SchemaError::new(error::WRONG_TYPE, span, trail.name, what);
        return is_refused
            .then(|| fault.help("pick an instance and one of its attributes, or go through them with `for`"));
    }
    let Target { block, key, steps } = target(module, first, steps)?;
    if key.is_some_and(|key| matches!(key.kind, StepKind::Splat { .. })) {
        return None;
    }
    // A resource of another provider is not in this release.
    let resource = release.get(&[Mode::of(block)?.prefix(), block.label(0)].concat())?;
    let (given, what, help) = match steps {
        [] => (resource, "a whole resource".to_owned(), "pick one of its attributes, such as `.id`"),
        [step] => {
            let given = resource.get(step.as_attribute()?).filter(|given| !given.is(Traits::UNSURE))?;
            (given, format!("`{}`", given.type_name()), "convert it, or pick another attribute")
        }
        _ => return None,
    };
    never_converts(given.outer_layer(), wanted.outer_layer()).then(|| {
        let what = format!("{trail} is given {what}, but its type is `{}`", wanted.type_name());
        SchemaError::new(error::WRONG_TYPE, span, trail.name, what).help(help)
    })
}
