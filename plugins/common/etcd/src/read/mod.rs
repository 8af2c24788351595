//! From log lines to signals. Each kind of line has a literal that selects it and a function that reads it.

mod faults;
mod line;
mod members;
mod peers;
mod raft;
#[cfg(test)]
mod tests;

use whydown_sdk::{Log, Subscription};

pub use self::faults::BAD_ACCESS;
use self::line::Line;
use crate::Signal;

type Pattern = (
    &'static str,
    for<'a> fn(&Line<'a, '_>) -> Option<Signal<'a>>,
);

/// A group of related lines. Every line that a plugin subscribes to costs time, so take only what is needed.
#[derive(Clone, Copy)]
pub struct Topic(&'static [Pattern]);

impl Topic {
    /// `Campaign`, `VoteCount`, `LeaderHeard`, `Leaderless` and `SteppedDown`. Frequent while there is no quorum.
    pub const CAMPAIGNS: Self = Self(raft::CAMPAIGNS);
    /// `VoteRequest`, which shows the voters in a log that lacks its start. Frequent while there is no quorum.
    pub const VOTE_REQUESTS: Self = Self(raft::VOTE_REQUESTS);
    /// `Leader`, `LeaderLost` and `Transfer`.
    pub const LEADERS: Self = Self(raft::LEADERS);
    /// Starts, shutdowns, names, membership changes and `etcdctl` listings: what
    /// [`Membership`](crate::Membership) is made of.
    pub const MEMBERS: Self = Self(members::MEMBERS);
    /// `PeerFailure` and `PeerActive`.
    pub const PEERS: Self = Self(peers::PEERS);
    /// Only the timeouts of [`PEERS`](Self::PEERS), without the peer's id.
    pub const PEER_TIMEOUTS: Self = Self(&[peers::TIMEOUT]);
    /// `SlowSync`.
    pub const SLOW_SYNCS: Self = Self(faults::SLOW_SYNCS);
    /// `LateHeartbeat`, `SlowRequest` and `ClockDrift`. Frequent under any fault.
    pub const DELAYS: Self = Self(faults::DELAYS);
    /// `NoSpace`, `Disarmed`, `Damage`, `BadAccess` and `OwnFrame`.
    pub const STORAGE: Self = Self(faults::STORAGE);
    /// `Mismatch`.
    pub const MISMATCHES: Self = Self(faults::MISMATCHES);
    /// `ClientError`, from any program.
    pub const CLIENT_ERRORS: Self = Self(faults::CLIENT_ERRORS);
}

/// Reads the lines of some topics.
pub struct Reader {
    patterns: Vec<Pattern>,
}

impl Reader {
    /// A line that fits several topics is read as the earliest of them.
    #[must_use]
    pub fn new(topics: &[Topic]) -> Self {
        Self {
            patterns: topics.iter().flat_map(|topic| topic.0).copied().collect(),
        }
    }

    /// The lines that it reads. This must be the plan's first subscription.
    #[must_use]
    pub fn subscription(&self) -> Subscription {
        Subscription::logs(self.patterns.iter().map(|(literal, _)| *literal))
    }

    /// What the line means, if it is about the cluster's etcd.
    #[must_use]
    pub fn read<'a>(&self, log: &Log<'a>) -> Option<Signal<'a>> {
        // Docker's swarm mode embeds the same raft library.
        if log.program() == Some("dockerd") && log.field("module") == Some("raft") {
            return None;
        }
        let signal = log.literal_indexes().find_map(|index| {
            let (literal, read) = self.patterns.get(index)?;
            read(&Line::new(log, literal)?)
        })?;
        // An application may bring its own etcd. Any pod may pass on what the API server got from the cluster's.
        let source = log.source();
        let is_an_applications = source
            .namespace
            .as_deref()
            .is_some_and(crate::is_an_applications);
        let is_passed_on = || {
            matches!(signal, Signal::ClientError(_))
                && !source.pod.as_deref().is_some_and(|it| it.contains("etcd"))
        };
        (!is_an_applications || is_passed_on()).then_some(signal)
    }
}
