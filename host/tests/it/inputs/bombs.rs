//! Small files that would take all memory or time are refused by name, and their neighbours are read.

use super::packing::{bzip2, gzip, tar, zip};
use super::{FAULT, assert_problem, faults};
use crate::common::Workspace;

#[track_caller]
fn assert_refused(content: &[u8], source: &str, words: &str) {
    let space = Workspace::new();
    let report = space
        .write("bomb", content)
        .write("other.log", FAULT)
        .analyze(&["."]);
    assert_problem(&report, source, words);
    assert_eq!(
        (faults(&report), report.problems[0].kind),
        (1, whydown::report::ProblemKind::Limit)
    );
}

#[test]
fn countless_members_are_refused_once_for_the_whole_file() {
    let member = &tar(&[("a.log", Vec::new())])[..512];
    assert_refused(
        &gzip(&member.repeat(2000)).repeat(1000),
        "bomb",
        "far more files",
    );
    let names = Vec::from_iter((0..16).map(|index| format!("{index}/")));
    let layer = |inner: Vec<u8>, _| {
        let members = names
            .iter()
            .map(|name| (name.trim_end_matches('/'), inner.clone()));
        zip(&Vec::from_iter(members))
    };
    let folders = zip(&Vec::from_iter(
        names.iter().map(|name| (name.as_str(), Vec::new())),
    ));
    assert_refused(&(0..5).fold(folders, layer), "bomb", "far more files");
}

#[test]
fn a_name_that_no_file_has_is_refused_and_shown_cut() {
    let named = |length| gzip(&tar(&[(&"a".repeat(length), b"quiet\n".to_vec())]));
    assert_refused(
        &named(5000),
        &format!("bomb!/{}...", "a".repeat(100)),
        "longer than 4096 bytes",
    );
    assert_refused(&named(2 << 20), "bomb", "name and attributes");
}

#[test]
fn very_short_lines_are_refused_long_before_the_usual_allowance() {
    let space = Workspace::new();
    space.write("bomb", bzip2(&b"a\n".repeat(1 << 19)).repeat(600));
    let report = space.analyze(&["bomb"]);
    assert_problem(&report, "bomb", "--max-expansion");
    assert!(report.sources[0].bytes < 16 << 20);
}

#[test]
fn the_number_of_files_is_limited_and_the_flag_raises_it() {
    let files = ["a", "b", "c"].map(|name| (name, FAULT.as_bytes().to_vec()));
    let space = Workspace::new();
    space.write("in.tar", tar(&files));
    for (name, content) in &files {
        space.write(&format!("in/{name}"), content);
    }
    for input in ["in", "in.tar"] {
        let report = space.analyze(&[input, "--max-files", "2"]);
        assert_problem(&report, input, "raise --max-files");
        assert_eq!(report.sources.len(), 2);
        assert!(space.analyze(&[input, "--max-files", "3"]).complete);
    }
}
