//! Brief losses of etcd's peer traffic, told apart from hosts that go down and processes that stall.

use std::time::Duration;

use whydown_etcd::{ClientError, Failure, PeerFailure, Signal, entry};
use whydown_sdk::prelude::*;

use crate::security_group::PEER_PORT;

const LATE_HEARTBEAT: &str = "failed to send out heartbeat on time";
pub(crate) const LITERALS: &[&str] = &[
    LATE_HEARTBEAT,
    "etcdserver: leader changed",
    "since quorum is not active",
];

/// etcd probes an unreachable peer every 5 s, so a longer silence ends a burst.
const BURST_GAP: Duration = Duration::from_secs(12);
/// Rewriting flows takes seconds. A longer outage is a lost host or a firewall.
const LONGEST_BURST: Duration = Duration::from_secs(120);
/// A slow disk or a stall this close to a timeout may be behind it.
const NEARBY: Duration = Duration::from_secs(60);

/// An unbroken run of failures to reach one address.
#[derive(Default)]
struct Burst {
    address: String,
    timeouts: Tally,
    has_dial_timeout: bool,
    /// Whether the address also refused a connection or had no route, which dropped packets do not cause.
    is_down: bool,
    last: Option<Time>,
}

/// Timeouts that look like dropped packets.
#[derive(Clone, Default)]
pub(crate) struct Timeouts {
    pub(crate) tally: Tally,
    /// A frozen peer's kernel still accepts connections, so only the network makes a dial time out.
    has_dial_timeout: bool,
}

impl Timeouts {
    fn take_in(&mut self, burst: &Burst) {
        let length = burst
            .timeouts
            .last()
            .zip(burst.timeouts.first())
            .map(|(last, first)| last.since(first));
        if !burst.is_down && length.is_none_or(|length| length <= LONGEST_BURST) {
            self.tally.merge(&burst.timeouts);
            self.has_dial_timeout |= burst.has_dial_timeout;
        }
    }

    /// The first of some other fault's lines, if that fault showed near these timeouts.
    fn beside<'a>(&self, other: &'a Tally) -> Option<&'a Proof> {
        let is_near =
            |a: &Period, b: &Period| a.first <= b.last + NEARBY && b.first <= a.last + NEARBY;
        let (ours, theirs) = (self.tally.periods(), other.periods());
        let meets = ours.is_empty()
            || theirs.is_empty()
            || ours.iter().any(|a| theirs.iter().any(|b| is_near(a, b)));
        other.proofs().next().filter(|_| meets)
    }
}

#[derive(Default)]
pub(crate) struct Drops {
    bursts: Vec<Burst>,
    ended: Timeouts,
    slow_syncs: Tally,
    late_heartbeats: Tally,
    /// Lost leaders: what drops lead to, as do many other faults.
    pub(crate) elections: Tally,
}

impl Drops {
    pub(crate) fn signal(&mut self, signal: &Signal<'_>, log: &Log<'_>) {
        match *signal {
            Signal::PeerFailure(PeerFailure {
                endpoint: Some(endpoint),
                kind,
                ..
            }) if endpoint.port == PEER_PORT => {
                self.fail(endpoint.host, kind, log);
            }
            Signal::SlowSync { .. } => self.slow_syncs.add(log.cite()),
            _ => {}
        }
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        if log.literals().any(|literal| literal == LATE_HEARTBEAT) {
            self.late_heartbeats.add(log.cite());
        } else {
            self.elections
                .add(log.cite_at(ClientError::LeaderChanged.text()));
        }
    }

    fn fail(&mut self, address: &str, kind: Failure, log: &Log<'_>) {
        let new = || Burst {
            address: address.into(),
            ..Burst::default()
        };
        let burst = entry(&mut self.bursts, |burst| burst.address == address, new);
        if log
            .time()
            .zip(burst.last)
            .is_some_and(|(now, last)| now.since(last) > BURST_GAP)
        {
            self.ended.take_in(&std::mem::replace(burst, new()));
        }
        burst.last = log.time();
        burst.is_down |= matches!(kind, Failure::Refused | Failure::NoRoute);
        if kind.is_timeout() && !burst.is_down {
            burst.timeouts.add(log.cite_at(":2380: i/o timeout"));
            burst.has_dial_timeout |= kind == Failure::DialTimeout;
        }
    }

    pub(crate) fn timeouts(&self) -> Timeouts {
        let mut timeouts = self.ended.clone();
        self.bursts.iter().for_each(|burst| timeouts.take_in(burst));
        timeouts
    }

    /// A sync of over a second near the timeouts, or at any time if there are none.
    pub(crate) fn slow_sync(&self, timeouts: &Timeouts) -> Option<&Proof> {
        timeouts.beside(&self.slow_syncs)
    }

    /// A sign that a stalled member, and not the network, let the streams time out.
    pub(crate) fn stall(&self, timeouts: &Timeouts) -> Option<&Proof> {
        timeouts
            .beside(&self.late_heartbeats)
            .filter(|_| !timeouts.has_dial_timeout)
    }
}
