//! `plugin`: the author's loop.

mod check;
mod coverage;
mod list;
mod locate;
mod new;
mod snapshot;
mod test;
mod trial;

use std::path::PathBuf;

use clap::ValueHint;
use whydown::{Analyzer, sanitize};

use crate::args::Plugins;
use crate::{Outcome, output};

const NEW_EXAMPLES: &str = "\
Examples:
  whydown plugin new storage --rules
  whydown plugin new storage";

const TEST_EXAMPLES: &str = "\
Examples:
  whydown plugin test storage/
  whydown plugin test storage/ --update
  whydown plugin test storage.wasm --snapshot storage.md

The exit status is 1 if an example fails or a snapshot differs, or if the plugin has no example or does not load.
A pack in a folder also fails for an untried pattern or a link to no rule; other plugins get a warning.";

const CHECK_EXAMPLES: &str = "\
Examples:
  whydown plugin check storage.yaml
  whydown plugin check storage.wasm --plugins team-rules/

The exit status is 1 if the plugin does not run. Warnings leave it 0.";

const LIST_EXAMPLES: &str = "\
Examples:
  whydown plugin list
  whydown plugin list --plugins team-rules/ --format json

The exit status is 3 if a plugin does not load.";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write a working, tested plugin into the new folder NAME
    #[command(after_help = NEW_EXAMPLES)]
    New {
        /// Lowercase letters, digits and dashes, with a letter first
        name: String,
        /// Write a YAML rule pack, which needs no compiler, instead of a Rust crate
        #[arg(long)]
        rules: bool,
    },
    /// Run the examples in a plugin's rules, and check it
    #[command(after_help = TEST_EXAMPLES)]
    Test {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        snapshots: test::Snapshots,
        #[command(flatten)]
        plugins: Plugins,
    },
    /// Validate a plugin, and warn of what is costly, untested or misspelt
    #[command(after_help = CHECK_EXAMPLES)]
    Check {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        plugins: Plugins,
    },
    /// Show the version, hash and origin of each plugin that would run
    #[command(after_help = LIST_EXAMPLES)]
    List {
        /// A table, or JSON with the whole hashes
        #[arg(long, default_value = "text")]
        format: list::Format,
        #[command(flatten)]
        plugins: Plugins,
    },
}

#[derive(clap::Args)]
pub(crate) struct Target {
    /// A .wasm plugin, a rule pack's folder or .yaml file, or a Rust plugin's folder
    #[arg(value_hint = ValueHint::AnyPath)]
    path: PathBuf,
}

pub(crate) fn run(command: &Command) -> Outcome {
    match command {
        Command::New { name, rules } => new::run(name, *rules),
        Command::Test {
            target,
            snapshots,
            plugins,
        } => test::run(&target.path, snapshots, plugins),
        Command::Check { target, plugins } => check::run(&target.path, plugins),
        Command::List { format, plugins } => list::run(*format, plugins),
    }
}

/// A plugin that is misnamed, or one folder too deep, would otherwise be missed with no sign.
pub(crate) fn warn_of_passed_over(analyzer: &Analyzer) {
    for paths in analyzer
        .passed_over()
        .chunk_by(|a, b| a.parent() == b.parent())
    {
        let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        output::diagnostic(&format!(
            "warning: not loaded as plugins: {}; a plugin is a .wasm file, a .yaml file, or a folder with a pack.yaml",
            paths.join(", ")
        ));
    }
}

pub(crate) fn warn_of_empty_folders(plugins: &Plugins) {
    for folder in &plugins.paths {
        if folder
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none())
        {
            output::diagnostic(&format!(
                "warning: there is no plugin in {}",
                folder.display()
            ));
        }
    }
}

/// Prints one line of results, which may hold a plugin's words or a file's name.
fn say(line: &str) -> Outcome<()> {
    output::print((sanitize(line) + "\n").as_bytes())
}

/// A severity, a state or the like, as reports spell it.
fn word(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
