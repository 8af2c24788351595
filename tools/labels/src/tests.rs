use serde_json::{Value, json};

use crate::{Judge, Labels, Report};

fn finding(rule: &str, confidence: &str, quote: &str, caused_by: &[&str]) -> Value {
    json!({
        "id": rule, "rule": rule, "title": "It fails", "severity": "error", "confidence": confidence,
        "state": "ongoing", "subjects": {"workload": "Ledger"}, "count": 2, "caused_by": caused_by,
        "evidence": [{"source": "a.log", "line": 1, "text": quote}],
    })
}

/// A full disk makes a program exit, and a clock may be wrong.
fn judged<T>(labels: &str, ask: impl Fn(&Judge<'_>) -> T) -> T {
    let findings = [
        finding("p/disk", "confirmed", "no space…", &[]),
        finding("p/exits", "likely", "exit 1", &["p/disk"]),
        finding("p/clock", "possible", "time went backwards", &[]),
    ];
    let report = json!({"root_causes": ["p/disk"], "findings": findings});
    ask(&Judge {
        labels: &Labels::parse(labels).unwrap(),
        report: &Report::parse(&report.to_string()).unwrap(),
        cited_line: &|quote| quote.text.replace('…', " left on device"),
    })
}

#[test]
fn each_label_can_be_met_and_missed() {
    for (key, met, missed, mistake) in [
        ("must", r#"["p/exits"]"#, r#"["p/clock"]"#, "missed p/clock"),
        (
            "must_not",
            r#"["p/clock"]"#,
            r#"["p/disk"]"#,
            "wrongly claimed p/disk",
        ),
        (
            "ongoing",
            r#"["p/disk"]"#,
            r#"["p/clock"]"#,
            "no alarm for p/clock",
        ),
        ("leads", r#"["p/clock"]"#, r#"["p/dns"]"#, "no lead p/dns"),
        (
            "root",
            r#"["p/dns", "p/disk"]"#,
            r#"["p/exits"]"#,
            "the root cause is p/disk",
        ),
        (
            "decisive",
            r#"["left on device"]"#,
            r#"["exit 1"]"#,
            "does not quote a decisive line",
        ),
        (
            "names",
            r#"["ledger"]"#,
            r#"["ledger", "web"]"#,
            "does not name web",
        ),
        (
            "unrelated",
            r#"[["p/exits", "p/disk"]]"#,
            r#"[["p/disk", "p/exits"]]"#,
            "wrongly links",
        ),
        ("healthy", "false", "true", "false alarm p/disk"),
        (
            "counts",
            r#"{"p/disk": 2}"#,
            r#"{"p/disk": 3}"#,
            "counted p/disk 2 times",
        ),
        (
            "secrets",
            r#"["hunter2"]"#,
            r#"["backwards"]"#,
            "printed a secret",
        ),
    ] {
        let mistakes = |value| judged(&format!(r#"{{"{key}": {value}}}"#), |it| it.mistakes());
        assert_eq!(mistakes(met), [""; 0], "{key}");
        assert!(mistakes(missed)[0].contains(mistake), "{key}");
    }
}

#[test]
fn a_rule_that_is_also_right_needs_no_decisive_line() {
    let labels = r#"{"decisive": ["quota"], "also_right": ["p/disk"]}"#;
    assert_eq!(judged(labels, |it| it.mistakes()), [""; 0]);
}

#[test]
fn a_lead_may_show_the_decisive_line() {
    let shows = |labels| judged(labels, |it| it.shows_the_decisive_line());
    assert_eq!(shows(r#"{"decisive": ["went backwards"]}"#), Some(true));
    assert_eq!(shows(r#"{"decisive": ["quota"]}"#), Some(false));
    assert_eq!(shows("{}"), None);
}

#[test]
fn unknown_keys_and_rules_are_refused() {
    let refusal = |json| {
        let checked = Labels::parse(json).and_then(|it| it.check_rules(&["p/disk".into()]));
        checked.err().map(|error| error.to_string())
    };
    assert_eq!(refusal(r#"{"summary": "x", "must": ["p/disk"]}"#), None);
    assert_eq!(
        refusal(r#"{"mustnot": []}"#).unwrap(),
        "there is no label `mustnot`"
    );
    assert_eq!(
        refusal(r#"{"counts": {"disk": 1}}"#).unwrap(),
        "there is no rule disk"
    );
    assert!(refusal(r#"{"names": ["("]}"#).is_some());
}
