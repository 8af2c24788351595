//! No output takes the place of a file that whydown did not write.

use std::fs;

use crate::common::{Workspace, repository};

const FAULT: &str = "Mar 04 08:15:02 w1 containerd[1]: write /var/lib/x: no space left on device\n";
const TICKET: &str = "The customer says that nothing works.\n";
const EXTENSIONS: [&str; 6] = ["txt", "json", "jsonl", "md", "html", "xml"];

fn workspace() -> Workspace {
    let space = Workspace::new();
    space.write("fault.log", FAULT);
    space
}

#[test]
fn every_command_refuses_a_users_file_before_any_work_unless_forced() {
    let space = workspace();
    space.run(&["analyze", "fault.log", "-o", "saved.json"]);
    let commands: [&[&str]; 4] = [
        &["analyze", "fault.log"],
        &["analyze", "--follow", "-"],
        &["events", "fault.log"],
        &["report", "saved.json"],
    ];
    for (command, extension) in commands.iter().cycle().zip(EXTENSIONS.repeat(2)) {
        let name = format!("ticket.{extension}");
        space.write(&name, TICKET);
        let run = |rest: &[&str]| {
            space.run_with_stdin(
                &[command, &["-o", &name][..], rest].concat(),
                FAULT.as_bytes(),
            )
        };
        let refused = run(&[]);
        assert!(
            refused.status == 2
                && refused.stdout.is_empty()
                && refused.stderr.contains(&format!("{name} holds something"))
                && refused.stderr.contains("--force"),
            "{command:?}: {refused:#?}"
        );
        assert_eq!(space.read(&name), TICKET);
        assert_ne!(run(&["--force"]).status, 2);
        assert!(space.read(&name).contains("no space left"), "{command:?}");
    }
    // The missing input would be the complaint if work had begun, and the first file would be there.
    space.write("ticket.txt", TICKET);
    let early = space.run(&["analyze", "absent", "-o", "new.json", "-o", "ticket.txt"]);
    assert!(early.stderr.contains("ticket.txt holds"), "{early:#?}");
    assert!(!space.path("new.json").exists());
}

#[test]
fn a_report_of_any_verdict_and_format_is_replaced_and_so_is_an_empty_file() {
    let space = workspace();
    space
        .write(
            "calm.log",
            "Mar 04 08:15:02 w1 systemd[1]: Startup finished.\n",
        )
        .write("symptom.log", "etcdserver: leader changed\n")
        .write("prose.txt", TICKET)
        .write("cut.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\x03");
    let names = EXTENSIONS.map(|extension| format!("report.{extension}"));
    let mut outputs = Vec::new();
    for name in &names {
        space.write(name, "");
        outputs.extend(["-o", name]);
    }
    let runs: [&[&str]; 8] = [
        &["fault.log"],
        &["fault.log", "--verbose"],
        &["calm.log"],
        &["calm.log", "--skip", "nodeip"],
        &["symptom.log"],
        &["prose.txt"],
        &["calm.log", "cut.gz"],
        &["fault.log"],
    ];
    for arguments in runs {
        let run = space.run(&[&["analyze"], arguments, &outputs].concat());
        assert!(run.status != 2, "{arguments:?}: {run:#?}");
    }
    for _ in 0..2 {
        let run = space.run(&["events", "fault.log", "-o", "report.jsonl"]);
        assert_eq!(run.status, 0, "{run:#?}");
    }
}

#[test]
fn what_the_first_release_wrote_is_replaced() {
    let space = workspace();
    space.unpack(&repository("host/tests/frozen/outputs.tar.gz"));
    for name in ["events.jsonl", "report.json"] {
        fs::copy(repository("host/tests/frozen").join(name), space.path(name)).unwrap();
    }
    for name in [
        "outputs/report.txt",
        "outputs/report.md",
        "outputs/report.jsonl",
        "outputs/report.xml",
        "watch/calm.log.html",
        "watch/index.json",
        "events.jsonl",
        "report.json",
    ] {
        let before = space.read(name);
        let run = space.run(&["analyze", "fault.log", "-o", name]);
        assert!(run.status == 1 && space.read(name) != before, "{run:#?}");
    }
}

#[test]
fn a_report_with_a_persons_notes_is_that_persons() {
    let space = workspace();
    for extension in EXTENSIONS {
        let name = format!("report.{extension}");
        let write = || space.run(&["analyze", "fault.log", "-o", &name]).status;
        assert_eq!(write(), 1);
        let report = space.read(&name);
        for noted in [format!("{report}{TICKET}"), format!("{TICKET}{report}")] {
            space.write(&name, &noted);
            assert_eq!((write(), space.read(&name)), (2, noted), "{name}");
        }
    }
}

#[test]
fn force_does_not_reach_the_input() {
    let space = workspace();
    space.write("case/nodes.txt", FAULT);
    space.run(&["events", "fault.log", "-o", "case/events.jsonl"]);
    for name in ["case/nodes.txt", "case/events.jsonl"] {
        let before = space.read(name);
        let run = space.run(&["analyze", "case", "-o", name, "--force"]);
        assert!(run.stderr.contains("is an input"), "{run:#?}");
        assert_eq!((run.status, space.read(name)), (2, before));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn links_lead_to_the_file_and_devices_are_written_to() {
    let space = workspace();
    space.write("ticket.txt", TICKET);
    for (link, target) in [("to-ticket.txt", "ticket.txt"), ("latest.txt", "new.txt")] {
        std::os::unix::fs::symlink(target, space.path(link)).unwrap();
    }
    let write = |path| space.run(&["analyze", "fault.log", "--format", "text", "-o", path]);
    assert_eq!(write("to-ticket.txt").status, 2);
    assert_eq!(space.read("ticket.txt"), TICKET);
    assert_eq!(write("latest.txt").status, 1);
    assert!(space.path("latest.txt").is_symlink() && space.read("new.txt").contains("disk"));
    assert_eq!(write("/dev/null").status, 1);
    assert!(write("/dev/stdout").stdout.starts_with("Root cause"));
}

#[test]
fn a_baseline_and_a_saved_report_are_input_too() {
    let space = workspace();
    space.run(&["analyze", "fault.log", "-o", "saved.json"]);
    space.run(&["events", "fault.log", "-o", "good.jsonl"]);
    for command in [
        &["report", "saved.json", "--anonymize", "-o", "saved.json"][..],
        &[
            "analyze",
            "fault.log",
            "--baseline",
            "good.jsonl",
            "-o",
            "good.jsonl",
        ],
    ] {
        let refused = space.run(command);
        assert!(
            refused.status == 2 && refused.stderr.contains("is an input"),
            "{refused:?}"
        );
    }
}
