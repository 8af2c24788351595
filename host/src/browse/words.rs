//! The wording that the three queries share.

use crate::mask;
use crate::words::first_of;

/// More names than this are counted, and not read.
const MOST_LISTED: usize = 40;

/// `a, b, and 3 more`.
pub(super) fn listing<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let names = Vec::from_iter(names.into_iter().map(|name| mask::sanitize(name.as_ref())));
    first_of(names.iter().map(String::as_str), MOST_LISTED)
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
