//! Quoted strings and bracketed values, as JSON and Go write them. All of it accepts text that was cut short.

use std::borrow::Cow;

use memchr::memchr;

use super::clean;
use crate::parse::{Event, Span};
pub(super) use crate::quotes::string_end;

/// Just past the bracket that closes the one at `at`.
pub(super) fn nested_end(bytes: &[u8], mut at: usize) -> usize {
    let mut depth = 0_usize;
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' => at = string_end(bytes, at + 1).0,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth <= 1 => return at + 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    bytes.len()
}

/// The decoded string whose opening quote is at `at` in the buffer, and where it ends, at `limit` at the latest.
#[inline]
pub(super) fn string(event: &mut Event, at: usize, limit: usize) -> (Span, usize) {
    let (end, escaped) = string_end(&event.buffer.as_bytes()[..limit], at + 1);
    let body = Span::new(at + 1, end);
    (
        if escaped { unescape(event, body) } else { body },
        limit.min(end + 1),
    )
}

/// Appends `body` with its escapes decoded.
pub(super) fn unescape(event: &mut Event, body: Span) -> Span {
    let start = event.push("").range().start;
    let buffer = &mut event.buffer;
    let mut rest = body.range();
    let mut controls = false;
    while let Some(plain) = memchr(b'\\', &buffer.as_bytes()[rest.clone()]) {
        buffer.extend_from_within(rest.start..rest.start + plain);
        rest.start += plain;
        let (decoded, len) = escape(&buffer.as_bytes()[rest.clone()]).unwrap_or(('\\', 1));
        controls |= decoded == char::from(clean::ESC) || decoded == '\0';
        buffer.push(decoded);
        rest.start += len;
    }
    buffer.extend_from_within(rest);
    if controls {
        let piece = buffer.split_off(start);
        buffer.pop();
        return clean::push_piece(event, piece.as_bytes());
    }
    Span::new(start, buffer.len())
}

/// The text of a string, given what stands between its quotes.
pub(crate) fn unescaped(mut body: &str) -> Cow<'_, str> {
    let mut text = String::new();
    while let Some(plain) = memchr(b'\\', body.as_bytes()) {
        let (decoded, len) = escape(&body.as_bytes()[plain..]).unwrap_or(('\\', 1));
        text.reserve(body.len());
        text.push_str(&body[..plain]);
        text.push(decoded);
        body = &body[plain + len..];
    }
    if text.is_empty() {
        body.into()
    } else {
        (text + body).into()
    }
}

/// Go's `\x..` stays as it is: it stands for a byte that is not text.
fn escape(bytes: &[u8]) -> Option<(char, usize)> {
    let decoded = match bytes.get(1)? {
        same @ (b'"' | b'\\' | b'/') => char::from(*same),
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'u' => {
            let first = code_unit(bytes)?;
            let decoded =
                char::decode_utf16([first, code_unit(&bytes[6..]).unwrap_or(0)]).next()?;
            let decoded = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((decoded, 6 * decoded.len_utf16()));
        }
        _ => return None,
    };
    Some((decoded, 2))
}

fn code_unit(bytes: &[u8]) -> Option<u16> {
    let hex = bytes.strip_prefix(b"\\u")?.get(..4)?;
    hex.iter().try_fold(0, |sum, digit| {
        Some(sum << 4 | char::from(*digit).to_digit(16)? as u16)
    })
}
