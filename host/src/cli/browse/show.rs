//! `whydown show`.

use std::path::{Path, PathBuf};

use clap::{Arg, Args, ValueHint};
use whydown::Error;
use whydown::browse::ShowQuery;

use super::pager::Pager;
use super::{Terminal, conclude, open};
use crate::args::Reading;
use crate::progress::Bar;
use crate::{Exit, Failure, Outcome, output};

pub(super) const EXAMPLES: &str = "\
Examples:
  whydown show must-gather.tar.gz etcd-master-0/…/current.log:812
  whydown show must-gather.tar.gz kubelet_service.log:100-180 -C 0
  whydown show 'sosreport.tar.xz!/sosreport/etc/hosts'

SOURCE is a path as any report or `logs -o wide` prints it, or the end of one. A whole path needs no PATH before it.";

#[derive(Args)]
#[command(override_usage = "whydown show [OPTIONS] PATH... SOURCE:LINE", mut_args = hide_if_idle)]
pub(crate) struct Show {
    /// The evidence, where `-` is standard input, and then SOURCE:LINE, SOURCE:FIRST-LAST or SOURCE
    #[arg(required = true, value_name = "PATH... SOURCE:LINE", value_hint = ValueHint::AnyPath)]
    words: Vec<PathBuf>,
    /// How many lines to print on either side
    #[arg(short = 'C', long, value_name = "N", default_value_t = ShowQuery::CONTEXT)]
    context: u64,
    /// How many before, instead
    #[arg(short = 'B', long, value_name = "N")]
    before_context: Option<u64>,
    /// How many after, instead
    #[arg(short = 'A', long, value_name = "N")]
    after_context: Option<u64>,
    #[command(flatten)]
    terminal: Terminal,
    #[command(flatten)]
    reading: Reading,
}

/// Of the options for reading, only the limits bear on a file's lines.
fn hide_if_idle(option: Arg) -> Arg {
    let idle = [
        "since",
        "until",
        "year",
        "timezone",
        "jobs",
        "parse_every_line",
    ];
    let is_idle = idle.contains(&option.get_id().as_str());
    option.hide(is_idle)
}

/// The file on disk that a whole citation begins with.
fn path_in(citation: &str) -> Outcome<PathBuf> {
    let outermost = citation.split("!/").next().unwrap_or(citation);
    let without_line = outermost.rsplit_once(':').map(|(path, _)| path);
    let mut paths = without_line.into_iter().chain([outermost]).map(Path::new);
    let path = paths.find(|path| path.is_file()).map(Path::to_owned);
    path.ok_or_else(|| {
        Failure(format!(
            "`{citation}` names no file; write `whydown show PATH SOURCE:LINE`"
        ))
    })
}

pub(super) fn run(arguments: &Show) -> Outcome {
    let mut paths = arguments.words.clone();
    let mut query = ShowQuery::new(paths.pop().unwrap_or_default().to_string_lossy());
    query.before = arguments.before_context.unwrap_or(arguments.context);
    query.after = arguments.after_context.unwrap_or(arguments.context);
    if paths.is_empty() {
        paths.push(path_in(&query.citation)?);
    }
    let bar = Bar::new();
    let excerpt = open(&paths, &arguments.reading, &bar)?.show(&query);
    drop(bar);
    let excerpt = match excerpt {
        Err(Error::Citation(message)) => {
            format!("error: {message}")
                .lines()
                .for_each(output::diagnostic);
            return Ok(Exit::CouldNotRun);
        }
        other => other?,
    };
    let mut pager = Pager::new(&arguments.terminal);
    let color = output::for_terminal(arguments.terminal.color).color;
    pager.print(format_args!("{}", excerpt.render(color)));
    pager.finish()?;
    Ok(conclude(&excerpt.notes, &excerpt.problems, true))
}
