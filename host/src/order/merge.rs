//! Sorts the spooled records in bounded memory.
//!
//! Each block is sorted when it is loaded, and is only loaded once the merge reaches its earliest time. Logs are
//! nearly in order, so few blocks are open at once. Where too many overlap, as in a metrics dump that is grouped
//! by series, groups of them are first merged into longer runs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io;

use super::sources::Clocks;
use crate::parse::{Kind, Stamp};
use crate::scan::Block;
use crate::spool::packed::Record;
use crate::spool::{BLOCK_BYTES, Spool, Stored};
use crate::time::{Micros, UNDATED};

/// The memory for open blocks.
pub(super) const OPEN_BYTES: usize = 32 << 20;

/// The order of delivery: by time, then path, then place in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) time: Micros,
    pub(super) source: u32,
    sequence: u64,
}

/// A block that is not loaded yet. No record in it sorts before `least`, or after `greatest`.
struct Waiting {
    least: Key,
    greatest: Key,
    stored: Stored,
}

struct Open {
    bytes: Vec<u8>,
    /// The records not yet taken, with their offsets, last first.
    left: Vec<(Key, usize)>,
}

pub(super) struct Merge<'a> {
    spool: &'a Spool,
    /// Last first.
    waiting: Vec<Waiting>,
    open: Vec<Option<Open>>,
    free_slots: Vec<usize>,
    /// The next key of each open block but the current one.
    heap: BinaryHeap<Reverse<(Key, usize)>>,
    /// The block that the last record came from. Usually the next one does too, and the heap is spared.
    current: Option<usize>,
}

impl<'a> Merge<'a> {
    pub(super) fn new(
        blocks: Vec<Block>,
        clocks: &mut Clocks<'_>,
        spool: &'a Spool,
        open_bytes: usize,
    ) -> io::Result<Self> {
        let mut waiting: Vec<Waiting> = blocks
            .into_iter()
            .map(|block| bound(block, clocks))
            .collect();
        let mut fan_in = (open_bytes / BLOCK_BYTES).max(2);
        // Each pass divides the overlap by at least the first fan-in, and the last leaves a single run.
        while peak_bytes(&waiting) > open_bytes
            && fan_in / (open_bytes / BLOCK_BYTES).max(2) < waiting.len()
        {
            let mut rest = std::mem::take(&mut waiting).into_iter().peekable();
            while rest.peek().is_some() {
                Self::of(rest.by_ref().take(fan_in).collect(), spool)
                    .respool(clocks, &mut waiting)?;
            }
            fan_in = fan_in.saturating_mul((open_bytes / BLOCK_BYTES).max(2));
        }
        Ok(Self::of(waiting, spool))
    }

    fn of(mut waiting: Vec<Waiting>, spool: &'a Spool) -> Self {
        waiting.sort_by_key(|block| Reverse(block.least));
        Self {
            spool,
            waiting,
            open: Vec::new(),
            free_slots: Vec::new(),
            heap: BinaryHeap::new(),
            current: None,
        }
    }

    /// Writes all records back in order, as blocks that do not overlap.
    fn respool(mut self, clocks: &mut Clocks<'_>, out: &mut Vec<Waiting>) -> io::Result<()> {
        let spool = self.spool;
        let (mut bytes, mut scratch, mut span) = (Vec::new(), Vec::new(), None);
        loop {
            let next = self.next(clocks)?;
            if let Some((key, record)) = next {
                bytes.extend_from_slice(record.bytes());
                span = Some((span.map_or(key, |(least, _)| least), key));
            }
            if let Some((least, greatest)) =
                span.take_if(|_| next.is_none() || bytes.len() >= BLOCK_BYTES)
            {
                out.push(Waiting {
                    least,
                    greatest,
                    stored: spool.store(&bytes, &mut scratch)?,
                });
                bytes.clear();
            }
            if next.is_none() {
                return Ok(());
            }
        }
    }

    pub(super) fn next(
        &mut self,
        clocks: &mut Clocks<'_>,
    ) -> io::Result<Option<(Key, Record<'_>)>> {
        let mut best = self
            .current
            .take()
            .and_then(|slot| self.peek(slot).map(|key| (key, slot)));
        loop {
            if let Some(mut top) = self.heap.peek_mut()
                && best.is_none_or(|best| top.0 < best)
            {
                best = Some(match best {
                    Some(best) => std::mem::replace(&mut top.0, best),
                    None => std::collections::binary_heap::PeekMut::pop(top).0,
                });
            }
            match self
                .waiting
                .pop_if(|block| best.is_none_or(|(key, _)| block.least <= key))
            {
                Some(block) => self.load(block, clocks)?,
                None => break,
            }
        }
        let Some((_, slot)) = best else {
            return Ok(None);
        };
        self.current = Some(slot);
        Ok(self.open[slot].as_mut().and_then(|open| {
            open.left
                .pop()
                .map(|(key, at)| (key, Record::at(&open.bytes[at..])))
        }))
    }

    /// A block's next key. One that has none is closed.
    fn peek(&mut self, slot: usize) -> Option<Key> {
        let key = self.open[slot]
            .as_ref()
            .and_then(|open| open.left.last())
            .map(|(key, _)| *key);
        if key.is_none() {
            self.open[slot] = None;
            self.free_slots.push(slot);
        }
        key
    }

    fn load(&mut self, block: Waiting, clocks: &mut Clocks<'_>) -> io::Result<()> {
        let bytes = self.spool.load(block.stored)?;
        let (mut left, mut at) = (Vec::with_capacity(bytes.len() / 256), 0);
        while at < bytes.len() {
            let record = Record::at(&bytes[at..]);
            let source = clocks.sources.place_of(record.source());
            let time = clocks.time_of(source, record.stamp(), record.kind());
            left.push((
                Key {
                    time,
                    source,
                    sequence: record.sequence(),
                },
                at,
            ));
            at += record.bytes().len();
        }
        left.sort();
        left.reverse();
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.open.push(None);
            self.open.len() - 1
        });
        self.heap
            .extend(left.last().map(|(key, _)| Reverse((*key, slot))));
        self.open[slot] = Some(Open { bytes, left });
        Ok(())
    }
}

fn bound(block: Block, clocks: &mut Clocks<'_>) -> Waiting {
    let place = clocks.sources.place_of(block.source);
    let (mut least, mut greatest) = (Micros::MAX, UNDATED);
    let dated = block.times.stamps().filter(|stamp| *stamp != Stamp::None);
    let undated = [
        block.has_other_undated_events.then_some(Kind::Log),
        block.has_undated_samples.then_some(Kind::Sample),
    ];
    let undated = undated
        .into_iter()
        .flatten()
        .map(|kind| (Stamp::None, kind));
    for (stamp, kind) in dated.map(|stamp| (stamp, Kind::Log)).chain(undated) {
        let time = clocks.time_of(place, stamp, kind);
        (least, greatest) = (least.min(time), greatest.max(time));
    }
    Waiting {
        least: Key {
            time: least,
            source: place,
            sequence: block.least_sequence,
        },
        greatest: Key {
            time: greatest,
            source: place,
            sequence: block.greatest_sequence,
        },
        stored: block.stored,
    }
}

/// The most memory that merging these blocks would hold at once.
fn peak_bytes(blocks: &[Waiting]) -> usize {
    let changes = |block: &Waiting| {
        [
            (block.least, false, block.stored.cost()),
            (block.greatest, true, block.stored.cost()),
        ]
    };
    let mut changes: Vec<_> = blocks
        .iter()
        .filter(|block| block.stored.cost() > 0)
        .flat_map(changes)
        .collect();
    changes.sort_unstable();
    let held = changes.iter().scan(0, |held, (_, closes, bytes)| {
        *held = if *closes {
            *held - bytes
        } else {
            *held + bytes
        };
        Some(*held)
    });
    held.max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::layout::Clues;
    use crate::order::Sources;
    use crate::order::TimeOptions;
    use crate::parse::Event;
    use crate::scan::Output;

    #[test]
    fn any_budget_gives_the_same_order_and_keeps_to_itself() {
        for (memory, open_bytes) in [
            (usize::MAX, OPEN_BYTES),
            (0, OPEN_BYTES),
            (0, 3 * BLOCK_BYTES),
            (200_000, 1),
        ] {
            let mut random = fastrand::Rng::with_seed(3);
            let spool = Arc::new(Spool::new(memory));
            let mut output = Output::new(Arc::clone(&spool));
            let mut expected = Vec::new();
            for (place, path) in [(1, "b"), (0, "a"), (2, "c")] {
                let mut source = output.open_source(path.into());
                for line in 0..3000 {
                    let time = (random.u8(..) > 5).then(|| random.i64(0..500));
                    let event = Event {
                        line,
                        stamp: time.map_or(Stamp::None, Stamp::Exact),
                        buffer: "x".repeat(100),
                        ..Event::default()
                    };
                    output.emit(&mut source, &event, &[]);
                    expected.push((time.unwrap_or(UNDATED), place, line));
                }
                output.harvest.sources.push(source);
            }
            expected.sort_unstable();
            let harvest = output.take();
            let sources =
                Sources::resolve(harvest.sources, &Clues::default(), &TimeOptions::default());
            let mut clocks = Clocks::of(&sources);
            let mut merge = Merge::new(harvest.blocks, &mut clocks, &spool, open_bytes).unwrap();
            assert!(peak_bytes(&merge.waiting) <= open_bytes.max(2 * BLOCK_BYTES));
            let mut merged = Vec::new();
            while let Some((key, record)) = merge.next(&mut clocks).unwrap() {
                merged.push((key.time, key.source, record.line()));
            }
            assert_eq!(merged, expected);
        }
    }

    #[test]
    fn a_stretch_that_was_scanned_after_a_later_one_keeps_its_place() {
        let spool = Arc::new(Spool::new(usize::MAX));
        let mut reader = Output::new(Arc::clone(&spool));
        let mut helper = reader.sibling();
        let mut source = reader.open_source("journal".into());
        for (line, is_helpers) in [(2, true), (3, false), (1, false)] {
            let event = Event {
                line,
                stamp: Stamp::Exact(0),
                ..Event::default()
            };
            source.sequence = line;
            let output = if is_helpers { &mut helper } else { &mut reader };
            output.emit(&mut source, &event, &[]);
        }
        let mut harvest = reader.take();
        harvest.merge(helper.take());
        let sources = Sources::resolve(vec![source], &Clues::default(), &TimeOptions::default());
        let mut clocks = Clocks::of(&sources);
        let mut merge = Merge::new(harvest.blocks, &mut clocks, &spool, OPEN_BYTES).unwrap();
        let mut lines = Vec::new();
        while let Some((_, record)) = merge.next(&mut clocks).unwrap() {
            lines.push(record.line());
        }
        assert_eq!(lines, [1, 2, 3]);
    }
}
