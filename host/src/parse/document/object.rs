//! Turns one identified object into events.

use std::ops::Range;

use memchr::memmem;

use super::kinds::{self, INSTALL_CONFIG, Implied};
use super::output::Output;
use super::tree::{Fault, Node};
use super::yaml;
use crate::parse::{KUBERNETES_EVENT, Kind, Level, Span, Stamp, field};

/// The ConfigMap in which a cluster keeps its install-config.
const CLUSTER_CONFIG: &str = "cluster-config-v1";

/// The `type` of the wrapper in which a watch sends an object.
pub(super) const WATCH_CHANGES: [&str; 3] = ["ADDED", "MODIFIED", "DELETED"];

/// Where an Event keeps each fact, best first. `events.k8s.io` renamed most fields.
type Places = &'static [&'static [&'static str]];
const CREATED: &[&str] = &["metadata", "creationTimestamp"];
const LAST_TIME: Places = &[
    &["series", "lastObservedTime"],
    &["lastTimestamp"],
    &["deprecatedLastTimestamp"],
    &["eventTime"],
    CREATED,
];
const FIRST_TIME: Places = &[
    &["firstTimestamp"],
    &["deprecatedFirstTimestamp"],
    &["eventTime"],
    CREATED,
];
const COUNT: Places = &[&["series", "count"], &["count"], &["deprecatedCount"]];
const HOST: Places = &[&["source", "host"], &["deprecatedSource", "host"]];
const REPORTER: Places = &[&["reportingComponent"], &["reportingController"]];

/// Whether objects of this kind in this document can give any event or time.
pub(super) fn matters(kind: &str, document: &str, wants: &dyn Fn(&str) -> bool) -> bool {
    let names_cluster_config =
        || memmem::find(document.as_bytes(), CLUSTER_CONFIG.as_bytes()).is_some();
    matches!(kind, "Event" | "Node")
        || wants(kind)
        || (kind == "ConfigMap" && wants(INSTALL_CONFIG) && names_cluster_config())
}

/// An object whose kind is known.
pub(super) struct Object<'a> {
    node: Node<'a>,
    /// A watch reported its deletion. This is how it looked last.
    is_deleted: bool,
}

/// Whether this is the wrapper in which a watch sends an object.
pub(super) fn is_watch_wrapper(node: &Node<'_>) -> bool {
    let change = node.text(&["type"]).unwrap_or_default();
    WATCH_CHANGES.contains(&change) && node.get("object").is_some()
}

impl<'a> Object<'a> {
    /// Takes the object out of a watch's wrapper, if it has one. `None` if the tree is no object.
    pub(super) fn identify(mut node: Node<'a>, implied: Option<Implied<'_>>) -> Option<Self> {
        let mut is_deleted = false;
        if is_watch_wrapper(&node) {
            is_deleted = node.text(&["type"]) == Some("DELETED");
            let place = node.place.clone();
            node = Node {
                place,
                ..node.remove("object")?
            };
        }
        kinds::identify(&mut node, implied).then_some(Self { node, is_deleted })
    }
}

pub(super) fn emit(object: Object<'_>, output: &mut Output<'_>) -> Result<(), Fault> {
    let Object {
        node: mut object,
        is_deleted,
    } = object;
    if let Some(metadata) = object.get_mut("metadata") {
        metadata.remove("managedFields");
    }
    // `locate` parses the quote again, so it may not begin with the text of a neighbour.
    let mut raw = output.text.lines_around(&object.place);
    if !output.text.parsable[raw.start..object.place.start]
        .trim_matches([' ', '\t', '-'])
        .is_empty()
    {
        raw = object.place.clone();
    }
    emit_resource(&object, raw, is_deleted, output);
    match object.text(&["kind"]) {
        Some("Event") => emit_event_as_log(&object, output),
        Some("Node") => {
            let conditions = object
                .get("status")
                .and_then(|status| status.get("conditions"));
            for condition in conditions.map_or(&[][..], Node::elements) {
                let heartbeat = first_time(condition, &[&["lastHeartbeatTime"]]);
                output.latest = output
                    .latest
                    .max(heartbeat.map_or(Stamp::None, |(_, stamp)| stamp));
            }
        }
        Some("ConfigMap") if object.text(&["metadata", "name"]) == Some(CLUSTER_CONFIG) => {
            return emit_embedded_install_config(&object, output);
        }
        _ => {}
    }
    Ok(())
}

fn emit_resource(object: &Node<'_>, raw: Range<usize>, is_deleted: bool, output: &mut Output<'_>) {
    let Some(kind) = object
        .text(&["kind"])
        .filter(|kind| (output.request.wants_kind)(kind))
    else {
        return;
    };
    output.emit(Kind::Resource, raw, |event| {
        let start = event.push("").range().start;
        object.write_json(&mut event.buffer);
        event.message = Span::new(start, event.buffer.len());
        // The lines of a list's item need not show its kind, by which alone its data is known to be secret.
        if kind == "Secret" {
            event.raw = event.message;
        }
        event.push_field("kind", kind);
        for key in ["namespace", "name"] {
            event.push_field(
                key,
                first_text(object, &[&["metadata", key], &[key]]).unwrap_or_default(),
            );
        }
        if let Some(node) = object.text(&["spec", "nodeName"]).filter(|_| kind == "Pod") {
            event.push_field("node", node);
        }
        if let Some(version) = object.text(&["metadata", "resourceVersion"]) {
            event.push_field(field::VERSION, version);
        }
        // A cluster gives every object a time of creation, and most a status.
        let is_live = object
            .text(CREATED)
            .or(object.text(&["metadata", "resourceVersion"]))
            .is_some()
            || object
                .get("status")
                .is_some_and(|status| !status.entries().is_empty());
        if !is_live && kind != INSTALL_CONFIG {
            event.push_field(field::MANIFEST, "true");
        }
        if is_deleted {
            event.push_field("deleted", "true");
        }
    });
}

fn emit_event_as_log(object: &Node<'_>, output: &mut Output<'_>) {
    let message = object.get("message").or_else(|| object.get("note"));
    let Some(quoted) = message.or_else(|| object.get("reason")) else {
        return;
    };
    let subject = |key| first_text(object, &[&["involvedObject", key], &["regarding", key]]);
    let kubelet = object
        .text(&["reportingInstance"])
        .filter(|_| first_text(object, REPORTER) == Some("kubelet"));
    let fields = [
        ("reason", object.text(&["reason"])),
        ("type", object.text(&["type"])),
        ("kind", subject("kind")),
        // Only the reduced form of Insights has a namespace at its top level.
        (
            "namespace",
            subject("namespace").or_else(|| object.text(&["namespace"])),
        ),
        ("name", subject("name")),
        (
            "count",
            first_text(object, COUNT)
                .filter(|&count| count != "0")
                .or(Some("1")),
        ),
        (
            "first-time",
            first_time(object, FIRST_TIME).map(|(written, _)| written),
        ),
        // A series is only written every half hour, so its age says less.
        (
            "series",
            object.text(&["series", "count"]).and(Some("true")),
        ),
    ];
    output.emit(
        Kind::Log,
        output.text.lines_around(&quoted.place),
        |event| {
            event.stamp = first_time(object, LAST_TIME).map_or(Stamp::None, |(_, stamp)| stamp);
            event.level = if object.text(&["type"]) == Some("Warning") {
                Level::Warning
            } else {
                Level::Info
            };
            event.message = event.push(
                message
                    .and_then(|message| message.text(&[]))
                    .unwrap_or_default(),
            );
            event.text = event.message;
            event.program = event.push(KUBERNETES_EVENT);
            if let Some(host) = first_text(object, HOST).or(kubelet) {
                event.host = event.push(host);
            }
            for (name, value) in fields {
                if let Some(value) = value {
                    event.push_field(name, value);
                }
            }
        },
    );
}

fn emit_embedded_install_config(map: &Node<'_>, output: &mut Output<'_>) -> Result<(), Fault> {
    let Some(entry) = map.get("data").and_then(|data| data.get("install-config")) else {
        return Ok(());
    };
    let Some(embedded) = entry.text(&[]) else {
        return Ok(());
    };
    let mut config = match yaml::parse(embedded, 0..embedded.len(), &mut output.alias_budget) {
        Ok(config) => config,
        Err(Fault::Syntax(_)) => return Ok(()),
        Err(Fault::TooDeep(_)) => return Err(Fault::TooDeep(entry.place.start)),
        Err(Fault::TooManyAliases(_)) => return Err(Fault::TooManyAliases(entry.place.start)),
    };
    if kinds::identify(&mut config, None) {
        // The lines of a `|` block are YAML in their own right, in which each field can be cited.
        let mut raw = output.text.lines_around(&entry.place);
        if let Some((header, _)) = output.text.quotable[raw.clone()].split_once('\n')
            && header.trim_end_matches(['-', '+']).ends_with(": |")
        {
            raw.start += header.len() + 1;
        }
        emit_resource(&config, raw, false, output);
    }
    Ok(())
}

fn first_text<'a>(node: &'a Node<'_>, places: &[&[&str]]) -> Option<&'a str> {
    places.iter().find_map(|keys| node.text(keys))
}

/// The first valid time, as written and as read. Go writes an unset time as the year 1.
fn first_time<'a>(node: &'a Node<'_>, places: &[&[&str]]) -> Option<(&'a str, Stamp)> {
    places.iter().find_map(|keys| {
        let written = node.text(keys)?;
        let microseconds = written.parse::<jiff::Timestamp>().ok()?.as_microsecond();
        (microseconds > 0).then_some((written, Stamp::Exact(microseconds)))
    })
}
