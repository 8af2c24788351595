//! Passes over every string of a report, so that no format can forget one.

use std::borrow::Cow;

use crate::mask;
use crate::report::{Cluster, Evidence, Finding, Problem, ProblemKind, Report};

/// A copy whose strings are single printable lines, and which has a problem to show if it is incomplete.
pub(super) fn for_people(report: &Report) -> Report {
    let mut report = report.clone();
    rewrite(&mut report, mask::printable);
    if report.problems.is_empty() && report.is_incomplete() {
        let message =
            "part of the evidence was not analyzed, and the report does not say why".to_owned();
        report.problems.push(Problem {
            source: None,
            message,
            kind: ProblemKind::Other,
        });
    }
    report
}

/// The same, without the user's own folders.
pub(super) fn for_others(report: &Report) -> Report {
    let mut report = for_people(report);
    super::hand_on::make_paths_relative(&mut report);
    report
}

/// Replaces every string of `report` with what `change` makes of it.
pub(super) fn rewrite(report: &mut Report, change: fn(&str) -> Cow<'_, str>) {
    let apply = |text: &mut String| {
        let changed = change(text);
        if changed != text.as_str() {
            *text = changed.into_owned();
        }
    };
    let mut strings = vec![&mut report.version];
    strings.extend(report.root_causes.iter_mut().chain(&mut report.assumptions));
    strings.extend(report.inputs.iter_mut().chain(&mut report.skipped));
    let Cluster {
        id,
        name,
        distribution,
        version,
        platform,
        nodes,
        health,
    } = &mut report.cluster;
    strings.extend(
        [id, name, distribution, version, platform]
            .into_iter()
            .flatten(),
    );
    strings.extend(nodes.iter_mut().chain(health));
    for finding in &mut report.findings {
        let subjects = finding.subjects.iter();
        finding.subjects = subjects
            .map(|(kind, name)| (change(kind).into(), change(name).into()))
            .collect();
        collect_finding(finding, &mut strings);
    }
    for source in &mut report.sources {
        strings.extend([&mut source.path, &mut source.format]);
        strings.extend(source.node.iter_mut().chain(&mut source.layout));
    }
    strings.extend(
        report
            .unread
            .iter_mut()
            .flat_map(|file| [&mut file.path, &mut file.reason]),
    );
    strings.extend(
        report
            .not_checked
            .iter_mut()
            .flat_map(|gap| [&mut gap.rule, &mut gap.reason, &mut gap.collect]),
    );
    strings.extend(
        report
            .plugins
            .iter_mut()
            .flat_map(|plugin| [&mut plugin.name, &mut plugin.version]),
    );
    for problem in &mut report.problems {
        strings.extend(problem.source.iter_mut().chain([&mut problem.message]));
    }
    strings.into_iter().for_each(apply);
}

fn collect_finding<'a>(finding: &'a mut Finding, strings: &mut Vec<&'a mut String>) {
    strings.extend([
        &mut finding.id,
        &mut finding.rule,
        &mut finding.title,
        &mut finding.detail,
    ]);
    strings.extend([&mut finding.unproven, &mut finding.well]);
    strings.extend(&mut finding.nodes);
    for terms in finding.accepted.iter_mut().chain(&mut finding.expired) {
        strings.extend(terms.until.iter_mut().chain([&mut terms.reason]));
    }
    strings.extend(finding.caused_by.iter_mut().chain(&mut finding.next_steps));
    strings.extend(finding.evidence.iter_mut().flat_map(of_quote));
    strings.extend(
        finding
            .measurements
            .iter_mut()
            .flat_map(|measured| [&mut measured.name, &mut measured.unit]),
    );
    strings.extend(
        finding
            .series
            .iter_mut()
            .flat_map(|line| [&mut line.chart, &mut line.label, &mut line.unit]),
    );
    for rival in &mut finding.rivals {
        strings.extend([&mut rival.rule, &mut rival.title, &mut rival.collect]);
        strings.extend(rival.supported_by.iter_mut().chain(&mut rival.opposed_by));
        strings.extend(rival.evidence.iter_mut().flat_map(of_quote));
    }
}

fn of_quote(quote: &mut Evidence) -> impl Iterator<Item = &mut String> {
    let own = [
        &mut quote.source,
        &mut quote.text,
        &mut quote.gist,
        &mut quote.note,
    ];
    own.into_iter()
        .chain(&mut quote.before)
        .chain(&mut quote.after)
}
