//! OpenShift's own kinds.

use super::Cell::{Condition, Count, Text, With};
use super::{AGE, Column, Columns};
use crate::browse::get::view::{View, joined};

const AVAILABLE: Column = ("AVAILABLE", Condition("Available"));
const PROGRESSING: Column = ("PROGRESSING", Condition("Progressing"));
const DEGRADED: Column = ("DEGRADED", Condition("Degraded"));
const PHASE: Column = ("PHASE", Text("/status/phase"));

pub(super) fn of(kind: &str) -> Option<Columns> {
    let usual = match kind {
        "ClusterOperator" => OPERATOR,
        "ClusterVersion" => VERSION,
        "MachineConfigPool" => POOL,
        "MachineConfig" => MACHINE_CONFIG,
        _ => return None,
    };
    Some(Columns { usual, wide: &[] })
}

/// The kinds that the readers do not know, and whose names other groups use too.
pub(super) fn custom(kind: &str, group: &str) -> Option<Columns> {
    let usual = match (kind, group) {
        ("Machine", "machine.openshift.io") => MACHINE,
        ("MachineSet", "machine.openshift.io") => MACHINE_SET,
        ("Route", "route.openshift.io") => ROUTE,
        ("ClusterServiceVersion", "operators.coreos.com") => SERVICE_VERSION,
        _ => return None,
    };
    Some(Columns { usual, wide: &[] })
}

const OPERATOR: &[Column] = &[
    ("VERSION", With(operator_version)),
    AVAILABLE,
    PROGRESSING,
    DEGRADED,
    ("SINCE", With(|it| since(it, "Available"))),
    ("MESSAGE", With(operator_message)),
];

const VERSION: &[Column] = &[
    ("VERSION", With(completed_version)),
    AVAILABLE,
    PROGRESSING,
    ("SINCE", With(|it| since(it, "Progressing"))),
    (
        "STATUS",
        With(|it| {
            it.condition("Progressing")
                .map_or("", |it| it.text("/message"))
                .into()
        }),
    ),
];

const POOL: &[Column] = &[
    ("CONFIG", Text("/status/configuration/name")),
    ("UPDATED", Condition("Updated")),
    ("UPDATING", Condition("Updating")),
    DEGRADED,
    ("MACHINECOUNT", Count("/status/machineCount")),
    ("READYMACHINECOUNT", Count("/status/readyMachineCount")),
    ("UPDATEDMACHINECOUNT", Count("/status/updatedMachineCount")),
    (
        "DEGRADEDMACHINECOUNT",
        Count("/status/degradedMachineCount"),
    ),
    AGE,
];

const MACHINE_CONFIG: &[Column] = &[
    (
        "GENERATEDBYCONTROLLER",
        Text(
            "/metadata/annotations/machineconfiguration.openshift.io~1generated-by-controller-version",
        ),
    ),
    ("IGNITIONVERSION", Text("/spec/config/ignition/version")),
    AGE,
];

const MACHINE: &[Column] = &[
    PHASE,
    (
        "TYPE",
        Text("/metadata/labels/machine.openshift.io~1instance-type"),
    ),
    (
        "REGION",
        Text("/metadata/labels/machine.openshift.io~1region"),
    ),
    ("ZONE", Text("/metadata/labels/machine.openshift.io~1zone")),
    AGE,
];

const MACHINE_SET: &[Column] = &[
    ("DESIRED", Text("/spec/replicas")),
    ("CURRENT", Text("/status/replicas")),
    ("READY", Text("/status/readyReplicas")),
    ("AVAILABLE", Text("/status/availableReplicas")),
    AGE,
];

const ROUTE: &[Column] = &[
    ("HOST/PORT", Text("/spec/host")),
    ("PATH", Text("/spec/path")),
    ("SERVICES", Text("/spec/to/name")),
    ("PORT", With(|it| it.or("/spec/port/targetPort", "<all>"))),
    ("TERMINATION", Text("/spec/tls/termination")),
    ("WILDCARD", Text("/spec/wildcardPolicy")),
];

const SERVICE_VERSION: &[Column] = &[
    ("DISPLAY", Text("/spec/displayName")),
    ("VERSION", Text("/spec/version")),
    ("REPLACES", Text("/spec/replaces")),
    PHASE,
];

fn since(object: &View<'_>, condition: &str) -> String {
    let condition = object.condition(condition);
    condition
        .map(|it| it.age("/lastTransitionTime"))
        .unwrap_or_default()
}

fn operator_version(operator: &View<'_>) -> String {
    let own = operator
        .each("/status/versions")
        .find(|it| it.text("/name") == "operator");
    joined(own.map(|it| it.text("/version")), "")
}

/// The first line of what the worst condition says.
fn operator_message(operator: &View<'_>) -> String {
    let worst = [
        ("Available", "False"),
        ("Degraded", "True"),
        ("Progressing", "True"),
    ];
    let is_bad = |(kind, bad)| {
        operator
            .condition(kind)
            .filter(|it| it.text("/status") == bad)
    };
    let message = worst
        .into_iter()
        .find_map(is_bad)
        .map_or("", |it| it.text("/message"));
    match message.trim().split_once('\n') {
        Some((first, _)) => format!("{first}..."),
        None => message.into(),
    }
}

fn completed_version(version: &View<'_>) -> String {
    let completed = version
        .each("/status/history")
        .find(|it| it.text("/state") == "Completed");
    joined(completed.map(|it| it.text("/version")), "")
}
