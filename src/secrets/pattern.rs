//! A regular expression that is compiled only once a text holds one of its fixed signs.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use regex::bytes::{Regex, RegexBuilder};

pub(super) struct Pattern {
    /// Every match holds one of these.
    signs: &'static [&'static str],
    /// Its groups must end at ASCII characters.
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(signs: &'static [&'static str], source: &'static str) -> Pattern {
        Pattern { signs, source, compiled: OnceLock::new() }
    }

    /// Finds the signs of all `patterns` in one pass. None of them matches a text in which it finds nothing.
    pub fn signs_of<'p>(patterns: impl IntoIterator<Item = &'p Pattern>) -> AhoCorasick {
        searcher(patterns.into_iter().flat_map(|pattern| pattern.signs).copied().collect())
    }

    /// Of each match in `text`, the first group that took part.
    pub fn groups(&self, text: &str) -> Vec<Range<usize>> {
        if !self.signs.iter().any(|sign| text.contains(sign)) {
            return Vec::new();
        }
        let compile = || RegexBuilder::new(self.source).unicode(false).build().expect("the pattern is valid");
        let matches = self.compiled.get_or_init(compile).captures_iter(text.as_bytes());
        matches.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.range())).collect()
    }
}

/// The kind that is quickest to build.
pub(super) fn searcher(signs: Vec<&str>) -> AhoCorasick {
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::NoncontiguousNFA));
    builder.build(signs).expect("the signs are few and short")
}
