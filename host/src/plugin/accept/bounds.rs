//! Bounds the work that a conclusion can cause in the host.
//!
//! The limit on a result's bytes is not enough: later stages compare findings in pairs, and repeat a cause's words
//! under each symptom. `docs/sandbox.md` lists these numbers.

use std::collections::{HashMap, HashSet};

use super::Refusal;
use crate::chain::{Conclusions, Outcome};
use crate::names::short_host;
use crate::plugin::abi;
use crate::plugin::info::RuleInfo;
use crate::report::Evidence;

/// How many of a kind one conclusion may hold.
struct Bound {
    what: &'static str,
    limit: usize,
}

const FINDINGS: Bound = Bound::new("findings", 2000);
const CHECKS: Bound = Bound::new("checks", 2000);
const QUOTES: Bound = Bound::new("quotes", 20_000);
const SUBJECTS: Bound = Bound::new("subjects", 20_000);
const NEXT_STEPS: Bound = Bound::new("next steps", 20_000);
const MEASUREMENTS: Bound = Bound::new("measurements", 10_000);
const PERIODS: Bound = Bound::new("periods", 100_000);
const SERIES: Bound = Bound::new("series", 2000);
const POINTS: Bound = Bound::new("points", 200_000);
const ALIASES: Bound = Bound::new("aliases", 50_000);
const ATTRIBUTES: Bound = Bound::new("attributes", 100);
const FINDINGS_ATTRIBUTES: Bound = Bound::new("attributes of findings", 50_000);
const ATTRIBUTES_OF_ONE: Bound = Bound::new("attributes of one finding", 500);
const FACTS: Bound = Bound::new("facts", 20_000);
const RELATIONS: Bound = Bound::new("relations", 10_000);
const PROPERTIES: Bound = Bound::new("properties", 20_000);
const MARKS: Bound = Bound::new("marks", 2000);
const SURVEYED_QUOTES: Bound = Bound::new("quotes in its survey", 50_000);
const SURVEYED_SUBJECTS: Bound = Bound::new("subjects in its survey", 100_000);
const PLACEHOLDERS: Bound = Bound::new("placeholders", 50_000);
const NAMES_OF_ONE_THING: Bound = Bound::new("names for one thing", 500);

/// All causes, each counted once for every symptom.
const MAX_LINK_BYTES: usize = 256 << 20;
const LINK_OVERHEAD: usize = 256;

impl Bound {
    const fn new(what: &'static str, limit: usize) -> Self {
        Self { what, limit }
    }

    fn check(self, count: usize) -> Result<(), Refusal> {
        let Self { what, limit } = self;
        if count > limit {
            return Err(Refusal::Flood { what, count, limit });
        }
        Ok(())
    }
}

/// Before any of it is masked or quoted.
pub(super) fn check_counts(conclusion: &abi::Conclusion) -> Result<(), Refusal> {
    let abi::Conclusion {
        findings,
        aliases,
        checks,
        attributes,
    } = conclusion;
    let total = |count: fn(&abi::Finding) -> usize| findings.iter().map(count).sum::<usize>();
    let quotes_in_checks: usize = checks.iter().map(|check| check.evidence.len()).sum();
    FINDINGS.check(findings.len())?;
    CHECKS.check(checks.len())?;
    QUOTES.check(total(|each| each.evidence.len()) + quotes_in_checks)?;
    SUBJECTS.check(total(|each| each.subjects.len()))?;
    NEXT_STEPS.check(total(|each| each.next_steps.len()))?;
    MEASUREMENTS.check(total(|each| each.measurements.len()))?;
    PERIODS.check(total(|each| each.periods.len()))?;
    SERIES.check(total(|each| each.series.len()))?;
    POINTS.check(total(points))?;
    ALIASES.check(aliases.iter().map(|names| names.len().max(1)).sum())?;
    FINDINGS_ATTRIBUTES.check(total(|each| each.attributes.len()))?;
    let most = findings.iter().map(|each| each.attributes.len()).max();
    ATTRIBUTES_OF_ONE.check(most.unwrap_or(0))?;
    ATTRIBUTES.check(attributes.len())
}

pub(super) fn check_picture(picture: &abi::survey::Picture) -> Result<(), Refusal> {
    let of_facts = picture.facts.iter();
    let of_facts = of_facts.flat_map(|fact| fact.except.iter().chain([&fact.subjects]));
    let of_relations = picture.relations.iter();
    let things = of_facts.chain(of_relations.flat_map(|it| [&it.dependent, &it.needed]));
    FACTS.check(picture.facts.len())?;
    RELATIONS.check(picture.relations.len())?;
    PROPERTIES.check(picture.properties.len())?;
    MARKS.check(picture.marks.len())?;
    SURVEYED_QUOTES.check(super::survey::cited(picture).count())?;
    SURVEYED_SUBJECTS.check(things.map(|names| names.len().max(1)).sum())
}

fn points(finding: &abi::Finding) -> usize {
    finding.series.iter().map(|line| line.points.len()).sum()
}

/// Before it is joined with other plugins' results.
pub(super) fn check_joining(
    results: &Conclusions,
    rules: &[RuleInfo],
    placeholders: usize,
) -> Result<(), Refusal> {
    PLACEHOLDERS.check(placeholders)?;
    NAMES_OF_ONE_THING.check(largest_thing(&results.aliases))?;
    if link_bytes(results, rules) > MAX_LINK_BYTES {
        return Err(Refusal::TooManyLinks(MAX_LINK_BYTES));
    }
    Ok(())
}

/// How many names the largest group of overlapping aliases has, at most.
fn largest_thing(aliases: &[Vec<(String, String)>]) -> usize {
    let keys = |alias: usize| {
        aliases[alias]
            .iter()
            .filter(|(_, name)| !name.is_empty())
            .map(|(_, name)| short_host(name).to_lowercase())
    };
    let mut holders = HashMap::<String, Vec<usize>>::new();
    for alias in 0..aliases.len() {
        keys(alias).for_each(|key| holders.entry(key).or_default().push(alias));
    }
    let mut is_seen = vec![false; aliases.len()];
    let names_around = |first: usize| {
        let (mut names, mut pending) = (0, vec![first]);
        while let Some(alias) = pending.pop() {
            if !std::mem::replace(&mut is_seen[alias], true) {
                names += aliases[alias].len();
                pending.extend(keys(alias).filter_map(|key| holders.remove(&key)).flatten());
            }
        }
        names
    };
    (0..aliases.len()).map(names_around).max().unwrap_or(0)
}

/// What linking would take if everything that can be a cause were one, or a rival, of every symptom.
fn link_bytes(results: &Conclusions, rules: &[RuleInfo]) -> usize {
    let (mut causes, mut symptoms) = (HashSet::new(), HashSet::new());
    for rule in rules {
        causes.extend(
            rule.explained_by
                .iter()
                .chain(rule.explains.first().map(|_| &rule.id)),
        );
        symptoms.extend(
            rule.explains
                .iter()
                .chain(rule.explained_by.first().map(|_| &rule.id)),
        );
    }
    let rival = |words: &str, quotes: &[Evidence]| {
        let quoted = quotes.iter().take(2).map(|quote| {
            quote.text.len() + quote.gist.len() + quote.focus.len() + quote.note.len()
        });
        LINK_OVERHEAD + words.len() + quoted.sum::<usize>()
    };
    let findings = || results.claims.iter();
    let of_rules = rules.iter().filter(|rule| causes.contains(&rule.id));
    let of_rules = of_rules.map(|rule| LINK_OVERHEAD + rule.title.len() + rule.collect.len());
    let of_findings = findings().filter(|finding| causes.contains(&finding.rule));
    let of_findings = of_findings.map(|each| {
        rival(
            &each.title,
            if each.is_claimed() {
                &[]
            } else {
                &each.evidence
            },
        )
    });
    let of_checks = results
        .checks
        .iter()
        .filter(|each| causes.contains(&each.rule) && each.outcome != Outcome::NoEvidence);
    let of_checks = of_checks.map(|check| rival(&check.reason, &check.evidence));
    let for_each_symptom: usize = of_rules.chain(of_findings).chain(of_checks).sum();
    for_each_symptom.saturating_mul(
        findings()
            .filter(|finding| symptoms.contains(&finding.rule))
            .count(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aliases_that_share_a_name_are_one_thing() {
        let largest = |aliases: &[[&str; 2]]| {
            let alias = |names: &[&str; 2]| {
                names
                    .map(|name| ("node".to_owned(), name.to_owned()))
                    .to_vec()
            };
            largest_thing(&aliases.iter().map(alias).collect::<Vec<_>>())
        };
        assert_eq!(
            largest(&[["a", "10.0.0.1"], ["b", "10.0.0.2"], ["c", ""], ["d", ""]]),
            2
        );
        assert_eq!(
            largest(&[["a", "b"], ["c", "d"], ["B.example.com", "c"], ["e", "f"]]),
            6
        );
    }
}
