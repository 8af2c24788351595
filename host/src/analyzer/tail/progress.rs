//! How much of a text has been read, in a form by which the text is known again in any file.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use xxhash_rust::xxh64::Xxh64;

use crate::control::Control;

/// How much is kept of each end.
const MARK_BYTES: usize = 128;
/// A copy that was taken up to this many lines ago is known as one.
const RECENT_LINES: usize = 64;
pub(super) const CHUNK_BYTES: u64 = 256 << 10;

#[derive(Clone)]
pub(super) struct Progress {
    pub(super) bytes: u64,
    pub(super) lines: u64,
    /// How many of the bytes follow the last newline.
    pub(super) unfinished: u64,
    hasher: Xxh64,
    /// The digest of all up to each of the last newlines.
    recent: VecDeque<u64>,
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            bytes: 0,
            lines: 0,
            unfinished: 0,
            hasher: Xxh64::new(0),
            recent: VecDeque::new(),
            head: Vec::new(),
            tail: Vec::new(),
        }
    }
}

impl Progress {
    pub(super) fn advance(&mut self, chunk: &[u8]) {
        let newlines = memchr::memrchr_iter(b'\n', chunk).take(RECENT_LINES);
        let line_ends: Vec<usize> = newlines.map(|newline| newline + 1).collect();
        let mut hashed = 0;
        for &end in line_ends.iter().rev() {
            self.hasher.update(&chunk[hashed..end]);
            if self.recent.len() == RECENT_LINES {
                self.recent.pop_front();
            }
            self.recent.push_back(self.hasher.digest());
            (hashed, self.unfinished) = (end, 0);
        }
        self.hasher.update(&chunk[hashed..]);
        self.unfinished += (chunk.len() - hashed) as u64;
        self.bytes += chunk.len() as u64;
        self.lines += memchr::memchr_iter(b'\n', chunk).count() as u64;
        let room = MARK_BYTES - self.head.len();
        self.head.extend_from_slice(&chunk[..room.min(chunk.len())]);
        self.tail
            .extend_from_slice(&chunk[chunk.len().saturating_sub(MARK_BYTES)..]);
        self.tail
            .drain(..self.tail.len().saturating_sub(MARK_BYTES));
    }

    /// Whether nothing has come yet, or lately, but NULs.
    pub(super) fn is_in_hole(&self) -> bool {
        self.tail.iter().all(|byte| *byte == 0)
    }

    /// Whether `file` has both ends of what was read in their places. That is quick however long the text is.
    pub(super) fn has_ends_in(&self, mut file: &File) -> io::Result<bool> {
        let tail_start = self.bytes - self.tail.len() as u64;
        for (start, mark) in [(0, &self.head), (tail_start, &self.tail)] {
            let mut found = Vec::new();
            file.seek(SeekFrom::Start(start))?;
            file.take(mark.len() as u64).read_to_end(&mut found)?;
            if found != *mark {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// What a text has in common with those that were read.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Overlap {
    /// The longest of them that it begins with, or one that it is the beginning of. Of equals, the first.
    pub(super) with: Option<usize>,
    /// It holds nothing more than that one.
    pub(super) is_all: bool,
    /// It begins like a longer one, so it may be a copy that is still being written.
    pub(super) may_be_unfinished: bool,
}

/// Reads no more of `text` than it takes to tell. An error ends the text, since reading it will meet that again.
pub(super) fn overlap(text: &mut dyn Read, known: &[&Progress], control: &Control) -> Overlap {
    let mut head = Vec::new();
    drop(text.take(MARK_BYTES as u64).read_to_end(&mut head));
    let begins_alike = |at: &usize| {
        let Progress { head: other, .. } = known[*at];
        !other.is_empty() && other.iter().zip(&head).all(|(a, b)| a == b)
    };
    let mut candidates: Vec<usize> = (0..known.len()).filter(begins_alike).collect();
    candidates.sort_by_key(|&at| (known[at].bytes, std::cmp::Reverse(at)));

    let mut text = head.as_slice().chain(text);
    let (mut hasher, mut length, mut chunk) = (Xxh64::new(0), 0, Vec::new());
    let mut overlap = Overlap::default();
    for at in candidates {
        let candidate = known[at];
        while length < candidate.bytes && control.check().is_ok() {
            chunk.clear();
            let wanted = CHUNK_BYTES.min(candidate.bytes - length);
            drop((&mut text).take(wanted).read_to_end(&mut chunk));
            if chunk.is_empty() {
                break;
            }
            hasher.update(&chunk);
            length += chunk.len() as u64;
        }
        let digest = hasher.digest();
        if length == candidate.bytes {
            if digest == candidate.hasher.digest() {
                overlap.with = Some(at);
            }
        } else if candidate.recent.contains(&digest) {
            if overlap.with.is_none_or(|best| known[best].bytes < length) {
                overlap.with = Some(at);
            }
        } else {
            overlap.may_be_unfinished = true;
        }
    }
    let is_covered = overlap.with.is_some_and(|at| known[at].bytes >= length);
    overlap.is_all = is_covered && !matches!(text.read(&mut [0]), Ok(1));
    overlap.may_be_unfinished &= !overlap.is_all;
    overlap
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_in_pieces(text: &[u8], random: &mut fastrand::Rng) -> Progress {
        let (mut progress, mut rest) = (Progress::default(), text);
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(random.usize(1..=rest.len()));
            progress.advance(piece);
        }
        progress
    }

    #[test]
    fn fuzz_a_text_is_known_by_its_content_however_it_was_cut() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let lines = random.usize(2..40);
            let text: String = (0..lines)
                .map(|_| format!("{}\n", random.u64(..)))
                .collect();
            let progress = read_in_pieces(text.as_bytes(), &mut random);
            assert_eq!((progress.lines, progress.unfinished), (lines as u64, 0));
            let of = |text: &[u8]| {
                let found = overlap(&mut { text }, &[&progress], &Control::default());
                (found.with.is_some(), found.is_all, found.may_be_unfinished)
            };
            let first_line = text.split_inclusive('\n').next().unwrap();
            let mut changed = text.clone().into_bytes();
            changed[random.usize(..text.len())] = b'x';
            assert_eq!(of(text.as_bytes()), (true, true, false));
            assert_eq!(of(format!("{text}more").as_bytes()), (true, false, false));
            assert_eq!(of(first_line.as_bytes()), (true, true, false));
            assert_eq!(of(first_line.trim().as_bytes()), (false, false, true));
            assert_eq!(of(&changed), (false, false, false));
        }
    }
}
