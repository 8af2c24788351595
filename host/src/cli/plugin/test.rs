//! `plugin test`.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use whydown::report::{Finding, Report};
use whydown::{Analyzer, Example, Expectation, RuleInfo};

use super::trial::{Single, Trial};
use super::{counted, say, snapshot, word};
use crate::args::Plugins;
use crate::{Exit, Failure, Outcome, output};

#[derive(clap::Args)]
pub(crate) struct Snapshots {
    /// Write the snapshots instead of comparing with them: RULE.md beside each rule of a pack's folder
    #[arg(long)]
    update: bool,
    /// Keep the snapshots of all the plugin's rules in this one Markdown file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    snapshot: Option<PathBuf>,
}

#[derive(Default)]
struct Score {
    passed: usize,
    failed: usize,
}

pub(super) fn run(path: &Path, snapshots: &Snapshots, options: &Plugins) -> Outcome {
    let trial = Trial::load(path, options)?;
    if snapshots.snapshot.is_some() && trial.analyzer.plugins().count() > 1 {
        return Err(Failure(format!(
            "--snapshot is for one plugin, and {} holds several",
            path.display()
        )));
    }
    // The examples need none of them, so a fault in the user's own set-up does not stop the test.
    let installed = trial.installed().inspect_err(|Failure(cause)| {
        output::diagnostic(&format!(
            "warning: {cause}; links to other plugins cannot be checked"
        ));
    });
    let mut score = Score {
        passed: 0,
        failed: trial.analyzer.load_failures().len(),
    };
    for info in trial.analyzer.plugins() {
        let plugin = trial.single(info)?;
        if info.rules.iter().all(|rule| rule.examples.is_empty()) {
            say(&format!(
                "FAILED  {} has no examples; give each rule one that fires and a near miss",
                info.name
            ))?;
            score.failed += 1;
            continue;
        }
        let mut examples = Vec::new();
        for rule in &info.rules {
            examples.push(snapshot::examples(
                rule,
                &test_rule(&plugin, rule, &mut score)?,
            ));
        }
        score.failed += review(&trial, &plugin, installed.as_ref().ok())?;
        score.failed += keep_snapshots(&plugin, &examples, snapshots)?;
    }
    say(&format!(
        "{} passed, {} failed.",
        counted(score.passed, "example"),
        score.failed
    ))?;
    Ok(if score.failed > 0 {
        Exit::Alarm
    } else {
        Exit::Clear
    })
}

/// Returns the report of each example.
fn test_rule(plugin: &Single<'_>, rule: &RuleInfo, score: &mut Score) -> Outcome<Vec<Report>> {
    let mut reports = Vec::new();
    for (number, example) in (1..).zip(&rule.examples) {
        let label = format!("{} example {number}", rule.id);
        let report = plugin.analyze(example);
        if let Some(fault) = fault(&rule.id, example, &report) {
            say(&format!("FAILED  {label}: {fault}"))?;
            section(
                "input",
                example.input.lines().map(String::from).collect(),
                "empty",
            )?;
            section("found", findings(&report), "nothing")?;
            section(
                "trace",
                plugin.trace(example)?,
                "no line matched a subscription",
            )?;
            score.failed += 1;
        } else {
            say(&format!("ok      {label}: {}", word(example.expect)))?;
            score.passed += 1;
        }
        reports.push(report);
    }
    Ok(reports)
}

/// Prints what `plugin check` would, and returns how much of it fails the test.
fn review(trial: &Trial, plugin: &Single<'_>, installed: Option<&Analyzer>) -> Outcome<usize> {
    let remarks = trial.remarks(plugin, installed)?;
    for note in &remarks.notes {
        say(&format!("warning: {note}"))?;
    }
    // A plugin in one file may be older than these checks, and keeps passing.
    let is_strict = plugin.folder().is_some();
    for gap in &remarks.gaps {
        say(&format!(
            "{} {gap}",
            if is_strict { "FAILED " } else { "warning:" }
        ))?;
    }
    Ok(if is_strict { remarks.gaps.len() } else { 0 })
}

/// Returns how many snapshots differ.
fn keep_snapshots(plugin: &Single<'_>, examples: &[String], options: &Snapshots) -> Outcome<usize> {
    let (wanted, saved) = match (&options.snapshot, plugin.folder()) {
        (Some(file), _) => (
            vec![snapshot::for_plugin(plugin.info, examples, file)],
            Vec::new(),
        ),
        (None, Some(folder)) => {
            let saved = snapshot::saved_in(folder)?;
            if saved.is_empty() && !options.update {
                let name = &plugin.info.name;
                return say(&format!(
                    "note: {name} has no snapshots yet; --update writes them"
                ))
                .map(|()| 0);
            }
            (
                snapshot::for_each_rule(plugin.info, examples, folder),
                saved,
            )
        }
        (None, None) if options.update => {
            return Err(Failure(format!(
                "{} is not a pack's folder, so --update needs --snapshot FILE",
                plugin.info.name
            )));
        }
        (None, None) => return Ok(0),
    };
    if options.update {
        snapshot::update(&wanted, &saved).map(|()| 0)
    } else {
        snapshot::compare(&wanted, &saved)
    }
}

fn fault(rule: &str, example: &Example, report: &Report) -> Option<String> {
    if let Some(problem) = report.problems.first() {
        return Some(problem.message.clone());
    }
    let outcome = Expectation::of(rule, report);
    (!example.expect.is_met_by(outcome))
        .then(|| format!("wanted {}, got {}", word(example.expect), word(outcome)))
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

fn section(heading: &str, lines: Vec<String>, if_empty: &str) -> Outcome<()> {
    if lines.is_empty() {
        return say(&format!("  {heading}: {if_empty}"));
    }
    say(&format!("  {heading}:"))?;
    lines
        .iter()
        .try_for_each(|line| say(&format!("    {line}")))
}
