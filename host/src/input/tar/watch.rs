//! Watches the bytes that the `tar` crate takes, for two things that it lets pass: it holds a name of any length in
//! memory, and takes any run of zeros for the archive's end.

use std::cell::Cell;
use std::io::{self, Read};

use super::BLOCK_BYTES;
use crate::input::refusal::Refusal;

const BLOCK: u64 = BLOCK_BYTES as u64;
/// For one member's name, attributes and map of holes.
const LONGEST_HEADER_MIB: u64 = 1;
/// Two blocks of zeros.
pub(super) const END_MARK_BYTES: u64 = 2 * BLOCK;
/// Writers pad to a multiple of this, unless `tar -b` chooses another size.
pub(super) const USUAL_RECORD_BYTES: u64 = 20 * BLOCK;
const LARGEST_RECORD_BYTES: u64 = 4 << 20;

/// Offsets in the archive.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    position: u64,
    /// Of the last byte that was not zero.
    content_end: u64,
    /// Of the latest member's data.
    data_end: u64,
    /// How much has been read of the headers that follow that data.
    header_bytes: u64,
}

impl Progress {
    /// The headers have been read, and `stored` bytes of data follow.
    pub(super) fn at_member(self, stored: u64) -> Self {
        Self {
            data_end: self.position.saturating_add(stored),
            header_bytes: 0,
            ..self
        }
    }

    fn after(mut self, bytes: &[u8]) -> Self {
        let start = self.position;
        self.position += bytes.len() as u64;
        let last_content = last_content(bytes);
        if let Some(last) = last_content {
            self.content_end = start + last as u64 + 1;
        }
        if start >= self.data_end && (self.header_bytes > 0 || last_content.is_some()) {
            self.header_bytes += bytes.len() as u64;
        }
        self
    }

    /// Judges the end of the stream. `skipped` bytes came before those that were watched.
    pub(super) fn check_end(self, ends_with_text: bool, skipped: u64) -> io::Result<()> {
        let padding = self
            .position
            .saturating_sub(self.data_end.next_multiple_of(BLOCK));
        if padding == 0 {
            let cause = "the archive has no end mark";
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause));
        }
        // A download tool that reserves the whole file leaves zeros from where it stopped.
        let text_ends_in_zeros = ends_with_text && self.content_end + BLOCK <= self.data_end;
        let chosen_record = 1 << (self.position + skipped).trailing_zeros();
        let record = LARGEST_RECORD_BYTES
            .min(chosen_record)
            .max(USUAL_RECORD_BYTES);
        if text_ends_in_zeros || padding > END_MARK_BYTES + record {
            return Err(Refusal::EndsInZeros.into());
        }
        Ok(())
    }
}

/// Where the last byte is that is not zero. Every member is padded with zeros, so they are passed 16 at a time.
fn last_content(bytes: &[u8]) -> Option<usize> {
    let (_, chunks) = bytes.as_rchunks::<16>();
    let zeros = chunks.iter().rev().take_while(|chunk| **chunk == [0; 16]);
    let before = &bytes[..bytes.len() - zeros.count() * 16];
    before.iter().rposition(|byte| *byte != 0)
}

pub(super) struct Watched<'a, R> {
    inner: R,
    progress: &'a Cell<Progress>,
}

impl<'a, R> Watched<'a, R> {
    pub(super) fn new(inner: R, progress: &'a Cell<Progress>) -> Self {
        Self { inner, progress }
    }
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(out)?;
        let progress = self.progress.get().after(&out[..length]);
        self.progress.set(progress);
        if progress.header_bytes > LONGEST_HEADER_MIB << 20 {
            return Err(Refusal::LongHeader(LONGEST_HEADER_MIB).into());
        }
        Ok(length)
    }
}
