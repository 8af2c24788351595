//! What an index keeps of one report.

use std::ffi::OsStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::names;
use crate::RenderOptions;
use crate::mask::sanitize;
use crate::report::{Confidence, Finding, Period, Report, Severity, Time, Verdict};

/// All but what RFC 3986 leaves unreserved, so that a name cannot become a scheme, a folder or a query.
const ENCODED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

const UNRECOGNISED: &str = "none of this is a known log, object or metric";

/// One row of a [`CaseIndex`](super::CaseIndex). Its text is safe to print, and it is small enough to send from the
/// machine that analyzed the case to the one that writes the index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Case {
    /// As it was given.
    pub name: String,
    /// How it came out.
    pub status: CaseStatus,
    /// The report's verdict.
    pub verdict: Verdict,
    /// That of the worst alarm.
    pub severity: Option<Severity>,
    /// The first ongoing root cause's rule.
    pub rule: Option<String>,
    /// That cause's title, or why the case is incomplete or unreadable, or an inconclusive case's first lead.
    pub title: String,
    /// That cause's confidence.
    pub confidence: Option<Confidence>,
    /// How many alarms the report has.
    pub alarms: usize,
    /// Whether all the evidence was analyzed.
    pub complete: bool,
    /// How many rules the user turned off.
    pub skipped: usize,
    /// How many findings the user has accepted.
    pub accepted: usize,
    /// When the evidence ends. If it is undated, a folder of reports gives the time at which the report was saved.
    pub date: Option<Time>,
    /// The time that the evidence covers.
    pub period: Option<Period>,
    /// The cluster's name.
    pub cluster: Option<String>,
    /// The cluster's id.
    pub cluster_id: Option<String>,
    /// Such as `OpenShift` or `k3s`.
    pub distribution: Option<String>,
    /// Of the distribution, or else of Kubernetes.
    pub version: Option<String>,
    /// The link to its page.
    pub html: String,
    /// The link to its JSON.
    pub json: String,
}

/// How a [`Case`] came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CaseStatus {
    /// It has an ongoing root cause.
    Diagnosed,
    /// It has only symptoms.
    Undetermined,
    /// It has no alarm, but not all of it was analyzed.
    Incomplete,
    /// None of it could be read.
    Unreadable,
    /// It has no alarm and was read whole, but a lead stands, or nothing in it was recognised.
    Inconclusive,
    /// Its verdict is [`Verdict::Clear`].
    Healthy,
}

impl Case {
    /// The row of a report that is saved as `<name>.html` and `<name>.json`, beside the index.
    #[must_use]
    pub fn new(name: &str, report: &Report) -> Self {
        let mut causes = report.roots().chain(&report.findings);
        // As in the report, an accepted finding is the cause of the alarms that it explains.
        let is_cause = |it: &&Finding| {
            it.is_alarm() || (it.accepted.is_some() && report.root_causes.contains(&it.id))
        };
        let root = causes
            .find(is_cause)
            .filter(|_| report.verdict() == Verdict::Fault);
        let (status, title) = outcome(report, root);
        let cluster = &report.cluster;
        Self {
            name: sanitize(name),
            status,
            verdict: report.verdict(),
            severity: report.alarms().map(|alarm| alarm.severity).max(),
            rule: root.map(|root| sanitize(&root.rule)),
            title: sanitize(title),
            confidence: root.map(|root| root.confidence),
            alarms: report.alarms().count(),
            complete: !report.is_incomplete(),
            skipped: report.skipped.len(),
            accepted: report
                .findings
                .iter()
                .filter(|it| it.accepted.is_some())
                .count(),
            date: report.period.map(|period| period.last),
            period: report.period,
            cluster: cluster.name.as_deref().map(sanitize),
            cluster_id: cluster.id.as_deref().map(sanitize),
            distribution: cluster.distribution.as_deref().map(sanitize),
            version: cluster.version.as_deref().map(sanitize),
            html: link(&format!("{name}.html")),
            json: link(&format!("{name}.json")),
        }
    }

    /// The name under which `whydown watch` files the evidence of this file name. It is that name, unless that holds
    /// a secret, is too long or would take the index's.
    ///
    /// A secret gives way to a digest. `salt` keeps those who see that from trying out passwords against it, so make
    /// it random, and keep it for as long as names are to stay the same.
    #[must_use]
    pub fn name_for(file_name: &OsStr, salt: &str) -> String {
        names::of_entry(file_name, salt)
    }

    /// Renders a page that names this case, and links to the `index.html` beside it.
    #[must_use]
    pub fn render_options(&self) -> RenderOptions {
        RenderOptions {
            name: Some(self.name.clone()),
            index: Some(format!("{}.html", names::INDEX)),
            ..RenderOptions::default()
        }
    }

    /// Gives a case of undated evidence the time of its report's file.
    pub(super) fn or_dated_by(mut self, file: &std::path::Path) -> Self {
        let saved = || {
            let modified = std::fs::metadata(file).ok()?.modified().ok()?;
            let seconds = jiff::Timestamp::try_from(modified).ok()?.as_second();
            jiff::Timestamp::from_second(seconds).ok().map(Time)
        };
        self.date = self.date.or_else(saved);
        self
    }
}

/// The link to a file or folder of this name.
pub(super) fn link(name: &str) -> String {
    utf8_percent_encode(name, ENCODED_IN_LINKS).to_string()
}

/// The status, and the title that goes with it.
fn outcome<'a>(report: &'a Report, root: Option<&'a Finding>) -> (CaseStatus, &'a str) {
    let problem = report.problems.first().map_or("", |it| &it.message);
    match root {
        Some(root) if root.symptom_only => (CaseStatus::Undetermined, &root.title),
        Some(root) => (CaseStatus::Diagnosed, &root.title),
        None if report.verdict() == Verdict::Clear => (CaseStatus::Healthy, ""),
        None if !report.is_incomplete() => {
            let lead = report.findings.iter().find(|it| it.is_open_lead());
            let title = lead.map_or(UNRECOGNISED, |lead| &lead.title);
            (CaseStatus::Inconclusive, title)
        }
        None if report.sources.is_empty() => (CaseStatus::Unreadable, problem),
        None => (CaseStatus::Incomplete, problem),
    }
}
