//! Scans one file, a window at a time: finds its documents, and hands the rest to [`super::lines`].

use std::io::{self, Read};

use memchr::{memchr_iter, memrchr};

use super::event_file::EventFile;
use super::export::Export;
use super::lines::{LineReader, Position};
use super::literals::Hit;
use super::output::Output;
use super::printouts::PrintoutReader;
use super::selection::{Matched, Selection};
use super::source::Scanned;
use super::stretch::{Helpers, Stretch};
use super::{boundaries, documents};
use crate::parse::document::printed;
use crate::parse::{Event, Format, Stamp, line, metrics};
use crate::report::{Problem, ProblemKind};
use crate::{Limits, input, layout};

/// Small enough to stay in the processor's cache between reading, searching and counting lines.
pub(crate) const WINDOW_BYTES: usize = 256 << 10;
/// A file this small may be a paste of unordered excerpts, so all its lines are looked at for times.
pub(crate) const PASTE_BYTES: usize = 64 << 10;
const SAMPLED_LINES: usize = 32;
/// A container's lines are all alike, and a bundle has thousands of containers.
const SAMPLED_CONTAINER_LINES: usize = 2;

/// Buffers that one thread reuses for all its files.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) event: Event,
    pub(super) other: Event,
    pub(super) matched: Matched,
    pub(super) hits: Vec<Hit>,
    window: Vec<u8>,
}

pub(crate) struct Context<'a> {
    pub(crate) selection: &'a Selection,
    pub(crate) limits: &'a Limits,
    pub(crate) output: &'a mut Output,
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) helpers: Option<&'a dyn Helpers>,
}

enum Mode {
    /// Nothing has been seen yet.
    Fresh,
    Lines,
    JournalExport,
    Events(EventFile),
    Export(Box<Export>),
    /// All that it tells was taken from the first window.
    Manifest,
}

pub(crate) struct Scanner {
    lines: LineReader,
    mode: Mode,
    /// A line that is too long goes on into the next window.
    is_skipping_line: bool,
    ends_mid_line: bool,
    is_blank: bool,
    bytes: u64,
}

impl Scanner {
    pub(crate) fn new(path: String, output: &mut Output) -> Self {
        let start = Position::start(layout::is_container_log(&path));
        Self {
            lines: LineReader::new(output.open_source(path), start),
            mode: Mode::Fresh,
            is_skipping_line: false,
            ends_mid_line: false,
            is_blank: true,
            bytes: 0,
        }
    }

    /// Scans a whole file. Windows are always filled, so they do not depend on how the file was packed.
    pub(super) fn run(path: String, reader: &mut dyn Read, cx: &mut Context<'_>) {
        if let Some(selection) = cx.selection.in_place_for(&path) {
            let mut muted = Context {
                selection,
                limits: cx.limits,
                output: cx.output,
                scratch: cx.scratch,
                helpers: None,
            };
            return Self::run(path, reader, &mut muted);
        }
        let mut scanner = Self::new(path, cx.output);
        let mut window = std::mem::take(&mut cx.scratch.window);
        window.resize(WINDOW_BYTES, 0);
        window.shrink_to_fit();
        let mut filled = 0;
        loop {
            let outcome = fill(reader, &mut window, &mut filled);
            let at_end = filled < window.len();
            let consumed = scanner.step(&window[..filled], at_end, cx);
            if let Err(error) = outcome {
                cx.output
                    .problem(input::failure(scanner.lines.path(), &error));
            }
            let Some(consumed) = consumed.filter(|_| !at_end) else {
                break;
            };
            window.copy_within(consumed..filled, 0);
            filled -= consumed;
            // Doubling keeps the rereading of a large document linear.
            let largest = cx
                .limits
                .document_bytes
                .max(cx.limits.line_bytes)
                .saturating_add(WINDOW_BYTES);
            window.resize(filled.saturating_mul(2).clamp(WINDOW_BYTES, largest), 0);
        }
        cx.scratch.window = window;
        scanner.finish(cx.output);
    }

    /// Scans as much of `window` as is complete, and returns how much that was: the caller passes the rest again,
    /// with more. With `at_end` all is consumed. `None` means that a limit ended the file.
    pub(crate) fn step(
        &mut self,
        window: &[u8],
        at_end: bool,
        cx: &mut Context<'_>,
    ) -> Option<usize> {
        if matches!(self.mode, Mode::Fresh) && !window.is_empty() {
            self.sniff(window, at_end, cx);
        }
        self.is_blank = self.is_blank && window.trim_ascii_start().is_empty();
        let skipped = if self.is_skipping_line {
            boundaries::line_end(window, 0)
        } else {
            0
        };
        self.is_skipping_line &= !window[..skipped].ends_with(b"\n");
        let rest = &window[skipped..];
        let complete = if at_end {
            rest
        } else {
            &rest[..memrchr(b'\n', rest).map_or(0, |newline| newline + 1)]
        };
        let mut consumed = match &mut self.mode {
            Mode::JournalExport => self.journal_export(rest, at_end, cx),
            Mode::Events(file) => {
                let path = &self.lines.sections.current.path;
                file.read(complete, &mut self.lines.at.line, path, cx)
            }
            Mode::Export(export) => {
                let progress = export.read(rest, at_end, &mut self.lines, cx);
                for other in progress.others {
                    self.lines.at.line = other.line;
                    self.text(&rest[other.range], true, cx);
                }
                self.lines.at.line = progress.next_line;
                progress.consumed
            }
            Mode::Manifest => {
                self.lines.at.line += memchr_iter(b'\n', complete).count() as u64;
                complete.len()
            }
            Mode::Fresh | Mode::Lines => self.text(complete, at_end, cx),
        };
        if at_end {
            PrintoutReader::of(&mut self.lines).close(cx);
        }
        let waiting = &rest[consumed..];
        let may_be_document = matches!(waiting.trim_ascii_start().first(), Some(b'{' | b'['))
            && !matches!(self.mode, Mode::Export(_));
        if waiting.len() > cx.limits.line_bytes && !may_be_document {
            // What waits for the next line must not wait for an endless one.
            let tail = memrchr(b'\n', waiting).map_or(0, |newline| newline + 1);
            if waiting.len() - tail > cx.limits.line_bytes {
                self.lines.read(&waiting[..tail], false, cx);
                self.lines.refuse_long_line(cx);
                (self.is_skipping_line, consumed) = (true, rest.len());
            }
        }
        if rest.len() - consumed > cx.limits.document_bytes.max(cx.limits.line_bytes) {
            documents::refuse(&self.lines, ", so the rest of the file was not read", cx);
            return None;
        }
        self.bytes += (skipped + consumed) as u64;
        if let Some(last) = window[..skipped + consumed].last() {
            self.ends_mid_line = *last != b'\n' && !self.is_skipping_line;
        }
        Some(skipped + consumed)
    }

    /// Tells from the first window what kind of file this is, and how many of its records to sample.
    fn sniff(&mut self, window: &[u8], whole_file: bool, cx: &mut Context<'_>) {
        let lines = &mut self.lines;
        cx.output.harvest.clues.note_file(lines.path(), window);
        lines.samples_left = if lines.at.is_container_log {
            SAMPLED_CONTAINER_LINES
        } else if whole_file && window.len() <= PASTE_BYTES {
            lines.source().newest = Some([Stamp::None; 2]);
            lines.is_short = true;
            usize::MAX
        } else {
            SAMPLED_LINES
        };
        self.mode = if cx.output.note_manifest(lines.path(), window) {
            lines.count_format(Format::Json, 1);
            Mode::Manifest
        } else if EventFile::begins(window) {
            lines.count_format(Format::EventsFile, 1);
            Mode::Events(EventFile::default())
        } else if line::is_export(window) {
            Mode::JournalExport
        } else if !lines.at.is_container_log
            && let Some(export) = Export::sniff(window, whole_file)
        {
            Mode::Export(export)
        } else {
            lines.at.dialect = metrics::sniff(window, whole_file);
            Mode::Lines
        };
    }

    /// Scans whole lines, in which documents may stand.
    fn text(&mut self, text: &[u8], at_end: bool, cx: &mut Context<'_>) -> usize {
        let mut at = 0;
        let found = if self.lines.at.is_container_log {
            Vec::new()
        } else {
            documents::find(text)
        };
        for range in found {
            at += self.lines.read(&text[at..range.start], false, cx);
            if self.lines.sections.is_inside_a_container_log() {
                continue;
            }
            let is_last = text[range.end..].trim_ascii().is_empty();
            if is_last && !at_end {
                return at;
            }
            let whole_file =
                is_last && self.bytes == 0 && text[..range.start].trim_ascii().is_empty();
            if documents::read(&mut self.lines, &text[range.clone()], whole_file, cx) {
                at = range.end;
            }
        }
        let rest = &text[at..];
        if rest.is_empty() {
            return at;
        }
        if !at_end && cx.selection.masks_text {
            return at + self.lines.read_for_printing(rest, cx);
        }
        if !at_end {
            let (last, parsed) = boundaries::last_record(rest, &mut cx.scratch.other);
            // Only a runtime's lines can be split, with a part still to come.
            let may_be_split = parsed.fragment.is_some();
            // A printout must not reach from one thread's stretch into another's.
            let ends_printout = !may_be_split
                && (!self.lines.at.is_in_a_log() || printed::is_log_line(&cx.scratch.other));
            if ends_printout && Stretch::hand_over(&mut self.lines, &rest[..last], cx) {
                return at + last;
            }
            let consumed = self.lines.read(&rest[..last], may_be_split, cx);
            if ends_printout {
                PrintoutReader::of(&mut self.lines).close(cx);
            }
            return at + consumed;
        }
        let consumed = self.lines.read(rest, false, cx);
        let last = boundaries::foothold(rest, 0, rest.len() - 1);
        let last = &rest[last..boundaries::line_end(rest, last)];
        if last.len() <= cx.limits.line_bytes {
            let parsed = line::record(last, &mut cx.scratch.other);
            self.lines
                .sections
                .current
                .note_clock(&parsed, self.lines.at.line);
        }
        at + consumed
    }

    /// Export entries hold binary fields, so they cannot be searched line by line.
    fn journal_export(&mut self, bytes: &[u8], at_end: bool, cx: &mut Context<'_>) -> usize {
        let mut at = 0;
        while at < bytes.len()
            && let Some(parsed) = line::export_entry(&bytes[at..], at_end, &mut cx.scratch.event)
        {
            let Scratch { event, matched, .. } = &mut *cx.scratch;
            self.lines.sample(event, &parsed);
            if cx.selection.matches(event, matched) {
                event.line = self.lines.at.line;
                cx.output
                    .emit(self.lines.source(), event, &matched.patterns);
            }
            let end = at + parsed.len.max(1);
            self.lines.at.line += memchr_iter(b'\n', &bytes[at..end]).count() as u64;
            at = end;
        }
        at
    }

    /// The sources that events have come from and that are not finished yet, the file itself first.
    pub(crate) fn open_sources(&self) -> Vec<Scanned> {
        let mut sources: Vec<Scanned> = self.lines.sections.open().cloned().collect();
        let file = &mut sources[0];
        file.format = if self.is_blank {
            Format::Empty
        } else {
            self.lines.format()
        };
        file.lines = self.lines.at.line - 1 + u64::from(self.ends_mid_line);
        file.bytes = self.bytes;
        if let Mode::Events(events) = &self.mode {
            sources.extend(events.sources().cloned());
        }
        if let Mode::Export(export) = &self.mode {
            sources[0].format = export.format();
            sources.extend(export.sources());
        }
        sources
    }

    /// The file was rotated or truncated, so its next line has this number.
    pub(crate) fn restart(&mut self, line: u64) {
        self.lines.at.line = line;
        (self.is_skipping_line, self.ends_mid_line) = (false, false);
    }

    pub(crate) fn finish(mut self, output: &mut Output) {
        if let Mode::Export(export) = &mut self.mode {
            export.finish(self.lines.path(), output);
        }
        if matches!(&self.mode, Mode::Events(file) if file.lacks_its_end) {
            let message =
                "it is cut short (its `end` line is missing); what came before was analyzed";
            output.problem(Problem::new(
                ProblemKind::Damaged,
                self.lines.path(),
                message,
            ));
        }
        output.harvest.sources.extend(self.open_sources());
    }
}

/// Reads until the window is full or the input ends.
fn fill(reader: &mut dyn Read, window: &mut [u8], filled: &mut usize) -> io::Result<()> {
    while *filled < window.len() {
        match reader.read(&mut window[*filled..]) {
            Ok(0) => break,
            Ok(length) => *filled += length,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
