//! Finds the end of a string in double quotes, as JSON, Go and YAML write it.

/// Where the string whose text begins at `at` has its closing quote, and whether it holds escapes. One that was cut
/// short ends with `bytes`.
#[inline]
pub(crate) fn string_end(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let mut escaped = false;
    loop {
        at = next_special(bytes, at);
        if bytes.get(at) != Some(&b'\\') {
            return (at, escaped);
        }
        escaped = true;
        at += 2;
    }
}

/// The next quote or backslash. Most strings are too short to repay a call to `memchr2`.
#[inline]
fn next_special(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let zero_bytes = |word: u64| word.wrapping_sub(ONES) & !word & (ONES << 7);
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*chunk);
        let found = zero_bytes(word ^ (ONES * u64::from(b'"')))
            | zero_bytes(word ^ (ONES * u64::from(b'\\')));
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    (at..bytes.len())
        .find(|at| matches!(bytes[*at], b'"' | b'\\'))
        .unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_ends_at_the_first_quote_that_is_not_escaped() {
        for padding in 0..20 {
            let end = |tail: &str| {
                let (end, escaped) = string_end(("x".repeat(padding) + tail).as_bytes(), 0);
                (end - padding, escaped)
            };
            assert_eq!(end(r#"a" b""#), (1, false));
            assert_eq!(end(r#"a\"b" c"#), (4, true));
            assert_eq!(end(r#"a\\" b""#), (3, true));
            assert_eq!(end("cut"), (3, false));
            assert_eq!(end("cut\\"), (4, true));
        }
    }
}
