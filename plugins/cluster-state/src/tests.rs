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

fn pasted(text: &str) -> Conclusion {
    run(text.lines().map(Input::log), "")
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
fn each_wording_names_its_subject() {
    let (pod, node) = ("Pod prod/shop-0 keeps crashing", "Node wk-2 is not ready");
    let (operator, pool) = (
        "Cluster operator dns is degraded",
        "Machine config pool infra is degraded",
    );
    for (text, title) in [
        ("prod shop-0 0/1 CrashLoopBackOff 7 12m", pod),
        (
            "prod   pod/shop-0   0/2   Init:CrashLoopBackOff   7 (1m ago)   12m   10.42.0.9   wk-2   <none>",
            pod,
        ),
        ("prod   shop-0   0/1     Error     4 (50s ago)   3m", pod),
        ("prod   shop-0   1/1     Running   212        2d", pod),
        (
            "Warning  BackOff  9s (x40 over 9m)  kubelet  Back-off restarting failed container api in pod shop-0_prod(5d1c)",
            pod,
        ),
        (
            r#"Error syncing pod 5d1c ("shop-0_prod(5d1c)"), skipping: failed to "StartContainer" for "api" with CrashLoopBackOff: "Ba>"#,
            pod,
        ),
        (
            "Name:         shop-0\nNamespace:    prod\n    Name:      volume\n  Warning  BackOff  1m  kubelet  Back-off restarting failed container",
            pod,
        ),
        ("wk-2 NotReady,SchedulingDisabled worker 9d v1.25.4", node),
        ("wk-2   NotReady   4d", node),
        ("wk-2 NotReady 4d v1.6.4", node),
        ("wk-2   kubernetes.io/hostname=wk-2   NotReady", node),
        ("wk-2\tNotReady\tworker\t4d\tv1.27.3", node),
        ("| wk-2 | NotReady | worker | 4d | v1.27.3 |", node),
        (
            "Condition Ready of node wk-2 is false instead of true. Reason: NodeStatusUnknown",
            node,
        ),
        (
            "Kubelet stopped posting node status.",
            "A node is not ready",
        ),
        ("| prod | shop-0 | 0/1 | CrashLoopBackOff | 7 | 12m |", pod),
        ("prod   shop-0   0/1     Completed   6 (20s ago)   7m", pod),
        (
            "7be1   40c2   About a minute ago   Exited    api    9    d3f0    shop-0    prod",
            pod,
        ),
        (
            "7be1 40c2 20 seconds ago Exited etcd 9 d3f0",
            "Pod etcd keeps crashing",
        ),
        (
            r#"7be1   40c2   "/api"   2 minutes ago   Exited (1) 2 minutes ago   k8s_api_shop-0_prod_5d1c_9"#,
            pod,
        ),
        ("| dns | 4.14.8 | True | False | True | 5m |", operator),
        ("dns\t4.14.8\tTrue\tFalse\tTrue\t5m", operator),
        (
            "Message:  Failed to render configuration for pool infra: parsing Ignition config failed",
            pool,
        ),
        (
            r#""machineconfiguration.openshift.io/state": "Degraded","#,
            "A machine config pool is degraded",
        ),
        (
            r#""Node became not ready" node="wk-2" condition={"type":"Ready","message":"PLEG is not healthy"}"#,
            node,
        ),
        ("Recording NodeNotReady event message for node wk-2", node),
        (
            r#""Recording status change event message for node" status="NodeNotReady" node="wk-2""#,
            node,
        ),
        (
            "node wk-2 hasn't been updated for 40.01s. Last Ready is: &NodeCondition{Reason:KubeletReady,}",
            node,
        ),
        (
            "Node wk-2 is NotReady as of 2024-06-11. Adding it to the Taint queue.",
            node,
        ),
        (
            r#"The master nodes not ready: node "wk-2" not ready since 09:00 because NodeStatusUnknown"#,
            node,
        ),
        (
            "Name:               wk-2\n  Ready   False   Tue, 11 Jun   Tue, 11 Jun   KubeletNotReady   runtime is down",
            node,
        ),
        (
            r#"node "a" not ready since 09:00 because X (y), node "b" not ready since 09:01 because X (y), node "c" not ready since 09:01, node "d" not ready since 09:02"#,
            "4 nodes are not ready",
        ),
        ("    reason: NodeStatusUnknown", "A node is not ready"),
        ("dns 4.14.8 True False True 5m", operator),
        (
            "dns                True        True          True       5m",
            operator,
        ),
        (
            "failed to initialize the cluster: Cluster operator dns is reporting a failure: no pods",
            operator,
        ),
        (
            "\tclusteroperator/dns is degraded because no pods",
            operator,
        ),
        (
            "Unable to apply 4.14.9: the cluster operator dns is degraded",
            operator,
        ),
        (
            r#"Status for clusteroperator/dns changed: Degraded changed from False to True ("no pods")"#,
            operator,
        ),
        (
            "Name:         dns\nKind:         ClusterOperator\n    Status:                True\n    Type:                  Degraded",
            operator,
        ),
        (
            "failed to initialize the cluster: Cluster operators console, dns are not available",
            "2 cluster operators are unavailable",
        ),
        (
            "infra rendered-infra-7c41d9 False True True 3 2 2 1 9d",
            pool,
        ),
        (
            "error pool infra is not ready, retrying. Status: (pool degraded: true total: 3)",
            pool,
        ),
        (
            r#"Message:  Node wk-2 is reporting: "unexpected on-disk state validating against rendered-infra-7c41d9""#,
            pool,
        ),
    ] {
        assert_eq!(shown(&pasted(text)), [title], "{text}");
    }
}

#[test]
fn look_alikes_are_not_shown() {
    for text in [
        "the pod goes into CrashLoopBackOff and the node is NotReady  sometimes",
        "shop-0   1/1     Running   5          50m",
        "shop-0   1/1     Running   9 (3m ago)   200d",
        "shop-0   1/1     Running   48 (40m ago)   2d",
        "job-x2v9k   0/1     Error     0          3m",
        "Warning  BackOff  52m (x3 over 53m)  kubelet  Back-off restarting failed container",
        "Node became not ready: {Reason:KubeletNotReady Message:container runtime status check may not have completed yet}",
        "Node wk-2 status is now: NodeNotSchedulable",
        "7be1   40c2   3 days ago      Exited    api    9    d3f0    shop-0",
        "7be1   40c2   2 minutes ago   Exited    api    1    d3f0    shop-0",
        "7be1   40c2   2 minutes ago   Exited    install-cni    9    d3f0    cni-x2v9k",
        "d3f0   2 days ago   NotReady    shop-0    prod    3    (default)",
        "d3f0 2 days ago NotReady 1password-0 prod 3",
        "Condition Ready of node wk-2 is true instead of false. Reason: KubeletReady",
        r#""machineconfiguration.openshift.io/state": "Done","#,
        "the lease hasn't been updated",
        "Still waiting for the cluster to initialize: Cluster operator console is not available",
        "Cluster operator console is still updating",
        "Status for clusteroperator/dns changed: Available changed from Unknown to False",
        "Name:         default\nKind:         IngressController\n    Status:                True\n    Type:                  Degraded",
        "master   rendered-master-90be12   False     True       False      3   2   2   0   9d",
    ] {
        assert_eq!(shown(&pasted(text)), [""; 0], "{text}");
    }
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

    let described = pasted(
        "      Reason:       CrashLoopBackOff\n    Last State:     Terminated\n      Reason:       Error\n      \
         Exit Code:    2\n    Ready:          False\n    Restart Count:  6",
    );
    assert_eq!(
        described.findings()[0].detail,
        "It has restarted 6 times. Its last run ended with exit code 2 (Error)."
    );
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
    assert!(
        run([event.clone()], "11:00")
            .alarm(&NODE_NOT_READY)
            .is_some()
    );
    assert!(
        shown(&run(
            [with_condition("Node", "wk-2", "Ready", "True"), event],
            "11:00"
        ))
        .is_empty()
    );
}

#[test]
fn a_later_row_mends_an_earlier_one_but_an_old_event_does_not() {
    let rows = "wk-2   NotReady   <none>   9d   v1.29.3\nwk-2   Ready      <none>   9d   v1.29.3";
    assert_eq!(shown(&pasted(rows)), ["Node wk-2 was not ready"]);
    let described = "wk-2   NotReady   <none>   9d   v1.29.3\nNormal  NodeReady  50m  kubelet  Node wk-2 status is now: NodeReady";
    assert_eq!(shown(&pasted(described)), ["Node wk-2 is not ready"]);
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

    let apps = (0..30).map(|n| format!("prod   app{n}-x2v9k   0/1   CrashLoopBackOff   9   1h"));
    let agents = ["b2c4d", "f5g6h"]
        .map(|hash| format!("kube-system   cni-{hash}   0/1   CrashLoopBackOff   9   1h"));
    let found = run(apps.chain(agents).map(Input::log), "");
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
