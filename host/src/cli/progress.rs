//! A progress bar on standard error, if that is a terminal.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use whydown::{Builder, Progress, Stage};

/// A run that ends sooner shows no bar, which would only flicker.
const PATIENCE: Duration = Duration::from_millis(300);

/// Clears itself when dropped.
pub(crate) struct Bar(Option<ProgressBar>);

impl Bar {
    pub(crate) fn new() -> Self {
        Self(
            std::io::stderr()
                .is_terminal()
                .then(|| ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr())),
        )
    }

    /// Shows how the builder's plugins are compiled, if they have to be.
    pub(crate) fn attach(&self, builder: Builder) -> Builder {
        self.reporter()
            .into_iter()
            .fold(builder, Builder::on_progress)
    }

    pub(crate) fn reporter(&self) -> Option<impl Fn(Progress) + Send + Sync + use<>> {
        let (bar, began, shown) = (self.0.clone()?, Instant::now(), Mutex::new(None));
        Some(move |progress: Progress| {
            if progress.stage != Stage::Compiling && began.elapsed() < PATIENCE {
                return;
            }
            if shown
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .replace(progress.stage)
                != Some(progress.stage)
            {
                let template = match (progress.stage, progress.total) {
                    (Stage::Compiling, _) => {
                        "Compiling plugins for this machine, once {bar:24} {pos}/{len}"
                    }
                    (Stage::Reading, Some(_)) => "Reading {bar:32} {bytes}/{total_bytes}",
                    (Stage::Reading, None) => "Reading {spinner} {bytes}",
                    _ => "Analyzing {bar:32} {percent}%",
                };
                bar.set_style(
                    ProgressStyle::with_template(template)
                        .unwrap_or_else(|_| ProgressStyle::default_bar()),
                );
            }
            bar.update(|state| {
                state.set_len(progress.total.unwrap_or(u64::MAX));
                state.set_pos(progress.done);
            });
        })
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}
