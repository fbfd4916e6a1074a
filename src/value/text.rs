//! Strings as pieces of text and holes, each tied to where it was written.
//!
//! This is how a fault in rendered user-data lands on the template line that caused it, and how the
//! known part of `"${var.unset}-db"` can still be judged.

use smol_str::SmolStr;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc, is_nfc_quick};

use super::piece::Piece;
use super::{EvalError, Flags, Inside, Marks, Outcome, Type, Value};
use crate::limits;
use crate::lines::unusual_characters;
use crate::span::Span;

pub(super) fn normalize(text: SmolStr) -> SmolStr {
    let is_plainly_normal = || is_nfc_quick(unusual_characters(&text).map(|(_, c)| c)) == IsNormalized::Yes;
    if text.is_ascii() || is_plainly_normal() || is_nfc(&text) { text } else { text.nfc().collect() }
}

impl Value {
    /// The evaluation steps that copying this string is worth; 0 for other values.
    pub fn text_cost(&self) -> usize {
        let pieces = if let Some(Inside::Pieces(pieces)) = self.inside() { pieces.len() } else { 0 };
        4 * pieces + self.as_str().map_or(0, str::len) / 16
    }

    /// The weight, with that of the pieces or the content that a string remembers.
    pub fn bulk(&self) -> usize {
        /// Measuring must stay cheap, so further pieces count as one each.
        const MEASURED_PIECES: usize = 1024;
        match self.inside() {
            Some(Inside::Pieces(pieces)) if self.is_unknown() => {
                pieces.len() + pieces.iter().take(MEASURED_PIECES).map(|piece| piece.value.weight()).sum::<usize>()
            }
            Some(Inside::Pieces(pieces)) => pieces.len() + self.weight(),
            Some(Inside::Encoded(_, content)) => self.weight().max(content.bulk()),
            _ => self.weight(),
        }
    }

    /// The text of a string up to its first hole.
    pub fn known_start(&self) -> String {
        self.pieces().iter().map_while(Piece::text).collect()
    }

    /// The pieces of a string, known or not. One that was not joined from anything is its own single piece.
    ///
    /// Marks that were put on the whole string after it was joined are passed down to the pieces.
    pub fn pieces(&self) -> Vec<Piece> {
        let Some(Inside::Pieces(pieces)) = self.inside() else { return vec![Piece::new(self.clone())] };
        let marks = Marks {
            sensitive: self.is_sensitive() && !pieces.iter().any(|piece| piece.value.is_sensitive()),
            flow: self.flow().filter(|_| pieces.iter().all(|piece| piece.value.flow().is_none())).cloned(),
        };
        pieces.iter().map(|piece| Piece { value: piece.value.clone().marked(&marks), ..*piece }).collect()
    }
}

/// Joins strings and unknowns into one string that remembers its pieces.
#[derive(Default)]
pub(crate) struct TextBuilder {
    pieces: Vec<Piece>,
    size: usize,
    /// Marks for the result beyond those of its pieces, such as a sensitive condition's.
    pub marks: Marks,
}

impl TextBuilder {
    /// What a piece costs beyond its text, so that holes cannot multiply without bound.
    const PIECE_BYTES: usize = 32;

    pub fn with_capacity(pieces: usize) -> TextBuilder {
        TextBuilder { pieces: Vec::with_capacity(pieces), ..TextBuilder::default() }
    }

    pub fn push_piece(&mut self, piece: Piece) -> Outcome<()> {
        let is_empty = piece.text() == Some("");
        // An empty piece is dropped, so its flow would be taken for one that was put on the whole string.
        if is_empty {
            self.marks.sensitive |= piece.value.is_sensitive();
        } else {
            self.marks.add(&piece.value);
        }
        self.size += piece.text().map_or(0, str::len);
        if self.size > limits::STRING_BYTES || self.pieces.len() * Self::PIECE_BYTES > limits::STRING_BYTES {
            return Err(EvalError::limit("a string's size in bytes", limits::STRING_BYTES));
        }
        if !is_empty {
            self.pieces.push(piece);
        }
        Ok(())
    }

    /// Appends a string, or an unknown as a hole.
    pub fn push(&mut self, value: &Value) -> Outcome<()> {
        self.push_at(value, Span::NONE, false)
    }

    /// Appends a value that the `${…}` at `site` brought in, in a template of several lines or of one.
    pub fn push_at(&mut self, value: &Value, site: Span, multiline: bool) -> Outcome<()> {
        let place = |piece: Piece| Piece {
            site: if piece.site.is_none() { site } else { piece.site },
            outer_site: if multiline { site } else { piece.outer_site },
            inner_site: if multiline && piece.inner_site.is_none() { site } else { piece.inner_site },
            value: piece.value,
        };
        if !matches!(value.inside(), Some(Inside::Pieces(_))) {
            return self.push_piece(place(Piece::new(value.clone())));
        }
        self.marks.add(value);
        value.pieces().into_iter().try_for_each(|piece| self.push_piece(place(piece)))
    }

    /// The joined string: known if there is no hole, and a literal if every piece is one.
    pub fn finish(self, origin: Span) -> Value {
        let mut value = if self.pieces.iter().all(|piece| piece.text().is_some()) {
            let mut value = match &self.pieces[..] {
                [only] => Value::new(only.value.kind.clone(), origin),
                pieces => {
                    let mut text = String::with_capacity(self.size);
                    text.extend(pieces.iter().filter_map(Piece::text));
                    Value::string(text, origin)
                }
            };
            value.flags.set(Flags::LITERAL, self.pieces.iter().all(|p| p.value.flags.contains(Flags::LITERAL)));
            value
        } else {
            Value::unknown_from(self.pieces.iter().map(|piece| &piece.value), Type::String, origin).not_null()
        };
        if !self.pieces.is_empty() {
            value = value.with_inside(Inside::Pieces(self.pieces.into()));
        }
        value.marked(&self.marks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::span::FileId;
    use crate::value::Cause;

    fn literal(text: &str, start: usize) -> Value {
        Value::string(text, Span::new(FileId(0), start, start + text.len())).with_flags(Flags::LITERAL)
    }

    #[test]
    fn a_hole_makes_the_string_unknown_but_keeps_the_text_around_it() {
        let mut builder = TextBuilder::default();
        builder.push(&Value::unknown(Cause::Variable("env".into()), Span::NONE)).unwrap();
        builder.push(&literal("-db", 10)).unwrap();
        let joined = builder.finish(Span::NONE);
        assert_eq!(joined.as_unknown().unwrap().cause, Cause::Variable("env".into()));
        assert_eq!(joined.pieces().iter().map(Piece::text).collect::<Vec<_>>(), [None, Some("-db")]);
    }

    #[test]
    fn a_combining_mark_is_composed_wherever_it_stands_in_a_long_text() {
        for length in 0..70 {
            let (text, normal) = (format!("—{}e\u{301}.", "a".repeat(length)), format!("—{}é.", "a".repeat(length)));
            assert_eq!(normalize(text.into()), normal);
        }
    }

    #[test]
    fn a_place_never_lies_inside_a_character() {
        assert_eq!(Piece::new(literal("éa", 100)).written_at(1..9).range(), 100..103);
    }

    #[test]
    fn a_slice_of_literal_text_maps_to_its_own_bytes() {
        let piece = Piece::new(literal("key: value", 100)).slice(5..10);
        assert_eq!((piece.text(), piece.value.origin.range()), (Some("value"), 105..110));
    }
}
