//! The folder of reports: each case's JSON and page, and the index.
//!
//! Every file appears whole or not at all, and a receipt only vouches for reports once they are written. So after a
//! kill at any moment an entry either has a matching receipt and whole reports, or is analyzed again.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::names::{self, INDEX};
use super::receipt::{Receipt, Receipts};
use super::{Case, CaseIndex};
use crate::output::{self, OutputFile, Replace};
use crate::report::Report;
use crate::{Error, Format};

/// The JSON comes last, because that is what other programs wait for.
const FORMATS: [(&str, Format); 2] = [("html", Format::Html), ("json", Format::Json)];

/// A folder of reports with an index, as `whydown watch` keeps it. Only one can have a folder open at a time.
///
/// ```no_run
/// use whydown::{Analyzer, Cancel, CaseStore, Entry, Replace};
///
/// let (analyzer, mut store) = (Analyzer::new()?, CaseStore::open("reports", Replace::Own)?);
/// if let Some(filed) = store.file(&Entry::at("inbox/must-gather.tar.gz"), &analyzer, &Cancel::new())?
///     && filed.is_to_be_told
/// {
///     println!("{}: {}", filed.case.name, filed.case.title);
///     store.confirm(&filed)?;
/// }
/// store.write_index()?;
/// # Ok::<(), whydown::Error>(())
/// ```
#[derive(Debug)]
pub struct CaseStore {
    folder: PathBuf,
    replace: Replace,
    pub(super) receipts: Receipts,
    pub(super) patience: std::time::Duration,
    index: CaseIndex,
    is_index_stale: bool,
}

impl CaseStore {
    /// Opens or creates the folder, and lists the cases that it holds.
    ///
    /// # Errors
    /// If the folder cannot be used or is in use, or its index would replace what `replace` does not allow.
    pub fn open(folder: impl Into<PathBuf>, replace: Replace) -> Result<Self, Error> {
        let folder = folder.into();
        let unusable = |error: io::Error| {
            let folder = folder.display();
            Error::System(format!("cannot use {folder} for reports: {error}"))
        };
        fs::create_dir_all(&folder).map_err(unusable)?;
        outputs(&folder, INDEX, replace)?;
        let mut store = Self {
            receipts: Receipts::open(&folder).map_err(unusable)?,
            folder: folder.clone(),
            replace,
            patience: Self::DEFAULT_PATIENCE,
            index: CaseIndex::default(),
            is_index_stale: true,
        };
        store.remove_leftovers().map_err(unusable)?;
        for name in store.receipts.names().map_err(unusable)? {
            let name = store.hide_secrets_in(name)?;
            if let Some(report) = store.read(&name) {
                store.list(&name, &report);
            } else if store.is_deleted(&name) {
                store.receipts.remove(&name).map_err(unusable)?;
            }
        }
        Ok(store)
    }

    /// Takes the cases whose JSON report has been deleted off the index, and says whether there were any.
    pub fn forget_deleted(&mut self) -> bool {
        let deleted = self.index.names().filter(|name| self.is_deleted(name));
        let deleted: Vec<String> = deleted.map(str::to_owned).collect();
        for name in &deleted {
            self.index.remove(name);
            self.is_index_stale = true;
        }
        !deleted.is_empty()
    }

    /// Rewrites `index.html` and `index.json`, if they are out of date.
    ///
    /// # Errors
    /// If they cannot be written.
    pub fn write_index(&mut self) -> Result<(), Error> {
        if self.is_index_stale {
            self.index
                .write_to(&outputs(&self.folder, INDEX, self.replace)?)?;
            self.is_index_stale = false;
        }
        Ok(())
    }

    fn remove_leftovers(&self) -> io::Result<()> {
        let files = fs::read_dir(&self.folder)?.chain(fs::read_dir(&self.receipts.folder)?);
        let paths = files.flatten().map(|file| file.path());
        paths
            .filter(|path| output::is_temporary(path))
            .try_for_each(fs::remove_file)
    }

    /// Renames reports that were filed before a part of their name was known as a secret.
    fn hide_secrets_in(&self, name: String) -> Result<String, Error> {
        let Some(masked) = names::without_secrets(name.as_bytes(), &self.receipts.salt) else {
            return Ok(name);
        };
        self.receipts.write(&Receipt {
            name: masked.clone(),
            ..self.receipts.read(&name).unwrap_or_default()
        })?;
        let failure = |source| Error::Output {
            path: self.json_path(&masked),
            source,
        };
        for (extension, _) in FORMATS {
            let [old, new] = [&name, &masked].map(|name| path(&self.folder, name, extension));
            if old.exists() {
                fs::rename(old, new).map_err(failure)?;
            }
        }
        self.receipts.remove(&name).map_err(failure)?;
        Ok(masked)
    }

    pub(super) fn json_path(&self, name: &str) -> PathBuf {
        path(&self.folder, name, "json")
    }

    fn is_deleted(&self, name: &str) -> bool {
        matches!(self.json_path(name).try_exists(), Ok(false))
    }

    pub(super) fn read(&self, name: &str) -> Option<Report> {
        let path = Some(self.json_path(name)).filter(|path| path.is_file())?;
        Report::from_json(&fs::read_to_string(path).ok()?).ok()
    }

    /// The case of this name, if both its files are there.
    pub(super) fn case(&self, name: &str) -> Option<&Case> {
        let is_there = |(extension, _): &(&str, _)| path(&self.folder, name, extension).is_file();
        let case = self.index.get(name)?;
        FORMATS.iter().all(is_there).then_some(case)
    }

    fn list(&mut self, name: &str, report: &Report) -> Case {
        self.is_index_stale = true;
        let case = Case::new(name, report).or_dated_by(&self.json_path(name));
        self.index.put(name, case).clone()
    }

    /// Fails if the reports of this name could not be written. The folder itself is made again if it was lost.
    pub(super) fn claim(&self, name: &str) -> Result<[OutputFile; 2], Error> {
        fs::create_dir_all(&self.receipts.folder).map_err(|source| Error::Output {
            path: self.folder.clone(),
            source,
        })?;
        outputs(&self.folder, name, self.replace)
    }

    pub(super) fn write(&mut self, name: &str, report: &Report) -> Result<Case, Error> {
        let options = Case::new(name, report).render_options();
        for (file, (_, format)) in self.claim(name)?.iter().zip(FORMATS) {
            file.write(&report.render(format, &options))?;
        }
        Ok(self.list(name, report))
    }

    /// Files `report`, which now has `name`, under a name with the time at which it was written.
    pub(super) fn keep(&mut self, name: &str, report: &Report) -> Result<Case, Error> {
        let written = fs::metadata(self.json_path(name)).and_then(|file| file.modified());
        let written = written.ok().and_then(|time| time.try_into().ok());
        let date = written
            .unwrap_or_else(jiff::Timestamp::now)
            .strftime("%Y-%m-%dT%H%M%SZ");
        let mut dated = names::with_suffix(name, &format!(".{date}"));
        for number in 2_u64.. {
            let is_free =
                |(extension, _): &(&str, _)| !path(&self.folder, &dated, extension).exists();
            // It is there already if a kill came before the new report was written.
            if FORMATS.iter().all(is_free) || self.read(&dated).as_ref() == Some(report) {
                break;
            }
            dated = names::with_suffix(name, &format!(".{date}-{number}"));
        }
        self.receipts.write(&Receipt {
            name: dated.clone(),
            ..Receipt::default()
        })?;
        self.write(&dated, report)
    }
}

fn path(folder: &Path, name: &str, extension: &str) -> PathBuf {
    folder.join(format!("{name}.{extension}"))
}

/// In the order of [`FORMATS`].
pub(super) fn outputs(
    folder: &Path,
    name: &str,
    replace: Replace,
) -> Result<[OutputFile; 2], Error> {
    let [html, json] =
        FORMATS.map(|(extension, _)| regular_output(path(folder, name, extension), replace));
    Ok([html?, json?])
}

/// Nobody reads a pipe in a folder of reports, so opening it would block for ever.
pub(super) fn regular_output(path: PathBuf, replace: Replace) -> Result<OutputFile, Error> {
    if fs::metadata(&path).is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        let source = io::Error::other("it is a pipe or device");
        return Err(Error::Output { path, source });
    }
    OutputFile::new(path, replace)
}
