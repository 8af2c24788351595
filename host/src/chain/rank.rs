//! Orders the root causes, and the report's list of findings. In each key, what sorts first matters most.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::claim::Claim;
use super::links::Links;
use crate::report::{Confidence, Finding, Severity, State, Time};
use crate::time::Micros;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RootRank {
    state: State,
    is_only_a_symptom: bool,
    /// Rules, not findings: fifty crashing pods are one consequence.
    rules_explained: Reverse<usize>,
    /// The same, counting only what it is the likeliest cause of.
    rules_best_explained: Reverse<usize>,
    severity: Reverse<Severity>,
    confidence: Reverse<Confidence>,
    began: Micros,
}

/// The claims that nothing explains, most important first.
pub(super) fn roots(claims: &[Claim], links: &Links) -> Vec<usize> {
    let by_any_cause = Effects::new(claims, links, usize::MAX);
    let by_likeliest_cause = Effects::new(claims, links, 1);
    let mut roots = Vec::from_iter(links.claimed().filter(|at| !links.is_hidden(*at)));
    roots.sort_by_cached_key(|&root| {
        let claim = &claims[root];
        RootRank {
            state: claim.state,
            is_only_a_symptom: claim.symptom_only,
            rules_explained: Reverse(by_any_cause.rules_below(root)),
            rules_best_explained: Reverse(by_likeliest_cause.rules_below(root)),
            severity: Reverse(claim.severity),
            confidence: Reverse(claim.confidence),
            began: claim.began(),
        }
    });
    roots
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

    /// How many different rules the tree below `root` has.
    fn rules_below(&self, root: usize) -> usize {
        let mut seen = BTreeSet::new();
        let mut pending = vec![root];
        while let Some(at) = pending.pop() {
            pending.extend(self.direct[at].iter().filter(|below| seen.insert(**below)));
        }
        BTreeSet::from_iter(seen.into_iter().map(|at| &self.claims[at].rule)).len()
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ListingRank {
    among_roots: usize,
    is_only_a_lead: bool,
    state: State,
    severity: Reverse<Severity>,
    confidence: Reverse<Confidence>,
    first_seen: Option<Time>,
}

/// Root causes in their order, then the other claimed findings, then leads and notes.
pub(super) fn for_listing(findings: Vec<Finding>, roots: &[usize]) -> Vec<Finding> {
    let ranks: HashMap<usize, usize> = roots.iter().copied().zip(0..).collect();
    let mut placed = Vec::from_iter(findings.into_iter().enumerate());
    placed.sort_by_cached_key(|(at, finding)| ListingRank {
        among_roots: ranks.get(at).copied().unwrap_or(usize::MAX),
        is_only_a_lead: !finding.is_claimed(),
        state: finding.state,
        severity: Reverse(finding.severity),
        confidence: Reverse(finding.confidence),
        first_seen: finding.first_seen,
    });
    placed.into_iter().map(|(_, finding)| finding).collect()
}
