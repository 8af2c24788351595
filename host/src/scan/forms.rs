//! What `order` must know of each object to tell which of its forms is the best.

use std::hash::BuildHasher;

use memchr::memmem;
use rustc_hash::FxBuildHasher;

use super::source::Scanned;
use crate::parse::{Event, Stamp, field};
use crate::time::Micros;

/// The kinds of which each node has its own objects under the same names.
pub(crate) const NODE_KINDS: [&str; 3] = ["SystemdUnit", "Container", "PodSandbox"];

/// How much of an object a form shows, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fullness {
    Row,
    Description,
    Whole,
}

/// One appearance of an object in the evidence.
#[derive(Clone, Debug)]
pub(crate) struct Form {
    /// Digests of its kind and name, and of its namespace if that is known.
    pub(crate) name: u64,
    pub(crate) namespace: Option<u64>,
    pub(crate) sequence: u64,
    /// The time of its line, if that has one of its own.
    pub(crate) stamp: Stamp,
    pub(crate) version: Option<u64>,
    /// The latest time that a description shows.
    pub(crate) latest: Option<Micros>,
    pub(crate) is_manifest: bool,
    pub(crate) fullness: Fullness,
    pub(crate) bytes: usize,
}

impl Form {
    /// `None` for a resource that has no rivals: Events, and objects that have no name or have lost already.
    pub(super) fn of(event: &Event, source: &Scanned) -> Option<Self> {
        if event.field(field::SUPERSEDED).is_some() {
            return None;
        }
        let kind = event
            .field("kind")
            .filter(|kind| !matches!(*kind, "Event" | "Unknown"))?;
        let name = event.field("name").filter(|name| !name.is_empty())?;
        let body = event.get(event.message);
        let place = NODE_KINDS.contains(&kind).then(|| {
            // Containers share names even on one node, so each row is one of its own.
            let row = (kind != "SystemdUnit").then_some(source.sequence);
            (source.id, event.get(event.host), row)
        });
        let fullness = match event.field(field::PARTIAL) {
            None => Fullness::Whole,
            Some("row") => Fullness::Row,
            Some(_) => Fullness::Description,
        };
        let namespace = event.field("namespace").filter(|name| !name.is_empty());
        Some(Self {
            name: FxBuildHasher.hash_one((
                kind,
                xxhash_rust::xxh3::xxh3_64(name.as_bytes()),
                place,
            )),
            namespace: namespace.map(|name| xxhash_rust::xxh3::xxh3_64(name.as_bytes())),
            sequence: source.sequence,
            stamp: event
                .field(field::DATED)
                .map_or(Stamp::None, |_| event.stamp),
            version: event
                .field(field::VERSION)
                .and_then(|version| version.parse().ok()),
            latest: (fullness == Fullness::Description)
                .then(|| latest_time(body))
                .flatten(),
            is_manifest: event.field(field::MANIFEST).is_some(),
            fullness,
            bytes: body.len(),
        })
    }
}

fn latest_time(json: &str) -> Option<Micros> {
    const LENGTH: usize = "2024-06-11T09:40:02".len();
    let times = memmem::find_iter(json.as_bytes(), "Z\"")
        .filter_map(|end| json.get(end.checked_sub(LENGTH)?..=end));
    times
        .filter_map(|time| Some(time.parse::<jiff::Timestamp>().ok()?.as_microsecond()))
        .max()
}
