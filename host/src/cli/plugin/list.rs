//! `plugin list`.

use std::path::Path;

use serde_json::json;
use whydown::{Analyzer, sanitize};

use super::say;
use crate::args::{Plugins, Reading};
use crate::{Exit, Outcome, config, output};

const SHORT_HASH: usize = 12;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
}

pub(super) fn run(format: Format, plugins: &Plugins) -> Outcome {
    let analyzer = config::build(config::builder(plugins, &Reading::default())?)?;
    super::warn_of_empty_folders(plugins);
    match format {
        Format::Text => table(&analyzer)?,
        Format::Json => document(&analyzer)?,
    }
    Ok(if analyzer.load_failures().is_empty() {
        Exit::Clear
    } else {
        Exit::Incomplete
    })
}

fn origin(path: Option<&Path>) -> String {
    path.map_or_else(
        || "built-in".into(),
        |path| sanitize(&path.to_string_lossy()),
    )
}

fn table(analyzer: &Analyzer) -> Outcome<()> {
    let mut rows = vec![["NAME", "VERSION", "RULES", "SHA-256", "ORIGIN"].map(String::from)];
    rows.extend(analyzer.plugins().map(|plugin| {
        let (rules, hash) = (
            plugin.rules.len().to_string(),
            plugin.sha256[..SHORT_HASH].into(),
        );
        [
            plugin.name.clone(),
            plugin.version.clone(),
            rules,
            hash,
            origin(plugin.path.as_deref()),
        ]
    }));
    let widest = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let (names, versions) = (widest(0), widest(1));
    for [name, version, rules, hash, origin] in &rows {
        say(&format!(
            "{name:names$}  {version:versions$}  {rules:>5}  {hash:SHORT_HASH$}  {origin}"
        ))?;
    }
    for failure in analyzer.load_failures() {
        say(&format!(
            "FAILED  {} was not loaded: {}",
            origin(failure.path.as_deref()),
            failure.cause
        ))?;
    }
    Ok(())
}

fn document(analyzer: &Analyzer) -> Outcome<()> {
    let loaded = analyzer.plugins().map(|plugin| {
        json!({
            "name": plugin.name,
            "status": "ok",
            "origin": origin(plugin.path.as_deref()),
            "version": plugin.version,
            "sha256": plugin.sha256,
            "summary": plugin.summary,
            "rules": plugin.rules.iter().map(|rule| &rule.id).collect::<Vec<_>>(),
            "literals": plugin.literals.iter().map(|literal| sanitize(literal)).collect::<Vec<_>>(),
        })
    });
    let failed = analyzer.load_failures().iter().map(|failure| {
        json!({
            "name": sanitize(&failure.name),
            "status": "failed",
            "origin": origin(failure.path.as_deref()),
            "literals": [],
            "cause": failure.cause,
        })
    });
    let plugins: Vec<_> = loaded.chain(failed).collect();
    output::print(format!("{:#}\n", json!({ "plugins": plugins })).as_bytes())
}
