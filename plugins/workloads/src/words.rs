//! Picking names out of messages, comparing them, and putting them into sentences.

use whydown_text::{Search, add_name, after, list_first, shortened};

const LISTED_NAMES: usize = 5;
const SUMMARY_BYTES: usize = 240;

pub(crate) fn has_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.has(phrase))
}

pub(crate) fn clipped(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

pub(crate) fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    let rest = after(text, start)?;
    Some(rest.around(end).map_or(rest, |(inner, _)| inner))
}

/// Whether a number stands in a text, and not as a part of a longer one.
pub(crate) fn has_number(text: &str, number: u64) -> bool {
    numbers(text).any(|own| own == number)
}

pub(crate) fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
}

/// The start of a message, for a sentence that adds the last full stop.
pub(crate) fn summary(message: &str) -> String {
    let line = message.trim_ascii().lines().next().unwrap_or_default();
    let start = shortened(line.trim_end_matches('.'), SUMMARY_BYTES);
    start.strip_suffix('.').unwrap_or(&start).into()
}

/// "a, b and c", or "a, b, c, d, e and 40 more". Each name is listed once.
pub(crate) fn list(names: impl IntoIterator<Item = impl Into<String>>) -> String {
    listed(&mut names.into_iter().map(Into::into))
}

fn listed(names: &mut dyn Iterator<Item = String>) -> String {
    let mut distinct = Vec::new();
    names.for_each(|name| add_name(&mut distinct, name));
    list_first(LISTED_NAMES, &distinct)
}

pub(crate) fn json_string(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// The letters and digits of a name, in lower case.
pub(crate) fn squeezed(name: &str) -> String {
    let kept = name.bytes().filter(u8::is_ascii_alphanumeric);
    kept.map(|byte| char::from(byte.to_ascii_lowercase()))
        .collect()
}

/// Whether a name is another with a word before or after it.
pub(crate) fn extends(long: &str, short: &str) -> bool {
    const MARKS: [char; 3] = ['-', '_', '.'];
    long.strip_prefix(short)
        .is_some_and(|rest| rest.starts_with(MARKS))
        || long
            .strip_suffix(short)
            .is_some_and(|rest| rest.ends_with(MARKS))
}

/// Whether one name looks like a slip for the other: other punctuation, an addition, or a typing error.
pub(crate) fn is_near(a: &str, b: &str) -> bool {
    if extends(a, b) || extends(b, a) {
        return true;
    }
    let (a, b) = (squeezed(a), squeezed(b));
    let allowed = match a.len().min(b.len()) {
        0..3 => 0,
        3..9 => 1,
        _ => 2,
    };
    a.len().abs_diff(b.len()) <= allowed && strsim::osa_distance(&a, &b) <= allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_near_and_other_names_are_not() {
        for (a, b) in [
            ("cart", "crat"),
            ("cart_api", "cart-api"),
            ("cart", "cart-old"),
            ("payments", "payment"),
        ] {
            assert!(is_near(a, b), "{a} {b}");
        }
        for (a, b) in [
            ("cart", "cartography"),
            ("db", "mq"),
            ("replica", "primary"),
            ("v1", "v2"),
        ] {
            assert!(!is_near(a, b), "{a} {b}");
        }
    }
}
