//! Settles when each bundle was collected.

use std::collections::BTreeMap;

use super::calendar::is_a_log;
use super::dating::Dated;
use super::zones::InferredZone;
use crate::layout::{Collected, Zone};
use crate::parse::Stamp;
use crate::time::{Micros, has_year};

/// What the sources of one bundle say about its end.
#[derive(Clone, Copy, Default)]
struct Ending {
    stated: Option<Collected>,
    /// How far its node's clock is ahead of UTC, if it has one node and that is known.
    node_offset: Option<Micros>,
    /// The latest time whose zone is known, and the latest of all.
    last_certain: Option<Micros>,
    last: Option<Micros>,
}

impl Ending {
    fn add(&mut self, source: &Dated) {
        self.stated = self.stated.or(source.identity.collected);
        let scanned = &source.scanned;
        if !is_a_log(scanned.format, &source.identity)
            && scanned.voices.objects.stamps().next().is_none()
        {
            return;
        }
        if let (Zone::OfNode | Zone::NodeAt(_), InferredZone::Revealed(_) | InferredZone::Given(_)) =
            (source.identity.zone, &source.zone)
            && let Some(last) = source.latest(|_| true)
        {
            self.node_offset = Some(last - source.clock().resolve(Stamp::NoZone(last)));
        }
        let is_certain = !source.is_zone_guessed();
        let certain = source.latest(|stamp| is_certain || matches!(stamp, Stamp::Exact(_)));
        self.last_certain = self.last_certain.max(certain);
        self.last = self.last.max(source.latest(|_| true));
    }

    fn collected(&self) -> Option<Micros> {
        let last = self
            .last_certain
            .or(self.last)
            .filter(|last| has_year(*last));
        match self.stated {
            Some(Collected::At(time)) => Some(time),
            Some(Collected::OnNodeClock(wall)) => Some(wall - self.node_offset.unwrap_or(0)),
            Some(Collected::WithinADayOf(_)) | None => last,
        }
    }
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

/// When each source was collected: when its bundle says, or else at the last time in that bundle.
pub(super) fn times(sources: &[Dated]) -> Vec<Option<Micros>> {
    let endings = endings(sources);
    let collected = |source: &Dated| endings[source.bundle()?].collected();
    sources.iter().map(collected).collect()
}
