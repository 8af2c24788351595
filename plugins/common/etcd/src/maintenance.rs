//! When the cluster was being changed on purpose.

use std::time::Duration;

use whydown_sdk::{Log, Time};

use crate::{MemberId, Signal, recent_entry};

/// An election (up to 2 s) and one request timeout (7 s, or 10 s with slower timers) follow a planned change.
const AFTERMATH: Duration = Duration::from_secs(12);
/// Membership lines this soon after a start are replayed history.
const REPLAY: Duration = Duration::from_secs(5);
/// A start this soon after a stop or an addition completes that change.
const COMPLETION: Duration = Duration::from_secs(5 * 60);

/// Follows transfers, orderly restarts and membership changes. It needs [`Topic::LEADERS`](crate::Topic::LEADERS)
/// and [`Topic::MEMBERS`](crate::Topic::MEMBERS).
#[derive(Default)]
pub struct Maintenance {
    latest: Option<Time>,
    awaiting_start: Option<Time>,
    /// The last start in each source.
    starts: Vec<(u32, Time)>,
    /// Members that were added, and when.
    added: Vec<(MemberId, Time)>,
}

impl Maintenance {
    pub fn observe(&mut self, log: &Log<'_>, signal: &Signal<'_>) {
        let Some(now) = log.time() else { return };
        match *signal {
            Signal::Transfer => self.latest = Some(now),
            Signal::Shutdown => (self.latest, self.awaiting_start) = (Some(now), Some(now)),
            Signal::Start { .. } => {
                self.start(log, now);
                if self
                    .awaiting_start
                    .take()
                    .is_some_and(|since| now.since(since) < COMPLETION)
                {
                    self.latest = Some(now);
                }
            }
            // An excerpt may begin after the start's first lines.
            Signal::Identified { .. } => self.start(log, now),
            Signal::Added { id, .. } => {
                // Every member logs an addition, and logs it again at each start.
                let is_news = self.added.iter().all(|(known, _)| *known != id);
                recent_entry(&mut self.added, |(known, _)| *known == id, || (id, now));
                if is_news && !self.is_replay(log) {
                    (self.latest, self.awaiting_start) = (Some(now), Some(now));
                }
            }
            Signal::Removed { .. } if !self.is_replay(log) => self.latest = Some(now),
            _ => {}
        }
    }

    /// Whether a disturbance at this moment, which is no earlier than the lines seen so far, is to be expected.
    #[must_use]
    pub fn covers(&self, time: Option<Time>) -> bool {
        time.zip(self.latest)
            .is_some_and(|(time, change)| time.since(change) <= AFTERMATH)
    }

    /// When a member was first seen to be added, by a real change or by a start's replay.
    #[must_use]
    pub fn added(&self, id: MemberId) -> Option<Time> {
        self.added
            .iter()
            .find(|(known, _)| *known == id)
            .map(|(_, time)| *time)
    }

    fn start(&mut self, log: &Log<'_>, now: Time) {
        let source = log.source().id;
        recent_entry(
            &mut self.starts,
            |start| start.0 == source,
            || (source, now),
        )
        .1 = now;
    }

    fn is_replay(&self, log: &Log<'_>) -> bool {
        let start = self
            .starts
            .iter()
            .find(|(source, _)| *source == log.source().id);
        start
            .zip(log.time())
            .is_some_and(|((_, start), now)| now.since(*start) < REPLAY)
    }
}
