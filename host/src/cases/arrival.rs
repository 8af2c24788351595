//! The signs that an entry has not arrived whole, although it has stopped changing.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::entry::{Entry, PARTIAL_ENDINGS};
use crate::report::{ProblemKind, Report};
use crate::{input, sanitize};

/// Prose that is shorter than this was pasted or typed, and people leave out the last newline.
const PASTE_BYTES: u64 = 64 << 10;
/// A file that ends in this many zeros was given its full size before it was filled. tar pads with 10 KiB.
const UNFILLED_BYTES: u64 = 64 << 10;

/// A reason to think that more is to come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sign {
    /// It names the file, and is safe to print.
    pub(super) reason: String,
    /// If not, evidence that is all there can look the same.
    pub(super) is_certain: bool,
}

impl Sign {
    fn doubtful(entry: &Entry, file: &Path, what: &str) -> Self {
        let file = sanitize(&entry.cite(file).to_string_lossy());
        Self {
            reason: format!("{file} {what}"),
            is_certain: false,
        }
    }

    fn certain(entry: &Entry, file: &Path, what: &str) -> Self {
        Self {
            is_certain: true,
            ..Self::doubtful(entry, file, what)
        }
    }
}

/// A sign that can pass while the entry stays as it is.
pub(super) fn around(entry: &Entry) -> Option<Sign> {
    let beside = |ending: &&str| {
        let mut path = entry.path.clone().into_os_string();
        path.push(ending);
        Some(PathBuf::from(path)).filter(|path| path.exists())
    };
    if let Some(partial) = PARTIAL_ENDINGS.iter().find_map(beside) {
        return Some(Sign::certain(entry, &partial, "is an unfinished upload"));
    }
    let file = open_for_writing(&entry.path)?;
    Some(Sign::certain(entry, &file, "is still open for writing"))
}

/// A sign in the entry's own files, of which `report` is the analysis.
pub(super) fn within(entry: &Entry, report: &Report) -> Option<Sign> {
    if let Some(partial) = &entry.partial {
        return Some(Sign::certain(entry, partial, "is an unfinished upload"));
    }
    if entry.newest.is_empty() {
        return Some(Sign::doubtful(entry, &entry.path, "holds no files"));
    }
    let sign_in = |file: &PathBuf| cut_file(entry, file, report).ok().flatten();
    entry.newest.iter().find_map(sign_in)
}

fn cut_file(entry: &Entry, path: &Path, report: &Report) -> io::Result<Option<Sign>> {
    let ends = Ends::of(path)?;
    let cited = sanitize(&entry.cite(path).to_string_lossy());
    let is_it = |source: &str| Path::new(source).ends_with(&cited);
    let (is_entry, is_text) = (path == entry.path, input::is_plain_text(&ends.head));
    let is_damaged = report.problems.iter().any(|problem| match &problem.source {
        Some(source) => problem.kind == ProblemKind::Damaged && is_it(source),
        // Nothing could be read, and this one message has all the causes.
        None => is_entry && problem.message.contains("cut short"),
    });
    let source = report.sources.iter().find(|source| is_it(&source.path));
    let doubt = |what| Some(Sign::doubtful(entry, path, what));
    Ok(if ends.is_unfilled() && is_entry {
        doubt("ends in room that was never filled")
    } else if is_damaged && is_entry && !is_text {
        Some(Sign::certain(entry, path, "is cut short"))
    } else if is_damaged {
        doubt("is cut short")
    } else if ends.length == 0 {
        doubt("is empty").filter(|_| is_entry)
    } else if is_text && source.is_some_and(|source| ends.is_mid_line(&source.format)) {
        doubt("ends in the middle of a line")
    } else {
        None
    })
}

/// A file's first and last bytes.
struct Ends {
    length: u64,
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl Ends {
    fn of(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let (length, mut head, mut tail) = (file.metadata()?.len(), Vec::new(), Vec::new());
        (&file)
            .take(input::HEAD_BYTES as u64)
            .read_to_end(&mut head)?;
        file.seek(SeekFrom::Start(length.saturating_sub(UNFILLED_BYTES)))?;
        file.take(UNFILLED_BYTES).read_to_end(&mut tail)?;
        Ok(Self { length, head, tail })
    }

    fn is_unfilled(&self) -> bool {
        self.length >= UNFILLED_BYTES && self.tail.iter().all(|byte| *byte == 0)
    }

    /// Programs end every line that they log, but not a JSON document.
    fn is_mid_line(&self, format: &str) -> bool {
        match (self.tail.last(), format) {
            (None | Some(b'\n' | b'\r' | b'}'), _) | (Some(b']'), "json") => false,
            (_, "text") => self.length >= PASTE_BYTES,
            _ => true,
        }
    }
}

/// A file at or below `path` that a process has open for writing. Only root sees those of other users.
#[cfg(target_os = "linux")]
fn open_for_writing(path: &Path) -> Option<PathBuf> {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    /// A descriptor's link has the owner's write permission if that is how it was opened.
    const WRITING: u32 = 0o200;

    let real = path.canonicalize().ok()?;
    let is_process = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        name.as_encoded_bytes().iter().all(u8::is_ascii_digit)
    };
    let processes = fs::read_dir("/proc").ok()?.flatten().filter(is_process);
    let tables = processes.filter_map(|process| fs::read_dir(process.path().join("fd")).ok());
    let written = |descriptor: fs::DirEntry| {
        let target = fs::read_link(descriptor.path()).ok()?;
        let inside = target.strip_prefix(&real).ok()?;
        let mode = descriptor.metadata().ok()?.permissions().mode();
        (mode & WRITING != 0 && target.is_file()).then(|| path.iter().chain(inside).collect())
    };
    tables.flatten().flatten().filter_map(written).min()
}

#[cfg(not(target_os = "linux"))]
fn open_for_writing(_: &Path) -> Option<PathBuf> {
    None
}
