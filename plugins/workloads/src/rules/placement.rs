//! Finds the one constraint that rules out the nodes that could otherwise run a pod.
//!
//! The scheduler counts each node under the first filter that it fails: cordon, taints, node affinity, ports, resources,
//! volumes, and then other pods. So a node that fails late had passed all the rest, and among the early filters only
//! the objects tell which matters.

use whydown_text::after;

use crate::model::Cluster;
use crate::model::labels::{fits_terms, has_all};
use crate::model::node::{Node, is_condition_taint, is_control_plane_role};
use crate::model::pod::Pod;
use crate::model::quantity::amount;
use crate::read::field::Field;
use crate::words::{between, has_any};

/// Why the scheduler passed a node over, in the order of its filters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Filter {
    Unwell,
    ControlPlane,
    Cordoned,
    Taint,
    /// A taint that the message does not name.
    SomeTaint,
    Labels,
    HostPort,
    Resources,
    Claims,
    VolumeZone,
    Spread,
    OtherPods,
}

#[derive(Debug, PartialEq)]
pub(super) struct Count<'m> {
    pub(super) nodes: u64,
    pub(super) filter: Filter,
    /// The resource or the taint.
    pub(super) name: &'m str,
}

pub(super) enum Obstacle<'c, 'a> {
    Selector,
    Affinity,
    Taint(Vec<&'c Node<'a>>),
    Cordon(Vec<&'c Node<'a>>),
    /// Each resource that is short.
    Resources(Vec<String>),
    HostPort,
    VolumeZone,
    Spread,
    OtherPods,
}

/// Reads `0/3 nodes are available: 1 node(s) were unschedulable, 2 Insufficient cpu. preemption: ...`.
pub(super) fn counts(message: &str) -> Vec<Count<'_>> {
    let reasons = between(message, "available: ", "preemption:").unwrap_or(message);
    reasons.split(", ").filter_map(count).collect()
}

fn count(reason: &str) -> Option<Count<'_>> {
    const FILTERS: [(&[&str], Filter); 9] = [
        (
            &[
                "were not ready",
                "had condition",
                "pressure",
                "unavailable network",
            ],
            Filter::Unwell,
        ),
        (&["were unschedulable"], Filter::Cordoned),
        (&["had untolerated taint", "had taints"], Filter::SomeTaint),
        (
            &[
                "volume node affinity",
                "PersistentVolume's node affinity",
                "volume zone",
            ],
            Filter::VolumeZone,
        ),
        (&["node affinity", "node selector"], Filter::Labels),
        (&["free ports"], Filter::HostPort),
        (&["ersistent"], Filter::Claims),
        (&["topology spread"], Filter::Spread),
        (&["pod affinity", "anti-affinity"], Filter::OtherPods),
    ];
    let nodes = reason.split(' ').next()?.parse().unwrap_or(1);
    let resource = after(reason, "Insufficient ").and_then(|rest| rest.split([' ', '"']).next());
    let (filter, name) = match (between(reason, "taint {", "}"), resource) {
        (Some(taint), _) if is_condition_taint(taint) && !taint.contains("/unschedulable") => {
            (Filter::Unwell, taint)
        }
        (Some(taint), _) if taint.contains("/unschedulable") => (Filter::Cordoned, taint),
        (Some(taint), _) if is_control_plane_role(taint) => (Filter::ControlPlane, taint),
        (Some(taint), _) => (Filter::Taint, taint),
        (_, Some(resource)) => (Filter::Resources, resource.trim_end_matches('.')),
        _ if reason.contains("Too many pods") => (Filter::Resources, "pods"),
        _ => (
            FILTERS
                .iter()
                .find(|(phrases, _)| has_any(reason, phrases))?
                .1,
            "",
        ),
    };
    Some(Count {
        nodes,
        filter,
        name,
    })
}

pub(super) fn required_terms<'a>(pod: &Pod<'a>) -> Field<'a> {
    pod.spec("affinity")
        .at("nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms")
}

/// The nodes whose labels the pod accepts.
pub(super) fn wanted_nodes<'c, 'a>(cluster: &'c Cluster<'a>, pod: &Pod<'_>) -> Vec<&'c Node<'a>> {
    let (selector, terms) = (pod.spec("nodeSelector"), required_terms(pod));
    let fits = |node: &&Node<'_>| {
        !node.is_described()
            || (has_all(node.object.labels(), selector) && fits_terms(node.object, terms))
    };
    cluster.nodes.iter().filter(fits).collect()
}

/// Whether the pod asks for more than any of these nodes has in all.
pub(super) fn exceeds(pod: &Pod<'_>, resource: &str, nodes: &[&Node<'_>]) -> bool {
    let request = pod.request(resource);
    let is_too_small = |node: &&Node<'_>| {
        amount(
            node.object
                .setting("status/allocatable")
                .get(resource)
                .text(),
        )
        .is_some_and(|size| size < request)
    };
    !nodes.is_empty() && nodes.iter().all(is_too_small)
}

/// `None` if the reason lies with a node's health, with a claim, or is not known.
pub(super) fn obstacle<'c, 'a>(
    cluster: &'c Cluster<'a>,
    pod: &Pod<'_>,
    message: &str,
) -> Option<Obstacle<'c, 'a>> {
    let counts = counts(message);
    let wanted = wanted_nodes(cluster, pod);
    let total = between(message, "0/", " nodes").and_then(|it| it.parse::<usize>().ok());
    let has_all_nodes = total.map_or(cluster.store.lists("Node", ""), |total| {
        total > 0 && cluster.nodes.len() >= total
    });
    let is_a_node_lost = wanted
        .iter()
        .any(|node| node.is_unwell && node.taint_against(pod).is_none())
        || (!has_all_nodes && counts.iter().any(|it| it.filter == Filter::Unwell));
    let too_large = Vec::from_iter(
        ["cpu", "memory"]
            .into_iter()
            .filter(|it| has_all_nodes && exceeds(pod, it, &wanted))
            .map(String::from),
    );
    let late = counts
        .iter()
        .filter(|it| it.filter > Filter::Labels)
        .max_by_key(|it| (it.nodes, it.filter));
    match late.map(|it| it.filter) {
        Some(Filter::Claims) => None,
        Some(Filter::Resources) | None if !too_large.is_empty() => {
            Some(Obstacle::Resources(too_large))
        }
        // The nodes that are left were never meant to hold it all.
        Some(_) if is_a_node_lost => None,
        Some(Filter::Resources) => {
            let short = counts.iter().filter(|it| it.filter == Filter::Resources);
            Some(Obstacle::Resources(
                short.map(|it| it.name.into()).collect(),
            ))
        }
        Some(Filter::HostPort) => Some(Obstacle::HostPort),
        Some(Filter::VolumeZone) => Some(Obstacle::VolumeZone),
        Some(Filter::Spread) => Some(Obstacle::Spread),
        Some(_) => Some(Obstacle::OtherPods),
        None if has_all_nodes
            && cluster.nodes.iter().all(Node::is_described)
            && (pod.spec("tolerations").is_known() || pod.is_whole()) =>
        {
            by_objects(cluster, pod, &wanted, &counts)
        }
        None if is_a_node_lost => None,
        None => by_message(cluster, pod, &counts),
    }
}

fn by_objects<'c, 'a>(
    cluster: &'c Cluster<'a>,
    pod: &Pod<'_>,
    wanted: &[&'c Node<'a>],
    counts: &[Count<'_>],
) -> Option<Obstacle<'c, 'a>> {
    let selector = pod.spec("nodeSelector");
    if wanted.is_empty() {
        let is_selected = |node: &Node<'_>| has_all(node.object.labels(), selector);
        return Some(if cluster.nodes.iter().any(is_selected) {
            Obstacle::Affinity
        } else {
            Obstacle::Selector
        });
    }
    let those = |test: &dyn Fn(&Node<'_>) -> bool| {
        Vec::from_iter(wanted.iter().copied().filter(|node| test(node)))
    };
    let is_open = |node: &Node<'_>| node.taint_against(pod).is_none();
    if !those(&|node| is_open(node) && !node.is_cordoned && !node.is_unwell).is_empty() {
        // A description does not show affinity. Otherwise the nodes have changed since the scheduler looked.
        let failed_on_labels = counts.iter().any(|it| it.filter == Filter::Labels);
        return (failed_on_labels && !pod.object.is_whole()).then_some(Obstacle::Affinity);
    }
    if !those(&|node| is_open(node) && node.is_unwell).is_empty() {
        return None;
    }
    let has_workers = wanted.iter().any(|node| !node.is_control_plane);
    let is_meant = |node: &Node<'_>| !node.is_unwell && node.is_control_plane != has_workers;
    let cordoned = those(&|node| is_meant(node) && is_open(node) && node.is_cordoned);
    let tainted = those(&|node| is_meant(node) && !is_open(node));
    match (cordoned.is_empty(), tainted.is_empty()) {
        (false, _) => Some(Obstacle::Cordon(cordoned)),
        (true, false) => Some(Obstacle::Taint(tainted)),
        (true, true) => None,
    }
}

fn by_message<'c, 'a>(
    cluster: &'c Cluster<'a>,
    pod: &Pod<'_>,
    counts: &[Count<'_>],
) -> Option<Obstacle<'c, 'a>> {
    // One taint that is not named is most often the control plane's.
    let weight = |it: &&Count<'_>| match it.filter {
        Filter::ControlPlane => (0, 0),
        Filter::SomeTaint if it.nodes == 1 => (0, 1),
        Filter::Labels => (2, 0),
        _ => (1, it.nodes),
    };
    match counts.iter().max_by_key(weight)?.filter {
        Filter::Labels if required_terms(pod).is_set() && !pod.spec("nodeSelector").is_set() => {
            Some(Obstacle::Affinity)
        }
        Filter::Labels
            if pod.spec("nodeSelector").is_known() && !pod.spec("nodeSelector").is_set() =>
        {
            Some(Obstacle::Affinity)
        }
        Filter::Labels => Some(Obstacle::Selector),
        Filter::Cordoned => Some(Obstacle::Cordon(
            cluster
                .nodes
                .iter()
                .filter(|node| node.is_cordoned)
                .collect(),
        )),
        // With no node to look at, it may as well be the taint of one that is not ready.
        Filter::SomeTaint if cluster.nodes.is_empty() => None,
        Filter::Unwell => None,
        _ => Some(Obstacle::Taint(Vec::new())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_release_words_its_reasons_in_its_own_way() {
        use Filter::*;
        let cases = [
            (
                "0/5 nodes are available: 2 node(s) had taint {node-role.kubernetes.io/master: }, that the pod didn't tolerate, 3 Insufficient nvidia.com/gpu.",
                [
                    (2, ControlPlane, "node-role.kubernetes.io/master: "),
                    (3, Resources, "nvidia.com/gpu"),
                ],
            ),
            (
                "0/3 nodes are available: 1 node(s) had untolerated taint {node.kubernetes.io/unreachable: }, 2 node(s) had volume node affinity conflict. preemption: 0/3 nodes are available: 3 Insufficient cpu.",
                [
                    (1, Unwell, "node.kubernetes.io/unreachable: "),
                    (2, VolumeZone, ""),
                ],
            ),
            (
                "0/2 nodes are available: 1 Too many pods, 1 node(s) had untolerated taint(s). no new claims to deallocate, preemption: none",
                [(1, Resources, "pods"), (1, SomeTaint, "")],
            ),
        ];
        for (message, expected) in cases {
            assert_eq!(
                Vec::from_iter(
                    counts(message)
                        .iter()
                        .map(|it| (it.nodes, it.filter, it.name))
                ),
                expected
            );
        }
    }
}
