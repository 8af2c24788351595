//! Links causes to symptoms. Claims are named by their place in the merged list.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::aliases::Aliases;
use super::claim::Claim;
use super::rules::RuleGraph;
use crate::report::{Confidence, Severity, State};
use crate::time::{Interval, MINUTE, Micros};

/// Causes are often logged after their symptoms.
const TOLERANCE: Micros = MINUTE;

/// Says whether one claim could account for another.
#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub(super) rules: &'a RuleGraph,
    pub(super) aliases: &'a Aliases,
}

impl Judge<'_> {
    /// Whether rules, times and subjects all allow it.
    pub(super) fn fits(self, cause: &Claim, symptom: &Claim) -> bool {
        self.rules.explains(&cause.rule, &symptom.rule)
            && coincide(cause, symptom)
            && !self.aliases.conflict(&cause.subjects, &symptom.subjects)
    }
}

/// Whether the symptom showed while the cause did. An undated claim fits any time.
fn coincide(cause: &Claim, symptom: &Claim) -> bool {
    let Some(latest) = cause.periods.last().filter(|_| !symptom.periods.is_empty()) else {
        return true;
    };
    // A fault that has not ended goes on causing, although it may have been logged only once.
    let lasting = (cause.state == State::Ongoing).then_some(Interval {
        first: latest.first,
        last: Micros::MAX,
    });
    let mut periods = cause.periods.iter().copied().chain(lasting);
    periods.any(|period| showed_near(symptom, period))
}

fn showed_near(claim: &Claim, period: Interval) -> bool {
    let from = period.first.saturating_sub(TOLERANCE);
    let until = period.last.saturating_add(TOLERANCE);
    let next = claim.periods.partition_point(|own| own.last < from);
    claim
        .periods
        .get(next)
        .is_some_and(|own| own.first <= until)
}

/// Whether a cause takes its symptom off the list of root causes. One that has ended never hides one that goes on.
fn hides(cause: &Claim, symptom: &Claim) -> bool {
    cause.state == State::Ongoing || symptom.state == State::Recovered
}

/// Where two rules explain each other, the claim that sorts first is taken for the cause.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Precedence {
    state: State,
    is_only_a_symptom: bool,
    began: Micros,
    confidence: Reverse<Confidence>,
    severity: Reverse<Severity>,
    /// No two are equal, so links never form a cycle.
    place: usize,
}

impl Precedence {
    fn of(claims: &[Claim], place: usize) -> Self {
        let claim = &claims[place];
        Self {
            state: claim.state,
            is_only_a_symptom: claim.symptom_only,
            began: claim.began(),
            confidence: Reverse(claim.confidence),
            severity: Reverse(claim.severity),
            place,
        }
    }
}

/// Of a symptom's several causes, the one that sorts first is the likeliest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likelihood {
    has_ended_before_it: bool,
    between_onsets: u64,
}

/// What explains each claim.
pub(super) struct Links {
    /// The claims that may be causes, in their order of precedence.
    claimed: Vec<usize>,
    nearest: Vec<Vec<usize>>,
    is_hidden: Vec<bool>,
}

impl Links {
    pub(super) fn find(claims: &[Claim], judge: Judge<'_>) -> Self {
        let places = 0..claims.len();
        let mut claimed = Vec::from_iter(places.clone().filter(|at| claims[*at].is_claimed()));
        claimed.sort_by_key(|at| Precedence::of(claims, *at));
        let causes: Vec<BTreeSet<usize>> = places
            .clone()
            .map(|symptom| all_causes(symptom, &claimed, claims, judge))
            .collect();
        let is_hidden = claims
            .iter()
            .zip(&causes)
            .map(|(symptom, causes)| causes.iter().any(|at| hides(&claims[*at], symptom)));
        Self {
            claimed,
            is_hidden: is_hidden.collect(),
            nearest: places
                .map(|symptom| nearest_causes(symptom, &causes, claims))
                .collect(),
        }
    }

    /// The claims that are at least likely and at least a warning.
    pub(super) fn claimed(&self) -> impl Iterator<Item = usize> {
        self.claimed.iter().copied()
    }

    /// The direct causes of a claim, the likeliest first.
    pub(super) fn nearest(&self, symptom: usize) -> &[usize] {
        &self.nearest[symptom]
    }

    /// Whether another claim explains it, and so it is no root cause.
    pub(super) fn is_hidden(&self, symptom: usize) -> bool {
        self.is_hidden[symptom]
    }
}

/// Every claim that could account for the symptom, directly or by way of others.
fn all_causes(
    symptom: usize,
    claimed: &[usize],
    claims: &[Claim],
    judge: Judge<'_>,
) -> BTreeSet<usize> {
    let effect = &claims[symptom];
    let mut causes = BTreeSet::new();
    for &cause in claimed {
        let is_the_other_way_round = effect.is_claimed()
            && judge.rules.explains(&effect.rule, &claims[cause].rule)
            && Precedence::of(claims, symptom) <= Precedence::of(claims, cause);
        if !is_the_other_way_round && judge.fits(&claims[cause], effect) {
            causes.insert(cause);
        }
    }
    causes
}

/// The symptom's causes, less those that explain it by way of another of them.
fn nearest_causes(symptom: usize, causes: &[BTreeSet<usize>], claims: &[Claim]) -> Vec<usize> {
    let effect = &claims[symptom];
    let farther: BTreeSet<usize> = causes[symptom]
        .iter()
        .filter(|middle| hides(&claims[**middle], effect))
        .flat_map(|middle| &causes[*middle])
        .copied()
        .collect();
    let mut nearest: Vec<usize> = causes[symptom].difference(&farther).copied().collect();
    nearest.sort_by_key(|cause| Likelihood {
        has_ended_before_it: !hides(&claims[*cause], effect),
        between_onsets: claims[*cause].began().abs_diff(effect.began()),
    });
    nearest
}
