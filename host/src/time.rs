//! Time as all stages count it: microseconds since 1970 UTC.

use crate::report::Time;

/// A moment, or the distance between two.
pub(crate) type Micros = i64;

pub(crate) const MILLISECOND: Micros = 1000;
pub(crate) const SECOND: Micros = 1000 * MILLISECOND;
pub(crate) const MINUTE: Micros = 60 * SECOND;
pub(crate) const HOUR: Micros = 60 * MINUTE;
pub(crate) const DAY: Micros = 24 * HOUR;

/// The time of an event that has none. It sorts first, and the plugin ABI uses the same value.
pub(crate) const UNDATED: Micros = Micros::MIN;
/// 1950-01-01. Earlier times are in the stand-in year.
const FIRST_REAL_TIME: Micros = -631_152_000 * SECOND;

/// From one moment to another, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Interval {
    pub(crate) first: Micros,
    pub(crate) last: Micros,
}

pub(crate) fn has_year(time: Micros) -> bool {
    time >= FIRST_REAL_TIME
}

/// A time as reports show it: one in the stand-in year is no time at all.
pub(crate) fn shown(time: Micros) -> Option<Time> {
    has_year(time).then(|| Time::from_micros(time))?
}
