//! Writes to standard output, standard error and files.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use whydown::report::Report;
use whydown::{Format, RenderOptions};

use crate::args::Output;
use crate::{Exit, Failure, Outcome};

/// How the files begin that a killed process may leave beside its output.
pub(crate) const TEMPORARY_PREFIX: &str = ".whydown-";

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
pub(crate) fn print(content: &[u8]) -> Outcome<()> {
    print_if_read(content).map(drop)
}

/// As [`print`], and says whether anyone is still reading.
pub(crate) fn print_if_read(content: &[u8]) -> Outcome<bool> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(content).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Failure(format!("cannot write to standard output: {error}"))),
    }
}

/// Writes one line to standard error, with secrets masked and control characters made visible.
pub(crate) fn diagnostic(line: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{}", whydown::sanitize(line));
}

/// Prints clap's help or complaint. A complaint quotes the arguments, which may hold anything.
pub(crate) fn usage(error: &clap::Error) -> Exit {
    if !error.use_stderr() {
        let _ = error.print();
        return Exit::Clear;
    }
    error.render().to_string().lines().for_each(diagnostic);
    Exit::CouldNotRun
}

/// Lets `write` fill a file that appears whole or not at all.
pub(crate) fn write_atomically<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Outcome<T>,
) -> Outcome<T> {
    let failure = |error: io::Error| Failure(format!("cannot write {}: {error}", path.display()));
    // Renaming onto `/dev/stdout`, a pipe or a link would replace it.
    let target = std::fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let existing = path.metadata().ok();
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|start| path.starts_with(start));
    if is_descriptor
        || existing
            .as_ref()
            .is_some_and(|metadata| !metadata.is_file())
    {
        return write(
            &mut std::fs::OpenOptions::new()
                .append(true)
                .open(path)
                .map_err(failure)?,
        );
    }
    let mut temporary = tempfile::Builder::new();
    temporary.prefix(TEMPORARY_PREFIX).suffix(".tmp");
    // Less the umask, as for any other file: reports are meant to be read by others.
    #[cfg(unix)]
    temporary.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = io::BufWriter::new(temporary.tempfile_in(folder_of(&target)).map_err(failure)?);
    if let Some(existing) = existing {
        // Some network mounts have no modes.
        let _ = file
            .get_ref()
            .as_file()
            .set_permissions(existing.permissions());
    }
    let written = write(&mut file)?;
    let file = file
        .into_inner()
        .map_err(|error| failure(error.into_error()))?;
    file.as_file().sync_data().map_err(failure)?;
    file.persist(&target)
        .map_err(|error| failure(error.error))?;
    Ok(written)
}

pub(crate) fn write_file(path: &Path, content: &str) -> Outcome<()> {
    write_atomically(path, |file| {
        file.write_all(content.as_bytes())
            .map_err(|error| Failure(format!("cannot write {}: {error}", path.display())))
    })
}

pub(crate) fn overwrites_input(path: &Path) -> Failure {
    Failure(format!(
        "{} is an input, and will not be overwritten",
        path.display()
    ))
}

/// Whether the file was read as evidence. An earlier report inside an input folder is not.
fn is_evidence(path: &Path, report: &Report) -> bool {
    let Ok(real) = path.canonicalize() else {
        return false;
    };
    let read = report
        .sources
        .iter()
        .filter(|source| source.bytes > 0)
        .map(|source| Path::new(&source.path));
    read.filter(|source| source.file_name() == real.file_name())
        .any(|source| source.canonicalize().is_ok_and(|source| source == real))
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Where a report goes, checked before the work that makes it.
pub(crate) struct Destinations {
    files: Vec<(PathBuf, Format)>,
    /// `None` when a file has taken the format that was asked for.
    pub(crate) stdout: Option<Format>,
    pub(crate) options: RenderOptions,
}

impl Destinations {
    pub(crate) fn new(output: &Output) -> Outcome<Self> {
        let mut files = Vec::new();
        for path in output.files.iter().filter(|path| *path != Path::new("-")) {
            let format = Format::from_path(path).or(output.format).ok_or_else(|| {
                Failure(format!(
                    "the extension of {} names no format; use .txt, .json, .jsonl, .md, .html or .xml, or add --format",
                    path.display()
                ))
            })?;
            if !folder_of(path).is_dir() {
                return Err(Failure(format!(
                    "cannot write {}: there is no folder {}",
                    path.display(),
                    folder_of(path).display()
                )));
            }
            files.push((path.clone(), format));
        }
        let wanted = output.format.unwrap_or(Format::Text);
        let is_taken = files.len() == output.files.len()
            && output.format.is_some()
            && files.iter().any(|(_, format)| *format == wanted);
        let mut options = RenderOptions::default();
        options.verbose = output.verbose;
        options.color = match output.color {
            clap::ColorChoice::Always => true,
            clap::ColorChoice::Never => false,
            clap::ColorChoice::Auto => {
                let is_refused =
                    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
                io::stdout().is_terminal()
                    && !is_refused
                    && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
            }
        };
        options.width = terminal_width();
        Ok(Self {
            files,
            stdout: (!is_taken).then_some(wanted),
            options,
        })
    }

    pub(crate) fn write(&self, report: &Report) -> Outcome<()> {
        if let Some(format) = self.stdout {
            print(report.render(format, &self.options).as_bytes())?;
        }
        self.write_files(report)
    }

    pub(crate) fn write_files(&self, report: &Report) -> Outcome<()> {
        if let Some((path, _)) = self
            .files
            .iter()
            .find(|(path, _)| is_evidence(path, report))
        {
            return Err(overwrites_input(path));
        }
        let mut options = RenderOptions::default();
        options.verbose = self.options.verbose;
        self.files
            .iter()
            .try_for_each(|(path, format)| write_file(path, &report.render(*format, &options)))
    }
}

/// Lines longer than this are hard to read however wide the terminal is.
const WIDEST: usize = 120;

fn terminal_width() -> Option<usize> {
    #[cfg(unix)]
    return rustix::termios::tcgetwinsize(io::stdout())
        .ok()
        .map(|size| usize::from(size.ws_col).min(WIDEST))
        .filter(|width| *width > 0);
    #[cfg(not(unix))]
    None
}
