//! Tells from the end of a container's log, or of an excerpt, whether its program exited.

use super::{Exit, Exits, Sign};
use crate::crashes::Crashes;
use crate::grade::{self, Grade};
use crate::said::{LastWords, Said};
use crate::streams::{Ending, Kind};
use crate::template::{self, Habit};
use crate::{clause, commands, objects};

/// What a program does only once, as it starts.
const STARTING: &[&str] = &[
    "start",
    "starting",
    "run",
    "running",
    "init",
    "initialize",
    "initializing",
    "load",
    "loading",
    "parse",
    "parsing",
    "flags",
    "listen",
    "bind",
    "exiting",
];

impl Exits {
    pub(crate) fn ending(&mut self, ending: &Ending<'_>, crashes: &Crashes) {
        let crash = crashes
            .of(&ending.program)
            .filter(|crash| !crash.was_killed);
        let Some(at) = last_word(&ending.lines, crash.is_some()) else {
            return;
        };
        let (end, before) = (&ending.lines[at], &ending.lines[..at]);
        let sign = match ending.kind {
            // Those were seen as they came.
            Kind::Excerpt if end.grade == Grade::Fatal => return,
            _ if end.grade < Grade::Fatal && is_anothers(end) => return,
            // That is how kubectl says that it has no log or listing to give.
            _ if before.is_empty() && end.reason.starts_with("error: ") && crash.is_none() => {
                return;
            }
            Kind::Excerpt if matches!(&*ending.program.name, "kernel" | "systemd") => return,
            _ if crash.is_some() && is_a_reason(end) => Sign::Witnessed,
            _ if end.grade == Grade::Fatal => Sign::Fatal,
            Kind::Excerpt if is_final(end, before, &ending.lines[at + 1..]) => Sign::LastPastedLine,
            Kind::Container if !end.has_level && end.grade == Grade::Error => Sign::LastLine,
            _ => return,
        };
        let exit = Exit {
            pod: ending.pod.into(),
            is_in_an_excerpt: ending.kind == Kind::Excerpt,
            ..Exit::new(sign, LastWords::at(end, before))
        };
        self.add(ending.program.clone(), exit);
    }
}

/// The line with which the program gave up, if it did not go on working.
fn last_word(lines: &[Said], is_known_to_crash: bool) -> Option<usize> {
    let is_work = |said: &Said| said.grade == Grade::Plain && said.has_level;
    let last_work = lines.iter().rposition(is_work);
    let from = last_work.map_or(0, |at| at + 1);
    let last_of = |least: Grade, from: usize| {
        let at = lines[from..].iter().rposition(|said| said.grade >= least)?;
        Some(from + at)
    };
    // Other threads go on for a moment after one has given up.
    let is_at_the_end = |at: &usize| {
        let times = lines[*at]
            .time()
            .zip(lines[last_work.unwrap_or(*at)].time());
        *at >= from || times.is_some_and(|(fatal, work)| work.since(fatal).as_secs() < 2)
    };
    let fatal = last_of(Grade::Fatal, 0).filter(is_at_the_end);
    let last = lines.iter().rposition(|said| said.grade > Grade::Chatter)?;
    let is_close =
        |at: &usize| is_known_to_crash || lines[*at].line.abs_diff(lines[last].line) <= 2;
    let error = last_of(Grade::Error, if is_known_to_crash { 0 } else { from }).filter(is_close);
    let trouble = last_of(Grade::Trouble, from).filter(is_close);
    let bare = Some(last).filter(|_| is_known_to_crash && !lines[last].has_level);
    fatal.or(error).or(trouble).or(bare)
}

fn is_anothers(said: &Said) -> bool {
    commands::is_failure(said)
        || objects::mentions_a_pod(&said.reason)
        || objects::is_an_operators_condition(&said.reason)
}

/// A container that a probe kills may end in any line.
fn is_a_reason(said: &Said) -> bool {
    let is_noise = template::habit(template::of(&said.reason)) == Habit::Lasting;
    said.grade == Grade::Fatal
        || (said.grade >= Grade::Trouble && !is_noise && !grade::is_tolerated(&said.reason))
}

/// Whether an error that ends an excerpt reads as one that the program does not survive.
fn is_final(end: &Said, before: &[Said], after: &[Said]) -> bool {
    let is_repeated = before.iter().any(|earlier| earlier.is_like(end));
    let head = end.reason.split(": ").next().unwrap_or_default();
    let is_about_starting = grade::has_any_word(head, STARTING);
    let shuts_down = after
        .iter()
        .any(|said| said.has_level && said.grade == Grade::Chatter);
    let was_at_work = before
        .last()
        .is_some_and(|said| said.has_level && said.grade == Grade::Plain);
    let is_telling = clause::telling(&end.reason) > 0 && is_a_reason(end);
    let is_unheard_of = template::habit(template::of(&end.reason)) == Habit::Unseen;
    is_telling
        && is_unheard_of
        && match end.grade {
            Grade::Error if !end.has_level => true,
            Grade::Error => is_about_starting || shuts_down || (was_at_work && !is_repeated),
            _ => is_about_starting && clause::names_a_cause(&end.reason),
        }
}
