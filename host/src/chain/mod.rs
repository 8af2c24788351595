//! Joins all plugins' findings into one picture: one name for each thing, causes linked to symptoms, and the
//! root causes ranked. It knows rules only by what they say they explain, and nothing of how plugins run.

mod accepts;
mod aliases;
mod claim;
mod cluster;
mod facts;
mod fallbacks;
mod judge;
mod links;
mod merge;
mod rank;
mod relations;
mod rivals;
mod rules;
mod survey;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

pub use accepts::Accept;
pub(crate) use accepts::Accepts;
pub(crate) use claim::{Check, Claim, Conclusions, Origin, Outcome, Step, Subjects};
pub(crate) use cluster::several as several_clusters;
pub(crate) use rules::{Rule, RuleGraph};
pub(crate) use survey::{Fact, Property, Relation, Survey};

use self::aliases::Aliases;
use self::cluster::Distribution;
use self::judge::Judge;
use self::links::Links;
use self::relations::Relations;
use crate::report::{Finding, NotChecked, Period, Report, State};
use crate::time::{Interval, shown};

/// How many hexadecimal digits a finding's id has.
const ID_DIGITS: usize = 16;

/// A report that has its cluster, findings, root causes and unchecked rules, and nothing else yet.
pub(crate) fn join(conclusions: Conclusions, rules: &RuleGraph, accepts: Accepts<'_>) -> Report {
    let Conclusions {
        claims,
        skipped,
        survey,
        aliases,
        mut checks,
    } = conclusions;
    let nodes = claims.iter().filter_map(|claim| claim.subjects.get("node"));
    let aliases = &Aliases::new(aliases, nodes);
    let mut claims = merge::merge(claims, aliases);
    facts::apply(&survey.facts, &mut claims, aliases);
    let cluster = cluster::summary(&survey.properties);
    accepts.mark(&mut claims, &cluster);
    let mut claims = fallbacks::sift(claims, &skipped, aliases);
    for check in &mut checks {
        check.reason = aliases.fill(&check.reason);
    }

    if claims.iter().any(|claim| claim.is_fallback) {
        let relations = &Relations::new(&survey.relations, &claims, aliases);
        let judge = Judge {
            claims: &claims,
            rules,
            aliases,
            relations,
        };
        fallbacks::Fates::of(judge).apply(&mut claims);
    }
    let relations = &Relations::new(&survey.relations, &claims, aliases);
    let without_claims = Judge {
        claims: &[],
        rules,
        aliases,
        relations,
    };
    let links = Links::find(Judge {
        claims: &claims,
        ..without_claims
    });
    accepts::extend_to_fallbacks(&mut claims, &links, aliases);
    let judge = Judge {
        claims: &claims,
        ..without_claims
    };
    let roots = rank::roots(&claims, &links);
    let distribution = Distribution::of(&survey.properties);
    let mut rivals = vec![Vec::new(); claims.len()];
    for &root in &roots {
        if claims[root].state == State::Ongoing {
            rivals[root] = rivals::of(root, &checks, judge, &distribution);
        }
    }

    let not_checked = not_checked(&checks, &claims, rules);
    let first_fallback = claims.partition_point(|claim| !claim.is_fallback);
    let ids: Vec<String> = claims.iter().map(id_of).collect();
    let named = |places: &[usize]| places.iter().map(|at| ids[*at].clone()).collect();
    let findings = claims.into_iter().zip(rivals).enumerate();
    let findings = findings.map(|(at, (claim, rivals))| Finding {
        id: ids[at].clone(),
        caused_by: named(links.nearest(at)),
        rivals,
        ..finding(claim, aliases, &distribution)
    });
    Report {
        cluster,
        findings: rank::for_listing(findings.collect(), &roots, first_fallback),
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

/// All of a finding but its id, causes and rivals.
fn finding(claim: Claim, aliases: &Aliases, distribution: &Distribution) -> Finding {
    let periods: Vec<Period> = claim.periods.iter().filter_map(period).collect();
    let nodes = claim.subjects.get("node").into_iter();
    let nodes = nodes.chain(&claim.seen_on).chain(&claim.origin.nodes);
    let nodes = BTreeSet::from_iter(nodes.map(|node| aliases.node(node).to_owned()));
    Finding {
        reach: claim.reach(),
        nodes: nodes.into_iter().collect(),
        well: claim.well,
        accepted: claim.accepted,
        expired: claim.expired,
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
        unproven: claim.unproven,
        next_steps: distribution.advice(&claim.next_steps),
        evidence: claim.evidence,
        measurements: claim.measurements,
        series: claim.series,
        ..Finding::default()
    }
}

fn period(interval: &Interval) -> Option<Period> {
    Some(Period {
        first: shown(interval.first)?,
        last: shown(interval.last)?,
    })
}
