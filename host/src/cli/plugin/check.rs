//! `plugin check`.

use std::path::Path;

use whydown::{Input, PluginInfo};

use super::{alone, counted, say};
use crate::args::{Plugins, Reading};
use crate::{Exit, Outcome, config};

pub(super) fn run(path: &Path, options: &Plugins) -> Outcome {
    let (_, analyzer) = alone(path, &options.limits, &options.set)?;
    if !analyzer.load_failures().is_empty() {
        return Ok(Exit::Alarm);
    }
    let options = Plugins {
        set: Vec::new(),
        ..options.clone()
    };
    let installed = config::build(config::builder(&options, &Reading::default())?)?;
    config::warn_of_load_failures(&installed);
    let others: Vec<&PluginInfo> = analyzer.plugins().chain(installed.plugins()).collect();
    let mut warnings = 0;
    for plugin in analyzer.plugins() {
        outline(plugin)?;
        for warning in plugin.review(&others) {
            say(&format!("warning: {warning}"))?;
            warnings += 1;
        }
    }
    // Loading never calls `conclude`.
    let report = analyzer.analyze([Input::text("check", "nothing has happened")])?;
    for problem in &report.problems {
        say(&format!("FAILED  {}", problem.message))?;
    }
    if !report.complete {
        return Ok(Exit::Alarm);
    }
    say(&format!("Valid, with {}.", counted(warnings, "warning"))).map(|()| Exit::Clear)
}

fn outline(plugin: &PluginInfo) -> Outcome<()> {
    say(format!("{} {}  {}", plugin.name, plugin.version, plugin.summary).trim_end())?;
    for rule in &plugin.rules {
        say(&format!(
            "  {}  {} ({})",
            rule.id,
            rule.title,
            counted(rule.examples.len(), "example")
        ))?;
    }
    Ok(())
}
