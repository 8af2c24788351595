//! Chooses the best form of each object that is asked for, and keeps of it only what will be printed.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::Value;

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
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) objects: Vec<Object>,
    /// How many more there are that the selectors turned down, and how many of those do not show their labels.
    pub(super) turned_down: u64,
    pub(super) without_labels: u64,
    pub(super) has_guessed_ages: bool,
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

/// The greatest wins. `order` has chosen already, but it does not tell kinds of one name in two groups apart.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_best: bool,
    form: ObjectForm,
    version: Option<u64>,
}

struct Candidate {
    rank: Rank,
    object: Object,
    /// `None` if this form does not show its labels.
    has_labels: Option<bool>,
    has_fields: bool,
    is_deleted: bool,
    has_guessed_age: bool,
    /// A number, or else text.
    sort_value: (Option<i64>, String),
    /// What an Event says, by which a row is known to repeat one.
    saying: Option<[String; 3]>,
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
        if !self.is_in_scope(&kind, namespace) {
            return None;
        }
        let json = mask::json(record.text(Part::Message));
        let body: Value = serde_json::from_str(&json).ok()?;
        let api_version = body["apiVersion"].as_str().unwrap_or_default();
        let mut wanted = self.request.0.iter();
        let kind_place =
            wanted.position(|it| it.is_kind(&kind) && it.is_group(&kind, api_version))?;
        let built_in = api::named(&kind).filter(|_| is_built_in(&kind, api_version));
        let group = group_of(built_in.map_or(api_version, |known| known.api_version));

        let source = &self.sources.list[event.source as usize];
        let view = View {
            body: &body,
            form: form_of(record),
            now: source.collected.or(self.end),
            node: source
                .identity
                .node
                .as_deref()
                .unwrap_or(record.text(Part::Host)),
        };
        let cells = match query.format {
            ObjectFormat::Table | ObjectFormat::Wide => {
                columns::cells(&kind, api_version, &view, query)
            }
            _ => Vec::new(),
        };
        let is_event = built_in.is_some_and(|known| known.kind == "Event");
        let sort_value = match query.sort_by.as_deref() {
            Some(path) => sort_value(selector::field(&body, path)),
            None if is_event => (columns::event_time(&view), String::new()),
            None => (None, String::new()),
        };
        let shows_labels = !record.is_partial() || body["metadata"]["labels"].is_object();
        let is_document = matches!(query.format, ObjectFormat::Json | ObjectFormat::Yaml);
        let candidate = Candidate {
            rank: Rank {
                is_best: record.field(field::SUPERSEDED).is_none(),
                form: view.form,
                version: named("version").parse().ok(),
            },
            has_labels: shows_labels.then(|| self.labels.admits_labels(&body)),
            has_fields: self.fields.admits_fields(&body),
            is_deleted: record.field("deleted").is_some(),
            has_guessed_age: source.collected.is_none()
                && view.form > ObjectForm::Row
                && !cells.is_empty(),
            sort_value,
            saying: is_event.then(|| columns::event_saying(&view)),
            object: Object {
                kind: sanitize(&kind),
                group: sanitize(group),
                namespace: (!namespace.is_empty()).then(|| sanitize(namespace)),
                name: sanitize(name),
                form: view.form,
                source: sanitize(&source.path),
                line: record.line(),
                cells,
                json: is_document.then(|| mask::printable_json(json.to_string())),
            },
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
        (!is_one_of_many || candidate.rank.is_best).then_some((key, candidate))
    }

    fn finish(&self, best: BTreeMap<Key, Candidate>) -> Found {
        let mut candidates: Vec<(Key, Candidate)> = best.into_iter().collect();
        drop_repeated_events(&mut candidates);
        fn order((key, it): &(Key, Candidate)) -> impl Ord + '_ {
            (key.kind_place, &key.kind, &key.group, &it.sort_value)
        }
        candidates.sort_by(|a, b| order(a).cmp(&order(b)));
        let mut found = Found::default();
        for (_, it) in candidates.into_iter().filter(|(_, it)| !it.is_deleted) {
            if it.has_fields && it.has_labels.unwrap_or(self.labels.is_empty()) {
                found.has_guessed_ages |= it.has_guessed_age;
                found.objects.push(it.object);
            } else {
                found.turned_down += 1;
                found.without_labels += u64::from(it.has_fields && it.has_labels.is_none());
            }
        }
        found
    }
}

impl Candidate {
    /// Becomes the better of two forms. A newer row does not hide the labels of an older object.
    fn meet(&mut self, mut other: Self) {
        if other.rank > self.rank {
            std::mem::swap(self, &mut other);
        }
        self.has_labels = self.has_labels.or(other.has_labels);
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

fn sort_value(value: &Value) -> (Option<i64>, String) {
    (value.as_i64(), selector::scalar(value))
}

/// A row has no name, so it is taken for an Event that says the same, whole or in an earlier file.
fn drop_repeated_events(candidates: &mut Vec<(Key, Candidate)>) {
    let whole = candidates
        .iter()
        .filter(|(_, it)| it.object.form != ObjectForm::Row);
    let whole: FxHashSet<[String; 3]> = whole.filter_map(|(_, it)| it.saying.clone()).collect();
    let mut first_sources = BTreeMap::new();
    candidates.retain(|(_, it)| match &it.saying {
        Some(saying) if it.object.form == ObjectForm::Row => {
            let first = first_sources.entry(saying.clone());
            !whole.contains(saying)
                && *first.or_insert(it.object.source.clone()) == it.object.source
        }
        _ => true,
    });
}
