//! Brings one entry's reports up to date.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;

use super::arrival::{self, Sign};
use super::contents::{self, Comparison, Contents};
use super::receipt::Receipt;
use super::{Case, CaseStore, Entry, names};
use crate::report::{Problem, ProblemKind, Report};
use crate::{Analyzer, Cancel, Error, sanitize};

/// One kill may have had any cause. This many in a row, in the same entry, had that entry as theirs.
const MOST_KILLS: u32 = 2;

/// How an entry stands in a [`CaseStore`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Filed {
    /// Its line in the index.
    pub case: Case,
    /// Its JSON report.
    pub path: PathBuf,
    /// Whether that has just been written.
    pub is_new: bool,
    /// The report on other evidence that had the same name, which has just been given a dated one.
    pub earlier: Option<Case>,
    /// The entry is all there, and [`confirm`](CaseStore::confirm) has not been called for this report.
    pub is_to_be_told: bool,
    /// Why more of it may be on its way. File it again later, whether or not it changes.
    pub arriving: Option<String>,
    /// Why the system would not read all of it. File it again later, whether or not it changes.
    pub failure: Option<String>,
    receipt: Receipt,
}

/// An analysis that came to an end, well or not.
struct Analyzed {
    report: Report,
    /// What went wrong that can pass while the entry stays as it is.
    failure: Option<String>,
}

impl CaseStore {
    /// The default of [`set_patience`](Self::set_patience).
    pub const DEFAULT_PATIENCE: Duration = Duration::from_secs(600);

    /// How long an entry that may have been cut off, or may be all there, must stay unchanged to be told of.
    pub fn set_patience(&mut self, patience: Duration) {
        self.patience = patience;
    }

    /// Analyzes the entry and writes its reports, unless they are up to date. `None` if it is no longer as `entry`
    /// has it.
    ///
    /// Until a report that [`is_to_be_told`](Filed::is_to_be_told) is [confirmed](Self::confirm), each call gives it
    /// again, so that a kill cannot make anyone miss it.
    ///
    /// # Errors
    /// If the reports cannot be written, or it is cancelled. An entry that cannot be read gets a report that says so.
    pub fn file(
        &mut self,
        entry: &Entry,
        analyzer: &Analyzer,
        cancel: &Cancel,
    ) -> Result<Option<Filed>, Error> {
        let mut receipt = Receipt {
            name: names::of_entry(entry.name(), &self.receipts.salt),
            entry: format!("{:016x}", entry.fingerprint),
            plugins: analyzer.identity(),
            ..Receipt::default()
        };
        let known = self.receipts.read(&receipt.name);
        let standing = known.as_ref().and_then(|known| {
            let is_same = known.entry == receipt.entry && known.plugins == receipt.plugins;
            let case = self.case(&known.name).filter(|_| is_same)?;
            Some(self.filed(entry, case.clone(), known.clone()))
        });
        let is_final = |filed: &&Filed| {
            let around = &filed.receipt.sign_around;
            filed.failure.is_none() && (around.is_none() || *around == arrival::around(entry))
        };
        if let Some(filed) = standing.as_ref().filter(is_final) {
            return Ok(Some(filed.clone()));
        }

        self.claim(&receipt.name)?;
        let Analyzed {
            mut report,
            failure,
        } = self.analyze(entry, &receipt, analyzer, cancel)?;
        receipt.failure = failure;
        receipt.sign_around = arrival::around(entry);
        let is_no_news = |filed: &Filed| {
            filed.failure == receipt.failure && filed.receipt.sign_around == receipt.sign_around
        };
        if let Some(filed) = standing.filter(is_no_news) {
            return Ok(Some(filed));
        }
        receipt.sign_within = arrival::within(entry, &report);
        // What could not be analyzed may be too large to compare, and its report is not worth keeping.
        let comparison =
            (!report.sources.is_empty()).then(|| compare(entry, known.as_ref(), &receipt, cancel));
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if Entry::at(&entry.path) != *entry {
            return Ok(None);
        }
        if let Some(sign) = receipt.sign() {
            note_sign(&mut report, sign);
        }

        let earlier = if comparison.as_ref().is_some_and(|it| it.holds_earlier) {
            None
        } else {
            self.keep_earlier(&receipt.name, known.as_ref(), &report)?
        };
        receipt.contents = comparison.map(|it| it.contents);
        receipt.is_held = true;
        let case = self.publish(&receipt, &report)?;
        let filed = self.filed(entry, case, receipt);
        if !filed.is_to_be_told {
            self.receipts.write(&filed.receipt)?;
        }
        Ok(Some(Filed {
            is_new: true,
            earlier,
            ..filed
        }))
    }

    /// Notes that whoever waits for this report has been told of it.
    ///
    /// # Errors
    /// If its receipt cannot be written.
    pub fn confirm(&mut self, filed: &Filed) -> Result<(), Error> {
        self.receipts.write(&Receipt {
            is_held: false,
            ..filed.receipt.clone()
        })
    }

    fn filed(&self, entry: &Entry, case: Case, receipt: Receipt) -> Filed {
        let is_open = |sign: &&Sign| sign.is_certain || entry.unchanged_for() < self.patience;
        let arriving = receipt.sign().filter(is_open);
        Filed {
            case,
            path: self.json_path(&receipt.name),
            is_new: false,
            earlier: None,
            is_to_be_told: receipt.is_held && arriving.is_none(),
            arriving: arriving.map(|sign| sign.reason.clone()),
            failure: receipt.failure.clone(),
            receipt,
        }
    }

    /// An earlier report must not go on speaking for an entry that can no longer be read, so failures have one too.
    fn analyze(
        &self,
        entry: &Entry,
        receipt: &Receipt,
        analyzer: &Analyzer,
        cancel: &Cancel,
    ) -> Result<Analyzed, Error> {
        let subject = format!("{} {} {}", receipt.name, receipt.entry, receipt.plugins);
        let outcome = if self.receipts.begin_attempt(subject) >= MOST_KILLS {
            Err(Error::NothingReadable(format!(
                "whydown was killed {MOST_KILLS} times in a row while it read this, perhaps for lack of memory"
            )))
        } else {
            let analysis = analyzer
                .analysis([&entry.path])
                .cancel_with(cancel)
                .with_surroundings();
            catch_unwind(AssertUnwindSafe(|| analysis.run())).unwrap_or_else(|_| {
                Err(Error::NothingReadable(
                    "whydown failed on this; please report that as a bug".into(),
                ))
            })
        };
        self.receipts.end_attempt();
        let (failure, mut report) = match outcome {
            Ok(report) => (refusal(&report), report),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            // Only a change to the entry can mend this, and that is noticed anyway.
            Err(error @ Error::NothingReadable(_)) => (None, Report::of_failure(&error)),
            Err(error) => (Some(error.to_string()), Report::of_failure(&error)),
        };
        // The pages get handed on, so what a message quotes of a path begins at the entry.
        let [whole, cited] = [entry.path.as_path(), entry.cite(&entry.path)]
            .map(|path| sanitize(&path.strip_prefix(".").unwrap_or(path).to_string_lossy()));
        for problem in &mut report.problems {
            problem.message = problem.message.replace(&whole, &cited);
        }
        let failure = failure.as_deref().map(sanitize);
        Ok(Analyzed { report, failure })
    }

    /// Keeps the report that `new` is about to replace, unless nothing would be lost with it.
    fn keep_earlier(
        &mut self,
        name: &str,
        known: Option<&Receipt>,
        new: &Report,
    ) -> Result<Option<Case>, Error> {
        let was_arriving = known.is_some_and(|known| known.sign().is_some());
        let has_worth = |earlier: &Report| {
            !earlier.findings.is_empty() || (!earlier.sources.is_empty() && !was_arriving)
        };
        let earlier = self.read(name).filter(|it| has_worth(it) && it != new);
        earlier.map(|it| self.keep(name, &it)).transpose()
    }

    /// The receipt that comes first says what the reports are of, and does not vouch for them yet.
    fn publish(&mut self, receipt: &Receipt, report: &Report) -> Result<Case, Error> {
        self.receipts.write(&Receipt {
            plugins: String::new(),
            ..receipt.clone()
        })?;
        self.write(&receipt.name, report)
    }
}

/// What the entry holds, beside what it held when the `known` receipt was written.
fn compare(entry: &Entry, known: Option<&Receipt>, now: &Receipt, cancel: &Cancel) -> Comparison {
    let is_unchanged = known.is_some_and(|known| known.entry == now.entry);
    match known.and_then(|known| known.contents.as_ref()) {
        Some(contents) if is_unchanged => Comparison {
            contents: contents.clone(),
            holds_earlier: true,
        },
        Some(contents) => contents::compare(entry, contents, cancel),
        None => Comparison {
            holds_earlier: is_unchanged,
            ..contents::compare(entry, &Contents::default(), cancel)
        },
    }
}

/// A file that the system would not read. Unlike damage, that can pass while the entry stays as it is.
fn refusal(report: &Report) -> Option<String> {
    let mut problems = report.problems.iter();
    let problem = problems.find(|problem| problem.kind == ProblemKind::System)?;
    Some(format!(
        "{}: {}",
        problem.source.as_deref()?,
        problem.message
    ))
}

fn note_sign(report: &mut Report, sign: &Sign) {
    report.problems.push(Problem {
        source: None,
        message: format!("it may not have arrived whole: {}", sign.reason),
        kind: ProblemKind::Damaged,
    });
    report.complete = false;
}
