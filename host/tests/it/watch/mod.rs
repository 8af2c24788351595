//! `whydown watch`, end to end.

mod arrivals;
mod failures;
mod keeping;
mod outputs;
mod plugins;
mod stalls;

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::live::Running;
use crate::common::{Finished, Workspace};
use whydown::report::Report;

const FAULT: &str = "Error from server: etcdserver: leader changed\n";
const FAULT_RULE: &str = "etcd-election/client-errors";
const CALM: &str = "Mar 04 08:15:02 w1 systemd[1]: Startup finished.\n";

/// A workspace with an empty `inbox`.
fn workspace() -> Workspace {
    let workspace = Workspace::new();
    fs::create_dir(workspace.path("inbox")).unwrap();
    workspace
}

/// Starts `watch inbox`, by default with `--out out` and a short `--settle`.
fn start(workspace: &Workspace, arguments: &[&str]) -> Running {
    let defaults = [["--out", "out"], ["--settle", "100ms"]]
        .into_iter()
        .filter(|[flag, _]| !arguments.contains(flag));
    Running::start(
        workspace
            .command(&["watch", "inbox"])
            .args(defaults.flatten())
            .args(arguments),
    )
}

/// As [`start`], and waits until what comes next is a change.
fn watch(workspace: &Workspace, arguments: &[&str]) -> Running {
    let mut running = start(workspace, arguments);
    running.wait_for_stderr("watching inbox");
    running
}

/// Runs `watch --once` to its end.
fn once(workspace: &Workspace, arguments: &[&str]) -> Finished {
    let mut running = start(workspace, &[&["--once"], arguments].concat());
    Finished {
        status: running.wait().unwrap(),
        stdout: running.stdout(),
        stderr: running.stderr(),
    }
}

/// Copied by `cp`, because a file that this process has had open for writing may be "busy" for another test's fork.
fn write_script(workspace: &Workspace, body: &str) {
    workspace.write("hook.txt", format!("#!/bin/sh\n{body}\n"));
    let copied = std::process::Command::new("cp")
        .args(["hook.txt", "hook"])
        .current_dir(workspace.path(""))
        .status();
    assert!(copied.unwrap().success());
    fs::set_permissions(workspace.path("hook"), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Entries take their turns in order, so all that was due before a new one is done when that is.
#[track_caller]
fn drain(workspace: &Workspace, running: &mut Running, marker: &str) {
    workspace.write(&format!("inbox/{marker}"), CALM);
    running.wait_for(&format!("{marker}: no ongoing fault"));
}

/// The entries that lines were printed for, in order.
fn announced(running: &Running) -> Vec<String> {
    running
        .stdout()
        .lines()
        .map(|line| line.split_once(": ").unwrap().0.to_owned())
        .collect()
}

fn report(workspace: &Workspace, entry: &str) -> Report {
    Report::from_json(&workspace.read(&format!("out/{entry}.json"))).unwrap()
}

fn index(workspace: &Workspace) -> serde_json::Value {
    serde_json::from_str(&workspace.read("out/index.json")).unwrap()
}

fn files(workspace: &Workspace, folder: &str) -> BTreeSet<String> {
    let listing = workspace.path(folder).read_dir().unwrap();
    listing
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect()
}

/// All that the output folder holds when these entries are done.
fn output_of(entries: &[impl AsRef<str>]) -> BTreeSet<String> {
    let names = entries.iter().map(AsRef::as_ref).chain(["index"]);
    names
        .flat_map(|name| [format!("{name}.json"), format!("{name}.html")])
        .chain([".whydown".into()])
        .collect()
}
