//! The log bundle of `openshift-install gather bootstrap`.

use std::collections::BTreeMap;

use super::{ContainerLog, Layout};
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::facts::{self, Fact, Reader};
use crate::layout::file_names::{is_id, log_stem, uncompressed, unit, without_id};
use crate::layout::{Collected, Identity, dates};

const BOOTSTRAP: &str = "bootstrap";

pub(super) const LAYOUT: Layout = Layout {
    name: "installer-log-bundle",
    is_marker,
    survey,
    identify,
    collected_in_name: |name| {
        dates::in_name(name.strip_prefix("log-bundle-")?).map(Collected::WithinADayOf)
    },
    clue,
    skip,
    container_log,
    identify_anywhere,
    ..Layout::NOTHING
};

fn is_marker(parts: &[&str]) -> bool {
    matches!(
        parts,
        [
            BOOTSTRAP,
            "journals" | "containers" | "pods" | "services",
            _
        ] | [
            "control-plane",
            _,
            "journals" | "containers" | "unit-status" | "network",
            _
        ] | ["control-plane", _, "failed-units.txt"]
            | ["rendered-assets", "openshift", _, ..]
    )
}

fn clue(parts: &[&str]) -> Option<Reader> {
    match parts {
        [.., "hostname.txt"] => Some(facts::hostname),
        [.., file] if file.ends_with(".inspect") => Some(inspected_container),
        _ => None,
    }
}

fn skip(parts: &[&str]) -> Option<&'static str> {
    matches!(parts, [.., "resources", file] if uncompressed(file) == "openapi.json")
        .then_some("API schema")
}

fn container_log<'a>(parts: &[&'a str]) -> Option<ContainerLog<'a>> {
    let [.., "containers" | "pods", file] = parts else {
        return None;
    };
    let stem = log_stem(file)?;
    (is_id(stem) || without_id(stem).is_some()).then(ContainerLog::default)
}

fn identify_anywhere(parts: &[&str], identity: &mut Identity) {
    if let [.., "journals", file] = parts
        && let Some(name @ ("kubelet" | "crio" | "bootkube")) = log_stem(file)
    {
        identity.unit = Some(unit(name));
    }
}

/// The pod of a container, from the labels in `crictl inspect`. The text may be only the file's start.
fn inspected_container(text: &str) -> Option<Fact> {
    let label = |key: &str| {
        let (_, rest) = text.split_once(&format!("\"io.kubernetes.{key}\""))?;
        let (value, _) = rest
            .trim_start_matches([':', ' '])
            .strip_prefix('"')?
            .split_once('"')?;
        Some(value.to_owned())
    };
    Some(Fact::Container {
        namespace: label("pod.namespace")?,
        pod: label("pod.name")?,
        container: label("container.name"),
    })
}

fn survey(contents: &Contents<'_>) -> Bundle {
    let mut folders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (path, fact) in contents.facts_below("control-plane/") {
        if let (Some(folder), Fact::Hostname(name)) =
            (path.strip_suffix("/network/hostname.txt"), fact)
        {
            folders.entry(name).or_default().push(folder);
        }
    }
    // A name that two machines share identifies neither.
    let unique = folders
        .into_iter()
        .filter(|(name, folders)| folders.len() == 1 && *name != BOOTSTRAP);
    let nodes = unique
        .map(|(name, folders)| (folders[0].to_owned(), name.to_owned()))
        .collect();
    Bundle {
        nodes,
        ..Bundle::default()
    }
}

fn identify(bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
    let (folder, on_node) = match parts {
        ["control-plane", address, rest @ ..] if !rest.is_empty() => (*address, rest),
        [BOOTSTRAP, rest @ ..] => (BOOTSTRAP, rest),
        ["failed-units.txt"] | ["unit-status", _] => (BOOTSTRAP, parts),
        ["serial", file] if file.contains(BOOTSTRAP) => (BOOTSTRAP, parts),
        _ => return,
    };
    bundle.place_in_folder(folder, identity);
    match *on_node {
        ["journals", file] => {
            identity.unit = log_stem(file).filter(|stem| *stem != "journal").map(unit)
        }
        ["unit-status", file] => {
            identity.unit = log_stem(file).or(file.strip_suffix(".txt")).map(unit)
        }
        ["services", file] => identity.unit = file.strip_suffix(".json").map(unit),
        ["containers" | "pods", file] if identity.container.is_none() => {
            identity.container = log_stem(file)
                .or(file.strip_suffix(".inspect"))
                .and_then(without_id)
                .map(str::to_owned);
        }
        ["containers", "bootstrap-control-plane", file] => {
            identity.container = log_stem(file).map(str::to_owned)
        }
        _ => {}
    }
}
