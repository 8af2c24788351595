//! Reads identity from a file's place: in any tree, or below the root of a known bundle.

use super::bundle::Layout;
use super::clues::Bundle;
use super::names::{has_unit_type, is_id, log_stem, three_names, uncompressed, unit, without_id};
use super::{Identity, components, installer, sosreport};

/// Control-plane containers whose static pod is named `<container>-<node>`.
const STATIC_CONTAINERS: [&str; 5] = [
    "etcd",
    "etcd-member",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
];

/// Whether the path alone shows that the file is what a container printed.
pub(crate) fn is_container_log(path: &str) -> bool {
    let parts = components(path);
    pod_log(&parts).is_some()
        || match parts[..] {
            [.., "containers" | "pods", file] => {
                log_stem(file).is_some_and(|stem| is_id(stem) || without_id(stem).is_some())
            }
            [.., "config", "pod", _, "logs", _, file] => log_stem(file).is_some(),
            [.., file] => sosreport::is_container_output(file),
            [] => false,
        }
}

/// The namespace, pod and container of a path whose shape is unmistakable wherever it stands.
fn pod_log<'a>(parts: &[&'a str]) -> Option<[&'a str; 3]> {
    let stem = log_stem(parts.last()?)?;
    match *parts {
        [
            ..,
            "namespaces",
            namespace,
            "pods",
            pod,
            _,
            container,
            "logs",
            _,
        ]
        | [
            ..,
            "namespaces",
            namespace,
            "pods",
            pod,
            _,
            container,
            "logs",
            "rotated",
            _,
        ]
        | [
            ..,
            "namespaces",
            namespace,
            "pods",
            pod,
            "containers",
            container,
            "logs-previous",
            _,
        ] => Some([namespace, pod, container]),
        [.., "cluster-resources", "pods", "logs", namespace, pod, _] => Some([
            namespace,
            pod,
            stem.strip_suffix("-previous").unwrap_or(stem),
        ]),
        // /var/log/pods
        [.., folder, container, _] if stem.bytes().all(|byte| byte.is_ascii_digit()) => {
            let [namespace, pod, _] = three_names(folder).filter(|[.., uid]| is_id(uid))?;
            Some([namespace, pod, container])
        }
        // /var/log/containers
        _ if without_id(stem).is_some() => three_names(without_id(stem)?)
            .map(|[pod, namespace, container]| [namespace, pod, container]),
        // The artifacts of OpenShift's CI.
        [.., "artifacts", "pods", _] => three_names(stem.strip_suffix("_previous").unwrap_or(stem)),
        _ => None,
    }
}

/// What a path plainly says in any tree.
pub(super) fn anywhere(parts: &[&str], identity: &mut Identity) {
    if let Some([namespace, pod, container]) = pod_log(parts) {
        return identity.set_pod(namespace, pod, Some(container));
    }
    let Some(file) = parts.last() else { return };
    identity.unit = match (parts, log_stem(file)) {
        (_, Some(stem)) if has_unit_type(stem) => Some(stem.to_owned()),
        ([.., "journals", _], Some(stem))
            if stem == "kubelet" || stem == "crio" || stem == "bootkube" =>
        {
            Some(unit(stem))
        }
        _ => sosreport::journal_unit(file),
    };
    if let [.., "nodes", node, file] = parts
        && uncompressed(file) == "journal"
    {
        identity.node = Some((*node).to_owned());
    }
}

/// What a path says below the root of a bundle.
pub(super) fn in_bundle(layout: Layout, bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
    match layout {
        Layout::Installer => installer::identify(bundle, parts, identity),
        Layout::Sosreport => sosreport::identify(bundle, parts, identity),
        Layout::MustGather => must_gather(parts, identity),
        Layout::Kind => kind(parts, identity),
        Layout::Insights => insights(parts, identity),
        Layout::ClusterInfo => {
            if let [namespace, pod, "logs.txt"] = parts {
                identity.set_pod(namespace, pod, None);
            }
        }
        Layout::Troubleshoot => {}
    }
}

fn must_gather(parts: &[&str], identity: &mut Identity) {
    match *parts {
        _ if identity.pod.is_some() => {}
        ["namespaces", namespace, "pods", pod, _, ..] => identity.set_pod(namespace, pod, None),
        ["namespaces", namespace, _, ..] => identity.namespace = Some(namespace.to_owned()),
        ["host_service_logs", group, file] => {
            // A role's file merges the journals of all its nodes.
            let is_role = matches!(
                group,
                "masters" | "workers" | "master" | "worker" | "arbiters" | "windows" | "linux"
            );
            identity.node = (!is_role).then(|| group.to_owned());
            identity.unit = log_stem(file)
                .and_then(|stem| stem.strip_suffix("_service"))
                .map(unit);
        }
        ["nodes", node, .., file] => {
            identity.node = Some(node.to_owned());
            identity.unit = uncompressed(file)
                .strip_prefix(node)
                .and_then(|rest| rest.strip_prefix("_logs_"))
                .map(unit);
        }
        ["static-pods", container, file] => {
            if let Some(node) = log_stem(file).and_then(|stem| stem.strip_suffix("-termination")) {
                identity.node = Some(node.to_owned());
                identity.container = Some(container.to_owned());
            }
        }
        _ => {}
    }
}

fn kind(parts: &[&str], identity: &mut Identity) {
    let [node, rest @ ..] = parts else { return };
    // An archive beside the nodes is not one of them.
    if !rest.is_empty() && !node.ends_with('!') {
        identity.node = Some((*node).to_owned());
    }
    if let [file] = rest {
        identity.unit = log_stem(file)
            .filter(|stem| matches!(*stem, "kubelet" | "containerd" | "crio"))
            .map(unit);
    }
}

fn insights(parts: &[&str], identity: &mut Identity) {
    match *parts {
        ["config", "node", "logs", file] => identity.node = log_stem(file).map(str::to_owned),
        ["config", "pod", namespace, "logs", pod, file] => {
            let container = log_stem(file).and_then(|stem| {
                stem.strip_suffix("_current")
                    .or(stem.strip_suffix("_previous"))
            });
            identity.set_pod(namespace, pod, container);
        }
        ["config", "pod", namespace, file] => {
            identity.set_pod(namespace, file.trim_end_matches(".json"), None)
        }
        _ => {}
    }
}

/// For a pod whose object was not collected.
pub(super) fn node_of_static_pod(identity: &Identity) -> Option<&str> {
    let container = identity
        .container
        .as_deref()
        .filter(|name| STATIC_CONTAINERS.contains(name))?;
    let namespace = identity.namespace.as_deref()?;
    let is_control_plane = namespace == "kube-system"
        || namespace
            .strip_prefix("openshift-")
            .is_some_and(|component| container.starts_with(component));
    let pod = identity.pod.as_deref()?;
    let node = pod
        .strip_prefix("openshift-")
        .unwrap_or(pod)
        .strip_prefix(container)?
        .strip_prefix('-')?;
    // `etcd-0` belongs to a StatefulSet.
    (is_control_plane && !node.bytes().all(|byte| byte.is_ascii_digit())).then_some(node)
}
