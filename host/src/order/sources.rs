//! Settles what each source is, now that all of them have been seen: its origin, its clock and its span.

use std::collections::HashSet;

use super::calendar::{Assumed, Calendar, is_a_log};
use super::clock::{Clock, TimeOptions, civil};
use super::silence::LastHeard;
use crate::layout::{Clues, Identity};
use crate::parse::{Format, Kind, Stamp};
use crate::scan::{MAX_VOICES, Scanned};
use crate::time::{DAY, UNDATED};

/// A date this far past all others is more likely an expiry date than the end of the evidence.
const DISTANT: i64 = 180 * DAY;

/// A source as plugins and the report know it.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) path: String,
    pub(crate) part: u64,
    pub(crate) format: Format,
    pub(crate) lines: u64,
    pub(crate) bytes: u64,
    pub(crate) identity: Identity,
    pub(crate) first: Option<i64>,
    pub(crate) last: Option<i64>,
    pub(crate) last_heard: LastHeard,
    pub(crate) events: u64,
    /// Its log records are those of an earlier source, line for line.
    pub(super) is_copy: bool,
    clock: Clock,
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

    pub(super) fn time_of(&mut self, place: u32, stamp: Stamp, kind: Kind) -> i64 {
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
        let identities = identify(&scanned, clues);
        let calendar = Calendar::new(&scanned, &identities, options);
        let mut assumed = Assumed::default();
        let mut digests = HashSet::new();
        let mut places = vec![
            0;
            scanned
                .iter()
                .map(|source| source.id as usize + 1)
                .max()
                .unwrap_or(0)
        ];
        let (mut is_dated, mut is_inside) = (false, false);
        let mut strays = Vec::new();
        let mut list = Vec::with_capacity(scanned.len());
        for (source, identity) in scanned.into_iter().zip(identities) {
            let mut clock = calendar.clock(&source, &identity, &mut assumed);
            let scraped = identity.scraped.filter(|_| source.has_undated_samples);
            let times: Vec<i64> = source
                .times
                .stamps()
                .map(|stamp| clock.resolve(stamp))
                .chain(scraped)
                .collect();
            let times = times.iter().copied().filter(|time| *time != UNDATED);
            let (first, mut last) = (times.clone().min(), times.max());
            if let Some((end, stray)) = source.end_before_stray_date(DISTANT).zip(last) {
                last = Some(clock.resolve(end));
                let (path, date) = (&source.path, civil(stray).date());
                strays.push(format!(
                    "One line of {path} is dated {date}, which does not end the evidence (--until)."
                ));
            }
            let (since, until) = (
                options.since.unwrap_or(i64::MIN),
                options.until.unwrap_or(i64::MAX),
            );
            let span = first
                .zip(last)
                .map(|(first, last)| (first.max(since), last.min(until)))
                .filter(|(first, last)| first <= last);
            is_dated |= first.is_some();
            is_inside |= span.is_some();
            let origin = (
                identity.node.clone(),
                identity.pod.clone(),
                identity.container.clone(),
            );
            places[source.id as usize] = list.len() as u32;
            if source.voices.is_full() {
                strays.push(format!(
                    "{} names over {MAX_VOICES} programs: the faults of the others never end by silence.",
                    source.path
                ));
            }
            list.push(Source {
                last_heard: LastHeard::resolve(source.voices, scraped, &mut clock),
                is_copy: source.digest != 0 && !digests.insert((source.digest, origin)),
                path: source.path,
                part: source.part,
                format: source.format,
                lines: source.lines,
                bytes: source.bytes,
                events: source.events,
                first: span.map(|(first, _)| first),
                last: span.map(|(_, last)| last),
                identity,
                clock,
            });
        }
        let mut assumptions = assumed.sentences();
        assumptions.extend(strays.into_iter().chain(drop_distant_dates(&mut list)));
        Self {
            list,
            places,
            assumptions,
            is_outside_window: is_dated && !is_inside,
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
    pub(crate) fn span(&self) -> Option<(i64, i64)> {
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
        |source: &Source| source.events > 0 || is_a_log(source.format, &source.identity);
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
    let paths: Vec<&str> = scanned.iter().map(|source| source.path.as_str()).collect();
    let overlay = |(found, source): (Identity, &Scanned)| {
        let stated = source.stated.clone();
        let in_file = stated.namespace.as_deref().zip(stated.pod.as_deref());
        let in_file =
            in_file.and_then(|(namespace, pod)| clues.node_in_file(&source.path, namespace, pod));
        Identity {
            layout: stated.layout.or(found.layout),
            node: stated.node.or(found.node).or(in_file.map(str::to_owned)),
            hostname: stated.hostname.or(found.hostname),
            namespace: stated.namespace.or(found.namespace),
            pod: stated.pod.or(found.pod),
            container: stated.container.or(found.container),
            unit: stated.unit.or(found.unit),
            ..found
        }
    };
    clues
        .resolve(&paths)
        .into_iter()
        .zip(scanned)
        .map(overlay)
        .collect()
}
