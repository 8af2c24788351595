use whydown_sdk::testing::{Harness, Input};

use super::*;

const VIP: &str = "10.20.0.5";

fn infrastructure(platform: &str, vip: &str) -> Input {
    let key = platform.to_lowercase();
    Input::resource(&format!(
        r#"{{"kind":"Infrastructure","status":{{"platformStatus":{{"type":"{platform}","{key}":{{"apiServerInternalIPs":["{vip}"]}}}}}}}}"#
    ))
}

fn config(name: &str, created: &str, enabled: &str) -> Input {
    Input::resource(&format!(
        r#"{{"kind":"MachineConfig","metadata":{{"name":"{name}","creationTimestamp":"{created}-01-01T00:00:00Z"}},
            "spec":{{"config":{{"systemd":{{"units":[{{"name":"{UNIT}","enabled":{enabled}}}]}}}}}}}}"#
    ))
}

fn node(name: &str, minute: u32, addresses: &[&str]) -> Input {
    let addresses: Vec<_> = addresses
        .iter()
        .map(|a| format!(r#"{{"type":"InternalIP","address":"{a}"}}"#))
        .collect();
    Input::resource(&format!(
        r#"{{"kind":"Node","metadata":{{"name":"{name}","annotations":{{"machineconfiguration.openshift.io/currentConfig":"rendered-master-aa"}}}},
            "status":{{"addresses":[{}],"conditions":[{{"lastHeartbeatTime":"2024-05-06T07:{minute:02}:00Z"}}]}}}}"#,
        addresses.join(",")
    ))
}

fn run(inputs: impl IntoIterator<Item = Input>) -> Conclusion {
    let mut harness = Harness::<NodeIp>::new();
    for input in inputs {
        harness.send(input);
    }
    harness.conclude()
}

#[test]
fn the_platform_decides_whether_a_disabled_unit_is_a_fault() {
    let (claimed, lead) = (Some(Confidence::Confirmed), Some(Confidence::Possible));
    for (platform, vip, version, expected) in [
        ("BareMetal", VIP, "4.12.3", claimed),
        ("OpenStack", "", "4.12.3", lead),
        ("VSphere", VIP, "4.12.3", claimed),
        ("VSphere", "", "4.12.3", None),
        ("None", "", "4.12.3", claimed),
        ("External", "", "4.16.0", None),
        ("External", "", "4.17.0", claimed),
        ("KubeVirt", VIP, "4.9.1", claimed),
        ("KubeVirt", VIP, "4.13.1", None),
        ("KubeVirt", "", "4.15.1", claimed),
        ("Azure", "", "4.17.0", None),
    ] {
        let cluster = format!(
            r#"{{"kind":"ClusterVersion","status":{{"desired":{{"version":"{version}"}}}}}}"#
        );
        let found = run([
            infrastructure(platform, vip),
            Input::resource(&cluster),
            config("00-master", "2024", "false"),
        ]);
        assert_eq!(
            found.finding(&SERVICE_DISABLED).map(|f| f.confidence),
            expected,
            "{platform} {version}"
        );
    }
}

#[test]
fn only_the_config_in_force_counts() {
    let is_alarm = |inputs: Vec<Input>| {
        run(inputs.into_iter().chain([infrastructure("oVirt", VIP)]))
            .alarm(&SERVICE_DISABLED)
            .is_some()
    };
    let (old, new) = (
        config("rendered-master-aa", "2022", "false"),
        config("rendered-master-0b", "2023", "true"),
    );
    let base = config("00-master", "2024", "false");
    assert!(!is_alarm(vec![base.clone(), old.clone(), new.clone()]));
    assert!(is_alarm(vec![old, new, node("cp-1", 0, &[])]));
    assert!(!is_alarm(vec![
        config("99-master-nodeip", "2020", "true"),
        base.clone()
    ]));
    assert!(is_alarm(vec![
        config("99-master-dropin", "2024", "null"),
        base
    ]));
}

#[test]
fn the_newer_of_two_dumps_counts_in_either_order() {
    let old = |input: Input| input.field("superseded", "true");
    let moved = Input::resource(
        r#"{"kind":"Node","metadata":{"name":"cp-1","annotations":{"machineconfiguration.openshift.io/currentConfig":"rendered-master-0b"}}}"#,
    );
    let platform = infrastructure("oVirt", VIP);
    let disabled = config("rendered-master-aa", "2022", "false");
    for mut inputs in [
        vec![
            old(disabled.clone()),
            config("rendered-master-aa", "2022", "true"),
            platform.clone(),
        ],
        vec![
            old(node("cp-1", 0, &[])),
            moved,
            disabled.clone(),
            config("rendered-master-0b", "2023", "true"),
            platform.clone(),
        ],
        vec![old(platform), infrastructure("AWS", ""), disabled],
    ] {
        assert!(run(inputs.clone()).alarm(&SERVICE_DISABLED).is_none());
        inputs.reverse();
        assert!(run(inputs).alarm(&SERVICE_DISABLED).is_none());
    }
}

#[test]
fn a_loose_enabled_line_belongs_to_its_own_entry() {
    let is_reported = |lines: &[&str]| {
        run(lines.iter().map(|line| Input::log(*line)))
            .finding(&SERVICE_DISABLED)
            .is_some()
    };
    assert!(is_reported(&[
        "- name: nodeip-configuration.service",
        "  enabled: false"
    ]));
    assert!(is_reported(&[
        "Loaded: loaded (/etc/systemd/system/nodeip-configuration.service; disabled; preset: disabled)"
    ]));
    assert!(!is_reported(&[
        "Loaded: loaded (/etc/systemd/system/nodeip-configuration.service; enabled; preset: disabled)"
    ]));
    assert!(!is_reported(&[
        "  enabled: true",
        "  name: nodeip-configuration.service",
        "- enabled: false"
    ]));
    assert!(!is_reported(&[
        "  enabled: false",
        "- name: nodeip-configuration.service",
        "  enabled: true"
    ]));
}

#[test]
fn the_latest_start_of_a_cluster_nodes_kubelet_counts() {
    let flag = |host, value: &str| Input::log(format!("FLAG: --node-ip=\"{value}\"")).host(host);
    let is_alarm = |a, b| {
        run([infrastructure("BareMetal", VIP), a, b])
            .alarm(&KUBELET_IP_EMPTY)
            .is_some()
    };
    assert!(is_alarm(
        flag("cp-1", "10.20.0.11"),
        flag("cp-1", "0.0.0.0")
    ));
    assert!(!is_alarm(flag("cp-1", ""), flag("cp-1", "10.20.0.11")));
    assert!(!is_alarm(
        flag("bootstrap", ""),
        Input::log("ExecStart=/usr/bin/kubelet --v=2 --node-ip=${KUBELET_NODE_IP}")
    ));
}

#[test]
fn snapshots_are_ordered_by_heartbeat_not_by_file() {
    let flaps = |minutes: [u32; 3]| {
        let snapshots = minutes
            .into_iter()
            .zip(["10.20.0.11", "10.20.0.40", "10.20.0.11"]);
        run(snapshots.map(|(minute, address)| node("cp-1", minute, &[address])))
            .alarm(&IP_FLAPPING)
            .is_some()
    };
    assert!(flaps([0, 2, 4]));
    assert!(!flaps([0, 4, 2]));
}

#[test]
fn a_vip_is_wrong_only_as_the_first_address_and_is_never_an_alias() {
    let first = run([
        infrastructure("VSphere", VIP),
        node("cp-1", 0, &[VIP, "10.20.0.11"]),
    ]);
    assert!(first.alarm(&WRONG_ADDRESS).is_some() && first.aliases().is_empty());
    let second = run([
        infrastructure("VSphere", VIP),
        node("cp-1", 0, &["10.20.0.11", VIP]),
    ]);
    assert!(second.findings().is_empty() && second.aliases().len() == 1);
}

#[test]
fn an_address_is_shared_only_by_nodes_that_report_it_together() {
    let is_shared = |minute, address| {
        run([node("a", 0, &[address]), node("b", minute, &[address])])
            .alarm(&WRONG_ADDRESS)
            .is_some()
    };
    assert!(is_shared(3, "10.20.0.11"));
    assert!(!is_shared(50, "10.20.0.11"));
    assert!(!is_shared(3, "***HIDDEN***"));
}

#[test]
fn endless_misses_are_a_failure_until_an_address_is_chosen() {
    let misses = || (0..6).map(|_| Input::log("Failed to find a suitable node IP"));
    assert!(run(misses()).alarm(&SERVICE_FAILED).is_some());
    assert!(
        run(misses().chain([Input::log("Chosen Node IP 10.20.0.11")]))
            .findings()
            .is_empty()
    );
}

#[test]
fn each_ip_family_is_judged_apart() {
    let steady = run([0, 1, 2].map(|minute| node("a", minute, &["10.20.0.11", "fd00::11"])));
    assert!(steady.findings().is_empty());
    let shared = run([
        node("a", 0, &["10.20.0.11", "fd00::5"]),
        node("b", 0, &["10.20.0.12", "fd00::5"]),
    ]);
    assert!(
        shared
            .alarm(&WRONG_ADDRESS)
            .is_some_and(|finding| finding.title.ends_with("fd00::5"))
    );
}

#[test]
fn every_change_of_address_is_counted() {
    let snapshots = (0..201).map(|n| node("cp-1", 0, &[["10.20.0.11", "10.20.0.12"][n % 2]]));
    assert_eq!(run(snapshots).finding(&IP_FLAPPING).unwrap().count, 200);
}

#[test]
fn nodes_past_the_limit_are_said_to_be_left_out_and_are_not_mixed() {
    let address = |n: usize| format!("10.1.{}.{}", n / 250, n % 250);
    let nodes = (0..MAX_NODES + 2).chain([MAX_NODES]);
    let found = run(nodes.map(|n| node(&format!("w{n}"), 0, &[&address(n)])));
    assert!(found.findings().is_empty());
    assert!(found.left_out()[0].contains("addresses of 20000 nodes"));
}

#[test]
fn without_a_vip_an_empty_flag_is_a_fault_only_from_4_6() {
    let empty = Input::log("flags.go:33] FLAG: --node-ip=\"\"").host("cp-1");
    let is_claimed = |start: &str| {
        let found = run([infrastructure("None", ""), empty.clone(), Input::log(start)]);
        found.alarm(&KUBELET_IP_EMPTY).is_some()
    };
    assert!(is_claimed("1100 server.go:418] Version: v1.19.0+d59ce34"));
    assert!(!is_claimed(
        "1100 server.go:418] Version: v1.14.6+c07e432da"
    ));
    assert!(!is_claimed("1100 main.go:41] Version: v1.30.0+a"));
}

#[test]
fn a_refused_flag_names_the_vip_that_talos_announced() {
    let found = run([
        Input::log(r#"enabled shared IP {"operator": "vip", "link": "eth0", "ip": "10.20.0.5"}"#),
        Input::log(
            r#"err="failed to run Kubelet: bad --node-ip \"10.20.0.12,10.20.0.5\"; must contain""#,
        )
        .host("cp-1"),
    ]);
    let finding = found.alarm(&FLAG_INVALID).unwrap();
    assert_eq!(
        finding.title,
        "The kubelet on cp-1 refuses --node-ip=10.20.0.12,10.20.0.5"
    );
    assert!(finding.detail.ends_with("10.20.0.5 is the shared VIP."));
}
