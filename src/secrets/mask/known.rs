//! The secrets that a run has met, as texts and as places.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::suspects;
use crate::secrets::values::looks_generated;
use crate::span::{FileId, Span};
use crate::syntax::{Block, Body, Expr, ExprKind, Part, Step, StepKind};
use crate::value::{Flags, Inside, Kind, Value};

/// What a run learned must stay hidden.
#[derive(Default)]
pub(crate) struct Secrets {
    /// Passwords, tokens and keys.
    pub(super) credentials: FxHashSet<SmolStr>,
    /// What is only marked, and so may be a user's name or a region.
    pub(super) sensitive: FxHashSet<SmolStr>,
    pub(super) spans: FxHashSet<Span>,
    /// The top-level blocks, whose names are no secret even where a secret has the same letters.
    pub(super) blocks: Vec<Arc<Block>>,
}

impl Secrets {
    /// Hides the credential `text` wherever it appears, unless it is too short or common to tell from other text.
    pub fn add_text(&mut self, text: impl Into<SmolStr>) {
        insert(&mut self.credentials, text.into());
    }

    /// Hides whatever is written at `span`.
    pub fn add_span(&mut self, span: Span) {
        if !span.is_none() && span.len() > 0 {
            self.spans.insert(span);
        }
    }

    /// Adds whatever in `value` is sensitive or holds a secret, and the literals that it was written as.
    pub fn add_marked(&mut self, value: &Value) {
        if !value.has_sensitive() && value.first_flow().is_none() {
            return;
        }
        match (&value.kind, value.inside()) {
            (Kind::Seq(_) | Kind::Map(_), _) => return value.children().for_each(|child| self.add_marked(child)),
            (Kind::Null(_), _) => return,
            (Kind::Bool(_), _) if !value.is_sensitive() => return,
            (_, Some(Inside::Pieces(_))) => return self.add_pieces(value),
            (_, Some(Inside::Partial(part))) => return self.add_marked(part),
            (_, Some(Inside::Multipart(parts))) => return parts.iter().for_each(|part| self.add_marked(part)),
            (_, Some(Inside::Encoded(_, content))) if content.has_sensitive() || content.first_flow().is_some() => {
                return self.add_marked(content);
            }
            (_, Some(Inside::Encoded(_, content))) => self.add_marked(&Value::clone(content).sensitive()),
            _ => {}
        }
        self.add_literal(value);
        if let Some(text) = value.as_str().map(SmolStr::new).or_else(|| value.as_number()?.to_text().map(Into::into)) {
            insert(&mut self.sensitive, text);
        }
    }

    /// Only the marked pieces of a joined string are secret. If all are, so is the whole.
    fn add_pieces(&mut self, value: &Value) {
        let pieces = value.pieces();
        let is_marked = |value: &Value| value.is_sensitive() || value.flow().is_some();
        let is_whole = pieces.iter().all(|piece| is_marked(&piece.value));
        for piece in &pieces {
            // A template's own lines are too ordinary to be hidden wherever else they appear.
            let is_own = (is_whole && piece.site.is_none()) || piece.value.flags.contains(Flags::TEMPLATE_TEXT);
            match piece.text().filter(|_| is_own && is_marked(&piece.value)) {
                Some(text) => {
                    self.add_literal(&piece.value);
                    self.sensitive.extend(generated_lines(text));
                }
                None => self.add_marked(&piece.value),
            }
        }
        if let Some(text) = value.as_str().filter(|_| is_whole) {
            insert(&mut self.sensitive, text.into());
        }
    }

    fn add_literal(&mut self, value: &Value) {
        if value.flags.intersects(Flags::LITERAL | Flags::RAW_FILE) {
            self.add_span(value.origin);
        }
    }

    /// Hides the strings and numbers in an expression that gives a sensitive variable its value, used or not.
    pub fn add_written(&mut self, expr: &Expr) {
        // What only selects or is compared does not become the value.
        let mut keys = FxHashSet::default();
        expr.walk(&mut |expr| match &expr.kind {
            ExprKind::Object(items) => keys.extend(items.iter().map(|(key, _)| key.span)),
            ExprKind::Traversal(_, steps) => keys.extend(index_keys(steps)),
            ExprKind::Call(call) if call.name == "lookup" => keys.extend(call.arguments.get(1).map(|key| key.span)),
            ExprKind::Binary(_, operands) => keys.extend(operands.iter().map(|operand| operand.span)),
            ExprKind::String(text) | ExprKind::Number(text) if !text.is_empty() && !keys.contains(&expr.span) => {
                self.add_span(expr.span);
                insert(&mut self.sensitive, text.clone());
            }
            ExprKind::Template(parts) => parts.iter().for_each(|part| match part {
                Part::Text(_, span) => self.add_span(*span),
                Part::Interpolation(..) => {}
                Part::If(_) | Part::For(_) => self.add_span(expr.span),
            }),
            _ => {}
        });
    }

    /// Keeps the names that a file declares readable.
    pub fn add_names(&mut self, file: &Body) {
        self.blocks.extend(file.blocks.iter().cloned());
    }

    /// Hides each string that `body` gives to `sensitive()`. One that goes into an unknown result is in no value.
    pub fn add_declared(&mut self, body: &Body) {
        for attribute in &body.attributes {
            attribute.value.walk(&mut |expr| {
                if let ExprKind::Call(call) = &expr.kind
                    && let ("sensitive", [text]) = (call.name.as_str(), &call.arguments[..])
                    && text.as_str().is_some()
                {
                    self.add_written(text);
                }
            });
        }
        body.blocks.iter().for_each(|block| self.add_declared(&block.body));
    }

    /// Hides what a file that does not parse seems to assign to the names that pass `is_sensitive`.
    pub fn add_assigned(&mut self, file: FileId, text: &str, is_sensitive: impl Fn(&str) -> bool) {
        for range in suspects::assigned(text, 0..text.len(), &is_sensitive) {
            self.add_span(Span::new(file, range.start, range.end));
        }
    }

    pub fn append(&mut self, mut other: Secrets) {
        let size = |it: &Secrets| it.credentials.len() + it.sensitive.len() + it.spans.len() + it.blocks.len();
        if size(&other) > size(self) {
            std::mem::swap(self, &mut other);
        }
        self.credentials.extend(other.credentials);
        self.sensitive.extend(other.sensitive);
        self.spans.extend(other.spans);
        self.blocks.extend(other.blocks);
    }

    pub(super) fn contains(&self, text: &str) -> bool {
        self.credentials.contains(text) || self.sensitive.contains(text)
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.credentials.iter().chain(self.sensitive.difference(&self.credentials)).map(SmolStr::as_str)
    }
}

fn generated_lines(text: &str) -> impl Iterator<Item = SmolStr> {
    text.lines().map(str::trim).filter(|line| looks_generated(line)).map(SmolStr::new)
}

fn insert(texts: &mut FxHashSet<SmolStr>, text: SmolStr) {
    let trimmed = text.trim();
    if trimmed.contains('\n') {
        texts.extend(generated_lines(trimmed));
    }
    texts.insert(if trimmed.len() == text.len() { text } else { trimmed.into() });
}

fn index_keys(steps: &[Step]) -> impl Iterator<Item = Span> {
    steps.iter().filter_map(|step| match &step.kind {
        StepKind::Index(key) => Some(key.span),
        _ => None,
    })
}
