//! Crash loops in rows of `get pods` and `crictl ps`, which have counts and ages in place of times.

use std::time::Duration;

use whydown_sdk::prelude::*;

use super::{ESTABLISHED_RESTARTS, LONGEST_BACK_OFF, Pods, STABLE_RUN, loosen};
use crate::roster::{Basis, Sighting};
use crate::text::printed_age;

/// The mean time between restarts above which a pod's count has just built up over its life.
const LOOPING_PACE: Duration = Duration::from_secs(60 * 60);
/// A row this soon after a restart says nothing of recovery.
const JUST_RESTARTED: Duration = Duration::from_secs(60);
/// After many crashes in a row the kubelet waits longer than this. So the attempts of a container that was restarted
/// sooner came with restarts of its node.
const LOOPING_BACK_OFF: Duration = Duration::from_secs(2 * 60);

struct Row<'a> {
    is_ready: bool,
    status: &'a str,
    restarts: u32,
    /// Shown since Kubernetes 1.22.
    last_restart: Option<Duration>,
    age: Option<Duration>,
}

impl<'a> Row<'a> {
    fn of(pod: &'a Resource<'_>) -> Self {
        let restarts = pod
            .text("/printed/restarts")
            .and_then(|count| count.parse().ok());
        Self {
            is_ready: pod.text("/status/conditions/0/status") == Some("True"),
            status: pod
                .text("/printed/status")
                .unwrap_or_default()
                .trim_start_matches("Init:"),
            restarts: restarts.unwrap_or(0),
            // The age is `<invalid>` when the restart seems to lie in the future.
            last_restart: pod
                .value("/printed/lastRestart")
                .map(|_| printed_age(pod, "/printed/lastRestart").unwrap_or(Duration::MAX)),
            age: printed_age(pod, "/printed/age"),
        }
    }

    fn restarts_often(&self, many_restarts: u32) -> bool {
        let Some(pace) = self.age.and_then(|age| age.checked_div(self.restarts)) else {
            return false;
        };
        let is_excessive = self.restarts >= many_restarts.saturating_mul(4);
        let is_recent = match self.last_restart {
            Some(ago) if self.is_ready && !is_excessive => {
                ago <= LONGEST_BACK_OFF && pace <= LOOPING_PACE
            }
            Some(ago) if self.is_ready => ago <= STABLE_RUN && pace <= LOOPING_PACE * 6,
            Some(ago) => ago <= STABLE_RUN.max(pace.min(LOOPING_PACE)),
            None if self.is_ready && !is_excessive => pace <= LONGEST_BACK_OFF,
            None => pace <= LOOPING_PACE,
        };
        self.restarts >= many_restarts && is_recent
    }

    /// `None` if the row shows neither a loop nor health.
    fn is_looping(&self, many_restarts: u32) -> Option<bool> {
        let has_run_for = |least| self.last_restart.is_none_or(|ago| ago > least);
        match self.status {
            "CrashLoopBackOff" => Some(true),
            "Error" | "OOMKilled" | "RunContainerError"
                if self.restarts >= ESTABLISHED_RESTARTS =>
            {
                Some(self.last_restart.is_none_or(|ago| ago <= LOOPING_PACE))
            }
            "Running" | "Completed" if self.restarts_often(many_restarts) => Some(true),
            "Running" if self.is_ready && has_run_for(JUST_RESTARTED) => Some(false),
            "Completed" if has_run_for(STABLE_RUN) => Some(false),
            _ => None,
        }
    }
}

/// The containers of the listing so far. It has the newest first.
#[derive(Default)]
pub(super) struct Listing {
    source: u32,
    containers: Vec<Listed>,
}

struct Listed {
    name: String,
    /// Empty in old listings.
    pod: String,
    /// A pod gets a new one when its node restarts. Docker's rows do not show it.
    sandbox: String,
    attempt: u64,
    age: Duration,
}

impl Listed {
    /// Whether this container, which is newer, shows that the other one has exited for good: as an init container
    /// does before the next one starts, or as all do when their node restarts.
    fn has_replaced(&self, older: &Self) -> bool {
        let is_same_pod =
            self.pod == older.pod && (!self.pod.is_empty() || self.sandbox == older.sandbox);
        let is_successor = if self.name == older.name {
            let has_waited = older.age.saturating_sub(self.age) >= LOOPING_BACK_OFF;
            self.attempt > older.attempt && (self.sandbox != older.sandbox || !has_waited)
        } else {
            is_same_pod
        };
        is_successor && self.pod == older.pod && self.age <= older.age
    }
}

impl Pods {
    pub(crate) fn row(&mut self, pod: &Resource<'_>) {
        let row = Row::of(pod);
        let Some(is_bad) = row.is_looping(self.many_restarts) else {
            return;
        };
        let sighting = match (is_bad, row.restarts) {
            // One healthy row is enough to show what the rule was ruled out by.
            (false, 0) if std::mem::replace(&mut self.has_healthy_row, true) => {
                Sighting::healthy(pod.source().id, pod.time())
            }
            _ => Sighting::printed(Basis::State, is_bad, pod, "/printed/status"),
        };
        let namespace = pod.namespace().unwrap_or_default();
        let Some(subject) = self.roster.see(pod.name(), namespace, sighting, "") else {
            return;
        };
        let is_settled = row.restarts == 0 || row.last_restart.is_some_and(|ago| ago > STABLE_RUN);
        if !is_settled {
            loosen(subject);
        }
        let crash = &mut subject.facts;
        if is_bad {
            crash.restarts = crash.restarts.max(row.restarts);
        }
        if row.status == "OOMKilled" {
            crash.reason = row.status.into();
        }
        if let Some(node) = pod.text("/spec/nodeName").filter(|node| !node.is_empty()) {
            crash.node = node.into();
        }
    }

    /// A container loops if it has exited soon after it was created, and not for the first time.
    pub(crate) fn container(&mut self, container: &Resource<'_>) {
        /// More than a node can run.
        const REMEMBERED: usize = 1000;
        let Some(age) = printed_age(container, "/printed/age") else {
            return;
        };
        let text = |pointer| container.text(pointer).unwrap_or_default();
        let number = |pointer| container.value(pointer).and_then(Json::as_u64);
        let listed = Listed {
            name: container.name().into(),
            pod: text("/spec/pod").into(),
            sandbox: text("/spec/sandbox").into(),
            attempt: number("/status/attempt").unwrap_or(0),
            age,
        };
        let Listing { source, containers } = &mut self.listing;
        if std::mem::replace(source, container.source().id) != container.source().id {
            containers.clear();
        }
        let has_failed = text("/status/state") == "Exited" && number("/status/exitCode") != Some(0);
        let restarts = u32::try_from(listed.attempt).unwrap_or(u32::MAX);
        let is_looping = has_failed
            && age <= STABLE_RUN
            && restarts >= self.many_restarts
            && !containers.iter().any(|newer| newer.has_replaced(&listed));
        if containers.len() == REMEMBERED {
            containers.remove(0);
        }
        containers.push(listed);
        let pod = container.text("/spec/pod").unwrap_or(container.name());
        let namespace = container.namespace().unwrap_or_default();
        if text("/status/state") == "Running"
            && restarts > 0
            && let Some(pod) = self.roster.entry(pod, namespace, false)
        {
            pod.facts.running.insert(container.name().into(), age);
        }
        if !is_looping {
            return;
        }
        let sighting = Sighting::printed(Basis::State, true, container, "/status/state");
        if let Some(pod) = self.roster.see(pod, namespace, sighting, "") {
            pod.facts.restarts = pod.facts.restarts.max(restarts);
            pod.facts.container = container.name().into();
        }
    }
}
