//! Undoes what terminals, editors and bug trackers do to a line.

use std::borrow::Cow;

use memchr::{memchr, memchr3};

use crate::parse::bytes::lossy;
use crate::parse::{Event, Span};

pub(crate) const ESC: u8 = 0x1b;
/// The two bytes of a no-break space.
const NO_BREAK_START: u8 = 0xc2;
pub(super) const NO_BREAK_END: u8 = 0xa0;
const BELL: u8 = 7;
/// Begins each value of a JSON text sequence, as `journalctl -o json-seq` writes it.
const RECORD_SEPARATOR: u8 = 0x1e;
const BOM: &[u8] = "\u{feff}".as_bytes();
/// What ESC becomes when it is pasted or shown by a pager.
const ESC_STAND_INS: [&str; 6] = ["", "^[", "ESC", "#033", "\u{241b}", "\u{fffd}"];
/// `#011` is how rsyslog writes a tab.
const WIDE_BLANKS: [&str; 3] = ["\u{a0}", "\u{feff}", "#011"];

/// The first line without its line end, and its length with it.
pub(super) fn first_line(bytes: &[u8]) -> (&[u8], usize) {
    let newline = memchr(b'\n', bytes);
    (
        without_ends(&bytes[..newline.unwrap_or(bytes.len())]),
        newline.map_or(bytes.len(), |at| at + 1),
    )
}

fn without_ends(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r'] = line {
        line = rest;
    }
    line.strip_prefix(BOM).unwrap_or(line)
}

/// [`first_line`], made [`visible`].
#[inline]
pub(crate) fn visible_line(bytes: &[u8]) -> (Cow<'_, [u8]>, usize) {
    let (line, len) = first_line(bytes);
    match visible(line) {
        // A colour code may have hidden a BOM or a carriage return.
        Cow::Owned(line) => (Cow::Owned(without_ends(&line).to_vec()), len),
        unchanged => (unchanged, len),
    }
}

/// Appends the first line of `bytes` as clean text, and returns its length in `bytes`.
pub(super) fn push_line(bytes: &[u8], out: &mut String) -> usize {
    let (line, len) = visible_line(bytes);
    out.push_str(&lossy(&line));
    len
}

/// Appends bytes, which may hold newlines, as a piece of clean text.
pub(super) fn push_piece(event: &mut Event, bytes: &[u8]) -> Span {
    let start = event.push("").range().start;
    event.buffer.push_str(&lossy(&visible(bytes)));
    Span::new(start, event.buffer.len())
}

/// Drops NULs and terminal escape sequences, and turns the no-break spaces of web pages into spaces.
#[inline]
pub(crate) fn visible(mut bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut kept = Vec::new();
    let whole = bytes.len();
    while let Some(at) = memchr3(ESC, 0, NO_BREAK_END, bytes) {
        kept.extend_from_slice(&bytes[..at]);
        let byte = bytes[at];
        bytes = &bytes[at + 1..];
        match (byte, kept.last_mut()) {
            (ESC, _) => bytes = &bytes[sequence_len(bytes)..],
            (NO_BREAK_END, Some(start @ &mut NO_BREAK_START)) => *start = b' ',
            (NO_BREAK_END, _) => kept.push(byte),
            _ => {}
        }
    }
    if bytes.len() == whole {
        return Cow::Borrowed(bytes);
    }
    kept.extend_from_slice(bytes);
    Cow::Owned(kept)
}

/// The length of the escape sequence that follows an ESC (ECMA-48).
pub(crate) fn sequence_len(bytes: &[u8]) -> usize {
    let run = |from: usize, lowest: u8, highest: u8, finals: u8| {
        let end = from
            + bytes[from..]
                .iter()
                .take_while(|byte| (lowest..=highest).contains(byte))
                .count();
        end + usize::from(
            bytes
                .get(end)
                .is_some_and(|byte| (finals..=b'~').contains(byte)),
        )
    };
    match bytes.first() {
        Some(b'[') => run(1, b' ', b'?', b'@'),
        // A title or link ends at BEL, or at `ESC \`, which is a sequence of its own. Text is kept if it never ends.
        Some(b']') => match memchr3(BELL, ESC, b'\n', bytes).map(|end| (end, bytes[end])) {
            Some((end, BELL)) => end + 1,
            Some((end, ESC)) => end,
            _ => 1,
        },
        Some(b'(' | b')') => run(1, b'(', b')', b'0'),
        Some(b'7' | b'8' | b'=' | b'>' | b'M' | b'\\' | b'c') => 1,
        _ => 0,
    }
}

/// The length of a colour code that lost its ESC, such as `[0m`.
fn remnant_len(bytes: &[u8]) -> Option<usize> {
    ESC_STAND_INS.iter().find_map(|stand_in| {
        let code = bytes
            .strip_prefix(stand_in.as_bytes())?
            .strip_prefix(b"[")?;
        let digits = code
            .iter()
            .take(16)
            .take_while(|byte| byte.is_ascii_digit() || **byte == b';')
            .count();
        // Not the start of `[5m0s]` or `[10ms]`.
        let duration = matches!(
            code.get(digits + 1..),
            Some([b']', ..] | [b's', b']', ..] | [b'0', b's', ..])
        );
        (digits > 0 && code.get(digits) == Some(&b'm') && !duration)
            .then_some(stand_in.len() + digits + 2)
    })
}

pub(super) fn skip_remnants(mut text: &str) -> &str {
    while let Some(len) = remnant_len(text.as_bytes()) {
        text = &text[len..];
    }
    text
}

/// The length of the indentation and colour remnants that begin `bytes`, and of Markdown quoting if `quoting`.
#[inline]
pub(crate) fn margin(bytes: &[u8], quoting: bool) -> usize {
    let mut at = 0;
    loop {
        let rest = &bytes[at..];
        let len = match rest {
            [b' ' | b'\t' | b'\r' | b'\n' | RECORD_SEPARATOR, ..] => Some(1),
            [b'>', ..] if quoting => Some(1),
            [b'[' | b'^' | b'#' | 0x80.., ..] | [b'E', b'S', ..] => {
                remnant_len(rest).or_else(|| {
                    WIDE_BLANKS
                        .iter()
                        .find(|blank| rest.starts_with(blank.as_bytes()))
                        .map(|blank| blank.len())
                })
            }
            _ => None,
        };
        let Some(len) = len else { return at };
        at += len;
    }
}
