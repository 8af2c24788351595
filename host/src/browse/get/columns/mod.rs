//! The columns that `kubectl get` and `oc get` print for each kind, after NAME.

mod cluster;
mod network;
mod openshift;
mod pods;
mod storage;
mod workloads;

pub(super) use cluster::{event_saying, event_time};

use self::Cell::{Age, Condition, Count, Maybe, Pairs, Ratio, Selector, Text, With};
use super::kinds::{group_of, is_built_in};
use super::view::{NONE, UNKNOWN, View, joined};
use super::{GetQuery, ObjectForm, ObjectFormat};
use crate::browse::selector::scalar;
use crate::mask;
use crate::parse::document::printed::printed_key;

/// A generic table shows so many of an object's conditions.
const MOST_CONDITIONS: usize = 6;

/// How a cell is made. Paths are JSON pointers.
#[derive(Clone, Copy)]
enum Cell {
    /// Blank if it is unset.
    Text(&'static str),
    /// `<none>` if it is unset.
    Maybe(&'static str),
    Count(&'static str),
    Ratio(&'static str, &'static str),
    Age(&'static str),
    /// The status of the condition of this type.
    Condition(&'static str),
    Pairs(&'static str),
    Selector(&'static str),
    With(fn(&View<'_>) -> String),
}

type Column = (&'static str, Cell);

struct Columns {
    usual: &'static [Column],
    wide: &'static [Column],
}

const AGE: Column = ("AGE", Age("/metadata/creationTimestamp"));
const LABELS: Column = ("LABELS", Pairs("/metadata/labels"));

const GENERIC: Columns = Columns {
    usual: &[
        ("STATUS", With(phase)),
        ("CONDITIONS", With(conditions)),
        AGE,
    ],
    wide: &[("MESSAGE", With(latest_message))],
};

fn columns_of(kind: &str, api_version: &str) -> Option<Columns> {
    if !is_built_in(kind, api_version) {
        return openshift::custom(kind, group_of(api_version))
            .or_else(|| cluster::of_runtime(kind).filter(|_| api_version.is_empty()));
    }
    let tables = [
        pods::of,
        workloads::of,
        network::of,
        storage::of,
        cluster::of,
        openshift::of,
    ];
    tables
        .into_iter()
        .find_map(|of: fn(&str) -> Option<Columns>| of(kind))
}

/// The heading and the text of each cell.
pub(super) fn cells(
    kind: &str,
    api_version: &str,
    view: &View<'_>,
    query: &GetQuery,
) -> Vec<(String, String)> {
    // The readers fill in all that a row of Events, containers or units shows.
    let is_as_printed =
        view.form == ObjectForm::Row && kind != "Event" && cluster::of_runtime(kind).is_none();
    let cell = |&(heading, cell): &Column| {
        let text = if is_as_printed {
            printed(heading, view)
        } else {
            cell.text(view)
        };
        (heading.to_owned(), text)
    };
    let mut cells: Vec<(String, String)> = match columns_of(kind, api_version) {
        None if is_as_printed => all_printed(view),
        known => {
            let Columns { usual, wide } = known.unwrap_or(GENERIC);
            let wide = wide.iter().filter(|_| query.format == ObjectFormat::Wide);
            usual.iter().chain(wide).map(cell).collect()
        }
    };
    if query.show_labels {
        cells.push(cell(&LABELS));
    }
    for (heading, text) in &mut cells {
        *heading = mask::printable(heading).into_owned();
        *text = mask::printable(text.trim()).into_owned();
    }
    cells
}

/// A row's cell is shown as it was printed, since it says more than the fields that can be read from it.
fn printed(heading: &str, view: &View<'_>) -> String {
    let cells = view.at("/printed");
    match (
        cells[printed_key(heading)].as_str(),
        cells["lastRestart"].as_str(),
    ) {
        (Some(count), Some(age)) if heading == "RESTARTS" => format!("{count} ({age} ago)"),
        (text, _) => text.unwrap_or(UNKNOWN).to_owned(),
    }
}

fn all_printed(view: &View<'_>) -> Vec<(String, String)> {
    let cells = view.at("/printed").as_object().into_iter().flatten();
    let cells = cells.filter(|(key, _)| !matches!(key.as_str(), "resource" | "labels"));
    let mut cells: Vec<_> = cells
        .map(|(key, text)| (key.to_uppercase(), scalar(text)))
        .collect();
    cells.sort_by_key(|(heading, _)| heading == "AGE");
    cells
}

impl Cell {
    fn text(self, view: &View<'_>) -> String {
        match self {
            Text(path) => view.or(path, ""),
            Maybe(path) => view.or(path, NONE),
            Count(path) => view.or(path, "0"),
            Ratio(..) if view.is_unknown("/status") => UNKNOWN.into(),
            Ratio(part, whole) => format!("{}/{}", view.number(part), view.or(whole, "1")),
            Age(path) => view.age(path),
            Condition(kind) => view
                .condition(kind)
                .map_or("", |it| it.text("/status"))
                .into(),
            Pairs(path) | Selector(path) if view.is_unknown(path) => UNKNOWN.into(),
            Pairs(path) => joined(view.pairs(path), NONE),
            Selector(path) => joined(view.selector(path), NONE),
            With(text) => text(view),
        }
    }
}

/// `Terminating` hides the phase.
fn phase(view: &View<'_>) -> String {
    if view.has("/metadata/deletionTimestamp") || view.has("/printed/terminatingFor") {
        return "Terminating".into();
    }
    let phases = ["/status/phase", "/status/state"].map(|path| view.text(path));
    joined(phases.into_iter().find(|it| !it.is_empty()), NONE)
}

/// `Ready=False(Reason)`. Of a long list, those that seem to tell of trouble come first.
fn conditions(view: &View<'_>) -> String {
    let mut conditions: Vec<View<'_>> = view.each("/status/conditions").collect();
    conditions.sort_by_key(|it| !is_trouble(it));
    let more = conditions.len().saturating_sub(MOST_CONDITIONS);
    let shown = conditions.iter().take(MOST_CONDITIONS).map(|it| {
        let state = format!("{}={}", it.text("/type"), it.text("/status"));
        match it.text("/reason") {
            reason if is_trouble(it) && !reason.is_empty() => format!("{state}({reason})"),
            _ => state,
        }
    });
    joined(shown.chain((more > 0).then(|| format!("+{more}"))), NONE)
}

fn is_trouble(condition: &View<'_>) -> bool {
    let is_any = |ends: &[&str]| {
        ends.iter()
            .any(|end| condition.text("/type").ends_with(end))
    };
    match condition.text("/status") {
        "True" => is_any(&[
            "Degraded",
            "Failed",
            "Failure",
            "Error",
            "Pressure",
            "Unavailable",
            "Unhealthy",
        ]),
        _ => is_any(&[
            "Ready",
            "Available",
            "Established",
            "Healthy",
            "Synced",
            "Succeeded",
        ]),
    }
}

/// That of the condition that changed last, of those that tell of trouble if there are any.
fn latest_message(view: &View<'_>) -> String {
    let told = view
        .each("/status/conditions")
        .filter(|it| !it.text("/message").is_empty());
    let latest = told.max_by_key(|it| (is_trouble(it), it.time("/lastTransitionTime")));
    latest
        .map_or(view.text("/status/message"), |it| it.text("/message"))
        .into()
}
