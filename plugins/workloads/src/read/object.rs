//! One object, in the forms that the evidence has of it.

use std::rc::Rc;

use whydown_sdk::{Proof, Time};
use whydown_text::Share;

use super::field::Field;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    Row,
    Description,
    Whole,
}

/// A top-level member, such as `spec`.
pub(super) struct Part {
    pub(super) key: Box<str>,
    pub(super) json: Box<str>,
}

pub(crate) struct Form {
    pub(super) shape: Shape,
    pub(super) parts: Vec<Part>,
    pub(super) proof: Option<Proof>,
    pub(super) _shares: [Option<Share>; 2],
}

impl Form {
    pub(super) fn parts(&self) -> impl Iterator<Item = (&str, Field<'_>)> {
        let parts = self.parts.iter();
        parts.map(|part| (&*part.key, Field::new(&part.json, Some(self))))
    }

    fn at(&self, path: &str) -> Field<'_> {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        match self.parts().find(|(key, _)| *key == first) {
            Some((_, part)) if rest.is_empty() => part,
            Some((_, part)) => part.at(rest),
            None => Field::default(),
        }
    }

    pub(super) fn cite(&self, pointer: &str) -> Option<Proof> {
        Some(self.proof.clone()?.field(pointer))
    }
}

/// How a pod is doing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Health {
    /// Only Events or logs tell of it.
    #[default]
    Unknown,
    Well,
    /// Ready now, as a container is between two kills.
    Restarted,
    NotReady,
    Failed,
    /// Not meant to run now: completed, being deleted, or held back by a scheduling gate.
    Idle,
}

impl Health {
    pub(crate) fn is_ready(self) -> bool {
        matches!(self, Self::Well | Self::Restarted)
    }
}

#[derive(Default)]
pub(crate) struct Object {
    pub(crate) kind: &'static str,
    /// Empty if it has none, or a printout does not tell.
    pub(crate) namespace: Box<str>,
    pub(crate) name: Box<str>,
    /// The kind and name of its controller.
    pub(crate) owner: Option<(Box<str>, Box<str>)>,
    pub(crate) created: Option<Time>,
    pub(crate) health: Health,
    /// A pod's node.
    pub(crate) node: Box<str>,
    pub(super) labels: Box<str>,
    /// Replicas that are doing alike share one.
    pub(super) live: Option<Rc<Form>>,
    /// An older live form, which may show what a newer printout does not.
    pub(super) older: Option<Rc<Form>>,
    pub(super) older_health: Health,
    pub(super) manifest: Option<Rc<Form>>,
}

impl Object {
    pub(crate) fn named(kind: &'static str, namespace: &str, name: &str) -> Self {
        let (namespace, name) = (namespace.into(), name.into());
        Self {
            kind,
            namespace,
            name,
            ..Self::default()
        }
    }

    /// Whether the cluster has it. A manifest alone does not show that.
    pub(crate) fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// The fullest live form that still holds. A table printed a moment after a dump does not outdate the dump.
    fn fullest(&self) -> Option<&Rc<Form>> {
        let is_flapping = |health| matches!(health, Health::NotReady | Health::Restarted);
        let agrees = self.older_health == self.health
            || (is_flapping(self.older_health) && is_flapping(self.health));
        self.older
            .as_ref()
            .filter(|_| agrees)
            .or(self.live.as_ref())
    }

    pub(crate) fn shape(&self) -> Option<Shape> {
        self.fullest()
            .filter(|_| self.is_live())
            .map(|form| form.shape)
    }

    /// The fullest first.
    fn forms(&self) -> impl Iterator<Item = &Form> {
        [&self.older, &self.live, &self.manifest]
            .into_iter()
            .flatten()
            .map(|form| &**form)
    }

    /// Whether a field that it lacks is unset, and not merely unknown.
    pub(crate) fn is_whole(&self) -> bool {
        self.forms().any(|form| form.shape == Shape::Whole)
    }

    /// The same for replicas that share a form.
    pub(crate) fn likeness(&self) -> usize {
        self.fullest().map_or(0, |form| Rc::as_ptr(form).addr())
    }

    /// A field of its present state. What the newest form lacks, and containers' states, come from the fullest.
    pub(crate) fn state(&self, path: &str) -> Field<'_> {
        let Some((newest, fullest)) = self.live.as_ref().zip(self.fullest()) else {
            return Field::default();
        };
        let shown = newest.at(path);
        if Rc::ptr_eq(newest, fullest) || (shown.is_known() && !path.ends_with("Statuses")) {
            return shown;
        }
        fullest.at(path).or(shown)
    }

    /// A setting. What a printout leaves out comes from the manifest.
    pub(crate) fn setting(&self, path: &str) -> Field<'_> {
        // A row lists containers too, but only their names and images.
        let wants_containers = path.ends_with("containers");
        for form in self
            .forms()
            .filter(|form| form.shape != Shape::Row || !wants_containers)
        {
            let field = form.at(path);
            if field.is_known() || form.shape == Shape::Whole {
                return field;
            }
        }
        self.state(path)
    }

    /// A field of its manifest.
    pub(crate) fn declared(&self, path: &str) -> Field<'_> {
        self.manifest
            .as_ref()
            .map(|form| form.at(path))
            .unwrap_or_default()
    }

    pub(crate) fn labels(&self) -> Field<'_> {
        Field::new(&self.labels, None)
    }

    pub(crate) fn condition(&self, kind: &str) -> Field<'_> {
        let newest = self.state("status/conditions").item_with("type", kind);
        if self.older.is_none() {
            return newest;
        }
        let fullest = self
            .fullest()
            .map(|form| form.at("status/conditions").item_with("type", kind));
        let agrees =
            |it: &Field<'_>| !newest.is_set() || it.text_at("status") == newest.text_at("status");
        fullest.filter(agrees).unwrap_or(newest)
    }

    /// Quotes a field by its JSON pointer, from the best form that can be quoted.
    pub(crate) fn cite(&self, pointer: &str) -> Option<Proof> {
        self.forms().find_map(|form| form.cite(pointer))
    }

    pub(crate) fn cite_name(&self) -> Option<Proof> {
        self.cite("/metadata/name")
    }
}
