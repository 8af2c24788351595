//! Makes one claim of each fault, and calls the things in it by their best names.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::aliases::Aliases;
use super::claim::Claim;
use crate::report::{Confidence, Severity};
use crate::time::Interval;

/// The strongest view of a fault speaks for it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Strength {
    is_alarm: bool,
    is_claimed: bool,
    confidence: Confidence,
    severity: Severity,
}

/// Ordered by rule and key.
pub(super) fn merge(mut claims: Vec<Claim>, aliases: &Aliases) -> Vec<Claim> {
    claims.sort_by_key(|claim| {
        Reverse(Strength {
            is_alarm: claim.is_alarm(),
            is_claimed: claim.is_claimed(),
            confidence: claim.confidence,
            severity: claim.severity,
        })
    });
    let mut merged = BTreeMap::<(String, String), Claim>::new();
    for mut claim in claims {
        claim.key = aliases.fill_key(&claim.key);
        match merged.entry((claim.rule.clone(), claim.key.clone())) {
            Entry::Vacant(place) => drop(place.insert(claim)),
            Entry::Occupied(mut strongest) => absorb(strongest.get_mut(), claim, aliases),
        }
    }
    for claim in merged.values_mut() {
        join_overlaps(&mut claim.periods);
        name_things(claim, aliases);
    }
    merged.into_values().collect()
}

fn absorb(strongest: &mut Claim, other: Claim, aliases: &Aliases) {
    strongest.periods.extend(other.periods);
    // They are views of the same events, so their counts do not add up.
    strongest.count = strongest.count.max(other.count);
    for (kind, name) in other.subjects {
        match strongest.subjects.get(&kind) {
            None => drop(strongest.subjects.insert(kind, name)),
            Some(own) if aliases.is_same(&kind, own, &name) => {}
            Some(_) => strongest.other_subjects.push((kind, name)),
        }
    }
    strongest.seen_on.extend(other.seen_on);
    strongest.origin.nodes.extend(other.origin.nodes);
    extend_with_new(
        &mut strongest.origin.fingerprints,
        other.origin.fingerprints,
    );
    extend_with_new(&mut strongest.evidence, other.evidence);
    extend_with_new(&mut strongest.measurements, other.measurements);
    extend_with_new(&mut strongest.series, other.series);
}

fn extend_with_new<T: PartialEq>(ours: &mut Vec<T>, mut theirs: Vec<T>) {
    theirs.retain(|item| !ours.contains(item));
    ours.extend(theirs);
}

fn join_overlaps(periods: &mut Vec<Interval>) {
    periods.sort_unstable();
    periods.dedup_by(|later, earlier| {
        let overlaps = later.first <= earlier.last;
        if overlaps {
            earlier.last = earlier.last.max(later.last);
        }
        overlaps
    });
}

/// Completes the subjects, and fills the placeholders in all prose.
fn name_things(claim: &mut Claim, aliases: &Aliases) {
    aliases.complete(&mut claim.subjects);
    let mut prose = vec![&mut claim.title, &mut claim.detail, &mut claim.unproven];
    prose.extend(claim.evidence.iter_mut().map(|quote| &mut quote.note));
    prose.extend(claim.measurements.iter_mut().map(|each| &mut each.name));
    for series in &mut claim.series {
        prose.extend([&mut series.chart, &mut series.label]);
    }
    for step in &mut claim.next_steps {
        step.text = aliases.fill_step(&step.text);
    }
    for text in prose {
        *text = aliases.fill(text);
    }
}
