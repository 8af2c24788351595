//! Checks a plugin's conclusion, and turns it into the host's own types with secrets masked.

pub(super) mod bounds;
pub(super) mod quote;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Instant;

use crate::mask::{self, Masker};
use crate::order::Source;
use crate::plugin::abi;
use crate::plugin::info::RuleInfo;
use crate::plugin::load::catalog::{Catalog, Loaded};
use crate::report::{
    Confidence, Evidence, Finding, Measurement, Problem, ProblemKind, Series, Severity, State,
};
use crate::spool::packed::Part;
use bounds::{NAME_BYTES, TEXT_BYTES, clip};
use quote::{KeptEvents, shown};

/// A finding before it is joined with other plugins' findings.
pub(crate) struct Claim {
    /// Its id, times and links are not set yet, and its prose may hold placeholders.
    pub(crate) finding: Finding,
    pub(crate) key: String,
    /// When it showed, also in the stand-in year.
    pub(crate) periods: Vec<(i64, i64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    NoEvidence,
    Doubtful,
    RuledOut,
}

pub(crate) struct Check {
    pub(crate) rule: String,
    pub(crate) outcome: Outcome,
    pub(crate) reason: String,
    pub(crate) evidence: Vec<Evidence>,
}

#[derive(Default)]
pub(crate) struct Results {
    pub(crate) claims: Vec<Claim>,
    pub(crate) aliases: Vec<Vec<(String, String)>>,
    pub(crate) checks: Vec<Check>,
    /// Misbehaviour that could be made harmless, and so did not fail the plugin.
    pub(crate) problems: Vec<Problem>,
}

impl Results {
    pub(super) fn and(mut self, other: Self) -> Self {
        self.claims.extend(other.claims);
        self.aliases.extend(other.aliases);
        self.checks.extend(other.checks);
        self.problems.extend(other.problems);
        self
    }
}

struct Acceptor<'a> {
    kept: &'a KeptEvents,
    loaded: &'a Loaded,
    catalog: &'a Catalog,
    sources: &'a [Source],
    /// Knows the secrets in the cited events, which the plugin may have copied into its prose.
    masker: Masker,
    /// The cited events' raw text, masked.
    masked: BTreeMap<u64, String>,
    placeholders: Cell<usize>,
    wrote_controls: Cell<bool>,
    began: Instant,
}

/// All of a conclusion, or why none of it can be trusted.
pub(super) fn accept(
    conclusion: &abi::Conclusion,
    kept: &KeptEvents,
    loaded: &Loaded,
    catalog: &Catalog,
    sources: &[Source],
) -> Result<Results, String> {
    let abi::Conclusion {
        findings,
        aliases,
        checks,
        ..
    } = conclusion;
    let citations = || {
        findings
            .iter()
            .flat_map(|each| &each.evidence)
            .chain(checks.iter().flat_map(|each| &each.evidence))
    };
    bounds::check_counts(conclusion)?;
    let mut acceptor = Acceptor {
        kept,
        loaded,
        catalog,
        sources,
        masker: Masker::default(),
        masked: BTreeMap::new(),
        placeholders: Cell::new(0),
        wrote_controls: Cell::new(false),
        began: Instant::now(),
    };
    for abi::Evidence { event: id, .. } in citations() {
        let event = kept.get(id).ok_or_else(|| {
            format!("it cited event {id}, which it was never sent or did not keep")
        })?;
        if let std::collections::btree_map::Entry::Vacant(place) = acceptor.masked.entry(*id) {
            let raw = event.record().text(Part::Raw);
            if place.insert(mask::text(raw).into_owned()) != raw {
                acceptor.masker.learn(raw);
            }
        }
    }
    let name = |text: &str| clip(acceptor.words(text), NAME_BYTES);
    let alias = |names: &abi::Alias| {
        names
            .iter()
            .map(|(kind, given)| (name(kind), name(given)))
            .collect()
    };
    let mut results = Results {
        claims: findings
            .iter()
            .map(|finding| acceptor.claim(finding))
            .collect::<Result<_, _>>()?,
        checks: checks
            .iter()
            .map(|check| acceptor.check(check))
            .collect::<Result<_, _>>()?,
        aliases: aliases.iter().map(alias).collect(),
        problems: Vec::new(),
    };
    // Repeating the evidence's own is no offence.
    let may_hold_controls = |text: &str| has_controls(text) || text.contains("\\u00");
    if acceptor.wrote_controls.get()
        && !kept
            .values()
            .any(|event| may_hold_controls(&String::from_utf8_lossy(event.record().buffer())))
    {
        results.problems.push(Problem {
            kind: ProblemKind::Plugin,
            source: loaded
                .info
                .path
                .as_ref()
                .map(|path| path.display().to_string()),
            message: format!(
                "plugin {} wrote control characters, which are shown as symbols",
                loaded.info.name
            ),
        });
    }
    if acceptor.is_late() {
        return Err(format!(
            "its conclusion took more than {:?} to quote and mask; if you trust it, raise --max-plugin-time",
            catalog.quoting_time
        ));
    }
    bounds::check_joining(&results, &loaded.info.rules, acceptor.placeholders.get())?;
    results
        .claims
        .retain(|claim| catalog.reports(&claim.finding.rule));
    results.checks.retain(|check| catalog.reports(&check.rule));
    Ok(results)
}

fn has_controls(text: &str) -> bool {
    text.contains(|c: char| c.is_control() && !c.is_whitespace())
}

impl Acceptor<'_> {
    /// Each quote reads its whole event, and each text is searched for every known secret, so counts alone do not
    /// bound the work. Once it is late the rest is passed over, and the conclusion refused.
    fn is_late(&self) -> bool {
        self.began.elapsed() > self.catalog.quoting_time
    }

    fn words(&self, text: &str) -> String {
        if self.is_late() {
            return String::new();
        }
        self.wrote_controls
            .update(|wrote| wrote || has_controls(text));
        self.clipped(mask::printable(&self.masker.text(text.trim())).into_owned())
    }

    fn clipped(&self, prose: String) -> String {
        let prose = clip(prose, TEXT_BYTES);
        self.placeholders
            .update(|count| count + prose.matches("{{").count());
        prose
    }

    fn rule(&self, id: &str) -> Result<&RuleInfo, String> {
        self.loaded
            .info
            .rules
            .iter()
            .find(|rule| rule.id == id)
            .ok_or_else(|| {
                format!(
                    "it reported {:?}, which is not one of its own rules",
                    clip(self.words(id), NAME_BYTES)
                )
            })
    }

    fn quotes(&self, cited: &[abi::Evidence]) -> Vec<Evidence> {
        let mut quotes: Vec<Evidence> = Vec::new();
        for cited in cited.iter().take_while(|_| !self.is_late()) {
            let event = &self.kept[&cited.event];
            let own = event
                .record()
                .hits()
                .filter(|pattern| self.loaded.routes.has(*pattern));
            let literal = own
                .map(|pattern| self.catalog.selection.pattern(pattern))
                .max_by_key(|literal| (literal.len(), *literal));
            let quote = event.quote(
                cited,
                &self.masked[&cited.event],
                literal.unwrap_or_default(),
                self.sources,
                &self.masker,
            );
            quotes.push(Evidence {
                note: self.clipped(quote.note),
                ..quote
            });
        }
        let mut seen = std::collections::HashSet::new();
        quotes.retain(|quote| seen.insert((quote.source.clone(), quote.line, quote.text.clone())));
        quotes
    }

    fn check(&self, check: &abi::Check) -> Result<Check, String> {
        Ok(Check {
            rule: self.rule(&check.rule)?.id.clone(),
            outcome: match check.outcome {
                abi::Outcome::NoEvidence => Outcome::NoEvidence,
                abi::Outcome::Doubtful => Outcome::Doubtful,
                abi::Outcome::RuledOut => Outcome::RuledOut,
            },
            reason: self.words(&check.reason),
            evidence: self.quotes(&check.evidence),
        })
    }

    fn claim(&self, given: &abi::Finding) -> Result<Claim, String> {
        let rule = self.rule(&given.rule)?;
        if given.evidence.is_empty() {
            return Err(format!("it reported {} without any evidence", rule.id));
        }
        let finite = |value: Option<f64>| value.filter(|value| value.is_finite());
        // JSON cannot hold a number that is not finite, and a chart cannot show it.
        let measurement = |each: &abi::Measurement| {
            Some(Measurement {
                name: self.words(&each.name),
                value: finite(Some(each.value))?,
                threshold: finite(each.threshold),
                unit: self.words(&each.unit),
            })
        };
        let series = |each: &abi::Series| {
            let mut points: Vec<_> = each
                .points
                .iter()
                .filter_map(|(time, value)| shown(*time).zip(finite(Some(*value))))
                .collect();
            points.sort_by_key(|(time, _)| *time);
            let (chart, label, unit) = (
                self.words(&each.chart),
                self.words(&each.label),
                self.words(&each.unit),
            );
            (!points.is_empty()).then_some(Series {
                chart,
                label,
                unit,
                threshold: finite(each.threshold),
                points,
            })
        };
        let own_steps: Vec<String> = given
            .next_steps
            .iter()
            .map(|step| self.words(step))
            .collect();
        let finding = Finding {
            rule: rule.id.clone(),
            title: Some(self.words(&given.title))
                .filter(|title| !title.is_empty())
                .unwrap_or_else(|| self.clipped(rule.title.clone())),
            detail: self.words(&given.detail),
            severity: match given.severity {
                abi::Severity::Info => Severity::Info,
                abi::Severity::Warning => Severity::Warning,
                abi::Severity::Error => Severity::Error,
                abi::Severity::Critical => Severity::Critical,
            },
            confidence: match given.confidence {
                abi::Confidence::Possible => Confidence::Possible,
                abi::Confidence::Likely => Confidence::Likely,
                abi::Confidence::Confirmed => Confidence::Confirmed,
            },
            state: match given.state {
                abi::State::Ongoing => State::Ongoing,
                abi::State::Recovered => State::Recovered,
            },
            symptom_only: rule.symptom_only,
            subjects: given
                .subjects
                .iter()
                .map(|(kind, name)| (self.words(kind), self.words(name)))
                .filter(|(_, name)| !name.is_empty())
                .collect(),
            count: given.count.max(1),
            unproven: self.words(&given.unproven),
            next_steps: if own_steps.is_empty() {
                rule.next_steps
                    .iter()
                    .map(|step| self.clipped(step.clone()))
                    .collect()
            } else {
                own_steps
            },
            evidence: self.quotes(&given.evidence),
            measurements: given.measurements.iter().filter_map(measurement).collect(),
            series: given.series.iter().filter_map(series).collect(),
            ..Finding::default()
        };
        let periods = given
            .periods
            .iter()
            .map(|period| (period.first.min(period.last), period.first.max(period.last)));
        Ok(Claim {
            finding,
            key: self.words(&given.key),
            periods: periods.collect(),
        })
    }
}
