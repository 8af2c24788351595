//! Marks the findings that the user has accepted.
//!
//! An acceptance changes what counts, never the diagnosis: an accepted cause still explains its effects, and they still
//! count unless an entry of their own covers them.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::aliases::Aliases;
use super::claim::Claim;
use super::links::Links;
use crate::names::short_host;
use crate::report::{Acceptance, Cluster, Reach, Severity, State};
use crate::{Error, sanitize};

/// Any plugin may bring a kind of subject of its own, so only a near miss of one of these is known to be a slip.
const COMMON_KINDS: [&str; 9] = [
    "address",
    "member",
    "namespace",
    "node",
    "operator",
    "pod",
    "program",
    "registry",
    "workload",
];
const LIKENESS_OF_A_SLIP: f64 = 0.75;

/// Known findings that stay listed, and do not count in the verdict. It is the config file's `[[accept]]`.
///
/// ```
/// use whydown::{Accept, Analyzer};
///
/// let known = Accept::new("cluster-state/crash-loop", "tracked elsewhere").subject("namespace", "sandbox");
/// let analyzer = Analyzer::builder().accept(known.until("2027-06-30")).build()?;
/// # Ok::<(), whydown::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Accept {
    rule: String,
    reason: String,
    subjects: BTreeMap<String, String>,
    until: Option<String>,
    cluster: Option<String>,
}

impl Accept {
    /// Covers all of a rule's findings, on any cluster and for good.
    pub fn new(rule: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            rule: rule.into(),
            reason: reason.into(),
            subjects: BTreeMap::new(),
            until: None,
            cluster: None,
        }
    }

    /// Covers only findings that have this subject. In `name`, `*` stands for any text.
    pub fn subject(mut self, kind: impl Into<String>, name: impl Into<String>) -> Self {
        self.subjects.insert(kind.into(), name.into());
        self
    }

    /// The last day on which it holds, in UTC and by this machine's clock: `2027-06-30`.
    pub fn until(mut self, day: impl Into<String>) -> Self {
        self.until = Some(day.into());
        self
    }

    /// Holds only where the evidence gives the cluster this id or name.
    pub fn cluster(mut self, id_or_name: impl Into<String>) -> Self {
        self.cluster = Some(id_or_name.into());
        self
    }

    pub(crate) fn rule(&self) -> &str {
        &self.rule
    }

    /// Checks all but the rule's id, which only the plugins know.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Some(flaw) = self.flaw() else {
            return Ok(());
        };
        let message = format!("cannot accept `{}`: {flaw}", self.rule);
        Err(Error::Configuration(sanitize(&message)))
    }

    fn flaw(&self) -> Option<String> {
        if self.reason.trim().is_empty() {
            return Some("`reason` is empty; say why it is accepted".into());
        }
        if let Some(day) = self.until.as_ref().filter(|_| self.last_day().is_none()) {
            return Some(format!(
                "`until` is `{day}`; write a date such as 2027-06-30"
            ));
        }
        if self.cluster.as_ref().is_some_and(String::is_empty) {
            return Some("`cluster` is empty".into());
        }
        self.subjects.iter().find_map(|(kind, name)| {
            let slip = |meant| format!("there is no subject `{kind}`; did you mean `{meant}`?");
            let empty = || format!("the subject `{kind}` is empty");
            (meant_kind(kind).map(slip)).or_else(|| name.is_empty().then(empty))
        })
    }

    fn last_day(&self) -> Option<Date> {
        Date::strptime("%F", self.until.as_ref()?).ok()
    }

    pub(crate) fn has_expired(&self, today: Date) -> bool {
        self.last_day().is_some_and(|last| last < today)
    }

    fn holds_on(&self, cluster: &Cluster) -> bool {
        let mut names = cluster.id.iter().chain(&cluster.name);
        let wanted = self.cluster.as_ref();
        wanted.is_none_or(|wanted| names.any(|name| name.eq_ignore_ascii_case(wanted)))
    }

    /// A finding about several things is covered only if all of them are. It has only the subjects that they share.
    fn covers(&self, claim: &Claim) -> bool {
        let has_subject = |(kind, pattern): (&String, &String)| {
            let mut names = Vec::from_iter(claim.subjects.get(kind));
            let others = claim.other_subjects.iter().filter(|it| it.0 == *kind);
            names.extend(others.map(|(_, name)| name));
            let is_node = kind == "node";
            names.extend(claim.seen_on.iter().filter(|_| is_node));
            let fits = |name: &&String| {
                matches(pattern, name) || (is_node && matches(pattern, short_host(name)))
            };
            !names.is_empty() && names.iter().all(fits)
        };
        claim.rule == self.rule && self.subjects.iter().all(has_subject)
    }

    fn acceptance(&self) -> Acceptance {
        Acceptance {
            reason: sanitize(&Vec::from_iter(self.reason.split_whitespace()).join(" ")),
            until: self.last_day().map(|day| day.to_string()),
        }
    }
}

/// The common kind of subject that `kind` misspells.
fn meant_kind(kind: &str) -> Option<&'static str> {
    let lower = kind.to_lowercase();
    COMMON_KINDS.into_iter().find(|common| {
        *common != kind
            && lower.starts_with(&common[..1])
            && strsim::normalized_damerau_levenshtein(&lower, common) >= LIKENESS_OF_A_SLIP
    })
}

/// Whether `name` is `pattern`, in which `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = name.strip_prefix(start).and_then(|it| it.strip_suffix(end));
    between.is_some_and(|between| {
        let mut pieces = middle.split('*');
        let rest = pieces.try_fold(between, |rest, piece| Some(rest.split_once(piece)?.1));
        rest.is_some()
    })
}

/// The user's entries, as of a day.
#[derive(Clone, Copy, Default)]
pub(crate) struct Accepts<'a> {
    pub(crate) entries: &'a [Accept],
    pub(crate) today: Date,
}

impl Accepts<'_> {
    /// Marks the claims that would count, and that an entry covers or did cover.
    pub(super) fn mark(self, claims: &mut [Claim], cluster: &Cluster) {
        for claim in claims.iter_mut().filter(|claim| would_count(claim)) {
            let entries = self.entries.iter();
            let covering = entries.filter(|it| it.holds_on(cluster) && it.covers(claim));
            match covering.max_by_key(|entry| entry.last_day().unwrap_or(Date::MAX)) {
                Some(it) if it.has_expired(self.today) => claim.expired = Some(it.acceptance()),
                Some(it) => claim.accepted = Some(it.acceptance()),
                None => {}
            }
        }
    }
}

fn would_count(claim: &Claim) -> bool {
    let is_harmless = !claim.is_claimed() && !claim.well.is_empty();
    claim.state == State::Ongoing && claim.severity > Severity::Info && !is_harmless
}

/// A fallback about a workload whose fault is accepted tells that fault in the workload's own words, if it is linked to
/// it or is only a lead. Accepting a crash loop would be of no use if the crash still counted.
pub(super) fn extend_to_fallbacks(claims: &mut [Claim], links: &Links, aliases: &Aliases) {
    let is_known = |at: &usize| claims[*at].accepted.is_some() && !claims[*at].is_fallback;
    let known = Vec::from_iter((0..claims.len()).filter(is_known));
    for at in 0..claims.len() {
        let fallback = &claims[at];
        if !fallback.is_fallback || fallback.accepted.is_some() || !would_count(fallback) {
            continue;
        }
        let is_its_fault = |other: &&usize| {
            let known = &claims[**other];
            let shares = |kind: &str| {
                let name = fallback.subjects.get(kind);
                name.is_some() && name == known.subjects.get(kind)
            };
            let is_linked =
                links.nearest(at).contains(other) || links.nearest(**other).contains(&at);
            let is_tied = match is_linked {
                true => shares("workload") || shares("namespace"),
                false => shares("workload") && !fallback.is_claimed(),
            };
            is_tied
                && [fallback.reach(), known.reach()] == [Reach::Workload; 2]
                && fallback
                    .other_subjects
                    .iter()
                    .all(|(kind, _)| kind == "node")
                && !aliases.conflict(&fallback.subjects, &known.subjects)
        };
        if let Some(&other) = known.iter().find(is_its_fault) {
            (claims[at].accepted, claims[at].expired) = (claims[other].accepted.clone(), None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        for (pattern, name, expected) in [
            ("web", "web", true),
            ("web", "web-1", false),
            ("web-*", "web-1", true),
            ("*-canary", "web-canary", true),
            ("a*b*c", "a-b-c", true),
            ("a*b*c", "a-c", false),
            ("ab*ba", "aba", false),
            ("[fd00::1]:*", "[fd00::1]:2379", true),
        ] {
            assert_eq!(matches(pattern, name), expected, "{pattern} {name}");
        }
    }

    #[test]
    fn the_last_day_still_holds() {
        let entry = Accept::new("a/b", "known").until("2027-06-30");
        assert!(!entry.has_expired(Date::constant(2027, 6, 30)));
        assert!(entry.has_expired(Date::constant(2027, 7, 1)));
    }

    #[test]
    fn only_a_slip_is_refused_as_a_kind() {
        let kinds = ["namesapce", "Node", "pods", "code", "port", "node"];
        let meant = [
            Some("namespace"),
            Some("node"),
            Some("pod"),
            None,
            None,
            None,
        ];
        assert_eq!(kinds.map(meant_kind), meant);
    }
}
