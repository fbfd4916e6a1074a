//! Joins a plan with the sources that it was made from, so that its findings land on their lines.

use rayon::iter::Either;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::graft::graft;
use super::locate::{Locator, header_in};
use super::{Instance, Plan, address};
use crate::model::{Resource, Root};
use crate::span::Span;
use crate::value::{ResourceId, Value};
use crate::workspace::{Mode, Module, RootDir, Workspace};

/// An instance that the sources give and the plan lacks. It stays in the root, since others may refer to it.
pub(crate) struct Unplanned {
    pub address: SmolStr,
    pub header: Span,
    pub why: Absence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Absence {
    /// The plan knows the block's `count` or `for_each` better.
    NoSuchInstance,
    /// The plan removes it though it is configured, as `-destroy` does.
    Removed,
    /// The plan does not get to it, as with `-target` or an error.
    Skipped,
}

impl Plan {
    /// How many of the resources and module calls of the plan's root module are found in `module`, and of how many.
    pub fn found_in(&self, module: &Module) -> (usize, usize) {
        let top_level = |instance: &Instance| match address::steps(&instance.module).nth(1) {
            Some(call) => format!("module.{}", call.name),
            None => address::of_block(&instance.address),
        };
        let blocks: FxHashSet<String> = match self.configuration.top_level.as_slice() {
            [] => self.instances.iter().map(top_level).collect(),
            blocks => blocks.iter().cloned().collect(),
        };
        let is_found = |block: &&String| header_in(module, &block.split('.').collect::<Vec<_>>()).is_some();
        (blocks.iter().filter(is_found).count(), blocks.len())
    }

    /// Turns `root`, which was evaluated from `dir`, into the plan with the places and the history of the sources.
    pub fn lay_over(mut self, workspace: &Workspace, dir: &RootDir, root: &mut Root<'_>) -> Vec<Unplanned> {
        let counterparts = Counterparts::new(&root.all);
        let planned_blocks: FxHashSet<String> =
            self.instances.iter().map(|it| address::of_block(&it.address)).collect();
        let join = |instance: Instance| match counterparts.of(&instance.address) {
            Some(written) => {
                Either::Left((written.id, graft(&written.body, &instance.body, written.header()), instance.address))
            }
            None => Either::Right(instance),
        };
        let (joined, unwritten): (Vec<(ResourceId, Value, SmolStr)>, _) =
            std::mem::take(&mut self.instances).into_par_iter().partition_map(join);
        self.instances = unwritten;

        let mut is_planned = vec![false; root.all.len()];
        for (id, body, address) in joined {
            let mut resource = Resource { address, body, is_uncertain: false, ..root.get(id).clone() };
            if std::mem::replace(&mut is_planned[id.0 as usize], true) {
                resource.id = ResourceId(root.all.len() as u32);
                root.all.push(resource);
            } else {
                root.all[id.0 as usize] = resource;
            }
        }

        let changed: FxHashSet<&str> = self.changes.objects.iter().map(|it| it.subject.address.as_str()).collect();
        let mut unplanned = Vec::new();
        for (resource, is_planned) in root.all.iter_mut().zip(is_planned) {
            if is_planned || !matches!(resource.mode, Mode::Managed | Mode::Data) {
                continue;
            }
            let why = if resource.is_uncertain || planned_blocks.contains(&address::of_block(&resource.address)) {
                Absence::NoSuchInstance
            } else if changed.contains(resource.address.as_str()) {
                Absence::Removed
            } else {
                Absence::Skipped
            };
            // No rule may hold it against an instance that is real.
            resource.is_uncertain |= why == Absence::NoSuchInstance;
            unplanned.push(Unplanned { address: resource.address.clone(), header: resource.header(), why });
        }
        let locator = Locator::new(workspace, dir, &root.modules, self.changes.file);
        self.add_to(root, |address| locator.locate(address));
        root.forget_indexes();
        unplanned
    }
}

/// The instances that the sources give.
struct Counterparts<'a> {
    by_address: FxHashMap<&'a str, &'a Resource>,
    /// Those that stand for an unknown number, by the address of their block.
    uncertain: FxHashMap<String, Vec<&'a Resource>>,
}

impl<'a> Counterparts<'a> {
    fn new(resources: &'a [Resource]) -> Counterparts<'a> {
        let mut uncertain: FxHashMap<String, Vec<&Resource>> = FxHashMap::default();
        for resource in resources.iter().filter(|resource| resource.is_uncertain) {
            uncertain.entry(address::of_block(&resource.address)).or_default().push(resource);
        }
        Counterparts { by_address: resources.iter().map(|it| (it.address.as_str(), it)).collect(), uncertain }
    }

    fn of(&self, planned: &str) -> Option<&'a Resource> {
        // An address from the sources lacks the keys that are unknown.
        let stands_for = |resource: &&&Resource| {
            let mut steps = address::steps(&resource.address).zip(address::steps(planned));
            steps.all(|(written, planned)| written.key.is_empty() || written.key == planned.key)
        };
        let uncertain = || self.uncertain.get(&address::of_block(planned))?.iter().find(stands_for);
        self.by_address.get(planned).or_else(uncertain).copied()
    }
}
