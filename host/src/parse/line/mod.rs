//! Log lines of every format that `docs/log-formats.md` lists.
//!
//! A line is cleaned, then peeled from the outside, one layer at a time. No state passes from one record to the
//! next, so a caller may parse only the lines that it wants.

mod ansible;
mod bare;
mod clean;
mod continuation;
mod export;
mod header;
mod inner;
mod journal;
mod json;
mod layers;
mod month;
mod pairs;
mod prefix;
mod program;
mod quoted;
mod runtime;
mod select;
mod system;
mod talos;
#[cfg(test)]
mod tests;
mod time;

pub(crate) use bare::{bare_line, bare_text};
pub(crate) use clean::{ESC, margin, sequence_len, visible, visible_line};
pub(crate) use continuation::may_continue;
pub(crate) use export::{export_entry, is_export};
pub(crate) use header::{level, priority};
pub(crate) use inner::inner_lines;
pub(crate) use journal::{is_journal_line, weekday_time};
pub(crate) use prefix::is_log_line;
pub(crate) use quoted::unescaped;
pub(crate) use runtime::DOCKER_START;
pub(crate) use select::{TRIGGERS, plain_run, with_escaped_slashes};
pub(crate) use time::{any_time, in_year_near, month_day_time, offset, parse_time};

use super::{Event, Format, Kind, Span, Stamp};
use layers::Layers;
use runtime::Envelope;

/// What a record says beyond its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parsed {
    /// Bytes consumed, with the last newline.
    pub(crate) len: usize,
    /// The innermost format that was recognised.
    pub(crate) format: Format,
    /// A time with a year that the line reveals, which need not be the line's own.
    pub(crate) dated: Stamp,
    /// Seconds east of UTC of the line's zoneless outer clock.
    pub(crate) offset: Option<i32>,
    /// Set for the lines of a container runtime's log file.
    pub(crate) fragment: Option<Fragment>,
}

/// A container runtime splits long lines. One that it left whole is a last fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fragment {
    /// 0 for standard output, 1 for standard error.
    pub(crate) stream: u8,
    pub(crate) last: bool,
}

/// Fills `event`, all but its `line`, from the first line of `bytes` and the lines that continue it.
pub(crate) fn record(bytes: &[u8], event: &mut Event) -> Parsed {
    event.reset(Kind::Log);
    let len = clean::push_line(bytes, &mut event.buffer);
    event.raw = Span::new(0, event.buffer.len());
    let mut layers = Layers::default();
    layers.peel(event, event.raw);
    let fragment = layers
        .in_log_file
        .then(|| Envelope::after_margin(event.get(event.raw).as_bytes()).fragment)
        .flatten();
    let whole = fragment.is_none_or(|fragment| fragment.last);
    if whole
        && let Some(rest) = bytes.get(len..).filter(|rest| !rest.is_empty())
        && may_continue(rest)
        && let Some(longer) = continuation::gather(event.get(event.raw), &layers, rest)
    {
        return Parsed {
            fragment,
            ..spliced(
                &longer.raw,
                longer.spliced.as_bytes(),
                len + longer.len,
                event,
            )
        };
    }
    Parsed {
        fragment,
        ..layers.parsed(len)
    }
}

/// Fills `event` from the fragments of one split line. Lines of the other stream between them are given empty.
pub(crate) fn join(lines: &[&[u8]], event: &mut Event) -> Parsed {
    let mut raw = String::new();
    for line in lines {
        clean::push_line(line, &mut raw);
        raw.push('\n');
    }
    raw.pop();
    // Joined as bytes, because a runtime may split a line inside a character.
    let stripped: Vec<_> = lines
        .iter()
        .map(|line| clean::visible(clean::first_line(line).0))
        .collect();
    let mut parts = stripped
        .iter()
        .filter(|line| !line.is_empty())
        .map(|line| (line, Envelope::after_margin(line)));
    let mut whole = Vec::new();
    let mut fragment = None;
    if let Some((first, envelope)) = parts.next() {
        whole.extend_from_slice(&first[..envelope.payload.end]);
        for (line, next) in parts {
            whole.extend_from_slice(&line[next.payload]);
        }
        whole.extend_from_slice(&first[envelope.payload.end..]);
        fragment = envelope.fragment.map(|first| Fragment {
            last: true,
            ..first
        });
    }
    Parsed {
        fragment,
        ..spliced(
            &raw,
            &whole,
            lines.iter().map(|line| line.len()).sum(),
            event,
        )
    }
}

/// Fills `event` from several lines. `whole` is the first of them, with the others' payloads added to its own.
fn spliced(raw: &str, whole: &[u8], len: usize, event: &mut Event) -> Parsed {
    event.reset(Kind::Log);
    event.buffer.push_str(raw);
    event.raw = Span::new(0, raw.len());
    let whole = if whole == raw.as_bytes() {
        event.raw
    } else {
        clean::push_piece(event, whole)
    };
    let mut layers = Layers::default();
    layers.peel(event, whole);
    layers.parsed(len)
}
