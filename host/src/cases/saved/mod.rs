//! An index over reports that were saved anywhere.
//!
//! Invariants:
//! - Nothing is written but the index, and files in [`OWN_FOLDER`] beside it. Those are made from saved reports, and
//!   can be made again.
//! - Every link stays inside the index's folder, so that it can be moved or served.
//! - Every page that the index links to shows the report beside its link, and leads back to the index.

mod find;
mod place;

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::find::Found;
use super::receipt::Receipts;
use super::{CaseIndex, names, store};
use crate::mask::sanitize;
use crate::{Error, Replace};

/// Holds the pages that were missing, and copies of the reports that lie outside the index's folder.
const OWN_FOLDER: &str = "whydown-cases";

/// What [`CaseIndex::write_over`] did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Indexed {
    /// The index's page.
    pub page: PathBuf,
    /// How many cases it lists.
    pub cases: usize,
    /// What was found and is not listed.
    pub unlisted: Vec<Unlisted>,
}

/// A file or folder that gave no case.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unlisted {
    /// A JSON file of another kind. Nothing is missing for it.
    #[error("{} is not a report", .0.display())]
    OtherJson(PathBuf),
    /// A report that cannot be read, or a place that may hold one.
    #[error("{} is left out: {cause}", .path.display())]
    #[non_exhaustive]
    Damaged {
        /// As it was found.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

impl Unlisted {
    fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }

    /// The index gets handed on, so it names no folder.
    fn damaged_name(&self) -> Option<String> {
        let Self::Damaged { path, .. } = self else {
            return None;
        };
        Some(sanitize(&path.file_name()?.to_string_lossy()))
    }
}

impl CaseIndex {
    /// Writes `index.html` and `index.json` into `out`, over the JSON reports in and below `folders`, as
    /// `whydown index` does. If there is no report, nothing is written.
    ///
    /// # Errors
    /// If a folder cannot be read, a file cannot be written or is not for `replace` to replace, or the index would
    /// take the place of a watcher's own.
    pub fn write_over(folders: &[PathBuf], out: &Path, replace: Replace) -> Result<Indexed, Error> {
        let unusable = |source| Error::Output {
            path: out.to_owned(),
            source,
        };
        let roots = find::roots(folders)?;
        fs::create_dir_all(out).map_err(unusable)?;
        let real_out = out.canonicalize().map_err(unusable)?;
        refuse_to_spoil(out, &real_out, &roots)?;
        let is_watchers = Receipts::exist_in(out);
        let lock = is_watchers.then(|| Receipts::open(out)).transpose();
        let _lock = lock.map_err(unusable)?;
        let [html, json] = store::outputs(out, names::INDEX, replace)?;

        let (found, mut unlisted) = find::reports(folders);
        let real_json = json.path().canonicalize().unwrap_or_default();
        if let Some(file) = found.iter().find(|file| file.real == real_json) {
            return Err(Error::Configuration(format!(
                "{} is a report, and the index would replace it; rename it, or choose another folder",
                file.path.display()
            )));
        }
        let site = place::Site {
            out,
            real_out: &real_out,
            replace,
        };
        let named = find::names(&found).into_par_iter().zip(&found);
        let placed = named.map(|(name, file): (String, &Found)| site.place(&name, file));
        let mut cases = Vec::new();
        for outcome in placed.collect::<Result<Vec<_>, Error>>()? {
            match outcome {
                Ok(case) => cases.push(case),
                Err(gap) => unlisted.push(gap),
            }
        }

        let indexed = Indexed {
            page: html.path().to_owned(),
            cases: cases.len(),
            unlisted,
        };
        if !cases.is_empty() {
            let mut index = Self::from_iter(cases);
            let damaged = indexed.unlisted.iter().filter_map(Unlisted::damaged_name);
            index.damaged = damaged.collect();
            index.write_to(&[html, json])?;
        }
        Ok(indexed)
    }
}

/// `real_out` and `roots` have their links resolved.
fn refuse_to_spoil(out: &Path, real_out: &Path, roots: &[PathBuf]) -> Result<(), Error> {
    let own_folder = real_out.join(OWN_FOLDER);
    let cause = if roots.iter().any(|root| root.starts_with(&own_folder)) {
        format!("its {OWN_FOLDER} would be both read and written")
    } else if Receipts::exist_in(out) && roots.iter().any(|root| root != real_out) {
        "`whydown watch` keeps the index of its own cases there".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::Configuration(format!(
        "cannot write the index to {}: {cause}; choose another folder",
        out.display()
    )))
}
