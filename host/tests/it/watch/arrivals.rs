//! The ways in which entries come and change.

use std::fs;
use std::time::{Duration, Instant};

use super::*;
use crate::common::alarms;
use crate::common::live::{Signal, append, gzip};

#[test]
fn a_slow_copy_is_analyzed_once_it_is_whole() {
    let workspace = workspace();
    let mut running = watch(&workspace, &["--settle", "1s"]);
    let archive = gzip(format!("{}{FAULT}", CALM.repeat(500)).as_bytes());
    let (mut previous, mut longest_pause) = (Instant::now(), Duration::ZERO);
    for piece in archive.chunks(archive.len() / 40) {
        let began = Instant::now();
        append(&workspace.path("inbox/case.gz"), piece);
        longest_pause = longest_pause.max(std::mem::replace(&mut previous, began).elapsed());
        std::thread::sleep(Duration::from_millis(50));
    }
    running.wait_until("whole report", |running| {
        running.stdout().contains(FAULT_RULE)
    });
    drain(&workspace, &mut running, "marker");
    assert_eq!(
        report(&workspace, "case.gz"),
        workspace.analyze(&["inbox/case.gz", "-o", "page.html"])
    );
    // On a busy machine the copy may really have stalled.
    if longest_pause < Duration::from_secs(1) {
        assert_eq!(announced(&running), ["case.gz", "marker"]);
    }
}

#[test]
fn the_report_on_a_stalled_upload_is_replaced() {
    let workspace = workspace();
    let mut running = watch(&workspace, &[]);
    let archive = gzip(format!("{}{FAULT}", CALM.repeat(500)).as_bytes());
    let (first, second) = archive.split_at(archive.len() / 2);
    append(&workspace.path("inbox/case.gz"), first);
    running.wait_for("case.gz: no alarm, but incomplete");
    append(&workspace.path("inbox/case.gz"), second);
    running.wait_for(FAULT_RULE);
    assert!(report(&workspace, "case.gz").complete);
}

#[test]
fn temporary_names_wait_until_they_are_renamed_into_place() {
    let workspace = workspace();
    let mut running = watch(&workspace, &[]);
    for name in [
        "inbox/a.log.part",
        "inbox/b.tmp/etcd.log",
        "inbox/.c.log.Xk3b9Q",
        "outside/etcd.log",
    ] {
        workspace.write(name, FAULT);
    }
    drain(&workspace, &mut running, "marker");
    assert_eq!(announced(&running), ["marker"]);
    for (from, to) in [
        ("inbox/a.log.part", "a.log"),
        ("inbox/b.tmp", "b"),
        ("inbox/.c.log.Xk3b9Q", "c.log"),
        ("outside", "d"),
    ] {
        fs::rename(workspace.path(from), workspace.path("inbox").join(to)).unwrap();
        running.wait_for(&format!("{to}: cause not determined"));
        assert_eq!(alarms(&report(&workspace, to)), [FAULT_RULE]);
    }
    assert_eq!(running.stop(Signal::TERM), Some(0));
    assert_eq!(
        files(&workspace, "out"),
        output_of(&["marker", "a.log", "b", "c.log", "d"])
    );
}

fn changes_are_analyzed_again(arguments: &[&str]) {
    let workspace = workspace();
    workspace
        .write("inbox/case/node/etcd.log", CALM)
        .write("inbox/one.log", FAULT);
    let mut running = watch(&workspace, arguments);
    running.wait_for("case: no ongoing fault");
    running.wait_for("one.log: cause not determined");

    append(&workspace.path("inbox/case/node/etcd.log"), FAULT);
    running.wait_for("case: cause not determined");

    // As `rsync --times` would: the same size and the same modification time.
    let modified = workspace
        .path("inbox/one.log")
        .metadata()
        .unwrap()
        .modified()
        .unwrap();
    workspace.write(
        "replacement",
        format!("{:1$}\n", &CALM[..38], FAULT.len() - 1),
    );
    fs::File::options()
        .write(true)
        .open(workspace.path("replacement"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    fs::rename(
        workspace.path("replacement"),
        workspace.path("inbox/one.log"),
    )
    .unwrap();
    running.wait_for("one.log: no ongoing fault");
    assert_eq!(report(&workspace, "one.log").alarms().count(), 0);
    assert_eq!(announced(&running).len(), 4);
}

#[test]
fn a_changed_or_replaced_entry_is_analyzed_again() {
    changes_are_analyzed_again(&[]);
}

#[test]
fn polling_sees_the_same_changes() {
    changes_are_analyzed_again(&["--poll"]);
}

#[test]
fn each_of_a_burst_of_500_is_reported_once() {
    let workspace = workspace();
    let mut running = watch(&workspace, &[]);
    let names: Vec<String> = (0..500)
        .map(|number| format!("run-{number:03}.log"))
        .collect();
    for (number, name) in names.iter().enumerate() {
        workspace.write("staged", if number % 5 == 0 { FAULT } else { CALM });
        fs::rename(workspace.path("staged"), workspace.path("inbox").join(name)).unwrap();
    }
    for done in (50..=500).step_by(50) {
        running.wait_until("progress", |running| announced(running).len() >= done);
    }
    assert_eq!(running.stop(Signal::INT), Some(0));
    let mut told = announced(&running);
    told.sort();
    assert_eq!(told, names);
    assert_eq!(files(&workspace, "out"), output_of(&names));
    let groups = &index(&workspace)["groups"];
    assert_eq!([&groups[0]["count"], &groups[1]["count"]], [100, 400]);
}

#[test]
fn once_does_what_is_new_and_leaves_the_input_alone() {
    let workspace = workspace();
    workspace
        .write("inbox/a.log", FAULT)
        .write("inbox/b/etcd.log", CALM);
    let once = || {
        let mut running = start(&workspace, &["--once"]);
        assert_eq!(running.wait(), Some(0), "{}", running.stderr());
        announced(&running)
    };
    let modified = || {
        workspace
            .path("inbox/a.log")
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = modified();
    assert_eq!(once(), ["a.log", "b"]);
    assert_eq!(once(), [""; 0]);
    workspace.write("inbox/c.log", CALM);
    assert_eq!(once(), ["c.log"]);
    assert_eq!(index(&workspace)["cases"].as_array().unwrap().len(), 3);
    assert_eq!(
        Vec::from_iter(files(&workspace, "inbox")),
        ["a.log", "b", "c.log"]
    );
    assert_eq!(
        (workspace.read("inbox/a.log").as_str(), modified()),
        (FAULT, before)
    );
}

#[test]
fn reports_inside_the_folder_cause_no_loop() {
    let workspace = workspace();
    workspace.write("inbox/case/etcd.log", FAULT);
    std::os::unix::fs::symlink("../reports/index.json", workspace.path("inbox/case/latest"))
        .unwrap();
    let mut running = watch(&workspace, &["--out", "inbox/reports"]);
    running.wait_until("index", |_| {
        fs::read_to_string(workspace.path("inbox/reports/index.json"))
            .is_ok_and(|index| index.contains(FAULT_RULE))
    });
    drain(&workspace, &mut running, "marker");
    assert_eq!(running.stop(Signal::TERM), Some(0));
    assert_eq!(announced(&running), ["case", "marker"]);

    let mut again = start(&workspace, &["--out", "inbox/reports", "--once"]);
    assert_eq!((again.wait(), again.stdout()), (Some(0), String::new()));
}

#[test]
fn a_link_is_refused_by_name() {
    let workspace = workspace();
    workspace.write("private.log", FAULT);
    std::os::unix::fs::symlink("../private.log", workspace.path("inbox/link")).unwrap();
    let mut running = start(&workspace, &["--once"]);
    assert_eq!(running.wait(), Some(0));
    assert!(
        running.stderr().contains("inbox/link is a link"),
        "{}",
        running.stderr()
    );
    assert_eq!(files(&workspace, "out"), output_of(&[""; 0]));
}
