//! Resolves the spooled events' times and origins, sorts them, and drops copies.

mod assumed;
mod calendar;
mod clock;
mod collection;
mod copies;
mod dating;
mod merge;
mod objects;
mod round;
mod seen;
mod silence;
mod sources;
mod zones;

pub(crate) use clock::TimeOptions;
pub(crate) use copies::Copies;
pub(crate) use round::{Resolved, Round};
pub(crate) use seen::Seen;
pub(crate) use silence::Silence;
use sources::Clocks;
pub(crate) use sources::{Source, Sources};

use self::merge::Merge;
use self::objects::Objects;
use crate::Error;
use crate::parse::Kind;
use crate::scan::Block;
use crate::spool::{self, Spool};
use crate::time::{Micros, UNDATED};

/// The events of a finished scan, in the order of delivery.
pub(crate) struct Ordered<'a> {
    merge: Merge<'a>,
    clocks: Clocks<'a>,
    /// `None` when there is only one source.
    copies: Option<Copies>,
    /// Takes the place of `copies` for live input.
    pub(crate) seen: Option<&'a mut Seen>,
    objects: Objects,
    /// For each source, how many of its events have been taken.
    taken_from: Vec<u64>,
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
            taken_from: vec![0; sources.list.len()],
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
            let taken = &mut self.taken_from[key.source as usize];
            *taken += 1;
            if *taken == source.events && self.seen.is_none() {
                round.ended.push(key.source);
            }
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
