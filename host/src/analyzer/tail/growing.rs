//! Reads what is appended to one file, across rotation and truncation.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

use super::rotation;
use crate::analyzer::Session;
use crate::control::Control;

const MARK_BYTES: usize = 64;
const CHUNK_BYTES: u64 = 256 << 10;

type FileId = (u64, u64);

#[cfg(unix)]
fn file_id(metadata: &Metadata) -> Option<FileId> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.dev(), metadata.ino()))
}

/// Here a replaced file is only noticed by its mark.
#[cfg(not(unix))]
fn file_id(_: &Metadata) -> Option<FileId> {
    None
}

fn is_unlinked(file: &File) -> bool {
    #[cfg(unix)]
    return file
        .metadata()
        .is_ok_and(|metadata| std::os::unix::fs::MetadataExt::nlink(&metadata) == 0);
    #[cfg(not(unix))]
    file.metadata().is_err()
}

/// Where a file's text goes.
pub(super) struct Sink<'a> {
    pub(super) name: &'a str,
    pub(super) session: &'a mut Session,
    pub(super) control: &'a Control,
}

/// How far a file has been read.
#[derive(Default)]
struct Place {
    id: Option<FileId>,
    position: u64,
    /// The bytes just before `position`. If they change, the file was truncated and has grown again.
    mark: Vec<u8>,
}

impl Place {
    /// Whether `file` holds what was read. If so, it is left at `position`.
    fn is_in(&self, mut file: &File) -> io::Result<bool> {
        let mut found = Vec::new();
        file.seek(SeekFrom::Start(self.position - self.mark.len() as u64))?;
        file.take(self.mark.len() as u64).read_to_end(&mut found)?;
        Ok(found == self.mark)
    }

    /// Reads on from `position`, where `file` must be.
    fn read_on(&mut self, file: &File, sink: &mut Sink<'_>) -> io::Result<()> {
        // Only up to its present length, or a fast writer would keep the other files waiting for ever.
        let (length, mut chunk) = (file.metadata()?.len(), Vec::new());
        while self.position < length && sink.control.check().is_ok() {
            chunk.clear();
            if file.take(CHUNK_BYTES).read_to_end(&mut chunk)? == 0 {
                break;
            }
            // A writer that does not append leaves a hole of NULs where the truncated lines were.
            let may_be_hole = self.mark.iter().all(|byte| *byte == 0);
            let hole = chunk
                .iter()
                .take_while(|byte| may_be_hole && **byte == 0)
                .count();
            sink.session.push_text(sink.name, &chunk[hole..]);
            self.position += chunk.len() as u64;
            self.mark
                .extend_from_slice(&chunk[chunk.len().saturating_sub(MARK_BYTES)..]);
            self.mark
                .drain(..self.mark.len().saturating_sub(MARK_BYTES));
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Growing {
    /// Kept open so that its last lines can be read after it is renamed.
    file: Option<File>,
    place: Place,
    /// How far the file that had this name before was read.
    previous: Place,
    modified: Option<SystemTime>,
}

impl Growing {
    pub(super) fn is_open(&self) -> bool {
        self.file.is_some()
    }

    pub(super) fn close(&mut self) {
        self.file = None;
    }

    /// Whether the file at `path` has been read here under another name. A deleted file's id is soon used again.
    pub(super) fn has_read(&self, path: &Path, metadata: &Metadata) -> bool {
        [&self.place, &self.previous].iter().any(|place| {
            place.id.is_some()
                && place.id == file_id(metadata)
                && File::open(path)
                    .and_then(|file| place.is_in(&file))
                    .unwrap_or(false)
        })
    }

    /// Pushes all that is new.
    pub(super) fn poll(&mut self, path: &Path, sink: &mut Sink<'_>) -> io::Result<()> {
        let current = fs::metadata(path);
        if let Some(file) = self.file.take() {
            self.drain(&file, path, sink)?;
            // The writer goes on in a renamed file until it is told of the new one. A deleted one is let go.
            let is_succeeded =
                |current: &Metadata| file_id(current) != self.place.id && current.len() > 0;
            if !current
                .as_ref()
                .map_or_else(|_| is_unlinked(&file), is_succeeded)
            {
                self.file = Some(file);
                return Ok(());
            }
        }
        let current = current?;
        let seen = (self.place.id, self.place.position, self.modified);
        // Opening a pipe that has taken the file's name would block.
        if !current.is_file() || (file_id(&current), current.len(), current.modified().ok()) == seen
        {
            return Ok(());
        }
        let file = File::open(path)?;
        self.drain(&file, path, sink)?;
        self.file = Some(file);
        Ok(())
    }

    fn drain(&mut self, mut file: &File, path: &Path, sink: &mut Sink<'_>) -> io::Result<()> {
        let metadata = file.metadata()?;
        self.modified = metadata.modified().ok();
        if file_id(&metadata) != self.place.id || !self.place.is_in(file)? {
            if self.place.position > 0 {
                self.finish_from_copy(path, sink)?;
                sink.session.restart(sink.name);
            }
            self.previous = std::mem::replace(
                &mut self.place,
                Place {
                    id: file_id(&metadata),
                    ..Place::default()
                },
            );
            file.rewind()?;
        }
        self.place.read_on(file, sink)
    }

    /// After `copytruncate`, the lines that were written since the last look are only in the copy.
    fn finish_from_copy(&mut self, path: &Path, sink: &mut Sink<'_>) -> io::Result<()> {
        let mut copies = rotation::copies(path).filter_map(|copy| File::open(copy).ok());
        match copies.find(|copy| self.place.is_in(copy).unwrap_or(false)) {
            Some(copy) => self.place.read_on(&copy, sink),
            None => Ok(()),
        }
    }
}
