//! The ways in which a secret is written other than `name = value`.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use memchr::memchr_iter;

use super::doubt::{Doubt, is_pointer};
use super::ranges::{Ranges, pieces};
use crate::lines::shifted;
use crate::secrets::assignments::QUOTES;
use crate::secrets::blobs;
use crate::secrets::names::{is_identifier, mentions_secret};
use crate::secrets::pattern::Pattern;
use crate::secrets::scripts::command_arguments;
use crate::secrets::shapes::find_possible_shapes;
use crate::secrets::values::{is_harmless, looks_like_password};
use crate::secrets::words::{is_jumble, is_mixed, plain_words};

/// Signed URLs and webhooks, in which a generated part is the credential.
static URLS: [Pattern; 2] = [
    Pattern::new(
        &["?", "&"],
        r#"(?i)[?&](?:[\w-]*(?:sig|signature|token|key|secret|credential)|code|auth)=([^\s"'`&]+)"#,
    ),
    Pattern::new(&["hook", "/bot"], r#"https?://[^\s"'`]*?(?:hooks?[\w.]*/|/bot)([^\s"'`]+)"#),
];
static HEADER: Pattern = Pattern::new(
    &["Basic ", "earer ", "uthorization"],
    r#"(?:\b(?:Basic|[Bb]earer)|[Aa]uthorization\\?["']?\s*[:=]\s*\\?["']?\w+) +([\w+/=.~-]{8,})"#,
);

/// Commands that take a password by its position, or after a flag of one letter.
static COMMANDS: [Pattern; 6] = [
    Pattern::new(
        &[" login", "mongo", "useradd", "usermod", "zip "],
        r#"\b(?:login|mongo\w*|user(?:add|mod)|(?:un)?zip)\s(?:[^|;&]*?\s)?-[pP]\s+\\?["']?([^\s"'\\]+)"#,
    ),
    Pattern::new(
        &["redis-cli", "ldap", "sqlcmd", "ipmitool"],
        r#"\b(?:redis-cli\s(?:[^|;&]*?\s)?-a|ldap\w+\s(?:[^|;&]*?\s)?-w|(?:sqlcmd|ipmitool)\s(?:[^|;&]*?\s)?-P)\s+\\?["']?([^\s"'\\]+)"#,
    ),
    Pattern::new(
        &["htpasswd", "rabbitmqctl", "net user"],
        r#"\b(?:htpasswd\s+-\w*n\w*b\w*|htpasswd\s+-\w*b\w*n\w*|htpasswd\s+-\w*b\w*\s+\S+|rabbitmqctl\s+(?:add_user|change_password)|net user)\s+\S+\s+\\?["']?([^\s"'\\/][^\s"'\\]*)"#,
    ),
    Pattern::new(
        &["stdin", "passwd"],
        r#"\becho\s+(?:-\w+\s+)*\\?["']?([^\s"'|:]+?)\\?["']?\s*\|[^|]*(?:-stdin|\bpasswd\b)"#,
    ),
    Pattern::new(&["pass:"], r#"\s-pass\w*\s+["']?pass:([^\s"']+)"#),
    Pattern::new(&["PSK "], r#":\s*PSK\s+\\?"([^"\\]+)"#),
];

/// Places that hold other things too, and so count only if what is there looks like a password.
static POSITIONS: [Pattern; 4] = [
    Pattern::new(&["-p ", "-P ", "-k ", "login "], r#"(?:[\s"']-[pPk]|\blogin)\s+\\?["']?([^\s"'\\]+)"#),
    Pattern::new(
        &["admin:", "root:", "ssword:", "5432:"],
        r#"(?:\b(?:admin|root)|ssword|:5432:[^\s:]+:[^\s:]+):([^\s"'\\@]+)"#,
    ),
    Pattern::new(&["PASSWORD FOR"], r"PASSWORD FOR \S+\s*=\s*(?:PASSWORD\()?'([^']+)"),
    Pattern::new(&["@"], r#"[\s"']\w+/([^\s"'/@:]+)@[\w.-]+[:/]"#),
];

/// Tokens, and the credentials in URLs, connection strings and headers. These mean the same in a message.
pub(super) fn in_addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    let has_url = text.contains("://") || text.contains("sig=");
    let in_urls = URLS.iter().filter(move |_| has_url).flat_map(|pattern| pattern.groups(text));
    let in_urls = in_urls.filter(|range| text[range.clone()].split('/').any(looks_like_password));
    let in_headers = HEADER.groups(text).into_iter().filter(|range| plain_words(&text[range.clone()]).is_none());
    find_possible_shapes(text).filter(|range| !is_pointer(&text[range.clone()])).chain(in_urls).chain(in_headers)
}

pub(super) fn in_commands(line: &str) -> Ranges {
    // A list of arguments reads as a command line once the punctuation between them is blanked.
    let words = line.replace("\", \"", "    ").replace("\",\"", "   ");
    let known = command_arguments(&words).map(|(_, range)| range);
    static SIGNS: LazyLock<AhoCorasick> = LazyLock::new(|| Pattern::signs_of(COMMANDS.iter().chain(&POSITIONS)));
    let has_sign = SIGNS.is_match(&words);
    let given = known.chain(COMMANDS.iter().filter(|_| has_sign).flat_map(|pattern| pattern.groups(&words)));
    let placed = POSITIONS.iter().filter(|_| has_sign).flat_map(|pattern| pattern.groups(&words));
    let found = given.chain(placed.filter(|range| looks_like_password(&line[range.clone()])));
    found.filter(|range| !is_pointer(&line[range.clone()])).chain(after_words(line)).collect()
}

/// `requirepass x`, `ENV DB_PASSWORD x`, `setenv("TOKEN", "x")` and "the password is x".
fn after_words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let words = pieces(line, |c| !c.is_whitespace() && !"\"'`,()[]".contains(c));
    let mut words = words.filter(|range| !matches!(&line[range.clone()], "is" | "was")).peekable();
    let pairs = std::iter::from_fn(move || Some((words.next()?, words.peek()?.clone())));
    let follows = move |(name, range): &(Range<usize>, Range<usize>)| {
        let (name, value) = (&line[name.clone()], &line[range.clone()]);
        let has_digit = value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic);
        has_digit
            && name.chars().all(is_name_char)
            && !value.contains(['=', '$'])
            && !value.split_once('.').is_some_and(|(scope, _)| plain_words(scope).is_some() || scope.contains('_'))
            && !line[..range.start].trim_end_matches(QUOTES).ends_with("\" ")
            && Doubt::of(name)
                .is_some_and(|doubt| doubt == Doubt::Password || (doubt == Doubt::Token && is_mixed(value)))
            && !is_harmless(value)
    };
    pairs.filter(follows).map(|(_, value)| value)
}

/// The value after a flag such as `--password`, also where the two are items of a list or on two lines.
pub(super) fn after_flags(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts_flag = |at: &usize| text[..*at].ends_with([' ', '"', '\'', '[', ',']);
    memchr_iter(b'-', text.as_bytes()).filter(starts_flag).filter_map(|at| {
        let rest = text[at..].trim_start_matches(is_name_char);
        let doubt = Doubt::of(&text[at..text.len() - rest.len()]).filter(|doubt| *doubt >= Doubt::Token)?;
        let is_on_own_line = text[..at].trim_end_matches(QUOTES).ends_with("- ");
        let rest = rest.trim_start_matches(['\\', '"', '\'']);
        let next = match rest.strip_prefix(',') {
            Some(later) => later.trim_start(),
            None if is_on_own_line && let Some(item) = rest.trim_start().strip_prefix("- ") => item,
            None => rest.strip_prefix(' ').filter(|_| text[..at].ends_with(' '))?,
        };
        let value = next.trim_start_matches('\\').strip_prefix(QUOTES);
        let is_bare_in_hcl = value.is_none() && text[..at].ends_with('"') && rest.starts_with(',');
        let ends =
            |c: char| c == '\n' || QUOTES.contains(&c) || (value.is_none() && (c.is_whitespace() || ",]".contains(c)));
        let value = value.unwrap_or(next);
        let (start, value) = (text.len() - value.len(), value.split(ends).next()?.trim_end_matches(['\\', '\r']));
        let is_value = !is_bare_in_hcl && !value.starts_with(['-', '$', '(', '|']);
        (is_value && doubt.covers(value)).then(|| start..start + value.len())
    })
}

/// The text of an XML element such as `<password>`, or of the `<Value>` in it, as Windows answer files have it.
pub(super) fn in_elements(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr_iter(b'<', text.as_bytes()).filter_map(|at| {
        let rest = text[at + 1..].trim_start_matches(|c| is_name_char(c) || c == ':');
        let name = &text[at + 1..text.len() - rest.len()];
        let (_, content) = rest.split('<').next()?.split_once('>').filter(|_| rest.starts_with([' ', '>']))?;
        let content = rest[rest.find('<').unwrap_or(rest.len()) - content.len()..].trim_start();
        let content = ["<Value>", "<![CDATA["].iter().find_map(|inner| content.strip_prefix(inner)).unwrap_or(content);
        let length = content.find('<').filter(|&length| content[length..].starts_with("</"))?;
        let (start, value) = (text.len() - content.len(), content[..length].trim_end().trim_end_matches("]]>"));
        Doubt::of(name)?.covers(value).then(|| start..start + value.len())
    })
}

/// Jumbles of letters and digits, unless they are an id, a public key, a checksum or base64 that can be read.
pub(super) fn jumbles(line: &str) -> impl Iterator<Item = Range<usize>> {
    const CHECKSUMS: [&str; 5] = ["h1:", "SHA256:", "sha256-", "sha384-", "sha512-"];
    let is_public = |run: &Range<usize>| {
        let before = &line[..run.start];
        let name = before.trim_end_matches([' ', '=', ':', '"', '\'']).rsplit(|c| !is_name_char(c)).next();
        let is_named = |name: &str| {
            let is_open = name.contains("public") || name.contains("sha") || name.contains("hash");
            is_open || (is_identifier(name) && !mentions_secret(name))
        };
        CHECKSUMS.iter().any(|prefix| before.ends_with(prefix) || line[run.clone()].starts_with(prefix))
            || line[run.clone()].starts_with("AAAA")
            || (before.ends_with([' ', '"', '\'', '=']) && name.is_some_and(is_named))
    };
    let tokens = pieces(line, |c| c.is_ascii_alphanumeric() || "+/_-~".contains(c)).filter_map(move |token| {
        let content = &line[token.clone()];
        let parts = || pieces(content, |c| c.is_ascii_alphanumeric());
        let jumble = parts().find(|part| is_jumble(&content[part.clone()]))?;
        let is_padded = line[token.end..].starts_with('=');
        // The same characters are digits of base64, and part the words of a path or a name.
        let mut odd =
            parts().filter(|part| is_padded || *part == jumble || plain_words(&content[part.clone()]).is_none());
        let first = odd.next()?;
        let hidden = shifted(first.start..odd.last().map_or(first.end, |last| last.end), token.start);
        Some((token, hidden))
    });
    tokens
        .filter(move |(token, _)| !is_public(token) && !blobs::is_readable(&line[token.clone()]))
        .map(|(_, hidden)| hidden)
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.".contains(c)
}
