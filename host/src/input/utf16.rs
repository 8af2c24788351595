//! Reads UTF-16, as PowerShell writes it, as UTF-8.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding};

const CHUNK_BYTES: usize = 16 << 10;

pub(super) struct Utf16Reader<R> {
    inner: R,
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    decoded: io::Cursor<String>,
}

impl<R: Read> Utf16Reader<R> {
    pub(super) fn new(inner: R, encoding: &'static Encoding) -> Self {
        Self {
            inner,
            decoder: Some(encoding.new_decoder_with_bom_removal()),
            decoded: io::Cursor::default(),
        }
    }
}

impl<R: Read> Read for Utf16Reader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let given = self.decoded.read(out)?;
            let Some(decoder) = self
                .decoder
                .as_mut()
                .filter(|_| given == 0 && !out.is_empty())
            else {
                return Ok(given);
            };
            let mut chunk = [0; CHUNK_BYTES];
            let length = self.inner.read(&mut chunk)?;
            // Two bytes never become more than three, so the decoder always has room.
            let mut text = String::with_capacity(CHUNK_BYTES * 2);
            let _ = decoder.decode_to_string(&chunk[..length], &mut text, length == 0);
            self.decoded = io::Cursor::new(text);
            if length == 0 {
                self.decoder = None;
            }
        }
    }
}
