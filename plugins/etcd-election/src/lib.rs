//! Unreachable peers, lost quorum, leader churn, and the errors that clients get from them.

mod client_errors;
mod leader_churn;
mod peer_unreachable;
mod peers;
mod probes;
mod quorum;
mod quorum_lost;
#[cfg(test)]
mod tests;

use std::time::Duration;

use whydown_etcd::metrics::{Reporters, query_name};
use whydown_etcd::{Maintenance, Membership, NO_LOGS, Reader, Signal, Topic};
use whydown_sdk::prelude::*;

use crate::client_errors::ClientErrors;
use crate::leader_churn::Churn;
use crate::peers::Peers;
use crate::probes::Probes;
use crate::quorum::Quorum;

const LEADER_CHANGES: Setting = Setting::new(
    "leader-changes",
    "3",
    "Unplanned leader changes that count as churn",
);
const CAMPAIGNS: Setting = Setting::new(
    "campaigns",
    "3",
    "Unanswered campaigns in a row that count as lost quorum",
);
const RESTART_GRACE: Setting = Setting::new(
    "restart-grace",
    "30s",
    "How long a member that was stopped in good order may stay away",
);

const HAS_LEADER: &str = "etcd_server_has_leader";
const LEADER_CHANGES_SEEN: &str = "etcd_server_leader_changes_seen_total";
/// It rises all the time, so it shows restarts that the count of leader changes hides.
const SYNCS: &str = "etcd_disk_wal_fsync_duration_seconds_count";

struct Election {
    reader: Reader,
    restart_grace: Duration,
    membership: Membership,
    maintenance: Maintenance,
    reporters: Reporters,
    has_logs: bool,
    peers: Peers,
    probes: Probes,
    quorum: Quorum,
    churn: Churn,
    client_errors: ClientErrors,
}

impl Plugin for Election {
    const ABOUT: About = About::new(
        "etcd-election",
        env!("CARGO_PKG_VERSION"),
        "Unreachable etcd peers, lost quorum, leader churn and client errors",
    )
    .settings(&[LEADER_CHANGES, CAMPAIGNS, RESTART_GRACE]);

    fn start(settings: &Settings) -> Result<Self, String> {
        let count = |setting| {
            settings
                .parse::<std::num::NonZeroU64>(setting)
                .map(u64::from)
        };
        Ok(Self {
            reader: Reader::new(&[
                Topic::CAMPAIGNS,
                Topic::VOTE_REQUESTS,
                Topic::LEADERS,
                Topic::PEERS,
                Topic::MEMBERS,
                Topic::MISMATCHES,
                Topic::CLIENT_ERRORS,
            ]),
            restart_grace: settings.duration(&RESTART_GRACE)?,
            membership: Membership::default(),
            maintenance: Maintenance::default(),
            reporters: Reporters::default(),
            has_logs: false,
            peers: Peers::default(),
            probes: Probes::default(),
            quorum: Quorum::new(count(&CAMPAIGNS)?),
            churn: Churn::new(count(&LEADER_CHANGES)?),
            client_errors: ClientErrors::default(),
        })
    }

    fn plan(&self) -> Plan {
        let metrics = [
            HAS_LEADER,
            LEADER_CHANGES_SEEN,
            SYNCS,
            probes::PROBES,
            probes::SEND_FAILURES,
        ];
        Plan::new([
            peer_unreachable::RULE,
            quorum_lost::RULE,
            leader_churn::RULE,
            client_errors::RULE,
        ])
        .subscribe(self.reader.subscription())
        .subscribe(Subscription::metrics(
            metrics.into_iter().chain([Reporters::IDENTITY, ""]),
        ))
    }

    fn log(&mut self, log: &Log<'_>) {
        let Some(signal) = self.reader.read(log) else {
            return;
        };
        if let Signal::ClientError(error) = signal {
            return self.client_errors.observe(log, error, &self.maintenance);
        }
        let writer = self.membership.observe(log, &signal);
        self.has_logs |= writer.is_some()
            || matches!(signal, Signal::PeerFailure(failure) if failure.peer.is_some());
        self.maintenance.observe(log, &signal);
        self.client_errors.observe_change(log, &signal);
        // Quorum is judged by who was down before this line, which may be the one that brings them back.
        self.quorum
            .observe(log, &signal, writer, &self.peers, &self.maintenance);
        self.peers.observe(log, &signal, writer, &self.maintenance);
        self.churn.observe(log, &signal, &self.maintenance);
    }

    fn sample(&mut self, sample: &Sample<'_>) {
        let name = if sample.name().is_empty() {
            queried_metric(sample)
        } else {
            sample.name()
        };
        if name.is_empty() {
            return;
        }
        let Some(reporter) = self.reporters.observe(sample) else {
            return;
        };
        match name {
            HAS_LEADER => self.quorum.observe_gauge(reporter, sample),
            LEADER_CHANGES_SEEN => self.churn.observe_counter(reporter, sample),
            SYNCS => self.churn.observe_uptime(reporter, sample),
            // Logs say the same sooner, and say why.
            _ if !self.has_logs => self.probes.observe(reporter, sample, &mut self.peers),
            _ => {}
        }
    }

    fn conclude(&self, out: &mut Conclusion) {
        whydown_etcd::report_overflow(out);
        self.membership.alias(out);
        self.reporters.alias(&self.membership, out);
        quorum_lost::report(&self.quorum.losses(&self.peers), &self.quorum, out);
        // No restart is routine while it costs the cluster its quorum.
        let grace = if out.alarm(&quorum_lost::RULE).is_some() {
            Duration::ZERO
        } else {
            self.restart_grace
        };
        peer_unreachable::report(&self.peers, &self.membership, grace, out);
        self.churn.report(self.client_errors.has_any(), out);
        self.client_errors.report(out);
        self.check(out);
    }
}

impl Election {
    /// Says what speaks against each cause that has no finding.
    fn check(&self, out: &mut Conclusion) {
        let verdicts = [
            (
                &peer_unreachable::RULE,
                self.has_logs || self.probes.has_samples(),
                "no member fails to reach a peer",
            ),
            (
                &quorum_lost::RULE,
                self.has_logs || self.quorum.leader_proof().is_some(),
                "no majority is seen missing",
            ),
            (
                &leader_churn::RULE,
                self.has_logs || self.churn.has_counter(),
                "no repeated unplanned leader change",
            ),
        ];
        for (rule, has_evidence, reason) in verdicts {
            if out
                .findings()
                .iter()
                .any(|it| it.rule == rule.name() && it.severity > Severity::Info)
            {
                continue;
            }
            match self
                .quorum
                .leader_proof()
                .filter(|_| rule.name() == quorum_lost::RULE.name())
            {
                Some(proof) => out.doubtful(rule, "the cluster has a leader", Some(proof)),
                None if has_evidence => out.doubtful(rule, reason, None),
                None => out.no_evidence(rule, NO_LOGS),
            }
        }
    }
}

/// The metric behind a nameless query result, if the query kept its values as they are.
fn queried_metric(sample: &Sample<'_>) -> &'static str {
    let name = query_name(sample);
    if ["rate", "increase", "delta", "sum"]
        .iter()
        .any(|function| name.contains(function))
    {
        ""
    } else if name.contains("leader_change") {
        LEADER_CHANGES_SEEN
    } else if name.contains("has_leader") {
        HAS_LEADER
    } else {
        ""
    }
}

export_plugin!(Election);
