//! Described Deployments, ReplicaSets, StatefulSets, DaemonSets, Jobs and CronJobs.

use super::super::draft::Draft;
use super::super::values::{
    self, access_modes, labels, number, number_or_text, put_counts, selector, text, time, truth,
};
use super::outline::Entry;
use super::{Field, find, pod, read_conditions, read_fields};

/// No key means one thing in one kind's description and another thing in another's.
const SPEC_FIELDS: &[Field] = &[
    ("Selector", "selector", selector),
    ("StrategyType", "strategy/type", text),
    ("MinReadySeconds", "minReadySeconds", number),
    ("Update Strategy", "updateStrategy/type", text),
    ("Service Name", "serviceName", text),
    ("Pod Management Policy", "podManagementPolicy", text),
    ("Node-Selector", "template/spec/nodeSelector", labels),
    ("Parallelism", "parallelism", number),
    ("Completions", "completions", number),
    ("Completion Mode", "completionMode", text),
    ("Backoff Limit", "backoffLimit", number),
    (
        "TTL Seconds After Finished",
        "ttlSecondsAfterFinished",
        number,
    ),
    ("Active Deadline Seconds", "activeDeadlineSeconds", number),
];

const FIELDS: &[Field] = &[
    ("Suspend", "spec/suspend", truth),
    ("Start Time", "status/startTime", time),
    ("Completed At", "status/completionTime", time),
    (
        "Desired Number of Nodes Scheduled",
        "status/desiredNumberScheduled",
        number,
    ),
    (
        "Current Number of Nodes Scheduled",
        "status/currentNumberScheduled",
        number,
    ),
    (
        "Number of Nodes Scheduled with Up-to-date Pods",
        "status/updatedNumberScheduled",
        number,
    ),
    (
        "Number of Nodes Scheduled with Available Pods",
        "status/numberAvailable",
        number,
    ),
    (
        "Number of Nodes Misscheduled",
        "status/numberMisscheduled",
        number,
    ),
    ("NewReplicaSet", "printed/newReplicaSet", values::word),
];

const REPLICAS: &[(&str, &str)] = &[
    ("desired", "spec/replicas"),
    ("total", "status/replicas"),
    ("current", "status/replicas"),
    ("updated", "status/updatedReplicas"),
    ("available", "status/availableReplicas"),
    ("unavailable", "status/unavailableReplicas"),
];
/// Jobs counted their active pods as running until 1.23.
const JOB_PODS: &[(&str, &str)] = &[
    ("Active", "status/active"),
    ("Running", "status/active"),
    ("Ready", "status/ready"),
    ("Succeeded", "status/succeeded"),
    ("Failed", "status/failed"),
];
const PODS: &[(&str, &str)] = &[
    ("Running", "printed/pods/running"),
    ("Waiting", "printed/pods/waiting"),
    ("Succeeded", "printed/pods/succeeded"),
    ("Failed", "printed/pods/failed"),
];

fn spec(entries: &[Entry<'_>], spec: &mut Draft) {
    read_fields(entries, SPEC_FIELDS, spec);
    if let Some(template) = find(entries, "Pod Template") {
        pod::template(template, spec.at("template", template.line));
    }
}

pub(super) fn controller(entries: &[Entry<'_>], body: &mut Draft) {
    spec(entries, body.at("spec", 0));
    read_fields(entries, FIELDS, body);
    read_conditions(entries, &[], body);
    if body.text(&["kind"]) == Some("ReplicationController") {
        read_fields(entries, &[("Selector", "spec/selector", labels)], body);
    }
    for entry in entries {
        let line = entry.line;
        match entry.key {
            "Replicas" => put_counts(body, entry.value, REPLICAS, line),
            "Pods Statuses" => put_counts(body, entry.value, JOB_PODS, line),
            "Pods Status" => put_counts(body, entry.value, PODS, line),
            "RollingUpdateStrategy" => {
                if let [unavailable, _, _, surge, ..] =
                    entry.value.split(' ').collect::<Vec<_>>()[..]
                {
                    body.read(
                        "spec/strategy/rollingUpdate/maxUnavailable",
                        number_or_text,
                        unavailable,
                        line,
                    );
                    body.read(
                        "spec/strategy/rollingUpdate/maxSurge",
                        number_or_text,
                        surge,
                        line,
                    );
                }
            }
            "Update Strategy" => {
                let partition: Field = (
                    "Partition",
                    "spec/updateStrategy/rollingUpdate/partition",
                    number,
                );
                read_fields(&entry.children, &[partition], body);
            }
            "Volume Claims" => {
                let claims = entry.children.chunk_by(|_, next| next.key != "Name");
                body.list("spec/volumeClaimTemplates", line)
                    .extend(claims.map(claim_template));
            }
            _ => {}
        }
    }
}

fn claim_template(entries: &[Entry<'_>]) -> Draft {
    const FIELDS: &[Field] = &[
        ("StorageClass", "spec/storageClassName", text),
        ("Capacity", "spec/resources/requests/storage", text),
        ("Access Modes", "spec/accessModes", access_modes),
    ];
    let mut claim = Draft::empty(entries[0].line);
    super::metadata(entries, &mut claim);
    read_fields(entries, FIELDS, &mut claim);
    claim
}

pub(super) fn cron_job(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Schedule", "spec/schedule", text),
        ("Concurrency Policy", "spec/concurrencyPolicy", text),
        ("Suspend", "spec/suspend", truth),
        ("Time Zone", "spec/timeZone", text),
        (
            "Successful Job History Limit",
            "spec/successfulJobsHistoryLimit",
            number,
        ),
        (
            "Failed Job History Limit",
            "spec/failedJobsHistoryLimit",
            number,
        ),
        (
            "Starting Deadline Seconds",
            "spec/startingDeadlineSeconds",
            number,
        ),
        ("Last Schedule Time", "status/lastScheduleTime", time),
    ];
    read_fields(entries, FIELDS, body);
    spec(entries, body.at("spec/jobTemplate/spec", 0));
    if let Some(active) = find(entries, "Active Jobs") {
        let jobs = values::items(active.value)
            .map(|name| Draft::of([("kind", "Job"), ("name", name)], active.line));
        body.list("status/active", active.line).extend(jobs);
    }
}
