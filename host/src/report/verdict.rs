//! The one word that a report comes to.

use serde::{Deserialize, Serialize};

use super::{PluginStatus, Report, Source};

/// Whether the cluster is broken. Only [`Clear`](Self::Clear) is green.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// There is an alarm.
    Fault,
    /// There is no alarm, but evidence was not read, nothing in it was recognised, or a lead stands.
    Inconclusive,
    /// Neither.
    Clear,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Fault => "fault",
            Self::Inconclusive => "inconclusive",
            Self::Clear => "clear",
        })
    }
}

/// Why the lack of an alarm does not show that all is well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    Incomplete,
    OpenLead,
    NothingRecognised,
}

impl Report {
    /// What the report comes to. It follows from the rest, so a report of an earlier release has one too.
    #[must_use]
    pub fn verdict(&self) -> Verdict {
        if self.alarms().next().is_some() {
            Verdict::Fault
        } else if self.doubt().is_some() {
            Verdict::Inconclusive
        } else {
            Verdict::Clear
        }
    }

    /// The weightiest reason not to call it clear, whatever its alarms.
    pub(crate) fn doubt(&self) -> Option<Doubt> {
        if self.is_incomplete() {
            Some(Doubt::Incomplete)
        } else if self.findings.iter().any(|finding| finding.is_open_lead()) {
            Some(Doubt::OpenLead)
        } else {
            self.recognised_nothing()
                .then_some(Doubt::NothingRecognised)
        }
    }

    /// A saved report may have been edited, so each sign of it counts.
    pub(crate) fn is_incomplete(&self) -> bool {
        let mut plugins = self.plugins.iter();
        !self.complete
            || !self.problems.is_empty()
            || plugins.any(|plugin| plugin.status == PluginStatus::Failed)
    }

    /// A failed `oc logs` that was piped in must not read like a healthy cluster.
    fn recognised_nothing(&self) -> bool {
        self.findings.is_empty()
            && self.sources.iter().all(Source::is_prose)
            && self.plugins.iter().all(|plugin| plugin.events == 0)
    }
}

impl Source {
    /// Whether anyone may have written it: a date at the start of a line does not make a log.
    fn is_prose(&self) -> bool {
        matches!(self.format.as_str(), "text" | "timestamp" | "empty")
    }
}
