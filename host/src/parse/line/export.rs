//! Journal entries given as fields: `journalctl -o export`, and what it shares with `-o json`.

use memchr::memchr;

use super::layers::Layers;
use super::{Parsed, clean, header, time};
use crate::parse::{Event, Format, Kind, Span};

/// Whether only a journal entry would have this field.
pub(super) fn is_entry_key(key: &str) -> bool {
    matches!(key, "MESSAGE" | "__CURSOR" | "__REALTIME_TIMESTAMP")
}

/// Reads the entry whose fields are those from `first` on, and returns its message, which stops being a field.
pub(super) fn entry(event: &mut Event, first: usize, format: Format, layers: &mut Layers) -> Span {
    let index = |key: &str| {
        (first..event.fields.len()).find(|index| event.get(event.fields[*index].0) == key)
    };
    let any = |keys: &[&str]| {
        keys.iter()
            .find_map(|key| index(key))
            .map(|at| event.fields[at].1)
            .unwrap_or_default()
    };
    let stamp = time::epoch(event.get(any(&["__REALTIME_TIMESTAMP"])));
    let level = header::priority(event.get(any(&["PRIORITY"])));
    layers.note(format, stamp.unwrap_or_default(), level.unwrap_or_default());
    layers.pid = any(&["_PID", "SYSLOG_PID"]);
    // systemd names the unit that it speaks of in UNIT.
    layers.unit = any(&["UNIT", "_SYSTEMD_UNIT"]);
    let (host, program, message) = (
        any(&["_HOSTNAME"]),
        any(&["SYSLOG_IDENTIFIER", "_COMM"]),
        index("MESSAGE"),
    );
    (event.host, event.program) = (host, program);
    message
        .map(|at| event.fields.remove(at).1)
        .unwrap_or_default()
}

/// Whether a file that begins with `head` is the output of `journalctl -o export`.
pub(crate) fn is_export(head: &[u8]) -> bool {
    let line = clean::first_line(head.trim_ascii_start()).0;
    line.starts_with(b"__CURSOR=") || line.starts_with(b"__REALTIME_TIMESTAMP=")
}

/// A field's name and value.
type Field<'a> = (&'a [u8], &'a [u8]);

/// The fields of the first entry, and its length with the blank line after it.
fn split_entry(bytes: &[u8], at_end: bool) -> Option<(Vec<Field<'_>>, usize)> {
    let mut fields = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        let (line, len) = clean::first_line(&bytes[at..]);
        at += len;
        if line.is_empty() && bytes[at - 1] == b'\n' {
            return Some((fields, at));
        }
        if let Some(equals) = memchr(b'=', line) {
            fields.push((&line[..equals], &line[equals + 1..]));
        } else if bytes.len() - at < size_of::<u64>() && !at_end {
            return None;
        } else if let Some((size, rest)) = bytes[at..].split_first_chunk()
            // Anything larger is not a length, but the text after a stray line.
            && let Ok(size) = u32::try_from(u64::from_le_bytes(*size))
        {
            let value = &rest[..rest.len().min(size as usize)];
            fields.push((line, value));
            at = bytes.len().min(at + size_of::<u64>() + value.len() + 1);
        }
    }
    (at_end && at > 0).then_some((fields, at))
}

/// Fills `event`, all but its `line`, from the entry that begins `bytes`. `None` if that needs more bytes.
pub(crate) fn export_entry(bytes: &[u8], at_end: bool, event: &mut Event) -> Option<Parsed> {
    let (fields, len) = split_entry(bytes, at_end)?;
    event.reset(Kind::Log);
    let mut rest = &bytes[..len];
    while !rest.is_empty() {
        rest = &rest[clean::push_line(rest, &mut event.buffer)..];
        event.buffer.push('\n');
    }
    event
        .buffer
        .truncate(event.buffer.trim_end_matches('\n').len());
    event.raw = Span::new(0, event.buffer.len());
    for (name, value) in fields {
        let field = (
            clean::push_piece(event, name),
            clean::push_piece(event, value),
        );
        event.fields.push(field);
    }
    let mut layers = Layers::default();
    let message = entry(event, 0, Format::JournalExport, &mut layers);
    layers.peel(event, message);
    Some(layers.parsed(len))
}
