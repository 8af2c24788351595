//! `analyze --follow`.

use std::time::{Duration, Instant};

use whydown::report::{Finding, Report};
use whydown::{Analyzer, Format, Input, Update, sanitize};

use crate::output::{self, Destinations};
use crate::{Failure, Outcome, signals};

/// `timeout` and `sudo` can deliver one signal twice, so a second one only counts after this long.
const SAME_SIGNAL: Duration = Duration::from_secs(1);

pub(crate) fn run(
    analyzer: &Analyzer,
    inputs: Vec<Input>,
    destinations: &Destinations,
) -> Outcome<Report> {
    let report = signals::runtime()?.block_on(async {
        let mut termination = Box::pin(signals::termination()?);
        let mut follow = analyzer.follow(inputs)?;
        let mut first_signal = None;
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
                update = follow.next() => match update {
                    Some(update) if tell(&update, destinations.stdout)? => {}
                    Some(_) => follow.stop(),
                    None => return Ok(follow.finish().await?),
                },
            }
        }
    })?;
    if destinations.stdout == Some(Format::Text) {
        output::print(b"\n")?;
    }
    destinations.write(&report)?;
    Ok(report)
}

/// Prints an update, and says whether anyone is still reading.
fn tell(update: &Update, format: Option<Format>) -> Outcome<bool> {
    let line = match format {
        Some(Format::Jsonl) => update.to_json(),
        Some(Format::Text) | None => describe(update),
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
        Update::Problem(problem) => {
            format!(
                "problem    {}: {}",
                problem.source.as_deref().unwrap_or("input"),
                problem.message
            )
        }
        other => format!("{other:?}"),
    };
    format!("{}  {news}", jiff::Timestamp::now().strftime("%H:%M:%SZ"))
}
