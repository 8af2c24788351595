//! The addresses that each node has reported, over time.

use std::net::IpAddr;

use whydown_sdk::prelude::*;

use crate::PerNode;
use crate::platform::Platform;

const OVN_CHANGE: &str = "Node primary address changed to ";
const CERTIFICATE: &str = "Current certificate is missing requested IP addresses";
pub(crate) const LITERALS: [&str; 2] = [OVN_CHANGE, CERTIFICATE];

/// Two addresses for each node that Kubernetes supports, which is well inside what the host takes.
const MAX_ALIASES: usize = 10_000;
/// Past this many reports of one node, repeats are dropped, and then the oldest changes.
const MAX_REPORTS: usize = 64;

pub(crate) struct Report {
    pub(crate) address: IpAddr,
    pub(crate) source: u32,
    /// A table shows the node as not ready, so its machine may be gone.
    pub(crate) is_down: bool,
    pub(crate) proof: Proof,
}

#[derive(Default)]
pub(crate) struct History {
    /// By time, and then in the order of the evidence.
    pub(crate) reports: Vec<Report>,
    /// How many changes came before `reports`.
    pub(crate) forgotten_changes: u64,
    /// The kubelet asks for a new serving certificate whenever its addresses change.
    pub(crate) certificate_requests: Tally,
}

impl History {
    fn add(&mut self, new: Report) {
        let at = self
            .reports
            .partition_point(|report| report.proof.time() <= new.proof.time());
        self.reports.insert(at, new);
        if self.reports.len() > MAX_REPORTS {
            let is_repeat = |at: &usize| self.reports[*at].address == self.reports[at - 1].address;
            let repeat = (1..MAX_REPORTS).find(is_repeat);
            self.forgotten_changes += u64::from(repeat.is_none());
            self.reports.remove(repeat.unwrap_or(0));
        }
    }

    /// The first report, and each that differs from the one before.
    pub(crate) fn changes(&self) -> Vec<&Report> {
        let mut changes: Vec<_> = self.reports.iter().collect();
        changes.dedup_by_key(|report| report.address);
        changes
    }
}

#[derive(Default)]
pub(crate) struct Addresses {
    /// For IPv4 and IPv6, which are not rivals.
    nodes: PerNode<[History; 2]>,
}

impl Addresses {
    fn add(&mut self, node: &str, address: IpAddr, source: &Source, is_down: bool, proof: Proof) {
        let report = Report {
            address,
            source: source.id,
            is_down,
            proof,
        };
        self.nodes.entry(node)[usize::from(address.is_ipv6())].add(report);
    }

    /// Only a family's first InternalIP is the node's address: cloud providers list VIPs after it on healthy clusters.
    pub(crate) fn node(&mut self, node: &Resource<'_>) {
        if node.name().is_empty() {
            return;
        }
        let heartbeat = |condition: &Json| Time::parse(condition["lastHeartbeatTime"].as_str()?);
        let time = node
            .items("/status/conditions")
            .iter()
            .filter_map(heartbeat)
            .max()
            .or(node.time());
        let is_down = node
            .text("/printed/status")
            .is_some_and(|status| status.starts_with("NotReady"));
        let mut is_known = [false; 2];
        for (at, entry) in node.items("/status/addresses").iter().enumerate() {
            if entry["type"].as_str() == Some("InternalIP")
                && let Some(Ok(address)) = entry["address"].as_str().map(str::parse::<IpAddr>)
                && !std::mem::replace(&mut is_known[usize::from(address.is_ipv6())], true)
            {
                let proof = node
                    .cite(&format!("/status/addresses/{at}/address"))
                    .at(time);
                self.add(node.name(), address, node.source(), is_down, proof);
            }
        }
    }

    pub(crate) fn log(&mut self, literal: &str, log: &Log<'_>) {
        let (writer, source) = (log.node().unwrap_or_default(), log.source());
        let word = log
            .text()
            .split_once(literal)
            .and_then(|(_, rest)| rest.split_whitespace().next());
        let address = word.and_then(|word| word.trim_end_matches('.').parse().ok());
        match (literal, address) {
            (CERTIFICATE, _) => self.nodes.entry(writer)[0]
                .certificate_requests
                .add(log.cite()),
            (OVN_CHANGE, Some(address)) => self.add(writer, address, source, false, log.cite()),
            _ => {}
        }
    }

    /// A node comes once for each IP family.
    pub(crate) fn histories(&self) -> impl Iterator<Item = (&str, &History)> {
        self.nodes.iter().flat_map(|(node, families)| {
            families.iter().map(move |history| (node.as_str(), history))
        })
    }

    /// Joins each node to its address, where that is steady and its own. A wrong alias would merge two nodes.
    pub(crate) fn alias(&self, platform: &Platform, out: &mut Conclusion) {
        let mut claims = std::collections::BTreeMap::new();
        for (node, history) in self.histories() {
            for report in &history.reports {
                claims
                    .entry(report.address)
                    .and_modify(|owner| *owner = if *owner == node { node } else { "" })
                    .or_insert(node);
            }
        }
        claims.retain(|address, node| !node.is_empty() && platform.vip(*address).is_none());
        if claims.len() > MAX_ALIASES {
            out.incomplete(format!(
                "it tells which node has which address for {MAX_ALIASES} addresses only"
            ));
        }
        for (address, node) in claims.into_iter().take(MAX_ALIASES) {
            out.alias([("node", node), ("address", address.to_string().as_str())]);
        }
    }

    pub(crate) fn admit_excess(&self, out: &mut Conclusion) {
        self.nodes.admit_excess("addresses", out);
    }
}
