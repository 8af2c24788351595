//! Finds the reason for faults that no rule knows. It knows how programs fail, and no particular failure.

mod alerts;
mod clause;
mod commands;
mod crashes;
mod exits;
mod grade;
mod layer;
mod objects;
mod program;
mod recurring;
mod room;
mod said;
mod streams;
mod template;
#[cfg(test)]
mod tests;
mod trail;
mod units;

use whydown_sdk::prelude::*;

use alerts::{ALERT_FIRING, Alerts};
use commands::{COMMAND_FAILED, Commands};
use crashes::Crashes;
use exits::{Exits, PROGRAM_EXITS};
use grade::Grade;
use layer::with_all_symptoms;
use objects::{Conditions, KINDS_WITHOUT_STATUS, OBJECT_FAILING, Warnings};
use recurring::{RECURRING_ERROR, Recurring};
use said::Said;
use streams::Streams;

/// A program's reason for exiting stands within this many lines of its end.
const LAST_LINES: u8 = 12;
const KUBERNETES_EVENT: &str = "kubernetes-event";

#[derive(Default)]
struct General {
    streams: Streams,
    crashes: Crashes,
    exits: Exits,
    commands: Commands,
    warnings: Warnings,
    conditions: Conditions,
    alerts: Alerts,
    recurring: Recurring,
}

impl General {
    /// Takes back what an earlier state of the object said. Followed evidence brings one after the other.
    fn forget(&mut self, object: &Resource<'_>) {
        if object.kind() == "Pod" {
            self.crashes.forget(object);
            self.warnings.forget(object);
        } else {
            self.conditions.forget(object);
        }
    }

    /// Gives a line to the one rule that it is for.
    fn judge(&mut self, log: &Log<'_>, said: &Said) {
        if log.literals().next().is_some() && self.commands.success(log) {
            return self.recurring.forgive(log);
        }
        if said.grade < Grade::Trouble && log.literals().next().is_none() {
            return;
        }
        if self.commands.failure(log, said, &self.streams) || self.warnings.line(log, said) {
            return;
        }
        if said.grade == Grade::Fatal && !streams::ends_with_its_run(log) {
            let before = self.streams.before(log);
            self.exits.fatal(log, said, before);
        }
        self.recurring.add(log, said);
    }
}

impl Plugin for General {
    const ABOUT: About = About::new(
        "general",
        env!("CARGO_PKG_VERSION"),
        "Last words, failed commands, failing objects, alerts and errors that no rule knows",
    );

    fn start(_: &Settings) -> Result<Self, String> {
        Ok(Self::default())
    }

    fn plan(&self) -> Plan {
        let rules = [
            with_all_symptoms(PROGRAM_EXITS),
            COMMAND_FAILED,
            OBJECT_FAILING,
            ALERT_FIRING,
            with_all_symptoms(RECURRING_ERROR),
        ];
        let endings = [units::EXITS, grade::FATAL_LITERALS].concat();
        let endings = endings.into_iter().chain(commands::failure_literals());
        let others = [units::LITERALS, crashes::LITERALS].concat();
        let others = others.into_iter().chain(commands::success_literals());
        Plan::new(rules)
            .subscribe(Subscription::logs(endings).lines_before(LAST_LINES))
            .subscribe(Subscription::logs(others))
            .subscribe(Subscription::errors())
            .subscribe(Subscription::resources_except(KINDS_WITHOUT_STATUS))
            .subscribe(Subscription::resources_except([]).partial())
            .subscribe(Subscription::metrics([alerts::METRIC]))
    }

    fn log(&mut self, log: &Log<'_>) {
        if log.program() == Some(KUBERNETES_EVENT) {
            return self.warnings.event(log);
        }
        // It also comes as an object.
        if log.is_event_row() {
            return;
        }
        self.crashes.line(log);
        if let Some(news) = units::read(log) {
            return self.exits.unit(log, &news, &self.streams);
        }
        let said = Said::of(log);
        self.judge(log, &said);
        self.streams.add(log, said);
    }

    fn sample(&mut self, sample: &Sample<'_>) {
        self.alerts.add(sample);
    }

    fn resource(&mut self, object: &Resource<'_>) {
        if object.kind() == "Pod" && object.is_partial() {
            self.warnings.pod_row(object);
        }
        if object.is_superseded() || object.is_manifest() {
            return;
        }
        if !object.is_partial() {
            self.forget(object);
        }
        if object.is_deleted() {
            return;
        }
        match object.kind() {
            "Pod" => {
                self.crashes.pod(object);
                self.warnings.pod(object);
            }
            "SystemdUnit" => self.crashes.unit(object),
            "Event" if object.is_partial() => self.warnings.row(object),
            _ => self.conditions.add(object),
        }
    }

    fn conclude(&self, out: &mut Conclusion) {
        let mut exits = self.exits.clone();
        for ending in self.streams.endings() {
            exits.ending(&ending, &self.crashes);
        }
        exits.messages(&self.crashes);
        exits.conclude(&self.crashes, out);
        self.commands.conclude(out);
        self.conditions.conclude(out);
        self.warnings.conclude(out);
        self.alerts.conclude(out);
        let onset = exits.onset().or(self.warnings.onset(out.end()));
        self.recurring.conclude(onset, out);
        if let Some(reason) = self.streams.left_out() {
            out.incomplete(reason);
        }
    }
}

export_plugin!(General);
