//! Runs a YAML rule pack. docs/rule-packs.md describes the format.
//!
//! `yaml`, `fields` and `pack` read the file; `dispatch` asks the host for lines and routes them; `watch` and `track`
//! follow each rule; `report` turns what they saw into findings.

mod dispatch;
mod expression;
mod fields;
mod line;
mod literals;
mod pack;
mod pattern;
mod report;
mod rule;
mod sieve;
mod template;
#[cfg(test)]
mod tests;
mod track;
mod watch;
mod yaml;

use whydown_sdk::prelude::*;

use crate::dispatch::Dispatch;
use crate::line::Line;
use crate::pack::Pack;
use crate::watch::Watch;

const PACK: Setting = Setting::new("pack", "", "The rule pack, as YAML text");
const FILE: Setting = Setting::new("file", "pack.yaml", "The pack's path, for error messages");

struct Interpreter {
    about: About,
    watches: Vec<Watch>,
    dispatch: Dispatch,
}

impl Plugin for Interpreter {
    const ABOUT: About = About::new(
        "rule-pack",
        env!("CARGO_PKG_VERSION"),
        "Runs a YAML rule pack",
    )
    .settings(&[PACK, FILE]);

    fn start(settings: &Settings) -> Result<Self, String> {
        let mut pack = Pack::parse(settings.text(&PACK)).map_err(|error| {
            format!("{}:{}: {}", settings.text(&FILE), error.line, error.message)
        })?;
        pack.configure(settings)?;
        let dispatch = Dispatch::new(&pack.rules);
        Ok(Self {
            about: pack.about,
            watches: pack.rules.into_iter().map(Watch::new).collect(),
            dispatch,
        })
    }

    fn plan(&self) -> Plan {
        let plan =
            Plan::new(self.watches.iter().map(|watch| watch.rule.declared)).about(self.about);
        self.dispatch.subscriptions().fold(plan, Plan::subscribe)
    }

    fn log(&mut self, log: &Log<'_>) {
        let line = Line::of_log(log);
        for candidates in self
            .dispatch
            .candidates(log)
            .chunk_by(|a, b| a.rule == b.rule)
        {
            self.watches[candidates[0].rule]
                .see(&line, candidates.iter().map(|candidate| candidate.pattern));
        }
    }

    fn resource(&mut self, resource: &Resource<'_>) {
        for (pointer, message) in line::status_messages(resource) {
            let line = Line::of_status(resource, &pointer, message);
            for watch in self
                .watches
                .iter_mut()
                .filter(|watch| watch.rule.objects.contains(&resource.kind()))
            {
                watch.see_status(&line);
            }
        }
    }

    fn conclude(&self, out: &mut Conclusion) {
        for watch in &self.watches {
            report::conclude(watch, out);
        }
    }
}

export_plugin!(Interpreter);
