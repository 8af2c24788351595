//! Chooses the best form of each object that is asked for, and keeps of it only what will be printed.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde_json::Value;

use super::candidate::{Candidate, drop_repeated_events};
use super::kinds::{Request, group_of, is_built_in};
use super::sieve::{Census, kind_of};
use super::view::View;
use super::{GetQuery, Object, ObjectForm, ObjectFormat, columns};
use crate::browse::Selected;
use crate::browse::selector::{self, Selector};
use crate::order::{Ordered, Resolved, Round, Sources};
use crate::parse::document::api;
use crate::parse::field;
use crate::scan::{Block, NODE_KINDS};
use crate::spool::packed::{Part, Record};
use crate::time::Micros;
use crate::{Error, mask, sanitize};

pub(super) struct Collector<'a> {
    pub(super) query: &'a GetQuery,
    pub(super) request: &'a Request,
    pub(super) labels: Selector,
    pub(super) fields: Selector,
    pub(super) census: &'a Census,
    pub(super) sources: &'a Sources,
    /// What ages count up to in a file whose time of collection is not known.
    pub(super) end: Option<Micros>,
    /// Events that last happened outside it are left out.
    pub(super) window: RangeInclusive<Micros>,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) objects: Vec<Object>,
    /// How many more there are that the selectors turned down, and how many of those do not show their labels.
    pub(super) turned_down: u64,
    pub(super) without_labels: u64,
    pub(super) has_guessed_ages: bool,
    /// How many of the objects are older than a printout of them.
    pub(super) outdated: u64,
    /// A field that was selected or sorted by, and that no object has.
    pub(super) absent_field: Option<String>,
}

/// What makes two forms those of one object. Objects are printed in this order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// The first place in the request that asks for its kind.
    kind_place: usize,
    kind: String,
    group: String,
    namespace: String,
    name: String,
    /// Its source and sequence number, if its name does not tell it from others.
    place: Option<(u32, u64)>,
}

impl Collector<'_> {
    pub(super) fn collect(&self, blocks: Vec<Block>, selected: &Selected) -> Result<Found, Error> {
        let mut ordered = Ordered::new(blocks, self.sources, &selected.spool, &selected.time)?;
        let mut best = BTreeMap::<Key, Candidate>::new();
        let mut round = Round::default();
        loop {
            selected.control.check()?;
            ordered.next_round(&mut round)?;
            if round.is_empty() {
                return Ok(self.finish(best));
            }
            let events: Vec<Resolved<'_>> = round.events().collect();
            let read = || {
                events
                    .par_iter()
                    .filter_map(|it| self.candidate(*it))
                    .collect()
            };
            let candidates: Vec<(Key, Candidate)> = selected.pool.install(read);
            for (key, candidate) in candidates {
                match best.entry(key) {
                    Entry::Vacant(place) => drop(place.insert(candidate)),
                    Entry::Occupied(mut place) => place.get_mut().meet(candidate),
                }
            }
        }
    }

    /// The namespace that is asked for, unless all are.
    pub(super) fn namespace(&self) -> Option<&str> {
        let namespace = self.query.namespace.as_deref().unwrap_or("default");
        (!self.query.all_namespaces).then_some(namespace)
    }

    fn is_in_scope(&self, kind: &str, namespace: &str) -> bool {
        let is_named = self.query.namespace.is_some();
        match self.namespace() {
            None => true,
            // A table that does not name its namespace is shown unless another is asked for.
            Some(_) if namespace.is_empty() => {
                !is_named || api::named(kind).is_none_or(|known| !known.is_namespaced)
            }
            Some(wanted) => wanted == namespace || (!is_named && NODE_KINDS.contains(&kind)),
        }
    }

    /// Whether a manifest is only the file behind a pod that is listed under its node's name, and was not asked for.
    fn is_static_pod(&self, kind: &str, namespace: &str, name: &str) -> bool {
        let mut nodes = self
            .sources
            .list
            .iter()
            .filter_map(|it| it.identity.node.as_deref());
        let runs_on = |node: &str| {
            let homes = self
                .census
                .objects
                .get(&(kind.into(), format!("{name}-{node}")));
            homes.is_some_and(|homes| homes.contains(namespace))
        };
        let is_named = self
            .request
            .0
            .iter()
            .any(|it| it.name.as_deref() == Some(name));
        kind == "Pod" && !is_named && nodes.any(runs_on)
    }

    fn candidate(&self, event: Resolved<'_>) -> Option<(Key, Candidate)> {
        let (record, query) = (event.record, self.query);
        let named = |name| record.field(name).unwrap_or_default();
        let (kind, name) = (
            kind_of(named("kind"), record.text(Part::Message)),
            named("name"),
        );
        let namespace = match named("namespace") {
            "" if record.is_partial() => self.census.only_namespace(&kind, name).unwrap_or(""),
            namespace => namespace,
        };
        let form = form_of(record);
        let is_mirrored =
            form == ObjectForm::Manifest && self.is_static_pod(&kind, namespace, name);
        if is_mirrored || !self.is_in_scope(&kind, namespace) {
            return None;
        }
        let json = mask::json(record.text(Part::Message));
        let body: Value = serde_json::from_str(&json).unwrap_or_default();
        let api_version = body["apiVersion"].as_str().unwrap_or_default();
        let mut wanted = self.request.0.iter();
        let kind_place =
            wanted.position(|it| it.is_kind(&kind) && it.is_group(&kind, api_version))?;
        let built_in = api::named(&kind).filter(|_| is_built_in(&kind, api_version));
        let group = group_of(built_in.map_or(api_version, |known| known.api_version));

        let source = &self.sources.list[event.source as usize];
        let view = View {
            body: &body,
            form,
            now: source.collected.or(self.end),
            node: source
                .identity
                .node
                .as_deref()
                .unwrap_or(record.text(Part::Host)),
        };
        let object = Object {
            kind: sanitize(&kind),
            group: sanitize(group),
            namespace: (!namespace.is_empty()).then(|| sanitize(namespace)),
            name: sanitize(name),
            form: view.form,
            source: sanitize(&source.path),
            line: record.line(),
            cells: match query.format {
                ObjectFormat::Table | ObjectFormat::Wide => {
                    columns::cells(&kind, api_version, &view, query)
                }
                _ => Vec::new(),
            },
            json: matches!(query.format, ObjectFormat::Json | ObjectFormat::Yaml)
                .then(|| mask::printable_json(json.to_string())),
        };
        let is_event = built_in.is_some_and(|known| known.kind == "Event");
        let happened = is_event.then(|| columns::event_time(&view)).flatten();
        if happened.is_some_and(|time| !self.window.contains(&time)) {
            return None;
        }
        let sorted_by = match query.sort_by.as_deref() {
            Some(path) => selector::field(&body, path).clone(),
            None => happened.into(),
        };
        let shows_labels = !record.is_partial() || body["metadata"]["labels"].is_object();
        let finds_fields = self.fields.finds_fields_in(&body);
        let candidate = Candidate {
            is_best: record.field(field::SUPERSEDED).is_none(),
            version: named(field::VERSION).parse().ok(),
            has_labels: shows_labels.then(|| self.labels.admits_labels(&body)),
            has_fields: self.fields.admits_fields(&body),
            shows_fields: !record.is_partial() || finds_fields,
            finds_fields,
            is_deleted: record.field("deleted").is_some(),
            is_outdated: false,
            has_guessed_age: source.collected.is_none()
                && view.form > ObjectForm::Row
                && !object.cells.is_empty(),
            sort_value: (!sorted_by.is_null())
                .then(|| (sorted_by.as_i64(), selector::scalar(&sorted_by))),
            saying: is_event.then(|| columns::event_saying(&view)),
            object,
        };
        let is_one_of_many = name.is_empty() || NODE_KINDS.contains(&kind.as_str());
        let key = Key {
            kind_place,
            group: group.into(),
            namespace: namespace.into(),
            name: name.into(),
            place: is_one_of_many.then_some((event.source, record.sequence())),
            kind,
        };
        (!is_one_of_many || candidate.is_best).then_some((key, candidate))
    }

    fn finish(&self, best: BTreeMap<Key, Candidate>) -> Found {
        let mut candidates: Vec<(Key, Candidate)> = best.into_iter().collect();
        drop_repeated_events(&mut candidates);
        fn order((key, it): &(Key, Candidate)) -> impl Ord + '_ {
            (key.kind_place, &key.kind, &key.group, &it.sort_value)
        }
        candidates.sort_by(|a, b| order(a).cmp(&order(b)));
        let none_has = |has: fn(&Candidate) -> bool| {
            !candidates.is_empty() && !candidates.iter().any(|(_, it)| has(it))
        };
        let selected = self
            .query
            .field_selector
            .clone()
            .filter(|_| none_has(|it| it.finds_fields));
        let sorted = self
            .query
            .sort_by
            .clone()
            .filter(|_| none_has(|it| it.sort_value.is_some()));
        let mut found = Found {
            absent_field: selected.or(sorted),
            ..Found::default()
        };
        for (_, it) in candidates.into_iter().filter(|(_, it)| !it.is_deleted) {
            if it.has_fields && it.has_labels.unwrap_or(self.labels.is_empty()) {
                found.has_guessed_ages |= it.has_guessed_age;
                found.outdated += u64::from(it.is_outdated);
                found.objects.push(it.object);
            } else {
                found.turned_down += 1;
                found.without_labels += u64::from(it.has_fields && it.has_labels.is_none());
            }
        }
        found
    }
}

fn form_of(record: Record<'_>) -> ObjectForm {
    match record.field(field::PARTIAL) {
        Some("row") => ObjectForm::Row,
        Some(_) => ObjectForm::Description,
        None if record.field(field::MANIFEST).is_some() => ObjectForm::Manifest,
        None => ObjectForm::Whole,
    }
}
