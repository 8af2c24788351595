//! The archive that OpenShift's Insights operator writes.

use super::any_tree::OPENSHIFT_CONFIG;
use super::{ContainerLog, Layout, kind_at};
use crate::layout::bundle::Bundle;
use crate::layout::file_names::log_stem;
use crate::layout::{Collected, Identity, dates};

pub(super) const LAYOUT: Layout = Layout {
    name: "insights-archive",
    is_marker,
    identify,
    collected_in_name: |name| {
        dates::in_name(name.strip_prefix("insights-")?).map(Collected::WithinADayOf)
    },
    container_log,
    kinds: &[
        kind_at("config/node/*", "Node", "v1"),
        kind_at("config/pod/*/*", "Pod", "v1"),
        kind_at("conditional/namespaces/*/pods/*/*", "Pod", "v1"),
        kind_at("config/configmaps/*/*", "ConfigMap", "v1"),
        kind_at(
            "config/clusteroperator/*",
            "ClusterOperator",
            OPENSHIFT_CONFIG,
        ),
        kind_at("config/version", "ClusterVersion", OPENSHIFT_CONFIG),
        kind_at("config/infrastructure", "Infrastructure", OPENSHIFT_CONFIG),
    ],
    ..Layout::NOTHING
};

fn is_marker(parts: &[&str]) -> bool {
    matches!(
        parts,
        ["insights-operator", "gathers.json"] | ["config", "id"] | ["config", "clusteroperator", _]
    )
}

fn container_log<'a>(parts: &[&'a str]) -> Option<ContainerLog<'a>> {
    match *parts {
        [
            ..,
            "namespaces",
            namespace,
            "pods",
            pod,
            container,
            "current.log" | "previous.log",
        ] => Some(ContainerLog::of(namespace, pod, container)),
        [.., "config", "pod", namespace, "logs", pod, file] => {
            let stem = log_stem(file)?;
            Some(ContainerLog {
                namespace: Some(namespace),
                pod: Some(pod),
                container: stem
                    .strip_suffix("_current")
                    .or(stem.strip_suffix("_previous")),
            })
        }
        [
            ..,
            "namespaces",
            namespace,
            "pods",
            pod,
            "containers",
            container,
            "logs" | "logs-previous",
            file,
        ] => log_stem(file).map(|_| ContainerLog::of(namespace, pod, container)),
        _ => None,
    }
}

fn identify(_: &Bundle, parts: &[&str], identity: &mut Identity) {
    match *parts {
        ["config", "node", "logs", file] => identity.node = log_stem(file).map(str::to_owned),
        ["config", "pod", namespace, file] => {
            identity.set_pod(namespace, file.trim_end_matches(".json"), None)
        }
        _ => {}
    }
}
