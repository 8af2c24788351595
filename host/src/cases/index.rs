//! An index of many reports, grouped by what went wrong.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::mask::sanitize;
use crate::render;
use crate::report::{Confidence, Period, Report, SCHEMA, Verdict};

/// All but what RFC 3986 leaves unreserved, so that a name cannot become a scheme, a folder or a query.
const ENCODED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

const UNRECOGNISED: &str = "none of this is a known log, object or metric";

/// Lists cases, and groups them by their first ongoing root cause: "14 hit this, 3 hit that".
///
/// It keeps a few lines of each report, and links to `<name>.html` and `<name>.json` beside itself.
///
/// ```
/// use whydown::{Analyzer, CaseIndex, CaseStatus, Input};
///
/// let report = Analyzer::new()?.analyze([Input::text("ci.log", "etcdserver: request timed out")])?;
/// let mut index = CaseIndex::default();
/// assert_eq!(index.insert("run 7", &report).status, CaseStatus::Undetermined);
/// assert!(index.to_html().contains("run%207.html"));
/// # Ok::<(), whydown::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CaseIndex {
    cases: BTreeMap<String, Case>,
}

/// What the index keeps of one report. Its text is safe to print.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Case {
    /// As it was given.
    pub name: String,
    /// How it came out.
    pub status: CaseStatus,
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
    /// The time that the evidence covers.
    pub period: Option<Period>,
    /// The link to its page.
    pub html: String,
    /// The link to its JSON.
    pub json: String,
}

/// How a [`Case`] came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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

#[derive(Serialize)]
struct Group<'a, Member> {
    status: CaseStatus,
    rule: Option<&'a str>,
    count: usize,
    cases: Vec<Member>,
}

impl CaseIndex {
    /// Adds a case, or replaces the one of that name.
    pub fn insert(&mut self, name: &str, report: &Report) -> &Case {
        let mut causes = report.roots().chain(&report.findings);
        let root = causes.find(|finding| finding.is_alarm());
        let complete = !report.is_incomplete();
        let problem = report
            .problems
            .first()
            .map_or("", |problem| &problem.message);
        let (status, title) = match root {
            Some(root) if root.symptom_only => (CaseStatus::Undetermined, root.title.as_str()),
            Some(root) => (CaseStatus::Diagnosed, root.title.as_str()),
            None if report.verdict() == Verdict::Clear => (CaseStatus::Healthy, ""),
            None if complete => {
                let lead = report.findings.iter().find(|it| it.is_open_lead());
                (
                    CaseStatus::Inconclusive,
                    lead.map_or(UNRECOGNISED, |lead| &lead.title),
                )
            }
            None if report.sources.is_empty() => (CaseStatus::Unreadable, problem),
            None => (CaseStatus::Incomplete, problem),
        };
        let link = |extension| {
            format!(
                "{}.{extension}",
                utf8_percent_encode(name, ENCODED_IN_LINKS)
            )
        };
        let case = Case {
            name: sanitize(name),
            status,
            title: sanitize(title),
            rule: root.map(|root| sanitize(&root.rule)),
            confidence: root.map(|root| root.confidence),
            alarms: report.alarms().count(),
            complete,
            skipped: report.skipped.len(),
            period: report.period,
            html: link("html"),
            json: link("json"),
        };
        self.cases.insert(name.to_owned(), case);
        &self.cases[name]
    }

    pub(super) fn get(&self, name: &str) -> Option<&Case> {
        self.cases.get(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.cases.keys().map(String::as_str)
    }

    /// Forgets a case. An unknown name is ignored.
    pub fn remove(&mut self, name: &str) {
        self.cases.remove(name);
    }

    /// A JSON object with the `groups`, which name their cases, and the `cases` in order of name.
    #[must_use]
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Document<'a> {
            schema: u32,
            groups: Vec<Group<'a, &'a str>>,
            cases: Vec<&'a Case>,
        }
        let groups = self.groups(|case| case.name.as_str());
        render::json_document(&Document {
            schema: SCHEMA,
            groups,
            cases: self.cases.values().collect(),
        })
    }

    /// One self-contained page, in the look of the HTML report.
    #[must_use]
    pub fn to_html(&self) -> String {
        render::index_page(self.groups(|case| case), self.cases.len())
    }

    /// Faults first, and the commonest of them first.
    fn groups<'a, Member>(&'a self, member: fn(&'a Case) -> Member) -> Vec<Group<'a, Member>> {
        let mut members = BTreeMap::<_, Vec<Member>>::new();
        for case in self.cases.values() {
            let key = (case.status, case.rule.as_deref());
            members.entry(key).or_default().push(member(case));
        }
        let mut groups = Vec::from_iter(members.into_iter().map(|((status, rule), cases)| Group {
            status,
            rule,
            count: cases.len(),
            cases,
        }));
        groups.sort_by_key(|group| (group.status, std::cmp::Reverse(group.count)));
        groups
    }
}
