//! The cursor that the grammar runs on: position, whitespace, comments, names, brackets and limits.
//! It only moves forward, which keeps parsing linear and records each comment once.

use std::mem;

use memchr::{memchr, memmem};

use super::error::{Parsed, describe};
use super::{Attribute, Expr, MAX_CHAIN, MAX_NESTING, MAX_NODES, Step, SyntaxError};
use crate::span::{FileId, Span};

/// The innermost open bracket.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    /// Equal to `end` outside all brackets.
    start: usize,
    end: usize,
    pub ignores_newlines: bool,
}

pub(super) struct Parser<'a> {
    pub file: FileId,
    pub text: &'a str,
    pub pos: usize,
    /// If `text` is not the file's own, the file offset of each of its bytes and of its end.
    pub offsets: Option<&'a [u32]>,
    pub raw_heredocs: bool,
    pub comments: Vec<Span>,
    pub bracket: Bracket,
    pub depth: usize,
    /// The longest run of stacked operators in what the current `chain` call has parsed.
    links: usize,
    nodes: usize,
    pub pending: Pending,
}

/// The items of the lists that are open, innermost last. Each list is split off when it ends, so that it takes no
/// more memory than it needs.
#[derive(Default)]
pub(super) struct Pending {
    pub attributes: Vec<Attribute>,
    pub exprs: Vec<Expr>,
    pub pairs: Vec<(Expr, Expr)>,
    pub steps: Vec<Step>,
}

/// The length of the byte order mark that `text` starts with, if any.
pub(super) fn bom_len(text: &str) -> usize {
    if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }
}

/// Whether `text` is one name.
pub(crate) fn is_identifier(text: &str) -> bool {
    Parser::new(Span::NONE.file, text).take_name() == Some(text)
}

const IS_ASCII_NAME_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        byte += 1;
    }
    table
};

impl<'a> Parser<'a> {
    pub fn new(file: FileId, text: &'a str) -> Parser<'a> {
        Parser {
            file,
            text,
            pos: bom_len(text),
            offsets: None,
            raw_heredocs: false,
            comments: Vec::new(),
            bracket: Bracket { start: 0, end: 0, ignores_newlines: false },
            depth: 0,
            links: 0,
            nodes: 0,
            pending: Pending::default(),
        }
    }

    /// Goes on at the top level after an error. The count of nodes stays, so the limit holds for the whole file.
    pub fn restart_at(&mut self, pos: usize) {
        *self = Parser { pos, nodes: self.nodes, ..Parser::new(self.file, self.text) };
    }

    #[inline]
    pub fn span(&self, start: usize, end: usize) -> Span {
        match self.offsets {
            None => Span::new(self.file, start, end),
            Some(offsets) => Span { file: self.file, start: offsets[start], end: offsets[end] },
        }
    }

    #[inline]
    pub fn span_from(&self, start: usize) -> Span {
        self.span(start, self.pos)
    }

    /// The byte `ahead` of the cursor, or 0 past the end.
    #[inline]
    pub fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.pos + ahead).copied().unwrap_or(0)
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.pos..]
    }

    #[inline]
    pub fn at_end(&self) -> bool {
        self.pos >= self.text.len()
    }

    /// Moves to the next token and gives its first byte: `\n` for either line ending, 0 at the end.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        self.skip_blanks(self.bracket.ignores_newlines)
    }

    #[inline]
    pub fn peek_past_newlines(&mut self) -> u8 {
        self.skip_blanks(true)
    }

    #[inline]
    fn skip_blanks(&mut self, newlines_too: bool) -> u8 {
        // Most calls find the cursor where an earlier one left it.
        match self.byte(0) {
            b' ' | b'\t' | b'\r' | b'#' | b'/' => self.skip_some_blanks(newlines_too),
            b'\n' if newlines_too => self.skip_some_blanks(true),
            byte => byte,
        }
    }

    fn skip_some_blanks(&mut self, newlines_too: bool) -> u8 {
        loop {
            match self.byte(0) {
                b' ' | b'\t' => self.pos += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count(),
                b'\n' if newlines_too => self.pos += 1,
                b'\r' if self.byte(1) == b'\n' => {
                    if !newlines_too {
                        return b'\n';
                    }
                    self.pos += 2;
                }
                byte @ (b'#' | b'/') => {
                    if !self.skip_comment() {
                        return byte;
                    }
                }
                byte => return byte,
            }
        }
    }

    /// An unclosed `/*` stays where it is. No rule accepts it, so `expected` gets to report it.
    fn skip_comment(&mut self) -> bool {
        let rest = self.rest();
        let len = match rest {
            [b'#', ..] | [b'/', b'/', ..] => match memchr(b'\n', rest) {
                Some(end) => end - usize::from(rest[end - 1] == b'\r'),
                None => rest.len(),
            },
            [b'/', b'*', inside @ ..] => match memmem::find(inside, b"*/") {
                Some(end) => end + "/**/".len(),
                None => return false,
            },
            _ => return false,
        };
        self.comments.push(self.span(self.pos, self.pos + len));
        self.pos += len;
        true
    }

    /// Takes `symbol` if it comes next.
    #[inline]
    pub fn eat(&mut self, symbol: &str) -> bool {
        self.peek();
        let found = self.rest().starts_with(symbol.as_bytes());
        if found {
            self.pos += symbol.len();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, symbol: &str, what: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(what)) }
    }

    /// The identifier right at the cursor, or `""`.
    #[inline]
    fn name_here(&self) -> &'a str {
        let rest = self.rest();
        if matches!(self.byte(0), b'0'..=b'9' | b'-') {
            return "";
        }
        let mut len = rest.iter().take_while(|&&byte| IS_ASCII_NAME_BYTE[usize::from(byte)]).count();
        if rest.get(len).is_some_and(|byte| !byte.is_ascii()) {
            for c in self.text[self.pos + len..].chars() {
                let fits = match len {
                    0 => unicode_ident::is_xid_start(c),
                    _ => c == '-' || unicode_ident::is_xid_continue(c),
                };
                if !fits {
                    break;
                }
                len += c.len_utf8();
            }
        }
        &self.text[self.pos..self.pos + len]
    }

    /// Takes the identifier right at the cursor.
    #[inline]
    pub fn take_name(&mut self) -> Option<&'a str> {
        let name = self.name_here();
        self.pos += name.len();
        (!name.is_empty()).then_some(name)
    }

    #[inline]
    pub fn expect_name(&mut self, what: &str) -> Parsed<&'a str> {
        self.peek();
        self.take_name().ok_or_else(|| self.expected(what))
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.peek() == keyword.as_bytes()[0] && self.name_here() == keyword;
        if found {
            self.pos += keyword.len();
        }
        found
    }

    /// Takes an opening bracket of `len` bytes. The caller restores the returned outer bracket.
    #[inline]
    pub fn open(&mut self, len: usize, ignores_newlines: bool) -> Bracket {
        let start = self.pos;
        self.pos += len;
        mem::replace(&mut self.bracket, Bracket { start, end: self.pos, ignores_newlines })
    }

    #[inline]
    pub fn close(&mut self, outer: Bracket, symbol: &str, what: &str) -> Parsed<()> {
        self.expect(symbol, what)?;
        self.bracket = outer;
        Ok(())
    }

    /// Counts one more node. The tree of a dense file is many times the size of its text.
    #[inline]
    pub fn count_node(&mut self) -> Parsed<()> {
        self.nodes += 1;
        if self.nodes > MAX_NODES { Err(SyntaxError::too_many(self.span_from(self.pos))) } else { Ok(()) }
    }

    /// Goes one level deeper. The caller lowers `depth` again.
    #[inline]
    pub fn descend(&mut self) -> Parsed<()> {
        self.count_node()?;
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(SyntaxError::too_deep(self.span_from(self.pos))) } else { Ok(()) }
    }

    /// Runs a rule that may stack operators on what it has parsed. Such a tree grows at its root,
    /// without recursion, so `depth` does not see it.
    #[inline]
    pub fn chain<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let siblings = mem::take(&mut self.links);
        let result = rule(self);
        self.links = self.links.max(siblings);
        result
    }

    /// Counts one more operator on top of all that the current `chain` call has parsed.
    #[inline]
    pub fn link(&mut self, span: Span) -> Parsed<()> {
        self.count_node()?;
        self.links += 1;
        if self.links > MAX_CHAIN { Err(SyntaxError::too_long(span)) } else { Ok(()) }
    }

    #[cold]
    pub fn unclosed_bracket(&self) -> Box<SyntaxError> {
        let Bracket { start, end, .. } = self.bracket;
        SyntaxError::at(self.span(start, end), format!("`{}` is never closed", &self.text[start..end]))
    }

    /// The error for finding something other than `what` at the cursor.
    #[cold]
    pub fn expected(&self, what: &str) -> Box<SyntaxError> {
        let rest = &self.text[self.pos..];
        if rest.starts_with("/*") {
            return SyntaxError::at(self.span(self.pos, self.pos + 2), "`/*` is never closed");
        }
        if rest.is_empty() && self.bracket.start != self.bracket.end {
            return self.unclosed_bracket();
        }
        let (found, len) = describe(rest);
        let len = len.max(self.name_here().len());
        let error = SyntaxError::at(self.span(self.pos, self.pos + len), format!("expected {what}, found {found}"));
        match rest.chars().next() {
            Some('\'' | '`' | '‘' | '’' | '“' | '”') => error.with_help("write strings in plain double quotes"),
            Some(';') => error.with_help("put each attribute on a line of its own"),
            Some('$') if rest.starts_with("${") => error.with_help("outside a string, leave out `${` and `}`"),
            _ => error,
        }
    }
}
