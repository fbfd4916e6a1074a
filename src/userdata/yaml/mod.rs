//! YAML 1.1 with positions, read as PyYAML's `safe_load` reads it.
//!
//! [`load`] is lenient: it keeps tags and further documents, and only notes what PyYAML would refuse.
//! Aliases are resolved and merges applied, within the limits in [`crate::limits`].

mod build;
mod scalar;
mod strict;
mod values;

use std::ops::Range;
use std::sync::Arc;

use smol_str::SmolStr;

pub(crate) use build::load;
pub(crate) use scalar::{Scalar, ScalarType, Style};

use crate::lines::lines;
use crate::span::{FileId, Span};

#[derive(Debug, Default)]
pub(crate) struct Stream {
    pub documents: Vec<Node>,
    /// Each key that its mapping repeats: the earlier, whose value is lost, and the later.
    pub duplicates: Vec<(Node, Node)>,
    /// The first thing that PyYAML refuses though it can be read, such as a tab or an unknown tag.
    pub refusal: Option<YamlSyntaxError>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct YamlSyntaxError {
    pub offset: usize,
    /// It quotes nothing of the text, which may be a secret.
    pub message: String,
    pub help: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum YamlError {
    Syntax(YamlSyntaxError),
    UndefinedAlias(YamlSyntaxError),
    /// The text may be valid, but is past a limit of ours or of the parser. This is a reason for `unchecked`.
    Unreadable(String),
}

impl YamlError {
    /// Its place and its message, if the text was the whole of `file`.
    pub fn in_file(self, file: FileId) -> (Span, String) {
        match self {
            YamlError::Syntax(error) | YamlError::UndefinedAlias(error) => {
                (Span::new(file, error.offset, error.offset), error.message)
            }
            YamlError::Unreadable(why) => (Span::start_of(file), why),
        }
    }
}

/// Cheap to clone: an alias shares the content of its anchor.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    /// The bytes of the text. For an alias, those of its anchor's node.
    pub range: Range<usize>,
    /// As in `!reference` or `tag:yaml.org,2002:binary`.
    pub tag: Option<SmolStr>,
    /// Where the Terraform value that it was made from is written; `Span::NONE` if it was parsed.
    pub origin: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Scalar(Scalar),
    Seq(Arc<[Node]>),
    /// Keys are distinct: of two the later is kept, and merged keys follow the mapping's own.
    Map(Arc<[(Node, Node)]>),
}

impl Node {
    pub fn as_scalar(&self) -> Option<&Scalar> {
        match &self.kind {
            Kind::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The text of a scalar of any type.
    pub fn text(&self) -> Option<&str> {
        self.as_scalar().map(|scalar| scalar.text.as_str())
    }

    /// The type of a scalar.
    pub fn ty(&self) -> Option<ScalarType> {
        self.as_scalar().map(|scalar| scalar.ty)
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Node] {
        match &self.kind {
            Kind::Seq(items) => items,
            _ => &[],
        }
    }

    /// The keys and values of a mapping; none for anything else.
    pub fn entries(&self) -> &[(Node, Node)] {
        match &self.kind {
            Kind::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        self.entries().iter().find(|(name, _)| name.text() == Some(key))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| value)
    }

    /// Each line of a scalar that is not blank, trimmed, with its bytes in `source`, the text that was loaded.
    /// The place of a line that folding or escapes have changed is approximate.
    pub fn lines<'n>(&'n self, source: &'n str) -> impl Iterator<Item = (Range<usize>, &'n str)> {
        let written = source.get(self.range.clone()).unwrap_or_default();
        let is_block = self.as_scalar().is_some_and(|scalar| scalar.style == Style::Block);
        let mut cursor = if is_block { written.find('\n').unwrap_or(0) } else { 0 };
        let visible = lines(self.text().unwrap_or_default()).map(|(_, line)| line.trim()).filter(|l| !l.is_empty());
        visible.map(move |line| {
            cursor = written.len() - written[cursor..].trim_start().len();
            let window = &written[cursor..written.floor_char_boundary(cursor + 2 * line.len() + 64)];
            let start = cursor + window.find(line).unwrap_or(0);
            cursor = written.floor_char_boundary(start + line.len());
            (self.range.start + start..self.range.start + cursor, line)
        })
    }
}
