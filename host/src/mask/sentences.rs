//! Finds a secret that only words or a space tie to its name: in a sentence, a statement or a line of configuration.

use super::keys::{JUDGED_BYTES, Key};
use super::syntax::{
    at, ends_line, ends_with, is_blank, is_one_of, quote_length, skip, skip_back, window,
};
use super::{Span, judge, keyed};

/// Settings of Redis, keepalived, OpenLDAP and NetworkManager that take their value after a space.
const DIRECTIVES: &str = "requirepass masterauth auth_pass rootpw bindpw wifi-sec.psk";

/// As in `the password has been set to ...`, or between the cells of a table.
const LINKING_WORDS: &str = "is was has been set changed reset to now is: to: |";
const MOST_LINKING_WORDS: usize = 4;

/// The secret that follows `name`.
pub(super) fn value(text: &[u8], name: Span, key: Key) -> Option<Span> {
    let word = &text[name.clone()];
    // `db-password` is more often the name of a Secret, and `passwd` that of a file or a package.
    let is_variable = word.contains(&b'_');
    let is_directive = is_one_of(word, DIRECTIVES) || text[..name.start].ends_with(b"ENV ");
    let names_password = key == Key::Password
        && (is_variable || is_directive || is_one_of(word, "password passphrase psk"));
    let first = match at(text, name.end) {
        b' ' | b'\t' => skip(text, name.end, is_blank),
        // SQL's `PASSWORD('...')`.
        b'(' if quote_length(text, name.end + 1) > 0 => name.end + 1,
        _ => return None,
    };
    let start = after_linking_words(text, after_owner(text, first).unwrap_or(first));
    let is_secret = |value: &[u8]| match key {
        _ if !key.holds_secret(value) => false,
        Key::Token if is_variable => judge::is_password_like(value) || judge::is_opaque(value),
        _ if names_password => judge::is_password_like(value),
        _ => judge::is_generated(value.strip_suffix(b".").unwrap_or(value)),
    };
    if quote_length(text, start) > 0 {
        let near = &text[..text.len().min(start + JUDGED_BYTES)];
        let value = &near[keyed::string(near, start, false)?];
        let is_named = (names_password || is_directive) && key.holds_secret(value);
        return (is_named || is_secret(value)).then(|| keyed::string(text, start, false))?;
    }
    keyed::word(text, start, |value, rest| {
        let is_setting = is_directive && start == first && ends_line(rest, 0);
        is_secret(value) || (is_setting && !judge::is_prose(value) && key.holds_secret(value))
    })
}

fn word_at(text: &[u8], start: usize) -> &[u8] {
    let head = window(text, start, JUDGED_BYTES);
    &head[..skip(head, 0, |byte| byte > b' ')]
}

fn after_linking_words(text: &[u8], mut start: usize) -> usize {
    for _ in 0..MOST_LINKING_WORDS {
        let word = word_at(text, start);
        if !is_one_of(word, LINKING_WORDS) {
            break;
        }
        start = skip(text, start + word.len(), is_blank);
    }
    start
}

/// Passes `for user bob` in `the password for user bob is ...`.
fn after_owner(text: &[u8], mut start: usize) -> Option<usize> {
    const MOST_WORDS: usize = 4;
    if !is_one_of(word_at(text, start), "for of") {
        return None;
    }
    for _ in 0..MOST_WORDS {
        start = skip(text, start + word_at(text, start).len(), is_blank);
        if is_one_of(word_at(text, start), "is is: was") {
            return Some(start);
        }
    }
    None
}

/// The password in SQL's `IDENTIFIED BY '...'` and `IDENTIFIED WITH plugin BY '...'`.
pub(super) fn identified_by(text: &[u8], hit: Span) -> Option<Span> {
    let plugin = skip_back(text, hit.start, 32, |byte| byte > b' ');
    let is_clause = ends_with(&text[..hit.start], "identified")
        || ends_with(&text[..plugin], "identified with ");
    if !is_clause || quote_length(text, hit.end) == 0 {
        return None;
    }
    // Only SQL is written in capitals, or names a user as `'bob'@'%'` just before.
    let is_sql = text[hit.clone()].contains(&b'B') || {
        let statement = &text[hit.start.saturating_sub(64)..hit.start];
        statement.contains(&b'@')
    };
    keyed::string(text, hit.end, false)
        .filter(|value| is_sql && !judge::is_placeholder(&text[value.clone()]))
}
