//! Gives each place with findings a short name that survives moved lines, for code review tools to track.
//!
//! It is a hash of the rule, the path, the [`anchor`], and the number of the place among those alike. Version 1
//! baselines store it, so it must not change.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use smol_str::SmolStr;

use super::anchor::anchor;
use crate::finding::Finding;
use crate::workspace::{Files, relative};

/// Fewer places than this are not worth handing to another thread.
const PLACES_PER_TASK: usize = 128;

/// `places` are the findings of each rule and place, in order. `base` is the folder that paths start from.
pub(crate) fn assign_fingerprints<'a>(files: &Files, base: &Path, places: impl Iterator<Item = &'a mut [Finding]>) {
    let name = |findings: &'a mut [Finding]| {
        let first = &findings[0];
        let file = files.get(first.span.file)?;
        let anchor = match file.is_withheld() {
            true => first.addresses.first().map(ToString::to_string).unwrap_or_default(),
            false => anchor(&file, first.span).names.join("\0"),
        };
        Some((super::former::first_id(first), [&relative(&file.path, base), "\0", &anchor].concat(), findings))
    };
    let places: Vec<&mut [Finding]> = places.collect();
    let mut named: Vec<_> = places.into_par_iter().with_min_len(PLACES_PER_TASK).filter_map(name).collect();
    let mut seen: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    for (id, place, findings) in &mut named {
        let occurrence = seen.entry((id, place)).and_modify(|count| *count += 1).or_default();
        let under = |id: &str| digest(&format!("{id}\0{place}\0{occurrence}"));
        let (fingerprint, former) = (under(id), Vec::from_iter(findings[0].rule.former_ids.iter().map(|id| under(id))));
        for finding in findings.iter_mut() {
            (finding.fingerprint, finding.former_fingerprints) = (fingerprint.clone(), former.clone());
        }
    }
}

/// The fingerprint of a further finding at a place, which has `number` before it.
pub(crate) fn further_fingerprint(of_place: &str, number: usize) -> SmolStr {
    digest(&format!("{of_place}\0{number}"))
}

fn digest(text: &str) -> SmolStr {
    let start = Sha256::digest(text)[..16].iter().fold(0, |number, &byte| number << 8 | u128::from(byte));
    format!("{start:032x}").into()
}
