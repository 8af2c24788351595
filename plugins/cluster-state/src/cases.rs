//! From subjects to findings: which are alarms and which are history, and how many fit in a report.

use std::time::Duration;

use whydown_sdk::prelude::*;

use crate::roster::{Basis, Roster, Subject};
use crate::text::Client;

const QUOTES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Alarm,
    /// Still so, but also what a starting cluster looks like.
    Lead,
    /// Over, but worth knowing.
    Recovered,
    /// Over, and no worse than any install or restart.
    History,
}

impl Standing {
    pub(crate) fn is_over(self) -> bool {
        matches!(self, Self::Recovered | Self::History)
    }

    /// The present or the past form of a phrase.
    pub(crate) fn tense<'a>(self, present: &'a str, past: &'a str) -> &'a str {
        if self.is_over() { past } else { present }
    }

    fn key(self) -> &'static str {
        ["ongoing", "lead", "recovered", "history"][self as usize]
    }
}

/// How one rule judges and words its subjects.
pub(crate) trait Judge {
    type Facts: Default;
    const RULE: Rule;
    /// What the rule is about, in the plural, and what is missing when there are none.
    const SUBJECTS: &str;
    const NO_EVIDENCE: &str;

    fn roster(&self) -> &Roster<Self::Facts>;

    /// The standing of a subject that was in trouble at some time.
    fn standing(&self, subject: &Subject<Self::Facts>, end: Option<Time>) -> Option<Standing>;

    /// Divides the subjects of one standing into findings, the most important first.
    fn groups<'a>(
        &self,
        subjects: Vec<&'a Subject<Self::Facts>>,
        _: Standing,
    ) -> Vec<Vec<&'a Subject<Self::Facts>>> {
        vec![subjects]
    }

    /// Gives a group's finding its title, detail and subjects.
    fn word(
        &self,
        finding: Finding,
        group: &[&Subject<Self::Facts>],
        standing: Standing,
    ) -> Finding;
}

impl<T> Roster<T> {
    /// The usual standing: an alarm while the last word is bad, unless that was a line which has fallen silent.
    pub(crate) fn standing(
        &self,
        subject: &Subject<T>,
        end: Option<Time>,
        silence: Duration,
        is_notable: bool,
    ) -> Option<Standing> {
        let now = subject.now.as_ref().filter(|_| !subject.bad.is_empty())?;
        let is_deleted = self.has_list && !subject.is_listed;
        let can_fall_silent =
            now.basis == Basis::Repeats || (is_deleted && now.basis == Basis::Changed);
        let is_silent =
            can_fall_silent && subject.bad.state_after(end, silence) == State::Recovered;
        Some(match now.is_bad && !is_silent {
            true => Standing::Alarm,
            false if (is_notable && !is_deleted) || subject.shown.is_some() => Standing::Recovered,
            false => Standing::History,
        })
    }
}

fn base_finding<T>(
    rule: &Rule,
    group: &[&Subject<T>],
    standing: Standing,
    end: Option<Time>,
) -> Finding {
    let mut finding = Finding::new(rule).key(standing.key());
    let mut tally = Tally::default();
    group.iter().for_each(|subject| tally.merge(&subject.bad));
    finding.count = tally.count().max(1);
    finding.periods.extend(tally.periods());
    let holds = |subject: &&Subject<T>| {
        subject
            .now
            .as_ref()
            .is_some_and(|now| now.basis > Basis::Repeats)
    };
    if let (Some(last), Some(end)) = (finding.periods.last_mut(), end)
        && !standing.is_over()
        && group.iter().any(holds)
    {
        last.last = last.last.max(end);
    }
    let best = group
        .iter()
        .filter_map(|subject| subject.shown.as_ref().or(subject.logged.as_ref()));
    let second = group
        .iter()
        .filter_map(|subject| subject.shown.as_ref().and(subject.logged.as_ref()));
    let mended = group[0]
        .now
        .as_ref()
        .filter(|now| !now.is_bad && standing.is_over())
        .and_then(|now| now.proof.as_ref());
    for proof in best.chain(second) {
        // A table row is the proof of two conditions.
        let is_repeat = |known: &Proof| known.event() == proof.event();
        if finding.evidence.len() < QUOTES && !finding.evidence.iter().any(is_repeat) {
            finding.evidence.push(proof.clone());
        }
    }
    finding
        .evidence
        .extend(mended.map(|proof| proof.clone().note("healthy again")));
    match standing {
        Standing::Alarm => finding,
        Standing::Lead => finding
            .confidence(Confidence::Possible)
            .severity(Severity::Warning),
        Standing::Recovered => finding.state(State::Recovered).severity(Severity::Warning),
        Standing::History => finding.state(State::Recovered).severity(Severity::Info),
    }
}

pub(crate) fn conclude<J: Judge>(judge: &J, client: Client, out: &mut Conclusion) {
    let (roster, end) = (judge.roster(), out.end());
    let mut cases: Vec<_> = roster
        .subjects()
        .filter_map(|subject| Some((subject, judge.standing(subject, end)?)))
        .collect();
    // A fragment without a name is taken to be about a subject that the rest of the evidence names.
    let has_named_alarm = cases
        .iter()
        .any(|(subject, standing)| !subject.name.is_empty() && *standing == Standing::Alarm);
    let fragment = cases
        .iter()
        .find(|(subject, _)| has_named_alarm && subject.name.is_empty())
        .map(|(subject, _)| *subject);
    cases.retain(|(subject, _)| !subject.name.is_empty() || !(has_named_alarm || roster.has_list));

    if let Some(reason) = roster.left_out(J::SUBJECTS) {
        out.incomplete(reason);
    }
    let (mut is_reported, mut forgotten) = (false, roster.forgotten);
    for standing in [
        Standing::Alarm,
        Standing::Lead,
        Standing::Recovered,
        Standing::History,
    ] {
        let subjects: Vec<_> = cases
            .iter()
            .filter(|case| case.1 == standing)
            .map(|case| case.0)
            .collect();
        let is_only_one = subjects.len() == 1;
        for group in judge
            .groups(subjects, standing)
            .iter()
            .filter(|group| !group.is_empty())
        {
            let mut finding = judge.word(
                base_finding(&J::RULE, group, standing, end),
                group,
                standing,
            );
            if let Some(fragment) = fragment.filter(|_| is_only_one && standing == Standing::Alarm)
            {
                let quote = fragment.shown.as_ref().or(fragment.logged.as_ref());
                finding
                    .evidence
                    .extend(quote.map(|proof| proof.clone().note("names none; probably the same")));
            }
            if standing.is_over() && forgotten > 0 {
                finding.detail += &format!(" Another {forgotten} recovered earlier.");
                forgotten = 0;
            }
            is_reported |= standing != Standing::History;
            out.report(client.word(finding));
        }
    }
    if !is_reported {
        let mut listed = roster.subjects().filter(|subject| subject.is_listed);
        match listed.next() {
            Some(first) => {
                let proof = first.now.as_ref().and_then(|now| now.proof.as_ref());
                out.ruled_out(
                    &J::RULE,
                    ["none of the listed ", J::SUBJECTS, " shows it"].concat(),
                    proof,
                );
            }
            None => out.no_evidence(&J::RULE, J::NO_EVIDENCE),
        }
    }
}
