//! One fault in a report, with its proof.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Time;

/// One fault, however often it repeated and however many members saw it.
///
/// In its prose, commands stand between backticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The same in every run on the same evidence. It does not depend on times or counts.
    pub id: String,
    /// The rule's id, such as `etcd-election/quorum-lost`.
    pub rule: String,
    /// One line that states the fault.
    pub title: String,
    /// How the evidence shows it.
    #[serde(default)]
    pub detail: String,
    /// How much it matters.
    pub severity: Severity,
    /// How sure it is.
    pub confidence: Confidence,
    /// Whether it still holds when the evidence ends.
    pub state: State,
    /// Never a cause in itself. As a root cause it means "cause not determined".
    #[serde(default)]
    pub symptom_only: bool,
    /// What it is about, by kind: `node`, `member`, `address`, `namespace`, `pod` and others.
    pub subjects: BTreeMap<String, String>,
    /// How far its harm goes.
    #[serde(default)]
    pub reach: Reach,
    /// The nodes that it names, showed on, or is quoted from.
    #[serde(default)]
    pub nodes: Vec<String>,
    /// What shows that its subject is well, such as "all 3 nodes are Ready". That has ended it, or left it a lead
    /// which does not count in the verdict. Empty if nothing does.
    #[serde(default)]
    pub well: String,
    /// Why the user has accepted it. It then does not count in the verdict, though what it explains still does.
    #[serde(default)]
    pub accepted: Option<Acceptance>,
    /// The acceptance that would cover it, had that not run out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expired: Option<Acceptance>,
    /// When it first showed. `None` if the evidence is undated or holds no year.
    pub first_seen: Option<Time>,
    /// When it last showed.
    pub last_seen: Option<Time>,
    /// The stretches of time in which it showed.
    #[serde(default)]
    pub periods: Vec<Period>,
    /// How often it happened.
    pub count: u64,
    /// The ids of the claimed findings that directly explain it, the likeliest first. These links never form a cycle.
    pub caused_by: Vec<String>,
    /// The missing link, and what would decide it. Empty if there is none.
    #[serde(default)]
    pub unproven: String,
    /// What to do.
    pub next_steps: Vec<String>,
    /// Quotes, most telling first. Never empty.
    pub evidence: Vec<Evidence>,
    /// Measured values.
    #[serde(default)]
    pub measurements: Vec<Measurement>,
    /// Lines for charts.
    #[serde(default)]
    pub series: Vec<Series>,
    /// For an ongoing root cause: what could lie behind it, most promising first.
    #[serde(default)]
    pub rivals: Vec<Rival>,
}

pub(crate) fn is_claimed(confidence: Confidence, severity: Severity) -> bool {
    confidence >= Confidence::Likely && severity >= Severity::Warning
}

impl Finding {
    /// Whether it is only possible, would matter, has not ended, is not accepted, and its subject is not shown to be well.
    pub(crate) fn is_open_lead(&self) -> bool {
        let would_matter = self.severity > Severity::Info && self.well.is_empty();
        !self.is_claimed()
            && would_matter
            && self.state == State::Ongoing
            && self.accepted.is_none()
    }

    /// Whether it is at least likely, and at least a warning.
    #[must_use]
    pub fn is_claimed(&self) -> bool {
        is_claimed(self.confidence, self.severity)
    }

    /// Whether it is claimed, has not recovered, and is not accepted.
    #[must_use]
    pub fn is_alarm(&self) -> bool {
        self.is_claimed() && self.state == State::Ongoing && self.accepted.is_none()
    }
}

/// What the user said of a known finding, in an [`Accept`](crate::Accept).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Acceptance {
    /// Why it is accepted.
    pub reason: String,
    /// Its last day, as `2027-06-30`. `None` if it has no end.
    #[serde(default)]
    pub until: Option<String>,
}

/// How much a fault matters.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Expected, as beside a planned restart. Never an alarm.
    #[default]
    Info,
    /// The cluster works, but worse.
    Warning,
    /// Something does not work.
    Error,
    /// The cluster is down.
    Critical,
}

/// How sure a finding is.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Confidence {
    /// A lead, never the verdict.
    #[default]
    Possible,
    /// The best explanation, with a link unproven.
    Likely,
    /// The evidence shows it.
    Confirmed,
}

/// Whether a fault still holds when the evidence ends.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// Nothing shows that it ended.
    #[default]
    Ongoing,
    /// It demonstrably ended, or it is one that repeats and has long been silent.
    Recovered,
}

/// How far a fault's harm goes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reach {
    /// One workload, and what depends on it.
    Workload,
    /// One node, and what runs on it.
    Node,
    /// Anything. Also stands in reports that were written before findings had a reach.
    #[default]
    Cluster,
}

/// Where a rival cause stands.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Standing {
    /// Something speaks for it.
    Lead,
    /// Nothing speaks for or against it.
    #[default]
    Open,
    /// Something speaks against it.
    Doubtful,
    /// The evidence rules it out.
    RuledOut,
}

macro_rules! display_as_in_json {
    ($($type:ty { $($variant:ident => $word:literal),+ })+) => {$(
        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(match self { $(Self::$variant => $word),+ })
            }
        }
    )+};
}

display_as_in_json! {
    Severity { Info => "info", Warning => "warning", Error => "error", Critical => "critical" }
    Confidence { Possible => "possible", Likely => "likely", Confirmed => "confirmed" }
    State { Ongoing => "ongoing", Recovered => "recovered" }
    Reach { Workload => "workload", Node => "node", Cluster => "cluster" }
    Standing { Lead => "lead", Open => "open", Doubtful => "doubtful", RuledOut => "ruled-out" }
}

/// A quoted line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The file's path. An archive's member reads `a.tar.gz!/dir/file`.
    pub source: String,
    /// Counted from 1, as `grep -n` does on the unpacked file.
    pub line: u64,
    /// That line with secrets masked. A long one is cut to the part that matters, and `…` marks the cuts.
    pub text: String,
    /// What a reader needs of `text` when there is little room: the message without its headers.
    #[serde(default)]
    pub gist: String,
    /// The words of `text` that decide. Empty if no words stand out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub focus: String,
    /// Why it matters. May be empty.
    #[serde(default)]
    pub note: String,
    /// The line's time.
    #[serde(default)]
    pub time: Option<Time>,
    /// The lines just before it, masked and cut. Empty unless they were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<String>,
    /// The lines just after it, likewise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
}

/// A stretch of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Period {
    /// Its first moment.
    pub first: Time,
    /// Its last moment.
    pub last: Time,
}

/// A measured value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measurement {
    /// What was measured.
    pub name: String,
    /// Always finite.
    pub value: f64,
    /// The limit that it was judged by.
    pub threshold: Option<f64>,
    /// `seconds`, `bytes`, `ratio` (0 to 1), or any other word.
    pub unit: String,
}

/// One line of a chart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Series {
    /// A finding's series with the same chart title are drawn together.
    pub chart: String,
    /// Tells it from the chart's other lines.
    pub label: String,
    /// As for a [`Measurement`].
    pub unit: String,
    /// The limit that it was judged by.
    pub threshold: Option<f64>,
    /// In time order, always finite.
    pub points: Vec<(Time, f64)>,
}

/// A fault that could lie behind a finding, but is not claimed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rival {
    /// The rule's id.
    pub rule: String,
    /// The rule's title.
    pub title: String,
    /// Where it stands.
    pub standing: Standing,
    /// What speaks for it.
    pub supported_by: Vec<String>,
    /// What speaks against it, or rules it out.
    pub opposed_by: Vec<String>,
    /// Quotes for either side.
    pub evidence: Vec<Evidence>,
    /// The evidence that would decide it, and the command that gets it.
    pub collect: String,
}
