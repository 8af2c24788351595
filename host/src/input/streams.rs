//! Small readers that the formats share.

use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use super::refusal::Refusal;

/// How much of a file is looked at to tell what it is.
pub(crate) const HEAD_BYTES: usize = 2048;
pub(super) const BUFFER_BYTES: usize = 64 << 10;
/// A copy for random access stays in memory up to this size.
const COPY_IN_MEMORY_BYTES: usize = 4 << 20;

pub(super) trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// The first bytes of a file.
pub(super) struct Head {
    pub(super) bytes: Vec<u8>,
    /// How many NULs were passed over before them, as rotation with `copytruncate` leaves.
    pub(super) zeros: u64,
}

impl Head {
    /// If `reader` fails after the first byte, it must fail again when it is read on: see [`Sticky`].
    pub(super) fn read(reader: &mut dyn Read) -> io::Result<Self> {
        let mut head = Self {
            bytes: Vec::with_capacity(HEAD_BYTES),
            zeros: 0,
        };
        loop {
            let outcome = reader.take(HEAD_BYTES as u64).read_to_end(&mut head.bytes);
            if head.bytes.is_empty() {
                return outcome.map(|_| head);
            }
            if head.bytes.iter().any(|byte| *byte != 0) {
                return Ok(head);
            }
            head.zeros += head.bytes.len() as u64;
            head.bytes.clear();
        }
    }
}

/// Repeats its first error. Some decoders report damage once, and then a clean end.
pub(super) struct Sticky<R> {
    inner: R,
    error: Option<io::Error>,
}

impl<R> Sticky<R> {
    pub(super) fn new(inner: R) -> Self {
        Self { inner, error: None }
    }
}

impl<R: Read> Read for Sticky<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if let Some(error) = &self.error {
            return Err(copy_of(error));
        }
        self.inner.read(out).inspect_err(|error| {
            self.error = (error.kind() != io::ErrorKind::Interrupted).then(|| copy_of(error));
        })
    }
}

impl<R: Seek> Seek for Sticky<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.inner.seek(position)
    }
}

fn copy_of(error: &io::Error) -> io::Error {
    match (Refusal::within(error), error.raw_os_error()) {
        (Some(refusal), _) => refusal.clone().into(),
        (None, Some(code)) => io::Error::from_raw_os_error(code),
        (None, None) => io::Error::new(error.kind(), error.to_string()),
    }
}

/// Tells `on_read` how far into a file or stream the reading has come. Bytes that are read twice count once.
pub(super) struct Counted<R, F> {
    inner: R,
    on_read: F,
    uncounted: u64,
}

impl<R, F> Counted<R, F> {
    pub(super) fn new(inner: R, length: Option<u64>, on_read: F) -> Self {
        Self {
            inner,
            on_read,
            uncounted: length.unwrap_or(u64::MAX),
        }
    }
}

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for Counted<R, F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(out)?;
        let counted = self.uncounted.min(length as u64);
        self.uncounted -= counted;
        (self.on_read)(counted)?;
        Ok(length)
    }
}

impl<R: Seek, F> Seek for Counted<R, F> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.inner.seek(position)
    }
}

/// As much of a stream as could be read, for random access.
pub(super) struct Copied {
    pub(super) file: SpooledTempFile,
    /// How the stream ended.
    pub(super) outcome: io::Result<()>,
}

pub(super) fn copy(stream: &mut dyn Read) -> io::Result<Copied> {
    let mut file = SpooledTempFile::new(COPY_IN_MEMORY_BYTES);
    let mut chunk = Vec::new();
    loop {
        chunk.clear();
        let outcome = stream.take(BUFFER_BYTES as u64).read_to_end(&mut chunk);
        file.write_all(&chunk)
            .map_err(|error| Refusal::NoScratch(error.to_string()))?;
        if outcome.is_err() || chunk.len() < BUFFER_BYTES {
            let outcome = outcome.map(drop);
            return Ok(Copied { file, outcome });
        }
    }
}

/// The length of `file`, which is left at its start.
pub(super) fn length_of(file: &mut dyn Seekable) -> io::Result<u64> {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    Ok(length)
}
