//! Objects of any kind whose status has a bad condition with a message.

use std::collections::BTreeMap;
use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::Search;

use super::rule::{OBJECT_FAILING, about};
use crate::clause;
use crate::grade::has_any_word;
use crate::said::Said;

/// They are many or large, and have no condition that tells of a fault.
pub(crate) const KINDS_WITHOUT_STATUS: [&str; 22] = [
    "APIRequestCount",
    "ClusterRole",
    "ClusterRoleBinding",
    "ConfigMap",
    "ControllerRevision",
    "CustomResourceDefinition",
    "EndpointSlice",
    "Endpoints",
    "Event",
    "Image",
    "ImageStream",
    "Lease",
    "MachineConfig",
    "PackageManifest",
    "PodNetworkConnectivityCheck",
    "PrometheusRule",
    "Role",
    "RoleBinding",
    "Secret",
    "ServiceAccount",
    "ServiceMonitor",
    "Template",
];

/// Whole types: one such as `DiscoveryReady` is often about an optional part.
const SHOULD_BE_TRUE: &[&str] = &[
    "Ready",
    "Available",
    "Healthy",
    "Synced",
    "Established",
    "Reconciled",
];
/// How types end.
const SHOULD_BE_FALSE: &[&str] = &[
    "Degraded", "Failed", "Failure", "Failing", "Stalled", "Error",
];
const ERROR_WORDS: &[&str] = &[
    "error",
    "failed",
    "failing",
    "failure",
    "cannot",
    "unable",
    "denied",
    "forbidden",
    "unauthorized",
    "invalid",
    "found",
    "expired",
    "endpoints",
];
/// Other rules report the state of these. Their messages are a cause only if nothing else is.
const REPORTED_ELSEWHERE: &[&str] = &["ClusterOperator", "MachineConfigPool", "ClusterVersion"];
/// Their conditions only count their pods, or repeat what the kubelet logs.
const SUMS: &[&str] = &[
    "Node",
    "Deployment",
    "DeploymentConfig",
    "DaemonSet",
    "StatefulSet",
    "Job",
];
const LASTING: Duration = Duration::from_secs(30);
/// Further objects that fail are counted.
const MAX_OBJECTS: usize = 2000;
const REPORTED: usize = 20;

struct Failing {
    condition: String,
    since: Option<Time>,
    said: Said,
}

#[derive(Default)]
pub(crate) struct Conditions {
    /// By kind, namespace and name.
    failing: BTreeMap<[String; 3], Failing>,
    uncounted: usize,
}

fn key(object: &Resource<'_>) -> [String; 3] {
    let namespace = object.namespace().unwrap_or_default();
    [object.kind(), namespace, object.name()].map(String::from)
}

fn is_bad(condition: &Json) -> bool {
    let kind = condition["type"].as_str().unwrap_or_default();
    let ends_with_any = |endings: &[&str]| endings.iter().any(|ending| kind.ends_with(ending));
    match condition["status"].as_str() {
        Some("False") => SHOULD_BE_TRUE.contains(&kind),
        Some("True") => ends_with_any(SHOULD_BE_FALSE),
        _ => false,
    }
}

impl Conditions {
    pub(crate) fn forget(&mut self, object: &Resource<'_>) {
        if !self.failing.is_empty() {
            self.failing.remove(&key(object));
        }
    }

    pub(crate) fn add(&mut self, object: &Resource<'_>) {
        let has_messages =
            object.json().has("\"conditions\":[") && object.json().has("\"message\":");
        if !has_messages || SUMS.contains(&object.kind()) {
            return;
        }
        let conditions = object.items("/status/conditions").iter().enumerate();
        let failing = conditions
            .filter(|(_, it)| is_bad(it))
            .filter_map(|(at, condition)| {
                let since = condition["lastTransitionTime"]
                    .as_str()
                    .and_then(Time::parse);
                let proof = object
                    .cite(&format!("/status/conditions/{at}/message"))
                    .at(since);
                let message = condition["message"]
                    .as_str()
                    .filter(|it| it.trim().contains(' '))?;
                Some(Failing {
                    condition: format!(
                        "{}={}",
                        condition["type"].as_str()?,
                        condition["status"].as_str()?
                    ),
                    since,
                    said: Said::in_object(message, proof),
                })
            });
        match failing.max_by_key(|it| clause::telling(&it.said.reason)) {
            Some(_) if self.failing.len() >= MAX_OBJECTS => self.uncounted += 1,
            Some(worst) => drop(self.failing.insert(key(object), worst)),
            None => {}
        }
    }

    pub(crate) fn conclude(&self, out: &mut Conclusion) {
        let is_lasting = |failing: &Failing| {
            let times = failing.said.proof.heard_until().zip(failing.since);
            times.is_none_or(|(seen, since)| seen.since(since) >= LASTING || seen == since)
        };
        let mut lasting = Vec::from_iter(self.failing.iter().filter(|(_, it)| is_lasting(it)));
        lasting.sort_by_key(|(_, it)| {
            (
                std::cmp::Reverse(clause::telling(&it.said.reason)),
                it.since,
            )
        });
        let more = lasting.len().saturating_sub(REPORTED) + self.uncounted;
        for (at, ([kind, namespace, name], failing)) in
            lasting.into_iter().take(REPORTED).enumerate()
        {
            let mut finding = about(
                failing.finding(kind),
                kind,
                namespace,
                name,
                &failing.said,
                out,
            )
            .key([kind, " ", namespace, " ", name].concat());
            if at + 1 == REPORTED && more > 0 {
                finding.detail += &format!(" {more} more objects have a bad condition.");
            }
            out.report(finding);
        }
    }
}

impl Failing {
    fn finding(&self, kind: &str) -> Finding {
        let mut finding = Finding::new(&OBJECT_FAILING)
            .evidence(&self.said.proof)
            .detail(format!("Its status has {}.", self.condition))
            .confidence(Confidence::Likely)
            .unproven("That no other fault lies behind it.");
        if let Some(since) = self.since {
            finding = finding.period(
                since,
                self.said.proof.heard_until().unwrap_or(since).max(since),
            );
        }
        let telling = clause::telling(&self.said.reason);
        if REPORTED_ELSEWHERE.contains(&kind) {
            finding.last_resort = telling >= 2;
            return finding
                .confidence(Confidence::Possible)
                .reach(Reach::Cluster)
                .ended_by("cluster-state/cluster-well");
        }
        // An object may also say that it is off, differs from its source, or waits for another.
        let reason = &self.said.reason;
        if !has_any_word(reason, ERROR_WORDS)
            && !clause::is_unreachable(reason)
            && !self.condition.ends_with("=True")
        {
            finding = finding.ended_by("cluster-state/cluster-well");
        }
        finding.symptom_only = telling == 0;
        finding
    }
}
