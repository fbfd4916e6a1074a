//! Makes scanned text inert: nothing in it moves a cursor, reorders a line or gives a CI runner a command.

use std::borrow::Cow;

/// Anywhere in a log line, these and a `[` start a command of GitHub Actions or Azure Pipelines.
const COMMAND_PREFIXES: [&str; 2] = ["##", "##vso"];

/// `text` on one line, with control and bidirectional characters written as escapes.
pub(crate) fn printable(text: &str) -> String {
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~') & (byte != b'#')) {
        return text.to_owned();
    }
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| push(&mut out, c));
    out
}

/// Adds one character to a printable text.
pub(super) fn push(out: &mut String, c: char) {
    match c {
        '[' if COMMAND_PREFIXES.iter().any(|prefix| out.ends_with(prefix)) => out.push_str("\\["),
        _ if c.is_control() || is_deceptive(c) => out.extend(c.escape_default()),
        _ => out.push(c),
    }
}

/// Direction marks, line separators, and the two characters that XML cannot hold.
fn is_deceptive(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// A relative path that is safe at the start of a line, where `::` would start a workflow command.
pub(super) fn path(path: &str) -> String {
    let shown = printable(path);
    if shown.trim_start().starts_with("::") { format!("./{shown}") } else { shown }
}

/// At most `most` characters, of which the last is `…` if any were left out.
pub(super) fn clip(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return Cow::Borrowed(text);
    }
    let mut tail = text.char_indices().skip(most.saturating_sub(1));
    match (tail.next(), tail.next()) {
        (Some((end, _)), Some(_)) => Cow::Owned(format!("{}…", &text[..end])),
        _ => Cow::Borrowed(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_terminal_or_a_runner_would_act_on_is_escaped() {
        for (text, expected) in [
            ("é `a` [b] # c", "é `a` [b] # c"),
            ("a\r\n::error::b", "a\\r\\n::error::b"),
            ("\u{1b}[2J\u{9b}", "\\u{1b}[2J\\u{9b}"),
            ("a\u{202e}b", "a\\u{202e}b"),
            ("###[error]x ##vso[task.complete]", "###\\[error]x ##vso\\[task.complete]"),
        ] {
            assert_eq!(printable(text), expected);
        }
        assert_eq!(path(" ::error::/main.tf"), "./ ::error::/main.tf");
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("ééé", 3), "ééé");
        assert_eq!(clip("éééé", 3), "éé…");
    }
}
