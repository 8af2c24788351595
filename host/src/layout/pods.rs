//! Completes a log's identity from the Pod objects that were collected with it.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::identity::Identity;
use crate::names::{RANDOM_LETTERS, is_generated};

/// Control-plane containers whose static pod is named `<container>-<node>`.
const STATIC_CONTAINERS: [&str; 5] = [
    "etcd",
    "etcd-member",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
];

const SUFFIX_LENGTH: usize = 5;
const HASH_LENGTHS: RangeInclusive<usize> = 6..=10;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pod {
    /// A table of one namespace's pods does not name it.
    pub(super) namespace: Option<String>,
    pub(super) name: String,
    pub(super) node: Option<String>,
}

/// The Pods of one bundle, or of one file.
#[derive(Default)]
pub(super) struct Pods<'a> {
    by_name: FxHashMap<&'a str, Vec<&'a Pod>>,
    by_workload: FxHashMap<&'a str, Vec<&'a Pod>>,
}

impl<'a> Pods<'a> {
    pub(super) fn add(&mut self, pods: impl IntoIterator<Item = &'a Pod>) {
        for pod in pods {
            self.by_name.entry(&pod.name).or_default().push(pod);
            self.by_workload
                .entry(pod.workload())
                .or_default()
                .push(pod);
        }
    }

    /// Takes `name`, which a file has, as that of a pod or else of a workload, if there is such a one.
    pub(super) fn recognise(&self, name: &str, identity: &mut Identity) {
        if self.by_name.contains_key(name) {
            identity.pod = Some(name.to_owned());
        } else if self.by_workload.contains_key(name) {
            identity.workload = Some(name.to_owned());
        }
    }

    /// Fills in what all the Pods that fit `identity` agree on. False if none fits.
    pub(super) fn complete(&self, identity: &mut Identity) -> bool {
        let candidates = match (&identity.pod, &identity.workload) {
            (Some(pod), _) => self.by_name.get(pod.as_str()),
            (None, Some(workload)) => self.by_workload.get(workload.as_str()),
            (None, None) => None,
        };
        let may_match =
            |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
        let fits = |pod: &&&Pod| {
            may_match(&identity.namespace, &pod.namespace)
                // A bundle may know a pod's node by another name, but only the node tells a workload's pods apart.
                && (identity.pod.is_some() || may_match(&identity.node, &pod.node))
        };
        let fitting: Vec<&Pod> = candidates
            .into_iter()
            .flatten()
            .filter(fits)
            .copied()
            .collect();
        let fill = |known: &mut Option<String>, of: fn(&Pod) -> Option<&String>| {
            if known.is_none() {
                *known = agreed(fitting.iter().filter_map(|pod| of(pod))).cloned();
            }
        };
        fill(&mut identity.pod, |pod| Some(&pod.name));
        fill(&mut identity.namespace, |pod| pod.namespace.as_ref());
        if identity.pod.is_some() {
            fill(&mut identity.node, |pod| pod.node.as_ref());
        }
        !fitting.is_empty()
    }
}

impl Pod {
    fn workload(&self) -> &str {
        let of_static_pod = || {
            self.name
                .strip_suffix(self.node.as_deref()?)?
                .strip_suffix('-')
        };
        of_static_pod().unwrap_or_else(|| workload_of(&self.name))
    }
}

/// The name of what made a pod, as far as the pod's own name tells.
pub(crate) fn workload_of(pod: &str) -> &str {
    match without_end(pod, is_random_suffix) {
        Some(owner) => without_end(owner, is_template_hash).unwrap_or(owner),
        None => without_end(pod, is_ordinal).unwrap_or(pod),
    }
}

/// Names the writer of a log that has all of one pod's containers, in lines that do not say which.
pub(super) fn name_writer_after_pod(identity: &mut Identity) {
    let (Some(pod), None) = (&identity.pod, &identity.container) else {
        return;
    };
    let may_be_static =
        identity.namespace.as_deref() == Some("kube-system") && !is_generated_name(pod);
    let begins_name = |container: &&str| {
        pod.strip_prefix(container)
            .is_some_and(|rest| rest.starts_with('-'))
    };
    match STATIC_CONTAINERS
        .into_iter()
        .rfind(begins_name)
        .filter(|_| may_be_static)
    {
        Some(container) => identity.container = Some(container.to_owned()),
        None => identity.unit = Some(workload_of(pod).to_owned()),
    }
}

fn is_ordinal(end: &str) -> bool {
    end.bytes().all(|byte| byte.is_ascii_digit())
}

fn without_end(name: &str, is_end: fn(&str) -> bool) -> Option<&str> {
    let (start, end) = name.rsplit_once('-')?;
    is_end(end).then_some(start)
}

fn is_random_suffix(end: &str) -> bool {
    end.len() == SUFFIX_LENGTH && is_generated(end)
}

/// That of a ReplicaSet, which old versions wrote in decimal, or the minute of a CronJob's run.
fn is_template_hash(end: &str) -> bool {
    let is_allowed = |letter: char| RANDOM_LETTERS.contains(letter) || letter.is_ascii_digit();
    HASH_LENGTHS.contains(&end.len()) && end.chars().all(is_allowed)
}

/// Whether it ends as the names do that controllers give their pods.
pub(super) fn is_generated_name(name: &str) -> bool {
    without_end(name, is_random_suffix).is_some()
}

pub(super) fn is_static_container(name: &str) -> bool {
    STATIC_CONTAINERS.contains(&name)
}

/// The container of a control-plane pod that is named for this node.
pub(super) fn static_container_of<'a>(pod: &'a str, node: &str) -> Option<&'a str> {
    let container = pod.strip_suffix(node)?.strip_suffix('-')?;
    is_static_container(container).then_some(container)
}

/// The one value that all have.
fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

/// The node in a control-plane pod's name, for a pod whose object was not collected.
pub(super) fn node_of_static_pod<'a>(
    namespace: &str,
    pod: &'a str,
    container: &str,
) -> Option<&'a str> {
    let is_control_plane = is_static_container(container)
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
    (is_control_plane && !is_ordinal(node)).then_some(node)
}
