//! Chooses whose logs and journals to read, from the pods and nodes that were listed.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::kinds::{Kind, NODE, POD, is_name};

/// Replicas that are doing alike write alike.
const PODS_OF_ONE_OWNER: usize = 5;
const MOST_PODS: usize = 400;
const MOST_NODES: usize = 20;
/// A pod that is ready again, but was restarted within this time, may be in a loop.
const RECENT: SignedDuration = SignedDuration::from_hours(1);

/// Where the control plane, DNS and the network plugins run.
const PLATFORM: [&str; 19] = [
    "kube-system",
    "kube-flannel",
    "kube-ovn",
    "calico-system",
    "cilium",
    "ovn-kubernetes",
    "openshift-apiserver",
    "openshift-cluster-version",
    "openshift-dns",
    "openshift-etcd",
    "openshift-etcd-operator",
    "openshift-kube-apiserver",
    "openshift-kube-controller-manager",
    "openshift-kube-scheduler",
    "openshift-machine-api",
    "openshift-machine-config-operator",
    "openshift-multus",
    "openshift-ovn-kubernetes",
    "openshift-sdn",
];

pub(super) struct Container {
    pub(super) name: String,
    pub(super) has_previous: bool,
}

pub(super) struct Pod {
    pub(super) namespace: String,
    pub(super) name: String,
    pub(super) node: String,
    /// Those that have ever started.
    pub(super) containers: Vec<Container>,
    owner: Option<String>,
    is_static: bool,
    is_ready: bool,
    has_failed: bool,
    last_exit: Option<Timestamp>,
}

pub(super) struct Node {
    pub(super) name: String,
    /// The systemd units of its kubelet and its runtime.
    pub(super) units: Vec<&'static str>,
    is_well: bool,
    is_control_plane: bool,
}

/// Why a pod's logs are read, the most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Static,
    UnwellPlatform,
    Unwell,
    Platform,
    FailedForGood,
    AskedFor,
}

/// What is read, and what would be but for a limit.
pub(super) struct Choice<'a, T> {
    pub(super) taken: Vec<&'a T>,
    pub(super) left: Vec<&'a T>,
}

#[derive(Default)]
pub(super) struct Targets {
    pods: Vec<Pod>,
    nodes: Vec<Node>,
}

impl Targets {
    pub(super) fn see(&mut self, kind: &Kind, object: &Value) {
        if kind.name == POD.name {
            self.pods.extend(Pod::of(object));
        } else if kind.name == NODE.name {
            self.nodes.extend(Node::of(object));
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.pods.extend(other.pods);
        self.nodes.extend(other.nodes);
    }

    /// In the namespaces that were `asked` for, pods that seem well are read too: their errors name what they call.
    pub(super) fn pods(&self, asked: &[String], now: Timestamp) -> Choice<'_, Pod> {
        let troubled = self.hosts_of_unwell_pods(now);
        let with_reason = |pod| Some((Pod::reason(pod, asked, now)?, pod));
        let mut wanted = Vec::from_iter(self.pods.iter().filter_map(with_reason));
        wanted.sort_by_key(|(reason, pod)| {
            let is_elsewhere = !troubled.contains(pod.node.as_str());
            (*reason, is_elsewhere, &pod.namespace, &pod.name)
        });
        let (mut taken, mut left, mut counts) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (reason, pod) in wanted {
            let owner = pod.owner.as_ref().unwrap_or(&pod.name);
            let count = counts.entry((reason, &pod.namespace, owner)).or_insert(0);
            *count += 1;
            match *count <= PODS_OF_ONE_OWNER && taken.len() < MOST_PODS {
                true => taken.push(pod),
                false => left.push(pod),
            }
        }
        Choice { taken, left }
    }

    /// A journal tells of every pod on its node. Unless all pods were listed, nothing could show which of those are well.
    pub(super) fn nodes(&self, has_all_pods: bool, now: Timestamp) -> Choice<'_, Node> {
        let troubled = self.hosts_of_unwell_pods(now);
        let wanted = self.nodes.iter().filter(|it| has_all_pods || !it.is_well);
        let mut taken = Vec::from_iter(wanted);
        taken.sort_by_key(|node| {
            let is_calm = !troubled.contains(node.name.as_str());
            (node.is_well, !node.is_control_plane, is_calm, &node.name)
        });
        let left = taken.split_off(MOST_NODES.min(taken.len()));
        Choice { taken, left }
    }

    fn hosts_of_unwell_pods(&self, now: Timestamp) -> BTreeSet<&str> {
        let unwell = self.pods.iter().filter(|pod| pod.is_unwell(now));
        unwell.map(|pod| pod.node.as_str()).collect()
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn name(value: &Value) -> Option<String> {
    value.as_str().filter(|it| is_name(it)).map(str::to_owned)
}

fn has_condition(status: &Value, is_meant: fn(&str) -> bool) -> bool {
    items(&status["conditions"])
        .any(|it| it["status"] == "True" && it["type"].as_str().is_some_and(is_meant))
}

impl Pod {
    /// `None` for one that has done its work.
    fn of(pod: &Value) -> Option<Self> {
        let (metadata, status) = (&pod["metadata"], &pod["status"]);
        if status["phase"] == "Succeeded" {
            return None;
        }
        let lists = [
            &status["initContainerStatuses"],
            &status["containerStatuses"],
        ];
        let containers = || lists.into_iter().flat_map(items);
        let owner = items(&metadata["ownerReferences"]).next();
        let is_static = owner.is_some_and(|owner| owner["kind"] == "Node");
        let exit = |container: &Value| {
            let time = container["lastState"]["terminated"]["finishedAt"].as_str();
            time?.parse().ok()
        };
        Some(Self {
            namespace: name(&metadata["namespace"])?,
            name: name(&metadata["name"])?,
            node: name(&pod["spec"]["nodeName"]).unwrap_or_default(),
            containers: containers().filter_map(Container::of).collect(),
            owner: owner
                .filter(|_| !is_static)
                .and_then(|it| name(&it["name"])),
            is_static,
            is_ready: has_condition(status, |kind| kind == "Ready"),
            has_failed: status["phase"] == "Failed",
            last_exit: containers().filter_map(exit).max(),
        })
    }

    fn is_unwell(&self, now: Timestamp) -> bool {
        let is_recent = |exit| now.duration_since(exit) < RECENT;
        !self.has_failed && (!self.is_ready || self.last_exit.is_some_and(is_recent))
    }

    fn reason(&self, asked: &[String], now: Timestamp) -> Option<Reason> {
        let is_platform = PLATFORM.contains(&self.namespace.as_str());
        Some(match self.is_unwell(now) {
            _ if self.containers.is_empty() => return None,
            _ if self.has_failed => Reason::FailedForGood,
            _ if self.is_static && is_platform => Reason::Static,
            true if is_platform => Reason::UnwellPlatform,
            true => Reason::Unwell,
            false if is_platform => Reason::Platform,
            false if asked.contains(&self.namespace) => Reason::AskedFor,
            false => return None,
        })
    }
}

impl Container {
    fn of(status: &Value) -> Option<Self> {
        let has_previous = status["lastState"]["terminated"].is_object()
            || status["restartCount"].as_u64().is_some_and(|it| it > 0);
        let has_started = has_previous || status["state"]["waiting"].is_null();
        Some(Self {
            name: name(&status["name"]).filter(|_| has_started)?,
            has_previous,
        })
    }
}

impl Node {
    fn of(node: &Value) -> Option<Self> {
        let (labels, status) = (&node["metadata"]["labels"], &node["status"]);
        let is_control_plane = ["control-plane", "master"]
            .iter()
            .any(|role| !labels[format!("node-role.kubernetes.io/{role}")].is_null());
        let info = |key| status["nodeInfo"][key].as_str().unwrap_or_default();
        let runtime = match info("containerRuntimeVersion").split(':').next() {
            Some("cri-o") => "crio",
            Some("docker") => "docker",
            _ => "containerd",
        };
        let units = match (info("kubeletVersion"), is_control_plane) {
            (version, true) if version.contains("+k3s") => vec!["k3s"],
            (version, false) if version.contains("+k3s") => vec!["k3s-agent"],
            (version, true) if version.contains("+rke2") => vec!["rke2-server"],
            (version, false) if version.contains("+rke2") => vec!["rke2-agent"],
            _ => vec!["kubelet", runtime],
        };
        Some(Self {
            name: name(&node["metadata"]["name"])?,
            units,
            is_well: has_condition(status, |kind| kind == "Ready")
                && !has_condition(status, |kind| kind.ends_with("Pressure")),
            is_control_plane,
        })
    }
}
