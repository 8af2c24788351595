//! `oc adm must-gather` and `oc adm inspect`.

use super::{ContainerLog, Layout};
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::facts::{Fact, Reader};
use crate::layout::file_names::{log_stem, uncompressed, unit};
use crate::layout::{Collected, Identity, dates};

pub(super) const LAYOUT: Layout = Layout {
    name: "must-gather",
    is_marker,
    survey,
    identify,
    clue,
    skip,
    container_log,
    ..Layout::NOTHING
};

fn is_marker(parts: &[&str]) -> bool {
    match *parts {
        ["cluster-scoped-resources", _, _, ..]
        | ["host_service_logs", _, _]
        | ["namespaces", _, "core", _] => true,
        ["namespaces", _, "pods", _, container, again, "logs", _, ..] => container == again,
        ["namespaces", name, file] | ["namespaces", _, "pods", name, file] => {
            file.strip_suffix(".yaml") == Some(name)
        }
        _ => false,
    }
}

fn clue(parts: &[&str]) -> Option<Reader> {
    matches!(parts, [.., "timestamp"]).then_some(timestamp)
}

/// It notes when each of its steps began and ended. A last line that was cut short may lack its zone.
fn timestamp(text: &str) -> Option<Fact> {
    let whole_lines = text.lines().filter(|line| line.split(' ').nth(3).is_some());
    whole_lines
        .filter_map(dates::date_time)
        .max()
        .map(Fact::Collected)
}

/// The inner `timestamp` has the cluster's clock, and the outer one the clock of whoever collected it.
pub(super) fn survey(contents: &Contents<'_>) -> Bundle {
    let collected = [*contents, contents.parent()].iter().find_map(|folder| {
        match folder.fact("timestamp")? {
            Fact::Collected(time) => Some(Collected::At(*time)),
            _ => None,
        }
    });
    Bundle {
        collected,
        ..Bundle::default()
    }
}

fn skip(parts: &[&str]) -> Option<&'static str> {
    match parts {
        [.., "event-filter.html"] => Some("repeats the events"),
        [.., "audit_logs", _, file] if file.contains("audit") => Some("API audit log"),
        _ => None,
    }
}

fn container_log<'a>(parts: &[&'a str]) -> Option<ContainerLog<'a>> {
    let (file, folders) = parts.split_last()?;
    match *folders.strip_suffix(&["rotated"]).unwrap_or(folders) {
        [
            ..,
            "namespaces",
            namespace,
            "pods",
            pod,
            _,
            container,
            "logs",
        ] => log_stem(file).map(|_| ContainerLog::of(namespace, pod, container)),
        _ => None,
    }
}

fn identify(_: &Bundle, parts: &[&str], identity: &mut Identity) {
    match *parts {
        _ if identity.pod.is_some() => {}
        ["namespaces", namespace, "pods", pod, _, ..] => identity.set_pod(namespace, pod, None),
        ["namespaces", namespace, _, ..] => identity.namespace = Some(namespace.to_owned()),
        ["host_service_logs", group, file] => {
            // A role's file merges the journals of all its nodes.
            let is_role = matches!(
                group,
                "masters" | "workers" | "master" | "worker" | "arbiters" | "windows" | "linux"
            );
            identity.node = (!is_role).then(|| group.to_owned());
            identity.unit = log_stem(file)
                .and_then(|stem| stem.strip_suffix("_service"))
                .map(unit);
        }
        ["nodes", node, .., file] => {
            identity.node = Some(node.to_owned());
            identity.unit = uncompressed(file)
                .strip_prefix(node)
                .and_then(|rest| rest.strip_prefix("_logs_"))
                .map(unit);
        }
        ["static-pods", container, file] => {
            if let Some(node) = log_stem(file).and_then(|stem| stem.strip_suffix("-termination")) {
                identity.node = Some(node.to_owned());
                identity.container = Some(container.to_owned());
            }
        }
        _ => {}
    }
}
