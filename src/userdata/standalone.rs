//! Cloud-config files that no Terraform expression reads.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Document, Format, Role, Text};
use crate::span::{FileId, Span};
use crate::unchecked::{Unchecked, UncheckedKind};
use crate::value::{Cause, Flags, Piece, Value};
use crate::workspace::{ReadError, SourceFile, Workspace, decode, file_name};

/// Enough for a header that follows a few lines of comments.
const PEEKED_BYTES: u64 = 1024;

/// The targets outside `read` that start with a cloud-config header, or with an attempt at one.
pub(crate) fn standalone_documents(
    workspace: &Workspace,
    read: &FxHashSet<FileId>,
) -> Vec<Result<Document, Unchecked>> {
    let is_candidate = |name: &str| name == "user-data" || [".yaml", ".yml", ".cfg"].iter().any(|e| name.ends_with(e));
    let paths: Vec<&Path> = workspace.files_named(is_candidate).filter(|path| workspace.is_target(path)).collect();
    let files = &workspace.files;
    let documents = paths.par_iter().filter_map(|path| {
        let file = match files.peek(path, PEEKED_BYTES).map(|start| is_cloud_config(&decode(start).0)) {
            Ok(true) => files.read(path),
            // Most YAML is something else, so only the name can tell that an unreadable file matters.
            Err(error) if error != ReadError::Missing && is_named_as_user_data(path) => Err(error),
            _ => return None,
        };
        match file {
            Ok(file) if read.contains(&file.id) => None,
            Ok(file) => Some(Ok(document(&file))),
            Err(error) => Some(Err(Unchecked::new(
                UncheckedKind::Unreadable,
                files.name(path),
                format!("cloud-config cannot be read: {error}"),
            ))),
        }
    });
    documents.collect()
}

fn is_named_as_user_data(path: &Path) -> bool {
    let name = file_name(path).to_ascii_lowercase().replace(['-', '_'], "");
    ["userdata", "cloudconfig", "cloudinit"].iter().any(|word| name.contains(word))
}

pub(super) fn document(file: &SourceFile) -> Document {
    typed(with_holes(file), file.name())
}

/// The document in `text`, of which only its `name` says what it is for.
pub(super) fn typed(text: Text, name: &str) -> Document {
    let document = Document::new(text, Role::UserData, None);
    match apparent_role(&document, name) {
        Role::UserData => document,
        role => Document::new(document.text, role, None),
    }
}

/// Many write the header above network configuration and meta-data too, where it is only a comment.
pub(super) fn apparent_role(document: &Document, name: &str) -> Role {
    let has_any = |keys: &[&str]| document.root().is_some_and(|root| keys.iter().any(|key| root.get(key).is_some()));
    let name = name.to_ascii_lowercase();
    if name.contains("network") && has_any(&["network", "ethernets", "config"]) {
        Role::NetworkConfig
    } else if name.contains("meta") && has_any(&["instance-id", "local-hostname"]) {
        Role::Opaque
    } else {
        Role::UserData
    }
}

fn is_cloud_config(start: &str) -> bool {
    let mut first_lines = start.lines().filter(|line| !line.trim().is_empty()).take(5);
    match Format::of(start) {
        Format::CloudConfig => true,
        Format::Headerless | Format::Jinja => first_lines.any(|line| line.contains('#') && is_header_attempt(line)),
        _ => false,
    }
}

/// Whether `line` holds nothing but some spelling of `#cloud-config`.
pub(crate) fn is_header_attempt(line: &str) -> bool {
    let word = line.trim_matches(|c: char| !c.is_alphanumeric() && c != '_').to_ascii_lowercase();
    let rest = word.strip_prefix("cloud").map(|rest| rest.strip_prefix(['-', '_', ' ']).unwrap_or(rest));
    matches!(rest, Some("config" | "init"))
}

/// The file may be a template that something else renders, so each `${…}` and `%{…}` is a hole.
pub(super) fn with_holes(file: &SourceFile) -> Text {
    let text = file.text.as_str();
    let mut pieces = Vec::new();
    let (mut done, mut open_directives) = (0, 0_usize);
    // Text between two directives is there only under a condition.
    let literal = |start: usize, end: usize, open_directives: usize| {
        let flags = if open_directives > 0 { Flags::LITERAL | Flags::DIRECTIVE } else { Flags::LITERAL };
        Piece::new(Value::string(&text[start..end], Span::new(file.id, start, end)).with_flags(flags))
    };
    for brace in memchr::memchr_iter(b'{', text.as_bytes()) {
        if brace <= done || !text[..brace].ends_with(['$', '%']) {
            continue;
        }
        let (start, end) = (brace - 1, closing_brace(text, brace));
        if !text[..end].ends_with('}') {
            break;
        }
        pieces.push(literal(done, start, open_directives));
        let inner = text[brace + 1..end].trim_start_matches(['~', ' ']);
        let keyword = inner.split(|c: char| !c.is_ascii_alphabetic() && c != '_').next();
        let mut flags = Flags::DIRECTIVE;
        match keyword.filter(|_| text[start..].starts_with('%')) {
            Some("if" | "for") => open_directives += 1,
            Some("endif" | "endfor") => open_directives = open_directives.saturating_sub(1),
            Some("else") => {}
            _ => flags = Flags::empty(),
        }
        let cause = Cause::because("nothing in sight renders this template");
        pieces.push(Piece::new(Value::unknown(cause, Span::new(file.id, start, end)).with_flags(flags)));
        done = end;
    }
    pieces.push(literal(done, text.len(), open_directives));
    Text::new(pieces, Span::start_of(file.id))
}

/// The offset after the brace that closes the one at `open`, or the end of the text.
fn closing_brace(text: &str, open: usize) -> usize {
    let mut depth = 0_usize;
    let closing = text.bytes().skip(open).position(|byte| {
        depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
        depth == 0
    });
    closing.map_or(text.len(), |length| open + length + 1)
}
