//! Quick tests of JSON and YAML text, which spare large documents such as dashboards from being parsed.
//!
//! Each may say yes in vain, but says no only if no key in the text makes its value a secret.

use memchr::{memchr_iter, memchr3_iter};

use crate::secrets;
use crate::value::{Inside, Piece, Value};

/// The keys that name the secret in a pair such as `{ name = "auth.password", value = … }`.
pub(super) const NAMING_KEYS: [&str; 2] = ["name", "key"];
const LONGEST_NAME: usize = 100;

/// If the value is written as a JSON object or a list of them: whether it may hold a secret.
pub(super) fn json_text(value: &Value) -> Option<bool> {
    let pieces = match value.inside() {
        Some(Inside::Pieces(pieces)) if value.is_unknown() => &pieces[..],
        _ => &[],
    };
    let texts = || value.as_str().into_iter().chain(pieces.iter().filter_map(Piece::text));
    if texts().next()?.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric) {
        return None;
    }
    let mut start = texts().flat_map(str::chars).filter(|c| !c.is_whitespace() && *c != '[');
    (start.next() == Some('{') && start.next() == Some('"')).then(|| texts().any(has_secret_json_key))
}

fn has_secret_json_key(text: &str) -> bool {
    let mut opening = 0;
    memchr_iter(b'"', text.as_bytes()).any(|closing| {
        let (before, quoted, after) = (&text[..opening], &text[opening..closing], &text[closing + 1..]);
        opening = closing + 1;
        let is_key = || after.trim_start().chars().next().is_none_or(|next| next == ':');
        let follows_naming_key = || {
            let key = before.trim_end_matches(|c: char| c == '"' || c == ':' || c.is_whitespace());
            key.is_empty() || NAMING_KEYS.iter().any(|name| key.ends_with(name))
        };
        let is_between_strings = matches!(quoted.as_bytes(), [] | [b':' | b',' | b'\n', ..]);
        let may_be_name = quoted.len() <= LONGEST_NAME && !is_between_strings;
        may_be_name && secrets::strength(quoted).is_some() && (is_key() || follows_naming_key())
    })
}

/// Whether YAML text may hold a secret.
pub(super) fn yaml_text(value: &Value) -> bool {
    let is_secret = |word: &str| secrets::strength(word.trim_matches(|c: char| !c.is_alphanumeric())).is_some();
    let in_entry = |entry: &str| match entry.split_once(':') {
        Some((key, name)) => is_secret(key) || (NAMING_KEYS.iter().any(|it| key.ends_with(it)) && is_secret(name)),
        None => false,
    };
    let in_text = |text: &str| {
        let mut start = 0;
        let mut ends = memchr3_iter(b'\n', b',', b'{', text.as_bytes()).chain([text.len()]);
        ends.any(|end| in_entry(&text[std::mem::replace(&mut start, end + 1)..end]))
    };
    value.pieces().iter().filter_map(Piece::text).any(in_text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::span::Span;

    #[test]
    fn only_a_key_or_a_name_makes_json_worth_parsing() {
        for (text, expected) in [
            (r#"{"db": {"password" : "a"}}"#, Some(true)),
            (r#"[{"name": "DB_PASSWORD", "value": "a"}]"#, Some(true)),
            (r#"{"title": "Refresh token", "tags": ["secret"]}"#, Some(false)),
            ("password: a", None),
        ] {
            assert_eq!(json_text(&Value::string(text, Span::NONE)), expected, "{text}");
        }
    }

    #[test]
    fn only_a_key_or_a_name_makes_yaml_worth_parsing() {
        for (text, expected) in [
            ("db:\n  'password': a", true),
            ("db: { user: a, password: b }", true),
            ("- name: DB_PASSWORD\n  value: a", true),
            ("title: Refresh token\nsecretName: a", false),
        ] {
            assert_eq!(yaml_text(&Value::string(text, Span::NONE)), expected, "{text}");
        }
    }
}
