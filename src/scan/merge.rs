//! Puts findings in an order that does not depend on threads, and joins those that say the same.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::finding::{Finding, Label};
use crate::span::{FileId, Span};
use crate::suppress;
use crate::unchecked::Unchecked;
use crate::workspace::{Files, Workspace};

/// Orders spans by path and position.
struct SpanOrder(FxHashMap<FileId, (usize, bool)>);

type Position = (Option<usize>, u32, u32);

impl SpanOrder {
    fn new(files: &Files, spans: impl Iterator<Item = Span>) -> SpanOrder {
        let ids: FxHashSet<FileId> = spans.map(|span| span.file).collect();
        let mut files: Vec<_> = ids.into_iter().filter_map(|id| files.get(id)).collect();
        files.sort_by(|a, b| (&a.path, a.text.len()).cmp(&(&b.path, b.text.len())));
        SpanOrder(files.iter().enumerate().map(|(order, file)| (file.id, (order, file.is_withheld()))).collect())
    }

    fn position(&self, span: Span) -> Position {
        (self.0.get(&span.file).map(|&(order, _)| order), span.start, span.end)
    }

    /// In a file whose text is not shown, such as a plan, only the address tells one place from another.
    fn place(&self, finding: &Finding) -> (Position, &'static str, Option<SmolStr>) {
        let is_withheld = self.0.get(&finding.span.file).is_some_and(|&(_, is_withheld)| is_withheld);
        let address =
            is_withheld.then(|| finding.addresses.first().cloned().unwrap_or(finding.message.as_str().into()));
        (self.position(finding.span), finding.rule.id, address)
    }
}

/// Sorts by place, rule and falling severity, and gives the findings of each rule and place one fingerprint.
pub(super) fn arrange(workspace: &Workspace, findings: &mut [Finding]) {
    let order = SpanOrder::new(&workspace.files, findings.iter().map(|finding| finding.span));
    findings.sort_by_cached_key(|finding| (order.place(finding), Reverse(finding.severity)));
    let places = findings.chunk_by_mut(|a, b| order.place(a) == order.place(b));
    suppress::assign_fingerprints(&workspace.files, workspace.base(), places);
}

/// Leaves one of the arranged findings for each rule, place, check, message and help, with the instances of all.
pub(super) fn merge(findings: Vec<Finding>) -> Vec<Finding> {
    let places = findings.chunk_by(|a, b| a.span == b.span && a.fingerprint == b.fingerprint);
    let places: Vec<_> = places.map(|findings| (findings[0].fingerprint.clone(), numbers(findings))).collect();
    let mut merged = Vec::with_capacity(places.len());
    let mut findings = findings.into_iter();
    for (fingerprint, numbers) in places {
        let start = merged.len();
        for (number, finding) in numbers.into_iter().zip(&mut findings) {
            match number.map(|number| merged.get_mut(start + number)) {
                Some(Some(kept)) => absorb(kept, finding),
                Some(None) => merged.push(finding),
                None => {}
            }
        }
        // A fix must suit every instance that shares the text, and is offered once.
        let is_fix_shared = merged[start..].windows(2).all(|pair| pair[0].fix == pair[1].fix);
        for (number, finding) in merged[start..].iter_mut().enumerate() {
            finding.fix.take_if(|_| number > 0 || !is_fix_shared);
            if number > 0 {
                finding.fingerprint = suppress::further_fingerprint(&fingerprint, number);
            }
            keep_distinct(&mut finding.addresses);
            keep_distinct(&mut finding.deployments);
            keep_distinct(&mut finding.subjects);
            keep_distinct(&mut finding.replaces);
        }
    }
    merged
}

/// Numbers the findings of one place by what they say. One that repeats a more severe finding gets no number.
fn numbers(findings: &[Finding]) -> Vec<Option<usize>> {
    let is_mixed = findings.iter().any(|finding| finding.severity != findings[0].severity);
    let (mut sayings, mut worst) = (IndexSet::<_, FxBuildHasher>::default(), FxHashMap::default());
    let numbered = findings.iter().map(|it| {
        // A plan that shows what its sources only warn of has found the same fault.
        let fault = (it.check, &it.deployments, &it.addresses, &it.subjects);
        let is_repeat = is_mixed && *worst.entry(fault).or_insert(it.severity) > it.severity;
        (!is_repeat).then(|| sayings.insert_full((it.rule.id, it.check, &it.message, &it.help)).0)
    });
    numbered.collect()
}

fn absorb(kept: &mut Finding, mut later: Finding) {
    kept.addresses.append(&mut later.addresses);
    kept.deployments.append(&mut later.deployments);
    kept.subjects.append(&mut later.subjects);
    kept.replaces.append(&mut later.replaces);
    for related in later.related.into_iter().filter(|related| matches!(related.label, Label::Environment(_))) {
        kept.label(related.span, related.label);
    }
    kept.fix.take_if(|fix| later.fix.as_ref() != Some(fix));
}

fn keep_distinct<T: Eq + std::hash::Hash>(items: &mut Vec<T>) {
    if items.len() > 1 {
        *items = items.drain(..).collect::<IndexSet<T, FxBuildHasher>>().into_iter().collect();
    }
}

pub(super) fn sort_unchecked(files: &Files, mut unchecked: Vec<Unchecked>) -> Vec<Unchecked> {
    let order = SpanOrder::new(files, unchecked.iter().map(|item| item.span));
    unchecked.sort_by(|a, b| (order.position(a.span), &a.reason).cmp(&(order.position(b.span), &b.reason)));
    unchecked.dedup();
    unchecked
}
