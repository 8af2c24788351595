//! Accepting findings, comparing collections, the brief reply and anonymizing, through the real binary.

mod accept;
mod anonymize;
mod brief;
mod diff;

use crate::common::{Finished, Workspace, repository};

/// A cause with its effect, and a fault of its own.
const PACK: &str = r"
format: 1
name: depot
rules:
  - name: stalled
    title: The share {share} is stalled
    severity: critical
    explains: [backlog]
    match:
      - regex: 'share (?<share>\S+) is stalled'
    recovery:
      - regex: 'share (?<share>\S+) is back'
  - name: backlog
    title: Orders pile up
    severity: warning
    symptom_only: true
    match: [orders pile up]
  - name: leak
    title: Pod {pod} leaks
    severity: error
    match:
      - regex: 'pod (?<pod>\S+) leaks'
      - regex: 'pod (?<pod>\S+) may leak'
        confidence: possible
      - regex: 'pod (?<pod>\S+) floods'
        severity: critical
";

/// Journal lines, each given as `node message`.
fn journal(lines: &[&str]) -> String {
    let line = |(second, line): (usize, &&str)| {
        let (node, message) = line.split_once(' ').unwrap();
        format!("2024-03-04T08:15:{second:02}+00:00 {node} depot[7]: {message}\n")
    };
    lines.iter().enumerate().map(line).collect()
}

/// A workspace in which [`PACK`] always runs.
fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.write(".config/whydown/plugins/depot.yaml", PACK);
    workspace
}

fn recording(name: &str) -> String {
    let path = repository(&format!("host/tests/clusters/{name}.tar.xz"));
    path.display().to_string()
}

/// The text on one line, as it reads before it is wrapped.
fn unwrapped(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(unwrapped(text).contains(words), "no `{words}` in:\n{text}");
}

#[track_caller]
fn assert_refused(finished: &Finished, words: &str) {
    assert_eq!(finished.status, 2, "{finished:#?}");
    assert_says(&finished.stderr, words);
}

#[test]
fn the_completions_and_the_man_page_have_it_all() {
    for command in [&["completions", "bash"][..], &["man"]] {
        let script = Workspace::new().run(command).stdout;
        for word in ["diff", "brief", "anonymize"] {
            assert!(script.contains(word), "{command:?} lacks {word}");
        }
    }
}
