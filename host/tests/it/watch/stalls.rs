//! Uploads that stop half way, and entries that never stop.

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, Instant};

use super::*;
use crate::common::live::{append, gzip};

const HOOK: [&str; 2] = ["--exec", "./hook"];

fn workspace_with_hook() -> Workspace {
    let workspace = workspace();
    write_script(&workspace, r#"basename "$1" .json >> calls"#);
    workspace.write("calls", "");
    workspace
}

/// Calm for long, and then at fault.
fn evidence() -> String {
    CALM.repeat(2000) + FAULT
}

fn tar() -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in [("a.log", CALM.into()), ("b.log", evidence())] {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive
            .append_data(&mut header, name, text.as_bytes())
            .unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip() -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive
        .start_file("a.log", zip::write::SimpleFileOptions::default())
        .unwrap();
    archive.write_all(evidence().as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn no_stalled_upload_is_healthy_or_told_of_and_each_is_when_it_ends() {
    let half = |whole: Vec<u8>| (whole.len() / 2 + 1, whole);
    let uploads = [
        ("a.tar.gz", half(gzip(&tar()))),
        ("b.tar", half(tar())),
        ("between-members.tar", (1024, tar())),
        ("c.zip", half(zip())),
        (
            "d.xz",
            half(liblzma::encode_all(evidence().as_bytes(), 0).unwrap()),
        ),
        ("empty.log", (0, evidence().into())),
        ("folder/b.gz", half(gzip(evidence().as_bytes()))),
        ("header.gz", (6, gzip(evidence().as_bytes()))),
        ("logs/b.log", (CALM.len() * 3 + 40, evidence().into())),
        ("mid-line.log", (CALM.len() * 3 + 40, evidence().into())),
    ];
    let workspace = workspace_with_hook();
    workspace
        .write("inbox/folder/a.log", CALM)
        .write("inbox/logs/a.log", CALM);
    workspace.write("inbox/partial/a.log", CALM);
    workspace.write("inbox/partial/.b.log.Xk3b9Q", CALM);
    workspace
        .write("inbox/beside.log", CALM)
        .write("inbox/beside.log.aria2", "x");
    fs::create_dir(workspace.path("inbox/void")).unwrap();
    for (name, (cut, whole)) in &uploads {
        workspace.write(&format!("inbox/{name}"), &whole[..*cut]);
    }
    let stalled = once(&workspace, &HOOK);
    let cases = index(&workspace)["cases"].as_array().unwrap().clone();
    assert_eq!(
        (stalled.status, cases.len()),
        (3, uploads.len() + 3),
        "{stalled:#?}"
    );
    assert_eq!(workspace.read("calls"), "");
    for case in &cases {
        assert!(
            case["status"] != "healthy" && case["complete"] == false,
            "{case}"
        );
    }
    assert_eq!(
        once(&workspace, &HOOK).stdout,
        "",
        "they were analyzed again"
    );

    for (name, (cut, whole)) in &uploads {
        append(&workspace.path(&format!("inbox/{name}")), &whole[*cut..]);
    }
    let [from, to] = [".b.log.Xk3b9Q", "b.log"].map(|it| workspace.path("inbox/partial").join(it));
    fs::rename(from, to).unwrap();
    fs::remove_file(workspace.path("inbox/beside.log.aria2")).unwrap();
    workspace.write("inbox/void/a.log", CALM);
    let ended = once(&workspace, &HOOK);
    assert_eq!(ended.status, 0, "{ended:#?}");
    assert_eq!(ended.stdout.matches(FAULT_RULE).count(), uploads.len());
    assert_eq!(workspace.read("calls").lines().count(), cases.len());
    assert_eq!(
        index(&workspace)["cases"].as_array().unwrap().len(),
        cases.len()
    );
}

#[test]
fn a_file_that_was_given_its_size_first_is_not_whole() {
    let workspace = workspace_with_hook();
    let mut unfilled = tar();
    unfilled[1024..].fill(0);
    workspace.write("inbox/a.tar", unfilled);
    assert_eq!(once(&workspace, &HOOK).status, 3);
    assert!(!report(&workspace, "a.tar").complete && workspace.read("calls").is_empty());
    workspace.write("inbox/a.tar", tar());
    assert_eq!(once(&workspace, &HOOK).status, 0);
    assert_eq!(files(&workspace, "out"), output_of(&["a.tar"]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_is_not_whole_while_it_is_open_for_writing() {
    for name in ["a.log", "case/a.log"] {
        let workspace = workspace_with_hook();
        workspace.write(&format!("inbox/{name}"), CALM);
        let path = workspace.path("inbox").join(name);
        let writer = File::options().append(true).open(&path).unwrap();
        let _reader = File::open(&path).unwrap();
        let mut running = watch(&workspace, &HOOK);
        running.wait_for(&format!("{name} is still open for writing"));
        assert_eq!(workspace.read("calls"), "");
        drop(writer);
        running.wait_for(": no ongoing fault");
        assert_eq!(workspace.read("calls").lines().count(), 1);
    }
}

#[test]
fn patience_ends_a_doubt_and_never_a_certainty() {
    let workspace = workspace_with_hook();
    workspace
        .write("inbox/cut.gz", &gzip(evidence().as_bytes())[..500])
        .write("inbox/saved.log", CALM.trim_end())
        .write("inbox/pasted.txt", FAULT.trim_end())
        .write(
            "inbox/whole.json",
            r#"{"apiVersion":"v1","kind":"Node","metadata":{"name":"a"}}"#,
        );
    once(&workspace, &HOOK);
    assert_eq!(workspace.read("calls"), "pasted.txt\nwhole.json\n");
    for _ in 0..2 {
        once(&workspace, &["--exec", "./hook", "--patience", "0"]);
        assert_eq!(
            workspace.read("calls"),
            "pasted.txt\nwhole.json\nsaved.log\n"
        );
    }
    assert!(!report(&workspace, "saved.log").complete);
}

#[test]
fn a_folder_that_fills_with_pauses_is_given_longer() {
    let (workspace, pause) = (workspace(), Duration::from_millis(500));
    workspace.write("inbox/case/a.log", CALM);
    std::thread::sleep(pause);
    let last_write = Instant::now();
    workspace.write("inbox/case/b.log", CALM);
    assert_eq!(once(&workspace, &[]).status, 0);
    assert!(last_write.elapsed() > pause * 2);
}

#[test]
fn once_leaves_an_entry_that_keeps_changing_for_the_next_run() {
    let workspace = workspace();
    workspace
        .write("inbox/done.log", FAULT)
        .write("inbox/live.log", CALM);
    let mut running = start(&workspace, &["--once", "--settle", "2s"]);
    running.wait_until("exit", |running| {
        append(&workspace.path("inbox/live.log"), CALM);
        running.status().is_some()
    });
    assert_eq!(
        (running.wait(), announced(&running)),
        (Some(3), vec!["done.log".into()])
    );
    assert!(running.stderr().contains("live.log is still changing"));
}

#[test]
fn an_entry_that_keeps_changing_holds_up_no_other() {
    let workspace = workspace();
    let mut running = watch(&workspace, &[]);
    workspace.write("inbox/z.log", FAULT);
    running.wait_until("report", |running| {
        append(&workspace.path("inbox/live.log"), CALM);
        running.stdout().contains("z.log: ")
    });
}
