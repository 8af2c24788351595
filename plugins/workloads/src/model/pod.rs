//! A pod that stands for its like, and its containers.

use std::time::Duration;

use whydown_sdk::Time;

use super::quantity::{Amount, amount};
use crate::read::field::Field;
use crate::read::notices::{Notice, latest};
use crate::read::object::{Health, Object};

pub(crate) const PROBES: [&str; 3] = ["startupProbe", "livenessProbe", "readinessProbe"];
/// After a run this long, the kubelet itself forgets a container's earlier crashes.
const STABLE_RUN: Duration = Duration::from_secs(10 * 60);

#[derive(Clone)]
pub(crate) struct Pod<'a> {
    pub(crate) object: &'a Object,
    /// What made it, whose template shows what a printout of the pod does not.
    pub(super) controller: Option<&'a Object>,
    /// Of all the replicas that it stands for.
    pub(crate) notices: Vec<&'a Notice>,
    pub(crate) replicas: u64,
    pub(super) now: Option<Time>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Container<'a> {
    pub(crate) name: &'a str,
    pub(crate) spec: Field<'a>,
    pub(crate) status: Field<'a>,
    pub(crate) is_init: bool,
    now: Option<Time>,
}

/// A field of a controller's pod template.
pub(crate) fn template<'a>(controller: &'a Object, path: &str) -> Field<'a> {
    let base = if controller.kind == "CronJob" {
        "spec/jobTemplate/spec/template/"
    } else {
        "spec/template/"
    };
    controller.setting(&[base, path].concat())
}

impl<'a> Pod<'a> {
    /// A field of its spec.
    pub(crate) fn spec(&self, key: &str) -> Field<'a> {
        let path = ["spec/", key].concat();
        match (self.object.setting(&path), self.controller) {
            (own, Some(controller)) if !own.is_known() && !self.object.is_whole() => {
                template(controller, &path)
            }
            (own, _) => own,
        }
    }

    /// Whether a field that its spec lacks is unset, and not merely unknown.
    pub(crate) fn is_whole(&self) -> bool {
        self.object.is_whole() || self.controller.is_some_and(Object::is_whole)
    }

    /// Whether only Events or logs tell of it.
    pub(crate) fn is_hearsay(&self) -> bool {
        !self.object.is_live()
    }

    /// `Pending`, `CrashLoopBackOff` or the like, as far as it is known.
    pub(crate) fn shown_status(&self) -> Field<'a> {
        self.object
            .state("printed/status")
            .or(self.object.state("status/phase"))
    }

    pub(crate) fn is_unscheduled(&self) -> bool {
        let is_pending = self.shown_status().text() == "Pending" && self.object.node.is_empty();
        is_pending || (self.is_hearsay() && self.notice(&["FailedScheduling"], &[]).is_some())
    }

    pub(crate) fn is_failing(&self) -> bool {
        matches!(self.object.health, Health::NotReady | Health::Failed) && !self.is_unscheduled()
    }

    /// Whether a program of it has run, and has crashed or is not ready.
    pub(crate) fn has_run_and_fails(&self) -> bool {
        let fails = |it: &Container<'_>| it.is_crashing() || (it.is_running() && !it.is_ready());
        // The row of a pod with several containers shows only one word for all.
        let shown = self.object.state("printed/status").text();
        self.is_failing()
            && (matches!(
                shown.trim_start_matches("Init:"),
                "Running" | "CrashLoopBackOff" | "Error"
            ) || self.containers().iter().any(fails))
    }

    /// Whether some container has yet to start.
    pub(crate) fn is_starting(&self) -> bool {
        let is_waiting = |it: &Container<'_>| it.status.at("state/waiting").is_known();
        let has_states = self
            .containers()
            .iter()
            .any(|it| it.status.get("state").is_set());
        self.is_hearsay()
            || (self.object.health == Health::NotReady
                && (self.containers().iter().any(is_waiting)
                    || (!has_states && self.shown_status().text() != "Running")))
    }

    /// The init containers first.
    pub(crate) fn containers(&self) -> Vec<Container<'a>> {
        let mut containers = Vec::new();
        for (is_init, specs, statuses) in [
            (true, "initContainers", "status/initContainerStatuses"),
            (false, "containers", "status/containerStatuses"),
        ] {
            let (specs, statuses) = (self.spec(specs), self.object.state(statuses));
            for item in specs.or(statuses).items() {
                let name = item.text_at("name");
                // A row shows the status of its only container, and not the name.
                let is_its_own = |it: &Field<'_>| [name, ""].contains(&it.get("name").text());
                let status = statuses.items().find(is_its_own).unwrap_or_default();
                let spec = if specs.is_set() {
                    item
                } else {
                    Field::default()
                };
                containers.push(Container {
                    name,
                    spec,
                    status,
                    is_init,
                    now: self.now,
                });
            }
        }
        containers
    }

    /// Whether admission added it, as a service mesh does its proxy.
    pub(crate) fn is_injected(&self, container: &Container<'_>) -> bool {
        let Some(controller) = self.controller else {
            return false;
        };
        let lists =
            ["spec/containers", "spec/initContainers"].map(|path| template(controller, path));
        lists[0].is_set()
            && lists
                .iter()
                .all(|list| !list.item_with("name", container.name).is_set())
    }

    /// The latest notice with one of these reasons and, unless there are none, one of these phrases.
    pub(crate) fn notice(&self, reasons: &[&str], phrases: &[&str]) -> Option<&'a Notice> {
        let fits =
            |it: &&Notice| reasons.contains(&it.reason) && (phrases.is_empty() || it.says(phrases));
        latest(self.notices.iter().copied().filter(fits))
    }

    /// Why the scheduler last turned it down.
    pub(crate) fn scheduler_message(&self) -> Option<Notice> {
        let condition = self.object.condition("PodScheduled");
        Notice::of_field(condition.get("message"))
            .or_else(|| self.notice(&["FailedScheduling"], &[]).cloned())
    }

    /// What the scheduler counts: all that run together, or the largest init container.
    pub(crate) fn request(&self, resource: &str) -> Amount {
        let (mut together, mut largest) = (0, 0);
        for container in self.containers() {
            let own = amount(container.request(resource).text()).unwrap_or(0);
            if container.runs_once() {
                largest = own.saturating_add(together).max(largest);
            } else {
                together = own.saturating_add(together);
            }
        }
        together.max(largest)
    }

    /// The names of its claims, as fields.
    pub(crate) fn claims(&self) -> Vec<Field<'a>> {
        let names = self
            .spec("volumes")
            .items()
            .map(|it| it.at("persistentVolumeClaim/claimName"));
        names.filter(|name| name.is_set()).collect()
    }

    /// Whether a port that shows no name has none. `describe` printed no names before 1.34.
    pub(crate) fn shows_port_names(&self) -> bool {
        self.object.is_whole() || self.ports().iter().any(|port| port.get("name").is_set())
    }

    /// The ports that its containers declare.
    pub(crate) fn ports(&self) -> Vec<Field<'a>> {
        let containers = ["initContainers", "containers"]
            .into_iter()
            .flat_map(|key| self.spec(key).items());
        containers.flat_map(|it| it.get("ports").items()).collect()
    }
}

impl<'a> Container<'a> {
    pub(crate) fn runs_once(&self) -> bool {
        self.is_init && self.spec.text_at("restartPolicy") != "Always"
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.status.get("ready").is_true()
    }

    pub(crate) fn restarts(&self) -> u64 {
        self.status.get("restartCount").number().unwrap_or(0)
    }

    pub(crate) fn is_running(&self) -> bool {
        self.status.at("state/running").is_known()
    }

    pub(crate) fn running_for(&self) -> Option<Duration> {
        let started = self.status.at("state/running/startedAt").time()?;
        Some(self.now?.since(started))
    }

    fn has_settled(&self) -> bool {
        self.running_for().is_some_and(|time| time > STABLE_RUN)
    }

    /// How its latest run ended, unless it has run for long since.
    pub(crate) fn ending(&self) -> Field<'a> {
        if self.has_settled() {
            return Field::default();
        }
        self.status
            .at("state/terminated")
            .or(self.status.at("lastState/terminated"))
    }

    /// Whether it is not ready, and has lately exited with an error.
    pub(crate) fn is_crashing(&self) -> bool {
        let code = self.ending().get("exitCode");
        !self.is_ready()
            && if code.is_set() {
                code.text() != "0"
            } else {
                self.restarts() > 0 && !self.has_settled()
            }
    }

    pub(crate) fn limit(&self, resource: &str) -> Field<'a> {
        self.spec.at("resources/limits").get(resource)
    }

    /// A limit is also the request, where there is no other.
    pub(crate) fn request(&self, resource: &str) -> Field<'a> {
        self.spec
            .at("resources/requests")
            .get(resource)
            .or(self.limit(resource))
    }

    /// The number of a port that is given by number or by name.
    pub(crate) fn port_number(&self, port: Field<'_>) -> Option<u64> {
        let named = || {
            self.spec
                .get("ports")
                .item_with("name", port.text())
                .get("containerPort")
                .number()
        };
        port.number().or_else(|| named().filter(|_| port.is_set()))
    }

    /// The `port` fields of its probes.
    pub(crate) fn probed_ports(&self) -> Vec<Field<'a>> {
        let ports = PROBES.map(|probe| probe_action(self.spec.get(probe)).1.get("port"));
        ports.into_iter().filter(|port| port.is_set()).collect()
    }

    /// The word of its command or environment that holds this number.
    pub(crate) fn mention_of(&self, number: u64) -> Option<Field<'a>> {
        let values = self
            .spec
            .get("env")
            .items()
            .map(|variable| variable.get("value"));
        let mut words = self
            .spec
            .get("command")
            .items()
            .chain(self.spec.get("args").items())
            .chain(values);
        words.find(|word| crate::words::has_number(word.text(), number))
    }
}

/// How a probe asks, such as `httpGet`, and that field.
pub(crate) fn probe_action(probe: Field<'_>) -> (&str, Field<'_>) {
    let is_action =
        |(key, _): &(&str, Field<'_>)| matches!(*key, "httpGet" | "tcpSocket" | "grpc" | "exec");
    probe.members().find(is_action).unwrap_or_default()
}
