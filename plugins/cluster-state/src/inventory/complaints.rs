//! The pods that kubelets complain of. No listing is complete, so these keep a fact from covering a pod that it missed.

use std::collections::BTreeMap;
use std::time::Duration;

use whydown_sdk::prelude::*;

use super::PodName;
use crate::crash_loop::named_pod;

/// The kubelet logs the first whenever it cannot pull, mount, start or restart, and again at each retry.
pub(crate) const LITERALS: &[&str] = &["Error syncing pod", PROBE_FAILED];
const PROBE_FAILED: &str = "Probe failed";
/// Longer than the period of nearly any probe.
const PROBING: Duration = Duration::from_secs(90);
/// Longer than the kubelet's longest back-off.
const RETRY: Duration = Duration::from_secs(6 * 60);
const MAX_PODS: usize = 25_000;

#[derive(PartialEq)]
enum Failure {
    Probe,
    Sync,
}

pub(crate) struct Complaint {
    pub(crate) node: String,
    /// Unknown if the line has no time.
    pub(crate) last: Option<Time>,
    failure: Failure,
}

impl Complaint {
    /// A probe fails during many a start, and a sync does not.
    pub(crate) fn shows_failure_at(&self, time: Time) -> bool {
        self.failure == Failure::Sync && self.stands_at(time)
    }

    /// Whether the kubelet may still have been retrying at that time.
    pub(crate) fn stands_at(&self, time: Time) -> bool {
        let retry = match self.failure {
            Failure::Probe => PROBING,
            Failure::Sync => RETRY,
        };
        self.last.is_none_or(|last| time.since(last) < retry)
    }
}

#[derive(Default)]
pub(crate) struct Complaints {
    pub(crate) by_pod: BTreeMap<PodName, Complaint>,
    /// The time of the latest one that was dropped for lack of room.
    pub(crate) dropped: Option<Time>,
}

impl Complaints {
    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let Some((pod, namespace)) = named_pod(log) else {
            return;
        };
        if self.by_pod.len() == MAX_PODS {
            self.drop_older_half();
        }
        let complaint = Complaint {
            node: log.node().unwrap_or_default().into(),
            last: log.time(),
            failure: if log.literals().any(|it| it == PROBE_FAILED) {
                Failure::Probe
            } else {
                Failure::Sync
            },
        };
        self.by_pod.insert(PodName::new(namespace, pod), complaint);
    }

    fn drop_older_half(&mut self) {
        let mut times = Vec::from_iter(self.by_pod.values().map(|it| it.last));
        let (_, middle, _) = times.select_nth_unstable(MAX_PODS / 2);
        self.by_pod.retain(|_, complaint| complaint.last > *middle);
        self.dropped = Some(middle.unwrap_or(Time::from_micros(i64::MAX)));
    }

    /// Whether all that could stand at that time are known.
    pub(crate) fn are_whole_at(&self, time: Time) -> bool {
        self.dropped.is_none_or(|last| time.since(last) >= RETRY)
    }
}
