//! `analyze`, `events` and `report`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use encoding_rs_io::DecodeReaderBytes;
use whydown::report::{Finding, Report, State, Verdict};
use whydown::{Analysis, Format, Input, Timings};

use crate::args::{Analyze, Events, FailOn, PluginLimits, SavedReport};
use crate::output::{self, Destinations, is_dash};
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
    let destinations = Destinations::new(&arguments.output, &arguments.paths)?;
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

pub(crate) fn events(arguments: &Events) -> Outcome {
    let path = arguments.output.as_deref().filter(|path| !is_dash(path));
    let file = path
        .map(|path| output::claim(path, arguments.force, &arguments.paths))
        .transpose()?;
    let analyzer = config::bare_builder(&PluginLimits::default(), &arguments.reading)
        .without_builtin_plugins()
        .build()?;
    let analysis = analyzer.analysis(inputs(&arguments.paths)?);
    let problems = if let Some(file) = file {
        file.write_with(|out| with_progress(analysis, &Bar::new()).write_events(out))
            .map_err(output::refusal)?
    } else {
        let mut stdout = io::BufWriter::new(io::stdout().lock());
        match analysis.write_events(&mut stdout).and_then(|problems| {
            stdout
                .flush()
                .map(|()| problems)
                .map_err(whydown::Error::Write)
        }) {
            Err(whydown::Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                Vec::new()
            }
            written => written?,
        }
    };
    output::warn_of_problems(&problems);
    Ok(if problems.is_empty() {
        Exit::Clear
    } else {
        Exit::Incomplete
    })
}

/// Rendering succeeds whatever the report says, so the status is 0 for one with alarms too.
pub(crate) fn report(arguments: &SavedReport) -> Outcome {
    let (destinations, path) = (Destinations::new(&arguments.output, &[])?, &arguments.path);
    let report = if is_dash(path) {
        read_report(io::stdin(), path)?
    } else {
        let file = std::fs::File::open(path).map_err(|error| unreadable(path, &error))?;
        read_report(file, path)?
    };
    destinations.write(&report).map(|()| Exit::Clear)
}

/// Reads a saved report, which errors call `path`.
pub(crate) fn read_report(reader: impl Read, path: &Path) -> Outcome<Report> {
    let mut text = String::new();
    let read = DecodeReaderBytes::new(reader).read_to_string(&mut text);
    read.map_err(|error| unreadable(path, &error))?;
    Report::from_json(&text).map_err(|error| Failure(format!("{}: {error}", path.display())))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure(format!("cannot read {}: {error}", path.display()))
}
