//! Hides secrets: by where they are written, by their value, and by what a line looks like.
//!
//! Nothing is prepared until the first text is printed, so a clean run pays nothing.

mod doubt;
mod forms;
mod index;
mod known;
mod ranges;
mod suspects;
mod withheld;

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub(crate) use known::Secrets;
pub(crate) use ranges::HIDDEN;
pub(crate) use withheld::Withheld;

use super::values::is_harmless;
use super::{blobs, find_in_script};
use crate::limits;
use crate::lines::{lines, shifted};
use crate::span::{FileId, Span};
use crate::value::{Flags, Kind, Value};
use doubt::Doubt;
use index::{Index, Setting};
use ranges::{Ranges, merged, overlapping, replaced};

/// The one filter between scanned text and any output.
pub(crate) struct Mask {
    index: Index,
    /// By line, or by whole file; the length tells a fixed file from its original.
    answers: Mutex<FxHashMap<(Question, usize), Arc<Ranges>>>,
    /// Many findings say the same, or name the same instances. Most texts hold no secret, and have no second form.
    messages: Mutex<FxHashMap<Box<str>, Option<Box<str>>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    File(FileId),
    Line(Span),
}

impl Mask {
    pub fn new(secrets: Secrets) -> Mask {
        Mask { index: Index::new(secrets), answers: Mutex::default(), messages: Mutex::default() }
    }

    /// A message, help text, address or error with its secrets hidden.
    pub fn text(&self, text: &str) -> String {
        let messages = || self.messages.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shown) = messages().get(text) {
            return shown.as_deref().unwrap_or(text).to_owned();
        }
        let shown = self.message(text, |_| false);
        messages().insert(text.into(), (shown != text).then(|| shown.as_str().into()));
        shown
    }

    /// Like [`Mask::text`] for a message about `place` in the file `source`. It quotes nothing that is hidden there,
    /// such as a password that lacks its quotes and so is taken for a name.
    pub fn text_about(&self, text: &str, source: &str, place: Span) -> String {
        const REACH: usize = 256;
        let at = source.floor_char_boundary(place.start as usize);
        let (from, to) = (source.ceil_char_boundary(at.saturating_sub(REACH)), source.floor_char_boundary(at + REACH));
        let start = source[from..at].rfind('\n').map_or(from, |newline| from + newline + 1);
        let line = source[start..to].lines().next().unwrap_or_default();
        let hidden = std::cell::LazyCell::new(|| merged(suspects::in_line(line)));
        let is_withheld = |quoted: &str| {
            let is_hidden = |(at, _): (usize, &str)| !overlapping(&hidden, at..at + quoted.len()).is_empty();
            let is_telling = quoted.contains(char::is_alphanumeric) && quoted.len() > 2 && line.contains(quoted);
            is_telling && line.match_indices(quoted).all(is_hidden)
        };
        match text.split('`').skip(1).step_by(2).any(is_withheld) {
            true => self.message(text, is_withheld),
            false => self.text(text),
        }
    }

    fn message(&self, text: &str, is_withheld: impl Fn(&str) -> bool) -> String {
        let mut hidden = self.index.find(text, Setting::Prose);
        hidden.extend(self.secret_blobs(text, 0));
        let mut start = 0;
        for (position, part) in text.split('`').enumerate() {
            let mut found: Ranges = find_in_script(part).into_iter().map(|hit| hit.range).collect();
            found.extend(forms::in_addresses(part));
            if position % 2 == 1 {
                found.extend(self.index.find(part, Setting::Code));
                found.extend((self.index.is_quoted(part) || is_withheld(part)).then_some(0..part.len()));
            }
            hidden.extend(found.into_iter().map(|range| shifted(range, start)));
            start += part.len() + 1;
        }
        let with_quotes = |range: Range<usize>| match text[..range.start].ends_with('`') {
            true if text[range.end..].starts_with('`') => range.start - 1..range.end + 1,
            _ => range,
        };
        replaced(text, merged(merged(hidden).into_iter().map(with_quotes).collect()))
    }

    /// A line of source text from a file that this run has not read, with the known secrets hidden.
    pub fn line(&self, line: &str) -> String {
        replaced(line, merged(self.known(line, 0)))
    }

    /// The sorted, disjoint parts of the bytes `line` of `text` that must not be shown.
    /// `text` is the whole content of the file that `line` is a span of.
    pub fn hidden(&self, text: &str, line: Span) -> Vec<Range<usize>> {
        let Some(content) = text.get(line.range()) else { return vec![line.range()] };
        let in_file = self.answer(Question::File(line.file), text, || {
            let written = self.index.written_in(Span::new(line.file, 0, text.len()));
            let blobs = blobs::wrapped(text).into_iter().filter(|blob| self.is_secret_blob(&text[blob.clone()], 0));
            let written = written.iter().map(|range| inside_quotes(text, range));
            written.chain(blobs).chain(suspects::across_lines(text)).collect()
        });
        let in_line = self.answer(Question::Line(line), text, || {
            let Range { start, end } = line.range();
            let seen =
                self.known(content, 0).into_iter().chain(suspects::in_line(content)).chain(forms::jumbles(content));
            (overlapping(&in_file, start..end).iter())
                .map(|range| range.start.max(start)..range.end.min(end))
                .chain(seen.map(|range| shifted(range, start)))
                .collect()
        });
        Ranges::clone(&in_line)
    }

    /// `value` with a flow from each part that holds a secret, so that what is computed from it is withheld too.
    pub fn concealed(&self, value: &Value) -> Value {
        self.conceal(value, "")
    }

    /// [`Mask::concealed`] for the value of something called `name`.
    pub fn conceal(&self, value: &Value, name: &str) -> Value {
        let is_secret = match &value.kind {
            Kind::Map(map) => {
                let entries = map.entries.iter().map(|entry| entry.with_value(self.conceal(&entry.value, &entry.key)));
                return value.with_kind(Kind::map(map.shape.clone(), entries.collect()));
            }
            Kind::Seq(_) => return value.map_children(|item| self.conceal(item, name)),
            Kind::String(text) => {
                let is_written = |part: &Value| {
                    part.flags.intersects(Flags::LITERAL | Flags::RAW_FILE)
                        && !self.index.written_in(part.origin).is_empty()
                };
                value.pieces().iter().any(|piece| is_written(&piece.value))
                    || (!matches!(text.as_str(), "" | "true" | "false")
                        && Doubt::of(name).is_some_and(|doubt| doubt.covers(text)))
                    || self.holds_secret(text, 0, |suspect| !is_harmless(suspect))
            }
            Kind::Number(_) => super::strength(name) == Some(super::Strength::Strong),
            Kind::Null(_) | Kind::Bool(_) | Kind::Unknown(_) => false,
        };
        if is_secret { value.clone().flowing_from(name, value.origin) } else { value.clone() }
    }

    fn answer(&self, question: Question, text: &str, find: impl FnOnce() -> Ranges) -> Arc<Ranges> {
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = answers().get(&(question, text.len())) {
            return known.clone();
        }
        let found = Arc::new(merged(find()));
        answers().insert((question, text.len()), found.clone());
        found
    }

    /// The known secrets in `code`, and the blobs that hold any secret.
    fn known(&self, code: &str, depth: usize) -> Ranges {
        let mut found = self.index.find(code, Setting::Code);
        found.extend(self.secret_blobs(code, depth));
        found
    }

    fn secret_blobs(&self, text: &str, depth: usize) -> impl Iterator<Item = Range<usize>> {
        blobs::runs(text).filter(move |run| self.is_secret_blob(&text[run.clone()], depth))
    }

    fn is_secret_blob(&self, blob: &str, depth: usize) -> bool {
        depth >= limits::ENCODING_LAYERS
            || blobs::conceals(blob, |content| {
                self.index.contains(content.trim()) || self.holds_secret(content, depth + 1, |_| true)
            })
    }

    /// What is only suspected must also pass `counts`.
    fn holds_secret(&self, text: &str, depth: usize, counts: fn(&str) -> bool) -> bool {
        let in_line = |(_, line): (usize, &str)| suspects::in_line(line).into_iter().any(|range| counts(&line[range]));
        !self.known(text, depth).is_empty()
            || lines(text).any(in_line)
            || suspects::across_lines(text).into_iter().any(|range| counts(&text[range]))
            || !super::find_shapes(text).is_empty()
            || blobs::wrapped(text).into_iter().any(|blob| self.is_secret_blob(&text[blob], depth))
    }
}

/// The range without the quotes around it, which tell nothing.
fn inside_quotes(text: &str, range: &Range<usize>) -> Range<usize> {
    match text.as_bytes().get(range.clone()) {
        Some([b'"', .., b'"']) => range.start + 1..range.end - 1,
        _ => range.clone(),
    }
}

#[cfg(test)]
mod tests;
