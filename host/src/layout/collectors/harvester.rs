//! The bundles of Rancher's support-bundle-kit, which Harvester and Longhorn write.

use super::Layout;
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::facts::{Fact, Reader};
use crate::layout::file_names::{log_stem, unit};
use crate::layout::{Collected, Identity, dates};

pub(super) const LAYOUT: Layout = Layout {
    name: "harvester-support-bundle",
    is_marker,
    survey,
    identify,
    clue,
    skip,
    ..Layout::NOTHING
};

fn is_marker(parts: &[&str]) -> bool {
    matches!(
        parts,
        ["bundleGenerationError.log"] | ["yamls", "cluster" | "namespaced", _, _, ..]
    )
}

fn clue(parts: &[&str]) -> Option<Reader> {
    matches!(parts, [.., "metadata.yaml"]).then_some(created_at)
}

fn created_at(metadata: &str) -> Option<Fact> {
    let mut entries = metadata.lines().filter_map(|line| line.split_once(": "));
    let (_, time) = entries.find(|(key, _)| key.eq_ignore_ascii_case("bundleCreatedAt"))?;
    dates::date_time(time.trim_matches('"')).map(Fact::Collected)
}

fn survey(contents: &Contents<'_>) -> Bundle {
    Bundle {
        collected: match contents.fact("metadata.yaml") {
            Some(Fact::Collected(time)) => Some(Collected::At(*time)),
            _ => None,
        },
        ..Bundle::default()
    }
}

/// The node and the path on it, for what follows `nodes/`: an archive of the node's name, or that archive unpacked.
fn on_node<'a, 'b>(below_nodes: &'b [&'a str]) -> Option<(&'a str, &'b [&'a str])> {
    match below_nodes {
        [archive, node, rest @ ..] if archive.trim_end_matches(".zip!") == *node => {
            Some((*node, rest))
        }
        [node, rest @ ..] if !rest.is_empty() => Some((node.trim_end_matches(".zip!"), rest)),
        _ => None,
    }
}

fn skip(parts: &[&str]) -> Option<&'static str> {
    let nodes = parts.iter().rposition(|part| *part == "nodes")?;
    let (_, path) = on_node(&parts[nodes + 1..])?;
    matches!(
        path,
        ["configs", "oem", ..] | ["configs", "etc", "rancher", ..]
    )
    .then_some("a node's credentials and their configuration")
}

fn identify(_: &Bundle, parts: &[&str], identity: &mut Identity) {
    match *parts {
        ["logs", namespace, pod, file] => identity.set_pod(namespace, pod, log_stem(file)),
        ["yamls", "namespaced", namespace, _, ..] => {
            identity.namespace = Some(namespace.to_owned())
        }
        ["nodes", ref below @ ..] => {
            if let Some((node, path)) = on_node(below) {
                identity.node = Some(node.to_owned());
                if let ["logs", file] = path {
                    identity.unit = log_stem(file).and_then(writer);
                }
            }
        }
        _ => {}
    }
}

fn writer(log: &str) -> Option<String> {
    match log {
        "kernel" | "dmesg" | "messages" => None,
        "console" => Some("harvester-console".to_owned()),
        service => Some(unit(service)),
    }
}
