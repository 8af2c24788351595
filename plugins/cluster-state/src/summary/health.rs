//! The cluster's nodes, and its health in a few clauses.

use whydown_sdk::prelude::*;

use crate::inventory::Inventory;

/// Twice what Kubernetes supports, and within what the host takes.
const MAX_NODES: usize = 10_000;

fn count_of(total: usize, noun: &str) -> String {
    format!("{total} {noun}{}", if total == 1 { "" } else { "s" })
}

fn pods(total: usize, running: usize) -> String {
    match total - running {
        0 => format!("{} running", count_of(total, "pod")),
        others => format!("{others} of {} not running", count_of(total, "pod")),
    }
}

pub(super) fn conclude(inventory: &Inventory, out: &mut Conclusion) {
    let nodes = &inventory.nodes;
    for (name, node) in nodes.iter().take(MAX_NODES) {
        out.property("node", name, &node.proof);
    }
    if let Some(first) = nodes.values().next() {
        let ready = nodes.values().filter(|node| node.is_ready).count();
        let clause = format!("{ready} of {} Ready", count_of(nodes.len(), "node"));
        out.property("health", clause, &first.proof);
    }

    let operators = &inventory.controllers.operators;
    if let Some(first) = operators.values().next() {
        let available = operators.values().filter(|it| it.is_available).count();
        let clause = format!(
            "{available} of {} available",
            count_of(operators.len(), "operator")
        );
        out.property("health", clause, &first.proof);
        let degraded = operators.values().filter(|it| it.is_degraded).count();
        if degraded > 0 {
            out.property("health", format!("{degraded} degraded"), &first.proof);
        }
    }

    let (mut total, mut running) = (0, 0);
    for (_, pod) in inventory.present_pods().filter(|(_, pod)| !pod.is_idle()) {
        total += 1;
        running += usize::from(pod.is_running());
    }
    let mut proof = inventory.first_pod.as_ref();
    for (pod, _) in inventory
        .held_pods()
        .filter(|(pod, _)| pod.is_running.is_some())
    {
        total += 1;
        running += usize::from(pod.is_running == Some(true));
        proof = proof.or(Some(&pod.row.proof));
    }
    if let Some(proof) = proof.filter(|_| total > 0) {
        out.property("health", pods(total, running), proof);
    }
}
