//! Joins all plugins' findings into one picture: one name for each thing, causes linked to symptoms, and the
//! root causes ranked. It knows rules only by what they say they explain, and nothing of how plugins run.

mod aliases;
mod claim;
mod links;
mod merge;
mod rank;
mod rivals;
mod rules;
#[cfg(test)]
mod tests;

use sha2::{Digest, Sha256};

pub(crate) use claim::{Check, Claim, Conclusions, Outcome};
pub(crate) use rules::{Rule, RuleGraph};

use self::aliases::Aliases;
use self::links::{Judge, Links};
use crate::report::{Finding, NotChecked, Period, Report, Rival, State};
use crate::time::{Interval, shown};

/// How many hexadecimal digits a finding's id has.
const ID_DIGITS: usize = 16;

/// A report that has its findings, root causes and unchecked rules, and nothing else yet.
pub(crate) fn join(conclusions: Conclusions, rules: &RuleGraph) -> Report {
    let Conclusions {
        claims,
        aliases,
        mut checks,
    } = conclusions;
    let nodes = claims.iter().filter_map(|claim| claim.subjects.get("node"));
    let aliases = &Aliases::new(aliases, nodes);
    let claims = merge::merge(claims, aliases);
    for check in &mut checks {
        check.reason = aliases.fill(&check.reason);
    }

    let judge = Judge { rules, aliases };
    let links = Links::find(&claims, judge);
    let roots = rank::roots(&claims, &links);
    let mut rivals = vec![Vec::new(); claims.len()];
    for &root in &roots {
        if claims[root].state == State::Ongoing {
            rivals[root] = rivals::of(&claims[root], &claims, &checks, judge);
        }
    }

    let not_checked = not_checked(&checks, &claims, rules);
    let ids: Vec<String> = claims.iter().map(id_of).collect();
    let named = |places: &[usize]| places.iter().map(|at| ids[*at].clone()).collect();
    let findings = claims.into_iter().zip(rivals).enumerate();
    let findings = findings.map(|(at, (claim, rivals))| {
        finding(claim, ids[at].clone(), named(links.nearest(at)), rivals)
    });
    Report {
        findings: rank::for_listing(findings.collect(), &roots),
        root_causes: named(&roots),
        not_checked,
        ..Report::default()
    }
}

/// The rules that had nothing to work on, and found nothing.
fn not_checked(checks: &[Check], claims: &[Claim], rules: &RuleGraph) -> Vec<NotChecked> {
    checks
        .iter()
        .filter(|check| check.outcome == Outcome::NoEvidence)
        .filter(|check| claims.iter().all(|claim| claim.rule != check.rule))
        .map(|check| NotChecked {
            rule: check.rule.clone(),
            reason: check.reason.clone(),
            collect: rules
                .rule(&check.rule)
                .map(|rule| rule.collect.clone())
                .unwrap_or_default(),
        })
        .collect()
}

/// It depends on no time or count, so it is the same in every run on the same evidence.
fn id_of(claim: &Claim) -> String {
    let digest = Sha256::digest(format!("{}\n{}", claim.rule, claim.key));
    format!("{digest:x}")[..ID_DIGITS].to_owned()
}

fn finding(claim: Claim, id: String, caused_by: Vec<String>, rivals: Vec<Rival>) -> Finding {
    let periods: Vec<Period> = claim.periods.iter().filter_map(period).collect();
    Finding {
        id,
        rule: claim.rule,
        title: claim.title,
        detail: claim.detail,
        severity: claim.severity,
        confidence: claim.confidence,
        state: claim.state,
        symptom_only: claim.symptom_only,
        subjects: claim.subjects,
        first_seen: periods.first().map(|period| period.first),
        last_seen: periods.last().map(|period| period.last),
        periods,
        count: claim.count,
        caused_by,
        unproven: claim.unproven,
        next_steps: claim.next_steps,
        evidence: claim.evidence,
        measurements: claim.measurements,
        series: claim.series,
        rivals,
    }
}

fn period(interval: &Interval) -> Option<Period> {
    Some(Period {
        first: shown(interval.first)?,
        last: shown(interval.last)?,
    })
}
