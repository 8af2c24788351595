//! Peels compression and archives off a file until text remains.

use std::fs::File;
use std::io::{self, BufReader, Read};

use super::budget::{Budget, Packed};
use super::download;
use super::journal::Journal;
use super::links::Contents;
use super::packing::{self, Compression, Indexed, Packing};
use super::place::Place;
use super::refusal::Refusal;
use super::streams::{self, BUFFER_BYTES, Counted, Head, Seekable, Sticky};
use super::{Entry, Origin, Visitor, binary, compressed, failure, tar};
use crate::report::{Problem, ProblemKind};
use crate::{Limits, layout};

/// Linux's `PATH_MAX`, for a member's name and for a link's target.
pub(super) const LONGEST_NAME_BYTES: usize = 4096;
/// How much of a longer name is shown.
const SHOWN_NAME_BYTES: usize = 100;

/// Unpacks one top-level file.
pub(crate) struct Unpacker<'a> {
    pub(super) limits: &'a Limits,
    pub(super) visitor: &'a mut dyn Visitor,
    pub(super) budget: &'a Budget<'a>,
    /// How much of each name the user gave.
    given: usize,
}

/// An archive whose members are being read.
pub(super) struct Archive<'a> {
    pub(super) name: &'a str,
    /// How many layers lie around its members.
    pub(super) depth: u32,
    pub(super) contents: Contents,
}

impl Unpacker<'_> {
    /// Hands every file in `entry` to `visitor`. `on_read` hears of the stored bytes, and can stop the reading.
    pub(crate) fn run(
        entry: Entry,
        limits: &Limits,
        visitor: &mut dyn Visitor,
        on_read: &dyn Fn(u64) -> io::Result<()>,
    ) {
        let budget = Budget::new(limits, entry.members);
        let on_read = |bytes| {
            budget.add_packed(bytes);
            on_read(bytes)
        };
        let mut unpacker = Unpacker {
            limits,
            visitor,
            budget: &budget,
            given: entry.given,
        };
        let name = entry.name.as_str();
        if unpacker.skips(name) {
            return;
        }
        let outcome = match entry.origin {
            Origin::File(path) => {
                let open = || match &entry.confinement {
                    Some(confinement) => confinement.open(&path),
                    None => File::open(&path),
                };
                unpacker.file(name, &open, &on_read)
            }
            Origin::Stream(stream) => {
                let mut stream = Sticky::new(Counted::new(stream, None, on_read));
                unpacker.stream(name, &mut stream, 0).map(drop)
            }
        };
        if let Err(error) = budget.check().and(outcome) {
            let problem = unpacker.problem(name, &error);
            unpacker.visitor.problem(problem);
        }
    }

    pub(super) fn place<'n>(&self, name: &'n str) -> Place<'n> {
        Place::new(name, self.given)
    }

    fn skips(&mut self, name: &str) -> bool {
        if !self.visitor.wants(name) {
            return true;
        }
        layout::skip_reason(name)
            .or_else(|| binary::by_name(self.place(name)))
            .map(|reason| self.visitor.unread(name.into(), reason.into()))
            .is_some()
    }

    fn problem(&self, name: &str, error: &io::Error) -> Problem {
        let problem = failure(name, error);
        let is_damaged = problem.kind == ProblemKind::Damaged;
        if is_damaged && self.place(name).names_part_of_archive() {
            return Refusal::Split.problem(name);
        }
        problem
    }

    /// Reports a member's failure, which does not stop its neighbours. A spent budget does, and is reported once,
    /// for the whole file.
    pub(super) fn report(&mut self, name: &str, error: &io::Error) {
        if self.budget.check().is_ok() {
            let problem = self.problem(name, error);
            self.visitor.problem(problem);
        }
    }

    /// Counts a member of any type, and returns what the report calls it. `None` if it is refused.
    pub(super) fn admit(
        &mut self,
        archive: &mut Archive<'_>,
        member: &str,
    ) -> io::Result<Option<String>> {
        let shown = |member: &str| format!("{}!/{}", archive.name, member.trim_start_matches("./"));
        if member.len() > LONGEST_NAME_BYTES {
            let name = shown(&member[..member.floor_char_boundary(SHOWN_NAME_BYTES)]) + "...";
            self.budget.add_member(&name)?;
            self.report(&name, &Refusal::LongName(LONGEST_NAME_BYTES).into());
            return Ok(None);
        }
        let name = shown(member);
        self.budget.add_member(&name)?;
        archive.contents.add(member);
        Ok(Some(name))
    }

    /// Notes a symbolic link that has been admitted, whose content is its target.
    pub(super) fn link(
        &mut self,
        archive: &mut Archive<'_>,
        name: String,
        member: &str,
        content: &mut dyn Read,
    ) {
        let mut target = Vec::new();
        let read = content
            .take(LONGEST_NAME_BYTES as u64)
            .read_to_end(&mut target);
        let target = String::from_utf8_lossy(&target).into_owned();
        // The target is kept to the end, so it counts like another name.
        match read.and_then(|_| self.budget.add_member(&target)) {
            Ok(()) => archive.contents.add_link(name, member, target),
            Err(error) => self.report(&name, &error),
        }
    }

    /// Reads a file in an archive. Returns whether it was plain text.
    pub(super) fn member(&mut self, name: &str, reader: &mut dyn Read, depth: u32) -> bool {
        if self.skips(name) || self.budget.add_file(name).is_err() {
            return false;
        }
        self.stream(name, reader, depth)
            .inspect_err(|error| self.report(name, error))
            .unwrap_or(false)
    }

    fn file(
        &mut self,
        name: &str,
        open: &dyn Fn() -> io::Result<File>,
        on_read: &dyn Fn(u64) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = Sticky::new(Counted::new(open()?, None, on_read));
        let head = Head::read(&mut file)?;
        match packing::sniff(&head.bytes) {
            Some(Packing::Indexed(format)) if head.zeros == 0 => {
                let unread = streams::length_of(&mut file)?.saturating_sub(head.bytes.len() as u64);
                let mut file = Counted::new(open()?, Some(unread), on_read);
                self.indexed(name, format, &mut file, 0)
            }
            _ => self.content(name, &head, &mut file, 0).map(drop),
        }
    }

    /// Returns whether it was plain text.
    fn stream(&mut self, name: &str, reader: &mut dyn Read, depth: u32) -> io::Result<bool> {
        let head = Head::read(reader)?;
        self.content(name, &head, reader, depth)
    }

    fn content(
        &mut self,
        name: &str,
        head: &Head,
        rest: &mut dyn Read,
        depth: u32,
    ) -> io::Result<bool> {
        let Some(packing) = packing::sniff(&head.bytes) else {
            return self.not_packed(name, head, rest, depth);
        };
        let mut whole = head.bytes.as_slice().chain(rest);
        match packing {
            Packing::Compressed(compression) => {
                self.compressed(name, compression, &mut whole, depth)?;
            }
            Packing::Tar => self.archive(name, depth, |unpacker, archive| {
                unpacker.tar(archive, &head.bytes, whole.into_inner().1)
            })?,
            Packing::Indexed(format) => {
                self.inside(depth)?;
                // It counts once more against the limit on files: its copy and index cost as much memory as one.
                self.budget.add_file(name)?;
                let mut copied = streams::copy(&mut whole)?;
                let outcome = self.indexed(name, format, &mut copied.file, depth);
                copied.outcome.and(outcome)?;
            }
        }
        Ok(false)
    }

    /// Reads what is not packed, and holds it against its name. Returns whether it was text.
    fn not_packed(
        &mut self,
        name: &str,
        head: &Head,
        rest: &mut dyn Read,
        depth: u32,
    ) -> io::Result<bool> {
        let place = self.place(name);
        let is_archive = place.names_archive() || place.names_part_of_archive();
        if head.bytes.is_empty() {
            // Collectors write empty archives. One that the user names is a download that never began.
            let may_be_empty = place.has_extension(&["tar"]) && !place.is_given();
            if may_be_empty && tar::EMPTY_LENGTHS.contains(&head.zeros) {
                self.visitor.unread(name.into(), "an empty archive".into());
                return Ok(false);
            } else if head.zeros > 0 && (is_archive || place.names_log()) {
                return Err(Refusal::OnlyZeros.into());
            } else if is_archive {
                return Err(Refusal::NoArchive("empty").into());
            }
        }
        let is_text = self.text(name, &mut head.bytes.as_slice().chain(rest), depth)?;
        if is_text && is_archive {
            return Err(Refusal::NoArchive("plain text").into());
        }
        if is_text && download::is_failed_command(&head.bytes, self.place(name)) {
            return Err(Refusal::FailedDownload("kubectl's error").into());
        }
        Ok(is_text)
    }

    /// The depth of what a layer at `depth` holds.
    fn inside(&self, depth: u32) -> io::Result<u32> {
        let limit = self.limits.nesting_depth;
        if depth >= limit {
            return Err(Refusal::TooDeep(limit).into());
        }
        Ok(depth + 1)
    }

    fn compressed(
        &mut self,
        name: &str,
        compression: Compression,
        reader: &mut dyn Read,
        depth: u32,
    ) -> io::Result<()> {
        let (depth, budget) = (self.inside(depth)?, self.budget);
        let stream = budget.stream(0);
        let packed = Packed {
            inner: BufReader::with_capacity(BUFFER_BYTES, reader),
            stream: &stream,
        };
        let mut unpacked = budget.meter(&stream, compressed::decoder(compression, packed)?);
        let head = Head::read(&mut unpacked)?;
        if packing::sniff(&head.bytes).is_some() {
            return self.content(name, &head, &mut unpacked, depth).map(drop);
        }
        // It has arrived whole, so a name like `log.tar.gz` is only a slip.
        self.text(name, &mut head.bytes.as_slice().chain(unpacked), depth)
            .map(drop)
    }

    fn indexed(
        &mut self,
        name: &str,
        format: Indexed,
        file: &mut dyn Seekable,
        depth: u32,
    ) -> io::Result<()> {
        match format {
            Indexed::Zip => {
                self.archive(name, depth, |unpacker, archive| unpacker.zip(archive, file))
            }
            Indexed::SevenZip => self.archive(name, depth, |unpacker, archive| {
                unpacker.seven_zip(archive, file)
            }),
            Indexed::Journal => {
                let budget = self.budget;
                // Entries share their fields, so a journal expands like a compressed stream.
                let stream = budget.stream(streams::length_of(file)?);
                let entries = Journal::open(file, self.limits.line_bytes)?;
                self.visitor
                    .text(name.into(), &mut budget.meter(&stream, entries), true);
                Ok(())
            }
        }
    }

    /// Has `read_members` go through an archive, and then judges its links.
    fn archive(
        &mut self,
        name: &str,
        depth: u32,
        read_members: impl FnOnce(&mut Self, &mut Archive<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut archive = Archive {
            name,
            depth: self.inside(depth)?,
            contents: Contents::default(),
        };
        // After a failure, a missing target may only lie in the part that was not read.
        read_members(self, &mut archive)?;
        for (link, omission) in archive.contents.broken_links(self.given) {
            omission.tell(link, self.visitor);
        }
        Ok(())
    }
}
