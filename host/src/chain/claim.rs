//! What plugins concluded, checked and masked, before it is joined.

use std::collections::{BTreeMap, BTreeSet};

use super::survey::Survey;
use crate::report::{
    Acceptance, Confidence, Evidence, Measurement, Reach, Series, Severity, State,
};
use crate::time::{Interval, Micros};

/// What a finding or a fact is about: names, by their kind.
pub(crate) type Subjects = BTreeMap<String, String>;

/// A next step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) text: String,
    /// Those that it fits. With none, it fits all.
    pub(crate) distributions: Vec<String>,
}

impl Step {
    /// As it reads where the distribution is unknown.
    pub(crate) fn labelled(&self) -> String {
        match self.distributions.join(" or ") {
            names if names.is_empty() => self.text.clone(),
            names => format!("For {names} clusters: {}", self.text),
        }
    }
}

/// Where a claim's quotes come from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub(crate) nodes: BTreeSet<String>,
    /// Of the quoted messages, in their order.
    pub(crate) fingerprints: Vec<u64>,
    /// Its place among its plugin's findings.
    pub(crate) place: usize,
    /// That of the first quote.
    pub(crate) bundle: String,
}

/// One plugin's view of a fault. Its key and prose may hold `{{kind:name}}` placeholders.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claim {
    pub(crate) rule: String,
    /// Tells it from the rule's other faults.
    pub(crate) key: String,
    pub(crate) title: String,
    pub(crate) detail: String,
    pub(crate) severity: Severity,
    pub(crate) confidence: Confidence,
    pub(crate) state: State,
    pub(crate) symptom_only: bool,
    pub(crate) subjects: Subjects,
    /// Where the views that were merged into it named something else, as (kind, name).
    pub(crate) other_subjects: Vec<(String, String)>,
    /// As its plugin gave it. Only that limits what it explains.
    pub(crate) stated_reach: Option<Reach>,
    /// The program that it is a fault of.
    pub(crate) component: Option<String>,
    /// The nodes that showed it, if it has no `node` subject and its plugin tells them.
    pub(crate) seen_on: BTreeSet<String>,
    /// The links of its rule that hold for it, if not all do.
    pub(crate) explains: Option<Vec<String>>,
    /// The ids of the facts to which it yields.
    pub(crate) ended_by: Vec<String>,
    /// What shows that its subject is well.
    pub(crate) well: String,
    pub(crate) accepted: Option<Acceptance>,
    pub(crate) expired: Option<Acceptance>,
    pub(crate) is_fallback: bool,
    /// A lead that becomes likely if it is all that can account for a symptom.
    pub(crate) is_last_resort: bool,
    pub(crate) origin: Origin,
    /// When it showed, also in the stand-in year. In order once claims are merged.
    pub(crate) periods: Vec<Interval>,
    pub(crate) count: u64,
    pub(crate) unproven: String,
    pub(crate) next_steps: Vec<Step>,
    pub(crate) evidence: Vec<Evidence>,
    pub(crate) measurements: Vec<Measurement>,
    pub(crate) series: Vec<Series>,
}

impl Claim {
    pub(crate) fn is_claimed(&self) -> bool {
        crate::report::is_claimed(self.confidence, self.severity)
    }

    /// Accepted or not, since that changes no diagnosis.
    pub(super) fn is_alarm(&self) -> bool {
        self.is_claimed() && self.state == State::Ongoing
    }

    /// As it was stated, or else as narrow as its subjects are.
    pub(super) fn reach(&self) -> Reach {
        let has = |kinds: &[&str]| kinds.iter().any(|kind| self.subjects.contains_key(*kind));
        self.stated_reach
            .unwrap_or(if has(&["workload", "pod", "namespace"]) {
                Reach::Workload
            } else if has(&["node", "member"]) {
                Reach::Node
            } else {
                Reach::Cluster
            })
    }

    pub(super) fn plugin(&self) -> &str {
        self.rule.split('/').next().unwrap_or_default()
    }

    /// When it first showed. An undated fault counts as the latest.
    pub(super) fn began(&self) -> Micros {
        self.periods
            .first()
            .map_or(Micros::MAX, |period| period.first)
    }
}

/// What became of a rule that has no finding, from the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    NoEvidence,
    Doubtful,
    RuledOut,
}

pub(crate) struct Check {
    pub(crate) rule: String,
    pub(crate) outcome: Outcome,
    pub(crate) reason: String,
    pub(crate) evidence: Vec<Evidence>,
}

/// The conclusions of one plugin, or of all.
#[derive(Default)]
pub(crate) struct Conclusions {
    pub(crate) claims: Vec<Claim>,
    /// Of rules that the user turned off. No fallback may report them again.
    pub(crate) skipped: Vec<Claim>,
    pub(crate) survey: Survey,
    /// Each holds the names of one thing, as (kind, name).
    pub(crate) aliases: Vec<Vec<(String, String)>>,
    pub(crate) checks: Vec<Check>,
}

impl Conclusions {
    pub(crate) fn extend(&mut self, other: Self) {
        self.claims.extend(other.claims);
        self.skipped.extend(other.skipped);
        self.survey.extend(other.survey);
        self.aliases.extend(other.aliases);
        self.checks.extend(other.checks);
    }
}
