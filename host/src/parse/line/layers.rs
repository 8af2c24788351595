//! Peels a line's layers from the outside, and settles what they say between them.

use super::header::{Header, Role};
use super::runtime::CI_DECIMALS;
use super::time::{self, Iso};
use super::{
    Parsed, ansible, clean, journal, json, pairs, prefix, program, runtime, system, talos,
};
use crate::parse::{Event, Format, Level, Span, Stamp};
use crate::time::SECOND;

/// Real lines have up to five. What lies deeper stays in the message.
const MAX_LAYERS: usize = 8;

/// What is left once a layer is peeled.
pub(super) enum Step {
    /// What a wrapper held.
    Inner(Span),
    /// A program's message, unless it is the line of another program.
    Relayed(Span),
    Message(Span),
}

/// What the layers so far have said.
#[derive(Default)]
pub(super) struct Layers {
    /// That of the innermost layer so far.
    pub(super) format: Format,
    pub(super) in_journal: bool,
    /// Whether a layer was that of a container runtime's log file.
    pub(super) in_log_file: bool,
    level: Level,
    runtime: Stamp,
    innermost_exact: Option<i64>,
    outermost_with_year: Stamp,
    outermost: Stamp,
    /// From the line with which journalctl begins.
    banner: Option<Iso>,
    implied_program: &'static str,
    pub(super) pid: Span,
    pub(super) unit: Span,
    pod: Span,
    module: Span,
}

/// Where `part`, which was sliced from the event's buffer, lies in it.
pub(super) fn span_of(event: &Event, part: &str) -> Span {
    if part.is_empty() {
        return Span::default();
    }
    let start = part.as_ptr().addr() - event.buffer.as_ptr().addr();
    Span::new(start, start + part.len())
}

fn trim(event: &Event, span: Span, quoting: bool) -> Span {
    let bytes = event.buffer.as_bytes()[span.range()].trim_ascii_end();
    let start = span.range().start;
    Span::new(start + clean::margin(bytes, quoting), start + bytes.len())
}

impl Layers {
    /// Fills all of `event` but its raw text from `line`, a part of its buffer.
    pub(super) fn peel(&mut self, event: &mut Event, line: Span) {
        let mut rest = trim(event, line, self.format == Format::Text);
        event.text = rest;
        for _ in 0..MAX_LAYERS {
            let Some(step) = self.step(event, rest) else {
                break;
            };
            let (Step::Inner(inner) | Step::Relayed(inner) | Step::Message(inner)) = step;
            let inner = trim(event, inner, false);
            event.text = if matches!(step, Step::Inner(_)) {
                inner
            } else {
                rest
            };
            rest = inner;
            if matches!(step, Step::Message(_)) {
                // etcd passes raft's lines on whole.
                if let Some(raft) = program::raft(event.get(rest)) {
                    rest = trim(event, span_of(event, raft.rest), false);
                }
                break;
            }
        }
        event.message = rest;
        self.settle(event);
    }

    fn step(&mut self, event: &mut Event, span: Span) -> Option<Step> {
        let text = event.get(span);
        if text.starts_with('{') {
            return json::peel(event, span, self);
        }
        if let Some(header) = self.header(text) {
            let (role, mut rest) = (header.role, trim(event, span_of(event, header.rest), false));
            (event.host, event.program) = self.absorb(event, &header);
            match self.format {
                Format::Cri => self.in_log_file = true,
                Format::Klog => pairs::klog_fields(event, rest),
                Format::ZapConsole => rest = split_zap_fields(event, rest),
                _ => {}
            }
            return Some(match role {
                Role::Wrapper | Role::Runtime | Role::Journal => Step::Inner(rest),
                Role::Relay => Step::Relayed(rest),
                Role::Last => Step::Message(rest),
            });
        }
        pairs::logfmt(event, span, self)
            .or_else(|| ansible::peel(event, span, self))
            .or_else(|| {
                let text = event.get(span);
                if let Some(banner) = journal::banner(text) {
                    (self.format, self.banner) = (Format::Journal, Some(banner));
                    return Some(Step::Message(span));
                }
                // A terminal shows only what follows the last carriage return.
                let redraw =
                    memchr::memrchr(b'\r', text.as_bytes()).filter(|_| !text.contains('\n'))?;
                Some(Step::Inner(span_of(event, &text[redraw + 1..])))
            })
    }

    fn header<'a>(&self, text: &'a str) -> Option<Header<'a>> {
        let by_first_byte = match text.as_bytes().first()? {
            b'0'..=b'9' => dated(text)
                .or_else(|| program::time_of_day(text))
                .or_else(|| program::zap_console_epoch(text))
                .or_else(|| journal::unix(text))
                .or_else(|| system::kmsg(text))
                .or_else(|| talos::dmesg_of_node(text)),
            b'A'..=b'Z' => program::klog(text)
                .or_else(|| journal::full(text))
                .or_else(|| program::console(text))
                .or_else(|| program::capnslog(text)),
            b'[' => prefix::kubectl(text)
                .or_else(|| system::dmesg(text))
                .or_else(|| system::dmesg_relative(text))
                .or_else(|| bracketed_time(text)),
            b'<' => journal::with_priority(text).or_else(|| system::network_manager(text)),
            b'#' => prefix::ci_marker(text),
            b'o' => text.strip_prefix("ovs").and_then(system::vlog),
            b'd' | b'k' | b'u' => talos::dmesg(text).or_else(|| journal::server_sent(text)),
            b't' => system::audit(text),
            b'r' => program::raft(text),
            b'p' | b'f' => program::go_panic(text),
            _ => None,
        };
        let outermost = matches!(self.format, Format::Text | Format::Prefix | Format::Ci);
        let in_runtime = matches!(self.format, Format::Cri | Format::Docker | Format::Kubelet);
        by_first_byte
            .or_else(|| journal::short(text))
            .or_else(|| (outermost || in_runtime).then(|| journal::bare_tag(text))?)
            .or_else(|| outermost.then(|| prefix::guess(text))?)
    }

    /// Takes in a header, and returns the host and program as they now stand. Inner layers know better.
    fn absorb(&mut self, event: &Event, header: &Header) -> (Span, Span) {
        self.note(header.format, header.stamp, header.level);
        self.in_journal |= header.role == Role::Journal;
        if header.role == Role::Runtime {
            self.runtime_time(header.stamp);
        }
        if !header.implied_program.is_empty() {
            self.implied_program = header.implied_program;
        }
        let or = |part: &str, known: Span| {
            if part.is_empty() {
                known
            } else {
                span_of(event, part)
            }
        };
        (self.pid, self.unit) = (or(header.pid, self.pid), or(header.unit, self.unit));
        (self.pod, self.module) = (or(header.pod, self.pod), or(header.module, self.module));
        (
            or(header.host, event.host),
            or(header.program, event.program),
        )
    }

    pub(super) fn note(&mut self, format: Format, stamp: Stamp, level: Level) {
        self.format = format;
        if level != Level::Unknown {
            self.level = level;
        }
        if self.outermost == Stamp::None {
            self.outermost = stamp;
        }
        match stamp {
            Stamp::Exact(time) => self.innermost_exact = Some(time),
            Stamp::NoZone(wall) if self.outermost_with_year == Stamp::None => {
                // A container's clock may be in another zone than the journal around it, whose other lines have only theirs.
                let zones_apart =
                    i64::from(time::offset(self.outermost, wall).unwrap_or(0)) * SECOND;
                self.outermost_with_year = Stamp::NoZone(wall + zones_apart);
            }
            _ => {}
        }
    }

    pub(super) fn runtime_time(&mut self, stamp: Stamp) {
        if matches!(stamp, Stamp::Exact(_)) {
            self.runtime = stamp;
        }
    }

    /// The best time that has a year.
    fn dated(&self) -> Stamp {
        match (self.runtime, self.innermost_exact) {
            (Stamp::None, Some(time)) => Stamp::Exact(time),
            (Stamp::None, None) => self.outermost_with_year,
            (runtime, _) => runtime,
        }
    }

    fn settle(&self, event: &mut Event) {
        event.level = self.level;
        event.stamp = Some(self.dated())
            .filter(|stamp| *stamp != Stamp::None)
            .unwrap_or(self.outermost);
        if event.program.range().is_empty() && !self.implied_program.is_empty() {
            event.program = event.push(self.implied_program);
        }
        for (name, value) in [
            ("pid", self.pid),
            ("unit", self.unit),
            ("pod", self.pod),
            ("module", self.module),
        ] {
            // The program's own field of that name is the one that its readers expect.
            if !value.range().is_empty() && event.field(name).is_none() {
                let name = event.push(name);
                event.fields.push((name, value));
            }
        }
    }

    pub(super) fn parsed(&self, len: usize) -> Parsed {
        let (dated, offset) = match &self.banner {
            Some(banner) => (banner.stamp, banner.offset),
            None => (
                self.dated(),
                self.innermost_exact
                    .and_then(|exact| time::offset(self.outermost, exact)),
            ),
        };
        Parsed {
            len,
            format: self.format,
            dated,
            offset,
            fragment: None,
        }
    }
}

/// The many formats that begin with a full date.
fn dated(text: &str) -> Option<Header<'_>> {
    let time = time::iso(text.as_bytes())?;
    let rest = &text[time.len..];
    let ends = rest.is_empty() || rest.starts_with([' ', '\t', '\n']);
    let machine_written = time.offset.is_some() && text.as_bytes()[10] == b'T';
    let header = runtime::cri(rest)
        .or_else(|| {
            program::zap_console(rest)
                .filter(|_| time.decimals < CI_DECIMALS || rest.starts_with('\t'))
        })
        .or_else(|| match time.decimals {
            CI_DECIMALS if machine_written && ends => {
                Some(Header::new(Format::Ci, Role::Wrapper, rest))
            }
            CI_DECIMALS.. if machine_written && ends => {
                Some(Header::new(Format::Kubelet, Role::Runtime, rest))
            }
            3 if machine_written => prefix::pebble(rest),
            _ => None,
        })
        .or_else(|| system::vlog(rest))
        .or_else(|| program::capnslog(rest.strip_prefix(' ')?))
        .or_else(|| program::calico(rest))
        .or_else(|| system::podman(rest))
        .or_else(|| journal::after_iso(&time, text))
        .or_else(|| {
            let format = if text.as_bytes()[4] == b'/' {
                Format::GoLog
            } else {
                Format::Timestamp
            };
            Some(program::after_time(
                format,
                if ends { rest } else { rest.strip_prefix(": ")? },
            ))
        })?;
    Some(Header {
        stamp: time.stamp,
        ..header
    })
}

/// `[2024-10-02 02:14:14] text`.
fn bracketed_time(text: &str) -> Option<Header<'_>> {
    let (stamp, len) = time::parse_time(&text[1..])?;
    Some(Header {
        stamp,
        ..program::after_time(Format::Timestamp, text[1 + len..].strip_prefix(']')?)
    })
}

/// Adds the fields that end a zap console message, and returns what precedes them.
fn split_zap_fields(event: &mut Event, message: Span) -> Span {
    let Some(at) = program::zap_console_fields(event.get(message)) else {
        return message;
    };
    let range = message.range();
    json::members(
        event,
        Span::new(range.start + at, range.end),
        |event, key, value| event.fields.push((key, value)),
    );
    Span::new(range.start, range.start + at)
}
