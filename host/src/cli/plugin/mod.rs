//! `plugin`: the author's loop.

mod check;
mod list;
mod locate;
mod new;
mod test;

use std::path::{Path, PathBuf};

use clap::ValueHint;
use whydown::{Analyzer, Builder, sanitize};

use crate::args::{PluginLimits, Plugins, Reading};
use crate::{Outcome, config, output};

const NEW_EXAMPLES: &str = "\
Examples:
  whydown plugin new storage --rules
  whydown plugin new storage";

const TEST_EXAMPLES: &str = "\
Examples:
  whydown plugin test storage.yaml
  whydown plugin test storage/

The exit status is 1 if an example fails, or if the plugin has none or does not load.";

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
    /// Run the examples in a plugin's rules
    #[command(after_help = TEST_EXAMPLES)]
    Test {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        limits: PluginLimits,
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
    /// A .wasm plugin, a .yaml rule pack, or the folder that `plugin new` made
    #[arg(value_hint = ValueHint::AnyPath)]
    path: PathBuf,
}

pub(crate) fn run(command: &Command) -> Outcome {
    match command {
        Command::New { name, rules } => new::run(name, *rules),
        Command::Test { target, limits } => test::run(&target.path, limits),
        Command::Check { target, plugins } => check::run(&target.path, plugins),
        Command::List { format, plugins } => list::run(*format, plugins),
    }
}

/// The author's plugin alone, so that neither the config file nor another plugin changes the outcome.
fn alone(
    path: &Path,
    limits: &PluginLimits,
    settings: &[(String, String, String)],
) -> Outcome<(Builder, Analyzer)> {
    let builder = config::bare_builder(limits, &Reading::default()).without_builtin_plugins();
    let builder = settings
        .iter()
        .fold(builder, |builder, (plugin, key, value)| {
            builder.set(plugin, key, value)
        });
    let builder = builder.plugins(locate::plugin(path)?);
    let analyzer = config::build(builder.clone())?;
    for failure in analyzer.load_failures() {
        say(&format!(
            "FAILED  {} was not loaded: {}",
            failure.name, failure.cause
        ))?;
    }
    if analyzer.plugins().next().is_none() && analyzer.load_failures().is_empty() {
        return Err(locate::empty_folder(path));
    }
    Ok((builder, analyzer))
}

/// Prints one line of results, which may hold a plugin's words or a file's name.
fn say(line: &str) -> Outcome<()> {
    output::print((sanitize(line) + "\n").as_bytes())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
