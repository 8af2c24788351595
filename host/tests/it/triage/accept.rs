//! `[[accept]]`.

use whydown::report::{Report, Verdict};
use whydown::{Accept, Input};

use super::{assert_refused, assert_says, journal, workspace};
use crate::common::{Workspace, alarms};

const CONFIG: &str = ".config/whydown/config.toml";
const STALLED: &str = "w1 share books is stalled";

fn entry(rule: &str, rest: &str) -> String {
    format!("[[accept]]\nrule = \"{rule}\"\nreason = \"being moved\"\n{rest}\n")
}

fn with(config: &str, lines: &[&str]) -> Workspace {
    let workspace = workspace();
    workspace
        .write(CONFIG, config)
        .write("in/journal.log", journal(lines));
    workspace
}

fn verdict(config: &str, lines: &[&str]) -> Verdict {
    with(config, lines).analyze(&["in"]).verdict()
}

#[test]
fn an_accepted_finding_stays_listed_in_every_format_and_does_not_count() {
    let config = entry(
        "depot/stalled",
        "subjects = { share = \"books\" }\nuntil = 2999-06-30",
    );
    let workspace = with(&config, &[STALLED]);
    let analysis = workspace.run(&["analyze", "in", "-o", "saved.json"]);
    assert_eq!(analysis.status, 0, "{analysis:#?}");
    assert_says(
        &analysis.stdout,
        "No ongoing fault found apart from 1 accepted finding",
    );

    // The report keeps its verdict when the entry is gone.
    workspace.write(CONFIG, "");
    let rendered = |format| {
        workspace
            .run(&["report", "saved.json", "--format", format])
            .stdout
    };
    for format in ["text", "json", "jsonl", "markdown", "html", "junit"] {
        for words in ["The share books is stalled", "being moved", "2999-06-30"] {
            assert_says(&rendered(format), words);
        }
    }
    assert_says(
        &rendered("junit"),
        r#"<skipped message="Accepted until 2999-06-30: being moved">"#,
    );
    assert_says(&rendered("junit"), r#"failures="0" errors="0""#);
    let report = Report::from_json(&rendered("json")).unwrap();
    assert_eq!(
        (report.verdict(), report.roots().count()),
        (Verdict::Clear, 0)
    );
}

#[test]
fn an_entry_covers_only_what_it_names() {
    for (limit, expected) in [
        ("", Verdict::Clear),
        (
            "subjects = { share = \"bo*\", node = \"w1\" }",
            Verdict::Clear,
        ),
        ("until = \"2999-01-01\"", Verdict::Clear),
        ("subjects = { share = \"book\" }", Verdict::Fault),
        ("subjects = { node = \"w2\" }", Verdict::Fault),
        ("subjects = { namespace = \"*\" }", Verdict::Fault),
        ("cluster = \"prod\"", Verdict::Fault),
    ] {
        assert_eq!(
            verdict(&entry("depot/stalled", limit), &[STALLED]),
            expected,
            "{limit}"
        );
    }
    assert_eq!(verdict("", &["w1 pod a may leak"]), Verdict::Inconclusive);
    assert_eq!(
        verdict(&entry("depot/leak", ""), &["w1 pod a may leak"]),
        Verdict::Clear
    );
}

#[test]
fn a_finding_on_several_nodes_is_covered_only_if_all_are() {
    let lines = ["w1", "w2", "m3"].map(|node| format!("{node} share books is stalled"));
    let lines = lines.each_ref().map(String::as_str);
    assert_eq!(with("", &lines).analyze(&["in"]).findings.len(), 1);
    for nodes in ["w1", "w*"] {
        let config = entry(
            "depot/stalled",
            &format!("subjects = {{ node = \"{nodes}\" }}"),
        );
        assert_eq!(verdict(&config, &lines), Verdict::Fault, "{nodes}");
    }
}

#[test]
fn the_effects_of_an_accepted_cause_still_count_and_keep_their_cause() {
    let (config, lines) = (entry("depot/stalled", ""), [STALLED, "w1 orders pile up"]);
    let workspace = with(&config, &lines);
    let report = workspace.analyze(&["in"]);
    assert_eq!(alarms(&report), ["depot/backlog"]);
    let finished = workspace.run(&["analyze", "in"]);
    assert_eq!(finished.status, 1);
    assert_says(
        &finished.stdout,
        "Root cause (confirmed): The share books is stalled",
    );
    assert_says(&finished.stdout, "accepted without its effects");

    assert_eq!(
        verdict(&(config + &entry("depot/backlog", "")), &lines),
        Verdict::Clear
    );
    assert_eq!(verdict(&entry("depot/backlog", ""), &lines), Verdict::Fault);
}

#[test]
fn an_accepted_cause_ranks_by_its_alarms_alone() {
    let lines = [STALLED, "w1 orders pile up", "w2 pod a leaks"];
    let first = |config: &str| {
        with(config, &lines)
            .analyze(&["in"])
            .findings
            .remove(0)
            .rule
    };
    assert_eq!(first(""), "depot/stalled");
    assert_eq!(first(&entry("depot/stalled", "")), "depot/leak");
}

#[test]
fn an_accepted_crash_loop_covers_its_own_last_words_and_no_others() {
    let config = entry(
        "cluster-state/crash-loop",
        "subjects = { namespace = \"sandbox\" }",
    );
    let analyze = |namespaces: &[&str]| {
        let workspace = workspace();
        let mut pods =
            "NAMESPACE   NAME       READY   STATUS             RESTARTS     AGE\n".to_owned();
        for (second, namespace) in namespaces.iter().enumerate() {
            pods +=
                &format!("{namespace:12}ledger-0   0/1     CrashLoopBackOff   9 (2m ago)   27m\n");
            workspace.write(
                &format!("in/var/log/pods/{namespace}_ledger-0_3de70c84-fb03-4c47-83f9-4b0d71597d69/ledger/9.log"),
                format!("2024-03-04T08:15:0{second}Z stderr F panic: opening books: the shard is sealed\n"),
            );
        }
        workspace.write(CONFIG, &config).write("in/pods.txt", pods);
        workspace.analyze(&["in"])
    };
    let alone = analyze(&["sandbox"]);
    assert!(
        alone
            .findings
            .iter()
            .any(|it| it.rule == "general/program-exits")
    );
    assert_eq!(alone.verdict(), Verdict::Clear, "{:#?}", alone.findings);
    let both = analyze(&["sandbox", "shop"]);
    assert_eq!(
        alarms(&both),
        ["cluster-state/crash-loop", "general/program-exits"]
    );
    assert!(both.alarms().all(|it| it.subjects["namespace"] == "shop"));
}

#[test]
fn an_accepted_message_does_not_come_back_as_a_fallback() {
    let lines = [
        "w1 F0304 08:15:00.000000 7 main.go:9] share books is stalled",
        "w1 F0304 08:15:01.000000 7 main.go:9] share books is stalled",
    ];
    let unknown = Workspace::new()
        .write("a.log", journal(&lines))
        .analyze(&["a.log"]);
    assert!(unknown.findings[0].rule.starts_with("general/"));
    assert_eq!(verdict(&entry("depot/stalled", ""), &lines), Verdict::Clear);
}

#[test]
fn an_expired_entry_stops_working_and_the_report_says_so() {
    let expired = entry("depot/stalled", "until = 2020-01-31");
    let workspace = with(&expired, &[STALLED]);
    for format in ["text", "markdown", "junit", "json", "html"] {
        let finished = workspace.run(&["analyze", "in", "--format", format]);
        assert_eq!(finished.status, 1);
        assert_says(&finished.stdout, "expired");
        assert_says(&finished.stdout, "2020-01-31");
    }
    let renewed = expired + &entry("depot/stalled", "until = 2999-01-31");
    assert_eq!(verdict(&renewed, &[STALLED]), Verdict::Clear);
}

#[test]
fn a_slip_is_refused_with_its_cause() {
    for (config, words) in [
        (
            entry("depot/staled", ""),
            "no such rule; did you mean `depot/stalled`?",
        ),
        (entry("depot", ""), "that is a plugin"),
        (
            entry("depot/leak", "untill = 2999-01-01"),
            "config.toml:4: unknown field `untill`",
        ),
        (
            entry("depot/leak", "until = \"soon\""),
            "`until` is `soon`; write a date",
        ),
        (
            entry("depot/leak", "until = \"2027-02-30\""),
            "write a date",
        ),
        (
            entry("depot/leak", "subjects = { namesapce = \"a\" }"),
            "did you mean `namespace`?",
        ),
        (
            "\n[[accept]]\nrule = \"depot/leak\"\nreason = \" \"".into(),
            "config.toml:2: cannot accept `depot/leak`: `reason` is empty",
        ),
        (
            "[[accept]]\nrule = \"depot/leak\"".into(),
            "missing field `reason`",
        ),
    ] {
        assert_refused(&with(&config, &[STALLED]).run(&["analyze", "in"]), words);
    }
    let others = with(&entry("certs/expired", ""), &[STALLED]);
    assert_eq!(others.run(&["analyze", "in", "--only", "depot"]).status, 1);
}

#[test]
fn following_tells_of_it_without_an_alarm() {
    let workspace = with(&entry("depot/stalled", ""), &[]);
    let finished = workspace.run_with_stdin(
        &["analyze", "--follow", "-"],
        journal(&[STALLED]).as_bytes(),
    );
    assert_eq!(finished.status, 0);
    assert_says(&finished.stdout, "accepted The share books is stalled");
    assert!(!finished.stdout.contains("ALARM"));
}

#[test]
fn a_watch_analyzes_again_when_an_entry_changes() {
    let workspace = with("", &[STALLED]);
    let verdict_with = |config: &str| {
        workspace.write(CONFIG, config);
        workspace.run(&["watch", "in", "--out", "out", "--once", "--settle", "10ms"]);
        Report::from_json(&workspace.read("out/journal.log.json"))
            .unwrap()
            .verdict()
    };
    assert_eq!(verdict_with(""), Verdict::Fault);
    assert_eq!(verdict_with(&entry("depot/stalled", "")), Verdict::Clear);
    assert_eq!(
        verdict_with(&entry("depot/stalled", "until = 2020-01-31")),
        Verdict::Fault
    );
}

#[test]
fn the_library_accepts_on_one_cluster_only() {
    let broken = super::recording("apiserver-bad-flag");
    let analyze = |builder: whydown::Builder| {
        let config = "apiVersion: v1\nbaseDomain: globex.test\nmetadata:\n  name: east\nplatform:\n  none: {}\ncontrolPlane:\n  replicas: 1\n";
        let inputs = [
            Input::path(&broken),
            Input::text("install-config.yaml", config),
        ];
        builder.build().unwrap().analyze(inputs).unwrap()
    };
    let rule = analyze(crate::common::builder()).findings.remove(0).rule;
    for (cluster, is_accepted) in [("east", true), ("west", false)] {
        let known = Accept::new(&rule, "a drill").cluster(cluster);
        let report = analyze(crate::common::builder().accept(known));
        assert_eq!(
            report.findings.iter().any(|it| it.accepted.is_some()),
            is_accepted,
            "{:?}",
            report.cluster
        );
    }
}
