//! Infers each source's year from the evidence.

use std::collections::{BTreeMap, BTreeSet};

use jiff::tz::TimeZone;

use super::clock::{Clock, TimeOptions, Year, civil};
use crate::layout::{Collected, Identity};
use crate::parse::{Format, Stamp};
use crate::scan::{Scanned, full_date};
use crate::time::{DAY, Micros};

const YEAR: Micros = 366 * DAY;
/// A file that seems to span more than this runs backwards instead, as `journalctl -r` writes it.
const LONGEST_SPAN: Micros = 300 * DAY;

/// Whether a source's dates surely say when it was written. A line that merely begins with one may be a table's.
pub(super) fn is_a_log(format: Format, identity: &Identity) -> bool {
    identity.container.is_some() || !matches!(format, Format::Text | Format::Timestamp)
}

/// A source's first yearless time, and how much later its last one is.
fn yearless_span(source: &Scanned) -> Option<(Micros, Micros)> {
    let (first, last) = source.yearless?;
    let span = (last - first).rem_euclid(YEAR);
    Some((
        first,
        if span > LONGEST_SPAN {
            span - YEAR
        } else {
            span
        },
    ))
}

/// Puts the end of the source that is closest to `date` in the year that brings it nearest, and its other lines
/// around the middle of its span. Judging each line by `date` would split a file that is over half a year long.
fn anchored(source: &Scanned, date: Micros) -> Year {
    let Some((first, span)) = yearless_span(source) else {
        return Year::Near(date);
    };
    let mut clock = Clock::new(Year::Near(date), TimeZone::UTC);
    let [start, end] = [first, source.yearless.map_or(first, |(_, last)| last)]
        .map(|time| clock.resolve(Stamp::NoYear(time)));
    Year::Near(if start.abs_diff(date) < end.abs_diff(date) {
        start + span / 2
    } else {
        end - span / 2
    })
}

fn full_dates(source: &Scanned) -> impl Iterator<Item = Micros> {
    source
        .times
        .stamps()
        .filter_map(full_date)
        .chain(source.dated)
}

/// Where a source's year comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum YearBasis {
    Given,
    Nothing,
    Window,
    OtherFiles,
    SameFile,
    ThisMachine,
    Collection,
}

/// What the evidence as a whole says about years.
pub(super) struct Calendar<'a> {
    options: &'a TimeOptions,
    latest_date: Option<Micros>,
    /// The latest in each file that has sections, by its path.
    latest_in_sections: BTreeMap<&'a str, Micros>,
    /// Yearless times lie on both sides of New Year.
    wraps: bool,
}

impl<'a> Calendar<'a> {
    pub(super) fn new(
        scanned: &'a [Scanned],
        identities: &[Identity],
        options: &'a TimeOptions,
    ) -> Self {
        let month = |stamp| {
            if let Stamp::NoYear(time) = stamp {
                Some(civil(time).month())
            } else {
                None
            }
        };
        let months: BTreeSet<i8> = scanned
            .iter()
            .flat_map(|source| source.times.stamps().filter_map(month))
            .collect();
        let is_turn_of_year = months.first() <= Some(&2)
            && months.last() >= Some(&11)
            && months.range(3..=10).next().is_none();
        let crosses = |source: &Scanned| {
            source
                .yearless
                .zip(yearless_span(source))
                .is_some_and(|((first, last), (_, span))| first + span != last)
        };
        let wraps = is_turn_of_year || scanned.iter().any(crosses);
        let logs = scanned
            .iter()
            .zip(identities)
            .filter(|(source, identity)| source.events > 0 || is_a_log(source.format, identity));
        let latest_date = logs
            .flat_map(|(source, _)| full_dates(source))
            .max()
            .or_else(|| scanned.iter().flat_map(full_dates).max());
        let mut latest_in_sections = BTreeMap::new();
        for section in scanned.iter().filter(|source| source.part > 0) {
            for date in full_dates(section) {
                let latest = latest_in_sections
                    .entry(section.path.as_str())
                    .or_insert(date);
                *latest = date.max(*latest);
            }
        }
        Self {
            latest_in_sections,
            options,
            latest_date,
            wraps,
        }
    }

    pub(super) fn year(&self, source: &Scanned, identity: &Identity) -> (Year, YearBasis) {
        let (options, wraps) = (self.options, self.wraps);
        if let Some(year) = options.year {
            (Year::Given { year, wraps }, YearBasis::Given)
        } else if let Some(date) = full_dates(source).max() {
            (anchored(source, date), YearBasis::SameFile)
        } else if let Some(
            Collected::At(time) | Collected::OnNodeClock(time) | Collected::WithinADayOf(time),
        ) = identity.collected
        {
            (Year::NotAfter(time), YearBasis::Collection)
        } else if let Some(date) = self.latest_in_sections.get(source.path.as_str()) {
            (anchored(source, *date), YearBasis::SameFile)
        } else if let Some(date) = self.latest_date {
            (anchored(source, date), YearBasis::OtherFiles)
        } else if let Some(moment) = options.until.or(options.since) {
            (anchored(source, moment), YearBasis::Window)
        } else if let Some(now) = options.live_since {
            (Year::Near(now), YearBasis::ThisMachine)
        } else {
            (Year::StandIn { wraps }, YearBasis::Nothing)
        }
    }
}
