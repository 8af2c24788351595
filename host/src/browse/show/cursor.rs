//! Moves down one file, and gives masked lines by their numbers.
//!
//! What makes a line a secret may stand far from it, so lines are masked with the text on either side in view.

use std::io::{self, Read};
use std::sync::LazyLock;

use memchr::{memchr, memchr_iter};
use regex::bytes::Regex;

use crate::browse::words::printable_text;
use crate::limits::size;
use crate::mask;
use crate::parse::line;

const CHUNK_BYTES: usize = 64 << 10;
/// Enough for a private key with a log's header before each of its lines.
const NEAR: usize = 2 * mask::Windows::OVERLAP;
/// A Secret's `kind` follows its data, which may be 1 MiB before it is encoded.
const FAR: usize = 2 << 20;

static DATA_KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)\b(data|stringData)\\?"?:"#).expect("the pattern is a constant")
});

pub(super) struct Cursor<'a> {
    reader: &'a mut dyn Read,
    longest_line: usize,
    buffer: Vec<u8>,
    /// A place in `buffer`, and the number of the line that holds it.
    at: usize,
    line: u64,
    is_at_end: bool,
    /// Why the file ended too soon.
    failure: Option<io::Error>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(reader: &'a mut dyn Read, longest_line: usize) -> Self {
        Self {
            reader,
            longest_line,
            buffer: Vec::new(),
            at: 0,
            line: 1,
            is_at_end: false,
            failure: None,
        }
    }

    /// Those of the lines from `first` to `last` that the file has. `first` may not go down from call to call.
    pub(super) fn lines(&mut self, first: u64, last: u64) -> Vec<String> {
        if !self.seek(first) {
            return Vec::new();
        }
        let mut end = self.at;
        let mut count = 0;
        while count <= last - first
            && let Some(next) = self.end_of_line(end, first + count)
        {
            (end, count) = (next, count + 1);
        }
        let is_below_data = DATA_KEY.is_match(&self.buffer[self.at.saturating_sub(FAR)..end]);
        let reach = if is_below_data { FAR } else { NEAR };
        while self.buffer.len() < end + reach && self.fill() {}
        let start = self.at.saturating_sub(reach);
        let above = memchr_iter(b'\n', &self.buffer[start..self.at]).count();
        let in_view = &self.buffer[start..self.buffer.len().min(end + reach)];
        masked_lines(in_view, above, count as usize)
    }

    /// How many lines the file has. This reads on to its end.
    pub(super) fn count_lines(&mut self) -> u64 {
        self.seek(u64::MAX);
        self.line - u64::from(self.buffer.last().is_none_or(|last| *last == b'\n'))
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Moves to the start of a line. False if the file ends before it.
    fn seek(&mut self, line: u64) -> bool {
        while self.line < line {
            let rest = &self.buffer[self.at..];
            let newlines = memchr_iter(b'\n', rest).count() as u64;
            if newlines >= line - self.line {
                let last = memchr_iter(b'\n', rest).nth((line - self.line - 1) as usize);
                (self.at, self.line) = (self.at + last.unwrap_or_default() + 1, line);
                break;
            }
            (self.at, self.line) = (self.buffer.len(), self.line + newlines);
            self.forget_far_text();
            if !self.fill() {
                return false;
            }
        }
        self.forget_far_text();
        true
    }

    fn forget_far_text(&mut self) {
        if self.at > 4 * FAR {
            self.buffer.drain(..self.at - FAR);
            self.at = FAR;
        }
    }

    /// Where the line that begins at `start` ends, if there is one that is not too long.
    fn end_of_line(&mut self, start: usize, number: u64) -> Option<usize> {
        let mut searched = start;
        loop {
            if let Some(newline) = memchr(b'\n', &self.buffer[searched..]) {
                return Some(searched + newline + 1);
            }
            searched = self.buffer.len();
            if searched - start > self.longest_line {
                let limit = size(self.longest_line);
                let refusal =
                    format!("line {number} is longer than {limit}; raise --max-line to read it");
                self.failure = Some(io::Error::new(io::ErrorKind::FileTooLarge, refusal));
                return None;
            }
            if !self.fill() {
                return (searched > start).then_some(searched);
            }
        }
    }

    /// Reads more. False if there is none.
    fn fill(&mut self) -> bool {
        let before = self.buffer.len();
        if !self.is_at_end {
            let mut chunk = (&mut *self.reader).take(CHUNK_BYTES as u64);
            let outcome = chunk.read_to_end(&mut self.buffer);
            self.is_at_end = !matches!(outcome, Ok(CHUNK_BYTES));
            self.failure = outcome.err().or(self.failure.take());
        }
        self.buffer.len() > before
    }
}

/// `count` lines of `text`, after the first `skipped`.
fn masked_lines(text: &[u8], skipped: usize, count: usize) -> Vec<String> {
    let mut clean = String::with_capacity(text.len());
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        clean.push_str(&String::from_utf8_lossy(&line::visible_line(line).0));
        clean.push('\n');
    }
    let masked = mask::text(&clean);
    // Some secrets are only known by their looks, in a line that stands alone.
    (masked.lines().skip(skipped).take(count))
        .map(|line| printable_text(&mask::text(line)))
        .collect()
}
