//! Whether a oneshot systemd unit worked, as the journal, `systemctl` and the CoreOS login banner tell it.

use whydown_sdk::prelude::*;

/// `systemctl status` puts `Active:` this close below its heading, drop-ins included.
const STATUS_LINES: u64 = 12;
const FAILED_BANNER: &str = "Failed Units: ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Starting,
    Succeeded,
    /// The journal records a failure as it happens.
    Failed,
    /// A listing shows the unit as failed, at some later time.
    ListedFailed,
}

/// Some lines of one source.
#[derive(Clone, Copy)]
struct Block {
    source: u32,
    first: u64,
    last: u64,
}

impl Block {
    fn below(log: &Log<'_>, lines: u64) -> Self {
        Self {
            source: log.source().id,
            first: log.line(),
            last: log.line().saturating_add(lines),
        }
    }

    fn holds(self, log: &Log<'_>) -> bool {
        self.source == log.source().id && (self.first..=self.last).contains(&log.line())
    }
}

pub struct Unit {
    name: &'static str,
    /// How its description starts. Before systemd 251, job messages name nothing else.
    description: &'static str,
    status: Option<Block>,
    banner: Option<Block>,
}

impl Unit {
    pub const fn new(name: &'static str, description: &'static str) -> Self {
        Self {
            name,
            description,
            status: None,
            banner: None,
        }
    }

    pub fn literals(&self) -> [&'static str; 6] {
        [
            self.name,
            self.description,
            "Active: failed",
            "Active: active",
            "Active: inactive",
            FAILED_BANNER,
        ]
    }

    pub fn read(&mut self, log: &Log<'_>) -> Option<Outcome> {
        let text = log
            .message()
            .trim_start_matches([' ', '\t', '●', '○', '×', '*'])
            .trim_end();
        if let Some(count) = text.strip_prefix(FAILED_BANNER) {
            self.banner = Some(Block::below(log, count.parse().ok()?));
            return None;
        }
        if let Some(state) = text.strip_prefix("Active: ") {
            self.status.take().filter(|status| status.holds(log))?;
            // `inactive` is also what a unit that never ran shows.
            return match state.split(' ').next()? {
                "failed" => Some(Outcome::ListedFailed),
                "active" => Some(Outcome::Succeeded),
                _ => None,
            };
        }
        let Some(rest) = text.strip_prefix(self.name) else {
            return self.job(text);
        };
        if rest.starts_with(" - ") {
            self.status = Some(Block::below(log, STATUS_LINES));
            return None;
        }
        if let Some(event) = rest.strip_prefix(": ") {
            return process_outcome(event);
        }
        let in_banner = rest.is_empty() && self.banner.is_some_and(|banner| banner.holds(log));
        (in_banner || rest.split_whitespace().take(2).eq(["loaded", "failed"]))
            .then_some(Outcome::ListedFailed)
    }

    fn job(&self, text: &str) -> Option<Outcome> {
        let verbs = [
            ("Starting ", Outcome::Starting),
            ("Started ", Outcome::Succeeded),
            ("Finished ", Outcome::Succeeded),
            ("Failed to start ", Outcome::Failed),
        ];
        // On the console, `[FAILED]` or `[  OK  ]` comes first.
        let text = text
            .strip_prefix('[')
            .and_then(|rest| rest.split_once("] "))
            .map_or(text, |(_, rest)| rest);
        let (unit, outcome) = verbs
            .iter()
            .find_map(|(verb, outcome)| Some((text.strip_prefix(verb)?, *outcome)))?;
        (unit.starts_with(self.name) || unit.starts_with(self.description)).then_some(outcome)
    }
}

/// A unit that is stopped by a signal, as at shutdown, did not fail by itself.
fn process_outcome(event: &str) -> Option<Outcome> {
    let exited = event.contains("process exited, code=exited") && !event.contains("status=0");
    let failed = event.starts_with("Failed with result") && !event.contains("'signal'");
    (exited || failed).then_some(Outcome::Failed)
}
