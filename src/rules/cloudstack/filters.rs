//! The `filter` blocks of data sources. Their values are Go regular expressions that may match anywhere in a field.

use super::filter_fields::fields;
use super::pattern::{Pattern, Side};
use super::provider::{self, graded, nearest_release};
use crate::finding::{Edit, Fix};
use crate::functions::go_regex::RegexError;
use crate::limits;
use crate::model::{Node, Resource, Root};
use crate::rules::shared::partial::text_with_holes;
use crate::rules::shared::versions::since;
use crate::rules::shared::written;
use crate::rules::{Check, Context, On};
use crate::spelling::suggest;
use crate::unchecked::UncheckedKind;
use crate::value::HOLE;
use crate::workspace::Version;

const UNANCHORED: &str = "cloudstack-filter-unanchored";
const INVALID: &str = "cloudstack-filter-regex-invalid";
const PARENS: &str = "cloudstack-filter-literal-parens";
const NAME_UNKNOWN: &str = "cloudstack-filter-name-unknown";

pub(super) const CHECK: Check =
    Check::new(&[UNANCHORED, INVALID, PARENS, NAME_UNKNOWN], On::Resources(&["data.cloudstack_*"], check));

/// The fields that tell one object from another.
const IDENTITY_KEYS: [&str; 8] =
    ["name", "displayname", "displaytext", "username", "email", "ipaddress", "publicip", "cidr"];
/// `domain` hands the value to the API as it is, and `user_data` never reads its filters.
const WITHOUT_REGEX: [&str; 2] = ["cloudstack_domain", "cloudstack_user_data"];
const IGNORING_CASE: [&str; 2] = ["cloudstack_pod", "cloudstack_cluster"];

/// The field of the API's answer that a filter looks at, from provider 0.5 on.
pub(super) fn lookup_key(source: &Resource, filter: Node<'_>) -> Option<String> {
    let key = filter.get("name").as_str().known()?.replace('_', "");
    Some(if IGNORING_CASE.contains(&source.kind.as_str()) { key.to_lowercase() } else { key })
}

fn check(cx: &mut Context<'_>, root: &Root<'_>, source: &Resource) {
    if WITHOUT_REGEX.contains(&source.kind.as_str()) {
        return;
    }
    let filters = || source.get("filter").items();
    let has_id = filters().any(|filter| lookup_key(source, filter).as_deref() == Some("id"));
    for filter in filters() {
        check_name(cx, root, source, filter);
        let value = filter.get("value");
        let Some(text) = text_with_holes(value) else { continue };
        let is_known = !text.contains(HOLE);
        match Pattern::parse(&text) {
            Ok(pattern) => {
                if !has_id && lookup_key(source, filter).is_some_and(|key| IDENTITY_KEYS.contains(&key.as_str())) {
                    check_anchors(cx, filter, &text, &pattern);
                }
                if is_known {
                    check_parentheses(cx, value, &text, &pattern);
                }
            }
            Err(RegexError::Invalid(why)) if is_known => {
                cx.report(INVALID, value, format!("{} is not a valid regular expression: it {why}", value.shown()));
            }
            Err(_) if text.len() > limits::FILTER_PATTERN_BYTES => {
                let reason = format!("a filter's length is over the limit of {} bytes", limits::FILTER_PATTERN_BYTES);
                cx.unchecked(UncheckedKind::Limit, value.span, reason);
            }
            Err(_) => {}
        }
    }
}

fn check_anchors(cx: &mut Context<'_>, filter: Node<'_>, text: &str, pattern: &Pattern) {
    let reach = match (pattern.is_closed_at(Side::Start), pattern.is_closed_at(Side::End)) {
        (true, true) => return,
        (true, false) => "is open at its end",
        (false, true) => "is open at its start",
        (false, false) => "has no anchors",
    };
    let value = filter.get("value");
    let is_plain = |text: &str| !text.is_empty() && !text.contains(|c| r"\^$*+?[]{}|".contains(c));
    let fix = written::string_literal(cx, value).filter(|(_, text)| is_plain(text)).map(|(span, text)| {
        let exact = format!("^{}$", text.replace('.', r"\.").replace('(', r"\(").replace(')', r"\)"));
        Fix::needing_review("match the whole text", [Edit::Replace(span, written::quoted(&exact))])
    });
    let (shown, field) = (value.showing(text.replace(HOLE, "…")), filter.get("name").shown());
    let message = format!("the regular expression {shown} {reach}, so a longer {field} can match and win");
    cx.report(UNANCHORED, value, message).fix(fix);
}

fn check_parentheses(cx: &mut Context<'_>, value: Node<'_>, text: &str, pattern: &Pattern) {
    let is_words = |inner: &str| !inner.is_empty() && inner.chars().all(|c| c.is_alphanumeric() || " .-_".contains(c));
    let mut groups = pattern.groups_after_spaces();
    groups.retain(|bytes| is_words(&text[bytes.start + 1..bytes.end - 1]));
    let Some(first) = groups.first() else { return };
    let fix = written::string_literal(cx, value).filter(|(_, literal)| *literal == text).map(|(span, _)| {
        let mut escaped = text.to_owned();
        groups.iter().rev().flat_map(|bytes| [bytes.end - 1, bytes.start]).for_each(|at| escaped.insert(at, '\\'));
        Fix::needing_review("escape the parentheses", [Edit::Replace(span, written::quoted(&escaped))])
    });
    let group = value.showing(&text[first.clone()]);
    let message =
        format!("{group} is a group in a regular expression, so a name with these parentheses does not match");
    cx.report(PARENS, value, message).fix(fix);
}

fn check_name(cx: &mut Context<'_>, root: &Root<'_>, source: &Resource, filter: Node<'_>) {
    let name = filter.get("name");
    let Some((written, key)) = name.as_str().known().zip(lookup_key(source, filter)) else { return };
    let fields = |version: &Version| fields(&source.kind, &nearest_release(version));
    // With a `nic` block, an instance is found by its address and the filters are not read.
    if source.get("nic").count().or(0_usize) != Some(0) {
        return;
    }
    let versions = provider::versions(root, source).retain(|version| fields(version).is_some());
    let is_missing = |version: &Version| {
        let key = if since(version, "0.5") { key.as_str() } else { written.as_str() };
        !fields(version).into_iter().flatten().any(|field| field == key)
    };
    let Some((holds, newest)) = versions.holds(is_missing).zip(versions.possible().last()) else { return };
    let message = format!("`{}` cannot filter on {} in {}", source.kind, name.shown(), versions.assumed(holds));
    let finding = graded(cx.report(NAME_UNKNOWN, name, message), holds);
    if let Some(field) = suggest(&written, fields(newest).into_iter().flatten()) {
        finding.help(format!("did you mean `{field}`?"));
    }
}
