//! Described claims, volumes and storage classes, and the sources of a pod's volumes.

use super::super::super::api::field_name;
use super::super::columns::mark_default_class;
use super::super::draft::Draft;
use super::super::values::{self, access_modes, is_unset, labels, number, text, truth};
use super::outline::Entry;
use super::{Field, find, read_conditions, read_fields, read_phase};

pub(super) fn claim(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("StorageClass", "spec/storageClassName", text),
        ("Volume", "spec/volumeName", text),
        ("VolumeMode", "spec/volumeMode", text),
    ];
    /// These are what the claim was given. What it asked for is not printed.
    const BOUND_FIELDS: &[Field] = &[
        ("Capacity", "status/capacity/storage", text),
        ("Access Modes", "status/accessModes", access_modes),
    ];
    read_fields(entries, FIELDS, body);
    read_phase(entries, body);
    read_conditions(entries, &["lastProbeTime", "lastTransitionTime"], body);
    if body.text(&["spec", "volumeName"]).is_some() {
        read_fields(entries, BOUND_FIELDS, body);
    }
    if let Some(users) = find(entries, "Used By").or(find(entries, "Mounted By")) {
        let pods = users
            .lines()
            .into_iter()
            .map(|(line, pod)| Draft::new(pod.into(), line));
        body.list("printed/usedBy", users.line).extend(pods);
    }
}

pub(super) fn volume(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("StorageClass", "spec/storageClassName", text),
        ("Claim", "spec/claimRef", values::claim),
        ("Reclaim Policy", "spec/persistentVolumeReclaimPolicy", text),
        ("Access Modes", "spec/accessModes", access_modes),
        ("VolumeMode", "spec/volumeMode", text),
        ("Capacity", "spec/capacity/storage", text),
        ("Message", "status/message", text),
    ];
    read_fields(entries, FIELDS, body);
    read_phase(entries, body);
    if let Some(entry) = find(entries, "Source") {
        source(&entry.children, body.at("spec", entry.line));
    }
    if let Some(affinity) = find(entries, "Node Affinity") {
        let field = body.at("spec/nodeAffinity", affinity.line);
        for required in &affinity.children {
            let terms = terms(required, "matchExpressions");
            field
                .list("required/nodeSelectorTerms", required.line)
                .extend(terms);
        }
    }
}

/// The terms below an entry: `Term 0:  zone in [a, b]`, with further requirements below that.
fn terms(entry: &Entry<'_>, field: &str) -> Vec<Draft> {
    let term = |term: &Entry<'_>| {
        let mut draft = Draft::empty(term.line);
        let requirements = term
            .lines()
            .into_iter()
            .filter_map(|(line, text)| values::requirement(text, line));
        draft.list(field, term.line).extend(requirements);
        draft
    };
    entry.children.iter().map(term).collect()
}

pub(super) fn class(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Provisioner", "provisioner", text),
        ("Parameters", "parameters", labels),
        ("AllowVolumeExpansion", "allowVolumeExpansion", truth),
        ("ReclaimPolicy", "reclaimPolicy", text),
        ("VolumeBindingMode", "volumeBindingMode", text),
    ];
    read_fields(entries, FIELDS, body);
    for entry in entries {
        match entry.key {
            "IsDefaultClass" => mark_default_class(body, entry.value == "Yes", entry.line),
            "MountOptions" => {
                let options = entry
                    .lines()
                    .into_iter()
                    .map(|(line, option)| Draft::new(option.into(), line));
                body.list("mountOptions", entry.line).extend(options);
            }
            "AllowedTopologies" => {
                let terms = terms(entry, "matchLabelExpressions");
                body.list("allowedTopologies", entry.line).extend(terms);
            }
            _ => {}
        }
    }
}

/// Adds the source that `Type:  HostPath (bare host directory volume)` and the lines after it describe.
pub(super) fn source(entries: &[Entry<'_>], volume: &mut Draft) {
    let Some(kind) = find(entries, "Type") else {
        return;
    };
    let field = match kind.value.split(' ').next().unwrap_or_default() {
        "LocalVolume" => "local".into(),
        "EphemeralVolume" => "ephemeral".into(),
        "vSphereVolume" => "vsphereVolume".into(),
        "CephFS" => "cephfs".into(),
        "StorageOS" => "storageos".into(),
        name => field_name(name),
    };
    let source = volume.entry(&field, kind.line);
    if field == "projected" {
        return projected(entries, source.list("sources", kind.line));
    }
    for entry in entries
        .iter()
        .filter(|entry| entry.key != "Type" && !entry.key.is_empty())
    {
        let key = match entry.key {
            "HostPathType" => "type".into(),
            key => field_name(key),
        };
        match entry.key {
            "ReadOnly" | "Optional" => source.read(&key, truth, entry.value, entry.line),
            "VolumeAttributes" => entry.read_pairs(source.entry(&key, entry.line)),
            _ if is_unset(entry.value) || !entry.children.is_empty() => {}
            _ => *source.entry(&key, entry.line) = Draft::new(entry.value.into(), entry.line),
        }
    }
}

fn projected(entries: &[Entry<'_>], sources: &mut Vec<Draft>) {
    for entry in entries {
        let (mut source, line) = (Draft::empty(entry.line), entry.line);
        match entry.key {
            "SecretName" => source.put("secret/name", entry.value, line),
            "ConfigMapName" => source.put("configMap/name", entry.value, line),
            "DownwardAPI" => drop(source.at("downwardAPI", line)),
            "TokenExpirationSeconds" => source.read(
                "serviceAccountToken/expirationSeconds",
                number,
                entry.value,
                line,
            ),
            "Optional" | "ConfigMapOptional" | "SecretOptionalName" => {
                if let Some(last) = sources.last_mut() {
                    let field = if last.get("secret").is_some() {
                        "secret"
                    } else {
                        "configMap"
                    };
                    last.at(field, line)
                        .read("optional", truth, entry.value, line);
                }
                continue;
            }
            _ => continue,
        }
        sources.push(source);
    }
}
