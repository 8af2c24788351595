//! Pods. STATUS is not the phase: it is what kubectl makes of the pod and its containers.

use super::Cell::{Maybe, With};
use super::Columns;
use crate::browse::get::ObjectForm;
use crate::browse::get::view::{NONE, UNKNOWN, View};

pub(super) fn of(kind: &str) -> Option<Columns> {
    (kind == "Pod").then_some(Columns {
        usual: &[
            ("READY", With(ready)),
            ("STATUS", With(status)),
            ("RESTARTS", With(restarts)),
            ("AGE", With(age)),
        ],
        wide: &[
            ("IP", Maybe("/status/podIP")),
            ("NODE", Maybe("/spec/nodeName")),
            ("NOMINATED NODE", With(nominated_node)),
            ("READINESS GATES", With(readiness_gates)),
        ],
    })
}

/// An init container that goes on beside the others.
fn is_sidecar(pod: &View<'_>, status: &View<'_>) -> bool {
    pod.each("/spec/initContainers")
        .any(|it| it.text("/name") == status.text("/name") && it.text("/restartPolicy") == "Always")
}

/// The first init container that is not through yet, and its place.
fn blocking<'a>(pod: &View<'a>) -> Option<(usize, View<'a>)> {
    pod.each("/status/initContainerStatuses")
        .enumerate()
        .find(|(_, it)| {
            let has_succeeded =
                it.has("/state/terminated") && it.number("/state/terminated/exitCode") == 0;
            !(has_succeeded || (is_sidecar(pod, it) && it.at("/started") == true))
        })
}

fn is_initialized(pod: &View<'_>) -> bool {
    blocking(pod).is_none() || pod.is("Initialized")
}

fn is_serving(container: &View<'_>) -> bool {
    container.at("/ready") == true && container.has("/state/running")
}

/// The containers whose restarts count: until the pod is initialized, the init containers so far.
fn counted<'a>(pod: &View<'a>) -> Vec<View<'a>> {
    let init = pod.each("/status/initContainerStatuses");
    match blocking(pod) {
        Some((place, _)) if !is_initialized(pod) => init.take(place + 1).collect(),
        _ => (init.filter(|it| is_sidecar(pod, it)))
            .chain(pod.each("/status/containerStatuses"))
            .collect(),
    }
}

fn ready(pod: &View<'_>) -> String {
    let sidecars = pod
        .each("/spec/initContainers")
        .filter(|it| it.text("/restartPolicy") == "Always");
    let all = pod.each("/spec/containers").count() + sidecars.count();
    if all == 0 || pod.is_unknown("/status") {
        return UNKNOWN.into();
    }
    let sidecars = pod
        .each("/status/initContainerStatuses")
        .filter(|it| is_sidecar(pod, it));
    let others = pod
        .each("/status/containerStatuses")
        .filter(|_| is_initialized(pod));
    format!(
        "{}/{all}",
        sidecars.chain(others).filter(is_serving).count()
    )
}

/// Why a container has ended, if it has.
fn end(container: &View<'_>) -> Option<String> {
    container.has("/state/terminated").then(|| {
        match (
            container.text("/state/terminated/reason"),
            container.number("/state/terminated/signal"),
        ) {
            ("", 0) => format!(
                "ExitCode:{}",
                container.number("/state/terminated/exitCode")
            ),
            ("", signal) => format!("Signal:{signal}"),
            (reason, _) => reason.to_owned(),
        }
    })
}

fn waiting(container: &View<'_>) -> Option<String> {
    Some(container.text("/state/waiting/reason").to_owned()).filter(|reason| !reason.is_empty())
}

fn status(pod: &View<'_>) -> String {
    let (phase, reason) = (pod.text("/status/phase"), pod.text("/status/reason"));
    if pod.has("/metadata/deletionTimestamp") || pod.has("/printed/terminatingFor") {
        if reason == "NodeLost" {
            return "Unknown".into();
        } else if !matches!(phase, "Succeeded" | "Failed") {
            return "Terminating".into();
        }
    }
    let of_init = || {
        let (place, container) = blocking(pod)?;
        let waiting = || waiting(&container).filter(|reason| reason != "PodInitializing");
        let progress = || format!("{place}/{}", pod.each("/spec/initContainers").count());
        Some(format!(
            "Init:{}",
            end(&container).or_else(waiting).unwrap_or_else(progress)
        ))
    };
    let is_gated = pod
        .condition("PodScheduled")
        .is_some_and(|it| it.text("/reason") == "SchedulingGated");
    let of_pod = || match (reason, phase) {
        _ if is_gated => "SchedulingGated".to_owned(),
        ("", "") => UNKNOWN.to_owned(),
        ("", said) | (said, _) => said.to_owned(),
    };
    let of_containers = is_initialized(pod)
        .then(|| status_of_containers(pod))
        .flatten();
    of_containers.or_else(of_init).unwrap_or_else(of_pod)
}

/// The first container that waits or has ended speaks for the pod, unless it has merely completed.
fn status_of_containers(pod: &View<'_>) -> Option<String> {
    let containers = || pod.each("/status/containerStatuses");
    let first = containers().find_map(|it| waiting(&it).or_else(|| end(&it)))?;
    if first != "Completed" {
        return Some(first);
    }
    let is_any_serving = containers().any(|it| is_serving(&it));
    let failed = containers().find(|it| it.number("/state/terminated/exitCode") != 0);
    Some(match failed.and_then(|it| end(&it)) {
        _ if is_any_serving && pod.is("Ready") => "Running".into(),
        Some(failure) => failure,
        None if is_any_serving => "NotReady".into(),
        None => first,
    })
}

fn restarts(pod: &View<'_>) -> String {
    if pod.is_unknown("/status") {
        return UNKNOWN.into();
    }
    let containers = counted(pod);
    let count = (containers.iter()).fold(0, |sum: i64, it| {
        sum.saturating_add(it.number("/restartCount"))
    });
    let ends = containers
        .iter()
        .filter_map(|it| it.time("/lastState/terminated/finishedAt"));
    match ends.max() {
        Some(last) if count > 0 && pod.now.is_some() => {
            format!("{count} ({} ago)", pod.age_of(Some(last)))
        }
        _ => count.to_string(),
    }
}

/// `describe` has only the time at which it started.
fn age(pod: &View<'_>) -> String {
    match pod.form {
        ObjectForm::Description => pod.age("/status/startTime"),
        _ => pod.age("/metadata/creationTimestamp"),
    }
}

/// `describe` prints it only if it is set.
fn nominated_node(pod: &View<'_>) -> String {
    pod.at("/status/nominatedNodeName")
        .as_str()
        .unwrap_or(NONE)
        .into()
}

fn readiness_gates(pod: &View<'_>) -> String {
    let gates = || pod.each("/spec/readinessGates");
    match gates().count() {
        0 => NONE.into(),
        all => format!(
            "{}/{all}",
            gates()
                .filter(|it| pod.is(it.text("/conditionType")))
                .count()
        ),
    }
}
