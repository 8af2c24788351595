//! Unreachable peers, from metrics alone.

use std::time::Duration;

use whydown_etcd::{Failure, MemberId, entry};
use whydown_sdk::prelude::*;

use crate::peers::Peers;

/// Each of two probers records a round trip every 30 s, but every 5 s while the peer is unhealthy. Unlike
/// `etcd_network_active_peers`, this tells a lost peer from a removed one, and every version has it.
pub(crate) const PROBES: &str = "etcd_network_peer_round_trip_time_seconds_count";
pub(crate) const SEND_FAILURES: &str = "etcd_network_peer_sent_failures_total";

/// A healthy peer gives 0.07 a second, so never this many in two windows running. An unhealthy one gives 0.4, or 0.2
/// if one prober hangs on a host that is gone.
const UNHEALTHY_PROBES_PER_SECOND: f64 = 0.15;
const WINDOW: Duration = Duration::from_secs(9);
/// A quick restart fails sends in two windows at most.
const LASTING: Duration = Duration::from_secs(15);

/// One counter of one member about one peer.
struct Link {
    key: (usize, MemberId, bool),
    counter: Counter,
    read_at: Time,
    failing_since: Option<Time>,
}

#[derive(Default)]
pub(crate) struct Probes(Vec<Link>);

impl Probes {
    pub(crate) fn has_samples(&self) -> bool {
        self.0.iter().any(|link| link.counter.increase() > 0.0)
    }

    pub(crate) fn observe(&mut self, reporter: usize, sample: &Sample<'_>, peers: &mut Peers) {
        let (Some(peer), Some(now)) = (
            sample.label("To").and_then(MemberId::from_hex),
            sample.time(),
        ) else {
            return;
        };
        let counts_probes = sample.name() == PROBES;
        let key = (reporter, peer, counts_probes);
        let new = || Link {
            key,
            counter: Counter::default(),
            read_at: now,
            failing_since: None,
        };
        let link = entry(&mut self.0, |link| link.key == key, new);
        let window = now.since(link.read_at);
        if window < WINDOW && link.counter.latest().is_some() {
            return;
        }
        link.read_at = now;
        let (least, lasting) = if counts_probes {
            (window.as_secs_f64() * UNHEALTHY_PROBES_PER_SECOND, WINDOW)
        } else {
            (0.0, LASTING)
        };
        if link.counter.observe(sample.value()) <= least {
            // Sends stop failing when nothing is sent, so only the probes show that the peer is back.
            if link.failing_since.take().is_some() && counts_probes {
                peers.entry(peer).mend(sample.cite());
            }
        } else if now.since(*link.failing_since.get_or_insert(now)) >= lasting
            && let Some(outage) = peers.entry(peer).fail(Failure::Unspecified, sample.cite())
        {
            outage.last_scrape = Some(now);
        }
    }
}
