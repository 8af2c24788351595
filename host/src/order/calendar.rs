//! Infers each source's year and zone from the evidence, and words what was assumed.

use std::collections::{BTreeMap, BTreeSet};

use jiff::tz::{Offset, TimeZone};

use super::clock::{Clock, TimeOptions, Year, civil};
use crate::layout::Identity;
use crate::parse::{Format, Stamp};
use crate::scan::{Scanned, full_date};
use crate::time::{DAY, has_year};

const YEAR: i64 = 366 * DAY;
/// A file that seems to span more than this runs backwards instead, as `journalctl -r` writes it.
const LONGEST_SPAN: i64 = 300 * DAY;

/// Whether a source's dates surely say when it was written. A line that merely begins with one may be a table's.
pub(super) fn is_a_log(format: Format, identity: &Identity) -> bool {
    identity.container.is_some() || !matches!(format, Format::Text | Format::Timestamp)
}

/// A source's first yearless time, and how much later its last one is.
fn yearless_span(source: &Scanned) -> Option<(i64, i64)> {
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
fn anchored(source: &Scanned, date: i64) -> Year {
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

fn full_dates(source: &Scanned) -> impl Iterator<Item = i64> {
    source
        .times
        .stamps()
        .filter_map(full_date)
        .chain(source.dated)
}

/// What the evidence as a whole says about years and zones.
pub(super) struct Calendar<'a> {
    options: &'a TimeOptions,
    latest_date: Option<i64>,
    /// Yearless times lie on both sides of New Year.
    wraps: bool,
    node_offsets: BTreeMap<String, i32>,
}

impl<'a> Calendar<'a> {
    pub(super) fn new(
        scanned: &[Scanned],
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
        let of_node = |(source, identity): (&Scanned, &Identity)| {
            identity
                .node
                .clone()
                .zip(source.offset.map(|(_, seconds)| seconds))
                .filter(|_| identity.container.is_none())
        };
        Self {
            options,
            latest_date,
            wraps,
            node_offsets: scanned.iter().zip(identities).filter_map(of_node).collect(),
        }
    }

    pub(super) fn clock(
        &self,
        source: &Scanned,
        identity: &Identity,
        assumed: &mut Assumed,
    ) -> Clock {
        let options = self.options;
        let (year, year_basis) = if let Some(year) = options.year {
            (
                Year::Given {
                    year,
                    wraps: self.wraps,
                },
                None,
            )
        } else if let Some(date) = full_dates(source).max() {
            (anchored(source, date), Some("from dates in the same file"))
        } else if let Some(collected) = identity.collected {
            (
                Year::NotAfter(collected),
                Some("from when the bundle was collected"),
            )
        } else if let Some(date) = self.latest_date {
            (anchored(source, date), Some("from dates in other files"))
        } else if let Some(moment) = options.until.or(options.since) {
            (anchored(source, moment), Some("from --since and --until"))
        } else if let Some(now) = options.live_since {
            (Year::Near(now), Some("from this machine's clock"))
        } else {
            (Year::StandIn { wraps: self.wraps }, Some(""))
        };
        // Containers run in UTC whatever their node does.
        let of_node = || {
            identity
                .offset
                .or_else(|| self.node_offsets.get(identity.node.as_ref()?).copied())
        };
        let revealed = source
            .offset
            .map(|(_, seconds)| seconds)
            .or_else(|| of_node().filter(|_| identity.container.is_none()));
        let offset = revealed.and_then(|seconds| Offset::from_seconds(seconds).ok());
        let mut clock = Clock::new(
            year,
            options
                .zone
                .clone()
                .unwrap_or_else(|| TimeZone::fixed(offset.unwrap_or(Offset::UTC))),
        );

        let latest_yearless = source
            .times
            .stamps()
            .filter(|stamp| matches!(stamp, Stamp::NoYear(_)))
            .map(|stamp| clock.resolve(stamp))
            .max();
        if let Some((latest, basis)) = latest_yearless.zip(year_basis) {
            *assumed
                .years
                .entry((has_year(latest).then(|| civil(latest).year()), basis))
                .or_default() += 1;
        }
        if options.zone.is_none()
            && source
                .times
                .stamps()
                .any(|stamp| matches!(stamp, Stamp::NoYear(_) | Stamp::NoZone(_)))
        {
            *assumed
                .zones
                .entry(offset.map_or(0, Offset::seconds))
                .or_default() += 1;
        }
        clock
    }
}

/// How many sources each inference was made for.
#[derive(Default)]
pub(super) struct Assumed {
    years: BTreeMap<(Option<i16>, &'static str), usize>,
    zones: BTreeMap<i32, usize>,
}

impl Assumed {
    pub(super) fn sentences(&self) -> Vec<String> {
        let files = |count: usize| {
            if count == 1 {
                "1 file".to_owned()
            } else {
                format!("{count} files")
            }
        };
        let years = self.years.iter().map(|((year, basis), count)| match year {
            Some(year) => format!(
                "Year {year} for {} without one, {basis} (--year).",
                files(*count)
            ),
            None => {
                "No line has a year, so times are ordered by month and day and not shown (--year)."
                    .into()
            }
        });
        let zones = self.zones.iter().map(|(offset, count)| match *offset {
            0 => format!("UTC for {} without a zone (--timezone).", files(*count)),
            seconds => {
                let (sign, minutes) = (if seconds < 0 { '-' } else { '+' }, seconds.abs() / 60);
                format!(
                    "UTC{sign}{:02}:{:02} for {} without a zone, from the evidence (--timezone).",
                    minutes / 60,
                    minutes % 60,
                    files(*count)
                )
            }
        });
        years.chain(zones).collect()
    }
}
