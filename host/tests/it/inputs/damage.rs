use std::io::Write;

use whydown::Input;
use whydown::report::ProblemKind;

use super::packing::{bzip2, gzip, streamed_zip, tar, xz, zip, zstd};
use super::{FAULT, faults};
use crate::common::{self, Workspace};

/// Text that does not compress to nothing, so that a cut falls inside it.
fn noise(lines: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(5);
    (0..lines)
        .flat_map(|_| format!("request {:x} served\n", random.u128(..)).into_bytes())
        .collect()
}

fn archives(noise_lines: usize) -> [(&'static str, Vec<u8>); 7] {
    let files = [
        ("first.log", FAULT.into()),
        ("second.log", noise(noise_lines)),
    ];
    let plain = tar(&files);
    [
        ("gz", gzip(&plain)),
        ("xz", xz(&plain)),
        ("zst", zstd(&plain)),
        ("bz2", bzip2(&plain)),
        ("tar", plain),
        ("zip", zip(&files)),
        ("jar", streamed_zip(&files)),
    ]
}

#[test]
fn a_cut_archive_gives_the_findings_so_far_and_names_itself() {
    let space = Workspace::new();
    for (name, content) in archives(12_000) {
        space.write(name, &content[..content.len() * 3 / 4]);
        let report = space.analyze(&[name]);
        assert_eq!((faults(&report), report.complete), (1, false), "{name}");
        let is_named = |problem: &whydown::report::Problem| {
            problem
                .source
                .as_deref()
                .is_some_and(|source| source.starts_with(name))
        };
        assert!(
            report
                .problems
                .iter()
                .all(|problem| is_named(problem) && problem.message.contains("cut short")),
            "{:?}",
            report.problems
        );
    }
}

#[test]
fn a_tar_cut_between_two_members_or_a_wrong_checksum_is_incomplete() {
    let space = Workspace::new();
    let whole = tar(&[("a.log", b"quiet\n".to_vec()), ("b.log", FAULT.into())]);
    let mut flipped = gzip(&tar(&[("a.log", b"quiet\n".to_vec())]));
    let checksum = flipped.len() - 6;
    flipped[checksum] ^= 1;
    space
        .write("cut.tar", &whole[..1024])
        .write("flipped.tgz", flipped);
    assert_eq!(
        ["cut.tar", "flipped.tgz"].map(|name| space.run(&["analyze", name]).status),
        [3, 3]
    );
}

#[test]
fn damaged_archives_never_panic() {
    let analyzer = common::builder().only("etcd-election").build().unwrap();
    let mut random = fastrand::Rng::with_seed(11);
    let mut incomplete = 0;
    for (_, content) in archives(40) {
        for _ in 0..25 {
            let mut damaged = content.clone();
            let at = random.usize(..damaged.len());
            if random.bool() {
                damaged.truncate(at)
            } else {
                damaged[at] = random.u8(..)
            }
            match analyzer.analyze([Input::reader("damaged", std::io::Cursor::new(damaged))]) {
                Ok(report) => incomplete += usize::from(!report.complete),
                Err(error) => assert!(
                    matches!(error, whydown::Error::NothingReadable(_)),
                    "{error}"
                ),
            }
        }
    }
    assert!(incomplete > 20);
}

/// Analyzes `name` beside a healthy file with a fault in it, and returns the one problem.
fn refusal(space: &Workspace, name: &str, options: &[&str]) -> String {
    space.write("other.log", FAULT);
    let report = space.analyze(&[&[name, "other.log"], options].concat());
    assert!(faults(&report) >= 1 && !report.complete, "{report:#?}");
    assert!(
        report.problems[0]
            .source
            .as_deref()
            .unwrap()
            .starts_with(name)
    );
    report.problems[0].message.clone()
}

#[test]
fn nesting_is_limited_and_the_flag_raises_it() {
    let space = Workspace::new();
    space.write(
        "deep",
        (0..13).fold(b"quiet\n".to_vec(), |content, _| gzip(&content)),
    );
    assert!(refusal(&space, "deep", &[]).contains("--max-depth"));
    assert!(space.analyze(&["deep", "--max-depth", "13"]).complete);
}

#[test]
fn a_bomb_is_refused_and_its_neighbour_in_the_archive_is_read() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    let megabyte = [vec![b' '; (1 << 20) - 1], vec![b'\n']].concat();
    (0..300).for_each(|_| encoder.write_all(&megabyte).unwrap());
    let space = Workspace::new();
    space.write(
        "a.tar",
        tar(&[
            ("bomb.zst", encoder.finish().unwrap()),
            ("api.log", FAULT.into()),
        ]),
    );
    // The short line limit only spares the test the time of scanning it.
    let report = space.analyze(&["a.tar", "--max-line", "1KiB"]);
    assert_eq!(faults(&report), 1);
    assert!(
        report
            .problems
            .iter()
            .any(|problem| problem.message.contains("--max-expansion")),
        "{:?}",
        report.problems
    );
}

#[test]
fn an_overlong_line_is_refused_and_the_lines_around_it_keep_their_numbers() {
    let space = Workspace::new();
    for length in [2_000, 700_000] {
        space.write(
            "long.log",
            format!("quiet\n{}\n{FAULT}", "x".repeat(length)),
        );
        assert!(refusal(&space, "long.log", &["--max-line", "1KiB"]).starts_with("line 2,"));
        let report = space.analyze(&["long.log", "--max-line", "1KiB"]);
        assert_eq!(
            (report.findings[0].evidence[0].line, report.sources[0].lines),
            (3, 3)
        );
        assert!(space.analyze(&["long.log"]).complete);
    }
}

#[test]
fn an_oversized_document_and_an_alias_bomb_are_refused() {
    let space = Workspace::new();
    let node = "apiVersion: v1\nkind: Node\nmetadata:\n  name: m0\n  labels:\n";
    space.write(
        "big.yaml",
        (0..40_000).fold(node.to_owned(), |text, at| {
            text + &format!("    label{at}: value\n")
        }),
    );
    assert!(
        refusal(
            &space,
            "big.yaml",
            &["--max-document", "64KiB", "--max-line", "1KiB"]
        )
        .contains("--max-document")
    );
    let level = |at: usize| {
        format!(
            "l{}: &l{} [{}]\n",
            at + 1,
            at + 1,
            format!("*l{at}, ").repeat(9) + "x"
        )
    };
    space.write(
        "laughs.yaml",
        format!(
            "{node}l0: &l0 [x]\n{}",
            (0..12).map(level).collect::<String>()
        ),
    );
    assert!(refusal(&space, "laughs.yaml", &[]).contains("--max-yaml-aliases"));
}

#[test]
fn a_broken_query_reply_is_a_problem_and_a_null_label_is_not() {
    let reply = r#"{"status":"success","data":{"resultType":"matrix","result":[{"metric":{"job":null},"values":[[1709892000,"1"]]}]}}"#;
    let space = Workspace::new();
    assert!(
        space
            .write("whole.json", reply)
            .run(&["events", "whole.json"])
            .stdout
            .contains(r#""type":"sample""#)
    );
    for broken in [reply.replace("]]", "],]"), reply[..reply.len() - 9].into()] {
        assert!(
            refusal(space.write("broken.json", broken), "broken.json", &[]).contains("query reply")
        );
    }
}

#[test]
fn an_events_file_that_is_cut_at_a_newline_or_lacks_a_value_is_damaged() {
    let space = Workspace::new();
    let events = space
        .write("api.log", format!("all is well\n{FAULT}"))
        .run(&["events", "api.log", "-o", "-"])
        .stdout;
    space.write("whole", &events).write(
        "cut",
        events.split_inclusive('\n').take(2).collect::<String>(),
    );
    space.write(
        "bare",
        r#"{"whydown":1,"type":"sample","source":"s","message":"etcd_server_has_leader"}"#,
    );
    assert_eq!(space.analyze(&["whole"]).problems, []);
    for name in ["cut", "bare"] {
        let report = space.analyze(&[name]);
        assert_eq!(
            (report.alarms().count(), report.problems[0].kind),
            (0, ProblemKind::Damaged),
            "{name}"
        );
    }
}

#[test]
fn the_largest_limit_is_no_limit() {
    let space = Workspace::new();
    space.write(
        "pod.yaml",
        format!(
            "apiVersion: v1\nkind: Pod\nspec:\n{}",
            "  key: value\n".repeat(50_000)
        ),
    );
    assert!(
        space
            .analyze(&["pod.yaml", "--max-document", &usize::MAX.to_string()])
            .complete
    );
    assert_eq!(
        space
            .analyze(&["pod.yaml", "--max-document", "400000"])
            .problems[0]
            .kind,
        ProblemKind::Limit
    );
}
