//! Deployments, StatefulSets and DaemonSets that Terraform manages, as typed resources or raw manifests.

use crate::model::{Node, Resource, Root};
use crate::rules::shared::embedded_yaml::EmbeddedYaml;
use crate::rules::{Check, Context, On};

const RULE: &str = "kubernetes-workload-in-terraform";

/// Each workload kind, with the start of its resource types. `kubernetes_daemonset` and
/// `kubernetes_daemon_set_v1` differ in more than the suffix.
const KINDS: [(&str, &str); 3] = [
    ("Deployment", "kubernetes_deployment"),
    ("StatefulSet", "kubernetes_stateful_set"),
    ("DaemonSet", "kubernetes_daemon"),
];
const TYPES: &[&str] = &[
    "kubernetes_deployment",
    "kubernetes_deployment_v1",
    "kubernetes_stateful_set",
    "kubernetes_stateful_set_v1",
    "kubernetes_daemonset",
    "kubernetes_daemon_set_v1",
];
/// Custom resources in other groups may reuse the names of the kinds.
const API_GROUPS: [&str; 2] = ["apps/", "extensions/"];

pub(super) const TYPED: Check = Check::new(&[RULE], On::Resources(TYPES, check_typed));
pub(super) const MANIFEST: Check =
    Check::new(&[RULE], On::Resources(&["kubernetes_manifest", "kubectl_manifest"], check_manifest));

fn check_typed(cx: &mut Context<'_>, _: &Root<'_>, resource: &Resource) {
    if let Some((kind, _)) = KINDS.iter().find(|(_, start)| resource.kind.starts_with(start)) {
        report(cx, resource, kind);
    }
}

fn check_manifest(cx: &mut Context<'_>, _: &Root<'_>, resource: &Resource) {
    let (text, decoded) = (resource.get("yaml_body"), EmbeddedYaml::manifest_of(resource));
    let manifest = match &decoded {
        Some(document) => text.holding(document),
        None if resource.is("kubectl_manifest") => text,
        None => resource.get("manifest"),
    };
    if let Some(kind) = workload_kind(manifest) {
        report(cx, resource, kind);
    }
}

fn workload_kind(manifest: Node<'_>) -> Option<&'static str> {
    // `Node::get` would look into the first element of a list, which is no manifest.
    if manifest.value()?.as_seq().is_some() {
        return None;
    }
    let written = manifest.get("kind").as_str().known()?;
    let (kind, _) = KINDS.iter().find(|(kind, _)| *kind == written)?;
    let version = manifest.get("apiVersion").as_str().known()?;
    API_GROUPS.iter().any(|group| version.starts_with(group)).then_some(kind)
}

fn report(cx: &mut Context<'_>, resource: &Resource, kind: &str) {
    let message = format!("Terraform manages this {kind}, so it undoes what rollouts and autoscalers change");
    // Where workloads are kept is decided once for a repository.
    cx.report(RULE, resource, message).cause(());
}
