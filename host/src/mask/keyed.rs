//! Finds the value of a key, flag or variable whose name says that it is secret, in any common syntax.

use super::Span;
use super::judge::{self, Key};
use super::syntax::{
    at, before, block_end, ends_line, is_blank, is_block_header, is_name, is_one_of, line_end,
    quote_length, quoted, skip, skip_back, skip_space, starts_with, window, word_end,
};

/// A value is judged by this many bytes, so that refusing one costs constant time.
const JUDGED_BYTES: usize = 256;

/// How a value is tied to its key.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `key=value`, `"key": value` or `<key>value`: certainly a value.
    Assignment,
    /// `key: value` at the start of a line, in this column.
    Yaml(usize),
    /// `key: word` further on, which is more often an error chain.
    Sentence,
    /// `--key word` or `{key: word}`: a value, unless it reads as prose.
    Argument,
}

/// The secret that belongs to the key which ends at `end`.
pub(super) fn value(text: &[u8], end: usize) -> Option<Span> {
    let after = skip_suffix(text, end)?;
    let (link, start) = link(text, end, after)?;
    let name_start = name_start(text, end);
    let name = &text[name_start..end];
    let key = match Key::named(name, matches!(before(text, name_start), b'?' | b'&'))? {
        Key::Generic if starts_with(&text[after.min(end + 1)..], "data") => Key::Ambiguous,
        // A registry's entry in a pull secret.
        Key::Ambiguous if name == b"auth" && quote_length(text, after) > 0 => Key::Token,
        key => key,
    };
    if key == Key::Authorization
        && let Some(secret) = after_scheme(text, start)
    {
        return Some(secret);
    }
    if quote_length(text, start) > 0 {
        return string(text, start, quote_length(text, after) > 0)
            .filter(|span| key.holds_secret(&text[span.clone()]));
    }
    match link {
        Link::Yaml(column) => yaml_scalar(text, start, column, key, name),
        _ => word(text, start, |word, rest| {
            let is_value = match link {
                Link::Sentence
                    if key == Key::Password
                        && (ends_line(rest, 0) || quote_length(rest, 0) > 0) =>
                {
                    !judge::is_prose(word)
                }
                Link::Sentence => judge::is_unusual(word),
                Link::Argument => !judge::is_prose(word) && !word.starts_with(b"-"),
                _ => true,
            };
            is_value && key.holds_secret(word)
        }),
    }
}

fn name_start(text: &[u8], end: usize) -> usize {
    skip_back(text, end, 64, is_name)
}

/// Where the key ends, unless it goes on to mean something else, like `secretName` or `--token-file`.
fn skip_suffix(text: &[u8], end: usize) -> Option<usize> {
    let rest = window(text, end, 8);
    let suffix = &rest[..skip(rest, 0, is_name)];
    let word = suffix
        .strip_prefix(b"-")
        .or(suffix.strip_prefix(b"_"))
        .unwrap_or(suffix);
    (suffix.is_empty() || is_one_of(word, judge::KEY_SUFFIXES)).then_some(end + suffix.len())
}

/// What follows the key that ends at `end`, or at `after` with its suffix, and where the value begins.
fn link(text: &[u8], end: usize, after: usize) -> Option<(Link, usize)> {
    let quote = quote_length(text, after);
    let sign = skip(text, after + quote, is_blank);
    let start = name_start(text, end);
    match (at(text, sign), at(text, sign + 1)) {
        (b'=', b'=' | b'~') | (b':', b':' | b'/') => None,
        (b'=', b'>') | (b':', b'=') => Some((Link::Assignment, skip(text, sign + 2, is_blank))),
        // In `password= user=x` the value is empty.
        (b'=', _) if sign == after => Some((Link::Assignment, sign + 1)),
        (b'=', _) => Some((Link::Assignment, skip(text, sign + 1, is_blank))),
        (b'>', _)
            if before(text, start) == b'<'
                && sign == after
                && window(text, sign, JUDGED_BYTES).contains(&b'/') =>
        {
            Some((Link::Assignment, sign + 1))
        }
        (b':', _) if quote > 0 => {
            let value = skip_space(text, sign + 1);
            // `secret "db-password": not found` is a sentence.
            let is_literal = quote_length(text, value) > 0 || at(text, value).is_ascii_digit();
            Some(if is_literal {
                (Link::Assignment, value)
            } else {
                colon(text, start.saturating_sub(quote), sign)
            })
        }
        // The last part of a path, an image or an ARN.
        (b':', next)
            if before(text, start) == b'/' || (before(text, start) == b':' && !is_blank(next)) =>
        {
            None
        }
        (b':', _) => Some(colon(text, start, sign)),
        _ if text[start..].starts_with(b"--") => {
            argument(text, after + quote).map(|value| (Link::Argument, value))
        }
        _ => paired_value(text, after + quote),
    }
}

fn colon(text: &[u8], key: usize, colon: usize) -> (Link, usize) {
    let margin = skip_back(text, key, usize::MAX, |byte| is_blank(byte) || byte == b'-');
    let value = skip(text, colon + 1, is_blank);
    let is_field =
        value == colon + 1 && !ends_line(text, value) && at(text, key).is_ascii_uppercase();
    let after_word = || value + word_end(window(text, value, JUDGED_BYTES), 0);
    let link = match before(text, margin) {
        // As Go prints a struct: `{User:a Password:b}`.
        _ if is_field => Link::Assignment,
        b'\n' => Link::Yaml(key - margin),
        b'{' | b',' if at(text, after_word()) != b' ' => Link::Argument,
        // A line of YAML, as the whole of a string.
        b'"' | b'\'' if quote_length(text, after_word()) > 0 => Link::Argument,
        _ => Link::Sentence,
    };
    (link, value)
}

/// Where the argument after a flag begins: on the command line, or as the next item of a JSON or YAML list.
pub(super) fn argument(text: &[u8], from: usize) -> Option<usize> {
    let next = skip_space(text, from + usize::from(at(text, from) == b','));
    match at(text, from) {
        b',' => (quote_length(text, next) > 0).then_some(next),
        _ if window(text, next, 2) == b"- " && ends_line(text, from) => Some(next + 2),
        b' ' | b'\t' if window(text, next, 2) == b"\\\n" => Some(skip_space(text, next + 1)),
        b' ' | b'\t' => Some(skip(text, from, is_blank)),
        _ => None,
    }
}

/// The second half of `name: DB_PASSWORD`, `value: ...`.
fn paired_value(text: &[u8], from: usize) -> Option<(Link, usize)> {
    if at(text, from) != b',' && !ends_line(text, from) {
        return None;
    }
    let field = skip_space(text, from + usize::from(at(text, from) == b','));
    let name = field + quote_length(text, field);
    let end = name + "value".len();
    let is_pair = starts_with(window(text, name, 5), "value")
        && at(text, end + quote_length(text, end)) == b':';
    if is_pair { link(text, end, end) } else { None }
}

/// The credential in `Bearer ...`, whatever it looks like.
fn after_scheme(text: &[u8], start: usize) -> Option<Span> {
    let start = start + usize::from(at(text, start) == b'[');
    let scheme = start + quote_length(text, start);
    let end = skip(text, scheme, |byte| byte.is_ascii_alphabetic());
    if !is_one_of(
        &text[scheme.min(end).min(text.len())..end.min(text.len())],
        "bearer basic token negotiate apikey",
    ) {
        return None;
    }
    let is_credential =
        |word: &[u8], _: &[u8]| !judge::is_placeholder(word) && !is_one_of(word, "token is has");
    is_blank(at(text, end)).then(|| word(text, skip(text, end, is_blank), is_credential))?
}

/// The inside of the string that opens at `open`. One that was cut short reaches to the end of its line.
pub(super) fn string(text: &[u8], open: usize, is_certain: bool) -> Option<Span> {
    let start = open + quote_length(text, open);
    // In `msg="no password:" user="x"` the quote closes a string.
    let next = at(text, start);
    let closes = next.is_ascii_whitespace()
        || (b",)]}".contains(&next) && !at(text, start + 1).is_ascii_alphanumeric());
    if closes && !is_certain {
        return None;
    }
    match quoted(text, open) {
        Some(inside) if !text[inside.clone()].contains(&b'\n') => Some(inside),
        Some(inside)
            if !at(text, inside.end + quote_length(text, inside.end)).is_ascii_alphanumeric() =>
        {
            Some(inside)
        }
        _ => Some(start..line_end(text, start)),
    }
}

/// The unquoted value at `start`, if `is_secret` says so of it and of what follows it.
pub(super) fn word(
    text: &[u8],
    start: usize,
    is_secret: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Span> {
    let head = window(text, start, JUDGED_BYTES);
    let is_remark = matches!(head, [b'<', b'a'..=b'z' | b'A'..=b'Z', ..]) && head.contains(&b'>');
    if is_remark || matches!(head, [] | [b'{' | b'[', ..] | [b'&', b'A'..=b'Z', ..]) {
        return None;
    }
    let (word, rest) = head.split_at(word_end(head, 0));
    (!word.is_empty() && is_secret(word, rest)).then(|| start..word_end(text, start))
}

/// A plain or block scalar, with the lines that continue it.
fn yaml_scalar(text: &[u8], start: usize, column: usize, key: Key, name: &[u8]) -> Option<Span> {
    let end = line_end(text, start);
    let line = text[start..end].trim_ascii_end();
    if line.is_empty() || is_block_header(line) {
        let first = skip_space(text, end);
        let content = text[first..line_end(text, first)].trim_ascii_end();
        let is_collection = content.ends_with(b":")
            || matches!(content, [b'-' | b'#' | b'{' | b'[', ..])
            || memchr::memmem::find(content, b": ").is_some();
        let is_secret = !(line.is_empty() && is_collection) && key.holds_secret(content);
        return is_secret
            .then(|| first..block_end(text, end, column))
            .filter(|span| !span.is_empty());
    }
    let value = line[..memchr::memmem::find(line, b" #").unwrap_or(line.len())].trim_ascii_end();
    // In indented JSON, a comma follows.
    let value = value.strip_suffix(b",").unwrap_or(value);
    let first_word = &value[..skip(value, 0, |byte| !is_blank(byte))];
    if first_word.len() < value.len() {
        // `vsphere.password: Required value` and `passwd: files sss` begin lines too.
        let is_sentence = name.contains(&b'.')
            || name == b"passwd"
            || judge::is_prose(first_word)
            || memchr::memmem::find(value, b": ").is_some();
        if is_sentence || key != Key::Password {
            return word(text, start, |word, _| {
                judge::is_unusual(word) && key.holds_secret(word)
            });
        }
    }
    if matches!(value, [b'{' | b'[' | b'#', ..]) || !key.holds_secret(value) {
        return None;
    }
    let folded = block_end(text, end, column);
    let is_folded = folded > end && !text[end..folded].contains(&b':');
    Some(
        start..if is_folded {
            folded
        } else {
            start + value.len()
        },
    )
}
