//! What each collection of objects shows to be well. A fact claims no more than was listed: it has a scope, which is a
//! pod, a namespace, a node, or the findings that name none of these.

mod harm;

use std::collections::BTreeSet;

use whydown_sdk::prelude::*;
use whydown_text::holds_control_plane;

use crate::inventory::{Collection, Inventory};
use harm::{Harm, Kind};

/// A scope in which more than this is unwell is not called well.
const MAX_EXCEPTIONS: usize = 100;
/// In a cluster with more than this unwell, no pods are called well.
const MAX_HARMS: usize = 2000;
/// Within what the host takes of one survey. Scopes past these get no fact, so their findings stand.
const MAX_FACTS: usize = 18_000;
const MAX_SUBJECTS: usize = 60_000;

#[derive(Clone, Copy)]
struct Claim {
    name: &'static str,
    /// The last kind of harm that it makes an exception for.
    spoiled_by: Kind,
    summary: &'static str,
}

const PODS_STARTED: Claim = Claim {
    name: "pods-started",
    spoiled_by: Kind::PodNotStarted,
    summary: "have started",
};
const PODS_WELL: Claim = Claim {
    name: "pods-well",
    spoiled_by: Kind::PodUnwell,
    summary: "are running",
};
const CLUSTER_WELL: Claim = Claim {
    name: "cluster-well",
    spoiled_by: Kind::Other,
    summary: "are running, on nodes that are Ready",
};

/// The findings that a fact speaks of. `None` is any name, and an empty one is the lack of that subject.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    namespace: Option<&'a str>,
    pod: Option<&'a str>,
    node: Option<&'a str>,
}

impl<'a> Scope<'a> {
    fn subjects(self) -> impl Iterator<Item = (&'static str, &'a str)> {
        let all = [
            ("namespace", self.namespace),
            ("pod", self.pod),
            ("node", self.node),
        ];
        all.into_iter()
            .filter_map(|(kind, name)| Some((kind, name?)))
    }

    fn may_hold(self, harm: &Harm) -> bool {
        let differs = |(kind, name): (&str, &str)| {
            !name.is_empty() && harm.subject(kind).is_some_and(|own| own != name)
        };
        !self.subjects().any(differs)
    }

    fn pods(self) -> String {
        match (self.namespace, self.pod, self.node) {
            (_, Some(pod), _) => format!("the containers of {pod}"),
            (Some(namespace), ..) if !namespace.is_empty() => format!("the pods in {namespace}"),
            (.., Some(node)) if !node.is_empty() => format!("the pods on {node}"),
            _ => "the cluster's pods".into(),
        }
    }
}

/// Gives the facts of all collections, within the budget.
struct Witness<'a> {
    out: &'a mut Conclusion,
    subjects: usize,
}

/// What one collection shows.
struct Listing<'a> {
    inventory: &'a Inventory,
    collection: &'a Collection,
    time: Time,
    harms: Vec<&'a Harm>,
}

impl Witness<'_> {
    fn give<'h>(
        &mut self,
        mut fact: Fact,
        scope: Scope<'_>,
        harms: impl Iterator<Item = &'h Harm>,
    ) {
        if self.out.survey().facts.len() >= MAX_FACTS || self.subjects >= MAX_SUBJECTS {
            return;
        }
        let names_pods = scope.namespace != Some("");
        let mut elsewhere = None;
        for harm in harms {
            if !scope.may_hold(harm) {
                elsewhere = elsewhere.or(Some(harm).filter(|harm| !harm.is_everyday));
            } else if names_pods || !harm.is_everyday {
                fact.except.push(harm.subjects.clone());
                if fact.except.len() > MAX_EXCEPTIONS {
                    return;
                }
            }
        }
        if !fact.except.is_empty() {
            fact.summary += ", but for some that this is not about";
        }
        // One is enough to keep the fact from a fault that reaches the whole cluster.
        fact.except
            .extend(elsewhere.map(|harm| harm.subjects.clone()));
        let fact = scope
            .subjects()
            .fold(fact, |fact, (kind, name)| fact.subject(kind, name));
        self.subjects +=
            fact.subjects.len() + fact.except.iter().map(|it| it.len().max(1)).sum::<usize>();
        self.out.fact(fact);
    }
}

impl<'a> Listing<'a> {
    fn harms(&self, last: Kind) -> impl Iterator<Item = &'a Harm> {
        self.harms
            .iter()
            .copied()
            .filter(move |harm| harm.kind <= last)
    }

    /// Each well node's scope, with the time and proof of that. First comes that of findings that name no node. A node
    /// that is not listed may be one that could not join, so no scope covers it.
    fn nodes(&self) -> Vec<(&'a str, Time, &'a Proof)> {
        let well = |name: &'a String| {
            let as_of = self.inventory.well_as_of(name, self.time)?;
            Some((name.as_str(), as_of, &self.inventory.nodes[name].proof))
        };
        let mut nodes = Vec::from_iter(self.collection.nodes.iter().filter_map(well));
        let least_sure = nodes.iter().min_by_key(|(_, as_of, _)| *as_of).copied();
        if let Some((_, as_of, proof)) = least_sure.filter(|_| self.collection.has_all_nodes) {
            nodes.insert(0, ("", as_of, proof));
        }
        nodes
    }

    fn tell_of_nodes(&self, witness: &mut Witness<'_>, is_installed: bool) {
        for (node, as_of, proof) in self.nodes() {
            let scope = Scope {
                node: Some(node),
                ..Scope::default()
            };
            let summary = match (node, self.collection.nodes.len()) {
                ("", 1) => "the only node is Ready".into(),
                ("", count) => format!("all {count} nodes are Ready"),
                _ => format!("node {node} is Ready"),
            };
            let ready = Fact::new("nodes-ready", &summary, as_of, proof);
            witness.give(ready, scope, self.harms(Kind::Node));
            if is_installed {
                let summary = format!("the API answers, and {summary}");
                let vital = self
                    .harms(Kind::Other)
                    .filter(|it| it.is_vital && !it.is_everyday);
                witness.give(
                    Fact::new("install-done", summary, as_of, proof),
                    scope,
                    vital,
                );
            }
        }
    }

    /// The scopes whose pods it lists, the widest first.
    fn pod_scopes(&self) -> Vec<(Scope<'a>, &'a Proof)> {
        let Collection {
            namespaces,
            visited,
            ..
        } = self.collection;
        let container = self
            .collection
            .running_container()
            .filter(|_| self.collection.has_all_nodes);
        let mut of_platform = namespaces
            .iter()
            .filter(|(name, _)| holds_control_plane(name));
        let platform = of_platform.find(|(name, _)| self.collection.lists(name));
        let mut scopes = Vec::new();
        if let Some(proof) = platform.map(|(_, listed)| &listed.proof).or(container) {
            let is_whole = self.collection.has_all_namespaces || container.is_some();
            let nodes = self.collection.nodes.iter().map(String::as_str);
            for node in [""].into_iter().chain(nodes) {
                let within = |namespace| Scope {
                    namespace,
                    pod: None,
                    node: Some(node),
                };
                scopes.push((within(Some("")), proof));
                scopes.extend(is_whole.then(|| (within(None), proof)));
            }
        }
        if let Some(proof) = container {
            let held = self
                .collection
                .held_pods()
                .map(|pod| pod.name.namespace.as_str());
            let within = |name| Scope {
                namespace: Some(name),
                ..Scope::default()
            };
            scopes.extend(
                BTreeSet::from_iter(held)
                    .into_iter()
                    .map(|name| (within(name), proof)),
            );
        }
        let any = namespaces.values().next().map(|listed| &listed.proof);
        let podless = visited
            .iter()
            .filter(|name| !namespaces.contains_key(*name));
        let with_pods = namespaces
            .iter()
            .map(|(name, listed)| (name, &listed.proof));
        for (name, proof) in with_pods.chain(podless.filter_map(|name| Some((name, any?)))) {
            let within = |pod| Scope {
                namespace: Some(name),
                pod,
                node: None,
            };
            if self.collection.lists(name) {
                scopes.push((within(None), proof));
            } else {
                let pods = self.inventory.running_in(name, self.time);
                scopes.extend(pods.map(|pod| (within(Some(pod)), proof)));
            }
        }
        scopes
    }

    fn tell_of_pods(&self, witness: &mut Witness<'_>) {
        let nodes_as_of = self
            .nodes()
            .first()
            .filter(|it| it.0.is_empty())
            .map(|it| it.1);
        let claims = [(PODS_STARTED, self.time), (PODS_WELL, self.time)].into_iter();
        let claims = claims.chain(nodes_as_of.map(|as_of| (CLUSTER_WELL, as_of)));
        for (scope, proof) in self.pod_scopes() {
            for (claim, as_of) in claims.clone() {
                let summary = [&scope.pods(), " ", claim.summary].concat();
                witness.give(
                    Fact::new(claim.name, summary, as_of, proof),
                    scope,
                    self.harms(claim.spoiled_by),
                );
            }
        }
    }
}

/// The rules must have concluded, since what they found is unwell too.
pub(crate) fn conclude(inventory: &Inventory, is_openshift: bool, out: &mut Conclusion) {
    let everywhere = harm::everywhere(inventory, out.findings());
    // OpenShift's nodes are Ready long before its install has finished.
    let version = inventory.controllers.version.as_ref();
    let is_installed = version.map_or(!is_openshift, |it| it.has_completed);
    let mut witness = Witness { out, subjects: 0 };
    for (collection, time) in inventory.collections() {
        let in_doubt = harm::in_doubt(inventory, collection, time);
        let listing = Listing {
            inventory,
            collection,
            time,
            harms: everywhere.iter().chain(&in_doubt).collect(),
        };
        listing.tell_of_nodes(&mut witness, is_installed);
        let is_whole = !inventory.has_overflowed && inventory.complaints.are_whole_at(time);
        if is_whole && listing.harms.len() <= MAX_HARMS {
            listing.tell_of_pods(&mut witness);
        }
    }
}
