//! Hears from the operating system which entries have changed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{EventKind, RecursiveMode, Watcher};
use tokio::sync::Notify;

use crate::output;

#[derive(Default)]
pub(super) struct Changed {
    pub(super) entries: BTreeSet<OsString>,
    /// Notices were lost, so any entry may have changed.
    pub(super) everything: bool,
    /// The folder itself was moved or removed, and no notices come from one that takes its place.
    is_folder_gone: bool,
    /// Why some notices will not come, as when the system's limit on watched folders is reached.
    failure: Option<notify::Error>,
}

/// Where the system's thread leaves what it hears.
#[derive(Default)]
struct Mailbox {
    changed: Mutex<Changed>,
    arrived: Notify,
}

impl Mailbox {
    fn record(&self, root: &Path, notice: notify::Result<notify::Event>) {
        let mut changed = self.changed.lock().unwrap_or_else(PoisonError::into_inner);
        match notice {
            Ok(event) if event.need_rescan() => changed.everything = true,
            Ok(event) => {
                match event.kind {
                    EventKind::Access(AccessKind::Close(AccessMode::Write)) => {}
                    // Analyzing an entry opens its files.
                    EventKind::Access(_) => return,
                    EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
                        changed.is_folder_gone |= event.paths.iter().any(|path| path == root);
                    }
                    _ => {}
                }
                let inside = event
                    .paths
                    .iter()
                    .filter_map(|it| it.strip_prefix(root).ok());
                let names = inside.filter_map(|path| path.iter().next());
                changed.entries.extend(names.map(Into::into));
            }
            Err(error) if is_passing(&error) => changed.everything = true,
            Err(error) => changed.failure = Some(error),
        }
        self.arrived.notify_one();
    }
}

/// A folder went before it could be watched.
fn is_passing(error: &notify::Error) -> bool {
    matches!(error.kind, notify::ErrorKind::PathNotFound)
}

/// Tells a folder from another that takes its name, as when a link is changed or a folder above it is moved.
#[derive(PartialEq)]
struct Identity {
    real_path: PathBuf,
    #[cfg(unix)]
    inode: u64,
}

impl Identity {
    fn of(folder: &Path) -> Option<Self> {
        Some(Self {
            real_path: folder.canonicalize().ok()?,
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&folder.metadata().ok()?),
        })
    }
}

struct Subscription {
    folder: Identity,
    /// Notices come for as long as it is kept.
    _watcher: notify::RecommendedWatcher,
}

pub(super) struct Notices {
    folder: PathBuf,
    mailbox: Arc<Mailbox>,
    /// False once they have failed.
    are_wanted: bool,
    subscription: Option<Subscription>,
}

impl Notices {
    pub(super) fn new(folder: &Path, are_wanted: bool) -> Self {
        let mut notices = Self {
            folder: folder.into(),
            mailbox: Arc::default(),
            are_wanted,
            subscription: None,
        };
        notices.take();
        notices
    }

    /// If not, the folder has to be polled.
    pub(super) fn are_coming(&self) -> bool {
        self.subscription.is_some()
    }

    pub(super) async fn arrival(&self) {
        self.mailbox.arrived.notified().await;
    }

    /// What has changed since the last call. It also keeps the subscription on whatever folder has the name.
    pub(super) fn take(&mut self) -> Changed {
        let mailbox = self.mailbox.changed.lock();
        let mut changed = std::mem::take(&mut *mailbox.unwrap_or_else(PoisonError::into_inner));
        if !self.are_wanted {
            return changed;
        }
        let present = Identity::of(&self.folder);
        let is_moved = present.as_ref() != self.subscription.as_ref().map(|it| &it.folder);
        if changed.is_folder_gone || is_moved {
            (self.subscription, changed.everything) = (None, true);
            match present.map(|folder| self.subscribe(folder)).transpose() {
                Ok(subscription) => self.subscription = subscription,
                Err(error) if is_passing(&error) => {}
                Err(error) => changed.failure = Some(error),
            }
        }
        if let Some(error) = &changed.failure {
            output::diagnostic(&format!(
                "warning: polling, because notifications are not available: {error}"
            ));
            (self.are_wanted, self.subscription, changed.everything) = (false, None, true);
        }
        changed
    }

    fn subscribe(&self, folder: Identity) -> notify::Result<Subscription> {
        let (mailbox, root) = (Arc::clone(&self.mailbox), folder.real_path.clone());
        let config = notify::Config::default().with_follow_symlinks(false);
        let mut watcher =
            notify::RecommendedWatcher::new(move |notice| mailbox.record(&root, notice), config)?;
        watcher.watch(&folder.real_path, RecursiveMode::Recursive)?;
        Ok(Subscription {
            folder,
            _watcher: watcher,
        })
    }
}

#[cfg(test)]
mod tests {
    use notify::Event;
    use notify::event::Flag;

    use super::*;

    #[test]
    fn a_change_names_its_entry_and_a_loss_asks_for_a_rescan() {
        let root = Path::new("/inbox");
        let mut notices = Notices::new(root, false);
        for (kind, path) in [
            (EventKind::Any, "/inbox/case/logs/etcd.log"),
            (EventKind::Access(AccessKind::Any), "/inbox/read"),
        ] {
            let event = Event::new(kind).add_path(path.into());
            notices.mailbox.record(root, Ok(event));
        }
        let changed = notices.take();
        assert_eq!(
            (Vec::from_iter(changed.entries), changed.everything),
            (vec!["case".into()], false)
        );
        let loss = Event::new(EventKind::Other).set_flag(Flag::Rescan);
        notices.mailbox.record(root, Ok(loss));
        assert!(notices.take().everything);
    }

    #[test]
    fn a_limit_that_is_reached_later_turns_to_polling() {
        let folder = tempfile::tempdir().unwrap();
        let mut notices = Notices::new(folder.path(), true);
        assert!(notices.are_coming());
        let limit = notify::Error::new(notify::ErrorKind::MaxFilesWatch);
        notices.mailbox.record(folder.path(), Err(limit));
        assert!(notices.take().everything && !notices.are_coming());
    }
}
