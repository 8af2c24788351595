//! Nests the lines of a description by their indentation, and restores that where it was lost or cut away.

use super::super::draft::Draft;
use super::super::line::{Line, key_and_value, title_key};
use super::super::values::is_unset;
use super::node;

/// Deeper than any custom resource, and shallow enough to recurse over.
const MAX_DEPTH: usize = 64;

/// The keys at the top of a Pod's or a Node's description that no container or volume has.
#[rustfmt::skip]
const SECTIONS: [&str; 32] = [
    "Addresses", "Allocatable", "Allocated resources", "Annotations", "Capacity", "Conditions", "Containers",
    "Controlled By", "CreationTimestamp", "Ephemeral Containers", "Init Containers", "Kind", "Labels", "Lease",
    "Metadata", "Namespace", "Node", "Node-Selectors", "Non-terminated Pods", "Pod Template", "PodCIDR", "PodCIDRs",
    "ProviderID", "QoS Class", "Roles", "Spec", "Status", "System Info", "Taints", "Tolerations", "Unschedulable",
    "Volumes",
];
#[rustfmt::skip]
const CONTAINER_KEYS: [&str; 22] = [
    "Args", "Command", "Container ID", "Environment", "Environment Variables from", "Host Port", "Host Ports",
    "Image", "Image ID", "Last State", "Limits", "Liveness", "Mounts", "Port", "Ports", "Readiness", "Ready",
    "Requests", "Restart Count", "SeccompProfile", "Startup", "State",
];

pub(super) fn is_section(key: &str) -> bool {
    SECTIONS.contains(&key)
}

/// A line, and those that are indented below it.
#[derive(Default)]
pub(super) struct Entry<'a> {
    /// Its place in the description, from 0.
    pub(super) line: usize,
    pub(super) text: &'a str,
    /// Both are empty if the line has no key.
    pub(super) key: &'a str,
    pub(super) value: &'a str,
    pub(super) children: Vec<Self>,
    indent: usize,
}

impl<'a> Entry<'a> {
    fn new(line: usize, text: &'a str, indent: usize) -> Self {
        let (key, value) = key_and_value(text).unwrap_or_default();
        Self {
            line,
            text,
            key,
            value,
            indent,
            children: Vec::new(),
        }
    }

    /// Its value, unless that is unset, and every line below it.
    pub(super) fn lines(&self) -> Vec<(usize, &'a str)> {
        let mut lines = Vec::new();
        lines.extend((!is_unset(self.value)).then_some((self.line, self.value)));
        self.collect_below(&mut lines);
        lines
    }

    fn collect_below(&self, lines: &mut Vec<(usize, &'a str)>) {
        for child in &self.children {
            lines.push((child.line, child.text));
            child.collect_below(lines);
        }
    }

    /// A value that goes on over several lines.
    pub(super) fn joined(&self) -> String {
        let lines: Vec<&str> = self.lines().into_iter().map(|(_, text)| text).collect();
        lines.join("\n")
    }

    /// Reads labels (`key=value`), annotations or quantities (`key: value`) into a mapping.
    pub(super) fn read_pairs(&self, pairs: &mut Draft) {
        // A long annotation has its value on the lines below its key.
        let mut open_key: Option<(&str, usize)> = None;
        for (line, text) in self.lines() {
            let split = text
                .find(['=', ':'])
                .map(|at| (&text[..at], text[at + 1..].trim_start()));
            let is_key = |key: &str| {
                key.bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"./_-".contains(&byte))
            };
            match (
                split.filter(|(key, _)| !key.is_empty() && is_key(key)),
                open_key.take(),
            ) {
                (Some((key, value)), open) if open.is_none() || key.contains('/') => {
                    *pairs.entry(key, line) = Draft::new(value.into(), line);
                    open_key = text.ends_with(':').then_some((key, line));
                }
                (_, Some((key, key_line))) => pairs.entry(key, key_line).value = text.into(),
                _ => {}
            }
        }
    }
}

pub(super) fn entries(lines: &[Line]) -> Vec<Entry<'_>> {
    let margin = lines.first().map_or(0, |first| first.indent);
    let mut flat: Vec<Entry<'_>> = lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !line.text.is_empty())
        .map(|(at, line)| Entry::new(at, &line.text, line.indent.saturating_sub(margin)))
        .collect();
    if is_laid_out(&flat) {
        indent_messages(&mut flat);
    } else {
        flat = lay_out(flat);
    }
    nest(&mut flat.into_iter().peekable(), None, 0)
}

/// Whether it begins at its heading, and has kept its indentation and the lines that others are indented below.
fn is_laid_out(entries: &[Entry<'_>]) -> bool {
    let is_orphan = |pair: &[Entry<'_>]| {
        pair[0].indent == 0
            && matches!(pair[0].key, "Name" | "Namespace" | "Kind")
            && pair[1].indent > 0
    };
    let needs_depth =
        |entry: &Entry<'_>| matches!(entry.key, "Containers" | "Conditions" | "Addresses");
    let is_flat = entries.windows(2).any(|pair| {
        needs_depth(&pair[0])
            && pair[0].value.is_empty()
            && pair[0].indent == 0
            && pair[1].indent == 0
    });
    entries.first().is_some_and(|first| first.key == "Name")
        && !is_flat
        && !entries.windows(2).any(is_orphan)
}

/// Puts the further lines of each message below it. They reach up to the next key at the message's own depth.
fn indent_messages(entries: &mut [Entry<'_>]) {
    let mut message = None;
    for entry in entries {
        let key = title_key(entry.text);
        match message {
            Some(indent)
                if key.is_none()
                    || (entry.indent < indent
                        && !key.is_some_and(is_section)
                        && entry.indent == 0) =>
            {
                entry.indent = indent + 1;
            }
            _ => message = (key == Some("Message") && entry.indent > 0).then_some(entry.indent),
        }
    }
}

/// Indents a Pod's or a Node's lines by their keys, and adds the lines that they must have stood below.
fn lay_out(entries: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    let mut laid: Vec<Entry<'_>> = Vec::new();
    let mut section = "";
    for mut entry in entries {
        let is_container_state = matches!(entry.key, "State" | "Last State" | "Restart Count");
        let is_waiting_reason = entry.key == "Reason" && entry.value.ends_with("BackOff");
        let home = match entry.key {
            _ if section.ends_with("Containers") && !node::is_condition(entry.text) => None,
            _ if is_container_state || is_waiting_reason => Some("Containers"),
            _ if node::is_condition(entry.text) => Some("Conditions"),
            "InternalIP" => Some("Addresses"),
            _ => None,
        };
        if let Some(home) = home.filter(|home| *home != section) {
            let mut add = |key, value, indent| {
                laid.push(Entry {
                    line: entry.line,
                    key,
                    value,
                    indent,
                    ..Entry::default()
                });
            };
            section = home;
            add(home, "", 0);
            if home == "Containers" {
                add("", "", 1);
            }
            if is_waiting_reason {
                add("State", "Waiting", 2);
            }
        }
        let is_name = entry.value.is_empty() && entry.key.starts_with(|c: char| !c.is_uppercase());
        let is_title = title_key(entry.text).is_some();
        entry.indent = match section {
            _ if is_section(entry.key) || laid.is_empty() => 0,
            _ if section.ends_with("Containers") || section == "Volumes" => match entry.key {
                _ if is_name => 1,
                key if section == "Volumes" || CONTAINER_KEYS.contains(&key) => 2,
                _ => 3,
            },
            "Addresses" | "Lease" | "System Info" => 1,
            _ => usize::from(!is_title),
        };
        if entry.indent == 0 {
            section = entry.key;
        }
        laid.push(entry);
    }
    laid
}

/// The entries that are indented further than `parent`.
fn nest<'a>(
    flat: &mut std::iter::Peekable<impl Iterator<Item = Entry<'a>>>,
    parent: Option<usize>,
    depth: usize,
) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    while let Some(mut entry) = flat.next_if(|entry| Some(entry.indent) > parent) {
        if depth < MAX_DEPTH {
            entry.children = nest(flat, Some(entry.indent), depth + 1);
        }
        entries.push(entry);
    }
    entries
}
