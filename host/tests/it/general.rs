//! Faults that no rule knows, through the real readers and the plugin `general`. All messages are invented.

use std::fmt::Write;

use whydown::Input;
use whydown::report::{Finding, Report, Verdict};

use crate::common::{Workspace, builder};

const EXITS: &str = "general/program-exits";
const RECURRING: &str = "general/recurring-error";
const SEALED: &str = "shard 7 of the ledger is corrupt and has been sealed";

fn analyze(files: &[(&str, &str)]) -> Report {
    let inputs = files.iter().map(|(name, text)| Input::text(*name, *text));
    builder().build().unwrap().analyze(inputs).unwrap()
}

fn root(report: &Report) -> &Finding {
    let root = report.roots().next();
    root.unwrap_or_else(|| panic!("no root cause in {:#?}", report.findings))
}

fn clock(second: usize) -> String {
    format!(
        "{:02}:{:02}:{:02}",
        8 + second / 3600,
        second / 60 % 60,
        second % 60
    )
}

fn journal(second: usize, writer: &str, message: &str) -> String {
    format!(
        "2025-03-04T{}+0000 cp-1 {writer}: {message}\n",
        clock(second)
    )
}

fn klog(level: char, second: usize, message: &str) -> String {
    format!(
        "{level}0304 {}.000001 812 ledger.go:41] {message}",
        clock(second)
    )
}

/// Lines at work, enough of them that the file is no excerpt and spans several windows.
fn work(writer: &str, seconds: std::ops::Range<usize>) -> String {
    let line = |second| {
        journal(
            second,
            writer,
            &klog('I', second, &"turned a page ".repeat(20)),
        )
    };
    seconds.map(line).collect()
}

fn container_log(lines: &[String]) -> String {
    let mut log = String::new();
    for (second, line) in lines.iter().enumerate() {
        writeln!(
            log,
            "2025-03-04T{}.000000001Z stderr F {line}",
            clock(second)
        )
        .unwrap();
    }
    log
}

fn pod_log(namespace: &str, pod: &str, container: &str, run: u32) -> String {
    format!(
        "cp-1/var/log/pods/{namespace}_{pod}_0a1b2c3d4e5f60718293a4b5c6d7e8f9/{container}/{run}.log"
    )
}

#[test]
fn the_last_words_of_each_language_become_the_title() {
    let back_off = "shop   ledger-0   0/1   CrashLoopBackOff   9 (2m ago)   27m\n";
    for words in [
        format!(
            "panic: opening books: {SEALED}\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:9 +0x1d"
        ),
        format!(
            "Error: opening books: {SEALED}\nUsage:\n  ledger [flags]\n  --strict  fail on a corrupt shard"
        ),
        format!(
            "thread 'main' panicked at src/main.rs:9:5: {SEALED}\nnote: run with `RUST_BACKTRACE=1`"
        ),
        format!(
            "Traceback (most recent call last):\n  File \"main.py\", line 9, in <module>\nledger.SealError: {SEALED}"
        ),
        format!(
            "Exception in thread \"main\" java.io.IOException: {SEALED}\n\tat Ledger.open(Ledger.java:41)"
        ),
        format!(
            "/app/main.js:9\n    throw error;\n    ^\nError: {SEALED}\n    at open (/app/main.js:9:5)\nNode.js v22.1.0"
        ),
        format!("/entry.sh: line 9: {SEALED}"),
        format!(r#"{{"level":"fatal","msg":"cannot open books","error":"{SEALED}"}}"#),
        format!("level=fatal msg=\"opening books: {SEALED}\""),
    ] {
        let log = container_log(&Vec::from_iter(words.lines().map(String::from)));
        let report = analyze(&[
            ("pods.txt", back_off),
            (&pod_log("shop", "ledger-0", "ledger", 9), &log),
        ]);
        let root = root(&report);
        assert_eq!(root.rule, EXITS, "{words}");
        assert!(
            root.title.starts_with("shop/ledger exits: ") && root.title.contains(SEALED),
            "{}",
            root.title
        );
        let effects = Vec::from_iter(report.effects(root).map(|effect| &effect.rule));
        assert_eq!(effects, ["cluster-state/crash-loop"], "{words}");
    }
}

#[test]
fn a_reason_with_no_level_is_found_before_a_units_exit_wherever_it_stands() {
    let exit = "kubelet.service: Main process exited, code=exited, status=1/FAILURE";
    // The first window of the file ends within these lengths.
    for lines in 690..700 {
        let text = work("kubelet[7]", 0..lines)
            + &journal(
                lines,
                "kubelet[7]",
                "the ledger wants an even number of shards",
            )
            + &journal(lines, "systemd[1]", exit)
            + &work("sshd[9]", lines..lines + 300);
        let report = analyze(&[("journal.log", &text)]);
        assert_eq!(
            root(&report).title,
            "kubelet on cp-1 exits: the ledger wants an even number of shards",
            "{lines}"
        );
    }
}

#[test]
fn only_the_units_own_program_is_said_to_exit() {
    let exit = "systemd-ledger.service: Main process exited, code=exited, status=1/FAILURE";
    let text = [
        journal(0, "systemd[1]", "Starting the ledger's keeper..."),
        journal(
            1,
            "touch[70]",
            "touch: cannot touch '/run/x': Permission denied",
        ),
        journal(2, "systemd-ledger[71]", SEALED),
        journal(2, "systemd[1]", exit),
    ];
    let report = analyze(&[("journal.log", &text.concat())]);
    let titles = Vec::from_iter(report.alarms().map(|it| it.title.as_str()));
    assert_eq!(titles, [format!("systemd-ledger on cp-1 exits: {SEALED}")]);
}

#[test]
fn a_later_good_run_ends_it_and_another_programs_does_not() {
    let verdict = |writer| {
        let fatal = journal(0, "kubelet[7]", &klog('F', 0, SEALED));
        analyze(&[("journal.log", &(fatal + &work(writer, 5..600)))]).verdict()
    };
    assert_eq!(
        [verdict("kubelet[8]"), verdict("sshd[9]")],
        [Verdict::Clear, Verdict::Fault]
    );
}

#[test]
fn the_trail_leads_from_the_program_that_was_refused_to_the_one_that_is_down() {
    let api = container_log(&[
        klog(
            'W',
            0,
            "failed to open the store: dial tcp 127.0.0.1:2379: connect: connection refused",
        ),
        klog('F', 1, "opening the store: context deadline exceeded"),
    ]);
    let etcd = container_log(&[format!(
        r#"{{"level":"fatal","msg":"cannot open books","error":"{SEALED}"}}"#
    )]);
    let report = analyze(&[
        (
            &pod_log("kube-system", "kube-apiserver-cp-1", "kube-apiserver", 3),
            &api,
        ),
        (&pod_log("kube-system", "etcd-cp-1", "etcd", 3), &etcd),
    ]);
    assert_eq!(report.roots().count(), 1, "{:#?}", report.findings);
    assert!(root(&report).title.contains(SEALED));
    let effect = report.effects(root(&report)).next().unwrap();
    assert!(
        effect.title.contains("2379: connect: connection refused"),
        "{}",
        effect.title
    );
}

#[test]
fn a_long_line_is_never_cut_before_its_reason() {
    let chain = "reading the next page of the books: ".repeat(40);
    let report = analyze(&[("kubelet.log", &klog('F', 0, &format!("{chain}{SEALED}")))]);
    let quote = &root(&report).evidence[0];
    assert!(
        quote.text.ends_with(SEALED) && quote.gist.ends_with(SEALED),
        "{quote:?}"
    );
}

fn journal_with_errors() -> String {
    let mut text = work("kubelet[7]", 0..400);
    for second in (400..700).step_by(10) {
        text += &journal(
            second,
            "kubelet[7]",
            &klog('E', second, &format!("syncing books: {SEALED}")),
        );
    }
    text
}

#[test]
fn an_unknown_error_is_a_lead_until_it_is_all_that_accounts_for_a_symptom() {
    let errors = journal_with_errors();
    let alone = analyze(&[("journal.log", &errors)]);
    assert_eq!(
        (alone.verdict(), &*alone.findings[0].rule),
        (Verdict::Inconclusive, RECURRING)
    );

    let not_ready = (
        "nodes.txt",
        "cp-1   NotReady   control-plane   41d   v1.31.4\n",
    );
    let with_symptom = analyze(&[("journal.log", &errors), not_ready]);
    assert_eq!(root(&with_symptom).rule, RECURRING);

    let passed = errors + &work("kubelet[7]", 700..1500);
    assert_eq!(
        analyze(&[("journal.log", &passed)]).verdict(),
        Verdict::Clear
    );
}

#[test]
fn a_baseline_hides_what_a_good_run_also_prints_and_nothing_else() {
    let workspace = Workspace::new();
    let errors = journal_with_errors();
    workspace.write(
        "good.log",
        errors.replace("shard 7", "shard 9").replace("cp-1", "cp-2"),
    );
    workspace.write("same.log", &errors);
    workspace.write("other.log", errors.replace("corrupt", "missing"));
    let status = |path| {
        workspace
            .run(&["analyze", path, "--baseline", "good.log"])
            .status
    };
    assert_eq!([status("same.log"), status("other.log")], [0, 3]);

    let missing = workspace.run(&["analyze", "same.log", "--baseline", "absent.log"]);
    assert!(
        missing.status == 2 && missing.stderr.contains("absent.log"),
        "{missing:?}"
    );
}

#[test]
fn a_baselines_alert_does_not_hide_one_that_is_worse_or_elsewhere() {
    let alert = |namespace: &str, severity: &str| {
        let labels = serde_json::json!({"alertname": "LedgerSealed", "namespace": namespace, "severity": severity});
        let alert = serde_json::json!({"labels": labels, "state": "firing", "activeAt": "2025-03-04T08:00:00Z"});
        format!(r#"{{"status":"success","data":{{"alerts":[{alert}]}}}}"#)
    };
    let workspace = Workspace::new();
    workspace.write("good.json", alert("sandbox", "warning"));
    let is_shown = |namespace, severity| {
        workspace.write("now.json", alert(namespace, severity));
        let report = workspace.analyze(&["now.json", "--baseline", "good.json"]);
        !report.findings.is_empty()
    };
    assert!(!is_shown("sandbox", "warning"));
    assert!(is_shown("shop", "warning") && is_shown("sandbox", "critical"));
}

#[test]
fn alerts_are_read_from_prometheus_and_alertmanager() {
    let labels = r#""labels":{"alertname":"LedgerSealed","severity":"critical"},"annotations":{"summary":"Shard 7."}"#;
    let replies = |prometheus: &str, alertmanager: &str| {
        let alert =
            format!(r#"{{{labels},"state":"{prometheus}","activeAt":"2025-03-04T08:00:00Z"}}"#);
        [
            format!(r#"{{"status":"success","data":{{"alerts":[{alert}]}}}}"#),
            format!(
                r#"{{"status":"success","data":{{"groups":[{{"rules":[{{"alerts":[{alert}]}}]}}]}}}}"#
            ),
            format!(
                r#"[{{{labels},"startsAt":"2025-03-04T08:00:00Z","status":{{"state":"{alertmanager}"}}}}]"#
            ),
        ]
    };
    for reply in replies("firing", "active") {
        let report = analyze(&[("alerts.json", &reply)]);
        assert_eq!(
            root(&report).title,
            "The alert LedgerSealed is firing",
            "{reply}"
        );
        assert_eq!(root(&report).detail, "Shard 7.");
    }
    for reply in replies("pending", "suppressed") {
        assert_eq!(analyze(&[("alerts.json", &reply)]).findings, [], "{reply}");
    }
}

#[test]
fn a_secret_in_last_words_reaches_no_title() {
    let line = klog(
        'F',
        0,
        "opening books: cannot log in to postgres://app:hunter2swordfish@db:5432/books",
    );
    let report = analyze(&[("kubelet.log", &line)]);
    assert_eq!(root(&report).rule, EXITS);
    assert!(!serde_json::to_string(&report).unwrap().contains("hunter2"));
}

#[test]
fn last_words_are_no_lead_beside_their_own_alarm() {
    let journal = crate::common::repository("examples/evidence/no-rule/journal.log");
    let report = analyze(&[("journal.log", &std::fs::read_to_string(journal).unwrap())]);
    assert_eq!(
        Vec::from_iter(report.findings.iter().map(|it| &it.rule)),
        [EXITS]
    );
}

#[test]
fn of_very_many_runs_of_one_container_the_latest_count() {
    let run = |number: usize| {
        let path = format!(
            "pods/kube-system_ledger-0_0123456789abcdef0123456789abcdef/ledger/{number}.log"
        );
        (
            path,
            format!(
                "2025-03-04T{}Z stderr F panic: {SEALED}\n",
                clock(10 * number)
            ),
        )
    };
    let runs = Vec::from_iter((0..50).map(run));
    let report = analyze(&Vec::from_iter(
        runs.iter()
            .map(|(path, text)| (path.as_str(), text.as_str())),
    ));
    let exits = report.findings.iter().find(|it| it.rule == EXITS).unwrap();
    assert_eq!(exits.count, 32);
    assert!(exits.evidence[0].source.ends_with("/49.log"), "{exits:#?}");
}
