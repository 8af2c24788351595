//! What plugins concluded, checked and masked, before it is joined.

use std::collections::BTreeMap;

use crate::report::{Confidence, Evidence, Measurement, Series, Severity, State};
use crate::time::{Interval, Micros};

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
    pub(crate) subjects: BTreeMap<String, String>,
    /// When it showed, also in the stand-in year. In order once claims are merged.
    pub(crate) periods: Vec<Interval>,
    pub(crate) count: u64,
    pub(crate) unproven: String,
    pub(crate) next_steps: Vec<String>,
    pub(crate) evidence: Vec<Evidence>,
    pub(crate) measurements: Vec<Measurement>,
    pub(crate) series: Vec<Series>,
}

impl Claim {
    pub(crate) fn is_claimed(&self) -> bool {
        crate::report::is_claimed(self.confidence, self.severity)
    }

    pub(super) fn is_alarm(&self) -> bool {
        self.is_claimed() && self.state == State::Ongoing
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
    /// Each holds the names of one thing, as (kind, name).
    pub(crate) aliases: Vec<Vec<(String, String)>>,
    pub(crate) checks: Vec<Check>,
}

impl Conclusions {
    pub(crate) fn extend(&mut self, other: Self) {
        self.claims.extend(other.claims);
        self.aliases.extend(other.aliases);
        self.checks.extend(other.checks);
    }
}
