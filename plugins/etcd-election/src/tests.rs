use whydown_sdk::testing::{Harness, Input};

use super::*;

const REFUSED: &str = "connect: connection refused";
const TIMEOUT: &str = "i/o timeout";

/// A cluster whose members are called by one hex letter.
struct Cluster(Harness<Election>);

fn id(member: char) -> String {
    member.to_string().repeat(16)
}

fn at(second: u64) -> Time {
    Time::from_micros(0) + Duration::from_secs(second)
}

impl Cluster {
    fn new() -> Self {
        Self(Harness::new())
    }

    /// Logs a line in which `@a` stands for member a's id.
    fn log(&mut self, second: u64, writer: char, line: &str) -> &mut Self {
        let line = ('a'..='e').fold(line.to_owned(), |line, member| {
            line.replace(&format!("@{member}"), &id(member))
        });
        let input = Input::log(line)
            .time(at(second))
            .program("etcd")
            .field("local-member-id", &id(writer));
        self.0
            .send(input.source(|source| source.path = format!("{writer}.log")));
        self
    }

    fn elect(&mut self, second: u64, members: &str, leader: char, term: u64) -> &mut Self {
        for member in members.chars() {
            self.log(
                second,
                member,
                &format!("raft.node: @{member} elected leader @{leader} at term {term}"),
            );
        }
        self
    }

    fn campaign(
        &mut self,
        seconds: impl IntoIterator<Item = u64>,
        member: char,
        voters: &str,
    ) -> &mut Self {
        for second in seconds {
            self.log(
                second,
                member,
                &format!("@{member} is starting a new election at term 2"),
            );
            for voter in voters.chars() {
                self.log(
                    second,
                    member,
                    &format!("@{member} [logterm: 2, index: 9] sent MsgPreVote request to @{voter} at term 2"),
                );
            }
        }
        self
    }

    fn fail(&mut self, second: u64, writer: char, peer: char, error: &str) -> &mut Self {
        self.log(
            second,
            writer,
            &format!("health check for peer @{peer} could not connect: dial tcp host-{peer}:2380: {error}"),
        )
    }

    fn sample(&mut self, second: u64, member: &str, name: &str, value: f64) -> &mut Self {
        self.0.send(
            Input::sample(name, value)
                .time(at(second))
                .field("pod", member)
                .field("To", &id('c')),
        );
        self
    }

    fn claims(&self, rule: &Rule) -> Vec<(State, Confidence)> {
        let found = self.0.conclude();
        let claims = found
            .findings()
            .iter()
            .filter(|it| it.rule == rule.name() && it.is_claimed());
        claims
            .map(|finding| (finding.state, finding.confidence))
            .collect()
    }
}

const ALARM: (State, Confidence) = (State::Ongoing, Confidence::Confirmed);
const LIKELY: (State, Confidence) = (State::Ongoing, Confidence::Likely);
const OVER: (State, Confidence) = (State::Recovered, Confidence::Confirmed);

#[test]
fn killing_two_of_three_loses_quorum_until_they_return() {
    let mut cluster = Cluster::new();
    cluster.elect(0, "abc", 'b', 2);
    cluster.log(
        60,
        'a',
        "failed to read @b on stream Message (unexpected EOF)",
    );
    cluster
        .log(
            60,
            'a',
            "failed to read @c on stream Message (unexpected EOF)",
        )
        .campaign([62, 63], 'a', "bc");
    assert_eq!(cluster.claims(&quorum_lost::RULE), [ALARM]);
    assert_eq!(cluster.claims(&peer_unreachable::RULE), [ALARM, ALARM]);
    cluster.log(64, 'a', "etcdserver: request timed out");
    cluster
        .log(65, 'a', "peer @b became active")
        .log(65, 'a', "peer @c became active")
        .elect(66, "abc", 'a', 3);
    for rule in [
        quorum_lost::RULE,
        peer_unreachable::RULE,
        client_errors::RULE,
    ] {
        let claims = cluster.claims(&rule);
        assert!(
            !claims.is_empty() && claims.iter().all(|(state, _)| *state == State::Recovered),
            "{}",
            rule.name()
        );
    }
}

#[test]
fn a_restarting_member_does_not_speak_for_the_leader_that_it_had() {
    let mut cluster = Cluster::new();
    cluster
        .elect(0, "abc", 'b', 2)
        .fail(60, 'a', 'b', REFUSED)
        .fail(60, 'a', 'c', REFUSED)
        .campaign([62, 63], 'a', "bc");
    cluster
        .log(70, 'b', "etcd Version: 3.4.16")
        .log(70, 'a', "peer @b became active")
        .elect(71, "ab", 'a', 3);
    assert_eq!(cluster.claims(&quorum_lost::RULE), [OVER]);
}

#[test]
fn a_dial_that_times_out_after_the_outage_still_shows_dropped_packets() {
    let mut cluster = Cluster::new();
    cluster.log(
        10,
        'a',
        "failed to read @c on stream Message (read tcp a:40000->c:2380: i/o timeout)",
    );
    assert_eq!(
        cluster
            .log(17, 'a', "peer @c became active")
            .claims(&peer_unreachable::RULE),
        []
    );
    assert_eq!(
        cluster
            .fail(18, 'a', 'c', TIMEOUT)
            .claims(&peer_unreachable::RULE),
        [OVER]
    );
}

#[test]
fn reads_cut_short_by_one_failover_are_no_alarm() {
    let run = |seconds: &[u64]| {
        let mut cluster = Cluster::new();
        let line =
            r#"read-only range request "key" with result "error:etcdserver: leader changed""#;
        seconds
            .iter()
            .for_each(|second| _ = cluster.log(*second, 'a', line));
        cluster.log(60, 'a', "").claims(&client_errors::RULE)
    };
    assert_eq!((run(&[10, 10]), run(&[10, 30])), (vec![], vec![ALARM]));
}

#[test]
fn an_orderly_stop_is_an_alarm_once_it_is_overdue_or_costs_quorum() {
    let stopped = || {
        let mut cluster = Cluster::new();
        cluster
            .elect(0, "abc", 'a', 2)
            .log(60, 'c', "received signal; shutting down")
            .fail(65, 'a', 'c', REFUSED);
        cluster
    };
    assert_eq!(stopped().claims(&peer_unreachable::RULE), []);
    assert_eq!(
        stopped()
            .fail(95, 'a', 'c', REFUSED)
            .claims(&peer_unreachable::RULE),
        [ALARM]
    );
    let mut both = stopped();
    both.log(66, 'b', "received signal; shutting down")
        .campaign([69], 'a', "bc");
    assert_eq!(
        [quorum_lost::RULE, peer_unreachable::RULE].map(|rule| both.claims(&rule)),
        [[ALARM], [ALARM]]
    );
    both.campaign([70], 'a', "bc")
        .log(75, 'a', "peer @c became active")
        .elect(76, "ac", 'a', 3);
    assert_eq!(
        [quorum_lost::RULE, peer_unreachable::RULE].map(|rule| both.claims(&rule)),
        [[OVER], [OVER]]
    );
}

#[test]
fn a_member_that_is_cut_off_is_blamed_alone_and_quorum_holds() {
    let mut cluster = Cluster::new();
    cluster
        .elect(0, "abc", 'a', 2)
        .campaign([61, 62, 64], 'c', "ab");
    assert_eq!(cluster.claims(&quorum_lost::RULE), [LIKELY]);
    cluster
        .fail(65, 'c', 'a', TIMEOUT)
        .fail(65, 'c', 'b', TIMEOUT)
        .fail(65, 'a', 'c', TIMEOUT)
        .fail(65, 'b', 'c', TIMEOUT);
    assert_eq!(cluster.claims(&quorum_lost::RULE), []);
    let found = cluster.0.conclude();
    let blamed: Vec<_> = found
        .findings()
        .iter()
        .flat_map(|finding| &finding.subjects)
        .map(|(_, id)| id)
        .collect();
    assert_eq!(blamed, [&id('c')]);
}

#[test]
fn one_log_shows_a_past_loss_of_quorum_only_if_the_peers_were_seen_to_stop() {
    let run = |error: &str| {
        let mut cluster = Cluster::new();
        for peer in ['b', 'c'] {
            cluster.log(
                60,
                'a',
                &format!("failed to read @{peer} on stream Message ({error})"),
            );
        }
        cluster
            .campaign([62, 64, 66, 68], 'a', "bc")
            .elect(69, "a", 'b', 3)
            .claims(&quorum_lost::RULE)
    };
    assert_eq!((run("EOF"), run(TIMEOUT)), (vec![OVER], vec![]));
}

#[test]
fn two_of_five_that_answer_each_other_are_no_majority() {
    let mut cluster = Cluster::new();
    for second in [1, 3, 5] {
        cluster.campaign([second], 'a', "bcde").log(
            second,
            'a',
            "@a has received 2 MsgPreVoteResp votes and 0 vote rejections",
        );
    }
    assert_eq!(cluster.claims(&quorum_lost::RULE), [LIKELY]);
}

#[test]
fn packet_loss_that_has_come_back_does_not_recover_between_bursts() {
    let mut cluster = Cluster::new();
    cluster
        .fail(10, 'a', 'c', TIMEOUT)
        .log(14, 'a', "peer @c became active");
    assert_eq!(cluster.claims(&peer_unreachable::RULE), [OVER]);
    cluster
        .fail(40, 'a', 'c', TIMEOUT)
        .log(44, 'a', "peer @c became active");
    assert_eq!(cluster.claims(&peer_unreachable::RULE), [ALARM]);
}

#[test]
fn last_weeks_outage_is_not_todays() {
    let mut cluster = Cluster::new();
    cluster
        .fail(10, 'a', 'c', "no route to host")
        .log(99, 'a', "peer @c became active");
    assert_eq!(
        cluster
            .fail(700_000, 'a', 'c', REFUSED)
            .claims(&peer_unreachable::RULE),
        [ALARM, OVER]
    );
}

#[test]
fn planned_elections_are_no_churn() {
    let run = |before: &str, after: &str| {
        let mut cluster = Cluster::new();
        for term in 3..6 {
            cluster.log(term * 100, 'b', before).log(
                term * 100,
                'a',
                &format!("raft.node: @a lost leader @b at term {term}"),
            );
            cluster
                .elect(term * 100, "ac", 'c', term)
                .log(term * 100 + 1, 'a', after);
        }
        cluster.claims(&leader_churn::RULE)
    };
    assert_eq!(run("", ""), [ALARM]);
    assert_eq!(
        run("@b [term 2] starts to transfer leadership to @c", ""),
        []
    );
    assert_eq!(run("", "failed to dial @b on stream Message (EOF)"), []);
}

#[test]
fn a_counter_that_rises_for_a_restart_is_no_churn() {
    let run = |other_members_syncs: [f64; 4]| {
        let mut cluster = Cluster::new();
        for (round, syncs) in (0..).zip(other_members_syncs) {
            cluster
                .sample(round * 60, "a", LEADER_CHANGES_SEEN, 1.0 + round as f64)
                .sample(round * 60 + 10, "b", SYNCS, syncs);
        }
        cluster.claims(&leader_churn::RULE)
    };
    assert_eq!(run([10.0, 20.0, 30.0, 40.0]), [ALARM]);
    assert_eq!(run([10.0, 20.0, 5.0, 15.0]), []);
}

#[test]
fn gauges_show_lost_quorum_only_if_no_member_has_a_leader() {
    let run = |other: f64| {
        let mut cluster = Cluster::new();
        cluster.sample(0, "a", HAS_LEADER, 1.0);
        for second in [10, 20, 30] {
            cluster
                .sample(second, "b", HAS_LEADER, other)
                .sample(second + 1, "a", HAS_LEADER, 0.0);
        }
        cluster.claims(&quorum_lost::RULE)
    };
    assert_eq!((run(0.0), run(1.0)), (vec![LIKELY], vec![]));
}

#[test]
fn the_rate_of_probes_shows_a_lost_peer() {
    let run = |per_half_minute: f64| {
        let mut cluster = Cluster::new();
        (0..4).for_each(|round| {
            _ = cluster.sample(
                round * 30,
                "a",
                probes::PROBES,
                round as f64 * per_half_minute,
            )
        });
        cluster.claims(&peer_unreachable::RULE)
    };
    assert_eq!((run(12.0), run(2.0)), (vec![LIKELY], vec![]));
}

#[test]
fn a_threshold_of_zero_is_refused() {
    let refusal = Harness::<Election>::with_settings(&[("campaigns", "0")]).err();
    assert!(refusal.is_some_and(|refusal| refusal.contains("`campaigns` cannot be `0`")));
}

#[test]
fn a_campaign_whose_first_line_was_cut_off_counts() {
    let request = "@a [logterm: 2, index: 9] sent MsgPreVote request to @b at term 2";
    assert_eq!(
        Cluster::new()
            .campaign([1, 2], 'a', "bc")
            .claims(&quorum_lost::RULE),
        []
    );
    assert_eq!(
        Cluster::new()
            .log(0, 'a', request)
            .campaign([1, 2], 'a', "bc")
            .claims(&quorum_lost::RULE),
        [LIKELY]
    );
}

#[test]
fn a_voter_that_still_hears_a_leader_speaks_against_lost_quorum() {
    let refused_at = |second| {
        let refusal = "@b [logterm: 2, index: 9, vote: @c] ignored MsgPreVote from @a at term 2: lease is not expired";
        let mut cluster = Cluster::new();
        cluster
            .campaign(0..=second, 'a', "bc")
            .log(second, 'b', refusal)
            .campaign(second + 1..12, 'a', "bc");
        cluster.claims(&quorum_lost::RULE)
    };
    assert_eq!(refused_at(10), []);
    // A dead leader's lease takes a moment to run out.
    assert_eq!(refused_at(1), [LIKELY]);
}

#[test]
fn members_replayed_at_a_start_are_no_planned_change() {
    let mut cluster = Cluster::new();
    cluster.log(
        0,
        'a',
        "restarting member @a in cluster @e at commit index 90",
    );
    cluster.log(
        0,
        'a',
        "added member @b [http://host-b:2380] to cluster @e from store",
    );
    assert_eq!(
        cluster
            .log(8, 'a', "error: etcdserver: request timed out")
            .claims(&client_errors::RULE),
        [ALARM]
    );
}

#[test]
fn a_high_count_of_leader_changes_that_has_stopped_rising_is_no_churn() {
    let mut cluster = Cluster::new();
    assert_eq!(
        cluster
            .sample(0, "a", LEADER_CHANGES_SEEN, 90.0)
            .claims(&leader_churn::RULE),
        [LIKELY]
    );
    assert_eq!(
        cluster
            .sample(300, "a", LEADER_CHANGES_SEEN, 90.0)
            .claims(&leader_churn::RULE),
        []
    );
}

#[test]
fn an_applications_etcd_is_not_the_clusters() {
    let is_reported = |input: Input| {
        let mut harness = Harness::<Election>::new();
        for second in [0, 60, 120] {
            harness.send(input.clone().time(at(second)));
        }
        !harness.conclude().findings().is_empty()
    };
    let line = |namespace: &str, pod: &str, text: &str| {
        Input::log(text)
            .source(|it| (it.namespace, it.pod) = (Some(namespace.into()), Some(pod.into())))
    };
    let refused = format!(
        "failed to dial {} on stream Message (dial tcp 10.1.0.2:2380: {REFUSED})",
        id('b')
    );
    for (namespace, is_the_clusters) in [("kube-system", true), ("milvus", false)] {
        let leaderless = Input::sample(HAS_LEADER, 0.0)
            .field("namespace", namespace)
            .field("pod", "etcd-0");
        assert_eq!(is_reported(leaderless), is_the_clusters);
        assert_eq!(
            is_reported(line(namespace, "etcd-0", &refused)),
            is_the_clusters
        );
    }
    assert!(is_reported(line(
        "shop",
        "operator-0",
        "etcdserver: request timed out"
    )));
}
