//! A document's text, as it is quoted and as it is parsed.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memmem, memrchr};

use crate::parse::bytes::{lossy, margin_length};

/// How much other text may share a line with a value for the whole line to be quoted, on either side.
const MAX_CONTEXT_BYTES: usize = 300;

/// Each line's offset, and its bytes with the line end.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let unterminated = text
        .last()
        .filter(|&&last| last != b'\n')
        .map(|_| text.len());
    let mut start = 0;
    memchr_iter(b'\n', text)
        .map(|newline| newline + 1)
        .chain(unterminated)
        .map(move |end| {
            let line = (start, &text[start..end]);
            start = end;
            line
        })
}

/// Web pages and mail programs put it in place of the spaces that indent YAML.
pub(super) const NO_BREAK_SPACE: &str = "\u{a0}";

/// Valid UTF-8 with `\n` line ends, indented with spaces.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut text = lossy(bytes);
    if memchr(b'\r', bytes).is_some() {
        text = text.replace("\r\n", "\n").into();
    }
    let is_syntax = |at: usize| matches!(bytes[..at], [.., b'\n' | b':'] | [.., b'\n', b' ']);
    if memmem::find_iter(bytes, NO_BREAK_SPACE).any(is_syntax)
        && !text.trim_start().starts_with(['{', '['])
    {
        text = text.replace(NO_BREAK_SPACE, " ").into();
    }
    text
}

pub(super) struct Text<'a> {
    /// As in the file.
    pub(super) quotable: &'a str,
    /// The same, with spaces in place of Markdown quoting, so that offsets hold for both.
    pub(super) parsable: Cow<'a, str>,
    /// The offset last asked about, and the number of lines before it.
    cursor: Cell<(usize, usize)>,
}

impl<'a> Text<'a> {
    pub(super) fn new(quotable: &'a str) -> Self {
        let margin = &quotable[..margin_length(quotable.as_bytes())];
        let mut parsable = Cow::Borrowed(quotable);
        if margin.contains(['>', '\t']) {
            let blanked = quotable.split_inclusive('\n').flat_map(|line| {
                let length = margin_length(line.as_bytes()).min(margin.len());
                std::iter::repeat_n(" ", length).chain([&line[length..]])
            });
            parsable = blanked.collect::<String>().into();
        }
        Self {
            quotable,
            parsable,
            cursor: Cell::default(),
        }
    }

    /// The line that holds `offset`, from 0. Cheap near the offset last asked about.
    pub(super) fn line_at(&self, offset: usize) -> usize {
        let (known, line) = self.cursor.get();
        let between = memchr_iter(
            b'\n',
            &self.quotable.as_bytes()[known.min(offset)..known.max(offset)],
        )
        .count();
        let line = if offset < known {
            line - between
        } else {
            line + between
        };
        self.cursor.set((offset, line));
        line
    }

    /// The lines that hold `place`, or only `place` where they hold much else.
    pub(super) fn lines_around(&self, place: &Range<usize>) -> Range<usize> {
        let bytes = self.quotable.as_bytes();
        let (floor, ceiling) = (
            place.start.saturating_sub(MAX_CONTEXT_BYTES),
            place.end + MAX_CONTEXT_BYTES,
        );
        let start = memrchr(b'\n', &bytes[floor..place.start]).map(|at| floor + at + 1);
        let end =
            memchr(b'\n', &bytes[place.end..ceiling.min(bytes.len())]).map(|at| place.end + at);
        match (
            start.or((floor == 0).then_some(0)),
            end.or((ceiling >= bytes.len()).then_some(bytes.len())),
        ) {
            (Some(start), Some(end)) => start..end,
            _ => place.clone(),
        }
    }
}
