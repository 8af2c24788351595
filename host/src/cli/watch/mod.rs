//! `watch`: analyzes each entry of a folder once it has settled.
//!
//! Notifications only say where to look. What is done is decided from fingerprints and receipts alone, so
//! polling, a lost notification and a restart all take the same path.

mod announce;
mod attend;
mod entries;
mod fingerprint;
mod notices;
mod reload;
mod store;

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::block_in_place;
use whydown::Cancel;

use self::entries::Entries;
use self::notices::Notices;
use self::reload::Current;
use self::store::Store;
use crate::args::Watch;
use crate::{Exit, Failure, Outcome, output, signals};

/// How often plugins are looked at and the index is rewritten, at most.
const CHORES: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_secs(1);
/// Notifications can be lost without a word, as when the folder itself is replaced.
const RESCAN: Duration = Duration::from_secs(30);
/// An upload sends a notice for every write. Looking this seldom keeps up with all of them.
const GATHER: Duration = Duration::from_millis(50);

struct Watcher<'a> {
    arguments: &'a Watch,
    entries: Entries,
    store: Store,
    current: Current,
    cancel: Cancel,
    listing: Trouble,
    indexing: Trouble,
}

pub(crate) fn run(arguments: &Watch) -> Outcome {
    signals::runtime()?.block_on(async {
        let (termination, cancel) = (signals::termination()?, Cancel::new());
        let on_signal = cancel.clone();
        // A task of its own, so that it can stop an analysis that is blocking this one.
        let stopped = tokio::spawn(async move {
            termination.await;
            on_signal.cancel();
        });
        let mut watcher = Watcher::new(arguments, cancel)?;
        let exit = tokio::select! {
            biased;
            _ = stopped => Exit::Clear,
            exit = watcher.watch() => exit?,
        };
        watcher.store.forget_deleted();
        let is_written = watcher.write_index();
        Ok(if is_written || !arguments.once {
            exit
        } else {
            Exit::Incomplete
        })
    })
}

fn real_folder(arguments: &Watch) -> Outcome<PathBuf> {
    let folder = &arguments.folder;
    folder
        .read_dir()
        .and_then(|_| folder.canonicalize())
        .map_err(|error| Failure(format!("cannot watch {}: {error}", folder.display())))
}

impl<'a> Watcher<'a> {
    fn new(arguments: &'a Watch, cancel: Cancel) -> Outcome<Self> {
        let folder = real_folder(arguments)?;
        if arguments.out.canonicalize().is_ok_and(|out| out == folder) {
            return Err(Failure(
                "--out must not be the watched folder itself; a folder inside it will do".into(),
            ));
        }
        let current = Current::load(&arguments.plugins, &arguments.reading)?;
        let store = Store::open(&arguments.out)?;
        let out = arguments.out.canonicalize()?;
        let inside: Vec<&OsStr> = out
            .strip_prefix(&folder)
            .map(|inside| inside.iter().collect())
            .unwrap_or_default();
        if let [own, _, ..] = inside[..] {
            output::diagnostic(&format!(
                "warning: {} holds the reports, and is not analyzed",
                own.display()
            ));
        }
        let entries = Entries::new(
            arguments.folder.clone(),
            inside.first().map(|own| (*own).to_owned()),
            arguments.settle,
        );
        Ok(Self {
            arguments,
            entries,
            store,
            current,
            cancel,
            listing: Trouble::default(),
            indexing: Trouble::default(),
        })
    }

    async fn watch(&mut self) -> Outcome {
        let Watch {
            once,
            poll,
            folder,
            out,
            ..
        } = self.arguments;
        let (notices, real_folder) = (Arc::new(Notices::default()), real_folder(self.arguments)?);
        let subscription = (!poll && !once)
            .then(|| notices.subscribe(&real_folder))
            .transpose()
            .unwrap_or_else(|error| {
                output::diagnostic(&format!(
                    "warning: polling, because notifications are not available: {error}"
                ));
                None
            });
        let interval = if subscription.is_some() { RESCAN } else { POLL };
        let (mut rescan_at, mut chores_at) = (self.rescan(interval), Instant::now());
        if !once {
            output::diagnostic(&format!(
                "watching {}; reports go to {}",
                folder.display(),
                out.display()
            ));
        }
        while !self.cancel.is_cancelled() {
            let changed = notices.take();
            // With --once, what arrives after the first look is the next run's.
            if !once && (changed.everything || Instant::now() >= rescan_at) {
                rescan_at = self.rescan(interval);
            }
            for name in changed.entries {
                self.entries.look_at(&name);
            }
            if Instant::now() >= chores_at {
                if block_in_place(|| self.current.refresh()) {
                    self.entries.reconsider();
                }
                self.write_index();
                chores_at = Instant::now() + CHORES;
            }
            if *once && !self.entries.has_untried() {
                return Ok(if self.entries.has_failures() || self.listing.0 {
                    Exit::Incomplete
                } else {
                    Exit::Clear
                });
            }
            match self
                .entries
                .next()
                .map(|(due, name)| (due, name.to_owned()))
            {
                Some((due, name)) if due <= Instant::now() => self.attend(&name).await,
                next => {
                    let wake = next.map_or(chores_at, |(due, _)| due.min(chores_at));
                    if tokio::time::timeout_at(wake.into(), notices.arrived.notified())
                        .await
                        .is_ok()
                    {
                        tokio::time::sleep(GATHER).await;
                    }
                }
            }
        }
        Ok(Exit::Clear)
    }

    /// Looks at every entry and report, and says when to do so again. A huge folder must not keep a core busy.
    fn rescan(&mut self, interval: Duration) -> Instant {
        let (began, folder) = (Instant::now(), self.arguments.folder.display());
        self.listing.note(
            self.entries
                .rescan()
                .map_err(|error| Failure(format!("cannot list {folder}: {error}"))),
        );
        if self.store.forget_deleted() {
            self.entries.reconsider();
        }
        Instant::now() + interval.max(began.elapsed() * 4)
    }

    fn write_index(&mut self) -> bool {
        self.indexing.note(self.store.write_index())
    }
}

fn warn_of_retry(cause: &str) {
    output::diagnostic(&format!("warning: {cause}; it will be tried again"));
}

/// Whether a recurring task is failing, so that a lasting fault is told once.
#[derive(Default)]
struct Trouble(bool);

impl Trouble {
    /// True if it went well.
    fn note(&mut self, outcome: Outcome<()>) -> bool {
        if let (Err(Failure(cause)), false) = (&outcome, self.0) {
            warn_of_retry(cause);
        }
        self.0 = outcome.is_err();
        outcome.is_ok()
    }
}
