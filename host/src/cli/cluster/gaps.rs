//! What was not collected and why, in the words that a report shows.

use std::collections::{BTreeMap, BTreeSet};

use http::StatusCode;
use serde::Serialize;

use super::api::Miss;

/// How many names the manifest lists for one gap. It must stay within what a scan sees of a file at once.
const LISTED_NAMES: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Everything,
    /// Its names are the namespaces that *were* read.
    Namespaces,
    Objects,
    Logs,
    Journals,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    Forbidden,
    Failed,
    OutOfTime,
    /// It is past a limit of size or number.
    Limit,
    /// Only its end was kept.
    Cut,
    /// The pod or the container's run has gone since it was listed.
    Gone,
    NotOffered,
    NotAsked,
}

impl From<&Miss> for Cause {
    fn from(miss: &Miss) -> Self {
        match miss {
            Miss::OutOfTime => Self::OutOfTime,
            _ if miss.is(StatusCode::FORBIDDEN) => Self::Forbidden,
            _ => Self::Failed,
        }
    }
}

/// As the manifest has it.
#[derive(Serialize)]
pub(super) struct Gap {
    id: String,
    pub(super) summary: String,
    pub(super) detail: Option<String>,
    remedy: &'static str,
    /// Without it, the cluster cannot be called well.
    pub(super) needed: bool,
    count: usize,
    names: Vec<String>,
}

#[derive(Default)]
struct Group {
    names: BTreeSet<String>,
    /// What went wrong with the first name, so that it does not depend on which reply came first.
    detail: Option<String>,
}

#[derive(Default)]
pub(super) struct Gaps(BTreeMap<(Topic, Cause), Group>);

impl Gaps {
    pub(super) fn add(&mut self, topic: Topic, cause: Cause, name: &str, detail: Option<String>) {
        let group = self.0.entry((topic, cause)).or_default();
        if group
            .names
            .first()
            .is_none_or(|first| name < first.as_str())
        {
            group.detail = detail;
        }
        group.names.insert(name.into());
    }

    pub(super) fn add_miss(&mut self, topic: Topic, name: &str, miss: &Miss) {
        let cause = Cause::from(miss);
        let detail = (cause == Cause::Failed).then(|| miss.to_string());
        self.add(topic, cause, name, detail);
    }

    pub(super) fn has_failures(&self) -> bool {
        self.0.keys().any(|(_, cause)| *cause == Cause::Failed)
    }

    pub(super) fn worded(&self) -> Vec<Gap> {
        let groups = self.0.iter();
        Vec::from_iter(groups.map(|((topic, cause), group)| word(*topic, *cause, group)))
    }
}

fn word(topic: Topic, cause: Cause, group: &Group) -> Gap {
    let names = Vec::from_iter(group.names.iter().map(String::as_str).take(LISTED_NAMES));
    let some = |shown| some_of(&names, shown, group.names.len());
    let (topic_id, what) = match topic {
        Topic::Everything => ("cluster", "any object or log".to_owned()),
        Topic::Namespaces => ("namespaces", format!("any namespace but {}", some(10))),
        Topic::Objects => ("objects", some(LISTED_NAMES)),
        Topic::Logs => ("logs", format!("the logs of {}", some(3))),
        Topic::Journals => ("journals", format!("the journals of {}", some(3))),
    };
    let (cause_id, lead) = match cause {
        Cause::Forbidden => ("forbidden", "forbidden to read"),
        Cause::Failed => ("failed", "could not read"),
        Cause::OutOfTime => ("out-of-time", "ran out of time to read"),
        Cause::Limit => ("limit", "had no room for"),
        Cause::Cut => ("cut", "kept only the end of"),
        Cause::Gone => ("gone", "the kubelet no longer has all"),
        Cause::NotOffered => ("not-offered", "the API does not offer"),
        Cause::NotAsked => ("not-asked", "not asked to read"),
    };
    let is_routine = matches!(
        cause,
        Cause::Limit | Cause::Cut | Cause::Gone | Cause::NotAsked
    );
    Gap {
        id: format!("{topic_id}-{cause_id}"),
        summary: format!("{lead} {what}"),
        detail: group.detail.clone(),
        remedy: remedy(topic, cause),
        // Most clusters serve no journals.
        needed: topic != Topic::Journals && !is_routine,
        count: group.names.len(),
        names: Vec::from_iter(names.into_iter().map(str::to_owned)),
    }
}

fn remedy(topic: Topic, cause: Cause) -> &'static str {
    match (topic, cause) {
        (Topic::Everything, _) => {
            "On a control-plane node, save `journalctl -b` and `/var/log/pods`, and analyze those."
        }
        (Topic::Journals, _) => {
            "On the node, save `journalctl -b`, and give that file beside the cluster."
        }
        (_, Cause::OutOfTime) => "Raise `--max-collect-time`, or read one namespace with `-n`.",
        (Topic::Namespaces, Cause::NotAsked) => "Leave out `-n`.",
        (Topic::Namespaces, _) => {
            "Name another of yours with `-n`, or use an account that may list pods in all."
        }
        (Topic::Objects, Cause::Forbidden) => "Use an account that may `list` these.",
        (Topic::Objects, _) => {
            "See whether `kubectl get` lists them, or read one namespace with `-n`."
        }
        (Topic::Logs, Cause::Forbidden) => "Use an account that may `get` `pods/log`.",
        (Topic::Logs, _) => {
            "Save `kubectl logs POD`, or the node's `/var/log/pods`, and give that beside the cluster."
        }
    }
}

/// The first few of `total` names.
pub(super) fn some_of(names: &[&str], shown: usize, total: usize) -> String {
    let first = &names[..shown.min(names.len())];
    match total - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
