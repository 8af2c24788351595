//! The entries of the watched folder, and when each is due.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, io};

use super::fingerprint;
use crate::output;

const FIRST_RETRY: Duration = Duration::from_secs(1);
const LAST_RETRY: Duration = Duration::from_secs(60);

/// The names under which uploads, editors and file systems keep what is not finished, or not evidence.
fn is_temporary(name: &str) -> bool {
    const ENDINGS: [&str; 9] = [
        ".part",
        ".partial",
        ".filepart",
        ".tmp",
        ".temp",
        ".crdownload",
        ".download",
        ".swp",
        "~",
    ];
    const BEGINNINGS: [&str; 5] = [".nfs", ".rsync", ".fuse_hidden", "._", ".DS_Store"];
    let lowercase = name.to_lowercase();
    // rsync writes `.name.Xy12Ab`, and renames it when it is whole.
    let is_rsyncs = |(stem, random): (&str, &str)| {
        stem.len() > 1
            && random.len() == 6
            && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    ENDINGS.iter().any(|ending| lowercase.ends_with(ending))
        || BEGINNINGS
            .iter()
            .any(|beginning| name.starts_with(beginning))
        || name == "lost+found"
        || (name.starts_with('.') && name.rsplit_once('.').is_some_and(is_rsyncs))
}

struct Entry {
    fingerprint: u64,
    /// When it is next to be analyzed; `None` when its reports are up to date.
    due: Option<Instant>,
    retry: Duration,
    has_failed: bool,
}

pub(super) struct Entries {
    folder: PathBuf,
    /// The entry that holds the reports, if they lie inside the folder.
    own: Option<OsString>,
    settle: Duration,
    known: BTreeMap<OsString, Entry>,
    refused: BTreeSet<OsString>,
}

impl Entries {
    pub(super) fn new(folder: PathBuf, own: Option<OsString>, settle: Duration) -> Self {
        Self {
            folder,
            own,
            settle,
            known: BTreeMap::new(),
            refused: BTreeSet::new(),
        }
    }

    pub(super) fn path(&self, name: &OsStr) -> PathBuf {
        self.folder.join(name)
    }

    /// Looks at every entry.
    pub(super) fn rescan(&mut self) -> io::Result<()> {
        let mut names = fs::read_dir(&self.folder)?
            .map(|entry| Ok(entry?.file_name()))
            .collect::<io::Result<Vec<_>>>()?;
        names.extend(self.known.keys().cloned());
        names.sort();
        names.dedup();
        for name in names {
            self.look_at(&name);
        }
        Ok(())
    }

    /// Looks at one entry, and returns its fingerprint if it is as it was. If not, it has to settle again.
    pub(super) fn look_at(&mut self, name: &OsStr) -> Option<u64> {
        if self.own.as_deref() == Some(name) || is_temporary(&name.to_string_lossy()) {
            return None;
        }
        let path = self.path(name);
        // One that is listed but cannot be inspected is analyzed, and so reported as unreadable.
        let is_entry = fs::symlink_metadata(&path).map_or_else(
            |error| (error.kind() != io::ErrorKind::NotFound).then_some(true),
            |metadata| Some(metadata.is_file() || metadata.is_dir()),
        );
        if is_entry != Some(true) {
            // Whoever can drop a link here could otherwise have any file on this machine quoted in a report.
            if is_entry.is_some() && self.refused.insert(name.into()) {
                output::diagnostic(&format!(
                    "warning: {} is a link, pipe or device, and is not analyzed",
                    path.display()
                ));
            }
            self.known.remove(name);
            return None;
        }
        let fingerprint = fingerprint::of_entry(&path);
        if self
            .known
            .get(name)
            .is_some_and(|entry| entry.fingerprint == fingerprint)
        {
            return Some(fingerprint);
        }
        let due = Instant::now().checked_add(self.settle);
        self.known.insert(
            name.into(),
            Entry {
                fingerprint,
                due,
                retry: FIRST_RETRY,
                has_failed: false,
            },
        );
        None
    }

    /// The entry whose turn comes first, and when.
    pub(super) fn next(&self) -> Option<(Instant, &OsStr)> {
        self.known
            .iter()
            .filter_map(|(name, entry)| Some((entry.due?, name.as_os_str())))
            .min()
    }

    /// Whether any entry has yet to be tried.
    pub(super) fn has_untried(&self) -> bool {
        self.known
            .values()
            .any(|entry| entry.due.is_some() && !entry.has_failed)
    }

    pub(super) fn has_failures(&self) -> bool {
        self.known.values().any(|entry| entry.has_failed)
    }

    pub(super) fn finished(&mut self, name: &OsStr) {
        if let Some(entry) = self.known.get_mut(name) {
            (entry.due, entry.has_failed, entry.retry) = (None, false, FIRST_RETRY);
        }
    }

    /// Schedules another try, which will `cost` as much as this one, and says whether this was the first failure.
    pub(super) fn failed(&mut self, name: &OsStr, cost: Duration) -> bool {
        let Some(entry) = self.known.get_mut(name) else {
            return true;
        };
        entry.due = Some(Instant::now() + entry.retry.max(cost * 10));
        entry.retry = LAST_RETRY.min(entry.retry * 2);
        !std::mem::replace(&mut entry.has_failed, true)
    }

    /// Makes every finished entry due again.
    pub(super) fn reconsider(&mut self) {
        let now = Instant::now();
        self.known
            .values_mut()
            .for_each(|entry| entry.due = entry.due.or(Some(now)));
    }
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
            assert!(is_temporary(name), "{name}");
        }
        for name in [
            ".openshift_install.log",
            "a.tar.gz",
            "partial",
            "bundle.backup",
            ".hidden",
        ] {
            assert!(!is_temporary(name), "{name}");
        }
    }
}
