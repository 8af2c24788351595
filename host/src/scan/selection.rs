//! What the plugins together subscribe to. Each distinct pattern has one number, which events carry as hits.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::error_marks;
use super::literals::{Hit, Literals};
use super::query::Query;
use crate::parse::document::printed;
use crate::parse::{Event, Kind, Level, field, line};
use crate::{Error, layout};

/// Collects patterns.
#[derive(Default)]
pub(crate) struct SelectionBuilder {
    numbers: [FxHashMap<String, u32>; 3],
    patterns: Vec<(Kind, String)>,
    everything: [bool; 3],
    partial: PartialKinds,
    broad: Broad,
}

/// What is wanted without a pattern.
#[derive(Default)]
struct Broad {
    /// What all subscriptions to every resource do without.
    unwanted_kinds: FxHashSet<String>,
    /// Logs that are wanted for their level or their place have a number, as if they matched a pattern.
    errors: Option<u32>,
    surroundings: Option<u32>,
    lines_before: usize,
    /// The patterns before whose hits lines are wanted.
    with_lines_before: FxHashSet<u32>,
}

/// The kinds whose partial objects are wanted.
#[derive(Default)]
struct PartialKinds {
    numbers: FxHashMap<String, u32>,
    everything: bool,
}

impl SelectionBuilder {
    /// Adds the partial objects of a kind, under another number than its whole ones.
    pub(crate) fn add_partial(&mut self, kind: &str) -> u32 {
        *self.partial.numbers.entry(kind.into()).or_insert_with(|| {
            self.patterns.push((Kind::Resource, kind.into()));
            self.patterns.len() as u32 - 1
        })
    }

    /// A number that no literal has.
    fn add_blank(&mut self) -> u32 {
        self.patterns.push((Kind::Log, String::new()));
        self.patterns.len() as u32 - 1
    }

    pub(crate) fn add_errors(&mut self) -> u32 {
        let number = self.broad.errors.unwrap_or_else(|| self.add_blank());
        *self.broad.errors.insert(number)
    }

    /// Adds the lines before the hits of these patterns, the last lines of each source, and all of a short file.
    pub(crate) fn add_surroundings(&mut self, patterns: &[u32], lines: usize) -> u32 {
        let number = self.broad.surroundings.unwrap_or_else(|| self.add_blank());
        self.broad.lines_before = self.broad.lines_before.max(lines);
        self.broad.with_lines_before.extend(patterns);
        *self.broad.surroundings.insert(number)
    }

    pub(crate) fn add_every_partial(&mut self) {
        self.partial.everything = true;
    }

    pub(crate) fn add(&mut self, kind: Kind, pattern: &str) -> u32 {
        *self.numbers[kind as usize]
            .entry(pattern.into())
            .or_insert_with(|| {
                self.patterns.push((kind, pattern.into()));
                self.patterns.len() as u32 - 1
            })
    }

    /// `except` are kinds of resources.
    pub(crate) fn add_everything(&mut self, kind: Kind, except: &[String]) {
        let had_everything = std::mem::replace(&mut self.everything[kind as usize], true);
        if kind == Kind::Resource && had_everything {
            self.broad.unwanted_kinds.retain(|it| except.contains(it));
        } else if kind == Kind::Resource {
            self.broad.unwanted_kinds.extend(except.iter().cloned());
        }
    }

    /// With `parse_every_line`, the same events are selected without the search that makes it fast.
    pub(crate) fn build(mut self, parse_every_line: bool) -> Result<Selection, Error> {
        // What wakes the reader of printouts is sought as any log pattern is, but selects no record.
        let subscribed = self.patterns.len();
        if self.partial.everything || !self.partial.numbers.is_empty() {
            let triggers = printed::TRIGGERS.iter();
            self.patterns
                .extend(triggers.map(|text| (Kind::Log, (*text).into())));
        }
        // The first literals are the log patterns, under their own numbers. The others only mark lines to parse.
        let exact = |(kind, text): &(Kind, String)| {
            if *kind == Kind::Log {
                text.clone().into_bytes()
            } else {
                Vec::new()
            }
        };
        let mut literals: Vec<Vec<u8>> = self.patterns.iter().map(exact).collect();
        let mut parse_every_line = parse_every_line
            || self.everything[Kind::Log as usize]
            || self.everything[Kind::Sample as usize];
        let mut metric_prefixes = Vec::new();
        let mut append = |texts: Vec<&str>| {
            let first = literals.len() as u32;
            literals.extend(texts.into_iter().map(Vec::from));
            first..literals.len() as u32
        };
        let section_marks = append(layout::marker_literals().collect());
        let wanted = self.broad.errors.map(|_| error_marks::LITERALS);
        let error_marks = append(wanted.unwrap_or_default().to_vec());
        let mut marks: Vec<&[u8]> = line::TRIGGERS.to_vec();
        for (number, (kind, text)) in (0..).zip(&self.patterns) {
            let mark = match kind {
                // The words between a row's tabs fill any log, so the tabs are sought as JSON writes them.
                Kind::Log if number as usize >= subscribed && text.contains('\t') => {
                    let escaped = ["\\t", "\\\\t"].map(|tab| text.replace('\t', tab).into_bytes());
                    literals.extend(escaped);
                    continue;
                }
                Kind::Log if line::plain_run(text) != text => {
                    if let Some(escaped) = line::with_escaped_slashes(text) {
                        literals.push(escaped.into_bytes());
                        continue;
                    }
                    line::plain_run(text)
                }
                Kind::Sample if !text.is_empty() => {
                    text.strip_suffix('*').map_or(text.as_str(), |prefix| {
                        metric_prefixes.push((prefix.to_owned(), number));
                        prefix
                    })
                }
                _ => continue,
            };
            parse_every_line |= mark.is_empty();
            marks.push(mark.as_bytes());
        }
        marks.sort_unstable();
        marks.dedup();
        literals.extend(marks.into_iter().map(<[u8]>::to_vec));
        let literals = Literals::new(literals)
            .map_err(|error| Error::System(format!("too many literals: {error}")))?;
        let Self {
            numbers,
            patterns,
            everything,
            partial,
            broad,
        } = self;
        Ok(Selection {
            numbers,
            patterns,
            everything,
            partial,
            broad,
            section_marks,
            error_marks,
            subscribed,
            metric_prefixes,
            literals,
            parse_every_line,
            masks_text: false,
            query: None,
        })
    }
}

pub(crate) struct Selection {
    numbers: [FxHashMap<String, u32>; 3],
    patterns: Vec<(Kind, String)>,
    everything: [bool; 3],
    partial: PartialKinds,
    broad: Broad,
    /// The numbers of the literals that may begin or end a section, and of those that may mark an error.
    section_marks: Range<u32>,
    error_marks: Range<u32>,
    /// How many of `patterns` are the plugins'. The triggers of printouts follow them.
    subscribed: usize,
    metric_prefixes: Vec<(String, u32)>,
    pub(super) literals: Literals,
    pub(super) parse_every_line: bool,
    /// The events are going to be printed, so text is masked while each line's neighbours are still in view.
    pub(super) masks_text: bool,
    /// Someone asks a question, which decides in the plugins' place.
    pub(super) query: Option<Box<Query>>,
}

impl Selection {
    /// Selects every event, for printing.
    pub(crate) fn everything() -> Result<Self, Error> {
        let selection = SelectionBuilder {
            everything: [true; 3],
            partial: PartialKinds {
                everything: true,
                ..PartialKinds::default()
            },
            ..SelectionBuilder::default()
        }
        .build(true)?;
        Ok(Self {
            masks_text: true,
            ..selection
        })
    }

    pub(crate) fn pattern(&self, number: u32) -> &str {
        &self.patterns[number as usize].1
    }

    pub(super) fn wants_resource(&self, kind: &str) -> bool {
        if let Some(query) = &self.query {
            return query.sieve.wants_kind(kind);
        }
        (self.everything[Kind::Resource as usize] && !self.broad.unwanted_kinds.contains(kind))
            || self.numbers[Kind::Resource as usize].contains_key(kind)
    }

    /// Replaces `hits` with all that `text` holds, in order.
    pub(super) fn search(&self, text: &[u8], hits: &mut Vec<Hit>) {
        self.literals.find(text, hits);
        if let Some(query) = &self.query {
            query.add_hits(text, hits);
        }
        let Some(errors) = self.broad.errors else {
            return;
        };
        for hit in hits.iter_mut() {
            if self.error_marks.contains(&hit.literal) {
                hit.literal = errors;
            }
        }
        error_marks::find(text, errors, hits);
        hits.sort_by_key(|hit| hit.start);
    }

    /// How many lines are wanted before some hits, and at the end of each source.
    pub(super) fn lines_before(&self) -> Option<usize> {
        self.broad.surroundings.map(|_| self.broad.lines_before)
    }

    /// Where the last mark of an error is, if errors are sought.
    pub(super) fn last_error(&self, hits: &[Hit]) -> Option<usize> {
        let mark = hits
            .iter()
            .rfind(|hit| Some(hit.literal) == self.broad.errors);
        mark.map(|hit| hit.start)
    }

    pub(super) fn wants_lines_before(&self, hit: &Hit) -> bool {
        self.broad.with_lines_before.contains(&hit.literal)
            || self.section_marks.contains(&hit.literal)
    }

    /// Whether an event with these hits was selected for its place alone.
    pub(super) fn is_only_surrounding(&self, hits: &[u32]) -> bool {
        matches!(hits, [only] if Some(*only) == self.broad.surroundings)
    }

    /// As [`matches_among`](Self::matches_among), for a reader that goes through every record anyway.
    pub(crate) fn matches(&self, event: &Event, matched: &mut Matched) -> bool {
        self.matches_among(event, None, true, matched)
    }

    /// Whether anyone wants `event`, and the patterns that it matches. `known` are the hits in its buffer, if
    /// that has been searched already.
    pub(super) fn matches_among(
        &self,
        event: &Event,
        known: Option<&[Hit]>,
        is_surrounding: bool,
        matched: &mut Matched,
    ) -> bool {
        let is_subscribed = self.is_subscribed(event, known, is_surrounding, matched);
        match &self.query {
            Some(query) => query.sieve.keeps(event),
            None => is_subscribed,
        }
    }

    #[inline]
    fn is_subscribed(
        &self,
        event: &Event,
        known: Option<&[Hit]>,
        is_surrounding: bool,
        matched: &mut Matched,
    ) -> bool {
        let Matched {
            patterns,
            hits,
            may_begin_printout,
        } = matched;
        *may_begin_printout = false;
        patterns.clear();
        let numbers = &self.numbers[event.kind as usize];
        match event.kind {
            Kind::Log => {
                let is_searched = !numbers.is_empty()
                    || self.broad.errors.is_some()
                    || self.subscribed < self.patterns.len();
                if known.is_none() && is_searched {
                    self.search(event.buffer.as_bytes(), hits);
                }
                for hit in known.unwrap_or(if is_searched { hits } else { &[] }) {
                    match hit.literal as usize {
                        number if number < self.subscribed => patterns.push(hit.literal),
                        number => *may_begin_printout |= number < self.patterns.len(),
                    }
                }
                if (Level::Debug..Level::Error).contains(&event.level) {
                    patterns.retain(|pattern| Some(*pattern) != self.broad.errors);
                }
                patterns.extend(self.broad.surroundings.filter(|_| is_surrounding));
            }
            Kind::Sample => {
                let name = event.get(event.message);
                patterns.extend(numbers.get(name));
                patterns.extend(
                    self.metric_prefixes
                        .iter()
                        .filter(|(prefix, _)| name.starts_with(prefix))
                        .map(|(_, number)| number),
                );
            }
            Kind::Resource if event.field(field::PARTIAL).is_some() => {
                patterns.extend(
                    event
                        .field("kind")
                        .and_then(|kind| self.partial.numbers.get(kind)),
                );
                return !patterns.is_empty() || self.partial.everything;
            }
            Kind::Resource => {
                let kind = event.field("kind").unwrap_or_default();
                patterns.extend(numbers.get(kind));
                return self.wants_resource(kind);
            }
        }
        patterns.sort_unstable();
        patterns.dedup();
        !patterns.is_empty() || self.everything[event.kind as usize]
    }
}

/// The patterns that an event matched. Reused, to avoid allocating.
#[derive(Default)]
pub(crate) struct Matched {
    pub(crate) patterns: Vec<u32>,
    /// The log record holds one of the [`printed::TRIGGERS`].
    pub(super) may_begin_printout: bool,
    hits: Vec<Hit>,
}
