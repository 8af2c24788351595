//! Tables that stay bounded however long the input is, and never lose a fault in silence.

use std::cell::Cell;

use whydown_sdk::Conclusion;

/// The scrape targets of a whole fleet.
pub const MAX_MEMBERS: usize = 2048;
/// Room for two disk latencies and two links of each member.
const MAX_ENTRIES: usize = 4 * MAX_MEMBERS;
/// How much of a history is remembered.
pub const RECENT: usize = 256;

thread_local! {
    /// A plugin's instance has one thread, and its tables lie in every corner of its state.
    static HAS_OVERFLOWED: Cell<bool> = const { Cell::new(false) };
}

/// The entry that `is_it` picks, made if there is none. A full table forgets its oldest entry, and
/// [`report_overflow`] says so.
pub fn entry<T>(table: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> &mut T {
    let at = place(table, is_it, new);
    &mut table[at]
}

/// As [`entry`], and gives the entry's place.
pub(crate) fn place<T>(
    table: &mut Vec<T>,
    is_it: impl Fn(&T) -> bool,
    new: impl FnOnce() -> T,
) -> usize {
    table.iter().position(is_it).unwrap_or_else(|| {
        if table.len() == MAX_ENTRIES {
            note_overflow();
        }
        push_bounded(table, new(), MAX_ENTRIES)
    })
}

/// As [`entry`], for context that only matters while it is recent. No fault may be kept in such a table.
pub fn recent_entry<T>(
    table: &mut Vec<T>,
    is_it: impl Fn(&T) -> bool,
    new: impl FnOnce() -> T,
) -> &mut T {
    let known = table.iter().position(is_it);
    let at = known.unwrap_or_else(|| push_bounded(table, new(), RECENT));
    &mut table[at]
}

fn push_bounded<T>(table: &mut Vec<T>, new: T, limit: usize) -> usize {
    if table.len() == limit {
        table.remove(0);
    }
    table.push(new);
    table.len() - 1
}

pub(crate) fn note_overflow() {
    HAS_OVERFLOWED.set(true);
}

/// Every plugin that uses these tables calls this when it concludes.
pub fn report_overflow(out: &mut Conclusion) {
    if HAS_OVERFLOWED.get() {
        out.incomplete(format!(
            "the evidence holds more than {MAX_MEMBERS} etcd members, or {MAX_ENTRIES} of their links or series; \
             analyze fewer clusters at a time"
        ));
    }
}
