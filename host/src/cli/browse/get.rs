//! `whydown get`.

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use whydown::browse::{GetQuery, ObjectFormat};

use super::pager::Pager;
use super::{Terminal, conclude, open};
use crate::Outcome;
use crate::args::Reading;
use crate::progress::Bar;

pub(super) const EXAMPLES: &str = "\
Examples:
  whydown get must-gather.tar.gz co,nodes
  whydown get must-gather.tar.gz pods -A -o wide --field-selector status.phase!=Running
  whydown get must-gather.tar.gz deploy/console -n openshift-console -o yaml
  whydown get minikube.txt containers

Ages count up to the time of collection. The exit status is 1 if a name or a kind is not found, and 3 if some of the
input could not be read.";

#[derive(Args)]
#[command(mut_arg("color", |it| it.hide(true)))]
pub(crate) struct Get {
    /// A file, a folder or an archive; `-` is standard input
    #[arg(value_hint = ValueHint::AnyPath)]
    path: PathBuf,
    /// pods, po, deploy,svc, all, Kind.group or KIND/NAME. Without it, the kinds that were collected are listed
    kind: Option<String>,
    /// Only the objects of these names
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The namespace [default: default]
    #[arg(short, long)]
    namespace: Option<String>,
    /// Every namespace
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// Only the objects with these labels: app=web, 'tier in (db,cache)', '!canary'
    #[arg(short = 'l', long)]
    selector: Option<String>,
    /// Only the objects with these fields, which may be any: spec.nodeName=worker-1
    #[arg(long, value_name = "SELECTOR")]
    field_selector: Option<String>,
    /// The format, if not a table
    #[arg(short, long, value_name = "FORMAT", help_heading = "Output")]
    output: Option<Output>,
    /// Sort by this field: .metadata.creationTimestamp
    #[arg(long, value_name = "FIELD", help_heading = "Output")]
    sort_by: Option<String>,
    /// Add each object's labels to the table
    #[arg(long, help_heading = "Output")]
    show_labels: bool,
    /// Add each object's SOURCE:LINE, which `show` takes
    #[arg(long, help_heading = "Output")]
    show_source: bool,
    /// Leave out the headings
    #[arg(long, help_heading = "Output")]
    no_headers: bool,
    #[command(flatten)]
    terminal: Terminal,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    Wide,
    Yaml,
    Json,
    Name,
}

pub(super) fn run(arguments: Get) -> Outcome {
    let mut query = GetQuery::default();
    query.kind = arguments.kind.unwrap_or_default();
    query.names = arguments.names;
    query.namespace = arguments.namespace;
    query.all_namespaces = arguments.all_namespaces;
    query.selector = arguments.selector;
    query.field_selector = arguments.field_selector;
    query.sort_by = arguments.sort_by;
    query.show_labels = arguments.show_labels;
    query.show_source = arguments.show_source;
    query.no_headers = arguments.no_headers;
    query.format = match arguments.output {
        None => ObjectFormat::Table,
        Some(Output::Wide) => ObjectFormat::Wide,
        Some(Output::Yaml) => ObjectFormat::Yaml,
        Some(Output::Json) => ObjectFormat::Json,
        Some(Output::Name) => ObjectFormat::Name,
    };
    let bar = Bar::new();
    let objects = open(&[arguments.path], &arguments.reading, &bar)?.get(&query)?;
    drop(bar);
    let mut pager = Pager::new(&arguments.terminal);
    if !objects.items.is_empty()
        || !matches!(query.format, ObjectFormat::Table | ObjectFormat::Wide)
        || query.kind.is_empty()
    {
        pager.print(format_args!("{objects}"));
    }
    pager.finish()?;
    Ok(conclude(
        &objects.notes,
        &objects.problems,
        !objects.is_any_missing,
    ))
}
