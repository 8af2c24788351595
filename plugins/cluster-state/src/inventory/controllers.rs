//! What workloads, operators and the cluster's version say of themselves.

use std::collections::{BTreeMap, BTreeSet};

use whydown_sdk::prelude::*;

pub(crate) struct Operator {
    pub(crate) is_available: bool,
    pub(crate) is_degraded: bool,
    pub(crate) proof: Proof,
}

pub(crate) struct Version {
    pub(crate) has_completed: bool,
    pub(crate) is_failing: bool,
}

#[derive(Default)]
pub(crate) struct Controllers {
    /// The namespace, name and kind of each workload that is short of replicas.
    pub(crate) short: BTreeSet<[String; 3]>,
    pub(crate) operators: BTreeMap<String, Operator>,
    /// The namespaces that each operator names as its own.
    pub(crate) namespaces: BTreeMap<String, Vec<String>>,
    pub(crate) version: Option<Version>,
}

fn holds(object: &Resource<'_>, condition: &str) -> bool {
    let mut conditions = object.items("/status/conditions").iter();
    conditions.any(|it| it["type"] == condition && it["status"] == "True")
}

fn is_short(workload: &Resource<'_>) -> bool {
    let count = |pointers: &[&str]| pointers.iter().find_map(|it| workload.value(it)?.as_u64());
    let wanted = count(&["/spec/replicas", "/status/desiredNumberScheduled"]);
    let ready = count(&[
        "/status/readyReplicas",
        "/status/numberReady",
        "/status/availableReplicas",
        "/status/numberAvailable",
        "/printed/pods/running",
    ]);
    // The old replicas of a rollout that is stuck are all ready.
    let updated = count(&["/status/updatedReplicas"]).filter(|_| workload.kind() == "Deployment");
    let mut conditions = workload.items("/status/conditions").iter();
    let is_refused = conditions.any(|it| {
        it["reason"] == "ProgressDeadlineExceeded"
            || (it["type"] == "ReplicaFailure" && it["status"] == "True")
    });
    let is_unknown = ready.is_none() && workload.is_partial();
    let lacks = |have: u64| wanted.is_some_and(|wanted| have < wanted);
    is_refused || updated.is_some_and(lacks) || (!is_unknown && lacks(ready.unwrap_or(0)))
}

impl Controllers {
    pub(super) fn workload(&mut self, workload: &Resource<'_>) {
        if workload.is_superseded() {
            return;
        }
        let namespace = workload.namespace().unwrap_or_default();
        let key = [namespace, workload.name(), workload.kind()].map(String::from);
        if is_short(workload) && !workload.is_deleted() {
            self.short.insert(key);
        } else {
            self.short.remove(&key);
        }
    }

    pub(super) fn operator(&mut self, operator: &Resource<'_>) {
        let name = operator.name();
        let related = operator.items("/status/relatedObjects").iter();
        let own = related.filter(|it| it["resource"] == "namespaces");
        let own = Vec::from_iter(own.filter_map(|it| Some(it["name"].as_str()?.to_owned())));
        if !own.is_empty() {
            self.namespaces.insert(name.into(), own);
        }
        if !operator.is_superseded() && !name.is_empty() {
            let state = Operator {
                is_available: holds(operator, "Available"),
                is_degraded: holds(operator, "Degraded"),
                proof: operator.cite("/metadata/name"),
            };
            self.operators.insert(name.into(), state);
        }
    }

    pub(super) fn version(&mut self, version: &Resource<'_>) {
        if version.is_superseded() && self.version.is_some() {
            return;
        }
        // It becomes available when the install has finished, and stays so through upgrades.
        self.version = Some(Version {
            has_completed: holds(version, "Available")
                || version.text("/printed/available") == Some("True"),
            is_failing: holds(version, "Failing"),
        });
    }
}
