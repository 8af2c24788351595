//! Brings one entry's reports up to date.

use std::ffi::OsStr;
use std::time::Instant;

use tokio::task::block_in_place;
use whydown::Error;
use whydown::report::{ProblemKind, Report};

use super::store::{self, Receipt};
use super::{Watcher, announce, warn_of_retry};
use crate::{Failure, Outcome, output};

/// A file that the system would not read. Unlike damage, that can pass while the entry stays as it is.
fn refusal(report: &Report) -> Option<String> {
    let problem = report
        .problems
        .iter()
        .find(|problem| problem.kind == ProblemKind::System)?;
    Some(format!(
        "{}: {}",
        problem.source.as_deref()?,
        problem.message
    ))
}

impl Watcher<'_> {
    /// Whatever goes wrong is told once, and tried again later.
    pub(super) async fn attend(&mut self, entry: &OsStr) {
        let Some(fingerprint) = self.entries.look_at(entry) else {
            return;
        };
        let mut receipt = Receipt {
            name: store::report_name(entry),
            entry: format!("{fingerprint:016x}"),
            plugins: self.current.identity.clone(),
            failure: None,
        };
        if self.store.is_done(&receipt) {
            return self.entries.finished(entry);
        }
        let (path, began) = (self.entries.path(entry), Instant::now());
        let analyzed = block_in_place(|| {
            self.current
                .analyzer
                .analysis([&path])
                .cancel_with(&self.cancel)
                .run()
        });
        // A report on what has changed meanwhile would be wrong.
        if matches!(analyzed, Err(Error::Cancelled)) || self.entries.look_at(entry).is_none() {
            return;
        }
        let cost = began.elapsed();
        // An earlier report must not go on speaking for an entry that can no longer be read.
        let (failure, report) = match analyzed {
            Ok(report) => (refusal(&report), report),
            // Only a change to the entry can mend this, and that is noticed anyway.
            Err(error @ Error::NothingReadable(_)) => (None, Report::of_failure(&error)),
            Err(error) => (
                Some(format!("{}: {error}", path.display())),
                Report::of_failure(&error),
            ),
        };
        receipt.failure = failure.as_deref().map(whydown::sanitize);
        let published = if self.store.is_done(&receipt) {
            Ok(())
        } else {
            self.publish(&receipt, &report).await
        };
        match published
            .err()
            .map(|Failure(cause)| cause)
            .or(receipt.failure)
        {
            None => self.entries.finished(entry),
            Some(cause) if self.entries.failed(entry, cost) => warn_of_retry(&cause),
            Some(_) => {}
        }
    }

    /// The receipt follows the user's program, so that a kill cannot make that miss a report.
    async fn publish(&mut self, receipt: &Receipt, report: &Report) -> Outcome<()> {
        let json_path = self.store.report_path(&receipt.name, "json");
        let case = self.store.write_reports(&receipt.name, report)?;
        if let Some(program) = &self.arguments.exec {
            announce::exec(program, &json_path).await;
        }
        self.store.write_receipt(receipt)?;
        let line = announce::line(&case, &json_path, self.arguments.format)?;
        // Standard output may be a file on the disk that is full.
        if let Err(Failure(cause)) = output::print(format!("{line}\n").as_bytes()) {
            output::diagnostic(&format!("warning: {cause}"));
        }
        Ok(())
    }
}
