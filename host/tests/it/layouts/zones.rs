//! Zones that one file reveals for others, zones that are only guessed, and the time of collection.

use super::{Events, at};

/// A journal's line whose two clocks show that its node is at UTC+05:30.
fn revealing(host: &str) -> String {
    format!(
        "Mar 08 19:00:00 {host} containerd[9]: time=\"2024-03-08T19:00:00.5+05:30\" level=info msg=booted\n"
    )
}

fn plain(host: &str) -> String {
    format!("Mar 08 19:10:00 {host} kubelet[7]: started on {host}\n")
}

#[test]
fn one_journal_gives_the_zone_of_its_nodes_others_and_of_no_other_node() {
    let events = Events::of(&[
        ("a.txt", &revealing("w1.example.test")),
        ("b.txt", &plain("w1")),
        ("c.txt", &plain("w2")),
        ("d.txt", &revealing("localhost")),
        ("e.txt", &plain("localhost")),
    ]);
    assert_eq!(events.time_of("on w1"), at("13:40:00"));
    assert!(!events.is_zone_guessed("on w1"));
    for other in ["on w2", "on localhost"] {
        assert_eq!(events.time_of(other), at("19:10:00"));
        assert!(events.is_zone_guessed(other));
    }
}

#[test]
fn a_microk8s_report_is_one_machine_and_is_dated_by_its_uptime() {
    let kubelite = "report/snap.microk8s.daemon-kubelite/journal.log";
    let events = Events::of(&[
        (
            "report/snap.microk8s.daemon-containerd/journal.log",
            &revealing("vm"),
        ),
        (kubelite, &plain("vm")),
        ("report/apparmor/dmesg", "[   1.000000] booting\n"),
        ("report/k8s/get-all", "No resources found\n"),
        (
            "report/sys/uptime",
            " 00:30:00 up 6:00,  0 users,  load average: 0.10, 0.20, 0.30\n",
        ),
    ]);
    assert_eq!(
        events.identities(kubelite),
        ["microk8s-inspect vm - - - - snap.microk8s.daemon-kubelite.service"]
    );
    assert_eq!(events.source_of("booting")["node"], "vm");
    assert!(events.source_of("No resources")["node"].is_null());
    assert_eq!(events.time_of("started"), at("13:40:00"));
    assert_eq!(events.collected("started"), at("19:00:00"));
}

#[test]
fn a_zone_name_with_several_meanings_is_settled_by_the_journals() {
    let events = Events::of(&[
        ("w1/systeminfo/hostname", "w1\n"),
        ("w1/systeminfo/date", "Fri Mar  8 19:30:00 IST 2024\n"),
        ("w1/journald/rke2-server", &revealing("w1")),
        (
            "w1/rke2/agent-logs/kubelet.log",
            "I0308 19:10:00.000000 7 kubelet.go:1] on the node\n",
        ),
        (
            "w1/rke2/podlogs/kube-system-etcd-w2",
            "I0308 13:45:00.000000 1 main.go:1] in a pod\n",
        ),
    ]);
    assert_eq!(events.time_of("on the node"), at("13:40:00"));
    assert_eq!(events.time_of("in a pod"), at("13:45:00"));
    assert_eq!(events.collected("in a pod"), at("14:00:00"));
}

#[test]
fn a_log_that_would_end_hours_after_its_collection_is_guessed_to_be_further_east() {
    let events = Events::of(&[
        ("timestamp", "2024-03-08 14:00:00 +0000 UTC m=+1\n"),
        (
            "host_service_logs/masters/kubelet_service.log",
            "Mar 08 21:59:00 m0 kubelet[7]: late\n",
        ),
        (
            "host_service_logs/workers/kubelet_service.log",
            "Mar 08 14:05:00 w0 kubelet[7]: meanwhile\n",
        ),
    ]);
    assert_eq!(events.time_of("late"), at("13:59:00"));
    assert!(events.is_zone_guessed("late"));
    assert_eq!(events.time_of("meanwhile"), at("14:05:00"));
}

#[test]
fn a_bundle_that_states_no_time_was_collected_at_its_last() {
    let events = Events::of(&[
        ("kind/kind-version.txt", "kind v0.22.0\n"),
        ("kind/w1/containerd.log", &revealing("w1")),
        ("kind/w1/kubelet.log", &plain("w1")),
        ("notes.txt", "2024-03-09T09:00:00Z any news?\n"),
    ]);
    assert_eq!(events.collected("booted"), at("13:40:00"));
    assert_eq!(events.collected("any news"), None);
}
