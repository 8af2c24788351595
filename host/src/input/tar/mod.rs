//! Tar archives, read as streams.

mod sparse;
mod watch;

use std::cell::Cell;
use std::io::{self, BufReader, Read};

use self::watch::{Progress, Watched};
use super::Omission;
use super::refusal::Refusal;
use super::streams::BUFFER_BYTES;
use super::unpack::{Archive, Unpacker};

pub(super) const BLOCK_BYTES: usize = 512;
/// An archive without members is all zeros: the end mark alone, as Go writes it, or one whole record.
pub(super) const EMPTY_LENGTHS: [u64; 2] = [watch::END_MARK_BYTES, watch::USUAL_RECORD_BYTES];
/// Where a header states its type.
const TYPE_OFFSET: usize = 156;
/// `tar --label` writes it first, with an empty size that the `tar` crate refuses.
const VOLUME_LABEL: u8 = b'V';
/// The rest of a file that began in the volume before.
const CONTINUATION: u8 = b'M';
/// A folder with the list of its files, in an incremental archive.
const DUMPED_FOLDER: u8 = b'D';

impl Unpacker<'_> {
    pub(super) fn tar(
        &mut self,
        archive: &mut Archive<'_>,
        head: &[u8],
        rest: &mut dyn Read,
    ) -> io::Result<()> {
        let label = match head.get(TYPE_OFFSET) {
            Some(&VOLUME_LABEL) => BLOCK_BYTES.min(head.len()),
            _ => 0,
        };
        let progress = Cell::new(Progress::default());
        let buffered = BufReader::with_capacity(BUFFER_BYTES, head[label..].chain(rest));
        let mut members = ::tar::Archive::new(Watched::new(buffered, &progress));
        // Reading on past the end mark takes in concatenated archives, and reaches the compressor's checksum.
        members.set_ignore_zeros(true);
        let mut ends_with_text = false;
        for entry in members.entries()? {
            let mut entry = entry?;
            let stored = if entry.header().entry_type().is_gnu_sparse() {
                entry.header().entry_size()?
            } else {
                entry.size()
            };
            progress.set(progress.get().at_member(stored));
            ends_with_text = self.tar_member(archive, &mut entry)?;
        }
        progress.get().check_end(ends_with_text, label as u64)
    }

    /// Returns whether it was plain text, stored as it is.
    fn tar_member<R: Read>(
        &mut self,
        archive: &mut Archive<'_>,
        entry: &mut ::tar::Entry<'_, R>,
    ) -> io::Result<bool> {
        let kind = entry.header().entry_type();
        if kind.is_pax_global_extensions() {
            return Ok(false);
        }
        let sparse = sparse::Attributes::of(entry)?;
        let member = match sparse.as_ref().and_then(|sparse| sparse.name.clone()) {
            Some(member) => member,
            None => String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
        };
        let Some(name) = self.admit(archive, &member)? else {
            return Ok(false);
        };
        let target = entry.link_name_bytes().unwrap_or_default().into_owned();
        let (budget, depth) = (self.budget, archive.depth);
        if let Some(sparse) = sparse {
            // Holes unpack from nothing, so they are an expansion too.
            let stream = budget.stream(entry.size());
            match sparse.expand(entry) {
                Ok(whole) => drop(self.member(&name, &mut budget.meter(&stream, whole), depth)),
                Err(error) => self.report(&name, &error),
            }
        } else if kind.is_gnu_sparse() {
            let stream = budget.stream(entry.header().entry_size()?);
            self.member(&name, &mut budget.meter(&stream, entry), depth);
        } else if kind.is_symlink() {
            self.link(archive, name, &member, &mut target.as_slice());
        } else if kind.is_hard_link() {
            hard_link(archive, &String::from_utf8_lossy(&target)).tell(&name, self.visitor);
        } else if kind.is_fifo() || kind.is_block_special() || kind.is_character_special() {
            self.visitor.unread(name, super::walk::SPECIAL_FILE.into());
        } else if kind.as_byte() == CONTINUATION {
            self.report(&name, &Refusal::Split.into());
        } else if !kind.is_dir() && !matches!(kind.as_byte(), DUMPED_FOLDER | VOLUME_LABEL) {
            // POSIX has any unknown type read as a regular file.
            return Ok(self.member(&name, entry, depth));
        }
        Ok(false)
    }
}

/// A hard link's target always comes before it.
fn hard_link(archive: &Archive<'_>, target: &str) -> Omission {
    if archive.contents.holds(target) {
        Omission::Harmless("a hard link to a file that is read under another name")
    } else {
        let shown = target.floor_char_boundary(super::unpack::LONGEST_NAME_BYTES);
        Omission::Loss(Refusal::LinkDangles(target[..shown].into()))
    }
}
