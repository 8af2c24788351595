//! Errors that go on to the end, ranked by how likely each is to be the reason.

use std::collections::BTreeMap;
use std::time::Duration;

use whydown_sdk::prelude::*;

use crate::commands::INSTALLER;
use crate::grade::{self, Grade};
use crate::layer::Layer;
use crate::program::{self, Program};
use crate::room::{Limit, Room};
use crate::said::Said;
use crate::template::{self, Habit};
use crate::{clause, streams, trail};

pub(crate) const RECURRING_ERROR: Rule = Rule::new("recurring-error", "An error goes on to the end")
    .meaning(
        "Errors that no rule knows are reduced to templates. Those that last to the end of the evidence are ranked by \
         how much they say, how low their program lies, how close to the first symptom they began, and whether healthy \
         clusters print them. The best three are leads. The first is the likely cause if it began with a symptom, and \
         nothing else can account for that.",
    )
    .look_alikes("About one line in twenty-five of a healthy cluster is an error. `--baseline` hides those of your own.")
    .next_steps(&["Mend what the message names. If it also shows when all is well, give a good run's evidence with `--baseline`."])
    .collect("The state of the cluster: `kubectl get nodes,pods -A -o yaml`.")
    .fallback()
    .ended_by(&["cluster-state/cluster-well"])
    .sources(&["The levels of klog, zap, logrus and the journal"])
    .examples(&[
        Example::lead(
            "E0304 08:15:02.114210 812 ledger.go:41] syncing books: shard 7 is sealed\n\
             E0304 08:15:32.114210 812 ledger.go:41] syncing books: shard 9 is sealed",
        ),
        Example::quiet("E0304 08:15:02.114210 812 ledger.go:41] shard 7 is sealed, ignoring it"),
    ]);

/// A healthy OpenShift cluster has some 300.
const MAX_TEMPLATES: usize = 20_000;
const LIMIT: Limit = Limit {
    entries: MAX_TEMPLATES,
    silence: Duration::from_secs(60 * 60),
};
const REPEATS: u64 = 3;
const LASTING: Duration = Duration::from_secs(20);
/// An error that last came longer before the end does not go on to it.
const NEAR_THE_END: Duration = Duration::from_secs(6 * 60);
/// What a program prints from its start on may be its habit.
const SETTLING: Duration = Duration::from_secs(2 * 60);
/// The host drops those that other rules know, and keeps the first three of the rest.
const OFFERED: usize = 12;
const QUOTED_BESIDE: usize = 3;

struct Template {
    program: Program,
    digest: u64,
    /// Where it first showed.
    source: u32,
    latest: Said,
    tally: Tally,
    /// Someone picked it, or an installer gives it once as it sums up.
    needs_no_repeats: bool,
    /// Whether its log had been quiet of it for a while.
    is_new: bool,
}

#[derive(Default)]
pub(crate) struct Recurring {
    /// By a digest of the program's name, and that of the message.
    templates: BTreeMap<(u64, u64), Template>,
    room: Room,
}

impl Recurring {
    pub(crate) fn add(&mut self, log: &Log<'_>, said: &Said) {
        let source = log.source();
        let name = program::name_in(log);
        // Text of no program and no level is a bundle's notes, settings and collector's errors.
        let is_logged = said.grade >= Grade::Error
            && (said.has_level || !name.is_empty() || streams::ends_with_its_run(log));
        if !(is_logged || (source.is_excerpt() && said.grade >= Grade::Trouble)) {
            return;
        }
        let digest = template::of(&said.reason);
        let writer = name.bytes().fold(0, |hash: u64, byte| {
            hash.wrapping_mul(131) ^ u64::from(byte)
        });
        if let Some(known) = self.templates.get_mut(&(writer, digest)) {
            known.tally.add(said.proof.clone());
            known.latest = said.clone();
            if log.node().is_some_and(|node| node != known.program.node) {
                known.program.node.clear();
            }
            return;
        }
        let last = |it: &Template| it.tally.last();
        if !self
            .room
            .make(&mut self.templates, &LIMIT, said.time(), last)
        {
            return;
        }
        let quiet = said
            .time()
            .zip(source.first)
            .map(|(now, first)| now.since(first));
        let mut template = Template {
            program: Program::of(log),
            digest,
            source: source.id,
            latest: said.clone(),
            tally: Tally::default(),
            needs_no_repeats: source.is_excerpt() || source.attribute("command") == Some(INSTALLER),
            is_new: quiet > Some(SETTLING),
        };
        template.tally.add(said.proof.clone());
        self.templates.insert((writer, digest), template);
    }

    /// A tool has succeeded, so what it printed before did not stop it.
    pub(crate) fn forgive(&mut self, success: &Log<'_>) {
        let is_before =
            |it: &Template| it.source == success.source().id && it.latest.line < success.line();
        self.templates
            .retain(|_, it| !(it.program.name.is_empty() && is_before(it)));
    }

    /// `onset` is when the first symptom showed.
    pub(crate) fn conclude(&self, onset: Option<Time>, out: &mut Conclusion) {
        let end = out.end();
        for template in self.templates.values().filter(|_| whydown_sdk::tracing()) {
            let is_lasting = template.lasts(end) && template.span() >= SETTLING;
            let habit = if is_lasting {
                Habit::Lasting
            } else {
                Habit::Passing
            };
            template::trace(template.digest, habit, &template.latest.reason);
        }
        let lasting = self
            .templates
            .values()
            .filter(|it| it.lasts(end) && it.could_matter());
        let mut ranked = Vec::from_iter(lasting.map(|it| (it.promise(onset), it)));
        ranked.sort_by_key(|(promise, it)| std::cmp::Reverse((*promise, it.latest.line)));
        // One failure is logged at several places, each with its own words before the same reason.
        let mut reasons = Vec::new();
        let is_new = |(_, it): &&(i32, &Template)| {
            let reason = template::of(&clause::innermost(&it.latest.reason));
            let is_new = !reasons.contains(&reason);
            reasons.push(reason);
            is_new
        };
        for (promise, template) in ranked.iter().filter(is_new).take(OFFERED) {
            trace!("promise {promise} of {}", template.latest.reason);
            let is_beside = |other: &&Template| {
                other.program == template.program && other.digest != template.digest
            };
            let beside = ranked.iter().map(|it| it.1).filter(is_beside);
            out.report(template.finding(beside.take(QUOTED_BESIDE)));
        }
        if self.room.has_overflowed {
            out.incomplete(format!(
                "it follows {MAX_TEMPLATES} different errors at once, and left later ones out; analyze a part of the evidence at a time"
            ));
        }
    }
}

impl Template {
    fn span(&self) -> Duration {
        let times = self.tally.last().zip(self.tally.first());
        times.map_or(Duration::ZERO, |(last, first)| last.since(first))
    }

    fn lasts(&self, end: Option<Time>) -> bool {
        let Some(last) = self.tally.last() else {
            return self.needs_no_repeats || self.tally.count() >= REPEATS;
        };
        let since = |time: Option<Time>| time.map_or(Duration::ZERO, |time| time.since(last));
        // In a short log, an error of the first seconds is as near the end as any.
        let patience = if self.latest.grade >= Grade::Error {
            LASTING
        } else {
            Duration::ZERO
        };
        let is_quiet = since(self.tally.heard_until()) > self.span().max(patience);
        let is_repeated = self.tally.count() >= REPEATS && self.span() >= LASTING;
        let is_stale_warning =
            self.latest.grade < Grade::Error && self.latest.has_level && since(end) > LASTING;
        let is_news = since(end).is_zero()
            || (template::habit(self.digest) == Habit::Unseen && !is_stale_warning);
        !is_quiet
            && self.tally.state(end) == State::Ongoing
            && ((self.needs_no_repeats && is_news) || (is_repeated && since(end) < NEAR_THE_END))
    }

    fn could_matter(&self) -> bool {
        let reason = &self.latest.reason;
        let is_of_interest = match template::habit(self.digest) {
            Habit::Lasting => false,
            Habit::Passing => self.latest.grade > Grade::Trouble,
            Habit::Unseen => {
                self.latest.grade > Grade::Trouble
                    || !self.latest.has_level
                    || clause::telling(reason) > 0
            }
        };
        let is_needed = self.needs_no_repeats || self.program.layer() < Layer::Bystander;
        let is_a_chain =
            self.latest.is_a_sentence() && (reason.contains(": ") || clause::names_a_cause(reason));
        is_of_interest
            && (is_a_chain || !self.may_be_prose())
            && is_needed
            && !grade::is_tolerated(reason)
            && streams::command_in(reason).is_none()
    }

    /// A ticket speaks of failures too.
    fn may_be_prose(&self) -> bool {
        self.latest.grade == Grade::Trouble
            && !self.latest.has_level
            && self.program.name.is_empty()
    }

    /// Whether it only says that a part of the platform does not answer, as all programs then do.
    fn is_an_echo(&self) -> bool {
        matches!(
            trail::blamed_by(&self.latest),
            Some(Layer::ApiServer | Layer::Kubelet)
        )
    }

    /// The higher, the likelier it is the reason.
    fn promise(&self, onset: Option<Time>) -> i32 {
        let apart = self
            .tally
            .first()
            .zip(onset)
            .map(|(first, onset)| first.distance(onset).as_secs());
        let closeness = match apart {
            Some(0..=60) => 6,
            Some(61..=300) => 3,
            _ => 0,
        };
        let depth = match self.program.layer() {
            Layer::Bystander | Layer::Workload => 0,
            Layer::AddOn => 1,
            Layer::Unknown | Layer::Dns | Layer::Network | Layer::Controller => 3,
            _ => 6,
        };
        let points = |is_so: bool, points: i32| if is_so { points } else { 0 };
        3 * i32::from(clause::telling(&self.latest.reason))
            + closeness
            + depth
            + points(self.is_new, 2)
            + points(self.latest.grade >= Grade::Error, 3)
            + self.tally.count().ilog2().min(3) as i32
            - points(template::habit(self.digest) == Habit::Passing, 5)
            - points(self.is_an_echo(), 6)
    }

    fn finding<'a>(&self, beside: impl Iterator<Item = &'a Self>) -> Finding {
        let (said, program) = (&self.latest, &self.program);
        let mut finding = Finding::new(&RECURRING_ERROR).tally(&self.tally);
        let earliest = finding.evidence.first().cloned();
        finding.evidence = vec![said.proof.clone()];
        finding.evidence.extend(
            beside
                .map(|other| other.latest.proof.clone())
                .chain(earliest),
        );
        let least = if self.may_be_prose() {
            clause::MOST_TELLING
        } else {
            1
        };
        finding.last_resort = clause::telling(&said.reason) >= least && !self.is_an_echo();
        let verb = if self.tally.count() > 1 {
            "keeps logging"
        } else {
            "logs"
        };
        program
            .own(finding)
            .key(format!("{} {:x}", program.name, self.digest))
            .title(format!(
                "{} {verb}: {}",
                program.called(),
                clause::innermost(&said.reason)
            ))
            .confidence(Confidence::Possible)
            .unproven("That this error does harm. No rule knows it.")
    }
}
