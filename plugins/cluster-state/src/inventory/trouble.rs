//! What keeps a pod from running, by its object, its description or its row.

use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::{Allowance, Share};

use crate::text::{printed_age, summary};

/// The host keeps each cited object whole, within the plugin's limit on memory.
const MAX_QUOTED_BYTES: usize = 64 << 20;
/// What a row or a container shows while all goes well.
const ON_THE_WAY: [&str; 4] = ["", "Pending", "ContainerCreating", "PodInitializing"];
const GATED: &str = "SchedulingGated";
/// The STATUS of a pod that has ended for good, unless it has restarted.
const ENDINGS: [&str; 12] = [
    "ContainerStatusUnknown",
    "DeadlineExceeded",
    "Error",
    "Evicted",
    "Failed",
    "NodeAffinity",
    "NodeShutdown",
    "OOMKilled",
    "Shutdown",
    "StartError",
    "Terminated",
    "UnexpectedAdmissionError",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Its containers have not all started.
    NotStarted,
    /// They run, and are not ready.
    Unready,
    /// One has exited, and waits to be restarted.
    Crashing,
    Terminating,
    /// A scheduling gate holds it back on purpose, as in a queue of jobs.
    Gated,
    Failed,
    Completed,
}

pub(crate) struct Trouble {
    pub(crate) stage: Stage,
    /// In the word of the STATUS column.
    pub(crate) status: String,
    pub(crate) message: String,
    /// The image that it cannot pull.
    pub(crate) image: Option<String>,
    /// When it began, or for a row how long ago.
    pub(crate) since: Option<Time>,
    pub(super) age: Option<Duration>,
    /// `None` if no finding would quote it, or there is no room to.
    pub(crate) proof: Option<Proof>,
    _share: Option<Share>,
}

/// A stage, and the field that shows it.
struct Sign<'a> {
    stage: Stage,
    status: &'a str,
    message: &'a str,
    pointer: String,
    image: Option<&'a str>,
}

impl<'a> Sign<'a> {
    fn new(stage: Stage, status: &'a str, pointer: &str) -> Self {
        Self {
            stage,
            status,
            message: "",
            pointer: pointer.into(),
            image: None,
        }
    }
}

fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

fn row_sign<'a>(pod: &'a Resource<'_>, status: &'a str) -> Option<Sign<'a>> {
    let is_ready = pod.text("/status/conditions/0/status") == Some("True");
    let has_restarted = pod.text("/printed/restarts").is_some_and(|it| it != "0");
    let word = status.trim_start_matches("Init:");
    let stage = match word {
        "Running" if is_ready => return None,
        "Running" | "NotReady" | "Unknown" | "NodeLost" => Stage::Unready,
        "Completed" | "Succeeded" => Stage::Completed,
        "Terminating" => Stage::Terminating,
        GATED => Stage::Gated,
        "CrashLoopBackOff" => Stage::Crashing,
        "Error" | "OOMKilled" | "StartError" | "RunContainerError" if has_restarted => {
            Stage::Crashing
        }
        _ if ENDINGS.contains(&word)
            || word.starts_with("OutOf")
            || word.starts_with("ExitCode") =>
        {
            Stage::Failed
        }
        _ => Stage::NotStarted,
    };
    Some(Sign::new(stage, status, "/printed/status"))
}

/// The first container that waits, or has exited and will be restarted. Init containers come first.
fn container_sign<'a>(pod: &'a Resource<'_>) -> Option<Sign<'a>> {
    let of = |list: &'static str| {
        let statuses = pod.items(list).iter().enumerate();
        statuses.filter_map(move |(at, status)| {
            let (waiting, ended) = (&status["state"]["waiting"], &status["state"]["terminated"]);
            let reason = text(&waiting["reason"]);
            let (stage, status_word, field) = match ended["exitCode"].as_i64() {
                _ if reason == "CrashLoopBackOff" => (Stage::Crashing, reason, "waiting/reason"),
                _ if waiting.is_object() => (Stage::NotStarted, reason, "waiting/reason"),
                Some(1..) => (
                    Stage::Crashing,
                    text(&ended["reason"]),
                    "terminated/exitCode",
                ),
                _ => return None,
            };
            Some(Sign {
                message: text(&waiting["message"]),
                image: status["image"]
                    .as_str()
                    .filter(|_| reason.contains("Image")),
                ..Sign::new(stage, status_word, &format!("{list}/{at}/state/{field}"))
            })
        })
    };
    let signs = of("/status/initContainerStatuses").chain(of("/status/containerStatuses"));
    signs.min_by_key(|sign| ON_THE_WAY.contains(&sign.status))
}

fn condition<'a>(pod: &'a Resource<'_>, kind: &str) -> Option<(usize, &'a Json)> {
    let mut conditions = pod.items("/status/conditions").iter().enumerate();
    conditions.find(|(_, it)| it["type"] == kind && it["status"] != "True")
}

fn object_sign<'a>(pod: &'a Resource<'_>) -> Option<Sign<'a>> {
    let phase = pod.text("/status/phase").unwrap_or_default();
    let by_phase = |stage| Some(Sign::new(stage, phase, "/status/phase"));
    let by_condition = |kind, stage, status: &'a str| {
        let (at, condition) = condition(pod, kind)?;
        let message = text(&condition["message"]);
        let field = if message.is_empty() {
            "status"
        } else {
            "message"
        };
        let sign = Sign::new(stage, status, &format!("/status/conditions/{at}/{field}"));
        Some(Sign { message, ..sign })
    };
    // The phase lags behind the containers.
    let statuses = pod.items("/status/containerStatuses");
    let has_completed =
        |it: &Json| it["state"]["terminated"]["exitCode"] == 0 && it["restartCount"] == 0;
    match phase {
        "Succeeded" => by_phase(Stage::Completed),
        "Failed" => by_phase(Stage::Failed),
        _ if !statuses.is_empty() && statuses.iter().all(has_completed) => {
            by_phase(Stage::Completed)
        }
        _ if pod.text("/metadata/deletionTimestamp").is_some() || phase == "Terminating" => {
            Some(Sign::new(
                Stage::Terminating,
                "Terminating",
                "/metadata/deletionTimestamp",
            ))
        }
        _ if condition(pod, "PodScheduled").is_some_and(|(_, it)| it["reason"] == GATED) => {
            by_phase(Stage::Gated)
        }
        _ => by_condition("PodScheduled", Stage::NotStarted, "Unschedulable")
            .or_else(|| container_sign(pod))
            .or_else(|| by_phase(Stage::NotStarted).filter(|_| phase == "Pending"))
            .or_else(|| by_condition("Ready", Stage::Unready, "Running")),
    }
}

/// When a pod that is read whole or described came into this stage.
fn since(pod: &Resource<'_>, stage: Stage) -> Option<Time> {
    let time = |pointer| Time::parse(pod.text(pointer)?);
    let created = time("/metadata/creationTimestamp").or(time("/status/startTime"));
    let unready =
        condition(pod, "Ready").and_then(|(_, it)| Time::parse(text(&it["lastTransitionTime"])));
    let statuses = pod.items("/status/containerStatuses").iter();
    let started = statuses.filter_map(|it| Time::parse(text(&it["state"]["running"]["startedAt"])));
    match stage {
        // The time of deletion lies in the future until the grace period is over.
        Stage::Terminating => None,
        Stage::Unready => created.max(unready).max(started.max()),
        _ => created.max(unready),
    }
}

impl Trouble {
    /// `None` if it runs and is ready, or does not show otherwise.
    pub(super) fn of(pod: &Resource<'_>, quotes: &Allowance) -> Option<Box<Self>> {
        let printed = pod
            .text("/printed/status")
            .filter(|_| pod.value("/printed/ready").is_some());
        let sign = match printed {
            Some(status) => row_sign(pod, status)?,
            None => object_sign(pod)?,
        };
        let age = printed_age(pod, "/printed/lastRestart").or(printed_age(pod, "/printed/age"));
        let is_quoted = matches!(sign.stage, Stage::NotStarted | Stage::Unready);
        let share = is_quoted
            .then(|| quotes.take(pod.json().len(), MAX_QUOTED_BYTES))
            .flatten();
        // A row shows its name by itself.
        let note = if printed.is_some() { "" } else { pod.name() };
        Some(Box::new(Self {
            stage: sign.stage,
            status: sign.status.into(),
            message: summary(sign.message),
            image: sign.image.map(String::from),
            since: since(pod, sign.stage),
            age: age.filter(|_| sign.stage != Stage::Terminating),
            proof: share.as_ref().map(|_| pod.cite(&sign.pointer).note(note)),
            _share: share,
        }))
    }

    /// Whether it shows something that a pod which is only starting never does.
    pub(crate) fn is_failure(&self) -> bool {
        let word = self.status.trim_start_matches("Init:");
        let is_init_step = word.contains('/');
        match self.stage {
            Stage::NotStarted => !ON_THE_WAY.contains(&word) && !is_init_step,
            stage => stage == Stage::Crashing,
        }
    }
}
