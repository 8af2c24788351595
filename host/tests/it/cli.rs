//! The command line's contract: exit statuses, streams, and the commands that only print.

use std::process::Stdio;

use crate::common::Workspace;

const FAULT: &str = "Error from server: etcdserver: leader changed\n";

#[test]
fn the_exit_status_tells_alarm_from_clear_from_incomplete() {
    let space = Workspace::new();
    space
        .write("fault.log", FAULT)
        .write("quiet.log", "Mar 04 08:15:02 w1 sshd[7]: all is well\n")
        .write("cut.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\x03");
    let status = |arguments: &[&str]| space.run(&[&["analyze"], arguments].concat()).status;
    assert_eq!(status(&["quiet.log"]), 0);
    assert_eq!(status(&["fault.log"]), 1);
    assert_eq!(status(&["quiet.log", "cut.gz"]), 3);
    assert_eq!(status(&["fault.log", "cut.gz"]), 1);
    assert_eq!(status(&["fault.log", "--fail-on", "critical"]), 0);
    assert_eq!(
        status(&["fault.log", "--skip", "etcd-election/client-errors"]),
        0
    );
}

#[test]
fn what_cannot_be_analyzed_is_status_2_with_the_cause() {
    let space = Workspace::new();
    space
        .write("quiet.log", "all is well\n")
        .write("empty.log", "")
        .write("blank.log", " \n\n")
        .write("core", [1, 2, 3, 4].repeat(99));
    std::fs::create_dir(space.path("nothing")).unwrap();
    let causes: [(&[&str], &str); 9] = [
        (&["quiet.log", "missing.log"], "cannot read missing.log"),
        (&["empty.log"], "empty.log is empty"),
        (&["blank.log"], "blank.log is empty"),
        (&["-"], "stdin is empty"),
        (&["core"], "core: it is binary data"),
        (&["nothing"], "holds no files"),
        (
            &["quiet.log", "--format", "json", "-o", "./quiet.log"],
            "will not be overwritten",
        ),
        (&["quiet.log", "-o", "report.pdf"], "names no format"),
        (
            &["quiet.log", "-o", "missing/report.json"],
            "there is no folder missing",
        ),
    ];
    for (arguments, cause) in causes {
        let run = space.run(&[&["analyze"], arguments].concat());
        assert!(
            run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause),
            "{arguments:?}: {run:#?}"
        );
    }
}

#[test]
fn a_typo_gets_a_suggestion() {
    let space = Workspace::new();
    let typos: [(&[&str], &str); 4] = [
        (
            &["explain", "etcd-election/quorum-loss"],
            "did you mean `etcd-election/quorum-lost`?",
        ),
        (
            &["analyze", ".", "--skip", "etcd-helth"],
            "did you mean `etcd-health`?",
        ),
        (&["analyze", ".", "--fromat", "json"], "--format"),
        (&["analyse", "."], "analyze"),
    ];
    for (arguments, suggestion) in typos {
        let run = space.run(arguments);
        assert!(
            run.status == 2 && run.stderr.contains(suggestion),
            "{arguments:?}: {run:#?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let space = Workspace::new();
    space.write("fault.log", FAULT.repeat(5000));
    for (arguments, status) in [
        (&["analyze", "fault.log"][..], 1),
        (&["events", "fault.log"], 0),
        (&["rules"], 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = space
            .command(arguments)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), output.stderr.as_slice()),
            (Some(status), &b""[..]),
            "{arguments:?}"
        );
    }
}

#[test]
fn colour_needs_a_terminal_or_a_flag_and_stats_go_to_standard_error() {
    let space = Workspace::new();
    space.write("fault.log", FAULT);
    let run = space.run(&["analyze", "fault.log", "--stats"]);
    assert!(
        !run.stdout.contains('\x1b')
            && !run.stdout.contains(" ms")
            && run.stderr.contains("etcd-election"),
        "{run:#?}"
    );
    assert!(
        space
            .run(&["analyze", "fault.log", "--color", "always"])
            .stdout
            .contains('\x1b')
    );
}

#[test]
fn explain_completions_and_the_man_page_print_what_they_should() {
    let space = Workspace::new();
    let pages: [(&[&str], &str); 8] = [
        (&["watch", "--help"], "[default: 10m]"),
        (&["events", "--help"], "[default: 16MiB]"),
        (&["explain", "quorum-lost"], "Can be caused by"),
        (&["explain", "etcd-health"], "--set etcd-health."),
        (&["rules"], "nodeip/service-disabled"),
        (&["completions", "bash"], "--fail-on"),
        (&["man"], ".TH whydown 1"),
        (&["analyze", "--help"], "Examples:"),
    ];
    for (arguments, expected) in pages {
        let run = space.run(arguments);
        assert!(
            run.status == 0 && run.stdout.contains(expected),
            "{arguments:?}: {run:#?}"
        );
    }
}

#[test]
fn an_output_replaces_an_earlier_report_and_never_evidence() {
    let space = Workspace::new();
    space.write("case/nodes.txt", FAULT);
    for command in ["analyze", "events"] {
        let run = space.run(&[command, "case", "-o", "case/nodes.txt"]);
        assert!(
            run.status == 2 && run.stderr.contains("will not be overwritten"),
            "{run:#?}"
        );
    }
    assert_eq!(space.read("case/nodes.txt"), FAULT);
    assert_eq!(
        [(); 2].map(|()| space
            .run(&["analyze", "case", "-o", "case/report.txt"])
            .status),
        [1, 1]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_keeps_its_mode_and_a_descriptor_keeps_its_content() {
    use std::fs::{File, Permissions};
    use std::os::unix::fs::PermissionsExt;
    let space = Workspace::new();
    space
        .write("fault.log", FAULT)
        .write("private.json", "")
        .write("all.txt", "earlier\n");
    std::fs::set_permissions(space.path("private.json"), Permissions::from_mode(0o600)).unwrap();
    let appended = File::options()
        .append(true)
        .open(space.path("all.txt"))
        .unwrap();
    let arguments = [
        "analyze",
        "fault.log",
        "--format",
        "text",
        "-o",
        "/dev/stdout",
        "-o",
        "private.json",
    ];
    assert_eq!(
        space
            .command(&arguments)
            .stdout(appended)
            .status()
            .unwrap()
            .code(),
        Some(1)
    );
    let redirected = File::open(space.path("fault.log")).unwrap();
    let refused = space
        .command(&["analyze", "-", "--format", "text", "-o", "fault.log"])
        .stdin(redirected)
        .output();
    assert_eq!(
        (refused.unwrap().status.code(), space.read("fault.log")),
        (Some(2), FAULT.into())
    );
    assert!(
        space
            .read("all.txt")
            .starts_with("earlier\nCause not determined")
    );
    assert_eq!(
        space
            .path("private.json")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}
