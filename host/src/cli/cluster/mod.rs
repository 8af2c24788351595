//! `collect` and `analyze --cluster`: the only code that uses the network.
//!
//! Invariants:
//! - Both commands make the same bundle, and nothing here diagnoses. An API that does not answer is a line in it.
//! - Every request is a GET, and none is for a Secret.
//! - A list is in the bundle whole or not at all, since rules take what a list lacks to be absent.
//! - Whatever is left out is a gap in the manifest.
//! - Until it is whole, the bundle is an unlinked file, so an interrupt leaves nothing behind.

mod api;
mod archive;
mod args;
mod collector;
mod connect;
mod gaps;
mod kinds;
mod kubeconfig;
mod kubectl;
mod lists;
mod logs;
mod old_certificates;
mod probe;
mod scope;
mod targets;
mod trim;

use std::io;
use std::path::{Path, PathBuf};

use whydown::{Error, Input, OutputFile};

pub(crate) use args::{Collect, Live};
pub(crate) use kubectl::arguments;

use self::args::Access;
use self::collector::Collected;
use crate::output::{self, is_dash};
use crate::{Exit, Failure, Outcome, signals};

/// What a report calls the bundle that was never saved.
const INPUT_NAME: &str = "live";

/// The cluster as one more input beside `paths`, if it was asked for.
pub(crate) fn input(live: &Live, paths: &[PathBuf]) -> Outcome<Option<Input>> {
    if !live.cluster {
        return Ok(None);
    }
    // A slip must not show only after minutes of collecting.
    for path in paths.iter().filter(|path| !is_dash(path)) {
        std::fs::metadata(path)
            .map_err(|error| Failure(format!("cannot read {}: {error}", path.display())))?;
    }
    Ok(Some(Input::reader(INPUT_NAME, gather(&live.access)?.file)))
}

/// The bundle says what it lacks, so writing one succeeds whatever the cluster's state.
pub(crate) fn collect(arguments: &Collect) -> Outcome {
    let path = match is_dash(&arguments.output) {
        true if io::IsTerminal::is_terminal(&io::stdout()) => {
            return Err(Failure("a bundle is not written to a terminal".into()));
        }
        true => Path::new("/dev/stdout"),
        false => &arguments.output,
    };
    let target = OutputFile::for_bundle(path, arguments.force.into()).map_err(refusal)?;
    let Collected { mut file, gaps } = gather(&arguments.access)?;

    // The copy takes a moment, and an interrupt would leave its temporary file. A pipe may block, and has none.
    let runtime = signals::runtime()?;
    let _entered = runtime.enter();
    let _caught = (!target.is_stream())
        .then(signals::termination)
        .transpose()?;
    let bytes = target
        .write_with(|out| io::copy(&mut file, out).map_err(Error::Write))
        .map_err(refusal)?;

    for gap in &gaps {
        let label = if gap.needed { "warning" } else { "note" };
        let detail = gap.detail.as_ref().map(|detail| format!(" ({detail})"));
        output::diagnostic(&format!(
            "{label}: {}{}",
            gap.summary,
            detail.unwrap_or_default()
        ));
    }
    output::diagnostic(&format!(
        "Wrote {} ({})",
        path.display(),
        indicatif::HumanBytes(bytes)
    ));
    Ok(Exit::Clear)
}

fn refusal(error: Error) -> Failure {
    match error {
        Error::Foreign { path, .. } => Failure(format!(
            "{} exists, and will not be overwritten; choose another name, or add --force",
            path.display()
        )),
        other => other.into(),
    }
}

fn gather(access: &Access) -> Outcome<Collected> {
    let runtime = signals::runtime()?;
    let collected = runtime.block_on(collector::run(access));
    // A name server or a credential plugin that hangs still has a thread.
    runtime.shutdown_background();
    Ok(collected?)
}
