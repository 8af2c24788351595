//! Recognises copies in live input, where one may arrive long after the other.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::copies::{fingerprint, object_digest};
use super::sources::Source;
use crate::parse::Kind;
use crate::spool::packed::{Part, Record};
use crate::time::{Micros, SECOND, UNDATED};

/// At least this many of the latest events are remembered, and at most twice as many.
const REMEMBERED: usize = 50_000;

/// What has been delivered in earlier looks and in this one.
#[derive(Default)]
pub(crate) struct Seen {
    look: u32,
    /// How often each line or object has been delivered.
    delivered: Recent<u32>,
    /// By line and source.
    held: Recent<Held>,
}

#[derive(Clone, Copy, Default)]
struct Held {
    count: u32,
    /// When and where the source last held it.
    look: u32,
    line: u64,
}

impl Seen {
    pub(crate) fn next_look(&mut self) {
        self.look = self.look.wrapping_add(1);
    }

    pub(super) fn is_copy(
        &mut self,
        record: Record<'_>,
        time: Micros,
        place: u32,
        source: &Source,
    ) -> bool {
        match record.kind() {
            Kind::Sample => false,
            Kind::Resource => object_digest(record)
                .is_some_and(|it| std::mem::replace(self.delivered.entry(it), 1) == 1),
            Kind::Log if time == UNDATED => source.is_copy,
            Kind::Log => {
                let shared = fingerprint(record, time, source);
                // A line that could be any node's is still the same line when its own file is written again.
                let line = shared.unwrap_or_else(|| {
                    xxh3_64_with_seed(record.part(Part::Text), xxh3_64(source.path.as_bytes()))
                });
                let line = mix(line, time.div_euclid(SECOND).cast_unsigned());
                self.is_repeat(line, record.line(), place) || (shared.is_none() && source.is_copy)
            }
        }
    }

    /// A line that one source holds three times and another twice happened three times.
    fn is_repeat(&mut self, line: u64, number: u64, place: u32) -> bool {
        let held = self.held.entry(mix(line, place.into()));
        // Line numbers only fall back when a file is written anew, which makes it another copy.
        if held.look != self.look && number <= held.line {
            held.count = 0;
        }
        (held.count, held.look, held.line) = (held.count + 1, self.look, number);
        let delivered = self.delivered.entry(line);
        let is_repeat = held.count <= *delivered;
        *delivered = held.count.max(*delivered);
        is_repeat
    }
}

fn mix(key: u64, with: u64) -> u64 {
    xxh3_64_with_seed(&key.to_le_bytes(), with)
}

/// A map that forgets the keys which have not been used for longest.
#[derive(Default)]
struct Recent<V> {
    newer: FxHashMap<u64, V>,
    older: FxHashMap<u64, V>,
}

impl<V: Copy + Default> Recent<V> {
    fn entry(&mut self, key: u64) -> &mut V {
        if self.newer.len() >= REMEMBERED {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        let earlier = || self.older.get(&key).copied().unwrap_or_default();
        self.newer.entry(key).or_insert_with(earlier)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_counts_as_often_as_the_fullest_copy_holds_it() {
        let mut seen = Seen::default();
        let mut look = |place, numbers: &[u64]| {
            seen.next_look();
            let new = numbers.iter().filter(|it| !seen.is_repeat(7, **it, place));
            new.count()
        };
        assert_eq!(look(0, &[5]), 1);
        assert_eq!(look(0, &[6]), 1, "it was written again");
        assert_eq!(look(1, &[1, 2]), 0, "another file holds both");
        assert_eq!(look(0, &[1, 2, 3]), 1, "the file was written anew");
    }

    #[test]
    fn memory_is_bounded_and_the_latest_are_kept() {
        let mut recent = Recent::<u32>::default();
        let count = 5 * REMEMBERED as u64;
        (0..count).for_each(|key| *recent.entry(key) = 1);
        assert!(recent.newer.len() + recent.older.len() <= 2 * REMEMBERED);
        assert_eq!(*recent.entry(count - REMEMBERED as u64), 1);
        assert_eq!(*recent.entry(0), 0);
    }
}
