//! Runs the labelled corpus and the examples through the real plugins. docs/corpus.md explains the labels.

use std::io::Read;
use std::path::{Path, PathBuf};

use whydown::report::{Evidence, Report};
use whydown::{Analyzer, Format, Input, RenderOptions};
use whydown_labels::{Judge, Labels};

fn cases() -> Vec<PathBuf> {
    let cases: Vec<_> = crate::common::repository("host/tests/corpus")
        .read_dir()
        .unwrap()
        .map(|case| case.unwrap().path())
        .collect();
    assert!(cases.len() > 20);
    cases
}

fn cited_line(source: &str, line: u64) -> String {
    let mut content = std::fs::read(source).unwrap();
    if source.ends_with(".gz") {
        let packed = std::mem::take(&mut content);
        flate2::read::MultiGzDecoder::new(packed.as_slice())
            .read_to_end(&mut content)
            .unwrap();
    }
    let content = String::from_utf8_lossy(&content);
    let line = content.split('\n').nth(line as usize - 1);
    line.unwrap_or_default().into()
}

/// Most of the quote's words stand on the cited line. Masking and cutting may change the rest.
fn stands_at_its_line(quote: &Evidence) -> bool {
    let line = cited_line(&quote.source, quote.line);
    let words: Vec<&str> = quote
        .text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    !words.is_empty()
        && words.iter().filter(|word| line.contains(**word)).count() * 10 >= words.len() * 8
}

fn faults(labels: &Labels, report: &Report) -> Vec<String> {
    let json = report.render(Format::Json, &RenderOptions::default());
    let judge = Judge {
        labels,
        report: &whydown_labels::Report::parse(&json).unwrap(),
        cited_line: &|quote| cited_line(&quote.source, quote.line),
    };
    let mut faults = judge.mistakes();
    let quotes = report.findings.iter().flat_map(|finding| &finding.evidence);
    faults.extend(
        quotes
            .filter(|quote| !stands_at_its_line(quote))
            .map(|quote| format!("misquoted {}:{}", quote.source, quote.line)),
    );
    faults.extend(
        report
            .problems
            .iter()
            .map(|problem| problem.message.clone()),
    );
    faults
}

fn name(case: &Path) -> String {
    case.file_name().unwrap().display().to_string()
}

#[test]
fn every_case_meets_its_labels() {
    let analyzer = crate::common::builder().build().unwrap();
    let rules = analyzer.plugins().flat_map(|plugin| &plugin.rules);
    let rules = Vec::from_iter(rules.map(|rule| rule.id.clone()));
    let mut wrong = Vec::new();
    for case in cases() {
        let json = std::fs::read_to_string(case.join("case.json")).unwrap();
        let labels = Labels::parse(&json)
            .and_then(|labels| labels.check_rules(&rules).map(|()| labels))
            .unwrap_or_else(|error| panic!("{}: {error}", name(&case)));
        let report = analyzer.analyze([case.join("input")]).unwrap();
        wrong.extend(
            faults(&labels, &report)
                .into_iter()
                .map(|fault| format!("{}: {fault}", name(&case))),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_case_gives_the_same_findings_without_selection_and_from_its_events() {
    let (selecting, parsing) = (
        crate::common::builder().build().unwrap(),
        crate::common::builder().parse_every_line().build().unwrap(),
    );
    let outline = |report: Report| -> Vec<_> {
        let cited = |quotes: Vec<Evidence>| {
            quotes
                .into_iter()
                .map(|quote| (quote.source, quote.line))
                .collect::<Vec<_>>()
        };
        report
            .findings
            .into_iter()
            .map(|f| {
                (
                    f.id,
                    f.title,
                    f.confidence,
                    f.state,
                    f.count,
                    f.periods,
                    f.caused_by,
                    cited(f.evidence),
                )
            })
            .collect()
    };
    for case in cases() {
        let input = [case.join("input")];
        let report = selecting.analyze(&input).unwrap();
        assert_eq!(report, parsing.analyze(&input).unwrap(), "{}", name(&case));
        let mut events = Vec::new();
        selecting
            .analysis(&input)
            .write_events(&mut events)
            .unwrap();
        let read_back = selecting
            .analyze([Input::reader("events.jsonl", std::io::Cursor::new(events))])
            .unwrap();
        assert_eq!(outline(report), outline(read_back), "{}", name(&case));
    }
}

#[test]
fn the_examples_show_what_they_are_named_for() {
    let analyzer: Analyzer = crate::common::builder().build().unwrap();
    let expected = [
        ("healthy", None),
        ("leader-changed", Some("ovn-acl/port-range-drops")),
        ("nodeip", Some("nodeip/service-disabled")),
        ("request-timed-out", Some("etcd-election/client-errors")),
        (
            "single-node-etcd",
            Some("bootstrap-teardown/member-orphaned"),
        ),
        ("no-rule", Some("general/program-exits")),
        ("sysusers-ovs", Some("sysusers-ovs/okd-image-mismatch")),
    ];
    for (example, root) in expected {
        let report = analyzer
            .analyze([crate::common::repository("examples/evidence").join(example)])
            .unwrap();
        assert_eq!(
            report.roots().next().map(|root| root.rule.as_str()),
            root,
            "{example}"
        );
        assert_eq!(
            faults(&Labels::default(), &report),
            Vec::<String>::new(),
            "{example}"
        );
    }
}
