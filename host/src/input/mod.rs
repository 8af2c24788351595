//! Finds the text files in whatever was given: folders, streams and archives, nested to any depth.
//!
//! Invariants:
//! - Content decides what a file is, never its name.
//! - Nothing is written, and nothing is held whole in memory.
//! - Every file ends in exactly one of the [`Visitor`]'s methods.

mod carriage;
mod content;
mod expansion;
mod own_report;
mod unpack;
mod utf16;
mod walk;
mod zip;

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::report::{Problem, ProblemKind};
pub(crate) use content::{HEAD_BYTES, is_plain_text};
pub(crate) use unpack::{UTF8_MARK, Unpacker};
pub(crate) use walk::{Entry, Origin, each, list};

/// Evidence to analyze. Paths convert to it.
pub struct Input(pub(crate) Given);

pub(crate) enum Given {
    Path(PathBuf),
    Stream(String, Box<dyn Read + Send>),
}

impl Input {
    /// A file, an archive or a folder.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(Given::Path(path.into()))
    }

    /// As a report shows it.
    pub(crate) fn given_path(&self) -> Option<String> {
        match &self.0 {
            Given::Path(path) => Some(crate::sanitize(&path.to_string_lossy())),
            Given::Stream(..) => None,
        }
    }

    /// A file or an archive that is read as a stream. The report cites it by `name`.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self(Given::Stream(name.into(), Box::new(reader)))
    }

    /// Text that is already in memory. The report cites it by `name`.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::reader(name, std::io::Cursor::new(text.into()))
    }
}

impl<P: AsRef<Path>> From<P> for Input {
    fn from(path: P) -> Self {
        Self::path(path.as_ref())
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.0 {
            Given::Path(path) => formatter.debug_tuple("Path").field(path).finish(),
            Given::Stream(name, _) => formatter.debug_tuple("Stream").field(name).finish(),
        }
    }
}

/// Receives what the input holds.
pub(crate) trait Visitor {
    /// A text file, without a byte order mark. `packed` says that reading it costs decompression.
    /// The visitor reports the reader's errors itself.
    fn text(&mut self, path: String, reader: &mut dyn Read, packed: bool);

    /// A file that is left out on purpose.
    fn unread(&mut self, path: String, reason: String);

    /// A file that should have been read, and could not be.
    fn problem(&mut self, problem: Problem);
}

/// Says what a failed read means for the evidence.
pub(crate) fn failure(path: &str, error: &std::io::Error) -> Problem {
    use std::io::ErrorKind;
    let (kind, message) = match error.kind() {
        ErrorKind::UnexpectedEof => (
            ProblemKind::Damaged,
            format!("it is cut short ({error}); what came before was analyzed"),
        ),
        ErrorKind::QuotaExceeded => (ProblemKind::Limit, error.to_string()),
        ErrorKind::Unsupported => (ProblemKind::Other, error.to_string()),
        _ if error.raw_os_error().is_some() => {
            (ProblemKind::System, format!("cannot read it: {error}"))
        }
        _ => (
            ProblemKind::Damaged,
            format!("it is corrupt or cut short ({error}); what came before was analyzed"),
        ),
    };
    Problem::new(kind, path, message)
}
