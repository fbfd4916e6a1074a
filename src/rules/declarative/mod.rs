//! Rules whose condition is written in the rule file, in the language of `docs/custom-rules.md`.

mod catalogue;
mod condition;
mod constants;
mod context;
mod environment;
mod helpers;
mod instances;
mod joins;
mod manifest;
mod names;
mod network;
mod operands;
mod pods;
mod policy;
mod reach;
mod subjects;
mod tags;
mod validate;

use std::sync::{Arc, OnceLock};

pub(super) use condition::Condition;
pub(crate) use constants::constants;
pub(super) use context::Joins;
pub(super) use manifest::as_judged;
pub(super) use subjects::DECLARATIONS;
pub(crate) use validate::validate;

use super::check::covers;
use crate::catalog::{BUILT_IN, BY_TYPE, Rule};
use crate::model::Resource;

/// A pattern of types, and the built-in checks about it.
type Indexed = &'static (&'static str, &'static [(u16, u16)]);

/// The declarative rules that are on. A built-in check is parsed when a resource of its type is first met.
pub(super) struct Declared {
    /// The checks of each rule, in the order of `BUILT_IN`; none for a rule that is off.
    built_in: Vec<Box<[OnceLock<Arc<Condition>>]>>,
    with_wildcard: Vec<Indexed>,
    custom: Vec<Arc<Condition>>,
}

impl Declared {
    pub fn new(enabled: &[&'static Rule]) -> Declared {
        let (mut built_in, mut custom) = (Vec::from_iter(BUILT_IN.iter().map(|_| Box::default())), Vec::new());
        for &rule in enabled {
            match BUILT_IN.element_offset(rule) {
                Some(index) => built_in[index] = rule.checks.iter().map(|_| OnceLock::new()).collect(),
                None => custom.extend((0..rule.checks.len()).map(|check| Condition::of(rule, check))),
            }
        }
        Declared {
            built_in,
            with_wildcard: BY_TYPE.iter().filter(|(pattern, _)| pattern.contains('*')).collect(),
            custom,
        }
    }

    /// The conditions about the type of `resource`.
    pub fn about(&self, resource: &Resource) -> Vec<Arc<Condition>> {
        let kind = [resource.mode.prefix(), &resource.kind].concat();
        let exact = BY_TYPE.binary_search_by_key(&kind.as_str(), |(kind, _)| kind).ok().map(|index| &BY_TYPE[index]);
        let by_wildcard = self.with_wildcard.iter().copied().filter(|(pattern, _)| covers(pattern, resource));
        self.among(exact.into_iter().chain(by_wildcard), |pattern| covers(pattern, resource))
    }

    /// The conditions with a pattern that starts with `prefix`.
    pub fn about_prefix(&self, prefix: &str) -> Vec<Arc<Condition>> {
        let from = &BY_TYPE[BY_TYPE.partition_point(|(pattern, _)| *pattern < prefix)..];
        self.among(from.iter().take_while(|(pattern, _)| pattern.starts_with(prefix)), |it| it.starts_with(prefix))
    }

    /// The built-in conditions in `entries`, and the custom ones with a pattern that `fits`.
    fn among(&self, entries: impl Iterator<Item = Indexed>, fits: impl Fn(&str) -> bool) -> Vec<Arc<Condition>> {
        let mut positions: Vec<(u16, u16)> = entries.flat_map(|(_, checks)| *checks).copied().collect();
        positions.sort_unstable();
        positions.dedup();
        let condition = |(rule, check): (u16, u16)| {
            let (rule, check) = (usize::from(rule), usize::from(check));
            Some(self.built_in[rule].get(check)?.get_or_init(|| Condition::of(&BUILT_IN[rule], check)))
        };
        let custom = self.custom.iter().filter(|condition| condition.types.iter().any(|pattern| fits(pattern)));
        positions.into_iter().filter_map(condition).chain(custom).cloned().collect()
    }
}
