//! The cluster's present state: the best form of each object, and what was listed together and when.

mod collection;
mod complaints;
mod containers;
mod controllers;
mod nodes;
mod pods;
mod trouble;

use std::collections::BTreeMap;

use whydown_sdk::prelude::*;
use whydown_text::Allowance;

pub(crate) use collection::Collection;
pub(crate) use complaints::{Complaint, LITERALS};
pub(crate) use containers::Held;
pub(crate) use pods::{Lasted, Pod, PodName};
pub(crate) use trouble::{Stage, Trouble};

#[derive(Default)]
pub(crate) struct Inventory {
    collections: collection::Collections,
    pub(crate) pods: BTreeMap<PodName, Pod>,
    pub(crate) first_pod: Option<Proof>,
    pub(crate) nodes: BTreeMap<String, nodes::Node>,
    pub(crate) controllers: controllers::Controllers,
    pub(crate) complaints: complaints::Complaints,
    /// When each node's Lease was last renewed.
    leases: BTreeMap<String, Time>,
    /// For the pods that are kept for quoting.
    quotes: Allowance,
    /// Some pods found no room, so nothing can be said of all of them.
    pub(crate) has_overflowed: bool,
}

impl Inventory {
    pub(crate) fn object(&mut self, object: &Resource<'_>) {
        if object.is_manifest() {
            return;
        }
        match object.kind() {
            "Pod" => self.pod(object),
            "Node" => self.node(object),
            "Lease" => self.lease(object),
            "Container" => self.container(object),
            "Deployment" | "DaemonSet" | "StatefulSet" => {
                self.controllers.workload(object);
                self.collections.note_namespace(object, object.namespace());
            }
            "Service" => self.collections.note_namespace(object, object.namespace()),
            "Namespace" => self.collections.note_namespace(object, Some(object.name())),
            "ClusterOperator" => self.controllers.operator(object),
            "ClusterVersion" => self.controllers.version(object),
            _ => {}
        }
    }

    /// Those whose time is known, each with that time.
    pub(crate) fn collections(&self) -> impl Iterator<Item = (&Collection, Time)> {
        let all = self.collections.all.iter();
        all.filter_map(|collection| Some((collection, collection.time()?)))
    }

    /// Whether a pod that was still there at `seen` is missing from a later listing that would have held it.
    pub(crate) fn is_gone(&self, namespace: &str, pod: &str, seen: Time) -> bool {
        let name = PodName::new(namespace, pod);
        let last_listed = self.pods.get(&name).map(|it| self.time_of(it.collection));
        let lacks_it = |(collection, time): (&Collection, Time)| {
            let is_later = last_listed.is_none_or(|listed| listed.is_some_and(|it| it < time));
            time > seen && is_later && collection.lacks(&name, self)
        };
        !namespace.is_empty() && !self.has_overflowed && self.collections().any(lacks_it)
    }

    /// Whether a node was still well after that time, by a collection that has its kubelet's log up to then.
    pub(crate) fn was_heard_after(&self, bundle: &str, node: &str, time: Time) -> bool {
        let collection = self
            .collections
            .named(bundle)
            .filter(|it| it.is_collectors());
        let listed = collection
            .filter(|it| it.nodes.contains(node))
            .and_then(Collection::time);
        listed.and_then(|listed| self.well_as_of(node, listed)) > Some(time)
    }

    fn time_of(&self, collection: Option<usize>) -> Option<Time> {
        self.collections.all[collection?].time()
    }
}
