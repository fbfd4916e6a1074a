//! Which machines the internet can reach, on which ports and by which path.
//!
//! Each cloud lowers its resources into one [`Graph`], and one search follows the traffic through that. A path is
//! certain only if each of its steps is known to pass the traffic. An unknown step makes it possible.

mod argument;
mod aws;
mod azure;
mod cloudstack;
mod filter;
mod google;
mod graph;
mod hetzner;
mod incus;
mod openstack;
mod search;
mod step;
mod survey;
mod traffic;

use std::sync::Arc;

use graph::Graph;
use search::Found;
pub(crate) use search::{Blocked, Exposure};
pub(crate) use step::Step;
pub(crate) use survey::Survey;
pub(crate) use traffic::{Ports, Protocol};

use crate::model::{Resource, Root, Undecided};
use step::StepId;

const CLOUDS: [fn(&Root<'_>, &mut Graph); 7] =
    [aws::lower, azure::lower, cloudstack::lower, google::lower, hetzner::lower, incus::lower, openstack::lower];

/// The types that send chosen ports on to machines. Without one, no path is [blocked](Reach::blocked).
pub(crate) const FORWARDS: [&str; 14] = [
    "aws_alb_listener",
    "aws_elb",
    "aws_lb_listener",
    "azurerm_application_gateway",
    "azurerm_lb_nat_rule",
    "azurerm_lb_rule",
    "cloudstack_loadbalancer_rule",
    "cloudstack_port_forward",
    "google_compute_forwarding_rule",
    "google_compute_global_forwarding_rule",
    "incus_network_forward",
    "incus_network_lb",
    "openstack_lb_listener_v2",
    "openstack_networking_portforwarding_v2",
];

/// What the internet reaches in one root.
pub(crate) struct Reach {
    graph: Graph,
    found: Found,
}

impl Reach {
    pub fn of(root: &Root<'_>) -> Arc<Reach> {
        root.memo.get(|| {
            let mut graph = Graph::default();
            // The unknowns that it meets do not count against whichever check happens to ask first.
            Undecided::default().watch(|| CLOUDS.iter().for_each(|lower| lower(root, &mut graph)));
            let found = search::search(&graph);
            Reach { graph, found }
        })
    }

    /// By machine, and for each the certain ones first.
    pub fn exposures(&self) -> &[Exposure] {
        &self.found.exposures
    }

    /// The ways to one machine, the certain ones first.
    pub fn exposures_of(&self, machine: &Resource) -> &[Exposure] {
        let all = self.exposures();
        let start = all.partition_point(|exposure| exposure.machine < machine.id);
        &all[start..start + all[start..].partition_point(|exposure| exposure.machine == machine.id)]
    }

    /// The steps from the internet on. The last is the machine.
    pub fn path<'a>(&'a self, exposure: &'a Exposure) -> impl Iterator<Item = &'a Step> {
        exposure.path.iter().map(|passed| self.step(passed.step))
    }

    /// The steps of the path, and the other rules on the way that admit one of `ports` too.
    pub fn openings<'a>(&'a self, exposure: &'a Exposure, ports: &'a [u16]) -> impl Iterator<Item = &'a Step> {
        let filters = exposure.path.iter().filter_map(|passed| passed.filter);
        let rules = filters.flat_map(|filter| self.graph.rules_of(filter));
        let admitting = rules.filter(|rule| ports.iter().any(|&port| rule.admits(exposure.ports.protocol, port)));
        self.path(exposure).chain(admitting.map(|rule| self.step(rule.step)))
    }

    /// The listeners and forwards of which known rules drop all traffic.
    pub fn blocked(&self) -> &[Blocked] {
        &self.found.blocked
    }

    /// Where traffic from the internet goes on to something that is not in the model.
    pub fn loose_ends(&self) -> impl Iterator<Item = &Step> {
        self.found.loose_ends.iter().map(|&step| self.step(step))
    }

    /// False if the search stopped at its limit.
    pub fn is_complete(&self) -> bool {
        self.found.is_complete
    }

    pub fn step(&self, id: StepId) -> &Step {
        self.graph.step(id)
    }
}
