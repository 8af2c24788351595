//! The support bundle of troubleshoot.sh.

use super::{ContainerLog, Layout, kind_at};
use crate::layout::file_names::log_stem;
use crate::layout::{Collected, dates};

pub(super) const LAYOUT: Layout = Layout {
    name: "support-bundle",
    is_marker,
    collected_in_name: |name| {
        dates::in_name(name.strip_prefix("support-bundle-")?).map(Collected::WithinADayOf)
    },
    skip,
    container_log,
    kinds: &[
        kind_at("cluster-resources/namespaces", "Namespace", "v1"),
        kind_at("cluster-resources/services/*", "Service", "v1"),
        kind_at("cluster-resources/deployments/*", "Deployment", "apps/v1"),
        kind_at("cluster-resources/daemonsets/*", "DaemonSet", "apps/v1"),
        kind_at("cluster-resources/replicasets/*", "ReplicaSet", "apps/v1"),
        kind_at("cluster-resources/statefulsets/*", "StatefulSet", "apps/v1"),
        kind_at("cluster-resources/jobs/*", "Job", "batch/v1"),
        kind_at(
            "cluster-resources/custom-resource-definitions",
            "CustomResourceDefinition",
            "apiextensions.k8s.io/v1",
        ),
        kind_at("cluster-resources/pvs", "PersistentVolume", "v1"),
        kind_at("cluster-resources/pvcs/*", "PersistentVolumeClaim", "v1"),
    ],
    ..Layout::NOTHING
};

fn is_marker(parts: &[&str]) -> bool {
    matches!(
        parts,
        ["cluster-resources", "nodes.json" | "namespaces.json"]
            | ["cluster-resources", "pods" | "events", _, ..]
            | ["cluster-info", "cluster_version.json"]
    )
}

fn skip(parts: &[&str]) -> Option<&'static str> {
    matches!(parts, [.., folder, "analysis.json"] if folder.starts_with("support-bundle"))
        .then_some("the collector's own analysis")
}

fn container_log<'a>(parts: &[&'a str]) -> Option<ContainerLog<'a>> {
    let [
        ..,
        "cluster-resources",
        "pods",
        "logs",
        namespace,
        pod,
        file,
    ] = *parts
    else {
        return None;
    };
    let stem = log_stem(file)?;
    let container = stem.strip_suffix("-previous").unwrap_or(stem);
    Some(ContainerLog::of(namespace, pod, container))
}
