//! Which providers a module asks for, and which versions its lock file selects.

use std::fmt;

use crate::span::Span;
use crate::syntax::{Attribute, Document, Expr, ExprKind, Name};
use crate::versions::{Constraint, Dialect, Version};

/// A provider's namespace and type in lower case. The host is left out: mirrors and the two engines differ in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ProviderSource {
    pub namespace: Name,
    pub name: Name,
}

impl ProviderSource {
    /// Reads `[[host/]namespace/]type`. The namespace defaults to `hashicorp`.
    pub fn parse(text: &str) -> ProviderSource {
        let text = text.trim().to_lowercase();
        let mut parts = text.rsplit('/');
        let name = parts.next().unwrap_or_default();
        let default = if name == "terraform" { "builtin" } else { "hashicorp" };
        ProviderSource { name: name.into(), namespace: parts.next().unwrap_or(default).into() }
    }

    /// Whether this is `address`, given as `namespace/type` in lower case.
    pub fn is(&self, address: &str) -> bool {
        address.strip_prefix(self.namespace.as_str()).and_then(|rest| rest.strip_prefix('/')) == Some(&self.name)
    }
}

impl fmt::Display for ProviderSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

/// One entry of `required_providers`.
#[derive(Clone, Debug)]
pub(crate) struct ProviderEntry {
    pub local_name: Name,
    pub span: Span,
    pub source: ProviderSource,
    /// The `source` string; `None` if the entry has none, and so means `hashicorp/<local name>`.
    pub source_span: Option<Span>,
    pub version: Option<WrittenConstraint>,
}

#[derive(Clone, Debug)]
pub(crate) struct WrittenConstraint {
    pub text: Name,
    pub span: Span,
    /// `None` if it does not parse.
    pub parsed: Option<Constraint>,
}

impl WrittenConstraint {
    /// `None` unless `expr` is a plain string.
    pub fn read(expr: &Expr, dialect: Dialect) -> Option<WrittenConstraint> {
        let text = expr.as_str()?;
        Some(WrittenConstraint { text: text.into(), span: expr.span, parsed: Constraint::parse(text, dialect) })
    }
}

impl ProviderEntry {
    pub(super) fn read(attribute: &Attribute) -> ProviderEntry {
        let value = &attribute.value;
        let source = value.member("source").and_then(|expr| Some((expr.as_str()?, expr.span)));
        // The old form is `aws = "~> 6.0"`.
        let version = if matches!(value.kind, ExprKind::Object(_)) { value.member("version") } else { Some(value) };
        ProviderEntry {
            local_name: attribute.name.clone(),
            span: attribute.span,
            source: ProviderSource::parse(source.map_or(&attribute.name, |(text, _)| text)),
            source_span: source.map(|(_, span)| span),
            version: version.and_then(|expr| WrittenConstraint::read(expr, Dialect::Provider)),
        }
    }
}

/// One `provider` block of `.terraform.lock.hcl`.
#[derive(Clone, Debug)]
pub(crate) struct LockEntry {
    /// As written, with the host.
    pub address: Name,
    pub source: ProviderSource,
    pub version: Version,
    /// The `version` attribute.
    pub span: Span,
}

pub(super) fn read_lock(document: &Document) -> Vec<LockEntry> {
    let entries = document.body.blocks_of("provider").filter_map(|block| {
        let version = block.body.attribute("version")?;
        Some(LockEntry {
            address: block.label(0).into(),
            source: ProviderSource::parse(block.label(0)),
            version: Version::parse(version.value.as_str()?)?,
            span: version.span,
        })
    });
    entries.collect()
}
