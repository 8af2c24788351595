//! What could lie behind a finding that nothing is known to explain.

use super::claim::{Check, Claim, Outcome};
use super::links::Judge;
use super::rules::Rule;
use crate::report::{Evidence, Rival, Severity, Standing, State};

const QUOTES_EACH: usize = 2;

/// For a symptom, every rule that directly explains it. For a real cause, only those that something speaks for.
pub(super) fn of(root: &Claim, claims: &[Claim], checks: &[Check], judge: Judge<'_>) -> Vec<Rival> {
    let mut rivals = Vec::new();
    for (rule, distance) in judge.rules.causes(&root.rule) {
        let mut weighing = Weighing::new(rule);
        for check in checks.iter().filter(|check| check.rule == rule.id) {
            weighing.add_check(check);
        }
        for claim in claims.iter().filter(|claim| claim.rule == rule.id) {
            weighing.add_claim(claim, root, judge);
        }
        let rival = weighing.finish();
        let is_a_suspect = root.symptom_only && distance == 1 && !rule.symptom_only;
        if is_a_suspect || rival.standing == Standing::Lead {
            rivals.push(rival);
        }
    }
    // One that a plugin wanted to check and could not is more to the point than one that nobody mentioned.
    rivals.sort_by_key(|rival| {
        let is_unmentioned = checks.iter().all(|check| check.rule != rival.rule);
        (rival.standing, is_unmentioned)
    });
    rivals
}

/// What speaks for and against one rule.
struct Weighing {
    rival: Rival,
    /// The most telling thing that speaks against it.
    against: Outcome,
}

impl Weighing {
    fn new(rule: &Rule) -> Self {
        Self {
            rival: Rival {
                rule: rule.id.clone(),
                title: rule.title.clone(),
                collect: rule.collect.clone(),
                ..Rival::default()
            },
            against: Outcome::NoEvidence,
        }
    }

    fn add_check(&mut self, check: &Check) {
        if check.outcome != Outcome::NoEvidence {
            self.oppose(check.outcome, check.reason.clone());
            self.quote(&check.evidence);
        }
    }

    fn add_claim(&mut self, claim: &Claim, root: &Claim, judge: Judge<'_>) {
        let is_a_lead = !claim.is_claimed() && claim.severity > Severity::Info;
        if claim.is_claimed() && claim.state == State::Recovered {
            self.oppose(Outcome::Doubtful, format!("it has ended: {}", claim.title));
        } else if is_a_lead && judge.fits(claim, root) {
            self.rival.supported_by.push(claim.title.clone());
            self.quote(&claim.evidence);
        }
    }

    fn oppose(&mut self, outcome: Outcome, reason: String) {
        self.against = self.against.max(outcome);
        self.rival.opposed_by.push(reason);
    }

    fn quote(&mut self, evidence: &[Evidence]) {
        let first = evidence.iter().take(QUOTES_EACH);
        self.rival.evidence.extend(first.cloned());
    }

    fn finish(mut self) -> Rival {
        self.rival.opposed_by.dedup();
        self.rival.standing = match self.against {
            _ if !self.rival.supported_by.is_empty() => Standing::Lead,
            Outcome::NoEvidence => Standing::Open,
            Outcome::Doubtful => Standing::Doubtful,
            Outcome::RuledOut => Standing::RuledOut,
        };
        self.rival
    }
}
