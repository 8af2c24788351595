//! Lines that are JSON objects: zap, klog and logrus, and the wrappers of Docker and the journal.

use super::layers::{Layers, Step};
use super::pairs::Common;
use super::runtime::DOCKER_START;
use super::{clean, export, quoted, select, time};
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
    Some(common.finish(format, object, layers))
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
