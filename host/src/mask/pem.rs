//! Finds the body of a private key in PEM form.

use memchr::memmem;

use super::syntax::{at, before, is_base64, line_break, skip, skip_back, skip_space, window};
use super::{Span, judge};

pub(super) const TRIGGER: &str = "PRIVATE KEY";

const DASHES: &[u8] = b"-----";

/// Among other text, such as the prefix of each log line, shorter words are not taken for part of a key.
const LONG_WORD: usize = 20;

/// Where OpenSSL, OpenSSH and `base64` wrap their lines.
const LINE_WIDTHS: [usize; 3] = [64, 70, 76];

/// Adds the body that follows `hit`, if that is in a `BEGIN` line. Its lines may be escaped, quoted or prefixed.
pub(super) fn private_key(text: &[u8], hit: Span, found: &mut Vec<Span>) {
    let label = skip_back(text, hit.start, 24, |byte| {
        byte.is_ascii_alphanumeric() || byte == b' '
    });
    let Some(dashes) = memmem::find(window(text, hit.end, " BLOCK-----".len()), DASHES) else {
        return;
    };
    if !text[label..].starts_with(b"BEGIN") || before(text, label) != b'-' {
        return;
    }
    let start = hit.end + dashes + DASHES.len();
    let end = memmem::find(&text[start..], DASHES).map_or(text.len(), |length| start + length);
    let is_closed = text[end..].starts_with(b"-----END");
    let mut is_plain = true;
    let mut words = Vec::new();
    let mut index = skip_space(text, start);
    while index < end {
        let word = index..skip(text, index, is_base64);
        if word.is_empty() {
            if !is_closed && !words.is_empty() && !matches!(text[index], b'"' | b',' | b'\\') {
                break;
            }
            is_plain = false;
            index += if text[index] == b'\\' { 2 } else { 1 };
        } else {
            index = word.end;
            words.push(word);
        }
        index = skip_space(text, index);
    }
    let is_key = |word: &Span| {
        let is_padded = before(text, word.end) == b'=' && line_break(text, word.end).is_some();
        (is_closed && is_plain)
            || word.len() >= LONG_WORD
            || is_padded
            || at(text, word.end) == b'-' && word.end == end
    };
    found.extend(words.into_iter().filter(is_key));
}

/// Adds a line of a key that arrives alone, as a log record does, or as a string of a JSON record.
pub(super) fn stray_lines(text: &[u8], found: &mut Vec<Span>) {
    if let Some(word) = random_word_before(text, text.trim_ascii_end().len()) {
        let prefix = &text[..word.start];
        let is_full_line = LINE_WIDTHS.contains(&word.len()) && !prefix.contains(&b'\n');
        // A reason like `NoAPIServerCAConfigMap` has as many capitals as base64 has.
        let is_last_line = prefix.trim_ascii().is_empty()
            && word.len().is_multiple_of(4)
            && !text[word.clone()].iter().all(u8::is_ascii_alphabetic);
        if is_full_line || is_last_line {
            found.push(word);
        }
    }
    if text.starts_with(b"{") {
        let ends = memchr::memchr_iter(b'"', text)
            .map(|end| end - if text[..end].ends_with(b"\\n") { 2 } else { 0 });
        let words = ends.filter_map(|end| random_word_before(text, end));
        found.extend(words.filter(|word| LINE_WIDTHS.contains(&word.len())));
    }
}

fn random_word_before(text: &[u8], end: usize) -> Option<Span> {
    // Most words are too short, which one look tells.
    text.get(end.checked_sub(LONG_WORD)?)
        .filter(|byte| is_base64(**byte))?;
    let digits_end = skip_back(text, end, 2, |byte| byte == b'=');
    let start = skip_back(text, digits_end, 80, |byte| is_base64(byte) && byte != b'=');
    let stands_apart = before(text, start).is_ascii_whitespace() || before(text, start) == b'"';
    (digits_end - start >= LONG_WORD && stands_apart && judge::looks_random(&text[start..end]))
        .then_some(start..end)
}

/// Follows one log, in which a private key is one record a line, and those in the middle show nothing of what they are.
#[derive(Clone, Default)]
pub(crate) struct KeyLines {
    is_inside: bool,
}

impl KeyLines {
    /// Whether the log's next message is a line of a key's body.
    pub(crate) fn is_secret(&mut self, message: &str) -> bool {
        let message = message.trim();
        if message.contains("PRIVATE KEY")
            && message.contains("-----BEGIN")
            && !message.contains("-----END")
        {
            self.is_inside = true;
        } else if self.is_inside && !message.is_empty() {
            if message
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
            {
                return true;
            }
            self.is_inside = message.starts_with("Proc-Type:") || message.starts_with("DEK-Info:");
        }
        false
    }
}
