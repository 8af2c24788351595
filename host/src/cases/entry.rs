//! One case's file or folder, as it stands at one moment.

use std::ffi::OsStr;
use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::Xxh3;

use crate::stamp::Stamp;

/// What uploads and downloads add to the name of a file that is not whole, or of their notes beside it.
pub(super) const PARTIAL_ENDINGS: [&str; 6] = [
    ".part",
    ".partial",
    ".filepart",
    ".crdownload",
    ".download",
    ".aria2",
];
/// What editors and other programs leave. Whole bundles hold such files too.
const SCRATCH_ENDINGS: [&str; 4] = [".tmp", ".temp", ".swp", "~"];
const SYSTEM_BEGINNINGS: [&str; 5] = [".nfs", ".rsync", ".fuse_hidden", "._", ".DS_Store"];

/// A longer gap between two files of a folder is a later addition, and no pause in one upload.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
/// A folder is at rest after this many of its longest pauses.
const PAUSES: u32 = 3;

/// A file, an archive or a folder that is one case. Two are equal if nothing in it changed between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(super) path: PathBuf,
    /// Of all its names, sizes and times.
    pub(super) fingerprint: u64,
    changed: SystemTime,
    longest_pause: Duration,
    /// The files that were written last, which are those that an upload may have stalled in.
    pub(super) newest: Vec<PathBuf>,
    /// A file in it that an upload has not given its real name yet.
    pub(super) partial: Option<PathBuf>,
}

impl Entry {
    /// Looks at the names, sizes and times at and below `path`. Links are not followed, and no file is read.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        let (path, mut hasher) = (path.into(), Xxh3::new());
        let (mut times, mut files, mut partial) = (Vec::new(), Vec::new(), None);
        for found in walk(&path) {
            let inside = found.path().strip_prefix(&path).unwrap_or(found.path());
            hasher.write(inside.as_os_str().as_encoded_bytes());
            let Ok(metadata) = fs::symlink_metadata(found.path()) else {
                continue;
            };
            let stamp = Stamp::of(&metadata);
            stamp.add_to(&mut hasher);
            times.push(stamp.changed());
            if metadata.is_file() {
                if is_partial(found.file_name()) {
                    partial.get_or_insert_with(|| found.path().to_owned());
                }
                files.push((stamp.changed(), found.into_path()));
            }
        }
        times.sort();
        let gaps = times
            .windows(2)
            .filter_map(|pair| pair[1].duration_since(pair[0]).ok());
        let last_write = files.iter().map(|(changed, _)| *changed).max();
        files.retain(|(changed, _)| Some(*changed) == last_write);
        Self {
            fingerprint: hasher.finish(),
            changed: times.last().copied().unwrap_or(SystemTime::UNIX_EPOCH),
            longest_pause: gaps
                .filter(|gap| *gap <= LONGEST_PAUSE)
                .max()
                .unwrap_or_default(),
            newest: files.into_iter().map(|(_, file)| file).collect(),
            partial,
            path,
        }
    }

    /// Whether uploads, editors or file systems keep under this name what is not finished, or not evidence.
    #[must_use]
    pub fn is_temporary(name: &OsStr) -> bool {
        let name = name.to_string_lossy();
        let lowercase = name.to_lowercase();
        let mut endings = PARTIAL_ENDINGS.iter().chain(&SCRATCH_ENDINGS);
        endings.any(|ending| lowercase.ends_with(ending))
            || SYSTEM_BEGINNINGS.iter().any(|it| name.starts_with(it))
            || name == "lost+found"
            || rsync_suffix(&name).is_some()
    }

    /// How much longer to wait for a folder whose files have been coming with pauses between them.
    #[must_use]
    pub fn time_to_rest(&self) -> Duration {
        (self.longest_pause * PAUSES).saturating_sub(self.unchanged_for())
    }

    pub(super) fn unchanged_for(&self) -> Duration {
        self.changed.elapsed().unwrap_or_default()
    }

    pub(super) fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or(self.path.as_os_str())
    }

    /// A file's path from the entry's own name on.
    pub(super) fn cite<'a>(&self, file: &'a Path) -> &'a Path {
        let above = self.path.parent().unwrap_or(Path::new(""));
        file.strip_prefix(above).unwrap_or(file)
    }
}

/// All at and below `root`, in the same order each time.
pub(super) fn walk(root: &Path) -> impl Iterator<Item = walkdir::DirEntry> + use<> {
    let all = walkdir::WalkDir::new(root).sort_by_file_name();
    all.into_iter().flatten()
}

/// Whether a file inside a folder is one that is being uploaded.
pub(super) fn is_partial(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    let lowercase = name.to_lowercase();
    // A bundle may hold a `.kube.config`, and six random characters are hardly ever a lowercase word.
    let is_random = |suffix: &str| !suffix.bytes().all(|byte| byte.is_ascii_lowercase());
    PARTIAL_ENDINGS.iter().any(|it| lowercase.ends_with(it))
        || rsync_suffix(&name).is_some_and(is_random)
}

/// rsync writes `.name.Xy12Ab`, and renames it when it is whole.
fn rsync_suffix(name: &str) -> Option<&str> {
    let (stem, suffix) = name.strip_prefix('.')?.rsplit_once('.')?;
    let fits = suffix.len() == 6 && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (fits && !stem.is_empty()).then_some(suffix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unfinished_names_are_temporary() {
        for name in [
            "a.tar.gz.part",
            "a.TMP",
            ".a.tar.gz.Xk3b9Q",
            ".~tmp~",
            "notes.txt~",
            ".nfs000000123",
        ] {
            assert!(Entry::is_temporary(name.as_ref()), "{name}");
        }
        for name in [
            ".openshift_install.log",
            "a.tar.gz",
            "partial",
            "bundle.backup",
            ".hidden",
        ] {
            assert!(!Entry::is_temporary(name.as_ref()), "{name}");
        }
    }

    #[test]
    fn what_whole_bundles_hold_is_no_partial_file() {
        for name in ["etcd.log.part", ".etcd.log.Xk3b9Q", "a.CRDOWNLOAD"] {
            assert!(is_partial(name.as_ref()), "{name}");
        }
        for name in ["passwd~", "0.log.20240308.tmp", ".kube.config", "._a.log"] {
            assert!(!is_partial(name.as_ref()), "{name}");
        }
    }
}
