//! Reads JSON as tokens, so that it can be masked without being reformatted or broken.

use super::syntax::{at, skip};
use super::{REDACTED, Span};
use crate::quotes::string_end;

const REDACTED_STRING: &str = "\"<redacted>\"";

enum Token {
    /// The inside of a string.
    String(Span),
    /// A number, `true`, `false` or `null`.
    Literal(Span),
    Mark,
}

/// Text that is not JSON gives tokens too.
fn tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    let mut index = 0;
    let is_literal = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
    std::iter::from_fn(move || {
        let start = skip(text, index, |byte| byte.is_ascii_whitespace());
        let byte = *text.get(start)?;
        Some(if byte == b'"' {
            let inside = start + 1..string_end(text, start + 1).0;
            index = inside.end + 1;
            Token::String(inside)
        } else if is_literal(byte) {
            index = skip(text, start, is_literal);
            Token::Literal(start..index)
        } else {
            index = start + 1;
            Token::Mark
        })
    })
}

pub(super) fn is_document(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// Turns secrets into edits that keep a document valid: whole escapes inside a string, or a number as a string.
pub(super) fn confine(text: &[u8], mut secrets: &[Span]) -> Vec<(Span, &'static str)> {
    let mut edits = Vec::new();
    for token in tokens(text) {
        let (Token::String(span) | Token::Literal(span)) = &token else {
            continue;
        };
        secrets = &secrets[secrets
            .iter()
            .take_while(|secret| secret.end <= span.start)
            .count()..];
        let mut touching = secrets.iter().take_while(|secret| secret.start < span.end);
        if matches!(token, Token::Literal(_)) {
            edits.extend(touching.next().map(|_| (span.clone(), REDACTED_STRING)));
            continue;
        }
        let mut index = span.start;
        for secret in touching {
            while index + unit_length(text, index) <= secret.start {
                index += unit_length(text, index);
            }
            let start = index;
            while index < secret.end.min(span.end) {
                index += unit_length(text, index);
            }
            if start < index {
                edits.push((start..index.min(span.end), REDACTED));
            }
        }
    }
    edits
}

/// The length of the byte, escape or surrogate pair at `index` of a string.
fn unit_length(text: &[u8], index: usize) -> usize {
    match [0, 1, 2, 3].map(|offset| at(text, index + offset).to_ascii_lowercase()) {
        [b'\\', b'u', b'd', b'8' | b'9' | b'a' | b'b']
            if at(text, index + 6) == b'\\' && at(text, index + 7) == b'u' =>
        {
            12
        }
        [b'\\', b'u', ..] => 6,
        [b'\\', ..] => 2,
        _ => 1,
    }
}
