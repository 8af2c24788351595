//! Controllers that have given up: rollouts, Jobs and autoscalers.

use whydown_sdk::prelude::*;
use whydown_text::{kubectl, qualified, word_after};

use super::containers::logs_of;
use super::rule;
use crate::model::workload::Workload;
use crate::model::{Cluster, MINUTE};
use crate::read::notices::Notice;
use crate::read::object::Object;
use crate::report::{Quoting, Report};
use crate::words::{is_near, summary};

pub(super) const RULES: &[Rule] = &[ROLLOUT_STALLED, JOB_FAILED, AUTOSCALER_FAILING];

const ROLLOUT_STALLED: Rule = rule("rollout-stalled", "A rollout has passed its deadline")
    .symptom_only()
    .explains(&["general/object-failing"])
    .explained_by(&["cluster-state/pod-not-running", "cluster-state/crash-loop", "image-pull/back-off"])
    .meaning("A Deployment's new pods did not become available within `progressDeadlineSeconds`. The old ones may still serve. Kubernetes does not roll back by itself.")
    .look_alikes("A paused Deployment does not progress either.")
    .next_steps(&["See why the new pods are not ready, or roll back."])
    .sources(&["kubernetes/kubernetes v1.36, pkg/controller/deployment/util/deployment_util.go"])
    .examples(&[
        alarm!(object!("Deployment", "web", "spec: {replicas: 2}\nstatus: {unavailableReplicas: 1, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}")),
        quiet!(object!("Deployment", "web", "spec: {replicas: 2}\nstatus: {unavailableReplicas: 1, conditions: [{type: Progressing, status: 'True', reason: ReplicaSetUpdated}]}")),
    ]);

const JOB_FAILED: Rule = rule("job-failed", "A Job has failed for good")
    .explains(&["general/object-failing", "cluster-state/pod-not-running", "cluster-state/crash-loop"])
    .explained_by(&["general/program-exits", "image-pull/back-off"])
    .meaning("A Job, or the latest Job of a CronJob, used up its retries or its time within the last day. Nothing runs it again but the next schedule.")
    .look_alikes("A CronJob keeps a failed Job after later ones have succeeded. Failed pods of a Job that went on to complete are retries.")
    .next_steps(&["Read the log of its last pod, and run it again."])
    .collect("`kubectl get jobs,cronjobs,pods -A -o yaml`, and `kubectl logs job/NAME`.")
    .sources(&["kubernetes/api v0.36, batch/v1/types.go"])
    .examples(&[
        alarm!(object!("Job", "migrate", "status: {failed: 7, conditions: [{type: Failed, status: 'True', reason: BackoffLimitExceeded}]}")),
        quiet!(object!("Job", "migrate", "status: {failed: 2, succeeded: 1, conditions: [{type: Complete, status: 'True'}]}")),
    ]);

const AUTOSCALER_FAILING: Rule = rule("autoscaler-failing", "An autoscaler cannot scale its workload")
    .explains(&["general/object-failing", "general/recurring-error"])
    .meaning("A HorizontalPodAutoscaler cannot find its target or get its metrics, so the replicas stay as they are whatever the load.")
    .look_alikes("Pods that are new or not ready have no metrics yet. A target with no replicas turns the autoscaler off on purpose.")
    .next_steps(&["Read the autoscaler's conditions: `kubectl describe hpa`."])
    .collect("`kubectl get hpa,deployments -A -o yaml`, and `kubectl get apiservice v1beta1.metrics.k8s.io`.")
    .sources(&["kubernetes/api v0.36, autoscaling/v2/types.go", "k8sgpt-ai/k8sgpt 05247a8, pkg/analyzer/hpa.go"])
    .examples(&[
        alarm!(object!("HorizontalPodAutoscaler", "web", "status: {conditions: [{type: ScalingActive, status: 'False', reason: FailedGetResourceMetric, message: missing request for cpu}]}")),
        quiet!(object!("HorizontalPodAutoscaler", "web", "status: {conditions: [{type: ScalingActive, status: 'False', reason: ScalingDisabled, message: the replica count of the target is zero}]}")),
    ]);

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    for workload in &cluster.workloads {
        let finding = match workload.kind {
            "Deployment" | "DeploymentConfig" => rollout(workload),
            "Job" | "CronJob" => job(cluster, workload),
            _ => None,
        };
        finding.into_iter().for_each(|finding| report.add(finding));
    }
    let noticed = cluster
        .notices
        .all("HorizontalPodAutoscaler")
        .map(|it| &it.object)
        .filter(|it| cluster.is_unknown(it));
    let autoscalers = cluster.store.all("HorizontalPodAutoscaler").chain(noticed);
    autoscalers
        .filter_map(|it| autoscaler(cluster, it))
        .for_each(|finding| report.add(finding));
}

fn rollout(workload: &Workload<'_>) -> Option<Finding> {
    let object = workload.object?;
    let condition = object.condition("Progressing");
    if condition.text_at("reason") != "ProgressDeadlineExceeded"
        || object
            .state("status/unavailableReplicas")
            .number()
            .unwrap_or(0)
            == 0
    {
        return None;
    }
    let available = object
        .state("status/availableReplicas")
        .number()
        .unwrap_or(0);
    Some(
        workload
            .finding(
                &ROLLOUT_STALLED,
                format!(
                    "The rollout of {} has passed its deadline",
                    workload.title()
                ),
            )
            .detail(format!(
                "{available} of {} replicas are available.",
                object.state("spec/replicas").text_or("its")
            ))
            .severity(if available == 0 {
                Severity::Error
            } else {
                Severity::Warning
            })
            .quote(condition.get("message").cite(), "")
            .quote(condition.get("reason").cite(), "")
            .next_step(format!(
                "To go back to the last version: {}.",
                kubectl(workload.namespace, "rollout undo", &[&workload.target()?])
            )),
    )
}

fn job<'a>(cluster: &Cluster<'a>, workload: &Workload<'a>) -> Option<Finding> {
    const REASONS: [&str; 2] = ["BackoffLimitExceeded", "DeadlineExceeded"];
    let unlisted = || {
        let noticed = cluster
            .notices
            .find("Job", workload.namespace, workload.name)?;
        Some(&noticed.object).filter(|it| cluster.is_unknown(it))
    };
    let job = workload.latest_job.or_else(unlisted)?;
    let (condition, event) = (job.condition("Failed"), cluster.notice(job, &REASONS));
    let has_failed = condition.get("status").is_true()
        || event.is_some_and(|it| job.is_live() || cluster.stands(it, job));
    let ended = condition.get("lastTransitionTime").time();
    if !has_failed || cluster.is_history(ended) || workload.is_platform() {
        return None;
    }
    let notice = Notice::of_field(condition.get("message")).or(event.cloned());
    let reason = condition
        .get("reason")
        .text_or(event.map_or("", |it| it.reason));
    let clause = match reason {
        "BackoffLimitExceeded" => ": it used up its retries",
        "DeadlineExceeded" => ": it ran past activeDeadlineSeconds",
        _ => "",
    };
    let name = if workload.kind == "CronJob" {
        format!("The latest Job of CronJob {}", workload.title())
    } else {
        format!("Job {}", workload.title())
    };
    let mut finding = workload
        .finding(&JOB_FAILED, format!("{name} has failed{clause}"))
        .notice(notice.as_ref())
        .quote(
            condition.get("reason").or(condition.get("status")).cite(),
            "",
        );
    let crashed = workload.unwell.iter().find_map(|pod| {
        Some((
            pod,
            pod.containers().into_iter().find(|it| it.is_crashing())?,
        ))
    });
    let logs = match crashed {
        Some((pod, container)) => {
            let code = container.ending().get("exitCode");
            finding = finding
                .detail(format!(
                    "Container {} exited with {}.",
                    container.name,
                    code.text_or("an error")
                ))
                .quote(code.cite(), "");
            logs_of(workload, pod, &container)
        }
        None => kubectl(workload.namespace, "logs", &[&["job/", &job.name].concat()]),
    };
    finding = finding.next_step(format!("Read why: {logs}."));
    Some(match workload.target() {
        Some(target) => finding.next_step(format!(
            "To run it now: {}.",
            kubectl(workload.namespace, "create job NAME --from={}", &[&target])
        )),
        None => finding
            .next_step("Then delete the Job and create it again: a failed one is never resumed."),
    })
}

fn autoscaler<'a>(cluster: &Cluster<'a>, object: &'a Object) -> Option<Finding> {
    let is_failing = |it: &crate::read::field::Field<'_>| {
        it.text_at("status") == "False"
            && crate::words::has_any(it.text_at("reason"), &["Failed", "Invalid", "Ambiguous"])
    };
    let condition = ["AbleToScale", "ScalingActive"]
        .map(|kind| object.condition(kind))
        .into_iter()
        .find(is_failing);
    let event = || {
        cluster
            .notice(object, &["FailedGetScale", "FailedGetResourceMetric"])
            .filter(|it| it.count >= 3 && cluster.ago(it).is_none_or(|ago| ago < 6 * MINUTE))
    };
    let notice = match condition {
        Some(condition) => Notice::of_field(condition.get("message"))?,
        None if object.state("status/conditions").is_set() => return None,
        None => event()?.clone(),
    };
    if notice.says(&[
        "no metrics returned",
        "did not receive metrics",
        "no pods returned",
    ]) {
        return None;
    }
    let (namespace, target) = (&*object.namespace, object.setting("spec/scaleTargetRef"));
    let workload = cluster
        .store
        .find(target.text_at("kind"), namespace, target.text_at("name"))
        .and_then(|it| cluster.workload_of(it));
    let (clause, step) = if let Some(resource) = word_after(&notice.message, "missing request for ")
    {
        let change = workload.map_or("set `resources.requests`".into(), Workload::edit);
        (
            format!("a container has no request for {resource}"),
            format!("Utilization is a share of the request, so give each container one: {change}."),
        )
    } else if notice.says(&["current scale", "\" not found"]) {
        // One that has outlived its workload harms nothing.
        let name = word_after(&notice.message, ".apps ").unwrap_or(target.text_at("name"));
        let is_meant = |it: &&Workload<'_>| {
            !it.pods.is_empty() && (it.name == &*object.name || is_near(it.name, name))
        };
        let meant = cluster
            .workloads_around(namespace, name)
            .into_iter()
            .find(is_meant)?;
        (
            format!(
                "its target {name} cannot be found, while there is the {} {}",
                meant.kind, meant.name
            ),
            format!(
                "Correct `scaleTargetRef`: {}.",
                kubectl(namespace, "edit hpa", &[&object.name])
            ),
        )
    } else {
        ("it gets no metrics".into(), "See that what serves them is installed and available: `kubectl get apiservices | grep metrics`.".into())
    };
    let finding = Finding::new(&AUTOSCALER_FAILING)
        .title(format!(
            "Autoscaler {} cannot scale: {clause}",
            qualified(namespace, &object.name)
        ))
        .detail(format!("It says: {}.", summary(&notice.message)))
        .severity(Severity::Warning)
        .subject("namespace", namespace)
        .subject("workload", target.get("name").text_or(&object.name));
    Some(
        finding
            .notice(Some(&notice))
            .quote(target.get("name").cite(), "its target")
            .next_step(step),
    )
}
