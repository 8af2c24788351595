//! `key=value` pairs, as logfmt, logrus and structured klog write them.

use memchr::memmem;

use super::layers::{Layers, Step};
use super::{header, quoted, time};
use crate::parse::{Event, Format, Level, Span, Stamp};

/// The keys of a structured line that are not fields.
#[derive(Default)]
pub(super) struct Common {
    pub(super) level: Option<Level>,
    pub(super) message: Option<Span>,
    stamp: Stamp,
    /// Whether the time stood under `ts`.
    pub(super) has_ts: bool,
    /// Whether the message stood under `message`, where collectors put whole lines.
    pub(super) may_relay: bool,
}

impl Common {
    /// Takes the first level, time and message. Everything else becomes a field.
    #[inline]
    pub(super) fn add(&mut self, event: &mut Event, key: Span, value: Span) {
        let name = &event.buffer.as_bytes()[key.range()];
        match name {
            b"msg" | b"message" if self.message.is_none() => {
                self.message = Some(value);
                self.may_relay = name == b"message";
                return;
            }
            b"level" | b"lvl" | b"severity" if self.level.is_none() => {
                self.level = header::level(event.get(value));
                if self.level.is_some() {
                    return;
                }
            }
            b"ts" | b"time" | b"t" | b"timestamp" | b"@timestamp" if self.stamp == Stamp::None => {
                let text = event.get(value);
                let named = || time::epoch(text).filter(|_| name != b"t");
                if let Some(stamp) = time::parse_time(text)
                    .map(|(stamp, _)| stamp)
                    .or_else(named)
                {
                    (self.stamp, self.has_ts) = (stamp, name == b"ts");
                    return;
                }
            }
            _ => {}
        }
        event.fields.push((key, value));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.level.is_none() && self.message.is_none() && self.stamp == Stamp::None
    }

    /// A line with no message key is its own message.
    pub(super) fn finish(self, format: Format, line: Span, layers: &mut Layers) -> Step {
        layers.note(format, self.stamp, self.level.unwrap_or_default());
        Step::Message(self.message.unwrap_or(line))
    }
}

/// The `key=` after any spaces at `at`.
fn key(event: &Event, at: usize, limit: usize) -> Option<Span> {
    let text = header::skip_spaces(&event.buffer[at..limit]);
    let (key, _) = header::name(text).filter(|(_, rest)| rest.starts_with('='))?;
    Some(Span::new(
        limit - text.len(),
        limit - text.len() + key.len(),
    ))
}

/// The value of `key`, and where it ends.
fn value(event: &mut Event, key: Span, limit: usize) -> (Span, usize) {
    let at = key.range().end + 1;
    let bytes = &event.buffer.as_bytes()[..limit];
    let bare_from = match &bytes[at..] {
        [b'"', ..] => return quoted::string(event, at, limit),
        [b'<', b'\n', ..] => return block(event, at + 2, limit),
        [b'{' | b'[', ..] | [b'&', b'{', ..] | [b'm', b'a', b'p', b'[', ..] => {
            quoted::nested_end(bytes, at)
        }
        _ => at,
    };
    let end = (bare_from..limit)
        .find(|at| bytes[*at].is_ascii_whitespace())
        .unwrap_or(limit);
    (Span::new(at, end), end)
}

/// klog's value of several lines, each after a tab, which ` >` closes.
fn block(event: &mut Event, at: usize, limit: usize) -> (Span, usize) {
    let close = memmem::find(&event.buffer.as_bytes()[at..limit], b"\n >").map(|close| at + close);
    let text = event.buffer[at..close.unwrap_or(limit)].replace("\n\t", "\n");
    (
        event.push(text.trim_ascii()),
        close.map_or(limit, |close| close + 3),
    )
}

/// Adds the fields that follow the quoted message of a structured klog line.
pub(super) fn klog_fields(event: &mut Event, message: Span) {
    if !event.get(message).starts_with('"') {
        return;
    }
    let limit = message.range().end;
    let mut at = quoted::string(event, message.range().start, limit).1;
    while let Some(key) = key(event, at, limit) {
        let (value, end) = value(event, key, limit);
        event.fields.push((key, value));
        at = end;
    }
}

/// A line of pairs that has a level, or both a time and a message.
pub(super) fn logfmt(event: &mut Event, line: Span, layers: &mut Layers) -> Option<Step> {
    let limit = line.range().end;
    let mut next = Some(key(event, line.range().start, limit)?);
    let (fields, buffer) = (event.fields.len(), event.buffer.len());
    let mut common = Common::default();
    while let Some(name) = next {
        let (mut value, end) = value(event, name, limit);
        next = key(event, end, limit);
        if event.get(name) == "msg" && next.is_none() && event.buffer[end..limit].starts_with(' ') {
            // The installer does not quote the messages on its console, which have no time.
            let whole = Span::new(name.range().end + 1, limit);
            if common.stamp == Stamp::None || !event.get(whole).starts_with('"') {
                value = whole;
            }
        }
        common.add(event, name, value);
    }
    if common.level.is_none() && (common.message.is_none() || common.stamp == Stamp::None) {
        event.fields.truncate(fields);
        event.buffer.truncate(buffer);
        return None;
    }
    Some(common.finish(Format::Logfmt, line, layers))
}
