//! Orders the root causes, and the report's list of findings. In each key, what sorts first matters most.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::claim::Claim;
use super::links::Links;
use crate::report::{Confidence, Finding, Reach, Severity, State, Time};
use crate::time::Micros;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RootRank {
    state: State,
    /// Of all in its tree: a dead API with no known cause comes before one workload's diagnosed fault.
    worst_severity: Reverse<Severity>,
    widest_reach: Reverse<Reach>,
    is_only_a_symptom: bool,
    is_fallback: bool,
    /// Rules, not findings: fifty crashing pods are one consequence.
    rules_explained: Reverse<usize>,
    /// The same, counting only what it is the likeliest cause of.
    rules_best_explained: Reverse<usize>,
    severity: Reverse<Severity>,
    confidence: Reverse<Confidence>,
    among_fallbacks: usize,
    began: Micros,
}

/// The claims that nothing explains, most important first. An accepted one matters only for the alarms below it.
pub(super) fn roots(claims: &[Claim], links: &Links) -> Vec<usize> {
    let by_any_cause = Effects::new(claims, links, usize::MAX);
    let by_likeliest_cause = Effects::new(claims, links, 1);
    let mut roots = Vec::from_iter(links.claimed().filter(|at| !links.is_hidden(*at)));
    roots.retain(|&root| {
        let counts = |it: &&Claim| it.is_alarm() && it.accepted.is_none();
        claims[root].accepted.is_none() || by_any_cause.below(root).iter().any(counts)
    });
    roots.sort_by_cached_key(|&root| {
        let claim = &claims[root];
        let below = by_any_cause.below(root);
        // What has ended does not make a lasting fault worse.
        let lasting = || {
            let tree = below.iter().copied().chain([claim]);
            tree.filter(|it| it.state == claim.state && it.accepted.is_none())
        };
        let worst = lasting().map(|it| it.severity).max().unwrap_or_default();
        let widest = lasting().map(proven_reach).max().unwrap_or_default();
        RootRank {
            state: claim.state,
            worst_severity: Reverse(worst),
            widest_reach: Reverse(widest),
            is_only_a_symptom: claim.symptom_only,
            rules_explained: Reverse(count_rules(&below)),
            rules_best_explained: Reverse(count_rules(&by_likeliest_cause.below(root))),
            is_fallback: claim.is_fallback,
            severity: Reverse(claim.severity),
            confidence: Reverse(claim.confidence),
            among_fallbacks: if claim.is_fallback { root } else { 0 },
            began: claim.began(),
        }
    });
    roots
}

/// A fallback that is unsure of its fault does not know how far that goes, only what it could explain.
fn proven_reach(claim: &Claim) -> Reach {
    match claim.is_fallback && claim.confidence < Confidence::Confirmed {
        true => Reach::Workload,
        false => claim.reach(),
    }
}

/// The links, turned round.
struct Effects<'a> {
    claims: &'a [Claim],
    direct: Vec<Vec<usize>>,
}

impl<'a> Effects<'a> {
    /// Each symptom hangs below at most `causes_each` of its causes.
    fn new(claims: &'a [Claim], links: &Links, causes_each: usize) -> Self {
        let mut direct = vec![Vec::new(); claims.len()];
        for symptom in links.claimed() {
            for &cause in links.nearest(symptom).iter().take(causes_each) {
                direct[cause].push(symptom);
            }
        }
        Self { claims, direct }
    }

    /// The tree below `root`.
    fn below(&self, root: usize) -> Vec<&'a Claim> {
        let mut seen = BTreeSet::new();
        let mut pending = vec![root];
        while let Some(at) = pending.pop() {
            pending.extend(self.direct[at].iter().filter(|below| seen.insert(**below)));
        }
        seen.into_iter().map(|at| &self.claims[at]).collect()
    }
}

/// A fallback may only repeat its cause, and so is no further consequence.
fn count_rules(claims: &[&Claim]) -> usize {
    let specific = claims.iter().filter(|claim| !claim.is_fallback);
    BTreeSet::from_iter(specific.map(|claim| &claim.rule)).len()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ListingRank {
    among_roots: usize,
    is_only_a_lead: bool,
    state: State,
    is_accepted: bool,
    is_harmless: bool,
    severity: Reverse<Severity>,
    confidence: Reverse<Confidence>,
    /// A fallback's place, since its plugin has ranked it.
    among_fallbacks: Option<usize>,
    first_seen: Option<Time>,
}

/// Root causes in their order, then the other claimed findings, then leads and notes.
pub(super) fn for_listing(
    findings: Vec<Finding>,
    roots: &[usize],
    first_fallback: usize,
) -> Vec<Finding> {
    let ranks: HashMap<usize, usize> = roots.iter().copied().zip(0..).collect();
    let mut placed = Vec::from_iter(findings.into_iter().enumerate());
    placed.sort_by_cached_key(|(at, finding)| ListingRank {
        among_roots: ranks.get(at).copied().unwrap_or(usize::MAX),
        is_only_a_lead: !finding.is_claimed(),
        is_accepted: finding.accepted.is_some(),
        is_harmless: !finding.well.is_empty(),
        state: finding.state,
        severity: Reverse(finding.severity),
        confidence: Reverse(finding.confidence),
        among_fallbacks: at.checked_sub(first_fallback),
        first_seen: finding.first_seen,
    });
    placed.into_iter().map(|(_, finding)| finding).collect()
}
