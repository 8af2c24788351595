//! What scanning learns about one source, besides its events.

use std::collections::BTreeMap;

use super::voices::Voices;
use crate::layout::{Identity, Section};
use crate::parse::line::Parsed;
use crate::parse::{Format, Stamp};
use crate::time::{DAY, Micros, SECOND};

/// 2000-01-01. An earlier date is a clock that was not set yet.
const FIRST_PLAUSIBLE_DATE: Micros = 946_684_800 * SECOND;

/// A stamp's time, if it can tell the year of other lines.
pub(crate) fn full_date(stamp: Stamp) -> Option<Micros> {
    match stamp {
        Stamp::Exact(time) | Stamp::NoZone(time) if time >= FIRST_PLAUSIBLE_DATE => Some(time),
        _ => None,
    }
}

/// A file, or the part of one that belongs to one container.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scanned {
    /// Given out in whatever order the threads come by, so it must never reach a result.
    pub(crate) id: u32,
    pub(crate) path: String,
    /// The line at which this part of the file begins, or an export's number for its stream; 0 for the file itself.
    pub(crate) part: u64,
    pub(crate) format: Format,
    pub(crate) lines: u64,
    pub(crate) bytes: u64,
    /// What the content itself says of its origin. It overrides what the path says.
    pub(crate) stated: Identity,
    pub(crate) section: Option<Box<Section>>,
    /// Whether all the records that were sampled are a journal's lines, or `journalctl`'s own remarks.
    pub(crate) is_only_journal: Option<bool>,
    pub(crate) times: Bounds,
    pub(crate) voices: Voices,
    /// Its first and last time without a year, in the order of the file.
    pub(crate) yearless: Option<(Micros, Micros)>,
    /// The latest full date that any line revealed.
    pub(crate) dated: Option<Micros>,
    /// Its two latest full dates, the later first, if every line was looked at.
    pub(crate) newest: Option<[Stamp; 2]>,
    /// The latest full date of its selected events, if `newest` is kept.
    pub(crate) newest_event: Option<Micros>,
    /// The first line that revealed the zone of its zoneless times, and that zone in seconds east of UTC.
    pub(crate) offset: Option<(u64, i32)>,
    /// An events file says that its times were resolved with a guessed zone.
    pub(crate) was_zone_guessed: bool,
    /// A digest of its selected log records, by which a second copy of the file is known.
    pub(crate) digest: u64,
    /// How many events it has yielded.
    pub(crate) events: u64,
    /// How many of those were selected for their place alone.
    pub(crate) surroundings: u64,
    /// The next event's number. Numbers rise through the file, with gaps.
    pub(crate) sequence: u64,
    pub(crate) has_undated_samples: bool,
}

impl Scanned {
    /// Keeps the year and the zone that a record reveals.
    pub(super) fn note_clock(&mut self, parsed: &Parsed, line: u64) {
        self.dated = self.dated.max(full_date(parsed.dated));
        self.offset = self.offset.or(parsed.offset.map(|seconds| (line, seconds)));
    }

    /// The hosts that its lines name, the one that wrote last at the end.
    pub(crate) fn hosts(&self) -> Vec<&str> {
        let mut latest = BTreeMap::<&str, Option<Stamp>>::new();
        for heard in self
            .voices
            .heard()
            .filter(|heard| !heard.voice().host.is_empty())
        {
            let time = latest.entry(heard.voice().host).or_default();
            *time = heard.times.stamps().max().max(*time);
        }
        let mut hosts: Vec<&str> = latest.keys().copied().collect();
        hosts.sort_by_key(|host| latest[host]);
        hosts
    }

    /// Adds what another thread found in a stretch of it. The order does not matter.
    pub(super) fn absorb(&mut self, share: Self) {
        share.times.stamps().for_each(|stamp| self.times.add(stamp));
        self.voices.absorb(&share.voices);
        self.dated = self.dated.max(share.dated);
        self.offset = self.offset.into_iter().chain(share.offset).min();
        self.digest = self.digest.wrapping_add(share.digest);
        self.events += share.events;
        self.surroundings += share.surroundings;
        self.has_undated_samples |= share.has_undated_samples;
    }

    /// The stamp that ends it, if one line alone, which no plugin wants, bears a date more than `gap` after that.
    pub(crate) fn end_before_stray_date(&self, gap: Micros) -> Option<Stamp> {
        let [last, before] = self.newest.filter(|_| self.yearless.is_none())?;
        let stray = full_date(last)?;
        (stray - full_date(before)? > gap && self.newest_event < Some(stray)).then_some(before)
    }

    /// Notes the time of a line that is looked at whether or not it is selected.
    pub(super) fn sample_time(&mut self, stamp: Stamp) {
        self.times.add(stamp);
        if let Some([last, before]) = &mut self.newest {
            match full_date(stamp) {
                time if time > full_date(*last) => (*before, *last) = (*last, stamp),
                time if time > full_date(*before) && time < full_date(*last) => *before = stamp,
                _ => {}
            }
        }
        if let Stamp::NoYear(time) = stamp {
            self.yearless = Some((self.yearless.map_or(time, |(first, _)| first), time));
        }
    }
}

/// The least and greatest stamp in each group that is sure to keep its order when years and zones are resolved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds(Vec<(Stamp, Stamp)>);

impl Bounds {
    pub(crate) fn add(&mut self, stamp: Stamp) {
        let is_same_group = |(least, _): &&mut (Stamp, Stamp)| match (*least, stamp) {
            // Each day may fall in another year.
            (Stamp::NoYear(a), Stamp::NoYear(b)) => a.div_euclid(DAY) == b.div_euclid(DAY),
            (a, b) => std::mem::discriminant(&a) == std::mem::discriminant(&b),
        };
        match self.0.iter_mut().rev().find(is_same_group) {
            Some((least, greatest)) => {
                (*least, *greatest) = (stamp.min(*least), stamp.max(*greatest))
            }
            None => {
                // Nearly all have one group, and there are several for each file.
                self.0.reserve_exact(1);
                self.0.push((stamp, stamp));
            }
        }
    }

    pub(crate) fn stamps(&self) -> impl Iterator<Item = Stamp> + Clone {
        self.0
            .iter()
            .flat_map(|(least, greatest)| [*least, *greatest])
    }
}
