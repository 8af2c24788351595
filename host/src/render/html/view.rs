//! What the report's templates are given: the findings in their sections, worded, with every list bounded.

use std::collections::{BTreeSet, HashMap};
use std::convert::identity;

use serde::Serialize;

use super::chart::{self, Chart};
use super::nodes::Nodes;
use super::quote::Quote;
use super::timeline::{self, Timeline};
use super::{About, Capped, Room};
use crate::render::outline::{self, Outline};
use crate::render::paths::Paths;
use crate::render::words;
use crate::report::{
    Confidence, Evidence, Finding, NotChecked, PluginRun, Report, Rival, Series, Severity, Source,
    Standing, State, Verdict,
};

const DEEPEST_BRANCH: usize = 6;
/// How many leads, and how many accepted findings, the verdict names.
const FIRST_REMARKS: usize = 3;
const FEATURED_FINDINGS: usize = 4;

#[derive(Serialize)]
pub(super) struct Page<'a> {
    about: &'a About,
    version: &'a str,
    folder: Option<&'a str>,
    amount: String,
    period: Option<String>,
    cluster: String,
    health: Capped<&'a String>,
    verdict: Verdict,
    /// That of the worst alarm.
    severity: Option<Severity>,
    /// Of the first root cause, or else of the first lead.
    proof: Option<Quote<'a>>,
    first_step: Option<&'a String>,
    verdict_without_alarm: String,
    chains: Capped<Chain<'a>>,
    leads: Capped<Reference<'a>>,
    /// Those that are accepted, or were until that expired.
    acceptances: Capped<Reference<'a>>,
    recovered: usize,
    hidden_notes: usize,
    timeline: Option<Timeline<'a>>,
    /// The charts of the first alarms, which their cards then leave out.
    charts: Vec<(Reference<'a>, Capped<Chart<'a>>)>,
    cards: Capped<Card<'a>>,
    /// Those of the cards.
    nodes: BTreeSet<&'a str>,
    problems: Capped<String>,
    coverage: Coverage<'a>,
}

#[derive(Serialize)]
struct Chain<'a> {
    verdict: String,
    gravity: String,
    root: Reference<'a>,
    detail: &'a str,
    unproven: &'a str,
    /// Each with its depth.
    effects: Capped<(Reference<'a>, usize)>,
    shared: Capped<Reference<'a>>,
}

/// Enough of a finding to name it, link to it and filter by it.
#[derive(Serialize)]
pub(super) struct Reference<'a> {
    anchor: String,
    title: &'a str,
    rule: &'a str,
    /// `ongoing`, `lead`, `accepted`, `recovered` or `note`.
    kind: &'static str,
    severity: Severity,
    confidence: Confidence,
    symptom_only: bool,
    has_ended: bool,
    /// Its reason and expiry. Empty if it never was accepted.
    acceptance: String,
}

#[derive(Serialize)]
struct Card<'a> {
    finding: Reference<'a>,
    root: bool,
    detail: &'a str,
    occurrence: String,
    /// For how long it had been over when the evidence ended.
    quiet_for: Option<String>,
    well: &'a str,
    nodes: Capped<&'a str>,
    subjects: Capped<(&'a String, &'a String)>,
    causes: Capped<Reference<'a>>,
    measurements: Capped<Measured<'a>>,
    charts: Capped<Chart<'a>>,
    evidence: Capped<Quote<'a>>,
    unproven: &'a str,
    rivals: Capped<Suspect<'a>>,
    steps: Capped<&'a String>,
}

#[derive(Serialize)]
struct Measured<'a> {
    name: &'a str,
    value: String,
    threshold: Option<String>,
}

#[derive(Serialize)]
struct Suspect<'a> {
    rule: &'a str,
    title: &'a str,
    standing: Standing,
    label: &'static str,
    supported_by: Capped<&'a String>,
    opposed_by: Capped<&'a String>,
    evidence: Capped<Quote<'a>>,
    collect: &'a str,
}

#[derive(Serialize)]
struct Coverage<'a> {
    /// The largest first, each with its shortened path.
    sources: Capped<(&'a str, &'a Source)>,
    /// Each with its files and lines.
    formats: Capped<(&'a str, usize, u64)>,
    unread: Capped<(&'a str, Capped<&'a str>)>,
    assumptions: Capped<&'a String>,
    not_checked: Capped<(&'a str, Capped<&'a NotChecked>)>,
    skipped: Capped<&'a String>,
    plugins: Capped<&'a PluginRun>,
}

/// What every part of the page is built with.
struct Builder<'a> {
    report: &'a Report,
    paths: Paths<'a>,
    nodes: Nodes<'a>,
    by_id: HashMap<&'a str, &'a Finding>,
    limit: usize,
}

impl<'a> Page<'a> {
    pub(super) fn new(report: &'a Report, about: &'a About, verbose: bool, room: Room) -> Self {
        let limit = room.list;
        let outline = Outline::new(report);
        let by_id = report
            .findings
            .iter()
            .map(|finding| (finding.id.as_str(), finding))
            .collect();
        let builder = Builder {
            report,
            paths: Paths::new(report),
            nodes: Nodes::new(report),
            by_id,
            limit,
        };
        let shown = Vec::from_iter(outline.findings(verbose).take(limit));
        let charted = shown
            .iter()
            .copied()
            .filter(|finding| finding.is_alarm() && !finding.series.is_empty());
        let featured = Vec::from_iter(charted.take(FEATURED_FINDINGS));
        let card = |(rank, finding): (usize, &'a Finding)| {
            let is_featured = featured.iter().any(|other| other.id == finding.id);
            let series = if is_featured {
                &[][..]
            } else {
                &finding.series
            };
            Card {
                root: rank < outline.chains.len(),
                ..builder.card(finding, series, rank < room.surrounded)
            }
        };
        let cards = Capped::new(outline.findings(verbose).enumerate(), limit, card);
        let roots = outline.chains.iter().map(|chain| chain.root);
        let headline = roots.chain(outline.leads.iter().copied()).next();
        Self {
            about,
            version: &report.version,
            folder: builder.paths.folder(),
            amount: words::amount_read(report),
            period: report
                .period
                .map(|period| words::period(period.first, period.last)),
            cluster: words::cluster(&report.cluster),
            health: builder.capped(&report.cluster.health),
            verdict: report.verdict(),
            severity: report.alarms().map(|alarm| alarm.severity).max(),
            proof: headline
                .and_then(|finding| finding.evidence.first())
                .map(|quote| Quote::new(quote, &builder.paths, room.surrounded > 0)),
            first_step: headline.and_then(first_step),
            verdict_without_alarm: outline::verdict_without_alarm(report),
            chains: Capped::new(outline.chains.iter().enumerate(), limit, |(rank, chain)| {
                builder.chain(chain, rank)
            }),
            leads: Capped::new(
                outline.leads.iter().copied(),
                limit.min(FIRST_REMARKS),
                Reference::new,
            ),
            acceptances: Capped::new(
                outline::expired(report).chain(outline::accepted(report)),
                limit.min(FIRST_REMARKS),
                Reference::new,
            ),
            recovered: outline.recovered.len(),
            hidden_notes: if verbose { 0 } else { outline.notes.len() },
            timeline: timeline::timeline(report, &shown, &builder.nodes),
            charts: featured
                .iter()
                .map(|found| (Reference::new(found), chart::charts(&found.series, limit)))
                .collect(),
            nodes: cards
                .shown
                .iter()
                .flat_map(|card| &card.nodes.shown)
                .copied()
                .collect(),
            cards,
            problems: Capped::new(&report.problems, limit.min(20), ToString::to_string),
            coverage: builder.coverage(report),
        }
    }
}

/// Where a finding has no step of its own, the next thing to do is to decide its likeliest suspect.
fn first_step(finding: &Finding) -> Option<&String> {
    let suspects = finding
        .rivals
        .iter()
        .filter(|it| it.standing != Standing::RuledOut);
    let mut steps = finding
        .next_steps
        .iter()
        .chain(suspects.map(|it| &it.collect));
    steps.find(|step| !step.is_empty())
}

impl<'a> Reference<'a> {
    pub(super) fn new(finding: &'a Finding) -> Self {
        let kind = match (finding.severity, finding.state) {
            _ if finding.accepted.is_some() => "accepted",
            (Severity::Info, _) => "note",
            (_, State::Recovered) => "recovered",
            _ if finding.is_claimed() => "ongoing",
            _ if finding.is_open_lead() => "lead",
            _ => "note",
        };
        Self {
            anchor: format!(
                "finding-{}",
                finding
                    .id
                    .replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
            ),
            title: &finding.title,
            rule: &finding.rule,
            kind,
            severity: finding.severity,
            confidence: finding.confidence,
            symptom_only: finding.symptom_only,
            acceptance: words::acceptance(finding),
            has_ended: finding.state == State::Recovered,
        }
    }
}

impl<'a> Builder<'a> {
    fn capped<T>(&self, items: impl IntoIterator<Item = T>) -> Capped<T> {
        Capped::new(items, self.limit, identity)
    }

    fn chain(&self, chain: &outline::Chain<'a>, rank: usize) -> Chain<'a> {
        let effects = chain
            .effects
            .iter()
            .map(|effect| (effect.finding, effect.depth.min(DEEPEST_BRANCH)));
        Chain {
            verdict: outline::verdict(chain.root, rank),
            gravity: chain.gravity(),
            root: Reference::new(chain.root),
            detail: &chain.root.detail,
            unproven: &chain.root.unproven,
            effects: Capped::new(effects, self.limit, |(effect, depth)| {
                (Reference::new(effect), depth)
            }),
            shared: Capped::new(chain.shared.iter().copied(), self.limit, Reference::new),
        }
    }

    fn card(&self, finding: &'a Finding, series: &'a [Series], is_surrounded: bool) -> Card<'a> {
        let causes = finding
            .caused_by
            .iter()
            .filter_map(|id| self.by_id.get(id.as_str()).copied());
        Card {
            finding: Reference::new(finding),
            root: false,
            detail: &finding.detail,
            occurrence: words::occurrence(finding),
            quiet_for: words::quiet_for(finding, self.report),
            well: &finding.well,
            // The filter needs them all, so a large cluster's are the last to be cut.
            nodes: Capped::new(self.nodes.of(finding), self.limit * self.limit, identity),
            subjects: self.capped(&finding.subjects),
            causes: Capped::new(causes, self.limit, Reference::new),
            measurements: Capped::new(&finding.measurements, self.limit, |measured| Measured {
                name: &measured.name,
                value: words::quantity(measured.value, &measured.unit),
                threshold: measured
                    .threshold
                    .map(|limit| words::quantity(limit, &measured.unit)),
            }),
            charts: chart::charts(series, self.limit),
            evidence: self.quotes(&finding.evidence, is_surrounded),
            unproven: &finding.unproven,
            rivals: Capped::new(&finding.rivals, self.limit, |rival| {
                self.suspect(rival, is_surrounded)
            }),
            steps: self.capped(&finding.next_steps),
        }
    }

    fn quotes(&self, evidence: &'a [Evidence], is_surrounded: bool) -> Capped<Quote<'a>> {
        Capped::new(evidence, self.limit, |quote| {
            Quote::new(quote, &self.paths, is_surrounded)
        })
    }

    fn suspect(&self, rival: &'a Rival, is_surrounded: bool) -> Suspect<'a> {
        Suspect {
            rule: &rival.rule,
            title: &rival.title,
            standing: rival.standing,
            label: words::standing(rival.standing),
            supported_by: self.capped(&rival.supported_by),
            opposed_by: self.capped(&rival.opposed_by),
            evidence: self.quotes(&rival.evidence, is_surrounded),
            collect: if rival.standing == Standing::RuledOut {
                ""
            } else {
                &rival.collect
            },
        }
    }

    fn coverage(&self, report: &'a Report) -> Coverage<'a> {
        let mut sources = Vec::from_iter(&report.sources);
        sources.sort_by_key(|source| std::cmp::Reverse(source.lines));
        let formats = outline::grouped(&report.sources, |source| source.format.as_str());
        let unread = outline::grouped(&report.unread, |file| file.reason.as_str());
        let not_checked = outline::not_checked(report);
        Coverage {
            sources: Capped::new(sources, self.limit, |source| {
                (self.paths.relative(&source.path), source)
            }),
            formats: Capped::new(formats, self.limit, |(format, files)| {
                (
                    format,
                    files.len(),
                    files
                        .iter()
                        .fold(0, |sum: u64, file| sum.saturating_add(file.lines)),
                )
            }),
            unread: Capped::new(unread, self.limit, |(reason, files)| {
                (
                    reason,
                    Capped::new(files, self.limit, |file| self.paths.relative(&file.path)),
                )
            }),
            assumptions: self.capped(&report.assumptions),
            not_checked: Capped::new(not_checked, self.limit, |(reason, gaps)| {
                (reason, self.capped(gaps))
            }),
            skipped: self.capped(&report.skipped),
            plugins: self.capped(&report.plugins),
        }
    }
}
