//! Joins all plugins' findings into one picture: one name for each thing, causes linked to symptoms, and the
//! root causes ranked. It knows rules only by what they say they explain.

mod aliases;
mod links;
mod merge;
mod rivals;
mod rules;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

pub(crate) use rules::RuleGraph;

use self::aliases::Aliases;
use crate::plugin::{Outcome, Results};
use crate::report::{NotChecked, Report, State};

/// A report that has its findings, root causes and unchecked rules, and nothing else yet.
pub(crate) fn join(results: Results, rules: &RuleGraph) -> Report {
    let aliases = Aliases::new(
        results.aliases,
        results
            .claims
            .iter()
            .filter_map(|claim| claim.finding.subjects.get("node")),
    );
    let mut claims = merge::merge(results.claims, &aliases);
    let mut checks = results.checks;
    checks
        .iter_mut()
        .for_each(|check| check.reason = aliases.fill(&check.reason));
    let roots = links::link(&mut claims, rules, &aliases);
    for root in &roots {
        if claims[*root].finding.state == State::Ongoing {
            claims[*root].finding.rivals =
                rivals::of(&claims[*root], &claims, &checks, rules, &aliases);
        }
    }
    let is_unchecked = |rule: &String| claims.iter().all(|claim| claim.finding.rule != *rule);
    let not_checked = checks
        .iter()
        .filter(|check| check.outcome == Outcome::NoEvidence && is_unchecked(&check.rule))
        .map(|check| {
            let collect = rules
                .rule(&check.rule)
                .map(|rule| rule.collect.clone())
                .unwrap_or_default();
            NotChecked {
                rule: check.rule.clone(),
                reason: check.reason.clone(),
                collect,
            }
        });
    let not_checked = not_checked.collect();
    let root_causes: Vec<String> = roots
        .iter()
        .map(|root| claims[*root].finding.id.clone())
        .collect();
    let mut findings: Vec<_> = claims.into_iter().map(|claim| claim.finding).collect();
    findings.sort_by_cached_key(|finding| {
        let rank = root_causes
            .iter()
            .position(|id| *id == finding.id)
            .unwrap_or(usize::MAX);
        (
            rank,
            !finding.is_claimed(),
            finding.state,
            Reverse(finding.severity),
            Reverse(finding.confidence),
            finding.first_seen,
        )
    });
    Report {
        root_causes,
        findings,
        not_checked,
        ..Report::default()
    }
}
