//! `whydown logs`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum, ValueHint};
use whydown::browse::{LogFormat, LogQuery};
use whydown::{Error, Level};

use super::pager::Pager;
use super::{Terminal, conclude, open};
use crate::args::Reading;
use crate::progress::Bar;
use crate::{Failure, Outcome, output};

pub(super) const EXAMPLES: &str = "\
Examples:
  whydown logs must-gather.tar.gz --level error --since 10m
  whydown logs must-gather.tar.gz -u kubelet --node master-0 -g 'pleg|evict'
  whydown logs must-gather.tar.gz -n openshift-etcd --pod etcd -c etcd --previous --tail 50
  whydown logs minikube.txt -g x509 -o wide

A filter may be repeated, and a name may hold * and ?. --since also takes the time before the evidence ends: 90s, 10m, 2d.
The exit status is 1 if no line matches, and 3 if some of the input could not be read.";

#[derive(Args)]
pub(crate) struct Logs {
    /// Files, folders and archives; `-` is standard input
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Only what was written on this node
    #[arg(long, value_name = "NODE", value_delimiter = ',')]
    node: Vec<String>,
    /// Only the pods and Events of this namespace
    #[arg(short, long, value_delimiter = ',')]
    namespace: Vec<String>,
    /// Every namespace, which is the default
    #[arg(
        short = 'A',
        long,
        conflicts_with = "namespace",
        hide_short_help = true
    )]
    all_namespaces: bool,
    /// Only this pod, or the pods of this workload, or those whose names begin so
    #[arg(long, value_delimiter = ',')]
    pod: Vec<String>,
    /// Only the pods with these labels: app=web, 'tier in (db,cache)', '!canary'
    #[arg(short = 'l', long)]
    selector: Option<String>,
    /// Only this container
    #[arg(short, long, value_delimiter = ',')]
    container: Vec<String>,
    /// Only what containers wrote before their latest start
    #[arg(short, long)]
    previous: bool,
    /// Only this systemd unit or program, such as kubelet or kernel; `events` is Kubernetes' Events
    #[arg(short, long, value_delimiter = ',')]
    unit: Vec<String>,
    /// Only this level or worse
    #[arg(long, alias = "priority", ignore_case = true)]
    level: Option<Least>,
    /// Only the records that match. A pattern without capitals ignores case
    #[arg(short, long, value_name = "REGEX", allow_hyphen_values = true)]
    grep: Option<String>,
    /// Only the last so many records; -1 is all
    #[arg(long, alias = "lines", value_name = "N", allow_negative_numbers = true)]
    tail: Option<i64>,
    /// Also the undated text of a bundle's files that are no logs
    #[arg(short, long)]
    all: bool,
    /// The format
    #[arg(
        short,
        long,
        value_name = "FORMAT",
        default_value = "short",
        help_heading = "Output"
    )]
    output: Output,
    #[command(flatten)]
    terminal: Terminal,
    #[command(flatten)]
    reading: Reading,
}

/// With the names and numbers of syslog's priorities.
#[derive(Clone, Copy, ValueEnum)]
enum Least {
    #[value(alias = "7")]
    Debug,
    #[value(aliases = ["notice", "5", "6"])]
    Info,
    #[value(aliases = ["warn", "4"])]
    Warning,
    #[value(aliases = ["err", "3"])]
    Error,
    #[value(aliases = ["crit", "critical", "alert", "emerg", "panic", "0", "1", "2"])]
    Fatal,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    /// The time, the writer and the text
    Short,
    /// The same after SOURCE:LINE, which `show` takes
    Wide,
    /// The text alone
    Cat,
    /// One object a line
    Json,
}

/// `10m`, `2d` or `1 hour ago`. By `10:30:00` people mean a time of day.
fn time_before_the_end(text: &str) -> Option<Duration> {
    let span: jiff::Span = text.parse().ok().filter(|_| !text.contains(':'))?;
    let length = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours());
    Some(length.ok()?.unsigned_abs())
}

pub(super) fn run(mut arguments: Logs) -> Outcome {
    let mut query = LogQuery::default();
    query.last = arguments
        .reading
        .since
        .as_deref()
        .and_then(time_before_the_end);
    arguments.reading.since.take_if(|_| query.last.is_some());
    query.nodes = arguments.node;
    query.namespaces = arguments.namespace;
    query.pods = arguments.pod;
    query.selector = arguments.selector;
    query.containers = arguments.container;
    query.previous = arguments.previous;
    query.units = arguments.unit;
    query.grep = arguments.grep;
    query.tail = arguments.tail.and_then(|count| usize::try_from(count).ok());
    query.all = arguments.all;
    query.level = arguments.level.map(|level| match level {
        Least::Debug => Level::Debug,
        Least::Info => Level::Info,
        Least::Warning => Level::Warning,
        Least::Error => Level::Error,
        Least::Fatal => Level::Fatal,
    });
    let format = match arguments.output {
        Output::Short => LogFormat::Short,
        Output::Wide => LogFormat::Wide,
        Output::Cat => LogFormat::Cat,
        Output::Json => LogFormat::Json,
    };

    let color = output::for_terminal(arguments.terminal.color).color;
    let mut pager = Pager::new(&arguments.terminal);
    let bar = Bar::new();
    let analysis = open(&arguments.paths, &arguments.reading, &bar)?;
    let mut bar = Some(bar);
    let summary = analysis.logs(&query, |line| {
        drop(bar.take());
        match pager.print(format_args!("{}\n", line.render(format, color))) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    });
    drop(bar);
    pager.finish()?;
    let summary = summary.map_err(|error| match &error {
        // kubectl takes the pod in this place.
        Error::Path { path, .. } if *path != arguments.paths[0] && path.extension().is_none() => {
            Failure(format!("{error}; name a pod with --pod"))
        }
        _ => error.into(),
    })?;
    let is_found = summary.shown > 0 || query.tail == Some(0);
    Ok(conclude(&summary.notes, &summary.problems, is_found))
}
