//! What changed between two reports on a live input.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::mask;
use crate::report::{Finding, Problem, Report, Severity, State};

/// News from a live input. `info` findings are never news.
///
/// As JSON it is the finding or problem with a `type`: `appeared`, `changed`, `recovered`, `withdrawn`, `accepted`
/// or `problem`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Update {
    /// A fault has begun or begun again, a lead has become an alarm, or an acceptance no longer holds.
    Appeared(Finding),
    /// Its wording, severity, confidence or cause is different. Counts and times alone are no change.
    Changed(Finding),
    /// It has ended.
    Recovered(Finding),
    /// Later evidence shows that it was no fault.
    Withdrawn(Finding),
    /// It has appeared, and the user has accepted it.
    Accepted(Finding),
    /// An input or a plugin has failed.
    Problem(Problem),
}

impl Update {
    /// One line of JSON, without its newline, in which nothing can act on a terminal.
    #[must_use]
    pub fn to_json(&self) -> String {
        // Only a map with keys that are not strings can fail, and there is none.
        mask::printable_json(serde_json::to_string(self).unwrap_or_default())
    }
}

/// What has been told so far.
#[derive(Default)]
pub(super) struct Told {
    findings: BTreeMap<String, Finding>,
    problems: BTreeSet<Problem>,
}

fn differs(a: &Finding, b: &Finding) -> bool {
    let words = |finding: &Finding| {
        finding
            .title
            .split(' ')
            .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
            .collect::<String>()
    };
    (a.severity, a.confidence, &a.caused_by) != (b.severity, b.confidence, &b.caused_by)
        || words(a) != words(b)
}

/// The news in a finding, given how it stood `before`.
fn turn(before: Option<Finding>, now: &Finding) -> Option<fn(Finding) -> Update> {
    let is_new = before.is_none();
    let was_accepted = before.as_ref().is_some_and(|it| it.accepted.is_some());
    if now.accepted.is_some() {
        return (!was_accepted).then_some(Update::Accepted);
    }
    match (
        before.filter(|before| before.state == State::Ongoing),
        now.state,
    ) {
        (Some(_), State::Recovered) => Some(Update::Recovered),
        (None, State::Recovered) if is_new && now.is_claimed() => Some(Update::Recovered),
        (None, State::Recovered) => None,
        (Some(_), State::Ongoing) if now.severity == Severity::Info => Some(Update::Withdrawn),
        (None, State::Ongoing) if now.severity == Severity::Info => None,
        (Some(before), State::Ongoing)
            if !was_accepted && (before.is_claimed() || !now.is_claimed()) =>
        {
            differs(&before, now).then_some(Update::Changed)
        }
        (_, State::Ongoing) => Some(Update::Appeared),
    }
}

impl Told {
    pub(super) fn news(&mut self, report: &Report) -> Vec<Update> {
        let mut earlier = std::mem::take(&mut self.findings);
        let mut turns = Vec::new();
        for finding in &report.findings {
            turns.extend(
                turn(earlier.remove(&finding.id), finding).map(|update| update(finding.clone())),
            );
            if finding.severity > Severity::Info {
                self.findings.insert(finding.id.clone(), finding.clone());
            }
        }
        let problems = report
            .problems
            .iter()
            .filter(|problem| self.problems.insert((*problem).clone()))
            .cloned();
        // These come first, so that a finding which takes the place of another has the last word.
        let gone = earlier
            .into_values()
            .filter(|finding| finding.state == State::Ongoing);
        problems
            .map(Update::Problem)
            .chain(gone.map(Update::Withdrawn))
            .chain(turns)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Confidence;

    #[test]
    fn each_turn_of_a_fault_is_told_once() {
        let mut told = Told::default();
        let mut tell = |fault: Option<(&str, State)>| {
            let (severity, confidence) = (Severity::Error, Confidence::Confirmed);
            let findings = fault.map(|(title, state)| Finding {
                title: title.into(),
                state,
                severity,
                confidence,
                ..Finding::default()
            });
            let news = told.news(&Report {
                findings: findings.into_iter().collect(),
                ..Report::default()
            });
            news.iter()
                .map(|update| {
                    serde_json::to_value(update).unwrap()["type"]
                        .as_str()
                        .unwrap()
                        .to_owned()
                })
                .collect::<String>()
        };
        assert_eq!(tell(Some(("down 2 times", State::Ongoing))), "appeared");
        assert_eq!(tell(Some(("down 9 times", State::Ongoing))), "");
        assert_eq!(tell(Some(("gone 9 times", State::Ongoing))), "changed");
        assert_eq!(tell(Some(("gone 9 times", State::Recovered))), "recovered");
        assert_eq!(tell(Some(("gone 9 times", State::Recovered))), "");
        assert_eq!(tell(Some(("gone 10 times", State::Ongoing))), "appeared");
        assert_eq!(tell(None), "withdrawn");
    }

    #[test]
    fn a_lead_that_is_proven_appears_as_an_alarm() {
        let finding = |confidence| Finding {
            severity: Severity::Error,
            confidence,
            ..Finding::default()
        };
        let news = |before, now| {
            turn(Some(finding(before)), &finding(now)).map(|update| update(finding(now)))
        };
        assert!(matches!(
            news(Confidence::Possible, Confidence::Likely),
            Some(Update::Appeared(_))
        ));
        assert!(matches!(
            news(Confidence::Likely, Confidence::Confirmed),
            Some(Update::Changed(_))
        ));
        assert!(matches!(
            news(Confidence::Likely, Confidence::Possible),
            Some(Update::Changed(_))
        ));
    }
}
