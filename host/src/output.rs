//! Files that whydown writes. Each appears whole or not at all, and never takes the place of someone else's.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use crate::{Error, input};

const TEMPORARY_PREFIX: &str = ".whydown-";
const TEMPORARY_SUFFIX: &str = ".tmp";
/// These name a descriptor that is already open, even where that is a regular file.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Which existing files an output may take the place of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replace {
    /// Only an empty one, or a report, index or events file of any release of whydown.
    #[default]
    Own,
    /// Any.
    Any,
}

impl Replace {
    /// Whether a file with this content may go, for outputs that are not on a disk.
    #[must_use]
    pub fn allows(self, content: &[u8]) -> bool {
        let is_own = || recognise(io::Cursor::new(content)).is_ok_and(|it| it != Occupant::Foreign);
        self == Self::Any || content.is_empty() || is_own()
    }
}

/// A path that may be written to. Make it before the work whose result goes there.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    replace: Replace,
    is_bundle: bool,
}

/// What an output's path holds now.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occupant {
    /// No file, or an empty one.
    Nothing,
    /// A device, a pipe or an open descriptor, which is appended to.
    Stream,
    Report,
    Events,
    Foreign,
}

impl OutputFile {
    /// Checks what is at `path`.
    ///
    /// # Errors
    /// [`Error::Foreign`] if `replace` does not allow it to go, and [`Error::Output`] if no file can be there.
    pub fn new(path: impl Into<PathBuf>, replace: Replace) -> Result<Self, Error> {
        Self::checked(path.into(), replace, false)
    }

    /// As [`new`](Self::new), for a bundle of evidence. Only its owner may read it. Evidence cannot be made again, so
    /// an earlier bundle is as foreign as any other file.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn for_bundle(path: impl Into<PathBuf>, replace: Replace) -> Result<Self, Error> {
        Self::checked(path.into(), replace, true)
    }

    fn checked(path: PathBuf, replace: Replace, is_bundle: bool) -> Result<Self, Error> {
        let output = Self {
            path,
            replace,
            is_bundle,
        };
        output.check()?;
        Ok(output)
    }

    /// As it was given.
    #[must_use]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is a device or a pipe, where a second write follows the first instead of replacing it.
    #[must_use]
    pub fn is_stream(&self) -> bool {
        DESCRIPTORS.iter().any(|start| self.path.starts_with(start))
            || fs::metadata(&self.path).is_ok_and(|it| !it.is_file() && !it.is_dir())
    }

    /// Whether writing would destroy evidence of an analysis of `input`. An earlier report in a folder is none.
    #[must_use]
    pub fn is_evidence_of(&self, input: &Path) -> bool {
        let (Ok(output), Ok(input)) = (self.path.canonicalize(), input.canonicalize()) else {
            return false;
        };
        let would_be_read = || matches!(self.occupant(), Ok(Occupant::Events | Occupant::Foreign));
        output.is_file() && (output == input || (output.starts_with(input) && would_be_read()))
    }

    /// Writes `content`.
    ///
    /// # Errors
    /// As for [`new`](Self::new), since the file may have changed, or if the system refuses.
    pub fn write(&self, content: &str) -> Result<(), Error> {
        self.write_with(|file| file.write_all(content.as_bytes()).map_err(Error::Write))
    }

    /// Lets `fill` write the content.
    ///
    /// # Errors
    /// As for [`write`](Self::write), and those of `fill`.
    pub fn write_with<T>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let written = if self.is_stream() {
            self.append(fill)
        } else {
            self.swap_in(fill)
        };
        written.map_err(|error| match error {
            Error::Write(source) => self.failure(source),
            other => other,
        })
    }

    fn append<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T, Error>) -> Result<T, Error> {
        let stream = File::options().append(true).open(&self.path);
        let mut stream = BufWriter::new(stream.map_err(Error::Write)?);
        let written = fill(&mut stream)?;
        stream.flush().map_err(Error::Write)?;
        Ok(written)
    }

    fn swap_in<T>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let target = behind_links(&self.path);
        let mut temporary = tempfile::Builder::new();
        temporary.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX);
        // Less the umask, as for any other file: reports are meant to be read by others.
        #[cfg(unix)]
        if !self.is_bundle {
            temporary.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let temporary = temporary
            .tempfile_in(folder_of(&target))
            .map_err(Error::Write)?;
        if !self.is_bundle
            && let Ok(existing) = fs::metadata(&target)
        {
            // Some network mounts have no modes.
            let _ = temporary.as_file().set_permissions(existing.permissions());
        }
        let mut file = BufWriter::new(temporary.as_file());
        let written = fill(&mut file)?;
        file.flush().map_err(Error::Write)?;
        drop(file);
        temporary.as_file().sync_data().map_err(Error::Write)?;
        // Someone may have saved a file there since the work began.
        self.check()?;
        temporary
            .persist(&target)
            .map_err(|error| Error::Write(error.error))?;
        Ok(written)
    }

    fn check(&self) -> Result<(), Error> {
        match self.occupant().map_err(|source| self.failure(source))? {
            Occupant::Foreign if self.replace == Replace::Own => Err(Error::Foreign {
                path: self.path.clone(),
            }),
            _ => Ok(()),
        }
    }

    fn occupant(&self) -> io::Result<Occupant> {
        if self.is_stream() {
            return Ok(Occupant::Stream);
        }
        match fs::metadata(&self.path) {
            Ok(metadata) if metadata.is_dir() => Err(io::Error::other("it is a folder")),
            Ok(metadata) if metadata.len() == 0 => Ok(Occupant::Nothing),
            Ok(_) if self.is_bundle => Ok(Occupant::Foreign),
            Ok(_) => Ok(File::open(&self.path)
                .and_then(recognise)
                .unwrap_or(Occupant::Foreign)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => match folder_of(&self.path) {
                folder if folder.is_dir() => Ok(Occupant::Nothing),
                folder => Err(io::Error::other(format!(
                    "there is no folder {}",
                    folder.display()
                ))),
            },
            Err(error) => Err(error),
        }
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::Output {
            path: self.path.clone(),
            source,
        }
    }
}

/// Whether this is a file that is being written, or that a killed process has left.
pub(crate) fn is_temporary(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX)
}

/// Whether this is how an `index.json` begins.
pub(crate) fn is_index(head: &[u8]) -> bool {
    head.starts_with(b"{\n  \"schema\": 1,\n  \"groups\": [")
}

fn recognise(mut file: impl Read + Seek) -> io::Result<Occupant> {
    let mut content = Vec::new();
    (&mut file)
        .take(input::HEAD_BYTES as u64)
        .read_to_end(&mut content)?;
    if content.starts_with(b"{\"whydown\":") {
        return Ok(Occupant::Events);
    }
    if !is_index(&content) && !input::is_own_report(&mut content.as_slice().chain(&mut file))? {
        return Ok(Occupant::Foreign);
    }
    content.clear();
    file.rewind()?;
    file.read_to_end(&mut content)?;
    Ok(if has_additions(&content) {
        Occupant::Foreign
    } else {
        Occupant::Report
    })
}

/// Whether someone has written below a report that is JSON or markup.
fn has_additions(report: &[u8]) -> bool {
    if report.starts_with(b"{") {
        let mut values = serde_json::Deserializer::from_slice(report).into_iter::<IgnoredAny>();
        return values.any(|value| value.is_err_and(|error| !error.is_eof()));
    }
    let is_followed = |end_tag: &&str| {
        memchr::memmem::find(report, end_tag.as_bytes())
            .is_some_and(|at| !report[at + end_tag.len()..].trim_ascii().is_empty())
    };
    report.starts_with(b"<") && ["</html>", "</testsuites>"].iter().any(is_followed)
}

/// Renaming onto a link would replace the link. What it leads to need not exist yet.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow)
        .take(MOST_LINKS)
        .last()
        .unwrap_or_default()
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
