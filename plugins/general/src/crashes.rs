//! Which containers and units are known to crash, whatever their own logs say.

use std::collections::BTreeMap;
use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::Search;

use crate::program::{self, Program};
use crate::said::Said;
use crate::units;

const BACK_OFF: &str = "restarting failed container=";
pub(crate) const LITERALS: &[&str] = &[BACK_OFF];
/// Past this many, the crashes of further workloads only lack their reasons.
const MAX_WORKLOADS: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Crash {
    pub(crate) program: Program,
    pub(crate) pod: String,
    /// The latest sign of it.
    pub(crate) proof: Proof,
    /// Whether that is the pod's own status, which holds until it changes.
    pub(crate) is_state: bool,
    /// The kubelet killed it, so that its last words are no reason.
    pub(crate) was_killed: bool,
    /// What the runtime or the container left in the status.
    pub(crate) message: Option<Said>,
}

impl Crash {
    /// For how long the kubelet went on without another sign of it.
    pub(crate) fn silence(&self) -> Duration {
        let times = self.proof.heard_until().zip(self.proof.time());
        times.map_or(Duration::ZERO, |(heard, last)| heard.since(last))
    }
}

#[derive(Default)]
pub(crate) struct Crashes {
    /// By workload, and then by namespace and container.
    containers: BTreeMap<String, Vec<Crash>>,
    /// As `systemctl` lists them.
    units: Vec<Crash>,
}

fn agree(a: &str, b: &str) -> bool {
    a.is_empty() || b.is_empty() || a == b
}

impl Crashes {
    /// The kubelet's `back-off 10s restarting failed container=C pod=P_NAMESPACE(UID)`.
    pub(crate) fn line(&mut self, log: &Log<'_>) -> Option<()> {
        log.literals().find(|literal| *literal == BACK_OFF)?;
        let (container, rest) = log.text().around(BACK_OFF)?.1.around(" pod=")?;
        let (pod, namespace) = rest.split('(').next()?.split_once('_')?;
        self.add(Crash {
            program: Program::in_pod(namespace, pod, container, log.node().unwrap_or_default()),
            pod: pod.into(),
            proof: log.cite(),
            is_state: false,
            was_killed: false,
            message: None,
        });
        Some(())
    }

    /// Takes back what its status said.
    pub(crate) fn forget(&mut self, pod: &Resource<'_>) {
        // A workload's name begins its pods' names.
        let name = pod.name();
        let starts = name.match_indices('-').map(|(at, _)| &name[..at]);
        let is_its = |crash: &Crash| {
            crash.is_state
                && crash.pod == name
                && Some(&*crash.program.namespace) == pod.namespace()
        };
        for workload in starts.chain([name]) {
            if let Some(crashes) = self.containers.get_mut(workload) {
                crashes.retain(|crash| !is_its(crash));
            }
        }
    }

    pub(crate) fn pod(&mut self, pod: &Resource<'_>) {
        // Nearly all pods are well, and parsing them would take most of this plugin's time.
        if !["CrashLoopBackOff", "\"Error\"", "Init:Error", "StartError"]
            .iter()
            .any(|sign| pod.json().has(sign))
        {
            return;
        }
        let node = pod.text("/spec/nodeName").unwrap_or_default();
        let crash = |container: &str, pointer: &str| Crash {
            program: Program::in_pod(
                pod.namespace().unwrap_or_default(),
                pod.name(),
                container,
                node,
            ),
            pod: pod.name().into(),
            proof: pod.cite(pointer),
            is_state: true,
            was_killed: false,
            message: None,
        };
        if let Some(status) = pod
            .text("/printed/status")
            .filter(|_| pod.value("/printed/ready").is_some())
        {
            if status.ends_with("CrashLoopBackOff") {
                self.add(crash("", "/printed/status"));
            }
            return;
        }
        // A job's pod that failed is no crash: another takes its place.
        if matches!(pod.text("/status/phase"), Some("Failed" | "Succeeded")) {
            return;
        }
        for list in ["/status/initContainerStatuses", "/status/containerStatuses"] {
            for (at, status) in pod.items(list).iter().enumerate() {
                let Some(state) = crashed_state(status) else {
                    continue;
                };
                let (last, pointer) = (
                    &status[state]["terminated"],
                    format!("{list}/{at}/{state}/terminated"),
                );
                let ended = last["finishedAt"].as_str().and_then(Time::parse);
                let message = last["message"]
                    .as_str()
                    .filter(|text| !text.trim().is_empty());
                self.add(Crash {
                    was_killed: matches!(last["exitCode"].as_i64(), Some(0 | 137 | 143))
                        || last["reason"] == "OOMKilled",
                    message: message.map(|text| {
                        Said::in_object(text, pod.cite(&format!("{pointer}/message")).at(ended))
                    }),
                    ..crash(
                        status["name"].as_str().unwrap_or_default(),
                        &format!("{pointer}/exitCode"),
                    )
                });
            }
        }
    }

    pub(crate) fn unit(&mut self, unit: &Resource<'_>) {
        let status = unit
            .value("/status/exitCode")
            .and_then(Json::as_u64)
            .unwrap_or(0);
        let is_down = unit.text("/status/active") == Some("failed")
            || unit.text("/status/sub") == Some("auto-restart");
        if status == 0 || !is_down || self.units.len() >= MAX_WORKLOADS {
            return;
        }
        let proof = unit.cite("/status/exitCode");
        let is_systemds = u8::try_from(status).is_ok_and(|it| units::OWN_STATUSES.contains(&it));
        let reason = format!("systemd cannot run its program, and gives the status {status}");
        self.units.push(Crash {
            program: Program {
                name: program::stem(unit.name()).into(),
                ..Program::default()
            },
            pod: String::new(),
            message: is_systemds.then(|| Said::in_object(&reason, proof.clone())),
            proof,
            is_state: true,
            was_killed: false,
        });
    }

    fn add(&mut self, crash: Crash) {
        if self.containers.len() >= MAX_WORKLOADS
            && !self.containers.contains_key(&crash.program.workload)
        {
            return;
        }
        let known = self
            .containers
            .entry(crash.program.workload.clone())
            .or_default();
        let is_same = |old: &&mut Crash| {
            (&old.program.namespace, &old.program.name)
                == (&crash.program.namespace, &crash.program.name)
        };
        match known.iter_mut().find(is_same) {
            Some(old) if old.is_state && !crash.is_state => {}
            Some(old) => *old = crash,
            None => known.push(crash),
        }
    }

    /// The best sign that this container crashes.
    pub(crate) fn of(&self, program: &Program) -> Option<&Crash> {
        let is_its = |unit: &&Crash| units::is_program_of(&program.name, &unit.program.name);
        if let Some(unit) = self
            .units
            .iter()
            .find(is_its)
            .filter(|_| program.workload.is_empty())
        {
            return Some(unit);
        }
        // A log may be named only for its container.
        let workload = if program.workload.is_empty() {
            &program.name
        } else {
            &program.workload
        };
        let fits = |crash: &&Crash| {
            agree(&crash.program.namespace, &program.namespace)
                && agree(&crash.program.name, &program.name)
        };
        let fitting = self.containers.get(workload)?.iter().filter(fits);
        fitting.max_by_key(|crash| (crash.is_state, !crash.program.name.is_empty()))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Crash> {
        self.containers.values().flatten().chain(&self.units)
    }
}

/// Where the status of a container that keeps crashing tells of its last run.
fn crashed_state(status: &Json) -> Option<&'static str> {
    let failed = status["state"]["terminated"]["exitCode"]
        .as_i64()
        .is_some_and(|code| code != 0);
    if failed && status["restartCount"].as_u64() > Some(0) {
        Some("state")
    } else {
        (status["state"]["waiting"]["reason"] == "CrashLoopBackOff").then_some("lastState")
    }
}
