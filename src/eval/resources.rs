//! Expands resource, data and provider blocks into the model's instances.

use std::sync::Arc;

use super::access::ALL_INSTANCES;
use super::evaluator::Evaluator;
use super::expansion::{Instances, Layout, Repetition};
use super::instance::Instance;
use super::rendered;
use crate::limits;
use crate::model::Resource;
use crate::syntax::{Block, Name};
use crate::value::{Cause, EvalError, Inside, Reference, ResourceId, Value};
use crate::workspace::{Mode, alias, provider_of};

/// What adding one instance to the model costs.
pub(super) const INSTANCE_STEPS: usize = 24;
const RESOURCE_META: [&str; 5] = ["count", "for_each", "provider", "depends_on", "lifecycle"];
const PROVIDER_META: [&str; 3] = ["alias", "for_each", "version"];

pub(super) fn too_many_instances() -> EvalError {
    EvalError::limit("the number of instances in one root", limits::ROOT_INSTANCES)
}

impl Evaluator<'_, '_> {
    /// What a reference to the resource block at `index` gives.
    pub(super) fn resource(&self, instance: &Instance, index: usize) -> Value {
        let block = &instance.module.resources[index];
        let evaluate = || {
            let (instances, values) = self.add_instances(instance, block);
            let first = values.first().and_then(Value::reference).cloned();
            let candidates = values.iter().filter(|_| instances.unknown.is_some()).filter_map(Value::reference);
            let candidates = candidates.map(|one| Reference { path: ALL_INSTANCES.into(), ..one.clone() }).collect();
            let all = instances.gather(values, block.header).with_candidates(candidates);
            match (first.filter(|_| instances.unknown.is_some()), instances.layout) {
                (Some(first), Layout::Counted) => all.with_reference(Reference { path: ALL_INSTANCES.into(), ..first }),
                _ => all,
            }
        };
        let in_cycle = || self.cycle(&block.labels.join("."), block.header);
        instance.memos.resources[index].get(evaluate).cloned().unwrap_or_else(in_cycle)
    }

    /// The first instance of the provider block at `index`.
    pub(super) fn provider_block(&self, instance: &Instance, index: usize) -> Option<ResourceId> {
        let evaluate = || {
            let (_, values) = self.add_instances(instance, &instance.module.provider_blocks[index]);
            Some(values.first()?.reference()?.resource)
        };
        *instance.memos.provider_blocks[index].get(evaluate)?
    }

    /// Adds each instance of `block` to the model, and gives the value that stands for each.
    fn add_instances(&self, instance: &Instance, block: &Arc<Block>) -> (Instances, Vec<Value>) {
        let mode = Mode::of(block).unwrap_or(Mode::Managed);
        let local_name = if mode == Mode::Provider { block.label(0) } else { provider_of(block).0 };
        let provider = self.provider(instance.module.provider_source(local_name));
        let (kind, name, skipped): (Name, Name, &[&str]) = match mode {
            Mode::Provider => (provider.source.name.clone(), alias(block).unwrap_or_default().into(), &PROVIDER_META),
            _ => (block.label(0).into(), block.label(1).into(), &RESOURCE_META),
        };
        self.within(instance, |scope| {
            let room = limits::ROOT_INSTANCES.saturating_sub(self.resources.borrow().len());
            let mut instances = scope.instances(block, room, too_many_instances);
            self.note_instances(instance, &instances);
            let add = |repetition: &Repetition, is_uncertain: bool| {
                let body = repetition.enter(scope, |scope| {
                    block.body.blocks_of("lifecycle").for_each(|lifecycle| scope.check_preconditions(&lifecycle.body));
                    scope.block(block, skipped)
                });
                let (prefix, dot) = (mode.prefix(), if name.is_empty() { "" } else { "." });
                let address =
                    instance.address_of(format_args!("{prefix}{}{dot}{name}{}", block.label(0), repetition.key));
                let configured = rendered::with_rendered(self, scope, &kind, &body);
                let id = ResourceId(self.resources.borrow().len() as u32);
                self.resources.borrow_mut().push(Resource {
                    id,
                    rank: 0,
                    mode,
                    kind: kind.clone(),
                    name: name.clone(),
                    address: address.clone(),
                    module: instance.id,
                    calls: instance.calls.clone(),
                    body,
                    is_uncertain: instance.is_uncertain || is_uncertain,
                    provider: provider.clone(),
                    provider_block: None,
                    syntax: Some(block.clone()),
                    memo: Default::default(),
                });
                Value::unknown(Cause::Resource(address), block.header)
                    .not_null()
                    .with_inside(Inside::Configured(configured.into()))
                    .with_reference(Reference { resource: id, kind: kind.clone(), path: Name::default() })
            };
            let mut values = Vec::with_capacity(instances.each.len());
            while values.len() < instances.each.len() {
                if let Err(fault) = self.budget.repeat(INSTANCE_STEPS)
                    && !values.is_empty()
                {
                    instances.stand_in(values.len(), scope.give_up(&fault, block.header), block.header);
                }
                values.push(add(&instances.each[values.len()], instances.unknown.is_some()));
            }
            (instances, values)
        })
    }
}
