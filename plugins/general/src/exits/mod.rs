//! Programs that exit, and the reasons that they gave.

mod ending;
mod report;
mod rule;

use std::collections::BTreeMap;
use std::time::Duration;

use whydown_sdk::prelude::*;

use crate::crashes::Crashes;
use crate::grade::Grade;
use crate::layer::Layer;
use crate::program::Program;
use crate::said::{LastWords, Said};
use crate::streams::Streams;
use crate::units::{self, News, Outcome};

pub(crate) use rule::PROGRAM_EXITS;

/// A program's fatal line and systemd's note of its exit are one exit.
const SAME_EXIT: Duration = Duration::from_secs(5);
const MAX_PROGRAMS: usize = 10_000;

/// What shows that the program exited, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// Its log ends in an error.
    LastLine,
    /// Someone picked its lines, which end in an error.
    LastPastedLine,
    /// It called the error fatal.
    Fatal,
    /// systemd or the kubelet says so.
    Witnessed,
}

#[derive(Clone)]
struct Exit {
    sign: Sign,
    /// Without a reason, only the line that tells of the exit.
    words: LastWords,
    has_reason: bool,
    /// Its `words` are not the program's own, so that their writer's silence says nothing of it.
    is_told_by_systemd: bool,
    tally: Tally,
    /// How systemd and the API know it, for the next steps.
    unit: String,
    pod: String,
    is_in_an_excerpt: bool,
    has_succeeded: bool,
    /// For how long the journal goes on after systemd started it again.
    restarted_for: Duration,
}

impl Exit {
    fn new(sign: Sign, words: LastWords) -> Self {
        let mut tally = Tally::default();
        tally.add(words.end.as_ref().unwrap_or(&words.reason).proof.clone());
        Self {
            sign,
            words,
            has_reason: true,
            is_told_by_systemd: false,
            tally,
            unit: String::new(),
            pod: String::new(),
            is_in_an_excerpt: false,
            has_succeeded: false,
            restarted_for: Duration::ZERO,
        }
    }

    /// Takes in another exit of the same program, or another view of the same exit.
    fn merge(&mut self, other: Self) {
        let (ours, theirs) = (self.tally.last(), other.tally.last());
        let is_same = ours
            .zip(theirs)
            .is_none_or(|(a, b)| a.distance(b) <= SAME_EXIT);
        if !is_same || (self.sign == other.sign && self.sign != Sign::Witnessed) {
            self.tally.merge(&other.tally);
        }
        let is_better = match is_same {
            true => other.words.reason.grade > self.words.reason.grade,
            false => theirs > ours,
        };
        if other.has_reason && (is_better || !self.has_reason) {
            let earlier = std::mem::replace(&mut self.words, other.words);
            earlier.lines().for_each(|said| self.words.add(said));
            (self.has_reason, self.is_told_by_systemd) = (true, other.is_told_by_systemd);
        } else {
            other.words.lines().for_each(|said| self.words.add(said));
        }
        self.sign = self.sign.max(other.sign);
        self.unit = other.unit.max(std::mem::take(&mut self.unit));
        self.pod = other.pod.max(std::mem::take(&mut self.pod));
        (self.has_succeeded, self.restarted_for) = (false, Duration::ZERO);
    }
}

#[derive(Clone, Default)]
pub(crate) struct Exits {
    by_program: BTreeMap<Program, Exit>,
    has_overflowed: bool,
}

impl Exits {
    fn add(&mut self, program: Program, exit: Exit) {
        if let Some(known) = self.by_program.get_mut(&program) {
            known.merge(exit);
        } else if self.by_program.len() < MAX_PROGRAMS {
            self.by_program.insert(program, exit);
        } else {
            self.has_overflowed = true;
        }
    }

    /// A fatal line in a log that goes on through restarts.
    pub(crate) fn fatal(&mut self, log: &Log<'_>, said: &Said, before: Vec<Said>) {
        let program = Program::of(log);
        // The kernel survives what it calls critical, and a tool's log quotes the programs that it runs.
        if program.layer() == Layer::Kernel || log.source().attribute("command").is_some() {
            return;
        }
        let exit = Exit {
            is_in_an_excerpt: log.source().is_excerpt(),
            ..Exit::new(Sign::Fatal, LastWords::at(said, &before))
        };
        self.add(program, exit);
    }

    pub(crate) fn unit(&mut self, log: &Log<'_>, news: &News<'_>, streams: &Streams) {
        let node = log.node().unwrap_or_default();
        let on_node = self
            .by_program
            .iter_mut()
            .filter(|(program, _)| program.node == node);
        let units = on_node
            .map(|(_, exit)| exit)
            .filter(|exit| !exit.unit.is_empty());
        match news.outcome {
            Outcome::Succeeded => {
                let own = units.filter(|exit| exit.unit == news.unit);
                own.for_each(|exit| exit.has_succeeded = true);
            }
            Outcome::Started => {
                let rest = log.source().last.zip(log.time());
                for exit in units.filter(|exit| units::is_described_by(&exit.unit, news.unit)) {
                    exit.restarted_for = rest.map_or(Duration::ZERO, |(last, now)| last.since(now));
                }
            }
            _ if log.is_in_baseline() => {}
            Outcome::NotRun | Outcome::Exited => self.unit_exit(log, news, streams),
        }
    }

    fn unit_exit(&mut self, log: &Log<'_>, news: &News<'_>, streams: &Streams) {
        let unit = Program {
            name: news.unit.into(),
            node: log.node().unwrap_or_default().into(),
            ..Program::default()
        };
        let said = Said::of(log);
        let mut exit = Exit {
            unit: news.unit.into(),
            is_in_an_excerpt: log.source().is_excerpt(),
            is_told_by_systemd: true,
            has_reason: matches!(news.outcome, Outcome::NotRun),
            ..Exit::new(Sign::Witnessed, LastWords::at(&said, &[]))
        };
        match words_before_exit(log, &unit, streams).filter(|_| !exit.has_reason) {
            Some((program, mut words)) => {
                words.add(&said);
                (exit.words, exit.has_reason, exit.is_told_by_systemd) = (words, true, false);
                self.add(program, exit);
            }
            None => self.add(self.known_as(&unit).unwrap_or(unit), exit),
        }
    }

    /// The program under which a unit's earlier exits stand.
    fn known_as(&self, unit: &Program) -> Option<Program> {
        let is_its = |program: &&Program| {
            let is_there = unit.node.is_empty() || program.node == unit.node;
            is_there
                && program.workload.is_empty()
                && unit.workload.is_empty()
                && units::is_program_of(&program.name, &unit.name)
        };
        self.by_program.keys().find(is_its).cloned()
    }

    /// The termination messages of containers whose logs gave no reason.
    pub(crate) fn messages(&mut self, crashes: &Crashes) {
        for crash in crashes.all().filter(|crash| !crash.was_killed) {
            if let Some(message) = &crash.message {
                let exit = Exit {
                    pod: crash.pod.clone(),
                    ..Exit::new(Sign::Witnessed, LastWords::at(message, &[]))
                };
                let program = self
                    .known_as(&crash.program)
                    .unwrap_or_else(|| crash.program.clone());
                let known = self
                    .by_program
                    .entry(program)
                    .or_insert_with(|| exit.clone());
                if !known.has_reason {
                    known.merge(exit);
                }
            }
        }
    }
}

/// The last words of the unit's own program, or else of a command that its script ran.
fn words_before_exit(
    log: &Log<'_>,
    unit: &Program,
    streams: &Streams,
) -> Option<(Program, LastWords)> {
    let is_just_before = |said: &Said| said.line.abs_diff(log.line()) <= 2;
    let candidates = streams.all_before(log).filter_map(|(program, lines)| {
        let is_own = units::is_program_of(&program.name, &unit.name);
        let is_a_helper = program.layer() >= Layer::Unknown && program.name != "systemd";
        let worst = lines.iter().rposition(|said| said.grade == Grade::Fatal);
        let worst = worst.or_else(|| lines.iter().rposition(|said| said.grade >= Grade::Trouble));
        let last = lines.iter().rposition(|said| said.grade > Grade::Chatter)?;
        // A program that went on after an error did not exit for it, and one with a logger says when it fails.
        let at = worst.filter(|at| *at + 3 > last || lines[*at].grade == Grade::Fatal);
        let at = at.or(Some(last).filter(|_| is_own && !lines[last].has_level))?;
        let is_its = is_own || (is_a_helper && is_just_before(&lines[last]));
        let words = LastWords::at(&lines[at], &lines[..at]);
        is_its.then(|| (is_own, if is_own { program } else { unit }.clone(), words))
    });
    let (_, program, words) =
        candidates.max_by_key(|(is_own, _, words)| (*is_own, words.reason.grade))?;
    Some((program, words))
}
