//! Says what there is, when no record matches.

use std::collections::BTreeSet;

use super::LogQuery;
use super::filter::{Filter, Names};
use super::writer::Writer;
use crate::browse::Selected;
use crate::browse::words::listing;
use crate::names::suggestion;
use crate::parse::Format;
use crate::time::shown;
use crate::{Level, sanitize};

/// Garbled text can name any number of programs.
const MOST_NAMES: usize = 100_000;

/// The names of writers.
#[derive(Clone, Default)]
pub(super) struct Seen {
    nodes: BTreeSet<String>,
    namespaces: BTreeSet<String>,
    pods: BTreeSet<String>,
    containers: BTreeSet<String>,
    units: BTreeSet<String>,
}

impl Seen {
    pub(super) fn add(&mut self, writer: &Writer<'_>) {
        let add = |names: &mut BTreeSet<String>, name: Option<&str>| {
            if let Some(name) = name.filter(|it| !names.contains(*it) && names.len() < MOST_NAMES) {
                names.insert(name.to_owned());
            }
        };
        add(&mut self.nodes, writer.node);
        add(&mut self.namespaces, writer.namespace);
        add(&mut self.pods, writer.pod);
        add(&mut self.containers, writer.container);
        add(&mut self.units, writer.unit_names().next());
    }
}

pub(super) fn none_found(
    query: &LogQuery,
    filter: &Filter,
    selected: &Selected,
    turned_down: &Seen,
) -> Vec<String> {
    let sources = &selected.sources.list;
    let mut seen = turned_down.clone();
    for source in sources.iter().filter(|it| it.format != Format::Yaml) {
        let mut writer = Writer::of_source(&source.identity);
        // Only the pods of the namespace are of interest, and only the containers of the pod.
        if !filter.namespaces.admit(writer.namespace) {
            writer.pod = None;
            writer.container = None;
        } else if !filter.pods.admit(writer.pod) {
            writer.container = None;
        }
        seen.add(&writer);
    }
    let mut notes = vec!["No log line matches.".to_owned()];
    let mut unknown = [
        ("node", &filter.nodes, &seen.nodes),
        ("namespace", &filter.namespaces, &seen.namespaces),
        ("pod", &filter.pods, &seen.pods),
        ("container", &filter.containers, &seen.containers),
        ("unit", &filter.units, &seen.units),
    ]
    .into_iter()
    .filter_map(|(what, wanted, known)| unknown_name(what, wanted, known));
    if let Some(unknown) = unknown.next() {
        notes.extend(unknown);
    } else if filter.labelled.as_ref().is_some_and(|it| it.is_empty()) {
        notes.push("No pod that was collected has those labels.".into());
    } else if query.previous {
        let earlier = sources.iter().zip(&filter.previous).filter(|(_, is)| **is);
        let written = earlier.filter(|(source, _)| source.format != Format::Empty);
        let pods = written.filter_map(|(source, _)| source.identity.pod.as_deref());
        notes.push(match listing(BTreeSet::from_iter(pods)).as_str() {
            "" => {
                "Nothing from a container's earlier run was collected; leave out -p for its latest."
                    .into()
            }
            pods => format!("Pods with logs of an earlier run: {pods}."),
        });
    }
    if query.level > Some(Level::Info) {
        notes.push("Lines that state no level count as info; --grep finds them.".into());
    }
    let is_timed = selected.time.since.is_some() || selected.time.until.is_some();
    let began = sources.iter().filter_map(|it| it.began).min();
    let ended = sources.iter().filter_map(|it| it.ended).max();
    if let Some((began, ended)) = began.and_then(shown).zip(ended.and_then(shown))
        && is_timed
    {
        notes.push(format!("The evidence reaches from {began} to {ended}."));
    }
    notes
}

fn unknown_name(what: &str, wanted: &Names, known: &BTreeSet<String>) -> Option<[String; 2]> {
    let mut wanted = wanted.0.iter();
    let name = &wanted
        .find(|name| !known.iter().any(|it| name.fits(it)))?
        .text;
    let hint = suggestion(name, known.iter().map(String::as_str));
    let end = if hint.is_empty() { "." } else { &hint };
    let others = if known.is_empty() {
        format!("No log is known to be any {what}'s; --grep searches them all.")
    } else {
        format!("The {what}s with logs are: {}.", listing(known))
    };
    Some([
        sanitize(&format!("None is from {what} `{name}`{end}")),
        others,
    ])
}
