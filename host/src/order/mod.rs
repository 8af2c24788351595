//! Resolves the spooled events' times and origins, sorts them, and drops copies.

mod assumed;
mod calendar;
mod clock;
mod collection;
mod copies;
mod dating;
mod merge;
mod objects;
mod seen;
mod silence;
mod sources;
mod zones;

pub(crate) use clock::TimeOptions;
pub(crate) use copies::Copies;
pub(crate) use seen::Seen;
pub(crate) use silence::Silence;
use sources::Clocks;
pub(crate) use sources::{Source, Sources};

use self::merge::Merge;
use self::objects::Objects;
use crate::Error;
use crate::parse::Kind;
use crate::scan::Block;
use crate::spool::packed::Record;
use crate::spool::{self, Spool};
use crate::time::{Micros, UNDATED};

/// Large enough to make calls into plugins rare, small enough to stay in the processor's cache.
const ROUND_BYTES: usize = 1 << 20;

/// An event, ready for delivery.
#[derive(Clone, Copy)]
pub(crate) struct Resolved<'a> {
    pub(crate) id: u64,
    pub(crate) time: Micros,
    /// Its source's place in [`Sources`].
    pub(crate) source: u32,
    pub(crate) record: Record<'a>,
}

/// Consecutive events, from which each plugin's batch is drawn.
#[derive(Default)]
pub(crate) struct Round {
    first_id: u64,
    bytes: Vec<u8>,
    /// Each event's time, source and offset.
    index: Vec<(Micros, u32, usize)>,
    /// For each pattern, whether any event matched it.
    matched: Vec<bool>,
}

impl Round {
    /// Empties it. Its events will be numbered from `first_id`.
    pub(crate) fn restart(&mut self, first_id: u64) {
        self.first_id = first_id;
        self.bytes.clear();
        self.index.clear();
        self.matched.clear();
    }

    pub(crate) fn push(&mut self, record: Record<'_>, time: Micros, source: u32) {
        self.index.push((time, source, self.bytes.len()));
        self.bytes.extend_from_slice(record.bytes());
        for pattern in record.hits().map(|pattern| pattern as usize) {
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
            .map(|(time, ..)| *time)
            .filter(|time| *time != UNDATED)
    }

    pub(crate) fn get(&self, id: u64) -> Option<Resolved<'_>> {
        let (time, source, at) = *self
            .index
            .get(usize::try_from(id.checked_sub(self.first_id)?).ok()?)?;
        Some(Resolved {
            id,
            time,
            source,
            record: Record::at(&self.bytes[at..]),
        })
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = Resolved<'_>> {
        (self.first_id..).map_while(|id| self.get(id))
    }
}

/// The events of a finished scan, in the order of delivery.
pub(crate) struct Ordered<'a> {
    merge: Merge<'a>,
    clocks: Clocks<'a>,
    /// `None` when there is only one source.
    copies: Option<Copies>,
    /// Takes the place of `copies` for live input.
    pub(crate) seen: Option<&'a mut Seen>,
    objects: Objects,
    window: std::ops::RangeInclusive<Micros>,
    /// The id of the next event.
    pub(crate) next_id: u64,
    /// How many events have been taken from the spool, and how many of them lay outside the window.
    pub(crate) taken: u64,
    pub(crate) outside: u64,
}

impl<'a> Ordered<'a> {
    pub(crate) fn new(
        mut blocks: Vec<Block>,
        sources: &'a Sources,
        spool: &'a Spool,
        options: &TimeOptions,
    ) -> Result<Self, Error> {
        let mut clocks = Clocks::of(sources);
        Ok(Self {
            objects: Objects::of(&mut blocks, &mut clocks),
            merge: Merge::new(blocks, &mut clocks, spool, merge::OPEN_BYTES)
                .map_err(|error| spool::failure(&error))?,
            copies: (sources
                .list
                .iter()
                .filter(|source| source.events > 0)
                .count()
                > 1)
            .then(Copies::default),
            seen: None,
            clocks,
            window: options.window(),
            next_id: 0,
            taken: 0,
            outside: 0,
        })
    }

    /// Leaves it to the caller to tell copies.
    pub(crate) fn with_copies(self) -> Self {
        Self {
            copies: None,
            ..self
        }
    }

    /// Refills `round`. It is left empty at the end.
    pub(crate) fn next_round(&mut self, round: &mut Round) -> Result<(), Error> {
        round.restart(self.next_id);
        while !round.is_full()
            && let Some((key, record)) = self
                .merge
                .next(&mut self.clocks)
                .map_err(|error| spool::failure(&error))?
        {
            self.taken += 1;
            let source = &self.clocks.sources.list[key.source as usize];
            if key.time != UNDATED && !self.window.contains(&key.time) {
                self.outside += 1;
                continue;
            }
            let is_copy = match (&mut self.seen, &mut self.copies) {
                (Some(seen), _) => seen.is_copy(record, key.time, key.source, source),
                (None, Some(copies)) => copies.is_copy(record, key.time, key.source, source),
                (None, None) => false,
            };
            if !is_copy {
                let record = match record.kind() {
                    Kind::Resource => self.objects.settle(record, key.time, key.source, source),
                    _ => record,
                };
                round.push(record, key.time, key.source);
            }
        }
        self.next_id += round.len() as u64;
        Ok(())
    }
}
