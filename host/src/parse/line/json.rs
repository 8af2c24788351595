//! Lines that are JSON objects: zap, klog and logrus, and the wrappers of Docker and the journal.

use super::layers::{Layers, Step};
use super::pairs::Common;
use super::runtime::DOCKER_START;
use super::{clean, export, prefix, quoted, select, time};
use crate::parse::{Event, Format, Level, Span};

fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(u8::is_ascii_whitespace) {
        at += 1;
    }
    at
}

/// Calls `member` with each key and value of the object that begins `object`, until it ends or stops making sense.
/// Strings are decoded. Other values stay JSON text, since ids lose digits in a float.
#[inline]
pub(super) fn members(
    event: &mut Event,
    object: Span,
    mut member: impl FnMut(&mut Event, Span, Span),
) {
    let limit = object.range().end;
    let mut at = object.range().start + 1;
    loop {
        let bytes = &event.buffer.as_bytes()[..limit];
        at = skip_blanks(bytes, at);
        if bytes.get(at) != Some(&b'"') {
            return;
        }
        let (key, key_end) = quoted::string(event, at, limit);
        let bytes = &event.buffer.as_bytes()[..limit];
        at = skip_blanks(bytes, key_end);
        if bytes.get(at) != Some(&b':') {
            return;
        }
        at = skip_blanks(bytes, at + 1);
        let up_to = |end: usize| (Span::new(at, end), end);
        let (value, end) = match bytes.get(at) {
            None => return,
            Some(b'"') => quoted::string(event, at, limit),
            Some(b'{' | b'[') => up_to(quoted::nested_end(bytes, at)),
            Some(_) => up_to(
                (at..limit)
                    .find(|at| matches!(bytes[*at], b',' | b'}' | ..=b' '))
                    .unwrap_or(limit),
            ),
        };
        member(event, key, value);
        let bytes = &event.buffer.as_bytes()[..limit];
        at = skip_blanks(bytes, end);
        if bytes.get(at) != Some(&b',') {
            return;
        }
        at += 1;
    }
}

pub(super) fn peel(event: &mut Event, object: Span, layers: &mut Layers) -> Option<Step> {
    if event.get(object).as_bytes().starts_with(DOCKER_START) {
        return Some(docker(event, object, layers));
    }
    let first = event.fields.len();
    let mut common = Common::default();
    members(event, object, |event, key, value| {
        common.add(event, key, value)
    });
    if common.message.is_none() {
        if event.fields[first..]
            .iter()
            .any(|(key, _)| export::is_entry_key(event.get(*key)))
        {
            return Some(Step::Inner(journal(event, first, layers)));
        }
        if let Some(log) = take_container_output(event, first) {
            common.finish(Format::Docker, object, layers);
            return Some(Step::Inner(log));
        }
        if event.fields.len() == first && common.is_empty() {
            return None;
        }
    }
    let mut format = Format::Json;
    if common.has_ts && common.level.is_some() {
        format = Format::Zap;
    } else if common.has_ts && common.message.is_some() && event.field("caller").is_some() {
        // klog gives a verbosity to all but errors.
        common.level = Some(if event.field("v").is_some() {
            Level::Info
        } else {
            Level::Error
        });
        format = Format::KlogJson;
    }
    let relayed = common
        .message
        .filter(|message| common.may_relay && prefix::is_log_line(event.get(*message)));
    let own = common.finish(format, object, layers);
    Some(relayed.map_or(own, Step::Inner))
}

/// The `log` of a Docker line whose keys another program has spaced or put in another order.
fn take_container_output(event: &mut Event, first: usize) -> Option<Span> {
    let position = |event: &Event, name: &str| {
        (first..event.fields.len()).find(|at| event.get(event.fields[*at].0) == name)
    };
    let stream = position(event, "stream")?;
    let log = position(event, "log")?;
    if !matches!(event.get(event.fields[stream].1), "stdout" | "stderr") {
        return None;
    }
    let text = event.fields[log].1;
    event.fields.remove(log.max(stream));
    event.fields.remove(log.min(stream));
    Some(text)
}

fn docker(event: &mut Event, object: Span, layers: &mut Layers) -> Step {
    let mut log = Span::default();
    members(event, object, |event, key, value| match event.get(key) {
        "log" => log = value,
        "time" => layers.runtime_time(time::parse_time(event.get(value)).unwrap_or_default().0),
        _ => {}
    });
    (layers.format, layers.in_log_file) = (Format::Docker, true);
    Step::Inner(log)
}

/// `journalctl -o json`, whose members are the fields from `first` on.
fn journal(event: &mut Event, first: usize, layers: &mut Layers) -> Span {
    // A field that an entry has several times is a list.
    for at in first..event.fields.len() {
        let values = event.fields[at].1.range();
        let is_unquoted = event.buffer[..values.start].ends_with([':', ' ']);
        if is_unquoted && event.buffer[values.clone()].starts_with("[\"") {
            event.fields[at].1 = quoted::string(event, values.start + 1, values.end).0;
        }
    }
    let message = export::entry(event, first, Format::JournalJson, layers);
    let before = &event.buffer.as_bytes()[..message.range().start];
    let text = event.get(message);
    if before.ends_with(b"\"MESSAGE\":") || before.ends_with(b"\"MESSAGE\": ") {
        // Unquoted: `null` if it was too large, or its bytes if it is not printable.
        let list = text
            .strip_prefix('[')
            .map(|list| list.trim_end_matches([']', ',']).split(','));
        let bytes: Option<Vec<u8>> =
            list.and_then(|list| list.map(|byte| byte.trim().parse().ok()).collect());
        // Inside another escaped string, no search of the file could find what the bytes spell.
        if let Some(bytes) = bytes.filter(|_| select::has_trigger(event.get(event.raw).as_bytes()))
        {
            return clean::push_piece(event, &bytes);
        }
        if text == "null" {
            return Span::default();
        }
    }
    message
}
