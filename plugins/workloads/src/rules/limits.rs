//! Containers and pods that are ended for passing their own limits.

use whydown_sdk::prelude::*;
use whydown_text::kubectl;

use super::containers::container_of;
use super::{effects, rule};
use crate::model::pod::{Container, Pod};
use crate::model::quantity::{MEBIBYTE, amount, show};
use crate::model::workload::Workload;
use crate::read::notices::Notice;
use crate::report::Quoting;
use crate::words::summary;

pub(super) const MEMORY_LIMIT: Rule = rule("memory-limit", "A container keeps being killed at its memory limit")
    .explains(effects!["job-failed", "init-container-failing", "probe-failing", "probe-too-early", "general/program-exits", "node-health/oom-kill", "network/sandbox-failed"])
    .meaning("The container needs more memory than its own limit, so the kernel kills it. A limit of a few MiB kills the runtime before the program starts.")
    .look_alikes("A container with no limit is killed when the node runs out: `node-health/oom-kill`. One kill long ago is history. Exit code 137 also follows a failed liveness probe.")
    .next_steps(&["Raise the limit, or make the program use less."])
    .common()
    .sources(&["containerd/containerd, internal/cri/server/helpers.go", "cri-o/cri-o, internal/config/cgmgr/cgmgr_linux.go"])
    .examples(&[
        alarm!(pod!("web", "resources: {limits: {memory: 32Mi}}", status!(ended "exitCode: 137, reason: OOMKilled"))),
        quiet!(pod!("web", "resources: {}", status!(ended "exitCode: 137, reason: OOMKilled"))),
        quiet!(pod!("web", "resources: {limits: {memory: 32Mi}}", "ready: true, restartCount: 1, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}")),
        // It has run for a month since, and is not ready for another reason.
        quiet!(
            pod!("web", "resources: {limits: {memory: 32Mi}}", "ready: false, restartCount: 1, state: {running: {startedAt: '2025-02-04T10:00:00Z'}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}"),
            global!("Node", "worker-1", "", "status: {conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2025-03-04T10:00:00Z'}]}"),
        ),
    ]);

pub(super) const STORAGE_LIMIT: Rule = rule("storage-limit", "A pod is evicted for passing its own storage limit")
    .meaning("The pod wrote more to its containers' files, logs or an `emptyDir` than its `ephemeral-storage` limit or `sizeLimit` allows, so the kubelet evicted it.")
    .look_alikes("\"The node was low on resource\" is the node's disk, whatever the pod's limits.")
    .next_steps(&["Raise the limit, or write to a persistent volume."])
    .sources(&["kubernetes/kubernetes v1.36, pkg/kubelet/eviction/helpers.go"])
    .examples(&[
        alarm!(object!("Pod", "web", r#"status: {phase: Failed, reason: Evicted, message: 'Usage of EmptyDir volume "cache" exceeds the limit "10Mi". '}"#)),
        quiet!(object!("Pod", "web", "status: {phase: Failed, reason: Evicted, message: 'The node was low on resource: ephemeral-storage. '}")),
    ]);

pub(super) fn out_of_memory(
    workload: &Workload<'_>,
    container: Option<Container<'_>>,
    verb: &str,
) -> Finding {
    let limit = container.map(|it| it.limit("memory")).unwrap_or_default();
    let whose = container_of(workload, container.map_or("", |it| it.name));
    let Some((container, size)) = container.zip(amount(limit.text())) else {
        let finding = workload.finding(
            &MEMORY_LIMIT,
            format!("{whose} is killed for lack of memory"),
        );
        return finding
            .likely("That it has a limit of its own. `kubectl describe pod` would show it.");
    };
    let raised = show("memory", size.saturating_mul(2).max(128 * MEBIBYTE));
    let patch = workload.patch_container(
        &container,
        &format!(r#""resources":{{"limits":{{"memory":"{raised}"}}}}"#),
    );
    workload
        .finding(
            &MEMORY_LIMIT,
            format!("{whose} {verb} its memory limit of {}", limit.text()),
        )
        .subject("limit", limit.text())
        .quote(limit.cite(), "the limit")
        .next_step(format!(
            "Raise the limit, for a start to {raised}: {patch}."
        ))
        .next_step(format!(
            "Then see what it settles at: {}. If it only grows, it leaks.",
            kubectl(workload.namespace, "top pods --containers", &[])
        ))
}

pub(super) fn evicted(workload: &Workload<'_>, pod: &Pod<'_>) -> Option<Finding> {
    const PHRASES: [&str; 3] = [
        "exceeded its local ephemeral storage limit",
        "storage usage exceeds the total limit",
        "Usage of EmptyDir volume",
    ];
    let own = Notice::of_field(pod.object.state("status/message")).filter(|it| it.says(&PHRASES));
    let notice = own.or_else(|| pod.notice(&["Evicted"], &PHRASES).cloned())?;
    let field = if notice.says(&["EmptyDir"]) {
        "emptyDir.sizeLimit"
    } else {
        "resources.limits.ephemeral-storage"
    };
    Some(
        workload
            .finding(
                &STORAGE_LIMIT,
                format!(
                    "The pods of {} are evicted for passing their own storage limit",
                    workload.title()
                ),
            )
            .detail(format!("The kubelet says: {}.", summary(&notice.message)))
            .notice(Some(&notice))
            .next_step(format!(
                "Raise `{field}`, or have the program write to a persistent volume: {}.",
                workload.edit()
            )),
    )
}
