//! Hears from the operating system which entries have changed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use notify::{EventKind, RecursiveMode, Watcher};
use tokio::sync::Notify;

#[derive(Default)]
pub(super) struct Changed {
    pub(super) entries: BTreeSet<OsString>,
    /// Notices were lost, so any entry may have changed.
    pub(super) everything: bool,
}

#[derive(Default)]
pub(super) struct Notices {
    changed: Mutex<Changed>,
    pub(super) arrived: Notify,
}

impl Notices {
    /// Notices come for as long as the watcher is kept. `folder` must be canonical.
    pub(super) fn subscribe(
        self: &Arc<Self>,
        folder: &Path,
    ) -> notify::Result<notify::RecommendedWatcher> {
        let (notices, root) = (Arc::clone(self), folder.to_owned());
        let config = notify::Config::default().with_follow_symlinks(false);
        let mut watcher =
            notify::RecommendedWatcher::new(move |notice| notices.record(&root, notice), config)?;
        watcher.watch(folder, RecursiveMode::Recursive)?;
        Ok(watcher)
    }

    fn record(&self, root: &Path, notice: notify::Result<notify::Event>) {
        let mut changed = self.changed.lock().unwrap_or_else(PoisonError::into_inner);
        match notice {
            // Analyzing an entry opens its files.
            Ok(event) if matches!(event.kind, EventKind::Access(_)) => return,
            Ok(event) if !event.need_rescan() => {
                changed
                    .entries
                    .extend(event.paths.iter().filter_map(|path| {
                        Some(path.strip_prefix(root).ok()?.iter().next()?.to_owned())
                    }));
            }
            _ => changed.everything = true,
        }
        self.arrived.notify_one();
    }

    pub(super) fn take(&self) -> Changed {
        std::mem::take(&mut self.changed.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

#[cfg(test)]
mod tests {
    use notify::event::{AccessKind, Flag};

    use super::*;

    #[test]
    fn a_change_names_its_entry_and_a_loss_asks_for_a_rescan() {
        let (notices, root) = (Notices::default(), Path::new("/inbox"));
        notices.record(
            root,
            Ok(notify::Event::new(EventKind::Any).add_path("/inbox/case/logs/etcd.log".into())),
        );
        notices.record(
            root,
            Ok(notify::Event::new(EventKind::Access(AccessKind::Any))
                .add_path("/inbox/read".into())),
        );
        let changed = notices.take();
        assert_eq!(
            (Vec::from_iter(changed.entries), changed.everything),
            (vec!["case".into()], false)
        );
        notices.record(
            root,
            Ok(notify::Event::new(EventKind::Other).set_flag(Flag::Rescan)),
        );
        assert!(notices.take().everything);
    }
}
