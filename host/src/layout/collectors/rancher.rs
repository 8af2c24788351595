//! Rancher's log collector, `rancher2_logs_collector.sh`: one machine of an RKE2, K3s, RKE or kubeadm cluster.
//!
//! What depends on the distribution is in a folder of its name, or in `k8s/` in old bundles.

use super::{ContainerLog, Layout};
use crate::layout::Identity;
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::facts::{self, Fact, Reader};
use crate::layout::file_names::{docker_names, log_stem, uncompressed, unit};
use crate::layout::pods::name_writer_after_pod;

/// A namespace and a pod are joined by `-`, which both may hold. The namespaces whose logs are collected are these,
/// and those that end in one of [`NAMESPACE_ENDINGS`].
const NAMESPACES: [&str; 9] = [
    "suse-observability",
    "cattle-global-data",
    "cattle-prometheus",
    "cattle-pipeline",
    "tigera-operator",
    "cattle-alerting",
    "ingress-nginx",
    "fleet-default",
    "kube-public",
];
const NAMESPACE_ENDINGS: [&str; 2] = ["-system", "-logging"];

pub(super) const LAYOUT: Layout = Layout {
    name: "rancher-logs",
    is_marker,
    survey,
    identify,
    clue,
    container_log,
    ..Layout::NOTHING
};

fn is_marker(parts: &[&str]) -> bool {
    matches!(
        parts,
        [
            "systeminfo",
            "hostnamefqdn" | "etcresolvconf" | "osrelease" | "dfh"
        ] | [
            "journald",
            "rke2-server" | "rke2-agent" | "k3s" | "rancher-system-agent"
        ] | [
            "rke2" | "k3s" | "rke" | "kubeadm",
            "podlogs" | "containerlogs" | "agent-logs",
            _,
            ..
        ]
    )
}

fn clue(parts: &[&str]) -> Option<Reader> {
    match parts {
        [.., "systeminfo", "hostname"] => Some(facts::hostname),
        [.., "systeminfo", "date"] => Some(facts::clock),
        _ => None,
    }
}

fn survey(contents: &Contents<'_>) -> Bundle {
    let mut bundle = Bundle {
        node: contents
            .hostname(&["systeminfo/hostname"])
            .or_else(|| contents.host_of_journals(|parts| matches!(parts, ["journald", _]))),
        ..Bundle::default()
    };
    if let Some(Fact::Clock(reading)) = contents.fact("systeminfo/date") {
        bundle.offset = reading.offset();
        bundle.collected = Some(reading.collected());
    }
    bundle
}

fn container_log<'a>(parts: &[&'a str]) -> Option<ContainerLog<'a>> {
    let [
        ..,
        "rke2" | "k3s" | "rke" | "kubeadm" | "k8s" | "pod" | "rancher",
        folder,
        file,
    ] = *parts
    else {
        return None;
    };
    let file = uncompressed(file);
    match (folder, docker_names(file)) {
        ("podlogs", Some([namespace, pod, container])) => {
            Some(ContainerLog::of(namespace, pod, container))
        }
        ("podlogs", None) => Some(pod_of(file).unwrap_or_default()),
        ("containerlogs", _) => Some(ContainerLog {
            container: Some(match file.split_once('-') {
                Some(("server", _)) => "rancher",
                Some(("agent", _)) => "rancher-agent",
                _ => file,
            }),
            ..ContainerLog::default()
        }),
        _ => None,
    }
}

/// Reads `<namespace>-<pod>`, which holds the lines of all the pod's containers.
fn pod_of(file: &str) -> Option<ContainerLog<'_>> {
    let name = file.strip_suffix("-previous").unwrap_or(file);
    let listed = NAMESPACES
        .iter()
        .find(|namespace| name.starts_with(**namespace));
    let by_ending = || {
        let mut endings = NAMESPACE_ENDINGS.iter();
        endings.find_map(|ending| Some(name.find(ending)? + ending.len()))
    };
    let (namespace, rest) =
        name.split_at(listed.map(|namespace| namespace.len()).or_else(by_ending)?);
    Some(ContainerLog {
        namespace: Some(namespace),
        pod: Some(rest.strip_prefix('-')?),
        container: None,
    })
}

fn identify(bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
    match *parts {
        // These are about the cluster, and its pods may run on any node.
        [_, "kubectl", ..] | ["summary.txt"] => return,
        [_, "podlogs", file] if docker_names(file).is_none() => {
            return name_writer_after_pod(identity);
        }
        // Every member is asked.
        ["etcd", file] => {
            let endpoint = file
                .strip_prefix("etcd-metrics-")
                .and_then(|rest| rest.rsplit_once([':', '_']));
            match endpoint {
                Some(("127.0.0.1", _)) => {}
                other => {
                    identity.node = other.map(|(address, _)| address.to_owned());
                    return;
                }
            }
        }
        ["journald", file] => identity.unit = Some(unit(uncompressed(file))),
        // RKE2 and K3s run these themselves, and keep their logs in files.
        [_, "agent-logs", file] if file.starts_with("kubelet") => {
            identity.unit = Some("kubelet".to_owned())
        }
        [_, file] if log_stem(file) == Some("containerd") => {
            identity.unit = Some("containerd".to_owned())
        }
        _ => {}
    }
    bundle.place_on_its_node(identity);
}
