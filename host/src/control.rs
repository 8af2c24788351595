//! How a caller follows and stops a running analysis.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Stops an analysis from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that is not yet raised.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every analysis that holds this flag end soon, with [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been raised.
    #[must_use]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What whydown is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Compiling plugins that are not in the cache. Counted in plugins.
    Compiling,
    /// Reading the input. Counted in bytes as they are stored, before unpacking.
    Reading,
    /// Running the plugins. Counted in events.
    Analyzing,
}

/// How far a stage has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The stage.
    pub stage: Stage,
    /// How much of it is done.
    pub done: u64,
    /// How much there is, unless the input is a stream.
    pub total: Option<u64>,
}

pub(crate) type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

/// The caller's hooks, as the stages see them.
#[derive(Clone, Default)]
pub(crate) struct Control {
    pub(crate) cancel: Cancel,
    pub(crate) on_progress: Option<OnProgress>,
}

impl Control {
    pub(crate) fn progress(&self, stage: Stage, done: u64, total: Option<u64>) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(Progress { stage, done, total });
        }
    }

    pub(crate) fn check(&self) -> Result<(), crate::Error> {
        if self.cancel.is_cancelled() {
            Err(crate::Error::Cancelled)
        } else {
            Ok(())
        }
    }
}
