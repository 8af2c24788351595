//! What objects say of their cluster.

use whydown_sdk::prelude::*;
use whydown_text::name_after;

use super::{Basis, KUBEADM, OPENSHIFT, Summary};
use crate::role::control_plane;

/// The start of a key among a node's labels or annotations.
const BY_KEY: [(&str, &str); 9] = [
    ("minikube.k8s.io/", "minikube"),
    ("microk8s.io/cluster", "microk8s"),
    ("kubernetes.azure.com/cluster", "AKS"),
    ("eks.amazonaws.com/", "EKS"),
    ("cloud.google.com/gke-", "GKE"),
    ("node.openshift.io/os_id", OPENSHIFT),
    ("machineconfiguration.openshift.io/", OPENSHIFT),
    ("talos.dev/", "Talos"),
    ("kubeadm.alpha.kubernetes.io/", KUBEADM),
];
const BY_OS_IMAGE: [(&str, &str); 2] = [
    ("Talos", "Talos"),
    ("Red Hat Enterprise Linux CoreOS", OPENSHIFT),
];
/// As provider ids and install-configs write them, and as OpenShift's Infrastructure does.
const PLATFORMS: [(&str, &str); 14] = [
    ("aws", "AWS"),
    ("azure", "Azure"),
    ("baremetal", "BareMetal"),
    ("digitalocean", "DigitalOcean"),
    ("external", "External"),
    ("gce", "GCP"),
    ("gcp", "GCP"),
    ("hcloud", "Hetzner"),
    ("ibmcloud", "IBMCloud"),
    ("none", "None"),
    ("nutanix", "Nutanix"),
    ("openstack", "OpenStack"),
    ("ovirt", "oVirt"),
    ("vsphere", "VSphere"),
];
const NAME_LABELS: [&str; 2] = [
    "/metadata/labels/minikube.k8s.io~1name",
    "/metadata/labels/alpha.eksctl.io~1cluster-name",
];

fn platform(key: &str) -> Option<&'static str> {
    let (_, name) = PLATFORMS.iter().find(|(own, _)| *own == key)?;
    Some(name)
}

fn keys<'a>(object: &'a Resource<'_>, pointer: &str) -> impl Iterator<Item = &'a String> {
    let members = object.value(pointer).and_then(Json::as_object);
    members.into_iter().flat_map(|members| members.keys())
}

impl Summary {
    fn learn_at(&mut self, name: &'static str, object: &Resource<'_>, pointer: &str, basis: Basis) {
        let value = object.text(pointer).unwrap_or_default();
        self.learn(name, value, basis, || object.cite(pointer));
    }

    pub(crate) fn object(&mut self, object: &Resource<'_>) {
        let cite = || object.cite("/metadata/name");
        self.source(object.source(), cite);
        let is_live = !object.is_manifest();
        match object.kind() {
            "Node" if is_live => return self.node(object),
            "Pod" => return self.pod(object),
            "Namespace" if object.name() == "kube-system" => {
                return self.learn_at("id", object, "/metadata/uid", Basis::Fallback);
            }
            "ClusterVersion" => {
                self.learn_at("id", object, "/spec/clusterID", Basis::Stated);
                let basis = if object.is_superseded() {
                    Basis::Object
                } else {
                    Basis::Stated
                };
                self.learn_at("release", object, "/status/desired/version", basis);
                self.learn_at("release", object, "/printed/version", basis);
            }
            // Cluster API and Gardener have a kind of that name too.
            "Infrastructure" if object.name() == "cluster" => {
                self.learn_at(
                    "platform",
                    object,
                    "/status/platformStatus/type",
                    Basis::Stated,
                );
                self.learn_at("platform", object, "/status/platform", Basis::Stated);
                let pointer = "/status/apiServerURL";
                self.learn_api(
                    object.text(pointer).unwrap_or_default(),
                    Basis::Object,
                    || object.cite(pointer),
                );
            }
            "InstallConfig" => {
                self.learn_at("name", object, "/metadata/name", Basis::Stated);
                let name = keys(object, "/platform").find_map(|key| platform(key));
                self.learn("platform", name.unwrap_or_default(), Basis::Object, || {
                    object.cite("/platform")
                });
            }
            "ClusterOperator" => {
                self.learn_at("release", object, "/printed/version", Basis::Fallback)
            }
            "MachineConfigPool" => {}
            _ => return,
        }
        self.learn("distribution", OPENSHIFT, Basis::Stated, cite);
    }

    /// OpenShift's API is `api.NAME.DOMAIN`.
    pub(super) fn learn_api(&mut self, url: &str, basis: Basis, cite: impl FnOnce() -> Proof) {
        let name = name_after(url, "https://api.").and_then(|host| host.split('.').next());
        self.learn("name", name.unwrap_or_default(), basis, cite);
    }

    fn node(&mut self, node: &Resource<'_>) {
        let cite = || node.cite("/metadata/name");
        let version = "/status/nodeInfo/kubeletVersion";
        self.learn_version(
            node.text(version).unwrap_or_default(),
            Basis::Object,
            || node.cite(version),
        );
        for key in keys(node, "/metadata/labels").chain(keys(node, "/metadata/annotations")) {
            if let Some((_, name)) = BY_KEY.iter().find(|(start, _)| key.starts_with(start)) {
                self.learn("distribution", name, Basis::Object, cite);
            }
        }
        let image = node.text("/status/nodeInfo/osImage").unwrap_or_default();
        if let Some((_, name)) = BY_OS_IMAGE
            .iter()
            .find(|(start, _)| image.starts_with(start))
        {
            self.learn("distribution", name, Basis::Object, cite);
        }
        for label in NAME_LABELS {
            self.learn_at("name", node, label, Basis::Object);
        }
        match node
            .text("/spec/providerID")
            .and_then(|id| id.split_once("://"))
        {
            // `kind://PROVIDER/CLUSTER/NODE`
            Some(("kind", path)) => {
                self.learn("distribution", "kind", Basis::Object, cite);
                self.learn(
                    "name",
                    path.split('/').nth(1).unwrap_or_default(),
                    Basis::Object,
                    cite,
                );
            }
            Some((scheme, _)) => self.learn(
                "platform",
                platform(scheme).unwrap_or_default(),
                Basis::Fallback,
                cite,
            ),
            None => {}
        }
    }

    fn pod(&mut self, pod: &Resource<'_>) {
        let cite = || pod.cite("/metadata/name");
        let namespace = pod.namespace().unwrap_or_default();
        if namespace.starts_with("openshift-") {
            self.learn("distribution", OPENSHIFT, Basis::Layout, cite);
        }
        // A static pod's manifest is named for its program alone.
        let is_api_server = pod.name() == "kube-apiserver"
            || control_plane(namespace, pod.name())
                .is_some_and(|(program, _)| program == "kube-apiserver");
        if !is_api_server {
            return;
        }
        if keys(pod, "/metadata/annotations").any(|key| key.starts_with("kubeadm.kubernetes.io/")) {
            self.learn("distribution", KUBEADM, Basis::Object, cite);
        }
        if pod.json().contains("/var/lib/minikube/") {
            self.learn("distribution", "minikube", Basis::Object, cite);
        }
        let pointer = "/spec/containers/0/image";
        if let Some(tag) = pod
            .text(pointer)
            .and_then(|image| name_after(image, "/kube-apiserver:"))
        {
            let basis = if pod.is_manifest() {
                Basis::Layout
            } else {
                Basis::Stated
            };
            self.learn_version(tag, basis, || pod.cite(pointer));
        }
    }
}
