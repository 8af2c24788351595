//! `whydown analyze --follow`, end to end.

mod rewrites;
mod saving;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::common::live::{PACK, Running, Signal, append, gzip, nfs, write_endless};
use crate::common::{Workspace, repository};
use whydown::report::{Report, State};

fn command(workspace: &Workspace, arguments: &[&str]) -> Command {
    workspace.write("storage.yaml", PACK);
    workspace.command(
        &[
            &[
                "analyze",
                "--follow",
                "--plugins",
                "storage.yaml",
                "-o",
                "final.json",
            ],
            arguments,
        ]
        .concat(),
    )
}

fn follow(workspace: &Workspace, arguments: &[&str]) -> Running {
    Running::start(&mut command(workspace, arguments))
}

/// A line that raises an alarm of its own.
fn down(server: &str) -> String {
    nfs(0, server, "not responding")
}

#[track_caller]
fn wait_for_alarm(running: &mut Running, server: &str) {
    running.wait_for(&format!(
        "ALARM      The NFS server {server} does not answer"
    ));
}

/// Presses Ctrl-C, and returns each line that was found, as often as it was counted: `server file:line`.
#[track_caller]
fn interrupt(workspace: &Workspace, running: &mut Running) -> Vec<String> {
    assert_eq!(running.stop(Signal::INT), Some(1), "{}", running.stderr());
    let report = Report::from_json(&workspace.read("final.json")).unwrap();
    assert_eq!(report.problems, []);
    let mut found = Vec::new();
    for alarm in report.alarms() {
        let place = format!(
            "{} {}:{}",
            alarm.subjects["server"], alarm.evidence[0].source, alarm.evidence[0].line
        );
        found.extend((0..alarm.count).map(|_| place.clone()));
    }
    found.sort();
    found
}

#[test]
fn standard_input_tells_each_turn_as_text_and_reports_at_its_end() {
    let workspace = Workspace::new();
    let mut running = follow(&workspace, &["-"]);
    running.feed(down("filer"));
    wait_for_alarm(&mut running, "filer");
    running.feed(nfs(1, "filer", "not responding") + &nfs(2, "filer", "timed out"));
    running.wait_for("changed    The NFS server filer");
    running.feed(nfs(3, "filer", "OK"));
    running.wait_for("recovered  The NFS server filer");
    running.child.stdin.take();
    assert_eq!(running.wait(), Some(0));
    let stdout = running.stdout();
    let (updates, report) = stdout.split_once("\n\n").unwrap();
    assert_eq!(updates.lines().count(), 3, "{stdout}");
    assert!(report.starts_with("No ongoing fault found"), "{stdout}");
}

#[test]
fn json_lines_tell_each_turn_and_then_hold_the_report() {
    let workspace = Workspace::new();
    let mut running = follow(&workspace, &["-", "--format", "jsonl"]);
    for (second, news) in (0..).zip(["not responding", "timed out", "OK", "not responding"]) {
        running.feed(nfs(second, "filer", news));
        running.wait_until(news, |running| running.json_lines().len() > second as usize);
    }
    assert_eq!(running.stop(Signal::TERM), Some(1));
    let lines = running.json_lines();
    let types: Vec<&str> = lines
        .iter()
        .map(|line| line["type"].as_str().unwrap())
        .take(6)
        .collect();
    assert_eq!(
        types,
        [
            "appeared",
            "changed",
            "recovered",
            "appeared",
            "summary",
            "finding"
        ]
    );
    assert_eq!(
        [&lines[0]["severity"], &lines[1]["severity"]],
        ["warning", "critical"]
    );
    assert!(
        lines[..4]
            .iter()
            .all(|update| update["id"] == lines[5]["id"])
    );
}

#[test]
fn with_a_document_format_the_updates_go_to_standard_error() {
    let workspace = Workspace::new();
    let finished = workspace.run_with_stdin(
        &["analyze", "-f", "-", "--format", "json"],
        b"etcdserver: leader changed",
    );
    assert_eq!(
        (finished.status, finished.report().alarms().count()),
        (1, 1)
    );
    assert!(finished.stderr.contains("ALARM"), "{finished:?}");
}

#[test]
fn text_from_the_log_cannot_act_on_the_terminal() {
    for format in ["text", "jsonl"] {
        let workspace = Workspace::new();
        let mut running = follow(&workspace, &["-", "--format", format]);
        running.feed(down("a\u{7}b\u{202e}c\u{9b}d"));
        running.wait_for("does not answer");
        assert!(
            !running.stdout().contains(['\u{7}', '\u{202e}', '\u{9b}']),
            "{:?}",
            running.stdout()
        );
    }
}

#[test]
fn a_growing_file_is_read_a_whole_line_at_a_time() {
    let workspace = Workspace::new();
    let second = down("b");
    let (start, rest) = second.split_at(second.len() - 6);
    workspace.write("node.log", down("a") + start);
    let mut running = follow(&workspace, &["node.log"]);
    wait_for_alarm(&mut running, "a");
    append(&workspace.path("node.log"), rest);
    wait_for_alarm(&mut running, "b");
    // Written just before Ctrl-C, and never finished.
    append(&workspace.path("node.log"), down("c").trim_end());
    assert_eq!(
        interrupt(&workspace, &mut running),
        ["a node.log:1", "b node.log:2", "c node.log:3"]
    );
    assert!(
        running.stdout().contains("\n\nRoot cause"),
        "{}",
        running.stdout()
    );
}

#[test]
fn a_folder_gains_files_folders_and_archives() {
    let workspace = Workspace::new();
    workspace
        .write("logs/node", down("a"))
        .write("logs/empty.log", "");
    let mut running = follow(&workspace, &["logs"]);
    wait_for_alarm(&mut running, "a");
    workspace
        .write("logs/node-2", down("b"))
        .write("logs/new/node.log", down("c"))
        .write("logs/empty.log", down("d"));
    workspace.write("logs/old.gz", gzip(down("e").as_bytes()));
    for server in ["b", "c", "d", "e"] {
        wait_for_alarm(&mut running, server);
    }
    fs::remove_dir_all(workspace.path("logs/new")).unwrap();
    workspace.write("logs/last.gz", gzip(down("f").as_bytes()));
    let servers: String = interrupt(&workspace, &mut running)
        .iter()
        .map(|found| &found[..1])
        .collect();
    assert_eq!(servers, "abcdef");
}

#[test]
fn rotation_by_renaming_loses_no_line_and_repeats_none() {
    for input in ["logs", "logs/node.log"] {
        let workspace = Workspace::new();
        let rename =
            |from: &str, to: &str| fs::rename(workspace.path(from), workspace.path(to)).unwrap();
        workspace
            .write("logs/node.log", down("a"))
            .write("logs/node.log.1", "older lines\n");
        let mut running = follow(&workspace, &[input]);
        wait_for_alarm(&mut running, "a");

        rename("logs/node.log.1", "logs/node.log.2");
        rename("logs/node.log", "logs/node.log.1");
        workspace.write("logs/node.log", "");
        append(&workspace.path("logs/node.log.1"), down("b"));
        wait_for_alarm(&mut running, "b");
        append(&workspace.path("logs/node.log"), down("c"));
        wait_for_alarm(&mut running, "c");

        // As etcd names them, and then compresses them.
        rename("logs/node.log", "logs/node-2024-03-04T08-15-00.000.log");
        workspace.write("logs/node.log", down("d"));
        wait_for_alarm(&mut running, "d");
        workspace.write(
            "logs/node-2024-03-04T08-15-00.000.log.gz",
            gzip(down("c").as_bytes()),
        );
        let expected = [
            "a logs/node.log:1",
            "b logs/node.log:2",
            "c logs/node.log:1",
            "d logs/node.log:1",
        ];
        assert_eq!(interrupt(&workspace, &mut running), expected);
    }
}

#[test]
fn rotation_by_copying_and_truncating_loses_no_line_and_repeats_none() {
    for input in ["logs", "logs/node.log"] {
        let workspace = Workspace::new();
        workspace.write("logs/node.log", down("a"));
        let mut running = follow(&workspace, &[input]);
        wait_for_alarm(&mut running, "a");
        // The copy has a line that came after the last look. The file grows past its old size before the next.
        workspace.write("logs/node.log.1", down("a") + &down("b"));
        workspace.write("logs/node.log", down("c") + &down("d"));
        wait_for_alarm(&mut running, "d");
        let expected = [
            "a logs/node.log:1",
            "b logs/node.log.1:2",
            "c logs/node.log:1",
            "d logs/node.log:2",
        ];
        assert_eq!(interrupt(&workspace, &mut running), expected);
    }
}

#[test]
fn truncation_keeps_what_was_found() {
    let workspace = Workspace::new();
    let mut writer = File::create(workspace.path("node.log")).unwrap();
    writer.write_all(down("a").as_bytes()).unwrap();
    let mut running = follow(&workspace, &["node.log"]);
    wait_for_alarm(&mut running, "a");
    // This writer does not append, so it goes on after a hole.
    writer.set_len(0).unwrap();
    writer.write_all(down("b").as_bytes()).unwrap();
    wait_for_alarm(&mut running, "b");
    writer.set_len(0).unwrap();
    assert_eq!(
        interrupt(&workspace, &mut running),
        ["a node.log:1", "b node.log:1"]
    );
}

#[test]
fn it_ends_when_nobody_reads_on() {
    let workspace = Workspace::new();
    let mut running = Running::start_with(&mut command(&workspace, &["-"]), |_| Stdio::piped());
    running.feed(down("a"));
    let mut first = String::new();
    BufReader::new(running.child.stdout.take().unwrap())
        .read_line(&mut first)
        .unwrap();
    assert!(first.contains("ALARM"), "{first}");
    // Until it notices: another test's fork may hold the pipe for a moment.
    let mut second = 0;
    running.wait_until("exit", |running| {
        second += 1;
        drop(
            running
                .child
                .stdin
                .as_mut()
                .unwrap()
                .write_all(down(&format!("s{}", second / 100)).as_bytes()),
        );
        running.status().is_some()
    });
    assert_eq!((running.wait(), running.stderr()), (Some(1), String::new()));
}

#[test]
fn a_second_ctrl_c_gives_up_on_the_report() {
    let workspace = Workspace::new();
    workspace.write("logs/a.log", down("a"));
    let mut running = follow(&workspace, &["logs"]);
    wait_for_alarm(&mut running, "a");
    write_endless(&workspace.path("endless"));
    fs::rename(workspace.path("endless"), workspace.path("logs/b.log")).unwrap();
    running.wait_until("exit", |running| {
        running.status().is_some() || {
            running.signal(Signal::INT);
            false
        }
    });
    assert_eq!(running.wait(), Some(2));
    assert!(
        running
            .stderr()
            .contains("interrupted before the report was ready"),
        "{}",
        running.stderr()
    );
}

#[test]
fn missing_or_empty_input_is_never_called_healthy() {
    let workspace = Workspace::new();
    for (input, cause) in [
        ("absent.log", "cannot read absent.log"),
        ("-", "nothing to analyze"),
    ] {
        let finished = workspace.run(&["analyze", "--follow", input]);
        assert!(
            finished.status == 2 && finished.stderr.contains(cause),
            "{finished:?}"
        );
    }
    let early = workspace.run_with_stdin(
        &["analyze", "-f", "-", "--since", "2099-01-01"],
        b"2024-03-08T10:00:00Z a\n",
    );
    assert!(
        early.status == 2 && early.stderr.contains("between --since and --until"),
        "{early:?}"
    );
}

#[test]
fn following_finds_what_analyzing_does() {
    let gist = |report: &Report| {
        let claimed = report
            .findings
            .iter()
            .filter(|finding| finding.is_claimed());
        let mut gist: Vec<_> = claimed
            .map(|it| {
                (
                    it.id.clone(),
                    it.rule.clone(),
                    it.count,
                    it.state == State::Ongoing,
                    it.caused_by.clone(),
                )
            })
            .collect();
        gist.sort();
        (gist, report.root_causes.clone())
    };
    for case in [
        "leader-changed",
        "nodeip",
        "request-timed-out",
        "single-node-etcd",
        "sysusers-ovs",
    ] {
        let (workspace, folder) = (Workspace::new(), repository("examples/evidence").join(case));
        let mut running = follow(&workspace, &[folder.to_str().unwrap()]);
        running.wait_for("ALARM");
        assert_eq!(running.stop(Signal::INT), Some(1));
        let followed = Report::from_json(&workspace.read("final.json")).unwrap();
        assert_eq!(
            gist(&followed),
            gist(&workspace.analyze(&[folder.to_str().unwrap()])),
            "{case}"
        );
    }
}
