//! Tells whether a file has changed, without reading it.

use std::fs::Metadata;
use std::hash::Hasher;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A file's size and times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) length: u64,
    modified: Duration,
    /// `cp -p` and rsync keep a file's modification time, but not this one.
    changed: Duration,
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().ok();
        let modified = modified
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
            .unwrap_or_default();
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
        };
        #[cfg(not(unix))]
        let changed = modified;
        Self {
            length: metadata.len(),
            modified,
            changed,
        }
    }

    /// When the file was last written, renamed or given other permissions.
    pub(crate) fn changed(&self) -> SystemTime {
        UNIX_EPOCH + self.changed
    }

    /// Receipts store what comes of this, so it is the same in every release.
    pub(crate) fn add_to(&self, hasher: &mut impl Hasher) {
        hasher.write(&self.length.to_le_bytes());
        hasher.write(&self.modified.as_nanos().to_le_bytes());
        hasher.write(&self.changed.as_secs().to_le_bytes());
        hasher.write(&u64::from(self.changed.subsec_nanos()).to_le_bytes());
    }
}
