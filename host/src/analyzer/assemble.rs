//! Puts the stages' results together as a report.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Shared;
use crate::layout::Manifest;
use crate::order::Sources;
use crate::parse::Format;
use crate::plugin::Run;
use crate::report::{self, Period, Problem, ProblemKind, Report, Unread};
use crate::scan::{Harvest, Scanned};
use crate::time::{Micros, shown};
use crate::{Error, chain, sanitize};

const NAMED_IN_ERROR: usize = 3;

/// Refuses input without a line of text, of which "no problems found" would be a lie.
pub(super) fn require_text(sources: &[Scanned], harvest: &Harvest) -> Result<(), Error> {
    if sources
        .iter()
        .any(|source| source.lines > 0 && source.format != Format::Empty)
    {
        return Ok(());
    }
    let problems = harvest.problems.iter().map(ToString::to_string);
    let unread = harvest
        .unread
        .iter()
        .map(|unread| format!("{}: {}", unread.path, unread.reason));
    let empty = sources
        .iter()
        .map(|source| format!("{} is empty", source.path));
    let mut causes: Vec<Vec<String>> = vec![problems.collect(), unread.collect(), empty.collect()];
    causes.iter_mut().for_each(|group| group.sort());
    let mut causes = causes.concat();
    if let more @ 1.. = causes.len().saturating_sub(NAMED_IN_ERROR) {
        causes.truncate(NAMED_IN_ERROR);
        causes.push(format!("and {more} more"));
    }
    let causes = if causes.is_empty() {
        "the input holds no files".into()
    } else {
        sanitize(&causes.join("; "))
    };
    let may_pass = harvest
        .problems
        .iter()
        .any(|problem| problem.kind == ProblemKind::System);
    Err(if may_pass {
        Error::System(format!("nothing to analyze: {causes}"))
    } else {
        Error::NothingReadable(causes)
    })
}

pub(super) fn require_window(sources: &Sources) -> Result<(), Error> {
    if sources.is_outside_window {
        return Err(Error::NothingReadable(
            "none of the evidence lies between --since and --until".into(),
        ));
    }
    Ok(())
}

pub(super) fn outside_window(outside: u64, total: u64) -> Option<String> {
    (outside > 0)
        .then(|| format!("{outside} of {total} selected events lie outside --since and --until, and were left out."))
}

/// Concludes every plugin, for evidence that covers `span`. That fails if it comes from several clusters.
pub(super) fn report(
    shared: &Shared,
    run: &mut Run,
    sources: &Sources,
    harvest: &Harvest,
    span: Option<(Micros, Micros)>,
) -> Result<Report, Error> {
    let mut results = run.conclude(span.map(|(_, last)| last), &sources.list);
    if let Some(refusal) = chain::several_clusters(&results.conclusions.survey.marks) {
        return Err(Error::SeveralClusters(refusal));
    }
    shared.baseline.hide_in(&mut results.conclusions);
    let (plugins, mut problems) = run.outcomes();
    problems.append(&mut results.problems);
    problems.extend(harvest.problems.iter().cloned());
    problems.extend(harvest.missing_pages());
    let problems = tidy_problems(problems);
    let mut unread: Vec<Unread> = harvest
        .unread
        .iter()
        .map(|each| Unread {
            path: sanitize(&each.path),
            reason: sanitize(&each.reason),
        })
        .collect();
    unread.sort_by(|a, b| a.path.cmp(&b.path));
    let files = sources
        .list
        .par_iter()
        .with_min_len(256)
        .filter(|source| source.part == 0)
        .map(|source| report::Source {
            path: sanitize(&source.path),
            format: source.format.as_str().into(),
            lines: source.lines,
            bytes: source.bytes,
            node: source.identity.node.as_deref().map(sanitize),
            layout: source.identity.layout.as_deref().map(sanitize),
        });
    let mut report = Report {
        schema: report::SCHEMA,
        version: env!("CARGO_PKG_VERSION").into(),
        complete: problems.is_empty(),
        period: span.and_then(|(first, last)| {
            Some(Period {
                first: shown(first)?,
                last: shown(last)?,
            })
        }),
        sources: files.collect(),
        unread,
        assumptions: sources
            .assumptions
            .iter()
            .chain(harvest.assumed())
            .chain(&shared.baseline.remarks)
            .map(|text| sanitize(text))
            .collect(),
        skipped: shared.catalog.skipped(),
        plugins,
        problems,
        ..chain::join(results.conclusions, &shared.rules, shared.accepts())
    };
    if report.cluster.nodes.is_empty() {
        let nodes = report.sources.iter().filter_map(|file| file.node.clone());
        report.cluster.nodes.extend(BTreeSet::from_iter(nodes));
    }
    for manifest in harvest.manifests.values() {
        add_collectors_account(&mut report, manifest);
    }
    Ok(report)
}

/// What was not collected comes before the rules that lacked it. What objects say of the cluster stands.
fn add_collectors_account(report: &mut Report, manifest: &Manifest) {
    report.not_checked.splice(..0, manifest.not_checked());
    let cluster = &mut report.cluster;
    for (known, stated) in [
        (&mut cluster.name, &manifest.context),
        (&mut cluster.version, &manifest.version),
    ] {
        *known = known.take().or(stated.as_deref().map(sanitize));
    }
}

pub(super) fn tidy_problems(problems: Vec<Problem>) -> Vec<Problem> {
    let masked = |problem: Problem| Problem {
        source: problem.source.as_deref().map(sanitize),
        message: sanitize(&problem.message),
        ..problem
    };
    let mut problems: Vec<Problem> = problems.into_iter().map(masked).collect();
    problems.sort();
    problems.dedup();
    problems
}
