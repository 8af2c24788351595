//! The `whydown` command. All analysis is the library's; this only reads arguments and writes results.

mod analyze;
mod args;
mod browse;
#[cfg(feature = "cluster")]
mod cluster;
mod config;
mod destinations;
mod diff;
mod events;
mod explain;
mod follow;
mod index;
mod man;
#[cfg(feature = "mcp")]
mod mcp;
mod output;
mod plugin;
mod progress;
mod report;
mod signals;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::args::{Cli, Command};

/// How a command ended. The numbers are a contract with users' scripts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Clear = 0,
    Alarm = 1,
    CouldNotRun = 2,
    Incomplete = 3,
}

/// Why a command could not run, in words for the user.
struct Failure(String);

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

type Outcome<T = Exit> = Result<T, Failure>;

fn main() -> ExitCode {
    #[cfg(feature = "cluster")]
    let arguments = cluster::arguments();
    #[cfg(not(feature = "cluster"))]
    let arguments = std::env::args_os();
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => return ExitCode::from(output::usage(&error) as u8),
    };
    if let Some(level) = cli.log_level {
        tracing_subscriber::fmt()
            .with_max_level(level)
            .with_writer(std::io::stderr)
            .init();
    }
    let exit = run(cli.command).unwrap_or_else(|Failure(cause)| {
        output::diagnostic(&format!("error: {cause}"));
        Exit::CouldNotRun
    });
    ExitCode::from(exit as u8)
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Analyze(arguments) => analyze::analyze(&arguments),
        #[cfg(feature = "cluster")]
        Command::Collect(arguments) => cluster::collect(&arguments),
        Command::Browse(command) => browse::run(command),
        Command::Watch(arguments) => watch::run(&arguments),
        Command::Events(arguments) => events::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Index(arguments) => index::run(&arguments),
        Command::Rules(arguments) => explain::rules(&arguments),
        Command::Explain(arguments) => explain::explain(&arguments),
        #[cfg(feature = "mcp")]
        Command::Mcp(arguments) => mcp::run(&arguments),
        Command::Plugin(command) => plugin::run(&command),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "whydown", &mut script);
            output::print(&script).map(|()| Exit::Clear)
        }
        Command::Man => output::print(&man::page()?).map(|()| Exit::Clear),
    }
}
