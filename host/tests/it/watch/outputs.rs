//! Report names, the lines that are printed, `--exec` and the index.

use std::fs;

use serde_json::json;

use super::*;
use crate::common::alarms;
use crate::common::live::{PACK, Signal, nfs};

#[test]
fn no_name_takes_the_place_of_the_index_or_is_too_long() {
    let workspace = workspace();
    let long = "é".repeat(127);
    workspace
        .write("inbox/index", FAULT)
        .write("inbox/index_", CALM)
        .write(&format!("inbox/{long}"), CALM);
    let mut running = start(&workspace, &["--once"]);
    assert_eq!(running.wait(), Some(0), "{}", running.stderr());
    assert_eq!(alarms(&report(&workspace, "index_")), [FAULT_RULE]);
    assert_eq!(
        report(&workspace, "index__").sources[0].path,
        "inbox/index_"
    );
    let shortened = index(&workspace)["cases"][2]["name"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(
        report(&workspace, &shortened).sources[0].path,
        format!("inbox/{long}")
    );
}

#[test]
fn exec_gets_one_whole_report_as_one_argument_with_no_shell() {
    let workspace = workspace();
    let names = [
        "$(touch injected); `touch injected`",
        "--help",
        "it's \"two\" words *",
        "two\nlines\x1b[2J",
    ];
    for name in names {
        workspace.write(&format!("inbox/{name}"), FAULT);
    }
    write_script(
        &workspace,
        r#"echo noise; grep -q client-errors "$1" && printf '%s\0' "$@" >> calls"#,
    );
    let mut running = start(&workspace, &["--once", "--exec", "./hook"]);
    assert_eq!(running.wait(), Some(0));
    let out = workspace.path("out").canonicalize().unwrap();
    let expected = names
        .map(|name| format!("{}/{name}.json\0", out.display()))
        .concat();
    assert_eq!(workspace.read("calls"), expected);
    assert!(!workspace.path("injected").exists());
    assert_eq!(running.stdout().lines().count(), names.len());
    assert!(!running.stdout().contains('\x1b'));
}

#[test]
fn a_program_that_fails_is_told_of_and_one_that_was_cut_off_runs_again() {
    let workspace = workspace();
    workspace.write("inbox/a.log", FAULT);
    write_script(&workspace, "echo started; exec sleep 600");
    let mut running = watch(&workspace, &["--exec", "./hook"]);
    running.wait_for_stderr("started");
    assert_eq!(running.stop(Signal::TERM), Some(0));

    let mut again = start(&workspace, &["--once", "--exec", "false"]);
    assert_eq!(again.wait(), Some(0));
    assert!(
        again.stderr().contains("false failed on out/a.log.json"),
        "{}",
        again.stderr()
    );
    assert_eq!(announced(&again), ["a.log"]);
}

#[test]
fn json_lines_and_the_index_group_cases_by_root_cause() {
    let workspace = workspace();
    workspace
        .write("storage.yaml", PACK)
        .write("inbox/calm", CALM)
        .write("inbox/etcd", FAULT)
        .write("inbox/void", "");
    for server in ["a", "b", "c"] {
        workspace.write(
            &format!("inbox/nfs {server}"),
            nfs(0, server, "not responding"),
        );
    }
    let mut running = start(
        &workspace,
        &[
            "--once",
            "--format",
            "json",
            "--plugins",
            "storage.yaml",
            "--patience",
            "0",
        ],
    );
    assert_eq!(running.wait(), Some(0));

    let (lines, index) = (running.json_lines(), index(&workspace));
    let expected = json!({
        "name": "nfs a",
        "status": "diagnosed",
        "verdict": "fault",
        "severity": "warning",
        "rule": "storage/nfs-timeout",
        "title": "The NFS server a does not answer",
        "confidence": "confirmed",
        "alarms": 1,
        "complete": true,
        "skipped": 0,
        "accepted": 0,
        "date": lines[2]["date"],
        "period": lines[2]["period"],
        "cluster": null,
        "cluster_id": null,
        "distribution": null,
        "version": null,
        "html": "nfs%20a.html",
        "json": "nfs%20a.json",
        "report": "out/nfs a.json",
    });
    assert_eq!((lines.len(), &lines[2]), (6, &expected));
    for (mut line, case) in lines.into_iter().zip(index["cases"].as_array().unwrap()) {
        line.as_object_mut().unwrap().remove("report");
        assert_eq!(&line, case);
    }
    let groups = json!([
        {"status": "diagnosed", "rule": "storage/nfs-timeout", "count": 3, "cases": ["nfs a", "nfs b", "nfs c"]},
        {"status": "undetermined", "rule": FAULT_RULE, "count": 1, "cases": ["etcd"]},
        {"status": "unreadable", "rule": null, "count": 1, "cases": ["void"]},
        {"status": "healthy", "rule": null, "count": 1, "cases": ["calm"]},
    ]);
    assert_eq!(index["groups"], groups);
    assert!(workspace.read("out/index.html").contains("nfs%20a.html"));
}

#[test]
fn only_a_clear_verdict_is_healthy_and_no_page_shows_the_users_folders() {
    let workspace = workspace();
    let lead = "2024-05-06 10:00:07.000000 I | raft: a1a1a1a1a1a1a1a1 no leader at term 7; dropping proposal\n";
    workspace
        .write("inbox/calm", CALM)
        .write("inbox/cut/a.log", CALM.trim_end())
        .write("inbox/fault/node/a.log", FAULT)
        .write("inbox/lead", lead)
        .write(
            "inbox/page.tar.gz",
            "<html><body><h1>502 Bad Gateway</h1></body></html>\n",
        )
        .write("inbox/prose", "any update?\n")
        .write("inbox/void/empty.log", "");
    let inbox = workspace.path("inbox").display().to_string();
    workspace.run(&[
        "watch", &inbox, "--out", "out", "--once", "--settle", "10ms",
    ]);
    let index = index(&workspace);
    let status = |at: usize| index["cases"][at]["status"].as_str().unwrap();
    assert_eq!(
        [0, 1, 2, 3, 5, 6].map(status),
        [
            "healthy",
            "incomplete",
            "undetermined",
            "inconclusive",
            "inconclusive",
            "unreadable"
        ]
    );
    assert_ne!(status(4), "healthy");
    assert_eq!(
        workspace
            .read("out/index.html")
            .matches(r#"<tr class="healthy""#)
            .count(),
        1
    );
    for page in files(&workspace, "out")
        .iter()
        .filter(|it| it.ends_with(".html"))
    {
        let page = workspace
            .read(&format!("out/{page}"))
            .replace("&#x2f;", "/");
        assert_eq!(page.lines().find(|line| line.contains(&inbox)), None);
    }
    assert!(!index.to_string().contains(&inbox));
}

#[test]
fn a_case_stays_in_the_index_until_its_report_is_deleted() {
    let workspace = workspace();
    workspace.write("inbox/old.log", FAULT);
    assert_eq!(start(&workspace, &["--once"]).wait(), Some(0));
    fs::remove_file(workspace.path("inbox/old.log")).unwrap();
    let mut running = watch(&workspace, &["--poll"]);
    drain(&workspace, &mut running, "marker");
    running.wait_until("both cases", |_| {
        index(&workspace)["cases"][1]["name"] == "old.log"
    });
    fs::remove_file(workspace.path("out/old.log.json")).unwrap();
    running.wait_until("one case", |_| index(&workspace)["cases"][1].is_null());
}
