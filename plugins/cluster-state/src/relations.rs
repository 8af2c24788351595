//! What the unwell pods and operators depend on, and which nodes the whole cluster does. The host needs no more to tie
//! their findings to causes.

use std::collections::{BTreeMap, BTreeSet};

use whydown_sdk::prelude::*;
use whydown_text::name_after;

use crate::inventory::{Inventory, PodName};
use crate::role::control_plane;

/// A kubelet's name for the API server's pod, which ends in the node's.
pub(crate) const LITERALS: &[&str] = &["kube-system/kube-apiserver-"];
const CONTROL_PLANE_LABELS: [&str; 3] = [
    "/metadata/labels/node-role.kubernetes.io~1control-plane",
    "/metadata/labels/node-role.kubernetes.io~1master",
    "/metadata/labels/node-role.kubernetes.io~1etcd",
];
/// More than any control plane has, in years of replaced machines.
const MAX_VITAL_NODES: usize = 500;
/// Keeps all findings within the relations that the host takes.
const NODES_OF_A_WORKLOAD: usize = 100;
/// Operators whose pods run where their names do not say.
const OTHER_NAMESPACES: [(&str, &str); 9] = [
    ("network", "openshift-ovn-kubernetes"),
    ("network", "openshift-sdn"),
    ("network", "openshift-multus"),
    ("authentication", "openshift-oauth-apiserver"),
    ("storage", "openshift-cluster-csi-drivers"),
    ("storage", "openshift-cluster-storage-operator"),
    ("ingress", "openshift-ingress-canary"),
    ("node-tuning", "openshift-cluster-node-tuning-operator"),
    (
        "operator-lifecycle-manager-packageserver",
        "openshift-operator-lifecycle-manager",
    ),
];

/// The nodes of the control plane.
#[derive(Default)]
pub(crate) struct VitalNodes(BTreeMap<String, Proof>);

impl VitalNodes {
    fn add(&mut self, node: &str, cite: impl FnOnce() -> Proof) {
        if self.0.len() < MAX_VITAL_NODES && !node.is_empty() && !self.0.contains_key(node) {
            self.0.insert(node.into(), cite());
        }
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        if let Some(node) = name_after(log.text(), LITERALS[0]) {
            self.add(node, || log.cite());
        }
    }

    /// Any line of a control-plane pod's own log shows it too.
    pub(crate) fn writer(&mut self, log: &Log<'_>) {
        let source = log.source();
        if let Some((namespace, pod)) = source.namespace.as_ref().zip(source.pod.as_ref())
            && let Some((_, node)) = control_plane(namespace, pod)
        {
            self.add(node, || log.cite());
        }
    }

    pub(crate) fn object(&mut self, object: &Resource<'_>) {
        let has_role = || {
            let roles = object
                .value("/printed/roles")
                .map(Json::to_string)
                .unwrap_or_default();
            ["control-plane", "master"]
                .iter()
                .any(|role| roles.contains(role))
                || CONTROL_PLANE_LABELS
                    .iter()
                    .any(|label| object.value(label).is_some())
        };
        let node = match (object.kind(), object.namespace()) {
            ("Node", _) if has_role() => Some(object.name()),
            ("Pod", Some(namespace)) => {
                control_plane(namespace, object.name()).map(|(_, node)| node)
            }
            _ => None,
        };
        self.add(node.unwrap_or_default(), || object.cite("/metadata/name"));
    }

    pub(crate) fn conclude(&self, out: &mut Conclusion) {
        for (node, proof) in &self.0 {
            out.relate([], "runs-on", [("node", node.as_str())], proof);
        }
    }
}

fn subject<'a>(finding: &'a Finding, kind: &str) -> Option<&'a str> {
    let (_, name) = finding.subjects.iter().find(|(own, _)| own == kind)?;
    Some(name)
}

/// Relates the workload of a finding to those of its pods that are not running, and them to their nodes and images.
fn of_workload(inventory: &Inventory, finding: &Finding, out: &mut Conclusion) -> Option<()> {
    let (namespace, workload) = (
        subject(finding, "namespace")?,
        subject(finding, "workload")?,
    );
    let proof = finding.evidence.first()?;
    let from = inventory.pods.range(PodName::new(namespace, "")..);
    let pods = from.take_while(|(name, _)| name.namespace == namespace);
    let unwell = pods.filter(|(name, pod)| pod.place(name).workload == workload && !pod.is_idle());
    let unwell = unwell.filter_map(|(name, pod)| Some((name, pod, pod.trouble.as_ref()?)));
    let mut nodes = BTreeSet::new();
    let one_for_each_node = unwell.filter(|(_, pod, _)| nodes.insert(&pod.node));
    for (name, pod, trouble) in one_for_each_node.take(NODES_OF_A_WORKLOAD) {
        let own = [("namespace", namespace), ("pod", &name.name)];
        out.relate(
            [("namespace", namespace), ("workload", workload)],
            "owns",
            own,
            proof,
        );
        if !pod.node.is_empty() {
            out.relate(own, "runs-on", [("node", pod.node.as_str())], proof);
        }
        let earlier = pod.earlier.as_ref().and_then(|it| it.image.as_deref());
        if let Some(image) = trouble.image.as_deref().or(earlier) {
            out.relate(own, "pulls", [("image", image)], proof);
        }
    }
    Some(())
}

/// The namespaces that an operator names, or else those that it has by custom.
fn namespaces_of(inventory: &Inventory, operator: &str) -> Vec<String> {
    if let Some(named) = inventory.controllers.namespaces.get(operator) {
        return named.clone();
    }
    let own = ["openshift-", operator.trim_start_matches("openshift-")].concat();
    let others = OTHER_NAMESPACES
        .iter()
        .filter(|(name, _)| *name == operator);
    let others = others.map(|(_, namespace)| (*namespace).to_owned());
    [[&own, "-operator"].concat(), own]
        .into_iter()
        .chain(others)
        .collect()
}

/// `unwell_operators` are those of the ongoing finding.
pub(crate) fn conclude(inventory: &Inventory, unwell_operators: &[&str], out: &mut Conclusion) {
    /// More than OpenShift has.
    const MAX_NAMESPACES: usize = 500;
    let ongoing = out
        .findings()
        .iter()
        .filter(|it| it.state == State::Ongoing);
    for finding in Vec::from_iter(ongoing.cloned()) {
        of_workload(inventory, &finding, out);
        if let Some((operators, proof)) =
            subject(&finding, "operator").zip(finding.evidence.first())
        {
            let namespaces = unwell_operators
                .iter()
                .flat_map(|it| namespaces_of(inventory, it));
            for namespace in BTreeSet::from_iter(namespaces).iter().take(MAX_NAMESPACES) {
                out.relate(
                    [("operator", operators)],
                    "needs",
                    [("namespace", namespace.as_str())],
                    proof,
                );
            }
        }
    }
}
