//! Refuses decompression bombs.

use std::cell::Cell;
use std::io::{self, Read, Seek};

/// Anything may unpack to this much: short, repetitive logs reach any ratio.
const FREE_BYTES: u64 = 256 << 20;

/// Counts the bytes that pass, and tells `on_read`.
pub(super) struct Counted<R, F> {
    pub(super) inner: R,
    pub(super) on_read: F,
}

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for Counted<R, F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(out)?;
        (self.on_read)(length as u64)?;
        Ok(length)
    }
}

impl<R: Seek, F> Seek for Counted<R, F> {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        self.inner.seek(position)
    }
}

/// The bytes that went into and came out of some decompression.
pub(super) struct Expansion {
    packed: Cell<u64>,
    unpacked: Cell<u64>,
    ratio: u64,
    free: u64,
}

impl Expansion {
    /// For one compressed stream.
    pub(super) fn of_stream(ratio: u64) -> Self {
        Self {
            packed: Cell::new(0),
            unpacked: Cell::new(0),
            ratio,
            free: FREE_BYTES,
        }
    }

    /// For all the streams in one file, which may each be small. It is the looser of the two, so that a single
    /// bomb is refused before the archive around it is.
    pub(super) fn of_file(ratio: u64) -> Self {
        Self {
            free: 4 * FREE_BYTES,
            ..Self::of_stream(ratio.saturating_mul(2))
        }
    }

    pub(super) fn add_packed(&self, bytes: u64) {
        self.packed.set(self.packed.get().saturating_add(bytes));
    }

    pub(super) fn add_unpacked(&self, bytes: u64) -> io::Result<()> {
        self.unpacked.set(self.unpacked.get() + bytes);
        self.check()
    }

    pub(super) fn check(&self) -> io::Result<()> {
        if self.unpacked.get() > self.free.max(self.packed.get().saturating_mul(self.ratio)) {
            let ratio = self.ratio;
            let refusal = format!(
                "it unpacks to more than {ratio} times its size, so the rest was not read; raise --max-expansion to read it"
            );
            return Err(io::Error::new(io::ErrorKind::QuotaExceeded, refusal));
        }
        Ok(())
    }
}
