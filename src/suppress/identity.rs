//! What makes a finding the same one in another run: for baselines, and for `--base`.
//!
//! No value and no line number goes in, so moved lines, reformatting and renamed `.tf` files make nothing new.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::anchor::anchor;
use crate::finding::Finding;
use crate::secrets::Mask;
use crate::span::Span;
use crate::workspace::{Files, configuration_stem, file_name, relative};

/// One fault of one instance. What does not apply is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Identity {
    pub rule: SmolStr,
    pub check: SmolStr,
    #[serde(skip_serializing_if = "SmolStr::is_empty")]
    pub root: SmolStr,
    #[serde(skip_serializing_if = "SmolStr::is_empty")]
    pub environment: SmolStr,
    #[serde(skip_serializing_if = "SmolStr::is_empty")]
    pub address: SmolStr,
    /// Within the instance's own block, the names that lead to it. Elsewhere, they follow a module's folder or a file.
    #[serde(skip_serializing_if = "SmolStr::is_empty")]
    pub place: SmolStr,
    #[serde(skip_serializing_if = "SmolStr::is_empty")]
    pub subject: SmolStr,
}

/// Works out identities, with paths from `base` and with secrets masked.
pub(crate) struct Identifier<'a> {
    pub files: &'a Files,
    pub base: &'a Path,
    pub mask: &'a Mask,
}

impl Identifier<'_> {
    /// Those of a finding that is not yet merged with others, each with the address that it is about.
    fn of<'f>(&self, finding: &'f Finding) -> Vec<(Option<&'f SmolStr>, Identity)> {
        let masked = |text: &str| SmolStr::from(self.mask.text(text));
        let deployment = finding.deployments.first();
        let common = Identity {
            rule: finding.rule.id.into(),
            check: finding.check.into(),
            root: deployment.map(|it| relative(&it.dir, self.base).into()).unwrap_or_default(),
            environment: deployment.and_then(|it| it.environment.clone()).unwrap_or_default(),
            place: masked(&self.place(finding)),
            ..Identity::default()
        };
        let mut all = Vec::new();
        for address in each_or_none(&finding.addresses) {
            for subject in each_or_none(&finding.subjects) {
                let [own, subject] = [address, subject].map(|text| text.map(|text| masked(text)).unwrap_or_default());
                all.push((address, Identity { address: own, subject, ..common.clone() }));
            }
        }
        all
    }

    fn place(&self, finding: &Finding) -> String {
        let Some(file) = self.files.get(finding.span.file) else { return String::new() };
        if file.is_withheld() {
            return if finding.addresses.is_empty() { relative(&file.path, self.base) } else { String::new() };
        }
        let anchor = anchor(&file, finding.span);
        if let Some(block) = anchor.block.filter(|block| finding.holders.first() == Some(&block.header)) {
            return anchor.names[1 + block.labels.len()..].join(".");
        }
        let is_in_module = configuration_stem(&file_name(&file.path)).is_some();
        let holder = file.path.parent().filter(|_| is_in_module && anchor.block.is_some()).unwrap_or(&file.path);
        format!("{}:{}", relative(holder, self.base), anchor.names.join("."))
    }

    /// Each distinct fault among `findings`, with the first finding that has it. Faults may share an identity.
    pub fn all<'f>(&self, findings: &'f [Finding]) -> Vec<(&'f Finding, Identity)> {
        let mut seen = FxHashSet::default();
        let all = findings.iter().flat_map(|finding| self.of(finding).into_iter().map(move |(_, it)| (finding, it)));
        all.filter(|(finding, identity)| seen.insert((finding.span, finding.message.as_str(), identity.clone())))
            .collect()
    }

    /// Takes out of `findings` the instances whose every fault `known` has, using up its counts. Gives what it took.
    pub fn take_known(
        &self,
        findings: &mut Vec<Finding>,
        known: &mut FxHashMap<Identity, usize>,
        as_listed: &dyn Fn(Identity) -> Identity,
    ) -> Vec<Finding> {
        let mut verdicts: FxHashMap<(Span, String, Identity), bool> = FxHashMap::default();
        let is_wholly_known = |finding: &mut Finding| {
            let mut new: Vec<Option<SmolStr>> = Vec::new();
            for (address, identity) in self.of(finding) {
                let key = (finding.span, finding.message.clone(), as_listed(identity));
                let is_known = *verdicts.entry(key).or_insert_with_key(|(.., identity)| {
                    known.get_mut(identity).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
                });
                new.extend((!is_known).then(|| address.cloned()));
            }
            new.dedup();
            let is_known = new.is_empty();
            if !is_known {
                finding.addresses = new.into_iter().flatten().collect();
            }
            is_known
        };
        findings.extract_if(.., is_wholly_known).collect()
    }
}

fn each_or_none<T>(items: &[T]) -> impl Iterator<Item = Option<&T>> {
    items.iter().map(Some).chain(items.is_empty().then_some(None))
}
