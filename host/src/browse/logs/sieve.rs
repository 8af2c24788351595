//! Decides, while scanning, which records may be wanted. Whose they are is only known afterwards.

use std::sync::{Mutex, PoisonError};

use regex::bytes::Regex;

use super::LogQuery;
use super::filter::{Filter, Pods};
use super::grep::Grep;
use crate::browse::selector::Selector;
use crate::parse::{self, Event, KUBERNETES_EVENT, Kind};
use crate::scan::{Sieve, has_error_mark};
use crate::{Error, Level, layout, mask};

/// Every line of level error or worse holds one of these, in any format: as a word, as klog's or capnslog's letter,
/// as a syslog priority, or in klog's JSON.
const ERROR_MARKS: &str = r#"(?m-u)(?i:err|fata|pani|crit|emer|alert|fail|unreachable|exception|priority)|[EF]\d{4}|[EC] \||<\d+>|\d,\d+,\d+,[-c+]|"ts": ?\d"#;
const WARNING_MARKS: &str = r"(?i:warn)|W\d{4}|W \|";

pub(super) struct LogSieve {
    filter: Filter,
    level: Option<Level>,
    /// Of the search.
    literals: Option<Regex>,
    selector: Selector,
    labelled: Mutex<Pods>,
}

impl LogSieve {
    pub(super) fn new(
        query: &LogQuery,
        filter: Filter,
        grep: Option<&Grep>,
    ) -> Result<Self, Error> {
        let literals = grep.and_then(|grep| grep.marks.as_deref());
        Ok(Self {
            filter,
            level: query.level,
            literals: literals.and_then(|pattern| Regex::new(pattern).ok()),
            selector: Selector::parse(query.selector.as_deref())?,
            labelled: Mutex::default(),
        })
    }

    /// What every wanted line holds, if anything is known.
    pub(super) fn marks(&self) -> Option<Regex> {
        self.literals.clone().or_else(|| match self.level? {
            Level::Debug | Level::Info => None,
            Level::Warning => Regex::new(&format!("{ERROR_MARKS}|{WARNING_MARKS}")).ok(),
            Level::Error | Level::Fatal => Regex::new(ERROR_MARKS).ok(),
        })
    }

    pub(super) fn wants_pods(&self) -> bool {
        !self.selector.is_empty()
    }

    /// The pods that the selector admits, if there is one.
    pub(super) fn labelled_pods(&self) -> Option<Pods> {
        let pods = self.labelled.lock().unwrap_or_else(PoisonError::into_inner);
        self.wants_pods().then(|| pods.clone())
    }

    fn note_pod(&self, pod: &Event) {
        let body = mask::json(pod.get(pod.message));
        let body: serde_json::Value = serde_json::from_str(&body).unwrap_or_default();
        let shows_labels =
            pod.field(parse::field::PARTIAL).is_none() || body["metadata"]["labels"].is_object();
        if shows_labels && self.selector.admits_labels(&body) {
            let name = |key| pod.field(key).unwrap_or_default().to_owned();
            let mut pods = self.labelled.lock().unwrap_or_else(PoisonError::into_inner);
            pods.entry(name("name"))
                .or_default()
                .push(name("namespace"));
        }
    }

    fn has_level(&self, event: &Event) -> bool {
        self.level.is_none_or(|least| {
            let unstated = || {
                if has_error_mark(event.get(event.text)) {
                    Level::Error
                } else {
                    Level::Info
                }
            };
            Level::numbered(event.level as u8).unwrap_or_else(unstated) >= least
        })
    }

    fn may_match(&self, event: &Event) -> bool {
        // An Event's text is put together from its fields.
        event.get(event.program) == KUBERNETES_EVENT
            || (self.literals.as_ref()).is_none_or(|it| it.is_match(event.buffer.as_bytes()))
    }
}

impl Sieve for LogSieve {
    fn wants_file(&self, path: &str) -> bool {
        layout::container_named_by(path).is_none_or(|it| self.filter.may_admit(&it))
    }

    fn wants_kind(&self, _: &str) -> bool {
        false
    }

    fn keeps(&self, event: &Event) -> bool {
        if event.kind == Kind::Resource && self.wants_pods() && event.field("kind") == Some("Pod") {
            self.note_pod(event);
        }
        event.kind == Kind::Log && self.has_level(event) && self.may_match(event)
    }
}
