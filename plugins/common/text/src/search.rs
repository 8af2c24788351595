//! Substring search for long log lines. The standard library's has no SIMD on WebAssembly, and is many times slower.

/// [`str`]'s searches, with the same results.
pub trait Search {
    /// As `find`.
    fn place_of(&self, part: &str) -> Option<usize>;

    /// As `contains`.
    fn has(&self, part: &str) -> bool {
        self.place_of(part).is_some()
    }

    /// As `split_once`.
    fn around(&self, part: &str) -> Option<(&str, &str)>;
}

impl Search for str {
    fn place_of(&self, part: &str) -> Option<usize> {
        let (text, part) = (self.as_bytes(), part.as_bytes());
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        if let Some(finder) = by_its_ends(part).filter(|it| text.len() >= it.min_haystack_len()) {
            return finder.find(text, part);
        }
        memchr::memmem::find(text, part)
    }

    fn around(&self, part: &str) -> Option<(&str, &str)> {
        let at = self.place_of(part)?;
        Some((&self[..at], &self[at + part.len()..]))
    }
}

/// `memmem` takes longer to study a part than this takes to search a line for it.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
fn by_its_ends(part: &[u8]) -> Option<memchr::arch::wasm32::simd128::packedpair::Finder> {
    // A key of JSON has quotes at both ends, and those are everywhere.
    let (first, last) = match u8::try_from(part.len()).ok()? {
        length @ 5.. => (1, length - 3),
        length => (0, length.checked_sub(1)?),
    };
    let pair = memchr::arch::all::packedpair::Pair::with_indices(part, first, last)?;
    memchr::arch::wasm32::simd128::packedpair::Finder::with_pair(part, pair)
}

/// What follows the first marker.
#[must_use]
pub fn after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.around(marker).map(|(_, rest)| rest)
}

/// The Kubernetes name that follows a marker, inside quotes or not.
#[must_use]
pub fn name_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    run_after(text, marker, b"-.")
}

/// The same for a key or a user, which may also hold `_`.
#[must_use]
pub fn word_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    run_after(text, marker, b"-._")
}

fn run_after<'a>(text: &'a str, marker: &str, punctuation: &[u8]) -> Option<&'a str> {
    let rest = after(text, marker)?.trim_start_matches(['"', '\'', '\\']);
    let is_inside = |byte: &u8| byte.is_ascii_alphanumeric() || punctuation.contains(byte);
    let length = rest.bytes().take_while(is_inside).count();
    Some(rest[..length].trim_end_matches('.')).filter(|run| !run.is_empty())
}

/// As `text.split(marker).skip(1)`, for a marker that is not empty.
pub fn after_each<'a>(text: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    let mut rest = after(text, marker);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some((piece, more)) = text.around(marker) else {
            return Some(text);
        };
        rest = Some(more);
        Some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_library() {
        let long = "node é ".repeat(30);
        for text in ["", "node", "a node b node node", &long] {
            for part in ["node", "é", "e n", "absent"] {
                assert_eq!(
                    (text.place_of(part), text.around(part)),
                    (text.find(part), text.split_once(part))
                );
                assert!(
                    after_each(text, part).eq(text.split(part).skip(1)),
                    "{part} in {text}"
                );
            }
        }
    }
}
