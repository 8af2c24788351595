//! Links causes to symptoms, and ranks the findings that nothing explains.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::aliases::Aliases;
use super::rules::RuleGraph;
use crate::plugin::Claim;
use crate::report::State;

/// Causes are often logged after their symptoms.
const TOLERANCE_MICROS: i64 = 60_000_000;

/// Whether `cause` could account for `symptom`, as far as rules, times and subjects go.
pub(super) fn fits(cause: &Claim, symptom: &Claim, rules: &RuleGraph, aliases: &Aliases) -> bool {
    rules.explains(&cause.finding.rule, &symptom.finding.rule)
        && coincide(cause, symptom)
        && !aliases.conflict(&cause.finding.subjects, &symptom.finding.subjects)
}

fn coincide(cause: &Claim, symptom: &Claim) -> bool {
    let Some(latest) = cause.periods.last().filter(|_| !symptom.periods.is_empty()) else {
        return true;
    };
    // A fault that has not ended goes on causing, although it may have been logged only once.
    let lasting = (cause.finding.state == State::Ongoing).then_some((latest.0, i64::MAX));
    cause
        .periods
        .iter()
        .copied()
        .chain(lasting)
        .any(|(first, last)| {
            let next = symptom
                .periods
                .partition_point(|(_, end)| *end < first.saturating_sub(TOLERANCE_MICROS));
            symptom
                .periods
                .get(next)
                .is_some_and(|(start, _)| *start <= last.saturating_add(TOLERANCE_MICROS))
        })
}

/// Sets each finding's `caused_by`, and returns the root causes, most important first.
pub(super) fn link(claims: &mut [Claim], rules: &RuleGraph, aliases: &Aliases) -> Vec<usize> {
    let began = |claim: &Claim| claim.periods.first().map_or(i64::MAX, |(first, _)| *first);
    // Where rules explain each other, the earlier and surer finding is taken for the cause.
    let mut causes: Vec<usize> = (0..claims.len())
        .filter(|at| claims[*at].finding.is_claimed())
        .collect();
    causes.sort_by_key(|at| {
        let Claim { finding, .. } = &claims[*at];
        (
            finding.state,
            finding.symptom_only,
            began(&claims[*at]),
            Reverse(finding.confidence),
            Reverse(finding.severity),
        )
    });
    let mut precedence = vec![usize::MAX; claims.len()];
    causes
        .iter()
        .enumerate()
        .for_each(|(rank, at)| precedence[*at] = rank);
    let is_link = |cause: usize, symptom: usize| {
        let is_mutual = rules.explains(&claims[symptom].finding.rule, &claims[cause].finding.rule);
        (!is_mutual || precedence[cause] < precedence[symptom])
            && fits(&claims[cause], &claims[symptom], rules, aliases)
    };
    let all: Vec<BTreeSet<usize>> = (0..claims.len())
        .map(|symptom| {
            causes
                .iter()
                .copied()
                .filter(|cause| is_link(*cause, symptom))
                .collect()
        })
        .collect();

    // A cause that has ended never hides a symptom that goes on.
    let hides =
        |cause: usize, symptom: usize| claims[cause].finding.state <= claims[symptom].finding.state;
    let nearest = |symptom: usize| -> Vec<usize> {
        let between = all[symptom]
            .iter()
            .filter(|middle| hides(**middle, symptom));
        let farther: BTreeSet<usize> = between.flat_map(|middle| &all[*middle]).copied().collect();
        let mut nearest: Vec<usize> = all[symptom].difference(&farther).copied().collect();
        // Of several causes, the one that began when the symptom did is the likeliest.
        nearest.sort_by_key(|cause| {
            (
                !hides(*cause, symptom),
                began(&claims[*cause]).abs_diff(began(&claims[symptom])),
            )
        });
        nearest
    };
    let direct: Vec<Vec<usize>> = (0..claims.len()).map(nearest).collect();

    let mut effects = vec![Vec::new(); claims.len()];
    let mut likeliest_effects = effects.clone();
    for symptom in &causes {
        direct[*symptom]
            .iter()
            .for_each(|cause| effects[*cause].push(*symptom));
        direct[*symptom]
            .iter()
            .take(1)
            .for_each(|cause| likeliest_effects[*cause].push(*symptom));
    }
    let mut roots: Vec<usize> = causes
        .iter()
        .copied()
        .filter(|at| !all[*at].iter().any(|cause| hides(*cause, *at)))
        .collect();
    roots.sort_by_cached_key(|root| {
        let finding = &claims[*root].finding;
        // Rules, not findings: fifty crashing pods are one consequence.
        let rules = |effects| {
            reachable(*root, effects)
                .into_iter()
                .map(|at| &claims[at].finding.rule)
                .collect::<BTreeSet<_>>()
                .len()
        };
        (
            finding.state,
            finding.symptom_only,
            Reverse((rules(&effects), rules(&likeliest_effects))),
            Reverse(finding.severity),
            Reverse(finding.confidence),
            began(&claims[*root]),
        )
    });
    for (symptom, causes) in direct.into_iter().enumerate() {
        claims[symptom].finding.caused_by = causes
            .into_iter()
            .map(|cause| claims[cause].finding.id.clone())
            .collect();
    }
    roots
}

fn reachable(from: usize, effects: &[Vec<usize>]) -> BTreeSet<usize> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
    while let Some(at) = pending.pop() {
        pending.extend(effects[at].iter().filter(|effect| seen.insert(**effect)));
    }
    seen
}
