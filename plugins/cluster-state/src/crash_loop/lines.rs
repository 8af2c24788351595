//! Crash loops in kubelet logs, events, `get pods`, `describe pod` and `crictl ps`.

use std::time::Duration;

use whydown_sdk::parse_duration;
use whydown_sdk::prelude::*;
use whydown_text::Search;

use super::{ESTABLISHED_RESTARTS, LONGEST_BACK_OFF, Pods, STABLE_RUN, loosen};
use crate::describe::{Page, field};
use crate::roster::{Basis, Sighting};
use crate::table::PodRow;
use crate::text::{after, event_age, is_name, name_after, word_before};

const RESTARTING: &str = " restarting failed ";
const BACK_OFF: &str = "CrashLoopBackOff";
/// From here on, the literals are how programs commonly announce their own exit.
const FIRST_LAST_WORDS: usize = 7;
pub(crate) const LITERALS: &[&str] = &[
    RESTARTING,
    BACK_OFF,
    "Last State: ",
    "  Reason:  ",
    "Exit Code: ",
    "  Ready:   ",
    "Restart Count: ",
    "unknown flag: ",
    "unknown command \"",
    "flag provided but not defined",
    "exec format error",
    "level=fatal",
    "panic: runtime error",
    "\"command failed\"",
];

/// The mean time between restarts above which a pod's count has just built up over its life.
const LOOPING_PACE: Duration = Duration::from_secs(60 * 60);
/// A row this soon after a restart says nothing of recovery.
const JUST_RESTARTED: Duration = Duration::from_secs(60);

/// One container of `describe pod`, which `Restart Count` ends.
#[derive(Default)]
pub(super) struct Described {
    source: u32,
    has_last_state: bool,
    is_waiting: bool,
    is_unready: bool,
    reason: String,
    exit: Option<(i64, Proof)>,
}

/// `name_namespace(uid)`, the kubelet's way to write a pod.
fn full_pod_name(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once('_').filter(|(name, _)| is_name(name))?;
    Some((name, name_after(rest, "")?))
}

/// The pod and namespace that a back-off message is about.
fn backed_off_pod<'a>(log: &Log<'a>, rest: &'a str) -> Option<(&'a str, &'a str)> {
    let text = log.text();
    let in_message = after(rest, " pod=")
        .or_else(|| after(rest, " in pod "))
        .and_then(full_pod_name);
    let in_event = || {
        log.field("name")
            .zip(log.field("namespace"))
            .filter(|_| log.field("kind") == Some("Pod"))
    };
    let in_pair = || {
        let pair = after(text, " pod=\"").or_else(|| after(text, " object=\""))?;
        Some((name_after(pair, "/")?, name_after(pair, "")?))
    };
    let in_old_header = || after(text, " (\"").and_then(full_pod_name);
    let in_row = || {
        Some((
            name_after(text, " pod/").or_else(|| name_after(text, "event for "))?,
            "",
        ))
    };
    in_message
        .or_else(in_event)
        .or_else(in_pair)
        .or_else(in_old_header)
        .or_else(in_row)
}

fn described_pod(page: Option<&Page>) -> (&str, &str) {
    page.filter(|page| !page.namespace.is_empty())
        .map_or(("", ""), |page| (&page.name, &page.namespace))
}

impl PodRow<'_> {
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
}

impl Pods {
    pub(crate) fn row(&mut self, row: &PodRow<'_>, log: &Log<'_>) {
        let status = row.status.trim_start_matches("Init:");
        let is_bad = match status {
            BACK_OFF => true,
            "Error" | "OOMKilled" | "RunContainerError" if row.restarts >= ESTABLISHED_RESTARTS => {
                row.last_restart.is_none_or(|ago| ago <= LOOPING_PACE)
            }
            "Exited"
                if row.restarts >= self.many_restarts && row.last_restart <= Some(STABLE_RUN) =>
            {
                true
            }
            "Running" | "Completed" if row.restarts_often(self.many_restarts) => true,
            "Running"
                if row.is_ready && row.last_restart.is_none_or(|ago| ago > JUST_RESTARTED) =>
            {
                false
            }
            "Completed" if row.last_restart.is_none_or(|ago| ago > STABLE_RUN) => false,
            _ => return,
        };
        let is_settled = row.restarts == 0 || row.last_restart.is_some_and(|ago| ago > STABLE_RUN);
        let sighting = match (is_bad, row.restarts) {
            (false, 0) => Sighting::healthy(log.source().id, log.time()),
            _ => Sighting::logged(Basis::State, is_bad, log),
        };
        let Some(pod) = self.roster.see(row.name, row.namespace, sighting, "") else {
            return;
        };
        if !is_settled {
            loosen(pod);
        }
        if is_bad {
            pod.facts.restarts = pod.facts.restarts.max(row.restarts);
        }
        if status == "OOMKilled" {
            pod.facts.reason = status.into();
        }
        if !row.node.is_empty() {
            pod.facts.node = row.node.into();
        }
    }

    pub(crate) fn log(&mut self, log: &Log<'_>, page: Option<&Page>) {
        let text = log.text();
        let Some(at) = log
            .literals()
            .find_map(|literal| LITERALS.iter().position(|own| *own == literal))
        else {
            return;
        };
        if log.literals().any(|literal| literal == RESTARTING) || text.has(" with CrashLoopBackOff")
        {
            self.back_off(log, page);
        } else if at < FIRST_LAST_WORDS {
            self.description(log, page);
        } else if let (Some(name), Some(namespace)) = (&log.source().pod, &log.source().namespace)
            && let Some(pod) = self.roster.entry(name, namespace, false)
            && (pod.facts.container.is_empty()
                || log
                    .source()
                    .container
                    .as_ref()
                    .is_none_or(|it| *it == pod.facts.container))
        {
            pod.facts.last_words = Some(log.cite().note("from its log"));
        }
    }

    fn back_off(&mut self, log: &Log<'_>, page: Option<&Page>) {
        let text = log.text();
        // A pager may have cut the line before the message.
        let rest = after(text, RESTARTING).map(|rest| rest.trim_start_matches("docker "));
        // An operator's diff quotes the message that it has just withdrawn.
        if rest.is_some_and(|rest| !rest.starts_with("container")) || text.has("changed from") {
            return;
        }
        let rest = rest.unwrap_or_default();
        let (name, namespace) = backed_off_pod(log, rest).unwrap_or_else(|| described_pod(page));
        let Some(pod) = self.roster.see(
            name,
            namespace,
            Sighting::logged(Basis::Repeats, true, log),
            "",
        ) else {
            return;
        };
        let delay = word_before(text, RESTARTING).and_then(parse_duration);
        if delay.is_none() && event_age(log.message()).is_some_and(|age| age > STABLE_RUN * 2) {
            pod.see(Sighting::logged(Basis::Changed, false, log), "");
        }
        let crash = &mut pod.facts;
        crash.back_off = crash.back_off.max(delay.unwrap_or_default());
        let reports = log
            .field("count")
            .or_else(|| name_after(text, " (x"))
            .and_then(|count| count.parse().ok());
        crash.reports = crash.reports.max(reports.unwrap_or(0));
        if crash.container.is_empty() {
            let container =
                name_after(rest, "container=").or_else(|| word_before(rest, " in pod "));
            crash.container = container
                .or_else(|| name_after(text, "\" for "))
                .unwrap_or_default()
                .into();
        }
        // Other programs relay the message from other nodes.
        let is_kubelets = text.has("StartContainer") || log.field("kind") == Some("Pod");
        if let Some(node) = log.node().filter(|_| is_kubelets && crash.node.is_empty()) {
            crash.node = node.into();
        }
    }

    fn description(&mut self, log: &Log<'_>, page: Option<&Page>) {
        let Some((key, value)) = field(log.message()) else {
            return;
        };
        if self.described.source != log.source().id {
            self.described = Described {
                source: log.source().id,
                ..Described::default()
            };
        }
        let described = &mut self.described;
        let (name, namespace) = described_pod(page);
        match key {
            "Reason" | "reason" if value == BACK_OFF => {
                described.is_waiting = true;
                self.roster.see(
                    name,
                    namespace,
                    Sighting::logged(Basis::State, true, log),
                    "",
                );
            }
            "Last State" => described.has_last_state = true,
            "Reason" => described.reason = value.into(),
            "Exit Code" => {
                described.exit = value
                    .parse()
                    .ok()
                    .map(|code| (code, log.cite().note("its last run")))
            }
            "Ready" => described.is_unready = value == "False",
            "Restart Count" => {
                let described = std::mem::replace(
                    described,
                    Described {
                        source: log.source().id,
                        ..Described::default()
                    },
                );
                let restarts = value.parse().unwrap_or(0);
                let is_restless = described.has_last_state
                    && described.is_unready
                    && restarts >= self.many_restarts;
                if is_restless && !described.is_waiting {
                    self.roster.see(
                        name,
                        namespace,
                        Sighting::logged(Basis::State, true, log),
                        "",
                    );
                }
                if let Some(pod) = self
                    .roster
                    .entry(name, namespace, false)
                    .filter(|_| described.is_waiting || is_restless)
                {
                    let crash = &mut pod.facts;
                    (crash.exit_code, crash.exit_proof) = described.exit.unzip();
                    (crash.restarts, crash.reason) = (restarts, described.reason);
                    crash.node = page.map(|page| page.node.clone()).unwrap_or_default();
                }
            }
            _ => {}
        }
    }
}
