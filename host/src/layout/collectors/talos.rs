//! `talosctl support`: a folder for each node, named by its address or its host name.

use super::{ContainerLog, Layout, kind_at};
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::facts::{Fact, Reader, is_host_name};
use crate::layout::file_names::log_stem;
use crate::layout::pods::{
    is_generated_name, is_static_container, name_writer_after_pod, static_container_of,
};
use crate::layout::{Identity, Zone};

pub(super) const LAYOUT: Layout = Layout {
    name: "talos-support",
    is_marker,
    survey,
    identify,
    clue,
    container_log,
    kinds: &[kind_at("kubernetesResources/systemPods", "Pod", "v1")],
    ..Layout::NOTHING
};

fn is_marker(parts: &[&str]) -> bool {
    match *parts {
        [folder, "controller-runtime.log" | "dependencies.dot"]
        | [
            folder,
            "service-logs",
            "machined.log" | "apid.log" | "cri.log" | "etcd.log" | "kubelet.log",
        ]
        | [folder, "kubernetes-logs", "kube-system", _] => is_node_folder(folder),
        _ => false,
    }
}

fn is_node_folder(name: &str) -> bool {
    let is_address = name.parse::<std::net::IpAddr>().is_ok();
    (is_address || is_host_name(name)) && !matches!(name, "kubernetesResources" | "cluster")
}

fn clue(parts: &[&str]) -> Option<Reader> {
    matches!(parts, [.., "dmesg.log"]).then_some(hostname_set_at_boot)
}

/// A node sets its name several times as it learns it, so the last counts.
fn hostname_set_at_boot(dmesg: &str) -> Option<Fact> {
    let (_, rest) = dmesg.rsplit_once("[talos] setting hostname ")?;
    let (_, rest) = rest.lines().next()?.split_once("\"hostname\": \"")?;
    let (name, _) = rest.split_once('"')?;
    is_host_name(name).then(|| Fact::Hostname(name.to_owned()))
}

/// The Nodes are missing when the API is down, and the boot is missing from the kernel's log after a long time.
fn survey(contents: &Contents<'_>) -> Bundle {
    let mut bundle = Bundle::default();
    for (path, fact) in contents.facts_below("") {
        if let (Some(folder), Fact::Hostname(name)) = (path.strip_suffix("/dmesg.log"), fact) {
            bundle.nodes.insert(folder.to_owned(), name.clone());
        }
    }
    for node in contents.nodes {
        for address in &node.addresses {
            bundle.nodes.insert(address.clone(), node.name.clone());
        }
    }
    bundle
}

fn container_log<'a>(parts: &[&'a str]) -> Option<ContainerLog<'a>> {
    let [.., "kubernetes-logs", "kube-system", file] = parts else {
        return None;
    };
    log_stem(file).map(|_| ContainerLog::default())
}

fn identify(bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
    let [folder, on_node @ .., file] = parts else {
        return;
    };
    if !is_node_folder(folder) {
        return;
    }
    bundle.place_in_folder(folder, identity);
    // Talos has no way to set a zone.
    identity.zone = Zone::NodeAt(0);
    // Older bundles have neither of the two folders.
    match (on_node, log_stem(file)) {
        ([] | ["service-logs"], stem) => {
            identity.unit = stem
                .or(file.strip_suffix(".state"))
                .and_then(program)
                .map(str::to_owned);
        }
        (["kubernetes-logs", namespace] | [namespace], Some(stem)) => {
            identity.namespace = Some((*namespace).to_owned());
            name_container(stem, identity);
        }
        _ => {}
    }
}

/// The program that a service runs, as rules know it.
fn program(service: &str) -> Option<&str> {
    Some(match service {
        "dmesg" => return None,
        "cri" => "containerd",
        // This one runs Talos's own services, and no pods.
        "containerd" => "system-containerd",
        "controller-runtime" | "dns-resolve-cache" => "machined",
        other => other,
    })
}

/// A log is named for its container, or from Talos 1.12 on for its pod.
fn name_container(stem: &str, identity: &mut Identity) {
    let running = !stem.ends_with("-exited");
    let name = stem.strip_suffix("-exited").unwrap_or(stem);
    let node = identity.node.as_deref().unwrap_or_default();
    if let Some(container) = static_container_of(name, node) {
        identity.container = Some(container.to_owned());
        identity.pod = Some(name.to_owned());
    } else if is_generated_name(name) {
        identity.pod = Some(name.to_owned());
        name_writer_after_pod(identity);
    } else {
        identity.container = Some(name.to_owned());
        // One that has exited may be left from a pod that was replaced, unless that pod keeps its name.
        if running || is_static_container(name) {
            identity.workload = Some(name.to_owned());
        }
    }
}
