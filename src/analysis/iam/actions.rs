//! The actions that AWS services have.
//!
//! `data/iam-actions.txt` is written by `scripts/iam-actions.py`. Each line holds a service's prefix and then its
//! actions, with spaces between them. A line that starts with `#` is a comment.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use super::text::{Text, before_wildcard};
use crate::spelling::suggest;

/// An action that more services have, such as `TagResource`, does not tell which of them was meant.
const MOST_NAMESAKES: usize = 24;

static TABLE: &str = include_str!("../../../data/iam-actions.txt");

static SERVICES: LazyLock<BTreeMap<&'static str, Service>> = LazyLock::new(|| {
    let services = TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    services.map(|(prefix, line)| (prefix, Service { line, actions: OnceLock::new() })).collect()
});

struct Service {
    line: &'static str,
    actions: OnceLock<Vec<&'static str>>,
}

impl Service {
    fn actions(&self) -> impl Iterator<Item = &'static str> {
        self.actions.get_or_init(|| self.line.split(' ').collect()).iter().copied()
    }
}

/// An action or pattern that matches nothing.
pub(crate) struct Missing {
    /// The action that was probably meant.
    pub meant: Option<String>,
}

/// `None` if the action exists, the pattern matches one that does, or there is no telling.
pub(crate) fn missing(action: &Text) -> Option<Missing> {
    let (prefix, name) = action.split_once(':').filter(|_| action.is_known())?;
    // The default policy of every topic has `SNS:Receive`, which is retired.
    if before_wildcard(prefix).is_some() || action.eq_ignore_ascii_case("sns:Receive") {
        return None;
    }
    let prefix = prefix.to_ascii_lowercase();
    let Some(service) = SERVICES.get(prefix.as_str()) else {
        let has_action = |service: &Service| service.actions().any(|known| known.eq_ignore_ascii_case(name));
        let services = SERVICES.iter().filter(|(_, service)| has_action(service)).map(|(prefix, _)| *prefix);
        let services: Vec<&str> = services.collect();
        let near = suggest(&prefix, services.iter().copied()).filter(|_| services.len() <= MOST_NAMESAKES);
        return Some(Missing { meant: near.map(|service| format!("{service}:{name}")) });
    };
    if before_wildcard(name).is_some() {
        let matches = |known: &str| action.matches_action(&format!("{prefix}:{known}")) == Some(true);
        let start = before_wildcard(name).unwrap_or_default();
        let may_match = |known: &&str| known.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
        return (!service.actions().filter(may_match).any(matches)).then_some(Missing { meant: None });
    }
    if service.actions().any(|known| known.eq_ignore_ascii_case(name)) {
        return None;
    }
    // `GetFoo` is no slip for `SetFoo`: the verb of a name that is new or retired says what it does.
    let verb = |name: &str| name.get(..2).map(str::to_ascii_lowercase);
    let alike = service.actions().filter(|known| verb(known) == verb(name.trim_start()));
    let meant = suggest(name, alike).map(|known| match known.strip_prefix(name) {
        // A whole word is missing: `kms:ReEncrypt` stands for `ReEncryptFrom` and `ReEncryptTo`.
        Some(rest) if rest.len() > 1 && rest.starts_with(char::is_uppercase) => format!("{prefix}:{name}*"),
        _ => format!("{prefix}:{known}"),
    });
    Some(Missing { meant })
}
