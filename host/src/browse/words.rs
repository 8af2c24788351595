//! The wording that the three queries share.

use crate::mask;

/// More names than this are counted, and not read.
const MOST_LISTED: usize = 40;

/// `a, b, and 3 more`.
pub(super) fn listing<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let first = names.by_ref().take(MOST_LISTED);
    let mut listed: Vec<String> = first.map(|name| mask::sanitize(name.as_ref())).collect();
    if let more @ 1.. = names.count() {
        listed.push(format!("and {more} more"));
    }
    listed.join(", ")
}

/// `1 line`, `2 lines`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text that is safe in a terminal, and keeps its lines and tabs.
pub(super) fn printable_text(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for piece in text.split_inclusive(['\n', '\t']) {
        let words = piece.trim_end_matches(['\n', '\t']);
        printable.push_str(&mask::printable(words));
        printable.push_str(&piece[words.len()..]);
    }
    printable
}

/// `text` in a style, if colours are wanted.
pub(super) fn paint(text: &str, style: anstyle::Style, color: bool) -> String {
    if color {
        format!("{style}{text}{style:#}")
    } else {
        text.to_owned()
    }
}

/// At most `limit` bytes of `text`, and `…` if it has more.
pub(super) fn cut(text: &str, limit: usize) -> String {
    let end = text.floor_char_boundary(limit);
    format!(
        "{}{}",
        &text[..end],
        if end < text.len() { "…" } else { "" }
    )
}
