//! `analyze --follow`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use whydown::report::{Finding, Report};
use whydown::{Analyzer, Follow, Format, Input, Update, sanitize};

use crate::destinations::Destinations;
use crate::output;
use crate::{Failure, Outcome, signals};

/// `timeout` and `sudo` can deliver one signal twice, so a second one only counts after this long.
const SAME_SIGNAL: Duration = Duration::from_secs(1);
/// How often the files are brought up to date, besides before each update.
const SAVING: Duration = Duration::from_secs(1);

pub(crate) fn run(
    analyzer: &Analyzer,
    inputs: Vec<Input>,
    destinations: &Destinations,
) -> Outcome<Report> {
    let mut printed = Ok(true);
    let report = signals::runtime()?.block_on(async {
        let mut termination = Box::pin(signals::termination()?);
        let mut follow = analyzer.follow(inputs)?;
        let (mut first_signal, mut saved) = (None, Saved::default());
        loop {
            tokio::select! {
                () = &mut termination => {
                    // A long backlog, or an archive on a stream that never ends, must not trap the user.
                    if first_signal.get_or_insert_with(Instant::now).elapsed() > SAME_SIGNAL {
                        return Err(Failure("interrupted before the report was ready".into()));
                    }
                    termination = Box::pin(signals::termination()?);
                    follow.stop();
                }
                () = tokio::time::sleep(SAVING) => saved.refresh(&follow, destinations),
                update = follow.next() => {
                    let Some(update) = update else {
                        return Ok(follow.finish().await?);
                    };
                    saved.refresh(&follow, destinations);
                    if matches!(printed, Ok(true)) {
                        let latest = follow.report().unwrap_or_default();
                        printed = tell(&destinations.shown_update(update, &latest), destinations);
                    }
                    if !matches!(printed, Ok(true)) {
                        follow.stop();
                    }
                }
            }
        }
    })?;
    if destinations.stdout == Some(Format::Text) && !destinations.is_brief() {
        printed = printed.and_then(|_| output::print_if_read(b"\n"));
    }
    // The files get their report even if the terminal has gone.
    destinations.write(&report)?;
    printed.map(|_| report)
}

/// What the files hold while following goes on.
#[derive(Default)]
struct Saved {
    report: Option<Arc<Report>>,
    is_failing: bool,
}

impl Saved {
    /// A failure is told once, and does not end the following: the disk may have room again later.
    fn refresh(&mut self, follow: &Follow, destinations: &Destinations) {
        let Some(report) = follow.report() else {
            return;
        };
        let is_saved = |saved: &Arc<Report>| Arc::ptr_eq(saved, &report) || *saved == report;
        if self.report.as_ref().is_some_and(is_saved) {
            return;
        }
        match destinations.write_interim(&report) {
            Ok(()) => (self.report, self.is_failing) = (Some(report), false),
            Err(_) if self.is_failing => {}
            Err(Failure(cause)) => {
                output::warn_of_retry(&cause);
                self.is_failing = true;
            }
        }
    }
}

/// Prints an update, and says whether anyone is still reading.
fn tell(update: &Update, destinations: &Destinations) -> Outcome<bool> {
    let line = match destinations.stdout {
        Some(Format::Jsonl) => update.to_json(),
        Some(Format::Text) if !destinations.is_brief() => describe(update),
        None => describe(update),
        // Standard output is to hold one document, at the end.
        Some(_) => {
            output::diagnostic(&describe(update));
            return Ok(true);
        }
    };
    output::print_if_read(format!("{line}\n").as_bytes())
}

fn describe(update: &Update) -> String {
    let about = |change: &str, finding: &Finding| {
        let Finding {
            title,
            rule,
            confidence,
            ..
        } = finding;
        format!("{change:<9}  {}  [{rule}, {confidence}]", sanitize(title))
    };
    let news = match update {
        Update::Appeared(finding) if finding.is_claimed() => about("ALARM", finding),
        Update::Appeared(finding) => about("lead", finding),
        Update::Changed(finding) => about("changed", finding),
        Update::Recovered(finding) => about("recovered", finding),
        Update::Withdrawn(finding) => about("withdrawn", finding),
        Update::Accepted(finding) => about("accepted", finding),
        Update::Problem(problem) => format!("problem    {problem}"),
        other => format!("{other:?}"),
    };
    format!("{}  {news}", jiff::Timestamp::now().strftime("%H:%M:%SZ"))
}
