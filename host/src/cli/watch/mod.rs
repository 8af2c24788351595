//! `watch`: analyzes each entry of a folder once it has settled.
//!
//! Notifications only say where to look. What is done is decided from fingerprints and receipts alone, so
//! polling, a lost notification and a restart all take the same path.

mod announce;
mod attend;
mod entries;
mod notices;

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tokio::task::block_in_place;
use whydown::{Cancel, CaseStore, Reloader};

use self::entries::Entries;
use self::notices::Notices;
use crate::args::Watch;
use crate::destinations;
use crate::progress::Bar;
use crate::{Exit, Failure, Outcome, config, output, signals};

/// How often plugins are looked at and the index is rewritten, at most.
const CHORES: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_secs(1);
/// Notifications can be lost without a word.
const RESCAN: Duration = Duration::from_secs(30);
/// An upload sends a notice for every write. Looking this seldom keeps up with all of them.
const GATHER: Duration = Duration::from_millis(50);

struct Watcher<'a> {
    arguments: &'a Watch,
    entries: Entries,
    store: CaseStore,
    plugins: Reloader,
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
        let mut store = CaseStore::open(&arguments.out, arguments.force.into())
            .map_err(destinations::refusal)?;
        store.set_patience(arguments.patience.unwrap_or(CaseStore::DEFAULT_PATIENCE));
        let builder = config::builder(&arguments.plugins, &arguments.reading)?;
        let plugins = Reloader::new(Bar::new().attach(builder))?;
        config::warn_of_load_failures(plugins.analyzer());
        crate::plugin::warn_of_passed_over(plugins.analyzer());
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
        let entries = Entries::new(arguments, inside.first().map(|own| (*own).to_owned()));
        Ok(Self {
            arguments,
            entries,
            store,
            plugins,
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
        let mut notices = Notices::new(folder, !poll && !once);
        let (mut rescan_at, mut chores_at) = (self.rescan(&notices), Instant::now());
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
                rescan_at = self.rescan(&notices);
            }
            for name in changed.entries {
                self.entries.look_at(&name);
                self.entries.hurry(&name);
            }
            if Instant::now() >= chores_at {
                if !once {
                    self.reload_plugins();
                }
                // Rewriting a huge index must leave most of the time to the entries.
                let began = Instant::now();
                self.write_index();
                chores_at = Instant::now() + CHORES.max(began.elapsed() * 4);
            }
            if *once && !self.entries.has_untried() {
                let is_left = self.entries.has_unfinished() || self.listing.0;
                return Ok(if is_left {
                    Exit::Incomplete
                } else {
                    Exit::Clear
                });
            }
            match self.entries.next() {
                Some((due, name)) if due <= Instant::now() => self.attend(&name).await,
                next => {
                    let wake = next.map_or(chores_at, |(due, _)| due.min(chores_at));
                    if tokio::time::timeout_at(wake.into(), notices.arrival())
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

    fn reload_plugins(&mut self) {
        match block_in_place(|| self.plugins.refresh()) {
            Ok(false) => {}
            Ok(true) => {
                let count = self.plugins.analyzer().plugins().count();
                output::diagnostic(&format!("reloaded {count} plugins"));
                crate::plugin::warn_of_passed_over(self.plugins.analyzer());
                self.entries.reconsider();
            }
            Err(error) => output::diagnostic(&format!(
                "warning: {error}; the last good plugins keep running"
            )),
        }
    }

    /// Looks at every entry and report, and says when to do so again. A huge folder must not keep a core busy.
    fn rescan(&mut self, notices: &Notices) -> Instant {
        let interval = if notices.are_coming() { RESCAN } else { POLL };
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
        self.indexing
            .note(self.store.write_index().map_err(destinations::refusal))
    }
}

/// Whether a recurring task is failing, so that a lasting fault is told once.
#[derive(Default)]
struct Trouble(bool);

impl Trouble {
    /// True if it went well.
    fn note(&mut self, outcome: Outcome<()>) -> bool {
        if let (Err(Failure(cause)), false) = (&outcome, self.0) {
            output::warn_of_retry(cause);
        }
        self.0 = outcome.is_err();
        outcome.is_ok()
    }
}
