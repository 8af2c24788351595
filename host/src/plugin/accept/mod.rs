//! Checks a plugin's conclusion, and turns it into the host's own types with secrets masked.

mod bounds;
pub(super) mod quote;
mod refusal;
mod survey;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::Instant;

use super::prose::{NAME_BYTES, TEXT_BYTES, clip};
use crate::chain::{Check, Claim, Conclusions, Origin, Outcome, Step, Survey};
use crate::mask::{self, Masker};
use crate::order::Source;
use crate::plugin::abi;
use crate::plugin::info::RuleInfo;
use crate::plugin::load::catalog::{Catalog, Loaded};
use crate::report::{
    Confidence, Evidence, Measurement, Problem, ProblemKind, Series, Severity, State,
};
use crate::spool::packed::Part;
use crate::time::{Interval, shown};
use quote::KeptEvents;
pub(super) use refusal::Refusal;

/// The key of a conclusion's attribute with which a plugin says that it had to leave something out.
const INCOMPLETE: &str = "incomplete";

/// What can be trusted of one plugin's conclusion, or of all.
#[derive(Default)]
pub(crate) struct Results {
    pub(crate) conclusions: Conclusions,
    /// Bounds that were reached, and misbehaviour that could be made harmless. Neither fails a plugin.
    pub(crate) problems: Vec<Problem>,
}

impl Results {
    pub(super) fn and(mut self, other: Self) -> Self {
        self.conclusions.extend(other.conclusions);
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
    answer: &abi::Answer,
    kept: &KeptEvents,
    loaded: &Loaded,
    catalog: &Catalog,
    sources: &[Source],
) -> Result<Results, Refusal> {
    let abi::Answer {
        conclusion,
        picture,
    } = answer;
    bounds::check_counts(conclusion)?;
    picture.iter().try_for_each(bounds::check_picture)?;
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
    acceptor.mask_cited_events(answer)?;
    let mut conclusions = acceptor.conclusions(conclusion)?;
    if let Some(picture) = picture {
        conclusions.survey = acceptor.survey(picture)?;
    }
    let problems = acceptor.problems(conclusion);
    if acceptor.is_late() {
        return Err(Refusal::TooSlowToQuote(catalog.quoting_time));
    }
    bounds::check_joining(
        &conclusions,
        &loaded.info.rules,
        acceptor.placeholders.get(),
    )?;
    let Conclusions {
        claims,
        skipped,
        checks,
        ..
    } = &mut conclusions;
    skipped.extend(claims.extract_if(.., |claim| !catalog.reports(&claim.rule)));
    checks.retain(|check| catalog.reports(&check.rule));
    Ok(Results {
        conclusions,
        problems,
    })
}

fn has_controls(text: &str) -> bool {
    text.contains(|c: char| c.is_control() && !c.is_whitespace())
}

impl Acceptor<'_> {
    /// Masks each cited event once, and learns the secrets in it.
    fn mask_cited_events(&mut self, answer: &abi::Answer) -> Result<(), Refusal> {
        let conclusion = &answer.conclusion;
        let in_picture = answer.picture.iter().flat_map(survey::cited);
        let in_findings = conclusion.findings.iter().flat_map(|each| &each.evidence);
        let in_checks = conclusion.checks.iter().flat_map(|each| &each.evidence);
        for &abi::Evidence { event: id, .. } in in_findings.chain(in_checks).chain(in_picture) {
            let event = self.kept.get(&id).ok_or(Refusal::UnknownEvent(id))?;
            if let Entry::Vacant(place) = self.masked.entry(id) {
                let raw = event.record().text(Part::Raw);
                if place.insert(mask::text(raw).into_owned()) != raw {
                    self.masker.learn(raw);
                }
            }
        }
        Ok(())
    }

    fn conclusions(&self, given: &abi::Conclusion) -> Result<Conclusions, Refusal> {
        let claims = given.findings.iter().zip(0..);
        let claims = claims.map(|(finding, place)| self.claim(finding, place));
        let checks = given.checks.iter().map(|check| self.check(check));
        Ok(Conclusions {
            claims: claims.collect::<Result<_, _>>()?,
            checks: checks.collect::<Result<_, _>>()?,
            aliases: given.aliases.iter().map(|it| self.alias(it)).collect(),
            skipped: Vec::new(),
            survey: Survey::default(),
        })
    }

    fn alias(&self, names: &abi::Alias) -> Vec<(String, String)> {
        names
            .iter()
            .map(|(kind, name)| (self.name(kind), self.name(name)))
            .collect()
    }

    /// Must come last, when all of the plugin's words have been seen.
    fn problems(&self, given: &abi::Conclusion) -> Vec<Problem> {
        let plugin = &self.loaded.info;
        let problem = |kind, what: &str| Problem {
            kind,
            source: plugin.path.as_ref().map(|path| path.display().to_string()),
            message: format!("plugin {} {what}", plugin.name),
        };
        let mut problems = Vec::new();
        for (_, reason) in given.attributes.iter().filter(|(key, _)| key == INCOMPLETE) {
            let what = format!("left something out: {}", self.words(reason));
            problems.push(problem(ProblemKind::Limit, &what));
        }
        if self.wrote_controls.get() && !self.evidence_holds_controls() {
            let what = "wrote control characters, which are shown as symbols";
            problems.push(problem(ProblemKind::Plugin, what));
        }
        problems
    }

    /// If so, a plugin that writes control characters may only have copied them.
    fn evidence_holds_controls(&self) -> bool {
        self.kept.values().any(|event| {
            let text = String::from_utf8_lossy(event.record().buffer());
            has_controls(&text) || text.contains("\\u00")
        })
    }

    fn name(&self, text: &str) -> String {
        clip(self.words(text), NAME_BYTES)
    }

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

    fn rule(&self, id: &str) -> Result<&RuleInfo, Refusal> {
        self.loaded
            .info
            .rules
            .iter()
            .find(|rule| rule.id == id)
            .ok_or_else(|| Refusal::ForeignRule(self.name(id)))
    }

    fn quotes(&self, cited: &[abi::Evidence]) -> Vec<Evidence> {
        let mut quotes: Vec<Evidence> = Vec::new();
        for cited in cited.iter().take_while(|_| !self.is_late()) {
            let event = &self.kept[&cited.event];
            let own = event
                .record()
                .hits()
                .filter(|pattern| self.loaded.routes.has(*pattern));
            let literals =
                Vec::from_iter(own.map(|pattern| self.catalog.selection.pattern(pattern)));
            let quote = event.quote(
                cited,
                &self.masked[&cited.event],
                &literals,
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

    fn source_of(&self, cited: &abi::Evidence) -> &Source {
        &self.sources[self.kept[&cited.event].source() as usize]
    }

    fn bundle_of(&self, cited: &abi::Evidence) -> String {
        mask::sanitize(self.source_of(cited).bundle())
    }

    /// `cited` is not empty.
    fn origin(&self, cited: &[abi::Evidence], place: usize) -> Origin {
        let event = |cited: &abi::Evidence| &self.kept[&cited.event];
        let nodes = cited.iter().filter_map(|it| event(it).node(self.sources));
        let in_time = cited.iter().take_while(|_| !self.is_late());
        Origin {
            nodes: nodes
                .map(|node| clip(mask::sanitize(node), NAME_BYTES))
                .collect(),
            fingerprints: in_time.map(|it| event(it).fingerprint(it)).collect(),
            place,
            bundle: self.bundle_of(&cited[0]),
        }
    }

    /// A finding's own steps, or else its rule's.
    fn steps(&self, given: &abi::Finding, rule: &RuleInfo) -> Vec<Step> {
        let of_rule = |step: &Step| Step {
            text: self.clipped(step.text.clone()),
            distributions: step.distributions.clone(),
        };
        if given.next_steps.is_empty() {
            return rule.steps.iter().map(of_rule).collect();
        }
        let texts = given.next_steps.iter().map(|step| self.words(step));
        abi::steps(texts, &given.attributes)
    }

    fn check(&self, check: &abi::Check) -> Result<Check, Refusal> {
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

    fn claim(&self, given: &abi::Finding, place: usize) -> Result<Claim, Refusal> {
        let rule = self.rule(&given.rule)?;
        if given.evidence.is_empty() {
            return Err(Refusal::NoEvidence(rule.id.clone()));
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
        let names = |key| abi::values(&given.attributes, key).map(|name| self.name(name));
        let own_links = Vec::from_iter(names("explains"));
        let periods = given.periods.iter().map(|period| Interval {
            first: period.first.min(period.last),
            last: period.first.max(period.last),
        });
        Ok(Claim {
            rule: rule.id.clone(),
            key: self.words(&given.key),
            periods: periods.collect(),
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
            symptom_only: rule.symptom_only || abi::is_set(&given.attributes, "symptom-only"),
            stated_reach: abi::reach(&given.attributes).or(rule.reach),
            component: names("component").next().or_else(|| rule.component.clone()),
            seen_on: names("seen-on").collect(),
            explains: (!own_links.is_empty()).then_some(own_links),
            ended_by: names("ended-by").chain(rule.ended_by.clone()).collect(),
            well: String::new(),
            accepted: None,
            expired: None,
            other_subjects: Vec::new(),
            is_fallback: rule.fallback,
            is_last_resort: abi::is_set(&given.attributes, "last-resort"),
            origin: self.origin(&given.evidence, place),
            subjects: given
                .subjects
                .iter()
                .map(|(kind, name)| (self.words(kind), self.words(name)))
                .filter(|(_, name)| !name.is_empty())
                .collect(),
            count: given.count.max(1),
            unproven: self.words(&given.unproven),
            next_steps: self.steps(given, rule),
            evidence: self.quotes(&given.evidence),
            measurements: given.measurements.iter().filter_map(measurement).collect(),
            series: given.series.iter().filter_map(series).collect(),
        })
    }
}
