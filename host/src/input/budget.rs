//! Bounds the work that a small file can cause: decompression bombs, and archives of countless members.
//!
//! Work is counted in unpacked bytes. A member and a very short line count as the bytes that take as long to scan.

use std::cell::{Cell, OnceCell};
use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::refusal::Refusal;
use super::streams::Sticky;
use crate::Limits;

/// Any stream may unpack to this much: short, repetitive logs reach any ratio.
const FREE_STREAM_BYTES: u64 = 256 << 20;
/// And any file, in all its streams. That is looser, so that a single bomb is refused before the archive around it.
const FREE_FILE_BYTES: u64 = 1 << 30;
/// So any archive may hold 65,536 members, and beyond that needs eight packed bytes for each.
const MEMBER_BYTES: u64 = 16 << 10;
const LEAST_LINE_BYTES: u64 = 64;
/// Logs pack to a tenth or a fiftieth. Only past this ratio are lines counted, which takes a pass over the bytes.
const SUSPECT_RATIO: u64 = 100;
/// A file counts once more for each such stretch of its path, which takes as much memory as all else about it.
const PATH_BYTES_PER_FILE: usize = 512;
/// A must-gather has more folders than files, and most of a sosreport is kernel state that is left out.
const NAMES_PER_FILE: u64 = 4;

/// The bytes that went into and came out of some decompression.
pub(super) struct Expansion {
    packed: Cell<u64>,
    unpacked: Cell<u64>,
    ratio: u64,
    free: u64,
}

impl Expansion {
    fn new(ratio: u64, free: u64) -> Self {
        Self {
            packed: Cell::new(0),
            unpacked: Cell::new(0),
            ratio,
            free,
        }
    }

    pub(super) fn add_packed(&self, bytes: u64) {
        self.packed.set(self.packed.get().saturating_add(bytes));
    }

    /// False if that is too much.
    fn add_unpacked(&self, bytes: u64) -> bool {
        self.unpacked.set(self.unpacked.get().saturating_add(bytes));
        self.unpacked.get() <= self.free || !self.exceeds(self.ratio)
    }

    fn exceeds(&self, ratio: u64) -> bool {
        self.unpacked.get() > self.packed.get().saturating_mul(ratio)
    }
}

/// The files of one analysis, each of which takes memory until the report is written.
#[derive(Clone, Default)]
pub(super) struct FileCount(Arc<Counts>);

#[derive(Default)]
struct Counts {
    files: AtomicU64,
    names: AtomicU64,
}

impl FileCount {
    /// Counts a file that is read.
    pub(super) fn add_file(&self, path: &str, limit: u64) -> Result<(), Refusal> {
        if add_path(&self.0.files, path) > limit {
            return Err(Refusal::TooManyFiles(limit));
        }
        Ok(())
    }

    /// Counts anything that has a name, and of which little else is kept.
    fn add_name(&self, path: &str, limit: u64) -> Result<(), Refusal> {
        if add_path(&self.0.names, path) > limit.saturating_mul(NAMES_PER_FILE) {
            return Err(Refusal::TooManyFiles(limit));
        }
        Ok(())
    }
}

/// Returns the new count.
fn add_path(count: &AtomicU64, path: &str) -> u64 {
    let weight = 1 + (path.len() / PATH_BYTES_PER_FILE) as u64;
    count.fetch_add(weight, Ordering::Relaxed) + weight
}

/// What one top-level file may cost. Once it is spent, it stays so.
pub(super) struct Budget<'a> {
    limits: &'a Limits,
    whole_file: Expansion,
    members: FileCount,
    spent: OnceCell<Refusal>,
}

impl<'a> Budget<'a> {
    pub(super) fn new(limits: &'a Limits, members: FileCount) -> Self {
        Self {
            limits,
            whole_file: Expansion::new(limits.expansion_ratio.saturating_mul(2), FREE_FILE_BYTES),
            members,
            spent: OnceCell::new(),
        }
    }

    pub(super) fn add_packed(&self, bytes: u64) {
        self.whole_file.add_packed(bytes);
    }

    pub(super) fn check(&self) -> io::Result<()> {
        self.spent
            .get()
            .map_or(Ok(()), |refusal| Err(refusal.clone().into()))
    }

    /// Counts a member of an archive, of whatever type.
    pub(super) fn add_member(&self, path: &str) -> io::Result<()> {
        if !self.whole_file.add_unpacked(MEMBER_BYTES) {
            self.spend(Refusal::Crowded);
        } else if let Err(refusal) = self.members.add_name(path, self.limits.files) {
            self.spend(refusal);
        }
        self.check()
    }

    /// Counts a member once more, as a file that is read.
    pub(super) fn add_file(&self, path: &str) -> io::Result<()> {
        if let Err(refusal) = self.members.add_file(path, self.limits.files) {
            self.spend(refusal);
        }
        self.check()
    }

    fn spend(&self, refusal: Refusal) {
        self.spent.get_or_init(|| refusal);
    }

    /// For one stream, of which `packed` bytes are known so far.
    pub(super) fn stream(&self, packed: u64) -> Expansion {
        let stream = Expansion::new(self.limits.expansion_ratio, FREE_STREAM_BYTES);
        stream.add_packed(packed);
        stream
    }

    /// Charges all that `unpacked` yields, to `stream` and to the file.
    pub(super) fn meter<'m>(
        &'m self,
        stream: &'m Expansion,
        unpacked: impl Read + 'm,
    ) -> impl Read + 'm {
        Sticky::new(Metered {
            inner: unpacked,
            stream,
            budget: self,
        })
    }
}

struct Metered<'a, R> {
    inner: R,
    stream: &'a Expansion,
    budget: &'a Budget<'a>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(out)?;
        let mut work = length as u64;
        if self.stream.exceeds(SUSPECT_RATIO) {
            let lines = memchr::memchr_iter(b'\n', &out[..length]).count() as u64;
            work = work.max(lines * LEAST_LINE_BYTES);
        }
        let whole_file = &self.budget.whole_file;
        if !whole_file.add_unpacked(work) {
            self.budget.spend(Refusal::Expands(whole_file.ratio));
        }
        if !self.stream.add_unpacked(work) {
            return Err(Refusal::Expands(self.stream.ratio).into());
        }
        self.budget.check().map(|()| length)
    }
}

/// Counts the bytes that a decoder takes as packed, and not those that only wait in the buffer.
pub(super) struct Packed<'a, R> {
    pub(super) inner: R,
    pub(super) stream: &'a Expansion,
}

impl<R: BufRead> Read for Packed<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(out)?;
        self.stream.add_packed(length as u64);
        Ok(length)
    }
}

impl<R: BufRead> BufRead for Packed<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.inner.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.stream.add_packed(length as u64);
        self.inner.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many bytes of `line`, repeated for ever, are let through if they came from `packed` bytes.
    fn allowed(line: &[u8], packed: u64) -> u64 {
        struct Endless(Vec<u8>);
        impl Read for Endless {
            fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
                self.0.as_slice().read(out)
            }
        }
        let limits = Limits::default();
        let budget = Budget::new(&limits, FileCount::default());
        budget.add_packed(packed);
        let stream = budget.stream(packed);
        let mut reader = budget.meter(&stream, Endless(line.repeat((1 << 20) / line.len())));
        let (mut chunk, mut total) = (vec![0; 1 << 20], 0);
        while let Ok(length) = reader.read(&mut chunk) {
            total += length as u64;
        }
        total >> 20
    }

    #[test]
    fn very_short_lines_spend_the_allowance_sooner() {
        let ordinary = [[b'x'; 127].as_slice(), b"\n"].concat();
        assert_eq!(allowed(&ordinary, 1000), 256);
        assert_eq!(allowed(b"a\n", 1000), 8);
    }

    #[test]
    fn members_need_packed_bytes_and_room_in_the_analysis() {
        let limits = Limits::default();
        let admitted = |packed, path: &str| {
            let budget = Budget::new(&limits, FileCount::default());
            budget.add_packed(packed);
            (0..).find(|_| budget.add_member(path).is_err()).unwrap()
        };
        assert_eq!(admitted(30_000, "a"), 65_536);
        assert_eq!(admitted(1 << 30, "a"), limits.files * 4);
        assert_eq!(admitted(1 << 30, &"a".repeat(4000)), limits.files / 2);
    }
}
