//! Reads what a rule file says about its rule. The build script uses this too, for the built-in index.

use crate::span::Span;
use crate::syntax::{Block, Expr, ExprKind};

/// What is wrong in a rule file, and where.
pub(crate) type ConfigError = (Span, String);

const SEVERITIES: [&str; 3] = ["error", "warning", "note"];
const INPUTS: [&str; 2] = ["source", "plan"];
/// The name of a rule's first check, unless it has a label.
pub(crate) const MAIN_CHECK: &str = "main";
/// The key that lists what a rule names on purpose though no stored schema has it.
pub(crate) const UNLISTED: &str = "unlisted_names";
const KEYS: [&str; 13] = [
    "severity",
    "default",
    "security",
    "summary",
    "help",
    "inputs",
    "fixable",
    "replaces",
    "former_ids",
    UNLISTED,
    "explanation",
    "bad",
    "good",
];
/// The keys of a `check` block that say what it looks at, with the prefix that each gives a type.
pub(crate) const SUBJECTS: [(&str, &str); 9] = [
    ("resource", ""),
    ("data", "data."),
    ("ephemeral", "ephemeral."),
    ("provider", "provider."),
    ("module", "module."),
    ("variable", "variable."),
    ("output", "output."),
    ("required_provider", "required_provider."),
    ("backend", "backend."),
];
pub(crate) const NO_SUBJECT: &str = "a `check` needs a subject, such as `resource`, `data`, `module` or `variable`";

pub(crate) struct Header {
    pub id: String,
    pub former_ids: Vec<String>,
    pub severity: String,
    pub is_default: bool,
    pub is_security: bool,
    pub is_fixable: bool,
    pub summary: String,
    pub help: String,
    pub inputs: Vec<String>,
    pub replaces: Vec<String>,
    pub checks: Vec<CheckHeader>,
}

pub(crate) struct CheckHeader {
    pub name: String,
    /// With a condition or without.
    pub replaces: Vec<String>,
    /// The types that it looks at, as `aws_instance`, `data.http` or `provider.helm`.
    pub types: Vec<String>,
    pub span: Span,
}

impl Header {
    pub fn read(block: &Block) -> Result<Header, ConfigError> {
        let id = block.label(0);
        if block.kind != "rule" || block.labels.len() != 1 {
            return Err((block.header, "a rule file holds only `rule \"id\" { … }` and `locals { … }` blocks".into()));
        }
        let former_ids = texts(block, "former_ids")?.unwrap_or_default();
        if !is_id(id) || !former_ids.iter().all(|former| is_id(former)) {
            return Err((block.header, "a rule id is made of lower-case letters, digits and `-`".into()));
        }
        expect_keys(block, &KEYS, &["check"])?;
        for key in ["explanation", "bad", "good"] {
            text(block, key)?;
        }
        texts(block, UNLISTED)?;
        let required =
            |key: &str| text(block, key)?.ok_or_else(|| (block.header, format!("rule `{id}` needs a `{key}`")));
        let header = Header {
            id: id.to_owned(),
            former_ids,
            severity: required("severity")?,
            is_default: flag(block, "default", true)?,
            is_security: flag(block, "security", false)?,
            is_fixable: flag(block, "fixable", false)?,
            summary: required("summary")?,
            help: text(block, "help")?.unwrap_or_default(),
            inputs: texts(block, "inputs")?.unwrap_or_else(|| INPUTS.map(String::from).to_vec()),
            replaces: texts(block, "replaces")?.unwrap_or_default(),
            checks: checks(block)?,
        };
        expect_among(block, "severity", std::slice::from_ref(&header.severity), &SEVERITIES)?;
        expect_among(block, "inputs", &header.inputs, &INPUTS)?;
        Ok(header)
    }
}

fn is_id(text: &str) -> bool {
    let is_allowed = |b: u8| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-';
    !text.is_empty() && text != "all" && text.bytes().all(is_allowed)
}

fn checks(rule: &Block) -> Result<Vec<CheckHeader>, ConfigError> {
    let mut checks: Vec<CheckHeader> = Vec::new();
    for block in rule.body.blocks_of("check") {
        let label = block.labels.first().map_or(MAIN_CHECK, |label| label.as_str());
        let is_taken = checks.iter().any(|check| check.name == label);
        let name = if is_taken { format!("{label}-{}", checks.len() + 1) } else { label.to_owned() };
        let replaces = match block.body.expr("replaces").map(|expr| &expr.kind) {
            Some(ExprKind::Object(items)) => items.iter().map(|(id, _)| plain(id, "replaces")).collect(),
            _ => texts(block, "replaces").map(Option::unwrap_or_default),
        };
        for key in ["bad", "good"] {
            text(block, key)?;
        }
        checks.push(CheckHeader { name, replaces: replaces?, types: subjects(block)?, span: block.span });
    }
    Ok(checks)
}

/// Whether a `check` block only names and describes a check that is written in Rust.
pub(crate) fn is_description(check: &Block) -> bool {
    let describes = |name: &str| ["replaces", "bad", "good"].contains(&name);
    !check.labels.is_empty() && check.body.attributes.iter().all(|attribute| describes(&attribute.name))
}

/// The types that a `check` block looks at.
pub(crate) fn subjects(check: &Block) -> Result<Vec<String>, ConfigError> {
    let mut types = Vec::new();
    for (key, prefix) in SUBJECTS {
        types.extend(texts(check, key)?.into_iter().flatten().map(|kind| format!("{prefix}{kind}")));
    }
    if types.is_empty() && !is_description(check) {
        return Err((check.header, NO_SUBJECT.into()));
    }
    Ok(types)
}

pub(crate) fn expect_keys(block: &Block, attributes: &[&str], blocks: &[&str]) -> Result<(), ConfigError> {
    let attribute =
        block.body.attributes.iter().find(|a| !attributes.contains(&a.name.as_str())).map(|a| (a.span, &a.name));
    let nested = block.body.blocks.iter().find(|b| !blocks.contains(&b.kind.as_str())).map(|b| (b.header, &b.kind));
    match attribute.or(nested) {
        Some((span, name)) => Err((
            span,
            format!("`{name}` is not expected here; use one of {}", [attributes, blocks].concat().join(", ")),
        )),
        None => Ok(()),
    }
}

fn expect_among(block: &Block, key: &str, values: &[String], allowed: &[&str]) -> Result<(), ConfigError> {
    if values.iter().all(|value| allowed.contains(&value.as_str())) {
        return Ok(());
    }
    let span = block.body.attribute(key).map_or(block.header, |attribute| attribute.span);
    Err((span, format!("`{key}` takes {}", allowed.join(", "))))
}

fn plain(expr: &Expr, key: &str) -> Result<String, ConfigError> {
    expr.as_str().map(str::to_owned).ok_or_else(|| (expr.span, format!("`{key}` takes plain text, without `${{…}}`")))
}

pub(crate) fn text(block: &Block, key: &str) -> Result<Option<String>, ConfigError> {
    block.body.expr(key).map(|expr| plain(expr, key)).transpose()
}

/// A list of strings, or one string for a list of one.
pub(crate) fn texts(block: &Block, key: &str) -> Result<Option<Vec<String>>, ConfigError> {
    let read = |expr: &Expr| match &expr.kind {
        ExprKind::Tuple(items) => items.iter().map(|item| plain(item, key)).collect(),
        _ => Ok(vec![plain(expr, key)?]),
    };
    block.body.expr(key).map(read).transpose()
}

fn flag(block: &Block, key: &str, default: bool) -> Result<bool, ConfigError> {
    match block.body.expr(key) {
        None => Ok(default),
        Some(Expr { kind: ExprKind::Bool(value), .. }) => Ok(*value),
        Some(other) => Err((other.span, format!("`{key}` takes `true` or `false`"))),
    }
}
