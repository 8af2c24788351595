//! Searches for many short literals at once, in any case.
//!
//! They are too many for the vectorized searcher of `aho-corasick`, and its automaton is slower than these tables,
//! both to build and to run.

use super::Span;
use super::syntax::starts_with;

/// How many bytes of a literal the tables know.
const WIDTH: usize = 4;

pub(super) struct Literals<T> {
    entries: Vec<(&'static str, T)>,
    /// For each position and byte, the literals that allow it there. Literal `n` has bit `n % 64`.
    allowed: [[u64; 256]; WIDTH],
}

impl<T> Literals<T> {
    pub(super) fn new(entries: Vec<(&'static str, T)>) -> Self {
        let mut allowed = [[0; 256]; WIDTH];
        for (number, (literal, _)) in entries.iter().enumerate() {
            let bit = 1 << (number % 64);
            for (position, table) in allowed.iter_mut().enumerate() {
                if let Some(byte) = literal.as_bytes().get(position) {
                    table[usize::from(byte.to_ascii_lowercase())] |= bit;
                    table[usize::from(byte.to_ascii_uppercase())] |= bit;
                } else {
                    table.iter_mut().for_each(|literals| *literals |= bit);
                }
            }
        }
        Self { entries, allowed }
    }

    /// Every occurrence, in order, except one that begins in the last three bytes: no secret can follow that.
    pub(super) fn each(&self, text: &[u8], mut visit: impl FnMut(Span, &T)) {
        let mut start = 0;
        while let Some(distance) = text[start..]
            .array_windows()
            .position(|bytes| self.candidates(bytes) != 0)
        {
            start += distance;
            let mut candidates = text[start..]
                .first_chunk()
                .map_or(0, |bytes| self.candidates(bytes));
            while candidates != 0 {
                for (literal, value) in self.entries[candidates.trailing_zeros() as usize..]
                    .iter()
                    .step_by(64)
                {
                    if starts_with(&text[start..], literal) {
                        visit(start..start + literal.len(), value);
                    }
                }
                candidates &= candidates - 1;
            }
            start += 1;
        }
    }

    fn candidates(&self, bytes: &[u8; WIDTH]) -> u64 {
        self.allowed
            .iter()
            .zip(bytes)
            .fold(u64::MAX, |candidates, (table, byte)| {
                candidates & table[usize::from(*byte)]
            })
    }
}
