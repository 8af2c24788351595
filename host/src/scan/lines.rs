//! Selects the log records and metric samples in a stretch of lines.
//!
//! Only records that hold a literal are parsed. What is learned about the source (its times, format and clock)
//! comes from selected records and from fixed samples alone, so parsing every line gives the same result.

use std::borrow::Cow;
use std::collections::BTreeSet;

use memchr::memchr_iter;

use super::boundaries;
use super::literals::Hit;
use super::scanner::{Context, Scanner, Scratch};
use crate::layout::{self, Section};
use crate::limits::size;
use crate::mask;
use crate::parse::line::{self, Parsed};
use crate::parse::metrics::{self, Dialect};
use crate::parse::{Event, Format, Kind, Stamp};
use crate::report::{Problem, ProblemKind};

/// A place in a stretch of text whose line number is known.
struct Cursor {
    at: usize,
    line: u64,
}

impl Cursor {
    fn line_of(&mut self, text: &[u8], at: usize) -> u64 {
        self.line += memchr_iter(b'\n', &text[self.at..at]).count() as u64;
        self.at = at;
        self.line
    }
}

impl Scanner {
    /// Scans whole records, leaving out lines past the limit. Returns how much was consumed, which is less than
    /// all only if `more_follows` and a split line is still open.
    pub(super) fn lines(&mut self, text: &[u8], more_follows: bool, cx: &mut Context<'_>) -> usize {
        if cx.selection.masks_text
            && let Cow::Owned(masked) = mask::text(&String::from_utf8_lossy(text))
        {
            self.short_lines(masked.as_bytes(), false, cx);
            return text.len();
        }
        self.short_lines(text, more_follows, cx)
    }

    fn short_lines(&mut self, text: &[u8], more_follows: bool, cx: &mut Context<'_>) -> usize {
        let mut start = 0;
        let limit = cx.limits.line_bytes;
        let mut at = 0;
        while text.len() - at > limit {
            // Any line that is too long leaves no newline within the limit of its start.
            if let Some(newline) = memchr::memrchr(b'\n', &text[at..=at + limit]) {
                at += newline + 1;
            } else {
                self.records(&text[start..at], false, cx);
                self.refuse_long_line(cx);
                at = boundaries::line_end(text, at);
                start = at;
            }
        }
        start + self.records(&text[start..], more_follows, cx)
    }

    pub(super) fn refuse_long_line(&mut self, cx: &mut Context<'_>) {
        self.long_lines += 1;
        if self.long_lines == 1 {
            let (line, limit) = (self.line, size(cx.limits.line_bytes));
            let refusal = format!(
                "line {line}, and any other longer than {limit}, was not read; raise --max-line to read it"
            );
            cx.output
                .problem(Problem::new(ProblemKind::Limit, &self.source.path, refusal));
        }
        self.line += 1;
    }

    fn records(&mut self, text: &[u8], more_follows: bool, cx: &mut Context<'_>) -> usize {
        let mut hits = std::mem::take(&mut cx.scratch.hits);
        let is_searched = !cx.selection.parse_every_line;
        hits.clear();
        if is_searched {
            cx.selection.literals.find(text, &mut hits);
        }
        let mut ahead = hits.as_slice();
        let mut cursor = Cursor {
            at: 0,
            line: self.line,
        };
        let mut joined = BTreeSet::new();
        // Records before `done` are dealt with, and `self.carried` is the last stamp before `dated`.
        let (mut done, mut dated, mut target) = (0, 0, None);
        while done < text.len() {
            ahead = &ahead[ahead.iter().take_while(|hit| hit.start < done).count()..];
            let mut start = done;
            if is_searched && self.unsampled == 0 && target.is_none_or(|target| target < done) {
                let Some(hit) = ahead.first() else { break };
                (start, target) = (boundaries::foothold(text, done, hit.start), Some(hit.start));
            }
            if joined.remove(&start) {
                done = boundaries::line_end(text, start);
                continue;
            }
            let Some(mut parsed) = self.parse(&text[start..], cx) else {
                done = boundaries::line_end(text, start);
                continue;
            };
            done = start + parsed.len.max(1);
            if let Some(fragment) = parsed.fragment.filter(|fragment| !fragment.last) {
                let whole = boundaries::join(text, start, fragment.stream, &mut cx.scratch.event);
                if whole.is_open
                    && more_follows
                    && joined.is_empty()
                    && text.len() - start <= cx.limits.line_bytes
                {
                    return self.leave(&text[..start], cursor, dated, hits, cx);
                }
                joined.extend(whole.fragments);
                parsed = whole.parsed;
            }
            let scratch = &mut *cx.scratch;
            let buffer = scratch.event.buffer.as_bytes();
            let is_verbatim = is_searched && text[start..done].starts_with(buffer);
            let is_inside = |hit: &&Hit| hit.start < start + buffer.len();
            let known = is_verbatim.then(|| &ahead[..ahead.iter().take_while(is_inside).count()]);
            let ends_inside = |hit: &Hit| {
                hit.start + cx.selection.literals.len_of(hit.literal) <= start + buffer.len()
            };
            let known = known.filter(|known| known.iter().all(ends_inside));
            let is_wanted = cx
                .selection
                .matches(&scratch.event, known, &mut scratch.matched);
            let may_hold_log = self.may_hold_documents && scratch.event.kind == Kind::Log;
            let inner = may_hold_log
                .then(|| line::inner_lines(&scratch.event, &parsed, &mut scratch.other))
                .flatten();
            let section = scratch.event.get(scratch.event.raw);
            let section = section
                .trim_end()
                .ends_with("====")
                .then(|| layout::section(section))
                .flatten();

            if self.unsampled > 0 {
                self.unsampled -= 1;
                self.sample(&parsed, scratch.event.stamp);
            }
            if scratch.event.kind == Kind::Log && self.dialect == Dialect::None {
                if boundaries::is_precise(scratch.event.stamp) {
                    (self.carried, dated) = (scratch.event.stamp, done);
                } else if is_wanted || inner.is_some() || section.is_some() || dated == start {
                    self.carried = boundaries::settle(
                        scratch.event.stamp,
                        &text[dated..start],
                        self.carried,
                        &mut scratch.other,
                    );
                    (scratch.event.stamp, dated) = (self.carried, done);
                }
            }
            if let Some(inner) = inner {
                self.inner_records(&inner, cursor.line_of(text, start), cx);
            } else if is_wanted {
                scratch.event.line = cursor.line_of(text, start);
                self.note_clock(&parsed, scratch.event.line);
                cx.output
                    .emit(&mut self.source, &scratch.event, &scratch.matched.patterns);
            }
            if let Some(section) = section {
                self.switch_section(section, cursor.line_of(text, start), cx);
            }
        }
        self.leave(text, cursor, dated, hits, cx)
    }

    /// Selects from the lines that the record just parsed holds. They all stand at its line.
    fn inner_records(&mut self, lines: &[String], number: u64, cx: &mut Context<'_>) {
        let Scratch { event, matched, .. } = &mut *cx.scratch;
        let mut carried = event.stamp;
        for text in lines {
            line::record(text.as_bytes(), event);
            carried = boundaries::settle(event.stamp, b"", carried, &mut Event::default());
            (event.stamp, event.line) = (carried, number);
            if cx.selection.matches(event, None, matched) {
                cx.output.emit(&mut self.source, event, &matched.patterns);
            }
        }
    }

    /// Parses the sample or record at the start of `text`. A scrape's comments are neither.
    fn parse(&self, text: &[u8], cx: &mut Context<'_>) -> Option<Parsed> {
        let event = &mut cx.scratch.event;
        // Most lines are JSON logs, and no sample begins like one.
        if !text.starts_with(b"{\"l") {
            let len = boundaries::line_end(text, 0);
            let first = text[..len].strip_suffix(b"\n").unwrap_or(&text[..len]);
            if metrics::is_comment(first) {
                return None;
            }
            if metrics::sample(first, self.dialect, event) {
                return Some(Parsed {
                    len,
                    format: Format::Metrics,
                    dated: Stamp::None,
                    offset: None,
                    fragment: None,
                });
            }
        }
        Some(line::record(text, event))
    }

    /// Moves past records that another thread scans.
    pub(super) fn pass_over(&mut self, text: &[u8], cx: &mut Context<'_>) {
        let hits = std::mem::take(&mut cx.scratch.hits);
        self.leave(
            text,
            Cursor {
                at: 0,
                line: self.line,
            },
            0,
            hits,
            cx,
        );
    }

    /// Carries the line number and the last time over to the next stretch.
    fn leave(
        &mut self,
        text: &[u8],
        mut cursor: Cursor,
        dated: usize,
        hits: Vec<Hit>,
        cx: &mut Context<'_>,
    ) -> usize {
        if self.dialect == Dialect::None {
            self.carried = boundaries::settle(
                Stamp::None,
                &text[dated..],
                self.carried,
                &mut cx.scratch.other,
            );
            self.source.sample_time(self.carried);
        }
        self.line = cursor.line_of(text, text.len());
        cx.scratch.hits = hits;
        text.len()
    }

    /// A `cluster-info dump` holds many containers' logs in one file. Each becomes a source of its own.
    fn switch_section(&mut self, section: Section, line: u64, cx: &mut Context<'_>) {
        self.source.sample_time(std::mem::take(&mut self.carried));
        if let Some(file) = self.file.take() {
            cx.output
                .harvest
                .sources
                .push(std::mem::replace(&mut self.source, file));
        }
        if let Section::Start {
            namespace,
            pod,
            container,
        } = section
        {
            let mut part = cx.output.open_source(self.source.path.clone());
            part.part = line;
            (
                part.stated.namespace,
                part.stated.pod,
                part.stated.container,
            ) = (Some(namespace), Some(pod), Some(container));
            self.file = Some(std::mem::replace(&mut self.source, part));
        }
    }
}
