//! The values of a Helm release, as YAML and as `set`, and the YAML of a `kubectl_manifest`.

use crate::catalog::Severity;
use crate::model::{Node, Resource, Root};
use crate::rules::shared::document_finding::{DocumentFinding, Subject};
use crate::rules::shared::embedded_yaml::EmbeddedYaml;
use crate::rules::shared::go_yaml::{self, Loaded, Reader};
use crate::rules::shared::partial::text_with_holes;
use crate::rules::{Check, Context, On, Place};
use crate::userdata::yaml::Kind;
use crate::value::HOLE;

const VALUES: Reader = Reader { refusal: "Helm cannot load these values", rule: "helm-values-invalid" };
const BODY: Reader = Reader { refusal: "the provider cannot load this manifest", rule: "kubernetes-manifest-invalid" };
const SET: &str = "helm-set-misread";

pub(super) const CHECK: Check =
    Check::new(&[VALUES.rule, SET], On::Resources(&["helm_release", "data.helm_template"], check_release));
pub(super) const MANIFEST: Check = Check::new(&[BODY.rule], On::Resources(&["kubectl_manifest"], check_manifest));

fn check_release(cx: &mut Context<'_>, _: &Root<'_>, release: &Resource) {
    for item in release.get("values").items() {
        check_yaml(cx, VALUES, item);
    }
    for list in ["set", "set_sensitive", "set_list"] {
        for element in release.get(list).items().filter(|element| !element.get("type").as_str().is("literal")) {
            let (name, value) = (element.get("name"), element.get("value"));
            let in_value = || match list {
                "set_list" => value.items().find_map(|item| element_fault(&text_with_holes(item)?)),
                _ => value_fault(&text_with_holes(value)?),
            };
            // No "set here" label: the value may be a secret.
            if let Some((severity, message, help)) = text_with_holes(name).and_then(|name| name_fault(&name)) {
                cx.report(SET, Place::within(release, name.span), message).severity(severity).help(help);
            } else if let Some((severity, message, help)) = in_value() {
                let finding = cx.report(SET, Place::within(release, value.span), message).severity(severity).help(help);
                finding.subject(name.as_text().known().unwrap_or_default());
            }
        }
    }
}

fn check_manifest(cx: &mut Context<'_>, _: &Root<'_>, manifest: &Resource) {
    check_yaml(cx, BODY, manifest.get("yaml_body"));
}

fn check_yaml(cx: &mut Context<'_>, reader: Reader, node: Node<'_>) {
    let yaml = EmbeddedYaml::of(node);
    let mut has_first = false;
    for document in &yaml.documents {
        let subject = Subject { document, node: Some(node), owner: node.owner };
        let warn = |cx: &mut Context<'_>, flaw: DocumentFinding| {
            go_yaml::report(cx, subject, DocumentFinding { severity: Some(Severity::Warning), ..flaw });
        };
        if has_first {
            // Nothing parses what follows the first document.
            if let Some(root) = document.root().filter(|root| !root.entries().is_empty()) {
                let flaw =
                    DocumentFinding::at(reader.rule, root, "only the first YAML document is read, so this one is lost");
                return warn(cx, flaw.help("pass each document on its own"));
            }
            continue;
        }
        let root = match reader.load(cx, subject) {
            Loaded::Root(root) => root,
            Loaded::Empty => continue,
            Loaded::Unread => return,
        };
        has_first = true;
        if !matches!(root.kind, Kind::Map(_)) {
            let is_path = root.text().is_some_and(|text| text.ends_with(".yaml") || text.ends_with(".yml"));
            let (what, help) = match is_path {
                true => ("a path, not the text of the file", "wrap it in `file()`"),
                false => ("not a mapping", "write `key: value` lines, with a space after each colon"),
            };
            go_yaml::report(
                cx,
                subject,
                DocumentFinding::at(reader.rule, root, format!("{}: this is {what}", reader.refusal)).help(help),
            );
        }
        let repeats = go_yaml::repeated_keys(document, reader.rule, |key| {
            format!("{key} is set twice, and only this value is kept")
        });
        repeats.into_iter().for_each(|flaw| warn(cx, flaw));
    }
}

type ValuesError = (Severity, &'static str, &'static str);

const ESCAPE: &str = "escape the comma as `\\\\,`, or pass the value in `values`";

/// The parts of `text` between the `separator`s that no backslash escapes.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut is_escaped = false;
    let is_separator = |c: char| {
        let found = c == separator && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        found
    };
    text.split(is_separator).collect()
}

/// The provider hands `name=value` to the parser of Helm's `--set`.
fn value_fault(value: &str) -> Option<ValuesError> {
    if value.starts_with('{') {
        return match split(value, '}')[..] {
            [_] if !value.contains(HOLE) => {
                Some((Severity::Error, "a value that starts with `{` is a list, and this one has no `}`", ESCAPE_BRACE))
            }
            [inner, ..] if inner.starts_with("{\"") && inner.contains("\":") || inner.starts_with("{{") => Some((
                Severity::Warning,
                "Helm reads a value that starts with `{` as a list, not as text or JSON",
                ESCAPE_BRACE,
            )),
            _ => None,
        };
    }
    let parts = split(value, ',');
    let rest = parts[1..].strip_suffix(&[""]).unwrap_or(&parts[1..]);
    if rest.iter().any(|part| !part.contains(['=', HOLE])) {
        Some((Severity::Error, "a comma ends the value, and Helm fails on the rest, which is no `key=value`", ESCAPE))
    } else {
        (!rest.is_empty()).then_some((
            Severity::Warning,
            "a comma ends the value, and Helm takes the rest for another key",
            ESCAPE,
        ))
    }
}

const ESCAPE_BRACE: &str = "pass the value in `values`, with `yamlencode`";

fn element_fault(element: &str) -> Option<ValuesError> {
    (split(element, ',').len() > 1).then_some((
        Severity::Warning,
        "a comma splits an element of this list in two",
        ESCAPE,
    ))
}

/// A label or annotation such as `kubernetes.io/role` is one key, which its dots would make several.
fn name_fault(name: &str) -> Option<ValuesError> {
    let steps = split(name, '.');
    let slash = steps.iter().position(|step| step.contains('/'))?;
    let is_domain_end = ["io/", "com/", "org/", "sh/", "dev/", "aws/", "net/", "cloud/"]
        .iter()
        .any(|end| steps[slash].starts_with(end));
    (slash > 0 && is_domain_end).then_some((
        Severity::Warning,
        "each dot in this name starts another level, so the key with the `/` is split",
        "escape the dots of the key, as in `kubernetes\\\\.io/role`",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_comma_outside_a_list_ends_a_value() {
        for (value, expected) in [
            ("a,b", Some(Severity::Error)),
            ("a=1,b=2", Some(Severity::Warning)),
            ("{\"a\":1}", Some(Severity::Warning)),
            ("{a,b", Some(Severity::Error)),
            ("a\\,b", None),
            ("{a,b}", None),
            ("a,", None),
        ] {
            assert_eq!(value_fault(value).map(|fault| fault.0), expected, "{value}");
        }
    }
}
