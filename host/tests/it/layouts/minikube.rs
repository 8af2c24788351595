//! `minikube logs`, whose start log is in the user's zone, here UTC+05:30, and whose node is in UTC.

use super::{Events, at};
use crate::common::Workspace;

const LOGS: &str = include_str!("minikube.txt");
const DONE: &str = "Done! kubectl";

fn read(text: &str) -> Events {
    Events::of(&[("logs.txt", text)])
}

fn without_host_info() -> String {
    LOGS.replace("hostinfo: ", "")
}

#[test]
fn each_section_is_a_source_of_its_own() {
    let events = read(LOGS);
    assert_eq!(
        events.identities("logs.txt"),
        [
            "minikube-logs lab - - - - -",
            "minikube-logs lab - - - - -",
            "minikube-logs lab - - - - -",
            "minikube-logs lab - - - - docker.service",
            "minikube-logs lab - - - - -",
            "minikube-logs lab - kube-system coredns-6f6b679f8f-x2v9k coredns -",
            "minikube-logs - - - - - -",
            "minikube-logs lab - - - - -",
            "minikube-logs lab - - - - -",
            "minikube-logs lab - kube-system kube-scheduler-lab kube-scheduler -",
            "minikube-logs lab - - - - kubelet.service",
        ]
    );
    assert_eq!(events.source_of(DONE)["command"], "minikube");
    assert_eq!(events.time_of("plugin/reload"), None);
    assert_eq!(events.time_of("a second line"), at("13:41:00"));
    assert_eq!(events.collected("Error syncing"), at("14:00:00"));
}

#[test]
fn both_clocks_come_out_right_however_the_file_was_saved() {
    let translated = LOGS
        .replace("Last Start", "Letzter Start")
        .replace("Audit", "監査");
    let starred = LOGS
        .replace("\n==> ", "\n* \n* ==> ")
        .replace(" <==\n", " <==\n* ");
    let quoted = LOGS.replace('\n', "\n> ");
    let long = LOGS
        .replace("Running on", &("stdout:\n".repeat(10) + "Running on"))
        .replace(
            "I0308 19:21",
            &("I0308 19:20:30.000000    4100 ssh_runner.go:195] Run: true\n".repeat(9000)
                + "I0308 19:21"),
        );
    for text in [
        LOGS,
        &LOGS.replace('\n', "\r\n"),
        &translated,
        &starred,
        &quoted,
        &long,
    ] {
        let events = read(text);
        for (line, time) in [
            (DONE, "13:51:00"),
            ("Starting Kubernetes", "13:50:40"),
            ("Error syncing", "13:55:00"),
        ] {
            assert_eq!(events.time_of(line), at(time), "{line}");
            assert!(!events.is_zone_guessed(line), "{line}");
        }
    }
}

#[test]
fn the_audit_gives_the_zone_if_its_name_has_one_meaning() {
    let events = read(&without_host_info().replace(" IST", " JST"));
    assert_eq!(events.time_of(DONE), at("10:21:00"));
    assert!(!events.is_zone_guessed(DONE));
}

#[test]
fn a_start_in_an_unknown_zone_is_not_put_after_the_collection() {
    let events = read(&without_host_info());
    assert_eq!(events.time_of(DONE), at("13:21:00"));
    assert!(events.is_zone_guessed(DONE));
}

#[test]
fn a_start_that_failed_before_the_node_ran_still_has_its_node_and_time() {
    let events = read(LOGS.split("==> Docker").next().unwrap());
    assert_eq!(events.source_of(DONE)["node"], "lab");
    assert_eq!(events.collected(DONE), at("13:51:00"));
    assert_eq!(events.time_of(DONE), at("13:51:00"));
}

#[test]
fn the_users_clock_does_not_end_a_fault_of_the_node() {
    let workspace = Workspace::new();
    workspace
        .write("logs.txt", LOGS)
        .write("guessed.txt", without_host_info());
    for file in ["logs.txt", "guessed.txt"] {
        let finished = workspace.run(&["analyze", file, "--format", "json"]);
        assert_eq!(finished.status, 1, "{finished:#?}");
        assert!(
            finished.report().findings[0]
                .rule
                .starts_with("image-pull/")
        );
    }
}

#[test]
fn the_output_of_tail_is_not_taken_for_it() {
    let events = read("==> kubelet <==\none\n\n==> /var/log/messages <==\ntwo\n");
    assert!(events.0.iter().all(|line| line["layout"].is_null()));
}
