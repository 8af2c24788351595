//! The form in which `describe` shows any kind that it has no code for, as it does all custom resources.
//!
//! It prints the keys of each mapping in order, as words with capitals, and nothing between the items of a list. So a
//! key that comes again begins a new item, and a list of one mapping cannot be told from that mapping.

use super::super::super::api::field_name;
use super::super::super::tree::{Value, is_json_number};
use super::super::draft::{Data, Draft};
use super::super::line::{Line, key_and_value};
use super::super::values::is_truth;
use super::outline::Entry;

/// The keys that are lists in every API, even with one item.
#[rustfmt::skip]
const LISTS: [&str; 12] = [
    "Addresses", "Conditions", "Containers", "History", "Listeners", "Match Expressions", "Owner References",
    "Parent Refs", "Parents", "Related Objects", "Rules", "Versions",
];
/// A condition's message starts at most this far above its type.
const MESSAGE_LINES: usize = 40;

pub(super) fn object(entries: &[Entry<'_>], body: &mut Draft) {
    let is_heading = |key| {
        matches!(
            key,
            "" | "Name" | "Namespace" | "Labels" | "Annotations" | "Kind"
        )
    };
    for entry in entries.iter().filter(|entry| !is_heading(entry.key)) {
        if !entry.children.is_empty() || entry.key == "API Version" {
            *body.entry(&key_of(entry), entry.line) = field(entry);
        }
    }
    if let Some(metadata) = body.get_mut("metadata") {
        metadata.remove("managedFields");
    }
}

/// A key with anything but letters and dashes in it is printed as it is.
fn key_of(entry: &Entry<'_>) -> String {
    if entry
        .key
        .bytes()
        .all(|byte| byte.is_ascii_alphabetic() || b" -".contains(&byte))
    {
        field_name(entry.key)
    } else {
        entry.key.into()
    }
}

fn scalar(text: &str) -> Data {
    match text {
        "<nil>" => Value::Null,
        "true" | "false" => (text == "true").into(),
        _ if is_json_number(text) && !text.contains('.') => Value::Number(text.to_owned().into()),
        _ => text.into(),
    }
}

fn field(entry: &Entry<'_>) -> Draft {
    let children = &entry.children;
    let value = match children.first() {
        None if entry.key == "Resource Version" => entry.value.into(),
        None => scalar(entry.value),
        Some(_) if !entry.value.is_empty() || entry.key == "Message" => {
            entry.joined().as_str().into()
        }
        Some(first) if first.key.is_empty() => Value::Sequence(
            children
                .iter()
                .map(|item| Draft::new(scalar(item.text), item.line))
                .collect(),
        ),
        Some(_) => {
            let mut items = mappings(children);
            match items.len() {
                1 if !LISTS.contains(&entry.key) => items.remove(0).value,
                _ => Value::Sequence(items),
            }
        }
    };
    Draft::new(value, entry.line)
}

fn mappings(entries: &[Entry<'_>]) -> Vec<Draft> {
    let keyed = || entries.iter().filter(|entry| !entry.key.is_empty());
    let keys: Vec<String> = keyed().map(key_of).collect();
    let mut distinct = keys.clone();
    distinct.sort_unstable();
    distinct.dedup();
    // The capitals of the keys are lost, so their order only counts where it is plain that there are several items.
    let is_list = distinct.len() < keys.len();
    let mut items: Vec<Draft> = Vec::new();
    for (at, entry) in keyed().enumerate() {
        if at == 0 || (is_list && keys[at] <= keys[at - 1]) {
            items.push(Draft::empty(entry.line));
        }
        let last = items.len() - 1;
        *items[last].entry(&keys[at], entry.line) = field(entry);
    }
    items
}

/// Finds the conditions of a description that has lost the lines above them. The type is the last key of each.
pub(super) fn loose_conditions(lines: &[Line], body: &mut Draft) {
    if body
        .get("status")
        .is_some_and(|status| status.get("conditions").is_some())
    {
        return;
    }
    let (mut message, mut status) = (None, None);
    for (at, line) in lines.iter().enumerate() {
        match key_and_value(&line.text) {
            Some(("Message", text)) => message = Some((at, text)),
            Some(("Status", text)) if is_truth(text) => status = Some((at, text)),
            Some(("Type", kind)) => {
                let message = message
                    .take()
                    .filter(|(line, _)| line + MESSAGE_LINES >= at);
                let Some((status_line, status)) = status.take().filter(|(line, _)| line + 1 == at)
                else {
                    continue;
                };
                let mut condition = Draft::of([("type", kind)], at);
                condition.put("status", status, status_line);
                if let Some((line, text)) = message {
                    condition.put("message", text, line);
                }
                body.append("status/conditions", condition);
            }
            _ => {}
        }
    }
}
