//! What loaded plugins say about themselves.

use std::path::PathBuf;

use serde::Serialize;

use crate::chain::Step;
use crate::report::Reach;

/// A plugin that is ready to run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PluginInfo {
    /// Its name, with which its rules' ids begin.
    pub name: String,
    /// Its own version.
    pub version: String,
    /// What it diagnoses.
    pub summary: String,
    /// The file that it was loaded from; `None` if it is built in.
    pub path: Option<PathBuf>,
    /// The SHA-256 of that file, in hex.
    pub sha256: String,
    /// What can be set.
    pub settings: Vec<SettingInfo>,
    /// The faults that it can report.
    pub rules: Vec<RuleInfo>,
    /// The text that it looks for in logs, sorted, each once.
    pub literals: Vec<String>,
    /// What it does that is allowed but costly, such as reading every line.
    pub warnings: Vec<String>,
}

/// One setting of a plugin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SettingInfo {
    /// Its key.
    pub name: String,
    /// What it does.
    pub summary: String,
    /// Its value unless set.
    pub default: String,
}

/// A kind of fault. In its prose, commands stand between backticks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleInfo {
    /// Such as `etcd-election/quorum-lost`.
    pub id: String,
    /// One line that names the fault.
    pub title: String,
    /// What the fault is, and when the rule claims it.
    pub meaning: String,
    /// What else looks like it.
    pub look_alikes: String,
    /// What to do.
    pub next_steps: Vec<String>,
    /// The evidence that decides it, and how to get it.
    pub collect: String,
    /// The rules that it says it can cause.
    pub explains: Vec<String>,
    /// The rules that it says can cause it.
    pub explained_by: Vec<String>,
    /// Never a cause in itself.
    pub symptom_only: bool,
    /// How far its harm goes, if it says.
    pub reach: Option<Reach>,
    /// The ids of the facts to which its findings yield.
    pub ended_by: Vec<String>,
    /// Whether it gives way to any other rule that quotes the same message.
    pub fallback: bool,
    /// Whether it is among the first to suspect.
    pub common: bool,
    /// The program that it is a fault of.
    pub component: Option<String>,
    /// The distributions on which alone it can occur. With none, it can on all.
    pub distributions: Vec<String>,
    /// Where its wording and meaning come from.
    pub sources: Vec<String>,
    /// `next_steps`, before their distributions were put into words.
    #[serde(skip)]
    pub(crate) steps: Vec<Step>,
    /// Evidence that must fire it, and near misses that must not. These are not masked, and so not serialized.
    #[serde(skip)]
    pub examples: Vec<Example>,
}

/// Evidence, and what a rule makes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// As a user would paste it.
    pub input: String,
    /// What must become of the rule.
    pub expect: Expectation,
}

/// What must become of a rule, given an [`Example`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expectation {
    /// Claimed and ongoing.
    Alarm,
    /// Claimed, and recovered.
    Recovered,
    /// Reported, but not claimed.
    Lead,
    /// Not claimed.
    Quiet,
}

impl Expectation {
    /// The strongest that a report makes of a rule. [`Quiet`](Self::Quiet) if it has no finding.
    #[must_use]
    pub fn of(rule: &str, report: &crate::report::Report) -> Self {
        let findings = || {
            report
                .findings
                .iter()
                .filter(|finding| finding.rule == rule)
        };
        if findings().any(crate::report::Finding::is_alarm) {
            Self::Alarm
        } else if findings().any(crate::report::Finding::is_claimed) {
            Self::Recovered
        } else if findings().next().is_some() {
            Self::Lead
        } else {
            Self::Quiet
        }
    }

    /// Whether that outcome meets this expectation. A lead is quiet enough.
    #[must_use]
    pub fn is_met_by(self, outcome: Self) -> bool {
        self == outcome || (self, outcome) == (Self::Quiet, Self::Lead)
    }
}

/// A plugin file that could not be loaded. Every report names it as a problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LoadFailure {
    /// The file's name without its extension.
    pub name: String,
    /// The file; `None` if it is built in.
    pub path: Option<PathBuf>,
    /// What is wrong, and how to mend it.
    pub cause: String,
}

impl std::fmt::Display for LoadFailure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "plugin {} was not loaded: {}",
            self.name, self.cause
        )
    }
}

/// One line of a plugin's trace: an event that it was sent, or something that it logged. Secrets are masked.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Trace<'a> {
    /// The plugin's name.
    pub plugin: &'a str,
    /// The line.
    pub message: &'a str,
}
