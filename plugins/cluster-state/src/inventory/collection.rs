//! Objects that were collected together: when that was, and how much of the cluster they list.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::holds_control_plane;

use super::containers::Runtime;
use super::{Inventory, PodName};

/// A kubelet posts its status every five minutes. Objects with no newer heartbeat were read before this had passed,
/// however long the logs beside them go on.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(6 * 60);
/// Fewer pods than this in a file are an excerpt, unless a collector wrote it.
const LEAST_LISTING: usize = 3;
/// These collectors write a namespace's pods along with its other objects.
const BY_NAMESPACE: [&str; 3] = [
    "cluster-info-dump",
    "support-bundle",
    "harvester-support-bundle",
];
/// These hold whatever the user put there, or only the pods that the collector chose.
const NO_LISTINGS: [&str; 3] = ["node-folders", "journal", "insights-archive"];

pub(crate) struct Namespace {
    pub(crate) proof: Proof,
    pub(crate) is_whole: bool,
}

/// The objects of one kind that the latest file has held so far.
#[derive(Default)]
struct Run {
    source: Option<u32>,
    count: usize,
    has_platform: bool,
    has_others: bool,
}

impl Run {
    fn add(&mut self, object: &Resource<'_>) {
        let source = Some(object.source().id);
        if self.source != source {
            *self = Self {
                source,
                ..Self::default()
            };
        }
        let namespace = object.namespace().unwrap_or_default();
        self.count += 1;
        self.has_platform |= holds_control_plane(namespace);
        self.has_others |= !holds_control_plane(namespace) && !namespace.is_empty();
    }
}

#[derive(Default)]
pub(crate) struct Collection {
    layout: String,
    collected: Option<Time>,
    /// The newest time in any of its objects, and the newest sign of life of any kubelet.
    newest: Option<Time>,
    heartbeat: Option<Time>,
    /// Those that it has pods of.
    pub(crate) namespaces: BTreeMap<String, Namespace>,
    /// Those that it has other objects of, from a collector that would have written their pods too.
    pub(crate) visited: BTreeSet<String>,
    /// One file lists the pods of the platform and of applications, as `get pods -A` does.
    pub(crate) has_all_namespaces: bool,
    pub(crate) nodes: BTreeSet<String>,
    pub(crate) has_all_nodes: bool,
    pub(super) runtime: Runtime,
    pod_run: Run,
    node_run: Run,
}

impl Collection {
    /// The latest moment at which its objects are known to have been so.
    pub(crate) fn time(&self) -> Option<Time> {
        let Some(collected) = self.collected else {
            return self.newest;
        };
        let time = collected.min(self.heartbeat.map_or(collected, |it| it + HEARTBEAT));
        // Collecting takes a while, but an object from much later was written by a clock that is ahead.
        Some(time).max(self.newest.filter(|newest| *newest < time + HEARTBEAT))
    }

    /// The same by the clocks that wrote its objects.
    pub(super) fn objects_time(&self) -> Option<Time> {
        self.time().max(self.newest)
    }

    /// Whether its time is that of its collection, and not only the least that it can be.
    pub(super) fn is_dated(&self) -> bool {
        self.collected.is_some() || self.heartbeat.is_some()
    }

    pub(super) fn is_collectors(&self) -> bool {
        !self.layout.is_empty() && !NO_LISTINGS.contains(&self.layout.as_str())
    }

    pub(super) fn note_time(&mut self, time: Option<Time>) {
        self.newest = self.newest.max(time);
    }

    pub(super) fn note_heartbeat(&mut self, time: Option<Time>) {
        self.heartbeat = self.heartbeat.max(time);
        self.note_time(time);
    }

    pub(super) fn add_pod(&mut self, pod: &Resource<'_>) {
        let Some(namespace) = pod.namespace() else {
            return;
        };
        self.pod_run.add(pod);
        let is_listing = self.pod_run.count >= LEAST_LISTING;
        // A dump in one file has the pods of two namespaces, unless it was asked for all.
        self.has_all_namespaces |= is_listing
            && self.pod_run.has_platform
            && self.pod_run.has_others
            && self.layout != "cluster-info-dump";
        let is_whole = is_listing || self.is_collectors();
        match self.namespaces.get_mut(namespace) {
            Some(known) => known.is_whole |= is_whole,
            None => {
                let proof = pod.cite("/metadata/name");
                let first = Namespace { proof, is_whole };
                self.namespaces.insert(namespace.into(), first);
            }
        }
    }

    pub(super) fn add_node(&mut self, name: &str, node: &Resource<'_>) {
        self.node_run.add(node);
        // A table of one row is a cluster of one node. One object may have been picked from many.
        let is_table = node.value("/printed/status").is_some();
        self.has_all_nodes |= is_table || self.node_run.count > 1 || self.is_collectors();
        self.nodes.insert(name.into());
    }

    /// Whether it lists all of a namespace's pods, if that has any.
    pub(crate) fn lists(&self, namespace: &str) -> bool {
        match self.namespaces.get(namespace) {
            _ if self.has_all_namespaces => true,
            Some(listed) => listed.is_whole,
            None => !self.namespaces.is_empty() && self.visited.contains(namespace),
        }
    }

    /// Whether it would hold a pod that no listing of its time holds.
    pub(super) fn lacks(&self, pod: &PodName, inventory: &Inventory) -> bool {
        self.lists(&pod.namespace) || self.runtime.lacks(pod, self, inventory)
    }
}

#[derive(Default)]
pub(super) struct Collections {
    pub(super) all: Vec<Collection>,
    places: BTreeMap<String, usize>,
}

impl Collections {
    /// The place of an object's collection. What a log printed is history, and nothing dates a row that was pasted:
    /// its time is only that of the line above.
    pub(super) fn of(&mut self, object: &Resource<'_>) -> Option<usize> {
        let source = object.source();
        let is_row = object.is_partial() && !object.json().contains("\"lastTransitionTime\"");
        let is_pasted = source.collected().is_none();
        if (is_pasted && is_row) || (!is_pasted && object.time().is_some()) {
            return None;
        }
        let bundle = source.attribute("bundle").unwrap_or_default();
        if let Some(place) = self.places.get(bundle) {
            return Some(*place);
        }
        self.all.push(Collection {
            layout: source.attribute("layout").unwrap_or_default().into(),
            collected: source.collected(),
            ..Collection::default()
        });
        self.places.insert(bundle.into(), self.all.len() - 1);
        Some(self.all.len() - 1)
    }

    pub(super) fn named(&self, bundle: &str) -> Option<&Collection> {
        Some(&self.all[*self.places.get(bundle)?])
    }

    pub(super) fn around(&mut self, object: &Resource<'_>) -> Option<&mut Collection> {
        self.of(object).map(|place| &mut self.all[place])
    }

    pub(super) fn note_namespace(&mut self, object: &Resource<'_>, namespace: Option<&str>) {
        if let Some((collection, namespace)) = self.around(object).zip(namespace)
            && BY_NAMESPACE.contains(&collection.layout.as_str())
            && !collection.visited.contains(namespace)
        {
            collection.visited.insert(namespace.into());
        }
    }
}
