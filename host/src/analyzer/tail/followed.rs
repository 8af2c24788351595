//! One followed name, whichever file has it: appended to, rewritten, replaced, rotated or removed.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use super::ledger::{FileId, Ledger, Resumption, Sink, Step};
use super::progress::{self, Progress};
use super::{packed, rotation};
use crate::input::{self, HEAD_BYTES};
use crate::stamp::Stamp;

/// Up to this size, all of a file is compared at each change. A longer one that has grown is known by its ends.
const COMPARED_BYTES: u64 = 256 << 10;
/// A file may change again within this time and keep its times, on the coarsest file systems.
const TIME_GRAIN: Duration = Duration::from_secs(2);
/// An archive, or what may be half a copy, is read when it has not grown for this long.
const SETTLE: Duration = Duration::from_secs(2);
/// Or when it has been waited for this long.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// Unpacking one file again and again may take no more than one part in this many of the time.
const UNPACKING_SHARE: u32 = 10;
/// A file that was moved out of a followed folder is let go when it has not grown for this long.
const MOVED_AWAY: Duration = Duration::from_secs(60);
/// So many unpacked files are known again after a renaming, without being unpacked.
const UNPACKED: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// What is in the files is whole, and none of it has been read.
    First,
    Middle,
    /// Nothing is left to wait for.
    Last,
}

/// What all followed names share.
#[derive(Default)]
pub(super) struct Shared {
    pub(super) ledger: Ledger,
    /// The files that were open when this pass began.
    pub(super) open: HashSet<FileId>,
    unpacked: VecDeque<Unpacked>,
}

/// What renaming leaves as it is.
#[derive(PartialEq)]
struct Unpacked {
    id: FileId,
    length: u64,
    modified: Option<SystemTime>,
}

/// Kept open so that its last lines can be read after it is renamed.
struct Open {
    file: File,
    id: FileId,
    grew_at: Instant,
}

struct Waiting {
    since: Instant,
    /// The greatest length that the file has had, and when it reached it.
    length: u64,
    grew_at: Instant,
}

pub(super) struct Followed {
    path: PathBuf,
    /// The user named it, so it is waited for when it is missing.
    is_named: bool,
    open: Option<Open>,
    /// The file as it was when all of it had been dealt with.
    seen: Option<(FileId, Stamp)>,
    waiting: Option<Waiting>,
    unpack_after: Option<Instant>,
    /// The names that its texts have: its own, or those of its members.
    sources: BTreeSet<String>,
    has_failed: bool,
}

impl Followed {
    pub(super) fn new(path: PathBuf, is_named: bool) -> Self {
        Self {
            path,
            is_named,
            open: None,
            seen: None,
            waiting: None,
            unpack_after: None,
            sources: BTreeSet::new(),
            has_failed: false,
        }
    }

    pub(super) fn open_file(&self) -> Option<FileId> {
        self.open.as_ref().map(|open| open.id)
    }

    pub(super) fn close_file(&mut self) {
        self.open = None;
    }

    /// Pushes all that is new, and says whether there is still anything to follow.
    pub(super) fn poll(
        &mut self,
        name: &str,
        pass: Pass,
        shared: &mut Shared,
        sink: &mut Sink<'_>,
    ) -> bool {
        match self.look(name, pass, shared, sink) {
            Ok(true) if self.has_failed && self.seen.is_some() => {
                self.has_failed = false;
                sink.session.retract_problems(name);
            }
            Ok(true) => {}
            Ok(false) => {
                for source in &self.sources {
                    shared.ledger.close(source, sink.session);
                }
                sink.session.forget_unread(name);
                return false;
            }
            // It has gone this very moment, which the next look finds.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => {
                (self.has_failed, self.seen) = (true, None);
                sink.session.problem(input::failure(name, &error));
            }
        }
        true
    }

    fn look(
        &mut self,
        name: &str,
        pass: Pass,
        shared: &mut Shared,
        sink: &mut Sink<'_>,
    ) -> io::Result<bool> {
        let present = self.present()?;
        let id = present.as_ref().map(FileId::of);
        if self.open_file() != id {
            self.read_moved(name, &mut shared.ledger, sink)?;
        }
        let Some(present) = present else {
            let has_its_name_now = rotation::final_name(name).is_some();
            return Ok(!has_its_name_now && self.open.as_ref().is_some_and(|it| self.may_go_on(it)));
        };
        // The writer goes on in a renamed file until it is told of the new one, and is read there under its old name.
        let is_read_elsewhere =
            id != self.open_file() && id.is_some_and(|id| shared.open.contains(&id));
        let is_seen = self.seen == id.zip(Some(Stamp::of(&present)));
        if present.len() > 0 && !is_seen && !is_read_elsewhere {
            self.read(name, pass, shared, sink)?;
        }
        Ok(true)
    }

    /// Opening a pipe that has taken the name would block, and a link may lead anywhere.
    fn present(&self) -> io::Result<Option<Metadata>> {
        let found = if self.is_named {
            fs::metadata(&self.path)
        } else {
            fs::symlink_metadata(&self.path)
        };
        match found {
            Ok(metadata) => Ok(Some(metadata).filter(Metadata::is_file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) if error.kind() == io::ErrorKind::NotADirectory => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn may_go_on(&self, open: &Open) -> bool {
        #[cfg(unix)]
        let has_name = |it: Metadata| std::os::unix::fs::MetadataExt::nlink(&it) > 0;
        #[cfg(not(unix))]
        let has_name = |_| true;
        open.file.metadata().is_ok_and(has_name)
            && (self.is_named || open.grew_at.elapsed() < MOVED_AWAY)
    }

    /// Reads on in the file that had the name.
    fn read_moved(
        &mut self,
        name: &str,
        ledger: &mut Ledger,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let (Some(open), Some(progress)) = (&mut self.open, ledger.progress(name)) else {
            return Ok(());
        };
        let length = open.file.metadata()?.len();
        if !progress.has_ends_in(&open.file)? {
            // It holds other text now, which is for its new name to find.
            self.open = None;
        } else if length > progress.bytes {
            open.grew_at = Instant::now();
            let resumption = Resumption::at(progress);
            let mut rest = part(&open.file, resumption.start, length)?;
            ledger.read(name, resumption, &mut rest, sink)?;
        }
        Ok(())
    }

    fn read(
        &mut self,
        name: &str,
        pass: Pass,
        shared: &mut Shared,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let file = File::open(&self.path)?;
        let metadata = file.metadata()?;
        let (id, stamp) = (FileId::of(&metadata), Stamp::of(&metadata));
        let ledger = &mut shared.ledger;
        let step = if self.has_only_grown(name, &file, &metadata, ledger, sink)? {
            Step::Continue
        } else if !is_plain_text(&file)? {
            self.read_packed(name, &metadata, pass, shared, sink);
            return Ok(());
        } else if pass == Pass::First {
            Step::Begin(Progress::default())
        } else {
            let mut text = part(&file, 0, stamp.length)?;
            let judgement = ledger.judge(name, Some(id), &mut text, sink.control);
            if judgement.is_early && self.waits(stamp.length, pass) {
                return Ok(());
            }
            judgement.step
        };
        if !matches!(step, Step::Continue) {
            sink.session.forget_unread(name);
        }
        self.sources.insert(name.into());
        (self.open, self.waiting) = (None, None);
        match ledger.take(name, Some(id), step, sink) {
            Some(resumption) => {
                let mut rest = part(&file, resumption.start, stamp.length)?;
                ledger.read(name, resumption, &mut rest, sink)?;
                let grew_at = Instant::now();
                self.open = (!sink.is_muted).then_some(Open { file, id, grew_at });
            }
            None => sink.session.unread(name.into(), super::COPY.into()),
        }
        let is_fresh = stamp.changed().elapsed().is_ok_and(|age| age < TIME_GRAIN);
        let may_hide_change = is_fresh && stamp.length <= COMPARED_BYTES;
        self.seen = (!may_hide_change).then_some((id, stamp));
        Ok(())
    }

    /// The usual case, which is told without a look at other names.
    fn has_only_grown(
        &self,
        name: &str,
        file: &File,
        metadata: &Metadata,
        ledger: &Ledger,
        sink: &Sink<'_>,
    ) -> io::Result<bool> {
        let Some(progress) = ledger.progress_in(name, FileId::of(metadata)) else {
            return Ok(false);
        };
        // The first few bytes of an archive pass for text.
        if progress.bytes < HEAD_BYTES as u64 && !is_plain_text(file)? {
            return Ok(false);
        }
        if progress.bytes > COMPARED_BYTES && metadata.len() > progress.bytes {
            return progress.has_ends_in(file);
        }
        let mut text = part(file, 0, metadata.len())?;
        let overlap = progress::overlap(&mut text, &[progress], sink.control);
        Ok(overlap.with.is_some())
    }

    fn read_packed(
        &mut self,
        name: &str,
        metadata: &Metadata,
        pass: Pass,
        shared: &mut Shared,
        sink: &mut Sink<'_>,
    ) {
        let unpacked = Unpacked {
            id: FileId::of(metadata),
            length: metadata.len(),
            modified: metadata.modified().ok(),
        };
        let is_same_file = self.seen.is_some_and(|(id, _)| id == unpacked.id);
        let is_renamed = !is_same_file && shared.unpacked.contains(&unpacked);
        if !is_renamed && !sink.is_muted {
            let is_too_soon = self.unpack_after.is_some_and(|time| Instant::now() < time);
            if self.waits(unpacked.length, pass) || (is_too_soon && pass != Pass::Last) {
                return;
            }
            let began = Instant::now();
            sink.session.forget_unread(name);
            let is_first = pass == Pass::First;
            let sources = packed::read(name, &self.path, is_first, &mut shared.ledger, sink);
            let earlier = std::mem::replace(&mut self.sources, BTreeSet::from_iter(sources));
            for source in earlier.difference(&self.sources) {
                shared.ledger.close(source, sink.session);
            }
            self.unpack_after = Some(began + began.elapsed() * UNPACKING_SHARE);
        }
        (self.open, self.waiting, self.has_failed) = (None, None, false);
        self.seen = Some((unpacked.id, Stamp::of(metadata)));
        if shared.unpacked.len() == UNPACKED {
            shared.unpacked.pop_front();
        }
        shared.unpacked.push_back(unpacked);
    }

    /// Whether to give a file of this length more time to be written.
    fn waits(&mut self, length: u64, pass: Pass) -> bool {
        let now = Instant::now();
        let waiting = self.waiting.get_or_insert(Waiting {
            since: now,
            length,
            grew_at: now,
        });
        if length > waiting.length {
            (waiting.length, waiting.grew_at) = (length, now);
        }
        pass == Pass::Middle
            && waiting.grew_at.elapsed() < SETTLE
            && waiting.since.elapsed() < LONGEST_WAIT
    }
}

/// Only up to the length that it had at the look, or a fast writer would keep the other files waiting for ever.
fn part(mut file: &File, start: u64, end: u64) -> io::Result<io::Take<&File>> {
    file.seek(SeekFrom::Start(start))?;
    Ok(file.take(end.saturating_sub(start)))
}

fn is_plain_text(file: &File) -> io::Result<bool> {
    let mut head = Vec::new();
    part(file, 0, HEAD_BYTES as u64)?.read_to_end(&mut head)?;
    // Truncation under a writer that does not append leaves a hole before the text.
    let hole = head.iter().take_while(|byte| **byte == 0).count();
    Ok(hole == head.len() || input::is_plain_text(&head[hole..]))
}
