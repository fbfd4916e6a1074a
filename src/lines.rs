//! Works through a text line by line without losing track of offsets.

use std::ops::Range;

/// Each line without its line end, and the offset at which it starts.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some((start, line.trim_end_matches(['\n', '\r'])))
    })
}

/// Each character that is neither printable ASCII nor a tab or a line end, with its offset.
pub(crate) fn unusual_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    const STRIDE: usize = 32;
    let is_unusual = |byte: u8| !matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
    // Without a branch for each byte, the compiler tests a whole stride at once.
    let strides = text.as_bytes().chunks(STRIDE).enumerate();
    let marked = strides.filter(move |(_, bytes)| bytes.iter().fold(false, |found, &byte| found | is_unusual(byte)));
    let offsets = marked.flat_map(|(number, bytes)| (number * STRIDE..).zip(bytes));
    offsets
        .filter(move |(_, byte)| is_unusual(**byte))
        .filter_map(|(at, _)| Some((at, text.get(at..)?.chars().next()?)))
}

/// The number of bytes of white space that `line` starts with.
pub(crate) fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// `range`, which was counted from `start`, counted from the beginning.
pub(crate) fn shifted(range: Range<usize>, start: usize) -> Range<usize> {
    start + range.start..start + range.end
}
