//! Objects as JSON and YAML: one alone if it was named, and otherwise in a `List`. They are parsed one at a time.

use std::fmt::{self, Write};

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::{Object, ObjectForm, Objects, yaml};
use crate::mask::printable_json;

/// The annotation that keeps part of an object from passing for all of it.
const PARTIAL: &str = "whydown/partial";

const JSON_LIST: [&str; 2] = [
    "{\n    \"apiVersion\": \"v1\",\n    \"items\": [",
    "],\n    \"kind\": \"List\",\n    \"metadata\": {\n        \"resourceVersion\": \"\"\n    }\n}\n",
];

fn body(object: &Object) -> Value {
    let mut body: Value =
        serde_json::from_str(object.json.as_deref().unwrap_or_default()).unwrap_or_default();
    let printout = match object.form {
        ObjectForm::Row => "a row of a table",
        ObjectForm::Description => "the text of describe",
        ObjectForm::Manifest | ObjectForm::Whole => return body,
    };
    let mut place = Some(&mut body);
    for key in ["metadata", "annotations", PARTIAL] {
        // Indexing makes an object of a null, and panics on anything else.
        place = place
            .filter(|it| it.is_object() || it.is_null())
            .map(|it| &mut it[key]);
    }
    if let Some(annotation) = place {
        let (source, line) = (&object.source, object.line);
        *annotation =
            format!("read from {printout} at {source}:{line}; what is absent is unknown").into();
    }
    body
}

fn pretty(object: &Object) -> Result<String, fmt::Error> {
    let mut json = Vec::new();
    let mut serializer =
        Serializer::with_formatter(&mut json, PrettyFormatter::with_indent(b"    "));
    body(object)
        .serialize(&mut serializer)
        .map_err(|_| fmt::Error)?;
    Ok(printable_json(String::from_utf8_lossy(&json).into_owned()))
}

pub(super) fn write_json(objects: &Objects, out: &mut dyn Write) -> fmt::Result {
    if objects.is_single {
        return (objects.items.iter()).try_for_each(|it| writeln!(out, "{}", pretty(it)?));
    }
    let [start, end] = JSON_LIST;
    out.write_str(start)?;
    for (place, object) in objects.items.iter().enumerate() {
        out.write_str(if place == 0 { "" } else { "," })?;
        (pretty(object)?.lines()).try_for_each(|line| write!(out, "\n        {line}"))?;
    }
    out.write_str(if objects.items.is_empty() {
        ""
    } else {
        "\n    "
    })?;
    out.write_str(end)
}

pub(super) fn write_yaml(objects: &Objects, out: &mut dyn Write) -> fmt::Result {
    if objects.is_single {
        return (objects.items.iter()).try_for_each(|it| yaml::write(&body(it), 0, out));
    }
    let none = if objects.items.is_empty() { " []" } else { "" };
    writeln!(out, "apiVersion: v1\nitems:{none}")?;
    for object in &objects.items {
        out.write_str("- ")?;
        yaml::write(&body(object), 2, out)?;
    }
    out.write_str("kind: List\nmetadata:\n  resourceVersion: \"\"\n")
}
