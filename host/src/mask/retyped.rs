//! Undoes what a page, a spreadsheet, an editor or a terminal did to the punctuation around a secret.

use super::Span;
use super::decoded::{Decoded, Parts};
use super::syntax::{at, skip, starts_with, window};

/// What stands for other text.
const STAND_INS: &[(&str, &str)] = &[
    // HTML and XML
    ("&quot;", "\""),
    ("&apos;", "'"),
    ("&amp;", "&"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&nbsp;", " "),
    ("<br>", "\n"),
    ("<br/>", "\n"),
    ("</span>", ""),
    // Word processors and bug trackers
    ("“", "\""),
    ("”", "\""),
    ("„", "\""),
    ("‘", "'"),
    ("’", "'"),
    ("–", "-"),
    ("—", "--"),
    ("\u{a0}", " "),
    // The URL of `kubectl exec`, which has a parameter for each argument
    ("&command=", " "),
    // nginx, .NET and rsyslog
    ("\\x22", "\""),
    ("\\x27", "'"),
    ("\\u0022", "\""),
    ("\\u0027", "'"),
    ("#011", "\t"),
    ("#012", "\n"),
];

const NUMBERED_ENTITY: &str = "&#";
const COLOUR: &str = "\x1b[";
const SPAN_TAG: &str = "<span";

/// A quote in a field of CSV, or in a single-quoted string of YAML or SQL, is written twice.
const DOUBLED_QUOTES: [&str; 2] = ["\"\"", "''"];

/// No tag or code that is dropped is longer.
const LONGEST_MARKUP: usize = 128;

/// How far to either side of an escape the text is searched again.
const REACH: usize = 512;

pub(super) fn triggers() -> impl Iterator<Item = &'static str> {
    (STAND_INS.iter().map(|(stand_in, _)| *stand_in))
        .chain([NUMBERED_ENTITY, COLOUR, SPAN_TAG])
        .chain(DOUBLED_QUOTES)
}

/// Searches the text as it was before it was retyped. `hits` are the places of [`triggers`], in order.
pub(super) fn search(text: &[u8], hits: &[Span], depth: usize, found: &mut Vec<Span>) {
    let is_on_one_line = |a: &Span, b: &Span| !text[a.start.min(b.start)..b.start].contains(&b'\n');
    let mut escapes = Vec::new();
    for line in hits.chunk_by(is_on_one_line) {
        // Elsewhere, two quotes are an empty string.
        let doubles_quotes = line.iter().any(|hit| opens_doubled(text, hit.start));
        escapes.extend(
            (line.iter())
                .filter(|hit| doubles_quotes || !is_doubled(text, hit.start))
                .filter_map(|hit| escape(text, hit.start)),
        );
    }
    let mut parts = Parts::default();
    for (escape, _) in &escapes {
        parts.add(text, escape.start, REACH);
    }
    let mut escapes = escapes.into_iter().peekable();
    for part in parts.0 {
        let inside = std::iter::from_fn(|| escapes.next_if(|(escape, _)| escape.end <= part.end));
        Decoded::new(text, part.clone(), inside).search(depth, found);
    }
}

/// Whether a stand-in for a quote begins at `index`, and its length.
pub(super) fn quote_length(text: &[u8], index: usize) -> Option<usize> {
    if !matches!(at(text, index), b'&' | b'\\' | 0x80..) {
        return None;
    }
    let (span, plain) = escape(text, index)?;
    matches!(plain[..], [b'"' | b'\'']).then_some(span.len())
}

fn is_doubled(text: &[u8], index: usize) -> bool {
    matches!(window(text, index, 2), b"\"\"" | b"''")
}

fn opens_doubled(text: &[u8], index: usize) -> bool {
    let next = at(text, index + 2);
    is_doubled(text, index) && !next.is_ascii_whitespace() && !b",;:)]}>/\"'\\".contains(&next)
}

/// The escape that begins at `start`, and what it stands for.
fn escape(text: &[u8], start: usize) -> Option<(Span, Vec<u8>)> {
    let rest = window(text, start, LONGEST_MARKUP);
    let (length, plain) = if is_doubled(text, start) {
        (2, vec![rest[0]])
    } else if starts_with(rest, NUMBERED_ENTITY) {
        let end = memchr::memchr(b';', rest)?;
        (end + 1, vec![entity(&rest[NUMBERED_ENTITY.len()..end])?])
    } else if starts_with(rest, COLOUR) {
        let end = skip(rest, COLOUR.len(), |byte| {
            byte.is_ascii_digit() || byte == b';'
        });
        (
            at(rest, end).is_ascii_alphabetic().then_some(end + 1)?,
            vec![],
        )
    } else if starts_with(rest, SPAN_TAG) {
        let end = skip(rest, SPAN_TAG.len(), |byte| !b"<>\n".contains(&byte));
        ((at(rest, end) == b'>').then_some(end + 1)?, vec![])
    } else {
        let (stand_in, plain) =
            (STAND_INS.iter()).find(|(stand_in, _)| starts_with(rest, stand_in))?;
        (stand_in.len(), plain.as_bytes().to_vec())
    };
    Some((start..start + length, plain))
}

/// The ASCII character of a number like `34` or `x22`.
fn entity(number: &[u8]) -> Option<u8> {
    let number = str::from_utf8(number).ok()?;
    match number.strip_prefix(['x', 'X']) {
        Some(hex) => u8::from_str_radix(hex, 16),
        None => number.parse(),
    }
    .ok()
    .filter(u8::is_ascii)
}
