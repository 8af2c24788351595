//! The store's own folder: a receipt of what each report was made from, a lock, and two small notes.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::arrival::Sign;
use super::contents::Contents;
use crate::Error;
use crate::output::{OutputFile, Replace};

const FOLDER: &str = ".whydown";
const LOCK: &str = "lock";
const SALT: &str = "salt";
/// There while an analysis runs, and so afterwards if that ended the process.
const ATTEMPT: &str = "attempt";

/// What an entry's reports were made from. Fields may only be added, each with a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Receipt {
    /// The reports' name, without its extension.
    pub(super) name: String,
    /// The entry's fingerprint.
    pub(super) entry: String,
    /// The analyzer's identity. Empty while the reports are being written and told of.
    pub(super) plugins: String,
    /// Why the entry, or a part of it, could not be read. It is then tried again.
    pub(super) failure: Option<String>,
    /// What showed around the entry that it was still arriving.
    pub(super) sign_around: Option<Sign>,
    /// What showed it in the entry itself.
    pub(super) sign_within: Option<Sign>,
    /// Nobody has been told of the reports, because of such a sign.
    #[serde(default)]
    pub(super) is_held: bool,
    /// `None` if it is not known what the entry held.
    pub(super) contents: Option<Contents>,
}

impl Receipt {
    pub(super) fn sign(&self) -> Option<&Sign> {
        self.sign_around.as_ref().or(self.sign_within.as_ref())
    }
}

/// How often in a row the analysis of one entry has begun and not ended.
#[derive(Serialize, Deserialize)]
struct Attempt {
    subject: String,
    count: u32,
}

#[derive(Debug)]
pub(super) struct Receipts {
    pub(super) folder: PathBuf,
    /// Random, and the same for as long as the store lasts.
    pub(super) salt: String,
    /// Held while this is.
    _lock: File,
}

impl Receipts {
    /// Whether the folder is a store.
    pub(super) fn exist_in(store: &Path) -> bool {
        store.join(FOLDER).is_dir()
    }

    pub(super) fn open(store: &Path) -> io::Result<Self> {
        let folder = store.join(FOLDER);
        fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join(LOCK))?;
        // Some network mounts have no locks, and watching them is still wanted.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(io::Error::other("another `whydown watch` is writing to it"));
        }
        let random = || std::hash::RandomState::new().hash_one(());
        let salt = read_json(&folder.join(SALT))
            .unwrap_or_else(|| format!("{:016x}{:016x}", random(), random()));
        Ok(Self {
            folder,
            salt,
            _lock: lock,
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        let digest = xxh3_128(name.as_bytes());
        self.folder.join(format!("{digest:032x}"))
    }

    /// The names that have a receipt.
    pub(super) fn names(&self) -> io::Result<Vec<String>> {
        let files = fs::read_dir(&self.folder)?.flatten();
        let receipts = files.filter_map(|file| read_json::<Receipt>(&file.path()));
        Ok(receipts.map(|receipt| receipt.name).collect())
    }

    pub(super) fn read(&self, name: &str) -> Option<Receipt> {
        read_json(&self.path(name))
    }

    pub(super) fn write(&self, receipt: &Receipt) -> Result<(), Error> {
        let salt = self.folder.join(SALT);
        if !salt.exists() {
            write_json(&salt, &self.salt)?;
        }
        write_json(&self.path(&receipt.name), receipt)
    }

    pub(super) fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.path(name))
    }

    /// Notes that an analysis of `subject` begins, and says how many have ended the process just before.
    pub(super) fn begin_attempt(&self, subject: String) -> u32 {
        let path = self.folder.join(ATTEMPT);
        let earlier = read_json::<Attempt>(&path).filter(|it| it.subject == subject);
        let count = earlier.map_or(0, |attempt| attempt.count) + 1;
        // If the disk is full, writing the report says so.
        let note = serde_json::to_vec(&Attempt { subject, count });
        let _ = fs::write(path, note.unwrap_or_default());
        count - 1
    }

    pub(super) fn end_attempt(&self) {
        let _ = fs::remove_file(self.folder.join(ATTEMPT));
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    OutputFile::new(path, Replace::Any)?.write_with(|file| {
        serde_json::to_writer(file, value).map_err(|error| Error::Write(error.into()))
    })
}
