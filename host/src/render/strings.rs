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
    visit(report, &mut |_, text| {
        let changed = change(text);
        if changed != text.as_str() {
            *text = changed.into_owned();
        }
    });
}

/// What a string of a report is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A finding's id.
    Id,
    /// A name that programs go by, such as a rule's or a format's. It tells nothing of who owns the cluster.
    Term,
    Text,
}

/// Shows `visitor` every string of `report`, which it may change.
pub(crate) fn visit(report: &mut Report, visitor: &mut dyn FnMut(Role, &mut String)) {
    let Cluster {
        id,
        name,
        distribution,
        version,
        platform,
        nodes,
        health,
    } = &mut report.cluster;
    let mut terms = vec![&mut report.version];
    terms.extend([distribution, version, platform].into_iter().flatten());
    terms.extend(&mut report.skipped);
    let mut texts = Vec::from_iter([id, name].into_iter().flatten());
    texts.extend(nodes.iter_mut().chain(health));
    texts.extend(report.inputs.iter_mut().chain(&mut report.assumptions));
    for source in &mut report.sources {
        texts.extend(source.node.iter_mut().chain([&mut source.path]));
        terms.extend(source.layout.iter_mut().chain([&mut source.format]));
    }
    for file in &mut report.unread {
        texts.extend([&mut file.path, &mut file.reason]);
    }
    for gap in &mut report.not_checked {
        terms.push(&mut gap.rule);
        texts.extend([&mut gap.reason, &mut gap.collect]);
    }
    for plugin in &mut report.plugins {
        terms.extend([&mut plugin.name, &mut plugin.version]);
    }
    for problem in &mut report.problems {
        texts.extend(problem.source.iter_mut().chain([&mut problem.message]));
    }
    for finding in &mut report.findings {
        visit_finding(finding, visitor);
    }
    visit_all(
        visitor,
        Vec::from_iter(&mut report.root_causes),
        terms,
        texts,
    );
}

fn visit_finding(finding: &mut Finding, visitor: &mut dyn FnMut(Role, &mut String)) {
    for (mut kind, mut name) in std::mem::take(&mut finding.subjects) {
        visitor(Role::Term, &mut kind);
        visitor(Role::Text, &mut name);
        finding.subjects.insert(kind, name);
    }
    let ids = Vec::from_iter(finding.caused_by.iter_mut().chain([&mut finding.id]));
    let mut terms = vec![&mut finding.rule];
    let mut texts = vec![&mut finding.title, &mut finding.detail];
    texts.extend([&mut finding.unproven, &mut finding.well]);
    texts.extend(finding.nodes.iter_mut().chain(&mut finding.next_steps));
    for acceptance in finding.accepted.iter_mut().chain(&mut finding.expired) {
        texts.extend(acceptance.until.iter_mut().chain([&mut acceptance.reason]));
    }
    texts.extend(finding.evidence.iter_mut().flat_map(of_quote));
    for measured in &mut finding.measurements {
        texts.extend([&mut measured.name, &mut measured.unit]);
    }
    for line in &mut finding.series {
        texts.extend([&mut line.chart, &mut line.label, &mut line.unit]);
    }
    for rival in &mut finding.rivals {
        terms.push(&mut rival.rule);
        texts.extend([&mut rival.title, &mut rival.collect]);
        texts.extend(rival.supported_by.iter_mut().chain(&mut rival.opposed_by));
        texts.extend(rival.evidence.iter_mut().flat_map(of_quote));
    }
    visit_all(visitor, ids, terms, texts);
}

fn visit_all(
    visitor: &mut dyn FnMut(Role, &mut String),
    ids: Vec<&mut String>,
    terms: Vec<&mut String>,
    texts: Vec<&mut String>,
) {
    ids.into_iter().for_each(|id| visitor(Role::Id, id));
    terms.into_iter().for_each(|term| visitor(Role::Term, term));
    texts.into_iter().for_each(|text| visitor(Role::Text, text));
}

fn of_quote(quote: &mut Evidence) -> impl Iterator<Item = &mut String> {
    let own = [
        &mut quote.source,
        &mut quote.text,
        &mut quote.gist,
        &mut quote.focus,
        &mut quote.note,
    ];
    own.into_iter()
        .chain(&mut quote.before)
        .chain(&mut quote.after)
}
