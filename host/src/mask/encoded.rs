//! Looks for secrets under an encoding: backslash escapes, percent-encoding, base64 and gzip.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD_INDIFFERENT};

use super::decoded::Decoded;
use super::find::{self, MAX_DEPTH};
use super::syntax::{
    at, ends_line, is_base64, is_url_base64, quoted, skip, skip_back, skip_space, starts_word,
    window,
};
use super::{Span, judge};

const DATA_URL: &str = ";base64,";

/// How base64 begins when it may hold a secret: in a data URL, or as `{"`, `{` and a line end, `-----BEGIN`,
/// `apiVersion` or gzip.
pub(super) const BASE64_OPENINGS: &[&str] = &[
    DATA_URL,
    "eyJ",
    "eyAi",
    "ewo",
    "ew0K",
    "LS0tLS1CRUdJT",
    "YXBpVmVyc2lvb",
    "H4sI",
];

/// Gzip inside base64 is searched up to this multiple of its size.
const MAX_EXPANSION: u64 = 100;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    NO_PAD_INDIFFERENT.with_decode_allow_trailing_bits(true),
);

/// `span` with its backslash escapes undone.
pub(super) fn unescaped(text: &[u8], span: Span) -> Decoded {
    decode(text, span, b'\\', |rest| match rest {
        [_, b'n', ..] => Some((b'\n', 2)),
        [_, b'r', ..] => Some((b'\r', 2)),
        [_, b't', ..] => Some((b'\t', 2)),
        [_, b'u', b'0', b'0', high @ b'0'..=b'7', low, ..] => Some((hex_byte(*high, *low)?, 6)),
        [_, byte @ (b'"' | b'\\' | b'/' | b' '), ..] => Some((*byte, 2)),
        _ => None,
    })
}

pub(super) fn percent_decoded(text: &[u8], span: Span) -> Decoded {
    decode(text, span, b'%', percent_escape)
}

/// `escape` reads one escape that begins with `mark`, and gives its byte and length.
fn decode(text: &[u8], span: Span, mark: u8, escape: fn(&[u8]) -> Option<(u8, usize)>) -> Decoded {
    let escapes = memchr::memchr_iter(mark, &text[span.clone()]).filter_map(|offset| {
        let start = span.start + offset;
        let (byte, length) = escape(&text[start..span.end])?;
        Some((start..start + length, [byte]))
    });
    Decoded::new(text, span.clone(), escapes)
}

fn hex_byte(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

fn percent_escape(rest: &[u8]) -> Option<(u8, usize)> {
    let [b'%', high, low, ..] = rest else {
        return None;
    };
    Some((hex_byte(*high, *low)?, 3))
}

/// Searches each double-quoted string that has escapes, since it may be a whole document.
pub(super) fn in_strings(text: &[u8], depth: usize, found: &mut Vec<Span>) {
    if memchr::memchr(b'\\', text).is_none() {
        return;
    }
    let mut from = 0;
    while let Some(distance) = text.get(from..).and_then(|rest| memchr::memchr(b'"', rest)) {
        let open = from + distance;
        let inside = quoted(text, open).unwrap_or(open + 1..text.len());
        from = inside.end + 1;
        if text[inside.clone()].contains(&b'\\') {
            unescaped(text, inside).search(depth, found);
        }
    }
}

/// Searches each word that has percent escapes: a data URL, or a URL's query.
pub(super) fn in_percent_runs(text: &[u8], depth: usize, found: &mut Vec<Span>) {
    let is_inside = |byte: u8| byte > b' ' && !b"\"\\".contains(&byte);
    let mut searched = 0;
    for sign in memchr::memchr_iter(b'%', text) {
        if sign < searched || percent_escape(&text[sign..]).is_none() {
            continue;
        }
        let mut start = skip_back(text, sign, sign - searched, is_inside);
        searched = skip(text, sign, is_inside);
        // The first line of a data URL's file begins after the comma.
        if text[start..].starts_with(b"data:") {
            start += memchr::memchr(b',', &text[start..sign]).map_or(0, |comma| comma + 1);
        }
        let end = skip_back(text, searched, searched - sign, |byte| byte == b'\'');
        percent_decoded(text, start..end).search(depth, found);
    }
}

/// The base64 that `hit` opens, with the lines that it is wrapped onto.
pub(super) fn base64_run(text: &[u8], hit: Span) -> Option<Span> {
    let opening = &text[hit.clone()];
    let start = if opening.eq_ignore_ascii_case(DATA_URL.as_bytes()) {
        hit.end
    } else if BASE64_OPENINGS
        .iter()
        .any(|known| known.as_bytes() == opening)
        && starts_word(text, hit.start)
    {
        hit.start
    } else {
        return None;
    };
    Some(wrapped_run(text, start))
}

fn wrapped_run(text: &[u8], start: usize) -> Span {
    let alphabet = |byte| is_base64(byte) || is_url_base64(byte);
    let mut end = skip(text, start, alphabet);
    while end - start >= 16 && text[end - 1] != b'=' {
        // In a double-quoted YAML string, a backslash joins two lines.
        let line_end = end + usize::from(window(text, end, 2) == b"\\\n");
        if !matches!(text.get(line_end), Some(b'\n' | b'\r')) {
            break;
        }
        let next = skip_space(text, line_end);
        let stop = skip(text, next, is_base64);
        if stop == next || !(ends_line(text, stop) || b"\"'\\".contains(&at(text, stop))) {
            break;
        }
        end = stop;
    }
    start..end
}

/// Adds the base64 that has no telling start, but decodes to text that holds a secret or is one.
pub(super) fn in_base64_text(text: &[u8], depth: usize, found: &mut Vec<Span>) {
    /// The base64 of twelve bytes. Each run that is as long holds one of the places that are looked at.
    const LEAST_LENGTH: usize = 16;
    let is_digit = |byte| is_base64(byte) && byte != b'=';
    let mut index = LEAST_LENGTH - 1;
    while index < text.len() {
        let start = skip_back(text, index + 1, LEAST_LENGTH, is_digit);
        let mut end = skip(text, index, is_digit);
        if start <= index && begins_text(text[start..end].first_chunk::<LEAST_LENGTH>()) {
            let run = wrapped_run(text, start);
            end = run.end;
            let is_secret =
                decode_base64(&text[run.clone()]).is_some_and(|plain| is_credential(&plain));
            found.extend(if is_secret {
                Some(run)
            } else {
                base64_secret(text, run, depth)
            });
        }
        index = end + LEAST_LENGTH;
    }
}

fn begins_text(digits: Option<&[u8; 16]>) -> bool {
    let mut plain = [0; 12];
    digits.is_some_and(|digits| BASE64.decode_slice(digits, &mut plain).is_ok())
        && plain
            .iter()
            .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

/// Whether decoded text is a generated word, or `user:password`.
fn is_credential(plain: &[u8]) -> bool {
    let plain = plain.trim_ascii_end();
    judge::is_generated(plain)
        || judge::password_start(plain)
            .is_some_and(|start| judge::is_password_like(&plain[start..]))
}

/// Whether this is the base64 of one word, as most values of a Secret are.
pub(super) fn is_encoded_word(value: &[u8]) -> bool {
    const LEAST_LENGTH: usize = 8;
    let has = |class: fn(&u8) -> bool| value.iter().any(class);
    value.len() >= LEAST_LENGTH
        && value.len().is_multiple_of(4)
        && value.iter().all(|byte| is_base64(*byte))
        && has(u8::is_ascii_uppercase)
        && (has(u8::is_ascii_digit) || value.ends_with(b"=") || judge::looks_random(value))
        && decode_base64(value)
            .is_some_and(|plain| plain.trim_ascii_end().iter().all(u8::is_ascii_graphic))
}

/// All of `run` if it is a JSON Web Token or holds a secret: base64 cannot be masked in part.
pub(super) fn base64_secret(text: &[u8], run: Span, depth: usize) -> Option<Span> {
    if text[run.clone()].starts_with(b"eyJ") && run.len() >= 8 && at(text, run.end) == b'.' {
        let end = skip(text, run.end, |byte| {
            is_url_base64(byte) || byte == b'.' || byte == b'='
        });
        let end = skip_back(text, end, end - run.end, |byte| byte == b'.');
        if end - run.end >= 4 {
            return Some(run.start..end);
        }
    }
    if depth >= MAX_DEPTH {
        return None;
    }
    let mut plain = decode_base64(&text[run.clone()])?;
    let mut depth = depth + 1;
    // Archives in archives are not opened, or their expansion would multiply.
    if plain.starts_with(&[0x1f, 0x8b]) && depth < MAX_DEPTH - 1 {
        let mut expanded = Vec::new();
        let mut reader =
            flate2::read::GzDecoder::new(&plain[..]).take(plain.len() as u64 * MAX_EXPANSION);
        // Of a damaged stream, the part that could be read is searched.
        let _ = reader.read_to_end(&mut expanded);
        (plain, depth) = (expanded, MAX_DEPTH - 2);
    }
    (!find::secrets(&plain, depth).is_empty()).then_some(run)
}

/// Decodes either alphabet, wrapped or not, and also when it was cut short.
pub(super) fn decode_base64(encoded: &[u8]) -> Option<Vec<u8>> {
    let mut digits: Vec<u8> = (encoded.iter())
        .take_while(|byte| **byte != b'=')
        .filter(|byte| !byte.is_ascii_whitespace() && **byte != b'\\')
        .map(|byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            other => *other,
        })
        .collect();
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    BASE64.decode(digits).ok()
}
