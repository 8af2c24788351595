//! The reasons for which evidence goes unread, and the problems that they become.

use std::io;

use crate::report::{Problem, ProblemKind};

/// Why a file that could be evidence was not read, or not all of it. It travels through readers in an [`io::Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("it is packed more than {0} layers deep; raise --max-depth to read it")]
    TooDeep(u32),
    #[error(
        "it unpacks to more than {0} times its size, so the rest was not read; raise --max-expansion to read it"
    )]
    Expands(u64),
    #[error(
        "it holds far more files than its size allows for, so the rest was not read; raise --max-expansion to read it"
    )]
    Crowded,
    #[error(
        "it takes the input past {0} files, so the rest was not read; raise --max-files to read it"
    )]
    TooManyFiles(u64),
    #[error("its name is longer than {0} bytes, which no file system allows")]
    LongName(usize),
    #[error("a member's name and attributes take more than {0} MiB, so the rest was not read")]
    LongHeader(u64),
    #[error("unpacking it takes more than {0} MiB of memory; unpack it first")]
    NeedsMemory(usize),

    #[error("it is cut short, and has lost the index without which no member can be read")]
    NoIndex,
    #[error(
        "it ends in zeros where data should be, as an unfinished download does; what came before was analyzed"
    )]
    EndsInZeros,
    #[error("it holds only zeros, as an unfinished download does")]
    OnlyZeros,
    #[error("it is named like an archive, but is {0}: the download or the copy probably failed")]
    NoArchive(&'static str),
    #[error("it is {0}, and not the file that was asked for: the download probably failed")]
    FailedDownload(&'static str),
    #[error("it is a Git LFS pointer, and not the file itself; run `git lfs pull`")]
    LfsPointer,
    #[error("{0} more of its members were packed behind one that failed, and were not read")]
    LostMembers(usize),
    #[error(
        "it is corrupt or cut short: {whole} of its {stated} entries are whole; what could be read was analyzed"
    )]
    LostEntries { whole: u64, stated: u64 },

    #[error("it is encrypted; unpack it with its password first")]
    Encrypted,
    #[error("it is a part of a split archive; unpack the parts together first")]
    Split,
    #[error("it is packed in a way that cannot be read ({0}); unpack it first")]
    Method(String),
    #[error("it seems to be {what}, which cannot be read; {advice}")]
    Foreign {
        what: &'static str,
        advice: &'static str,
    },
    #[error(
        "it is binary data of no known kind; if it is text, such as UTF-16 without a byte order mark, save it as UTF-8"
    )]
    Binary,
    #[error(
        "its lines end in bare carriage returns, so it was read as one line; convert it with `tr '\\r' '\\n'`"
    )]
    BareReturns,
    #[error(
        "it is a link to {0}, which is outside the input; give that too, or copy with `cp -L` or `tar -h`"
    )]
    LinkLeadsOut(String),
    #[error("it is a link to {0}, which is missing; collect it with `cp -L` or `tar -h`")]
    LinkDangles(String),

    #[error("cannot copy it to a temporary file ({0}); unpack it first, or set TMPDIR")]
    NoScratch(String),
}

impl Refusal {
    fn kind(&self) -> ProblemKind {
        match self {
            Self::TooDeep(_)
            | Self::Expands(_)
            | Self::Crowded
            | Self::TooManyFiles(_)
            | Self::LongName(_)
            | Self::LongHeader(_)
            | Self::NeedsMemory(_) => ProblemKind::Limit,
            Self::NoIndex
            | Self::EndsInZeros
            | Self::OnlyZeros
            | Self::NoArchive(_)
            | Self::FailedDownload(_)
            | Self::LfsPointer
            | Self::LostMembers(_)
            | Self::LostEntries { .. } => ProblemKind::Damaged,
            Self::Encrypted
            | Self::Split
            | Self::Method(_)
            | Self::Foreign { .. }
            | Self::Binary
            | Self::BareReturns
            | Self::LinkLeadsOut(_)
            | Self::LinkDangles(_) => ProblemKind::Other,
            Self::NoScratch(_) => ProblemKind::System,
        }
    }

    pub(super) fn problem(&self, path: &str) -> Problem {
        Problem::new(self.kind(), path, self.to_string())
    }

    /// The refusal that `error` carries.
    pub(super) fn within(error: &io::Error) -> Option<&Self> {
        error.get_ref()?.downcast_ref()
    }
}

impl From<Refusal> for io::Error {
    fn from(refusal: Refusal) -> Self {
        Self::other(refusal)
    }
}

/// Says what a failed read means for the evidence.
pub(crate) fn failure(path: &str, error: &io::Error) -> Problem {
    if let Some(refusal) = Refusal::within(error) {
        return refusal.problem(path);
    }
    if error.raw_os_error().is_some() {
        let message = format!("cannot read it: {error}");
        return Problem::new(ProblemKind::System, path, message);
    }
    let damage = match error.kind() {
        io::ErrorKind::UnexpectedEof => "cut short",
        _ => "corrupt or cut short",
    };
    let message = format!("it is {damage} ({error}); what came before was analyzed");
    Problem::new(ProblemKind::Damaged, path, message)
}
