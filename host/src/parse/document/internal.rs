//! Translates the dumps of old versions of `kubectl`, which wrote Go's own structs: fields have capitals, and only the
//! metadata, which stands among them, has the API's names.

use super::api;
use super::tree::{Entry, Node, Value};

/// Their keys are the user's, not Go's.
const FREE_FORM: [&str; 9] = [
    "Allocatable",
    "Capacity",
    "Data",
    "Hard",
    "Limits",
    "NodeSelector",
    "Requests",
    "Selector",
    "Used",
];

/// Whether this is an object or a template, with its metadata among its fields.
pub(super) fn is_internal(object: &Node<'_>) -> bool {
    let has = |key| object.get(key).is_some();
    ["Spec", "Status", "InvolvedObject"].into_iter().any(has)
        && ["name", "creationTimestamp"].into_iter().any(has)
        && !has("metadata")
}

pub(super) fn translate(node: &mut Node<'_>) {
    let has_metadata = is_internal(node);
    match &mut node.value {
        Value::Sequence(elements) => elements.iter_mut().for_each(translate),
        Value::Mapping(entries) => {
            let (mut fields, mut metadata): (Vec<Entry<'_>>, _) = (Vec::new(), Vec::new());
            for (key, mut child) in entries.drain(..) {
                let is_go_name = key.starts_with(char::is_uppercase);
                if child.value == Value::Null {
                } else if is_go_name {
                    if !FREE_FORM.contains(&key.as_ref()) {
                        translate(&mut child);
                    }
                    fields.push((api::field_name(&key).into(), child));
                } else if has_metadata && !matches!(key.as_ref(), "kind" | "apiVersion") {
                    metadata.push((key, child));
                } else {
                    fields.push((key, child));
                }
            }
            if let Some((_, first)) = metadata.first() {
                let (place, value) = (first.place.clone(), Value::mapping(metadata));
                fields.push(("metadata".into(), Node { value, place }));
            }
            node.value = Value::mapping(fields);
        }
        _ => {}
    }
}
