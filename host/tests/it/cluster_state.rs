//! What `cluster-state` makes of pasted text, which the host's readers turn into objects for it.

use std::sync::LazyLock;

use whydown::report::Finding;
use whydown::{Analyzer, Input};

static ANALYZER: LazyLock<Analyzer> = LazyLock::new(|| crate::common::builder().build().unwrap());

fn findings(text: &str) -> Vec<Finding> {
    let input = Input::text("paste.txt", text);
    let report = ANALYZER.analyze([input]).unwrap();
    let is_shown = |it: &Finding| it.rule.starts_with("cluster-state/") && it.is_claimed();
    report.findings.into_iter().filter(is_shown).collect()
}

fn shown(text: &str) -> Vec<String> {
    findings(text).into_iter().map(|it| it.title).collect()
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
        assert_eq!(shown(text), [title], "{text}");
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
        // An init container, and a container from before the node's restart.
        "9ac0 81d0 2 minutes ago Running agent 9 d3f0 cni-x2v9k\n7be1 40c2 2 minutes ago Exited first 9 d3f0 cni-x2v9k",
        "9ac0 81d0 1 minute ago Running api 10 e4a1 shop-0\n7be1 40c2 5 minutes ago Exited api 9 d3f0 shop-0",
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
        assert_eq!(shown(text), [""; 0], "{text}");
    }
}

#[test]
fn a_later_row_mends_an_earlier_one_but_an_old_event_does_not() {
    let rows = "wk-2   NotReady   <none>   9d   v1.29.3\nwk-2   Ready      <none>   9d   v1.29.3";
    assert_eq!(shown(rows), ["Node wk-2 was not ready"]);
    let described = "wk-2   NotReady   <none>   9d   v1.29.3\nNormal  NodeReady  50m  kubelet  Node wk-2 status is now: NodeReady";
    assert_eq!(shown(described), ["Node wk-2 is not ready"]);
}

#[test]
fn a_piece_of_a_description_tells_the_last_termination() {
    let text = "      Reason:       CrashLoopBackOff\n    Last State:     Terminated\n      Reason:       Error\n      \
                Exit Code:    2\n    Ready:          False\n    Restart Count:  6";
    let finding = &findings(text)[0];
    assert_eq!(
        finding.detail,
        "It has restarted 6 times. Its last run ended with exit code 2 (Error)."
    );
    assert_eq!(
        finding
            .evidence
            .iter()
            .map(|it| it.line)
            .collect::<Vec<_>>(),
        [1, 4]
    );
}

#[test]
fn a_description_between_two_crashes_does_not_mend_a_row() {
    let text = "prod   shop-0   0/1   CrashLoopBackOff   4   9m\n\nName:  shop-0\nNamespace:  prod\nContainers:\n  api:\n    \
                State:  Running\n    Ready:  True\n    Restart Count:  4\n";
    assert_eq!(shown(text), ["Pod prod/shop-0 keeps crashing"]);
}

#[test]
fn a_running_container_ends_its_own_brief_crashes_only() {
    let text = |container: &str, delay: &str| {
        format!(
            "9ac0 81d0 3 minutes ago Running {container} 8 d3f0 shop-0\n\
             7be1 81d0 3 minutes ago Exited {container} 7 d3f0 shop-0\n\
             Jun 11 09:41:07 cp-1 kubelet[911]: back-off {delay} restarting failed container=api pod=shop-0_prod(5d1c)\n"
        )
    };
    assert_eq!(shown(&text("api", "10s")), [""; 0]);
    for text in [text("api", "5m0s"), text("proxy", "10s")] {
        assert_eq!(shown(&text), ["Pod prod/shop-0 keeps crashing"], "{text}");
    }
    let looping = "9ac0 81d0 9 seconds ago Running api 41 d3f0 shop-0\n7be1 81d0 5 minutes ago Exited api 40 d3f0 shop-0";
    assert_eq!(shown(looping), ["Pod shop-0 keeps crashing"]);
}
