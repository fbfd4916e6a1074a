//! A template as a flat list, on which whitespace is removed before directives are paired up.
//! Terraform strips before it dedents, so the line after a `~}` keeps its indentation.

use smol_str::SmolStr;

use super::parser::Parser;
use super::text::{Escapes, characters, unescape};
use super::{ForDirective, IfDirective, Part};

/// A run of literal text, as a range of the parser's input. Removing whitespace narrows the range.
pub(super) struct Text {
    pub start: usize,
    pub end: usize,
    pub escapes: Escapes,
}

impl Text {
    pub fn raw<'a>(&self, source: &'a str) -> &'a str {
        &source[self.start..self.end]
    }

    /// Whether `next` is the following line, and both are plain enough to map to the source byte for byte as one.
    fn continues_with(&self, next: &Text, source: &str) -> bool {
        let is_plain = |text: &Text| text.escapes == Escapes::None && text.raw(source).ends_with('\n');
        self.end == next.start && is_plain(self) && is_plain(next)
    }

    /// Removes up to `limit` leading whitespace characters.
    pub fn trim_start(&mut self, source: &str, limit: usize) {
        let blanks = characters(self.raw(source), self.escapes).take_while(|(c, _)| c.is_whitespace());
        self.start += blanks.take(limit).last().map_or(0, |(_, end)| end);
    }

    pub fn trim_end(&mut self, source: &str) {
        let visible = characters(self.raw(source), self.escapes).filter(|(c, _)| !c.is_whitespace());
        self.end = self.start + visible.last().map_or(0, |(_, end)| end);
    }
}

pub(super) enum Piece {
    Text(Text),
    Interpolation(Part),
    /// With empty branches.
    If(Box<IfDirective>),
    /// With an empty body.
    For(Box<ForDirective>),
    Else,
    End,
}

/// Removes the indentation that all lines of a `<<-` heredoc share. Blank lines neither count nor change.
pub(super) fn dedent(pieces: &mut [Piece], source: &str) {
    let mut lines = Vec::new();
    let mut shared = usize::MAX;
    let mut starts_line = true;
    for piece in pieces {
        let Piece::Text(text) = piece else {
            if starts_line {
                return;
            }
            continue;
        };
        let raw = text.raw(source);
        let ends_line = raw.ends_with('\n');
        if starts_line && !(ends_line && raw.trim_start().is_empty()) {
            shared = shared.min(raw.chars().take_while(|c| c.is_whitespace()).count());
            lines.push(text);
        }
        starts_line = ends_line;
    }
    for line in lines {
        line.trim_start(source, shared);
    }
}

impl Parser<'_> {
    /// Builds the tree of a template whose directives are known to pair up.
    pub(super) fn assemble(&self, pieces: Vec<Piece>) -> Vec<Part> {
        let emptied = pieces.iter().find_map(|piece| match piece {
            Piece::Text(text) if text.start == text.end => Some(self.span(text.start, text.end)),
            _ => None,
        });
        let mut parts = Vec::with_capacity(pieces.len());
        self.fill(&mut parts, &mut pieces.into_iter());
        parts.shrink_to_fit();
        // Text that was stripped to nothing still makes Terraform convert the value to a string.
        if let (Some(span), [Part::Interpolation(_, interpolation)]) = (emptied, parts.as_slice()) {
            let index = usize::from(span.start >= interpolation.end);
            parts.insert(index, Part::Text(SmolStr::default(), span));
        }
        parts
    }

    /// Moves pieces to `parts` up to the end of the current branch, and says whether `else` ended it.
    fn fill(&self, parts: &mut Vec<Part>, pieces: &mut std::vec::IntoIter<Piece>) -> bool {
        while let Some(piece) = pieces.next() {
            match piece {
                Piece::Text(text) if text.start == text.end => {}
                Piece::Text(mut text) => {
                    // Normalising may change the length of other text.
                    let is_ascii = text.raw(self.text).is_ascii();
                    while let [Piece::Text(next), ..] = pieces.as_slice()
                        && text.continues_with(next, self.text)
                        && is_ascii
                        && next.raw(self.text).is_ascii()
                    {
                        text.end = next.end;
                        pieces.next();
                    }
                    let value = unescape(text.raw(self.text), text.escapes);
                    parts.push(Part::Text(value, self.span(text.start, text.end)));
                }
                Piece::Interpolation(part) => parts.push(part),
                Piece::If(mut directive) => {
                    if self.fill(&mut directive.then, pieces) {
                        self.fill(&mut directive.otherwise, pieces);
                    }
                    parts.push(Part::If(directive));
                }
                Piece::For(mut directive) => {
                    self.fill(&mut directive.body, pieces);
                    parts.push(Part::For(directive));
                }
                Piece::Else => return true,
                Piece::End => break,
            }
        }
        false
    }
}
