//! Where reports go: checked before the work, and written after it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::{Path, PathBuf};

use whydown::report::Report;
use whydown::{Anonymizer, Error, Format, OutputFile, RenderOptions, Update};

use crate::args::{Force, Output};
use crate::output::{for_terminal, is_dash, print};
use crate::{Failure, Outcome};

/// The error, and the way round it where there is one.
pub(crate) fn refusal(error: Error) -> Failure {
    match error {
        Error::Foreign { .. } => Failure(format!("{error}; move it, or add --force")),
        other => other.into(),
    }
}

/// Checks that writing to `path` destroys none of `inputs`, and without `--force` nothing else of the user's.
pub(crate) fn claim(path: &Path, force: Force, inputs: &[PathBuf]) -> Outcome<OutputFile> {
    let file = OutputFile::new(path, whydown::Replace::Any)?;
    let stdin = Path::new("/dev/stdin");
    let mut inputs = inputs.iter().map(|it| if is_dash(it) { stdin } else { it });
    if inputs.any(|input| file.is_evidence_of(input)) {
        return Err(Failure(format!(
            "{} is an input, and will not be overwritten",
            path.display()
        )));
    }
    OutputFile::new(path, force.into()).map_err(refusal)
}

/// Where a report goes, checked before the work that makes it.
pub(crate) struct Destinations {
    files: Vec<(OutputFile, Format)>,
    /// `None` when a file has taken the format that was asked for.
    pub(crate) stdout: Option<Format>,
    options: RenderOptions,
    /// One for all that is written, so that a name keeps its pseudonym while an input is followed.
    anonymizer: Option<RefCell<Anonymizer>>,
}

impl Destinations {
    pub(crate) fn new(output: &Output, inputs: &[PathBuf]) -> Outcome<Self> {
        let mut files = Vec::new();
        for path in output.files.iter().filter(|path| !is_dash(path)) {
            let format = Format::from_path(path).or(output.format).ok_or_else(|| {
                Failure(format!(
                    "the extension of {} names no format; use .txt, .json, .jsonl, .md, .html or .xml, or add --format",
                    path.display()
                ))
            })?;
            files.push((claim(path, output.force, inputs)?, format));
        }
        let wanted = output.format.unwrap_or(Format::Text);
        let is_taken = files.len() == output.files.len()
            && output.format.is_some()
            && files.iter().any(|(_, format)| *format == wanted);
        let stdout = (!is_taken).then_some(wanted);
        let mut formats = files.iter().map(|(_, format)| *format).chain(stdout);
        if output.brief && !formats.any(|it| matches!(it, Format::Text | Format::Markdown)) {
            return Err(Failure(format!(
                "--brief is written as text or markdown, not as {wanted}; for both, save the other with -o and leave out --format"
            )));
        }
        let mut options = for_terminal(output.color);
        (options.verbose, options.brief) = (output.verbose, output.brief);
        Ok(Self {
            files,
            stdout,
            options,
            anonymizer: output.anonymize.then(RefCell::default),
        })
    }

    /// Whether standard output is to hold nothing but the reply.
    pub(crate) fn is_brief(&self) -> bool {
        self.options.brief
    }

    /// An update as it may be shown, given the report that it comes from.
    pub(crate) fn shown_update(&self, update: Update, latest: &Report) -> Update {
        match &self.anonymizer {
            Some(anonymizer) => anonymizer.borrow_mut().update(&update, latest),
            None => update,
        }
    }

    fn shown<'a>(&self, report: &'a Report) -> Cow<'a, Report> {
        match &self.anonymizer {
            Some(anonymizer) => Cow::Owned(anonymizer.borrow_mut().report(report)),
            None => Cow::Borrowed(report),
        }
    }

    /// Whether any of them takes this format.
    pub(crate) fn has(&self, format: Format) -> bool {
        self.stdout == Some(format) || self.files.iter().any(|(_, known)| *known == format)
    }

    /// Files come first, since a terminal may have gone and a pager may wait. One that fails stops no other.
    pub(crate) fn write(&self, report: &Report) -> Outcome<()> {
        let report = &self.shown(report);
        let files = self.write_files(report, |_| true);
        if let Some(format) = self.stdout {
            print(report.render(format, &self.options).as_bytes())?;
        }
        files
    }

    /// Writes a report that a later one will replace, and so not to pipes and devices.
    pub(crate) fn write_interim(&self, report: &Report) -> Outcome<()> {
        self.write_files(&self.shown(report), |file| !file.is_stream())
    }

    fn write_files(&self, report: &Report, is_wanted: fn(&OutputFile) -> bool) -> Outcome<()> {
        let mut options = RenderOptions::default();
        (options.verbose, options.brief) = (self.options.verbose, self.options.brief);
        let mut outcome = Ok(());
        for (file, format) in self.files.iter().filter(|(file, _)| is_wanted(file)) {
            outcome = outcome.and(file.write(&report.render(*format, &options)));
        }
        outcome.map_err(refusal)
    }
}
