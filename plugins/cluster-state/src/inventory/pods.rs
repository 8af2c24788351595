//! Each pod's place and state, from all its forms.

use std::time::Duration;

use whydown_sdk::prelude::*;

use super::{Inventory, Stage, Trouble};
use crate::pod_text::PodText;
use crate::role::{Place, workload_by_name};

/// Kubernetes supports this many.
const MAX_PODS: usize = 150_000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PodName {
    pub(crate) namespace: String,
    pub(crate) name: String,
}

impl PodName {
    pub(crate) fn new(namespace: &str, name: &str) -> Self {
        Self {
            namespace: namespace.into(),
            name: name.into(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Pod {
    pub(crate) node: String,
    /// Its top owner, if a form names its owner.
    pub(crate) owner: Option<String>,
    /// What its best form shows, unless it runs and is ready.
    pub(crate) trouble: Option<Box<Trouble>>,
    /// What a fuller form that is not the newest shows.
    pub(crate) earlier: Option<Box<Trouble>>,
    /// Whether a form that nothing supersedes told its state.
    pub(crate) is_known: bool,
    /// That form's collection.
    pub(super) collection: Option<usize>,
}

impl Pod {
    pub(crate) fn place<'a>(&'a self, name: &'a PodName) -> Place<'a> {
        let by_name = || workload_by_name(&name.namespace, &name.name, &self.node);
        Place {
            namespace: &name.namespace,
            workload: self.owner.as_deref().unwrap_or_else(by_name),
            pod: &name.name,
            node: &self.node,
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.is_known && self.trouble.is_none()
    }

    /// Whether it has ended for good, or is held back on purpose.
    pub(crate) fn is_idle(&self) -> bool {
        let stage = self.trouble.as_ref().map(|trouble| trouble.stage);
        matches!(stage, Some(Stage::Gated | Stage::Completed | Stage::Failed))
    }
}

impl Inventory {
    pub(super) fn pod(&mut self, object: &Resource<'_>) {
        let name = PodName::new(object.namespace().unwrap_or_default(), object.name());
        if object.is_deleted() {
            self.pods.remove(&name);
            return;
        }
        if self.pods.len() == MAX_PODS && !self.pods.contains_key(&name) {
            self.has_overflowed = true;
            return;
        }
        self.first_pod
            .get_or_insert_with(|| object.cite("/metadata/name"));
        let text = PodText::of(object);
        let last_change = text.last_change();
        let mut trouble = match text.is_ready() {
            true => None,
            false => Trouble::of(object, &self.quotes),
        };
        let collection = self.collections.of(object);
        if let Some(collection) = collection.map(|at| &mut self.collections.all[at]) {
            collection.add_pod(object);
            collection.note_time(last_change.max(trouble.as_ref().and_then(|it| it.since)));
        }
        let pod = self.pods.entry(name).or_default();
        if let Some(owner) = text.workload() {
            pod.owner = Some(owner.into());
        }
        if let Some(node) = text
            .node()
            .filter(|_| pod.node.is_empty() || !object.is_superseded())
        {
            pod.node = node.into();
        }
        if !object.is_superseded() {
            (pod.trouble, pod.collection, pod.is_known) = (trouble, collection, true);
        } else if let Some(trouble) = trouble.take_if(|it| it.since.is_some()) {
            pod.earlier = Some(trouble);
        }
    }

    /// The pods whose state is known, but for those that a later listing lacks.
    pub(crate) fn present_pods(&self) -> impl Iterator<Item = (&PodName, &Pod)> {
        let has_several = self.collections.all.len() > 1;
        self.pods.iter().filter(move |(name, pod)| {
            let listed = self.time_of(pod.collection).filter(|_| has_several);
            pod.is_known
                && !listed.is_some_and(|time| self.is_gone(&name.namespace, &name.name, time))
        })
    }

    /// The pods of a namespace that were running in a listing of that time.
    pub(crate) fn running_in<'a>(
        &'a self,
        namespace: &'a str,
        time: Time,
    ) -> impl Iterator<Item = &'a str> {
        let from = self.pods.range(PodName::new(namespace, "")..);
        from.take_while(move |(name, _)| name.namespace == namespace)
            .filter(move |(_, pod)| pod.is_running() && self.listed_at(pod) == Some(time))
            .map(|(name, _)| name.name.as_str())
    }

    /// For how long a pod has been in its trouble.
    pub(crate) fn lasted(&self, pod: &Pod) -> Option<Lasted> {
        let trouble = pod.trouble.as_ref()?;
        if let Some(age) = trouble.age {
            return Some(Lasted::For(age));
        }
        let collection = &self.collections.all[pod.collection?];
        let age = collection.objects_time()?.since(trouble.since?);
        Some(match collection.is_dated() {
            true => Lasted::For(age),
            false => Lasted::AtLeast(age),
        })
    }

    /// When a pod was listed as its best form shows it.
    pub(crate) fn listed_at(&self, pod: &Pod) -> Option<Time> {
        self.time_of(pod.collection)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Lasted {
    For(Duration),
    /// Nothing tells when the object was read.
    AtLeast(Duration),
}

impl Lasted {
    pub(crate) fn least(self) -> Duration {
        let (Self::For(time) | Self::AtLeast(time)) = self;
        time
    }

    pub(crate) fn is_under(self, limit: Duration) -> bool {
        matches!(self, Self::For(time) if time < limit)
    }
}
