//! What one layer of a line says, and the words that many formats share.

use crate::parse::{Format, Level, Stamp};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// Added by whatever stored or passed on the line.
    #[default]
    Wrapper,
    /// Added by a container runtime or the kubelet, whose time is the one to trust.
    Runtime,
    /// Added by the journal or syslog, whose messages may go on over indented lines.
    Journal,
    /// A program's own, unless it is passing on the line of another.
    Relay,
    /// A program's own. The message follows.
    Last,
}

/// Its texts are parts of the line, and empty where it says nothing.
#[derive(Default)]
pub(super) struct Header<'a> {
    pub(super) format: Format,
    pub(super) role: Role,
    pub(super) stamp: Stamp,
    pub(super) level: Level,
    pub(super) host: &'a str,
    pub(super) program: &'a str,
    /// The program, where the line does not spell it.
    pub(super) implied_program: &'static str,
    pub(super) pid: &'a str,
    pub(super) unit: &'a str,
    pub(super) pod: &'a str,
    pub(super) module: &'a str,
    pub(super) rest: &'a str,
}

impl<'a> Header<'a> {
    pub(super) fn new(format: Format, role: Role, rest: &'a str) -> Self {
        Self {
            format,
            role,
            rest,
            ..Self::default()
        }
    }
}

pub(crate) fn level(word: &str) -> Option<Level> {
    let mut lower = [0; 9];
    let lower = lower.get_mut(..word.len())?;
    lower
        .iter_mut()
        .zip(word.bytes())
        .for_each(|(to, from)| *to = from.to_ascii_lowercase());
    Some(match &*lower {
        b"info" | b"notice" => Level::Info,
        b"warn" | b"warning" => Level::Warning,
        b"error" | b"err" | b"erro" | b"dpanic" => Level::Error,
        b"debug" | b"debu" | b"dbg" | b"trace" | b"trac" => Level::Debug,
        b"fatal" | b"fata" | b"panic" | b"pani" | b"crit" | b"critical" | b"emer" | b"emerg" => {
            Level::Fatal
        }
        _ => return None,
    })
}

/// The level of a syslog priority, with or without a facility.
pub(crate) fn priority(digits: &str) -> Option<Level> {
    Some(
        match digits
            .parse::<u8>()
            .ok()
            .filter(|priority| *priority < 192)?
            % 8
        {
            0..=2 => Level::Fatal,
            3 => Level::Error,
            4 => Level::Warning,
            5 | 6 => Level::Info,
            _ => Level::Debug,
        },
    )
}

/// Splits off the ASCII characters at the start that `accept` takes.
#[inline]
pub(super) fn take(text: &str, accept: impl Fn(u8) -> bool) -> (&str, &str) {
    text.split_at(
        text.bytes()
            .take_while(|byte| byte.is_ascii() && accept(*byte))
            .count(),
    )
}

pub(super) fn digits(text: &str) -> Option<(&str, &str)> {
    Some(take(text, |byte| byte.is_ascii_digit())).filter(|(digits, _)| !digits.is_empty())
}

pub(super) fn letters(text: &str) -> (&str, &str) {
    take(text, |byte| byte.is_ascii_alphabetic())
}

/// A name such as a host's, a container's or a logger's, and what follows it.
pub(super) fn name(text: &str) -> Option<(&str, &str)> {
    Some(take(text, |byte| {
        byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'/' | b'@')
    }))
    .filter(|(name, _)| !name.is_empty())
}

/// The word up to the next space, and what follows that space.
pub(super) fn word(text: &str) -> (&str, &str) {
    match text.bytes().position(|byte| byte == b' ' || byte == b'\n') {
        Some(end) => (&text[..end], &text[end + 1..]),
        None => text.split_at(text.len()),
    }
}

pub(super) fn skip_spaces(text: &str) -> &str {
    take(text, |byte| byte == b' ').1
}
