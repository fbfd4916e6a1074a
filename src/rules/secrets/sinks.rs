//! Finds the places in a block's arguments that are meant for a secret, at any depth and through encodings.

use super::documents::{NAMING_KEYS, json_text, yaml_text};
use crate::functions::decode_partly;
use crate::model::{Node, Resource};
use crate::rules::shared::embedded_yaml::EmbeddedYaml;
use crate::secrets::{self, Secrets, Strength};
use crate::span::Span;
use crate::syntax::Block;
use crate::value::{Encoding, Flags, Inside, Kind, Value};

/// A single value, known or not.
pub(super) struct Leaf<'a> {
    pub node: Node<'a>,
    pub value: &'a Value,
    /// Its key, or the `name` beside it.
    pub name: &'a str,
    /// `None` unless it is meant for a secret.
    pub strength: Option<Strength>,
    pub purpose: Purpose,
    /// The keys that lead to it, without indexes.
    pub path: &'a [&'a str],
}

/// What the place of a value says about it, and about everything in it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    #[default]
    Unstated,
    /// Its author keeps it out of sight, so it is masked even if it is no credential.
    Confidential,
    /// Ciphertext, or the name of a secret to read: it is meant to be committed.
    Public,
}

impl Leaf<'_> {
    /// The text, if it is a secret for what its name says.
    pub fn secret(&self) -> Option<&str> {
        let strength = self.strength?;
        self.value.as_str().filter(|text| secrets::is_secret(strength, self.name, text))
    }

    /// Whether it only fills its place in `block` until somebody sets the real value outside Terraform.
    pub fn is_seed_in(&self, block: &Block) -> bool {
        self.secret().is_some_and(secrets::is_seed) && Resource::block_ignores_changes(block, self.path)
    }

    /// Hides it if its place is confidential.
    pub fn hide_if_confidential(&self, known: &mut Secrets) {
        if self.purpose == Purpose::Confidential {
            known.add_marked(&self.value.clone().sensitive());
        }
    }
}

/// What a block's type says about one of its arguments, beyond the argument's name.
#[derive(Clone, Copy)]
pub(super) enum Role {
    ByName,
    Secret(Strength),
    /// Its name misleads.
    Ordinary,
    For(Purpose),
    /// It is YAML, whose keys tell.
    Yaml,
    /// It is somebody else's to judge.
    Skipped,
}

/// Gives the role of the argument at a path, which leaves out indexes.
pub(super) type Roles<'a> = &'a dyn Fn(&[&str]) -> Role;

#[derive(Clone, Copy, Default)]
struct Label<'a> {
    name: &'a str,
    strength: Option<Strength>,
    purpose: Purpose,
    is_descriptive: bool,
    is_yaml: bool,
    /// The text that it was decoded from.
    document: Option<Span>,
}

/// Visits every single value in `node`.
pub(super) fn leaves(node: Node<'_>, roles: Roles<'_>, visit: &mut dyn FnMut(Leaf<'_>)) {
    Walk { roles, visit }.value(node, &mut Vec::new(), Label::default());
}

/// Like [`leaves`], for the value of one variable or argument.
pub(super) fn named_leaves(node: Node<'_>, name: &str, strength: Option<Strength>, visit: &mut dyn FnMut(Leaf<'_>)) {
    let label = Label { name, strength, is_descriptive: is_descriptive(name), ..Label::default() };
    Walk { roles: &|_| Role::ByName, visit }.value(node, &mut Vec::new(), label);
}

/// Free text, in which a key proves nothing.
fn is_descriptive(key: &str) -> bool {
    let last_word = &key[key.bytes().rposition(|byte| byte == b'_').map_or(0, |at| at + 1)..];
    matches!(last_word, "tag" | "tags" | "labels" | "annotations" | "description" | "keepers")
}

struct Walk<'w> {
    roles: Roles<'w>,
    visit: &'w mut dyn FnMut(Leaf<'_>),
}

impl Walk<'_> {
    fn value<'a>(&mut self, mut node: Node<'a>, path: &mut Vec<&'a str>, label: Label<'a>) {
        let Some(value) = node.value() else { return };
        match (&value.kind, value.inside()) {
            (Kind::Bool(_) | Kind::Number(_), _) => {}
            (Kind::Seq(_), _) => node.items().for_each(|item| self.value(item, path, label)),
            (Kind::Map(_), _) => self.members(node, value, path, label),
            (_, Some(Inside::Encoded(encoding, content))) => {
                let is_document = matches!(encoding, Encoding::Json | Encoding::Yaml) && content.as_str().is_none();
                let label = if is_document { Label { strength: None, ..label } } else { label };
                self.value(node.holding(content), path, label);
            }
            _ => {
                let document = json_text(value).or_else(|| label.is_yaml.then(|| yaml_text(value)));
                let strength = label.strength.filter(|_| document.is_none());
                let is_embedded = label.is_yaml && label.document.is_none();
                let decoded =
                    || if is_embedded { EmbeddedYaml::of(node).readable_part() } else { decode_partly(value) };
                if document.is_some_and(|has_secret_key| has_secret_key && !label.is_descriptive)
                    && let Some(document) = decoded().filter(|found| found.children().next().is_some())
                {
                    let label = Label { strength, document: label.document.or(Some(node.span)), ..label };
                    return self.value(node.holding(&document), &mut path.clone(), label);
                }
                if let Some(text) = label.document {
                    node.span = if text.contains(value.origin) { value.origin } else { text };
                }
                (self.visit)(Leaf { node, value, name: label.name, strength, purpose: label.purpose, path });
            }
        }
    }

    fn members<'a>(&mut self, node: Node<'a>, map: &'a Value, path: &mut Vec<&'a str>, outer: Label<'a>) {
        for (key, member) in node.entries() {
            if member.value().is_some_and(|value| matches!(value.kind, Kind::Bool(_) | Kind::Number(_))) {
                continue;
            }
            path.push(key);
            let name =
                if matches!(key.as_str(), "value" | "value_wo") { name_beside(map) } else { None }.unwrap_or(key);
            let role = (self.roles)(path);
            let strength = match role {
                Role::ByName if member.has_flag(Flags::BLOCK) || is_selector(key, |name| map.get(name).is_some()) => {
                    Some(None)
                }
                // In `passwordSecret: { secretName, password }`, `password` names the entry to read.
                Role::ByName if outer.name.ends_with("Secret") && map.get("secretName").is_some() => {
                    Some(secrets::strength(name).map(|_| Strength::Weak))
                }
                Role::ByName => Some(secrets::strength(name)),
                Role::Secret(strength) => Some(Some(strength)),
                Role::For(Purpose::Public) | Role::Ordinary | Role::Yaml => Some(None),
                Role::For(_) => Some(secrets::strength(name)),
                Role::Skipped => None,
            };
            if let Some(strength) = strength {
                let is_descriptive = outer.is_descriptive || is_descriptive(key);
                let (strength, is_yaml) = (strength.filter(|_| !is_descriptive), matches!(role, Role::Yaml));
                let purpose = match role {
                    Role::For(purpose) => purpose,
                    _ => purpose_of(key, map, member, outer.purpose),
                };
                self.value(member, path, Label { name, strength, purpose, is_descriptive, is_yaml, ..outer });
            }
            path.pop();
        }
    }
}

/// The purpose of the member `key` of `map`, whose own purpose is `outer`.
fn purpose_of(key: &str, map: &Value, member: Node<'_>, outer: Purpose) -> Purpose {
    const FLAGS: [&str; 4] = ["sensitive", "masked", "secret", "is_secret"];
    const CONFIDENTIAL: [&str; 4] = ["set_wo", "protected_settings", "secure_environment_variables", "secure_value"];
    let is_value = matches!(key, "value" | "value_wo");
    let is_flagged = || FLAGS.iter().any(|flag| map.get(flag).and_then(Value::as_bool) == Some(true));
    let is_secret_data = || map.get("kind").and_then(Value::as_str) == Some("Secret");
    match key {
        "secret_name" | "secretName" => Purpose::Public,
        _ if key.starts_with("ciphertext") || key.ends_with("_ciphertext") => Purpose::Public,
        _ if key.starts_with("encrypted_") && !member.has_flag(Flags::BLOCK) => Purpose::Public,
        // Of a pair, only the value is secret.
        _ if outer == Purpose::Confidential && !is_value && map.get("value").is_some() => Purpose::Unstated,
        _ if key.starts_with("sensitive_") || key.ends_with("_sensitive") || CONFIDENTIAL.contains(&key) => {
            Purpose::Confidential
        }
        "value" | "value_wo" if is_flagged() => Purpose::Confidential,
        "data" | "stringData" if is_secret_data() => Purpose::Confidential,
        _ if outer == Purpose::Confidential => outer,
        _ => Purpose::Unstated,
    }
}

/// Whether `key` picks an entry of a Kubernetes Secret, as it does in External Secrets and many charts.
pub(super) fn is_selector(key: &str, has_sibling: impl Fn(&str) -> bool) -> bool {
    const COMPANIONS: [&str; 5] = ["remoteRef", "sourceRef", "secretName", "secret_name", "existingSecret"];
    (key.ends_with("ecretKey") || key.ends_with("secret_key")) && COMPANIONS.into_iter().any(has_sibling)
}

/// The secret's name in a pair such as `{ name = "auth.password", value = … }`.
fn name_beside(pair: &Value) -> Option<&str> {
    let names = NAMING_KEYS.into_iter().filter_map(|key| pair.get(key)?.as_str()?.rsplit(['.', '/']).next());
    names.into_iter().find(|name| secrets::strength(name).is_some())
}
