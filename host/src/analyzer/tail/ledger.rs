//! Which texts have been read, under which names, and so what is new in a file that has changed.

use std::collections::{BTreeMap, VecDeque};
use std::fs::Metadata;
use std::io::{self, Read};
use std::time::SystemTime;

use super::progress::{self, CHUNK_BYTES, Progress};
use super::rotation;
use crate::analyzer::Session;
use crate::control::Control;

/// Texts that no name holds any more are remembered, as their copies may yet appear: this many, and
/// [`PAST_PER_NAME`] for each name.
const PAST: usize = 1024;
const PAST_PER_NAME: usize = 4;

/// Stays the same when a file is renamed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FileId {
    device: u64,
    inode: u64,
    /// A deleted file's inode is soon used again.
    created: Option<SystemTime>,
}

impl FileId {
    pub(super) fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (device, inode) = {
            use std::os::unix::fs::MetadataExt;
            (metadata.dev(), metadata.ino())
        };
        #[cfg(not(unix))]
        let (device, inode) = (0, 0);
        Self {
            device,
            inode,
            created: metadata.created().ok(),
        }
    }
}

struct Text {
    progress: Progress,
    /// The file that held it last, unless it was packed.
    file: Option<FileId>,
    /// The name that its file was about to be given.
    final_name: Option<String>,
    /// Its lines were pushed under this name, and not under another, or never.
    is_fed: bool,
    /// Other text took its place. If it comes back under that name, as a gauge's earlier value does, it is news.
    is_replaced: bool,
}

/// What to do about the text that a name holds now.
pub(super) enum Step {
    /// It goes on from what was read under this name, or is all known from there.
    Continue,
    /// It is all known from elsewhere.
    Copy(Progress),
    /// It begins with this much that is known from elsewhere, which may be nothing.
    Begin(Progress),
}

pub(super) struct Judgement {
    pub(super) step: Step,
    /// It may turn out to be a copy, once it or its original has been written further.
    pub(super) is_early: bool,
}

/// Where text goes.
pub(super) struct Sink<'a> {
    pub(super) session: &'a mut Session,
    pub(super) control: &'a Control,
    /// The text is only to be known, because it is from before what the user asked for.
    pub(super) is_muted: bool,
}

#[derive(Default)]
pub(super) struct Ledger {
    current: BTreeMap<String, Text>,
    past: VecDeque<(String, Text)>,
}

impl Ledger {
    /// How far the text that is being fed under this name has been read.
    pub(super) fn progress(&self, name: &str) -> Option<&Progress> {
        let text = self.current.get(name).filter(|text| text.is_fed)?;
        Some(&text.progress)
    }

    /// The same, if it was last found in this file.
    pub(super) fn progress_in(&self, name: &str, file: FileId) -> Option<&Progress> {
        let text = self.current.get(name)?;
        (text.is_fed && text.file == Some(file)).then_some(&text.progress)
    }

    /// Compares `text` with what this name held, and with what it could be a rotation, a copy or a renaming of.
    pub(super) fn judge(
        &self,
        name: &str,
        file: Option<FileId>,
        text: &mut dyn Read,
        control: &Control,
    ) -> Judgement {
        let originals = rotation::originals(name);
        let folder = &name[..name.rfind('/').unwrap_or(0)];
        let is_related = |other: &str, text: &Text| {
            let is_original = |it: &String| originals.contains(it);
            let is_sibling = !originals.is_empty() && other.starts_with(folder);
            (file.is_some() && text.file == file)
                || originals.iter().any(|original| original == other)
                || (text.final_name.as_deref() == Some(name))
                || (is_sibling && rotation::originals(other).iter().any(is_original))
        };
        let own = self.current.get(name);
        // An archive may have a hundred thousand members, of which few are rotated.
        let may_have_relatives = file.is_some() || !originals.is_empty();
        let others = self.current.iter().take_while(|_| may_have_relatives);
        let others = others.filter(|(other, text)| *other != name && is_related(other, text));
        let mut known: Vec<&Text> = own.into_iter().chain(others.map(|(_, it)| it)).collect();
        let current_count = known.len();
        for (other, text) in &self.past {
            if (other == name && !text.is_replaced) || (other != name && is_related(other, text)) {
                known.push(text);
            }
        }
        let progresses: Vec<&Progress> = known.iter().map(|text| &text.progress).collect();
        let overlap = progress::overlap(text, &progresses, control);
        let mut is_early = overlap.may_be_unfinished;
        let step = match overlap.with {
            Some(0) if own.is_some_and(|own| own.is_fed) => Step::Continue,
            Some(at) if overlap.is_all => Step::Copy(progresses[at].clone()),
            Some(at) => {
                is_early |= at < current_count && known[at].is_fed;
                Step::Begin(progresses[at].clone())
            }
            None => Step::Begin(Progress::default()),
        };
        Judgement { step, is_early }
    }

    /// Takes the step, and says from where on the text is to be [read](Self::read). `None` for a copy.
    pub(super) fn take(
        &mut self,
        name: &str,
        file: Option<FileId>,
        step: Step,
        sink: &mut Sink<'_>,
    ) -> Option<Resumption> {
        let (progress, is_copy) = match step {
            Step::Continue => {
                let text = self.current.get_mut(name)?;
                text.file = file;
                return Some(Resumption::at(&text.progress));
            }
            Step::Copy(progress) => (progress, true),
            Step::Begin(progress) => (progress, false),
        };
        let resumption = Resumption {
            start: progress.bytes - progress.unfinished,
            repeated: progress.unfinished,
        };
        let is_fed = !is_copy && !sink.is_muted;
        if is_fed {
            sink.session.restart(name, progress.lines + 1);
        } else {
            sink.session.close(name);
        }
        let text = Text {
            progress,
            file,
            final_name: rotation::final_name(name),
            is_fed,
            is_replaced: false,
        };
        if let Some(mut earlier) = self.current.insert(name.into(), text) {
            earlier.is_replaced = true;
            self.past.push_back((name.into(), earlier));
        }
        (!is_copy).then_some(resumption)
    }

    /// Pushes the rest of the text, which `rest` has from [`Resumption::start`] on.
    pub(super) fn read(
        &mut self,
        name: &str,
        resumption: Resumption,
        rest: &mut dyn Read,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let Some(text) = self.current.get_mut(name) else {
            return Ok(());
        };
        let (mut chunk, mut repeated) = (Vec::new(), resumption.repeated as usize);
        while sink.control.check().is_ok() {
            chunk.clear();
            let outcome = rest.take(CHUNK_BYTES).read_to_end(&mut chunk);
            // A writer that does not append leaves a hole of NULs where the truncated lines were.
            let is_hole = |byte: &&u8| **byte == 0 && text.progress.is_in_hole();
            let hole = chunk.iter().take_while(is_hole).count();
            if text.is_fed && hole < chunk.len() {
                sink.session.push_text(name, &chunk[hole..]);
            }
            let known = repeated.min(chunk.len());
            text.progress.advance(&chunk[known..]);
            repeated -= known;
            if outcome? == 0 {
                break;
            }
        }
        Ok(())
    }

    /// The name has gone.
    pub(super) fn close(&mut self, name: &str, session: &mut Session) {
        session.close(name);
        self.past.extend(self.current.remove_entry(name));
    }

    /// Forgets the oldest texts.
    pub(super) fn trim(&mut self) {
        let most = PAST + PAST_PER_NAME * self.current.len();
        self.past.drain(..self.past.len().saturating_sub(most));
    }
}

/// Where reading goes on.
#[derive(Clone, Copy)]
pub(super) struct Resumption {
    pub(super) start: u64,
    /// So many bytes from there are known, but are the start of a line that another source got only half of.
    repeated: u64,
}

impl Resumption {
    pub(super) fn at(progress: &Progress) -> Self {
        Self {
            start: progress.bytes,
            repeated: 0,
        }
    }
}
