//! Finds the secrets of a document that was logged one line at a time, each behind a prefix of its own.
//!
//! Where the neighbouring lines are in view, the prefixes are taken off. A line that comes alone is judged by its looks.

use memchr::memmem;

use super::decoded::{Decoded, Parts};
use super::syntax::{at, is_base64, is_blank, is_name, line_end, line_start, quoted, skip, window};
use super::{Span, encoded, judge};

/// How far to either side of a telling line its document is read: for the rest of a field, and of an object.
pub(super) const FIELD_REACH: usize = 2 << 10;
pub(super) const OBJECT_REACH: usize = 16 << 10;

/// A line of a document holds little else than a key and a value, so this much may follow a telling word.
const LONGEST_REST: usize = 32;
const MOST_WORDS: usize = 3;

/// A collector may wrap a runtime's line, which wraps a logger's.
const MOST_WRAPPERS: usize = 3;

/// The time of day stands within this many bytes of a log line's start.
const CLOCK_REACH: usize = 48;

/// The keys under which Docker, the journal and log collectors put a line of a program's text.
const MESSAGE_KEYS: [&[u8]; 3] = [b"\"log\":", b"\"MESSAGE\":", b"\"message\":"];

/// The parts of a text in which prefixes are worth taking off.
#[derive(Default)]
pub(super) struct Documents {
    parts: Parts,
    /// The end of the last line that was looked at.
    seen: usize,
}

impl Documents {
    /// Notes the lines around `hit`, if that is in a log line which reads like a line of a document.
    pub(super) fn note(&mut self, text: &[u8], hit: &Span, reach: usize) {
        let rest = window(text, hit.end, LONGEST_REST);
        let may_end = rest.len() < LONGEST_REST || memchr::memchr2(b'\n', b'"', rest).is_some();
        if hit.start < self.seen || !may_end {
            return;
        }
        self.seen = line_end(text, hit.start);
        let Some(start) = line_start(text, hit.start) else {
            return;
        };
        let line = &text[start..self.seen];
        let is_alone = line.len() + 1 >= text.len();
        if is_alone || message(line).is_none_or(|message| has_many_words(&line[message])) {
            return;
        }
        self.parts.add(text, start, reach);
    }

    pub(super) fn search(self, text: &[u8], depth: usize, found: &mut Vec<Span>) {
        for whole_lines in self.parts.0 {
            let mut wrappers = Vec::new();
            let mut start = whole_lines.start;
            for line in text[whole_lines.clone()].split(|byte| *byte == b'\n') {
                if let Some(message) = message(line) {
                    wrappers.push((start..start + message.start, ""));
                    wrappers.push((start + message.end..start + line.len(), ""));
                }
                start += line.len() + 1;
            }
            Decoded::new(text, whole_lines, wrappers).search(depth, found);
        }
    }
}

/// Whether a line is plainly a log's own, and so no part of a document, key or command that began above it.
pub(super) fn stands_alone(line: &[u8]) -> bool {
    let mut inner = line.trim_ascii_end();
    for wrappers in 0..MOST_WRAPPERS {
        let Some(message) = message(inner) else {
            return wrappers > 0 || (inner.starts_with(b"{\"") && inner.ends_with(b"}"));
        };
        inner = &inner[message];
        let begins_sentence = inner
            .first()
            .is_some_and(|first| first.is_ascii_alphanumeric() || b"\"[{".contains(first));
        let is_json = inner.starts_with(b"{\"") && inner.ends_with(b"}");
        if !(is_json || (begins_sentence && has_many_words(inner))) {
            return false;
        }
    }
    true
}

fn has_many_words(message: &[u8]) -> bool {
    let mut words = message
        .split(|byte| is_blank(*byte))
        .filter(|word| !word.is_empty());
    words.nth(MOST_WORDS).is_some()
}

/// What the program wrote, with its indentation, if the line has a known wrapper.
fn message(line: &[u8]) -> Option<Span> {
    if line.starts_with(b"{\"") {
        return json_message(line);
    }
    if line.starts_with(b"> ") {
        return Some(2..line.len());
    }
    if line.starts_with(b"time=") || line.starts_with(b"level=") {
        let start = memmem::find(line, b" msg=")? + " msg=".len();
        return Some(match line[start..].trim_ascii_end() {
            [b'"', inside @ .., b'"'] => start + 1..start + 1 + inside.len(),
            _ => start..line.len(),
        });
    }
    Some(line.len().min(header_end(line)? + 1)..line.len())
}

fn json_message(line: &[u8]) -> Option<Span> {
    let after_key = |key: &&[u8]| Some(memmem::find(line, key)? + key.len());
    let open = skip(line, MESSAGE_KEYS.iter().find_map(after_key)?, is_blank);
    let inside = (at(line, open) == b'"').then(|| quoted(line, open))??;
    let text = &line[inside.clone()];
    Some(inside.start..inside.start + text.strip_suffix(b"\\n").unwrap_or(text).len())
}

/// The end of a header of syslog, klog or a container runtime, or else of the time that begins the line.
fn header_end(line: &[u8]) -> Option<usize> {
    let is_clock =
        |bytes: &[u8; 7]| matches!(bytes, [b'0'..=b'9', b':', _, _, b':', _, b'0'..=b'9']);
    let clock = window(line, 0, CLOCK_REACH)
        .array_windows()
        .position(is_clock)?;
    let after_time = skip(line, clock, |byte| !is_blank(byte));
    let word_after = |from| {
        let start = skip(line, from, is_blank);
        start..skip(line, start, |byte| !is_blank(byte))
    };
    let first = word_after(after_time);
    let second = word_after(first.end);
    let is_header = match (&line[first], &line[second.clone()]) {
        (b"stdout" | b"stderr", b"F" | b"P") => true,
        (_, [.., b'0'..=b'9', b']'] | [.., b']', b':']) => true,
        // A program without a process id, after a month's name and a host.
        (_, [.., b':']) => line[0].is_ascii_alphabetic(),
        _ => false,
    };
    Some(if is_header { second.end } else { after_time })
}

/// The secret in a text of one line, whose name or kind stood in a line that is not in view.
pub(super) fn lone_line(text: &[u8]) -> Option<Span> {
    let line = text.trim_ascii_end();
    if memchr::memchr(b'\n', line).is_some() {
        return None;
    }
    let mut inner = 0..line.len();
    for _ in 0..MOST_WRAPPERS {
        let Some(message) = message(&line[inner.clone()]) else {
            break;
        };
        inner = inner.start + message.start..inner.start + message.end;
    }
    let line = &line[..inner.end];
    let is_mark = |byte| b" \t\"'\\".contains(&byte);
    let key = skip(line, inner.start, |byte| is_mark(byte) || byte == b'-');
    if is_last_line_of_key(&line[key..]) {
        return Some(key..line.len());
    }
    let key = key..skip(line, key, is_name);
    let colon = skip(line, key.end, is_mark);
    let start = skip(line, colon + 1, is_mark);
    let end = skip(line, start, |byte| !is_mark(byte) && byte != b',');
    let is_entry = at(line, colon) == b':'
        && !key.is_empty()
        && skip(line, end, |byte| is_mark(byte) || byte == b',') == line.len();
    if !is_entry {
        return None;
    }
    let value = &line[start..end];
    let is_variable = &line[key] == b"value" && judge::is_generated(value);
    (is_variable || encoded::is_encoded_word(value)).then_some(start..end)
}

/// Base64 that is too short to tell by anything but its padding. `PIDFile=` is none: its last bits are not zero.
fn is_last_line_of_key(word: &[u8]) -> bool {
    let is_padded = match word {
        [.., last, b'=', b'='] => b"AQgw".contains(last),
        [.., last, b'='] => b"AEIMQUYcgkosw048".contains(last) && judge::looks_random(word),
        _ => false,
    };
    is_padded && word.len().is_multiple_of(4) && word.iter().all(|byte| is_base64(*byte))
}
