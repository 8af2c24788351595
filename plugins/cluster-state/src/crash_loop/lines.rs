//! Crash loops in kubelet logs and in Events.

use whydown_sdk::parse_duration;
use whydown_sdk::prelude::*;
use whydown_text::{Search, after, name_after};

use super::{Pod, Pods, STABLE_RUN};
use crate::fragment::field;
use crate::roster::{Basis, Sighting};
use crate::text::{is_name, printed_age, word_before};

const RESTARTING: &str = " restarting failed ";
const BACK_OFF: &str = "CrashLoopBackOff";
/// After the first two, the literals are how programs commonly announce their own exit.
pub(crate) const LITERALS: &[&str] = &[
    RESTARTING,
    BACK_OFF,
    "unknown flag: ",
    "unknown command \"",
    "flag provided but not defined",
    "exec format error",
    "level=fatal",
    "panic: runtime error",
    "\"command failed\"",
];

/// `name_namespace(uid)`, the kubelet's way to write a pod.
fn full_pod_name(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once('_').filter(|(name, _)| is_name(name))?;
    Some((name, name_after(rest, "")?))
}

/// What follows "restarting failed" in a back-off message. A pager may have cut the line before that.
fn about_container(text: &str) -> Option<&str> {
    let rest = after(text, RESTARTING).map(|rest| rest.trim_start_matches("docker "));
    // An operator's diff quotes the message that it has just withdrawn.
    let is_other =
        rest.is_some_and(|rest| !rest.starts_with("container")) || text.has("changed from");
    (!is_other).then(|| rest.unwrap_or_default())
}

/// The pod and namespace that the message itself names.
fn pod_in_message(rest: &str) -> Option<(&str, &str)> {
    after(rest, " pod=")
        .or_else(|| after(rest, " in pod "))
        .and_then(full_pod_name)
}

/// The pod and namespace that the rest of the record names.
pub(crate) fn named_pod<'a>(log: &Log<'a>) -> Option<(&'a str, &'a str)> {
    let text = log.text();
    let in_event = log
        .field("name")
        .zip(log.field("namespace"))
        .filter(|_| log.field("kind") == Some("Pod"));
    let in_pair = || {
        let pair = after(text, " pod=\"").or_else(|| after(text, " object=\""))?;
        Some((name_after(pair, "/")?, name_after(pair, "")?))
    };
    let in_json = || {
        let pod = log.field("pod")?;
        Some((
            name_after(pod, "\"name\":")?,
            name_after(pod, "\"namespace\":")?,
        ))
    };
    let in_old_header = || after(text, " (\"").and_then(full_pod_name);
    let in_prose = || {
        Some((
            name_after(text, " pod/").or_else(|| name_after(text, "event for "))?,
            "",
        ))
    };
    in_event
        .or_else(in_pair)
        .or_else(in_json)
        .or_else(in_old_header)
        .or_else(in_prose)
}

/// Keeps the delay and the container that a back-off message names, and how often it was reported.
fn note_back_off(pod: &mut Pod, text: &str, rest: &str, reports: Option<u32>) {
    let crash = &mut pod.facts;
    let delay = word_before(text, RESTARTING).and_then(parse_duration);
    crash.back_off = crash.back_off.max(delay.unwrap_or_default());
    crash.reports = crash.reports.max(reports.unwrap_or(0));
    if crash.container.is_empty() {
        let container = name_after(rest, "container=").or_else(|| word_before(rest, " in pod "));
        crash.container = container
            .or_else(|| name_after(text, "\" for "))
            .unwrap_or_default()
            .into();
    }
}

impl Pods {
    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let holds = |wanted| log.literals().any(|literal| literal == wanted);
        if log.is_event_row() {
            // It comes as an object too, with its age.
        } else if holds(RESTARTING) || log.text().has(" with CrashLoopBackOff") {
            self.back_off(log);
        } else if !holds(BACK_OFF) {
            self.last_words(log);
        } else if field(log.message()) == Some(("reason", BACK_OFF)) {
            self.roster
                .see("", "", Sighting::logged(Basis::State, true, log), "");
        }
    }

    fn last_words(&mut self, log: &Log<'_>) {
        let source = log.source();
        if let (Some(name), Some(namespace)) = (&source.pod, &source.namespace)
            && let Some(pod) = self.roster.entry(name, namespace, false)
            && (pod.facts.container.is_empty()
                || source
                    .container
                    .as_ref()
                    .is_none_or(|it| *it == pod.facts.container))
        {
            pod.facts.last_words = Some(log.cite().note("from its log"));
        }
    }

    fn back_off(&mut self, log: &Log<'_>) {
        let text = log.text();
        let Some(rest) = about_container(text) else {
            return;
        };
        let (name, namespace) = pod_in_message(rest)
            .or_else(|| named_pod(log))
            .unwrap_or_default();
        let sighting = Sighting::logged(Basis::Repeats, true, log);
        let Some(pod) = self.roster.see(name, namespace, sighting, "") else {
            return;
        };
        note_back_off(
            pod,
            text,
            rest,
            log.field("count").and_then(|count| count.parse().ok()),
        );
        if text.has("StartContainer") && pod.facts.logged_in.is_empty() {
            pod.facts.logged_in = log.source().attribute("bundle").unwrap_or_default().into();
        }
        // Other programs relay the message from other nodes.
        let is_kubelets = text.has("StartContainer") || log.field("kind") == Some("Pod");
        if let Some(node) = log
            .node()
            .filter(|_| is_kubelets && pod.facts.node.is_empty())
        {
            pod.facts.node = node.into();
        }
    }

    /// A row of Events.
    pub(crate) fn event(&mut self, event: &Resource<'_>) {
        let text = event.text("/message").unwrap_or_default();
        let is_back_off = text.has(RESTARTING) || text.has(" with CrashLoopBackOff");
        let Some(rest) = about_container(text).filter(|_| is_back_off) else {
            return;
        };
        let subject = event
            .text("/involvedObject/name")
            .map(|name| (name, event.namespace().unwrap_or_default()));
        let (name, namespace) = pod_in_message(rest).or(subject).unwrap_or_default();
        let sighting = Sighting::event(Basis::Repeats, true, event);
        let Some(pod) = self.roster.see(name, namespace, sighting, "") else {
            return;
        };
        // The kubelet would have reported it again by the time that the table was printed.
        if printed_age(event, "/printed/lastSeen").is_some_and(|age| age > STABLE_RUN * 2) {
            pod.see(Sighting::event(Basis::Changed, false, event), "");
        }
        let count = event.value("/count").and_then(Json::as_u64);
        note_back_off(
            pod,
            text,
            rest,
            count.and_then(|count| count.try_into().ok()),
        );
    }
}
