//! One line of a printout, without what was wrapped around it.

use memchr::memrchr;

use super::Record;
use crate::parse::bytes::margin_length;
use crate::parse::{Event, Level, Stamp, line};

/// How many columns a tab counts for. Old versions of `kubectl` aligned with tabs.
const TAB_WIDTH: usize = 8;
/// No command is longer, so a longer line above a printout is not looked at.
const MAX_PROMPT_BYTES: usize = 1000;
const MAX_KEY_BYTES: usize = 60;
/// A longer line is not quoted whole for each of its rows, which would take space by the square of its length.
const MAX_SHARED_BYTES: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// Without blanks at either end.
    pub(super) text: String,
    /// The blanks before the text. Only differences between lines mean anything.
    pub(super) indent: usize,
    /// As in the file.
    pub(super) raw: String,
    pub(super) number: u64,
    pub(super) stamp: Stamp,
    pub(super) host: String,
    pub(super) program: String,
    pub(super) is_dated: bool,
    pub(super) is_inner: bool,
    pub(super) is_logged: bool,
}

impl Line {
    /// What stands for this line in each of its rows, which have these names.
    pub(super) fn quote_for_each(mut self, names: &[&str]) -> Vec<Self> {
        if names.len() == 1 || self.raw.len() <= MAX_SHARED_BYTES {
            return vec![self; names.len()];
        }
        let whole = std::mem::take(&mut self.raw);
        self.text.clear();
        let mut rest = whole.as_str();
        let mut rows = Vec::new();
        for next in &names[1..] {
            // The next name may also be a part of this one.
            let first_word = rest.find(' ').unwrap_or(0);
            let end = rest[first_word..]
                .find(next)
                .map_or(0, |at| first_word + at);
            rows.push(&rest[..end]);
            rest = &rest[end..];
        }
        rows.push(rest);
        let quoting = |row: &str| Self {
            raw: row.trim_end().into(),
            ..self.clone()
        };
        rows.into_iter().map(quoting).collect()
    }

    /// `event` is a record of one line.
    fn of(event: &Event, is_dated: bool) -> Self {
        let raw = event.get(event.raw);
        // Labels and probes look like the fields of a log, and would be taken out of the message.
        let is_log = is_dated || (event.level != Level::Unknown && raw.contains("msg"));
        let own = event.get(if is_log { event.message } else { event.text });
        let own = own.trim_end();
        // Older versions of `minikube logs` mark the first line of each section so.
        if own.starts_with("* Name: ") {
            let (text, raw) = (own["* ".len()..].into(), raw.into());
            return Self {
                text,
                raw,
                ..Self::default()
            };
        }
        let text = &own[margin_length(own.as_bytes())..];
        let margin = raw.trim_end().strip_suffix(text);
        let margin = margin.unwrap_or(&own[..own.len() - text.len()]);
        let widths = margin.bytes().rev().map_while(|byte| match byte {
            b' ' => Some(1),
            b'\t' => Some(TAB_WIDTH),
            _ => None,
        });
        Self {
            text: text.into(),
            indent: widths.sum(),
            raw: raw.into(),
            host: event.get(event.host).into(),
            program: event.get(event.program).into(),
            is_dated,
            ..Self::default()
        }
    }

    fn parse(raw: &[u8]) -> Self {
        let mut event = Event::default();
        line::record(raw, &mut event);
        Self::of(&event, event.stamp != Stamp::None)
    }

    pub(super) fn all_in(raw: &str) -> Vec<Self> {
        raw.split('\n')
            .map(|line| Self::parse(line.as_bytes()))
            .collect()
    }

    /// The lines of a record. Rows can look like the continuation of a log line.
    pub(super) fn all_of(record: Record<'_>) -> Vec<Self> {
        let event = record.event;
        let raw = event.get(event.raw);
        let mut lines = if raw.contains('\n') {
            Self::all_in(raw)
        } else {
            vec![Self::of(event, record.is_dated)]
        };
        for (offset, line) in (0..).zip(&mut lines) {
            line.number = event.line + if record.is_inner { 0 } else { offset };
            (line.stamp, line.is_inner) = (event.stamp, record.is_inner);
            line.is_logged = record.is_logged;
        }
        lines
    }

    /// The last line of `before` that has text, if it is one of the last two.
    pub(super) fn above(record: Record<'_>, before: &[u8]) -> Option<Self> {
        let tail = &before[before.len().saturating_sub(MAX_PROMPT_BYTES)..];
        let text = tail.trim_ascii_end();
        let distance = memchr::memchr_iter(b'\n', &tail[text.len()..]).count() as u64;
        let start = match memrchr(b'\n', text) {
            Some(newline) => newline + 1,
            None if tail.len() == before.len() => 0,
            None => return None,
        };
        matches!(distance, 1 | 2).then(|| Self {
            number: record.event.line.saturating_sub(distance),
            stamp: record.event.stamp,
            ..Self::parse(&text[start..])
        })
    }
}

/// The two sides of `Key:  value`. A colon with no blank after it belongs to an address or a time.
pub(super) fn key_and_value(text: &str) -> Option<(&str, &str)> {
    let ends_key =
        |(at, _): &(usize, &str)| matches!(text.as_bytes().get(at + 1), None | Some(b' ' | b'\t'));
    let (colon, _) = text.match_indices(':').find(ends_key)?;
    Some((&text[..colon], text[colon + 1..].trim_start()))
}

/// The key of a line, if it is spelled as `describe` spells its own.
pub(super) fn title_key(text: &str) -> Option<&str> {
    let (key, _) = key_and_value(text)?;
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'-');
    let is_title = key.starts_with(|first: char| first.is_ascii_uppercase());
    (is_title && key.len() <= MAX_KEY_BYTES && key.bytes().all(is_plain)).then_some(key)
}
