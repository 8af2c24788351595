//! The stored form of what an events file says besides its events.

use serde::{Deserialize, Serialize};

use crate::layout::{Collected, Identity};
use crate::parse::{Format, Stamp};
use crate::report::{Problem, Time};
use crate::scan::Scanned;

/// The lines that are not events.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Note {
    Source(Box<SourceNote>),
    Problem(Problem),
    Assumption {
        message: String,
    },
    /// The last line, by which a file that was cut at a newline is known.
    End,
}

/// A `source` line. The fields' names are keys of the stored format, and so are frozen.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SourceNote {
    pub(crate) path: String,
    pub(crate) part: u64,
    pub(crate) format: String,
    pub(crate) lines: u64,
    pub(crate) bytes: u64,
    pub(crate) first: Option<Time>,
    pub(crate) last: Option<Time>,
    /// The latest time in its objects, which are undated as events.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) objects_until: Option<Time>,
    pub(crate) layout: Option<String>,
    pub(crate) node: Option<String>,
    pub(crate) hostname: Option<String>,
    pub(crate) namespace: Option<String>,
    pub(crate) pod: Option<String>,
    pub(crate) container: Option<String>,
    pub(crate) unit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) workload: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) collected: Option<Time>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) zone_guessed: bool,
}

impl SourceNote {
    pub(super) fn describe(self, source: &mut Scanned) {
        source.format = Format::named(&self.format).unwrap_or(Format::Events);
        (source.lines, source.bytes) = (self.lines, self.bytes);
        source.was_zone_guessed = self.zone_guessed;
        source.stated = Identity {
            layout: self.layout,
            node: self.node,
            hostname: self.hostname,
            namespace: self.namespace,
            pod: self.pod,
            container: self.container,
            unit: self.unit,
            workload: self.workload,
            command: self.command,
            collected: self.collected.map(|time| Collected::At(time.micros())),
            ..Identity::default()
        };
        for time in [self.first, self.last].into_iter().flatten() {
            source.times.add(Stamp::Exact(time.micros()));
        }
        if let Some(time) = self.objects_until {
            source.voices.objects.add(Stamp::Exact(time.micros()));
        }
    }
}
