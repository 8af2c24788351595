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
        memchr::memmem::find(self.as_bytes(), part.as_bytes())
    }

    fn around(&self, part: &str) -> Option<(&str, &str)> {
        let at = self.place_of(part)?;
        Some((&self[..at], &self[at + part.len()..]))
    }
}

/// As `text.split(marker).skip(1)`, for a marker that is not empty.
pub fn after_each<'a>(text: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    let mut rest = text.around(marker).map(|(_, rest)| rest);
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
