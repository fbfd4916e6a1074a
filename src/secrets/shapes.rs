//! Text that is a secret under any name: private keys, vendors' tokens, passwords in URLs.
//!
//! Whole files are searched, so one pass looks for fixed prefixes, and a pattern is compiled only once
//! its prefix has been seen.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use memchr::memchr_iter;
use regex::bytes::{Regex, RegexBuilder};

use super::pattern::searcher;
use super::values::{has_distinct, is_harmless, is_uuid};
use super::{Hit, connections};

struct Token {
    what: &'static str,
    /// Every match holds one of these.
    signs: &'static [&'static str],
    /// Its group is the random part.
    pattern: &'static str,
}

const SHORTEST_TOKEN: usize = 20;

const PRIVATE_KEY: &str = "a private key";
/// Only its id has a shape.
pub(crate) const AWS_KEY: &str = "an AWS access key";

/// Prefixes and lengths agree with the configuration of gitleaks 8.30.
const TOKENS: [Token; 14] = [
    Token {
        what: PRIVATE_KEY,
        signs: &["PRIVATE KEY"],
        pattern: r"-{5}BEGIN (?:[A-Z0-9]+ )*PRIVATE KEY(?: BLOCK)?-{5}(?:\s|\\+[rn])+([A-Za-z0-9+/]{40,})",
    },
    Token { what: AWS_KEY, signs: &["AKIA", "ASIA"], pattern: "A[KS]IA([2-7A-Z]{16})" },
    Token {
        what: "a GitHub token",
        signs: &["gho_", "ghp_", "ghr_", "ghs_", "ghu_"],
        pattern: "gh[oprsu]_([[:alnum:]]{36,})",
    },
    Token { what: "a GitHub token", signs: &["github_pat_"], pattern: r"github_pat_(\w{80,})" },
    Token {
        what: "a GitLab token",
        signs: &["glpat-", "glrt-", "gldt-", "glptt-"],
        pattern: r"gl(?:pat|rt|dt|ptt)-([\w-]{20,})",
    },
    Token {
        what: "a Slack token",
        signs: &["xoxb-", "xoxp-", "xoxe-"],
        pattern: "xox[bpe]-((?:[0-9]{10,}-){2,}[[:alnum:]-]{20,})",
    },
    Token {
        what: "a Slack webhook",
        signs: &["hooks.slack.com"],
        pattern: r"hooks\.slack\.com/services/([[:alnum:]/]{43,})",
    },
    Token { what: "a DigitalOcean token", signs: &["_v1_"], pattern: "do[opr]_v1_([[:xdigit:]]{64})" },
    Token { what: "a Vault token", signs: &["hvs.", "hvb."], pattern: r"hv[sb]\.([\w-]{90,})" },
    Token {
        what: "an HCP Terraform token",
        signs: &[".atlasv1."],
        pattern: r"[[:alnum:]]{14}\.atlasv1\.([\w=-]{60,})",
    },
    Token { what: "an Entra client secret", signs: &["Q~"], pattern: r"[\w~.]{3}[0-9]Q~([\w~.-]{31,34})" },
    Token { what: "a Stripe key", signs: &["k_live_"], pattern: "[rs]k_live_([[:alnum:]]{20,})" },
    Token { what: "an npm token", signs: &["npm_"], pattern: "npm_([[:alnum:]]{36})" },
    Token { what: "an age key", signs: &["AGE-SECRET-KEY-1"], pattern: "AGE-SECRET-KEY-1([0-9A-Z]{58})" },
];

/// The secrets in `text`, in written order.
pub(crate) fn find_shapes(text: &str) -> Vec<Hit> {
    // Most values are short words.
    if text.len() < SHORTEST_TOKEN && !text.bytes().any(|byte| matches!(byte, b'@' | b';')) {
        return Vec::new();
    }
    let is_real = |hit: &Hit| !is_harmless(&text[hit.range.clone()]);
    let mut hits = tokens(text);
    hits.extend(connections::credentials(text).into_iter().filter(is_real));
    hits.sort_by_key(|hit| hit.range.start);
    hits.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    hits
}

/// Like [`find_shapes`], but also what only may be a credential, and in any order.
pub(super) fn find_possible_shapes(text: &str) -> impl Iterator<Item = Range<usize>> {
    let hits = tokens(text).into_iter().chain(connections::credentials(text));
    hits.map(|hit| hit.range).chain(connections::possible_credentials(text))
}

/// The signs of all tokens, each with the position of its token.
struct Signs {
    long: AhoCorasick,
    owners: Vec<usize>,
    /// A search for many at once is only as selective as the shortest, so these are looked for alone.
    short: Vec<(&'static str, usize)>,
}

impl Signs {
    fn new() -> Signs {
        let signs = TOKENS.iter().enumerate().flat_map(|(at, token)| token.signs.iter().map(move |sign| (*sign, at)));
        let (short, long): (Vec<_>, Vec<_>) = signs.partition(|(sign, _)| sign.len() < 4);
        let (long, owners) = long.into_iter().unzip();
        Signs { long: searcher(long), owners, short }
    }

    /// For each token, whether `text` holds one of its signs.
    fn tokens_in(&self, text: &str) -> [bool; TOKENS.len()] {
        let mut is_seen = [false; TOKENS.len()];
        self.long.find_iter(text).for_each(|sign| is_seen[self.owners[sign.pattern()]] = true);
        self.short.iter().for_each(|&(sign, owner)| is_seen[owner] |= text.contains(sign));
        is_seen
    }
}

fn tokens(text: &str) -> Vec<Hit> {
    static SIGNS: LazyLock<Signs> = LazyLock::new(Signs::new);
    static PATTERNS: [OnceLock<Regex>; TOKENS.len()] = [const { OnceLock::new() }; TOKENS.len()];

    let mut hits = Vec::new();
    if text.len() < SHORTEST_TOKEN {
        return hits;
    }
    let is_seen = SIGNS.tokens_in(text);
    for (at, token) in TOKENS.iter().enumerate().filter(|&(at, _)| is_seen[at]) {
        let compile = || RegexBuilder::new(token.pattern).unicode(false).build().expect("the pattern is valid");
        for found in PATTERNS[at].get_or_init(compile).captures_iter(text.as_bytes()) {
            let (Some(whole), Some(random)) = (found.get(0), found.get(1)) else { continue };
            if stands_alone(text, whole.range()) && is_random(&text[random.range()]) {
                let end = if token.what == PRIVATE_KEY { end_of_key(text, whole.end()) } else { whole.end() };
                hits.push(Hit::shape(whole.start()..end, token.what));
            }
        }
    }
    hits.extend(proxmox_tokens(text));
    hits
}

/// No letter or digit touches the range. The `n` of an escaped line break is no letter.
fn stands_alone(text: &str, range: Range<usize>) -> bool {
    let before = &text[..range.start];
    let is_word = |c: char| c.is_ascii_alphanumeric();
    (!before.ends_with(is_word) || ["\\n", "\\r", "\\t"].iter().any(|escape| before.ends_with(escape)))
        && !text[range.end..].starts_with(is_word)
}

fn is_random(part: &str) -> bool {
    let lower = part.to_ascii_lowercase();
    has_distinct(part, 6) && !lower.contains("example") && !lower.contains("xxxx")
}

/// The end of the body of a PEM block that goes on at `from`.
fn end_of_key(text: &str, from: usize) -> usize {
    let is_body = |c: char| c.is_ascii_alphanumeric() || c.is_ascii_whitespace() || "+/=\\".contains(c);
    let rest = &text[from..];
    from + rest[..rest.len() - rest.trim_start_matches(is_body).len()].trim_end().len()
}

/// The UUID of `user@realm!name=UUID`.
fn proxmox_tokens(text: &str) -> impl Iterator<Item = Hit> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    memchr_iter(b'!', text.as_bytes()).filter_map(move |at| {
        let rest = text[at + 1..].strip_prefix(is_name)?.trim_start_matches(is_name).strip_prefix('=')?;
        let start = text.len() - rest.len();
        let range = start..start + uuid::fmt::Hyphenated::LENGTH;
        let uuid = text.get(range.clone()).filter(|uuid| is_uuid(uuid) && is_random(uuid));
        let user = text[..at].strip_suffix(is_name)?.trim_end_matches(is_name).strip_suffix('@')?;
        (uuid.is_some() && user.ends_with(|c| is_name(c) || c == '}') && stands_alone(text, range.clone()))
            .then(|| Hit::shape(range, "a Proxmox API token"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        find_shapes(text).into_iter().map(|hit| &text[hit.range]).collect()
    }

    fn random(length: usize) -> String {
        "B2C3D4E5F6A7".chars().cycle().take(length).collect()
    }

    #[test]
    fn each_token_is_found_unless_it_is_short_part_of_a_word_or_an_example() {
        let digits = "1234567890-".repeat(2);
        let prefixes = [
            ("AKIA", 16),
            ("ghp_", 36),
            ("github_pat_", 80),
            ("glpat-", 20),
            (&format!("xoxb-{digits}"), 20),
            ("hooks.slack.com/services/", 43),
            ("dop_v1_", 64),
            ("hvs.", 90),
            ("abcdefghijklmn.atlasv1.", 60),
            ("abc8Q~", 31),
            ("sk_live_", 20),
            ("npm_", 36),
            ("AGE-SECRET-KEY-1", 58),
        ];
        for (prefix, length) in prefixes {
            let token = format!("{prefix}{}", random(length));
            assert_eq!(found(&format!("é = \"a\\n{token}\"")), [&token]);
            assert!(found(&token[..token.len() - 1]).is_empty(), "{prefix}");
            assert!(found(&format!("z{token}")).is_empty(), "{prefix}");
            assert!(found(&format!("{prefix}{}EXAMPLE", random(length - 7))).is_empty(), "{prefix}");
        }
    }

    #[test]
    fn a_private_key_needs_a_body() {
        let header = format!("-----BEGIN RSA {} KEY-----", "PRIVATE");
        let key = format!("{header}\n  {}\n  Ab==", random(64));
        assert_eq!(found(&format!("{key}\n  -----END")), [&key]);
        assert!(found(&format!("grep '{header}' id")).is_empty());
    }

    #[test]
    fn only_the_secret_part_of_an_address_is_found() {
        assert_eq!(found("postgres://${lookup(a, \"b\")}:Harbor7-quill@db/app"), ["Harbor7-quill"]);
        assert_eq!(found("Server=db; Pwd=Harbor7-quill;Pooling=true"), ["Harbor7-quill"]);
        assert_eq!(found("amqp://u:p@Harbor7-quill@mq/a@b"), ["p@Harbor7-quill"]);
        assert_eq!(found("dsn = \"root:Harbor7-quill@tcp(db:3306)/app\""), ["Harbor7-quill"]);
        assert_eq!(found("jdbc:oracle:thin:scott/Harbor7-quill@db:1521/app"), ["Harbor7-quill"]);
        assert_eq!(found(&format!("git::https://{}@host/a.git", random(40))), [random(40)]);
        assert!(found(&format!("https://{}@errors.host/4", random(32))).is_empty());
        let uuid = "0b6f4c1e-52aa-4d0c-9a3e-7f10c2d4e5b6";
        assert_eq!(found(&format!("ci@pve!deploy={uuid}")), [uuid]);
        for text in ["redis://:${var.x}@db", "amqp://u:password@mq", r#"["http://a:8080","b@c"]"#, "a;Password=$X"] {
            assert!(found(text).is_empty(), "{text}");
        }
    }
}
