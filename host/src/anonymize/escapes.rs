//! Tells where a name begins, in text that has been quoted or encoded.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// `\n`, `\x22`, `\u003e`, `%2F`, and a colour code. `Users\` is matched only so that `C:\Users\nina` keeps its `n`.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let hex = "[0-9a-fA-F]";
    super::pattern(&format!(
        r#"([Uu]sers\\+)|\\+(?:[nrt]|x{hex}{{2}}|u{hex}{{4}})|%[0-7]{hex}|\[[0-9;]+m"#
    ))
});

/// The text with spaces over its escapes, whose last letter or digit would seem a part of the next word. All else keeps
/// its place.
pub(super) fn blanked(text: &str) -> String {
    let blank = |escape: &Captures<'_>| match escape.get(1) {
        Some(folder) => folder.as_str().to_owned(),
        None => " ".repeat(escape[0].len()),
    };
    ESCAPE.replace_all(text, blank).into_owned()
}

/// The text as it read before it was quoted, as far as names go.
pub(super) fn decoded(text: &str) -> String {
    let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    blanked(&text.replace(r"\x2d", "-"))
}
