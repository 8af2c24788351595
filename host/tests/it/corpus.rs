//! Runs the labelled corpus and the examples through the real plugins. docs/corpus.md explains the labels.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use whydown::report::{Evidence, Report};
use whydown::{Analyzer, Format, Input, RenderOptions};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Labels {
    #[serde(rename = "summary")]
    _summary: String,
    #[serde(rename = "origin")]
    _origin: String,
    #[serde(rename = "labels")]
    _made_by: String,
    must: Vec<String>,
    must_not: Vec<String>,
    ongoing: Vec<String>,
    leads: Vec<String>,
    root: Vec<String>,
    healthy: bool,
    counts: BTreeMap<String, u64>,
    secrets: Vec<String>,
}

impl Labels {
    /// A mistyped key or rule id would otherwise pass for ever.
    fn parse(json: &str, analyzer: &Analyzer) -> Result<Self, String> {
        let labels: Self = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let is_known = |id: &String| {
            analyzer
                .plugins()
                .flat_map(|plugin| &plugin.rules)
                .any(|rule| rule.id == *id)
        };
        let lists = [
            &labels.must,
            &labels.must_not,
            &labels.ongoing,
            &labels.leads,
            &labels.root,
        ];
        let unknown = lists
            .into_iter()
            .flatten()
            .chain(labels.counts.keys())
            .find(|id| !is_known(id));
        match unknown.cloned() {
            Some(id) => Err(format!("there is no rule {id}")),
            None => Ok(labels),
        }
    }
}

fn cases() -> Vec<PathBuf> {
    let cases: Vec<_> = crate::common::repository("host/tests/corpus")
        .read_dir()
        .unwrap()
        .map(|case| case.unwrap().path())
        .collect();
    assert!(cases.len() > 20);
    cases
}

/// Most of the quote's words stand on the cited line. Masking and cutting may change the rest.
fn stands_at_its_line(quote: &Evidence) -> bool {
    let mut content = std::fs::read(&quote.source).unwrap();
    if quote.source.ends_with(".gz") {
        let packed = std::mem::take(&mut content);
        flate2::read::MultiGzDecoder::new(packed.as_slice())
            .read_to_end(&mut content)
            .unwrap();
    }
    let content = String::from_utf8_lossy(&content);
    let line = content
        .split('\n')
        .nth(quote.line as usize - 1)
        .unwrap_or_default();
    let words: Vec<&str> = quote
        .text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    !words.is_empty()
        && words.iter().filter(|word| line.contains(**word)).count() * 10 >= words.len() * 8
}

fn faults(labels: &Labels, report: &Report) -> Vec<String> {
    let of = |rule: &String| {
        report
            .findings
            .iter()
            .filter(|finding| finding.rule == *rule)
            .collect::<Vec<_>>()
    };
    let is_claimed = |rule: &String| of(rule).iter().any(|finding| finding.is_claimed());
    let mut faults = Vec::new();
    faults.extend(
        labels
            .must
            .iter()
            .filter(|rule| !is_claimed(rule))
            .map(|rule| format!("missed {rule}")),
    );
    faults.extend(
        labels
            .must_not
            .iter()
            .filter(|rule| is_claimed(rule))
            .map(|rule| format!("wrongly claimed {rule}")),
    );
    let alarms = crate::common::alarms(report);
    faults.extend(
        labels
            .ongoing
            .iter()
            .filter(|rule| !alarms.contains(&rule.as_str()))
            .map(|rule| format!("no alarm for {rule}")),
    );
    faults.extend(
        labels
            .leads
            .iter()
            .filter(|rule| of(rule).is_empty())
            .map(|rule| format!("no lead {rule}")),
    );
    faults.extend(
        alarms
            .iter()
            .filter(|_| labels.healthy)
            .map(|rule| format!("false alarm {rule}")),
    );
    let root = report
        .roots()
        .next()
        .map(|root| root.rule.clone())
        .unwrap_or_default();
    faults.extend(
        (!labels.root.is_empty() && !labels.root.contains(&root))
            .then(|| format!("the root cause is `{root}`")),
    );
    for (rule, wanted) in &labels.counts {
        let count: u64 = of(rule).iter().map(|finding| finding.count).sum();
        faults.extend((count != *wanted).then(|| format!("counted {rule} {count} times")));
    }
    let json = report.render(Format::Json, &RenderOptions::default());
    faults.extend(
        labels
            .secrets
            .iter()
            .filter(|secret| json.contains(*secret))
            .map(|_| "printed a secret".into()),
    );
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
    let mut wrong = Vec::new();
    for case in cases() {
        let json = std::fs::read_to_string(case.join("case.json")).unwrap();
        let labels = Labels::parse(&json, &analyzer)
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
fn labels_refuse_unknown_keys_and_rules() {
    let analyzer = crate::common::builder().build().unwrap();
    let refusal = |json| Labels::parse(json, &analyzer).err().unwrap_or_default();
    assert_eq!(refusal(r#"{"must_not": ["certs/expired"]}"#), "");
    assert!(refusal(r#"{"mustnot": []}"#).contains("unknown field `mustnot`"));
    assert_eq!(
        refusal(r#"{"must_not": ["certs/expird"]}"#),
        "there is no rule certs/expird"
    );
    assert_eq!(
        refusal(r#"{"counts": {"expired": 1}}"#),
        "there is no rule expired"
    );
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
