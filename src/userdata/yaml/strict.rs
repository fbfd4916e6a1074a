//! What PyYAML refuses although libyaml reads it, and libyaml's errors in plainer words.

use std::ops::Range;

use super::{Kind, Node, Scalar, ScalarType, Style, YamlError, YamlSyntaxError};
use crate::lines::unusual_characters;
use crate::value::HOLE;

pub(super) const STANDARD_TAG: &str = "tag:yaml.org,2002:";
const QUOTE: Option<&str> = Some("put the value in quotes, or write it as a `|` block");

pub(super) fn fault(offset: usize, message: &str, help: Option<&'static str>) -> YamlSyntaxError {
    YamlSyntaxError { offset, message: message.to_owned(), help }
}

fn tab(offset: usize) -> YamlSyntaxError {
    fault(offset, "a tab is allowed only in quotes, block scalars and comments", Some("use spaces"))
}

pub(super) fn control_character(text: &str) -> Option<YamlSyntaxError> {
    let is_refused = |c: char| c.is_control() && c != '\u{85}' || matches!(c, '\u{fffe}' | '\u{ffff}');
    let (offset, found) = unusual_characters(text).find(|(_, c)| is_refused(*c))?;
    let message = format!("the control character U+{:04X} is not allowed", u32::from(found));
    Some(fault(offset, &message, Some("write it as an escape in double quotes")))
}

/// A tab in `gap`, which lies between scalars, outside its comments.
pub(super) fn tab_between(text: &str, gap: Range<usize>) -> Option<YamlSyntaxError> {
    let mut in_comment = false;
    let found = text.as_bytes().get(gap.clone())?.iter().position(|&byte| {
        in_comment = byte == b'#' || in_comment && byte != b'\n';
        byte == b'\t' && !in_comment
    });
    found.map(|index| tab(gap.start + index))
}

pub(super) fn in_scalar(text: &str, range: Range<usize>, scalar: &Scalar, in_flow: bool) -> Option<YamlSyntaxError> {
    let written = text.get(range.clone())?;
    match scalar.style {
        Style::Quoted => None,
        Style::Block => tab_between(text, range.start..range.start + written.find('\n')?),
        Style::Plain => written.find('\t').map(|index| tab(range.start + index)).or_else(|| {
            let index = written.find('?').filter(|_| in_flow)?;
            Some(fault(range.start + index, "`?` ends an unquoted value inside `[]` or `{}`", QUOTE))
        }),
    }
}

/// What keeps PyYAML from making a value of `node`.
pub(super) fn in_node(node: &Node, is_key: bool) -> Option<YamlSyntaxError> {
    let refuse = |message, help| Some(fault(node.range.start, message, help));
    let tag = node.tag.as_deref().filter(|tag| *tag != "!").map(|tag| tag.strip_prefix(STANDARD_TAG).unwrap_or("!"));
    match (&node.kind, tag) {
        (Kind::Seq(_) | Kind::Map(_), _) if is_key => refuse(
            "a list or mapping cannot be a key",
            Some("quote the value; `{{ … }}` is rendered only under a first line `## template: jinja`"),
        ),
        (Kind::Scalar(scalar), None) if scalar.ty == ScalarType::Date && !scalar.is_real_date() => {
            refuse("this is read as a date, but there is no such day", QUOTE)
        }
        (Kind::Scalar(scalar), None) if scalar.style == Style::Plain && !is_key => match scalar.text.as_str() {
            "=" | "<<" => refuse("an unquoted `=` or `<<` cannot be a value", QUOTE),
            _ => None,
        },
        (Kind::Scalar(scalar), Some("binary")) if !is_padded(&scalar.text) => {
            refuse("`!!binary` takes base64, and this is cut short or not base64", None)
        }
        (_, None)
        | (Kind::Scalar(_), Some("str" | "binary" | "int" | "float" | "bool" | "null" | "timestamp" | "merge"))
        | (Kind::Seq(_), Some("seq" | "omap" | "pairs"))
        | (Kind::Map(_), Some("map" | "set")) => None,
        _ => refuse("`!` starts a tag, and this tag is not known", QUOTE),
    }
}

/// Python skips what is not base64, and then demands whole groups of four.
fn is_padded(text: &str) -> bool {
    let digits = text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte)).count();
    let missing = digits.next_multiple_of(4) - digits;
    text.contains(HOLE) || missing < 3 && text.matches('=').count() >= missing
}

/// `shift` is the offset in `text` at which the parser started.
pub(super) fn explain(error: &libyaml_safer::Error, text: &str, shift: usize) -> YamlError {
    let offset = |mark: Option<libyaml_safer::Mark>| {
        // The end of the text is no place to look at.
        mark.map_or(0, |mark| text.floor_char_boundary((mark.index as usize + shift).min(text.trim_end().len())))
    };
    let (at, opened) = (offset(error.problem_mark()), offset(error.context_mark()));
    let here = error.problem_mark().and_then(|mark| text.as_bytes().get(mark.index as usize + shift));
    let indent = Some("check the indentation; a value that holds `: ` or starts with punctuation needs quotes");
    YamlError::Syntax(match (error.problem(), error.context().unwrap_or_default()) {
        // PyYAML accepts these.
        (
            "found unexpected ':'" | "found invalid Unicode character escape code" | "found unknown directive name",
            _,
        ) => {
            return YamlError::Unreadable(format!("the YAML parser cannot read this text: it {}", error.problem()));
        }
        _ if here == Some(&b'\t') => tab(error.problem_mark().map_or(at, |mark| mark.index as usize + shift)),
        ("could not find expected ':'", _) => fault(
            opened,
            "this line stands where a `key:` is expected",
            Some("indent it under its key; interpolated text of several lines needs `indent(N, …)`"),
        ),
        ("found unexpected end of stream" | "found unexpected document indicator", _) => {
            fault(opened, "this quote is never closed", None)
        }
        (_, "while parsing a flow sequence") => fault(opened, "this `[` is not closed, or a `,` is missing", QUOTE),
        (_, "while parsing a flow mapping") => fault(opened, "this `{` is not closed, or a `,` is missing", QUOTE),
        ("mapping values are not allowed in this context", _) => fault(at, "`: ` is not allowed here", indent),
        ("found character that cannot start any token", _) => {
            fault(at, "an unquoted value cannot start with this character", QUOTE)
        }
        ("found unknown escape character", _) => {
            fault(at, "this is no escape that double quotes allow", Some("double the backslash, or use single quotes"))
        }
        (_, "while scanning an alias" | "while scanning an anchor") => {
            fault(at, "a value that starts with `*` or `&` is read as an alias or anchor", QUOTE)
        }
        (_, "while scanning a block scalar") => {
            fault(at, "`|` and `>` start a block here, and must end the line", QUOTE)
        }
        ("did not find expected key", _) => fault(at, "a key is expected here", indent),
        ("did not find expected '-' indicator", _) => fault(at, "a list item is expected here", indent),
        (problem, _) => fault(at, problem, indent),
    })
}
