//! Tells a slow disk, a slow network and a stalled process apart, and finds the faults of etcd's own storage and
//! membership.

mod alarms;
mod clock_drift;
mod data_corrupt;
mod lasting;
mod membership_mismatch;
mod no_space;
mod readings;
mod slow_disk;
mod slow_network;
mod slow_requests;
mod stalled_process;
#[cfg(test)]
mod tests;

use whydown_etcd::metrics::{Latencies, Limits};
use whydown_etcd::{Failure, Maintenance, Membership, NO_LOGS, Reader, Signal, Topic};
use whydown_sdk::prelude::*;

use crate::clock_drift::Clocks;
use crate::data_corrupt::Corruption;
use crate::membership_mismatch::Mismatches;
use crate::no_space::Space;
use crate::readings::Readings;
use crate::slow_disk::Syncs;
use crate::slow_requests::SlowRequests;
use crate::stalled_process::Stalls;

const FSYNC: Setting = Setting::new(
    "fsync-p99",
    "10ms",
    "The limit for the 99th percentile of WAL fsyncs",
);
const COMMIT: Setting = Setting::new(
    "commit-p99",
    "25ms",
    "The limit for the 99th percentile of backend commits",
);
const ROUND_TRIP: Setting = Setting::new(
    "round-trip-p99",
    "50ms",
    "The limit for the 99th percentile of peer round trips",
);
const STALL: Setting = Setting::new(
    "stall",
    "1s",
    "How late a heartbeat must be to count as a stalled process",
);
const SLOW_REQUEST: Setting = Setting::new(
    "slow-request",
    "1s",
    "A request this slow counts even if it is the only one",
);
const SLOW_BURST: Setting = Setting::new(
    "slow-burst",
    "20",
    "How many requests over etcd's own limit count, if close together",
);
const CLOCK_DRIFT: Setting = Setting::new(
    "clock-drift",
    "1s",
    "The limit for the difference between members' clocks",
);
const QUOTA_PERCENT: Setting = Setting::new(
    "quota-percent",
    "95",
    "How much of the backend quota the database may fill",
);

struct Health {
    reader: Reader,
    membership: Membership,
    maintenance: Maintenance,
    latencies: Latencies,
    has_logs: bool,
    syncs: Syncs,
    stalls: Stalls,
    dial_timeouts: Tally,
    requests: SlowRequests,
    clocks: Clocks,
    space: Space,
    mismatches: Mismatches,
    corruption: Corruption,
}

impl Plugin for Health {
    const ABOUT: About = About::new(
        "etcd-health",
        env!("CARGO_PKG_VERSION"),
        "etcd's disks, network, processes, storage and membership",
    )
    .settings(&[
        FSYNC,
        COMMIT,
        ROUND_TRIP,
        STALL,
        SLOW_REQUEST,
        SLOW_BURST,
        CLOCK_DRIFT,
        QUOTA_PERCENT,
    ]);

    fn start(settings: &Settings) -> Result<Self, String> {
        let topics = [
            Topic::STORAGE,
            Topic::DELAYS,
            Topic::SLOW_SYNCS,
            Topic::MISMATCHES,
            Topic::LEADERS,
            Topic::MEMBERS,
            Topic::PEER_TIMEOUTS,
        ];
        Ok(Self {
            reader: Reader::new(&topics),
            membership: Membership::default(),
            maintenance: Maintenance::default(),
            latencies: Latencies::new(Limits {
                fsync: settings.duration(&FSYNC)?,
                commit: settings.duration(&COMMIT)?,
                round_trip: settings.duration(&ROUND_TRIP)?,
            }),
            has_logs: false,
            syncs: Syncs::default(),
            dial_timeouts: Tally::default(),
            stalls: Stalls::new(settings.duration(&STALL)?),
            requests: SlowRequests::new(
                settings.duration(&SLOW_REQUEST)?,
                settings.parse(&SLOW_BURST)?,
            ),
            clocks: Clocks::new(settings.duration(&CLOCK_DRIFT)?),
            space: Space::new(settings.parse(&QUOTA_PERCENT)?),
            mismatches: Mismatches::default(),
            corruption: Corruption::default(),
        })
    }

    fn plan(&self) -> Plan {
        Plan::new([
            slow_disk::RULE,
            slow_network::RULE,
            stalled_process::RULE,
            slow_requests::RULE,
            no_space::RULE,
            clock_drift::RULE,
            membership_mismatch::RULE,
            data_corrupt::RULE,
        ])
        .subscribe(self.reader.subscription())
        .subscribe(Latencies::subscription())
        .subscribe(Subscription::metrics(
            no_space::METRICS
                .into_iter()
                .chain(stalled_process::METRICS)
                .chain([alarms::GAUGE]),
        ))
    }

    fn log(&mut self, log: &Log<'_>) {
        let Some(signal) = self.reader.read(log) else {
            return;
        };
        let is_etcds = !matches!(
            signal,
            Signal::Listing(_)
                | Signal::Roster(_)
                | Signal::PeerFailure(_)
                | Signal::BadAccess
                | Signal::OwnFrame
        );
        self.has_logs |= is_etcds;
        self.stalls.has_other_lines |= is_etcds && !matches!(signal, Signal::LateHeartbeat { .. });
        // Under any fault most lines are these, and they say nothing of who wrote them.
        if let Signal::SlowRequest { request, took } = signal {
            return self.requests.observe(log, request, took, &self.maintenance);
        }
        let writer = self.membership.observe(log, &signal);
        self.maintenance.observe(log, &signal);
        match signal {
            Signal::SlowSync { took } => self.syncs.observe(log, writer, took),
            Signal::LateHeartbeat { by, interval } => {
                self.stalls.observe(log, writer, by, interval)
            }
            Signal::PeerFailure(failure) if failure.kind == Failure::DialTimeout => {
                self.dial_timeouts.add(log.cite())
            }
            Signal::ClockDrift { peer, drift } => self.clocks.observe(log, writer, peer, drift),
            _ => {
                self.requests.observe_leader(log, &signal);
                self.space.observe(log, &signal);
                self.mismatches
                    .observe(log, &signal, writer, &self.membership);
                self.corruption.observe(log, &signal, writer);
            }
        }
    }

    fn sample(&mut self, sample: &Sample<'_>) {
        if sample.name() == alarms::GAUGE {
            return match (
                self.latencies.reporters.observe(sample),
                sample.label("alarm_type"),
            ) {
                (Some(reporter), Some("NOSPACE")) => self.space.observe_gauge(reporter, sample),
                (Some(reporter), Some("CORRUPT")) => {
                    self.corruption.observe_gauge(reporter, sample)
                }
                _ => {}
            };
        }
        let is_space = no_space::METRICS.contains(&sample.name());
        if !is_space && !stalled_process::METRICS.contains(&sample.name()) {
            return self.latencies.observe(sample);
        }
        match self.latencies.reporters.observe(sample) {
            Some(reporter) if is_space => self.space.observe_sample(reporter, sample),
            Some(reporter) => self.stalls.observe_sample(reporter, sample),
            None => {}
        }
    }

    fn conclude(&self, out: &mut Conclusion) {
        whydown_etcd::report_overflow(out);
        self.membership.alias(out);
        self.latencies.reporters.alias(&self.membership, out);
        let readings = Readings::new(&self.latencies, &self.membership);
        // Each of these rules discounts what the ones before it account for.
        slow_disk::report(&self.syncs, &readings, self.stalls.hint(), out);
        self.stalls
            .report(&self.syncs, &readings, self.has_logs, out);
        slow_network::report(
            &readings,
            &self.dial_timeouts,
            &self.stalls,
            self.has_logs,
            out,
        );
        self.clocks.report(out);

        self.requests.report(out);
        self.space.report(&readings, out);
        self.mismatches.report(out);
        self.corruption.report(out);
        for rule in [
            &no_space::RULE,
            &membership_mismatch::RULE,
            &data_corrupt::RULE,
            &clock_drift::RULE,
        ] {
            let is_judged = out.finding(rule).is_some()
                || out.checks().iter().any(|check| check.rule == rule.name());
            match (is_judged, self.has_logs) {
                (true, _) => {}
                (false, true) => out.doubtful(
                    rule,
                    "etcd logs this when it happens, and these logs do not",
                    None,
                ),
                (false, false) => out.no_evidence(rule, NO_LOGS),
            }
        }
    }
}

export_plugin!(Health);
