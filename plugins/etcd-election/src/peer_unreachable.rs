//! A member fails to reach a peer, and no planned restart accounts for it.

use std::time::Duration;

use whydown_etcd::{Episode, Failure, MemberId, Membership, is_within, span};
use whydown_sdk::format_duration;
use whydown_sdk::prelude::*;
use whydown_text::{quoting, shell, times};

use crate::peers::{Outage, Peer, Peers};
use crate::quorum_lost;

pub(crate) const RULE: Rule = Rule::new("peer-unreachable", "An etcd member cannot reach a peer")
    .meaning(
        "A member fails to connect to a peer's port, usually 2380, and no planned restart accounts for it. The error \
         tells why: `connection refused` is a stopped process on a running host, `no route to host` a host that is \
         gone, and a dial timeout is dropped packets.",
    )
    .look_alikes(
        "Every restart and roll-out prints `connection refused` for a while. A timeout on a connection that was \
         already open is also what the peers of a frozen process print, so alone it is only a lead.",
    )
    .next_steps(&["See which members answer: `etcdctl endpoint status --cluster -w table`."])
    .collect(whydown_etcd::COLLECT_LOGS)
    .explains(&[
        "quorum-lost",
        "leader-churn",
        "client-errors",
        "etcd-health/slow-requests",
        "cluster-state/operator-degraded",
    ])
    .reach(Reach::Cluster)
    .component("etcd")
    .sources(&[whydown_etcd::sources::PROBER, "etcd-io/etcd v3.3 to v3.7, server/etcdserver/api/rafthttp/stream.go"])
    .examples(&[
        Example::lead(
            "2024-05-06 10:00:05.000000 E | rafthttp: failed to read b2b2b2b2b2b2b2b2 on stream Message (unexpected EOF)\n\
             2024-05-06 10:00:05.200000 I | rafthttp: peer b2b2b2b2b2b2b2b2 became active",
        ),
        Example::alarm(
            "2024-05-06 10:00:05.000000 W | rafthttp: health check for peer b2b2b2b2b2b2b2b2 could not connect: dial tcp 10.1.0.2:2380: connect: no route to host",
        ),
        Example::recovered(
            "2024-05-06 10:00:05.000000 W | rafthttp: health check for peer b2b2b2b2b2b2b2b2 could not connect: dial tcp 10.1.0.2:2380: connect: no route to host\n\
             2024-05-06 10:02:00.000000 I | rafthttp: peer b2b2b2b2b2b2b2b2 became active",
        ),
        Example::quiet(
            "2024-05-06 10:00:05.000000 W | rafthttp: health check for peer b2b2b2b2b2b2b2b2 could not connect: dial tcp 10.1.0.2:2380: connect: connection refused\n\
             2024-05-06 10:00:40.000000 I | rafthttp: peer b2b2b2b2b2b2b2b2 became active",
        ),
        Example::alarm(
            "2024-05-06 10:00:05.000000 W | rafthttp: health check for peer b2b2b2b2b2b2b2b2 could not connect: net/http: TLS handshake timeout",
        ),
        Example::alarm(
            r#"May 06 10:00:05 cp-1 k3s[701]: {"level":"warn","ts":"2024-05-06T10:00:05.000Z","caller":"rafthttp/probing_status.go:68","msg":"prober detected unhealthy status","round-trip>"#,
        ),
        Example::quiet(
            "2024-05-06 10:00:04.500000 I | rafthttp: peer b2b2b2b2b2b2b2b2 became active\n\
             2024-05-06 10:00:05.000000 W | rafthttp: health check for peer b2b2b2b2b2b2b2b2 could not connect: dial tcp 10.1.0.2:2380: connect: connection refused",
        ),
        Example::alarm(
            "2024-05-06 10:00:05.000000 C | etcdmain: cannot fetch cluster info from peer urls: could not retrieve cluster information from the given urls",
        ),
        Example::lead(
            "2024-05-06 10:00:05.000000 E | rafthttp: failed to read b2b2b2b2b2b2b2b2 on stream Message (read tcp 10.1.0.1:40112->10.1.0.2:2380: i/o timeout)",
        ),
    ]);

/// Timeouts that last this long without a break are no passing glitch.
const LASTING: Duration = Duration::from_secs(30);
/// The two ends of a broken link notice it within this time of each other.
const SAME_BURST: Duration = Duration::from_secs(10);
/// A stream that was cut is open again within this time.
const REDIAL: Duration = Duration::from_secs(3);
/// The members of a new cluster do not all start in the same second.
const JOINING: Duration = Duration::from_secs(10);

fn meets_any(own: &Period, others: &[Period]) -> bool {
    others
        .iter()
        .any(|other| own.first <= other.last + SAME_BURST && other.first <= own.last + SAME_BURST)
}

/// One episode of one peer.
struct Case<'a> {
    peer: MemberId,
    episode: &'a Episode<Option<Outage>>,
    outage: &'a Outage,
}

impl Case<'_> {
    fn is_lasting(&self) -> bool {
        self.episode
            .tally
            .periods()
            .last()
            .is_some_and(|period| period.last.since(period.first) >= LASTING)
    }

    fn is_burst(&self) -> bool {
        self.outage.kind.is_timeout() && !self.is_lasting()
    }

    /// Whether it only ever showed while the other did.
    fn is_during(&self, other: &Self) -> bool {
        self.episode
            .tally
            .periods()
            .iter()
            .all(|own| meets_any(own, other.episode.tally.periods()))
    }

    /// A member that is cut off blames all its peers, while they all blame it.
    fn is_blamed_by_victim(&self, cases: &[Self]) -> bool {
        let [reporter] = self.outage.reporters[..] else {
            return false;
        };
        let blamed_by = |id| {
            cases
                .iter()
                .filter(|it| it.outage.reporters.contains(&id) && self.is_during(it))
                .count()
        };
        self.outage.kind.is_timeout()
            && cases.iter().any(|victim| {
                let is_outvoted = || {
                    victim.outage.reporters.len() > 1 || blamed_by(reporter) > blamed_by(self.peer)
                };
                victim.peer == reporter
                    && victim.outage.kind >= self.outage.kind
                    && self.is_during(victim)
                    && is_outvoted()
            })
    }

    /// Whether it is stopped or starting, and not yet overdue.
    fn is_expected_back(&self, grace: Duration) -> bool {
        let is_recent = |since: Option<Time>, limit| {
            since
                .zip(self.episode.tally.last())
                .is_some_and(|(a, b)| b.since(a) < limit)
        };
        is_recent(self.outage.stopped.as_ref().and_then(Proof::time), grace)
            || is_recent(self.outage.joining, JOINING.min(grace))
    }
}

pub(crate) fn report(
    peers: &Peers,
    membership: &Membership,
    grace: Duration,
    out: &mut Conclusion,
) {
    let mut all: Vec<Peer> = peers.all.clone();
    all.iter_mut().for_each(|peer| peer.close(None));
    let mut cases = Vec::new();
    for peer in &all {
        let episodes = peer.faults.iter();
        cases.extend(episodes.filter_map(|episode| {
            Some(Case {
                peer: peer.id,
                episode,
                outage: episode.facts.as_ref()?,
            })
        }));
        if !peer.restarts.is_empty() {
            let finding = restarted(peer, out.finding(&quorum_lost::RULE));
            whydown_etcd::report(out, finding);
        }
    }
    let mut standing: Vec<&Case<'_>> = cases
        .iter()
        .filter(|case| !case.is_blamed_by_victim(&cases))
        .collect();
    let is_recent_burst = |case: &Case<'_>| case.is_burst() && !case.episode.is_past;
    let bursts: Vec<&Case<'_>> = standing
        .iter()
        .copied()
        .filter(|case| is_recent_burst(case))
        .collect();
    let is_drop = |case: &&&Case<'_>| case.outage.kind == Failure::DialTimeout;
    if let Some(telling) = bursts.iter().find(is_drop).filter(|_| bursts.len() > 1) {
        whydown_etcd::report(
            out,
            dropped_all_over(&bursts, telling, membership, out.end()),
        );
        standing.retain(|case| !is_recent_burst(case));
    }
    for case in standing {
        whydown_etcd::report(out, one_peer(case, membership, grace, out.end()));
    }
    if let ((tally, Some(kind)), None) = (&peers.anonymous, out.finding(&RULE)) {
        whydown_etcd::report(out, unnamed(tally, *kind, out.end()));
    }
}

fn unnamed(tally: &Tally, kind: Failure, end: Option<Time>) -> Finding {
    let mut finding = Finding::new(&RULE)
        .key("peer port")
        .tally(tally)
        .state(tally.state(end));
    finding.next_steps = steps(kind, "PEER", 2380);
    if kind < Failure::Unspecified {
        return as_lead(finding.title("A connection to etcd's peer port failed"));
    }
    finding
        .confidence(Confidence::Likely)
        .unproven("That the peer is still a member. `etcdctl member list` shows it.")
}

/// A restart is routine unless it cost the cluster its quorum.
fn restarted(peer: &Peer, quorum_loss: Option<&Finding>) -> Finding {
    let was_costly = peer.faults.is_empty()
        && quorum_loss.is_some_and(|loss| {
            peer.restarts
                .periods()
                .iter()
                .any(|own| meets_any(own, &loss.periods))
        });
    Finding::new(&RULE)
        .key(if was_costly {
            peer.id.named()
        } else {
            format!("{} restart", peer.id.named())
        })
        .title(format!(
            "etcd member {} was away for a restart",
            peer.id.named()
        ))
        .subject("member", peer.id.to_string())
        .tally(&peer.restarts)
        .severity(if was_costly {
            Severity::Error
        } else {
            Severity::Info
        })
        .state(State::Recovered)
}

fn as_lead(finding: Finding) -> Finding {
    finding.confidence(Confidence::Possible).severity(Severity::Warning).unproven(
        "Whether packets were lost or the peer was frozen. A `dial tcp` timeout in any member's log, or the peer's \
         own log for these seconds, would decide it.",
    )
}

fn one_peer(
    case: &Case<'_>,
    membership: &Membership,
    grace: Duration,
    end: Option<Time>,
) -> Finding {
    let Case {
        peer,
        episode,
        outage,
    } = *case;
    let (name, tally, member) = (peer.named(), &episode.tally, membership.member(peer));
    let host = member
        .and_then(|member| member.address.as_deref())
        .unwrap_or("PEER");
    let port = member.and_then(|member| member.peer_port).unwrap_or(2380);
    let (state, meaning) = diagnosis(outage);
    let gist = if outage.kind == Failure::Unspecified {
        "attempts to reach it keep failing"
    } else {
        "how it fails"
    };
    let reporters: Vec<String> = outage.reporters.iter().map(|id| id.named()).collect();
    let who = if reporters.is_empty() {
        "A member".into()
    } else {
        membership.list(&reporters, &|_| None)
    };
    let place = if host == "PEER" {
        String::new()
    } else {
        format!(" at {host}:{port},")
    };
    let length = Some(span(tally)).filter(|length| length.as_secs() > 0);
    let length = length.map_or(String::new(), |length| {
        format!(" in {}", format_duration(length))
    });
    let mut finding = episode
        .finding(&RULE, &name, end)
        .title(format!("etcd member {name} {state}"))
        .detail(format!(
            "{who} failed to reach it{place} {}{length}. {meaning}",
            times(tally.count())
        ))
        .subject("member", peer.to_string());
    finding.next_steps = steps(outage.kind, host, port);

    // Packet loss that has come back once will come back again.
    let is_flapping = case.is_burst() && (outage.repeats > 1 || tally.periods().len() > 1);
    if !episode.is_past && !is_flapping {
        finding.state = if outage.mended.is_some() {
            State::Recovered
        } else {
            tally.state(outage.last_scrape.or(end))
        };
    }
    if finding.state == State::Recovered {
        finding.title = finding.title.replacen(" is ", " was ", 1);
    }
    let ends = [
        (&outage.stopped, "it was told to stop"),
        (&outage.mended, "it is back, or no longer a member"),
    ];
    let last = tally
        .proofs()
        .last()
        .map(|proof| proof.clone().note("the last failure"));
    let ends: Vec<Proof> = ends
        .into_iter()
        .filter_map(|(proof, note)| Some(proof.clone()?.note(note)))
        .collect();
    finding = quoting(
        finding,
        [&outage.telling.clone().note(gist)]
            .into_iter()
            .chain(&ends)
            .chain(&outage.severed)
            .chain(&last),
    );
    match outage.kind {
        _ if outage.mended.is_none() && case.is_expected_back(grace) => finding.severity(Severity::Info),
        Failure::Silent if !(case.is_lasting() || (outage.is_probed && outage.mended.is_none())) => as_lead(finding),
        // A proxy can cut a stream too. A process that had died would not be back so soon.
        Failure::Severed
            if outage.mended.as_ref().is_some_and(|back| is_within(tally.first(), back.time(), REDIAL)) =>
        {
            finding
                .title(format!("A connection to etcd member {name} broke off once"))
                .confidence(Confidence::Possible)
                .severity(Severity::Warning)
                .unproven("That the member had crashed. Its own log for these seconds would show it.")
        }
        Failure::Silent | Failure::Unspecified => finding
            .confidence(Confidence::Likely)
            .unproven("Why it does not answer. Its own log for these seconds would show whether it was running."),
        _ => finding,
    }
}

fn dropped_all_over(
    cases: &[&Case<'_>],
    telling: &Case<'_>,
    membership: &Membership,
    end: Option<Time>,
) -> Finding {
    let mut tally = Tally::default();
    cases
        .iter()
        .for_each(|case| tally.merge(&case.episode.tally));
    let names: Vec<String> = cases.iter().map(|case| case.peer.named()).collect();
    let is_over = tally.periods().len() == 1
        && cases
            .iter()
            .all(|it| it.outage.mended.is_some() && it.outage.repeats == 1);
    let mut finding = Finding::new(&RULE)
        .key("peer port")
        .title("Dropped packets between etcd members")
        .detail(format!(
            "Connections to the peer port of {} timed out {}. New connections time out too, which a slow disk or a \
             frozen process never causes.",
            membership.list(&names, &|_| None),
            times(tally.count())
        ))
        .tally(&tally)
        .state(if is_over && span(&tally) < SAME_BURST { State::Recovered } else { tally.state(end) });
    finding.evidence.clear();
    finding.next_steps = steps(Failure::DialTimeout, "PEER", 2380);
    quoting(
        finding,
        [&telling]
            .into_iter()
            .chain(cases)
            .map(|case| &case.outage.telling)
            .chain(tally.proofs().last())
            .take(5),
    )
}

/// What to say of the peer in the title, and what the error means.
fn diagnosis(outage: &Outage) -> (&'static str, &'static str) {
    match outage.kind {
        _ if outage.stopped.is_some() => ("was stopped", "It shut down in good order."),
        Failure::Refused => (
            "is down",
            "Its host is up, but nothing listens on the peer port.",
        ),
        Failure::Severed => (
            "is down",
            "Its connections broke off, as they do when a process is killed.",
        ),
        Failure::NoRoute => (
            "is unreachable: no route to host",
            "The host is gone, or a firewall rejects the port.",
        ),
        Failure::DialTimeout => (
            "is unreachable: connections time out",
            "Packets to its port are dropped, or its host is gone.",
        ),
        Failure::Dns => (
            "is unreachable: its name does not resolve",
            "The host name in its peer URL cannot be looked up.",
        ),
        Failure::Tls => (
            "is unreachable: TLS fails",
            "The connection opens, but the TLS handshake fails.",
        ),
        Failure::Silent | Failure::Closed => (
            "stopped answering its peers",
            "Open connections to it went silent.",
        ),
        Failure::Unspecified => (
            "is unreachable",
            "Health probes or messages to it keep failing.",
        ),
    }
}

fn steps(kind: Failure, host: &str, port: u16) -> Vec<String> {
    let host = shell(host);
    let connect = format!("From another member, test the port: `nc -vz -w 3 {host} {port}`.");
    match kind {
        Failure::Refused | Failure::Severed | Failure::Unspecified => vec![
            "On its node, find why etcd is not running, in its last container's log: \
             `crictl logs $(crictl ps -aql --name '^etcd$')`. Without one, read `journalctl -u etcd -u k3s`, or \
             `talosctl logs etcd`."
                .into(),
            "Start it again with its data directory as it is.".into(),
        ],
        Failure::NoRoute => vec!["Check that the machine still exists and runs, and start it if not.".into(), connect],
        Failure::Dns => vec![format!("Look the name up from a member's node: `getent hosts {host}`.")],
        Failure::Tls => vec![format!(
            "Check the dates, issuer and addresses of its certificate: `openssl s_client -connect {host}:{port} \
             </dev/null | openssl x509 -noout -text`."
        )],
        Failure::DialTimeout | Failure::Silent | Failure::Closed => vec![
            format!("Check firewalls, security groups and the MTU for TCP port {port} between the members."),
            connect,
            format!("Watch for retransmissions on both ends: `tcpdump -ni any tcp port {port}`."),
        ],
    }
}
