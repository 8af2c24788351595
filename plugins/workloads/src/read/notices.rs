//! What Events, and the kubelet's log, say about each object. Only the latest of each kind is kept.

use std::collections::BTreeMap;
use std::time::Duration;

use whydown_sdk::{Log, Proof, Resource, Time, parse_duration};
use whydown_text::word_after;

use super::field::Field;
use super::object::Object;
use super::{key, store};
use crate::words::clipped;

/// What the kubelet logs each time that it fails to start a container.
pub(crate) const KUBELET_LITERALS: [&str; 4] = [
    "with InvalidImageName",
    "with CreateContainerConfigError",
    "with CreateContainerError",
    "with RunContainerError",
];
/// Messages that people paste without the Event around them, each with the reason that it would have.
pub(crate) const PASTED: [(&str, &str); 4] = [
    (" nodes are available: ", "FailedScheduling"),
    ("is forbidden: exceeded quota: ", "FailedCreate"),
    ("is forbidden: failed quota: ", "FailedCreate"),
    ("is forbidden: violates PodSecurity", "FailedCreate"),
];
const COMPLAINTS: [&str; 17] = [
    "FailedScheduling",
    "FailedCreate",
    "FailedMount",
    "Failed",
    "InspectFailed",
    "FailedCreatePodSandBox",
    "Unhealthy",
    "Evicted",
    "FailedBinding",
    "ProvisioningFailed",
    "ExternalProvisioning",
    "VolumeMismatch",
    "BackoffLimitExceeded",
    "DeadlineExceeded",
    "FailedGetResourceMetric",
    "FailedGetScale",
    "Killing",
];
/// These show that an earlier complaint is over, and are never quoted.
const PROGRESS: [&str; 5] = [
    "Scheduled",
    "Started",
    "SuccessfulCreate",
    "ProvisioningSucceeded",
    "Completed",
];
const MAX_OBJECTS: usize = 150_000;
const MAX_COMPLAINTS: usize = 60_000;
const NOTICES_OF_ONE: usize = 10;
const MESSAGE_BYTES: usize = 900;

#[derive(Clone, Default)]
pub(crate) struct Notice {
    pub(crate) reason: &'static str,
    pub(crate) message: Box<str>,
    /// Empty if it does not tell.
    pub(crate) container: Box<str>,
    /// The node whose kubelet wrote it. Empty if it does not tell.
    pub(crate) node: Box<str>,
    pub(crate) count: u64,
    pub(crate) first: Option<Time>,
    pub(crate) last: Option<Time>,
    /// How long ago it last came, as a table prints it.
    pub(crate) age: Option<Duration>,
    pub(crate) proof: Option<Proof>,
    /// A log line, which repeats for as long as it holds.
    pub(crate) is_logged: bool,
}

impl Notice {
    /// What a field of an object says now. `None` if it says nothing.
    pub(crate) fn of_field(field: Field<'_>) -> Option<Self> {
        field.is_set().then(|| Self {
            message: field.string().into(),
            proof: field.cite(),
            count: 1,
            ..Self::default()
        })
    }

    pub(crate) fn is_before(&self, other: &Self) -> bool {
        match (self.last, other.last, self.age, other.age) {
            (Some(own), Some(other), ..) => own < other,
            (.., Some(own), Some(other)) => own > other,
            _ => false,
        }
    }

    pub(crate) fn says(&self, phrases: &[&str]) -> bool {
        crate::words::has_any(&self.message, phrases)
    }

    /// Messages that differ only in addresses, times and durations are repeats. A status or a name sets them apart.
    fn repeats(&self, other: &Self) -> bool {
        let is_steady = |word: &&str| {
            !word.bytes().any(|byte| byte.is_ascii_digit())
                || !word.trim_end_matches([':', '.']).contains([':', '.'])
        };
        let words = self.message.split(' ').filter(is_steady);
        self.reason == other.reason
            && self.container == other.container
            && words.eq(other.message.split(' ').filter(is_steady))
    }
}

/// The latest of some notices.
pub(crate) fn latest<'a>(notices: impl Iterator<Item = &'a Notice>) -> Option<&'a Notice> {
    notices.reduce(|best, next| if best.is_before(next) { next } else { best })
}

pub(crate) struct Noticed {
    /// Only its kind and names.
    pub(crate) object: Object,
    pub(crate) notices: Vec<Notice>,
}

#[derive(Default)]
pub(crate) struct Notices {
    by_object: BTreeMap<String, Noticed>,
    complaints: usize,
    pub(crate) latest: Option<Time>,
    pub(crate) left_out: u64,
}

impl Notices {
    pub(crate) fn event(&mut self, resource: &Resource<'_>) {
        let mut notice = Notice {
            count: 1,
            ..Notice::default()
        };
        let [mut about, mut message, mut reason] = [Field::default(); 3];
        let mut pointer = "/message";
        for (key, value) in Field::new(resource.json(), None).members() {
            match key {
                "involvedObject" | "regarding" => about = value,
                "message" => message = value,
                "note" => (message, pointer) = (value, "/note"),
                "reason" => reason = value,
                "source" | "deprecatedSource" => notice.node = value.text_at("host").into(),
                "count" | "deprecatedCount" => {
                    notice.count = notice.count.max(value.number().unwrap_or(1))
                }
                "firstTimestamp" | "deprecatedFirstTimestamp" => notice.first = value.time(),
                "lastTimestamp" | "deprecatedLastTimestamp" | "eventTime" => {
                    notice.last = notice.last.max(value.time())
                }
                "series" => {
                    notice.count = notice.count.max(value.get("count").number().unwrap_or(1));
                    notice.last = notice.last.max(value.get("lastObservedTime").time());
                }
                "printed" => notice.age = parse_duration(value.text_at("lastSeen")),
                _ => {}
            }
        }
        self.latest = self.latest.max(notice.last);
        let known = COMPLAINTS
            .into_iter()
            .chain(PROGRESS)
            .find(|it| *it == reason.text());
        let kind = store::kinds().find(|kind| kind.eq_ignore_ascii_case(about.text_at("kind")));
        // A row that names no object was cut from a description, and the reason tells of what.
        let kind = kind.or((!about.get("kind").is_set()).then(|| kind_for(reason.text())));
        let (Some(reason), Some(kind)) = (known, kind) else {
            return;
        };
        notice.reason = reason;
        if !PROGRESS.contains(&reason) {
            notice.message = clipped(&message.string(), MESSAGE_BYTES).into();
            notice.container = word_after(about.text_at("fieldPath"), "{")
                .unwrap_or_default()
                .into();
            notice.proof = Some(resource.cite(pointer).at(notice.last));
        }
        if reason == "Killing" && !notice.says(&[" probe", "Stopping container kube-"]) {
            notice = Notice {
                message: Box::default(),
                container: Box::default(),
                node: Box::default(),
                proof: None,
                ..notice
            };
        }
        let namespace = about
            .get("namespace")
            .text_or(resource.namespace().unwrap_or_default());
        self.add(kind, namespace, about.text_at("name"), notice);
    }

    pub(crate) fn kubelet_line(&mut self, log: &Log<'_>, literal: &str) {
        let text = log.text().replace('\\', "");
        // `pod="shop/web-0"`, or `("web-0_shop(UID)")` before 1.21.
        let named = word_after(&text, " pod=\"").and_then(|namespace| {
            Some((
                namespace,
                word_after(&text, &[" pod=\"", namespace, "/"].concat())?,
            ))
        });
        let of_old = || {
            let (name, rest) = text.split_once("(\"")?.1.split_once('_')?;
            Some((rest.split_once('(')?.0, name))
        };
        let (Some((namespace, name)), Some(at)) = (named.or_else(of_old), text.find(literal))
        else {
            return;
        };
        let notice = Notice {
            container: word_after(&text, "\" for \"").unwrap_or_default().into(),
            ..logged(log, "Failed", &text[at + "with ".len()..], literal)
        };
        self.add("Pod", namespace, name, notice);
    }

    pub(crate) fn pasted_line(&mut self, log: &Log<'_>, literal: &str, reason: &'static str) {
        let notice = logged(log, reason, &log.text().replace('\\', ""), literal);
        self.add(kind_for(reason), "", "", notice);
    }

    fn add(&mut self, kind: &'static str, namespace: &str, name: &str, mut notice: Notice) {
        let key = key(kind, name, namespace);
        if self.by_object.len() >= MAX_OBJECTS && !self.by_object.contains_key(&key) {
            self.left_out += u64::from(notice.proof.is_some());
            return;
        }
        let blank = || Noticed {
            object: Object::named(kind, namespace, name),
            notices: Vec::new(),
        };
        let notices = &mut self.by_object.entry(key).or_insert_with(blank).notices;
        if let Some(known) = notices.iter_mut().find(|known| known.repeats(&notice)) {
            // A table and a description may both show one Event, but each log line is a new repeat.
            let count = if notice.is_logged {
                known.count + 1
            } else {
                known.count.max(notice.count)
            };
            let first = known.first.into_iter().chain(notice.first).min();
            if !notice.is_before(known) && (known.is_logged || !notice.is_logged) {
                std::mem::swap(known, &mut notice);
            }
            (known.count, known.first) = (count, first);
        } else if notices.len() >= NOTICES_OF_ONE {
            let oldest = notices
                .iter_mut()
                .reduce(|oldest, next| if next.is_before(oldest) { next } else { oldest });
            if let Some(oldest) = oldest.filter(|oldest| !notice.is_before(oldest)) {
                *oldest = notice;
            }
        } else if notice.proof.is_some() && self.complaints >= MAX_COMPLAINTS {
            self.left_out += 1;
        } else {
            self.complaints += usize::from(notice.proof.is_some());
            notices.reserve_exact(1);
            notices.push(notice);
        }
    }

    pub(crate) fn all(&self, kind: &str) -> impl Iterator<Item = &Noticed> + use<'_> {
        super::beginning(&self.by_object, [kind, "\0"].concat())
    }

    pub(crate) fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<&Noticed> {
        self.by_object.get(&key(kind, name, namespace))
    }

    /// Those about an object, less those about an earlier one of its name.
    pub(crate) fn about<'a>(&'a self, object: &'a Object) -> impl Iterator<Item = &'a Notice> {
        let under = |namespace: &str| self.find(object.kind, namespace, &object.name);
        let unplaced = if object.namespace.is_empty() {
            None
        } else {
            under("")
        };
        let notices = under(&object.namespace)
            .into_iter()
            .chain(unplaced)
            .flat_map(|it| &it.notices);
        notices.filter(|notice| {
            notice
                .last
                .is_none_or(|last| !last.has_year() || Some(last) >= object.created)
        })
    }
}

fn kind_for(reason: &str) -> &'static str {
    match reason {
        "FailedCreate" | "SuccessfulCreate" => "ReplicaSet",
        "BackoffLimitExceeded" | "DeadlineExceeded" | "Completed" => "Job",
        "FailedGetResourceMetric" | "FailedGetScale" => "HorizontalPodAutoscaler",
        _ if reason.contains("Provisioning") || reason == "FailedBinding" => {
            "PersistentVolumeClaim"
        }
        _ => "Pod",
    }
}

fn logged(log: &Log<'_>, reason: &'static str, message: &str, literal: &str) -> Notice {
    Notice {
        reason,
        message: clipped(message, MESSAGE_BYTES).into(),
        count: 1,
        first: log.time(),
        last: log.time(),
        proof: Some(log.cite_at(literal)),
        is_logged: true,
        ..Notice::default()
    }
}
