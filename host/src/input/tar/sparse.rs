//! Sparse files in pax archives, as GNU tar and bsdtar write them. The `tar` crate knows only GNU's older headers.

use std::io::{self, BufRead, BufReader, Read};

use super::BLOCK_BYTES;

/// For the map that stands before the data.
const LONGEST_MAP_BYTES: u64 = 4 << 20;

/// What the `GNU.sparse.*` attributes say.
#[derive(Default)]
pub(super) struct Attributes {
    /// The header holds a made-up one.
    pub(super) name: Option<String>,
    /// Format 1.0 has the map in the data, and 0.0 and 0.1 have it here.
    has_map_in_data: bool,
    /// The offset and then the length of each stretch of data.
    map: Vec<u64>,
}

impl Attributes {
    /// `None` for a member that is not sparse.
    pub(super) fn of<R: Read>(entry: &mut ::tar::Entry<'_, R>) -> io::Result<Option<Self>> {
        let mut found: Option<Self> = None;
        // Binary attributes of other kinds may not parse.
        for attribute in entry.pax_extensions()?.into_iter().flatten().flatten() {
            let Some(key) = attribute.key_bytes().strip_prefix(b"GNU.sparse.") else {
                continue;
            };
            let value = String::from_utf8_lossy(attribute.value_bytes());
            let found = found.get_or_insert_default();
            match key {
                b"name" => found.name = Some(value.into_owned()),
                b"major" => found.has_map_in_data = value == "1",
                b"map" | b"offset" | b"numbytes" => {
                    for text in value.split(',') {
                        found.map.push(number(text)?);
                    }
                }
                _ => {}
            }
        }
        Ok(found)
    }

    /// The file with its holes, given what is stored of it.
    pub(super) fn expand<R: Read>(self, stored: R) -> io::Result<impl Read> {
        let mut stored = BufReader::new(stored);
        let map = if self.has_map_in_data {
            read_map(&mut stored)?
        } else {
            self.map
        };
        Ok(Expanded {
            stored,
            map: map.into_iter(),
            position: 0,
            data: 0..0,
        })
    }
}

fn damaged() -> io::Error {
    io::Error::other("its map of holes is malformed")
}

fn number(text: &str) -> io::Result<u64> {
    text.trim_end().parse().map_err(|_| damaged())
}

/// The count of stretches and then their numbers, one on each line, padded to a whole block.
fn read_map(stored: &mut impl BufRead) -> io::Result<Vec<u64>> {
    let mut lines = stored.take(LONGEST_MAP_BYTES);
    let mut next = || {
        let mut line = String::new();
        lines.read_line(&mut line)?;
        number(&line)
    };
    let count = next()?.saturating_mul(2);
    let map = (0..count).map(|_| next()).collect::<io::Result<_>>()?;
    let length = (LONGEST_MAP_BYTES - lines.limit()) as usize;
    let mut padding = [0; BLOCK_BYTES];
    stored.read_exact(&mut padding[..length.next_multiple_of(BLOCK_BYTES) - length])?;
    Ok(map)
}

struct Expanded<R> {
    stored: R,
    map: std::vec::IntoIter<u64>,
    position: u64,
    /// The stretch of data that `position` is in, or before.
    data: std::ops::Range<u64>,
}

impl<R: Read> Read for Expanded<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.position == self.data.end {
            let (Some(start), Some(length)) = (self.map.next(), self.map.next()) else {
                return Ok(0);
            };
            let end = start.checked_add(length).filter(|_| start >= self.position);
            self.data = start..end.ok_or_else(damaged)?;
        }
        let length = if self.position < self.data.start {
            io::repeat(0)
                .take(self.data.start - self.position)
                .read(out)?
        } else {
            (&mut self.stored)
                .take(self.data.end - self.position)
                .read(out)?
        };
        if length == 0 && !out.is_empty() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.position += length as u64;
        Ok(length)
    }
}
