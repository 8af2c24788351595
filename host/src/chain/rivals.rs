//! What could lie behind a finding that nothing is known to explain.

use super::aliases::Aliases;
use super::links::fits;
use super::rules::RuleGraph;
use crate::plugin::{Check, Claim, Outcome, RuleInfo};
use crate::report::{Rival, Standing, State};

const QUOTES_EACH: usize = 2;

/// For a symptom, every rule that directly explains it. For a real cause, only those that something speaks for.
pub(super) fn of(
    root: &Claim,
    claims: &[Claim],
    checks: &[Check],
    rules: &RuleGraph,
    aliases: &Aliases,
) -> Vec<Rival> {
    let judge = |(rule, distance): (&RuleInfo, u32)| {
        let mut rival = Rival {
            rule: rule.id.clone(),
            title: rule.title.clone(),
            collect: rule.collect.clone(),
            ..Rival::default()
        };
        let mut verdict = Outcome::NoEvidence;
        for check in checks
            .iter()
            .filter(|check| check.rule == rule.id && check.outcome != Outcome::NoEvidence)
        {
            verdict = verdict.max(check.outcome);
            rival.opposed_by.push(check.reason.clone());
            rival
                .evidence
                .extend(check.evidence.iter().take(QUOTES_EACH).cloned());
        }
        for claim in claims.iter().filter(|claim| claim.finding.rule == rule.id) {
            let finding = &claim.finding;
            if finding.is_claimed() && finding.state == State::Recovered {
                verdict = verdict.max(Outcome::Doubtful);
                rival
                    .opposed_by
                    .push(format!("it has ended: {}", finding.title));
            } else if !finding.is_claimed()
                && finding.severity > crate::report::Severity::Info
                && fits(claim, root, rules, aliases)
            {
                rival.supported_by.push(finding.title.clone());
                rival
                    .evidence
                    .extend(finding.evidence.iter().take(QUOTES_EACH).cloned());
            }
        }
        rival.opposed_by.dedup();
        rival.standing = match verdict {
            _ if !rival.supported_by.is_empty() => Standing::Lead,
            Outcome::NoEvidence => Standing::Open,
            Outcome::Doubtful => Standing::Doubtful,
            Outcome::RuledOut => Standing::RuledOut,
        };
        let is_listed = rival.standing == Standing::Lead
            || (root.finding.symptom_only && distance == 1 && !rule.symptom_only);
        is_listed.then_some(rival)
    };
    let mut rivals: Vec<Rival> = rules.causes(&root.finding.rule).filter_map(judge).collect();
    // One that a plugin wanted to check and could not is more to the point than one that nobody mentioned.
    rivals.sort_by_key(|rival| {
        (
            rival.standing,
            !checks.iter().any(|check| check.rule == rival.rule),
        )
    });
    rivals
}
