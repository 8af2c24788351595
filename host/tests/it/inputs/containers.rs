use super::packing::{bzip2, gzip, streamed_zip, tar, xz, zip, zstd};
use super::{FAULT, faults, findings, showcase};
use crate::common::Workspace;

#[test]
fn packing_threads_and_selection_change_no_finding() {
    let mut files = showcase();
    // Large enough to span several windows, and to be handed between threads in chunks.
    let filler = "I0308 14:14:01.000000       1 sync.go:9] nothing of note\n".repeat(12_000);
    files.push(("busy.log", format!("{filler}{FAULT}{filler}").into_bytes()));
    let space = Workspace::new();
    for (name, content) in &files {
        space.write(&format!("folder/{name}"), content);
    }
    let expected = space.analyze(&["folder"]);
    assert_eq!(
        expected.roots().next().unwrap().rule,
        "bootstrap-teardown/member-orphaned"
    );
    assert!(
        expected
            .findings
            .iter()
            .flat_map(|finding| &finding.evidence)
            .any(|quote| quote.line == 12_001)
    );

    let reversed: Vec<_> = files.iter().rev().cloned().collect();
    let packed = [
        ("a.tar.gz", gzip(&tar(&files))),
        ("a.zip", zip(&reversed)),
        (
            "nested.tar.xz",
            xz(&tar(&[("inner.bin", xz(&tar(&reversed)))])),
        ),
        (
            "misnamed.txt",
            zstd(&tar(&[("inner.zip", streamed_zip(&files))])),
        ),
        ("a.tar.bz2", bzip2(&tar(&files))),
    ];
    for (name, content) in &packed {
        space.write(name, content);
        let piped = space
            .run_with_stdin(&["analyze", "-", "--format", "json"], content)
            .report();
        assert_eq!(
            (findings(&piped), piped.complete),
            (findings(&expected), true),
            "{name} on standard input"
        );
    }
    for name in packed.iter().map(|(name, _)| *name).chain(["folder"]) {
        for options in [
            &["--jobs", "1"][..],
            &["--jobs", "8"],
            &["--parse-every-line"],
        ] {
            let report = space.analyze(&[&[name], options].concat());
            assert_eq!(
                (findings(&report), report.complete),
                (findings(&expected), true),
                "{name} {options:?}"
            );
        }
    }
}

#[test]
fn a_member_is_cited_through_its_archives() {
    let space = Workspace::new();
    space.write(
        "a.tgz",
        gzip(&tar(&[(
            "dir/b.zip",
            zip(&[("logs/api.log.gz", gzip(format!("\n{FAULT}").as_bytes()))]),
        )])),
    );
    let quote = &space.analyze(&["."]).findings[0].evidence[0];
    assert_eq!(
        (quote.source.as_str(), quote.line),
        ("a.tgz!/dir/b.zip!/logs/api.log.gz", 2)
    );
}

#[test]
fn every_member_of_a_concatenated_file_is_read() {
    let space = Workspace::new();
    space.write(
        "two.gz",
        [gzip(b"quiet\n"), gzip(FAULT.as_bytes()), vec![0; 512]].concat(),
    );
    space.write(
        "two.tar",
        [
            tar(&[("a", b"quiet\n".to_vec())]),
            tar(&[("b", FAULT.into())]),
        ]
        .concat(),
    );
    for name in ["two.gz", "two.tar"] {
        let report = space.analyze(&[name]);
        assert_eq!((faults(&report), report.complete), (1, true), "{name}");
    }
}

#[test]
fn content_that_is_there_twice_counts_once_and_repeats_count() {
    let line = |prefix: &str, host: &str| format!("{prefix} {host} kubelet[9]: {FAULT}");
    let space = Workspace::new();
    space.write(
        "copies/kubelet.log",
        line("Mar 08 14:14:10", "m0").repeat(2),
    );
    space.write(
        "copies/journal.log",
        line("Fri 2024-03-08 14:14:10 UTC", "m0.lab").repeat(2)
            + "Fri 2024-03-08 14:14:11 UTC m0.lab sshd[1]: bye\n",
    );
    assert_eq!(faults(&space.analyze(&["copies", "copies/kubelet.log"])), 2);
    space
        .write("undated/a.txt", FAULT)
        .write("undated/copy of a.txt", FAULT);
    assert_eq!(faults(&space.analyze(&["undated"])), 1);
    space
        .write("nodes/a.log", line("Mar 08 14:14:10", "m0"))
        .write("nodes/b.log", line("Mar 08 14:14:50", "m1"));
    assert_eq!(faults(&space.analyze(&["nodes"])), 2);
}

#[cfg(unix)]
#[test]
fn links_pipes_and_loops_neither_hang_nor_lead_out() {
    use std::os::unix::fs::symlink;
    let space = Workspace::new();
    space
        .write("in/.hidden/api.log", FAULT)
        .write("outside.log", format!("\n\n{FAULT}"));
    for (target, link) in [
        (".hidden/api.log", "again"),
        ("..", ".hidden/up"),
        ("self", "self"),
        ("../outside.log", "out"),
        ("/dev/zero", "zero"),
    ] {
        symlink(target, space.path(&format!("in/{link}"))).unwrap();
    }
    assert!(
        std::process::Command::new("mkfifo")
            .arg(space.path("in/pipe"))
            .status()
            .unwrap()
            .success()
    );
    let report = space.analyze(&["in"]);
    assert_eq!(
        (faults(&report), report.sources.len(), report.complete),
        (1, 1, true)
    );
    let unread: Vec<&str> = report
        .unread
        .iter()
        .map(|unread| unread.path.as_str())
        .collect();
    assert_eq!(unread, ["in/out", "in/pipe", "in/self", "in/zero"]);
}

#[test]
fn what_bundles_normally_hold_leaves_a_run_complete() {
    let space = Workspace::new();
    space
        .write("api.log", FAULT)
        .write("empty.log", "")
        .write("nodes.json", "The connection to the server was refused\n");
    space.write(
        "system.journal",
        [b"LPKSHHRH".as_slice(), &[1; 300]].concat(),
    );
    let report = space.analyze(&["."]);
    assert!(
        report.complete && report.unread[0].reason.contains("journalctl --file"),
        "{report:#?}"
    );
    let sources: Vec<_> = report
        .sources
        .iter()
        .map(|source| (source.path.as_str(), source.format.as_str(), source.lines))
        .collect();
    assert_eq!(
        sources,
        [
            ("api.log", "text", 1),
            ("empty.log", "empty", 0),
            ("nodes.json", "text", 1)
        ]
    );
}

#[test]
fn reports_saved_beside_the_evidence_are_not_evidence() {
    let space = Workspace::new();
    space.write("api.log", FAULT).run(&[
        "analyze", ".", "-o", "r.html", "-o", "r.json", "-o", "r.jsonl", "-o", "r.xml", "-o",
        "r.md", "-o", "r.txt",
    ]);
    let report = space.analyze(&["."]);
    assert_eq!(
        (faults(&report), report.sources.len(), report.unread.len()),
        (1, 1, 6)
    );
}

#[test]
fn a_pasted_report_is_passed_over_and_what_follows_it_is_read() {
    let space = Workspace::new();
    space
        .write("api.log", FAULT)
        .write("calm.log", "all is well\n");
    for (input, format) in [
        ("api.log", "text"),
        ("api.log", "markdown"),
        ("calm.log", "text"),
        ("calm.log", "markdown"),
    ] {
        let saved = space
            .run(&["analyze", input, "--verbose", "--format", format])
            .stdout;
        space
            .write("saved", &saved)
            .write("ticket", format!("{saved}\nToday:\n{FAULT}"));
        let report = space.analyze(&["saved", "ticket"]);
        assert_eq!((faults(&report), report.unread.len()), (1, 1), "{saved}");
        assert_eq!(
            report.findings[0].evidence[0].line,
            saved.lines().count() as u64 + 3
        );
    }
    space.write(
        "ticket",
        format!("Root cause (we think): the disks\n{FAULT}"),
    );
    assert_eq!(faults(&space.analyze(&["ticket"])), 1);
}

#[test]
fn an_archive_that_cannot_be_opened_makes_a_run_incomplete() {
    let space = Workspace::new();
    space
        .write("quiet.log", "all is well\n")
        .write("logs.7z", b"7z\xbc\xaf\x27\x1c\0\x04");
    assert_eq!(space.run(&["analyze", "."]).status, 3);
}

#[test]
fn a_tars_hard_links_and_those_that_lead_out_are_listed() {
    let mut archive = tar::Builder::new(Vec::new());
    for (link, target) in [
        ("d/inside", "../api.log"),
        ("d/above", "../../x"),
        ("absolute", "/etc/hosts"),
        ("hard", "api.log"),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(if link == "hard" {
            tar::EntryType::Link
        } else {
            tar::EntryType::Symlink
        });
        header.set_size(0);
        archive.append_link(&mut header, link, target).unwrap();
    }
    let space = Workspace::new();
    space.write(
        "a.tar",
        [
            archive.into_inner().unwrap(),
            tar(&[("api.log", FAULT.into())]),
        ]
        .concat(),
    );
    let unread: Vec<String> = space
        .analyze(&["a.tar"])
        .unread
        .into_iter()
        .map(|unread| unread.path)
        .collect();
    assert_eq!(unread, ["a.tar!/absolute", "a.tar!/d/above", "a.tar!/hard"]);
}
