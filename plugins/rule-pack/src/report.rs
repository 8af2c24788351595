//! Turns a rule's tracks into findings: one for each fault, however many nodes and patterns showed it.

use std::time::Duration;

use whydown_sdk::format_duration;
use whydown_sdk::prelude::*;

use crate::line::NODE;
use crate::rule::PackRule;
use crate::template::Template;
use crate::track::{Standing, Strand, Track, find_or_push, is_same_node};
use crate::watch::Watch;

/// A fault on this many nodes is the cluster's, and gets one finding.
const CLUSTER_WIDE: usize = 3;
const NAMED_NODES: usize = 3;

/// A track that fired, with the strand that speaks for it.
#[derive(Clone, Copy)]
struct Fired<'a> {
    track: &'a Track,
    lead: &'a Strand,
    standing: Standing,
    rank: Rank,
}

/// Claims come before leads, and then what is ongoing, surer, worse, and earlier in the pack.
type Rank = (bool, Standing, Confidence, Severity, usize);

impl<'a> Fired<'a> {
    fn of(track: &'a Track, rule: &PackRule, end: Option<Time>) -> Option<Self> {
        let candidates = track.strands.iter().map(|lead| {
            let (verdict, standing) = (lead.verdict(rule), lead.standing(rule, end));
            let is_claim = verdict.is_claim() && standing != Standing::Transient;
            let rank = (
                is_claim,
                standing,
                verdict.confidence,
                verdict.severity,
                usize::MAX - lead.trigger,
            );
            Self {
                track,
                lead,
                standing,
                rank,
            }
        });
        candidates.max_by_key(|fired| fired.rank)
    }

    fn belongs_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.track.place, &other.track.place);
        (self.rank.0, self.standing, ours.is_overflow)
            == (other.rank.0, other.standing, theirs.is_overflow)
            && ours.agrees_on_subjects(theirs)
    }

    fn known_subjects(&self) -> usize {
        self.track
            .place
            .subjects
            .iter()
            .filter(|value| !value.is_empty())
            .count()
    }
}

pub(crate) fn conclude(watch: &Watch, out: &mut Conclusion) {
    let (rule, end) = (&watch.rule, out.end());
    let fired: Vec<Fired<'_>> = watch
        .tracks
        .iter()
        .filter_map(|track| Fired::of(track, rule, end))
        .collect();
    if fired.is_empty() {
        return explain_absence(watch, out);
    }
    // Lines that lack a subject join a fault that has it, so those that know most go first.
    let mut faults: Vec<Vec<Fired<'_>>> = Vec::new();
    for known in (0..=rule.subjects.len()).rev() {
        for each in fired.iter().filter(|each| each.known_subjects() == known) {
            find_or_push(&mut faults, |fault| fault[0].belongs_with(each), Vec::new).push(*each);
        }
    }
    let mut parts: Vec<Vec<Fired<'_>>> = Vec::new();
    for fault in faults {
        let nodes = nodes(&fault);
        if rule.is_about_nodes && (2..CLUSTER_WIDE).contains(&nodes.len()) {
            let on = |node: &str| {
                fault
                    .iter()
                    .filter(|each| is_same_node(&each.track.place.node, node))
                    .copied()
                    .collect()
            };
            parts.extend(nodes.into_iter().chain([""]).map(on));
        } else {
            parts.push(fault);
        }
    }
    let findings: Vec<(Rank, Finding)> = parts
        .iter()
        .filter_map(|part| finding(rule, part, end))
        .collect();
    for (rank, finding) in &findings {
        // The host merges equal keys. The most pressing keeps the plain one, so that its id outlasts a recovery.
        let outranked_by = findings
            .iter()
            .filter(|(other, rival)| rival.key == finding.key && other > rank)
            .count();
        let key = finding.key.clone().unwrap_or_default() + &"+".repeat(outranked_by);
        out.report(finding.clone().key(key));
    }
}

fn explain_absence(watch: &Watch, out: &mut Conclusion) {
    let name = watch.rule.name();
    let Some(gate) = watch
        .tracks
        .iter()
        .flat_map(|track| &track.gates)
        .max_by_key(|gate| gate.peak)
    else {
        return trace!("{name}: no finding: no line matched");
    };
    let mut reason = format!(
        "only {} of the {} matching lines that it takes",
        gate.peak, gate.threshold.count
    );
    if gate.threshold.window != Duration::MAX {
        reason = format!("{reason} within {}", format_duration(gate.threshold.window));
    }
    trace!("{name}: no finding: {reason}");
    out.doubtful(&watch.rule.declared, reason, None);
}

fn nodes<'a>(fault: &[Fired<'a>]) -> Vec<&'a str> {
    let mut nodes: Vec<&str> = Vec::new();
    for node in fault.iter().map(|each| each.track.place.node.as_str()) {
        if !node.is_empty() && !nodes.iter().any(|known| is_same_node(known, node)) {
            nodes.push(node);
        }
    }
    nodes
}

fn finding(rule: &PackRule, fault: &[Fired<'_>], end: Option<Time>) -> Option<(Rank, Finding)> {
    let best = fault.iter().rev().max_by_key(|each| each.rank)?;
    let (place, verdict, nodes) = (&fault[0].track.place, best.lead.verdict(rule), nodes(fault));
    let mut finding = with_evidence(Finding::new(&rule.declared), rule, fault, best, end)
        .severity(if best.standing == Standing::Transient {
            Severity::Info
        } else {
            verdict.severity
        })
        .confidence(verdict.confidence)
        .state(if best.standing == Standing::Ongoing {
            State::Ongoing
        } else {
            State::Recovered
        })
        .unproven(if verdict.confidence == Confidence::Confirmed {
            ""
        } else {
            verdict.unproven
        });

    let mut key = String::new();
    let node = nodes
        .first()
        .filter(|_| rule.is_about_nodes && nodes.len() == 1)
        .map(|node| (NODE, *node));
    let subjects = rule
        .subjects
        .iter()
        .copied()
        .zip(place.subjects.iter().map(String::as_str));
    for (name, value) in node
        .into_iter()
        .chain(subjects)
        .filter(|(_, value)| !value.is_empty())
    {
        key += &[
            name,
            "=",
            &if name == NODE {
                named(NODE, value)
            } else {
                value.into()
            },
            ";",
        ]
        .concat();
        finding = finding.subject(name, value);
    }
    let (title, detail) = if place.is_overflow {
        key += "others";
        let detail = "There are too many subjects to follow each on its own. This finding stands for all the rest.";
        (rule.verdict.title.blank() + " (all others)", detail.into())
    } else {
        wording(rule, fault, best, &nodes)
    };
    let why = match best.standing {
        Standing::Ongoing => "ongoing",
        Standing::Recovered if best.lead.mended.is_some() => {
            "recovered: a `recovery` line followed"
        }
        Standing::Recovered => "recovered: it has been quiet for longer than its `silence`",
        Standing::Transient => "only `info`: it ended, and never lasted as long as its `transient`",
    };
    trace!("{}: \"{title}\" is {why}", rule.name());
    Some((best.rank, finding.key(key).title(title).detail(detail)))
}

/// Quotes the leading strand's first line, then what else adds something: other patterns, the last line, the recovery.
fn with_evidence(
    finding: Finding,
    rule: &PackRule,
    fault: &[Fired<'_>],
    best: &Fired<'_>,
    end: Option<Time>,
) -> Finding {
    const OTHER_STRANDS: usize = 2;
    let strands = fault.iter().flat_map(|each| &each.track.strands);
    let strands = strands.filter(|strand| {
        best.standing == Standing::Transient || strand.standing(rule, end) != Standing::Transient
    });
    let mut all = Tally::default();
    let mut proofs: Vec<&Proof> = best.lead.tally.proofs().take(1).collect();
    for strand in strands {
        all.merge(&strand.tally);
        if !std::ptr::eq(strand, best.lead) && proofs.len() <= OTHER_STRANDS {
            proofs.extend(strand.tally.proofs().next());
        }
    }
    proofs.extend(best.lead.tally.proofs().skip(1).last());
    proofs.extend(&best.lead.mended);
    let finding = all.periods().iter().fold(finding, |finding, period| {
        finding.period(period.first, period.last)
    });
    proofs
        .into_iter()
        .fold(finding.count(all.count()), Finding::evidence)
}

fn wording(
    rule: &PackRule,
    fault: &[Fired<'_>],
    best: &Fired<'_>,
    nodes: &[&str],
) -> (String, String) {
    let value = |name: &str| match (name, nodes) {
        (NODE, []) => None,
        (NODE, [node]) => Some(named(NODE, node)),
        (NODE, _) => Some(format!("{} nodes", nodes.len())),
        _ => {
            let subject = rule.subjects.iter().position(|subject| *subject == name);
            let subject = subject
                .and_then(|at| fault[0].track.place.subjects.get(at))
                .filter(|value| !value.is_empty());
            subject
                .cloned()
                .or_else(|| best.track.value(best.lead.trigger, name).map(String::from))
        }
    };
    let is_complete = |template: &Template| template.names().all(|name| value(name).is_some());
    let verdict = best.lead.verdict(rule);
    let title = Some(verdict.title)
        .filter(is_complete)
        .unwrap_or(rule.verdict.title);
    let mut rendered = title.render(&value);
    let mut detail = Some(verdict.detail)
        .filter(is_complete)
        .unwrap_or(rule.verdict.detail)
        .render(&value);
    if let Some(nodes) =
        value(NODE).filter(|_| rule.is_about_nodes && !title.names().any(|name| name == NODE))
    {
        rendered = [&rendered, " on ", &nodes].concat();
    }
    if nodes.len() > usize::from(rule.is_about_nodes) {
        let listed: Vec<String> = nodes
            .iter()
            .take(NAMED_NODES)
            .map(|node| named(NODE, node))
            .collect();
        let more = match nodes.len() - listed.len() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        detail = format!("{detail} Seen on {}{more}.", listed.join(", "))
            .trim_start()
            .into();
    }
    (rendered, detail)
}
