//! No one collector's: the names that the kubelet, systemd and people give files, wherever those are copied to.

use super::{ContainerLog, Layout, kind_at};
use crate::layout::Identity;
use crate::layout::file_names::{
    has_unit_type, is_id, log_stem, three_names, uncompressed, without_id,
};

pub(super) const OPENSHIFT_CONFIG: &str = "config.openshift.io/v1";
const MACHINE_CONFIG: &str = "machineconfiguration.openshift.io/v1";

pub(super) const LAYOUT: Layout = Layout {
    skip,
    container_log,
    identify_anywhere,
    kinds: &[
        kind_at("nodes", "Node", "v1"),
        kind_at("pods", "Pod", "v1"),
        kind_at("pods/*", "Pod", "v1"),
        kind_at("events", "Event", "v1"),
        kind_at("events/*", "Event", "v1"),
        kind_at("configmaps", "ConfigMap", "v1"),
        kind_at("configmaps/*", "ConfigMap", "v1"),
        kind_at("clusteroperators", "ClusterOperator", OPENSHIFT_CONFIG),
        kind_at("clusterversion", "ClusterVersion", OPENSHIFT_CONFIG),
        kind_at("machineconfigpools", "MachineConfigPool", MACHINE_CONFIG),
        kind_at("machineconfigpools/*", "MachineConfigPool", MACHINE_CONFIG),
        kind_at("machineconfigs", "MachineConfig", MACHINE_CONFIG),
        kind_at("machineconfigs/*", "MachineConfig", MACHINE_CONFIG),
    ],
    ..Layout::NOTHING
};

fn skip(parts: &[&str]) -> Option<&'static str> {
    Some(match *parts {
        [.., file] if file.starts_with(".whydown-") && file.ends_with(".tmp") => {
            "whydown's own unfinished output"
        }
        [.., file] if file == ".DS_Store" || file.starts_with("._") => "file manager's metadata",
        [
            ..,
            "log",
            "kube-apiserver" | "openshift-apiserver" | "oauth-apiserver",
            file,
        ] if file.contains("audit") => "API audit log",
        _ if parts.contains(&".git") => "version control data",
        _ => return None,
    })
}

fn container_log<'a>(parts: &[&'a str]) -> Option<ContainerLog<'a>> {
    let stem = log_stem(parts.last()?)?;
    // /var/log/containers
    if let Some(names) = without_id(stem) {
        let [pod, namespace, container] = three_names(names)?;
        return Some(ContainerLog::of(namespace, pod, container));
    }
    match *parts {
        // /var/log/pods
        [.., folder, container, _] if stem.bytes().all(|byte| byte.is_ascii_digit()) => {
            let [namespace, pod, uid] = three_names(folder)?;
            is_id(uid).then(|| ContainerLog::of(namespace, pod, container))
        }
        // The artifacts of OpenShift's CI.
        [.., "artifacts", "pods", _] => {
            let [namespace, pod, container] =
                three_names(stem.strip_suffix("_previous").unwrap_or(stem))?;
            Some(ContainerLog::of(namespace, pod, container))
        }
        _ => None,
    }
}

fn identify_anywhere(parts: &[&str], identity: &mut Identity) {
    match *parts {
        [.., "nodes", node, file] if uncompressed(file) == "journal" => {
            identity.node = Some(node.to_owned());
        }
        [.., file] => {
            identity.unit = log_stem(file)
                .filter(|stem| has_unit_type(stem))
                .map(str::to_owned);
        }
        [] => {}
    }
}
