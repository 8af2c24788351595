//! Gives one entry its turn.

use std::ffi::OsStr;
use std::time::{Duration, Instant};

use tokio::task::block_in_place;
use whydown::{Entry, Error, Filed};

use super::{Watcher, announce};
use crate::destinations;
use crate::{Failure, Outcome, output};

impl Watcher<'_> {
    /// Whatever goes wrong is told once, and tried again later.
    pub(super) async fn attend(&mut self, name: &OsStr) {
        let Some(entry) = self.entries.look_at(name) else {
            return;
        };
        let began = Instant::now();
        let (cause, cost) = match self.file(&entry).await {
            Ok(None) => return drop(self.entries.look_at(name)),
            Ok(Some(Filed {
                failure: Some(cause),
                ..
            }))
            | Err(Failure(cause)) => (cause, began.elapsed()),
            // Seeing whether it still is takes no analysis.
            Ok(Some(Filed {
                arriving: Some(reason),
                ..
            })) => (
                format!("an upload may have stalled: {reason}"),
                Duration::ZERO,
            ),
            Ok(Some(_)) => return self.entries.finished(name),
        };
        if self.entries.put_off(name, cost) {
            output::warn_of_retry(&cause);
        }
    }

    /// `None` if the entry changed meanwhile, or the watcher was stopped.
    async fn file(&mut self, entry: &Entry) -> Outcome<Option<Filed>> {
        let analyzer = self.plugins.analyzer();
        let filed = match block_in_place(|| self.store.file(entry, analyzer, &self.cancel)) {
            Ok(Some(filed)) => filed,
            Ok(None) | Err(Error::Cancelled) => return Ok(None),
            Err(error) => return Err(destinations::refusal(error)),
        };
        if let Some(earlier) = &filed.earlier {
            output::diagnostic(&format!(
                "{} is other evidence than before; the earlier report is now {}",
                filed.case.name, earlier.name
            ));
        }
        if filed.is_to_be_told {
            if let Some(program) = &self.arguments.exec {
                announce::exec(program, &filed.path).await;
            }
            self.store.confirm(&filed)?;
        }
        if filed.is_new {
            let line = announce::line(&filed.case, &filed.path, self.arguments.format)?;
            // Standard output may be a file on the disk that is full.
            if let Err(Failure(cause)) = output::print(format!("{line}\n").as_bytes()) {
                output::diagnostic(&format!("warning: {cause}"));
            }
        }
        Ok(Some(filed))
    }
}
