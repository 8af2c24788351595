//! Follows one rule through the evidence: lines, objects and samples.

use whydown_sdk::{Proof, Resource, Sample, format_duration, trace};

use crate::condition::{Captures, captured};
use crate::counter::Hit;
use crate::history::{Captured, FaultKey};
use crate::ledger::Ledger;
use crate::line::Line;
use crate::metric::{Reading, Readings};
use crate::pattern::{self, Miss};
use crate::rule::PackRule;
use crate::sequence::Runs;
use crate::signs::{Role, Sign};
use crate::standing::{Shown, Standing, ThingId};
use crate::values::{self, tame};

const NOT_IN_ORDER: &str =
    "the earlier steps did not come `within` their time, for its node and subjects";

/// What became of the lines that held one pattern's text, or of the objects or samples of its kind.
#[derive(Clone, Copy, Default)]
pub(crate) struct Score {
    /// Those that fired the rule, ended a fault, or moved a sequence on.
    pub(crate) decided: u64,
    pub(crate) turned_down: u64,
}

/// Something that matched an entry of `match`.
struct Match<'a> {
    entry: usize,
    key: FaultKey,
    line: &'a Line<'a>,
    value: &'a dyn Fn(&str) -> Option<String>,
    /// The earlier steps of its sequence, or the first reading past its limit.
    lead_up: &'a [Proof],
    reading: Option<f64>,
}

pub(crate) struct RuleState {
    pub(crate) rule: PackRule,
    pub(crate) seen: Seen,
}

/// Kept apart from the rule, which is borrowed while this changes.
#[derive(Default)]
pub(crate) struct Seen {
    pub(crate) ledger: Ledger,
    runs: Runs,
    readings: Readings,
    standing: Standing,
    /// For each of the rule's signs, and then each of its other patterns.
    pub(crate) scores: Vec<Score>,
    /// A metric that was past its limit for too short a time.
    pub(crate) brief_excess: Option<usize>,
}

impl RuleState {
    pub(crate) fn new(rule: PackRule) -> Self {
        let scores = vec![Score::default(); rule.entries.len() + rule.others.len()];
        Self {
            rule,
            seen: Seen {
                scores,
                ..Seen::default()
            },
        }
    }

    /// Whether it met more sequences, series or objects than it can follow.
    pub(crate) fn has_overflowed(&self) -> bool {
        let seen = &self.seen;
        seen.runs.has_overflowed || seen.readings.has_overflowed || seen.standing.has_overflowed
    }

    /// Takes places in [`PackRule::patterns`]. Of `match` and `recovery` together, and of each part of a sequence, the
    /// first pattern that matches decides.
    pub(crate) fn see(&mut self, line: &Line<'_>, patterns: impl Iterator<Item = usize>) {
        let (rule, seen) = (&self.rule, &mut self.seen);
        let mut settled = None;
        for index in patterns {
            let Some((role, pattern)) = rule.pattern(index) else {
                continue;
            };
            // A line that fires the rule does not also end it.
            let group = role.filter(|role| *role != Role::Recovery);
            if settled == Some(group) {
                continue;
            }
            let unless = match role {
                None | Some(Role::Step(_)) => rule.unless.as_slice(),
                Some(Role::Recovery | Role::Without) => &[],
            };
            let own = pattern.check(line);
            seen.scores[index].turned_down += u64::from(own.is_err_and(|miss| miss != Miss::Text));
            if let Err(miss) = own.and_then(|()| pattern::check_exceptions(unless, line)) {
                let (name, at) = (rule.name(), pattern.at);
                trace!(
                    "{}: {name}: not the pattern at {at}: {}",
                    line.place(),
                    miss.explain(line)
                );
                continue;
            }
            let value = |name: &str| rule.value(name, pattern, line).map(tame);
            let decided = match role {
                None => seen.fire(rule, index, line, &value),
                Some(role) => seen.note(rule, role, line, &value),
            };
            seen.scores[index].decided += u64::from(decided);
            settled = Some(group);
        }
    }

    /// The host does not search objects for literals, and a status tells no order of events.
    pub(crate) fn see_status(&mut self, line: &Line<'_>) {
        let firing = self
            .rule
            .patterns()
            .filter(|(index, _)| *index < self.rule.entries.len());
        let candidates = firing.filter(|(_, pattern)| pattern.has_text_in(line));
        let candidates = Vec::from_iter(candidates.map(|(index, _)| index));
        self.see(line, candidates.into_iter());
    }

    /// The first `where` that matches decides.
    pub(crate) fn see_object(&mut self, object: &Resource<'_>) {
        let (rule, seen) = (&self.rule, &mut self.seen);
        let mut shown = Vec::new();
        for (entry, stated) in rule.entries.iter().enumerate() {
            let Sign::Object(test) = &stated.sign else {
                continue;
            };
            if !shown.is_empty() || object.is_deleted() || !test.kinds.contains(&object.kind()) {
                continue;
            }
            let ways = test.check(object).unwrap_or_else(|pointer| {
                let (kind, name, at) = (object.kind(), rule.name(), test.at);
                trace!(
                    "{kind} {}: {name}: not the pattern at {at}: it fails at `{pointer}`",
                    object.name()
                );
                seen.scores[entry].turned_down += 1;
                Vec::new()
            });
            for way in &ways {
                let line = &Line::of_status(object, way.quoted(), "");
                let value = &|name: &str| {
                    captured(&way.captures, name)
                        .or_else(|| line.value(name))
                        .map(tame)
                };
                let key = rule.key(value);
                shown.push(Shown {
                    entry,
                    key: key.clone(),
                });
                let found = Match {
                    entry,
                    key,
                    line,
                    value,
                    lead_up: &[],
                    reading: None,
                };
                seen.scores[entry].decided += u64::from(seen.count(rule, found));
            }
        }
        for ended in seen.standing.set(ThingId::of_object(object), shown) {
            seen.ledger.end(&ended, &object.cite("/metadata/name"));
        }
    }

    /// Each `metric` judges a sample on its own, so that one rule can have a mild limit and a severe one.
    pub(crate) fn see_sample(&mut self, sample: &Sample<'_>) {
        let (rule, seen, line) = (&self.rule, &mut self.seen, &Line::of_sample(sample));
        for (entry, stated) in rule.entries.iter().enumerate() {
            let test = match &stated.sign {
                Sign::Metric(test) if test.name == sample.name() => test,
                _ => continue,
            };
            let miss = |why: std::fmt::Arguments<'_>| {
                trace!(
                    "{}: {}: not the pattern at {}: {why}",
                    line.place(),
                    rule.name(),
                    test.at
                );
            };
            let captures = match test.check_labels(sample) {
                Ok(captures) => captures,
                Err(label) => {
                    miss(format_args!("it fails at the label `{label}`"));
                    seen.scores[entry].turned_down += 1;
                    continue;
                }
            };
            let id = ThingId::of_series(entry, sample);
            match seen.readings.read(id, test, sample) {
                Reading::Nothing => miss(format_args!("it gives no reading yet")),
                Reading::Pending(value) => {
                    miss(format_args!(
                        "{value} is past its limit, but not yet for {}",
                        format_duration(test.lasting)
                    ));
                    seen.brief_excess = Some(entry);
                }
                Reading::Within(value) => {
                    miss(format_args!("{value} is within its limit"));
                    seen.scores[entry].turned_down += 1;
                    for ended in seen.standing.set(id, Vec::new()) {
                        seen.ledger.end(&ended, &sample.cite());
                    }
                }
                Reading::Past { value, since } => {
                    let (reading, lead_up) = (Some(value), &[since]);
                    let value = &|name: &str| {
                        captured(&captures, name)
                            .or_else(|| values::of_sample(sample, name))
                            .map(tame)
                    };
                    let key = rule.key(value);
                    seen.standing.set(
                        id,
                        vec![Shown {
                            entry,
                            key: key.clone(),
                        }],
                    );
                    let found = Match {
                        entry,
                        key,
                        line,
                        value,
                        lead_up,
                        reading,
                    };
                    seen.scores[entry].decided += u64::from(seen.count(rule, found));
                }
            }
        }
    }
}

impl Seen {
    /// Takes a line of `match`, or of the last step. Returns whether it fired the rule.
    fn fire(
        &mut self,
        rule: &PackRule,
        entry: usize,
        line: &Line<'_>,
        value: &dyn Fn(&str) -> Option<String>,
    ) -> bool {
        let key = rule.key(value);
        if rule.earlier_steps == 0 {
            return self.count(
                rule,
                Match {
                    entry,
                    key,
                    line,
                    value,
                    lead_up: &[],
                    reading: None,
                },
            );
        }
        let Some((key, run)) = self
            .runs
            .complete(rule.earlier_steps, key, line, rule.silence)
        else {
            trace!(
                "{}: {}: the last step, but {NOT_IN_ORDER}",
                line.place(),
                rule.name()
            );
            return false;
        };
        let value =
            &|name: &str| value(name).or_else(|| captured(&run.values, name).map(String::from));
        self.count(
            rule,
            Match {
                entry,
                key,
                line,
                value,
                lead_up: &run.proofs,
                reading: None,
            },
        )
    }

    /// Takes a line that does not fire the rule. Returns whether it changed anything.
    fn note(
        &mut self,
        rule: &PackRule,
        role: Role,
        line: &Line<'_>,
        value: &dyn Fn(&str) -> Option<String>,
    ) -> bool {
        let place = || format!("{}: {}", line.place(), rule.name());
        let (changed, yes, no) = match role {
            Role::Recovery => {
                // Most logs have no fault to end, and finding the key takes regexes.
                let is_idle = self.ledger.histories.is_empty() && rule.earlier_steps == 0;
                let key = (!is_idle).then(|| rule.key(value));
                let ended = key.is_some_and(|key| {
                    self.runs.cancel(&key, line);
                    self.ledger.recover(&key, line)
                });
                (
                    ended,
                    "recovered",
                    "a recovery line, but nothing had fired for its node and subjects",
                )
            }
            Role::Without => (
                self.runs.cancel(&rule.key(value), line),
                "a `without` line breaks the sequence",
                "a `without` line, but no sequence had begun for its node and subjects",
            ),
            Role::Step(step) => {
                let known = |name: &&'static str| Some((*name, value(name)?));
                let values: Captures = rule.captured.iter().filter_map(known).collect();
                let advanced = self
                    .runs
                    .advance(step, rule.key(value), values, line, rule.within);
                trace!(
                    "{}: step {} of {}",
                    place(),
                    step + 1,
                    rule.earlier_steps + 1
                );
                (advanced, "waits for the next step", NOT_IN_ORDER)
            }
        };
        trace!("{}: {}", place(), if changed { yes } else { no });
        changed
    }

    /// Returns whether it met its threshold.
    fn count(&mut self, rule: &PackRule, found: Match<'_>) -> bool {
        let Match { entry, line, .. } = found;
        let (history, stated) = (
            self.ledger.history(found.key, line.time, rule),
            &rule.entries[entry],
        );
        for name in stated.claim.names().chain(rule.claim.title.names()) {
            if history.value(entry, name).is_none()
                && let Some(value) = (found.value)(name)
            {
                history.captured.push(Captured { entry, name, value });
            }
        }
        let hit = Hit {
            lead_up: found.lead_up.to_vec(),
            reading: found.reading,
            ..Hit::new(entry, line)
        };
        let (seen, needed) = (history.add(hit, rule), rule.threshold(entry).count);
        let outcome = if seen < needed {
            "below the threshold"
        } else {
            "fires"
        };
        let (name, at) = (rule.name(), stated.sign.at());
        trace!(
            "{}: {name}: matches the pattern at {at}, {seen} of {needed}: {outcome}",
            line.place()
        );
        seen >= needed
    }
}
