//! Compares two reports: what is new, what is gone, and what is still there.

mod doubts;
mod matching;

use serde::Serialize;

use crate::report::{Cluster, Doubt, Finding, Period, Report, SCHEMA, State, Verdict};

/// What changed between two reports. It lists only findings that stand: alarms, open leads and accepted findings.
///
/// ```
/// use whydown::report::Diff;
/// use whydown::{Analyzer, Input};
///
/// let analyzer = Analyzer::new()?;
/// let of = |line: &str| analyzer.analyze([Input::text("etcd.log", format!("2024-03-08T10:00:00Z {line}\n"))]);
/// let diff = Diff::between(&of("INFO started")?, &of("ERROR etcdserver: mvcc: database space exceeded")?);
/// assert!(diff.gone.is_empty() && diff.new_alarms().count() > 0);
/// # Ok::<(), whydown::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The version of this format, and of the findings in it.
    pub schema: u32,
    /// What the earlier report does not have, and alarms that were none or milder in it. As the later report has them.
    pub new: Vec<Finding>,
    /// What the later report does not have, or has as ended. As the earlier report has them.
    pub gone: Vec<Gone>,
    /// What both have, as the later report has it.
    pub persisting: Vec<Finding>,
    /// Why the comparison may mislead, such as that the reports are of different clusters.
    pub warnings: Vec<String>,
    /// The earlier report.
    pub before: Side,
    /// The later report.
    pub after: Side,
}

/// A finding that no longer stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gone {
    /// In JSON, its keys stand beside `unverified`.
    #[serde(flatten)]
    pub finding: Finding,
    /// Why the later report might not show it even if it went on.
    pub unverified: Option<String>,
}

/// One of the two reports, in short.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Side {
    /// What it comes to.
    pub verdict: Verdict,
    /// False if part of its evidence was not analyzed, or none of it was recognised.
    pub complete: bool,
    /// Which cluster it is of.
    pub cluster: Cluster,
    /// The time that its evidence covers.
    pub period: Option<Period>,
}

impl Side {
    fn of(report: &Report) -> Self {
        Self {
            verdict: report.verdict(),
            complete: matches!(report.doubt(), None | Some(Doubt::OpenLead)),
            cluster: report.cluster.clone(),
            period: report.period,
        }
    }
}

fn stands(finding: &&Finding) -> bool {
    let is_accepted = finding.accepted.is_some() && finding.state == State::Ongoing;
    finding.is_alarm() || finding.is_open_lead() || is_accepted
}

impl Diff {
    /// Compares the reports on two collections, whose paths and pod names may differ.
    #[must_use]
    pub fn between(before: &Report, after: &Report) -> Self {
        let earlier = Vec::from_iter(before.findings.iter().filter(stands));
        let later = Vec::from_iter(after.findings.iter().filter(stands));
        let (mut is_carried_on, mut is_known) =
            (vec![false; earlier.len()], vec![false; later.len()]);
        for (was, is) in matching::pairs(&earlier, &later) {
            // What has become an alarm, or a graver one, is new, and yet it is not gone.
            is_carried_on[was] = true;
            let was_as_grave =
                earlier[was].is_alarm() && earlier[was].severity >= later[is].severity;
            is_known[is] |= was_as_grave || !later[is].is_alarm();
        }
        let with = |findings: &[&Finding], marks: &[bool], wanted: bool| -> Vec<Finding> {
            let marked = findings
                .iter()
                .zip(marks)
                .filter(|(_, mark)| **mark == wanted);
            marked.map(|(finding, _)| (*finding).clone()).collect()
        };
        let gone = with(&earlier, &is_carried_on, false)
            .into_iter()
            .map(|finding| Gone {
                unverified: doubts::about(&finding, before, after),
                finding,
            });
        Self {
            schema: SCHEMA,
            new: with(&later, &is_known, false),
            gone: gone.collect(),
            persisting: with(&later, &is_known, true),
            warnings: doubts::warnings(before, after),
            before: Side::of(before),
            after: Side::of(after),
        }
    }

    /// The alarms among the [`new`](Self::new) findings.
    pub fn new_alarms(&self) -> impl Iterator<Item = &Finding> {
        self.new.iter().filter(|finding| finding.is_alarm())
    }
}
