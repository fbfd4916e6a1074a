//! What is known about each rule apart from its logic: id, severity, explanation and examples.
//!
//! The build script turns the headers of `rules/<pack>/<id>.hcl` into a static table, so a run parses only
//! the checks that it needs.

pub(crate) mod controls;
pub(crate) mod foreign;
pub(crate) mod header;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use header::MAIN_CHECK;

use crate::model::Input;
use crate::span::{FileId, Span};
use crate::syntax::{self, Block};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub const ALL: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

    pub fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }

    pub fn parse(name: &str) -> Option<Severity> {
        Severity::ALL.into_iter().find(|severity| severity.name() == name)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Whether `text` fits `pattern`, in which `*` stands for any characters.
pub(crate) fn glob_matches(pattern: &str, text: &str) -> bool {
    // Most patterns differ from the text early, and long before any `*`.
    let shared = pattern.bytes().zip(text.bytes()).take_while(|(a, b)| a == b && *a != b'*').count();
    if pattern.as_bytes().get(shared) != Some(&b'*') {
        return pattern.len() == shared && text.len() == shared;
    }
    let (start, rest) = (&pattern[..shared], &pattern[shared + 1..]);
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

fn first_block(text: &str) -> Option<Arc<Block>> {
    syntax::parse_raw_heredocs(FileId(u32::MAX), text).ok()?.body.blocks.into_iter().next()
}

const CUSTOM_PACK: &str = "custom";

#[derive(Debug)]
pub(crate) struct Rule {
    pub id: &'static str,
    /// The ids that it had before it was renamed or merged. They still name it.
    pub former_ids: &'static [&'static str],
    /// The folder under `rules/`, or `custom`.
    pub pack: &'static str,
    pub severity: Severity,
    /// It runs without `--enable`.
    pub is_default: bool,
    /// It is about exposure or secrets, rather than about what fails or is untidy.
    pub is_security: bool,
    pub is_fixable: bool,
    pub summary: &'static str,
    /// What to write instead; may be empty.
    pub help: &'static str,
    /// `source`, `plan` or both.
    pub inputs: &'static [&'static str],
    /// The ids of the Trivy, Checkov and TFLint checks that stand for the whole rule.
    pub replaces: &'static [&'static str],
    /// Its `check` blocks, in written order.
    pub checks: &'static [Check],
    /// The path of the rule file, for errors.
    pub file: &'static str,
    /// The whole rule file.
    pub text: &'static str,
    /// An object of the `locals` in the folder of a user's rule.
    pub constants: Option<Value>,
    /// A user's rule is parsed when it is loaded; a built-in one when it is needed.
    parsed: Option<Arc<Block>>,
}

#[derive(Debug)]
pub(crate) struct Check {
    pub name: &'static str,
    /// The ids of other tools' checks that its findings can stand for.
    pub replaces: &'static [&'static str],
    /// The bytes of its block in [`Rule::text`].
    written: Range<u32>,
}

// Defines `BUILT_IN`, sorted by id, and `BY_TYPE`, sorted by type. That gives the declarative checks of each type, as the
// positions of a rule and of its check.
include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

/// The long texts of a rule.
#[derive(Default)]
pub(crate) struct Documentation {
    pub explanation: String,
    /// Those of the rule, then those of each check.
    pub examples: Vec<Example>,
}

pub(crate) struct Example {
    /// `None` for an example of the whole rule.
    pub check: Option<&'static str>,
    /// Whether it is to be reported.
    pub is_bad: bool,
    /// Terraform. A line `# file: NAME` starts another file than `main.tf`.
    pub text: String,
}

impl Rule {
    pub fn built_in(id: &str) -> Option<&'static Rule> {
        BUILT_IN.binary_search_by_key(&id, |rule| rule.id).ok().map(|index| &BUILT_IN[index])
    }

    /// A user's rule. Like the built-in ones, it lives as long as the process.
    pub fn custom(
        header: header::Header,
        block: Arc<Block>,
        file: &'static str,
        text: &'static str,
        constants: Value,
    ) -> &'static Rule {
        let keep = |text: String| &*text.leak();
        let keep_all = |texts: Vec<String>| &*texts.into_iter().map(keep).collect::<Vec<_>>().leak();
        let check = |header::CheckHeader { name, replaces, span, .. }| Check {
            name: keep(name),
            replaces: keep_all(replaces),
            written: span.start..span.end,
        };
        Box::leak(Box::new(Rule {
            id: keep(header.id.clone()),
            former_ids: keep_all(header.former_ids),
            constants: Some(constants),
            pack: CUSTOM_PACK,
            severity: Severity::parse(&header.severity).expect("the header checks the severity"),
            is_default: header.is_default,
            is_security: header.is_security,
            is_fixable: header.is_fixable && Rule::built_in(&header.id).is_some(),
            summary: keep(header.summary),
            help: keep(header.help),
            inputs: keep_all(header.inputs),
            replaces: keep_all(header.replaces),
            checks: header.checks.into_iter().map(check).collect::<Vec<_>>().leak(),
            file,
            text,
            parsed: Some(block),
        }))
    }

    /// Its id, and then its former ones.
    pub fn ids(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.id).chain(self.former_ids.iter().copied())
    }

    /// The line in the rule file of a span of [`Rule::block`].
    pub fn line_of(&self, span: Span) -> usize {
        self.text[..span.start as usize].split('\n').count()
    }

    pub fn is_custom(&self) -> bool {
        self.pack == CUSTOM_PACK
    }

    pub fn serves(&self, input: Input) -> bool {
        self.inputs.contains(&match input {
            Input::Source => "source",
            Input::Plan => "plan",
        })
    }

    /// The rule's block. Its spans are offsets into [`Rule::text`], and belong to no loaded file.
    pub fn block(&self) -> Arc<Block> {
        self.parsed.clone().or_else(|| first_block(self.text)).expect("the rule's header was read from this text")
    }

    /// The block of its check at `index`. Of a built-in rule no more is parsed, so the spans count from that block.
    pub fn check_block(&self, index: usize) -> Arc<Block> {
        let Range { start, end } = self.checks[index].written;
        let block = match &self.parsed {
            Some(rule) => rule.body.blocks_of("check").nth(index).cloned(),
            None => first_block(&self.text[start as usize..end as usize]),
        };
        block.expect("the check's header was read from this text")
    }

    pub fn documentation(&self) -> Documentation {
        let block = self.block();
        let text = |block: &Block, key| header::text(block, key).ok().flatten().filter(|text| !text.trim().is_empty());
        let of_checks = self.checks.iter().map(|check| Some(check.name)).zip(block.body.blocks_of("check"));
        let examples = std::iter::once((None, &block)).chain(of_checks).flat_map(|(check, block)| {
            [("bad", true), ("good", false)]
                .map(|(key, is_bad)| Some(Example { check, is_bad, text: text(block, key)? }))
        });
        Documentation {
            explanation: text(&block, "explanation").unwrap_or_default(),
            examples: examples.flatten().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_characters() {
        let fitting = [("a", "a"), ("*", ""), ("a*", "a"), ("a*c", "a*bc"), ("*b*", "abc"), ("é*", "éa")];
        let others = [("a", "ab"), ("ab", "a"), ("ab*", "a"), ("a*a", "a"), ("é*", "èa")];
        assert!(fitting.iter().all(|(pattern, text)| glob_matches(pattern, text)));
        assert!(!others.iter().any(|(pattern, text)| glob_matches(pattern, text)));
    }

    #[test]
    fn each_check_parses_alone_as_it_does_in_its_rule() {
        for rule in BUILT_IN {
            let whole = rule.block();
            for (index, check) in whole.body.blocks_of("check").enumerate() {
                let alone = rule.check_block(index);
                assert_eq!((&alone.labels, alone.span.len()), (&check.labels, check.span.len()), "{}", rule.id);
            }
        }
    }
}
