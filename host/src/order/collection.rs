//! Settles when each bundle was collected, and that none of its logs ends after that.

use std::collections::BTreeMap;

use super::calendar::is_a_log;
use super::dating::Dated;
use super::zones::InferredZone;
use crate::layout::{Collected, Zone};
use crate::parse::Stamp;
use crate::time::{DAY, HOUR, MINUTE, Micros, SECOND, has_year};

/// How long a collector may go on after it has noted the time.
const COLLECTING: Micros = 40 * MINUTE;
/// How far two machines' clocks may be apart, zones aside.
const SKEW: Micros = 10 * MINUTE;
const MAX_OFFSET: Micros = 14 * HOUR;

/// What the sources of one bundle say about its end.
#[derive(Clone, Copy, Default)]
struct Ending {
    stated: Option<Collected>,
    /// How far its node's clock is ahead of UTC, if it has one node and that is known.
    node_offset: Option<Micros>,
    /// The latest time that was written with its zone, the latest whose zone is known, and the latest of all.
    last_exact: Option<Micros>,
    last_certain: Option<Micros>,
    last: Option<Micros>,
    /// The latest time in the log of a tool that the user ran. It counts only if there is no other.
    last_of_user: Option<Micros>,
    has_objects: bool,
}

impl Ending {
    fn add(&mut self, source: &Dated) {
        self.stated = self.stated.or(source.identity.collected);
        let has_objects = source
            .scanned
            .voices
            .objects
            .stamps()
            .any(|it| it != Stamp::None);
        self.has_objects |= has_objects;
        // A tool's log may quote the node's lines, whose times are then read in the wrong zone.
        if matches!(source.identity.zone, Zone::OfUser(_)) {
            self.last_of_user = self.last_of_user.max(source.latest(|_| true));
            return;
        }
        if !has_objects && !is_a_log(source.scanned.format, &source.identity) {
            return;
        }
        if let (Zone::OfNode | Zone::NodeAt(_), InferredZone::Revealed(_) | InferredZone::Given(_)) =
            (source.identity.zone, &source.zone)
            && let Some(last) = source.latest(|_| true)
        {
            self.node_offset = Some(last - source.clock().resolve(Stamp::NoZone(last)));
        }
        let (exact, last) = (source.latest(is_exact), source.latest(|_| true));
        let certain = if source.is_zone_guessed() {
            exact
        } else {
            last
        };
        self.last_exact = self.last_exact.max(exact);
        self.last_certain = self.last_certain.max(certain);
        self.last = self.last.max(last);
    }

    fn collected(&self) -> Option<Micros> {
        let last = self
            .last_certain
            .or(self.last)
            .or(self.last_of_user)
            .filter(|last| has_year(*last));
        match self.stated {
            Some(Collected::At(time)) => Some(time),
            Some(Collected::OnNodeClock(wall)) => match self.node_offset {
                Some(offset) => Some(wall - offset),
                None => self.last_certain.or(Some(wall)),
            },
            Some(Collected::AtNodeTimeOfDay(time)) => match self.node_offset {
                Some(offset) => {
                    let earliest = last? - COLLECTING;
                    Some(earliest + (time - offset - earliest).rem_euclid(DAY))
                }
                None => last,
            },
            Some(Collected::WithinADayOf(_)) | None => last,
        }
    }

    /// A moment after which `source` cannot have been written, if one is known.
    fn limit_for(&self, source: &Dated) -> Option<Micros> {
        let limit = match (source.identity.zone, self.stated) {
            // The node's logs were fetched after the tool's was read.
            (Zone::OfUser(_), _) => return Some(self.collected()? + SKEW),
            (_, Some(Collected::At(time))) => time.max(self.last_exact.unwrap_or(time)),
            // The API serves a container's log only from a node that still reports its status.
            (Zone::OfContainer, None) if self.has_objects && source.scanned.section.is_some() => {
                self.last_exact?
            }
            _ => return None,
        };
        Some(limit + COLLECTING)
    }
}

fn is_exact(stamp: &Stamp) -> bool {
    matches!(stamp, Stamp::Exact(_))
}

fn endings(sources: &[Dated]) -> BTreeMap<&str, Ending> {
    let mut endings = BTreeMap::<_, Ending>::new();
    for source in sources {
        if let Some(bundle) = source.bundle() {
            endings.entry(bundle).or_default().add(source);
        }
    }
    endings
}

/// A log that ends hours after its collection when it is read as UTC is in a zone east of that. It gets the nearest
/// whole hour that fits, as a guess.
pub(super) fn move_late_logs_east(sources: &mut [Dated]) {
    let endings = endings(sources);
    let guess = |source: &Dated| {
        let is_open = matches!(
            source.zone,
            InferredZone::OfContainer | InferredZone::Guessed(_)
        );
        if !is_open || !is_a_log(source.scanned.format, &source.identity) {
            return None;
        }
        let last = source.latest(|stamp| !is_exact(stamp))?;
        let excess = last - endings[source.bundle()?].limit_for(source)?;
        let offset = (excess + HOUR - 1).div_euclid(HOUR) * HOUR;
        (HOUR..=MAX_OFFSET)
            .contains(&offset)
            .then_some((offset / SECOND) as i32)
    };
    let guesses: Vec<_> = sources.iter().map(guess).collect();
    for (source, guess) in sources.iter_mut().zip(guesses) {
        if let Some(offset) = guess {
            source.zone = InferredZone::Guessed(offset);
        }
    }
}

/// When each source was collected: when its bundle says, or else at the last time in that bundle.
pub(super) fn times(sources: &[Dated]) -> Vec<Option<Micros>> {
    let endings = endings(sources);
    let collected = |source: &Dated| endings[source.bundle()?].collected();
    sources.iter().map(collected).collect()
}
