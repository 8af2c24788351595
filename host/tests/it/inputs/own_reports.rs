//! whydown's own reports are no evidence, however they were saved.

use super::{FAULT, faults};
use crate::common::Workspace;

fn utf16(text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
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
fn every_verdict_is_known_in_every_format_as_a_shell_saves_it() {
    let space = Workspace::new();
    let showcase = crate::common::repository("examples/evidence/single-node-etcd");
    space
        .write("symptom.log", FAULT)
        .write("prose.txt", "any update?\n")
        .write(
            "calm.log",
            "Mar 05 10:02:09 m1 systemd[1]: Startup finished.\n",
        )
        .write("partly/a.log", "all is well\n")
        .write("partly/b.pdf", "%PDF-1.7\n");
    let inputs = [
        showcase.to_str().unwrap(),
        "symptom.log",
        "prose.txt",
        "calm.log",
        "partly",
    ];
    let mut count = 0;
    for input in inputs {
        for format in ["text", "markdown", "json", "jsonl", "html", "junit"] {
            let saved = space
                .run(&["analyze", input, "--format", format, "--color", "always"])
                .stdout;
            let crlf = saved.replace('\n', "\r\n");
            for content in [
                utf16(&saved),
                format!("\u{feff}{saved}").into(),
                crlf.into(),
                saved.into(),
            ] {
                count += 1;
                space.write(&format!("saved/{count}-{format}"), content);
            }
        }
    }
    let report = space.analyze(&["saved", "calm.log"]);
    let read = Vec::from_iter(report.sources.iter().map(|file| file.path.as_str()));
    assert_eq!(
        (read, report.unread.len(), report.complete),
        (vec!["calm.log"], count, true)
    );
}

#[test]
fn a_report_of_the_first_release_is_known() {
    let frozen = crate::common::repository("host/tests/frozen/report.json");
    let space = Workspace::new();
    let report = space
        .write("a.log", FAULT)
        .analyze(&["a.log", frozen.to_str().unwrap()]);
    assert_eq!((report.sources.len(), report.unread.len()), (1, 1));
}

#[test]
fn a_report_that_was_copied_with_its_command_is_passed_over() {
    let space = Workspace::new();
    let saved = space
        .write("api.log", FAULT)
        .run(&["analyze", "api.log"])
        .stdout;
    space.write(
        "terminal",
        format!("$ whydown analyze api.log\n{saved}$ exit\n"),
    );
    assert_eq!(space.analyze(&["terminal"]).findings, []);
}

#[test]
fn a_report_that_powershell_saved_can_be_rendered() {
    let space = Workspace::new();
    let saved = space
        .write("api.log", FAULT)
        .run(&["analyze", "api.log", "--format", "json"])
        .stdout;
    let rendered = space
        .write("r.json", utf16(&saved))
        .run(&["report", "r.json", "--format", "json"]);
    assert_eq!((rendered.status, rendered.stdout), (0, saved));
}
