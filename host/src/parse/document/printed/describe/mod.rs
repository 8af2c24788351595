//! The output of `kubectl describe`: which lines belong to one description, and what kind of object it shows.

mod generic;
mod network;
mod node;
mod outline;
mod pod;
mod policy;
mod storage;
mod workload;

use super::draft::{Draft, Object, UNKNOWN};
use super::line::{Line, key_and_value, title_key};
use super::prompt::Prompt;
use super::values::{self, Read, is_truth};
use super::{events, shapes};
use outline::Entry;

/// A description ends after this many lines in a row that cannot be its own.
const MAX_FOREIGN_LINES: usize = 3;
/// The same for one whose indentation was lost, so that its labels and rows look foreign too.
const MAX_FOREIGN_LINES_IF_FLAT: usize = 300;
/// A container's last message is the tail of its log, of at most 80 lines.
const MAX_MESSAGE_LINES: usize = 100;
/// Three times what the API lets an object have. What goes on past this is not a description.
const MAX_BYTES: usize = 4 << 20;

/// The lines of a description so far.
pub(super) struct Description {
    lines: Vec<Line>,
    bytes: usize,
    is_indented: bool,
    /// How many of the last lines are neither indented nor begin with a key.
    foreign_lines: usize,
    /// The indentation of the message that may be going on. Its further lines are printed as they are.
    message: Option<usize>,
}

impl Description {
    pub(super) fn may_begin(line: &Line) -> bool {
        let is_piece = match key_and_value(&line.text) {
            Some(("Name", name)) => return !name.is_empty() && !name.contains([' ', '"']),
            Some(("State" | "Last State", state)) => {
                matches!(state, "Waiting" | "Running" | "Terminated")
            }
            Some(("Reason", reason)) if reason.ends_with("BackOff") => true,
            Some(("Restart Count" | "Taints" | "Message", _)) => true,
            Some(("Status", status)) => is_truth(status),
            _ => node::is_condition(&line.text),
        };
        is_piece && !line.is_logged
    }

    pub(super) fn new(first: Line) -> Self {
        Self {
            bytes: first.raw.len(),
            message: first.text.starts_with("Message:").then_some(first.indent),
            lines: vec![first],
            is_indented: false,
            foreign_lines: 0,
        }
    }

    /// Gives the line back if the description ends above it.
    pub(super) fn add(&mut self, line: Line) -> Option<Line> {
        let first = &self.lines[0];
        let is_deeper = line.indent > first.indent && !line.text.is_empty();
        let key = title_key(&line.text);
        let is_in_message = self
            .message
            .is_some_and(|indent| key.is_none() || line.indent != indent);
        let is_wrapped_alike = line.is_dated == first.is_dated && line.program == first.program;
        let allowed = match self.is_indented {
            _ if is_in_message => MAX_MESSAGE_LINES,
            // A log may have a line that only looks like a heading.
            _ if self.foreign_lines + 1 == self.lines.len() => MAX_FOREIGN_LINES,
            true => MAX_FOREIGN_LINES,
            false => MAX_FOREIGN_LINES_IF_FLAT,
        };
        let is_own = is_wrapped_alike && (is_deeper || key.is_some());
        let ends_here = self.begins_something_else(&line, is_deeper)
            || self.bytes > MAX_BYTES
            || (!is_own && self.foreign_lines >= allowed)
            || (!is_wrapped_alike && !is_in_message && !line.text.is_empty());
        if ends_here {
            return Some(line);
        }
        // The rows of a quota's or a limit range's table are not indented.
        let is_row = self
            .lines
            .iter()
            .rev()
            .take(MAX_FOREIGN_LINES)
            .any(|above| above.text.starts_with("----"))
            || (self.foreign_lines == 0 && line.text.contains("  ") && !is_in_message);
        self.foreign_lines = if is_own || is_row {
            0
        } else {
            self.foreign_lines + 1
        };
        if !is_in_message || key.is_some_and(outline::is_section) {
            self.message = (key == Some("Message")).then_some(line.indent);
        }
        self.is_indented |= is_deeper && is_wrapped_alike;
        self.bytes += line.raw.len() + 1;
        self.lines.push(line);
        None
    }

    fn begins_something_else(&self, line: &Line, is_deeper: bool) -> bool {
        let text = line.text.as_str();
        if events::row(text).is_some() {
            return true;
        }
        if is_deeper {
            return false;
        }
        // Without indentation, only a blank line tells the next object from the name of a volume.
        let is_apart =
            self.is_indented || self.lines.last().is_some_and(|above| above.text.is_empty());
        let is_volume = !is_apart
            && self
                .lines
                .last()
                .is_some_and(|above| above.text.starts_with("Type:"));
        let is_header =
            text.starts_with("NAME") && !text.contains(char::is_lowercase) && !text.contains(':');
        (text.starts_with("Name:") && !is_volume)
            || text.starts_with("Events:")
            // What follows is the content of a ConfigMap or a Secret.
            || text.starts_with("====")
            || text.starts_with("==> ")
            || text.starts_with("```")
            || is_header
            || Prompt::of(text).is_some()
            || (title_key(text).is_none() && !shapes::rows(text).is_empty())
    }

    pub(super) fn into_lines(mut self) -> Vec<Line> {
        while self.lines.len() > 1 && self.lines.last().is_some_and(|last| last.text.is_empty()) {
            self.lines.pop();
        }
        self.lines
    }
}

type Describer = fn(&[Entry<'_>], &mut Draft);

/// Each kind with the keys of which its description has one, and no later kind's has any.
#[rustfmt::skip]
const KINDS: &[(&str, &[&str], Describer)] = &[
    ("Deployment", &["StrategyType", "NewReplicaSet"], workload::controller),
    ("StatefulSet", &["Update Strategy", "Volume Claims"], workload::controller),
    ("DaemonSet", &["Desired Number of Nodes Scheduled"], workload::controller),
    ("CronJob", &["Concurrency Policy"], workload::cron_job),
    ("Job", &["Pods Statuses", "Parallelism"], workload::controller),
    ("ReplicaSet", &["Pods Status"], workload::controller),
    ("ReplicationController", &[], workload::controller),
    ("Pod", &["Containers", "Init Containers", "QoS Class", "Node", "Node-Selectors"], pod::pod),
    ("Node", &["Taints", "Unschedulable", "Addresses", "System Info", "Roles"], node::node),
    ("Service", &["Session Affinity", "TargetPort", "IP Families"], network::service),
    ("Endpoints", &["Subsets"], network::endpoints),
    ("EndpointSlice", &["AddressType"], network::endpoint_slice),
    ("Ingress", &["Default backend", "Ingress Class"], network::ingress),
    ("NetworkPolicy", &["Created on"], network::policy),
    ("PersistentVolume", &["Reclaim Policy"], storage::volume),
    ("PersistentVolumeClaim", &["Used By", "Mounted By", "Volume"], storage::claim),
    ("StorageClass", &["IsDefaultClass"], storage::class),
    ("HorizontalPodAutoscaler", &["Min replicas", "Max replicas"], policy::autoscaler),
    ("PodDisruptionBudget", &["Min available", "Max unavailable"], policy::budget),
    ("ResourceQuota", &[], policy::quota),
    ("LimitRange", &[], policy::limit_range),
    ("Namespace", &[], policy::namespace),
    ("ServiceAccount", &["Image pull secrets"], policy::service_account),
];

/// The kind that the description itself shows.
fn shown_kind<'a>(entries: &[Entry<'a>]) -> Option<&'a str> {
    let has_key = |keys: &[&str]| entries.iter().any(|entry| keys.contains(&entry.key));
    let has_line = |words: &[&str]| {
        let begins = |entry: &Entry<'_>| {
            entry
                .text
                .split_whitespace()
                .take(words.len())
                .eq(words.iter().copied())
        };
        entries.iter().any(begins)
    };
    let has_node_conditions = || {
        let rows = find(entries, "Conditions")
            .into_iter()
            .flat_map(|entry| &entry.children);
        rows.into_iter().any(|row| node::is_condition(row.text))
    };
    Some(match KINDS.iter().find(|(_, keys, _)| has_key(keys)) {
        Some((kind, ..)) => kind,
        None if has_line(&["Resource", "Used", "Hard"]) => "ResourceQuota",
        None if has_line(&["Type", "Resource", "Min"]) => "LimitRange",
        None if has_line(&["Resource", "Quotas"]) || has_line(&["No", "resource", "quota."]) => {
            "Namespace"
        }
        None if has_line(&["Data"]) && has_key(&["Type"]) => "Secret",
        None if has_line(&["Data"]) => "ConfigMap",
        None if has_node_conditions() => "Node",
        None => return None,
    })
}

/// `asked` is the kind that the command asked for. `None` if the lines tell nothing.
pub(super) fn read(lines: &[Line], asked: Option<&str>) -> Option<Object> {
    let entries = outline::entries(lines);
    let stated = find(&entries, "Kind")
        .map(|entry| entry.value)
        .filter(|kind| values::is_name(kind));
    let shown = shown_kind(&entries).filter(|_| stated.is_none());
    let kind = match stated.or(shown) {
        Some("ReplicaSet") if asked == Some("ReplicationController") => asked,
        kind => kind.or(asked),
    };
    let mut object = Object::new(kind.unwrap_or(UNKNOWN));
    let body = &mut object.0;
    match KINDS
        .iter()
        .find(|(known, ..)| stated.is_none() && Some(*known) == kind)
    {
        Some((_, _, describer)) => describer(&entries, body),
        None if stated.is_some() => generic::object(&entries, body),
        None => {}
    }
    metadata(&entries, body);
    if shown.is_none() {
        generic::loose_conditions(lines, body);
    }
    let is_placed = body.text(&["metadata", "namespace"]).is_some();
    (kind.is_some() || is_placed || body.get("status").is_some()).then_some(object)
}

fn find<'e, 'a>(entries: &'e [Entry<'a>], key: &str) -> Option<&'e Entry<'a>> {
    entries.iter().find(|entry| entry.key == key)
}

/// A key, the field that it shows, and how to read it.
type Field = (&'static str, &'static str, Read);

/// Sets the fields that are one line each.
fn read_fields(entries: &[Entry<'_>], fields: &[Field], body: &mut Draft) {
    for entry in entries {
        if let Some((_, path, read)) = fields.iter().find(|(key, ..)| *key == entry.key) {
            body.read(path, *read, entry.value, entry.line);
        }
    }
}

fn metadata(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Namespace", "metadata/namespace", values::text),
        (
            "CreationTimestamp",
            "metadata/creationTimestamp",
            values::time,
        ),
        ("Finalizers", "metadata/finalizers", values::list),
    ];
    read_fields(entries, FIELDS, body);
    // In a piece that has lost lines, a later name is a volume's.
    if let Some(name) = find(entries, "Name") {
        body.put("metadata/name", name.value, name.line);
    }
    for entry in entries {
        match entry.key {
            "Labels" => entry.read_pairs(body.at("metadata/labels", entry.line)),
            "Annotations" => entry.read_pairs(body.at("metadata/annotations", entry.line)),
            "Controlled By" => {
                if let Some(owner) = values::reference(entry.value, entry.line) {
                    let mut owner = Draft::new(owner, entry.line);
                    owner.put("controller", true, entry.line);
                    body.append("metadata/ownerReferences", owner);
                }
            }
            _ => {}
        }
    }
}

/// A phase, which an object that is being deleted hides behind `Terminating (lasts 5m)`.
fn read_phase(entries: &[Entry<'_>], body: &mut Draft) {
    let Some(status) = find(entries, "Status") else {
        return;
    };
    match status.value.strip_prefix("Terminating (lasts ") {
        Some(age) => {
            body.put("printed/status", "Terminating", status.line);
            body.put(
                "printed/terminatingFor",
                age.trim_end_matches(')'),
                status.line,
            );
        }
        None => body.read("status/phase", values::word, status.value, status.line),
    }
}

/// Reads the table below `Conditions:`. Every kind's has `Type Status`, then any times, and then `[Reason [Message]]`.
fn read_conditions(entries: &[Entry<'_>], times: &[&str], body: &mut Draft) {
    /// `Tue, 11 Jun 2024 09:40:02 +0000`.
    const TIME_WORDS: usize = 6;
    let is_time_word = |word: &&&str| {
        word.len() <= 3 || word.ends_with(',') || !word.starts_with(char::is_alphabetic)
    };
    for (line, text) in find(entries, "Conditions")
        .into_iter()
        .flat_map(Entry::lines)
    {
        let words: Vec<&str> = text.split_whitespace().collect();
        let [kind, status, rest @ ..] = &words[..] else {
            continue;
        };
        if !is_truth(status) {
            continue;
        }
        let mut condition = Draft::of([("type", *kind), ("status", *status)], line);
        let mut rest = rest;
        for field in times {
            let length = match rest {
                [day, later @ ..] if day.ends_with(',') => {
                    let is_same_time = |word: &&&str| is_time_word(word) && !word.ends_with(',');
                    1 + later
                        .iter()
                        .take(TIME_WORDS - 1)
                        .take_while(is_same_time)
                        .count()
                }
                _ => break,
            };
            condition.read(field, values::time, &rest[..length].join(" "), line);
            rest = &rest[length..];
        }
        if let [reason, message @ ..] = rest {
            condition.put("reason", *reason, line);
            if !message.is_empty() {
                condition.put("message", super::cells::span(text, message), line);
            }
        }
        body.append("status/conditions", condition);
    }
}
