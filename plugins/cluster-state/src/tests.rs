use whydown_sdk::testing::{Harness, Input};

use super::*;

fn run(inputs: impl IntoIterator<Item = Input>, end: &str) -> Conclusion {
    let mut harness = Harness::<ClusterState>::new();
    for input in inputs {
        harness.send(input);
    }
    if !end.is_empty() {
        harness.until(&time(end));
    }
    harness.conclude()
}

fn time(clock: &str) -> String {
    format!("2024-06-11T{clock}:00Z")
}

fn shown(found: &Conclusion) -> Vec<&str> {
    found
        .findings()
        .iter()
        .filter(|finding| finding.is_claimed())
        .map(|finding| finding.title.as_str())
        .collect()
}

fn back_off(delay: &str, clock: &str) -> Input {
    let message = format!("back-off {delay} restarting failed container=api pod=shop-0_prod(5d1c)");
    Input::log(message).at(&time(clock))
}

fn pod(restarts: u32, state: &str) -> Input {
    let (started, finished) = (time("09:00"), time("09:01"));
    Input::resource(&format!(
        r#"{{"kind":"Pod","metadata":{{"name":"shop-0","namespace":"prod"}},"spec":{{"nodeName":"wk-2"}},"status":{{
            "containerStatuses":[{{"name":"api","ready":true,"restartCount":{restarts},"state":{state},"lastState":{{"terminated":{{
            "exitCode":137,"reason":"OOMKilled","message":"loading\nheap is full\n","startedAt":"{started}","finishedAt":"{finished}"}}}}}}]}}}}"#
    ))
}

fn running_pod(restarts: u32) -> Input {
    pod(
        restarts,
        &format!(r#"{{"running":{{"startedAt":"{}"}}}}"#, time("09:02")),
    )
}

fn with_condition(kind: &str, name: &str, condition: &str, status: &str) -> Input {
    Input::resource(&format!(
        r#"{{"kind":"{kind}","metadata":{{"name":"{name}"}},"status":{{"conditions":[
            {{"type":"{condition}","status":"{status}","message":"because","lastTransitionTime":"{}"}}]}}}}"#,
        time("09:10")
    ))
}

#[test]
fn a_crash_loop_tells_its_last_termination() {
    let found = run(
        [pod(7, r#"{"waiting":{"reason":"CrashLoopBackOff"}}"#)],
        "12:00",
    );
    let finding = found.alarm(&CRASH_LOOP).unwrap();
    assert_eq!(
        finding.detail,
        "Container api has restarted 7 times. Its last run ended with exit code 137 (OOMKilled): heap is full."
    );
    assert!(finding.subjects.contains(&("node".into(), "wk-2".into())));
}

#[test]
fn many_restarts_are_a_loop_only_while_they_are_recent() {
    assert!(run([running_pod(6)], "09:03").alarm(&CRASH_LOOP).is_some());
    assert!(shown(&run([running_pod(6)], "09:30")).is_empty());
    assert!(shown(&run([running_pod(2)], "09:03")).is_empty());
    assert!(shown(&run([running_pod(6)], "")).is_empty());
}

#[test]
fn a_healthy_object_mends_older_lines_but_not_later_ones() {
    assert!(shown(&run([running_pod(3), back_off("40s", "09:01")], "")).is_empty());
    assert!(
        run([running_pod(3), back_off("40s", "09:20")], "")
            .alarm(&CRASH_LOOP)
            .is_some()
    );
    let event = |clock| Input::log("Node wk-2 status is now: NodeNotReady").at(&time(clock));
    let node = || with_condition("Node", "wk-2.example.net", "Ready", "True");
    assert!(shown(&run([node(), event("09:09")], "")).is_empty());
    assert_eq!(
        shown(&run([node(), event("09:30")], "")),
        ["Node wk-2.example.net is not ready"]
    );
}

#[test]
fn silence_ends_a_repeating_line_but_not_a_bad_object() {
    let change =
        Input::log("Status for clusteroperator/dns changed: Degraded changed from False to True")
            .at(&time("09:00"));
    assert!(shown(&run([change], "09:30")).is_empty());
    assert_eq!(
        shown(&run([back_off("5m0s", "09:00")], "10:00")),
        ["Pod prod/shop-0 kept crashing"]
    );
    assert!(shown(&run([back_off("10s", "09:00")], "09:02")).is_empty());
    let line = Input::log("Cluster operator dns is degraded").at(&time("09:20"));
    assert!(
        run(
            [
                with_condition("ClusterOperator", "dns", "Degraded", "True"),
                line
            ],
            "23:00"
        )
        .alarm(&OPERATOR_DEGRADED)
        .is_some()
    );
    assert!(
        run(
            [with_condition(
                "MachineConfigPool",
                "infra",
                "RenderDegraded",
                "True"
            )],
            "23:00"
        )
        .alarm(&POOL_DEGRADED)
        .is_some()
    );
}

#[test]
fn the_events_of_a_deleted_node_are_history() {
    let event = Input::log("Node spot-9 status is now: NodeNotReady").at(&time("09:00"));
    let is_alarm_beside = |nodes: &[&str]| {
        let nodes = nodes
            .iter()
            .map(|name| with_condition("Node", name, "Ready", "True"));
        !shown(&run(nodes.chain([event.clone()]), "11:00")).is_empty()
    };
    assert!(is_alarm_beside(&[]));
    // One node is no list of them.
    assert!(is_alarm_beside(&["wk-2"]));
    assert!(!is_alarm_beside(&["wk-1", "wk-2"]));
}

#[test]
fn a_cluster_wide_failure_makes_a_short_report() {
    let operators = (0..50)
        .map(|n| format!("addon-{n}"))
        .chain(["console".into(), "etcd".into()]);
    let found = run(
        operators.map(|name| with_condition("ClusterOperator", &name, "Degraded", "True")),
        "",
    );
    assert_eq!(shown(&found), ["52 cluster operators are degraded"]);
    assert!(
        found.findings()[0]
            .detail
            .starts_with("The most basic first: etcd, addon-0,")
    );

    let row = |namespace: &str, name: String| {
        let printed = r#"{"ready":"0/1","status":"CrashLoopBackOff","restarts":"9"}"#;
        let metadata = format!(r#"{{"namespace":"{namespace}","name":"{name}"}}"#);
        Input::resource(&format!(
            r#"{{"kind":"Pod","metadata":{metadata},"printed":{printed}}}"#
        ))
        .partial()
    };
    let apps = (0..30).map(|n| row("prod", format!("app{n}-x2v9k")));
    let agents = ["b2c4d", "f5g6h"].map(|hash| row("kube-system", format!("cni-{hash}")));
    let found = run(apps.chain(agents), "");
    let titles = shown(&found);
    assert_eq!(
        (titles.len(), titles[0], titles[4]),
        (
            5,
            "2 pods of kube-system/cni keep crashing",
            "27 more pods keep crashing"
        )
    );
}

#[test]
fn no_mixture_of_literals_panics_or_reports_without_evidence() {
    let fillers = [
        "é",
        " ",
        "\"",
        "_",
        "0/1 ",
        "5m ",
        ": ",
        ", ",
        "True ",
        "Node ",
        "(x",
        "rendered-",
        " pod=",
        "9",
    ];
    let words: Vec<_> = READERS
        .iter()
        .flat_map(|(literals, ..)| literals.iter())
        .chain(fillers.iter().cycle().take(150))
        .collect();
    let mut seed = 7u64;
    let mut word = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        *words[(seed >> 33) as usize % words.len()]
    };
    let found = run(
        (0..20_000).map(|_| Input::log((0..7).map(|_| word()).collect::<String>())),
        "",
    );
    assert!(
        !found.findings().is_empty()
            && found
                .findings()
                .iter()
                .all(|finding| !finding.evidence.is_empty())
    );
}

/// That many pods crash at midnight, and another one at `clock`, in the log of `node`.
fn many_then_one(pods: usize, clock: &str, node: &str) -> Conclusion {
    let crash = |pod: &str, clock: &str| {
        let message = format!("back-off 5m0s restarting failed container=c pod={pod}_ci(1)");
        Input::log(message).at(&time(clock))
    };
    let early = (0..pods).map(|n| crash(&format!("job-{n}"), "00:00").host("w1"));
    run(early.chain([crash("database", clock).host(node)]), "")
}

#[test]
fn pods_that_have_recovered_make_room() {
    let found = many_then_one(25_000, "12:00", "w1");
    assert_eq!(shown(&found), ["Pod ci/database keeps crashing"]);
    assert_eq!(found.left_out(), [""; 0]);
}

#[test]
fn a_pod_that_finds_no_room_is_said_to_be_left_out() {
    assert_eq!(many_then_one(24_999, "00:01", "w1").left_out(), [""; 0]);
    // Neither a short silence nor another node's lines end the first pods' crashes.
    for (clock, node) in [("00:01", "w1"), ("12:00", "w2")] {
        let found = many_then_one(25_000, clock, node);
        assert!(found.left_out()[0].contains("25000 in trouble"));
        assert!(found.alarm(&CRASH_LOOP).is_some());
    }
}

#[test]
fn a_later_log_does_not_settle_a_restless_container() {
    let later = Input::log("all is well").at(&time("12:00"));
    assert!(
        run([running_pod(20), later], "")
            .alarm(&CRASH_LOOP)
            .is_some()
    );
}

#[test]
fn a_pod_that_a_watch_saw_deleted_has_stopped_crashing() {
    let crashing = || pod(7, r#"{"waiting":{"reason":"CrashLoopBackOff"}}"#);
    let found = run([crashing(), crashing().field("deleted", "true")], "");
    assert_eq!(shown(&found), ["Pod prod/shop-0 kept crashing"]);
}

#[test]
fn an_event_that_is_also_in_a_table_is_one_outage() {
    let message = |status| format!("Node wk-2 status is now: Node{status}");
    let row = Input::resource(&format!(
        r#"{{"kind":"Event","message":"{}","lastTimestamp":"{}","printed":{{"lastSeen":"5m"}}}}"#,
        message("NotReady"),
        time("09:30")
    ));
    let whole = [("Ready", "09:00"), ("NotReady", "09:30")]
        .map(|(status, clock)| Input::log(message(status)).at(&time(clock)));
    let found = run([row.partial()].into_iter().chain(whole), "");
    assert_eq!(found.alarm(&NODE_NOT_READY).unwrap().count, 1);
}

/// A pod in `prod`. `rest` are further members of its metadata.
fn pod_with(name: &str, rest: &str, status: &str) -> Input {
    Input::resource(&format!(
        r#"{{"kind":"Pod","metadata":{{"name":"{name}","namespace":"prod"{rest}}},"status":{status}}}"#
    ))
}

const UNSCHEDULED: &str = r#"{"phase":"Pending","conditions":[{"type":"PodScheduled","status":"False","reason":"Unschedulable"}]}"#;

#[test]
fn a_manifest_does_not_show_that_its_pod_is_well() {
    let manifest = pod_with("shop-0", "", "null").field("manifest", "true");
    let found = run([manifest, back_off("5m0s", "09:00")], "");
    assert_eq!(shown(&found), ["Pod prod/shop-0 keeps crashing"]);
}

#[test]
fn a_pod_that_is_being_deleted_is_not_crashing() {
    let stopped =
        r#"{"containerStatuses":[{"restartCount":3,"state":{"terminated":{"exitCode":143}}}]}"#;
    let is_alarm = |rest| !shown(&run([pod_with("shop-0", rest, stopped)], "")).is_empty();
    assert!(is_alarm(""));
    assert!(!is_alarm(r#","deletionTimestamp":"2024-06-11T09:00:00Z""#));
}

#[test]
fn a_gated_pod_waits_on_purpose() {
    let is_alarm = |status: &str| !shown(&run([pod_with("train", "", status)], "")).is_empty();
    assert!(is_alarm(UNSCHEDULED));
    assert!(!is_alarm(
        &UNSCHEDULED.replace("Unschedulable", "SchedulingGated")
    ));
}

#[test]
fn a_name_from_a_log_cannot_escape_from_a_command() {
    let line = "Back-off restarting failed container $(reboot) in pod shop-0_prod(5d1c)";
    let found = run([Input::log(line)], "");
    let step = &found.findings()[0].next_steps[0];
    assert!(step.contains("shop-0 -c '$(reboot)'`"), "{step}");
}

#[test]
fn a_finding_is_seen_on_all_its_nodes_or_names_none() {
    let seen_on = |count: usize| {
        let down = |number| with_condition("Node", &format!("wk-{number}"), "Ready", "False");
        run((0..count).map(down), "").findings()[0].seen_on.len()
    };
    assert_eq!([400, 401].map(seen_on), [400, 0]);
}

#[test]
fn a_well_workload_does_not_answer_for_a_namesake_of_another_kind() {
    let workload = |kind, ready| {
        let json = format!(
            r#"{{"kind":"{kind}","metadata":{{"name":"redis"}},"spec":{{"replicas":1}},"status":{{"readyReplicas":{ready}}}}}"#
        );
        Input::resource(&json)
    };
    let node = |name| {
        let ready = format!(
            r#"{{"type":"Ready","status":"True","lastHeartbeatTime":"{}"}}"#,
            time("09:00")
        );
        Input::resource(&format!(
            r#"{{"kind":"Node","metadata":{{"name":"{name}"}},"status":{{"conditions":[{ready}]}}}}"#
        ))
    };
    let pods = ["a", "b", "c"].map(|name| pod_with(name, "", "{}"));
    let others = [
        node("wk-1"),
        node("wk-2"),
        workload("StatefulSet", 0),
        workload("Deployment", 1),
    ];
    let found = run(pods.into_iter().chain(others), "");
    let mut facts = found.survey().facts.iter();
    assert_eq!(
        facts
            .find(|it| it.name == "cluster-well")
            .unwrap()
            .except
            .len(),
        1
    );
}

#[test]
fn a_pod_is_proved_only_by_its_own_object() {
    let padding = format!(r#","annotations":{{"a":"{}"}}"#, "x".repeat(33 << 20));
    let stuck = |name| pod_with(name, &padding, UNSCHEDULED);
    let found = run([stuck("web"), stuck("db")], "");
    assert_eq!(shown(&found), ["Pod prod/web is not running"]);
    assert!(found.left_out()[0].contains("prod/db"));
    let found = run(
        [
            stuck("web"),
            stuck("web").field("deleted", "true"),
            stuck("db"),
        ],
        "",
    );
    assert_eq!(shown(&found), ["Pod prod/db is not running"]);
}
