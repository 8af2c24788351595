//! Reads systemd's binary journal as the lines of `journalctl -o json`, so that a line's number is its entry's.
//!
//! The file is a header and then objects, appended in turn: a data object for each distinct `FIELD=value`, and an
//! entry object that lists their offsets. Entries are found by walking the objects, and not through the arrays that
//! index them, which a crash leaves stale. See <https://systemd.io/JOURNAL_FILE_FORMAT/>.
//!
//! No crate serves: `sdjournal` opens only folders on disk, and so nothing in an archive or on a pipe, and
//! `systemd-journal-reader` keeps every data object in memory and reads neither XZ nor LZ4.

mod fields;
mod objects;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Write};

use self::fields::Fields;
use self::objects::{Entry, Objects};
use super::refusal::Refusal;
use super::streams::Seekable;

pub(super) const SIGNATURE: &[u8] = b"LPKSHHRH";

pub(super) struct Journal<'a> {
    objects: Objects<'a>,
    fields: Fields,
    longest_line: usize,
    line: io::Cursor<Vec<u8>>,
    /// The entries so far of which every field could be read.
    whole: u64,
}

impl<'a> Journal<'a> {
    /// An entry is cut just past `longest_line`, for the scanner to refuse like any such line.
    pub(super) fn open(file: &'a mut dyn Seekable, longest_line: usize) -> io::Result<Self> {
        Ok(Self {
            objects: Objects::open(file)?,
            fields: Fields::new(longest_line),
            longest_line,
            line: io::Cursor::default(),
            whole: 0,
        })
    }

    fn write_line(&mut self, entry: &Entry) -> io::Result<()> {
        self.line.set_position(0);
        let line = self.line.get_mut();
        line.clear();
        write!(line, r#"{{"__REALTIME_TIMESTAMP":"{}""#, entry.realtime)?;
        write!(line, r#","__MONOTONIC_TIMESTAMP":"{}""#, entry.monotonic)?;
        let mut is_whole = true;
        for offset in &entry.fields {
            match self.fields.json_member(&mut self.objects, *offset)? {
                Some(member) => line.extend_from_slice(member),
                None => is_whole = false,
            }
            if line.len() > self.longest_line {
                line.truncate(self.longest_line);
                break;
            }
        }
        line.extend_from_slice(b"}\n");
        self.whole += u64::from(is_whole);
        Ok(())
    }

    /// A journal that was being written, or whose writer died, may hold more entries than its header has counted.
    fn check_count(&self) -> io::Result<()> {
        let (whole, stated) = (self.whole, self.objects.stated_entries());
        if whole < stated {
            return Err(Refusal::LostEntries { whole, stated }.into());
        }
        Ok(())
    }
}

impl Read for Journal<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.line.read(out)?;
            if length > 0 || out.is_empty() {
                return Ok(length);
            }
            match self.objects.next_entry()? {
                Some(entry) => self.write_line(&entry)?,
                None => return self.check_count().map(|()| 0),
            }
        }
    }
}
