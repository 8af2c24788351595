//! What a pod's name tells: its workload, and how far its failure reaches.

use whydown_sdk::prelude::*;
use whydown_text::{holds_control_plane, is_companion, is_platform, workload_of_pod};

/// Static pods are named for their node after these.
const CONTROL_PLANE: [&str; 5] = [
    "etcd",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "openshift-kube-scheduler",
];
/// Without these, no other pod of a node has a network.
const NODE_AGENTS: [&str; 18] = [
    "antrea-agent",
    "aws-node",
    "azure-cns",
    "calico-node",
    "canal",
    "cilium",
    "kindnet",
    "kube-flannel",
    "kube-flannel-ds",
    "kube-flannel-ds-amd64",
    "kube-ovn-cni",
    "kube-proxy",
    "kube-router",
    "multus",
    "ovnkube-node",
    "rke2-canal",
    "sdn",
    "weave-net",
];

/// The host takes 500 attributes of a finding. Past this it gets no nodes: it would take those left out to be spared.
pub(crate) const MAX_SEEN_ON: usize = 400;

/// The control-plane program that a pod runs, and the node that its name ends in.
pub(crate) fn control_plane<'a>(namespace: &str, pod: &'a str) -> Option<(&'static str, &'a str)> {
    let named =
        |program: &'static str| Some((program, pod.strip_prefix(program)?.strip_prefix('-')?));
    let (program, node) = CONTROL_PLANE.into_iter().find_map(named)?;
    // A row may lack its namespace. An application's own etcd is a StatefulSet.
    let is_static = (namespace.is_empty() || holds_control_plane(namespace))
        && !node.bytes().all(|byte| byte.is_ascii_digit())
        && !is_companion(node);
    is_static.then_some((program, node))
}

pub(crate) fn reach(namespace: &str, pod: &str, workload: &str) -> Reach {
    if control_plane(namespace, pod).is_some() {
        Reach::Cluster
    } else if NODE_AGENTS.contains(&workload) {
        Reach::Node
    } else {
        Reach::Workload
    }
}

/// As other plugins name it. A control-plane pod is known without its node.
pub(crate) fn workload_by_name<'a>(namespace: &str, pod: &'a str, node: &str) -> &'a str {
    match control_plane(namespace, pod) {
        Some((program, _)) if !pod.ends_with(node) || node.is_empty() => program,
        _ => workload_of_pod(pod, Some(node)),
    }
}

/// The control plane, then the rest of the system, then applications.
pub(crate) fn rank(namespace: &str, pod: &str) -> u8 {
    let is_system = is_platform(namespace) || namespace.ends_with("-system");
    match control_plane(namespace, pod) {
        Some(("etcd" | "kube-apiserver", _)) => 0,
        Some(_) => 1,
        None => 2 - u8::from(is_system),
    }
}

/// A pod that a finding is about. What is unknown is empty.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) namespace: &'a str,
    pub(crate) workload: &'a str,
    pub(crate) pod: &'a str,
    pub(crate) node: &'a str,
}

impl<'a> Place<'a> {
    pub(crate) fn subjects(self) -> impl Iterator<Item = (&'static str, &'a str)> {
        let all = [
            ("namespace", self.namespace),
            ("workload", self.workload),
            ("pod", self.pod),
            ("node", self.node),
        ];
        all.into_iter().filter(|(_, name)| !name.is_empty())
    }

    pub(crate) fn reach(self) -> Reach {
        reach(self.namespace, self.pod, self.workload)
    }
}

/// Gives a finding about these pods the subjects that they share, their nodes, and the widest of their reaches.
pub(crate) fn locate(mut finding: Finding, pods: &[Place<'_>]) -> Finding {
    let Some(first) = pods.first() else {
        return finding;
    };
    for subject in first.subjects() {
        if pods
            .iter()
            .all(|pod| pod.subjects().any(|it| it == subject))
        {
            finding = finding.subject(subject.0, subject.1);
        }
    }
    let nodes = std::collections::BTreeSet::from_iter(pods.iter().map(|pod| pod.node));
    if (2..=MAX_SEEN_ON).contains(&nodes.len()) && !nodes.contains("") {
        finding.seen_on.extend(nodes.into_iter().map(String::from));
    }
    finding.reach = pods.iter().map(|pod| pod.reach()).max();
    finding
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pods_name_gives_its_workload_and_reach() {
        for (namespace, pod, workload, wanted) in [
            ("kube-system", "etcd-cp-1", "etcd", Reach::Cluster),
            ("", "kube-scheduler-m.lab", "kube-scheduler", Reach::Cluster),
            ("shop", "etcd-main", "etcd-main", Reach::Workload),
            ("", "etcd-0", "etcd", Reach::Workload),
            (
                "openshift-etcd",
                "etcd-guard-m",
                "etcd-guard-m",
                Reach::Workload,
            ),
            ("kube-system", "kube-proxy-x2v9k", "kube-proxy", Reach::Node),
            (
                "kube-system",
                "cilium-operator-6f9b4d7c58-x2v9k",
                "cilium-operator",
                Reach::Workload,
            ),
        ] {
            assert_eq!(workload_by_name(namespace, pod, ""), workload);
            assert_eq!(reach(namespace, pod, workload), wanted, "{pod}");
        }
    }
}
