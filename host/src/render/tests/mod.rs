//! Tests of every format on reports that are written by hand. `tests/formats.rs` has those of real analyses.

mod hostile;
mod machine;
mod people;

use super::{Format, RenderOptions};
use crate::report::{Finding, Report};

const SLOW_DISK: &str = include_str!("../../../tests/reports/slow-disk.json");
const UNDETERMINED: &str = include_str!("../../../tests/reports/undetermined.json");
const FOR_PEOPLE: [Format; 4] = [Format::Text, Format::Markdown, Format::Html, Format::Junit];

fn slow_disk() -> Report {
    Report::from_json(SLOW_DISK).unwrap()
}

fn undetermined() -> Report {
    Report::from_json(UNDETERMINED).unwrap()
}

fn healthy() -> Report {
    Report {
        findings: Vec::new(),
        root_causes: Vec::new(),
        ..slow_disk()
    }
}

/// A copy of one of `slow_disk`'s findings, titled "fault ID."
fn copy_of(original: &str, id: &str, caused_by: &[&str]) -> Finding {
    Finding {
        id: id.to_owned(),
        title: format!("fault {id}."),
        caused_by: caused_by.iter().map(ToString::to_string).collect(),
        ..slow_disk().finding(original).unwrap().clone()
    }
}

fn render(report: &Report, format: Format) -> String {
    report.render(format, &RenderOptions::default())
}

fn render_verbose(report: &Report, format: Format) -> String {
    report.render(
        format,
        &RenderOptions {
            verbose: true,
            ..RenderOptions::default()
        },
    )
}
