use super::packing::{bzip2, gzip, streamed_zip, tar, xz, zip, zstd};
use super::{FAULT, assert_problem, faults, findings, packed, problems, showcase};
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

#[test]
fn what_bundles_normally_hold_leaves_a_run_complete() {
    let space = Workspace::new();
    space
        .write("api.log", FAULT)
        .write("empty.log", "")
        .write("nodes.json", "The connection to the server was refused\n");
    let report = space.analyze(&["."]);
    assert!(report.complete, "{report:#?}");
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

/// Where the one fault is cited, and that nothing is amiss, for a file and for the same bytes on a pipe.
#[track_caller]
fn assert_cited(content: &[u8], member: &str, line: u64) {
    let space = Workspace::new();
    let piped = space.run_with_stdin(&["analyze", "-", "--format", "json"], content);
    for report in [space.write("a", content).analyze(&["a"]), piped.report()] {
        assert_eq!(
            (faults(&report), problems(&report)),
            (1, vec![]),
            "{member}"
        );
        let quote = &report.findings[0].evidence[0];
        assert_eq!(
            (quote.source.split_once("!/").unwrap().1, quote.line),
            (member, line)
        );
    }
}

#[test]
fn seven_zip_archives_are_read_solid_or_not_and_nested() {
    for name in ["solid.7z", "separate.7z", "ppmd.7z"] {
        assert_cited(&packed(name), "logs/b-api.log", 2);
    }
    let nested = gzip(&tar(&[("in.7z", packed("solid.7z"))]));
    assert_cited(&nested, "in.7z!/logs/b-api.log", 2);
    let report = Workspace::new()
        .write("a", packed("solid.7z"))
        .analyze(&["a"]);
    let sources = Vec::from_iter(
        report
            .sources
            .iter()
            .map(|file| (file.path.as_str(), file.lines)),
    );
    assert_eq!(
        sources,
        [
            ("a!/logs/a-quiet.log", 500),
            ("a!/logs/b-api.log", 2),
            ("a!/logs/c-empty.log", 0)
        ]
    );
}

#[test]
fn a_damaged_member_of_a_seven_zip_archive_takes_only_its_block_with_it() {
    for (name, survivors) in [("separate.7z", 1), ("solid.7z", 0)] {
        let mut content = packed(name);
        content[100] ^= 0xff;
        let space = Workspace::new();
        let report = space
            .write("a", content)
            .write("b", "quiet\n")
            .analyze(&["."]);
        let problems = problems(&report).join("\n");
        assert_eq!(faults(&report), survivors, "{name}");
        assert!(
            problems.contains("a!/logs/a-quiet.log: it is corrupt"),
            "{problems}"
        );
        assert_eq!(
            problems.contains("2 more of its members"),
            survivors == 0,
            "{problems}"
        );
    }
}

#[test]
fn what_other_archivers_write_is_read_whole() {
    for name in ["one-part.zip", "labelled.tar.gz", "padded.tar.bz2"] {
        assert_cited(&packed(name), "logs/b-api.log", 2);
    }
    for form in ["0.0", "0.1", "1.0", "gnu"] {
        assert_cited(&packed(&format!("sparse-{form}.tar.gz")), "kubelet.log", 3);
    }
    let plain = tar(&[("a.log", FAULT.into())]);
    for compress in [gzip, bzip2, xz, zstd] {
        let halves = [
            compress(&plain[..700]),
            compress(&plain[700..]),
            vec![0; 512],
        ];
        assert_cited(&halves.concat(), "a.log", 1);
    }
    // As `tar -b 256` pads it.
    let mut blocked = plain;
    blocked.resize(256 * 512, 0);
    assert_cited(&blocked, "a.log", 1);
}

#[test]
fn a_backslash_in_a_zip_is_a_slash() {
    assert_cited(&zip(&[("dir\\a.log", FAULT.into())]), "dir/a.log", 1);
}

#[test]
fn both_members_of_one_name_are_read() {
    let mut content = zip(&[("a.log", FAULT.into()), ("b.log", b"quiet\n".to_vec())]);
    for at in Vec::from_iter(memchr::memmem::find_iter(&content, b"b.log")) {
        content[at] = b'a';
    }
    assert_cited(&content, "a.log", 1);
}

#[test]
fn a_zip_that_ends_in_another_is_not_taken_for_that_one() {
    let content = [
        zip(&[("a.log", FAULT.into())]),
        zip(&[("b.log", b"quiet\n".to_vec())]),
    ];
    let report = Workspace::new()
        .write("a", content.concat())
        .analyze(&["a"]);
    assert_eq!(faults(&report), 1);
    assert_problem(&report, "a", "index is missing or damaged");
}

#[test]
fn a_tar_that_a_download_left_with_zeros_is_incomplete() {
    let quiet = "all is well\n".repeat(300).into_bytes();
    let small = tar(&[("a.log", quiet.clone()), ("b.log", FAULT.into())]);
    let large = tar(&[("a.log", quiet), ("b.log", FAULT.repeat(1000).into())]);
    // Inside a member, and then between two.
    for (mut content, arrived) in [(small, 2000), (large, 4608)] {
        content[arrived..].fill(0);
        let report = Workspace::new().write("a.tar", content).analyze(&["a.tar"]);
        assert_problem(&report, "a.tar", "ends in zeros");
    }
}

#[test]
fn a_zip_whose_index_counts_too_few_members_is_read_from_the_front() {
    let mut content = zip(&[("a.log", b"quiet\n".to_vec()), ("b.log", FAULT.into())]);
    // The two counts in the record that ends the archive.
    let end = content.len() - 22;
    (content[end + 8], content[end + 10]) = (1, 1);
    let report = Workspace::new().write("a", content).analyze(&["a"]);
    assert_eq!(faults(&report), 1);
    assert_problem(&report, "a", "index is missing or damaged");
}

#[test]
fn a_zip_member_in_an_unknown_method_is_named_and_its_neighbour_is_read() {
    const LZMA: u8 = 14;
    let mut content = zip(&[("a.log", b"quiet\n".to_vec()), ("b.log", FAULT.into())]);
    let index = memchr::memmem::find(&content, b"PK\x01\x02").unwrap();
    (content[8], content[index + 10]) = (LZMA, LZMA);
    let report = Workspace::new().write("a", content).analyze(&["a"]);
    assert_eq!(faults(&report), 1);
    assert_problem(&report, "a!/a.log", "unpack it first");
}
