//! Lets a caller find, in raw bytes, every record whose event can hold a literal.
//!
//! If an event's buffer holds a literal, its record's bytes hold the literal's [`plain_run`] or one of the [`TRIGGERS`].

use super::{clean, continuation, runtime};

/// Byte strings in whose presence decoding may reveal any literal.
pub(crate) const TRIGGERS: &[&[u8]] = &[
    &[clean::ESC],
    &[0],
    &[clean::NO_BREAK_END],
    // JSON may spell any ASCII character this way, ESC included.
    b"\\u00",
    // The journal's JSON gives a message that is not printable as a list of bytes.
    b"\"MESSAGE\":[",
    b"\"MESSAGE\": [",
    // Docker's fragments have no mark of their own.
    runtime::DOCKER_STREAM,
    // A literal may lie across a fold.
    continuation::FOLDED_KEYS[0],
    continuation::FOLDED_KEYS[1],
    // CRI fragments, after each way that a time with a zone ends.
    b"Z stdout P ",
    b"Z stderr P ",
    b"0 stdout P ",
    b"0 stderr P ",
    b"5 stdout P ",
    b"5 stderr P ",
    b"Z stdout P:",
    b"Z stderr P:",
    b"0 stdout P:",
    b"0 stderr P:",
    b"5 stdout P:",
    b"5 stderr P:",
];

pub(super) fn has_trigger(bytes: &[u8]) -> bool {
    TRIGGERS
        .iter()
        .any(|trigger| memchr::memmem::find(bytes, trigger).is_some())
}

/// The words that parsing puts in an event although the line may not hold them.
const ADDED_WORDS: [&str; 8] = [
    "kernel", "systemd", "pid", "unit", "pod", "module", "ignored", "true",
];

/// For a literal in which only slashes can be escaped: a mark of the records that escape them. The others hold the literal
/// itself. That is far rarer than its [`plain_run`], which for a path may be a word such as `var`.
pub(crate) fn with_escaped_slashes(literal: &str) -> Option<String> {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
    let last = literal.matches('/').count();
    // An encoder escapes all slashes or none, and each further encoder only adds backslashes before one.
    let mark = |(at, piece): (usize, &str)| {
        let (before, after) = (
            if at > 0 { "\\/" } else { "" },
            if at < last { "\\" } else { "" },
        );
        [before, piece, after].concat()
    };
    let marks = literal.split('/').enumerate().map(mark);
    marks
        .max_by_key(String::len)
        .filter(|_| last > 0 && literal.bytes().all(is_plain))
}

/// The longest part of `literal` that every encoding, escape and wrapper leaves as it is.
/// If that is empty, any line may match.
pub(crate) fn plain_run(literal: &str) -> &str {
    let may_be_escaped = |c: char| !matches!(c, ' '..='~') || matches!(c, '"' | '\\' | '/');
    // Thousands of literals are asked at every start, and most are plain.
    let is_long = ADDED_WORDS.iter().all(|word| word.len() < literal.len());
    if is_long && !literal.bytes().any(|byte| may_be_escaped(byte.into())) {
        return literal;
    }
    let pieces = literal
        .split('\n')
        .filter(|piece| !ADDED_WORDS.iter().any(|word| word.contains(piece)));
    pieces
        .flat_map(|piece| piece.split(may_be_escaped))
        .max_by_key(|run| run.len())
        .unwrap_or("")
}

#[cfg(test)]
mod tests {
    use super::with_escaped_slashes;

    #[test]
    fn a_literal_with_escaped_slashes_holds_its_mark() {
        for literal in [
            "/var/lib/k0s/",
            ": i/o timeout",
            "readlink /var",
            "cri-o://",
        ] {
            let mark = with_escaped_slashes(literal).unwrap();
            assert!(!literal.contains(&mark));
            for slash in [r"\/", r"\\/", r"\\\/"] {
                assert!(literal.replace('/', slash).contains(&mark), "{mark}");
            }
        }
        assert_eq!(with_escaped_slashes("/sdk\": dial"), None);
    }
}
