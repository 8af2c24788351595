//! Finds the passwords that a tool reads from its standard input.

use memchr::memmem;

use super::commands::password_of;
use super::syntax::{at, is_blank, is_name, line_before, skip, skip_space};
use super::{Span, arguments, judge};

/// A `<<<` is looked for this far after the tool's name.
const LONGEST_COMMAND: usize = 512;

/// What is piped into a tool that reads a password: `echo SECRET | docker login --password-stdin`.
pub(super) fn password(text: &[u8], hit: Span) -> Option<Span> {
    // Literals are found in any case, but `sudo -s` reads no password.
    if text[hit.clone()].ends_with(b"-s") {
        return None;
    }
    let line = line_before(text, hit.start);
    let input = here_string(text, hit.end).or_else(|| echoed(text, line..hit.start + 1))?;
    let secret = if text[hit].eq_ignore_ascii_case(b"chpasswd") {
        password_of(text, input, b':')?
    } else {
        input
    };
    (!judge::is_placeholder(&text[secret.clone()])).then_some(secret)
}

fn here_string(text: &[u8], from: usize) -> Option<Span> {
    let rest = &text[..text.len().min(from + LONGEST_COMMAND)];
    let sign = skip(rest, from, |byte| !b"<\n;|".contains(&byte));
    let start = rest[sign..]
        .starts_with(b"<<<")
        .then(|| skip(text, sign + "<<<".len(), is_blank))?;
    Some(arguments::unquoted(text, arguments::word(text, start)))
}

/// The last argument of the `echo` before `command`. `set -x` prints the two on lines of their own.
fn echoed(text: &[u8], command: Span) -> Option<Span> {
    let (end, names) = match memchr::memrchr(b'|', &text[command.clone()]) {
        Some(pipe) => (command.start + pipe, ["echo ", "printf "]),
        None => (command.start.checked_sub(1)?, ["+ echo ", "+ printf "]),
    };
    let start = line_before(text, end);
    let after_name =
        |name: &str| Some(memmem::rfind(&text[start..end], name.as_bytes())? + name.len());
    let mut index = start + names.into_iter().filter_map(after_name).max()?;
    let writer = &text[..end];
    let mut last = None;
    while index < end {
        let word = arguments::word(writer, index);
        match text[index] {
            _ if !word.is_empty() => {}
            // It passes through a filter, such as `base64 -d`.
            b'|' => break,
            _ => return None,
        }
        index = skip_space(writer, word.end);
        last = Some(word);
    }
    last.map(|word| arguments::unquoted(text, word))
}

/// The passwords in cloud-init's `chpasswd: list: |`, which has a `user:password` on each line.
pub(super) fn password_list(text: &[u8], hit: Span) -> Option<Span> {
    const MOST_SETTINGS: usize = 2;
    let mut start = skip_space(text, hit.end);
    for _ in 0..MOST_SETTINGS {
        if text[start..].starts_with(b"expire:") || text[start..].starts_with(b"list:") {
            start = skip_space(text, skip(text, start, |byte| byte != b'\n'));
        }
    }
    let mut secret: Option<Span> = None;
    loop {
        let user = skip(text, start, |byte| byte == b'-' || byte == b' ');
        let colon = skip(text, user, is_name);
        let end = skip(text, colon, |byte| byte > b' ');
        if colon == user || at(text, colon) != b':' || end == colon + 1 {
            return secret;
        }
        secret = Some(secret.map_or(colon + 1, |first| first.start)..end);
        start = skip_space(text, end);
    }
}
