//! The log bundle of `openshift-install gather bootstrap`.

use std::collections::BTreeMap;

use super::Identity;
use super::clues::{Bundle, Clues, Fact};
use super::names::{log_stem, unit, without_id};

const BOOTSTRAP: &str = "bootstrap";

/// The pod of a container, from the labels in `crictl inspect`. The text may be only the file's start.
pub(super) fn inspected_container(text: &str) -> Option<Fact> {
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

pub(super) fn bundle(clues: &Clues, root: &str) -> Bundle {
    let mut folders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (path, fact) in clues.below(format!("{root}control-plane/")) {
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
    let hostnames = unique
        .map(|(name, folders)| (folders[0].to_owned(), name.to_owned()))
        .collect();
    Bundle {
        hostnames,
        ..Bundle::default()
    }
}

pub(super) fn identify(bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
    let (node, on_node) = match parts {
        ["control-plane", address, rest @ ..] if !rest.is_empty() => {
            let name = bundle
                .hostnames
                .get(*address)
                .filter(|name| name != address);
            identity.hostname = name.map(|_| (*address).to_owned());
            (name.map_or(*address, String::as_str), rest)
        }
        [BOOTSTRAP, rest @ ..] => (BOOTSTRAP, rest),
        ["failed-units.txt"] | ["unit-status", _] => (BOOTSTRAP, parts),
        ["serial", file] if file.contains(BOOTSTRAP) => (BOOTSTRAP, parts),
        _ => return,
    };
    identity.node = Some(node.to_owned());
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
