//! Tells from its words whether a message is about an object.

use whydown_text::Search;

use crate::clause;
use crate::grade::Grade;
use crate::said::Said;
use crate::template::{self, Habit};

/// How the kubelet and the controllers begin their account of a pod that they cannot start. The reason follows.
const ABOUT_A_POD: &[&str] = &[
    "Error syncing pod",
    "Failed to create pod sandbox",
    "Failed create pod sandbox",
    "RunPodSandbox from runtime service failed",
    "CreatePodSandbox for pod",
    "MountVolume.",
    "AttachVolume.",
    "Error creating: ",
];

/// Anywhere in it, as in a row of Events.
pub(crate) fn mentions_a_pod(reason: &str) -> bool {
    ABOUT_A_POD.iter().any(|it| reason.has(it))
}

pub(super) fn is_about_a_pod(reason: &str) -> bool {
    let combined = reason.strip_prefix("(combined from similar events): ");
    let reason = combined.unwrap_or(reason);
    ABOUT_A_POD.iter().any(|start| reason.starts_with(start))
}

/// Whether a controller says why it cannot bring an object to its wanted state, in words that healthy ones do not use.
pub(super) fn is_a_failed_sync(said: &Said) -> bool {
    let is_a_sync = ["rror syncing ", "Reconciler error", "ailed to reconcile "]
        .iter()
        .any(|it| said.reason.has(it));
    // Two writers raced, and the retry wins.
    let is_a_race = said.reason.has("the object has been modified");
    is_a_sync
        && said.grade >= Grade::Error
        && !is_a_race
        && !is_about_a_pod(&said.reason)
        && clause::telling(&said.reason) > 0
        && template::habit(template::of(&said.reason)) == Habit::Unseen
}

/// A line of a ClusterOperator's message, such as `GizmoControllerDegraded: no widget found`.
pub(crate) fn is_an_operators_condition(reason: &str) -> bool {
    let kind = reason.around(": ").map_or("", |it| it.0);
    let is_a_type = kind.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_a_type
        && ["Degraded", "Available"]
            .iter()
            .any(|it| kind.ends_with(it) && kind != *it)
}

/// A timeout still tells something if it names who did not answer, or the steps that led to it. A probe that gets no
/// good answer does not.
pub(super) fn says_nothing(reason: &str) -> bool {
    let names_a_peer = reason.has("://") || reason.has("dial ");
    let is_cut_off = clause::is_vague(reason) || clause::is_unreachable(reason);
    match reason.has(" probe failed") || reason.has(" probe errored") {
        true => is_cut_off || reason.has("statuscode"),
        false => is_cut_off && !names_a_peer && reason.matches(": ").count() < 3,
    }
}
