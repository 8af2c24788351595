//! Keeps compiled plugins and the plans of rule packs, for each user. Any failure here only costs time.
//!
//! An entry is native code that the host runs unchecked, so the folder must be writable by this user alone.

use std::fs;
use std::hash::{Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use wasmtime::Engine;
use wasmtime::component::Component;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::plugin::abi;

const CHECKSUM_BYTES: usize = 8;
const CHUNK_BYTES: usize = 64 << 10;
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
        let folder = folder.join("compiled");
        let refused = |error: &io::Error| {
            tracing::debug!(
                "not caching compiled plugins in {}: {error}",
                folder.display()
            );
        };
        let folder = create_private(&folder).inspect_err(refused).ok()?;
        let mut hasher = Xxh3::new();
        engine.precompile_compatibility_hash().hash(&mut hasher);
        Some(Self {
            folder,
            engine: hasher.finish(),
        })
    }

    fn component_path(&self, sha256: &str) -> PathBuf {
        self.folder.join(format!("{sha256}-{:016x}", self.engine))
    }

    fn plan_path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{key}-plan"))
    }

    pub(super) fn holds_component(&self, sha256: &str) -> bool {
        self.component_path(sha256).exists()
    }

    #[allow(unsafe_code)]
    pub(super) fn component(&self, sha256: &str, engine: &Engine) -> Option<Component> {
        let path = self.component_path(sha256);
        copy_if_sound(&path, io::sink())?;
        // SAFETY: only this user can write the folder, these entries only ever come from the compiler, and the
        // checksum shows that this one is undamaged. Entries are replaced by renaming, so a mapped one never changes.
        let mapped = unsafe { Component::deserialize_file(engine, &path) };
        // Mapping spares a quarter of a short run, but a file system may forbid running its files.
        mapped.ok().or_else(|| {
            let code = read(&path)?;
            // SAFETY: as above.
            unsafe { Component::deserialize(engine, code) }.ok()
        })
    }

    pub(super) fn store_component(&self, sha256: &str, code: &[u8]) {
        self.store(&self.component_path(sha256), code);
    }

    pub(super) fn plan(&self, key: &str) -> Option<abi::Plan> {
        postcard::from_bytes(&read(&self.plan_path(key))?).ok()
    }

    pub(super) fn store_plan(&self, key: &str, plan: &abi::Plan) {
        if let Ok(content) = postcard::to_allocvec(plan) {
            self.store(&self.plan_path(key), &content);
        }
    }

    fn store(&self, path: &Path, content: &[u8]) {
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(content)?;
            file.write_all(&xxh3_64(content).to_le_bytes())?;
            file.persist(path)?;
            self.remove_old()
        };
        if let Err(error) = write() {
            tracing::debug!(
                "cannot write to the cache in {}: {error}",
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

/// An entry's content, if it is this user's and undamaged.
fn read(path: &Path) -> Option<Vec<u8>> {
    let mut content = Vec::new();
    copy_if_sound(path, &mut content).map(|()| content)
}

/// Copies an entry's content to `out`. `None` if it is not this user's, or is damaged.
fn copy_if_sound(path: &Path, mut out: impl Write) -> Option<()> {
    let mut file = fs::File::open(path).ok()?;
    let metadata = file.metadata().ok()?;
    #[cfg(unix)]
    if !unix::is_private(&metadata) {
        return None;
    }
    let mut left = usize::try_from(metadata.len())
        .ok()?
        .checked_sub(CHECKSUM_BYTES)?;
    let mut buffer = vec![0; left.min(CHUNK_BYTES)];
    let mut hasher = Xxh3::new();
    while left > 0 {
        let chunk = &mut buffer[..left.min(CHUNK_BYTES)];
        file.read_exact(chunk).ok()?;
        hasher.update(chunk);
        out.write_all(chunk).ok()?;
        left -= chunk.len();
    }
    let mut checksum = [0; CHECKSUM_BYTES];
    file.read_exact(&mut checksum).ok()?;
    (hasher.digest() == u64::from_le_bytes(checksum)).then_some(())
}

/// Makes the folder, and returns its path without links, which someone else could point elsewhere.
#[cfg(unix)]
fn create_private(folder: &Path) -> io::Result<PathBuf> {
    use std::os::unix::fs::DirBuilderExt;
    fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)?;
    let folder = fs::canonicalize(folder)?;
    if !unix::is_private(&fs::metadata(&folder)?) {
        return Err(io::Error::other("others can write to it"));
    }
    for above in folder.ancestors().skip(1) {
        if !unix::Access::of(&fs::metadata(above)?).keeps_others_out(unix::Access::user()) {
            return Err(io::Error::other(format!(
                "others can replace what is in {}",
                above.display()
            )));
        }
    }
    Ok(folder)
}

/// The folder lies in the user's profile, which is private already.
#[cfg(not(unix))]
fn create_private(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder).and_then(|()| std::path::absolute(folder))
}

#[cfg(unix)]
mod unix {
    use std::fs::Metadata;
    use std::os::unix::fs::MetadataExt;

    const ROOT: u32 = 0;
    const GROUP_WRITES: u32 = 0o020;
    const ANYONE_WRITES: u32 = 0o002;
    /// Only an entry's owner may rename or remove it, as in `/tmp`.
    const STICKY: u32 = 0o1000;

    pub(super) fn is_private(metadata: &Metadata) -> bool {
        metadata.uid() == Access::user() && metadata.mode() & (GROUP_WRITES | ANYONE_WRITES) == 0
    }

    pub(super) struct Access {
        owner: u32,
        group: u32,
        mode: u32,
    }

    impl Access {
        pub(super) fn of(folder: &Metadata) -> Self {
            Self {
                owner: folder.uid(),
                group: folder.gid(),
                mode: folder.mode(),
            }
        }

        pub(super) fn user() -> u32 {
            rustix::process::geteuid().as_raw()
        }

        /// Whether only `user` and root can put something else in the place of an entry that is theirs.
        pub(super) fn keeps_others_out(&self, user: u32) -> bool {
            // Where each user has a group of their own, with their number, new folders are writable by it.
            let is_own_group = user != ROOT && self.owner == user && self.group == user;
            let open_bits = if is_own_group {
                ANYONE_WRITES
            } else {
                GROUP_WRITES | ANYONE_WRITES
            };
            [ROOT, user].contains(&self.owner)
                && (self.mode & open_bits == 0 || self.mode & STICKY != 0)
        }
    }

    #[test]
    fn a_folder_above_the_cache_is_roots_or_the_users_and_closed_to_others() {
        const USER: u32 = 1000;
        for (owner, group, mode, is_safe) in [
            (ROOT, ROOT, 0o755, true),
            (ROOT, ROOT, 0o1777, true),
            (USER, USER, 0o775, true),
            (USER, 100, 0o775, false),
            (USER, USER, 0o757, false),
            (ROOT, USER, 0o775, false),
            (1001, 1001, 0o755, false),
            (1001, 1001, 0o1777, false),
        ] {
            let access = Access { owner, group, mode };
            assert_eq!(
                access.keeps_others_out(USER),
                is_safe,
                "{owner}:{group} {mode:o}"
            );
        }
    }
}
