//! When each fault showed, in a lane for each node.

use std::collections::BTreeMap;

use serde::Serialize;

use super::axis::{Tick, TimeAxis};
use super::nodes::Nodes;
use super::view::Reference;
use crate::render::words;
use crate::report::{Finding, Period, Report, State, Time};

/// The narrowest bar, in percent. Closer periods are drawn as one.
const THINNEST: f64 = 0.6;
/// A finding of more nodes is drawn once, or it would crowd out all others.
const MOST_LANES_OF_A_FINDING: usize = 8;

#[derive(Serialize)]
pub(super) struct Timeline<'a> {
    period: String,
    ticks: Vec<Tick>,
    lanes: Vec<Lane<'a>>,
    undated: usize,
}

#[derive(Serialize)]
struct Lane<'a> {
    owner: Owner<'a>,
    rows: Vec<Row<'a>>,
}

/// Whose a lane is, in the order of the lanes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "kind", content = "name", rename_all = "lowercase")]
enum Owner<'a> {
    Node(&'a str),
    Many,
    Cluster,
}

#[derive(Serialize)]
struct Row<'a> {
    finding: Reference<'a>,
    when: String,
    bars: Vec<Bar>,
    /// From an ongoing fault's last sign to the end of the evidence.
    tail: Option<Bar>,
    /// Whether its bars are those of several nodes together.
    is_shared: bool,
    /// When a shared one is known to have shown on this lane's node.
    own: Vec<Bar>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Bar {
    from: f64,
    width: f64,
}

impl Bar {
    fn new(from: f64, to: f64) -> Self {
        Self {
            from,
            width: ((to - from).max(THINNEST) * 100.0).round() / 100.0,
        }
    }
}

/// Rows keep the order of `findings`, as causes are often logged after their effects. `None` if none is dated.
pub(super) fn timeline<'a>(
    report: &Report,
    findings: &[&'a Finding],
    nodes: &Nodes<'a>,
) -> Option<Timeline<'a>> {
    let mut dated = Vec::from_iter(findings.iter().map(|&finding| (finding, periods(finding))));
    dated.retain(|(_, periods)| !periods.is_empty());
    let began = dated.iter().map(|(_, periods)| periods[0].first).min()?;
    let ends = dated
        .iter()
        .flat_map(|(_, periods)| periods)
        .map(|period| period.last);
    let last = ends
        .chain(report.period.map(|period| period.last))
        .fold(began, Ord::max);
    // The calm before the first fault is shown only if it leaves the faults half of the picture.
    let calm = report
        .period
        .map_or(began, |period| period.first.min(began));
    let first = if began.micros() - calm.micros() <= last.micros() - began.micros() {
        calm
    } else {
        began
    };
    let axis = TimeAxis::covering([first, last])?;

    let mut lanes = BTreeMap::<_, Vec<Row<'_>>>::new();
    for (finding, periods) in &dated {
        let whole = bars(&axis, periods);
        let silent_from = whole
            .last()
            .map(|bar| bar.from + bar.width)
            .filter(|&from| from < axis.place(last));
        let tail = silent_from
            .filter(|_| finding.state == State::Ongoing)
            .map(|from| Bar::new(from, axis.place(last)));
        let owners = owners(finding, nodes);
        for &owner in &owners {
            let sharer = match owner {
                Owner::Node(node) if owners.len() > 1 && nodes.subject(finding) != Some(node) => {
                    Some(node)
                }
                _ => None,
            };
            let own = sharer.map(|node| own_periods(finding, node, nodes, periods));
            lanes.entry(owner).or_default().push(Row {
                finding: Reference::new(finding),
                when: words::occurrence(finding),
                bars: whole.clone(),
                tail,
                is_shared: sharer.is_some(),
                own: bars(&axis, &own.unwrap_or_default()),
            });
        }
    }
    Some(Timeline {
        period: words::period(first, last),
        ticks: axis.ticks(),
        lanes: lanes
            .into_iter()
            .map(|(owner, rows)| Lane { owner, rows })
            .collect(),
        undated: findings.len() - dated.len(),
    })
}

fn owners<'a>(finding: &'a Finding, nodes: &Nodes<'a>) -> Vec<Owner<'a>> {
    let nodes = nodes.of(finding);
    match nodes.len() {
        0 => vec![Owner::Cluster],
        1..=MOST_LANES_OF_A_FINDING => nodes.into_iter().map(Owner::Node).collect(),
        _ => vec![Owner::Many],
    }
}

/// A quote from outside the finding's `periods` shows something else, such as its recovery.
fn own_periods(
    finding: &Finding,
    node: &str,
    nodes: &Nodes<'_>,
    periods: &[Period],
) -> Vec<Period> {
    let is_within = |time: &Time| periods.iter().any(|it| (it.first..=it.last).contains(time));
    let moments = nodes.moments(finding, node).into_iter().filter(is_within);
    moments
        .map(|at| Period {
            first: at,
            last: at,
        })
        .collect()
}

/// In order of time.
fn periods(finding: &Finding) -> Vec<Period> {
    let mut periods = finding.periods.clone();
    if periods.is_empty() {
        periods.extend(finding.first_seen.map(|first| Period {
            first,
            last: finding.last_seen.unwrap_or(first),
        }));
    }
    periods.sort_by_key(|period| period.first);
    periods
}

fn bars(axis: &TimeAxis, periods: &[Period]) -> Vec<Bar> {
    let mut bars: Vec<Bar> = Vec::new();
    for period in periods {
        let (from, to) = (axis.place(period.first), axis.place(period.last));
        match bars.last_mut() {
            Some(bar) if from <= bar.from + bar.width => {
                *bar = Bar::new(bar.from, to.max(bar.from + bar.width))
            }
            _ => bars.push(Bar::new(from, to)),
        }
    }
    bars
}
