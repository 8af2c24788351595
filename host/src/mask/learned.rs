//! Masks a secret that a plugin copied out of the context which gave it away.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::encoded;
use super::syntax::{at, is_name, starts_word};
use super::{REDACTED, Span, find, json, replace, settle};

/// A shorter value would mask ordinary words.
const LEAST_LENGTH: usize = 6;
const LEAST_PART_LENGTH: usize = 8;
const LEAST_STUMP_LENGTH: usize = 3;

/// From this length on a value is masked even inside a longer word.
const UNMISTAKABLE_LENGTH: usize = 12;

/// Past either bound, further secrets are masked only in their context.
const MAX_VALUES: usize = 4096;
const MAX_BYTES: usize = 1 << 20;

/// Masks the secrets that it has seen wherever they stand, as well as all that [`super::text`] masks.
#[derive(Default)]
pub(crate) struct Masker {
    values: BTreeSet<String>,
    bytes: usize,
}

impl Masker {
    /// Remembers the secrets in `text`, as written and decoded.
    pub(crate) fn learn(&mut self, text: &str) {
        self.learn_from(text.as_bytes(), 0);
    }

    pub(crate) fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        // Both kinds are found before either is replaced: a learned value may be part of another secret's context.
        let mut secrets = find::secrets(text.as_bytes(), 0);
        secrets.extend(
            self.values
                .iter()
                .flat_map(|value| occurrences(text, value)),
        );
        for (cut, _) in text.match_indices('…') {
            secrets.extend(
                self.values
                    .iter()
                    .filter_map(|value| stump(&text[..cut], value)),
            );
        }
        match replace(
            text,
            find::tidy(text.as_bytes(), secrets),
            json::is_document,
        ) {
            Some(masked) => settle(Cow::Owned(masked), json::is_document),
            None => Cow::Borrowed(text),
        }
    }

    fn learn_from(&mut self, text: &[u8], depth: usize) {
        for secret in find::secrets(text, 0) {
            self.remember(&text[secret], depth);
        }
    }

    fn remember(&mut self, value: &[u8], depth: usize) {
        let Ok(text) = str::from_utf8(value.trim_ascii()) else {
            return;
        };
        let is_full = self.values.len() >= MAX_VALUES || self.bytes + text.len() > MAX_BYTES;
        if text.len() < LEAST_LENGTH
            || REDACTED.contains(text)
            || is_full
            || !self.values.insert(text.to_owned())
        {
            return;
        }
        self.bytes += text.len();
        if depth == find::MAX_DEPTH {
            return;
        }
        self.learn_from(value, depth + 1);
        for part in parts(text) {
            self.remember(part.as_bytes(), depth + 1);
        }
        if let [b'"' | b'\'', inside @ .., b'"' | b'\''] = value {
            self.remember(inside, depth + 1);
        }
        self.remember(&encoded::unescaped(value, 0..value.len()).bytes, depth + 1);
        self.remember(
            &encoded::percent_decoded(value, 0..value.len()).bytes,
            depth + 1,
        );
        if let Some(plain) = encoded::decode_base64(value) {
            self.remember(&plain, depth + 1);
            // A registry's `auth` is `user:password`.
            if let Some(colon) = plain
                .iter()
                .position(|byte| !is_name(*byte) && !b"+@|".contains(byte))
                && plain[colon] == b':'
                && at_most_one_word(&plain[colon + 1..])
            {
                self.remember(&plain[colon + 1..], depth + 1);
            }
        }
    }
}

/// What a capture like `\w+` would take from a passphrase or a token. A URL or a line of a document is left whole.
fn parts(value: &str) -> impl Iterator<Item = &str> {
    let is_structured =
        value.contains(['/', '{']) || (value.contains(' ') && value.contains([':', '=']));
    let is_telling = |part: &str| {
        part.len() >= LEAST_PART_LENGTH
            && !part.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
    };
    value
        .split([' ', '.', ':', '~'])
        .filter(move |part| !is_structured && is_telling(part))
}

/// Tells a password from the rest of a URL or a document.
fn at_most_one_word(text: &[u8]) -> bool {
    !text.starts_with(b"//") && !text.trim_ascii_end().iter().any(u8::is_ascii_whitespace)
}

/// The start of `value`, where a plugin has cut `text` off in the middle of it.
fn stump(text: &str, value: &str) -> Option<Span> {
    let mut lengths = (LEAST_STUMP_LENGTH..value.len().min(text.len() + 1)).rev();
    let length = lengths.find(|length| text.as_bytes().ends_with(&value.as_bytes()[..*length]))?;
    Some(text.len() - length..text.len())
}

fn occurrences(text: &str, value: &str) -> impl Iterator<Item = Span> {
    let stands_alone = |span: &Span| {
        let bytes = text.as_bytes();
        let follows_flag = matches!(bytes[..span.start], [.., b'-', _]);
        (starts_word(bytes, span.start) || follows_flag)
            && !at(bytes, span.end).is_ascii_alphanumeric()
    };
    (text.match_indices(value))
        .map(|(start, found)| start..start + found.len())
        .filter(move |span| span.len() >= UNMISTAKABLE_LENGTH || stands_alone(span))
}
