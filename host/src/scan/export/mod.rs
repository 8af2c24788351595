//! Scans an export of a log store. Each stream in it becomes a source of its own.
//!
//! Records are held in batches, so that each stream's lines can be read together and oldest first, however the store
//! interleaved and ordered them.

mod clocks;
mod part;

use std::ops::Range;

use memchr::{memchr_iter, memrchr};
use rustc_hash::FxHashMap;

use self::part::{Direction, Part};
use super::lines::LineReader;
use super::output::Output;
use super::scanner::Context;
use super::source::Scanned;
use crate::parse::Format;
use crate::parse::envelope::{Labelled, Piece, Reader, Stream};
use crate::report::{Problem, ProblemKind};

/// The memory for held records. A stack trace that lies across two batches is read as two records.
const BATCH_BYTES: usize = 8 << 20;
/// Ten times the containers of a large cluster.
const MAX_STREAMS: usize = 100_000;

pub(super) struct Export {
    reader: Reader,
    /// In the order of their first records.
    parts: Vec<Part>,
    places: FxHashMap<Stream, usize>,
    held_bytes: usize,
    direction: Direction,
    has_reported_damage: bool,
    has_reported_streams: bool,
}

/// How far a window was read.
pub(super) struct Progress {
    pub(super) consumed: usize,
    /// The number of the line in which the rest begins.
    pub(super) next_line: u64,
    /// What lay between the records. It is the caller's to scan.
    pub(super) others: Vec<OtherText>,
}

pub(super) struct OtherText {
    pub(super) line: u64,
    pub(super) range: Range<usize>,
}

impl Export {
    pub(super) fn sniff(head: &[u8], whole_file: bool) -> Option<Box<Self>> {
        Some(Box::new(Self {
            reader: Reader::sniff(head, whole_file)?,
            parts: Vec::new(),
            places: FxHashMap::default(),
            held_bytes: 0,
            direction: Direction::default(),
            has_reported_damage: false,
            has_reported_streams: false,
        }))
    }

    pub(super) fn format(&self) -> Format {
        self.reader.format()
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = Scanned> {
        self.parts.iter().map(Part::source)
    }

    /// Reads the records that are complete. With `at_end`, all that is held is emitted.
    pub(super) fn read(
        &mut self,
        window: &[u8],
        at_end: bool,
        file: &mut LineReader,
        cx: &mut Context<'_>,
    ) -> Progress {
        let mut progress = Progress {
            consumed: 0,
            next_line: file.at.line,
            others: Vec::new(),
        };
        // A live source is only asked to finish while it has bytes left.
        let offered = window.len().saturating_sub(usize::from(!at_end));
        self.take(&window[..offered], at_end, &mut progress, file, cx);
        let waiting = &window[progress.consumed..];
        if waiting.len() > cx.limits.line_bytes {
            // No record is that long, so this one never closes.
            let lines = memrchr(b'\n', waiting).map_or(0, |newline| newline + 1);
            self.take(
                &window[..progress.consumed + lines],
                true,
                &mut progress,
                file,
                cx,
            );
            // The scanner refuses a line that is too long, and says so.
            self.has_reported_damage |= window.len() - progress.consumed > cx.limits.line_bytes;
        }
        if at_end {
            self.emit_held(cx);
        }
        progress
    }

    /// Takes in the pieces that follow `progress`.
    fn take(
        &mut self,
        window: &[u8],
        at_end: bool,
        progress: &mut Progress,
        file: &mut LineReader,
        cx: &mut Context<'_>,
    ) {
        let start = progress.consumed;
        let bytes = &window[start..];
        let (pieces, consumed) = self.reader.read(bytes, at_end);
        let (mut counted, mut line) = (0, progress.next_line);
        let mut line_of = |at: usize| {
            line += memchr_iter(b'\n', &bytes[counted..at]).count() as u64;
            counted = at;
            line
        };
        for piece in pieces {
            match piece {
                Piece::Record { at, labelled } => self.hold(*labelled, line_of(at), file, cx),
                Piece::Partial(how) => self.report_damage(how, file.path(), cx.output),
                Piece::Broken { at } => self.report_damage(
                    &format!("it breaks off in line {}", line_of(at)),
                    file.path(),
                    cx.output,
                ),
                Piece::Text(range) => progress.others.push(OtherText {
                    line: line_of(range.start),
                    range: start + range.start..start + range.end,
                }),
            }
        }
        progress.next_line = line_of(consumed);
        progress.consumed += consumed;
    }

    fn hold(&mut self, labelled: Labelled, line: u64, file: &mut LineReader, cx: &mut Context<'_>) {
        let Labelled {
            stream,
            record,
            lines_down,
        } = labelled;
        if record.text.len() > cx.limits.line_bytes {
            file.at.line = line + lines_down;
            return file.refuse_long_line(cx);
        }
        self.direction.observe(record.stamp);
        let place = self.place_of(stream, file.path(), cx.output);
        self.held_bytes += self.parts[place].hold(record, line + lines_down);
        if self.held_bytes >= BATCH_BYTES {
            self.emit_held(cx);
        }
    }

    fn place_of(&mut self, mut stream: Stream, path: &str, output: &mut Output) -> usize {
        if self.parts.len() >= MAX_STREAMS && !self.places.contains_key(&stream) {
            if !std::mem::replace(&mut self.has_reported_streams, true) {
                let message = format!(
                    "it has over {MAX_STREAMS} streams, and the others were read without their labels; \
                     export fewer at a time"
                );
                output.problem(Problem::new(ProblemKind::Limit, path, message));
            }
            stream = Stream::default();
        }
        *self.places.entry(stream).or_insert_with_key(|stream| {
            // A reply may have all its streams in one line, so lines cannot number them.
            let number = self.parts.len() as u64 + 1;
            self.parts
                .push(Part::new(output.open_source(path.into()), number, stream));
            self.parts.len() - 1
        })
    }

    fn emit_held(&mut self, cx: &mut Context<'_>) {
        if std::mem::take(&mut self.held_bytes) > 0 {
            for part in &mut self.parts {
                part.emit_held(self.direction, cx);
            }
        }
    }

    /// The file has ended for good.
    pub(super) fn finish(&mut self, path: &str, output: &mut Output) {
        if self.reader.is_unclosed() {
            self.report_damage("it is cut short", path, output);
        }
    }

    fn report_damage(&mut self, how: &str, path: &str, output: &mut Output) {
        if !std::mem::replace(&mut self.has_reported_damage, true) {
            let message =
                format!("it is an export of logs, but {how}; its whole records were analyzed");
            output.problem(Problem::new(ProblemKind::Damaged, path, message));
        }
    }
}
