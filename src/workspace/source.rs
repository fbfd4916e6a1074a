//! The text of one file, parsed at most once, and the way from offsets to lines.

use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

use crate::span::{FileId, Span};
use crate::syntax::{self, Document, Expr, Recovered, SyntaxError};
use crate::value::Outcome;

pub(crate) struct SourceFile {
    pub id: FileId,
    /// Absolute, with symlinks resolved.
    pub path: PathBuf,
    /// The content, BOM included; empty if it is withheld. The values that `file` gives share it.
    pub text: SmolStr,
    is_withheld: bool,
    is_installed: bool,
    pub encoding: TextEncoding,
    line_starts: OnceLock<Vec<u32>>,
    document: OnceLock<Result<Arc<Document>, SyntaxError>>,
    recovered: OnceLock<Option<Recovered>>,
    template: OnceLock<Result<Expr, SyntaxError>>,
    /// What `yamldecode` and `jsondecode` make of the whole file, which the evaluator works out once for all roots.
    pub decoded: [OnceLock<Option<Outcome>>; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TextEncoding {
    Utf8,
    /// These bytes, each with its offset, are not UTF-8. Each reads as `?`, so offsets are still those on disk.
    Mixed(Vec<(u32, u8)>),
    /// Decoded from UTF-16: offsets are not those on disk.
    Utf16,
}

/// The folder in the cache that holds all that is fetched.
pub(crate) const CACHE_FOLDER: &str = ".terravet-modules";

/// Whether `path` is in somebody else's code, which a tool has put there.
pub(super) fn is_installed(path: &Path) -> bool {
    let is_tool_folder = |part: &OsStr| [".terraform", ".terragrunt-cache", CACHE_FOLDER].iter().any(|it| part == *it);
    path.to_str().is_none_or(|it| it.contains(".terra")) && path.iter().any(is_tool_folder)
}

pub(crate) fn decode(bytes: Vec<u8>) -> (String, TextEncoding) {
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&bytes).filter(|(e, _)| *e != encoding_rs::UTF_8) {
        return (encoding.decode(&bytes).0.into_owned(), TextEncoding::Utf16);
    }
    let bytes = match String::from_utf8(bytes) {
        Ok(text) => return (text, TextEncoding::Utf8),
        Err(error) => error.into_bytes(),
    };
    let mut text = String::with_capacity(bytes.len());
    let mut invalid = Vec::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            invalid.push((text.len() as u32, byte));
            text.push('?');
        }
    }
    (text, TextEncoding::Mixed(invalid))
}

impl SourceFile {
    pub fn new(id: FileId, path: PathBuf, text: String, encoding: TextEncoding) -> SourceFile {
        let (line_starts, document, recovered, template, decoded) = Default::default();
        SourceFile {
            is_installed: is_installed(&path),
            id,
            path,
            text: text.into(),
            encoding,
            is_withheld: false,
            line_starts,
            document,
            recovered,
            template,
            decoded,
        }
    }

    /// A file that is only named, since its content is not read or must never be shown, such as a plan.
    pub fn withheld(id: FileId, path: PathBuf) -> SourceFile {
        SourceFile { is_withheld: true, ..SourceFile::new(id, path, String::new(), TextEncoding::Utf8) }
    }

    pub fn is_installed(&self) -> bool {
        self.is_installed
    }

    /// Whether `terravet fetch` has put it here.
    pub fn is_fetched(&self) -> bool {
        self.is_installed && self.path.iter().any(|part| part == CACHE_FOLDER)
    }

    pub fn is_withheld(&self) -> bool {
        self.is_withheld
    }

    /// The last part of the path; `""` if that is not UTF-8.
    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn span(&self) -> Span {
        Span::new(self.id, 0, self.text.len())
    }

    /// The text of `span`; `""` if the file does not hold it.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The content as it was read, unless the file is UTF-16.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.text.as_bytes().to_vec();
        if let TextEncoding::Mixed(invalid) = &self.encoding {
            invalid.iter().for_each(|&(offset, byte)| bytes[offset as usize] = byte);
        }
        bytes
    }

    /// Whether this is no text at all, such as an encrypted file.
    pub fn is_binary(&self) -> bool {
        memchr::memchr(0, &self.text.as_bytes()[..self.text.len().min(8000)]).is_some()
    }

    /// The file as HCL, or as JSON syntax if its name says so.
    pub fn document(&self) -> Result<&Arc<Document>, &SyntaxError> {
        self.document.get_or_init(|| self.parse().map(Arc::new)).as_ref()
    }

    /// The file as HCL, if it has been read as such.
    pub fn parsed(&self) -> Option<&Arc<Document>> {
        self.document.get()?.as_ref().ok()
    }

    /// What is left of a configuration file in native syntax that does not parse.
    pub(super) fn recover(&self) -> Option<&Recovered> {
        let can_recover = || {
            self.document().is_err_and(|error| !error.is_limit) && !self.name().ends_with(".json") && !self.is_binary()
        };
        let recover = || syntax::recover(self.id, &self.text).filter(|found| !found.errors.is_empty());
        self.recovered.get_or_init(|| can_recover().then(recover).flatten()).as_ref()
    }

    /// The file as HCL, or as much of a broken configuration file as can be read.
    pub fn readable(&self) -> Option<&Arc<Document>> {
        self.parsed().or_else(|| Some(&self.recovered.get()?.as_ref()?.document))
    }

    /// The file as `templatefile` reads it.
    pub fn template(&self) -> Result<&Expr, &SyntaxError> {
        self.template.get_or_init(|| syntax::parse_template(self.id, &self.text)).as_ref()
    }

    fn parse(&self) -> Result<Document, SyntaxError> {
        let document = match self.name().strip_suffix(".json") {
            Some(stem) if stem.ends_with(".tf") || stem.ends_with(".tofu") => syntax::parse_json(self.id, &self.text),
            Some(stem) if stem.ends_with(".hcl") => syntax::parse_json_terragrunt(self.id, &self.text),
            Some(_) => syntax::parse_json_values(self.id, &self.text),
            None => syntax::parse(self.id, &self.text),
        };
        if document.is_err() && self.is_binary() {
            return Err(self.encoding_error(0, "the file is binary, not text", "decrypt it, or give it another name"));
        }
        let document = document?;
        // Terraform lets any byte pass in a comment, and nowhere else.
        let in_comment = |offset: u32| {
            let next = document.comments.partition_point(|comment| comment.end <= offset);
            document.comments.get(next).is_some_and(|comment| comment.start <= offset)
        };
        match &self.encoding {
            TextEncoding::Mixed(invalid) if let Some(&(offset, _)) = invalid.iter().find(|it| !in_comment(it.0)) => {
                Err(self.encoding_error(offset as usize, "this byte is not valid UTF-8", "save the file as UTF-8"))
            }
            _ => Ok(document),
        }
    }

    pub(super) fn encoding_error(&self, offset: usize, message: &str, help: &str) -> SyntaxError {
        let span = Span::new(self.id, offset, offset);
        SyntaxError { span, message: message.into(), help: Some(help.into()), is_limit: false }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let first = if self.text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
            let later = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|offset| offset + 1);
            std::iter::once(first).chain(later).map(|offset| offset as u32).collect()
        })
    }

    /// The number of lines, counting the empty one after a final line feed.
    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    /// The line, from 1, that holds `offset`.
    pub fn line_of(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset).max(1)
    }

    /// The bytes of line `line`, without its line end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let start = starts.get(line.wrapping_sub(1)).map_or(self.text.len(), |&start| start as usize);
        let end = starts.get(line).map_or(self.text.len(), |&next| next as usize - 1);
        start..end - usize::from(self.text[start..end].ends_with('\r'))
    }

    pub fn line(&self, line: usize) -> &str {
        &self.text[self.line_range(line)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(bytes: &[u8]) -> SourceFile {
        let (text, encoding) = decode(bytes.to_vec());
        SourceFile::new(FileId(0), "main.tf".into(), text, encoding)
    }

    #[test]
    fn lines_leave_out_the_bom_and_line_ends() {
        let file = file("\u{feff}é = 1\r\nb = 2".as_bytes());
        assert_eq!((file.line(1), file.line(2), file.line(3)), ("é = 1", "b = 2", ""));
    }

    #[test]
    fn a_latin1_byte_passes_in_a_comment_but_not_in_a_string() {
        assert!(file(b"# caf\xe9\na = 1\n").document().is_ok());
        assert_eq!(file(b"a = \"caf\xe9\"\n").document().unwrap_err().span.start, 8);
    }
}
