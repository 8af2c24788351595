//! What all readers do to raw bytes first.

use std::borrow::Cow;

/// The strict check is several times faster than the lossy conversion, and nearly all text passes it.
#[inline]
pub(super) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// The length of a line's indentation and Markdown quoting.
pub(super) fn margin_length(line: &[u8]) -> usize {
    line.iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t' | b'>'))
        .count()
}

/// A line's text, without its margin and line end.
pub(super) fn content(line: &[u8]) -> &[u8] {
    line[margin_length(line)..].trim_ascii_end()
}
