//! Looks inside what a language prints around a value: `[...]`, `[]string{...}`, `Some(...)`, `{"stringValue":...}`.

use super::keys::{JUDGED_BYTES, Key};
use super::syntax::{
    at, closes_string, ends_with, is_blank, is_name, quote_length, skip, skip_space, window,
};
use super::{Span, judge, keyed};

const LISTS: [&str; 4] = ["[]string{", "[]byte{", "[]uint8{", "["];

/// What comes just before a quoted value. The last is from Kubernetes' validation errors.
const BEFORE_STRINGS: [&str; 7] = [
    "b",
    "u",
    "Some(",
    "string(",
    "(string) ",
    "(string) (len=",
    "Invalid value: ",
];

/// Bytes are printed as at least so many numbers.
const LEAST_BYTES: usize = 4;

/// The secret in the list or the wrapper that begins at `start`. `is_certain` says that no sentence can stand there.
pub(super) fn value(text: &[u8], start: usize, key: Key, is_certain: bool) -> Option<Span> {
    let head = window(text, start, JUDGED_BYTES);
    if let Some(list) = LISTS.iter().find(|list| head.starts_with(list.as_bytes())) {
        return items(text, start + list.len(), key, is_certain);
    }
    // OpenTelemetry's debug output has no quotes.
    if head.starts_with(b"Str(") {
        return keyed::word(text, start + "Str(".len(), |word, _| key.holds_secret(word));
    }
    keyed::inner_value(text, value_label(text, start)?, key)
}

/// Where the quote is, if the value at `start` is a string with something before it.
pub(super) fn string_start(text: &[u8], start: usize) -> Option<usize> {
    let head = window(text, start, JUDGED_BYTES);
    BEFORE_STRINGS.iter().find_map(|wrapper| {
        let mut open = head
            .starts_with(wrapper.as_bytes())
            .then_some(wrapper.len())?;
        if wrapper.ends_with('=') {
            open = skip(head, open, |byte| {
                byte.is_ascii_digit() || b") ".contains(&byte)
            });
        }
        (quote_length(head, open) > 0 && !closes_string(head, open)).then_some(start + open)
    })
}

/// The end of the first label of the map at `start`, if that is like `value`: OpenTelemetry has `stringValue`.
fn value_label(text: &[u8], start: usize) -> Option<usize> {
    let first = match at(text, start) {
        b'{' => skip_space(text, start + 1),
        b'\n' | b'\r' if start < text.len() => skip_space(text, start),
        _ => return None,
    };
    let name = first + quote_length(text, first);
    let end = skip(text, name, is_name);
    (ends_with(text.get(name..end)?, "value") && at(text, end + quote_length(text, end)) == b':')
        .then_some(end)
}

fn secret_string(text: &[u8], open: usize, key: Key) -> Option<Span> {
    keyed::string(text, open, true).filter(|inside| key.holds_secret(&text[inside.clone()]))
}

/// From the first item of a list to the last one that is secret.
fn items(text: &[u8], start: usize, key: Key, is_certain: bool) -> Option<Span> {
    let mut open = skip_space(text, start);
    if quote_length(text, open) == 0 {
        return bytes(text, start, key).or_else(|| bare_item(text, start, key, is_certain));
    }
    let mut secret: Option<Span> = None;
    while quote_length(text, open) > 0
        && let Some(item) = secret_string(text, open, key)
    {
        let after = item.end + quote_length(text, item.end);
        secret = Some(secret.map_or(item.start, |first| first.start)..item.end);
        open = skip(text, after, |byte| byte == b',' || is_blank(byte));
    }
    secret
}

/// `[90 113 56 49]` or `{0x5a, 0x71, 0x38, 0x31}`.
fn bytes(text: &[u8], start: usize, key: Key) -> Option<Span> {
    if !matches!(key, Key::Password | Key::Token | Key::PullSecret) {
        return None;
    }
    let end = skip(text, start, |byte| {
        byte.is_ascii_hexdigit() || b"x, ".contains(&byte)
    });
    let count = text[start..end].split(|byte| *byte == b' ').count();
    (at(text, start).is_ascii_digit() && count >= LEAST_BYTES).then_some(start..end)
}

/// Go prints a header's values without quotes.
fn bare_item(text: &[u8], start: usize, key: Key, is_certain: bool) -> Option<Span> {
    let end = start
        + skip(window(text, start, JUDGED_BYTES), 0, |byte| {
            !b"[]{}\n".contains(&byte)
        });
    let item = &text[start..end];
    let is_value = is_certain || judge::is_password_like(item);
    if !is_value || !key.holds_secret(item) || matches!(at(text, end), b'[' | b'{') {
        return None;
    }
    // One that is longer than what was judged is a single word.
    Some(start..skip(text, end, |byte| byte > b' ' && !b"]}\"".contains(&byte)))
}
