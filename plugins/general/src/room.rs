//! Keeps a map of what is being followed within its limit.

use std::collections::BTreeMap;
use std::time::Duration;

use whydown_sdk::prelude::*;

pub(crate) struct Limit {
    pub(crate) entries: usize,
    /// An entry that has been silent for this long makes room.
    pub(crate) silence: Duration,
}

#[derive(Default)]
pub(crate) struct Room {
    /// Something found no room.
    pub(crate) has_overflowed: bool,
    /// A search reads all entries, so the next one waits until more of them can have fallen silent.
    next_search: Option<Time>,
}

impl Room {
    /// Whether there is room for one more entry. `last` tells when an entry last showed.
    pub(crate) fn make<K: Ord, V>(
        &mut self,
        map: &mut BTreeMap<K, V>,
        limit: &Limit,
        now: Option<Time>,
        last: fn(&V) -> Option<Time>,
    ) -> bool {
        if map.len() >= limit.entries
            && let Some(now) = now.filter(|_| now >= self.next_search)
        {
            map.retain(|_, entry| last(entry).is_none_or(|last| now.since(last) < limit.silence));
            self.next_search = Some(now + limit.silence / 10);
        }
        self.has_overflowed |= map.len() >= limit.entries;
        map.len() < limit.entries
    }
}
