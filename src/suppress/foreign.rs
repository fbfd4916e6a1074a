//! Honours the ignore comments of Trivy, tfsec, Checkov and TFLint, each with its own tool's placement.
//!
//! Such a comment covers only the findings that replace a check it names, so even a wildcard silences nothing
//! that its author never saw. It is never called unused or malformed: the other tool may still run.

use std::ops::Range;

use globset::{Glob, GlobMatcher};
use jiff::civil::Date;

use super::{conditions, reach};
use crate::catalog::foreign::{Tool, names_of};
use crate::finding::Finding;
use crate::span::Span;
use crate::workspace::{Files, SourceFile};

/// One check that a comment, or the `skip` of a configuration, names.
pub(crate) struct ForeignComment {
    pub(super) span: Span,
    pub written: String,
    pub(super) reason: Option<String>,
    /// The last day on which it holds.
    pub(super) until: Option<Date>,
    /// The only workspace in which it holds.
    pub(super) workspace: Option<String>,
    tool: Tool,
    /// In lower case.
    name: String,
    /// For a name with a `*`.
    glob: Option<GlobMatcher>,
    /// What stands in the brackets of Trivy's `ID[attr=value]`.
    conditions: Option<String>,
    reach: Range<u32>,
}

impl ForeignComment {
    fn new(tool: Tool, written: &str, reach: Range<u32>) -> ForeignComment {
        let (name, conditions) = written.split_once('[').map_or((written, None), |(name, rest)| (name, Some(rest)));
        let name = name.trim().to_lowercase();
        let glob = name.contains('*').then(|| Glob::new(&name).ok()).flatten().map(|glob| glob.compile_matcher());
        let conditions = conditions.map(|it| it.trim_end_matches(']').into());
        let (reason, until, workspace) = Default::default();
        ForeignComment {
            span: Span::NONE,
            written: written.trim().into(),
            reason,
            until,
            workspace,
            tool,
            name,
            glob,
            conditions,
            reach,
        }
    }

    /// An entry of `skip`: `ID[:exp:DATE]`. `None` if more follows, or the date is none.
    pub fn configured(text: &str) -> Option<ForeignComment> {
        let (id, expiry) = text.split_once(":exp:").map_or((text, None), |(id, date)| (id, Some(date)));
        let until = expiry.map(last_day).map_or(Some(None), |day| day.map(Some))?;
        (!id.contains([':', '['])).then(|| ForeignComment { until, ..ForeignComment::new(Tool::of(id), id, 0..0) })
    }

    pub fn holds(&self, today: Date, workspace: Option<&str>) -> bool {
        self.until.is_none_or(|until| today <= until)
            && self.workspace.as_ref().is_none_or(|name| name == workspace.unwrap_or("default"))
    }

    /// Whether it stands where it covers `finding` at `place`, whatever it names.
    pub fn applies_to(&self, files: &Files, finding: &Finding, place: Span) -> bool {
        let hold = |all: &String| {
            conditions::hold(all, files, finding, Span { start: self.reach.start, end: self.reach.end, ..place })
        };
        self.reach.contains(&place.start)
            && (self.tool != Tool::Tflint || place == finding.span)
            && self.conditions.as_ref().is_none_or(hold)
    }

    /// Checkov reports a bucket for what its ACL and other settings say, so that is where its comments stand.
    pub(super) fn covers_settings_of(&self, resource: Span) -> bool {
        self.tool == Tool::Checkov && self.reach.contains(&resource.start)
    }

    pub fn names(&self, id: &str) -> bool {
        let is_named = |name: &String| *name == self.name || self.glob.as_ref().is_some_and(|glob| glob.is_match(name));
        Tool::of(id) == self.tool && names_of(id).iter().any(is_named)
    }
}

/// Whether `comments` hide `finding`. Where a tool would report it under several ids, each must be skipped, as there.
pub(crate) fn are_enough(comments: &[&ForeignComment], finding: &Finding) -> bool {
    let is_skipped = |id: &&str| comments.iter().any(|comment| comment.names(id));
    let is_all_skipped = |id: &&str| finding.replaces.iter().filter(|it| Tool::of(it) == Tool::of(id)).all(is_skipped);
    finding.rule.replaces.iter().any(is_skipped) || finding.replaces.iter().any(is_all_skipped)
}

pub(super) fn read(file: &SourceFile) -> Vec<ForeignComment> {
    let mut found = Vec::new();
    let has_sign = |text: &str| ["ignore:", "tflint-ignore", ":skip="].iter().any(|sign| text.contains(sign));
    for comment in file.readable().filter(|_| has_sign(&file.text)).into_iter().flat_map(|document| &document.comments)
    {
        let text = file.slice(*comment);
        if !has_sign(text) {
            continue;
        }
        let line = file.line_of(comment.start);
        let (span, reason) = (*comment, reason(text));
        for trivy in text.split_whitespace().filter_map(trivy_comment) {
            let reach = reach::construct(file, reach::subject_line(file, file.line_of(comment.end)));
            found.push(ForeignComment { span, reason: reason.clone(), reach, ..trivy });
        }
        let mut add = |tool, name: &str, reach| {
            found.push(ForeignComment { span, reason: reason.clone(), ..ForeignComment::new(tool, name, reach) });
        };
        for name in checkov_names(text) {
            reach::enclosing_block(file, comment.start).into_iter().for_each(|block| add(Tool::Checkov, name, block));
        }
        let for_file = tflint_names(text, "tflint-ignore-file: ").filter(|_| line == 1).map(|name| (name, 0..u32::MAX));
        let for_line = tflint_names(text, "tflint-ignore: ").map(|name| (name, reach::lines(file, line, line + 1)));
        for_file
            .chain(for_line)
            .for_each(|(name, reach)| add(Tool::Tflint, if name == "all" { "*" } else { name }, reach));
    }
    found
}

/// What a comment says beside its orders.
fn reason(comment: &str) -> Option<String> {
    let text = comment.trim_matches(['#', '/', '*']);
    let prose = match (text.split_once(":skip="), text.split_once("tflint-ignore")) {
        (Some((_, rest)), _) => rest.split_once(':')?.1.trim().to_owned(),
        (_, Some((_, rest))) => rest.split_once(['#', '/'])?.1.trim_start_matches('/').trim().to_owned(),
        _ => text.split_whitespace().filter(|word| !word.contains(":ignore:")).collect::<Vec<_>>().join(" "),
    };
    (!prose.is_empty()).then_some(prose)
}

/// The day before Trivy's `exp`, which is the first on which an ignore no longer holds.
fn last_day(expiry: &str) -> Option<Date> {
    expiry.parse::<Date>().ok()?.yesterday().ok()
}

/// Reads `trivy:ignore:ID[:exp:DATE][:ws:NAME]`, with any conditions. It has no place yet.
fn trivy_comment(word: &str) -> Option<ForeignComment> {
    let word = word.trim_start_matches(['#', '/', '*']).trim_end_matches("*/");
    let mut is_in_brackets = false;
    let ends_part = |c: char| {
        is_in_brackets = c == '[' || (is_in_brackets && c != ']');
        c == ':' && !is_in_brackets
    };
    let parts: Vec<&str> =
        word.strip_prefix("trivy:").or_else(|| word.strip_prefix("tfsec:"))?.split(ends_part).collect();
    let section = |name: &str| parts.chunks_exact(2).find(|pair| pair[0] == name).map(|pair| pair[1]);
    let until = section("exp").map(last_day).map_or(Some(None), |day| day.map(Some))?;
    let workspace = section("ws").map(str::to_owned);
    Some(ForeignComment { until, workspace, ..ForeignComment::new(Tool::Trivy, section("ignore")?, 0..0) })
}

fn checkov_names(comment: &str) -> impl Iterator<Item = &str> {
    let rest = ["checkov:skip=", "bridgecrew:skip=", "cortex:skip="]
        .iter()
        .find_map(|start| Some(comment.split_once(start)?.1));
    let is_id = |c: char| c.is_ascii_alphanumeric() || "_-,".contains(c);
    rest.into_iter().flat_map(move |rest| rest.trim_start().split(|c| !is_id(c)).next().unwrap_or_default().split(','))
}

fn tflint_names<'a>(comment: &'a str, start: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let names = comment.split_once(start).and_then(|(_, rest)| rest.split(['\n', '*', '/', '#']).next());
    names.into_iter().flat_map(|names| names.split(',')).map(str::trim)
}
