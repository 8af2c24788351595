//! No tool leaves the root, or tells what exists outside it.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::{Value, json};

use super::client::Client;
use super::{LOG, holds};
use crate::common::Workspace;

const PRIVATE: &str = "Error from server: etcdserver: request timed out, in a private place\n";

/// A call of each tool that takes a path.
fn calls(path: &str) -> [(&'static str, Value); 6] {
    [
        ("analyze", json!({"path": path, "verbose": true})),
        ("analyze", json!({"path": "case", "more_paths": [path]})),
        ("logs", json!({"path": path})),
        ("show", json!({"path": path})),
        ("show", json!({"path": path, "source": "private.log:1"})),
        ("get", json!({"path": path, "kind": "pods"})),
    ]
}

/// Makes the calls while `outside/private.log` exists and again when it is gone, and returns the replies.
fn the_same_whatever_is_outside(
    workspace: &Workspace,
    calls: &[(&str, Value)],
) -> Vec<Result<String, String>> {
    let mut client = Client::start(workspace);
    let mut replies = || Vec::from_iter(calls.iter().map(|it| client.call(it.0, it.1.clone())));
    workspace.write("outside/private.log", PRIVATE);
    let with = replies();
    fs::remove_dir_all(workspace.path("outside")).unwrap();
    assert_eq!(with, replies());
    with
}

#[test]
fn a_path_that_leads_out_is_refused() {
    let workspace = Workspace::new();
    workspace.write("root/case/api.log", LOG);
    let outside = workspace.path("outside");
    symlink(&outside, workspace.path("root/absolute")).unwrap();
    symlink("../../outside", workspace.path("root/case/relative")).unwrap();
    symlink("absolute/private.log", workspace.path("root/chained")).unwrap();
    let paths = [
        "..",
        "../outside/private.log",
        "case/../../outside",
        "../outside/../root/case",
        outside.to_str().unwrap(),
        "/dev/stdin",
        "absolute",
        "absolute/../root/case",
        "case/relative/private.log",
        "chained",
    ];
    for reply in the_same_whatever_is_outside(&workspace, &paths.map(calls).concat()) {
        holds(&reply.unwrap_err(), "leads out of the folder");
    }
}

#[test]
fn links_deep_in_a_case_are_not_followed_out() {
    let workspace = Workspace::new();
    workspace.write("root/case/api.log", LOG);
    workspace.write("root/case/deep/er/notes.txt", "notes\n");
    let private = workspace.path("outside/private.log");
    for (target, link) in [
        (private.to_str().unwrap(), "deep/er/private.log"),
        ("../../../outside", "deep/folder"),
        ("../../outside/../root/case/api.log", "round-trip.log"),
        // As in a copy of a node's files, this is looked for below the case, and so behind the link above.
        ("/deep/folder/private.log", "copied.log"),
    ] {
        symlink(target, workspace.path("root/case").join(link)).unwrap();
    }
    let mut calls = calls("case").to_vec();
    for source in ["case/deep/folder/private.log:1", "../outside/private.log:1"] {
        calls.push(("show", json!({"path": "case", "source": source})));
    }
    calls.push((
        "show",
        json!({"source": format!("{}:1", private.display())}),
    ));
    let replies = the_same_whatever_is_outside(&workspace, &calls);
    holds(
        replies[0].as_ref().unwrap(),
        "case/deep/er/private.log: it is a link to",
    );
    assert!(!format!("{replies:?}").contains("a private place"));
}

#[test]
fn paths_and_links_that_stay_inside_are_read() {
    let workspace = Workspace::new();
    workspace
        .write("root/case/api.log", LOG)
        .write("root/-", LOG);
    let case = workspace.path("root/case");
    symlink("case", workspace.path("root/latest")).unwrap();
    symlink(case.join("api.log"), case.join("current.log")).unwrap();
    let mut client = Client::start(&workspace);
    for path in [
        "latest",
        "./case/../case/",
        case.to_str().unwrap(),
        "case/current.log",
    ] {
        let report = client.call("analyze", json!({"path": path})).unwrap();
        holds(&report, " case/api.log:1");
        assert!(!report.contains("INCOMPLETE"), "{report}");
    }
    let report = client.call("analyze", json!({"path": "-"})).unwrap();
    holds(&report, " -:1");
}

#[test]
fn a_pipe_a_loop_and_standard_input_are_not_opened() {
    let workspace = Workspace::new();
    workspace.write("root/case/api.log", LOG);
    let made = Command::new("mkfifo")
        .arg(workspace.path("root/case/pipe"))
        .status();
    assert!(made.unwrap().success());
    symlink("loop", workspace.path("root/loop")).unwrap();
    let mut client = Client::start(&workspace);
    for (path, cause) in [
        ("case/pipe", "a pipe"),
        ("loop", "a loop"),
        ("-", "cannot read -"),
    ] {
        for (tool, arguments) in calls(path) {
            holds(&client.call(tool, arguments).unwrap_err(), cause);
        }
    }
    let report = client.call("analyze", json!({"path": "case"})).unwrap();
    holds(&report, "Verdict: fault");
    client.call("explain", json!({"rule": "-"})).unwrap_err();
}
