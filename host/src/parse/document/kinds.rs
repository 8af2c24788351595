//! Tells what kind of object a tree is: from itself, from the list around it, or from the path of its file.

use super::tree::Node;

pub(super) const INSTALL_CONFIG: &str = "InstallConfig";

const CONFIG: &str = "config.openshift.io/v1";
const MACHINE_CONFIG: &str = "machineconfiguration.openshift.io/v1";

/// The ends of the paths, less the extension, at which collectors save objects without a kind.
const PATHS: &[(&[&str], &str, &str)] = &[
    (&["config/node/*", "nodes"], "Node", "v1"),
    (
        &[
            "config/pod/*/*",
            "conditional/namespaces/*/pods/*/*",
            "pods/*",
            "pods",
        ],
        "Pod",
        "v1",
    ),
    (
        &["config/clusteroperator/*", "clusteroperators"],
        "ClusterOperator",
        CONFIG,
    ),
    (
        &["config/version", "clusterversion"],
        "ClusterVersion",
        CONFIG,
    ),
    (&["config/infrastructure"], "Infrastructure", CONFIG),
    (
        &["machineconfigpools/*", "machineconfigpools"],
        "MachineConfigPool",
        MACHINE_CONFIG,
    ),
    (
        &["machineconfigs/*", "machineconfigs"],
        "MachineConfig",
        MACHINE_CONFIG,
    ),
    (&["events/*", "events"], "Event", "v1"),
    (
        &["config/configmaps/*/*", "configmaps/*", "configmaps"],
        "ConfigMap",
        "v1",
    ),
    (&["cluster-resources/namespaces"], "Namespace", "v1"),
    (&["cluster-resources/services/*"], "Service", "v1"),
    (
        &["cluster-resources/deployments/*"],
        "Deployment",
        "apps/v1",
    ),
    (&["cluster-resources/daemonsets/*"], "DaemonSet", "apps/v1"),
    (
        &["cluster-resources/replicasets/*"],
        "ReplicaSet",
        "apps/v1",
    ),
    (
        &["cluster-resources/statefulsets/*"],
        "StatefulSet",
        "apps/v1",
    ),
    (&["cluster-resources/jobs/*"], "Job", "batch/v1"),
    (
        &["cluster-resources/custom-resource-definitions"],
        "CustomResourceDefinition",
        "apiextensions.k8s.io/v1",
    ),
    (&["cluster-resources/pvs"], "PersistentVolume", "v1"),
    (&["cluster-resources/pvcs/*"], "PersistentVolumeClaim", "v1"),
];

/// What an object is taken to be if it does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Implied<'a> {
    pub(super) kind: &'a str,
    pub(super) api_version: Option<&'a str>,
}

/// The path of a `.json`, `.yaml` or `.yml` file, less that extension.
pub(super) fn data_file_stem(path: &str) -> Option<&str> {
    let path = [".gz", ".xz", ".zst", ".bz2"]
        .iter()
        .find_map(|packing| path.strip_suffix(packing))
        .unwrap_or(path);
    [".json", ".yaml", ".yml"]
        .iter()
        .find_map(|extension| path.strip_suffix(extension))
}

pub(super) fn implied_by_path(path: &str) -> Option<Implied<'static>> {
    let stem = data_file_stem(path)?;
    let fits = |pattern: &&str| {
        let mut parts = stem.rsplit(['/', '\\']);
        pattern.rsplit('/').all(|wanted| {
            parts
                .next()
                .is_some_and(|part| wanted == "*" || wanted == part)
        })
    };
    let (_, kind, api_version) = PATHS
        .iter()
        .find(|(patterns, ..)| patterns.iter().any(fits))?;
    Some(Implied {
        kind,
        api_version: Some(api_version),
    })
}

/// Whether a document of this kind is an API error or an audit record, which are read as logs.
pub(super) fn is_log(kind: &str, api_version: Option<&str>) -> bool {
    kind == "Status" || api_version.is_some_and(|version| version.starts_with("audit.k8s.io/"))
}

/// Fills in `kind` and `apiVersion`. False if the tree is not an object.
pub(super) fn identify(node: &mut Node<'_>, implied: Option<Implied<'_>>) -> bool {
    let has = |key| node.get(key).is_some();
    let has_metadata = node
        .get("metadata")
        .is_some_and(|metadata| !metadata.entries().is_empty());
    let own_kind = node.text(&["kind"]);
    let implied = match own_kind {
        Some(kind) => {
            // An owner reference or an Event's subject has a kind too, and its name beside it.
            let is_reference = has("name") && !has("spec");
            if is_log(kind, node.text(&["apiVersion"]))
                || !(has_metadata || (has("apiVersion") && !is_reference))
            {
                return false;
            }
            implied.filter(|implied| implied.kind == kind)
        }
        None if has("baseDomain")
            && ["platform", "controlPlane", "compute"].into_iter().any(has) =>
        {
            Some(Implied {
                kind: INSTALL_CONFIG,
                api_version: Some("v1"),
            })
        }
        None => {
            let is_reduced_event = |kind| kind == "Event" && has("reason") && has("lastTimestamp");
            implied.filter(|implied| has_metadata || is_reduced_event(implied.kind))
        }
    };
    let Some(implied) = implied else {
        return own_kind.is_some();
    };
    node.fill("kind", implied.kind);
    if let Some(api_version) = implied.api_version {
        node.fill("apiVersion", api_version);
    }
    true
}
