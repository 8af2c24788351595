//! What patterns are matched against: a log record, or a message in an object's status. An object that passes a
//! `where`, and a sample, are counted as lines without text.

use std::cell::{Cell, OnceCell};
use std::time::Duration;

use whydown_sdk::{Json, Level, Log, Proof, Resource, Sample, Source, Time};
use whydown_text::Search;

use crate::object::escaped;
use crate::sieve::Sieve;
use crate::values;

/// A log that goes on for less than this after a line does not show what came next.
const TELLING_REMAINDER: Duration = Duration::from_secs(60);
/// A fault has ended when it has missed this many repeats, as for a [`Tally`](whydown_sdk::Tally).
const MISSED_REPEATS: u32 = 3;
/// client-go writes a series that goes on every 30 minutes, and closes one that has been quiet for six.
const SERIES_PATIENCE: Duration = Duration::from_secs(36 * 60);

/// Making a line's sieve takes as long as this many searches in it.
const SEARCHES_PER_SIEVE: usize = 24;

enum Origin<'a> {
    Log(&'a Log<'a>),
    Sample(&'a Sample<'a>),
    Status {
        object: &'a Resource<'a>,
        pointer: &'a str,
    },
}

pub(crate) struct Line<'a> {
    origin: Origin<'a>,
    message: &'a str,
    sieve: OnceCell<Sieve>,
    searches: Cell<usize>,
    pub(crate) source: &'a Source,
    pub(crate) time: Option<Time>,
    pub(crate) level: Option<Level>,
}

impl<'a> Line<'a> {
    pub(crate) fn of_log(log: &'a Log<'a>) -> Self {
        Self {
            origin: Origin::Log(log),
            message: log.message(),
            sieve: OnceCell::new(),
            searches: Cell::new(0),
            source: log.source(),
            time: log.time(),
            level: log.level(),
        }
    }

    pub(crate) fn of_status(object: &'a Resource<'a>, pointer: &'a str, message: &'a str) -> Self {
        let origin = Origin::Status { object, pointer };
        Self {
            origin,
            message,
            sieve: OnceCell::new(),
            searches: Cell::new(0),
            source: object.source(),
            time: None,
            level: None,
        }
    }

    pub(crate) fn of_sample(sample: &'a Sample<'a>) -> Self {
        Self {
            origin: Origin::Sample(sample),
            message: "",
            sieve: OnceCell::new(),
            searches: Cell::new(0),
            source: sample.source(),
            time: sample.time(),
            level: None,
        }
    }

    fn log(&self) -> Option<&'a Log<'a>> {
        match self.origin {
            Origin::Log(log) => Some(log),
            Origin::Status { .. } | Origin::Sample(_) => None,
        }
    }

    fn event_field(&self, name: &str) -> Option<&'a str> {
        values::event_field(self.log()?, name)
    }

    pub(crate) fn pod_of_row(&self) -> Option<&'a str> {
        crate::printed_pods::pod_of_row(self.log()?)
    }

    /// A decoded field.
    pub(crate) fn field(&self, name: &str) -> Option<&'a str> {
        self.log()?.field(name)
    }

    /// The decoded message, all that the program wrote, and each decoded field.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let message = self.message;
        let text = self.log().map(Log::text).filter(|text| *text != message);
        let fields = self
            .log()
            .into_iter()
            .flat_map(Log::fields)
            .map(|(_, value)| value);
        [message].into_iter().chain(text).chain(fields)
    }

    /// Leaves out the parts that are slices of the whole text, as most are.
    fn distinct_parts(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let whole = self.log().map_or(self.message, Log::text);
        let range = whole.as_bytes().as_ptr_range();
        let is_apart = move |part: &&str| {
            let own = part.as_bytes().as_ptr_range();
            own.start < range.start || own.end > range.end
        };
        [whole].into_iter().chain(self.parts().filter(is_apart))
    }

    /// Quick. Once the line has been searched often, it is seldom true of text that none of its parts holds.
    pub(crate) fn may_hold(&self, text: &str) -> bool {
        self.searches.update(|searches| searches + 1);
        self.searches.get() <= SEARCHES_PER_SIEVE
            || self
                .sieve
                .get_or_init(|| Sieve::of(self.distinct_parts()))
                .may_hold(text)
    }

    pub(crate) fn holds(&self, text: &str) -> bool {
        self.may_hold(text) && self.distinct_parts().any(|part| part.has(text))
    }

    /// The value of one of [`values::NAMES`].
    pub(crate) fn value(&self, name: &str) -> Option<&'a str> {
        let value = match self.origin {
            Origin::Log(log) => values::of_log(log, name),
            Origin::Sample(sample) => values::of_sample(sample, name),
            Origin::Status { object, .. } => values::of_object(object, name),
        };
        value.filter(|value| !value.is_empty())
    }

    /// Judges as the host does for a subscription's `programs`.
    pub(crate) fn is_from(&self, program: &str) -> bool {
        let unit = self.source.unit.as_deref();
        let bare_unit = unit.and_then(|unit| unit.strip_suffix(".service"));
        let names = [
            self.log().and_then(Log::program),
            self.source.container.as_deref(),
            unit,
            bare_unit,
        ];
        names.contains(&Some(program)) || program == "unknown" && names.iter().all(Option::is_none)
    }

    /// How many occurrences it stands for: one Kubernetes Event sums up many.
    pub(crate) fn repeats(&self) -> u64 {
        self.event_field("count")
            .and_then(|count| count.parse().ok())
            .unwrap_or(1)
            .max(1)
    }

    /// When the first of them came.
    pub(crate) fn first_time(&self) -> Option<Time> {
        self.event_field("first-time")
            .and_then(Time::parse)
            .or(self.time)
            .min(self.time)
    }

    /// How long after it a repeat can still be expected. Only an Event tells: by its count and its two times.
    pub(crate) fn patience(&self) -> Duration {
        let gaps = u32::try_from(self.repeats() - 1).unwrap_or(u32::MAX);
        let span = self
            .time
            .zip(self.first_time())
            .map(|(last, first)| last.since(first));
        let interval = span
            .and_then(|span| span.checked_div(gaps))
            .unwrap_or_default();
        let patience = interval.saturating_mul(MISSED_REPEATS);
        match self.event_field("series") {
            Some(_) => patience.max(SERIES_PATIENCE),
            None => patience,
        }
    }

    /// Whether its log stops too soon after it to show what came next. A container's log ends because the
    /// container did, and a list of Events is no running log.
    pub(crate) fn ends_its_file(&self) -> bool {
        let remainder = self
            .source
            .last
            .zip(self.time)
            .map(|(last, time)| last.since(time));
        self.source.container.is_none()
            && self.event_field("reason").is_none()
            && remainder.is_some_and(|remainder| remainder < TELLING_REMAINDER)
    }

    pub(crate) fn cite(&self) -> Proof {
        match self.origin {
            Origin::Log(log) => log.cite(),
            Origin::Sample(sample) => sample.cite(),
            Origin::Status { object, pointer } => object.cite(pointer),
        }
    }

    /// Where it stands, for traces.
    pub(crate) fn place(&self) -> String {
        match self.origin {
            Origin::Log(log) => format!("{}:{}", self.source.path, log.line()),
            Origin::Sample(sample) => format!("{} {}", self.source.path, sample.name()),
            Origin::Status { object, pointer } => {
                format!("{} {} {pointer}", object.kind(), object.name())
            }
        }
    }
}

/// Each `message` under an object's `status` that describes its present, with its JSON pointer.
pub(crate) fn status_messages<'a>(object: &'a Resource<'_>) -> Vec<(String, &'a str)> {
    fn walk<'a>(value: &'a Json, pointer: &str, found: &mut Vec<(String, &'a str)>) {
        match value {
            Json::String(message) if pointer.ends_with("/message") => {
                found.push((pointer.into(), message))
            }
            Json::Array(items) => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(at, item)| walk(item, &format!("{pointer}/{at}"), found));
            }
            Json::Object(map) => {
                for (key, item) in map.iter().filter(|(key, _)| *key != "lastState") {
                    walk(item, &[pointer, "/", &escaped(key)].concat(), found);
                }
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    // Most healthy objects have no message, and need no parsing.
    if object.json().has("\"message\"") {
        for pointer in object.members_with("/status", "message") {
            if let Some(member) = object.value(&pointer) {
                walk(member, &pointer, &mut found);
            }
        }
    }
    found
}
