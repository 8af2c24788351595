//! `--brief`.

use whydown::report::Report;
use whydown::{Format, RenderOptions};

use super::{assert_refused, assert_says, journal, recording, unwrapped, workspace};
use crate::common::{Workspace, repository};

fn brief(report: &Report, format: Format) -> String {
    let mut options = RenderOptions::default();
    options.brief = true;
    report.render(format, &options)
}

#[track_caller]
fn assert_is_a_reply(report: &Report) {
    for format in [Format::Text, Format::Markdown] {
        let reply = brief(report, format);
        assert!(reply.lines().count() <= 20, "{reply}");
        for label in ["Proof", "Action", "Send"] {
            assert!(reply.contains(label), "no {label} in:\n{reply}");
        }
        let mut rules = report.findings.iter().map(|finding| &finding.rule);
        assert!(!rules.any(|rule| reply.contains(rule)), "{reply}");
    }
}

#[test]
fn every_case_of_the_corpus_gets_a_reply_with_its_first_step_whole() {
    let analyzer = crate::common::builder().build().unwrap();
    for case in std::fs::read_dir(repository("host/tests/corpus")).unwrap() {
        let report = analyzer
            .analyze([case.unwrap().path().join("input")])
            .unwrap();
        assert_is_a_reply(&report);
        let reply = brief(&report, Format::Text);
        let root = report.roots().find(|root| root.is_alarm());
        let steps = root.iter().flat_map(|root| &root.next_steps);
        for step in steps.filter(|step| !step.contains("whydown")).take(1) {
            assert_says(&reply, &unwrapped(step));
            let mut commands = step.split('`').skip(1).step_by(2);
            assert!(commands.all(|command| reply.contains(command)), "{reply}");
        }
    }
}

#[test]
fn no_report_is_too_long_for_it() {
    let mut report = Workspace::new().analyze(&[
        &recording("apiserver-bad-flag"),
        "--only",
        "control-plane,general",
    ]);
    let long = "many words\n".repeat(400);
    let command = format!("kubectl get {}", "pods,".repeat(60));
    let mut finding = report.findings[0].clone();
    (finding.title, finding.detail, finding.unproven) = (long.clone(), long.clone(), long.clone());
    finding.next_steps = vec![format!("{long} `{command}`"); 30];
    finding.evidence[0].gist.clone_from(&long);
    finding.caused_by.clear();
    report.findings = vec![finding; 30];
    report.cluster.name = Some(long);
    report.complete = false;
    assert_is_a_reply(&report);
    let reply = brief(&report, Format::Text);
    assert!(
        reply.contains(&command) && reply.contains("more steps."),
        "{reply}"
    );
}

#[test]
fn each_verdict_has_its_own_words_and_exit_status() {
    for (line, status, words) in [
        (
            "w1 share books is stalled",
            1,
            [
                "Root cause (confirmed): The share books",
                "If that does not help",
            ],
        ),
        (
            "w1 orders pile up",
            1,
            [
                "Cause not determined: Orders pile up",
                "Send Say what the steps show",
            ],
        ),
        (
            "w1 pod a may leak",
            3,
            ["Inconclusive", "Maybe Pod a leaks"],
        ),
        (
            "w1 all is well",
            0,
            ["No ongoing fault found", "None is needed"],
        ),
    ] {
        let finished = workspace()
            .write("a.log", journal(&[line]))
            .run(&["analyze", "a.log", "--brief"]);
        assert_eq!(finished.status, status);
        words
            .iter()
            .for_each(|words| assert_says(&finished.stdout, words));
    }
    let unknown = workspace()
        .write("a.txt", "It is broken.\n")
        .run(&["analyze", "a.txt", "--brief"]);
    assert_says(
        &unknown.stdout,
        "neither a fault nor that the cluster is well",
    );
}

#[test]
fn text_and_markdown_files_get_the_reply_and_the_others_stay_whole() {
    let workspace = workspace();
    workspace.write("in/a.log", journal(&["w1 share books is stalled"]));
    let command = [
        "analyze",
        "in",
        "--brief",
        "-o",
        "reply.txt",
        "-o",
        "reply.md",
        "-o",
        "case.json",
    ];
    let reply = workspace.run(&command).stdout;
    assert_eq!(workspace.read("reply.txt"), reply);
    assert_says(&workspace.read("reply.md"), "- **Proof:**");
    assert_eq!(
        workspace.run(&["report", "case.json", "--brief"]).stdout,
        reply
    );
    // It is whydown's own: it may be replaced, and is no evidence.
    assert_eq!(workspace.run(&command).status, 1);
    workspace
        .write("in/a.log", journal(&["w1 all is well"]))
        .write("in/reply.txt", &reply);
    assert_eq!(workspace.run(&["analyze", "in"]).status, 0);

    assert_refused(
        &workspace.run(&["analyze", "in", "--brief", "--format", "json"]),
        "not as json",
    );
    assert_refused(
        &workspace.run(&["analyze", "in", "--brief", "--verbose"]),
        "cannot be used with",
    );
}

#[test]
fn while_following_only_the_reply_goes_to_standard_output() {
    let lines = journal(&["w1 share books is stalled"]);
    let finished =
        workspace().run_with_stdin(&["analyze", "--follow", "--brief", "-"], lines.as_bytes());
    assert!(finished.stdout.starts_with("Root cause"), "{finished:#?}");
    assert_says(&finished.stderr, "ALARM");
}
