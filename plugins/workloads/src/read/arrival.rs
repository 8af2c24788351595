//! One form of an object as it arrives: how it is doing, and which parts of it some rule reads.

use base64::Engine;
use whydown_sdk::{Resource, Time};

use super::address;
use super::allowance::Quoted;
use super::field::Field;
use super::object::{Health, Object, Part, Shape};
use crate::words::json_string;

/// A longer value is a file or a key, and no address.
const SETTING_BYTES: usize = 1024;

/// The members of a mapping, found in one pass.
struct Mapping<'a>(Vec<(&'a str, Field<'a>)>);

impl<'a> Mapping<'a> {
    fn of(field: Field<'a>) -> Self {
        Self(field.members().collect())
    }

    fn get(&self, key: &str) -> Field<'a> {
        let found = self.0.iter().find(|(own, _)| *own == key);
        found.map(|(_, part)| *part).unwrap_or_default()
    }

    fn count(&self, key: &str) -> u64 {
        self.get(key).number().unwrap_or(0)
    }
}

pub(super) struct Arrival<'a> {
    pub(super) resource: &'a Resource<'a>,
    pub(super) shape: Shape,
    pub(super) health: Health,
    kind: &'static str,
    body: Mapping<'a>,
    metadata: Mapping<'a>,
    status: Mapping<'a>,
    conditions: Vec<Mapping<'a>>,
    is_leaving: bool,
}

impl<'a> Arrival<'a> {
    pub(super) fn new(kind: &'static str, resource: &'a Resource<'a>) -> Self {
        let body = Mapping::of(Field::new(resource.json(), None));
        let (metadata, status) = (
            Mapping::of(body.get("metadata")),
            Mapping::of(body.get("status")),
        );
        let shape = match resource.is_partial() {
            false => Shape::Whole,
            true if ["age", "ready"]
                .iter()
                .any(|cell| body.get("printed").get(cell).is_known()) =>
            {
                Shape::Row
            }
            true => Shape::Description,
        };
        let conditions = status.get("conditions").items().map(Mapping::of).collect();
        let is_leaving = metadata.get("deletionTimestamp").is_set();
        let mut arrival = Self {
            resource,
            shape,
            health: Health::Unknown,
            kind,
            body,
            metadata,
            status,
            conditions,
            is_leaving,
        };
        if kind == "Pod" {
            arrival.health = arrival.pod_health();
        }
        arrival
    }

    /// Other projects have kinds named Service, Node or Subscription too.
    pub(super) fn is_built_in(&self) -> bool {
        let Some((group, _)) = self.body.get("apiVersion").text().split_once('/') else {
            return true;
        };
        match self.kind {
            "ClusterServiceVersion" | "Subscription" => group == "operators.coreos.com",
            "ClusterExtension" | "DeploymentConfig" => true,
            _ => !group.contains('.') || group.ends_with(".k8s.io"),
        }
    }

    /// Gives the object its labels, owner, age and node. An outdated form only fills gaps.
    pub(super) fn describe(&self, object: &mut Object, is_current: bool) {
        let (labels, owners) = (
            self.metadata.get("labels"),
            self.metadata.get("ownerReferences"),
        );
        if labels.is_known() && (is_current || object.labels.is_empty()) {
            object.labels = labels.json().into();
        }
        if owners.is_set() {
            let owner = owners.item_with("controller", "true").or(owners.first());
            object.owner = Some((owner.text_at("kind").into(), owner.text_at("name").into()));
        }
        let created = self.metadata.get("creationTimestamp").time();
        object.created = if is_current {
            created.or(object.created)
        } else {
            object.created.or(created)
        };
        if self.kind == "Pod" && (is_current || object.node.is_empty()) {
            let node = self.body.get("spec").get("nodeName");
            if node.is_known() {
                object.node = node.text().into();
            }
        }
    }

    /// The latest moment that it tells of.
    pub(super) fn latest(&self) -> Option<Time> {
        let times = self.conditions.iter().map(|it| {
            it.get("lastHeartbeatTime")
                .or(it.get("lastTransitionTime"))
                .text()
        });
        // The API writes all times in UTC, so they sort as text.
        let own = times
            .max()
            .and_then(Time::parse)
            .filter(|_| matches!(self.kind, "Node" | "Pod" | "Job"));
        own.max(self.body.get("printed").get("renewTime").time())
            .max(self.resource.source().collected())
    }

    fn condition(&self, kind: &str) -> Option<&Mapping<'a>> {
        self.conditions
            .iter()
            .find(|it| it.get("type").text() == kind)
    }

    fn pod_health(&self) -> Health {
        let (phase, shown) = (
            self.status.get("phase").text(),
            self.body.get("printed").text_at("status"),
        );
        let is_gated = self
            .condition("PodScheduled")
            .is_some_and(|it| it.get("reason").text() == "SchedulingGated");
        if self.is_leaving
            || is_gated
            || phase == "Succeeded"
            || matches!(shown, "Completed" | "Terminating" | "SchedulingGated")
        {
            return Health::Idle;
        }
        if phase == "Failed" {
            return Health::Failed;
        }
        let containers = Vec::from_iter(
            self.status
                .get("containerStatuses")
                .items()
                .map(Mapping::of),
        );
        let ready = self
            .condition("Ready")
            .or(self.condition("ContainersReady"));
        let is_ready = ready.map_or(!containers.is_empty(), |it| {
            it.get("status").text() != "False"
        }) && containers.iter().all(|it| it.get("ready").is_true());
        match is_ready {
            false => Health::NotReady,
            true if containers.iter().any(|it| it.count("restartCount") > 0) => Health::Restarted,
            true => Health::Well,
        }
    }

    /// What replicas have in common if one can stand for all. `None` for an object that has to speak for itself.
    pub(super) fn likeness(&self, pod: &Object) -> Option<String> {
        let (kind, owner) = pod
            .owner
            .as_ref()
            .filter(|_| self.kind == "Pod" && self.shape == Shape::Whole)?;
        let is_well = self.health == Health::Well;
        let has_copies = matches!(&**kind, "ReplicaSet" | "DaemonSet" | "Job")
            || (&**kind == "StatefulSet" && is_well);
        if !has_copies || self.health == Health::Idle {
            return None;
        }
        let mut traits = vec![
            kind,
            owner,
            &pod.namespace,
            pod.labels().text_at("controller-revision-hash"),
        ];
        if !is_well {
            traits.extend(["phase", "reason"].map(|key| self.status.get(key).text()));
            traits.push(if self.health.is_ready() { "ready" } else { "" });
            traits.extend(
                self.condition("PodScheduled")
                    .iter()
                    .flat_map(|it| ["status", "message"].map(|key| it.get(key).text())),
            );
            for container in ["initContainerStatuses", "containerStatuses"]
                .iter()
                .flat_map(|key| self.status.get(key).items())
            {
                let paths = [
                    "ready",
                    "state/waiting/reason",
                    "state/terminated/reason",
                    "lastState/terminated/reason",
                ];
                traits.extend(paths.map(|path| container.text_at(path)));
                // To the hour, so that an old restart does not stand for a new one.
                traits.push(
                    container
                        .text_at("lastState/terminated/finishedAt")
                        .get(..13)
                        .unwrap_or_default(),
                );
            }
        }
        Some(traits.join("\0"))
    }

    pub(super) fn wanted_parts(&self, object: &Object) -> Vec<Part> {
        let wanted: &[&str] = match self.kind {
            "Secret" | "ConfigMap" => return self.addresses().into_iter().collect(),
            _ if self.is_leaving
                && (self.kind != "Pod" || self.metadata.get("finalizers").is_set()) =>
            {
                &["metadata", "spec", "status", "printed"]
            }
            "ServiceAccount" => &[],
            "Pod" if self.health == Health::Idle => &[],
            "Pod" if self.health == Health::Well => &["spec", "printed"],
            "ReplicaSet" | "ReplicationController"
                if object.owner.is_some() && self.seems_well() =>
            {
                &[]
            }
            "ClusterServiceVersion" if self.seems_well() => &[],
            "ClusterServiceVersion" | "Subscription" | "ClusterExtension" => &["status"],
            _ => &[
                "spec",
                "status",
                "printed",
                "subsets",
                "webhooks",
                "provisioner",
            ],
        };
        let parts = self.body.0.iter().filter(|(key, _)| wanted.contains(key));
        parts
            .map(|(key, part)| Part {
                key: (*key).into(),
                json: part.json().into(),
            })
            .collect()
    }

    /// Those of a ConfigMap's or a Secret's values that are an address or a port, as its `data`.
    fn addresses(&self) -> Option<Part> {
        let mut members = Vec::new();
        for part in ["data", "stringData"] {
            for (key, value) in self
                .body
                .get(part)
                .members()
                .filter(|(_, it)| it.json().len() <= SETTING_BYTES)
            {
                let mut value = value.string().into_owned();
                if self.kind == "Secret" && part == "data" {
                    let decoded = base64::prelude::BASE64_STANDARD
                        .decode(&value)
                        .unwrap_or_default();
                    value = String::from_utf8(decoded).unwrap_or_default();
                }
                if address::is_port_setting(key) || !address::in_setting(key, &value).is_empty() {
                    members.push(["\"", key, "\":", &json_string(&value)].concat());
                }
            }
        }
        let json = ["{", &members.join(","), "}"].concat().into();
        (!members.is_empty()).then(|| Part {
            key: "data".into(),
            json,
        })
    }

    /// `None` for a Secret, and for what is well in OpenShift's own namespaces: no finding quotes those.
    pub(super) fn quoted_as(&self, object: &Object) -> Option<Quoted> {
        match self.kind {
            "Secret" => None,
            _ if self.seems_well() => {
                (!object.namespace.starts_with("openshift-")).then_some(Quoted::Well)
            }
            "Service" | "Ingress" | "HTTPRoute" | "GRPCRoute" | "NetworkPolicy" => {
                Some(Quoted::Wiring)
            }
            _ => Some(Quoted::Unwell),
        }
    }

    fn seems_well(&self) -> bool {
        let status = &self.status;
        let wanted = || self.body.get("spec").get("replicas").number().unwrap_or(0);
        match self.kind {
            _ if self.is_leaving => false,
            "Pod" => self.health.is_ready(),
            "Deployment" | "StatefulSet" | "DeploymentConfig" => {
                // Where only its pods fail, it is they that are quoted.
                let has_given_up = self
                    .condition("Progressing")
                    .is_some_and(|it| it.get("status").text() == "False");
                status.count("replicas").max(status.count("readyReplicas")) >= wanted().max(1)
                    && !has_given_up
                    && self.condition("ReplicaFailure").is_none()
            }
            "ReplicaSet" | "ReplicationController" => status.count("replicas") >= wanted(),
            "Job" => status.count("succeeded") > 0,
            "PersistentVolumeClaim" | "PersistentVolume" => status.get("phase").text() == "Bound",
            "ClusterServiceVersion" => {
                status.get("phase").text() == "Succeeded" || status.get("reason").text() == "Copied"
            }
            "Node" | "Namespace" | "ConfigMap" | "Endpoints" | "DaemonSet" | "CronJob" => true,
            _ => false,
        }
    }
}
