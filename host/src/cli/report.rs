//! `report`, and the reading of saved reports.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use whydown::report::Report;

use crate::args::SavedReport;
use crate::destinations::Destinations;
use crate::output::is_dash;
use crate::{Exit, Failure, Outcome};

/// Rendering succeeds whatever the report says, so the status is 0 for one with alarms too.
pub(crate) fn run(arguments: &SavedReport) -> Outcome {
    let path = &arguments.path;
    let destinations = Destinations::new(&arguments.output, std::slice::from_ref(path))?;
    let report = if is_dash(path) {
        read_report(io::stdin(), path)?
    } else {
        let file = std::fs::File::open(path).map_err(|error| unreadable(path, &error))?;
        read_report(file, path)?
    };
    destinations.write(&report).map(|()| Exit::Clear)
}

/// Reads a saved report, which errors call `path`.
pub(crate) fn read_report(reader: impl Read, path: &Path) -> Outcome<Report> {
    let mut text = String::new();
    let read = DecodeReaderBytes::new(reader).read_to_string(&mut text);
    read.map_err(|error| unreadable(path, &error))?;
    Report::from_json(&text).map_err(|error| Failure(format!("{}: {error}", path.display())))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure(format!("cannot read {}: {error}", path.display()))
}
