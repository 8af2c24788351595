//! `plugin test`.

use std::path::Path;
use std::sync::mpsc;

use whydown::report::{Finding, Problem, Report};
use whydown::{Analyzer, Builder, Example, Expectation, Input};

use super::{alone, counted, say};
use crate::args::PluginLimits;
use crate::{Exit, Outcome};

/// What an example is called in quotes and traces.
const SOURCE: &str = "example";

pub(super) fn run(path: &Path, limits: &PluginLimits) -> Outcome {
    let (builder, analyzer) = alone(path, limits, &[])?;
    let (mut passed, mut failed) = (0, analyzer.load_failures().len());
    for plugin in analyzer.plugins() {
        if plugin.rules.iter().all(|rule| rule.examples.is_empty()) {
            say(&format!(
                "FAILED  {} has no examples; give each rule one that fires and a near miss",
                plugin.name
            ))?;
            failed += 1;
            continue;
        }
        for rule in &plugin.rules {
            if rule.examples.is_empty() {
                say(&format!("none    {} has no examples", rule.id))?;
            }
            for (number, example) in (1..).zip(&rule.examples) {
                let label = format!("{} example {number}", rule.id);
                let report = analyze(&analyzer, example);
                let Some(fault) = fault(&rule.id, example, &report, &analyzer) else {
                    say(&format!("ok      {label}: {}", word(example.expect)))?;
                    passed += 1;
                    continue;
                };
                say(&format!("FAILED  {label}: {fault}"))?;
                section(
                    "input",
                    example.input.lines().map(String::from).collect(),
                    "empty",
                )?;
                section("found", findings(&report), "nothing")?;
                section(
                    "trace",
                    trace(&builder, &plugin.name, example)?,
                    "no line matched a subscription",
                )?;
                failed += 1;
            }
        }
    }
    say(&format!(
        "{} passed, {failed} failed.",
        counted(passed, "example")
    ))?;
    Ok(if failed > 0 { Exit::Alarm } else { Exit::Clear })
}

fn analyze(analyzer: &Analyzer, example: &Example) -> Report {
    analyzer
        .analyze([Input::text(SOURCE, &example.input)])
        .unwrap_or_else(|error| Report::of_failure(&error))
}

fn fault(rule: &str, example: &Example, report: &Report, analyzer: &Analyzer) -> Option<String> {
    // A file that did not load has been reported once already.
    let is_known = |problem: &Problem| {
        let source = problem.source.as_deref().map(Path::new);
        analyzer
            .load_failures()
            .iter()
            .any(|failure| failure.path.as_deref() == source)
    };
    if let Some(problem) = report.problems.iter().find(|problem| !is_known(problem)) {
        return Some(problem.message.clone());
    }
    let outcome = Expectation::of(rule, report);
    (!example.expect.is_met_by(outcome))
        .then(|| format!("wanted {}, got {}", word(example.expect), word(outcome)))
}

fn word(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

fn findings(report: &Report) -> Vec<String> {
    let line = |finding: &Finding| {
        let standing = [
            word(finding.severity),
            word(finding.confidence),
            word(finding.state),
        ]
        .join(", ");
        format!("{} ({standing}): {}", finding.rule, finding.title)
    };
    report.findings.iter().map(line).collect()
}

/// Runs the example once more. A trace changes how events are batched, so the verdict never comes from this run.
fn trace(builder: &Builder, plugin: &str, example: &Example) -> Outcome<Vec<String>> {
    let (sender, lines) = mpsc::channel();
    let traced = builder.clone().trace(plugin, move |trace| {
        drop(sender.send(trace.message.to_owned()))
    });
    analyze(&traced.build()?, example);
    Ok(lines.try_iter().collect())
}

fn section(heading: &str, lines: Vec<String>, if_empty: &str) -> Outcome<()> {
    if lines.is_empty() {
        return say(&format!("  {heading}: {if_empty}"));
    }
    say(&format!("  {heading}:"))?;
    lines
        .iter()
        .try_for_each(|line| say(&format!("    {line}")))
}
