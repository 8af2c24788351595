//! The kernel, Open vSwitch, NetworkManager and podman.

use super::header::{self, Header, Role, digits, letters, skip_spaces, take, word};
use super::{journal, time};
use crate::parse::{Format, Stamp};

fn kernel(rest: &str) -> Header<'_> {
    Header {
        implied_program: "kernel",
        ..Header::new(Format::Dmesg, Role::Wrapper, rest)
    }
}

/// `[   12.345678] text`, or `[Tue Nov 20 22:30:22 2018] text` from `dmesg -T`.
pub(super) fn dmesg(text: &str) -> Option<Header<'_>> {
    let inside = text.strip_prefix('[')?;
    let (stamp, rest) = match digits(skip_spaces(inside)) {
        Some((_, rest)) => (
            Stamp::None,
            digits(rest.strip_prefix('.')?)
                .filter(|(micros, _)| micros.len() == 6)?
                .1,
        ),
        None => time::syslog(letters(inside).1.strip_prefix(' ')?)
            .filter(|(at, _)| matches!(at, Stamp::NoZone(_)))?,
    };
    // `journalctl -o short-delta` and `dmesg -d` add the time since the line before: ` <    0.000120>`.
    let (_delta, rest) = take(rest, |byte| {
        byte.is_ascii_digit() || b" <.*>".contains(&byte)
    });
    let rest = skip_spaces(rest.strip_prefix(']')?);
    // Early services write to the kernel's log under their own tags. The kernel reports crashes in the same shape.
    let sender =
        journal::certain_sender(rest).filter(|sender| !sender.rest.starts_with("segfault at "));
    Some(Header {
        format: Format::Dmesg,
        stamp,
        ..sender.unwrap_or_else(|| kernel(rest))
    })
}

/// `dmesg -H`, which minikube runs: `[Dec19 11:16] text` for the first line of a minute, then `[  +0.018563] text`.
pub(super) fn dmesg_relative(text: &str) -> Option<Header<'_>> {
    const TIME_WIDTH: usize = "Dec19 11:16".len();
    let (time, rest) = text.strip_prefix('[')?.split_at_checked(TIME_WIDTH)?;
    let rest = skip_spaces(rest.strip_prefix(']')?);
    let stamp = match skip_spaces(time).strip_prefix(['+', '-']) {
        Some(delta) => digits(digits(delta)?.1.strip_prefix('.')?).map(|_| Stamp::None)?,
        None => {
            let (month, day_and_time) = letters(time);
            let (stamp, _) = time::syslog(&format!("{month} {day_and_time}:00"))?;
            Some(stamp).filter(|stamp| *stamp != Stamp::None)?
        }
    };
    Some(Header {
        stamp,
        ..kernel(rest)
    })
}

/// `type=SYSCALL msg=audit(1709906400.134:15568): ...`, as auditd writes it.
pub(super) fn audit(text: &str) -> Option<Header<'_>> {
    let (_type, rest) = word(text.strip_prefix("type=")?);
    let (seconds, _) = rest.strip_prefix("msg=audit(")?.split_once(':')?;
    Some(Header {
        stamp: time::epoch(seconds)?,
        ..Header::new(Format::Timestamp, Role::Last, text)
    })
}

/// `6,339,5140900,-;text`, as `/dev/kmsg` gives it.
pub(super) fn kmsg(text: &str) -> Option<Header<'_>> {
    let (priority, rest) = digits(text)?;
    let (_sequence, rest) = digits(rest.strip_prefix(',')?)?;
    let (_uptime, rest) = digits(rest.strip_prefix(',')?)?;
    let flags = rest.strip_prefix(',')?.strip_prefix(['-', 'c', '+'])?;
    let rest = take(flags, |byte| byte != b';' && byte != b' ')
        .1
        .strip_prefix(';')?;
    Some(Header {
        level: header::priority(priority)?,
        ..kernel(rest)
    })
}

/// `|00042|timeval|WARN|text`, which follows a time or `ovs`.
pub(super) fn vlog(text: &str) -> Option<Header<'_>> {
    let (_sequence, rest) = digits(text.strip_prefix('|')?)?;
    let (module, rest) = header::name(rest.strip_prefix('|')?)?;
    let (_thread, rest) = take(rest, |byte| byte != b'|');
    let (level, rest) = letters(rest.strip_prefix('|')?);
    Some(Header {
        level: header::level(level)?,
        module,
        ..Header::new(Format::Vlog, Role::Last, rest.strip_prefix('|')?)
    })
}

/// `<info>  [1627982159.5086] text`.
pub(super) fn network_manager(text: &str) -> Option<Header<'_>> {
    let (level, rest) = letters(text.strip_prefix('<')?);
    let rest = skip_spaces(rest.strip_prefix('>')?).strip_prefix('[')?;
    let (seconds, rest) = take(rest, |byte| byte != b']');
    let header = Header::new(Format::NetworkManager, Role::Last, rest.strip_prefix(']')?);
    Some(Header {
        level: header::level(level)?,
        stamp: time::epoch(seconds)?,
        ..header
    })
}

/// ` UTC m=+0.02 container create ...`, which follows a time and its offset.
pub(super) fn podman(text: &str) -> Option<Header<'_>> {
    let (_zone, rest) = word(text.strip_prefix(' ')?);
    let (_uptime, rest) = word(rest.strip_prefix("m=+")?);
    (!rest.is_empty()).then(|| Header::new(Format::Podman, Role::Last, rest))
}
