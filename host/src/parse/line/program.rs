//! The headers that logging libraries put before a plain message.

use super::clean::skip_remnants;
use super::header::{self, Header, Role, digits, letters, name, skip_spaces, take};
use super::time;
use crate::parse::{Format, Level, Stamp};

/// `E1002 02:33:37.740873    1163 kubelet.go:225] text`.
pub(super) fn klog(text: &str) -> Option<Header<'_>> {
    let level = match text.as_bytes().first()? {
        b'I' => Level::Info,
        b'W' => Level::Warning,
        b'E' => Level::Error,
        b'F' => Level::Fatal,
        _ => return None,
    };
    let (stamp, len) = time::klog(&text.as_bytes()[1..])?;
    let after_time = &text[1 + len..];
    let (_thread, rest) = take(after_time, |byte| {
        byte == b' ' || byte == b'\t' || byte.is_ascii_digit()
    });
    let (_caller, rest) = take(rest, |byte| byte != b']' && byte != b' ');
    Some(Header {
        stamp,
        level,
        ..Header::new(
            Format::Klog,
            Role::Last,
            rest.strip_prefix(']').unwrap_or(after_time),
        )
    })
}

/// `C | etcdmain: text`, which follows a time unless the journal supplies that.
pub(super) fn capnslog(text: &str) -> Option<Header<'_>> {
    let level = match text.as_bytes().get(..4)? {
        b"C | " => Level::Fatal,
        b"E | " => Level::Error,
        b"W | " => Level::Warning,
        b"N | " | b"I | " => Level::Info,
        b"D | " | b"T | " => Level::Debug,
        _ => return None,
    };
    let rest = &text[4..];
    let package = name(rest).and_then(|(package, rest)| Some((package, rest.strip_prefix(": ")?)));
    let (module, rest) = package.unwrap_or(("", rest));
    Some(Header {
        level,
        module,
        ..Header::new(Format::Capnslog, Role::Last, rest)
    })
}

/// ` [ERROR][61] felix/daemon.go 1680: text`, which follows a time in Calico's logs.
pub(super) fn calico(text: &str) -> Option<Header<'_>> {
    let (level, rest) = letters(text.strip_prefix(" [")?);
    let (pid, rest) = digits(rest.strip_prefix("][")?)?;
    let rest = rest.strip_prefix("] ")?;
    let after_caller = name(rest)
        .and_then(|(_file, rest)| digits(rest.strip_prefix(' ')?))
        .and_then(|(_line, rest)| rest.strip_prefix(':'));
    Some(Header {
        level: header::level(level)?,
        pid,
        ..Header::new(Format::Calico, Role::Last, after_caller.unwrap_or(rest))
    })
}

/// `raft2021/05/26 01:55:28 INFO: text`.
pub(super) fn raft(text: &str) -> Option<Header<'_>> {
    let rest = text.strip_prefix("raft")?;
    let (stamp, len) = time::parse_time(rest)?;
    Some(Header {
        stamp,
        role: Role::Last,
        module: &text[..4],
        ..after_time(Format::Raft, &rest[len..])
    })
}

/// `file.go:857`, and what follows it.
fn caller(text: &str) -> Option<&str> {
    let (_, rest) = name(text).filter(|(file, _)| file.ends_with(".go") || file.ends_with(".s"))?;
    Some(digits(rest.strip_prefix(':')?)?.1)
}

/// `INFO`, `INFO:` or `[info]`, and what follows it. In lower case a bare one is more likely a message's first word.
fn level_word(text: &str) -> Option<(Level, &str)> {
    let (word, rest) = match text.strip_prefix('[').map(letters) {
        Some((word, rest)) => (word, rest.strip_prefix(']')?),
        None => Some(letters(text))
            .filter(|(word, _)| word.bytes().all(|byte| byte.is_ascii_uppercase()))?,
    };
    let rest = rest.strip_prefix(':').unwrap_or(rest);
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then_some((header::level(word)?, rest))
}

/// What many programs put between a time and the message: a caller, a level, a logger's name.
pub(super) fn after_time<'a>(format: Format, text: &'a str) -> Header<'a> {
    let text = skip_spaces(text);
    // Ansible's log file has `p=812 u=root n=ansible | text`.
    if text
        .strip_prefix("p=")
        .and_then(digits)
        .is_some_and(|(_, rest)| rest.starts_with(" u="))
        && let Some((_, rest)) = text.split_once("| ")
    {
        return Header::new(format, Role::Relay, rest);
    }
    let text = caller(text)
        .and_then(|rest| rest.strip_prefix(": "))
        .unwrap_or(text);
    let Some((level, rest)) = level_word(text) else {
        return Header::new(format, Role::Relay, text);
    };
    let logger = name(skip_spaces(rest))
        .and_then(|(logger, rest)| Some((logger, rest.strip_prefix(" - ")?)));
    let (module, rest) = logger.unwrap_or(("", rest));
    Header {
        level,
        module,
        ..Header::new(format, Role::Relay, rest)
    }
}

/// `14:29:36 INFO name - text`.
pub(super) fn time_of_day(text: &str) -> Option<Header<'_>> {
    let (_, len) = time::clock(text.as_bytes())?;
    Some(after_time(Format::Console, &text[len..])).filter(|header| header.level != Level::Unknown)
}

/// The installer's `ERROR text`, and logrus on a terminal: `WARN[0012] text` or `INFO[<time>] text`.
pub(super) fn console(text: &str) -> Option<Header<'_>> {
    let (word, rest) = take(text, |byte| byte.is_ascii_uppercase());
    let level = header::level(word)?;
    let rest = skip_remnants(rest);
    // gRPC writes `WARNING: 2021/09/14 09:44:10 text`.
    if let Some((stamp, len)) = rest.strip_prefix(": ").and_then(time::parse_time) {
        return Some(Header {
            level,
            stamp,
            ..after_time(Format::GoLog, &rest[2 + len..])
        });
    }
    let Some(inside) = rest.strip_prefix('[') else {
        let spaced = rest.is_empty() || rest.starts_with(' ');
        return spaced.then(|| Header {
            level,
            ..Header::new(Format::Console, Role::Relay, rest)
        });
    };
    let (stamp, len) =
        time::parse_time(inside).or_else(|| Some((Stamp::None, digits(inside)?.0.len())))?;
    Some(Header {
        level,
        stamp,
        ..Header::new(
            Format::Logrus,
            Role::Relay,
            inside[len..].strip_prefix(']')?,
        )
    })
}

/// The line with which a Go program begins to die. All of it is the message.
pub(super) fn go_panic(text: &str) -> Option<Header<'_>> {
    let dying = text.starts_with("panic: ") || text.starts_with("fatal error: ");
    dying.then(|| Header {
        level: Level::Fatal,
        ..Header::new(Format::GoPanic, Role::Last, text)
    })
}

/// The journal shows a tab as eight spaces, and a paste may keep only four.
const EXPANDED_TAB: &str = "    ";

fn skip_tab(text: &str) -> Option<&str> {
    text.strip_prefix('\t')
        .or_else(|| text.strip_prefix(EXPANDED_TAB).map(skip_spaces))
}

/// `⇥INFO⇥name⇥a/b.go:9⇥text`, which follows a time. The name and caller are optional.
pub(super) fn zap_console(text: &str) -> Option<Header<'_>> {
    let (level, rest) = letters(skip_tab(text)?);
    let (level, rest) = (header::level(level)?, skip_tab(rest)?);
    let logger = name(rest).and_then(|(logger, rest)| Some((logger, skip_tab(rest)?)));
    let (module, rest) = logger
        .filter(|(_, rest)| !rest.starts_with('{'))
        .unwrap_or(("", rest));
    let rest = caller(rest).and_then(skip_tab).unwrap_or(rest);
    Some(Header {
        level,
        module,
        ..Header::new(Format::ZapConsole, Role::Last, rest)
    })
}

/// Where the JSON object begins that holds the fields of a zap console message.
pub(super) fn zap_console_fields(message: &str) -> Option<usize> {
    let after_tab =
        |at: &usize| message[..*at].ends_with('\t') || message[..*at].ends_with(EXPANDED_TAB);
    message
        .match_indices("{\"")
        .map(|(at, _)| at)
        .find(after_tab)
}

/// zap's console form with its default time, which is seconds since 1970.
pub(super) fn zap_console_epoch(text: &str) -> Option<Header<'_>> {
    let (seconds, rest) = take(text, |byte| {
        matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'+')
    });
    let header = zap_console(rest)?;
    Some(Header {
        stamp: time::epoch(seconds)?,
        ..header
    })
}
