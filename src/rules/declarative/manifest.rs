//! Lets one rule serve `kubernetes_manifest`, which takes an object, and `kubectl_manifest`, which takes YAML.

use std::borrow::Cow;

use super::operands::decoded;
use crate::model::Resource;
use crate::rules::shared::embedded_yaml::EmbeddedYaml;
use crate::span::Span;
use crate::value::{Entry, Kind, Value};

/// `resource` as rules see it: a `kubectl_manifest` has its YAML as `manifest`, like a `kubernetes_manifest`.
pub(in crate::rules) fn as_judged(resource: &Resource) -> Cow<'_, Resource> {
    let body = resource.body.as_map().filter(|_| resource.is("kubectl_manifest"));
    let Some((body, text)) = body.and_then(|body| Some((body, body.entry("yaml_body")?))) else {
        return Cow::Borrowed(resource);
    };
    let decoded = decoded(&text.value, |_| EmbeddedYaml::manifest_of(resource));
    let manifest = Entry { key: "manifest".into(), span: text.span, value: spanning(&decoded, text.span) };
    let entries = body.entries.iter().cloned().chain([manifest]).collect();
    Cow::Owned(Resource { body: resource.body.with_kind(Kind::map(body.shape.clone(), entries)), ..resource.clone() })
}

/// A finding narrows only to what lies within its place so far, and a decoded collection is placed at its first
/// character. So each is given the whole `attribute` instead.
fn spanning(decoded: &Value, attribute: Span) -> Value {
    let widened = |entry: &Entry| Entry {
        span: if entry.value.children().next().is_some() { attribute } else { entry.span },
        ..entry.with_value(spanning(&entry.value, attribute))
    };
    let mut value = match &decoded.kind {
        Kind::Map(map) => decoded.with_kind(Kind::map(map.shape.clone(), map.entries.iter().map(widened).collect())),
        Kind::Seq(_) => decoded.map_children(|item| spanning(item, attribute)),
        _ => return decoded.clone(),
    };
    value.origin = attribute;
    value
}
