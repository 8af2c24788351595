//! What a program reads.

use serde_json::{Value, json};

use super::*;
use crate::CaseIndex;

#[test]
fn format_names_parse_back() {
    for format in Format::ALL {
        assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
    }
    let error = "pdf".parse::<Format>().unwrap_err().to_string();
    assert_eq!(
        error,
        "unknown format `pdf`: use one of text, json, jsonl, markdown, html, junit"
    );
    assert_eq!(
        Format::from_path("a.b/REPORT.MD".as_ref()),
        Some(Format::Markdown)
    );
    assert_eq!(Format::from_path("json".as_ref()), None);
}

#[test]
fn json_reads_back_unchanged_even_with_unknown_keys() {
    let saved =
        render(&slow_disk(), Format::Json).replace("\"count\"", "\"added_later\": [1], \"count\"");
    assert_eq!(Report::from_json(&saved).unwrap(), slow_disk());
}

#[test]
fn what_is_not_a_readable_report_is_refused_with_the_cause() {
    for (text, cause) in [
        (
            r#"{"schema": 2, "findings": {}}"#,
            "has schema 2, but this whydown reads up to 1",
        ),
        (r#"{"kind": "Pod"}"#, "missing field `schema`"),
        (r#"{"schema": 1}"#, "missing field `complete`"),
        (&SLOW_DISK[..200], "EOF while parsing"),
        (
            &render(&slow_disk(), Format::Jsonl),
            "not a report saved with `--format json`",
        ),
    ] {
        let error = Report::from_json(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn json_lines_has_a_typed_record_for_everything() {
    let text = render(&undetermined(), Format::Jsonl);
    let records: Vec<Value> = text
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let types = Vec::from_iter(
        records
            .iter()
            .map(|record| record["type"].as_str().unwrap()),
    );
    assert_eq!(
        types,
        [
            "summary", "finding", "problem", "problem", "plugin", "source"
        ]
    );
    assert_eq!(
        (&records[0]["alarms"], &records[0]["complete"]),
        (&json!(1), &json!(false))
    );
    assert_eq!(
        serde_json::from_value::<Finding>(records[1].clone()).unwrap(),
        undetermined().findings[0]
    );
}

#[test]
fn in_junit_alarms_fail_problems_are_errors_and_gaps_are_skipped() {
    let xml = render(
        &Report {
            problems: undetermined().problems,
            ..slow_disk()
        },
        Format::Junit,
    );
    let document = roxmltree::Document::parse(&xml).unwrap();
    let tagged = |tag| {
        document
            .descendants()
            .filter(move |node| node.has_tag_name(tag))
    };
    let suite = tagged("testsuite").next().unwrap();
    for (tag, total, expected) in [
        ("testcase", "tests", 13),
        ("failure", "failures", 4),
        ("error", "errors", 2),
        ("skipped", "skipped", 3),
    ] {
        assert_eq!(tagged(tag).count(), expected, "{tag}");
        assert_eq!(suite.attribute(total), Some(expected.to_string().as_str()));
    }
    let first = tagged("failure").next().unwrap();
    assert_eq!(
        first.parent().unwrap().attribute("name"),
        Some("etcd-health/slow-disk node=cp-1")
    );
    assert_eq!(
        first.attribute("message"),
        Some("Root cause (likely): the disk of cp-1 is too slow for etcd")
    );
    assert!(first.text().unwrap().contains("sync duration of 2.1s"));
}

#[test]
fn the_index_groups_cases_by_their_first_ongoing_root_cause() {
    let only_recovered = Report {
        findings: vec![copy_of("clock", "c", &[])],
        root_causes: vec!["c".into()],
        ..healthy()
    };
    let failed = |cause: &str| Report::of_failure(&crate::Error::System(cause.into()));
    let mut index = CaseIndex::default();
    index.insert("b", &slow_disk());
    index.insert("a", &failed("still uploading"));
    index.insert("a", &slow_disk());
    index.insert(
        "c",
        &Report {
            findings: vec![copy_of("pull", "p", &[])],
            ..healthy()
        },
    );
    index.insert("d", &undetermined());
    index.insert("e", &only_recovered);
    index.insert(
        "f",
        &Report {
            complete: false,
            ..healthy()
        },
    );
    index.insert("g", &failed("permission denied"));
    index.insert("gone", &healthy());
    index.remove("gone");
    assert_eq!(
        serde_json::from_str::<Value>(&index.to_json()).unwrap()["groups"],
        json!([
            {"status": "diagnosed", "rule": "etcd-health/slow-disk", "count": 2, "cases": ["a", "b"]},
            {"status": "diagnosed", "rule": "image-pull/rate-limited", "count": 1, "cases": ["c"]},
            {"status": "undetermined", "rule": "etcd-election/client-errors", "count": 1, "cases": ["d"]},
            {"status": "incomplete", "rule": null, "count": 1, "cases": ["f"]},
            {"status": "unreadable", "rule": null, "count": 1, "cases": ["g"]},
            {"status": "healthy", "rule": null, "count": 1, "cases": ["e"]},
        ])
    );
    let page = index.to_html();
    assert!(page.contains("<h1>7 cases</h1>") && page.contains("permission denied"));
    assert!(page.contains(r#"href="a.html""#) && !page.contains("gone.html"));
    assert!(CaseIndex::default().to_html().contains("<h1>0 cases</h1>"));
}

#[test]
fn a_case_name_cannot_leave_its_link() {
    let mut index = CaseIndex::default();
    index.insert("javascript:x \"<b>#?/é", &healthy());
    let page = index.to_html();
    assert!(page.contains(r#"href="javascript%3Ax%20%22%3Cb%3E%23%3F%2F%C3%A9.html""#));
    assert!(!page.contains("<b>"));
}
