//! Tells whether files have changed, without reading them.

use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

/// Changes whenever anything at or below `path` does. Links out of an entry are not read, so they are not followed.
pub(super) fn of_entry(path: &Path) -> u64 {
    let mut hasher = Xxh3::new();
    add(path, |path| fs::symlink_metadata(path), &mut hasher);
    hasher.finish()
}

/// The same for plugin files and folders. Here links are followed: a mounted ConfigMap changes by them.
pub(super) fn of_plugins(paths: &[PathBuf]) -> u64 {
    let mut hasher = Xxh3::new();
    paths
        .iter()
        .for_each(|path| add(path, |path| fs::metadata(path), &mut hasher));
    hasher.finish()
}

fn add(root: &Path, inspect: fn(&Path) -> io::Result<fs::Metadata>, hasher: &mut Xxh3) {
    for found in walkdir::WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .flatten()
    {
        hasher.write(
            found
                .path()
                .strip_prefix(root)
                .unwrap_or(found.path())
                .as_os_str()
                .as_encoded_bytes(),
        );
        let Ok(metadata) = inspect(found.path()) else {
            continue;
        };
        let modified = metadata
            .modified()
            .ok()
            .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        hasher.write(&metadata.len().to_le_bytes());
        hasher.write(&modified.unwrap_or_default().as_nanos().to_le_bytes());
        // `cp -p` and rsync keep a file's modification time, but not this.
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            hasher.write(&metadata.ctime().to_le_bytes());
            hasher.write(&metadata.ctime_nsec().to_le_bytes());
        }
    }
}
