//! The cluster's objects, each cut down to what some rule reads.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};

use whydown_sdk::{Resource, Time};

use super::allowance::Allowances;
use super::arrival::Arrival;
use super::object::{Form, Object, Shape};
use super::{beginning, key};

pub(crate) const CONTROLLERS: [&str; 8] = [
    "Deployment",
    "StatefulSet",
    "DaemonSet",
    "CronJob",
    "DeploymentConfig",
    "Job",
    "ReplicaSet",
    "ReplicationController",
];
const OTHER_KINDS: [&str; 24] = [
    "Pod",
    "Node",
    "Namespace",
    "Service",
    "Endpoints",
    "Ingress",
    "HTTPRoute",
    "GRPCRoute",
    "NetworkPolicy",
    "PersistentVolumeClaim",
    "PersistentVolume",
    "StorageClass",
    "ResourceQuota",
    "LimitRange",
    "ServiceAccount",
    "ConfigMap",
    "Secret",
    "HorizontalPodAutoscaler",
    "PodDisruptionBudget",
    "ValidatingWebhookConfiguration",
    "MutatingWebhookConfiguration",
    "ClusterServiceVersion",
    "Subscription",
    "ClusterExtension",
];
/// Twice the pods that Kubernetes supports in a cluster.
const MAX_OBJECTS: usize = 300_000;

pub(crate) fn kinds() -> impl Iterator<Item = &'static str> {
    CONTROLLERS.into_iter().chain(OTHER_KINDS)
}

/// A kind as the API's paths and quotas have it.
pub(crate) fn plural(kind: &str) -> String {
    match kind {
        "Endpoints" => "endpoints".into(),
        "Ingress" => "ingresses".into(),
        "NetworkPolicy" => "networkpolicies".into(),
        "StorageClass" => "storageclasses".into(),
        _ => kind.to_ascii_lowercase() + "s",
    }
}

#[derive(Default)]
pub(crate) struct Store {
    objects: BTreeMap<String, Object>,
    /// The form that stands for the replicas of one owner that are doing alike.
    samples: BTreeMap<String, Weak<Form>>,
    /// The kinds and namespaces of which the evidence has a list, by [`key`] with no name.
    lists: BTreeSet<String>,
    /// The same, of which it has at least one object.
    seen: BTreeSet<String>,
    allowance: Allowances,
    /// The latest moment that an object tells of.
    pub(crate) latest: Option<Time>,
    pub(crate) left_out: u64,
}

impl Store {
    pub(crate) fn add(&mut self, resource: &Resource<'_>) {
        let Some(kind) = kinds().find(|kind| *kind == resource.kind()) else {
            return;
        };
        let namespace = resource.namespace().unwrap_or_default();
        let key = key(kind, resource.name(), namespace);
        let is_current = !resource.is_superseded() && !resource.is_manifest();
        if resource.is_deleted() {
            if is_current {
                self.objects.remove(&key);
            }
            return;
        }
        let arrival = Arrival::new(kind, resource);
        if !arrival.is_built_in() {
            return;
        }
        let Arrival { shape, health, .. } = arrival;
        let known = self.objects.remove(&key);
        let is_new = !known.as_ref().is_some_and(Object::is_live);
        if known.is_none() && self.objects.len() >= MAX_OBJECTS {
            self.left_out += 1;
            return;
        }
        let mut object = known.unwrap_or_else(|| Object::named(kind, namespace, resource.name()));
        arrival.describe(&mut object, is_current);
        let shape_of = |form: &Option<Rc<Form>>| form.as_ref().map(|it| it.shape);
        if resource.is_manifest() {
            object.manifest = self.form(&object, &arrival);
        } else if is_current {
            self.note_list(&object, resource, is_new);
            (object.health, object.live) = (health, self.shared_form(&object, &arrival));
            self.left_out += u64::from(object.live.is_none());
        } else if Some(shape)
            > shape_of(&object.older)
                .max(shape_of(&object.live))
                .max(Some(Shape::Row))
        {
            (object.older_health, object.older) = (health, self.shared_form(&object, &arrival));
        }
        if shape_of(&object.older) <= shape_of(&object.live) {
            object.older = None;
        }
        self.latest = self.latest.max(arrival.latest());
        self.objects.insert(key, object);
    }

    /// One object may have been asked for by name. Two, or a file that is named for the kind, are a list.
    fn note_list(&mut self, object: &Object, resource: &Resource<'_>, is_new: bool) {
        let key = key(object.kind, "", &object.namespace);
        if !is_new || self.lists.contains(&key) {
            return;
        }
        let is_named_for_it = resource.source().file_name().contains(&plural(object.kind));
        if is_named_for_it || !self.seen.insert(key.clone()) {
            self.lists.insert(key);
        }
    }

    fn shared_form(&mut self, object: &Object, arrival: &Arrival<'_>) -> Option<Rc<Form>> {
        let Some(likeness) = arrival.likeness(object) else {
            return self.form(object, arrival);
        };
        if let Some(sample) = self.samples.get(&likeness).and_then(Weak::upgrade) {
            return Some(sample);
        }
        if self.samples.len() >= MAX_OBJECTS {
            self.samples.clear();
        }
        let form = self.form(object, arrival)?;
        self.samples.insert(likeness, Rc::downgrade(&form));
        Some(form)
    }

    /// `None` if there is no room.
    fn form(&self, object: &Object, arrival: &Arrival<'_>) -> Option<Rc<Form>> {
        let Arrival {
            resource, shape, ..
        } = *arrival;
        let parts = arrival.wanted_parts(object);
        let text = self
            .allowance
            .text(parts.iter().map(|part| part.json.len()).sum())?;
        let class = arrival.quoted_as(object).filter(|_| !parts.is_empty());
        let quote = class.and_then(|class| self.allowance.quote(resource.json().len(), class));
        let proof = quote.as_ref().map(|_| resource.cite(""));
        Some(Rc::new(Form {
            shape,
            parts,
            proof,
            _shares: [Some(text), quote],
        }))
    }

    /// Those of a kind, manifests included, by name.
    pub(crate) fn known(&self, kind: &str) -> impl Iterator<Item = &Object> + use<'_> {
        beginning(&self.objects, [kind, "\0"].concat())
    }

    /// Those of a kind that the cluster has.
    pub(crate) fn all(&self, kind: &str) -> impl Iterator<Item = &Object> + use<'_> {
        self.known(kind).filter(|object| object.is_live())
    }

    /// Where one side does not tell the namespace, the name decides if only one object has it.
    pub(crate) fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<&Object> {
        let exact = self.objects.get(&key(kind, name, namespace));
        if let Some(object) = exact.filter(|it| it.is_live()) {
            return Some(object);
        }
        if !namespace.is_empty() {
            return self
                .objects
                .get(&key(kind, name, ""))
                .filter(|it| it.is_live());
        }
        let mut namesakes = beginning(&self.objects, key(kind, name, "")).filter(|it| it.is_live());
        namesakes.next().filter(|_| namesakes.next().is_none())
    }

    /// The object even if only its manifest is there, which need not name the namespace.
    pub(crate) fn declared(&self, kind: &str, namespace: &str, name: &str) -> Option<&Object> {
        let with_manifest = |namespace: &str| {
            self.objects
                .get(&key(kind, name, namespace))
                .filter(|it| it.manifest.is_some())
        };
        with_manifest(namespace).or_else(|| with_manifest(""))
    }

    /// Whether the evidence lists a kind in a namespace. Only then is one that it lacks absent.
    pub(crate) fn lists(&self, kind: &str, namespace: &str) -> bool {
        self.left_out == 0 && self.lists.contains(&key(kind, "", namespace))
    }

    pub(crate) fn lacks(&self, kind: &str, namespace: &str, name: &str) -> bool {
        self.lists(kind, namespace) && self.find(kind, namespace, name).is_none()
    }
}
