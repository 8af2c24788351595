//! Turns a journal's data objects into members of a JSON object.

use std::io::{self, Read};

use rustc_hash::FxHashMap;

use super::objects::{Objects, Payload};

// A data object's flags.
const XZ: u8 = 1;
const LZ4: u8 = 1 << 1;
const ZSTD: u8 = 1 << 2;

/// Most of an entry's fields are those of the entries just before it, so a small cache serves.
const CACHE_BYTES: usize = 4 << 20;
/// What the cache spends on a member besides its text.
const SLOT_BYTES: usize = 64;
/// systemd's own level takes 9 MiB.
const XZ_MEMORY_BYTES: u64 = 128 << 20;
/// LZ4 cannot pack by more, so a greater stated length is damage.
const LZ4_RATIO: usize = 255;

pub(super) struct Fields {
    /// By offset. `None` for an object that cannot be read.
    cache: FxHashMap<u64, Option<Vec<u8>>>,
    cached_bytes: usize,
    /// More of a field than this is never needed.
    longest: usize,
    /// Read or unpacked for objects that turned out to be damaged. It yields no output, which the budget would see.
    wasted_bytes: u64,
    zstd: zstd::zstd_safe::DCtx<'static>,
}

impl Fields {
    pub(super) fn new(longest: usize) -> Self {
        Self {
            cache: FxHashMap::default(),
            cached_bytes: 0,
            longest,
            wasted_bytes: 0,
            zstd: zstd::zstd_safe::DCtx::create(),
        }
    }

    /// `,"FIELD":"value"` for the data object at `offset`. `None` if that is damaged.
    pub(super) fn json_member(
        &mut self,
        objects: &mut Objects<'_>,
        offset: u64,
    ) -> io::Result<Option<&[u8]>> {
        if !self.cache.contains_key(&offset) {
            let member = self.read(objects, offset)?;
            if self.cached_bytes > CACHE_BYTES {
                self.cache.clear();
                self.cached_bytes = 0;
            }
            self.cached_bytes += SLOT_BYTES + member.as_ref().map_or(0, Vec::capacity);
            self.cache.insert(offset, member);
        }
        Ok(self.cache[&offset].as_deref())
    }

    fn read(&mut self, objects: &mut Objects<'_>, offset: u64) -> io::Result<Option<Vec<u8>>> {
        let Some(payload) = objects.payload(offset, self.longest)? else {
            return Ok(None);
        };
        let mut field = Vec::new();
        let is_unpacked = self.unpack(&payload, &mut field).is_ok();
        if let Some(equals) = memchr::memchr(b'=', &field).filter(|_| is_unpacked) {
            let mut member = Vec::with_capacity(field.len() + r#","":"""#.len());
            for (before, text) in [(b',', &field[..equals]), (b':', &field[equals + 1..])] {
                member.push(before);
                serde_json::to_writer(&mut member, &String::from_utf8_lossy(text))?;
            }
            return Ok(Some(member));
        }
        self.wasted_bytes += (payload.bytes.len() + field.len()) as u64;
        if self.wasted_bytes > objects.file_bytes().saturating_add(self.longest as u64) {
            return Err(io::Error::other("most of the journal's fields are damaged"));
        }
        Ok(None)
    }

    fn unpack(&mut self, payload: &Payload, field: &mut Vec<u8>) -> io::Result<()> {
        let (packed, longest) = (payload.bytes.as_slice(), self.longest as u64);
        match payload.flags {
            0 => field.extend_from_slice(packed),
            ZSTD => {
                let reset = self
                    .zstd
                    .reset(zstd::zstd_safe::ResetDirective::SessionOnly);
                reset.map_err(|_| io::ErrorKind::InvalidData)?;
                let decoder = zstd::Decoder::with_context(packed, &mut self.zstd);
                decoder.take(longest).read_to_end(field)?;
            }
            XZ => {
                let stream = liblzma::stream::Stream::new_stream_decoder(XZ_MEMORY_BYTES, 0)?;
                let decoder = liblzma::bufread::XzDecoder::new_stream(packed, stream);
                decoder.take(longest).read_to_end(field)?;
            }
            // The unpacked length, and then one block, which can only be unpacked whole.
            LZ4 => {
                let (length, block) = packed
                    .split_first_chunk()
                    .ok_or(io::ErrorKind::InvalidData)?;
                let length = u64::from_le_bytes(*length);
                if length > (block.len() * LZ4_RATIO) as u64 {
                    return Err(io::ErrorKind::InvalidData.into());
                }
                field.resize(length.min(longest) as usize, 0);
                if length > longest {
                    // Its entry is too long in any case, and a field of blanks makes it so.
                    field.fill(b' ');
                    field.insert(0, b'=');
                } else {
                    lz4_flex::block::decompress_into(block, field).map_err(io::Error::other)?;
                }
            }
            _ => return Err(io::ErrorKind::InvalidData.into()),
        }
        Ok(())
    }
}
