//! Decoders for compressed streams.

use std::io::{self, BufRead, Read};

use super::packing::Compression;

/// `zstd --long` is a usual way to pack logs, and goes up to this window.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS == 64 { 31 } else { 30 };

pub(super) fn decoder<'a>(
    compression: Compression,
    packed: impl BufRead + 'a,
) -> io::Result<Box<dyn Read + 'a>> {
    Ok(match compression {
        Compression::Gzip => Box::new(Frames::<flate2::bufread::GzDecoder<_>>::new(packed)?),
        Compression::Bzip2 => Box::new(Frames::<bzip2::bufread::BzDecoder<_>>::new(packed)?),
        Compression::Zstd => Box::new(Frames::<zstd::Decoder<'static, _>>::new(packed)?),
        // Padding is a part of this format.
        Compression::Xz => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(packed)),
    })
}

/// A decoder that stops at the end of one frame.
trait Frame: Read + Sized {
    type Packed: BufRead;

    fn begin(packed: Self::Packed) -> io::Result<Self>;
    fn rest(self) -> Self::Packed;
}

impl<R: BufRead> Frame for flate2::bufread::GzDecoder<R> {
    type Packed = R;

    fn begin(packed: R) -> io::Result<Self> {
        Ok(Self::new(packed))
    }

    fn rest(self) -> R {
        self.into_inner()
    }
}

impl<R: BufRead> Frame for bzip2::bufread::BzDecoder<R> {
    type Packed = R;

    fn begin(packed: R) -> io::Result<Self> {
        Ok(Self::new(packed))
    }

    fn rest(self) -> R {
        self.into_inner()
    }
}

impl<R: BufRead> Frame for zstd::Decoder<'static, R> {
    type Packed = R;

    fn begin(packed: R) -> io::Result<Self> {
        let mut decoder = Self::with_buffer(packed)?.single_frame();
        decoder.window_log_max(ZSTD_WINDOW_LOG)?;
        Ok(decoder)
    }

    fn rest(self) -> R {
        self.finish()
    }
}

/// Concatenated frames. Unlike the crates' own readers, it accepts the zeros with which bsdtar and tape-style
/// writers pad their output.
struct Frames<F>(Option<F>);

impl<F: Frame> Frames<F> {
    fn new(packed: F::Packed) -> io::Result<Self> {
        Ok(Self(Some(F::begin(packed)?)))
    }
}

impl<F: Frame> Read for Frames<F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.0 {
            let length = frame.read(out)?;
            if length > 0 || out.is_empty() {
                return Ok(length);
            }
            if let Some(mut rest) = self.0.take().map(F::rest)
                && skip_padding(&mut rest)?
            {
                self.0 = Some(F::begin(rest)?);
            }
        }
        Ok(0)
    }
}

/// Whether anything follows the padding.
fn skip_padding(reader: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let waiting = reader.fill_buf()?;
        match waiting.iter().take_while(|byte| **byte == 0).count() {
            0 => return Ok(!waiting.is_empty()),
            padding => reader.consume(padding),
        }
    }
}
