//! How low a program lies in a cluster, and so what its failure can bring about.

use whydown_sdk::prelude::*;

/// A fault of one layer shows in all those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Kernel,
    /// What prepares a machine, and distributions that run everything in one process.
    Machine,
    Runtime,
    Kubelet,
    Etcd,
    ApiServer,
    Controller,
    Network,
    Dns,
    /// Pasted lines that name no program.
    Unknown,
    /// Operators and other pods of the platform's own namespaces.
    AddOn,
    Workload,
    /// A service of the host that the cluster does not need.
    Bystander,
}

/// How the names of the platform's programs and units begin. The first that fits counts.
const LAYERS: &[(Layer, &[&str])] = &[
    (Layer::Kernel, &["kernel"]),
    (Layer::Runtime, &["containerd", "crio", "cri-", "docker"]),
    (
        Layer::Kubelet,
        &["kubelet", "hyperkube", "kubenswrapper", "kubelite"],
    ),
    (Layer::Etcd, &["etcd", "k8s-dqlite", "kine"]),
    (Layer::ApiServer, &["kube-apiserver", "apiserver"]),
    (
        Layer::Controller,
        &[
            "kube-controller",
            "kube-scheduler",
            "cloud-controller",
            "cluster-version",
        ],
    ),
    (
        Layer::Network,
        &[
            "kube-proxy",
            "kube-flannel",
            "flannel",
            "calico",
            "cilium",
            "weave",
            "kube-router",
            "kindnet",
            "aws-node",
            "antrea",
            "canal",
            "multus",
            "kube-multus",
            "install-cni",
            "ovn",
            "ovs",
            "openvswitch",
            "sdn",
            "kube-vip",
            "haproxy",
            "keepalived",
        ],
    ),
    (Layer::Dns, &["coredns", "kube-dns", "dns"]),
    (
        Layer::Machine,
        &[
            "k3s",
            "rke2",
            "k0s",
            "microk8s",
            "microshift",
            "machined",
            "bootkube",
            "release-image",
            "node-image",
            "nodeip",
            "machine-config",
            "rpm-ostree",
            "ostree",
            "ignition",
            "coreos-",
            "assisted",
            "agent",
            "nodeadm",
            "cloud-final",
            "kube",
        ],
    ),
];

/// A name with one of these words only looks after the program that it begins with, as `etcd-backup` does.
const CHORES: &[&str] = &[
    "backup",
    "cert",
    "check",
    "cleanup",
    "defrag",
    "exporter",
    "gc",
    "guard",
    "healthcheck",
    "metrics",
    "operator",
    "prune",
    "rbac",
    "readyz",
    "snapshot",
];

const OF_A_POD: &[&str] = &[
    "cluster-state/crash-loop",
    "cluster-state/pod-not-running",
    "cluster-state/operator-degraded",
    "command-failed",
];
const OF_THE_NETWORK: &[&str] = &[
    "node-health/cni-not-ready",
    "network/sandbox-failed",
    "cluster-state/node-not-ready",
];
const OF_THE_API: &[&str] = &[
    "cluster-state/node-not-ready",
    "install/api-unreachable",
    "install/control-plane-timeout",
    "bootstrap-teardown/bootstrap-incomplete",
];
const OF_A_NODE: &[&str] = &[
    "node-health/cni-not-ready",
    "network/sandbox-failed",
    "image-pull/back-off",
    "install/provisioning-failed",
    "cluster-state/pool-degraded",
];
const OF_ETCD: &[&str] = &[
    "etcd-election/peer-unreachable",
    "etcd-election/quorum-lost",
    "etcd-election/client-errors",
];

/// `rule`, as one that can explain all that a fault of a machine brings about.
pub(crate) fn with_all_symptoms(rule: Rule) -> Rule {
    rule.explains(Layer::Machine.symptoms().leak())
}

pub(crate) fn is_a_chore(name: &str) -> bool {
    name.split('-').skip(1).any(|word| CHORES.contains(&word))
}

impl Layer {
    pub(crate) fn of_name(name: &str) -> Option<Self> {
        let name = name
            .trim_start_matches("snap.")
            .trim_start_matches("microk8s.daemon-");
        if is_a_chore(name) {
            return None;
        }
        let fits = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        LAYERS
            .iter()
            .find(|(_, starts)| fits(starts))
            .map(|it| it.0)
    }

    /// The rules that a fault in it can cause.
    pub(crate) fn symptoms(self) -> Vec<&'static str> {
        let lists: &[&[&str]] = match self {
            Self::Kernel | Self::Machine => &[OF_A_NODE, OF_THE_API, OF_ETCD, OF_A_POD],
            Self::Runtime | Self::Kubelet | Self::Unknown => &[OF_A_NODE, OF_THE_API, OF_A_POD],
            Self::Etcd => &[OF_THE_API, OF_ETCD, OF_A_POD],
            Self::ApiServer => &[OF_THE_API, OF_A_POD],
            Self::Network => &[OF_THE_NETWORK, OF_A_POD],
            Self::Controller | Self::Dns | Self::AddOn | Self::Workload => &[OF_A_POD],
            Self::Bystander => &[],
        };
        lists.concat()
    }

    pub(crate) fn reach(self) -> Reach {
        match self {
            Self::Kernel
            | Self::Machine
            | Self::Runtime
            | Self::Kubelet
            | Self::Network
            | Self::Bystander => Reach::Node,
            Self::Etcd | Self::ApiServer | Self::Controller | Self::Dns | Self::Unknown => {
                Reach::Cluster
            }
            Self::AddOn | Self::Workload => Reach::Workload,
        }
    }

    /// What rules and relations call the layer's one program.
    pub(crate) fn component(self) -> Option<&'static str> {
        Some(match self {
            Self::Runtime => "runtime",
            Self::Kubelet => "kubelet",
            Self::Etcd => "etcd",
            Self::ApiServer => "kube-apiserver",
            Self::Dns => "coredns",
            _ => return None,
        })
    }
}
