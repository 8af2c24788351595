//! Judges whether each program has started well since it exited, and words the findings.

use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::{kubectl, shell};

use super::{Exit, Exits, MAX_PROGRAMS, PROGRAM_EXITS, Sign};
use crate::crashes::{Crash, Crashes};
use crate::layer::Layer;
use crate::program::Program;
use crate::{clause, template, trail};

/// A program that fails to start has done so by then, even if it first waits for another.
const GOOD_RUN: Duration = Duration::from_secs(150);
/// The least run that shows a good start, where nothing says that the program still crashes.
const GOOD_RESTART: Duration = Duration::from_secs(30);
/// The kubelet's longest delay, and a little more.
const BACK_OFF: Duration = Duration::from_secs(6 * 60);
/// The lowest layers come first, and the rest are named in the last finding.
const REPORTED: usize = 40;
const REPORTED_RECOVERED: usize = 5;
/// The host takes 500 attributes of a finding.
const MAX_SEEN_ON: usize = 400;

/// One program's exits for one reason, on any number of nodes.
struct Case<'a> {
    program: &'a Program,
    exit: &'a Exit,
    crash: Option<&'a Crash>,
    state: State,
    other_nodes: Vec<&'a str>,
}

impl Exit {
    /// For how long the program went on after its last exit, by its own lines or by systemd's.
    fn run_since(&self) -> Duration {
        let heard = self
            .words
            .reason
            .proof
            .heard_until()
            .filter(|_| !self.is_told_by_systemd);
        let times = heard.zip(self.tally.last());
        let written = times.map_or(Duration::ZERO, |(heard, last)| heard.since(last));
        written.max(self.restarted_for)
    }

    /// A run this long is no failed start: it has outlasted those between the exits.
    fn good_run(&self) -> Duration {
        let span = self.tally.last().zip(self.tally.first());
        match (span, u32::try_from(self.tally.periods().len())) {
            _ if self.tally.count() == 1 => GOOD_RESTART,
            (Some((last, first)), Ok(exits @ 2..)) => {
                (2 * last.since(first) / (exits - 1)).clamp(GOOD_RESTART, BACK_OFF)
            }
            _ => GOOD_RESTART,
        }
    }

    fn state(&self, crash: Option<&Crash>) -> State {
        let is_since = |crash: &&Crash| crash.proof.time() >= self.tally.last();
        let back_off = crash.filter(is_since).map(Crash::silence);
        let is_over = match back_off {
            _ if crash.is_some_and(|crash| crash.is_state) => false,
            // The kubelet would have backed off again, had the container not run or gone.
            Some(silence) => silence > BACK_OFF || self.run_since() > GOOD_RUN,
            None => self.has_succeeded || self.run_since() > self.good_run(),
        };
        match is_over {
            true => State::Recovered,
            false => State::Ongoing,
        }
    }
}

impl Exits {
    /// When the first of the platform's programs that are still down began to exit.
    pub(crate) fn onset(&self) -> Option<Time> {
        let is_down = |(program, exit): &(&Program, &Exit)| {
            program.layer() < Layer::Bystander && exit.state(None) == State::Ongoing
        };
        let down = self.by_program.iter().filter(is_down);
        down.filter_map(|(_, exit)| exit.tally.first()).min()
    }

    pub(crate) fn conclude(&self, crashes: &Crashes, out: &mut Conclusion) {
        let mut cases = self.cases(crashes);
        // A script's commands complain and are gone. That is no exit to speak of beside one that is certain.
        let down = cases.iter().filter(|case| case.is_certainly_down());
        let down = Vec::from_iter(down.map(|case| case.program));
        cases.retain(|case| !down.iter().any(|it| case.may_be_a_command_beside(it)));
        cases.sort_by_key(|case| {
            (
                case.state == State::Recovered,
                !case.is_claimed(),
                case.program.layer(),
            )
        });
        let ongoing = cases.partition_point(|case| case.state == State::Ongoing);
        let (ongoing, recovered) = cases.split_at(ongoing);
        let (reported, rest) = ongoing.split_at(ongoing.len().min(REPORTED));
        for (at, case) in reported.iter().enumerate() {
            let mut finding = case.finding(out);
            if at + 1 == reported.len() && !rest.is_empty() {
                finding.detail += &format!(
                    " {} more programs exit, none of them lower in the cluster.",
                    rest.len()
                );
            }
            out.report(finding);
        }
        for case in recovered
            .iter()
            .filter(|case| case.is_claimed())
            .take(REPORTED_RECOVERED)
        {
            let finding = case.finding(out).severity(Severity::Info);
            out.report(finding);
        }
        if self.has_overflowed {
            out.incomplete(format!("it follows the exits of {MAX_PROGRAMS} programs, and left the rest out; analyze a part of the evidence at a time"));
        }
    }

    fn cases<'a>(&'a self, crashes: &'a Crashes) -> Vec<Case<'a>> {
        let mut cases: Vec<Case<'a>> = Vec::new();
        for (program, exit) in &self.by_program {
            let crash = crashes.of(program);
            let state = exit.state(crash);
            // Programs are in the order of their names, so one's nodes follow each other.
            let is_same = |case: &&mut Case<'_>| {
                let known = case.program;
                (&known.name, &known.namespace, &known.workload)
                    == (&program.name, &program.namespace, &program.workload)
                    && case.state == state
                    && case.exit.words.reason.is_like(&exit.words.reason)
            };
            match cases.last_mut().filter(is_same) {
                Some(case) => case.other_nodes.push(&program.node),
                None => cases.push(Case {
                    program,
                    exit,
                    crash,
                    state,
                    other_nodes: Vec::new(),
                }),
            }
        }
        cases
    }
}

impl Case<'_> {
    fn is_certainly_down(&self) -> bool {
        let exit = self.exit;
        self.state == State::Ongoing && exit.sign >= Sign::Fatal && exit.has_reason
    }

    fn may_be_a_command_beside(&self, down: &Program) -> bool {
        let program = self.program;
        self.exit.sign == Sign::LastPastedLine
            && !program.node.is_empty()
            && program.node == down.node
            && [Layer::Bystander, down.layer()].contains(&program.layer())
    }

    fn is_claimed(&self) -> bool {
        let exit = self.exit;
        let has_restarted = exit.tally.count() == 1 && exit.run_since() > GOOD_RESTART / 2;
        let is_needed = match self.program.layer() {
            Layer::Bystander => exit.is_in_an_excerpt && exit.has_reason,
            Layer::AddOn | Layer::Workload => self.crash.is_some() || exit.is_in_an_excerpt,
            _ => exit.sign > Sign::LastLine || !exit.words.reason.has_level,
        };
        is_needed && !(has_restarted && self.crash.is_none() && self.state == State::Ongoing)
    }

    fn finding(&self, out: &mut Conclusion) -> Finding {
        let (exit, mut program) = (self.exit, self.program.clone());
        if !self.other_nodes.is_empty() {
            program.node.clear();
        }
        let mut finding = Finding::new(&PROGRAM_EXITS)
            .tally(&exit.tally)
            .state(self.state);
        finding = program.own(exit.words.quote_in(finding));
        finding
            .evidence
            .extend(self.crash.map(|crash| crash.proof.clone()));
        // It goes on crashing after the last log that was kept.
        if let Some(time) = self
            .crash
            .and_then(|crash| crash.proof.time())
            .filter(|_| self.state == State::Ongoing)
        {
            finding = finding.period(time, time);
        }
        // To name only some of them would say that it did not show on the rest.
        if (1..MAX_SEEN_ON).contains(&self.other_nodes.len()) {
            let nodes = self
                .other_nodes
                .iter()
                .copied()
                .chain([&*self.program.node]);
            let known = nodes.filter(|node| !node.is_empty());
            finding.seen_on.extend(known.map(Into::into));
        }
        let blamed = trail::follow(&program, &exit.words, out);
        if program.layer() >= Layer::AddOn && !program.workload.is_empty() {
            // Whatever is known to be wrong with the workload is why its container exits.
            let workload = program
                .subjects()
                .into_iter()
                .filter(|it| matches!(it.0, "namespace" | "workload"));
            out.relate(
                program.subjects(),
                "blames",
                workload,
                &exit.words.reason.proof,
            );
        }
        finding.symptom_only = !exit.has_reason
            || clause::is_vague(&exit.words.reason.reason)
            || blamed == Some(Layer::ApiServer);
        finding.key = Some(format!(
            "{} {:x}",
            program.key(),
            template::of(&exit.words.reason.reason)
        ));
        self.advise(self.weigh(finding.title(self.title(&program))), blamed)
    }

    fn title(&self, program: &Program) -> String {
        let mut who = program.called();
        if !self.other_nodes.is_empty() {
            who += &format!(" on {} nodes", self.other_nodes.len() + 1);
        }
        let verb = if self.state == State::Ongoing {
            "exits"
        } else {
            "exited"
        };
        match self.exit.has_reason {
            true => format!(
                "{who} {verb}: {}",
                clause::innermost(&self.exit.words.reason.reason)
            ),
            false => format!("{who} {verb}, and the evidence does not say why"),
        }
    }

    fn weigh(&self, finding: Finding) -> Finding {
        let detail = match self.exit.words.end {
            _ if !self.exit.has_reason => {
                "systemd notes the exit. The program's own lines are not beside it."
            }
            Some(_) => "Its last line gives no reason. This is the most telling error before it.",
            None => "These are its last words.",
        };
        let finding = finding.detail(detail);
        match self.exit.sign {
            _ if !self.is_claimed() => finding
                .confidence(Confidence::Possible)
                .severity(Severity::Warning)
                .unproven("That it stays down, and that the cluster needs it."),
            Sign::LastLine | Sign::LastPastedLine => finding
                .confidence(Confidence::Likely)
                .unproven("That it exited: its log only ends with this error."),
            _ if self.exit.words.end.is_some() => finding
                .confidence(Confidence::Likely)
                .unproven("That this error, and no other, made it give up."),
            _ => finding,
        }
    }

    fn advise(&self, mut finding: Finding, blamed: Option<Layer>) -> Finding {
        let (exit, program) = (self.exit, self.program);
        let unit = shell(if exit.unit.is_empty() {
            &program.name
        } else {
            &exit.unit
        });
        if let Some(other) = blamed.and_then(Layer::component) {
            finding = finding.next_step(format!("It cannot reach {other}. Check that {other} runs, and listens at the address in the message."));
        } else if !exit.has_reason {
            return finding.next_step(format!(
                "Read what it wrote before it exited: `journalctl -u {unit} --no-pager`."
            ));
        }
        let is_static = matches!(
            program.layer(),
            Layer::Etcd | Layer::ApiServer | Layer::Controller
        ) && !exit.pod.is_empty();
        finding.next_step(match () {
            () if is_static => "Mend what the message names. A static pod's flags and files are in its manifest, in `/etc/kubernetes/manifests` on its node; the kubelet restarts it when that changes.".into(),
            () if !exit.pod.is_empty() => format!(
                "Mend what the message names. {} shows the container's command, settings and mounts.",
                kubectl(&program.namespace, "get pod {} -o yaml", &[&exit.pod])
            ),
            () if !exit.unit.is_empty() => format!(
                "Mend what the message names, then run `systemctl restart {unit}`. `systemctl cat {unit}` shows its flags and files."
            ),
            () => "Mend what the message names, in the program's flags, files or environment, and start it again.".into(),
        })
    }
}
