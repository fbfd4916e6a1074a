//! Evaluates a block to an object, with its `dynamic` blocks expanded.

use super::Scope;
use super::expansion::iterator;
use super::expression::key_at;
use crate::limits;
use crate::syntax::{Block, Expr, Name};
use crate::value::{Entry, EvalError, Flags, Kind, TerraformErrorKind, Type, Value};

/// What a block weighs without its content.
const BLOCK_WEIGHT: usize = 4;
/// What generating one block costs.
const DYNAMIC_STEPS: usize = 8;

/// The nested blocks of one type.
struct Group<'a> {
    kind: &'a Name,
    first: &'a Block,
    blocks: Vec<Value>,
    flags: Flags,
}

impl Scope<'_> {
    /// The object of the block's attributes and nested blocks, without those named in `skipped`.
    pub(super) fn block(self, block: &Block, skipped: &[&str]) -> Value {
        self.budget.count(BLOCK_WEIGHT);
        let body = &block.body;
        let mut groups: Vec<Group<'_>> = Vec::new();
        for nested in body.blocks.iter().filter(|nested| !skipped.contains(&nested.kind.as_str())) {
            let generated = nested.labels.first().filter(|_| nested.kind == "dynamic");
            let kind = generated.unwrap_or(&nested.kind);
            let index = groups.iter().rposition(|group| group.kind == kind).unwrap_or_else(|| {
                groups.push(Group { kind, first: nested, blocks: Vec::with_capacity(1), flags: Flags::BLOCK });
                groups.len() - 1
            });
            let group = &mut groups[index];
            match generated {
                Some(_) => self.dynamic(nested, group),
                None => group.blocks.push(self.block(nested, &[])),
            }
        }
        let mut entries = Vec::with_capacity(body.attributes.len() + groups.len());
        for attribute in body.attributes.iter().filter(|attribute| !skipped.contains(&attribute.name.as_str())) {
            let value = self.value_of(&attribute.value);
            let value = match self.budget.keep(value.bulk()) {
                Ok(()) => value,
                Err(fault) => self.give_up(&fault, attribute.value.span).sensitive_if(value.has_sensitive()),
            };
            entries.push(Entry { key: attribute.name.clone(), span: attribute.span, value });
        }
        entries.extend(groups.into_iter().map(|group| {
            Entry::new(group.kind.clone(), Value::tuple(group.blocks, group.first.header).with_flags(group.flags))
        }));
        Value::object(entries, block.header).with_flags(Flags::BLOCK)
    }

    /// The value of a dynamic block's `for_each`; unknown if it is no collection.
    pub(super) fn dynamic_collection(self, for_each: &Expr) -> Value {
        let collection = self.value_of(for_each);
        if collection.is_null()
            || collection.as_unknown().map_or_else(
                || collection.as_seq().is_none() && collection.as_map().is_none(),
                |it| it.ty.is_primitive(),
            )
        {
            let message = format!("`for_each` takes a collection, but the value is {}", collection.type_name());
            let fault = EvalError::of_kind(TerraformErrorKind::Instances, message).about([&collection]);
            let unknown = self.doubtful_if(self.doubts([&collection])).give_up(&fault, for_each.span);
            return if collection.is_null() { collection } else { unknown };
        }
        collection
    }

    fn dynamic(self, dynamic: &Block, group: &mut Group<'_>) {
        group.flags |= Flags::DYNAMIC;
        let (Some(for_each), Some(content)) = (dynamic.body.expr("for_each"), dynamic.body.blocks_of("content").next())
        else {
            return;
        };
        let name =
            dynamic.body.expr("iterator").and_then(|expr| expr.as_traversal()).map_or(group.kind, |(name, _)| name);
        let generate = |key: Value, value: Value, flags: Flags| {
            let scope = self.doubtful_if(flags.contains(Flags::UNCERTAIN));
            let mut block = scope.bind(name, &iterator(key, value), |scope| scope.block(content, &[]));
            block.origin = dynamic.header;
            block.with_flags(Flags::DYNAMIC | flags)
        };
        let collection = self.dynamic_collection(for_each);
        let give_up = |fault: EvalError| self.give_up(&fault, for_each.span);
        let unknown = match &collection.kind {
            Kind::Unknown(_) => collection,
            Kind::Seq(_) | Kind::Map(_) if collection.children().nth(limits::BLOCK_INSTANCES).is_some() => {
                give_up(EvalError::limit("the number of instances of one block", limits::BLOCK_INSTANCES))
            }
            Kind::Seq(_) | Kind::Map(_) => {
                let mut elements = collection.children().enumerate();
                let stopped = elements.try_for_each(|(index, value)| {
                    self.budget.repeat(DYNAMIC_STEPS)?;
                    group.blocks.push(generate(key_at(&collection, index), value.clone(), Flags::empty()));
                    Ok(())
                });
                match stopped {
                    Ok(()) => return,
                    Err(fault) => give_up(fault),
                }
            }
            _ => return,
        };
        let unknown_of = |ty: Type| Value::unknown_from([&unknown], ty, for_each.span);
        let unknown_key = || unknown_of(Type::Any).without_flow();
        let is_affordable = || self.budget.repeat(DYNAMIC_STEPS).is_ok();
        // No later entry of a `merge` takes the place of one whose key is the id of a new resource.
        let (by_id, others): (Vec<_>, Vec<_>) = unknown.members().partition(|(key, _)| key.is_identifier());
        let others = others.into_iter().map(|(_, value)| value).take_while(|_| is_affordable());
        for value in others.chain([unknown_of(unknown.ty().member(None))]) {
            group.blocks.push(generate(unknown_key(), value, Flags::UNCERTAIN));
        }
        group.flags |= Flags::UNCERTAIN;
        // The blocks that are certain come last, since unknown ones may stand before any of them.
        for (key, value) in by_id.into_iter().take_while(|_| is_affordable()) {
            group.blocks.push(generate(key, value, Flags::empty()));
        }
        let Some(part) = unknown.part() else { return };
        let certain = part.children().enumerate().filter(|(_, value)| !value.flags.contains(Flags::UNCERTAIN));
        for (index, value) in certain.take(limits::BLOCK_INSTANCES).take_while(|_| is_affordable()) {
            let key = if part.as_map().is_some() { key_at(part, index) } else { unknown_key() };
            group.blocks.push(generate(key, value.clone(), Flags::empty()));
        }
    }
}
