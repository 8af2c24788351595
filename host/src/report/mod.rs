//! The result of an analysis, as data. These types are the JSON report: keys may be added, never changed.

mod cluster;
mod diff;
mod finding;
pub(crate) mod marks;
mod verdict;

use jiff::Timestamp;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

pub use cluster::Cluster;
pub use diff::{Diff, Gone, Side};
pub(crate) use finding::is_claimed;
pub(crate) use verdict::Doubt;
pub use verdict::Verdict;

pub use finding::{
    Acceptance, Confidence, Evidence, Finding, Measurement, Period, Reach, Rival, Series, Severity,
    Standing, State,
};

/// The version of the JSON report that this release writes.
pub(crate) const SCHEMA: u32 = 1;

/// What was found, and in what. Secrets are already masked.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format.
    pub schema: u32,
    /// The version of whydown that wrote it.
    #[serde(default)]
    pub version: String,
    /// False if there are [`problems`](Self::problems): part of the evidence was not analyzed.
    pub complete: bool,
    /// Which cluster this is, and its health.
    #[serde(default)]
    pub cluster: Cluster,
    /// The ids of the claimed findings that nothing explains, most important first. Recovered ones come last.
    /// An accepted one is among them only while it explains an alarm.
    pub root_causes: Vec<String>,
    /// Root causes in their order, then the other claimed findings, then leads and notes.
    pub findings: Vec<Finding>,
    /// The time that the evidence covers, if it is dated.
    #[serde(default)]
    pub period: Option<Period>,
    /// The paths that were given to analyze.
    #[serde(default)]
    pub inputs: Vec<String>,
    /// The files that were read.
    pub sources: Vec<Source>,
    /// Files that were left out on purpose, such as binary ones. They do not make a report incomplete.
    #[serde(default)]
    pub unread: Vec<Unread>,
    /// What had to be inferred, such as a missing year or zone.
    #[serde(default)]
    pub assumptions: Vec<String>,
    /// Rules that had no evidence to work on.
    #[serde(default)]
    pub not_checked: Vec<NotChecked>,
    /// The ids of the rules that the user turned off, whose faults the verdict says nothing about.
    #[serde(default)]
    pub skipped: Vec<String>,
    /// The plugins that ran.
    pub plugins: Vec<PluginRun>,
    /// What went wrong in the analysis itself.
    pub problems: Vec<Problem>,
}

/// By hand, because the verdict is written but not stored.
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            schema,
            version,
            complete,
            cluster,
            root_causes,
            findings,
            period,
            inputs,
            sources,
            unread,
            assumptions,
            not_checked,
            skipped,
            plugins,
            problems,
        } = self;
        let mut keys = serializer.serialize_struct("Report", 16)?;
        keys.serialize_field("schema", schema)?;
        keys.serialize_field("version", version)?;
        keys.serialize_field("verdict", &self.verdict())?;
        keys.serialize_field("complete", complete)?;
        keys.serialize_field("root_causes", root_causes)?;
        keys.serialize_field("cluster", cluster)?;
        keys.serialize_field("findings", findings)?;
        keys.serialize_field("period", period)?;
        keys.serialize_field("inputs", inputs)?;
        keys.serialize_field("sources", sources)?;
        keys.serialize_field("unread", unread)?;
        keys.serialize_field("assumptions", assumptions)?;
        keys.serialize_field("not_checked", not_checked)?;
        keys.serialize_field("skipped", skipped)?;
        keys.serialize_field("plugins", plugins)?;
        keys.serialize_field("problems", problems)?;
        keys.end()
    }
}

impl Report {
    /// An incomplete report that says why there is no other, for pipelines that need one for every input.
    #[must_use]
    pub fn of_failure(error: &crate::Error) -> Self {
        let message = crate::sanitize(&error.to_string());
        let problems = vec![Problem {
            source: None,
            message,
            kind: ProblemKind::Other,
        }];
        Self {
            schema: SCHEMA,
            version: env!("CARGO_PKG_VERSION").into(),
            problems,
            ..Self::default()
        }
    }

    /// The finding with this id.
    #[must_use]
    pub fn finding(&self, id: &str) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.id == id)
    }

    /// The findings behind [`root_causes`](Self::root_causes), most important first.
    pub fn roots(&self) -> impl Iterator<Item = &Finding> {
        self.root_causes.iter().filter_map(|id| self.finding(id))
    }

    /// The findings that are claimed, have not recovered, and are not accepted.
    pub fn alarms(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_alarm())
    }

    /// The findings that `cause` directly explains.
    pub fn effects<'a>(&'a self, cause: &'a Finding) -> impl Iterator<Item = &'a Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.caused_by.contains(&cause.id))
    }
}

/// A file that was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Source {
    /// As it was given. An archive's member reads `a.tar.gz!/dir/file`.
    pub path: String,
    /// What it mostly holds, such as `journal`, `zap`, `yaml`, `metrics`, `text` or `empty`.
    pub format: String,
    /// How many lines it has.
    pub lines: u64,
    /// Its size, unpacked.
    #[serde(default)]
    pub bytes: u64,
    /// The node that it was collected from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// The kind of bundle that it lies in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<String>,
}

/// A file that was left out on purpose.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unread {
    /// As it was given.
    pub path: String,
    /// Why, and how to convert it if that is possible.
    pub reason: String,
}

/// A rule that had no evidence to work on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NotChecked {
    /// The rule's id, or `collect/` and the kind of gap for what could not be read from a live cluster.
    pub rule: String,
    /// What was missing, such as "no etcd metrics".
    pub reason: String,
    /// How to get it.
    #[serde(default)]
    pub collect: String,
}

impl NotChecked {
    pub(crate) const UNCOLLECTED: &'static str = "collect/";

    /// Whether it is a part of a live cluster that was not read, and no rule.
    pub(crate) fn is_uncollected(&self) -> bool {
        self.rule.starts_with(Self::UNCOLLECTED)
    }
}

/// One plugin's part in an analysis.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PluginRun {
    /// Its name.
    pub name: String,
    /// Its own version.
    pub version: String,
    /// Whether it finished. If not, a [`Problem`] says why.
    pub status: PluginStatus,
    /// How many events it was sent. An object from a table or a description counts only if it was of use.
    pub events: u64,
    /// Whether it was loaded from a file of the user's, and is not built in.
    #[serde(default)]
    pub drop_in: bool,
}

/// Whether a plugin finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PluginStatus {
    /// It saw all its events and concluded.
    Ok,
    /// It could not be loaded, trapped, or broke a limit.
    Failed,
}

/// Something that kept evidence from being analyzed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    /// The file concerned, if there is one.
    pub source: Option<String>,
    /// What happened, and what to do.
    pub message: String,
    /// What sort of trouble it is.
    #[serde(default)]
    pub kind: ProblemKind,
}

/// The message, after its file unless it names that.
impl std::fmt::Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.source {
            Some(source) if !self.message.contains(source) => {
                write!(formatter, "{source}: {}", self.message)
            }
            _ => formatter.write_str(&self.message),
        }
    }
}

impl Problem {
    pub(crate) fn new(kind: ProblemKind, source: &str, message: impl Into<String>) -> Self {
        Self {
            source: Some(source.into()),
            message: message.into(),
            kind,
        }
    }
}

/// What sort of trouble a [`Problem`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ProblemKind {
    /// The system would not read a file. That may pass while the file stays as it is.
    System,
    /// A file is cut short, corrupt or malformed.
    Damaged,
    /// A file is past one of the [`Limits`](crate::Limits).
    Limit,
    /// A plugin failed or misbehaved.
    Plugin,
    /// Any other, or one that only a later release knows.
    #[default]
    #[serde(other)]
    Other,
}

/// A moment, written as RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Time(pub(crate) Timestamp);

impl Time {
    /// From microseconds since 1970 UTC. `None` outside the years -9999 to 9999.
    #[must_use]
    pub fn from_micros(micros: i64) -> Option<Self> {
        Timestamp::from_microsecond(micros).ok().map(Self)
    }

    /// Microseconds since 1970 UTC.
    #[must_use]
    pub fn micros(self) -> i64 {
        self.0.as_microsecond()
    }
}

impl std::fmt::Display for Time {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
