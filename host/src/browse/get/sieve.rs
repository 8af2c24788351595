//! Keeps the objects that may be wanted while scanning, and notes what else there is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use regex::Regex;

use super::kinds::{Request, plural};
use crate::parse::document::printed::UNKNOWN;
use crate::parse::{Event, Kind};
use crate::scan::Sieve;
use crate::time::Micros;
use crate::{layout, sanitize};

/// The times that had passed when an object was collected, unlike a certificate's end or a deletion's deadline.
static PAST_TIME: LazyLock<Regex> = LazyLock::new(|| {
    let keys = "creationTimestamp|lastTransitionTime|lastUpdateTime|lastTimestamp|startTime|startedAt|finishedAt";
    Regex::new(&format!(r#""(?:{keys})":"[^"]+"#)).expect("the pattern is a constant")
});

#[derive(Default)]
pub(super) struct Census {
    pub(super) kinds: BTreeSet<String>,
    /// The namespaces of each wanted kind and name. One that is unknown, or none, is empty.
    pub(super) objects: BTreeMap<(String, String), BTreeSet<String>>,
    /// The latest time in those objects.
    pub(super) newest: Option<Micros>,
}

impl Census {
    /// As a command line names them.
    pub(super) fn kind_names(&self) -> Vec<String> {
        let named = self.kinds.iter().filter(|kind| *kind != UNKNOWN);
        let names = named.map(|kind| match kind.starts_with(char::is_uppercase) {
            true => sanitize(&plural(&kind.to_lowercase())),
            false => sanitize(kind),
        });
        BTreeSet::from_iter(names).into_iter().collect()
    }

    /// The namespace of an object that is shown without one, if only one has an object of that name.
    pub(super) fn only_namespace(&self, kind: &str, name: &str) -> Option<&str> {
        let namespaces = self.objects.get(&(kind.to_owned(), name.to_owned()))?;
        let mut known = namespaces.iter().filter(|it| !it.is_empty());
        let first = known.next().filter(|_| !name.is_empty())?;
        known.next().is_none().then_some(first)
    }
}

/// An object's kind. For a row of a resource that the readers do not know, what its command called that.
pub(super) fn kind_of(kind: &str, body: &str) -> String {
    let resource = || {
        let body: serde_json::Value = serde_json::from_str(body).ok()?;
        Some(body["printed"]["resource"].as_str()?.to_owned())
    };
    let asked = (kind == UNKNOWN).then(resource).flatten();
    asked.unwrap_or_else(|| kind.to_owned())
}

pub(super) struct ObjectSieve {
    request: Request,
    census: Mutex<Census>,
}

impl ObjectSieve {
    pub(super) fn new(request: Request) -> Self {
        Self {
            request,
            census: Mutex::default(),
        }
    }

    pub(super) fn take_census(&self) -> Census {
        std::mem::take(&mut self.census())
    }

    fn census(&self) -> MutexGuard<'_, Census> {
        self.census.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sieve for ObjectSieve {
    fn wants_file(&self, path: &str) -> bool {
        !layout::is_container_log(path)
    }

    fn wants_kind(&self, kind: &str) -> bool {
        let mut census = self.census();
        if !census.kinds.contains(kind) {
            census.kinds.insert(kind.to_owned());
        }
        self.request.0.iter().any(|wanted| wanted.is_kind(kind))
    }

    fn keeps(&self, event: &Event) -> bool {
        if event.kind != Kind::Resource {
            return false;
        }
        let (field, body) = (
            |name| event.field(name).unwrap_or_default(),
            event.get(event.message),
        );
        let (kind, name) = (kind_of(field("kind"), body), field("name"));
        if !self.wants_kind(&kind) {
            return false;
        }
        let times = PAST_TIME
            .find_iter(body)
            .filter_map(|it| it.as_str().rsplit('"').next());
        let newest = times
            .max()
            .and_then(|time| time.parse::<jiff::Timestamp>().ok());
        let is_named = (self.request.0.iter()).any(|it| it.is_kind(&kind) && it.is_name(name));
        let mut census = self.census();
        census.newest = census
            .newest
            .max(newest.map(jiff::Timestamp::as_microsecond));
        let namespaces = census.objects.entry((kind, name.to_owned())).or_default();
        namespaces.insert(field("namespace").to_owned());
        is_named
    }
}
