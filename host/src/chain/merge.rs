//! Makes one finding of each fault, and gives it its id, times and names.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::aliases::Aliases;
use crate::plugin::{Claim, shown};
use crate::report::Period;

/// Ordered by rule and key.
pub(super) fn merge(mut claims: Vec<Claim>, aliases: &Aliases) -> Vec<Claim> {
    // The strongest view of a fault speaks for it.
    claims.sort_by_key(|Claim { finding, .. }| {
        Reverse((
            finding.is_alarm(),
            finding.is_claimed(),
            finding.confidence,
            finding.severity,
        ))
    });
    let mut merged = BTreeMap::<(String, String), Claim>::new();
    for mut claim in claims {
        claim.key = aliases.fill_key(&claim.key);
        match merged.entry((claim.finding.rule.clone(), claim.key.clone())) {
            std::collections::btree_map::Entry::Vacant(place) => drop(place.insert(claim)),
            std::collections::btree_map::Entry::Occupied(mut strongest) => {
                absorb(strongest.get_mut(), claim)
            }
        }
    }
    merged
        .into_values()
        .map(|claim| finish(claim, aliases))
        .collect()
}

fn absorb(strongest: &mut Claim, other: Claim) {
    let (ours, theirs) = (&mut strongest.finding, other.finding);
    strongest.periods.extend(other.periods);
    // They are views of the same events, so their counts do not add up.
    ours.count = ours.count.max(theirs.count);
    for (kind, name) in theirs.subjects {
        ours.subjects.entry(kind).or_insert(name);
    }
    extend_with_new(&mut ours.evidence, theirs.evidence);
    extend_with_new(&mut ours.measurements, theirs.measurements);
    extend_with_new(&mut ours.series, theirs.series);
}

fn extend_with_new<T: PartialEq>(ours: &mut Vec<T>, mut theirs: Vec<T>) {
    theirs.retain(|item| !ours.contains(item));
    ours.extend(theirs);
}

fn finish(mut claim: Claim, aliases: &Aliases) -> Claim {
    claim.periods.sort_unstable();
    claim.periods.dedup_by(|later, earlier| {
        let overlaps = later.0 <= earlier.1;
        earlier.1 = if overlaps {
            earlier.1.max(later.1)
        } else {
            earlier.1
        };
        overlaps
    });
    let finding = &mut claim.finding;
    finding.id = format!(
        "{:x}",
        Sha256::digest(format!("{}\n{}", finding.rule, claim.key))
    )[..16]
        .to_owned();
    finding.periods = claim
        .periods
        .iter()
        .filter_map(|(first, last)| {
            Some(Period {
                first: shown(*first)?,
                last: shown(*last)?,
            })
        })
        .collect();
    finding.first_seen = finding.periods.first().map(|period| period.first);
    finding.last_seen = finding.periods.last().map(|period| period.last);
    aliases.complete(&mut finding.subjects);
    let prose = [
        &mut finding.title,
        &mut finding.detail,
        &mut finding.unproven,
    ]
    .into_iter()
    .chain(&mut finding.next_steps)
    .chain(finding.evidence.iter_mut().map(|quote| &mut quote.note))
    .chain(
        finding
            .measurements
            .iter_mut()
            .map(|measurement| &mut measurement.name),
    )
    .chain(
        finding
            .series
            .iter_mut()
            .flat_map(|series| [&mut series.chart, &mut series.label]),
    );
    prose.for_each(|text| *text = aliases.fill(text));
    claim
}
