//! Reads text whose lines end in a bare carriage return, as some terminals' captures and old editors save it.

use std::io::{self, Read};

/// A progress bar also redraws itself with bare carriage returns, but it does end in a newline soon enough.
pub(super) fn has_bare_returns(head: &[u8]) -> bool {
    !head.contains(&b'\n') && head.trim_ascii_end().contains(&b'\r')
}

/// Turns each carriage return into a newline, until a real newline shows that the file has its own after all.
pub(super) struct ReturnsAsNewlines<R> {
    inner: R,
    has_newlines: bool,
}

impl<R> ReturnsAsNewlines<R> {
    pub(super) fn new(inner: R) -> Self {
        Self {
            inner,
            has_newlines: false,
        }
    }
}

impl<R: Read> Read for ReturnsAsNewlines<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(out)?;
        for byte in &mut out[..length] {
            self.has_newlines |= *byte == b'\n';
            if *byte == b'\r' && !self.has_newlines {
                *byte = b'\n';
            }
        }
        Ok(length)
    }
}
