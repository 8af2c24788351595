//! Keeps compiled plugins, for each user. Any failure here only costs time.
//!
//! An entry is native code that the host runs unchecked, so the folder must be writable by this user alone.

use std::fs;
use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use wasmtime::Engine;
use wasmtime::component::Component;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const CHECKSUM_BYTES: usize = 8;
/// Entries this old are removed whenever a new one is written. One still in use is then compiled again.
const MAX_AGE: Duration = Duration::from_secs(60 * 24 * 3600);

pub(crate) struct Cache {
    folder: PathBuf,
    /// Tells engines apart: their version, settings and processor.
    engine: u64,
}

impl Cache {
    pub(crate) fn default_folder() -> Option<PathBuf> {
        Some(
            etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("whydown"),
        )
    }

    pub(crate) fn open(folder: &Path, engine: &Engine) -> Option<Self> {
        let folder = std::path::absolute(folder).ok()?.join("compiled");
        if let Err(error) = create_private(&folder) {
            tracing::debug!(
                "not caching compiled plugins in {}: {error}",
                folder.display()
            );
            return None;
        }
        let mut hasher = Xxh3::new();
        engine.precompile_compatibility_hash().hash(&mut hasher);
        Some(Self {
            folder,
            engine: hasher.finish(),
        })
    }

    fn path(&self, sha256: &str) -> PathBuf {
        self.folder.join(format!("{sha256}-{:016x}", self.engine))
    }

    pub(crate) fn holds(&self, sha256: &str) -> bool {
        self.path(sha256).exists()
    }

    #[allow(unsafe_code)]
    pub(crate) fn load(&self, sha256: &str, engine: &Engine) -> Option<Component> {
        let entry = fs::read(self.path(sha256)).ok()?;
        let (code, checksum) = entry.split_last_chunk::<CHECKSUM_BYTES>()?;
        if xxh3_64(code) != u64::from_le_bytes(*checksum) {
            return None;
        }
        // SAFETY: only this user can write the folder, entries only ever come from `Component::serialize`,
        // and the checksum shows that this one is undamaged.
        unsafe { Component::deserialize(engine, code) }.ok()
    }

    pub(crate) fn store(&self, sha256: &str, component: &Component) {
        let write = || -> io::Result<()> {
            let code = component
                .serialize()
                .map_err(|error| io::Error::other(error.to_string()))?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(&code)?;
            file.write_all(&xxh3_64(&code).to_le_bytes())?;
            file.persist(self.path(sha256))?;
            self.remove_old()
        };
        if let Err(error) = write() {
            tracing::debug!(
                "cannot cache a compiled plugin in {}: {error}",
                self.folder.display()
            );
        }
    }

    fn remove_old(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if SystemTime::now()
                .duration_since(entry.metadata()?.modified()?)
                .is_ok_and(|age| age > MAX_AGE)
            {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

#[cfg(unix)]
fn create_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)?;
    let metadata = fs::metadata(folder)?;
    if metadata.uid() != rustix::process::geteuid().as_raw() || metadata.mode() & 0o022 != 0 {
        return Err(io::Error::other("others can write to it"));
    }
    // They could put a folder of their own in its place, unless the sticky bit forbids that.
    for above in folder.ancestors().skip(1) {
        if fs::metadata(above)?.mode() & 0o1002 == 0o002 {
            return Err(io::Error::other(format!(
                "anyone can write to {}",
                above.display()
            )));
        }
    }
    Ok(())
}

/// The folder lies in the user's profile, which is private already.
#[cfg(not(unix))]
fn create_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}
