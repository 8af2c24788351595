//! `logs`, `show` and `get`: what the three share.

mod get;
mod logs;
mod pager;
mod show;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use whydown::Analysis;
use whydown::report::Problem;

use crate::args::{PluginLimits, Reading};
use crate::progress::Bar;
use crate::{Exit, Outcome, analyze, config, output};

/// As `grep` and `kubectl` end when what was asked for is not there.
const NOT_FOUND: Exit = Exit::Alarm;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print the logs of all nodes and pods, merged by time
    #[command(after_help = logs::EXAMPLES)]
    Logs(Box<logs::Logs>),
    /// Print the lines around one that a report cites
    #[command(after_help = show::EXAMPLES)]
    Show(Box<show::Show>),
    /// Print the collected objects, as `kubectl get` would
    #[command(after_help = get::EXAMPLES)]
    Get(Box<get::Get>),
}

pub(crate) fn run(command: Command) -> Outcome {
    match command {
        Command::Logs(arguments) => logs::run(*arguments),
        Command::Show(arguments) => show::run(&arguments),
        Command::Get(arguments) => get::run(*arguments),
    }
}

#[derive(Args)]
struct Terminal {
    /// Do not send the output on a terminal through $PAGER or less
    #[arg(long, help_heading = "Output")]
    no_pager: bool,
    /// Colour the output: `auto` does on a terminal, unless NO_COLOR is set
    #[arg(
        long,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Output"
    )]
    color: clap::ColorChoice,
}

/// The input, to be read without plugins.
fn open(paths: &[PathBuf], reading: &Reading, bar: &Bar) -> Outcome<Analysis> {
    let builder = config::bare_builder(&PluginLimits::default(), reading);
    let analyzer = builder.without_builtin_plugins().build()?;
    let analysis = analyzer.analysis(analyze::inputs(paths)?);
    Ok(analyze::with_progress(analysis, bar))
}

/// Says what is left to say, once the pager has ended. What was not found may lie in what was not read.
fn conclude(notes: &[String], problems: &[Problem], is_found: bool) -> Exit {
    notes.iter().for_each(|note| output::diagnostic(note));
    output::warn_of_problems(problems);
    match (problems, is_found) {
        ([], true) => Exit::Clear,
        ([], false) => NOT_FOUND,
        _ => Exit::Incomplete,
    }
}
