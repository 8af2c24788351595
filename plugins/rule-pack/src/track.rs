//! The history of one fault in one place.

use std::collections::VecDeque;
use std::time::Duration;

use whydown_sdk::{Proof, State, Tally, Time};

use crate::line::Line;
use crate::rule::{PackRule, Threshold, Verdict};

/// A line that matched.
pub(crate) struct Hit {
    pub(crate) trigger: usize,
    proof: Proof,
    source: u32,
    repeats: u64,
    first: Option<Time>,
    ends_its_file: bool,
}

impl Hit {
    pub(crate) fn new(trigger: usize, line: &Line<'_>) -> Self {
        Self {
            trigger,
            proof: line.cite(),
            source: line.source.id,
            repeats: line.repeats(),
            first: line.first_time(),
            ends_its_file: line.ends_its_file(),
        }
    }

    /// How many of its repeats fit in a window, if they came evenly.
    fn weight(&self, window: Duration) -> u64 {
        let span = self
            .proof
            .time()
            .zip(self.first)
            .map_or(0, |(last, first)| last.since(first).as_secs());
        if span <= window.as_secs() {
            self.repeats
        } else {
            (self.repeats.saturating_mul(window.as_secs()) / span).max(1)
        }
    }
}

/// Holds hits back until enough of them lie within the window. Undated ones fit any window.
pub(crate) struct Gate {
    pub(crate) threshold: Threshold,
    /// The latest hits' times and weights.
    recent: VecDeque<(Option<Time>, u64)>,
    /// Those of them that have not been let through.
    held: VecDeque<Hit>,
    /// The most that the window ever held.
    pub(crate) peak: u64,
}

impl Gate {
    pub(crate) fn new(threshold: Threshold) -> Self {
        Self {
            threshold,
            recent: VecDeque::new(),
            held: VecDeque::new(),
            peak: 0,
        }
    }

    /// Returns how many hits the window now holds. Once that meets the count, `release` yields them.
    pub(crate) fn add(&mut self, hit: Hit) -> u64 {
        let Threshold { count, window, .. } = self.threshold;
        let now = hit.proof.time();
        self.recent.push_back((now, hit.weight(window)));
        self.held.push_back(hit);
        while let Some((oldest, _)) = self.recent.front()
            && (self.recent.len() as u64 > count
                || now
                    .zip(*oldest)
                    .is_some_and(|(now, then)| now.since(then) > window))
        {
            self.recent.pop_front();
        }
        while self.held.len() > self.recent.len() {
            self.held.pop_front();
        }
        let seen = self
            .recent
            .iter()
            .fold(0, |sum: u64, (_, weight)| sum.saturating_add(*weight));
        self.peak = self.peak.max(seen);
        seen
    }

    pub(crate) fn release(&mut self) -> Option<Hit> {
        self.held.pop_front()
    }

    pub(crate) fn reset(&mut self) {
        self.recent.clear();
        self.held.clear();
    }
}

/// How a fault stands when the evidence ends, least pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// It ended, and never lasted as long as the rule's `transient`.
    Transient,
    Recovered,
    Ongoing,
}

/// The hits of one trigger. Dated and undated ones are kept apart, because only dated ones can fall silent.
pub(crate) struct Strand {
    pub(crate) trigger: usize,
    pub(crate) tally: Tally,
    /// The recovery line that followed the last hit.
    pub(crate) mended: Option<Proof>,
    last_source: u32,
    /// When the latest unbroken spell of hits began.
    spell_start: Option<Time>,
    longest_spell: Duration,
    /// Its file ends with it, so it may have lasted longer than it shows.
    is_cut_short: bool,
}

impl Strand {
    fn add(&mut self, hit: Hit, silence: Duration) {
        let is_break = self
            .tally
            .last()
            .zip(hit.first)
            .is_none_or(|(last, first)| first.since(last) > silence);
        self.spell_start = if is_break || self.mended.is_some() {
            hit.first
        } else {
            self.spell_start.min(hit.first)
        };
        if let Some((now, start)) = hit.proof.time().zip(self.spell_start) {
            self.longest_spell = self.longest_spell.max(now.since(start));
        }
        self.mended = None;
        self.is_cut_short = hit.ends_its_file;
        self.last_source = hit.source;
        self.tally.add_many(hit.proof, hit.repeats);
    }

    pub(crate) fn verdict<'a>(&self, rule: &'a PackRule) -> &'a Verdict {
        &rule.triggers[self.trigger].verdict
    }

    pub(crate) fn standing(&self, rule: &PackRule, end: Option<Time>) -> Standing {
        let can_fade = !self.verdict(rule).fatal;
        let is_silent = end
            .zip(self.tally.last())
            .is_some_and(|(end, last)| end.since(last) > rule.silence);
        let is_brief = rule
            .transient
            .is_some_and(|transient| self.longest_spell < transient);
        // Brief spells at each start of a program are no rhythm, so the time between them is not waited for.
        if is_brief && (self.mended.is_some() || can_fade && is_silent) {
            if self.is_cut_short && self.mended.is_none() {
                Standing::Recovered
            } else {
                Standing::Transient
            }
        } else if self.mended.is_some()
            || can_fade && self.tally.state_after(end, rule.silence) == State::Recovered
        {
            Standing::Recovered
        } else {
            Standing::Ongoing
        }
    }
}

/// What tells one fault from another. An empty string is an unknown value.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Place {
    pub(crate) node: String,
    /// One for each of the rule's subjects.
    pub(crate) subjects: Vec<String>,
    /// It stands for all the places that there was no room for.
    pub(crate) is_overflow: bool,
}

impl Place {
    /// Whether no subject that both know differs.
    pub(crate) fn agrees_on_subjects(&self, other: &Self) -> bool {
        self.subjects
            .iter()
            .zip(&other.subjects)
            .all(|(a, b)| agree(a, b))
    }

    /// Whether a recovery line from `other` speaks for this place.
    pub(crate) fn is_covered_by(&self, other: &Self) -> bool {
        if self.is_overflow {
            return other.node.is_empty() && other.subjects.iter().all(String::is_empty);
        }
        (agree(&self.node, &other.node) || is_same_node(&self.node, &other.node))
            && self.agrees_on_subjects(other)
    }
}

/// A journal names a node by its host name, the API often with its domain.
pub(crate) fn is_same_node(a: &str, b: &str) -> bool {
    let is_short_for = |a: &str, b: &str| {
        b.strip_prefix(a)
            .is_some_and(|domain| domain.starts_with('.'))
    };
    a == b || is_short_for(a, b) || is_short_for(b, a)
}

fn agree(a: &str, b: &str) -> bool {
    a.is_empty() || b.is_empty() || a == b
}

pub(crate) struct Track {
    pub(crate) place: Place,
    pub(crate) gates: Vec<Gate>,
    pub(crate) strands: Vec<Strand>,
    /// For titles and details: (trigger, name, the first value seen).
    pub(crate) values: Vec<(usize, &'static str, String)>,
}

impl Track {
    pub(crate) fn new(place: Place) -> Self {
        Self {
            place,
            gates: Vec::new(),
            strands: Vec::new(),
            values: Vec::new(),
        }
    }

    pub(crate) fn value(&self, trigger: usize, name: &str) -> Option<&str> {
        self.values
            .iter()
            .find(|(of, known, _)| *of == trigger && *known == name)
            .map(|(_, _, value)| value.as_str())
    }

    /// Returns how many hits its window now holds.
    pub(crate) fn add(&mut self, hit: Hit, rule: &PackRule) -> u64 {
        let threshold = rule.threshold(hit.trigger);
        let gate = find_or_push(
            &mut self.gates,
            |gate| gate.threshold.owner == threshold.owner,
            || Gate::new(threshold),
        );
        let seen = gate.add(hit);
        while seen >= threshold.count
            && let Some(hit) = gate.release()
        {
            let is_dated = hit.proof.time().is_some();
            let fits = |strand: &Strand| {
                strand.trigger == hit.trigger && strand.tally.last().is_some() == is_dated
            };
            let new = || Strand {
                trigger: hit.trigger,
                tally: Tally::default(),
                mended: None,
                last_source: hit.source,
                spell_start: None,
                longest_spell: Duration::ZERO,
                is_cut_short: false,
            };
            find_or_push(&mut self.strands, fits, new).add(hit, rule.silence);
        }
        seen
    }

    /// Returns whether the line ended anything. Without times, only the order within one file tells what came later.
    pub(crate) fn mend(&mut self, line: &Line<'_>) -> bool {
        self.gates.iter_mut().for_each(Gate::reset);
        let mut ended = false;
        for strand in self
            .strands
            .iter_mut()
            .filter(|strand| strand.mended.is_none())
        {
            if line.time.and(strand.tally.last()).is_some() || strand.last_source == line.source.id
            {
                strand.mended = Some(line.cite().note("recovered here"));
                ended = true;
            }
        }
        ended
    }
}

pub(crate) fn find_or_push<T>(
    list: &mut Vec<T>,
    fits: impl Fn(&T) -> bool,
    new: impl FnOnce() -> T,
) -> &mut T {
    let at = list.iter().position(fits).unwrap_or_else(|| {
        list.push(new());
        list.len() - 1
    });
    &mut list[at]
}
