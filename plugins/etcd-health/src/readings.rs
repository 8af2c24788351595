//! The latency metrics at the moment of concluding, and how findings show them.

use std::time::Duration;

use whydown_etcd::metrics::{Latencies, Latency, Reading, Reporter, Track};
use whydown_etcd::{Episode, MemberId, Membership};
use whydown_sdk::format_duration;
use whydown_sdk::prelude::*;

/// More lines than this make a chart unreadable.
const CHART_LINES: usize = 8;
/// A histogram shows what a log does up to one scrape later.
pub(crate) const SCRAPE_MARGIN: Duration = Duration::from_secs(60);

pub(crate) struct Readings<'a> {
    pub(crate) tracks: Vec<Track>,
    pub(crate) membership: &'a Membership,
    latencies: &'a Latencies,
}

/// A stretch in which one track was over its limit.
#[derive(Clone, Copy)]
pub(crate) struct Breach<'a> {
    pub(crate) track: &'a Track,
    pub(crate) episode: &'a Episode<Option<Reading>>,
    pub(crate) worst: &'a Reading,
}

impl Breach<'_> {
    pub(crate) fn is_fault(&self) -> bool {
        self.track.is_fault(self.episode)
    }

    /// Whether it is too far over the limit to be doubted.
    pub(crate) fn is_severe(&self) -> bool {
        self.worst.floor >= 2.0 * self.track.limit
    }

    /// Only later readings show that a latency has come down.
    pub(crate) fn state(&self) -> State {
        if self.episode.is_past {
            State::Recovered
        } else {
            self.episode.tally.state(self.track.last_read)
        }
    }

    pub(crate) fn measurement(&self) -> Measurement {
        Measurement::new(self.track.latency.name(), self.worst.p99, "seconds")
            .threshold(self.track.limit)
    }

    /// A bucket's count means little to a reader, so the note says what was worked out from it.
    pub(crate) fn proof(&self) -> Proof {
        noted(self.track.latency, self.worst)
    }
}

pub(crate) fn noted(latency: Latency, reading: &Reading) -> Proof {
    reading.proof.clone().note(&format!(
        "{} was {} here",
        latency.name(),
        format_duration(reading.duration())
    ))
}

impl<'a> Readings<'a> {
    pub(crate) fn new(latencies: &'a Latencies, membership: &'a Membership) -> Self {
        Self {
            tracks: latencies.tracks(),
            membership,
            latencies,
        }
    }

    pub(crate) fn reporter(&self, at: usize) -> &Reporter {
        &self.latencies.reporters.all()[at]
    }

    pub(crate) fn id(&self, reporter: usize) -> Option<MemberId> {
        self.reporter(reporter).id(self.membership)
    }

    pub(crate) fn named(&self, reporter: usize) -> String {
        self.reporter(reporter).named(self.membership)
    }

    /// Members' placeholders as prose, in the order of their names.
    pub(crate) fn list(&self, names: &[String]) -> String {
        let targets = self.latencies.reporters.all();
        self.membership.list(names, &|name| {
            targets
                .iter()
                .find(|it| it.named(self.membership) == name)?
                .name
                .clone()
        })
    }

    pub(crate) fn breaches(&self) -> impl Iterator<Item = Breach<'_>> {
        // Collected, since each caller's own copy of the nested loops would add to the component's size.
        let mut breaches = Vec::new();
        for track in &self.tracks {
            for episode in track.slow.iter() {
                breaches.extend(episode.facts.as_ref().map(|worst| Breach {
                    track,
                    episode,
                    worst,
                }));
            }
        }
        breaches.into_iter()
    }

    /// The highest reading of a latency on any member.
    pub(crate) fn highest(&self, latency: Latency) -> Option<&Reading> {
        let readings = self
            .tracks
            .iter()
            .filter(|track| track.latency == latency)
            .filter_map(|it| it.worst.as_ref());
        readings.max_by(|a, b| a.p99.total_cmp(&b.p99))
    }

    /// Draws tracks, the first of which matter most.
    pub(crate) fn chart<'t>(
        &self,
        mut finding: Finding,
        tracks: impl Iterator<Item = &'t Track>,
    ) -> Finding {
        for track in tracks
            .filter(|track| track.series.points().len() > 1)
            .take(CHART_LINES)
        {
            let mut series = track.series.clone();
            series.label = self.named(track.reporter);
            if let Some(peer) = track.peer {
                series.label = format!("{} to {}", series.label, peer.named());
            }
            finding.series.push(series);
        }
        finding
    }
}

/// When the fault that still goes on began. What lasted until then is part of it, although its own log or member has
/// fallen silent since.
#[derive(Default)]
pub(crate) struct Onset(Option<Time>);

impl Onset {
    pub(crate) fn add(&mut self, tally: &Tally, is_over: bool) {
        if !is_over && (self.0.is_none() || tally.first() < self.0) {
            self.0 = tally.first().or(self.0);
        }
    }

    pub(crate) fn takes_in(&self, tally: &Tally) -> bool {
        self.0
            .is_some_and(|onset| tally.last() >= Some(onset - SCRAPE_MARGIN))
    }
}

/// Whether a moment lies in a period, or this close to one. What has no time fits any.
pub(crate) fn is_near(
    periods: &[Period],
    time: Option<Time>,
    before: Duration,
    after: Duration,
) -> bool {
    let holds = |time| {
        periods
            .iter()
            .any(|period| period.first - before <= time && time <= period.last + after)
    };
    periods.is_empty() || time.is_none_or(holds)
}
