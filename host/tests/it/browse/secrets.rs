//! No command prints a secret or a terminal's escape, and no filter tells whether a guess at a secret is right.

use super::{assert_refusal, lines};
use crate::common::Workspace;

/// Every planted secret holds this.
const MARK: &str = "fake";

fn logged(lines: &[&str]) -> String {
    let logged = |line: &&str| format!("Mar 08 14:00:00 m0 deploy[7]: {line}\n");
    lines.iter().map(logged).collect()
}

fn assert_masked(space: &Workspace, command: &str) {
    let printed = lines(space, command).join("\n");
    assert!(
        printed.contains("<redacted>") && !printed.contains(MARK),
        "{command}: {printed}"
    );
}

fn secrets_in_a_log() -> String {
    logged(&[
        "logging in to the registry with password=fake-inline now",
        concat!("the node's key is now -----BEGIN EC PRIVATE", " KEY-----"),
        "fakefakefakefakefakefakefakefake",
        "-----END EC PRIVATE KEY-----",
        "- name: DB_PASSWORD",
        "  value: fake words of a phrase",
        "---",
        "data:",
        "  greeting: fake-value",
        "kind: Secret",
    ])
}

#[test]
fn secrets_in_a_log_are_masked_whichever_lines_are_shown() {
    let space = Workspace::new();
    let filler = logged(&["an ordinary line of a busy program"]).repeat(5000);
    space.write("a.log", format!("{filler}{}{filler}", secrets_in_a_log()));
    for options in [
        "",
        " -o json",
        " -g value:",
        " -g greeting",
        " -g redacted",
        " -u deploy --tail 5002",
    ] {
        assert_masked(&space, &format!("logs a.log{options}"));
    }
    for line in [5001, 5003, 5006, 5009] {
        assert_masked(&space, &format!("show a.log:{line} -C 0"));
    }
}

#[test]
fn a_search_does_not_tell_a_right_guess_from_a_wrong_one() {
    let space = Workspace::new();
    let filler = logged(&["an ordinary line of a busy program"]).repeat(5000);
    space.write("a.log", filler + &secrets_in_a_log());
    assert_refusal(&space, "logs a.log -g fake", 1, "No log line");
    for pattern in ["password=(GUESS|<redacted>)", "GUESS|dact", "GUESS|<"] {
        let found = |guess| {
            lines(
                &space,
                &format!("logs a.log -g {}", pattern.replace("GUESS", guess)),
            )
        };
        assert_eq!(found("fake-inline"), found("wrong-guess"));
    }
}

#[test]
fn a_secrets_values_are_masked_however_far_its_kind_is() {
    let space = Workspace::new();
    let entries: String = (0..4000)
        .map(|number| format!("  entry-{number}: fake-{number}\n"))
        .collect();
    let applied = r#"{"apiVersion":"v1","kind":"Secret","stringData":{"a":"fake-applied"}}"#;
    space.write(
        "s.yaml",
        format!(
            "apiVersion: v1\ndata:\n{entries}kind: Secret\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      {applied}\n  labels:\n    password: fake-label\n  name: s\n"
        ),
    );
    for command in [
        "show s.yaml:3",
        "show s.yaml:2000",
        "show s.yaml:4007",
        "get s.yaml secrets -o yaml",
        "get s.yaml secret s -o json",
        "get s.yaml secrets --show-labels",
    ] {
        assert_masked(&space, command);
    }
    for guess in [
        "--field-selector data.entry-1=fake-1",
        "-l password=fake-label",
    ] {
        assert_refusal(
            &space,
            &format!("get s.yaml secrets {guess}"),
            0,
            "No resources found",
        );
    }
}

#[test]
fn nothing_from_the_evidence_acts_on_a_terminal() {
    let space = Workspace::new();
    let object = r#"{"apiVersion":"v1","kind":"Event","metadata":{"name":"a\u001b[2J"},"reason":"b\u0007","message":"c\u009b\u202e"}"#;
    space
        .write(
            "in/a\u{1b}[2J.log",
            "one \u{1b}]0;title\u{7} two \u{1b}P three\r\u{8} \u{9b}2J \u{202e}\n",
        )
        .write("in/event.json", object);
    for command in [
        "logs in -o wide",
        "logs in -o json",
        "show in a␛[2J.log:1",
        "get in ev -o wide",
        "get in ev -o yaml",
        "get in ev -o json",
        "get in ev -o name",
    ] {
        let printed = lines(&space, command).concat();
        assert!(
            !printed.is_empty()
                && !printed.contains(|it: char| it.is_control() || it == '\u{202e}'),
            "{printed:?}"
        );
    }
}
