//! Credentials inside URLs, connection strings and the addresses that database drivers take.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::{memchr, memchr_iter, memmem};

use super::Hit;
use super::names::is_among;
use super::pattern::Pattern;
use super::values::{looks_generated, looks_like_password};
use super::words::is_mixed;

const CONNECTION_KEYS: [&str; 4] = ["password", "pwd", "accountkey", "sharedaccesskey"];
const IN_CONNECTION: &str = "a password in a connection string";
/// How far a user and password may reach.
const LONGEST_LOGIN: usize = 512;

/// Go's MySQL driver, and Oracle's clients.
static DRIVERS: [Pattern; 2] = [
    Pattern::new(&["@tcp(", "@unix("], r#"(?:^|[\s"'=]|://)[\w.${}-]+:([^\s"'/][^\s"']*)@(?:tcp|unix)\("#),
    Pattern::new(&["jdbc:oracle:", "sqlplus"], r#"(?:jdbc:oracle:\w+:|sqlplus\s+(?:-\w+\s+)*)[\w.${}#]+/([^\s"']+)@"#),
];

/// The credentials in `text`, placeholders included.
pub(super) fn credentials(text: &str) -> Vec<Hit> {
    let mut hits = Vec::new();
    let has_at = memchr(b'@', text.as_bytes()).is_some();
    if has_at {
        hits.extend(logins(text).filter_map(|login| {
            let password = login.password(text).map(|range| Hit::shape(range, "a password in a URL"));
            password.or_else(|| Some(Hit::shape(login.git_token(text)?, "a token in a URL")))
        }));
    }
    let in_pairs = memchr_iter(b';', text.as_bytes()).filter_map(|at| connection_password(text, at));
    hits.extend(in_pairs.map(|range| Hit::shape(range, IN_CONNECTION)));
    for driver in DRIVERS.iter().filter(|_| has_at) {
        hits.extend(driver.groups(text).into_iter().map(|range| Hit::shape(range, IN_CONNECTION)));
    }
    hits
}

/// What may be a credential beside those: a user that is a token, a password that is not escaped or has no scheme.
pub(super) fn possible_credentials(text: &str) -> impl Iterator<Item = Range<usize>> {
    let in_urls = logins(text).flat_map(|login| [login.token(text), login.unescaped_password(text)]).flatten();
    in_urls.chain(memchr_iter(b'@', text.as_bytes()).filter_map(|at| bare_password(text, at)))
}

/// What follows `://`, as far as it may be a user.
struct Login {
    user: Range<usize>,
}

fn ends_part(c: char) -> bool {
    c.is_whitespace() || matches!(c, '/' | '@' | '"')
}

fn logins(text: &str) -> impl Iterator<Item = Login> {
    const LONGEST_INTERPOLATION: usize = 200;
    static SCHEME_END: LazyLock<memmem::Finder<'static>> = LazyLock::new(|| memmem::Finder::new("://"));
    let has_scheme = |at: &usize| text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '}');
    SCHEME_END.find_iter(text.as_bytes()).filter(has_scheme).map(|scheme_end| {
        let start = scheme_end + "://".len();
        let mut rest = &text[start..];
        // The user may be an interpolation, with any character in it.
        loop {
            rest = rest.trim_start_matches(|c| !ends_part(c) && c != ':' && c != '$');
            let Some(after) = rest.strip_prefix('$') else { break };
            let close =
                after.bytes().take(LONGEST_INTERPOLATION).position(|b| b == b'}').filter(|_| after.starts_with('{'));
            rest = &after[close.unwrap_or(0)..];
        }
        Login { user: start..text.len() - rest.len() }
    })
}

impl Login {
    /// From the colon after the user to the last `@` before a character that `ends` it.
    fn password_until(&self, text: &str, ends: impl Fn(char) -> bool) -> Option<Range<usize>> {
        let rest = text[self.user.end..].strip_prefix(':')?;
        let start = text.len() - rest.len();
        let length = rest.split(ends).next()?.rfind('@').filter(|&length| length > 0)?;
        Some(start..start + length)
    }

    fn password(&self, text: &str) -> Option<Range<usize>> {
        self.password_until(text, |c| c != '@' && ends_part(c))
    }

    fn unescaped_password(&self, text: &str) -> Option<Range<usize>> {
        let near = &text[..text.floor_char_boundary(self.user.end + LONGEST_LOGIN)];
        let range = self.password_until(near, |c| c.is_whitespace() || c == '"')?;
        let (first, _) = text[range.clone()].split_once('/')?;
        let is_port = first.bytes().all(|b| b.is_ascii_digit()) || first.starts_with('$') || first.starts_with('%');
        (!is_port && !text[self.user.clone()].starts_with('[')).then_some(range)
    }

    fn token(&self, text: &str) -> Option<Range<usize>> {
        let after = &text[self.user.end..];
        let is_user = after.starts_with('@') || after.starts_with(":@") || self.password(text).is_some();
        let user = &text[self.user.clone()];
        (is_user && looks_like_password(user) && !user.contains('$')).then(|| self.user.clone())
    }

    /// Other services put public keys there, such as Sentry's.
    fn git_token(&self, text: &str) -> Option<Range<usize>> {
        const SHORTEST: usize = 20;
        let is_git = text[..self.user.start].ends_with("git::https://");
        self.token(text).filter(|token| is_git && token.len() >= SHORTEST && looks_generated(&text[token.clone()]))
    }
}

/// The password of `user:password@host`. A member such as `user:ann@shop.org` and an image's digest look alike.
fn bare_password(text: &str, at: usize) -> Option<Range<usize>> {
    let is_apart = |c: char| c.is_whitespace() || "\"'`".contains(c);
    let before = &text[text.ceil_char_boundary(at.saturating_sub(LONGEST_LOGIN))..at];
    let (user, password) = before.rsplit(is_apart).next()?.split_once(':')?;
    let host = text[at + 1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || ".-".contains(c));
    let has_port = host.strip_prefix(':').is_some_and(|port| port.starts_with(|c: char| c.is_ascii_digit()));
    let is_login = !matches!(user, "" | "jdbc") && !password.starts_with("//") && !text[at..].starts_with("@sha");
    let is_member = is_among(user, &["user", "group", "serviceAccount", "mailto", "arn"]);
    (is_login && (has_port || (is_mixed(password) && !is_member))).then(|| at - password.len()..at)
}

fn connection_password(text: &str, semicolon: usize) -> Option<Range<usize>> {
    let pair = text[semicolon + 1..].trim_start_matches([' ', '\t']);
    let after_key = pair.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let value =
        after_key.strip_prefix('=').filter(|_| is_among(&pair[..pair.len() - after_key.len()], &CONNECTION_KEYS))?;
    let length = value.find(|c: char| c.is_whitespace() || ";\"'\\".contains(c)).unwrap_or(value.len());
    let start = text.len() - value.len();
    (length > 0).then_some(start..start + length)
}
