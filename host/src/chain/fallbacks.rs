//! Decides what becomes of the findings of rules that know no particular fault.

use std::collections::{BTreeSet, HashMap};

use super::aliases::Aliases;
use super::claim::Claim;
use super::judge::{self, Fit, Judge};
use super::links::Links;
use crate::report::{Confidence, Severity, State};
use crate::time::{MINUTE, Micros};

/// A node is only called not ready, and a pod only backs off, some time after the trouble began.
const ONSETS_APART: Micros = 10 * MINUTE;

/// A fallback rule offers more, since some turn out to be known.
const LEADS_OF_A_RULE: usize = 3;

/// Drops the fallbacks that add nothing to a specific rule's finding, and puts the others last, in their plugin's
/// order. An alarm stays beside another, below which it is hung later: it may explain more.
pub(super) fn sift(claims: Vec<Claim>, skipped: &[Claim], aliases: &Aliases) -> Vec<Claim> {
    let (mut fallbacks, mut kept): (Vec<_>, Vec<_>) =
        claims.into_iter().partition(|it| it.is_fallback);
    fallbacks.sort_by_key(|fallback| (!fallback.well.is_empty(), fallback.origin.place));
    drop_leads_that_repeat_an_alarm(&mut fallbacks, aliases);
    let mut leads = HashMap::<(String, bool), usize>::new();
    fallbacks.retain(|fallback| {
        let repeats = |specific: &&Claim| judge::repeats(fallback, specific, aliases);
        let mut specific = kept.iter().filter(repeats);
        if skipped.iter().any(|it| repeats(&it)) || specific.any(|it| says_it_better(it, fallback))
        {
            return false;
        }
        let is_a_lead = !fallback.is_claimed()
            && fallback.severity > Severity::Info
            && fallback.accepted.is_none();
        // Leads that have ended must not crowd out one that goes on.
        let kind = (fallback.rule.clone(), fallback.state == State::Ongoing);
        let leads = leads.entry(kind).or_default();
        *leads += usize::from(is_a_lead);
        !is_a_lead || *leads <= LEADS_OF_A_RULE
    });
    for fallback in fallbacks
        .iter()
        .filter(|it| it.is_alarm() && !it.symptom_only)
    {
        let is_a_cause = |it: &&mut Claim| it.is_alarm() && !it.symptom_only;
        for specific in kept.iter_mut().filter(is_a_cause) {
            if judge::is_the_same_fault(fallback, specific, aliases) {
                lend_reason(fallback, specific);
            }
        }
    }
    kept.extend(fallbacks);
    kept
}

/// A program's last words are also an error that it keeps logging.
fn drop_leads_that_repeat_an_alarm(fallbacks: &mut Vec<Claim>, aliases: &Aliases) {
    let message = |claim: &Claim| claim.origin.fingerprints.first().copied();
    let alarms = fallbacks.iter().filter(|it| it.is_alarm());
    let said = Vec::from_iter(alarms.filter_map(|it| Some((message(it)?, it.subjects.clone()))));
    fallbacks.retain(|lead| {
        let mut same = said
            .iter()
            .filter(|(words, _)| Some(*words) == message(lead));
        lead.is_claimed() || same.all(|(_, subjects)| aliases.conflict(subjects, &lead.subjects))
    });
}

fn says_it_better(specific: &Claim, fallback: &Claim) -> bool {
    let last_sign = |claim: &Claim| claim.periods.last().map(|period| period.last);
    let is_known_to_be_over =
        specific.state == State::Recovered && last_sign(specific) >= last_sign(fallback);
    let is_known_to_be_harmless = !specific.is_claimed() && !specific.symptom_only;
    // Accepting a message in one workload does not excuse a node's program that dies of it.
    let is_accepted = specific.accepted.is_some() && fallback.reach() <= specific.reach();
    !fallback.is_alarm() || is_known_to_be_over || is_known_to_be_harmless || is_accepted
}

/// A rule may know that a program is down, and not quote why.
fn lend_reason(fallback: &Claim, specific: &mut Claim) {
    let message = fallback.origin.fingerprints.first();
    let is_quoted = message.is_some_and(|it| specific.origin.fingerprints.contains(it));
    if let Some(quote) = fallback.evidence.first().filter(|_| !is_quoted) {
        let place = specific.evidence.len().min(1);
        specific.evidence.insert(place, quote.clone());
        specific.origin.fingerprints.extend(message);
    }
}

/// What only the links tell of the fallbacks that were kept.
pub(super) struct Fates {
    last_resort: Option<usize>,
    /// Alarms that repeat their cause's quote, and explain nothing.
    echoes: BTreeSet<usize>,
}

impl Fates {
    pub(super) fn of(judge: Judge<'_>) -> Self {
        let (claims, links) = (judge.claims, Links::find(judge));
        let causes = BTreeSet::from_iter(links.claimed().flat_map(|at| links.nearest(at)));
        let is_an_echo = |at: &usize| {
            let repeats =
                |cause: &usize| judge::repeats(&claims[*at], &claims[*cause], judge.aliases);
            links.is_hidden(*at) && !causes.contains(at) && links.nearest(*at).iter().any(repeats)
        };
        Self {
            echoes: links.claimed().filter(is_an_echo).collect(),
            last_resort: last_resort(judge, &links),
        }
    }

    pub(super) fn apply(self, claims: &mut Vec<Claim>) {
        if let Some(lead) = self.last_resort {
            claims[lead].confidence = Confidence::Likely;
        }
        for echo in self.echoes.into_iter().rev() {
            claims.remove(echo);
        }
    }
}

/// The first lead of last resort that can account for a symptom which nothing else explains, and began with it.
fn last_resort(judge: Judge<'_>, links: &Links) -> Option<usize> {
    let claims = judge.claims;
    // Beside a known cause as wide as the symptom, a missing link is likelier than a second fault that no rule knows.
    let is_a_cause =
        |it: &&Claim| it.is_alarm() && !it.symptom_only && it.severity >= Severity::Error;
    let widest_cause = claims.iter().filter(is_a_cause).map(Claim::reach).max();
    let is_unexplained = |at: &usize| {
        let claim = &claims[*at];
        claim.is_alarm()
            && claim.accepted.is_none()
            && claim.symptom_only
            && !links.is_hidden(*at)
            && Some(claim.reach()) > widest_cause
    };
    let symptoms = Vec::from_iter(links.claimed().filter(is_unexplained));
    let accounts_for_one = |at: &usize| {
        let lead = &claims[*at];
        let accounts_for = |symptom: &usize| {
            began_together(lead, &claims[*symptom]) && judge.fit(*at, *symptom) == Fit::Link
        };
        lead.is_last_resort && lead.well.is_empty() && symptoms.iter().any(accounts_for)
    };
    (0..claims.len()).find(accounts_for_one)
}

fn began_together(lead: &Claim, symptom: &Claim) -> bool {
    lead.periods.is_empty()
        || symptom.periods.is_empty()
        || lead.began().abs_diff(symptom.began()) <= ONSETS_APART.unsigned_abs()
}
