//! Reads a file's log lines and metric samples, and keeps what must be carried from one window to the next.
//!
//! What is learned about the source (its times, format, clock and voices) comes from selected records and from fixed
//! samples alone, so parsing every line gives the same result.

use super::boundaries;
use super::pass;
use super::scanner::Context;
use super::sections::Sections;
use super::source::Scanned;
use crate::limits::size;
use crate::mask;
use crate::parse::document::Ledger;
use crate::parse::document::printed::Printouts;
use crate::parse::line::Parsed;
use crate::parse::metrics::Dialect;
use crate::parse::{Event, Format, Stamp};
use crate::report::{Problem, ProblemKind};

/// All that the reading of a line depends on, besides the line itself.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// The number of the next line.
    pub(super) line: u64,
    /// The last time seen, which lines without one take.
    pub(super) carried: Stamp,
    pub(super) dialect: Dialect,
    /// A container's log holds one program's lines: neither documents nor pasted logs.
    pub(super) is_container_log: bool,
}

pub(super) struct LineReader {
    pub(super) sections: Sections,
    pub(super) at: Position,
    /// How many more records are parsed whether or not they are selected.
    pub(super) samples_left: usize,
    /// The whole file is so small that it may be an excerpt that someone chose.
    pub(super) is_short: bool,
    pub(super) ledger: Ledger,
    pub(super) printouts: Printouts,
    has_refused_a_line: bool,
    /// How many of the sampled records had each format.
    formats: Vec<(Format, usize)>,
    masking: mask::Windows,
}

impl Position {
    pub(super) fn start(is_container_log: bool) -> Self {
        Self {
            line: 1,
            carried: Stamp::None,
            dialect: Dialect::None,
            is_container_log,
        }
    }

    /// Whether the file is a log, and no scrape or dump of metrics.
    pub(super) fn is_in_a_log(&self) -> bool {
        self.dialect == Dialect::None
    }
}

impl LineReader {
    pub(super) fn new(source: Scanned, at: Position) -> Self {
        Self {
            sections: Sections::of(source),
            at,
            samples_left: 0,
            is_short: false,
            ledger: Ledger::default(),
            printouts: Printouts::default(),
            has_refused_a_line: false,
            formats: Vec::new(),
            masking: mask::Windows::default(),
        }
    }

    /// The source that events now belong to.
    pub(super) fn source(&mut self) -> &mut Scanned {
        &mut self.sections.current
    }

    pub(super) fn path(&self) -> &str {
        &self.sections.current.path
    }

    /// Scans whole records. Returns how much was consumed, which is less than all only if `more_follows` and a
    /// line that a container runtime split is still open.
    pub(super) fn read(&mut self, text: &[u8], more_follows: bool, cx: &mut Context<'_>) -> usize {
        self.read_before(text, b"", more_follows, cx)
    }

    /// As [`read`](Self::read), but leaves the last records for the next window: they may tell what is a secret here.
    pub(super) fn read_for_printing(&mut self, text: &[u8], cx: &mut Context<'_>) -> usize {
        let settled = boundaries::line_end(text, text.len().saturating_sub(mask::Windows::OVERLAP));
        let (last, parsed) = boundaries::last_record(&text[..settled], &mut cx.scratch.other);
        self.read_before(&text[..last], &text[last..], parsed.fragment.is_some(), cx)
    }

    fn read_before(
        &mut self,
        text: &[u8],
        ahead: &[u8],
        more_follows: bool,
        cx: &mut Context<'_>,
    ) -> usize {
        if cx.selection.masks_text
            && let Some(masked) = self.mask(text, ahead, cx)
        {
            self.read_around_long_lines(&masked, false, cx);
            return text.len();
        }
        self.read_around_long_lines(text, more_follows, cx)
    }

    /// A query masks each record that it prints, so only what needs the neighbours in view is masked here.
    fn mask(&mut self, text: &[u8], ahead: &[u8], cx: &mut Context<'_>) -> Option<Vec<u8>> {
        if cx.selection.query.is_none() {
            self.masking.mask(text, ahead, mask::text)
        } else if cx.selection.may_select_from(text, &mut cx.scratch.hits) {
            self.masking.mask(text, ahead, mask::across_lines)
        } else {
            self.masking.pass(text, ahead);
            None
        }
    }

    fn read_around_long_lines(
        &mut self,
        text: &[u8],
        more_follows: bool,
        cx: &mut Context<'_>,
    ) -> usize {
        let limit = cx.limits.line_bytes;
        let mut unread = 0;
        let mut measured = 0;
        while text.len() - measured > limit {
            // Any line that is too long leaves no newline within the limit of its start.
            if let Some(newline) = memchr::memrchr(b'\n', &text[measured..=measured + limit]) {
                measured += newline + 1;
            } else {
                pass::scan(self, &text[unread..measured], false, cx);
                self.refuse_long_line(cx);
                measured = boundaries::line_end(text, measured);
                unread = measured;
            }
        }
        unread + pass::scan(self, &text[unread..], more_follows, cx)
    }

    pub(super) fn refuse_long_line(&mut self, cx: &mut Context<'_>) {
        if !std::mem::replace(&mut self.has_refused_a_line, true) {
            let (line, limit) = (self.at.line, size(cx.limits.line_bytes));
            let refusal = format!(
                "line {line}, and any other longer than {limit}, was not read; raise --max-line to read it"
            );
            cx.output
                .problem(Problem::new(ProblemKind::Limit, self.path(), refusal));
        }
        self.at.line += 1;
    }

    /// Learns from a record that is looked at whether or not it is selected.
    pub(super) fn sample(&mut self, event: &Event, parsed: &Parsed) {
        self.source().sample_time(event.stamp);
        let raw = event.get(event.raw).trim_ascii();
        let is_remark = raw.is_empty() || (raw.starts_with("-- ") && raw.ends_with(" --"));
        *self.source().is_only_journal.get_or_insert(true) &=
            is_remark || !event.host.range().is_empty();
        if !self.at.is_container_log {
            self.source().voices.hear(event, parsed);
        }
        self.sections.current.note_clock(parsed, self.at.line);
        self.count_format(parsed.format, usize::from(parsed.format != Format::Text));
    }

    pub(super) fn count_format(&mut self, format: Format, weight: usize) {
        match self.formats.iter_mut().find(|(known, _)| *known == format) {
            Some((_, count)) => *count += weight,
            None => self.formats.push((format, weight)),
        }
    }

    /// What the file mostly holds. Of equally common formats, the first that was seen.
    pub(super) fn format(&self) -> Format {
        if !self.at.is_in_a_log() {
            return Format::Metrics;
        }
        let commonest = self.formats.iter().rev().max_by_key(|(_, count)| *count);
        commonest.map_or(Format::Text, |(format, _)| *format)
    }
}
