//! `mcp`: the analysis and the queries as tools for an assistant, over standard input and output.
//!
//! Invariants:
//! - Standard output carries only the protocol.
//! - Every path goes through the root's [`Confinement`].
//! - A tool only words what the library found, which is masked already.

mod listing;
mod pages;
mod schema;
mod server;
mod tools;

use std::path::PathBuf;

use clap::{Args, ValueHint};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use whydown::{Cancel, Confinement};

use self::server::Server;
use self::tools::Call;
use crate::args::{Plugins, Reading};
use crate::{Exit, Outcome, config, signals};

#[derive(Args)]
pub(crate) struct Mcp {
    /// The folder that holds the evidence. The tools read nothing outside it
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    root: PathBuf,
    #[command(flatten)]
    plugins: Plugins,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(arguments: &Mcp) -> Outcome {
    let root = Confinement::new(&arguments.root)?;
    let builder = config::builder(&arguments.plugins, &arguments.reading)?;
    // A wrong flag or config file is for the user to see now, and not for the assistant later.
    config::warn_of_load_failures(&config::build(builder.clone())?);
    crate::plugin::warn_of_empty_folders(&arguments.plugins);
    let reader = config::bare_builder(&arguments.plugins.limits, &arguments.reading);
    let server = Server::new(Call {
        root,
        builder,
        reader: reader.without_builtin_plugins().build()?,
        cancel: Cancel::new(),
    });

    let runtime = signals::runtime()?;
    let outcome = runtime.block_on(serve(server));
    // Nobody is left to hear from a call that is still running.
    runtime.shutdown_background();
    outcome
}

/// Returns when the client has closed standard input.
async fn serve(server: Server) -> Outcome {
    match server.serve(rmcp::transport::stdio()).await {
        Ok(session) => drop(session.waiting().await?),
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(Exit::Clear)
}
