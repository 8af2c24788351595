//! `diff`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use encoding_rs_io::DecodeReaderBytes;
use whydown::report::{Diff, Report};
use whydown::{Analyzer, Anonymizer, Input};

use crate::args::{LineFormat, Plugins, Reading};
use crate::output::{self, is_dash};
use crate::progress::Bar;
use crate::{Exit, Failure, Outcome, analyze, config, report};

/// Enough to hold a report's first keys, also where `jq -S` has put a long list of nodes before them.
const HEAD_BYTES: u64 = 1 << 20;

pub(crate) const EXAMPLES: &str = "\
Examples:
  whydown diff monday.tar.gz tuesday.tar.gz
  whydown diff before-upgrade.json must-gather/ --format json

Exit status:
  0  no alarm is new
  1  an alarm is new
  2  could not run
  3  no alarm is new, but part of AFTER was not analyzed, or none of it was recognised";

#[derive(Args)]
pub(crate) struct Arguments {
    /// The earlier evidence, or a report that was saved as JSON; `-` is standard input
    #[arg(value_hint = ValueHint::AnyPath)]
    before: PathBuf,
    /// The later one, likewise
    #[arg(value_hint = ValueHint::AnyPath)]
    after: PathBuf,
    /// JSON has the lists `new`, `gone` and `persisting`
    #[arg(long, default_value = "text")]
    format: LineFormat,
    /// Replace hosts, domains, addresses, users and the cluster's names with pseudonyms
    #[arg(long)]
    anonymize: bool,
    /// Colour the text: `auto` does on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
    #[command(flatten)]
    plugins: Plugins,
    #[command(flatten)]
    reading: Reading,
}

enum Side {
    Saved(Box<Report>),
    Evidence(Input),
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    if is_dash(&arguments.before) && is_dash(&arguments.after) {
        return Err(Failure("standard input can only be read once".into()));
    }
    let (before, after) = (open(&arguments.before)?, open(&arguments.after)?);
    // Two saved reports need no plugins.
    let mut analyzer: Option<Analyzer> = None;
    let mut report_on = |side: Side, path: &Path| -> Outcome<Report> {
        let input = match side {
            Side::Saved(report) => return Ok(*report),
            Side::Evidence(input) => input,
        };
        let analyzer = match &mut analyzer {
            Some(built) => built,
            none => none.insert(config::build(config::builder(
                &arguments.plugins,
                &arguments.reading,
            )?)?),
        };
        let analysis = analyzer.analysis([input]);
        let report = analyze::with_progress(analysis, &Bar::new()).run();
        report.map_err(|error| Failure(format!("{}: {error}", path.display())))
    };
    let mut before = report_on(before, &arguments.before)?;
    let mut after = report_on(after, &arguments.after)?;
    if arguments.anonymize {
        let mut anonymizer = Anonymizer::default();
        anonymizer.learn(&after);
        (before, after) = (anonymizer.report(&before), anonymizer.report(&after));
    }
    let diff = Diff::between(&before, &after);
    let written = match arguments.format {
        LineFormat::Text => diff.to_text(&output::for_terminal(arguments.color)),
        LineFormat::Json => diff.to_json(),
    };
    output::print(written.as_bytes())?;
    Ok(if diff.new_alarms().next().is_some() {
        Exit::Alarm
    } else if diff.after.complete {
        Exit::Clear
    } else {
        Exit::Incomplete
    })
}

fn open(path: &Path) -> Outcome<Side> {
    if path.is_dir() {
        return Ok(Side::Evidence(Input::path(path)));
    }
    let unreadable = |error: io::Error| report::unreadable(path, &error);
    let (name, mut reader): (String, Box<dyn Read + Send>) = match is_dash(path) {
        true => ("stdin".into(), Box::new(io::stdin())),
        false => (
            path.display().to_string(),
            Box::new(File::open(path).map_err(unreadable)?),
        ),
    };
    let mut head = Vec::new();
    let read = reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
    read.map_err(unreadable)?;
    let is_saved = begins_a_report(&head);
    // A pipe cannot be read again.
    let whole = io::Cursor::new(head).chain(reader);
    Ok(if is_saved {
        Side::Saved(Box::new(report::read_report(whole, path)?))
    } else if path.is_file() && !is_dash(path) {
        Side::Evidence(Input::path(path))
    } else {
        Side::Evidence(Input::reader(name, whole))
    })
}

/// One that is damaged or too new must get its own error, and not be analyzed as evidence.
fn begins_a_report(head: &[u8]) -> bool {
    let mut decoded = Vec::new();
    // Reading from memory cannot fail.
    let _ = DecodeReaderBytes::new(head).read_to_end(&mut decoded);
    let text = String::from_utf8_lossy(&decoded);
    let has = |key: &str| text.contains(&format!("\"{key}\":"));
    // A pasted one may begin with a fence or a comment.
    let mut lines = text
        .lines()
        .map(|line| line.trim_start_matches(['\u{feff}', ' ']));
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(['`', '#', '/']));
    let is_json = first.is_some_and(|line| line.starts_with('{'));
    is_json && has("complete") && (has("root_causes") || has("findings") || has("schema"))
}
