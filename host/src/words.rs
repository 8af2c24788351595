//! Counts, lists and cut text, as reports and answers both word them.

use std::borrow::Cow;

/// `1,204`.
pub(crate) fn thousands(number: u64) -> String {
    let digits = number.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 file`, `1,204 files`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!(
        "{} {noun}{}",
        thousands(number),
        if number == 1 { "" } else { "s" }
    )
}

/// `a, b, and 3 more`.
pub(crate) fn first_of<'a>(names: impl IntoIterator<Item = &'a str>, limit: usize) -> String {
    let mut names = names.into_iter();
    let list = Vec::from_iter(names.by_ref().take(limit)).join(", ");
    match names.count() {
        0 => list,
        more => format!("{list}, and {more} more"),
    }
}

/// At most `limit` bytes of `text`, and `…` if it has more.
pub(crate) fn cut(text: &str, limit: usize) -> Cow<'_, str> {
    match text.len() <= limit {
        true => text.into(),
        false => format!("{}…", &text[..text.floor_char_boundary(limit)]).into(),
    }
}
