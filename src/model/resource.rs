//! One instance of a resource, data source or provider block.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

use super::{ModuleId, Provider};
use crate::memo::Memo;
use crate::span::Span;
use crate::syntax::{Block, Expr, ExprKind, Name, StepKind};
use crate::value::{ResourceId, Value};
use crate::workspace::Mode;

#[derive(Clone)]
pub(crate) struct Resource {
    pub id: ResourceId,
    /// The order of "the first of several": by file name, then line, then instance.
    pub rank: u32,
    pub mode: Mode,
    /// The type. For a provider block, the type in its source, whatever its local name.
    pub kind: Name,
    /// The name. For a provider block, its alias or `""`.
    pub name: Name,
    /// As Terraform writes it, with module and instance keys.
    pub address: SmolStr,
    pub module: ModuleId,
    /// The headers of the module calls that lead here, innermost first.
    pub calls: Arc<[Span]>,
    /// An object of the arguments, whose origin is the block's header. Nested blocks of one type form a tuple.
    /// `count`, `for_each`, `provider`, `depends_on` and `lifecycle` are left out.
    pub body: Value,
    /// It stands for an unknown number of instances, perhaps none, of itself or of a module above it.
    pub is_uncertain: bool,
    pub provider: Arc<Provider>,
    /// The provider block that configures it; `None` if there is none in sight.
    pub provider_block: Option<ResourceId>,
    /// The block as written, with overrides applied; `None` for what only a plan has.
    pub syntax: Option<Arc<Block>>,
    pub memo: Memo,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum InstanceKey {
    None,
    Index(usize),
    Key(SmolStr),
    /// `count` or `for_each` is unknown.
    Unknown,
}

/// What follows the name in an address. An unknown key adds nothing.
impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            InstanceKey::None | InstanceKey::Unknown => Ok(()),
            InstanceKey::Index(index) => write!(f, "[{index}]"),
            InstanceKey::Key(key) => write!(f, "[{}]", serde_json::Value::from(key.as_str())),
        }
    }
}

impl Resource {
    pub fn header(&self) -> Span {
        self.body.origin
    }

    /// Whether it is of the type `kind`, written as `aws_instance`, `data.http` or `provider.helm`.
    pub fn is(&self, kind: &str) -> bool {
        let prefix = self.mode.prefix();
        kind.len() == prefix.len() + self.kind.len() && kind.strip_suffix(self.kind.as_str()) == Some(prefix)
    }

    /// The `lifecycle` block as written.
    pub fn lifecycle(&self) -> Option<&Arc<Block>> {
        self.syntax.as_ref()?.body.blocks_of("lifecycle").next()
    }

    /// Whether `lifecycle` sets `flag`, such as `prevent_destroy`, to true.
    pub fn has_lifecycle_flag(&self, flag: &str) -> bool {
        let expr = self.lifecycle().and_then(|lifecycle| lifecycle.body.expr(flag));
        expr.is_some_and(|expr| matches!(expr.kind, ExprKind::Bool(true)) || expr.as_str() == Some("true"))
    }

    /// Whether `ignore_changes` covers the attribute at `path`, which leaves out block indexes.
    pub fn ignores_changes(&self, path: &[&str]) -> bool {
        self.syntax.as_ref().is_some_and(|block| Resource::block_ignores_changes(block, path))
    }

    /// [`Resource::ignores_changes`] for a block as it is written.
    pub fn block_ignores_changes(block: &Block, path: &[&str]) -> bool {
        let Some(ignored) = block.body.blocks_of("lifecycle").find_map(|it| it.body.expr("ignore_changes")) else {
            return false;
        };
        let covers = |item: &Expr| names_in(item).is_some_and(|names| names == ["*"] || path.starts_with(&names));
        match &ignored.kind {
            ExprKind::Tuple(items) => items.iter().any(covers),
            _ => names_in(ignored).is_some_and(|names| names == ["all"]),
        }
    }
}

/// The attribute names and keys in `a[0].b`, `a["b"]` or the old quoted `"a.0.b"`.
fn names_in(expr: &Expr) -> Option<Vec<&str>> {
    if let Some(text) = expr.as_str() {
        return Some(text.split(['.', '[', ']']).filter(|part| !part.bytes().all(|b| b.is_ascii_digit())).collect());
    }
    let (first, steps) = expr.as_traversal()?;
    let later = steps.iter().filter_map(|step| match &step.kind {
        StepKind::Attribute(name) => Some(name.as_str()),
        StepKind::Index(key) => key.as_str().filter(|key| !key.bytes().all(|b| b.is_ascii_digit())),
        StepKind::LegacyIndex(_) | StepKind::Splat { .. } => None,
    });
    Some(std::iter::once(first.as_str()).chain(later).collect())
}
