//! Settles what each source is, now that all of them have been seen: its origin, its clock and its span.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::calendar::is_a_log;
use super::clock::{Clock, TimeOptions, civil};
use super::dating::{self, Dated};
use super::silence::LastHeard;
use super::{assumed, collection};
use crate::layout::{self, Clues, Identity};
use crate::parse::{Format, Kind, Stamp};
use crate::scan::{MAX_VOICES, PASTE_BYTES, Scanned};
use crate::time::{DAY, Interval, Micros, UNDATED};

/// A date this far past all others is more likely an expiry date than the end of the evidence.
const DISTANT: Micros = 180 * DAY;

/// More files than this were collected by a script, and not picked by a person.
const MOST_EXCERPTS: usize = 12;

/// A source as plugins and the report know it.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) path: String,
    pub(crate) part: u64,
    pub(crate) format: Format,
    pub(crate) lines: u64,
    pub(crate) bytes: u64,
    pub(crate) identity: Identity,
    pub(crate) first: Option<Micros>,
    pub(crate) last: Option<Micros>,
    /// Its first and last time, even if they are outside `--since` and `--until`.
    pub(crate) began: Option<Micros>,
    pub(crate) ended: Option<Micros>,
    pub(crate) last_heard: LastHeard,
    /// When its bundle was collected, as the collector says or else by the bundle's last time. A file in no bundle
    /// has none.
    pub(crate) collected: Option<Micros>,
    /// It has times without a zone, and nothing revealed one. They may be hours off those of other sources.
    pub(crate) is_zone_guessed: bool,
    /// It is short, in no bundle and one of few, so that someone may have picked its lines.
    pub(crate) is_excerpt: bool,
    pub(crate) events: u64,
    /// Some plugin wants one of its events for what that holds.
    is_of_interest: bool,
    /// Its log records are those of an earlier source, line for line.
    pub(super) is_copy: bool,
    /// Of its selected log records, or 0 if it has none.
    digest: u64,
    clock: Clock,
}

impl Source {
    fn new(dated: Dated, collected: Option<Micros>, assumptions: &mut Vec<String>) -> Self {
        let (mut clock, is_zone_guessed) = (dated.clock(), dated.is_zone_guessed());
        let Dated {
            scanned, identity, ..
        } = dated;
        let scraped = identity.scraped.filter(|_| scanned.has_undated_samples);
        let span = span(&scanned, scraped, &mut clock, assumptions);
        if scanned.voices.is_full() {
            assumptions.push(format!(
                "{} names over {MAX_VOICES} programs: the faults of the others never end by silence.",
                scanned.path
            ));
        }
        Self {
            last_heard: LastHeard::resolve(scanned.voices, scraped, &mut clock),
            path: scanned.path,
            part: scanned.part,
            format: scanned.format,
            lines: scanned.lines,
            bytes: scanned.bytes,
            events: scanned.events,
            is_of_interest: scanned.events > scanned.surroundings,
            digest: scanned.digest,
            first: span.map(|span| span.first),
            last: span.map(|span| span.last),
            began: span.map(|span| span.first),
            ended: span.map(|span| span.last),
            is_copy: false,
            is_excerpt: false,
            collected,
            is_zone_guessed,
            identity,
            clock,
        }
    }

    /// Names what it was collected with: its bundle, or else the folder or archive that it lies in.
    pub(crate) fn bundle(&self) -> &str {
        let folder = || Some(self.path.rsplit_once('/')?.0);
        let known = self.identity.bundle_in(&self.path);
        let named = known.or_else(folder).unwrap_or_default();
        named.trim_end_matches(['/', '!'])
    }

    fn is_loose(&self) -> bool {
        let is_alone = self
            .identity
            .bundle
            .is_none_or(|end| end == self.path.len());
        is_alone && self.part == 0
    }

    fn keep_within(&mut self, window: &RangeInclusive<Micros>) {
        let first = self.first.map(|first| first.max(*window.start()));
        let last = self.last.map(|last| last.min(*window.end()));
        (self.first, self.last) = if first <= last {
            (first, last)
        } else {
            (None, None)
        };
    }
}

/// From a source's first time to its last, but for a stray date. `scraped` is the time of its undated samples.
fn span(
    source: &Scanned,
    scraped: Option<Micros>,
    clock: &mut Clock,
    assumptions: &mut Vec<String>,
) -> Option<Interval> {
    let times = source.times.stamps().map(|stamp| clock.resolve(stamp));
    let times: Vec<Micros> = times
        .chain(scraped)
        .filter(|time| *time != UNDATED)
        .collect();
    let (first, mut last) = (*times.iter().min()?, *times.iter().max()?);
    if let Some(end) = source.end_before_stray_date(DISTANT) {
        let (path, date) = (&source.path, civil(last).date());
        assumptions.push(format!(
            "One line of {path} is dated {date}, which does not end the evidence (--until)."
        ));
        last = clock.resolve(end);
    }
    Some(Interval { first, last })
}

fn mark_excerpts(sources: &mut [Source]) {
    let are_few = sources.iter().filter(|it| it.is_loose()).count() <= MOST_EXCERPTS;
    for source in sources {
        source.is_excerpt = are_few && source.is_loose() && source.bytes <= PASTE_BYTES as u64;
    }
}

fn mark_copies(sources: &mut [Source]) {
    let mut seen = HashSet::new();
    for Source {
        digest,
        identity,
        is_copy,
        ..
    } in sources
    {
        let origin = (&identity.node, &identity.pod, &identity.container);
        *is_copy = *digest != 0 && !seen.insert((*digest, origin));
    }
}

/// Resolves the times of events. Clocks remember their last answer, so these are apart from what plugins read.
pub(super) struct Clocks<'a> {
    pub(super) sources: &'a Sources,
    clocks: Vec<Clock>,
}

impl<'a> Clocks<'a> {
    pub(super) fn of(sources: &'a Sources) -> Self {
        Self {
            sources,
            clocks: sources
                .list
                .iter()
                .map(|source| source.clock.clone())
                .collect(),
        }
    }

    pub(super) fn time_of(&mut self, place: u32, stamp: Stamp, kind: Kind) -> Micros {
        match (stamp, kind) {
            (Stamp::None, Kind::Sample) => self.sources.list[place as usize]
                .identity
                .scraped
                .unwrap_or(UNDATED),
            _ => self.clocks[place as usize].resolve(stamp),
        }
    }
}

/// All sources, ordered by path. A source's place in that order is its id from here on.
pub(crate) struct Sources {
    pub(crate) list: Vec<Source>,
    /// The place of each id that scanning gave out.
    places: Vec<u32>,
    pub(crate) assumptions: Vec<String>,
    /// There is dated evidence, and `--since` and `--until` leave none of it.
    pub(crate) is_outside_window: bool,
}

impl Sources {
    pub(crate) fn resolve(mut scanned: Vec<Scanned>, clues: &Clues, options: &TimeOptions) -> Self {
        if options.live_since.is_some() {
            // Plugins already know the earlier sources by their places, so new ones must come last.
            scanned.sort_by_key(|source| source.id);
        } else {
            scanned.sort_unstable_by(|a, b| {
                (&a.path, a.part, a.digest).cmp(&(&b.path, b.part, b.digest))
            });
        }
        let ids = scanned.iter().map(|source| source.id as usize + 1);
        let mut places = vec![0; ids.max().unwrap_or(0)];
        for (place, source) in (0..).zip(&scanned) {
            places[source.id as usize] = place;
        }
        let identities = identify(&scanned, clues);
        let mut dated = dating::date(scanned, identities, options);
        collection::move_late_logs_east(&mut dated);
        let mut assumptions = assumed::sentences(&dated);
        let collected = collection::times(&dated);
        let mut list: Vec<Source> = (dated.into_iter().zip(collected))
            .map(|(source, collected)| Source::new(source, collected, &mut assumptions))
            .collect();
        mark_copies(&mut list);
        mark_excerpts(&mut list);
        let is_dated = list.iter().any(|source| source.first.is_some());
        for source in &mut list {
            source.keep_within(&options.window());
        }
        let is_outside_window = is_dated && list.iter().all(|source| source.first.is_none());
        assumptions.extend(drop_distant_dates(&mut list));
        Self {
            list,
            places,
            assumptions,
            is_outside_window,
        }
    }

    pub(crate) fn place_of(&self, scanned_id: u32) -> u32 {
        self.places[scanned_id as usize]
    }

    /// How many events were selected.
    pub(crate) fn events(&self) -> u64 {
        self.list.iter().map(|source| source.events).sum()
    }

    /// The first and last moment of the evidence.
    pub(crate) fn span(&self) -> Option<(Micros, Micros)> {
        self.list
            .iter()
            .filter_map(|source| source.first)
            .min()
            .zip(self.list.iter().filter_map(|source| source.last).max())
    }
}

/// A list of expiry dates looks like a log, and would make every fault seem to have been silent for years.
fn drop_distant_dates(sources: &mut [Source]) -> Vec<String> {
    let is_trusted =
        |source: &Source| source.is_of_interest || is_a_log(source.format, &source.identity);
    let Some(end) = sources
        .iter()
        .filter(|source| is_trusted(source))
        .filter_map(|source| source.last)
        .max()
    else {
        return Vec::new();
    };
    let drop_dates = |source: &mut Source| {
        let date = civil(source.last.take_if(|last| *last - end > DISTANT)?).date();
        source.first = None;
        Some(format!(
            "{} is no log: its dates, up to {date}, do not end the evidence (--until).",
            source.path
        ))
    };
    sources.iter_mut().filter_map(drop_dates).collect()
}

fn identify(scanned: &[Scanned], clues: &Clues) -> Vec<Identity> {
    let found = scanned.iter().map(|source| layout::Found {
        path: &source.path,
        stated: &source.stated,
        section: source.section.as_deref(),
        hosts: source.hosts(),
        is_only_journal: source.is_only_journal == Some(true),
    });
    layout::resolve(&found.collect::<Vec<_>>(), clues)
}
