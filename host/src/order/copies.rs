//! Recognises content that a bundle holds twice.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::sources::Source;
use crate::names::is_localhost;
use crate::parse::{KUBERNETES_EVENT, Kind, field};
use crate::spool::packed::{Part, Record};
use crate::time::{MILLISECOND, Micros, SECOND, UNDATED};

/// Sees records in the order of delivery.
#[derive(Default)]
pub(crate) struct Copies {
    second: i64,
    /// For each line of this second, how often it has been delivered, and how often each source has held it.
    delivered: FxHashMap<u64, u32>,
    held: FxHashMap<(u64, u32), u32>,
    resources: FxHashSet<u64>,
}

impl Copies {
    pub(super) fn is_copy(
        &mut self,
        record: Record<'_>,
        time: Micros,
        place: u32,
        source: &Source,
    ) -> bool {
        match record.kind() {
            Kind::Sample => false,
            Kind::Resource => object_digest(record).is_some_and(|it| !self.resources.insert(it)),
            Kind::Log if source.is_copy => true,
            Kind::Log => fingerprint(record, time, source)
                .is_some_and(|line| self.is_repeat(line, time, place)),
        }
    }

    /// For someone who reads logs, to whom two pods on one node have both written a line that they share.
    pub(crate) fn is_copy_within_pod(
        &mut self,
        record: Record<'_>,
        time: Micros,
        place: u32,
        source: &Source,
    ) -> bool {
        let pod = xxh3_64(
            source
                .identity
                .pod
                .as_deref()
                .unwrap_or_default()
                .as_bytes(),
        );
        fingerprint(record, time, source)
            .is_some_and(|line| self.is_repeat(line ^ pod, time, place))
    }

    /// A line that one source holds three times and another twice happened three times.
    fn is_repeat(&mut self, line: u64, time: Micros, place: u32) -> bool {
        let second = time.div_euclid(SECOND);
        if std::mem::replace(&mut self.second, second) != second {
            self.delivered.clear();
            self.held.clear();
        }
        let held = self.held.entry((line, place)).or_default();
        *held += 1;
        let delivered = self.delivered.entry(line).or_default();
        let is_repeat = *held <= *delivered;
        *delivered = (*delivered).max(*held);
        is_repeat
    }
}

/// `None` without a version: such snapshots may be equal and still be from different times.
pub(super) fn object_digest(record: Record<'_>) -> Option<u64> {
    record.field(field::VERSION)?;
    Some(xxh3_64(record.part(Part::Message)))
}

/// What two copies of a log line share, if enough is known to tell a copy from another node's equal line.
pub(super) fn fingerprint(record: Record<'_>, time: Micros, source: &Source) -> Option<u64> {
    if time == UNDATED {
        return None;
    }
    let text = xxh3_64(record.part(Part::Text));
    if record.part(Part::Program) == KUBERNETES_EVENT.as_bytes() {
        let mut hasher = Xxh3::with_seed(text);
        record.fields().for_each(|field| field.hash(&mut hasher));
        return Some(hasher.finish());
    }
    let node = source
        .identity
        .node
        .as_deref()
        .unwrap_or_else(|| record.text(Part::Host));
    if !node.is_empty() && !is_localhost(node) {
        return Some(text ^ xxh3_64(crate::names::short_host(node).as_bytes()).rotate_left(1));
    }
    // No two machines write the same line in the same microsecond.
    (time % MILLISECOND != 0)
        .then_some(text ^ time.cast_unsigned().wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
