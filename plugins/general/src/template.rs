//! Reduces a message to what all its repeats share, and knows those that healthy clusters print.

/// Written by `cargo xtask healthy`: a template in hexadecimal on each line, sorted, with a letter after it.
const HEALTHY: &str = include_str!("healthy.txt");
const DIGITS: usize = 16;
/// The digits, a space, the letter and the line's end.
const ENTRY_BYTES: usize = DIGITS + 3;
/// Long messages go on with data, which would make each a template of its own.
const WORDS: usize = 28;

/// What healthy clusters do with a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Habit {
    Unseen,
    /// They print it for a while, as when they start.
    Passing,
    /// They go on printing it.
    Lasting,
}

/// A digest of its words, without names: whatever holds a digit, a dot, a dash or a slash, or stands alone in quotes.
pub(crate) fn of(message: &str) -> u64 {
    let (mut digest, mut words, mut rest) = (0, 0, message.as_bytes());
    // Every error of the evidence comes through here, and most of its bytes are in names, which are skipped.
    while !rest.is_empty() && words < WORDS {
        let end = memchr::memchr(b' ', rest).unwrap_or(rest.len());
        if let Some(word) = word(&rest[..end]) {
            digest = mix(digest, word);
            words += 1;
        }
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    digest
}

/// One step of FNV-1a.
fn mix(digest: u64, value: u64) -> u64 {
    (digest ^ value).wrapping_mul(0x0100_0000_01b3)
}

/// A digest of the letters between two spaces, unless they are a name.
fn word(token: &[u8]) -> Option<u64> {
    let (mut letters, mut quotes, mut has_closing_marks) = (0, 0, false);
    for byte in token {
        match byte {
            b'a'..=b'z' | b'A'..=b'Z' if !has_closing_marks => {
                letters = mix(letters, (*byte).into())
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => return None,
            b'\'' => {}
            _ => {
                quotes += usize::from(*byte == b'"');
                has_closing_marks = letters != 0;
            }
        }
    }
    (letters != 0 && quotes < 2).then_some(letters)
}

pub(crate) fn habit(template: u64) -> Habit {
    let (entries, _) = HEALTHY.as_bytes().as_chunks::<ENTRY_BYTES>();
    let digits = format!("{template:016x}");
    match entries.binary_search_by(|entry| entry[..DIGITS].cmp(digits.as_bytes())) {
        Ok(at) if entries[at][DIGITS + 1] == b'L' => Habit::Lasting,
        Ok(_) => Habit::Passing,
        Err(_) => Habit::Unseen,
    }
}

/// `cargo xtask healthy` makes its list from these lines.
pub(crate) fn trace(template: u64, habit: Habit, message: &str) {
    let letter = if habit == Habit::Lasting { 'L' } else { 'P' };
    whydown_sdk::trace!("template {template:016x} {letter} {message}");
}
