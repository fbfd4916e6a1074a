//! User-data whose way to a machine is out of sight: in the arguments of a module that cannot be read, in a resource
//! that the table of attributes lacks, in a `local_file` or a provisioner, or in an output of the root.
//!
//! It is judged like a file that stands alone: by what the text says of itself, and never by its size or encoding.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::decode::{Limited, peel};
use super::{Document, Format, Role, Text, mime, payloads, standalone, takes_user_data};
use crate::model::{Node, Resource, Root};
use crate::span::Span;
use crate::unchecked::{Unchecked, UncheckedKind};
use crate::value::{Encoding, Flags, Inside, Value};
use crate::workspace::{Files, Mode};

/// Providers name their arguments so, and modules the variables that they pass on to those.
const NAMES: [&str; 4] = ["custom_data", "user_data", "user_data_base64", "userdata"];

pub(crate) struct Loose<'a> {
    pub document: Document,
    /// The resource that holds it, if one does.
    pub owner: Option<&'a Resource>,
}

/// Each document under one of [`NAMES`] in a module call or resource, and each cloud-config under any other name.
pub(crate) fn loose_documents<'a>(files: &Files, root: &'a Root<'_>) -> Vec<Result<Loose<'a>, Unchecked>> {
    let mut found = Vec::new();
    let mut add = |owner: Option<&'a Resource>, is_named: bool, name: &str, value: &Value, span: Span| {
        let is_meant = is_named || starts_with_header(value);
        let all = match documents(files, name, value, span) {
            Ok(all) => all,
            Err(reason) => {
                return found.extend(is_meant.then(|| Err(Unchecked::new(UncheckedKind::Undecodable, span, reason))));
            }
        };
        for mut document in all.into_iter().filter(|document| is_meant || document.format == Format::CloudConfig) {
            if !is_named && is_unrendered(&document) {
                document.format = Format::Other;
            }
            found.push(Ok(Loose { document, owner }));
        }
    };
    for call in &root.unread_calls {
        each_text(Node::of(&call.arguments), "", &mut |name, value, span| {
            add(None, NAMES.contains(&name), name, value, span);
        });
    }
    for resource in root.all.iter().filter(|resource| may_hold_loose(resource) && holds_loose("", &resource.body)) {
        each_text(resource.node(), "", &mut |name, value, span| {
            if is_loose(name, value) {
                add(Some(resource), NAMES.contains(&name), &format!("{} {name}", resource.name), value, span);
            }
        });
    }
    each_text(Node::of(&root.outputs), "", &mut |name, value, span| {
        if starts_with_header(value) {
            add(None, false, name, value, span);
        }
    });
    drop_copies(files, root, &mut found);
    found
}

/// Whether what `resource` holds under `name` is judged as user-data, though the table of attributes lacks it.
pub(crate) fn is_loose_in(resource: &Resource, name: &str, value: &Value) -> bool {
    is_loose(name, value) && may_hold_loose(resource)
}

/// The old `template_file` resource holds a template, and not yet its result.
fn may_hold_loose(resource: &Resource) -> bool {
    resource.mode == Mode::Managed && resource.kind != "template_file" && !takes_user_data(resource)
}

/// A quick test that spares most resources from being read as nodes.
fn holds_loose(name: &str, value: &Value) -> bool {
    match (value.as_map(), value.as_seq()) {
        (Some(map), _) => map.entries.iter().any(|entry| holds_loose(&entry.key, &entry.value)),
        (_, Some(seq)) => seq.items.iter().any(|item| holds_loose(name, item)),
        _ => is_loose(name, value),
    }
}

fn is_loose(name: &str, value: &Value) -> bool {
    NAMES.contains(&name) || starts_with_header(value)
}

fn starts_with_header(value: &Value) -> bool {
    match (value.inside(), value.as_str()) {
        (Some(Inside::Encoded(Encoding::Base64 | Encoding::Base64Gzip, content)), _) => starts_with_header(content),
        (_, Some(text)) => text.trim_start().starts_with("#cloud-config"),
        (Some(Inside::Pieces(pieces)), None) => pieces.first().is_some_and(|piece| starts_with_header(&piece.value)),
        _ => false,
    }
}

/// Marks such as `{{ name }}` say that another tool is yet to render the text, so only its secrets can be judged.
fn is_unrendered(document: &Document) -> bool {
    document.text.as_str().contains("{{") && document.root().is_none()
}

/// A fault in an encoded structure is reported on the attribute that holds it, so each copy would repeat it.
fn drop_copies(files: &Files, root: &Root<'_>, found: &mut Vec<Result<Loose<'_>, Unchecked>>) {
    let origin = |document: &Document| Some(document.structure.as_ref()?.origin);
    let sent = LazyCell::new(|| -> FxHashSet<Span> {
        let payloads = root.all.iter().flat_map(|resource| payloads(files, root, resource));
        payloads.flat_map(|payload| payload.documents).filter_map(|document| origin(&document)).collect()
    });
    let mut first_places = FxHashMap::default();
    found.retain(|loose| {
        let Ok(Loose { document, .. }) = loose else { return true };
        let place = document.text.attribute;
        origin(document).is_none_or(|at| !sent.contains(&at) && *first_places.entry(at).or_insert(place) == place)
    });
}

fn each_text(node: Node<'_>, name: &str, visit: &mut impl FnMut(&str, &Value, Span)) {
    match node.value() {
        Some(value) if value.as_seq().is_some() => node.items().for_each(|item| each_text(item, name, visit)),
        Some(value) if value.as_str().is_some() || value.is_unknown() => visit(name, value, node.span),
        _ => node.entries().for_each(|(key, member)| each_text(member, key, visit)),
    }
}

fn documents(files: &Files, name: &str, value: &Value, span: Span) -> Limited<Vec<Document>> {
    let peeled = peel(Text::new(value.pieces(), span))?;
    // The parts of a `cloudinit_config` are checked with that block.
    if peeled.is_rendered_multipart {
        return Ok(Vec::new());
    }
    // Its receiver may yet render a file that it is given as it is.
    let raw = peeled.text.segments().find(|(_, piece)| piece.value.flags.contains(Flags::RAW_FILE));
    let is_template = |text: &str| text.contains("${") || text.contains("%{");
    let template = raw.and_then(|(_, piece)| files.get(piece.value.origin.file)).filter(|file| is_template(&file.text));
    if let Some(file) = template {
        return Ok(vec![standalone::document(&file)]);
    }
    Ok(match mime::split(&peeled.text)? {
        Some(parts) => parts.into_iter().map(|(part, text)| Document::new(text, Role::UserData, Some(part))).collect(),
        None => vec![standalone::typed(peeled.text, name)],
    })
}
