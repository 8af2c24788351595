//! Finds a place for the records that have no time, which the merge gives first.
//!
//! - Those at the top of a log wait for its first time.
//! - Those of a container whose log was also collected with times wait for the end of that, which has most of them.
//! - All others stay first.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::filter::Filter;
use super::timeline::Held;
use crate::order::Source;
use crate::spool::packed::Part;
use crate::time::{Micros, UNDATED};

/// The memory for records that wait. Any more stay first.
const WAITING_BYTES: usize = 16 << 20;

/// A namespace, a pod and a container.
type Container<'a> = (Option<&'a str>, &'a str, &'a str);

fn container_of(source: &Source) -> Option<Container<'_>> {
    let identity = &source.identity;
    let (pod, container) = identity.pod.as_deref().zip(identity.container.as_deref())?;
    Some((identity.namespace.as_deref(), pod, container))
}

pub(super) struct Undated<'a> {
    sources: &'a [Source],
    window: RangeInclusive<Micros>,
    /// The last time of each container.
    ends: FxHashMap<Container<'a>, Micros>,
    /// By the time that they wait for, and their source's place.
    waiting: BTreeMap<(Micros, u32), Vec<Held>>,
    waiting_bytes: usize,
    /// For each text that waits, how often its container has written it with a time.
    repeats: FxHashMap<u64, u64>,
}

impl<'a> Undated<'a> {
    pub(super) fn new(
        sources: &'a [Source],
        filter: &Filter,
        window: RangeInclusive<Micros>,
    ) -> Self {
        let mut ends = FxHashMap::default();
        for (_, source) in (0..)
            .zip(sources)
            .filter(|(place, _)| filter.admits_run(*place))
        {
            if let Some((container, ended)) = container_of(source).zip(source.ended) {
                let end = ends.entry(container).or_insert(ended);
                *end = ended.max(*end);
            }
        }
        Self {
            sources,
            window,
            ends,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            repeats: FxHashMap::default(),
        }
    }

    /// Takes the merge's next record, and adds to `out` those that are due.
    pub(super) fn place(&mut self, held: Held, out: &mut Vec<Held>) {
        if held.time != UNDATED {
            if !self.repeats.is_empty() {
                let text = self.text_of(&held);
                self.repeats.entry(text).and_modify(|count| *count += 1);
            }
            self.release((held.time, held.place), out);
            return out.push(held);
        }
        let source = &self.sources[held.place as usize];
        let end = container_of(source).and_then(|it| self.ends.get(&it).copied());
        let due = match (source.began, end) {
            (Some(began), _) if !self.window.contains(&began) => return,
            (Some(began), _) => began,
            // Only its copy with times can tell which of its lines are in the window.
            (None, Some(_)) if self.window != (Micros::MIN..=Micros::MAX) => return,
            (None, Some(end)) => {
                if self.waiting_bytes < WAITING_BYTES {
                    self.repeats.insert(self.text_of(&held), 0);
                }
                end.saturating_add(1)
            }
            (None, None) => return out.push(held),
        };
        if self.waiting_bytes < WAITING_BYTES {
            self.waiting_bytes += held.record().bytes().len();
            self.waiting
                .entry((due, held.place))
                .or_default()
                .push(held);
        } else {
            let above = self.waiting.remove(&(due, held.place));
            out.extend(above.into_iter().flatten().chain([held]));
        }
    }

    pub(super) fn release_all(&mut self, out: &mut Vec<Held>) {
        self.release((Micros::MAX, u32::MAX), out);
    }

    fn release(&mut self, until: (Micros, u32), out: &mut Vec<Held>) {
        while let Some(first) = self.waiting.first_entry().filter(|it| *it.key() <= until) {
            for held in first.remove() {
                let text = self.text_of(&held);
                match self.repeats.get_mut(&text) {
                    Some(count) if *count > 0 => *count -= 1,
                    _ => out.push(held),
                }
            }
        }
    }

    fn text_of(&self, held: &Held) -> u64 {
        let container = container_of(&self.sources[held.place as usize]);
        FxBuildHasher.hash_one((container, held.record().text(Part::Text).trim()))
    }
}
