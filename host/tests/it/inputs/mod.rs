//! Whatever people were sent: archives, saved files, missing years, and damaged or hostile input.

mod archives;
mod bombs;
mod damage;
mod exports;
mod journals;
mod links;
mod own_reports;
pub(crate) mod packing;
mod printouts;
mod replies;
mod saved_files;
mod selection;
mod time;
mod unreadable;

use whydown::report::{Finding, Report};

/// Fires `etcd-election/client-errors` wherever it stands.
const FAULT: &str = "Error from server: etcdserver: leader changed\n";
const RULE: &str = "etcd-election/client-errors";

/// The showcase's files: an etcd log without quorum, and a single-node install-config.
fn showcase() -> Vec<(&'static str, Vec<u8>)> {
    let read = |name| {
        (
            name,
            std::fs::read(
                crate::common::repository("examples/evidence/single-node-etcd").join(name),
            )
            .unwrap(),
        )
    };
    vec![read("etcd.log"), read("install-config.yaml")]
}

/// The findings, with each quote's path cut to the file's name.
fn findings(report: &Report) -> Vec<Finding> {
    let mut findings = report.findings.clone();
    for finding in &mut findings {
        let rivals = finding
            .rivals
            .iter_mut()
            .flat_map(|rival| &mut rival.evidence);
        for quote in finding.evidence.iter_mut().chain(rivals) {
            quote.source = quote.source.rsplit('/').next().unwrap().into();
        }
    }
    findings
}

/// How often [`RULE`] was counted.
fn faults(report: &Report) -> u64 {
    report
        .findings
        .iter()
        .filter(|finding| finding.rule == RULE)
        .map(|finding| finding.count)
        .sum()
}

/// A file that `tools/pack-fixtures` wrote with the real programs.
fn packed(name: &str) -> Vec<u8> {
    std::fs::read(crate::common::repository("host/tests/packed").join(name)).unwrap()
}

/// Each problem as `source: message`.
fn problems(report: &Report) -> Vec<String> {
    let line = |problem: &whydown::report::Problem| {
        format!(
            "{}: {}",
            problem.source.as_deref().unwrap_or_default(),
            problem.message
        )
    };
    report.problems.iter().map(line).collect()
}

/// Asserts that the report has one problem, about `source`, which holds `words`.
#[track_caller]
fn assert_problem(report: &Report, source: &str, words: &str) {
    let problems = problems(report);
    assert!(
        matches!(&problems[..], [only] if only.starts_with(&format!("{source}: ")) && only.contains(words)),
        "expected `{words}` of {source}: {problems:#?}"
    );
}
