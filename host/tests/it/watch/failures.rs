//! Kills, signals, and what cannot be read or written.

use std::fs;

use super::*;
use crate::common::alarms;
use crate::common::live::{Signal, write_endless};

#[test]
fn after_kills_and_restarts_every_entry_has_exactly_one_whole_report() {
    let workspace = workspace();
    let names: Vec<String> = (0..80)
        .map(|number| format!("run-{number:02}.log"))
        .collect();
    for name in &names {
        workspace.write(&format!("inbox/{name}"), FAULT);
    }
    let assert_whole = || {
        for file in files(&workspace, "out")
            .iter()
            .filter(|file| file.starts_with("run-"))
        {
            match file.strip_suffix(".json") {
                Some(entry) => assert_eq!(alarms(&report(&workspace, entry)), [FAULT_RULE]),
                None => assert!(
                    workspace
                        .read(&format!("out/{file}"))
                        .trim_end()
                        .ends_with("</html>"),
                    "{file}"
                ),
            }
        }
    };
    let mut told = Vec::new();
    for changed in &names[..6] {
        // So that there is work even if a fast machine has finished all the others.
        workspace.write(&format!("inbox/{changed}"), FAULT.repeat(2));
        told.retain(|name| name != changed);
        let mut running = start(&workspace, &[]);
        running.wait_until("line", |running| !running.stdout().is_empty());
        assert_eq!(running.stop(Signal::KILL), None);
        told.extend(announced(&running));
        assert_whole();
    }
    // What a kill in the middle of a write leaves.
    workspace.write("out/.whydown-k1LLed.tmp", "{\"schema\":");
    let mut last = start(&workspace, &["--once"]);
    assert_eq!(last.wait(), Some(0));
    told.extend(announced(&last));

    assert_whole();
    assert_eq!(files(&workspace, "out"), output_of(&names));
    assert_eq!(index(&workspace)["groups"][0]["count"], names.len());
    assert_eq!(
        BTreeSet::from_iter(&told).len(),
        told.len(),
        "finished entries were done again: {told:?}"
    );
}

#[test]
fn a_damaged_or_missing_report_is_made_again() {
    let workspace = workspace();
    workspace
        .write("inbox/a.log", FAULT)
        .write("inbox/b.log", FAULT)
        .write("inbox/c.log", FAULT);
    assert_eq!(start(&workspace, &["--once"]).wait(), Some(0));
    workspace.write("out/a.log.json", &workspace.read("out/a.log.json")[..400]);
    fs::remove_file(workspace.path("out/b.log.html")).unwrap();
    let mut again = start(&workspace, &["--once"]);
    assert_eq!(again.wait(), Some(0));
    assert_eq!(announced(&again), ["a.log", "b.log"]);
}

#[test]
fn a_signal_stops_it_cleanly_when_idle_and_in_an_analysis() {
    for signal in [Signal::INT, Signal::TERM] {
        let workspace = workspace();
        assert_eq!(watch(&workspace, &[]).stop(signal), Some(0));

        workspace.write("inbox/a.log", FAULT);
        write_endless(&workspace.path("inbox/b.log"));
        let mut running = watch(&workspace, &[]);
        running.wait_for("a.log: ");
        assert_eq!(running.stop(signal), Some(0));
        assert_eq!(files(&workspace, "out"), output_of(&["a.log"]));
        assert_eq!(index(&workspace)["cases"][0]["name"], "a.log");
    }
}

#[test]
fn a_report_that_cannot_be_written_is_retried_and_stops_no_other() {
    let workspace = workspace();
    // Unlike permissions, a folder in the file's place stops root too.
    fs::create_dir_all(workspace.path("out/a.log.json")).unwrap();
    workspace.write("inbox/a.log", FAULT);
    let mut running = watch(&workspace, &[]);
    running.wait_for_stderr("cannot write out/a.log.json");
    drain(&workspace, &mut running, "marker");
    fs::remove_dir(workspace.path("out/a.log.json")).unwrap();
    running.wait_for("a.log: cause not determined");
    assert_eq!(running.stderr().matches("cannot write").count(), 1);
}

#[test]
fn an_output_folder_that_is_lost_is_filled_again() {
    let workspace = workspace();
    workspace.write("inbox/a.log", FAULT);
    let mut running = watch(&workspace, &["--poll"]);
    running.wait_until("index", |_| {
        fs::read_to_string(workspace.path("out/index.json"))
            .is_ok_and(|index| index.contains("a.log"))
    });
    fs::rename(workspace.path("out"), workspace.path("lost")).unwrap();
    running.wait_until("second report", |running| announced(running).len() == 2);
    assert_eq!(running.stop(Signal::TERM), Some(0));
    assert_eq!(files(&workspace, "out"), output_of(&["a.log"]));
}

#[test]
fn an_unreadable_entry_is_reported_and_stops_no_other() {
    let workspace = workspace();
    workspace.write("inbox/case", FAULT);
    let mut running = watch(&workspace, &[]);
    running.wait_for("case: cause not determined");
    workspace.write("inbox/case", b"%PDF-1.7\n");
    running.wait_until("line", |running| running.stdout().contains("a PDF"));
    drain(&workspace, &mut running, "marker");
    let failed = report(&workspace, "case");
    assert!(!failed.complete && failed.findings.is_empty(), "{failed:?}");
    assert_eq!(running.stop(Signal::TERM), Some(0));
    assert_eq!(index(&workspace)["cases"][0]["status"], "unreadable");

    let mut again = start(&workspace, &["--once"]);
    assert_eq!((again.wait(), again.stdout()), (Some(0), String::new()));
}

#[test]
fn an_entry_with_a_part_that_the_system_refuses_is_not_finished() {
    let workspace = workspace();
    // A path that is too long is refused to root too.
    workspace.write("deep/etcd.log", FAULT);
    for _ in 0..20 {
        fs::create_dir(workspace.path("outer")).unwrap();
        fs::rename(
            workspace.path("deep"),
            workspace.path("outer").join("x".repeat(250)),
        )
        .unwrap();
        fs::rename(workspace.path("outer"), workspace.path("deep")).unwrap();
    }
    workspace.write("inbox/case/api.log", FAULT);
    fs::rename(workspace.path("deep"), workspace.path("inbox/case/deep")).unwrap();
    for lines in [1, 0] {
        let mut running = start(&workspace, &["--once"]);
        assert_eq!(running.wait(), Some(3));
        assert!(
            running.stderr().contains("it will be tried again"),
            "{}",
            running.stderr()
        );
        assert_eq!(
            running
                .stdout()
                .matches(&format!("[{FAULT_RULE}] (incomplete)"))
                .count(),
            lines
        );
    }
    fs::remove_file(workspace.path("inbox/case/api.log")).unwrap();
    assert_eq!(start(&workspace, &["--once"]).wait(), Some(3));
}

#[test]
fn an_entry_that_kills_the_watcher_twice_is_set_aside() {
    let workspace = workspace();
    write_endless(&workspace.path("inbox/a.log"));
    workspace.write("inbox/b.log", FAULT);
    for count in 1..=2 {
        let mut running = start(&workspace, &[]);
        running.wait_until("attempt", |_| {
            let attempt = fs::read_to_string(workspace.path("out/.whydown/attempt"));
            attempt.is_ok_and(|it| it.ends_with(&format!(":{count}}}")))
        });
        assert_eq!(running.stop(Signal::KILL), None);
    }
    let run = once(&workspace, &[]);
    assert!(
        run.stdout
            .contains("a.log: nothing to analyze: whydown was killed 2 times"),
        "{run:#?}"
    );
    assert_eq!(alarms(&report(&workspace, "b.log")), [FAULT_RULE]);
}

#[test]
fn an_entry_past_a_limit_is_refused_by_name_and_stops_no_other() {
    let workspace = workspace();
    let mut archive = tar::Builder::new(Vec::new());
    for _ in 0..50 {
        let mut header = tar::Header::new_gnu();
        header.set_size(CALM.len() as u64);
        archive
            .append_data(&mut header, "a.log", CALM.as_bytes())
            .unwrap();
    }
    workspace
        .write("inbox/a.tar", archive.into_inner().unwrap())
        .write("inbox/b.log", FAULT);
    let run = once(&workspace, &["--max-files", "10"]);
    assert!(run.stdout.contains("a.tar: no alarm, but incomplete"));
    assert!(run.stdout.contains("--max-files"), "{run:#?}");
    assert_eq!(alarms(&report(&workspace, "b.log")), [FAULT_RULE]);
}

#[test]
fn a_watched_folder_that_is_replaced_is_watched_again() {
    let workspace = workspace();
    let mut running = watch(&workspace, &[]);
    fs::remove_dir(workspace.path("inbox")).unwrap();
    drain(&workspace, &mut running, "first");
    fs::rename(workspace.path("inbox"), workspace.path("old")).unwrap();
    drain(&workspace, &mut running, "second");
    // Only a new subscription shows here: the rescans would find the entries too, half a minute later.
    #[cfg(target_os = "linux")]
    running.wait_until("subscription", |running| {
        let inode =
            std::os::unix::fs::MetadataExt::ino(&workspace.path("inbox").metadata().unwrap());
        let descriptors = fs::read_dir(format!("/proc/{}/fdinfo", running.child.id())).unwrap();
        let mut notes = descriptors
            .flatten()
            .flat_map(|it| fs::read_to_string(it.path()));
        notes.any(|note| note.contains("inotify wd:") && note.contains(&format!(" ino:{inode:x} ")))
    });
}

#[test]
fn a_wrong_folder_is_refused_at_the_start() {
    let workspace = workspace();
    workspace.write("file", "");
    let _first = watch(&workspace, &[]);
    for (folder, out, cause) in [
        ("absent", "other", "cannot watch absent"),
        ("file", "other", "cannot watch file"),
        ("inbox", "inbox", "must not be the watched folder"),
        ("inbox", "file", "cannot use file for reports"),
        ("inbox", "out", "another `whydown watch` is writing"),
    ] {
        let finished = workspace.run(&["watch", folder, "--out", out, "--once"]);
        assert!(
            finished.status == 2 && finished.stderr.contains(cause),
            "{finished:?}"
        );
    }
}
