//! Says which findings of two collections are the same fault.
//!
//! Ids do not tell: they may be made of a pod's name, and those of another release of other things.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::names::{is_generated, short_host};
use crate::report::{Finding, Reach};

/// What a finding is about, in terms that outlast a rollout.
struct Identity<'a> {
    finding: &'a Finding,
    subjects: BTreeMap<&'a str, String>,
    nodes: BTreeSet<String>,
    /// The words after the title's colon, without those that hold numbers. That is all that tells two reasons apart for
    /// which one program exits.
    reason: BTreeSet<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    Different,
    /// One knows less of its subjects than the other.
    Compatible,
    Same,
}

/// The places of the findings that are one fault. One may have several partners, as when a workload has grown.
pub(super) fn pairs(earlier: &[&Finding], later: &[&Finding]) -> Vec<(usize, usize)> {
    let mut by_rule = HashMap::<&str, Vec<(usize, Identity<'_>)>>::new();
    for (at, finding) in earlier.iter().enumerate() {
        let of_rule = by_rule.entry(&finding.rule).or_default();
        of_rule.push((at, Identity::of(finding)));
    }
    let (mut same, mut compatible) = (Vec::new(), Vec::new());
    for (is, finding) in later.iter().enumerate() {
        let identity = Identity::of(finding);
        for (was, other) in by_rule.get(finding.rule.as_str()).into_iter().flatten() {
            match identity.likeness(other) {
                Likeness::Same => same.push((*was, is)),
                Likeness::Compatible => compatible.push((*was, is)),
                Likeness::Different => {}
            }
        }
    }
    // A vague finding that has its own successor must not also account for a new one.
    let (matched_earlier, matched_later): (BTreeSet<_>, BTreeSet<_>) = same.iter().copied().unzip();
    compatible.retain(|(was, is)| !matched_earlier.contains(was) && !matched_later.contains(is));
    same.extend(compatible);
    same
}

impl<'a> Identity<'a> {
    fn of(finding: &'a Finding) -> Self {
        let has = |kind| finding.subjects.contains_key(kind);
        let mut subjects = BTreeMap::new();
        for (kind, name) in &finding.subjects {
            match kind.as_str() {
                "pod" if has("workload") => None,
                "pod" | "workload" => subjects.insert("workload", without_suffixes(name).into()),
                "object" => subjects.insert("object", without_suffixes(name).into()),
                // Its pods may be on another node next time.
                "node" if finding.reach == Reach::Workload && (has("workload") || has("pod")) => {
                    None
                }
                "node" => subjects.insert("node", node(name)),
                // A member that is replaced gets a new id.
                "member" if has("node") || has("name") => None,
                kind => subjects.insert(kind, name.clone()),
            };
        }
        let reason = finding
            .title
            .split_once(": ")
            .map_or("", |(_, reason)| reason);
        let words = reason.split([' ', ':', ',', '"']);
        let is_lasting = |word: &&str| {
            !word.is_empty() && !word.contains(|it: char| it.is_ascii_digit() || it == '…')
        };
        Self {
            finding,
            nodes: finding
                .nodes
                .iter()
                .chain(finding.subjects.get("node"))
                .map(|it| node(it))
                .collect(),
            subjects,
            reason: words.filter(is_lasting).collect(),
        }
    }

    fn likeness(&self, other: &Self) -> Likeness {
        let (mut agreeing, mut differing) = (0, Vec::new());
        for (kind, name) in &self.subjects {
            match other.subjects.get(kind) {
                Some(theirs) if theirs == name => agreeing += 1,
                Some(_) => differing.push(*kind),
                None => {}
            }
        }
        // With one id, a detail such as a memory limit may have changed. The place may not.
        let is_a_place = |kind: &&str| ["node", "namespace", "workload"].contains(kind);
        let has_its_id = self.finding.id == other.finding.id && !differing.iter().any(is_a_place);
        if !self.has_the_reason_of(other) {
            Likeness::Different
        } else if has_its_id || self.subjects == other.subjects {
            Likeness::Same
        } else if differing.is_empty() && (agreeing > 0 || !self.nodes.is_disjoint(&other.nodes)) {
            Likeness::Compatible
        } else {
            Likeness::Different
        }
    }

    /// Whether more than half of the shorter reason is in the longer one.
    fn has_the_reason_of(&self, other: &Self) -> bool {
        let shorter = self.reason.len().min(other.reason.len());
        shorter == 0 || 2 * self.reason.intersection(&other.reason).count() > shorter
    }
}

pub(super) fn node(name: &str) -> String {
    short_host(name).to_lowercase()
}

/// `web` of `web-6d4cf56db6-x2x7k`, and `backup` of a CronJob's `backup-28491840-x2x7k`.
fn without_suffixes(pod: &str) -> &str {
    let is_a_replica = |suffix: &str| suffix.len() == 5 && is_generated(suffix);
    let is_a_revision = |suffix: &str| {
        (8..=10).contains(&suffix.len())
            && (is_generated(suffix) || suffix.bytes().all(|it| it.is_ascii_digit()))
    };
    let owner = pod
        .rsplit_once('-')
        .filter(|it| is_a_replica(it.1))
        .map_or(pod, |it| it.0);
    owner
        .rsplit_once('-')
        .filter(|it| is_a_revision(it.1))
        .map_or(owner, |it| it.0)
}
