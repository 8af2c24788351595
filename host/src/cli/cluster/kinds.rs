//! The kinds that the built-in rules read. Secrets are not among them: even their metadata can hold their values.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    Cluster,
    Namespaces,
    /// Only those in this namespace are of use.
    Only(&'static str),
}

pub(super) struct Kind {
    pub(super) name: &'static str,
    pub(super) plural: &'static str,
    pub(super) api_version: &'static str,
    pub(super) home: Home,
}

const fn kind(
    api_version: &'static str,
    name: &'static str,
    plural: &'static str,
    home: Home,
) -> Kind {
    Kind {
        name,
        plural,
        api_version,
        home,
    }
}

use Home::{Cluster, Namespaces, Only};

pub(super) const POD: Kind = kind("v1", "Pod", "pods", Namespaces);
pub(super) const NODE: Kind = kind("v1", "Node", "nodes", Cluster);
pub(super) const NAMESPACE: Kind = kind("v1", "Namespace", "namespaces", Cluster);
/// OpenShift lists the namespaces that a user may see to anyone, under this name.
pub(super) const PROJECT: Kind = kind("project.openshift.io/v1", "Project", "projects", Cluster);

/// Those of every cluster. The most telling come first, in case time runs out.
#[rustfmt::skip]
pub(super) const BUILT_IN: &[Kind] = &[
    NODE,
    POD,
    kind("v1", "Event", "events", Namespaces),
    kind("coordination.k8s.io/v1", "Lease", "leases", Only("kube-node-lease")),
    NAMESPACE,
    kind("apps/v1", "Deployment", "deployments", Namespaces),
    kind("apps/v1", "DaemonSet", "daemonsets", Namespaces),
    kind("apps/v1", "StatefulSet", "statefulsets", Namespaces),
    kind("apps/v1", "ReplicaSet", "replicasets", Namespaces),
    kind("v1", "Service", "services", Namespaces),
    kind("v1", "Endpoints", "endpoints", Namespaces),
    kind("apiregistration.k8s.io/v1", "APIService", "apiservices", Cluster),
    kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", Cluster),
    kind("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", Cluster),
    kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims", Namespaces),
    kind("v1", "PersistentVolume", "persistentvolumes", Cluster),
    kind("storage.k8s.io/v1", "StorageClass", "storageclasses", Cluster),
    kind("batch/v1", "Job", "jobs", Namespaces),
    kind("batch/v1", "CronJob", "cronjobs", Namespaces),
    kind("v1", "ReplicationController", "replicationcontrollers", Namespaces),
    kind("v1", "ResourceQuota", "resourcequotas", Namespaces),
    kind("v1", "LimitRange", "limitranges", Namespaces),
    kind("v1", "ServiceAccount", "serviceaccounts", Namespaces),
    kind("networking.k8s.io/v1", "Ingress", "ingresses", Namespaces),
    kind("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies", Namespaces),
    kind("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", Namespaces),
    kind("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", Namespaces),
    kind("v1", "ConfigMap", "configmaps", Namespaces),
];

pub(super) const OPENSHIFT_CONFIG: &str = "config.openshift.io/v1";

/// Those that a cluster may not have, which is then no gap.
#[rustfmt::skip]
pub(super) const ADD_ONS: &[Kind] = &[
    kind(OPENSHIFT_CONFIG, "ClusterOperator", "clusteroperators", Cluster),
    kind(OPENSHIFT_CONFIG, "ClusterVersion", "clusterversions", Cluster),
    kind(OPENSHIFT_CONFIG, "Infrastructure", "infrastructures", Cluster),
    kind("machineconfiguration.openshift.io/v1", "MachineConfigPool", "machineconfigpools", Cluster),
    kind("machineconfiguration.openshift.io/v1", "MachineConfig", "machineconfigs", Cluster),
    kind("machine.openshift.io/v1beta1", "Machine", "machines", Only("openshift-machine-api")),
    kind("machine.openshift.io/v1beta1", "MachineSet", "machinesets", Only("openshift-machine-api")),
    kind("operator.openshift.io/v1", "Etcd", "etcds", Cluster),
    kind("operator.openshift.io/v1", "IngressController", "ingresscontrollers", Only("openshift-ingress-operator")),
    kind("apps.openshift.io/v1", "DeploymentConfig", "deploymentconfigs", Namespaces),
    kind("metal3.io/v1alpha1", "BareMetalHost", "baremetalhosts", Namespaces),
    kind("operators.coreos.com/v1alpha1", "Subscription", "subscriptions", Namespaces),
    kind("operators.coreos.com/v1alpha1", "ClusterServiceVersion", "clusterserviceversions", Namespaces),
    kind("olm.operatorframework.io/v1", "ClusterExtension", "clusterextensions", Cluster),
    kind("gateway.networking.k8s.io/v1", "HTTPRoute", "httproutes", Namespaces),
    kind("gateway.networking.k8s.io/v1", "GRPCRoute", "grpcroutes", Namespaces),
];

impl Kind {
    /// Its list in one namespace or in all, with a query that can be added to.
    pub(super) fn path(&self, namespace: Option<&str>, limit: usize) -> String {
        let root = if self.api_version == "v1" {
            "api"
        } else {
            "apis"
        };
        let within = namespace.map(|name| format!("/namespaces/{name}"));
        // OLM copies each of these into every namespace.
        let selector = match self.name {
            "ClusterServiceVersion" => "&labelSelector=%21olm.copiedFrom",
            _ => "",
        };
        format!(
            "/{root}/{}{}/{}?limit={limit}{selector}",
            self.api_version,
            within.unwrap_or_default(),
            self.plural
        )
    }

    pub(super) fn is_add_on(&self) -> bool {
        ADD_ONS.iter().any(|add_on| add_on.name == self.name)
    }
}

/// Whether it can name a namespace, node, pod or container, and so stand in an address or a path as it is.
pub(super) fn is_name(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-.".contains(&byte);
    text.len() <= 253
        && text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.bytes().all(is_allowed)
}
