//! The entries of the watched folder, and when each is due.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use whydown::Entry;

use crate::args::Watch;
use crate::output;

const FIRST_RETRY: Duration = Duration::from_secs(1);
const LAST_RETRY: Duration = Duration::from_secs(60);
/// An entry that keeps failing may take no more than one part in this many of the time.
const RETRY_SHARE: u32 = 10;
/// An entry that has not settled for this long gets a word, or it would seem to have been overlooked.
const RESTLESS: Duration = Duration::from_secs(60);

struct Known {
    entry: Entry,
    /// When it next has its turn; `None` when nothing is left to do for it.
    due: Option<Instant>,
    retry: Duration,
    /// It has had a turn that did not finish it.
    is_put_off: bool,
    /// When it began to change, until it has a turn or is told of.
    changing_since: Option<Instant>,
}

pub(super) struct Entries {
    folder: PathBuf,
    /// The entry that holds the reports, if they lie inside the folder.
    own: Option<OsString>,
    settle: Duration,
    /// Whether an entry that changes is left for the next run, instead of being waited for.
    once: bool,
    known: BTreeMap<OsString, Known>,
    refused: BTreeSet<OsString>,
}

impl Entries {
    pub(super) fn new(arguments: &Watch, own: Option<OsString>) -> Self {
        Self {
            folder: arguments.folder.clone(),
            own,
            settle: arguments.settle,
            once: arguments.once,
            known: BTreeMap::new(),
            refused: BTreeSet::new(),
        }
    }

    /// Looks at every entry.
    pub(super) fn rescan(&mut self) -> io::Result<()> {
        let mut names = fs::read_dir(&self.folder)?
            .map(|entry| Ok(entry?.file_name()))
            .collect::<io::Result<BTreeSet<_>>>()?;
        names.extend(self.known.keys().cloned());
        for name in names {
            self.look_at(&name);
        }
        Ok(())
    }

    /// Looks at one entry, and returns it if it is as it was. If not, it has to settle again.
    pub(super) fn look_at(&mut self, name: &OsStr) -> Option<Entry> {
        let path = self.folder.join(name);
        if !self.admits(name, &path) {
            self.known.remove(name);
            return None;
        }
        let (entry, now) = (Entry::at(&path), Instant::now());
        let before = self.known.get(name);
        if before.is_some_and(|before| before.entry == entry) {
            return Some(entry);
        }
        let mut known = Known {
            due: now.checked_add(self.settle.max(entry.time_to_rest())),
            entry,
            retry: FIRST_RETRY,
            is_put_off: false,
            changing_since: match before {
                Some(before) if before.due.is_some() && !before.is_put_off => before.changing_since,
                _ => Some(now),
            },
        };
        let path = path.display();
        if self.once && before.is_some() {
            output::diagnostic(&format!(
                "warning: {path} is still changing, and is left for the next run"
            ));
            (known.due, known.is_put_off) = (None, true);
        } else if known
            .changing_since
            .is_some_and(|since| since.elapsed() > RESTLESS)
        {
            known.changing_since = None;
            output::diagnostic(&format!(
                "{path} keeps changing, and is analyzed when it has settled"
            ));
        }
        self.known.insert(name.into(), known);
        None
    }

    fn admits(&mut self, name: &OsStr, path: &Path) -> bool {
        if self.own.as_deref() == Some(name) || Entry::is_temporary(name) {
            return false;
        }
        match fs::symlink_metadata(path) {
            Ok(metadata) if metadata.is_file() || metadata.is_dir() => true,
            // Whoever can drop a link here could otherwise have any file on this machine quoted in a report.
            Ok(_) => {
                if self.refused.insert(name.into()) {
                    output::diagnostic(&format!(
                        "warning: {} is a link, pipe or device, and is not analyzed",
                        path.display()
                    ));
                }
                false
            }
            // One that is listed but cannot be inspected is analyzed, and so reported as unreadable.
            Err(error) => error.kind() != io::ErrorKind::NotFound,
        }
    }

    /// The entry whose turn comes first, and when.
    pub(super) fn next(&self) -> Option<(Instant, OsString)> {
        let all = self.known.iter();
        let turns = all.filter_map(|(name, known)| Some((known.due?, name)));
        turns.min().map(|(due, name)| (due, name.clone()))
    }

    /// Whether any entry has yet to be tried.
    pub(super) fn has_untried(&self) -> bool {
        let mut all = self.known.values();
        all.any(|known| known.due.is_some() && !known.is_put_off)
    }

    pub(super) fn has_unfinished(&self) -> bool {
        self.known.values().any(|known| known.is_put_off)
    }

    pub(super) fn finished(&mut self, name: &OsStr) {
        if let Some(known) = self.known.get_mut(name) {
            (known.due, known.is_put_off, known.retry) = (None, false, FIRST_RETRY);
        }
    }

    /// Schedules another try, which will `cost` as much as this one, and says whether it is the first.
    pub(super) fn put_off(&mut self, name: &OsStr, cost: Duration) -> bool {
        let Some(known) = self.known.get_mut(name) else {
            return true;
        };
        known.due = Some(Instant::now() + known.retry.max(cost * RETRY_SHARE));
        known.retry = LAST_RETRY.min(known.retry * 2);
        !std::mem::replace(&mut known.is_put_off, true)
    }

    /// Brings the next try forward, because a writer has closed one of the entry's files.
    pub(super) fn hurry(&mut self, name: &OsStr) {
        if let Some(known) = self.known.get_mut(name).filter(|known| known.is_put_off) {
            known.due = known.due.min(Instant::now().checked_add(self.settle));
        }
    }

    /// Makes every finished entry due again.
    pub(super) fn reconsider(&mut self) {
        let now = Instant::now();
        for known in self.known.values_mut() {
            known.due = known.due.or(Some(now));
        }
    }
}
