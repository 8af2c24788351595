//! Holds the selected events until their times can be resolved: in memory up to a budget, then compressed in a
//! private, unlinked file.

pub(crate) mod packed;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// A block is closed once it holds this much. Sorting keeps one block of each overlapping source in memory.
pub(crate) const BLOCK_BYTES: usize = 64 << 10;
pub(crate) const MEMORY_BYTES: usize = 40 << 20;

/// Where a block of records is.
pub(crate) enum Stored {
    Memory(Vec<u8>),
    Disk {
        offset: u64,
        packed: usize,
        length: usize,
    },
}

impl Stored {
    /// The memory that loading it would add.
    pub(crate) fn cost(&self) -> usize {
        match self {
            Self::Memory(_) => 0,
            Self::Disk { length, .. } => *length,
        }
    }
}

pub(crate) struct Spool {
    memory_left: AtomicUsize,
    /// The file, made on first use, and its length.
    file: Mutex<Option<(File, u64)>>,
}

impl Spool {
    pub(crate) fn new(memory_bytes: usize) -> Self {
        Self {
            memory_left: memory_bytes.into(),
            file: Mutex::default(),
        }
    }

    /// `scratch` is reused between calls.
    pub(crate) fn store(&self, block: &[u8], scratch: &mut Vec<u8>) -> io::Result<Stored> {
        let take = |left: usize| left.checked_sub(block.len());
        if self
            .memory_left
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, take)
            .is_ok()
        {
            return Ok(Stored::Memory(block.to_vec()));
        }
        scratch.resize(
            scratch
                .len()
                .max(lz4_flex::block::get_maximum_output_size(block.len())),
            0,
        );
        let packed = lz4_flex::block::compress_into(block, scratch).map_err(io::Error::other)?;
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let (file, end) = match &mut *file {
            Some(open) => open,
            unopened => unopened.insert((tempfile::tempfile()?, 0)),
        };
        let offset = file.seek(SeekFrom::Start(*end))?;
        file.write_all(&scratch[..packed])?;
        *end += packed as u64;
        Ok(Stored::Disk {
            offset,
            packed,
            length: block.len(),
        })
    }

    pub(crate) fn load(&self, stored: Stored) -> io::Result<Vec<u8>> {
        let (offset, packed, length) = match stored {
            Stored::Memory(block) => return Ok(block),
            Stored::Disk {
                offset,
                packed,
                length,
            } => (offset, packed, length),
        };
        let mut bytes = vec![0; packed];
        if let Some((file, _)) = &mut *self.file.lock().unwrap_or_else(PoisonError::into_inner) {
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(&mut bytes)?;
        }
        lz4_flex::block::decompress(&bytes, length).map_err(io::Error::other)
    }
}

/// Says why the temporary file failed.
pub(crate) fn failure(error: &io::Error) -> crate::Error {
    let folder = std::env::temp_dir();
    crate::Error::System(format!(
        "cannot keep events in {}: {error}; set TMPDIR to a folder with room",
        folder.display()
    ))
}
