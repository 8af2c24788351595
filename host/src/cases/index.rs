//! An index of many reports: a work queue for people, and the same as JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Instant;

use serde::Serialize;

use super::{Case, CaseStatus};
use crate::report::{Report, SCHEMA};
use crate::{Error, OutputFile, render};

/// Lists cases, and groups them by their first ongoing root cause: "14 hit this, 3 hit that".
///
/// It does no I/O, so a program can keep the files of `whydown watch` in storage of its own.
///
/// ```
/// use whydown::{Analyzer, Case, CaseIndex, CaseStatus, Format, Input};
///
/// let report = Analyzer::new()?.analyze([Input::text("ci.log", "etcdserver: request timed out")])?;
/// let case = Case::new("run 7", &report);
/// assert_eq!(case.status, CaseStatus::Undetermined);
/// let page = report.render(Format::Html, &case.render_options());
/// assert!(page.contains("index.html"));
///
/// let index = CaseIndex::from_iter([case]);
/// assert!(index.to_html().contains("run%207.html"));
/// # Ok::<(), whydown::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CaseIndex {
    cases: BTreeMap<String, Case>,
    /// The names of saved reports that could not be read, so that a reader knows of the gap.
    pub(super) damaged: Vec<String>,
}

/// The cases of one status and rule.
struct Group<'a> {
    status: CaseStatus,
    rule: Option<&'a str>,
    cases: Vec<&'a Case>,
}

/// A later case replaces an earlier one of the same name.
impl FromIterator<Case> for CaseIndex {
    fn from_iter<Cases: IntoIterator<Item = Case>>(cases: Cases) -> Self {
        let named = cases.into_iter().map(|case| (case.name.clone(), case));
        Self {
            cases: named.collect(),
            damaged: Vec::new(),
        }
    }
}

impl CaseIndex {
    /// Adds a case, or replaces the one of that name.
    pub fn insert(&mut self, name: &str, report: &Report) -> &Case {
        self.put(name, Case::new(name, report))
    }

    pub(super) fn put(&mut self, name: &str, case: Case) -> &Case {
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
        struct Names<'a> {
            status: CaseStatus,
            rule: Option<&'a str>,
            count: usize,
            cases: Vec<&'a str>,
        }
        #[derive(Serialize)]
        struct Document<'a> {
            schema: u32,
            groups: Vec<Names<'a>>,
            cases: Vec<&'a Case>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            damaged: &'a Vec<String>,
        }
        let groups = self.groups().into_iter().map(|group| Names {
            status: group.status,
            rule: group.rule,
            count: group.cases.len(),
            cases: group.cases.iter().map(|it| it.name.as_str()).collect(),
        });
        render::json_document(&Document {
            schema: SCHEMA,
            groups: groups.collect(),
            cases: self.cases.values().collect(),
            damaged: &self.damaged,
        })
    }

    /// One self-contained page, in the look of the HTML report: the newest case first, with search, sorting and
    /// filters.
    #[must_use]
    pub fn to_html(&self) -> String {
        #[derive(Serialize)]
        struct Queue<'a> {
            cases: Vec<&'a Case>,
            causes: Vec<Cause<'a>>,
            damaged: &'a [String],
        }
        let mut cases = Vec::from_iter(self.cases.values());
        cases.sort_by_key(|case| Reverse(case.date));
        let mut causes = Vec::from_iter(self.groups().iter().filter_map(Cause::of));
        causes.sort_by_key(|cause| Reverse(cause.count));
        render::index_page(Queue {
            cases,
            causes,
            damaged: &self.damaged,
        })
    }

    /// To `index.html` and `index.json`, in that order.
    pub(super) fn write_to(&self, [html, json]: &[OutputFile; 2]) -> Result<(), Error> {
        let began = Instant::now();
        html.write(&self.to_html())?;
        json.write(&self.to_json())?;
        tracing::debug!(
            cases = self.cases.len(),
            millis = began.elapsed().as_millis(),
            "wrote the index"
        );
        Ok(())
    }

    /// Faults first, and the commonest of them first.
    fn groups(&self) -> Vec<Group<'_>> {
        let mut members = BTreeMap::<_, Vec<&Case>>::new();
        for case in self.cases.values() {
            let key = (case.status, case.rule.as_deref());
            members.entry(key).or_default().push(case);
        }
        let groups = members.into_iter().map(|((status, rule), cases)| Group {
            status,
            rule,
            cases,
        });
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|group| (group.status, Reverse(group.cases.len())));
        groups
    }
}

/// The cases of one rule. A report has no title of the rule's own, so one of them stands for all.
#[derive(Serialize)]
struct Cause<'a> {
    /// The worst of those that have the commonest title.
    example: &'a Case,
    count: usize,
    titles_differ: bool,
}

impl<'a> Cause<'a> {
    fn of(group: &Group<'a>) -> Option<Self> {
        group.rule?;
        let mut uses = BTreeMap::<&str, usize>::new();
        for case in &group.cases {
            *uses.entry(&case.title).or_default() += 1;
        }
        let cases = group.cases.iter().copied();
        Some(Self {
            example: cases.max_by_key(|it| (uses[it.title.as_str()], it.severity, it.date))?,
            count: group.cases.len(),
            titles_differ: uses.len() > 1,
        })
    }
}
