//! Literal secrets in text of any format: shell, PowerShell, YAML, SQL, settings files.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::assignments::{Assignment, Form, QUOTES, assignments};
use super::pattern::Pattern;
use super::values::looks_generated;
use super::{Hit, Strength, find_shapes, is_secret, strength};
use crate::lines::{lines, shifted};

/// A command or statement that takes a secret without naming it.
pub(super) struct Command {
    what: &'static str,
    strength: Strength,
    /// Whichever group matches is the secret.
    pattern: Pattern,
}

static COMMANDS: [Command; 7] = [
    Command {
        what: "a password given to `chpasswd`",
        strength: Strength::Strong,
        pattern: Pattern::new(
            &["chpasswd"],
            r#"(?x)
            [\s"'][^\s:"']+:([^\s"'|]+?)(?:\\n)?\\?["']?\s*\|\s*(?:sudo\s+)?(?:/\S*/)?chpasswd\s*(?:$|[^\s-]|-[^e-]|--[^e])
            | chpasswd\s*<<<\s*["']?[^\s:"']+:([^\s"']+)"#,
        ),
    },
    Command {
        what: "a password given to a MySQL client",
        strength: Strength::Strong,
        pattern: Pattern::new(
            &["mysql", "mariadb"],
            r#"\b(?:mysql|mariadb)[\w-]*\s(?:[^|;&]*?\s)?-p(?:\d+:\d+|\\?"([^"\\]+)|'([^']+)|([^\s"';]+))"#,
        ),
    },
    Command {
        what: "a password given to `sshpass`",
        strength: Strength::Strong,
        pattern: Pattern::new(&["sshpass"], r#"\bsshpass\s+-p\s*(?:\\?"([^"\\]+)|'([^']+)|([^\s"']+))"#),
    },
    Command {
        what: "a password given to `curl`",
        strength: Strength::Strong,
        pattern: Pattern::new(
            &["curl"],
            r#"\bcurl\s(?:[^|;]*?\s)?(?:-[fkLsSv]*u\s*|--user[\s=]+)\\?["']?[^\s:"']*:([^\s"'\\]+)"#,
        ),
    },
    Command {
        what: "a password given to `ConvertTo-SecureString`",
        strength: Strength::Strong,
        pattern: Pattern::new(
            &["-AsPlainText"],
            r#"ConvertTo-SecureString\s+(?:-(?:String|AsPlainText|Force)\s+)*\\?(?:"([^"\\]+)|'([^']+))"#,
        ),
    },
    Command {
        what: "a bearer token",
        strength: Strength::Weak,
        pattern: Pattern::new(&["Bearer", "bearer"], r#"(?i)Authorization["']?\s*[:=]\s*["']?Bearer\s+([^\s"'\\]+)"#),
    },
    Command {
        what: "a password in an SQL statement",
        strength: Strength::Strong,
        pattern: Pattern::new(
            &["IDENTIFIED", "identified", "PASSWORD ", "password '"],
            r"(?:(?i:IDENTIFIED\s+(?:WITH\s+\S+\s+)?BY|\b(?:USER|ROLE)\s.*?\sPASSWORD)|\bPASSWORD)\s+\\?'+([^'\\]+)",
        ),
    },
];

/// The secrets in `text`, in written order. In comment lines only shapes count.
pub(crate) fn find_in_script(text: &str) -> Vec<Hit> {
    let mut hits = find_shapes(text);
    let shapes = hits.len();
    for (start, line) in lines(text).filter(|(_, line)| !line.trim_start().starts_with('#')) {
        let in_commands = command_arguments(line)
            .filter(|(command, range)| is_secret(command.strength, "", &line[range.clone()]))
            .map(|(command, range)| Hit { range, what: command.what.into(), is_shape: false });
        for hit in assignments(line).filter_map(|assignment| judge(line, &assignment)).chain(in_commands) {
            let range = shifted(hit.range, start);
            let next_shape = hits[..shapes].partition_point(|shape| shape.range.end <= range.start);
            if hits[..shapes].get(next_shape).is_none_or(|shape| range.end <= shape.range.start) {
                hits.push(Hit { range, ..hit });
            }
        }
    }
    hits.sort_by_key(|hit| hit.range.start);
    hits.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    hits
}

/// What stands where a command in `line` expects a secret.
pub(super) fn command_arguments(line: &str) -> impl Iterator<Item = (&'static Command, Range<usize>)> {
    static SIGNS: LazyLock<AhoCorasick> = LazyLock::new(|| Pattern::signs_of(COMMANDS.iter().map(|it| &it.pattern)));
    let commands = if SIGNS.is_match(line) { &COMMANDS[..] } else { &[] };
    commands.iter().flat_map(move |command| command.pattern.groups(line).into_iter().map(move |range| (command, range)))
}

fn judge(line: &str, assignment: &Assignment<'_>) -> Option<Hit> {
    let strength = strength(assignment.name)?;
    let range =
        assignment.quoted().or_else(|| Some(assignment.word()).filter(|word| is_data(line, assignment, word)))?;
    let value = &line[range.clone()];
    let is_pattern = value.contains(".*") || value.starts_with("[^");
    let what = || format!("a literal secret for `{}`", assignment.name).into();
    (!is_pattern && is_secret(strength, assignment.name, value)).then(|| Hit { range, what: what(), is_shape: false })
}

/// Whether a value without quotes is data, rather than code, prose or YAML syntax.
fn is_data(line: &str, assignment: &Assignment<'_>, word: &Range<usize>) -> bool {
    let value = &line[word.clone()];
    match assignment.form {
        Form::Word => !is_code(value, false),
        // After `$name =`, PowerShell runs a bare word as a command.
        Form::Spaced => {
            !assignment.before().ends_with('$') && !assignment.before().ends_with("$env:") && !is_code(value, true)
        }
        Form::Colon => {
            let (before, after) = (assignment.before().trim_end(), line[word.end..].trim_start());
            let opens = before.is_empty() || before.ends_with(['-', '{', ',', '"', '\'']);
            let closes = after.is_empty() || after.starts_with(['#', ',', '}', '\\']) || after.starts_with(QUOTES);
            !value.starts_with(['!', '*', '&']) && ((opens && closes) || looks_generated(value))
        }
    }
}

/// A call or an index such as `getenv(`, or if `may_be_member` also a path such as `args.value`.
pub(super) fn is_code(value: &str, may_be_member: bool) -> bool {
    let rest = value.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "_.-".contains(c));
    let is_call = rest.starts_with(['(', '[']) && (rest.len() == 1 || rest.ends_with([')', ']']) || may_be_member);
    is_call || (may_be_member && rest.is_empty() && value.contains('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_exactly_the_secret() {
        let secret = "tulip-Anvil4821x7Q";
        for line in [
            "export DB_PASSWORD=@; run",
            "echo \"DB_PASSWORD=@\" >> .env",
            r#"printf "A=1\nDB_PASSWORD=@\nB=2""#,
            "  - { name: a, password: @}",
            "password: @ # é",
            r#"{"apiKey":"@"}"#,
            r#"- "export PASSWORD=\"@\"""#,
            "$AdminPassword = '@'",
            "$Password = ConvertTo-SecureString -String '@' -AsPlainText -Force",
            "join --token @ --quiet",
            "join --client-secret=@",
            "echo 'root:@' | sudo chpasswd",
            "chpasswd <<< \"root:@\"",
            "mysql -u root -p@ app",
            "sshpass -p '@' ssh host",
            "curl -sS -u ci:@ https://host",
            "curl -H \"Authorization: Bearer @\" host",
            "CREATE USER a IDENTIFIED BY '@';",
            "psql -c \"alter role a with password '@'\"",
        ] {
            let line = line.replace('@', secret);
            let found: Vec<&str> = find_in_script(&line).into_iter().map(|hit| &line[hit.range]).collect();
            assert_eq!(found, [secret], "{line}");
        }
    }

    #[test]
    fn look_ups_code_and_prose_are_no_secrets() {
        for line in [
            "# DB_PASSWORD=tulip-Anvil-4821",
            "PGPASSWORD=\"$ADMIN\" psql",
            "PASSWORD=$(cat /run/key)",
            "PASSWORD= run-server",
            "echo \"PASSWORD=\" >> a.conf; echo \"done\"",
            "sed -i 's/password=.*/password=x/' conf",
            "password = os.getenv('X')",
            "connect(password=getpass())",
            "password = args.value",
            "$securePassword = ConvertTo-SecureString $password -AsPlainText -Force",
            "$env:PASSWORD = Read-Host",
            "echo Resetting password: failed",
            "password: !vault |",
            "sudo: ALL=(ALL) NOPASSWD:ALL",
            "docker login --password-stdin registry.local",
            "echo 'root:tulip-Anvil-4821' | chpasswd -e",
            "docker run --name mysql -p3306:3306 db",
            "[ $password == tulip-Anvil ]",
            "kubeadm join --discovery-token-ca-cert-hash sha256:1a2b3c4d5e6f7a8b",
        ] {
            assert!(find_in_script(line).is_empty(), "{line}");
        }
    }
}
