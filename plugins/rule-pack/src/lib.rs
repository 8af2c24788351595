//! Runs a YAML rule pack. docs/rule-packs.md describes the format.
//!
//! | Modules | Job |
//! |---|---|
//! | `yaml`, `fields`, `pack`, `rule`, `signs`, `claim`, `named` | read the files |
//! | `routes` | ask the host for events, and tell which rules each may concern |
//! | `pattern`, `line`, `expression`, `literals`, `sieve` | match one pattern against one line |
//! | `object`, `metric`, `condition` | test one object or one sample |
//! | `values`, `template`, `advice` | put a match's values into words |
//! | `state`, `ledger`, `history`, `counter`, `sequence`, `standing` | remember what each rule has matched |
//! | `printed_pods` | end the rows of Events whose pods are gone or well |
//! | `survey` | facts and relations |
//! | `report`, `finding` | turn that into findings |
//!
//! The first start reads and checks every rule, and hands the host its [`Routes`] as a memo. The host keeps that
//! with the plan, and passes it to each later start, which then reads a rule only when a line reaches it.

mod advice;
mod claim;
mod condition;
mod counter;
mod expression;
mod fields;
mod finding;
mod history;
mod ledger;
mod line;
mod literals;
mod metric;
mod named;
mod object;
mod pack;
mod pattern;
mod printed_pods;
mod report;
mod routes;
mod rule;
mod sequence;
mod sieve;
mod signs;
mod standing;
mod state;
mod survey;
mod template;
#[cfg(test)]
mod tests;
mod values;
mod yaml;

use whydown_sdk::prelude::*;

use crate::line::Line;
use crate::pack::Pack;
use crate::printed_pods::PrintedPods;
use crate::routes::{Reads, Routes};
use crate::state::RuleState;

const PACK: Setting = Setting::new("pack", "", "The rule pack, as YAML text");
const FILE: Setting = Setting::new("file", "pack.yaml", "The pack's path, for error messages");
/// Both the attribute in which the host gets the memo, and the setting in which it gives it back.
const MEMO: Setting = Setting::new("memo", "", "");

struct Interpreter {
    rules: Rules,
    routes: Routes,
    printed_pods: PrintedPods,
    /// Empty after a start with a memo: the host has it already.
    plan: Plan,
}

/// A pack's rules, each read on first use.
struct Rules {
    pack: Pack,
    states: Vec<Option<RuleState>>,
}

impl Rules {
    fn state(&mut self, index: usize) -> &mut RuleState {
        self.states[index].get_or_insert_with(|| {
            let rule = self.pack.rule(index);
            RuleState::new(rule.expect("the start that made the memo has read this rule"))
        })
    }
}

impl Plugin for Interpreter {
    const ABOUT: About = About::new(
        "rule-pack",
        env!("CARGO_PKG_VERSION"),
        "Runs a YAML rule pack",
    )
    .settings(&[PACK, FILE]);

    fn start(settings: &Settings) -> Result<Self, String> {
        let memo = Routes::from_memo(settings.text(&MEMO));
        let pack = Pack::parse(settings, memo.is_some()).map_err(|error| error.to_string())?;
        let (routes, plan, states) = if let Some(routes) = memo {
            let unread = pack.rule_names().iter().map(|_| None).collect();
            (routes, Plan::new([]).about(pack.about), unread)
        } else {
            let rules = pack.all_rules()?;
            let (routes, subscriptions) = Routes::of(&rules, &Vec::from_iter(pack.survey.kinds()));
            let settings: Vec<Setting> = rules.iter().flat_map(|rule| rule.settings).collect();
            let plan = Plan::new(rules.iter().map(|rule| rule.declared))
                .about(pack.about.settings(settings.leak()))
                .attribute(MEMO.name, routes.to_memo());
            let plan = subscriptions.into_iter().fold(plan, Plan::subscribe);
            let states = rules.into_iter().map(RuleState::new).map(Some).collect();
            (routes, plan, states)
        };
        Ok(Self {
            rules: Rules { pack, states },
            routes,
            printed_pods: PrintedPods::default(),
            plan,
        })
    }

    fn plan(&self) -> Plan {
        self.plan.clone()
    }

    fn log(&mut self, log: &Log<'_>) {
        let line = Line::of_log(log);
        for of_rule in self
            .routes
            .candidates(log)
            .chunk_by(|a, b| a.rule == b.rule)
        {
            let patterns = of_rule.iter().map(|candidate| candidate.pattern);
            self.rules.state(of_rule[0].rule).see(&line, patterns);
        }
    }

    fn sample(&mut self, sample: &Sample<'_>) {
        for rule in self.routes.readers(Reads::Samples, sample.name()) {
            self.rules.state(rule).see_sample(sample);
        }
    }

    fn resource(&mut self, resource: &Resource<'_>) {
        let kind = resource.kind();
        self.printed_pods.see(resource);
        // The text of a partial object arrives as lines too.
        if !resource.is_partial()
            && !resource.is_deleted()
            && self.routes.readers(Reads::Status, kind).next().is_some()
        {
            for (pointer, message) in line::status_messages(resource) {
                let line = Line::of_status(resource, &pointer, message);
                for rule in self.routes.readers(Reads::Status, kind) {
                    self.rules.state(rule).see_status(&line);
                }
            }
        }
        if resource.is_superseded() {
            return trace!(
                "{kind} {}: not tested: the evidence has a better form of it",
                resource.name()
            );
        }
        for rule in self.routes.readers(Reads::Fields, kind) {
            self.rules.state(rule).see_object(resource);
        }
        self.rules.pack.survey.see(resource);
    }

    fn conclude(&self, out: &mut Conclusion) {
        self.rules.pack.survey.report(out);
        for (state, name) in self.rules.states.iter().zip(self.rules.pack.rule_names()) {
            match state {
                Some(state) => report::conclude(state, &self.printed_pods, out),
                None => trace!(
                    "{name}: no finding: no line holds the text of its patterns, and no object or sample is of its kind"
                ),
            }
        }
    }
}

export_plugin!(Interpreter);
