//! Keeps secrets, and characters that act on a terminal, out of everything that is printed.
//!
//! [`find`] reports where secrets stand, and this module replaces them. Masking is idempotent and keeps the number of
//! lines, so a line number is as good after it as before. `docs/secrets.md` lists what counts as a secret.
//!
//! | Modules | Job |
//! |---|---|
//! | `keys`, `judge` | what a name says of its value, and what a value looks like |
//! | `keyed`, `wrapped`, `pairs`, `sentences` | the value that belongs to a telling name |
//! | `shapes`, `logins`, `pem`, `secret_object` | secrets that need no name |
//! | `commands`, `piped`, `from_literal` | secrets on command lines |
//! | `encoded`, `retyped`, `logged`, `decoded` | the search under an encoding or a log's prefixes |
//! | `syntax`, `record`, `arguments`, `json` | steps through text of unknown syntax |
//! | `learned`, `windows` | what is remembered from other text |

mod arguments;
mod commands;
mod decoded;
mod encoded;
mod find;
mod from_literal;
mod json;
mod judge;
mod keyed;
mod keys;
mod learned;
mod logged;
mod logins;
mod pairs;
mod pem;
mod piped;
mod printable;
mod record;
mod retyped;
mod secret_object;
mod sentences;
mod shapes;
mod syntax;
#[cfg(test)]
mod tests;
mod windows;
mod wrapped;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use learned::Masker;
pub(crate) use pem::KeyLines;
pub(crate) use printable::{printable, printable_json};
pub(crate) use windows::Windows;

/// What stands in a secret's place.
pub(crate) const REDACTED: &str = "<redacted>";

/// A replacement changes the context of its neighbours, so masking repeats until the text settles. A line that
/// still changes after this many rounds is garbled, and is masked whole.
const PRECISE_ROUNDS: usize = 8;

/// Bytes of the text under examination.
type Span = Range<usize>;

/// Masks any text, of one line or many. JSON and YAML still parse afterwards.
pub(crate) fn text(text: &str) -> Cow<'_, str> {
    settle(Cow::Borrowed(text), json::is_document)
}

/// Masks the secrets in text that is to be stored. It keeps its lines, and JSON and YAML still parse.
///
/// ```
/// assert_eq!(whydown::redact("user: ci\npassword: hunter2\n"), "user: ci\npassword: <redacted>\n");
/// ```
#[must_use]
pub fn redact(content: &str) -> Cow<'_, str> {
    text(content)
}

/// Masks the secrets that only their neighbouring lines give away, for a caller that goes on to mask each line that it
/// prints. Most of a log is lines that stand alone, which are not looked at.
pub(crate) fn across_lines(log: &str) -> Cow<'_, str> {
    let mut lines: Vec<&str> = log.split_inclusive('\n').collect();
    let leans: Vec<bool> = lines
        .iter()
        .map(|line| !logged::stands_alone(line.as_bytes()))
        .collect();
    // The line above may announce the secret.
    let in_view: Vec<usize> = (0..lines.len())
        .filter(|at| leans[*at] || leans.get(at + 1) == Some(&true))
        .collect();
    let view: String = in_view.iter().map(|at| lines[*at]).collect();
    let Cow::Owned(masked) = text(&view) else {
        return Cow::Borrowed(log);
    };
    for (at, line) in in_view.into_iter().zip(masked.split_inclusive('\n')) {
        lines[at] = line;
    }
    Cow::Owned(lines.concat())
}

/// Makes one line safe to print: secrets are masked, and control characters are made visible.
///
/// ```
/// assert_eq!(whydown::sanitize("GET https://ci:hunter2@proxy:3128"), "GET https://ci:<redacted>@proxy:3128");
/// ```
#[must_use]
pub fn sanitize(line: &str) -> String {
    printable(&text(line)).into_owned()
}

/// Masks a JSON document, which stays valid.
pub(crate) fn json(body: &str) -> Cow<'_, str> {
    settle(Cow::Borrowed(body), |_| true)
}

/// Masks the value of a log field or a metric label, which its name may give away.
pub(crate) fn field<'a>(name: &str, value: &'a str) -> Cow<'a, str> {
    let bytes = value.as_bytes();
    match keys::Key::named(name.as_bytes(), false) {
        Some(key) if key.holds_secret(bytes) => {
            let secret = find::tidy(bytes, vec![key.secret_in(bytes, 0..bytes.len())]);
            replace(value, secret, |_| false).map_or(Cow::Borrowed(value), Cow::Owned)
        }
        _ => text(value),
    }
}

fn settle(mut text: Cow<'_, str>, is_json: fn(&str) -> bool) -> Cow<'_, str> {
    for round in 0..2 * PRECISE_ROUNDS {
        let bytes = text.as_bytes();
        let mut secrets = find::secrets(bytes, 0);
        if round >= PRECISE_ROUNDS {
            secrets.retain(|secret| &bytes[secret.clone()] != REDACTED.as_bytes());
            let mut lines = decoded::Parts::default();
            for secret in secrets {
                lines.add(bytes, secret.start, 0);
            }
            secrets = find::tidy(bytes, lines.0);
        }
        match replace(&text, secrets, is_json) {
            Some(masked) => text = Cow::Owned(masked),
            None => break,
        }
    }
    text
}

/// The text without `secrets`, which are sorted and apart, or `None` if that changes nothing.
fn replace(text: &str, secrets: Vec<Span>, is_json: fn(&str) -> bool) -> Option<String> {
    if secrets.is_empty() {
        return None;
    }
    let edits = if is_json(text) {
        json::confine(text.as_bytes(), &secrets)
    } else {
        secrets.into_iter().map(|span| (span, REDACTED)).collect()
    };
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for (span, replacement) in edits {
        let start = text.floor_char_boundary(span.start);
        if start >= copied {
            masked.push_str(&text[copied..start]);
            masked.push_str(replacement);
        }
        copied = copied.max(text.ceil_char_boundary(span.end));
    }
    masked.push_str(&text[copied..]);
    (masked != text).then_some(masked)
}
