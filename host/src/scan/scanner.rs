//! Scans one file, a window at a time: finds its documents, and hands the rest to [`super::lines`].

use std::io::{self, Read};

use memchr::{memchr_iter, memrchr};

use super::boundaries;
use super::event_file::EventFile;
use super::literals::Hit;
use super::output::Output;
use super::selection::{Matched, Selection};
use super::source::{Scanned, full_date};
use super::stretch::Helpers;
use crate::limits::size;
use crate::parse::line::{self, Parsed};
use crate::parse::metrics::{self, Dialect};
use crate::parse::{Event, Format, Kind, Stamp, document};
use crate::report::{Problem, ProblemKind};
use crate::{Limits, input, layout};

/// Small enough to stay in the processor's cache between reading, searching and counting lines.
pub(crate) const WINDOW_BYTES: usize = 256 << 10;
/// A file this small may be a paste of unordered excerpts, so all its lines are looked at for times.
const PASTE_BYTES: usize = 64 << 10;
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
}

pub(crate) struct Scanner {
    /// The source that events now belong to.
    pub(super) source: Scanned,
    /// The file itself, while `source` is a section of it.
    pub(super) file: Option<Scanned>,
    mode: Mode,
    pub(super) dialect: Dialect,
    /// The number of the next line.
    pub(super) line: u64,
    /// The last time seen, which lines without one take.
    pub(super) carried: Stamp,
    /// How many more records are parsed whether or not they are selected.
    pub(super) unsampled: usize,
    pub(super) long_lines: u64,
    formats: Vec<(Format, usize)>,
    /// A container's log holds neither documents nor pasted logs.
    pub(super) may_hold_documents: bool,
    is_skipping_line: bool,
    ends_mid_line: bool,
    is_blank: bool,
    bytes: u64,
}

impl Scanner {
    pub(crate) fn new(path: String, output: &Output) -> Self {
        let may_hold_documents = !layout::is_container_log(&path);
        Self::of(output.open_source(path), may_hold_documents)
    }

    pub(super) fn of(source: Scanned, may_hold_documents: bool) -> Self {
        Self {
            source,
            may_hold_documents,
            file: None,
            mode: Mode::Fresh,
            dialect: Dialect::None,
            line: 1,
            carried: Stamp::None,
            unsampled: 0,
            long_lines: 0,
            formats: Vec::new(),
            is_skipping_line: false,
            ends_mid_line: false,
            is_blank: true,
            bytes: 0,
        }
    }

    /// Scans a whole file. Windows are always filled, so they do not depend on how the file was packed.
    pub(super) fn run(path: String, reader: &mut dyn Read, cx: &mut Context<'_>) {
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
                    .problem(input::failure(&scanner.source.path, &error));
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
            Mode::Events(file) => file.read(complete, &mut self.line, &self.source.path, cx),
            Mode::Fresh | Mode::Lines => self.text(complete, at_end, cx),
        };
        let waiting = &rest[consumed..];
        let may_be_document = matches!(waiting.trim_ascii_start().first(), Some(b'{' | b'['));
        if waiting.len() > cx.limits.line_bytes && !may_be_document {
            // What waits for the next line must not wait for an endless one.
            let tail = memrchr(b'\n', waiting).map_or(0, |newline| newline + 1);
            if waiting.len() - tail > cx.limits.line_bytes {
                self.lines(&waiting[..tail], false, cx);
                self.refuse_long_line(cx);
                (self.is_skipping_line, consumed) = (true, rest.len());
            }
        }
        if rest.len() - consumed > cx.limits.document_bytes.max(cx.limits.line_bytes) {
            self.refuse_document(cx);
            return None;
        }
        self.bytes += (skipped + consumed) as u64;
        if let Some(last) = window[..skipped + consumed].last() {
            self.ends_mid_line = *last != b'\n' && !self.is_skipping_line;
        }
        Some(skipped + consumed)
    }

    fn sniff(&mut self, window: &[u8], whole_file: bool, cx: &mut Context<'_>) {
        if layout::is_clue(&self.source.path) {
            cx.output.harvest.clues.note_file(&self.source.path, window);
        }
        let is_paste = self.may_hold_documents && whole_file && window.len() <= PASTE_BYTES;
        self.source.newest = is_paste.then_some([Stamp::None; 2]);
        self.unsampled = match (is_paste, self.may_hold_documents) {
            (true, _) => window.len(),
            (false, true) => SAMPLED_LINES,
            (false, false) => SAMPLED_CONTAINER_LINES,
        };
        self.mode = if EventFile::begins(window) {
            self.formats.push((Format::EventsFile, 1));
            Mode::Events(EventFile::default())
        } else if line::is_export(window) {
            Mode::JournalExport
        } else {
            self.dialect = metrics::sniff(window, whole_file);
            Mode::Lines
        };
    }

    /// Scans whole lines, in which documents may stand.
    fn text(&mut self, text: &[u8], at_end: bool, cx: &mut Context<'_>) -> usize {
        let mut at = 0;
        let documents = if self.may_hold_documents {
            document::find(text)
        } else {
            Vec::new()
        };
        for range in documents {
            at += self.lines(&text[at..range.start], false, cx);
            if self.file.is_some() {
                continue;
            }
            let is_last = text[range.end..].trim_ascii().is_empty();
            if is_last && !at_end {
                return at;
            }
            let whole_file =
                is_last && self.bytes == 0 && text[..range.start].trim_ascii().is_empty();
            if self.document(&text[range.clone()], whole_file, cx) {
                at = range.end;
            }
        }
        let rest = &text[at..];
        if rest.is_empty() {
            return at;
        }
        if !at_end {
            let (last, parsed) = boundaries::last_record(rest, &mut cx.scratch.other);
            // Only a runtime's lines can be split, with a part still to come.
            let may_be_split = parsed.fragment.is_some();
            if !may_be_split && self.share(&rest[..last], cx) {
                return at + last;
            }
            return at + self.lines(&rest[..last], may_be_split, cx);
        }
        let consumed = self.lines(rest, false, cx);
        let last = boundaries::foothold(rest, 0, rest.len() - 1);
        let last = &rest[last..boundaries::line_end(rest, last)];
        if last.len() <= cx.limits.line_bytes {
            let parsed = line::record(last, &mut cx.scratch.other);
            self.note_clock(&parsed, self.line);
        }
        at + consumed
    }

    /// Reads a document. False if it is none after all.
    fn document(&mut self, text: &[u8], whole_file: bool, cx: &mut Context<'_>) -> bool {
        if text.len() > cx.limits.document_bytes {
            self.refuse_document(cx);
        } else {
            let (selection, path) = (cx.selection, self.source.path.clone());
            // Pods place their logs on nodes, and nodes date the bundle, whoever subscribes.
            let wants_kind =
                |kind: &str| matches!(kind, "Pod" | "Node") || selection.wants_resource(kind);
            let max_alias_nodes = cx.limits.yaml_aliases;
            let request = document::Request {
                path: &path,
                first_line: self.line,
                whole_file,
                wants_kind: &wants_kind,
                max_alias_nodes,
            };
            let read = document::read(text, &request, &mut |event| {
                if event.kind == Kind::Resource
                    && let [Some(namespace), Some(pod), Some(node)] =
                        ["namespace", "name", "node"].map(|name| event.field(name))
                {
                    cx.output
                        .harvest
                        .clues
                        .note_pod(&path, namespace, pod, node);
                }
                if selection.matches(event, None, &mut cx.scratch.matched) {
                    cx.output
                        .emit(&mut self.source, event, &cx.scratch.matched.patterns);
                }
            });
            match read {
                Ok(None) => return false,
                Ok(Some(summary)) => {
                    self.source.times.add(summary.latest);
                    self.count_format(summary.format, 1);
                }
                Err(refusal) => cx
                    .output
                    .problem(Problem::new(ProblemKind::Limit, &path, refusal)),
            }
        }
        self.line += memchr_iter(b'\n', text).count() as u64;
        true
    }

    fn refuse_document(&self, cx: &mut Context<'_>) {
        let (line, limit) = (self.line, size(cx.limits.document_bytes));
        let refusal = format!(
            "the document at line {line} is larger than {limit}; raise --max-document to read it"
        );
        cx.output
            .problem(Problem::new(ProblemKind::Limit, &self.source.path, refusal));
    }

    /// Export entries hold binary fields, so they cannot be searched line by line.
    fn journal_export(&mut self, bytes: &[u8], at_end: bool, cx: &mut Context<'_>) -> usize {
        let mut at = 0;
        while at < bytes.len()
            && let Some(parsed) = line::export_entry(&bytes[at..], at_end, &mut cx.scratch.event)
        {
            let Scratch { event, matched, .. } = &mut *cx.scratch;
            self.sample(&parsed, event.stamp);
            if cx.selection.matches(event, None, matched) {
                event.line = self.line;
                cx.output.emit(&mut self.source, event, &matched.patterns);
            }
            let end = at + parsed.len.max(1);
            self.line += memchr_iter(b'\n', &bytes[at..end]).count() as u64;
            at = end;
        }
        at
    }

    pub(super) fn sample(&mut self, parsed: &Parsed, stamp: Stamp) {
        self.source.sample_time(stamp);
        self.note_clock(parsed, self.line);
        self.count_format(parsed.format, usize::from(parsed.format != Format::Text));
    }

    pub(super) fn note_clock(&mut self, parsed: &Parsed, line: u64) {
        self.source.dated = self.source.dated.max(full_date(parsed.dated));
        self.source.offset = self
            .source
            .offset
            .or(parsed.offset.map(|seconds| (line, seconds)));
    }

    fn count_format(&mut self, format: Format, weight: usize) {
        match self.formats.iter_mut().find(|(known, _)| *known == format) {
            Some((_, count)) => *count += weight,
            None => self.formats.push((format, weight)),
        }
    }

    /// The sources that events have come from and that are not finished yet, the file itself first.
    pub(crate) fn open_sources(&self) -> Vec<Scanned> {
        let mut sources: Vec<Scanned> = self.file.iter().chain([&self.source]).cloned().collect();
        let commonest = self
            .formats
            .iter()
            .rev()
            .max_by_key(|(_, count)| *count)
            .map(|(format, _)| *format);
        let format = if self.dialect == Dialect::None {
            commonest
        } else {
            Some(Format::Metrics)
        };
        sources[0].format = if self.is_blank {
            Format::Empty
        } else {
            format.unwrap_or_default()
        };
        sources[0].lines = self.line - 1 + u64::from(self.ends_mid_line);
        sources[0].bytes = self.bytes;
        if let Mode::Events(file) = &self.mode {
            sources.extend(file.sources().cloned());
        }
        sources
    }

    /// The file was rotated or truncated, so its lines count from 1 again.
    pub(crate) fn restart(&mut self) {
        (self.line, self.is_skipping_line, self.ends_mid_line) = (1, false, false);
    }

    fn finish(self, output: &mut Output) {
        if matches!(&self.mode, Mode::Events(file) if file.lacks_its_end) {
            let message =
                "it is cut short (its `end` line is missing); what came before was analyzed";
            output.problem(Problem::new(
                ProblemKind::Damaged,
                &self.source.path,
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
