//! What the plugins together subscribe to. Each distinct pattern has one number, which events carry as hits.

use rustc_hash::FxHashMap;

use super::literals::{Hit, LONG, Literals};
use crate::parse::document::printed;
use crate::parse::{Event, Kind, field, line};
use crate::{Error, layout};

/// Collects patterns.
#[derive(Default)]
pub(crate) struct SelectionBuilder {
    numbers: [FxHashMap<String, u32>; 3],
    patterns: Vec<(Kind, String)>,
    everything: [bool; 3],
    partial: PartialKinds,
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

    pub(crate) fn add_everything(&mut self, kind: Kind) {
        self.everything[kind as usize] = true;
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
        let mut marks: Vec<&[u8]> = line::TRIGGERS.to_vec();
        for literal in layout::marker_literals() {
            marks.push(literal.as_bytes());
        }
        for (number, (kind, text)) in (0..).zip(&self.patterns) {
            let mark = match kind {
                // The words between a row's tabs fill any log, so the tabs are sought as JSON writes them.
                Kind::Log if number as usize >= subscribed && text.contains('\t') => {
                    let escaped = ["\\t", "\\\\t"].map(|tab| text.replace('\t', tab).into_bytes());
                    literals.extend(escaped);
                    continue;
                }
                Kind::Log if line::plain_run(text) != text => {
                    // An encoder escapes all slashes or none, so the first one tells. The rest is matched as it is.
                    let before_slash = text
                        .split('/')
                        .next()
                        .filter(|before| line::plain_run(before) == *before);
                    let is_plain_but_for_slashes = text
                        .split('/')
                        .all(|piece| piece.is_ascii() && !piece.contains(['"', '\\']));
                    if let Some(before) = before_slash
                        .filter(|before| is_plain_but_for_slashes && before.len() >= LONG)
                    {
                        literals.push(format!("{before}\\").into_bytes());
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
        } = self;
        Ok(Selection {
            numbers,
            patterns,
            everything,
            partial,
            subscribed,
            metric_prefixes,
            literals,
            parse_every_line,
            masks_text: false,
        })
    }
}

pub(crate) struct Selection {
    numbers: [FxHashMap<String, u32>; 3],
    patterns: Vec<(Kind, String)>,
    everything: [bool; 3],
    partial: PartialKinds,
    /// How many of `patterns` are the plugins'. The triggers of printouts follow them.
    subscribed: usize,
    metric_prefixes: Vec<(String, u32)>,
    pub(super) literals: Literals,
    pub(super) parse_every_line: bool,
    /// The events are going to be printed, so text is masked while each line's neighbours are still in view.
    pub(super) masks_text: bool,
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
        self.everything[Kind::Resource as usize]
            || self.numbers[Kind::Resource as usize].contains_key(kind)
    }

    /// Whether anyone wants `event`, and the patterns that it matches. `known` are the hits in its buffer, if
    /// that has been searched already.
    pub(crate) fn matches(
        &self,
        event: &Event,
        known: Option<&[Hit]>,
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
                let is_searched = !numbers.is_empty() || self.subscribed < self.patterns.len();
                if known.is_none() && is_searched {
                    self.literals.find(event.buffer.as_bytes(), hits);
                }
                for hit in known.unwrap_or(if is_searched { hits } else { &[] }) {
                    match hit.literal as usize {
                        number if number < self.subscribed => patterns.push(hit.literal),
                        number => *may_begin_printout |= number < self.patterns.len(),
                    }
                }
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
                patterns.extend(event.field("kind").and_then(|kind| numbers.get(kind)))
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
