//! Diagnoses system accounts that are missing or have changed, which Open vSwitch suffers from most.

mod okd_image_mismatch;
mod ovs_database_denied;
mod ovs_user_missing;
mod sysusers_aborted;
#[cfg(test)]
mod tests;
mod unit_account_missing;

use std::collections::BTreeMap;

use whydown_sdk::prelude::*;

use okd_image_mismatch::{Build, OKD_IMAGE_MISMATCH};
use ovs_database_denied::{Database, OVS_DATABASE_DENIED};
use ovs_user_missing::{OVS_USER_MISSING, Ovs};
use sysusers_aborted::{SYSUSERS_ABORTED, Sysusers};
use unit_account_missing::{UNIT_ACCOUNT_MISSING, Units};
use whydown_systemd::{Outcome, Unit};

const NODES_READY: &str = "cluster-state/nodes-ready";
/// What follows when a node cannot bring up its network, or another service that it needs.
const NO_NETWORK: &[&str] = &[
    "node-health/cni-not-ready",
    "network/sandbox-failed",
    "cluster-state/node-not-ready",
    "cluster-state/pool-degraded",
    "cluster-state/operator-degraded",
    "install/control-plane-timeout",
    "bootstrap-teardown/bootstrap-incomplete",
    "general/command-failed",
];

/// Kubernetes itself supports no more nodes. Lines of further hosts are judged together, without a name.
const MAX_NODES: usize = 5_000;

#[derive(Default)]
struct Node {
    name: Option<String>,
    /// The source of its latest line.
    source: u32,
    sysusers: Sysusers,
    ovs: Ovs,
    database: Database,
    units: Units,
}

impl Node {
    /// Names the node in a finding, if it is known.
    fn finding(&self, rule: &Rule, title: &str) -> Finding {
        match &self.name {
            Some(name) => Finding::new(rule)
                .title([title, " on ", name].concat())
                .subject("node", name),
            None => Finding::new(rule).title(title),
        }
    }
}

struct SysusersOvs {
    unit: Unit,
    nodes: Vec<Node>,
    /// The places of those that have a name.
    places: BTreeMap<String, usize>,
    build: Build,
}

impl SysusersOvs {
    /// Command output names no host, so it belongs to the host of the journal lines in the same file.
    fn node(&mut self, log: &Log<'_>) -> &mut Node {
        // A machine without a network keeps the default name, which tells nothing.
        let host = log.node().filter(|host| !host.starts_with("localhost"));
        let (name, source) = (
            host.filter(|_| self.nodes.len() < MAX_NODES),
            log.source().id,
        );
        let is_neighbour =
            |node: &Node| node.source == source && (name.is_none() || node.name.is_none());
        let nameless = || {
            self.nodes
                .iter()
                .position(|node| name.is_none() && node.name.is_none())
        };
        let at = host
            .and_then(|host| self.places.get(host).copied())
            .or_else(|| self.nodes.iter().rposition(is_neighbour))
            .or_else(nameless);
        let at = at.unwrap_or_else(|| {
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        });
        let node = &mut self.nodes[at];
        node.source = source;
        if let Some(name) = name.filter(|_| node.name.is_none()) {
            node.name = Some(name.into());
            self.places.insert(name.into(), at);
        }
        node
    }
}

impl Plugin for SysusersOvs {
    const ABOUT: About = About::new(
        "sysusers-ovs",
        env!("CARGO_PKG_VERSION"),
        "Missing and changed system accounts, and the services that they stop",
    );

    fn start(_: &Settings) -> Result<Self, String> {
        let unit = Unit::new("systemd-sysusers.service", "Create System Users");
        Ok(Self {
            unit,
            nodes: Vec::new(),
            places: BTreeMap::new(),
            build: Build::default(),
        })
    }

    fn plan(&self) -> Plan {
        Plan::new([
            SYSUSERS_ABORTED,
            OVS_USER_MISSING,
            OVS_DATABASE_DENIED,
            UNIT_ACCOUNT_MISSING,
            OKD_IMAGE_MISMATCH,
        ])
        .subscribe(Subscription::logs(ovs_database_denied::LITERALS))
        .subscribe(Subscription::logs(unit_account_missing::LITERALS))
        .subscribe(Subscription::logs(self.unit.literals()))
        .subscribe(Subscription::logs(sysusers_aborted::LITERALS))
        .subscribe(Subscription::logs(ovs_user_missing::LITERALS))
        .subscribe(Subscription::logs(okd_image_mismatch::LITERALS))
    }

    fn log(&mut self, log: &Log<'_>) {
        self.build.log(log);
        if let Some(outcome) = self.unit.read(log) {
            let node = self.node(log);
            node.sysusers.unit(outcome, log);
            if outcome == Outcome::Succeeded {
                node.units.start_afresh(log);
            }
        } else if let Some(line) = sysusers_aborted::Line::read(log) {
            let node = self.node(log);
            if matches!(line, sysusers_aborted::Line::InInitrd(false)) {
                node.units.start_afresh(log);
            }
            node.sysusers.line(line, log);
        } else if let Some(line) = ovs_user_missing::Line::read(log) {
            let node = self.node(log);
            if matches!(line, ovs_user_missing::Line::Started) {
                node.database.start(log);
            }
            node.ovs.line(line, log);
        } else if ovs_database_denied::is_denial(log) {
            self.node(log).database.deny(log);
        } else if let Some(line) = unit_account_missing::Line::read(log) {
            self.node(log).units.line(&line, log);
        }
    }

    fn conclude(&self, out: &mut Conclusion) {
        if self.nodes.len() > MAX_NODES {
            out.incomplete(format!(
                "the lines of hosts past the first {MAX_NODES} were judged as one host's"
            ));
        }
        sysusers_aborted::conclude(&self.nodes, out);
        ovs_user_missing::conclude(&self.nodes, out);
        ovs_database_denied::conclude(&self.nodes, out);
        unit_account_missing::conclude(&self.nodes, out);
        self.build.conclude(&self.nodes, out);
    }
}

export_plugin!(SysusersOvs);
