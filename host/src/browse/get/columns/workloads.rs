//! What makes pods, scales them and guards them.

use super::Cell::{Count, Maybe, Pairs, Ratio, Selector, Text, With};
use super::{AGE, Column, Columns};
use crate::browse::get::view::{NONE, UNKNOWN, View, duration, joined};
use crate::browse::selector::scalar;
use crate::time::SECOND;

const CONTAINERS: Column = ("CONTAINERS", With(|it| containers(it, "/name")));
const IMAGES: Column = ("IMAGES", With(|it| containers(it, "/image")));
const TEMPLATE: &[Column] = &[CONTAINERS, IMAGES, ("SELECTOR", Selector("/spec/selector"))];
const READY: Column = ("READY", Ratio("/status/readyReplicas", "/spec/replicas"));
const REPLICAS: &[Column] = &[
    ("DESIRED", Count("/spec/replicas")),
    ("CURRENT", Count("/status/replicas")),
    (
        "READY",
        With(|it| it.number("/status/readyReplicas").to_string()),
    ),
    AGE,
];

pub(super) fn of(kind: &str) -> Option<Columns> {
    let (usual, wide): (&[Column], &[Column]) = match kind {
        "Deployment" => (DEPLOYMENT, TEMPLATE),
        "ReplicaSet" => (REPLICAS, TEMPLATE),
        "ReplicationController" => (
            REPLICAS,
            &[CONTAINERS, IMAGES, ("SELECTOR", Pairs("/spec/selector"))],
        ),
        "StatefulSet" => (&[READY, AGE], &[CONTAINERS, IMAGES]),
        "DaemonSet" => (DAEMON_SET, TEMPLATE),
        "Job" => (JOB, TEMPLATE),
        "CronJob" => (
            CRON_JOB,
            &[
                CONTAINERS,
                IMAGES,
                ("SELECTOR", Selector("/spec/jobTemplate/spec/selector")),
            ],
        ),
        "HorizontalPodAutoscaler" => (AUTOSCALER, &[]),
        "PodDisruptionBudget" => (BUDGET, &[]),
        _ => return None,
    };
    Some(Columns { usual, wide })
}

const DEPLOYMENT: &[Column] = &[
    READY,
    ("UP-TO-DATE", Count("/status/updatedReplicas")),
    ("AVAILABLE", Count("/status/availableReplicas")),
    AGE,
];

const DAEMON_SET: &[Column] = &[
    ("DESIRED", Count("/status/desiredNumberScheduled")),
    ("CURRENT", Count("/status/currentNumberScheduled")),
    ("READY", Count("/status/numberReady")),
    ("UP-TO-DATE", Count("/status/updatedNumberScheduled")),
    ("AVAILABLE", Count("/status/numberAvailable")),
    ("NODE SELECTOR", Pairs("/spec/template/spec/nodeSelector")),
    AGE,
];

const JOB: &[Column] = &[
    ("STATUS", With(job_status)),
    ("COMPLETIONS", With(completions)),
    ("DURATION", With(job_duration)),
    AGE,
];

const CRON_JOB: &[Column] = &[
    ("SCHEDULE", Text("/spec/schedule")),
    ("TIMEZONE", Maybe("/spec/timeZone")),
    (
        "SUSPEND",
        With(|it| {
            (if it.at("/spec/suspend") == true {
                "True"
            } else {
                "False"
            })
            .into()
        }),
    ),
    (
        "ACTIVE",
        With(|it| it.each("/status/active").count().to_string()),
    ),
    ("LAST SCHEDULE", With(last_schedule)),
    AGE,
];

const AUTOSCALER: &[Column] = &[
    ("REFERENCE", With(scale_target)),
    ("TARGETS", With(metrics)),
    ("MINPODS", Text("/spec/minReplicas")),
    ("MAXPODS", Count("/spec/maxReplicas")),
    ("REPLICAS", Count("/status/currentReplicas")),
    AGE,
];

const BUDGET: &[Column] = &[
    (
        "MIN AVAILABLE",
        With(|it| it.or("/spec/minAvailable", "N/A")),
    ),
    (
        "MAX UNAVAILABLE",
        With(|it| it.or("/spec/maxUnavailable", "N/A")),
    ),
    ("ALLOWED DISRUPTIONS", Count("/status/disruptionsAllowed")),
    AGE,
];

fn containers(workload: &View<'_>, field: &str) -> String {
    let of_job = workload.each("/spec/jobTemplate/spec/template/spec/containers");
    let containers = workload
        .each("/spec/template/spec/containers")
        .chain(of_job);
    joined(containers.map(|it| it.text(field)), UNKNOWN)
}

fn job_status(job: &View<'_>) -> String {
    let holding = |conditions: [&'static str; 2]| conditions.into_iter().find(|it| job.is(it));
    let deleted = job
        .has("/metadata/deletionTimestamp")
        .then_some("Terminating");
    let status = holding(["Complete", "Failed"])
        .or(deleted)
        .or(holding(["Suspended", "FailureTarget"]));
    // `describe` does not print a Job's conditions.
    let otherwise = if job.is_unknown("/status/conditions") {
        UNKNOWN
    } else {
        "Running"
    };
    status.unwrap_or(otherwise).into()
}

fn completions(job: &View<'_>) -> String {
    let done = job.number("/status/succeeded");
    match (
        job.at("/spec/completions").as_i64(),
        job.number("/spec/parallelism"),
    ) {
        (Some(wanted), _) => format!("{done}/{wanted}"),
        (None, parallel @ 2..) => format!("{done}/1 of {parallel}"),
        (None, _) => format!("{done}/1"),
    }
}

fn job_duration(job: &View<'_>) -> String {
    let span = job
        .time("/status/startTime")
        .zip(job.time("/status/completionTime").or(job.now));
    span.map(|(start, end)| duration((end - start) / SECOND))
        .unwrap_or_default()
}

fn last_schedule(job: &View<'_>) -> String {
    match job.time("/status/lastScheduleTime") {
        None => job.or("/status/lastScheduleTime", NONE),
        time => job.age_of(time),
    }
}

fn scale_target(autoscaler: &View<'_>) -> String {
    let [kind, name] =
        ["kind", "name"].map(|key| autoscaler.text(&format!("/spec/scaleTargetRef/{key}")));
    format!("{kind}/{name}")
}

/// `cpu: 12%/80%`, of each metric.
fn metrics(autoscaler: &View<'_>) -> String {
    let amount = |metric: &View<'_>, part: &str| {
        let sources = metric
            .body
            .as_object()
            .into_iter()
            .flat_map(|it| it.values());
        let amount = sources
            .map(|source| &source[part])
            .find(|it| it.is_object())?;
        let share = amount["averageUtilization"]
            .as_i64()
            .map(|it| format!("{it}%"));
        share.or_else(|| Some(scalar(amount.get("averageValue").or(amount.get("value"))?)))
    };
    let mut currents = autoscaler.each("/status/currentMetrics");
    let mut metrics: Vec<String> = Vec::new();
    for metric in autoscaler.each("/spec/metrics") {
        let current = currents.next().and_then(|it| amount(&it, "current"));
        let [current, target] =
            [current, amount(&metric, "target")].map(|it| it.unwrap_or(UNKNOWN.into()));
        metrics.push(match metric.text("/resource/name") {
            "" => format!("{current}/{target}"),
            resource => format!("{resource}: {current}/{target}"),
        });
    }
    if let Some(target) = autoscaler
        .at("/spec/targetCPUUtilizationPercentage")
        .as_i64()
    {
        let current = autoscaler
            .at("/status/currentCPUUtilizationPercentage")
            .as_i64();
        let current = current.map_or(UNKNOWN.into(), |it| format!("{it}%"));
        metrics.push(format!("cpu: {current}/{target}%"));
    }
    if metrics.is_empty() {
        autoscaler.or("/spec/metrics", NONE)
    } else {
        metrics.join(", ")
    }
}
