//! Nodes, Events, settings and access, and what a node's runtime and systemd list.

use std::collections::BTreeSet;

use super::Cell::{Maybe, Text, With};
use super::{AGE, Column, Columns, phase};
use crate::browse::get::view::{NONE, UNKNOWN, View, duration, joined};
use crate::browse::selector::scalar;
use crate::time::Micros;

pub(super) fn of(kind: &str) -> Option<Columns> {
    let (usual, wide): (&[Column], &[Column]) = match kind {
        "Node" => (NODE, NODE_WIDE),
        "Event" => (EVENT, EVENT_WIDE),
        "Namespace" => (&[("STATUS", With(phase)), AGE], &[]),
        "ConfigMap" => (&[DATA, AGE], &[]),
        "Secret" => (&[("TYPE", Text("/type")), DATA, AGE], &[]),
        "ServiceAccount" => (&[SECRETS, AGE], &[]),
        "ResourceQuota" => (QUOTA, &[]),
        "CertificateSigningRequest" => (SIGNING_REQUEST, &[]),
        "APIService" => (
            &[
                ("SERVICE", With(api_backend)),
                ("AVAILABLE", With(api_availability)),
                AGE,
            ],
            &[],
        ),
        "PriorityClass" => (&[("VALUE", Text("/value")), AGE], &[]),
        "RoleBinding" | "ClusterRoleBinding" => (
            &[("ROLE", With(role)), AGE],
            &[("SUBJECTS", With(subjects))],
        ),
        "Role" | "ClusterRole" | "LimitRange" => {
            (&[("CREATED AT", Text("/metadata/creationTimestamp"))], &[])
        }
        _ => return None,
    };
    Some(Columns { usual, wide })
}

/// The kinds that only `crictl`, `docker` and `systemctl` print.
pub(super) fn of_runtime(kind: &str) -> Option<Columns> {
    let (usual, wide): (&[Column], &[Column]) = match kind {
        "Container" => (
            &[("POD", Text("/spec/pod")), STATE, ATTEMPT, CREATED, ON_NODE],
            &[
                ID,
                ("EXIT CODE", Text("/status/exitCode")),
                ("IMAGE", Text("/spec/image")),
            ],
        ),
        "PodSandbox" => (&[STATE, ATTEMPT, CREATED, ON_NODE], &[ID]),
        "SystemdUnit" => (
            UNIT,
            &[
                ("RESULT", Text("/status/result")),
                ("DESCRIPTION", Text("/spec/description")),
            ],
        ),
        _ => return None,
    };
    Some(Columns { usual, wide })
}

const ON_NODE: Column = (
    "NODE",
    With(|it| joined([crate::sanitize(it.node)], UNKNOWN)),
);
const STATE: Column = ("STATE", Text("/status/state"));
const ATTEMPT: Column = ("ATTEMPT", Text("/status/attempt"));
const CREATED: Column = ("AGE", Text("/printed/age"));
const ID: Column = ("ID", Text("/metadata/uid"));
const DATA: Column = ("DATA", With(data_count));
const SECRETS: Column = (
    "SECRETS",
    With(|it| it.each("/secrets").count().to_string()),
);

const UNIT: &[Column] = &[
    ("LOAD", Text("/status/load")),
    ("ACTIVE", Text("/status/active")),
    ("SUB", Text("/status/sub")),
    ON_NODE,
];

const NODE: &[Column] = &[
    ("STATUS", With(node_status)),
    ("ROLES", With(roles)),
    AGE,
    ("VERSION", Text("/status/nodeInfo/kubeletVersion")),
];

const NODE_WIDE: &[Column] = &[
    ("INTERNAL-IP", With(|it| address(it, "InternalIP"))),
    ("EXTERNAL-IP", With(|it| address(it, "ExternalIP"))),
    (
        "OS-IMAGE",
        With(|it| it.or("/status/nodeInfo/osImage", UNKNOWN)),
    ),
    (
        "KERNEL-VERSION",
        With(|it| it.or("/status/nodeInfo/kernelVersion", UNKNOWN)),
    ),
    (
        "CONTAINER-RUNTIME",
        With(|it| it.or("/status/nodeInfo/containerRuntimeVersion", UNKNOWN)),
    ),
];

const EVENT: &[Column] = &[
    (
        "LAST SEEN",
        With(|it| seen(it, "/printed/lastSeen", event_time(it))),
    ),
    ("TYPE", Text("/type")),
    ("REASON", Text("/reason")),
    ("OBJECT", With(event_object)),
    ("MESSAGE", With(|it| first_of(it, &["/message", "/note"]))),
];

const EVENT_WIDE: &[Column] = &[
    (
        "SUBOBJECT",
        With(|it| first_of(it, &["/involvedObject/fieldPath", "/regarding/fieldPath"])),
    ),
    ("SOURCE", With(event_source)),
    (
        "FIRST SEEN",
        With(|it| seen(it, "/printed/firstSeen", first_time(it, FIRST_SEEN))),
    ),
    (
        "COUNT",
        With(|it| {
            joined(
                [first_of(
                    it,
                    &["/series/count", "/count", "/deprecatedCount"],
                )],
                "1",
            )
        }),
    ),
];

const QUOTA: &[Column] = &[
    ("REQUEST", With(|it| quota(it, false))),
    ("LIMIT", With(|it| quota(it, true))),
    AGE,
];

const SIGNING_REQUEST: &[Column] = &[
    AGE,
    ("SIGNERNAME", Maybe("/spec/signerName")),
    ("REQUESTOR", Text("/spec/username")),
    (
        "REQUESTEDDURATION",
        With(|it| {
            it.at("/spec/expirationSeconds")
                .as_i64()
                .map_or(NONE.into(), duration)
        }),
    ),
    ("CONDITION", With(signing_state)),
];

fn node_status(node: &View<'_>) -> String {
    let readiness = match node.condition("Ready") {
        None => "Unknown",
        Some(_) if node.is("Ready") => "Ready",
        Some(_) => "NotReady",
    };
    let is_cordoned = node.at("/spec/unschedulable") == true;
    joined(
        [
            readiness,
            if is_cordoned {
                "SchedulingDisabled"
            } else {
                ""
            },
        ],
        "",
    )
}

fn roles(node: &View<'_>) -> String {
    let labels = node
        .at("/metadata/labels")
        .as_object()
        .into_iter()
        .flatten();
    let roles = labels.filter_map(|(key, value)| match key.as_str() {
        "kubernetes.io/role" => value.as_str(),
        key => key.strip_prefix("node-role.kubernetes.io/"),
    });
    match joined(BTreeSet::from_iter(roles), "") {
        roles if roles.is_empty() => node.or("/printed/roles", NONE),
        roles => roles,
    }
}

fn address(node: &View<'_>, kind: &str) -> String {
    let found = node
        .each("/status/addresses")
        .find(|it| it.text("/type") == kind);
    found.map_or(NONE, |it| it.text("/address")).into()
}

/// `events.k8s.io` renamed most fields.
fn first_of(event: &View<'_>, paths: &[&str]) -> String {
    let mut texts = paths.iter().map(|path| scalar(event.at(path)));
    texts.find(|text| !text.is_empty()).unwrap_or_default()
}

const LAST_SEEN: &[&str] = &[
    "/series/lastObservedTime",
    "/lastTimestamp",
    "/deprecatedLastTimestamp",
];
const FIRST_SEEN: &[&str] = &[
    "/firstTimestamp",
    "/deprecatedFirstTimestamp",
    "/eventTime",
    "/metadata/creationTimestamp",
];

fn first_time(event: &View<'_>, paths: &[&str]) -> Option<Micros> {
    paths.iter().find_map(|path| event.time(path))
}

/// When it last happened.
pub(in crate::browse::get) fn event_time(event: &View<'_>) -> Option<Micros> {
    first_time(event, LAST_SEEN).or_else(|| first_time(event, FIRST_SEEN))
}

/// Its object, reason and message, whatever their spacing.
pub(in crate::browse::get) fn event_saying(event: &View<'_>) -> [String; 3] {
    let message = first_of(event, &["/message", "/note"]);
    let first_line = message.trim().lines().next().unwrap_or_default();
    let words: String = first_line.split_whitespace().collect();
    [event_object(event), event.text("/reason").into(), words]
}

fn seen(event: &View<'_>, printed: &str, time: Option<Micros>) -> String {
    event
        .at(printed)
        .as_str()
        .map_or_else(|| event.age_of(time), str::to_owned)
}

fn event_object(event: &View<'_>) -> String {
    let kind = first_of(event, &["/involvedObject/kind", "/regarding/kind"]).to_lowercase();
    match first_of(event, &["/involvedObject/name", "/regarding/name"]).as_str() {
        "" => joined([kind], UNKNOWN),
        name => format!("{kind}/{name}"),
    }
}

fn event_source(event: &View<'_>) -> String {
    let component = first_of(
        event,
        &[
            "/source/component",
            "/reportingComponent",
            "/reportingController",
        ],
    );
    match first_of(event, &["/source/host", "/reportingInstance"]).as_str() {
        "" => component,
        host => format!("{component}, {host}"),
    }
}

fn data_count(object: &View<'_>) -> String {
    if object.is_unknown("/data") {
        return UNKNOWN.into();
    }
    let maps = ["/data", "/binaryData", "/stringData"].map(|path| object.at(path).as_object());
    maps.into_iter()
        .flatten()
        .map(|it| it.len())
        .sum::<usize>()
        .to_string()
}

/// `pods: 3/10, requests.cpu: 1/2`.
fn quota(quota: &View<'_>, of_limits: bool) -> String {
    let hard = quota.at("/status/hard").as_object().into_iter().flatten();
    let amounts = hard
        .filter(|(name, _)| name.starts_with("limits.") == of_limits)
        .map(|(name, hard)| {
            let used = joined([scalar(&quota.at("/status/used")[name])], "0");
            format!("{name}: {used}/{}", scalar(hard))
        });
    amounts.collect::<Vec<_>>().join(", ")
}

fn signing_state(request: &View<'_>) -> String {
    let has = |kind: &&str| request.condition(kind).is_some();
    let decision = ["Denied", "Approved"]
        .into_iter()
        .find(has)
        .unwrap_or("Pending");
    let issued = (!request.text("/status/certificate").is_empty()).then_some("Issued");
    joined(
        [Some(decision), Some("Failed").filter(has), issued]
            .into_iter()
            .flatten(),
        "",
    )
}

fn api_backend(service: &View<'_>) -> String {
    match service.text("/spec/service/name") {
        "" => "Local".into(),
        name => format!("{}/{name}", service.text("/spec/service/namespace")),
    }
}

fn api_availability(service: &View<'_>) -> String {
    match service
        .condition("Available")
        .map(|it| (it.text("/status"), it.text("/reason")))
    {
        None => "Unknown".into(),
        Some((status @ "True", _) | (status, "")) => status.into(),
        Some((status, reason)) => format!("{status} ({reason})"),
    }
}

fn role(binding: &View<'_>) -> String {
    format!(
        "{}/{}",
        binding.text("/roleRef/kind"),
        binding.text("/roleRef/name")
    )
}

fn subjects(binding: &View<'_>) -> String {
    let subjects = binding
        .each("/subjects")
        .map(|it| match it.text("/namespace") {
            "" => it.text("/name").to_owned(),
            namespace => format!("{namespace}/{}", it.text("/name")),
        });
    joined(subjects, NONE)
}
