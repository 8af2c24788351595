//! Under the name `kubectl-whydown`, the default command is `analyze --cluster`.

use std::ffi::OsString;
use std::path::Path;

use clap::CommandFactory;

use crate::args::Cli;

const PLUGIN_NAME: &str = "kubectl-whydown";

/// The process's arguments, with that command put in if they name none.
pub(crate) fn arguments() -> Vec<OsString> {
    let mut arguments = Vec::from_iter(std::env::args_os());
    let program = arguments.first().and_then(|it| Path::new(it).file_stem());
    if program.is_some_and(|name| name == PLUGIN_NAME) && !arguments.get(1).is_some_and(is_command)
    {
        arguments.splice(1..1, ["analyze", "--cluster"].map(OsString::from));
    }
    arguments
}

fn is_command(word: &OsString) -> bool {
    ["help", "--version", "-V"].iter().any(|own| word == own)
        || Cli::command().find_subcommand(word).is_some()
}
