//! Crash loops in Pod objects, whole or described.

use std::time::Duration;

use whydown_sdk::prelude::*;

use super::{ESTABLISHED_RESTARTS, Pods, Restless, STABLE_RUN};
use crate::pod_text::PodText;
use crate::roster::{Basis, Sighting};
use crate::text::summary;

/// A longer run before the last restart is no loop, however many restarts the years have brought.
const LOOPING_RUN: Duration = Duration::from_secs(60 * 60);
const LEAST_SETTLING: Duration = Duration::from_secs(2 * 60);
/// This many times the setting is beyond what any install causes.
const EXCESSIVE: u32 = 3;

fn time(value: &Json) -> Option<Time> {
    Time::parse(value.as_str()?)
}

struct Container<'a> {
    status: &'a Json,
    pointer: String,
    restarts: u32,
}

impl Container<'_> {
    fn is_backing_off(&self, many_restarts: u32) -> bool {
        let state = &self.status["state"];
        let has_just_failed = state["terminated"]["exitCode"]
            .as_i64()
            .is_some_and(|code| code != 0);
        // A piece of a description may lack the times that would tell more.
        let is_down_again = self.status["ready"] == false
            && self.status["lastState"]["terminated"].is_object()
            && state["running"]["startedAt"].is_null()
            && state["waiting"]["reason"].is_null()
            && state["terminated"].is_null();
        state["waiting"]["reason"].as_str() == Some("CrashLoopBackOff")
            || (is_down_again && self.restarts >= many_restarts)
            || (has_just_failed && self.restarts >= ESTABLISHED_RESTARTS)
    }

    fn restless(&self, many_restarts: u32) -> Option<Restless> {
        let last = &self.status["lastState"]["terminated"];
        let last_run = time(&last["finishedAt"])?.since(time(&last["startedAt"])?);
        let started = time(&self.status["state"]["running"]["startedAt"])?;
        let is_ready = self.status["ready"].as_bool() == Some(true);
        let enough = if is_ready {
            many_restarts
        } else {
            many_restarts.min(ESTABLISHED_RESTARTS)
        };
        let settling = (last_run * 2).max(if is_ready { LEAST_SETTLING } else { STABLE_RUN });
        let is_suspect = !is_ready || self.restarts >= many_restarts.saturating_mul(EXCESSIVE);
        // This is how containerd reports a container that was running when its node went down.
        let was_cut_off = is_ready && last["reason"] == "Unknown";
        (self.restarts >= enough && last_run < LOOPING_RUN && !was_cut_off).then(|| Restless {
            started,
            settled: started + settling,
            is_suspect,
            stopped: time(&last["finishedAt"]).filter(|_| is_ready),
        })
    }
}

impl Pods {
    pub(crate) fn object(&mut self, pod: &Resource<'_>) {
        self.roster.note_object(pod);
        let text = PodText::of(pod);
        let (statuses, has_restarted) = (text.status, text.has_restarted());
        let as_of = text.last_change().max(pod.time());
        self.note_time(as_of);
        if has_restarted {
            self.stops.add(pod);
        }
        let may_crash =
            !pod.is_deleted() && (has_restarted || statuses.contains("CrashLoopBackOff"));
        // A description catches a container between two crashes as often as not, and nothing dates it.
        let shows_health = !pod.is_partial()
            || (!may_crash && !pod.name().is_empty() && statuses.contains("restartCount"));
        if !(may_crash && self.crashing(pod, as_of)) && shows_health {
            self.roster.see(
                pod.name(),
                pod.namespace().unwrap_or_default(),
                Sighting::healthy(pod.source().id, as_of),
                "",
            );
        }
    }

    /// Records the pod's worst container, if it has one that loops.
    fn crashing(&mut self, pod: &Resource<'_>, as_of: Option<Time>) -> bool {
        let containers = ["/status/initContainerStatuses", "/status/containerStatuses"]
            .into_iter()
            .flat_map(|list| {
                pod.items(list)
                    .iter()
                    .enumerate()
                    .map(move |(at, status)| Container {
                        status,
                        pointer: format!("{list}/{at}"),
                        restarts: status["restartCount"]
                            .as_u64()
                            .and_then(|count| count.try_into().ok())
                            .unwrap_or(0),
                    })
            });
        let looping = containers.filter(|it| {
            it.is_backing_off(self.many_restarts) || it.restless(self.many_restarts).is_some()
        });
        // The containers of a pod that is being deleted exit because they are told to.
        let is_over = matches!(
            pod.text("/status/phase"),
            Some("Succeeded" | "Failed" | "Terminating")
        ) || pod.text("/metadata/deletionTimestamp").is_some();
        let Some(worst) = looping
            .max_by_key(|it| (it.is_backing_off(self.many_restarts), it.restarts))
            .filter(|_| !is_over)
        else {
            return false;
        };

        let state = if worst.status["state"]["terminated"].is_object() {
            "state"
        } else {
            "lastState"
        };
        let last = &worst.status[state]["terminated"];
        let cite = |field: &str| {
            pod.cite(&[&worst.pointer, field].concat())
                .at(time(&last["finishedAt"]).or(pod.time()))
        };
        let is_waiting = worst.status["state"]["waiting"].is_object();
        let proof = cite(if is_waiting {
            "/state/waiting/reason"
        } else {
            "/restartCount"
        })
        .note(pod.name());
        let source = pod.source().id;
        let sighting = match worst.is_backing_off(self.many_restarts) {
            true => Sighting::new(Basis::State, true, source, proof.clone()).holding_at(as_of),
            false => Sighting::healthy(source, as_of),
        };
        let Some(subject) =
            self.roster
                .entry(pod.name(), pod.namespace().unwrap_or_default(), true)
        else {
            return true;
        };
        let is_listed_bad = subject
            .now
            .as_ref()
            .is_some_and(|now| now.is_bad && now.basis == Basis::State);
        if sighting.is_bad || !(pod.is_partial() && is_listed_bad) {
            subject.see(sighting, "");
        }
        subject.shown = Some(proof);
        // A termination message is often the tail of the log, which ends with the reason.
        let message = last["message"].as_str().unwrap_or_default();
        subject.why = summary(
            message
                .lines()
                .rfind(|line| !line.trim().is_empty())
                .unwrap_or_default(),
        );
        let crash = &mut subject.facts;
        crash.container = worst.status["name"].as_str().unwrap_or_default().into();
        crash.node = pod.text("/spec/nodeName").unwrap_or_default().into();
        crash.restarts = crash.restarts.max(worst.restarts);
        crash.reason = last["reason"].as_str().unwrap_or_default().into();
        crash.exit_code = last["exitCode"].as_i64();
        crash.exit_proof = crash
            .exit_code
            .map(|_| cite(&["/", state, "/terminated/exitCode"].concat()).note("its last run"));
        crash.restless = worst.restless(self.many_restarts);
        true
    }
}
