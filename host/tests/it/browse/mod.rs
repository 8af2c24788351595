//! `logs`, `show` and `get` through the real binary, and what the three share.

mod get;
mod logs;
mod properties;
mod secrets;
mod show;

use std::process::Stdio;

use crate::common::{Workspace, repository};
use crate::inputs::packing::{gzip, tar};

/// A small must-gather, packed.
const GATHER: &str = "gather.tar.gz";
const MINIKUBE: &str = include_str!("../layouts/minikube.txt");

const JOURNAL: &str = "\
Mar 08 14:00:01 m0.lab.example kubenswrapper[9]: I0308 14:00:01.000000       9 server.go:1] kubelet is up
Mar 08 14:00:04 m1.lab.example kubenswrapper[9]: W0308 14:00:04.000000       9 pleg.go:1] \"Relist is slow\" pod=\"shop/web-0\"
Mar 08 14:00:07 m0.lab.example systemd[1]: kubelet.service: Failed with result 'exit-code'.
";

const PANIC: &str = "\
2024-03-08T14:00:02.000000000Z panic: no database
2024-03-08T14:00:02.000000000Z 
2024-03-08T14:00:02.000000000Z goroutine 1 [running]:
2024-03-08T14:00:02.000000000Z main.main()
2024-03-08T14:00:02.000000000Z \t/src/main.go:12 +0x1d
";

fn pod(name: &str, node: &str, tier: &str) -> String {
    format!(
        "apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: \"2024-03-08T11:00:00Z\"
  labels:
    tier: {tier}
  name: {name}
  namespace: shop
spec:
  containers:
  - name: app
  nodeName: {node}.lab.example
status:
  containerStatuses:
  - name: app
    ready: true
    restartCount: 0
    state:
      running: {{}}
  phase: Running
"
    )
}

fn gather_files() -> Vec<(&'static str, Vec<u8>)> {
    let text = |text: &str| text.as_bytes().to_vec();
    let said = |second: u8, what: &str| {
        format!("2024-03-08T14:00:0{second}.000000000Z {what}\n").into_bytes()
    };
    vec![
        (
            "gather/timestamp",
            text("2024-03-08 14:10:00.000000000 +0000 UTC m=+0.1\n"),
        ),
        ("gather/version", text("openshift/must-gather\n4.15.0\n")),
        (
            "gather/host_service_logs/masters/kubelet_service.log",
            text(JOURNAL),
        ),
        (
            "gather/namespaces/shop/pods/web-0/web-0.yaml",
            text(&pod("web-0", "m0", "front")),
        ),
        (
            "gather/namespaces/shop/pods/web-0/app/app/logs/previous.log",
            text(PANIC),
        ),
        (
            "gather/namespaces/shop/pods/web-0/app/app/logs/current.log",
            said(3, "web is listening"),
        ),
        (
            "gather/namespaces/shop/pods/web-0/proxy/proxy/logs/current.log",
            said(5, "proxy is listening"),
        ),
        (
            "gather/namespaces/shop/pods/web-db-0/web-db-0.yaml",
            text(&pod("web-db-0", "m1", "back")),
        ),
        (
            "gather/namespaces/shop/pods/web-db-0/app/app/logs/current.log",
            said(6, "level=error msg=\"disk is full\""),
        ),
    ]
}

fn with_gather() -> Workspace {
    let space = Workspace::new();
    space.write(GATHER, gzip(&tar(&gather_files())));
    space
}

fn recording(name: &str) -> String {
    let path = repository(&format!("host/tests/clusters/{name}.tar.xz"));
    path.display().to_string()
}

/// The lines that a command prints, which has to succeed. Its words are given with spaces between them.
fn lines(space: &Workspace, command: &str) -> Vec<String> {
    let finished = space.run(&command.split(' ').collect::<Vec<_>>());
    assert_eq!(finished.status, 0, "{command}: {finished:#?}");
    finished.stdout.lines().map(str::to_owned).collect()
}

/// That a command prints no result, ends with this status, and says this on standard error.
fn assert_refusal(space: &Workspace, command: &str, status: i32, words: &str) {
    let finished = space.run(&command.split(' ').collect::<Vec<_>>());
    assert!(
        finished.status == status && finished.stdout.is_empty() && finished.stderr.contains(words),
        "{command}: {finished:#?}"
    );
}

const COMMANDS: [&str; 3] = [
    "logs gather.tar.gz",
    "get gather.tar.gz pods -A",
    "show gather.tar.gz kubelet_service.log:2",
];

#[test]
fn an_archive_on_standard_input_gives_what_its_file_does() {
    let space = with_gather();
    let packed = std::fs::read(space.path(GATHER)).unwrap();
    for command in COMMANDS {
        let piped = command.replace(GATHER, "-");
        let piped = space.run_with_stdin(&piped.split(' ').collect::<Vec<_>>(), &packed);
        let piped = piped.stdout.replace("stdin!", "gather.tar.gz!");
        assert_eq!(Vec::from_iter(piped.lines()), lines(&space, command));
    }
}

#[test]
fn damage_is_named_with_status_3_and_the_rest_is_printed() {
    let space = with_gather();
    let whole = COMMANDS.map(|command| lines(&space, command));
    let mut files = gather_files();
    files.push(("gather/cut.log.gz", gzip(JOURNAL.as_bytes())[..12].to_vec()));
    space.write(GATHER, gzip(&tar(&files)));
    for (command, whole) in COMMANDS.into_iter().zip(whole) {
        let finished = space.run(&command.split(' ').collect::<Vec<_>>());
        assert!(
            finished.status == 3 && finished.stderr.contains("cut.log.gz"),
            "{finished:#?}"
        );
        assert_eq!(Vec::from_iter(finished.stdout.lines()), whole);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let space = Workspace::new();
    space.write("long.log", JOURNAL.repeat(2000));
    for command in [["logs", "long.log"], ["show", "long.log"]] {
        let mut command = space.command(&command);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

/// util-linux's `script` gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn only_a_terminal_gets_the_pager() {
    let space = with_gather();
    let on_terminal = |command: &str| {
        let line = format!(
            "'{}' {command} --color never",
            env!("CARGO_BIN_EXE_whydown")
        );
        let mut script = std::process::Command::new("script");
        script
            .args(["-qec", &line, "/dev/null"])
            .current_dir(space.path(""));
        script
            .env("PAGER", "sed s/^/paged:/")
            .env("XDG_CACHE_HOME", space.path("cache"));
        String::from_utf8(script.output().unwrap().stdout).unwrap()
    };
    for command in COMMANDS {
        let mut piped = space.command(&command.split(' ').collect::<Vec<_>>());
        let piped = piped
            .env("PAGER", "sed s/^/paged:/")
            .output()
            .unwrap()
            .stdout;
        let first = String::from_utf8(piped)
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .to_owned();
        assert!(!first.contains("paged:"));
        assert!(
            on_terminal(command).contains(&format!("paged:{first}")),
            "{command}"
        );
        let direct = on_terminal(&format!("{command} --no-pager"));
        assert!(
            direct.contains(&first) && !direct.contains("paged:"),
            "{direct}"
        );
    }
}

#[test]
fn a_question_that_would_get_a_misleading_answer_is_told_so() {
    let space = with_gather();
    for (command, status, words) in [
        ("logs gather.tar.gz --since 10:30:00", 2, "10:30:00"),
        ("logs gather.tar.gz --pod shop/web --pod db", 2, "with -n"),
        (
            "get gather.tar.gz pods -A --field-selector status.phse!=Running",
            0,
            "No object has",
        ),
        (
            "get gather.tar.gz pods -A --sort-by .typo",
            0,
            "No object has",
        ),
        ("get gather.tar.gz all nosuch -n shop", 1, "No resources"),
    ] {
        let run = space.run(&Vec::from_iter(command.split(' ')));
        assert!(
            run.status == status && run.stderr.contains(words),
            "{command}: {run:?}"
        );
    }
}
