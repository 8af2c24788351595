//! JUnit XML, in the subset that Prow, Jenkins and GitLab all read.

use std::collections::HashMap;

use super::outline::{self, Outline};
use super::paths::Paths;
use super::{RenderOptions, text, words};
use crate::report::{Doubt, Finding, PluginStatus, Report, Verdict};

struct Case {
    class: String,
    name: String,
    outcome: Outcome,
    message: String,
    body: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Passed,
    Failure,
    Error,
    Skipped,
}

pub(super) fn render(report: &Report, options: &RenderOptions) -> String {
    let mut cases = cases(report, options);
    // GitLab drops a case whose name it has seen.
    let mut uses = HashMap::<(String, String), usize>::new();
    for case in &mut cases {
        let uses = uses
            .entry((case.class.clone(), case.name.clone()))
            .or_default();
        *uses += 1;
        if *uses > 1 {
            case.name += &format!(" ({uses})");
        }
    }
    let count = |outcome| cases.iter().filter(|case| case.outcome == outcome).count();
    let totals = format!(
        r#"name="whydown" tests="{}" failures="{}" errors="{}""#,
        cases.len(),
        count(Outcome::Failure),
        count(Outcome::Error)
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  \
         <testsuite {totals} skipped=\"{}\" time=\"0\">\n{}{}  </testsuite>\n</testsuites>\n",
        count(Outcome::Skipped),
        properties(report),
        String::from_iter(cases.iter().map(element))
    )
}

/// The cluster and its health.
fn properties(report: &Report) -> String {
    let property = |(label, line): (&str, String)| {
        let (name, value) = (label.trim_end_matches(':').to_lowercase(), escape(&line));
        format!("      <property name=\"{name}\" value=\"{value}\"/>\n")
    };
    match String::from_iter(outline::opening(report).into_iter().map(property)) {
        none if none.is_empty() => none,
        all => format!("    <properties>\n{all}    </properties>\n"),
    }
}

fn cases(report: &Report, options: &RenderOptions) -> Vec<Case> {
    let outline = Outline::new(report);
    let paths = Paths::new(report);
    let findings = outline
        .findings(options.verbose)
        .enumerate()
        .map(|(rank, finding)| {
            let role = if rank < outline.chains.len() {
                outline::verdict(finding, rank)
            } else {
                "Effect".to_owned()
            };
            of_finding(finding, &role, &paths)
        });
    let problems = report.problems.iter().map(|problem| Case {
        class: "whydown".to_owned(),
        name: format!(
            "analyze {}",
            problem.source.as_deref().unwrap_or("the evidence")
        ),
        outcome: Outcome::Error,
        message: problem.message.clone(),
        body: problem.to_string(),
    });
    let gaps = report.not_checked.iter().map(|gap| Case {
        class: class(&gap.rule),
        name: gap.rule.clone(),
        outcome: Outcome::Skipped,
        message: gap.reason.clone(),
        body: gap.collect.clone(),
    });
    let skipped = report.skipped.iter().map(|rule| Case {
        class: class(rule),
        name: rule.clone(),
        outcome: Outcome::Skipped,
        message: "skipped by the user's choice".to_owned(),
        body: String::new(),
    });
    // A healthy cluster must still have tests that pass: Jenkins fails a build that has none.
    let plugins = report
        .plugins
        .iter()
        .filter(|plugin| plugin.status == PluginStatus::Ok)
        .map(|plugin| Case {
            class: class(&plugin.name),
            name: format!("{} ran to the end", plugin.name),
            outcome: Outcome::Passed,
            message: String::new(),
            body: words::count(plugin.events, "event"),
        });
    findings
        .chain(inconclusive(report, &outline))
        .chain(problems)
        .chain(gaps)
        .chain(skipped)
        .chain(plugins)
        .collect()
}

/// Only a clear report may pass. One that is incomplete has its problems as errors already.
fn inconclusive(report: &Report, outline: &Outline<'_>) -> Option<Case> {
    let needs_a_case =
        report.verdict() == Verdict::Inconclusive && report.doubt() != Some(Doubt::Incomplete);
    needs_a_case.then(|| {
        let message = outline::verdict_without_alarm(report);
        let leads = outline.leads.iter().map(|lead| format!("\n{}", lead.title));
        Case {
            class: "whydown".to_owned(),
            name: "reach a verdict".to_owned(),
            outcome: Outcome::Error,
            body: message.clone() + &String::from_iter(leads),
            message,
        }
    })
}

/// The name holds no time or count, so that a CI system can follow the fault from run to run.
fn of_finding(finding: &Finding, role: &str, paths: &Paths<'_>) -> Case {
    let subjects = finding
        .subjects
        .iter()
        .map(|(kind, name)| format!(" {kind}={name}"));
    let (outcome, message) = if finding.accepted.is_some() {
        (Outcome::Skipped, words::acceptance(finding))
    } else if finding.is_alarm() {
        (Outcome::Failure, format!("{role}: {}", finding.title))
    } else {
        (Outcome::Passed, String::new())
    };
    Case {
        class: class(&finding.rule),
        name: finding.rule.clone() + &String::from_iter(subjects),
        outcome,
        message,
        body: text::finding(finding, paths),
    }
}

fn class(rule: &str) -> String {
    format!("whydown.{}", words::plugin_of(rule))
}

fn element(case: &Case) -> String {
    let (message, body) = (escape(&case.message), escape(&case.body));
    let with_message = |tag| format!("<{tag} message=\"{message}\">{body}</{tag}>");
    let result = match case.outcome {
        Outcome::Passed => format!("<system-out>{body}</system-out>"),
        Outcome::Failure => with_message("failure"),
        // Prow shows no <error>.
        Outcome::Error => with_message("error") + &format!("<system-err>{body}</system-err>"),
        Outcome::Skipped => with_message("skipped"),
    };
    let (class, name) = (escape(&case.class), escape(&case.name));
    format!(
        "    <testcase classname=\"{class}\" name=\"{name}\" time=\"0\">\n      {result}\n    </testcase>\n"
    )
}

/// The characters that XML cannot hold at all have been replaced already, with the other unprintable ones.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
