//! Rendered text, and where a finding about a part of it belongs.

use std::ops::Range;

use crate::lines::lines;
use crate::span::Span;
use crate::value::{Flags, FlatText, Marks, Piece, Placeholder, Value};

#[derive(Clone)]
pub(crate) struct Text {
    flat: FlatText,
    /// The attribute that holds the text, or the start of a file that stands alone.
    pub attribute: Span,
    /// A `${…}` that brought in the whole text, and so says nothing about any one line.
    wrapper: Span,
}

impl Text {
    pub fn new(pieces: impl IntoIterator<Item = Piece>, attribute: Span) -> Text {
        let flat = FlatText::new(pieces.into_iter().filter(|piece| piece.text() != Some("")), Placeholder::Mark);
        let wrapper = {
            let visible = flat.segments().filter(|(_, piece)| piece.text().is_none_or(|text| !text.trim().is_empty()));
            let mut sites = visible.map(|(_, piece)| piece.outer_site);
            sites.next().filter(|first| sites.all(|site| site == *first)).unwrap_or(Span::NONE)
        };
        Text { flat, attribute, wrapper }
    }

    /// `content`, which was decoded from the bytes `blob` of this text. All of it is placed at the blob.
    pub fn decoded(&self, blob: Range<usize>, content: &str) -> Text {
        let mut marks = Marks::default();
        self.overlapping(blob.clone()).for_each(|(_, piece)| marks.add(&piece.value));
        Text::new([Piece::new(Value::string(content, self.span(blob)).marked(&marks))], self.attribute)
    }

    /// The bytes `range`, which lies on character boundaries, as a text of their own.
    pub fn slice(&self, range: Range<usize>) -> Text {
        let pieces = self.overlapping(range.clone()).map(|(held, piece)| match piece.text() {
            Some(_) => piece.slice(within(&held, &range)),
            None => piece.clone(),
        });
        Text::new(pieces, self.attribute)
    }

    pub fn as_str(&self) -> &str {
        &self.flat.text
    }

    pub(super) fn flat(&self) -> &FlatText {
        &self.flat
    }

    /// Each piece with the bytes that it fills.
    pub fn segments(&self) -> impl Iterator<Item = (Range<usize>, &Piece)> {
        self.flat.segments()
    }

    /// The pieces that have a byte in `range`.
    pub fn overlapping(&self, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, &Piece)> {
        self.flat.overlapping(range)
    }

    pub fn holes(&self) -> impl Iterator<Item = (usize, &Piece)> {
        self.segments().filter(|(_, piece)| piece.text().is_none()).map(|(held, piece)| (held.start, piece))
    }

    /// Each line without its line end, and the offset at which it starts.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        lines(self.as_str())
    }

    /// Where a finding about `range` belongs: where it is written, or the `${…}` that brought it in.
    pub fn span(&self, range: Range<usize>) -> Span {
        let Some((held, piece)) = self.flat.segment_at(range.start) else { return self.attribute };
        let written = piece.written_at(within(&held, &range));
        let span = if !piece.outer_site.is_none() && piece.outer_site != self.wrapper {
            piece.outer_site
        } else if piece.site.is_none() || (is_verbatim(piece) && self.brings_line(range.start, piece.site)) {
            self.extended(written, &range)
        } else {
            piece.site
        };
        if span.is_none() { self.attribute } else { span }
    }

    /// The literal or expression that the start of `range` comes from; `Span::NONE` for a hole.
    pub fn origin(&self, range: Range<usize>) -> Span {
        let known = self.flat.segment_at(range.start).filter(|(_, piece)| piece.text().is_some());
        known.map_or(Span::NONE, |(held, piece)| piece.written_at(within(&held, &range)))
    }

    /// The source of `range`, if one file or heredoc holds it byte for byte, so that it can be edited there.
    pub fn verbatim(&self, range: Range<usize>) -> Option<Span> {
        let (held, piece) = self.flat.segment_at(range.start)?;
        let is_editable = is_verbatim(piece) && piece.site.is_none() && range.end <= held.end;
        is_editable.then(|| piece.written_at(within(&held, &range)))
    }

    /// Whether the line that holds `offset` starts inside the interpolation `site`.
    fn brings_line(&self, offset: usize, site: Span) -> bool {
        let start = memchr::memrchr(b'\n', &self.as_str().as_bytes()[..offset.min(self.as_str().len())]);
        self.flat.segment_at(start.map_or(0, |newline| newline + 1)).is_some_and(|(_, piece)| piece.site == site)
    }

    /// `first` carried on over the pieces of `range` that follow it directly in the source.
    fn extended(&self, first: Span, range: &Range<usize>) -> Span {
        self.overlapping(range.clone()).skip(1).fold(first, |span, (held, piece)| {
            let next = if piece.site.is_none() { piece.written_at(within(&held, range)) } else { piece.site };
            if next.file == span.file && next.start == span.end { span.to(next) } else { span }
        })
    }
}

fn is_verbatim(piece: &Piece) -> bool {
    piece.value.flags.contains(Flags::LITERAL) && piece.text().map(str::len) == Some(piece.value.origin.len())
}

/// The part of `range` that lies in `held`, counted from the start of `held`.
fn within(held: &Range<usize>, range: &Range<usize>) -> Range<usize> {
    let clamp = |offset: usize| offset.clamp(held.start, held.end) - held.start;
    clamp(range.start)..clamp(range.end.max(range.start))
}
