//! One pass over whole records: go to the next candidate, read it, date it, and emit it if anyone wants it.
//!
//! A candidate is a record that holds a subscribed literal, is wanted for its place, or is one of the few that are
//! sampled. All others are never parsed, which is what makes a scan about as fast as a search.

use std::collections::BTreeSet;

use memchr::memchr_iter;

use super::boundaries;
use super::lines::LineReader;
use super::literals::Hit;
use super::printouts::PrintoutReader;
use super::scanner::{Context, Scratch};
use super::surroundings::{Surroundings, ends_calmly};
use crate::layout::Marker;
use crate::parse::line::{self, Parsed};
use crate::parse::metrics;
use crate::parse::{Kind, Stamp};

/// Scans `text`, and returns how much was consumed: all, unless `more_follows` and a split line is still open.
pub(super) fn scan(
    reader: &mut LineReader,
    text: &[u8],
    more_follows: bool,
    cx: &mut Context<'_>,
) -> usize {
    let mut hits = std::mem::take(&mut cx.scratch.hits);
    hits.clear();
    let lines_before = cx.selection.lines_before();
    if !cx.selection.parse_every_line || lines_before.is_some() {
        cx.selection.search(text, &mut hits);
    }
    let surroundings = match lines_before.filter(|_| reader.at.is_in_a_log()) {
        None => Surroundings::default(),
        Some(_) if reader.is_short => Surroundings::all_of(text),
        Some(lines) => {
            let wanting = hits.iter().filter(|it| cx.selection.wants_lines_before(it));
            // A bundle has thousands of containers, and the last lines of nearly all tell nothing.
            let is_calm = reader.at.is_container_log
                && ends_calmly(
                    text,
                    cx.selection.last_error(&hits),
                    lines,
                    &mut cx.scratch.other,
                );
            Surroundings::before(
                text,
                wanting.map(|hit| hit.start),
                lines,
                if is_calm { 0 } else { lines },
            )
        }
    };
    let mut pass = Pass {
        surroundings,
        ..Pass::new(reader, text, &hits)
    };
    let mut consumed = text.len();
    while let Some(start) = pass.next_candidate(cx) {
        match pass.read_record(start, more_follows, cx) {
            Reading::Nothing => {}
            Reading::Unfinished => {
                consumed = start;
                break;
            }
            Reading::Record(parsed) => {
                let record = pass.examine(start, parsed, cx);
                pass.date(&record, cx.scratch);
                pass.emit(record, cx);
            }
        }
    }
    pass.listen_until(consumed, cx.scratch);
    pass.leave_at(consumed, cx.scratch);
    cx.scratch.hits = hits;
    consumed
}

/// Moves past records that another thread scans.
pub(super) fn skip(reader: &mut LineReader, text: &[u8], scratch: &mut Scratch) {
    Pass::new(reader, text, &[]).leave_at(text.len(), scratch);
}

/// How far each kind of work has come in `text`. Each lags behind `read` until its result is needed.
struct Pass<'a> {
    reader: &'a mut LineReader,
    text: &'a [u8],
    /// The hits that lie after `read`.
    hits: &'a [Hit],
    surroundings: Surroundings,
    /// The place that is being approached, record by record, from a line before it.
    sought: Option<usize>,
    /// Where the later fragments of split lines start. They were read with their first.
    joined: BTreeSet<usize>,
    /// Records before this are dealt with.
    read: usize,
    /// The reader's carried time is the last one before this.
    dated: usize,
    /// The source's voices have been heard up to this.
    heard: usize,
    /// `line` is the number of the line that holds this.
    counted: usize,
    line: u64,
}

enum Reading {
    /// A comment, or a fragment that was read already.
    Nothing,
    /// A split line whose end is yet to come.
    Unfinished,
    /// It is in the scratch event.
    Record(Parsed),
}

/// A record that was read, and why it matters.
struct Examined {
    start: usize,
    parsed: Parsed,
    is_wanted: bool,
    /// It may be a line of what a command printed.
    is_printed: bool,
    has_own_time: bool,
    /// The lines of another log that it holds, as Ansible's results do.
    inner_lines: Option<Vec<String>>,
    marker: Option<Marker>,
}

impl<'a> Pass<'a> {
    fn new(reader: &'a mut LineReader, text: &'a [u8], hits: &'a [Hit]) -> Self {
        Self {
            line: reader.at.line,
            reader,
            text,
            hits,
            surroundings: Surroundings::default(),
            sought: None,
            joined: BTreeSet::new(),
            read: 0,
            dated: 0,
            heard: 0,
            counted: 0,
        }
    }

    /// Where the next record to parse starts.
    fn next_candidate(&mut self, cx: &Context<'_>) -> Option<usize> {
        if self.read >= self.text.len() {
            return None;
        }
        let passed = self.hits.iter().take_while(|hit| hit.start < self.read);
        self.hits = &self.hits[passed.count()..];
        let takes_every_record = cx.selection.parse_every_line
            || self.reader.samples_left > 0
            || self.reader.printouts.is_open()
            || self.reader.sections.is_sampling();
        let is_approaching = self.sought.is_some_and(|hit| hit >= self.read);
        if takes_every_record || is_approaching {
            return Some(self.read);
        }
        let hit = self.hits.first().map(|hit| hit.start);
        let place = hit
            .into_iter()
            .chain(self.surroundings.next(self.read))
            .min()?;
        self.sought = Some(place);
        Some(boundaries::foothold(self.text, self.read, place))
    }

    /// Parses the record at `start` into the scratch event, with all its fragments.
    fn read_record(&mut self, start: usize, more_follows: bool, cx: &mut Context<'_>) -> Reading {
        let event = &mut cx.scratch.event;
        let parsed = if self.joined.remove(&start) {
            None
        } else {
            metrics::sample_or_record(&self.text[start..], self.reader.at.dialect, event)
        };
        let Some(parsed) = parsed else {
            self.read = boundaries::line_end(self.text, start);
            return Reading::Nothing;
        };
        self.read = start + parsed.len.max(1);
        let Some(fragment) = parsed.fragment.filter(|fragment| !fragment.last) else {
            return Reading::Record(parsed);
        };
        let whole = boundaries::join(self.text, start, fragment.stream, event);
        let can_wait = more_follows
            && self.joined.is_empty()
            && self.text.len() - start <= cx.limits.line_bytes;
        if whole.is_open && can_wait {
            return Reading::Unfinished;
        }
        self.joined.extend(whole.fragments);
        Reading::Record(whole.parsed)
    }

    fn examine(&mut self, start: usize, parsed: Parsed, cx: &mut Context<'_>) -> Examined {
        let known_hits = self.hits_in_event(start, cx);
        let is_surrounding = self
            .surroundings
            .next(start)
            .is_some_and(|at| at < self.read);
        let Scratch {
            event,
            other,
            matched,
            ..
        } = &mut *cx.scratch;
        let may_have_sections = !self.reader.at.is_container_log;
        let marker = may_have_sections
            .then(|| self.reader.sections.marker(event))
            .flatten();
        let is_sample_of_section =
            marker.is_none() && self.reader.sections.take_sample(event, parsed.format);
        if self.reader.samples_left > 0 || is_sample_of_section {
            self.reader.samples_left = self.reader.samples_left.saturating_sub(1);
            self.reader.sample(event, &parsed);
        }
        let may_hold_a_log = event.kind == Kind::Log && !self.reader.at.is_container_log;
        Examined {
            start,
            parsed,
            is_wanted: cx
                .selection
                .matches_among(event, known_hits, is_surrounding, matched),
            is_printed: self.reader.at.is_in_a_log()
                && (matched.may_begin_printout || self.reader.printouts.is_open()),
            has_own_time: event.stamp != Stamp::None,
            inner_lines: may_hold_a_log
                .then(|| line::inner_lines(event, &parsed, other))
                .flatten(),
            marker,
        }
    }

    /// The hits of the record just read, if it stands in the text as it is and so needs no second search.
    fn hits_in_event(&self, start: usize, cx: &Context<'_>) -> Option<&'a [Hit]> {
        let buffer = cx.scratch.event.buffer.as_bytes();
        if cx.selection.parse_every_line || !self.text[start..self.read].starts_with(buffer) {
            return None;
        }
        let end = start + buffer.len();
        let inside = self.hits.iter().take_while(|hit| hit.start < end).count();
        let hits = &self.hits[..inside];
        let literals = &cx.selection.literals;
        hits.iter()
            .all(|hit| hit.start + literals.len_of(hit.literal) <= end)
            .then_some(hits)
    }

    /// Gives a log record without a precise time of its own the time of the lines before it.
    fn date(&mut self, record: &Examined, scratch: &mut Scratch) {
        let at = &mut self.reader.at;
        if scratch.event.kind != Kind::Log || !at.is_in_a_log() {
            return;
        }
        let own = scratch.event.stamp;
        let is_needed = record.is_wanted
            || record.is_printed
            || record.inner_lines.is_some()
            || record.marker.is_some();
        // Looking back costs nothing when no line lies in between.
        let is_free = self.dated == record.start;
        if boundaries::is_precise(own) {
            at.carried = own;
        } else if is_needed || is_free {
            let between = &self.text[self.dated..record.start];
            at.carried = boundaries::settle(own, between, at.carried, &mut scratch.other);
            scratch.event.stamp = at.carried;
        } else {
            return;
        }
        self.dated = self.read;
    }

    fn emit(&mut self, record: Examined, cx: &mut Context<'_>) {
        if record.is_printed && record.inner_lines.is_none() {
            cx.scratch.event.line = self.line_of(record.start);
            let before = &self.text[..record.start];
            PrintoutReader::of(self.reader).read(record.has_own_time, Some(before), cx);
        }
        if let Some(lines) = &record.inner_lines {
            self.emit_inner(lines, record.start, cx);
        } else if record.is_wanted {
            let Scratch { event, matched, .. } = &mut *cx.scratch;
            event.line = self.line_of(record.start);
            let source = self.reader.source();
            let newest = source.newest_event;
            cx.output.emit(source, event, &matched.patterns);
            // A line that is only wanted for its place says no more of the time than one that is not read.
            if cx.selection.is_only_surrounding(&matched.patterns) {
                source.newest_event = newest;
                source.surroundings += 1;
            } else {
                source.note_clock(&record.parsed, event.line);
            }
        }
        if let Some(marker) = record.marker {
            PrintoutReader::of(self.reader).close(cx);
            self.listen_until(self.read, cx.scratch);
            let line = self.line_of(record.start);
            let last = std::mem::take(&mut self.reader.at.carried);
            self.reader.source().sample_time(last);
            self.reader.sections.switch(marker, line, cx.output);
        }
    }

    /// Selects from the lines that the record at `start` holds. They all stand at its line.
    fn emit_inner(&mut self, lines: &[String], start: usize, cx: &mut Context<'_>) {
        let number = self.line_of(start);
        let mut carried = cx.scratch.event.stamp;
        PrintoutReader::of(self.reader).close(cx);
        for text in lines {
            let Scratch {
                event,
                other,
                matched,
                ..
            } = &mut *cx.scratch;
            let parsed = line::record(text.as_bytes(), event);
            self.reader.source().voices.hear(event, &parsed);
            let has_own_time = event.stamp != Stamp::None;
            carried = boundaries::settle(event.stamp, b"", carried, other);
            (event.stamp, event.line) = (carried, number);
            let is_wanted = cx.selection.matches(event, matched);
            if matched.may_begin_printout || self.reader.printouts.is_open() {
                PrintoutReader::of(self.reader).read(has_own_time, None, cx);
            }
            if is_wanted {
                let Scratch { event, matched, .. } = &*cx.scratch;
                cx.output
                    .emit(self.reader.source(), event, &matched.patterns);
            }
        }
        PrintoutReader::of(self.reader).close(cx);
    }

    /// The number of the line that holds `at`, which is never before the last that was asked for.
    fn line_of(&mut self, at: usize) -> u64 {
        self.line += memchr_iter(b'\n', &self.text[self.counted..at]).count() as u64;
        self.counted = at;
        self.line
    }

    /// Notes who wrote last before `end`. While records are sampled, each has been heard already.
    fn listen_until(&mut self, end: usize, scratch: &mut Scratch) {
        let text = &self.text[std::mem::replace(&mut self.heard, end)..end];
        let at = self.reader.at;
        if at.is_in_a_log() && !at.is_container_log && self.reader.samples_left == 0 {
            self.reader.source().voices.listen(text, &mut scratch.other);
        }
    }

    /// Carries the line number and the last time over to the text that follows `end`.
    fn leave_at(mut self, end: usize, scratch: &mut Scratch) {
        self.reader.at.line = self.line_of(end);
        if self.reader.at.is_in_a_log() {
            let (rest, carried) = (&self.text[self.dated..end], self.reader.at.carried);
            let last = boundaries::settle(Stamp::None, rest, carried, &mut scratch.other);
            self.reader.at.carried = last;
            self.reader.source().sample_time(last);
        }
    }
}
