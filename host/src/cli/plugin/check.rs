//! `plugin check`.

use std::path::Path;

use whydown::{Input, PluginInfo};

use super::trial::Trial;
use super::{counted, say};
use crate::args::Plugins;
use crate::{Exit, Outcome};

pub(super) fn run(path: &Path, options: &Plugins) -> Outcome {
    let trial = Trial::load(path, options)?;
    let analyzer = &trial.analyzer;
    if !analyzer.load_failures().is_empty() {
        return Ok(Exit::Alarm);
    }
    let installed = trial.installed()?;
    let mut warnings = 0;
    for plugin in analyzer.plugins() {
        outline(plugin)?;
        let remarks = trial.remarks(&trial.single(plugin)?, Some(&installed))?;
        for warning in remarks.notes.iter().chain(&remarks.gaps) {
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
