//! Everything that is unwell in the cluster, which the facts make exceptions for.

use std::collections::BTreeMap;

use whydown_sdk::Subjects;
use whydown_sdk::prelude::*;

use crate::inventory::{Collection, Complaint, Inventory, Pod, PodName, Stage};
use crate::pod_not_running::{PULLING, STARTING};
use crate::role::Place;

/// From the most basic. Each spoils all the facts that the later ones do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Node,
    PodNotStarted,
    PodUnwell,
    /// A workload, an operator or a pool.
    Other,
}

pub(super) struct Harm {
    pub(super) kind: Kind,
    pub(super) subjects: Subjects,
    /// Every cluster has pods that are starting, ending or left over. They matter only to findings that name them.
    pub(super) is_everyday: bool,
    pub(super) is_vital: bool,
}

impl Harm {
    fn new<'a>(kind: Kind, subjects: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let named = subjects.into_iter().filter(|(_, name)| !name.is_empty());
        Self {
            kind,
            subjects: named
                .map(|(kind, name)| (kind.into(), name.into()))
                .collect(),
            is_everyday: false,
            is_vital: kind == Kind::Node,
        }
    }

    /// A workload that is only guessed is left out: a finding that spells it otherwise would seem to be about another.
    fn of_pod(kind: Kind, name: &PodName, node: &str, owner: Option<&str>) -> Self {
        let place = Place {
            namespace: &name.namespace,
            workload: owner.unwrap_or_default(),
            pod: &name.name,
            node,
        };
        Self {
            is_vital: place.reach() == Reach::Cluster,
            ..Self::new(
                kind,
                place.subjects().map(|(kind, name)| (kind as &str, name)),
            )
        }
    }

    pub(super) fn subject(&self, kind: &str) -> Option<&str> {
        let (_, name) = self.subjects.iter().find(|(own, _)| own == kind)?;
        Some(name)
    }
}

fn of_listed_pod(inventory: &Inventory, name: &PodName, pod: &Pod) -> Option<Harm> {
    let trouble = pod.trouble.as_ref()?;
    let is_starting = !trouble.is_failure()
        && inventory
            .lasted(pod)
            .is_some_and(|it| it.is_under(STARTING));
    let (kind, is_everyday) = match trouble.stage {
        Stage::Gated | Stage::Completed => return None,
        Stage::NotStarted => (Kind::PodNotStarted, is_starting),
        Stage::Unready | Stage::Crashing => (Kind::PodUnwell, is_starting),
        Stage::Failed => (Kind::PodUnwell, true),
        Stage::Terminating => (Kind::PodUnwell, false),
    };
    Some(Harm {
        is_everyday,
        ..Harm::of_pod(kind, name, &pod.node, pod.owner.as_deref())
    })
}

/// What the objects show, and what this plugin's rules have found.
pub(super) fn everywhere(inventory: &Inventory, findings: &[Finding]) -> Vec<Harm> {
    let mut harms = Vec::new();
    let unwell = inventory.nodes.iter().filter(|(_, node)| !node.is_well());
    harms.extend(unwell.map(|(name, _)| Harm::new(Kind::Node, [("node", name.as_str())])));
    let pods = inventory.present_pods();
    harms.extend(pods.filter_map(|(name, pod)| of_listed_pod(inventory, name, pod)));

    let controllers = &inventory.controllers;
    harms.extend(controllers.short.iter().map(|[namespace, name, _]| {
        Harm::new(
            Kind::Other,
            [("namespace", &**namespace), ("workload", name)],
        )
    }));
    let mut operators = controllers.operators.values();
    if operators.any(|it| it.is_degraded || !it.is_available)
        || controllers.version.as_ref().is_some_and(|it| it.is_failing)
    {
        harms.push(Harm::new(Kind::Other, []));
    }
    harms.extend(findings.iter().filter_map(of_finding));
    harms
}

fn of_finding(finding: &Finding) -> Option<Harm> {
    let kind = match finding.rule {
        _ if finding.state == State::Recovered || !finding.is_claimed() => return None,
        "node-not-ready" => Kind::Node,
        "crash-loop" => Kind::PodUnwell,
        "operator-degraded" | "pool-degraded" => return Some(Harm::new(Kind::Other, [])),
        _ => return None,
    };
    let subjects = finding
        .subjects
        .iter()
        .filter(|(kind, _)| kind != "workload");
    Some(Harm {
        is_vital: kind == Kind::Node || finding.reach == Some(Reach::Cluster),
        ..Harm::new(kind, subjects.map(|(kind, name)| (&**kind, &**name)))
    })
}

/// What a collection of that time leaves in doubt: the pods that a kubelet still complains of, unless it lists them as
/// well or shows them gone, and the pods whose containers it does not show running.
pub(super) fn in_doubt(inventory: &Inventory, collection: &Collection, time: Time) -> Vec<Harm> {
    let held = BTreeMap::from_iter(collection.held_pods().map(|pod| (pod.name, pod)));
    let stopped = held.values().filter(|pod| pod.is_running != Some(true));
    let mut harms = Vec::from_iter(stopped.map(|pod| Harm {
        // The kubelet's log comes with such a listing, and any complaint in it counts below.
        is_everyday: pod.row.age.is_some_and(|age| age < PULLING),
        ..Harm::of_pod(Kind::PodNotStarted, pod.name, &pod.row.node, None)
    }));
    let is_answered = |name: &PodName, complaint: &Complaint| {
        let is_listed = inventory.pods.get(name).is_some_and(|pod| pod.is_known);
        let Some(last) = complaint.last else {
            return is_listed;
        };
        // A listing of containers does not show readiness, so only a newer container answers a complaint.
        let newest = held.get(name).and_then(|pod| pod.sandbox);
        newest.is_some_and(|container| last <= time - container.age)
            || (is_listed && last <= time)
            || inventory.is_gone(&name.namespace, &name.name, last)
    };
    for (name, complaint) in &inventory.complaints.by_pod {
        if complaint.stands_at(time) && !is_answered(name, complaint) {
            harms.push(Harm::of_pod(
                Kind::PodNotStarted,
                name,
                &complaint.node,
                None,
            ));
        }
    }
    harms
}
