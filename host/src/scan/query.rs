//! Selects for someone's question about the evidence, where an analysis selects for its plugins.

use std::sync::Arc;

use regex::bytes::Regex;

use super::boundaries::line_end;
use super::literals::Hit;
use super::{Selection, SelectionBuilder};
use crate::Error;
use crate::parse::{Event, Kind};

/// Decides what is spooled. It is asked on every scanning thread.
pub(crate) trait Sieve: Send + Sync {
    /// Whether a file may hold anything of use. One that does not is still dated and identified.
    fn wants_file(&self, path: &str) -> bool;

    /// Whether documents of this kind are worth parsing.
    fn wants_kind(&self, kind: &str) -> bool;

    fn keeps(&self, event: &Event) -> bool;
}

pub(super) struct Query {
    pub(super) sieve: Arc<dyn Sieve>,
    /// Is found in every line that the sieve may keep. Its hits have this number.
    marks: Option<(Regex, u32)>,
    /// For the files that are not wanted.
    nothing: Selection,
}

impl Query {
    /// Adds a hit for each marked line, and leaves `hits` in order.
    pub(super) fn add_hits(&self, text: &[u8], hits: &mut Vec<Hit>) {
        let Some((marks, literal)) = &self.marks else {
            return;
        };
        let mut from = 0;
        while from < text.len()
            && let Some(found) = marks.find_at(text, from)
        {
            hits.push(Hit {
                start: found.start(),
                literal: *literal,
            });
            from = line_end(text, found.start());
        }
        hits.sort_by_key(|hit| hit.start);
    }
}

impl Selection {
    /// Offers `sieve` the log records that hold one of the `marks`, or all of them, for printing.
    pub(crate) fn of_logs(
        sieve: Arc<dyn Sieve>,
        marks: Option<Regex>,
        with_partial_objects: bool,
    ) -> Result<Self, Error> {
        let mut builder = SelectionBuilder::default();
        if with_partial_objects {
            builder.add_every_partial();
        }
        let marks = marks.map(|marks| (marks, builder.add(Kind::Log, "")));
        let mut selection = builder.build(marks.is_none())?;
        selection.masks_text = true;
        selection.asked_by(sieve, marks)
    }

    /// Offers `sieve` the objects, in all their forms.
    pub(crate) fn of_objects(sieve: Arc<dyn Sieve>) -> Result<Self, Error> {
        let mut builder = SelectionBuilder::default();
        builder.add_every_partial();
        builder.build(false)?.asked_by(sieve, None)
    }

    fn asked_by(
        mut self,
        sieve: Arc<dyn Sieve>,
        marks: Option<(Regex, u32)>,
    ) -> Result<Self, Error> {
        self.query = Some(Box::new(Query {
            sieve,
            marks,
            nothing: SelectionBuilder::default().build(false)?,
        }));
        Ok(self)
    }

    /// The selection to scan a file with, if it is not this one.
    pub(super) fn in_place_for(&self, path: &str) -> Option<&Self> {
        let query = self.query.as_ref()?;
        (!query.sieve.wants_file(path)).then_some(&query.nothing)
    }

    /// Whether any record of `text` may be wanted. `hits` is a buffer.
    pub(super) fn may_select_from(&self, text: &[u8], hits: &mut Vec<Hit>) -> bool {
        let marks = self.query.as_ref().and_then(|query| query.marks.as_ref());
        marks.is_none_or(|(marks, _)| {
            marks.is_match(text) || {
                self.literals.find(text, hits);
                !hits.is_empty()
            }
        })
    }
}
