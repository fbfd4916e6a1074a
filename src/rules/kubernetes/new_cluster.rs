//! `kubernetes_manifest` asks the API for its schema while it plans, before the same root has made what answers.

use std::cell::LazyCell;

use super::readiness::MANAGED_CLUSTERS;
use crate::model::{Input, Resource, Root, Vertices};
use crate::plurals::counted;
use crate::rules::{Check, Context, On};

const RULE: &str = "kubernetes-manifest-too-early";

pub(super) const CHECK: Check = Check::new(&[RULE], On::Root(check));

const OTHER_CLUSTERS: &[&str] = &[
    "digitalocean_kubernetes_cluster",
    "kind_cluster",
    "linode_lke_cluster",
    "oci_containerengine_cluster",
    "openstack_containerinfra_cluster_v1",
    "rke_cluster",
    "scaleway_k8s_cluster",
    "talos_cluster_kubeconfig",
    "talos_machine_bootstrap",
];

fn check(cx: &mut Context<'_>, root: &Root<'_>) {
    let manifests = root.of_types(&["kubernetes_manifest"]);
    // A plan shows that the API has answered.
    if manifests.is_empty() || root.input() == Input::Plan {
        return;
    }
    let graph = LazyCell::new(|| root.graph());
    let mut covered = Vertices::default();
    for cluster in root.of_types(&[MANAGED_CLUSTERS, OTHER_CLUSTERS].concat()) {
        let downstream = graph.dependents([graph.vertex(cluster)]);
        let provider = |manifest: &Resource| manifest.provider_block.map(|id| root.get(id));
        let is_served =
            |manifest: &&&Resource| provider(manifest).is_some_and(|block| downstream.contains(&graph.vertex(block)));
        let mut served = manifests.iter().filter(is_served).filter(|manifest| covered.insert(graph.vertex(manifest)));
        let Some(first) = served.next() else { continue };
        let others = match served.count() {
            0 => String::new(),
            count => format!(", like {} of this provider", counted(count, "other")),
        };
        let message = format!("this manifest needs the API to plan{others}, but the same root creates the cluster");
        cx.report(RULE, *first, message).related(cluster.header(), "the provider connects to this cluster");
    }
    for release in root.of_type("helm_release") {
        let Some(chart) = release.get("chart").as_text().known() else { continue };
        let mut own = manifests.iter().filter(|manifest| is_defined_by(manifest, &chart)).peekable();
        let downstream = own.peek().map(|_| graph.dependents([graph.vertex(release)])).unwrap_or_default();
        let mut waiting = own
            .filter(|manifest| downstream.contains(&graph.vertex(manifest)) && covered.insert(graph.vertex(manifest)));
        if let Some(first) = waiting.next() {
            let message = "this manifest needs its custom resource definition to plan, but the same root installs that";
            cx.report(RULE, *first, message).related(release.header(), "`depends_on` orders only the apply");
        }
    }
}

/// Whether the manifest's API group is named after the chart, as `cert-manager.io` is.
fn is_defined_by(manifest: &Resource, chart: &str) -> bool {
    let version = manifest.get("manifest").get("apiVersion").as_text().known().unwrap_or_default();
    let owner = version.split_once('/').and_then(|(group, _)| group.rsplit('.').nth(1));
    owner.is_some_and(|owner| owner != "k8s" && chart.rsplit('/').next() == Some(owner))
}
