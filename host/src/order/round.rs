//! Holds consecutive events, in the order of delivery.

use std::ops::Range;

use crate::parse::Kind;
use crate::spool::packed::Record;
use crate::time::{Micros, UNDATED};

/// Large enough to make calls into plugins rare, small enough to stay in the processor's cache.
const ROUND_BYTES: usize = 1 << 20;

/// An event, ready for delivery.
#[derive(Clone, Copy)]
pub(crate) struct Resolved<'a> {
    pub(crate) id: u64,
    pub(crate) time: Micros,
    /// Its source's place in [`Sources`](super::Sources).
    pub(crate) source: u32,
    pub(crate) record: Record<'a>,
}

/// Consecutive events, from which each plugin's batch is drawn.
#[derive(Default)]
pub(crate) struct Round {
    first_id: u64,
    bytes: Vec<u8>,
    index: Vec<Entry>,
    /// The patterns that each event matched. Every plugin goes through them, so they lie close together.
    hits: Vec<u32>,
    /// For each pattern, whether any event matched it.
    matched: Vec<bool>,
    /// The places of the sources from which no later round has an event. Of live input, that is not known.
    pub(crate) ended: Vec<u32>,
}

struct Entry {
    time: Micros,
    source: u32,
    kind: Kind,
    /// Where its record is in `bytes`.
    offset: usize,
    hits: Range<usize>,
}

impl Round {
    /// Empties it. Its events will be numbered from `first_id`.
    pub(crate) fn restart(&mut self, first_id: u64) {
        self.first_id = first_id;
        self.bytes.clear();
        self.index.clear();
        self.hits.clear();
        self.matched.clear();
        self.ended.clear();
    }

    pub(crate) fn push(&mut self, record: Record<'_>, time: Micros, source: u32) {
        let first_hit = self.hits.len();
        self.hits.extend(record.hits());
        self.index.push(Entry {
            time,
            source,
            kind: record.kind(),
            offset: self.bytes.len(),
            hits: first_hit..self.hits.len(),
        });
        self.bytes.extend_from_slice(record.bytes());
        for pattern in self.hits[first_hit..].iter().map(|it| *it as usize) {
            self.matched
                .resize(self.matched.len().max(pattern + 1), false);
            self.matched[pattern] = true;
        }
    }

    /// The patterns that its events matched.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = u32> {
        (0..)
            .zip(&self.matched)
            .filter(|(_, matched)| **matched)
            .map(|(pattern, _)| pattern)
    }

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.index.is_empty()
    }

    /// Whether more is likely to follow at once.
    pub(crate) fn is_full(&self) -> bool {
        self.bytes.len() >= ROUND_BYTES
    }

    pub(crate) fn last_time(&self) -> Option<Micros> {
        self.index
            .last()
            .map(|entry| entry.time)
            .filter(|time| *time != UNDATED)
    }

    pub(crate) fn get(&self, id: u64) -> Option<Resolved<'_>> {
        let entry = self
            .index
            .get(usize::try_from(id.checked_sub(self.first_id)?).ok()?)?;
        Some(Resolved {
            id,
            time: entry.time,
            source: entry.source,
            record: Record::at(&self.bytes[entry.offset..]),
        })
    }

    /// The events whose kind and matched patterns pass.
    pub(crate) fn events_where(
        &self,
        passes: impl Fn(Kind, &[u32]) -> bool,
    ) -> impl Iterator<Item = Resolved<'_>> {
        (self.first_id..)
            .zip(&self.index)
            .filter(move |(_, entry)| passes(entry.kind, &self.hits[entry.hits.clone()]))
            .filter_map(|(id, _)| self.get(id))
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = Resolved<'_>> {
        (self.first_id..).map_while(|id| self.get(id))
    }
}
