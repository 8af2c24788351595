//! `analyze`, and what the other commands that read evidence share with it.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use whydown::report::{Finding, Report, State, Verdict};
use whydown::{Analysis, Format, Input, Timings};

use crate::args::{Analyze, FailOn};
use crate::destinations::Destinations;
use crate::output::{self, is_dash};
use crate::progress::Bar;
use crate::{Exit, Failure, Outcome, config, follow};

pub(crate) fn inputs(paths: &[PathBuf]) -> Outcome<Vec<Input>> {
    if paths.iter().filter(|path| is_dash(path)).count() > 1 {
        return Err(Failure("standard input can only be read once".into()));
    }
    Ok(paths
        .iter()
        .map(|path| {
            if is_dash(path) {
                Input::reader("stdin", io::stdin())
            } else {
                Input::path(path)
            }
        })
        .collect())
}

pub(crate) fn with_progress(analysis: Analysis, bar: &Bar) -> Analysis {
    match bar.reporter() {
        Some(reporter) => analysis.on_progress(reporter),
        None => analysis,
    }
}

pub(crate) fn exit_for(report: &Report, fail_on: FailOn) -> Exit {
    let mut weighty = report.findings.iter().filter(|finding| {
        finding.state == State::Ongoing
            && finding.accepted.is_none()
            && fail_on.is_reached_by(finding.severity)
    });
    if weighty.clone().any(Finding::is_claimed) {
        return Exit::Alarm;
    }
    // A lead counts only if it would as an alarm. What was not read or not recognised could be anything.
    let is_unknown = report.findings.is_empty() && report.verdict() == Verdict::Inconclusive;
    if weighty.any(|lead| lead.well.is_empty()) || is_unknown || !report.complete {
        Exit::Incomplete
    } else {
        Exit::Clear
    }
}

pub(crate) fn analyze(arguments: &Analyze) -> Outcome {
    let began = Instant::now();
    let evidence = [&arguments.paths[..], &arguments.baseline].concat();
    let destinations = Destinations::new(&arguments.output, &evidence)?;
    let inputs = inputs(&arguments.paths)?;
    let mut builder = config::builder(&arguments.plugins, &arguments.reading)?;
    for plugin in &arguments.trace {
        builder = builder.trace(plugin, |trace| {
            output::diagnostic(&format!("{}: {}", trace.plugin, trace.message))
        });
    }
    let builder = arguments
        .baseline
        .iter()
        .fold(builder, whydown::Builder::baseline);
    let analyzer = config::build(builder)?;
    crate::plugin::warn_of_empty_folders(&arguments.plugins);
    if arguments.follow {
        return follow::run(&analyzer, inputs, &destinations)
            .map(|report| exit_for(&report, arguments.fail_on));
    }
    let loading = began.elapsed();
    #[cfg(feature = "cluster")]
    let inputs = crate::cluster::input(&arguments.live, &arguments.paths)?
        .into_iter()
        .chain(inputs);
    let bar = Bar::new();
    let mut analysis = with_progress(analyzer.analysis(inputs), &bar);
    if destinations.has(Format::Html) {
        analysis = analysis.with_surroundings();
    }
    let (report, mut timings) = analysis.run_timed()?;
    drop(bar);
    let writing = Instant::now();
    destinations.write(&report)?;
    if arguments.stats {
        timings.stages.insert(0, ("load plugins".into(), loading));
        timings.stages.extend([
            ("write the report".into(), writing.elapsed()),
            ("total".into(), began.elapsed()),
        ]);
        print_stats(&timings, &report);
    }
    // The process is about to end, which frees the plugins faster than dropping them does.
    std::mem::forget(analyzer);
    Ok(exit_for(&report, arguments.fail_on))
}

fn print_stats(timings: &Timings, report: &Report) {
    let row = |name: &str, time: Duration, rest: &str| {
        output::diagnostic(&format!(
            "  {name:<26}{:>9.1} ms{rest}",
            time.as_secs_f64() * 1e3
        ))
    };
    let (bytes, lines) = report
        .sources
        .iter()
        .fold((0, 0), |(bytes, lines), source| {
            (bytes + source.bytes, lines + source.lines)
        });
    output::diagnostic(&format!(
        "Stages ({} files, {lines} lines, {:.1} MB)",
        report.sources.len(),
        bytes as f64 / 1e6
    ));
    timings
        .stages
        .iter()
        .for_each(|(stage, time)| row(stage, *time, ""));
    output::diagnostic("Plugins (side by side)");
    for ((plugin, time), run) in timings.plugins.iter().zip(&report.plugins) {
        row(plugin, *time, &format!("{:>11} events", run.events));
    }
}
