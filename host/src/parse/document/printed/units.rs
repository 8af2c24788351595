//! Units, as `systemctl status` and `systemctl list-units` show them.

use super::cells::span;
use super::draft::{Draft, Object};
use super::line::{Line, key_and_value, title_key};
use super::values::number;
use crate::names::UNIT_TYPES;

pub(super) const KIND: &str = "SystemdUnit";
/// Of one status. What matters comes first, and then a tree of processes of any length.
pub(super) const MOST_LINES: usize = 100;

const LOAD_STATES: [&str; 5] = ["loaded", "not-found", "masked", "error", "bad-setting"];
const ACTIVE_STATES: [&str; 6] = [
    "active",
    "inactive",
    "failed",
    "activating",
    "deactivating",
    "reloading",
];

fn is_unit(word: &str) -> bool {
    word.rsplit_once('.')
        .is_some_and(|(name, suffix)| !name.is_empty() && UNIT_TYPES.contains(&suffix))
}

/// Whether this is the dot before a unit, in any locale and however it was decoded.
fn is_dot(word: &str) -> bool {
    !word.contains(|c: char| c.is_ascii_alphanumeric()) || word.len() == 1
}

pub(super) fn is_header(text: &str) -> bool {
    text.split_whitespace()
        .take(3)
        .eq(["UNIT", "LOAD", "ACTIVE"])
}

/// The name and description in `● kubelet.service - The Kubernetes node agent`.
pub(super) fn heading(text: &str) -> Option<(&str, &str)> {
    let text = text
        .split_once(' ')
        .filter(|(first, _)| is_dot(first))
        .map_or(text, |(_, rest)| rest);
    let (name, description) = text.split_once(" - ").unwrap_or((text, ""));
    (is_unit(name) && !name.contains(' ')).then_some((name, description))
}

/// Whether the line belongs to a status. The list of processes, which comes last, is not needed.
pub(super) fn continues(text: &str) -> bool {
    const KEYS: [&str; 12] = [
        "Loaded",
        "Drop-In",
        "Active",
        "Condition",
        "Invocation",
        "TriggeredBy",
        "Docs",
        "Process",
        "Main PID",
        "Status",
        "Transient",
        "Duration",
    ];
    let is_detail = text.starts_with(['└', '├', '`', '|'])
        || text.starts_with("man:")
        || text.starts_with("http");
    title_key(text).map_or(is_detail, |key| KEYS.contains(&key))
}

pub(super) fn status(lines: &[Line]) -> Option<Object> {
    let (name, description) = heading(&lines.first()?.text)?;
    let mut object = Object::new(KIND);
    let body = &mut object.0;
    body.put("metadata/name", name, 0);
    body.put("spec/description", description, 0);
    for (at, line) in lines.iter().enumerate() {
        match key_and_value(&line.text) {
            Some(("Loaded", value)) => loaded(body, value, at),
            Some(("Active", value)) => active(body, value, at),
            Some(("Process" | "Main PID", value)) => exit(body, value, at),
            Some(("Status", value)) => body.put("status/message", value.trim_matches('"'), at),
            _ => {}
        }
    }
    body.get("status").is_some().then_some(object)
}

/// `loaded (/usr/lib/systemd/system/kubelet.service; enabled; preset: disabled)`.
fn loaded(body: &mut Draft, value: &str, line: usize) {
    let (state, details) = value.split_once(' ').unwrap_or((value, ""));
    body.put("status/load", state, line);
    if state == "loaded" {
        let details = details.trim_matches(['(', ')']).split("; ");
        for (path, detail) in ["spec/path", "spec/enablement"].into_iter().zip(details) {
            body.put(path, detail, line);
        }
    }
}

/// `activating (auto-restart) (Result: exit-code) since Tue 2024-06-11 09:40:02 UTC; 4s ago`.
fn active(body: &mut Draft, value: &str, line: usize) {
    let (states, since) = value.split_once(" since ").unwrap_or((value, ""));
    let mut parts = states.split(" (").map(|part| part.trim_end_matches(')'));
    body.put("status/active", parts.next().unwrap_or_default(), line);
    for part in parts {
        match part.strip_prefix("Result: ") {
            Some(result) => body.put("status/result", result, line),
            None => body.put("status/sub", part, line),
        }
    }
    // The zone is an abbreviation, which can stand for several, so the time stays as it was printed.
    if let Some((time, ago)) = since.split_once("; ") {
        body.put("printed/since", time, line);
        let age = ago
            .trim_end_matches(" ago")
            .replace("min", "m")
            .replace(" days", "d")
            .replace(" day", "d");
        body.put("printed/age", age.replace(' ', "").as_str(), line);
    }
}

/// `... (code=exited, status=1/FAILURE)` or `... (code=killed, signal=TERM)`. A command that went well is left out.
fn exit(body: &mut Draft, value: &str, line: usize) {
    let ending = value
        .rsplit_once("(code=")
        .and_then(|(_, rest)| rest.split_once(", "));
    match ending.and_then(|(_, how)| how.trim_end_matches(')').split_once('=')) {
        Some(("status", status)) if !status.starts_with("0/") => {
            body.read(
                "status/exitCode",
                number,
                status.split('/').next().unwrap_or_default(),
                line,
            );
        }
        Some(("signal", signal)) => body.put("status/signal", signal, line),
        _ => {}
    }
}

/// `[●] UNIT LOAD ACTIVE SUB DESCRIPTION`.
pub(super) fn row(text: &str, words: &[&str]) -> Option<Object> {
    let [name, load, active, sub, description @ ..] = &words[usize::from(is_dot(words.first()?))..]
    else {
        return None;
    };
    (is_unit(name) && LOAD_STATES.contains(load) && ACTIVE_STATES.contains(active)).then(|| {
        let mut object = Object::new(KIND);
        object.0.put("metadata/name", *name, 0);
        object.0.put("spec/description", span(text, description), 0);
        *object.0.at("status", 0) =
            Draft::of([("load", *load), ("active", *active), ("sub", *sub)], 0);
        object
    })
}
