//! A described Node.

use super::super::super::api::field_name;
use super::super::draft::Draft;
use super::super::values::{is_truth, list, text, time, truth};
use super::outline::Entry;
use super::{Field, find, pod, read_conditions, read_fields};

/// Whether this is a row of a node's conditions. A pod's has only a type and a status.
pub(super) fn is_condition(row: &str) -> bool {
    const TYPES: [&str; 6] = [
        "Ready",
        "MemoryPressure",
        "DiskPressure",
        "PIDPressure",
        "NetworkUnavailable",
        "OutOfDisk",
    ];
    let mut words = row.split_whitespace();
    words.next().is_some_and(|kind| TYPES.contains(&kind))
        && words.next().is_some_and(is_truth)
        && words.next().is_some()
        && (row.contains("Kubelet") || row.contains("NodeStatus") || row.contains(", "))
}

pub(super) fn node(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Unschedulable", "spec/unschedulable", truth),
        ("PodCIDR", "spec/podCIDR", text),
        ("PodCIDRs", "spec/podCIDRs", list),
        ("ProviderID", "spec/providerID", text),
        ("Roles", "printed/roles", text),
    ];
    read_fields(entries, FIELDS, body);
    read_conditions(entries, &["lastHeartbeatTime", "lastTransitionTime"], body);
    for entry in entries {
        let line = entry.line;
        match entry.key {
            "Taints" => body
                .list("spec/taints", line)
                .extend(entry.lines().into_iter().map(pod::taint)),
            "Capacity" => entry.read_pairs(body.at("status/capacity", line)),
            "Allocatable" => entry.read_pairs(body.at("status/allocatable", line)),
            "Addresses" => addresses(entry, body.list("status/addresses", line)),
            "System Info" => {
                for fact in entry.children.iter().filter(|fact| !fact.key.is_empty()) {
                    let key = field_name(&fact.key.replace('-', ""));
                    *body.at("status/nodeInfo", line).entry(&key, line) =
                        Draft::new(fact.value.into(), fact.line);
                }
            }
            "Lease" => {
                if let Some(renewed) = find(&entry.children, "RenewTime") {
                    body.read("printed/renewTime", time, renewed.value, renewed.line);
                }
            }
            "Non-terminated Pods" => body
                .list("printed/pods", line)
                .extend(entry.lines().into_iter().filter_map(listed_pod)),
            "Allocated resources" => allocated(entry, body),
            _ => {}
        }
    }
}

fn addresses(entry: &Entry<'_>, addresses: &mut Vec<Draft>) {
    let kinds = [
        "InternalIP",
        "ExternalIP",
        "Hostname",
        "InternalDNS",
        "ExternalDNS",
    ];
    for address in entry
        .children
        .iter()
        .filter(|address| kinds.contains(&address.key))
    {
        addresses.push(Draft::of(
            [("type", address.key), ("address", address.value)],
            address.line,
        ));
    }
}

/// The words of a row, without its percentages.
fn amounts(row: &str) -> Vec<&str> {
    let words = row.split_whitespace();
    words.filter(|word| !word.starts_with('(')).collect()
}

fn is_amount(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

/// `NAMESPACE NAME CPU-REQUESTS CPU-LIMITS MEMORY-REQUESTS MEMORY-LIMITS [AGE]`.
fn listed_pod((line, row): (usize, &str)) -> Option<Draft> {
    const PATHS: [&str; 7] = [
        "namespace",
        "name",
        "requests/cpu",
        "limits/cpu",
        "requests/memory",
        "limits/memory",
        "age",
    ];
    let words = amounts(row);
    words
        .get(2..6)?
        .iter()
        .all(|word| is_amount(word))
        .then_some(())?;
    let mut pod = Draft::empty(line);
    for (path, word) in PATHS.into_iter().zip(words) {
        pod.put(path, word, line);
    }
    Some(pod)
}

fn allocated(entry: &Entry<'_>, body: &mut Draft) {
    for (line, row) in entry.lines() {
        if let [resource, requests, limits] = amounts(row)[..]
            && is_amount(requests)
        {
            for (path, amount) in [
                ("printed/allocated/requests", requests),
                ("printed/allocated/limits", limits),
            ] {
                *body.at(path, line).entry(resource, line) = Draft::new(amount.into(), line);
            }
        }
    }
}
