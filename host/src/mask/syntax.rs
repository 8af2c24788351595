//! Steps through text whose syntax is unknown, and which may be escaped any number of times.

use super::{Span, retyped};
use crate::quotes::string_end;

/// A line that begins further back than this is no line of a document, and no log prefix is so long.
const LONGEST_MARGIN: usize = 4096;

/// The byte at `index`, or a line end outside the text.
pub(super) fn at(text: &[u8], index: usize) -> u8 {
    text.get(index).copied().unwrap_or(b'\n')
}

/// The byte before `index`, or a line end at the start.
pub(super) fn before(text: &[u8], index: usize) -> u8 {
    at(text, index.wrapping_sub(1))
}

/// At most `limit` bytes from `start` on.
pub(super) fn window(text: &[u8], start: usize, limit: usize) -> &[u8] {
    &text[start.min(text.len())..text.len().min(start + limit)]
}

pub(super) fn skip(text: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    from + text
        .get(from..)
        .unwrap_or_default()
        .iter()
        .take_while(|byte| wanted(**byte))
        .count()
}

pub(super) fn skip_back(
    text: &[u8],
    from: usize,
    limit: usize,
    wanted: impl Fn(u8) -> bool,
) -> usize {
    from - text[..from]
        .iter()
        .rev()
        .take(limit)
        .take_while(|byte| wanted(**byte))
        .count()
}

pub(super) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

pub(super) fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub(super) fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

pub(super) fn is_url_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

pub(super) fn starts_with(text: &[u8], prefix: &str) -> bool {
    text.get(..prefix.len())
        .is_some_and(|head| head.eq_ignore_ascii_case(prefix.as_bytes()))
}

pub(super) fn ends_with(text: &[u8], suffix: &str) -> bool {
    let start = text.len().checked_sub(suffix.len());
    start.is_some_and(|start| starts_with(&text[start..], suffix))
}

/// Whether `word` is among the space-separated `words`, in any case.
pub(super) fn is_one_of(word: &[u8], words: &str) -> bool {
    words
        .as_bytes()
        .split(|byte| *byte == b' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether `word` ends the name of a file of evidence.
pub(super) fn is_extension(word: &[u8]) -> bool {
    is_one_of(
        word,
        "log txt json jsonl yaml yml prom tar tgz zip gz xz zst",
    )
}

/// Whether a word begins at `index`. The letters of an escape such as `\n` or `%22` do not count as one.
pub(super) fn starts_word(text: &[u8], index: usize) -> bool {
    !before(text, index).is_ascii_alphanumeric()
        || matches!(
            text[..index],
            [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] | [.., b'\\', b'u', _, _, _, _]
        )
}

/// Where the line of `index` begins, if that is near.
pub(super) fn line_start(text: &[u8], index: usize) -> Option<usize> {
    let from = index.saturating_sub(LONGEST_MARGIN);
    match memchr::memrchr(b'\n', &text[from..index]) {
        Some(end) => Some(from + end + 1),
        None => (from == 0).then_some(0),
    }
}

/// Where the line of `index` begins, or as far back on it as a command reaches.
pub(super) fn line_before(text: &[u8], index: usize) -> usize {
    line_start(text, index).unwrap_or_else(|| index - LONGEST_MARGIN)
}

pub(super) fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr(b'\n', &text[from..]).map_or(text.len(), |length| from + length)
}

/// The length of the line break at `index`, plain or escaped.
pub(super) fn line_break(text: &[u8], index: usize) -> Option<usize> {
    let slashes = skip(window(text, index, 16), 0, |byte| byte == b'\\');
    match (slashes, text.get(index + slashes)?) {
        (0, b'\n' | b'\r') | (1.., b'n' | b'r') => Some(slashes + 1),
        _ => None,
    }
}

pub(super) fn ends_line(text: &[u8], index: usize) -> bool {
    index >= text.len() || line_break(text, index).is_some()
}

/// Passes blanks and line breaks.
pub(super) fn skip_space(text: &[u8], mut index: usize) -> usize {
    loop {
        index = skip(text, index, is_blank);
        match line_break(text, index) {
            Some(length) => index += length,
            None => return index,
        }
    }
}

/// The length of the quote at `index`, with the backslashes that escape it, or 0.
pub(super) fn quote_length(text: &[u8], index: usize) -> usize {
    let slashes = skip(window(text, index, 31), 0, |byte| byte == b'\\');
    if matches!(at(text, index + slashes), b'"' | b'\'') {
        slashes + 1
    } else {
        0
    }
}

/// Whether the quote at `index` reads as the end of a string, as the second in `msg="no password:" user="x"` does.
pub(super) fn closes_string(text: &[u8], index: usize) -> bool {
    let after = index + quote_length(text, index);
    let next = at(text, after);
    next.is_ascii_whitespace()
        || (b",:)]}".contains(&next) && !at(text, after + 1).is_ascii_alphanumeric())
}

/// The inside of the string that opens at `open`, if it closes.
///
/// A quote in a string in a string has 1, 3, 7... backslashes, and one of a lower level closes it too.
pub(super) fn quoted(text: &[u8], open: usize) -> Option<Span> {
    let length = quote_length(text, open);
    let start = open + length;
    let (quote, level) = (text[start - 1], (length - 1).trailing_ones());
    if quote == b'"' && level == 0 {
        let (end, _) = string_end(text, start);
        return (end < text.len()).then_some(start..end);
    }
    let mut from = start;
    loop {
        let close = from + memchr::memchr(quote, text.get(from..)?)?;
        let slashes = close - skip_back(text, close, close - start, |byte| byte == b'\\');
        if quote == b'\'' && at(text, close + 1) == b'\'' && close > start {
            from = close + 2;
        } else if slashes.trailing_ones() <= level {
            return Some(start..close + 1 - (1 << slashes.trailing_ones()));
        } else {
            from = close + 1;
        }
    }
}

/// Where the unquoted value that begins at `start` ends. Punctuation belongs to it unless another field follows.
pub(super) fn word_end(text: &[u8], start: usize) -> usize {
    let mut end = start;
    while let Some(&byte) = text.get(end) {
        let quote = retyped::quote_length(text, end).unwrap_or_else(|| quote_length(text, end));
        let stops = match byte {
            _ if quote > 0 => !at(text, end + quote).is_ascii_alphanumeric(),
            b'\\' => line_break(text, end).is_some() || text[end..].starts_with(b"\\u0026"),
            b'&' | b';' | b',' => {
                let next = window(text, end + 1, 40);
                let name = skip(next, 0, is_name);
                quote_length(next, 0) > 0 || (name > 0 && matches!(at(next, name), b'=' | b':'))
            }
            b'<' => at(text, end + 1) == b'/',
            _ => byte <= b' ' || byte == b'`',
        };
        if stops {
            break;
        }
        end += if byte == b'\\' && at(text, end + 1) == b'\\' {
            2
        } else {
            quote.max(1)
        };
    }
    skip_back(text, end, end - start, |byte| b",;)]}".contains(&byte))
}

/// The end of the lines after `from`, a line end, that are indented beyond `column`.
pub(super) fn block_end(text: &[u8], from: usize, column: usize) -> usize {
    let (mut end, mut next) = (from, from + 1);
    while next < text.len() {
        let content = skip(text, next, is_blank);
        let stop = line_end(text, content);
        if !text[content..stop].trim_ascii().is_empty() {
            if content - next <= column {
                break;
            }
            end = stop;
        }
        next = stop + 1;
    }
    end
}

/// Whether this is all of a YAML block scalar's header, such as `|-`.
pub(super) fn is_block_header(value: &[u8]) -> bool {
    matches!(value.trim_ascii(), [b'|' | b'>', rest @ ..] if rest.len() <= 2 && rest.iter().all(|b| b"+-123456789".contains(b)))
}
