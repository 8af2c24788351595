//! The rules, a file for each family, and what they have in common.

#[macro_use]
mod examples;

mod addresses;
mod admission;
mod claims;
mod containers;
mod controllers;
mod crashes;
mod dependencies;
mod dns;
mod limits;
mod operators;
mod placement;
mod policies;
mod probes;
mod quota;
mod removal;
mod routes;
mod scheduling;
mod services;
mod system;

use whydown_sdk::{Reach, Rule};

use crate::model::Cluster;
use crate::report::Report;

struct Family {
    rules: &'static [Rule],
    check: fn(&Cluster<'_>, &mut Report<'_>),
}

macro_rules! families {
    ($($name:ident),+) => { &[$(Family { rules: $name::RULES, check: $name::check }),+] };
}

/// Those that only narrow a symptom down come after those that can name its cause.
const FAMILIES: &[Family] = families![
    system,
    quota,
    admission,
    claims,
    scheduling,
    containers,
    services,
    routes,
    policies,
    dns,
    addresses,
    dependencies,
    crashes,
    probes,
    controllers,
    removal,
    operators
];

pub(crate) fn all() -> Vec<Rule> {
    FAMILIES
        .iter()
        .flat_map(|family| family.rules)
        .copied()
        .collect()
}

pub(crate) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    FAMILIES
        .iter()
        .for_each(|family| (family.check)(cluster, report));
    cluster
        .workloads
        .iter()
        .for_each(|workload| report.relate_names(workload));
}

/// What shows when a workload lacks working pods, and more rules of the caller's choice.
macro_rules! effects {
    ($($more:literal),*) => {
        &[
            "cluster-state/pod-not-running", "cluster-state/crash-loop", "general/object-failing", "general/recurring-error",
            "rollout-stalled", $($more),*
        ]
    };
}
use effects;

/// What shows when a program runs, and cannot do its work.
const PROGRAM_FAILS: &[&str] = effects![
    "job-failed",
    "init-container-failing",
    "probe-failing",
    "probe-too-early",
    "general/program-exits"
];

const COLLECT_PODS: &str = "`kubectl get pods,deployments,replicasets,events -A -o yaml`.";
const COLLECT_CALLS: &str = "`kubectl get pods,services,endpoints -A -o yaml`, and the callers' logs: `kubectl logs POD --all-containers --previous`.";

/// A fault of one workload, which keeps its pods from running.
const fn rule(name: &'static str, title: &'static str) -> Rule {
    Rule::new(name, title)
        .reach(Reach::Workload)
        .explains(effects!["job-failed"])
        .collect(COLLECT_PODS)
}
