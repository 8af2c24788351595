//! Finds the text in whatever was given: folders, streams, archives and binary journals, nested in any way.
//!
//! Invariants:
//! - Content decides how a file is read. Its name only helps to judge whether leaving it unread loses evidence.
//! - Memory does not grow with a file's size. A format that needs random access and arrives as a stream is copied to
//!   an unlinked temporary file; nothing else is written.
//! - Every file reaches the [`Visitor`], but for a link whose target is read under its own name. What could be
//!   evidence and was not read is a problem.

mod binary;
mod budget;
mod compressed;
mod confinement;
mod download;
mod journal;
mod links;
mod own_report;
mod packing;
mod place;
mod refusal;
mod replay;
mod seven_zip;
mod streams;
mod tar;
#[cfg(test)]
mod tests;
mod text;
mod unpack;
mod walk;
mod zip;

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::report::Problem;
pub use confinement::Confinement;
pub(crate) use own_report::is_own_report;
pub(crate) use refusal::failure;
pub(crate) use replay::Replay;
pub(crate) use streams::HEAD_BYTES;
pub(crate) use text::is_plain_text;
pub(crate) use unpack::Unpacker;
pub(crate) use walk::{Entry, Origin, each, list};

/// Evidence to analyze. Paths convert to it.
pub struct Input(pub(crate) Given);

pub(crate) enum Given {
    Path(PathBuf),
    /// A path that the confinement has resolved.
    Confined(Confinement, PathBuf),
    Stream(String, Box<dyn Read + Send>),
}

impl Input {
    /// A file, an archive or a folder.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(Given::Path(path.into()))
    }

    /// As a report shows it.
    pub(crate) fn given_path(&self) -> Option<String> {
        let path: &Path = match &self.0 {
            Given::Path(path) => path,
            Given::Confined(confinement, real) => confinement.cite(real),
            Given::Stream(..) => return None,
        };
        Some(crate::sanitize(&path.to_string_lossy()))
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
            Given::Path(path) | Given::Confined(_, path) => {
                formatter.debug_tuple("Path").field(path).finish()
            }
            Given::Stream(name, _) => formatter.debug_tuple("Stream").field(name).finish(),
        }
    }
}

/// Receives what the input holds.
pub(crate) trait Visitor {
    /// Whether a file, or anything packed in it, is of use. If not, it is not opened.
    fn wants(&self, _path: &str) -> bool {
        true
    }

    /// A text file, as UTF-8 that may have invalid bytes. `packed` says that reading it costs decompression.
    /// The visitor reports the reader's errors itself.
    fn text(&mut self, path: String, reader: &mut dyn Read, packed: bool);

    /// A file that cannot be evidence.
    fn unread(&mut self, path: String, reason: String);

    /// A file that should have been read, and could not be.
    fn problem(&mut self, problem: Problem);
}

/// Why a file is not read, and whether that matters.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Omission {
    /// It cannot be evidence. The reason completes "not read: ...".
    Harmless(&'static str),
    /// It could be.
    Loss(refusal::Refusal),
}

impl Omission {
    fn tell(self, path: &str, visitor: &mut dyn Visitor) {
        match self {
            Self::Harmless(reason) => visitor.unread(path.into(), reason.into()),
            Self::Loss(refusal) => visitor.problem(refusal.problem(path)),
        }
    }
}
