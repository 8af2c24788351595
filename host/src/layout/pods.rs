//! Completes a log's identity from the Pod objects that were collected with it.

use rustc_hash::FxHashMap;

use super::identity::Identity;

/// Control-plane containers whose static pod is named `<container>-<node>`.
const STATIC_CONTAINERS: [&str; 5] = [
    "etcd",
    "etcd-member",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pod {
    pub(super) namespace: String,
    pub(super) name: String,
    pub(super) node: String,
}

/// The Pods of one bundle, or of one file.
#[derive(Default)]
pub(super) struct Pods<'a> {
    by_name: FxHashMap<&'a str, Vec<&'a Pod>>,
}

impl<'a> Pods<'a> {
    pub(super) fn add(&mut self, pods: impl IntoIterator<Item = &'a Pod>) {
        for pod in pods {
            self.by_name.entry(&pod.name).or_default().push(pod);
        }
    }

    /// Fills in what all the Pods that fit `identity` agree on. False if none fits.
    pub(super) fn complete(&self, identity: &mut Identity) -> bool {
        let named = identity
            .pod
            .as_deref()
            .and_then(|pod| self.by_name.get(pod));
        let fitting: Vec<&Pod> = named
            .into_iter()
            .flatten()
            .filter(|pod| identity.namespace.as_ref() == Some(&pod.namespace))
            .copied()
            .collect();
        if identity.node.is_none() {
            identity.node = agreed(fitting.iter().map(|pod| pod.node.as_str())).map(str::to_owned);
        }
        !fitting.is_empty()
    }
}

/// The one value that all have.
pub(super) fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

/// The node in a control-plane pod's name, for a pod whose object was not collected.
pub(super) fn node_of_static_pod<'a>(
    namespace: &str,
    pod: &'a str,
    container: &str,
) -> Option<&'a str> {
    let is_control_plane = STATIC_CONTAINERS.contains(&container)
        && (namespace == "kube-system"
            || namespace
                .strip_prefix("openshift-")
                .is_some_and(|component| container.starts_with(component)));
    let node = pod
        .strip_prefix("openshift-")
        .unwrap_or(pod)
        .strip_prefix(container)?
        .strip_prefix('-')?;
    // `etcd-0` belongs to a StatefulSet.
    (is_control_plane && !node.bytes().all(|byte| byte.is_ascii_digit())).then_some(node)
}
