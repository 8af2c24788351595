//! The output folder: each entry's reports, the index, and the receipts that say what is done.
//!
//! A receipt is written after its reports, and every file appears whole or not at all. So after a kill at any
//! moment an entry either has a matching receipt and whole reports, or is analyzed again.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use whydown::report::Report;
use whydown::{Case, CaseIndex, Format, RenderOptions};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::output::{self, TEMPORARY_PREFIX};
use crate::{Failure, Outcome};

const RECEIPTS: &str = ".whydown";
/// File systems allow 255, and `.html` takes five.
const NAME_BYTES: usize = 250;

/// What an entry's reports were made from. One that cannot be read only causes the work to be done again.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Receipt {
    /// The reports' name, without its extension.
    pub(super) name: String,
    pub(super) entry: String,
    pub(super) plugins: String,
    /// Why the entry, or a part of it, could not be read. It is then tried again.
    pub(super) failure: Option<String>,
}

pub(super) struct Store {
    folder: PathBuf,
    index: CaseIndex,
    /// The names in the index.
    listed: BTreeSet<String>,
    is_index_stale: bool,
    /// Held while this process runs.
    _lock: File,
}

/// The name of an entry's reports. That is the entry's own, unless it would take the index's or be too long.
pub(super) fn report_name(entry: &OsStr) -> String {
    let name = match entry.to_str() {
        Some(name) if name.trim_end_matches('_').eq_ignore_ascii_case("index") => {
            format!("{name}_")
        }
        Some(name) => name.into(),
        None => {
            percent_encoding::percent_encode(entry.as_encoded_bytes(), percent_encoding::CONTROLS)
                .to_string()
        }
    };
    if name.len() <= NAME_BYTES {
        return name;
    }
    let digest = format!("-{:016x}", xxh3_64(name.as_bytes()));
    format!(
        "{}{digest}",
        &name[..name.floor_char_boundary(NAME_BYTES - digest.len())]
    )
}

impl Store {
    pub(super) fn open(folder: &Path) -> Outcome<Self> {
        let failure = |error: std::io::Error| {
            Failure(format!(
                "cannot use {} for reports: {error}",
                folder.display()
            ))
        };
        let receipts = folder.join(RECEIPTS);
        fs::create_dir_all(&receipts).map_err(failure)?;
        let lock = File::create(receipts.join("lock")).map_err(failure)?;
        // Some network mounts have no locks, and watching them is still wanted.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Failure(format!(
                "another `whydown watch` is writing to {}",
                folder.display()
            )));
        }
        let mut store = Self {
            folder: folder.into(),
            index: CaseIndex::default(),
            listed: BTreeSet::new(),
            is_index_stale: true,
            _lock: lock,
        };
        for file in fs::read_dir(folder)
            .map_err(failure)?
            .chain(fs::read_dir(&receipts).map_err(failure)?)
            .flatten()
        {
            let (path, name) = (file.path(), file.file_name().to_string_lossy().into_owned());
            if name.starts_with(TEMPORARY_PREFIX) && name.ends_with(".tmp") {
                fs::remove_file(&path).map_err(failure)?;
            } else if let Some(receipt) = path
                .starts_with(&receipts)
                .then(|| read_receipt(&path))
                .flatten()
            {
                let text = fs::read_to_string(store.report_path(&receipt.name, "json"));
                match text.ok().and_then(|text| Report::from_json(&text).ok()) {
                    Some(report) => drop(store.list(&receipt.name, &report)),
                    None => fs::remove_file(&path).map_err(failure)?,
                }
            }
        }
        Ok(store)
    }

    pub(super) fn report_path(&self, name: &str, extension: &str) -> PathBuf {
        self.folder.join(format!("{name}.{extension}"))
    }

    fn receipt_path(&self, name: &str) -> PathBuf {
        self.folder
            .join(RECEIPTS)
            .join(format!("{:032x}", xxh3_128(name.as_bytes())))
    }

    pub(super) fn is_done(&self, receipt: &Receipt) -> bool {
        read_receipt(&self.receipt_path(&receipt.name)).as_ref() == Some(receipt)
            && ["json", "html"]
                .iter()
                .all(|extension| self.report_path(&receipt.name, extension).is_file())
    }

    fn list(&mut self, name: &str, report: &Report) -> Case {
        self.listed.insert(name.into());
        self.is_index_stale = true;
        self.index.insert(name, report).clone()
    }

    /// Takes the cases whose JSON report has been deleted off the index, and says whether there were any.
    pub(super) fn forget_deleted(&mut self) -> bool {
        let is_deleted =
            |name: &&String| matches!(self.report_path(name, "json").try_exists(), Ok(false));
        let deleted: Vec<String> = self.listed.iter().filter(is_deleted).cloned().collect();
        for name in &deleted {
            self.index.remove(name);
            self.listed.remove(name);
            self.is_index_stale = true;
        }
        !deleted.is_empty()
    }

    /// The JSON comes last, because that is what other programs wait for.
    pub(super) fn write_reports(&mut self, name: &str, report: &Report) -> Outcome<Case> {
        // The old receipt would vouch for the new reports if a kill came next, and its plugins came back.
        fs::create_dir_all(self.folder.join(RECEIPTS))
            .and_then(|()| fs::remove_file(self.receipt_path(name)))
            .or_else(|error| {
                if error.kind() == ErrorKind::NotFound {
                    Ok(())
                } else {
                    Err(error)
                }
            })
            .map_err(|error| {
                Failure(format!(
                    "cannot write to {}: {error}",
                    self.folder.display()
                ))
            })?;
        for (extension, format) in [("html", Format::Html), ("json", Format::Json)] {
            output::write_file(
                &self.report_path(name, extension),
                &report.render(format, &RenderOptions::default()),
            )?;
        }
        Ok(self.list(name, report))
    }

    pub(super) fn write_receipt(&self, receipt: &Receipt) -> Outcome<()> {
        output::write_file(
            &self.receipt_path(&receipt.name),
            &serde_json::to_string(receipt)?,
        )
    }

    /// Rewrites the index if it is out of date.
    pub(super) fn write_index(&mut self) -> Outcome<()> {
        if self.is_index_stale {
            output::write_file(&self.folder.join("index.html"), &self.index.to_html())?;
            output::write_file(&self.folder.join("index.json"), &self.index.to_json())?;
            self.is_index_stale = false;
        }
        Ok(())
    }
}

fn read_receipt(path: &Path) -> Option<Receipt> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
