//! The graph that the rules reason over: workloads with their pods, logs and calls, and the Services between them.
//!
//! It is built for each conclusion, and borrows everything from what was read.

mod calls;
pub(crate) mod dns;
pub(crate) mod index;
pub(crate) mod labels;
mod logs;
pub(crate) mod node;
pub(crate) mod pod;
pub(crate) mod quantity;
pub(crate) mod service;
mod volumes;
pub(crate) mod workload;

use std::time::Duration;

use whydown_sdk::Time;

use self::dns::Resolved;
use self::index::{Index, placed};
use self::node::Node;
use self::service::Service;
use self::volumes::Volumes;
use self::workload::{Logged, Workload, top_owner};
use crate::read::key;
use crate::read::notices::{Notice, Notices, latest};
use crate::read::object::{Health, Object};
use crate::read::signs::{Logs, Trouble};
use crate::read::store::{CONTROLLERS, Store};
use crate::words::is_near;

pub(crate) const MINUTE: Duration = Duration::from_secs(60);
/// An error that a log has not repeated for this long is over. Retries back off to five minutes.
const LOG_SILENCE: Duration = Duration::from_secs(6 * 60);
/// The same for an Event, whose series is written again only every half hour.
const EVENT_SILENCE: Duration = Duration::from_secs(35 * 60);
/// A pod or a Job that failed longer ago is history.
const HISTORY: Duration = Duration::from_secs(24 * 60 * 60);
/// Rules look through those of a namespace, for policies and for the name that a wrong one stands for.
const INDEXED_KINDS: [&str; 7] = [
    "ResourceQuota",
    "LimitRange",
    "NetworkPolicy",
    "ServiceAccount",
    "ConfigMap",
    "Secret",
    "PersistentVolumeClaim",
];

/// When the objects were collected. Logs go on a little past the latest time in any object, but one whose zone was
/// guessed may seem to go on for hours.
fn present(latest: Option<Time>, end: Option<Time>) -> Option<Time> {
    let is_plausible = |end: &Time| latest.is_none_or(|latest| end.since(latest) < 15 * MINUTE);
    latest.max(end.filter(is_plausible))
}

pub(crate) struct Cluster<'a> {
    pub(crate) store: &'a Store,
    pub(crate) notices: &'a Notices,
    pub(crate) nodes: Vec<Node<'a>>,
    pub(crate) workloads: Vec<Workload<'a>>,
    pub(crate) services: Vec<Service<'a>>,
    pub(crate) volumes: Volumes<'a>,
    now: Option<Time>,
    workloads_by_name: Index,
    services_by_name: Index,
    services_by_ip: Index,
    /// Those of the [`INDEXED_KINDS`], and their places by kind, namespace and name.
    objects: Vec<&'a Object>,
    objects_by_name: Index,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(
        store: &'a Store,
        notices: &'a Notices,
        logs: &'a Logs,
        end: Option<Time>,
    ) -> Self {
        let mut cluster = Self {
            store,
            notices,
            nodes: store.all("Node").map(Node::new).collect(),
            workloads: Vec::new(),
            services: Vec::new(),
            volumes: Volumes::new(store),
            now: present(store.latest.max(notices.latest), end),
            workloads_by_name: Index::default(),
            services_by_name: Index::default(),
            services_by_ip: Index::default(),
            objects: Vec::new(),
            objects_by_name: Index::default(),
        };
        cluster.add_objects();
        cluster.add_controllers();
        cluster.add_pods();
        cluster.add_hearsay();
        cluster.add_logs(logs);
        cluster.add_services();
        cluster.add_calls();
        cluster
    }

    fn add_objects(&mut self) {
        for object in INDEXED_KINDS
            .into_iter()
            .flat_map(|kind| self.store.all(kind))
        {
            let key = placed(&placed(object.kind, &object.namespace), &object.name);
            self.objects_by_name.add(key, self.objects.len());
            self.objects.push(object);
        }
    }

    /// The place of an object's workload, which is added if it is new.
    fn place_for(&mut self, object: &'a Object) -> usize {
        let (kind, name) = top_owner(self.store, object);
        let key = placed(&object.namespace, name);
        let is_it = |at: &&usize| self.workloads[**at].kind == kind;
        if let Some(place) = self.workloads_by_name.get(&key).iter().find(is_it) {
            return *place;
        }
        let owner = self
            .store
            .find(kind, &object.namespace, name)
            .filter(|_| kind != "Pod");
        let owner = owner.or_else(|| {
            self.store
                .declared(kind, &object.namespace, name)
                .filter(|_| kind != "Pod")
        });
        self.workloads_by_name.add(key, self.workloads.len());
        self.workloads.push(Workload::new(
            kind,
            &object.namespace,
            name,
            owner,
            self.now,
        ));
        self.workloads.len() - 1
    }

    fn add_controllers(&mut self) {
        for kind in CONTROLLERS {
            for controller in self.store.all(kind) {
                let place = self.place_for(controller);
                if kind == "Job" {
                    self.workloads[place].add_job(controller);
                }
            }
            for noticed in self
                .notices
                .all(kind)
                .filter(|it| it.notices.iter().any(|notice| notice.proof.is_some()))
            {
                if self.is_unknown(&noticed.object) {
                    self.place_for(&noticed.object);
                }
            }
        }
    }

    fn add_pods(&mut self) {
        let down = Vec::from_iter(
            self.nodes
                .iter()
                .filter(|node| !node.is_ready)
                .map(|node| &*node.object.name),
        );
        let mut by_likeness = Index::default();
        for object in self
            .store
            .all("Pod")
            .filter(|pod| pod.health != Health::Idle)
        {
            let place = self.place_for(object);
            let is_examined = match object.health {
                Health::Well => false,
                Health::Failed => self.is_fresh_failure(object, place),
                // The status of a pod on a lost node is stale, and its trouble is the node's.
                _ => down.binary_search(&&*object.node).is_err(),
            };
            let workload = &mut self.workloads[place];
            if object.health != Health::Failed {
                workload.pods.push(object);
            }
            if !is_examined {
                continue;
            }
            let notices = self
                .notices
                .about(object)
                .filter(|notice| notice.proof.is_some());
            let likeness = format!("{place} {}", object.likeness());
            if let Some(at) = by_likeness.get(&likeness).first() {
                let alike = &mut workload.unwell[*at];
                alike.replicas += 1;
                alike.notices.extend(notices);
            } else {
                by_likeness.add(likeness, workload.unwell.len());
                workload.unwell.push(pod::Pod {
                    notices: notices.collect(),
                    ..workload.pod(object)
                });
            }
        }
    }

    /// Whether a pod that has failed for good still matters.
    fn is_fresh_failure(&self, pod: &Object, place: usize) -> bool {
        let ended = pod
            .state("status/conditions")
            .items()
            .filter_map(|it| it.get("lastTransitionTime").time())
            .max();
        let age = self.since(ended).or_else(|| self.age(pod));
        match self.workloads[place].latest_job {
            Some(job) => {
                let is_its_own = pod.name.starts_with(&*job.name);
                is_its_own
                    && job.state("status/succeeded").number().unwrap_or(0) == 0
                    && age.is_none_or(|age| age < HISTORY)
            }
            None => age.is_none_or(|age| age < EVENT_SILENCE),
        }
    }

    /// Pods of which only Events or the kubelet's log tell, where no list shows that they are gone.
    fn add_hearsay(&mut self) {
        for noticed in self.notices.all("Pod") {
            if !self.is_unknown(&noticed.object) {
                continue;
            }
            let notices = Vec::from_iter(
                noticed
                    .notices
                    .iter()
                    .filter(|it| self.stands(it, &noticed.object)),
            );
            if !notices.is_empty() {
                let place = self.place_for(&noticed.object);
                let workload = &mut self.workloads[place];
                workload.unwell.push(pod::Pod {
                    notices,
                    ..workload.pod(&noticed.object)
                });
            }
        }
    }

    /// Whether the evidence neither has an object nor shows that it is gone.
    pub(crate) fn is_unknown(&self, object: &Object) -> bool {
        let store = self.store;
        if object.name.is_empty() || object.namespace.is_empty() {
            return store.all(object.kind).next().is_none()
                && (!object.name.is_empty() || store.all("Pod").next().is_none());
        }
        let is_listed = store.lists(object.kind, &object.namespace) || store.lists(object.kind, "");
        // A dump of all namespaces has nothing at all of one that is empty.
        let is_dump = store.lists("Pod", "kube-system")
            && store.lists("Node", "")
            && store.lists("Service", "default");
        !is_listed
            && !is_dump
            && store
                .find(object.kind, &object.namespace, &object.name)
                .is_none()
    }

    /// Whether a complaint about an object that was not collected is its last word, and recent.
    pub(crate) fn stands(&self, notice: &Notice, object: &Object) -> bool {
        let ends_it = |other: &Notice| match (notice.reason, other.proof.is_some()) {
            ("FailedScheduling", _) if other.reason != notice.reason => !other.is_before(notice),
            (_, true) => false,
            ("Unhealthy" | "Killing", _) => other.reason == "Killing" && !other.is_before(notice),
            _ => other.reason != "Scheduled" && notice.is_before(other),
        };
        let Some(proof) = &notice.proof else {
            return false;
        };
        let is_recent = match (notice.is_logged, notice.last) {
            (true, Some(last)) => proof
                .heard_until()
                .is_none_or(|heard| heard.since(last) < LOG_SILENCE),
            _ => self.ago(notice).is_none_or(|ago| ago < EVENT_SILENCE),
        };
        is_recent && !self.notices.about(object).any(ends_it)
    }

    fn add_services(&mut self) {
        if self.store.all("Service").next().is_none() {
            return;
        }
        let mut by_label = Index::default();
        for (place, workload) in self.workloads.iter().enumerate() {
            let mut previous = "";
            for labels in workload
                .pods
                .iter()
                .map(|pod| pod.labels())
                .chain([workload.template_labels()])
            {
                if std::mem::replace(&mut previous, labels.json()) != labels.json() {
                    labels.members().for_each(|(name, value)| {
                        by_label.add(key(workload.namespace, name, value.text()), place)
                    });
                }
            }
        }
        for object in self.store.all("Service") {
            let service = self.service(object, &by_label);
            for backend in &service.backends {
                self.workloads[*backend].services.push(self.services.len());
            }
            self.services_by_name
                .add(placed(&object.namespace, &object.name), self.services.len());
            self.services_by_ip.add(
                object.setting("spec/clusterIP").text().into(),
                self.services.len(),
            );
            self.services.push(service);
        }
    }

    fn service(&self, object: &'a Object, by_label: &Index) -> Service<'a> {
        let endpoints = self
            .store
            .find("Endpoints", &object.namespace, &object.name);
        let mut service = Service {
            object,
            backends: Vec::new(),
            pods: 0,
            ready_pods: 0,
            has_endpoints: service::has_endpoints(object, endpoints),
            are_pods_listed: self.store.lists("Pod", &object.namespace),
            callers: Vec::new(),
            failures: Vec::new(),
        };
        let selector = service.selector();
        let holders = selector
            .members()
            .map(|(name, value)| by_label.get(&key(&object.namespace, name, value.text())));
        for &place in holders
            .min_by_key(|places| places.len())
            .unwrap_or_default()
        {
            let (workload, pods_before) = (&self.workloads[place], service.pods);
            for pod in workload
                .pods
                .iter()
                .filter(|pod| labels::has_all(workload.labels_of(pod), selector))
            {
                service.pods += 1;
                service.ready_pods += usize::from(pod.health.is_ready());
            }
            if service.pods > pods_before || labels::has_all(workload.template_labels(), selector) {
                service.backends.push(place);
            }
        }
        service
    }

    fn add_calls(&mut self) {
        for place in 0..self.workloads.len() {
            let workload = &self.workloads[place];
            if workload.is_platform() {
                continue;
            }
            let calls = calls::of(self.store, workload);
            for (at, call) in calls.iter().enumerate() {
                if let Resolved::Service(service) =
                    self.resolve(workload.namespace, &call.address.host)
                {
                    self.services[service].callers.push((place, at));
                }
            }
            for Logged { sign, .. } in &workload.logged {
                let is_a_call = matches!(sign.trouble, Trouble::Refused | Trouble::TimedOut);
                for address in sign.addresses.iter().filter(|_| is_a_call) {
                    if let Resolved::Service(service) =
                        self.resolve(workload.namespace, &address.host)
                    {
                        self.services[service].failures.push((place, sign));
                    }
                }
            }
            self.workloads[place].calls = calls;
        }
    }

    fn service_place(&self, namespace: &str, name: &str) -> Option<usize> {
        let object = self.store.find("Service", namespace, name)?;
        self.services_by_name
            .get(&placed(&object.namespace, name))
            .first()
            .copied()
    }

    pub(crate) fn service_named(&self, namespace: &str, name: &str) -> Option<&Service<'a>> {
        self.service_place(namespace, name)
            .map(|at| &self.services[at])
    }

    fn place_of(&self, object: &Object) -> Option<usize> {
        let (kind, name) = top_owner(self.store, object);
        let places = self.workloads_by_name.get(&placed(&object.namespace, name));
        places
            .iter()
            .copied()
            .find(|at| self.workloads[*at].kind == kind)
    }

    pub(crate) fn workload_of(&self, object: &Object) -> Option<&Workload<'a>> {
        self.place_of(object).map(|at| &self.workloads[at])
    }

    pub(crate) fn workloads_in(&self, namespace: &str) -> impl Iterator<Item = &Workload<'a>> {
        self.workloads_by_name
            .within(namespace)
            .map(|at| &self.workloads[at])
    }

    pub(crate) fn workloads_around(&self, namespace: &str, name: &str) -> Vec<&Workload<'a>> {
        let places = self.workloads_by_name.around(namespace, name);
        places.into_iter().map(|at| &self.workloads[at]).collect()
    }

    pub(crate) fn services_around(&self, namespace: &str, name: &str) -> Vec<&Service<'a>> {
        let places = self.services_by_name.around(namespace, name);
        places.into_iter().map(|at| &self.services[at]).collect()
    }

    /// The quotas, LimitRanges or NetworkPolicies of a namespace.
    pub(crate) fn policies(&self, kind: &str, namespace: &str) -> Vec<&'a Object> {
        let scope = placed(kind, namespace);
        self.objects_by_name
            .within(&scope)
            .map(|at| self.objects[at])
            .collect()
    }

    /// The object that a name which does not exist may be a slip for.
    pub(crate) fn near(&self, kind: &str, namespace: &str, name: &str) -> Option<&'a Object> {
        let places = self.objects_by_name.around(&placed(kind, namespace), name);
        places
            .into_iter()
            .map(|at| self.objects[at])
            .find(|it| is_near(&it.name, name))
    }

    /// An object's latest notice with one of these reasons.
    pub(crate) fn notice(&self, object: &'a Object, reasons: &[&str]) -> Option<&'a Notice> {
        latest(
            self.notices
                .about(object)
                .filter(|it| reasons.contains(&it.reason)),
        )
    }

    /// How long before the evidence ends a moment was.
    pub(crate) fn since(&self, time: Option<Time>) -> Option<Duration> {
        Some(self.now?.since(time?))
    }

    pub(crate) fn ago(&self, notice: &Notice) -> Option<Duration> {
        notice.age.or_else(|| self.since(notice.last))
    }

    pub(crate) fn age(&self, object: &Object) -> Option<Duration> {
        whydown_sdk::parse_duration(object.state("printed/age").text())
            .or_else(|| self.since(object.created))
    }

    pub(crate) fn is_history(&self, time: Option<Time>) -> bool {
        self.since(time).is_some_and(|age| age >= HISTORY)
    }
}
