//! What is made of a report, and of many.

use std::ffi::OsString;

use pyo3::prelude::*;
use whydown::report::Report;
use whydown::{Case, CaseIndex, Entry, Error, Format, RenderOptions, Replace};

use crate::attend::Attendant;

/// A report as JSON, and the ids of its alarms. Python does not judge what is one.
#[derive(IntoPyObject)]
pub(crate) struct Saved(String, Vec<String>);

impl Saved {
    pub(crate) fn of(report: &Report) -> Self {
        let alarms = report.alarms().map(|alarm| alarm.id.clone());
        Self(json_of(report), alarms.collect())
    }
}

/// The keywords of `whydown.Report.render`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Style {
    format: String,
    verbose: bool,
    brief: bool,
    color: bool,
    width: Option<usize>,
}

fn json_of(report: &Report) -> String {
    report.render(Format::Json, &RenderOptions::default())
}

fn bad_row(error: serde_json::Error) -> Error {
    Error::Report(format!("a row of the index is damaged: {error}"))
}

#[pyfunction]
pub(crate) fn load(python: Python<'_>, json: String) -> PyResult<Saved> {
    Attendant::new(python).run(move |_| Ok(Saved::of(&Report::from_json(&json)?)))
}

#[pyfunction]
pub(crate) fn render(python: Python<'_>, json: String, style: Style) -> PyResult<String> {
    let mut options = RenderOptions::default();
    options.verbose = style.verbose;
    options.brief = style.brief;
    options.color = style.color;
    options.width = style.width;
    Attendant::new(python)
        .run(move |_| Ok(Report::from_json(&json)?.render(style.format.parse()?, &options)))
}

#[pyfunction]
pub(crate) fn anonymized(python: Python<'_>, json: String) -> PyResult<Saved> {
    Attendant::new(python).run(move |_| Ok(Saved::of(&Report::from_json(&json)?.anonymized())))
}

/// The JSON of a report that only says why there is no other.
#[pyfunction]
pub(crate) fn failure(message: String) -> String {
    json_of(&Report::of_failure(&Error::System(message)))
}

/// A case's JSON, its page, and its row of the index.
#[pyfunction]
pub(crate) fn case_files(
    python: Python<'_>,
    name: String,
    json: String,
) -> PyResult<(String, String, String)> {
    Attendant::new(python).run(move |_| {
        let report = Report::from_json(&json)?;
        let case = Case::new(&name, &report);
        let page = report.render(Format::Html, &case.render_options());
        let row = serde_json::to_string(&case).map_err(bad_row)?;
        Ok((json_of(&report), page, row))
    })
}

/// The JSON and the page of an index, from a JSON list of rows.
#[pyfunction]
pub(crate) fn index(python: Python<'_>, rows: String) -> PyResult<(String, String)> {
    Attendant::new(python).run(move |_| {
        let cases: Vec<Case> = serde_json::from_str(&rows).map_err(bad_row)?;
        let index = CaseIndex::from_iter(cases);
        Ok((index.to_json(), index.to_html()))
    })
}

#[pyfunction]
pub(crate) fn case_name(file_name: OsString, salt: &str) -> String {
    Case::name_for(&file_name, salt)
}

#[pyfunction]
pub(crate) fn is_own(content: &[u8]) -> bool {
    Replace::Own.allows(content)
}

#[pyfunction]
pub(crate) fn is_temporary(file_name: OsString) -> bool {
    Entry::is_temporary(&file_name)
}

#[pyfunction]
pub(crate) fn sanitize(line: &str) -> String {
    whydown::sanitize(line)
}
