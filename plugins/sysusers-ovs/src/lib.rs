//! Diagnoses systemd-sysusers failures that leave Open vSwitch without its user.

mod okd_image_mismatch;
mod ovs_user_missing;
mod sysusers_aborted;
#[cfg(test)]
mod tests;

use whydown_sdk::prelude::*;

use okd_image_mismatch::{Build, OKD_IMAGE_MISMATCH};
use ovs_user_missing::{OVS_USER_MISSING, Ovs};
use sysusers_aborted::{SYSUSERS_ABORTED, Sysusers};
use whydown_systemd::Unit;

/// Kubernetes itself supports no more nodes. Lines of further hosts are judged together, without a name.
const MAX_NODES: usize = 5_000;

#[derive(Default)]
struct Node {
    name: Option<String>,
    /// The source of its latest line.
    source: u32,
    sysusers: Sysusers,
    ovs: Ovs,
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
        let by_name = |name| {
            self.nodes
                .iter()
                .position(|node| node.name.as_deref() == name)
        };
        let known = host.and_then(|name| by_name(Some(name)));
        let at = known
            .or_else(|| self.nodes.iter().rposition(is_neighbour))
            .or_else(|| by_name(name));
        let at = at.unwrap_or_else(|| {
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        });
        let node = &mut self.nodes[at];
        node.source = source;
        if node.name.is_none() {
            node.name = name.map(String::from);
        }
        node
    }
}

impl Plugin for SysusersOvs {
    const ABOUT: About = About::new(
        "sysusers-ovs",
        env!("CARGO_PKG_VERSION"),
        "systemd-sysusers failures that leave Open vSwitch without its user",
    );

    fn start(_: &Settings) -> Result<Self, String> {
        let unit = Unit::new("systemd-sysusers.service", "Create System Users");
        Ok(Self {
            unit,
            nodes: Vec::new(),
            build: Build::default(),
        })
    }

    fn plan(&self) -> Plan {
        Plan::new([SYSUSERS_ABORTED, OVS_USER_MISSING, OKD_IMAGE_MISMATCH])
            .subscribe(Subscription::logs(self.unit.literals()))
            .subscribe(Subscription::logs(sysusers_aborted::LITERALS))
            .subscribe(Subscription::logs(ovs_user_missing::LITERALS))
            .subscribe(Subscription::logs(okd_image_mismatch::LITERALS))
    }

    fn log(&mut self, log: &Log<'_>) {
        self.build.log(log);
        if let Some(outcome) = self.unit.read(log) {
            self.node(log).sysusers.unit(outcome, log);
        } else if let Some(line) = sysusers_aborted::Line::read(log) {
            self.node(log).sysusers.line(line, log);
        } else if let Some(line) = ovs_user_missing::Line::read(log) {
            self.node(log).ovs.line(line, log);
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
        self.build.conclude(&self.nodes, out);
    }
}

export_plugin!(SysusersOvs);
