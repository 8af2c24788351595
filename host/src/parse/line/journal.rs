//! The text forms of the journal and of syslog.

use super::header::{self, Header, Role, digits, skip_spaces, take, word};
use super::time::{self, Iso};
use super::{program, quoted};
use crate::parse::{Format, Stamp};

/// `kubelet[812]: `, with or without the pid.
fn tag(text: &str) -> Option<Header<'_>> {
    let (tag, rest) = word(text);
    let tag = tag.strip_suffix(':')?;
    let (program, pid) = match tag.strip_suffix(']').and_then(|tag| tag.rsplit_once('[')) {
        Some((program, pid)) => (program, digits(pid).filter(|(_, more)| more.is_empty())?.0),
        None => (tag, ""),
    };
    (!program.is_empty()).then(|| Header {
        program,
        pid,
        ..Header::new(Format::Journal, Role::Journal, rest)
    })
}

/// A tag, after a host or not.
fn sender(text: &str) -> Option<Header<'_>> {
    tag(text).or_else(|| {
        let (host, rest) = word(text);
        let plausible = host.starts_with(|first: char| first.is_ascii_alphanumeric())
            && header::level(host).is_none();
        Some(Header {
            host,
            ..tag(skip_spaces(rest)).filter(|_| plausible)?
        })
    })
}

/// A sender that prose is unlikely to resemble.
pub(super) fn certain_sender(text: &str) -> Option<Header<'_>> {
    // `Trace[812]:` is klog's.
    sender(text).filter(|sender| {
        (!sender.pid.is_empty() && sender.program != "Trace") || sender.program == "kernel"
    })
}

/// `systemd[1]: text`, which is what remains when people cut off the time and host.
pub(super) fn bare_tag(text: &str) -> Option<Header<'_>> {
    let (program, after) = header::name(text)?;
    let possible = after.starts_with('[') || (program == "kernel" && after.starts_with(':'));
    possible
        .then(|| certain_sender(text))?
        .filter(|sender| sender.host.is_empty())
}

/// `Oct 02 02:14:14 m0 kubelet[812]: `, and other lines that begin with such a time.
pub(super) fn short(text: &str) -> Option<Header<'_>> {
    let (stamp, rest) = time::syslog(text)?;
    if stamp == Stamp::None {
        return certain_sender(rest.strip_prefix(' ')?);
    }
    // The Kubernetes end-to-end tests write `Oct  2 02:14:14.104: INFO: text`.
    if let Some(rest) = rest.strip_prefix(": ") {
        return Some(Header {
            stamp,
            ..program::after_time(Format::Timestamp, rest)
        });
    }
    let rest = rest.strip_prefix(' ')?;
    Some(Header {
        stamp,
        ..sender(rest).unwrap_or_else(|| program::after_time(Format::Timestamp, rest))
    })
}

/// What follows the time in `short-iso` and in rsyslog's files. Both write a numeric offset.
pub(super) fn after_iso<'a>(time: &Iso, text: &'a str) -> Option<Header<'a>> {
    let rest = text[time.len..].strip_prefix(' ')?;
    let numeric_offset =
        time.offset.is_some() && text.as_bytes()[10] == b'T' && !text[..time.len].ends_with('Z');
    certain_sender(rest)
        .or_else(|| sender(rest).filter(|sender| numeric_offset && !sender.host.is_empty()))
}

/// `Wed 2024-10-02 02:14:14 UTC`, and what follows it.
fn full_time(text: &str) -> Option<(Iso, &str)> {
    let [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', b' ', rest @ ..] = text.as_bytes() else {
        return None;
    };
    let time = time::iso(rest)?;
    let mut rest = &text[4 + time.len..];
    if time.offset.is_none() {
        let (unknown_zone, after) = take(skip_spaces(rest), |byte| byte.is_ascii_uppercase());
        if (3..=5).contains(&unknown_zone.len()) {
            rest = after;
        }
    }
    Some((time, rest))
}

/// The time with which `journalctl -o verbose` begins an entry, and what follows it.
pub(crate) fn weekday_time(text: &str) -> Option<(Stamp, &str)> {
    full_time(text).map(|(time, rest)| (time.stamp, rest))
}

/// Whether this is a line of `short-iso`, or of rsyslog's files.
pub(crate) fn is_journal_line(text: &str) -> bool {
    time::iso(text.as_bytes()).is_some_and(|time| after_iso(&time, text).is_some())
}

/// `data: {...}`, from `journalctl -o json-sse`.
pub(super) fn server_sent(text: &str) -> Option<Header<'_>> {
    let entry = text.strip_prefix("data: ")?;
    (entry.starts_with('{') && entry.contains("\"__REALTIME_TIMESTAMP\""))
        .then(|| Header::new(Format::Prefix, Role::Wrapper, entry))
}

/// `with-unit` and `short-full`: `Wed 2024-10-02 02:14:14 UTC m0 kubelet.service[812]: `.
pub(super) fn full(text: &str) -> Option<Header<'_>> {
    let (time, rest) = full_time(text)?;
    let mut header = Header {
        stamp: time.stamp,
        ..sender(rest.strip_prefix(' ')?)?
    };
    let unit = header.program;
    if unit == "init.scope" {
        (header.program, header.implied_program) = ("", "systemd");
    } else if let Some(service) = unit.strip_suffix(".service") {
        (header.program, header.unit) = (service, unit);
    } else if unit.ends_with(".scope") {
        header.unit = unit;
    }
    Some(header)
}

/// `short-unix`: `1727835254.540401 m0 kubelet[812]: `.
pub(super) fn unix(text: &str) -> Option<Header<'_>> {
    let (seconds, rest) = take(text, |byte| byte.is_ascii_digit() || byte == b'.');
    Some(Header {
        stamp: time::epoch(seconds)?,
        ..certain_sender(rest.strip_prefix(' ')?)?
    })
}

/// Syslog as it is sent: `<30>`, then an RFC 3164 or RFC 5424 header.
pub(super) fn with_priority(text: &str) -> Option<Header<'_>> {
    let (priority, rest) = digits(text.strip_prefix('<')?)?;
    let (level, rest) = (header::priority(priority)?, rest.strip_prefix('>')?);
    let header = rest
        .strip_prefix("1 ")
        .and_then(rfc5424)
        .or_else(|| short(rest));
    let header = header.unwrap_or_else(|| Header::new(Format::Syslog, Role::Wrapper, rest));
    Some(Header {
        format: Format::Syslog,
        level,
        ..header
    })
}

fn rfc5424(mut rest: &str) -> Option<Header<'_>> {
    let [time, host, program, pid, _message_id] = [(); 5].map(|()| {
        let field;
        (field, rest) = word(rest);
        if field == "-" { "" } else { field }
    });
    let stamp = if time.is_empty() {
        Stamp::None
    } else {
        time::parse_time(time)?.0
    };
    let rest = rest
        .strip_prefix('-')
        .unwrap_or_else(|| skip_structured_data(rest));
    Some(Header {
        stamp,
        host,
        program,
        pid,
        ..Header::new(Format::Syslog, Role::Journal, rest)
    })
}

fn skip_structured_data(mut text: &str) -> &str {
    while text.starts_with('[') {
        text = &text[quoted::nested_end(text.as_bytes(), 0)..];
    }
    text
}

/// The last time in `-- Logs begin at Tue 2021-02-09 13:03:48 UTC, end at ... --`.
pub(super) fn banner(text: &str) -> Option<Iso> {
    let times = text
        .strip_prefix("-- Logs begin at ")
        .or_else(|| text.strip_prefix("-- Journal begins at "))?;
    Some(full_time(times.rsplit(" at ").next()?)?.0)
}
