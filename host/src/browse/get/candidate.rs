//! One form of an object, and what becomes of it when another is found.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::view::UNKNOWN;
use super::{Object, ObjectForm};

pub(super) struct Candidate {
    pub(super) object: Object,
    /// `order` has found no better form. It does not tell kinds of one name in two groups apart, so all may lack this.
    pub(super) is_best: bool,
    pub(super) version: Option<u64>,
    /// Whether the label selector admits it. `None` if it does not show its labels.
    pub(super) has_labels: Option<bool>,
    /// Whether the field selector admits it, and whether it shows the fields that this asks about.
    pub(super) has_fields: bool,
    pub(super) shows_fields: bool,
    /// It, or another of its forms, has a value in each of those fields.
    pub(super) finds_fields: bool,
    pub(super) is_deleted: bool,
    /// A newer printout has given way to it.
    pub(super) is_outdated: bool,
    pub(super) has_guessed_age: bool,
    /// A number, or else text.
    pub(super) sort_value: Option<(Option<i64>, String)>,
    /// What an Event says, by which a row is known to repeat one.
    pub(super) saying: Option<[String; 3]>,
}

impl Candidate {
    /// The greatest wins. Who asks for YAML or JSON wants the whole object, even if a row of it is newer.
    fn rank(&self) -> impl Ord + use<> {
        let is_whole_document = self.object.json.is_some() && self.object.form == ObjectForm::Whole;
        (
            is_whole_document,
            self.is_best,
            self.object.form,
            self.version,
        )
    }

    /// Becomes the better of two forms, and takes from the other what that alone shows.
    pub(super) fn meet(&mut self, mut other: Self) {
        if other.rank() > self.rank() {
            std::mem::swap(self, &mut other);
        }
        self.is_outdated |= other.is_outdated || (other.is_best && !self.is_best);
        self.finds_fields |= other.finds_fields;
        self.has_labels = self.has_labels.or(other.has_labels);
        if other.object.form == ObjectForm::Manifest {
            return;
        }
        self.sort_value = self.sort_value.take().or(other.sort_value);
        if !self.shows_fields && other.shows_fields {
            (self.has_fields, self.shows_fields) = (other.has_fields, true);
        }
        for (own, others) in self.object.cells.iter_mut().zip(other.object.cells) {
            if own.1 == UNKNOWN && own.0 == others.0 {
                *own = others;
            }
        }
    }
}

/// A row has no name, so it is taken for an Event that says the same, whole or in an earlier file.
pub(super) fn drop_repeated_events<K>(candidates: &mut Vec<(K, Candidate)>) {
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
