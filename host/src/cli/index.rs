//! `index`: one work queue over saved reports.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use whydown::{CaseIndex, Unlisted, sanitize};

use crate::args::Force;
use crate::destinations;
use crate::{Exit, Failure, Outcome, output};

const EXAMPLES: &str = "\
Examples:
  whydown index ci-artifacts --out site
  whydown index reports/emea reports/apac --out reports

Exit status:
  0  every report is listed, whatever its verdict
  2  could not run, or there is no report
  3  a report is damaged, and is left out";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Index {
    /// Folders that hold JSON reports, at any depth. They are never changed
    #[arg(required = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    folders: Vec<PathBuf>,
    /// Where index.html and index.json go, with the pages that they link to
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub(crate) fn run(arguments: &Index) -> Outcome {
    let indexed = CaseIndex::write_over(&arguments.folders, &arguments.out, arguments.force.into())
        .map_err(destinations::refusal)?;
    let mut exit = Exit::Clear;
    for unlisted in &indexed.unlisted {
        if matches!(unlisted, Unlisted::OtherJson(_)) {
            output::diagnostic(&format!("note: {unlisted}"));
        } else {
            output::diagnostic(&format!("warning: {unlisted}"));
            exit = Exit::Incomplete;
        }
    }
    let cases = match indexed.cases {
        0 => {
            return Err(Failure(
                "there is no report to list; save one with `whydown analyze PATH -o NAME.json`"
                    .into(),
            ));
        }
        1 => "1 case".to_owned(),
        count => format!("{count} cases"),
    };
    let line = sanitize(&format!("{}: {cases}", indexed.page.display()));
    output::print(format!("{line}\n").as_bytes()).map(|()| exit)
}
