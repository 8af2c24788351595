//! Line charts of a finding's series.

use serde::Serialize;

use super::Capped;
use super::axis::{Tick, TimeAxis, ValueAxis};
use crate::render::words;
use crate::report::{Series, Time};

/// As many as the style sheet has colours for.
const MOST_LINES: usize = 6;
/// A longer line is thinned: the chart has no pixels for more.
const MOST_POINTS: usize = 300;
/// Up to here, each point gets a dot.
const MOST_DOTS: usize = 24;

#[derive(Serialize)]
pub(super) struct Chart<'a> {
    title: &'a str,
    logarithmic: bool,
    times: Vec<Tick>,
    values: Vec<Tick>,
    threshold: Option<Threshold>,
    lines: Capped<Line<'a>>,
}

#[derive(Serialize)]
struct Threshold {
    at: f64,
    label: String,
}

#[derive(Serialize)]
struct Line<'a> {
    label: &'a str,
    peak: String,
    points: String,
    /// Each point's time and value, in the same order.
    readings: Vec<String>,
    dots: Vec<(f64, f64)>,
}

pub(super) fn charts(series: &[Series], limit: usize) -> Capped<Chart<'_>> {
    let mut groups: Vec<Vec<&Series>> = Vec::new();
    for line in series
        .iter()
        .filter(|line| finite_points(line).next().is_some())
    {
        match groups
            .iter_mut()
            .find(|group| group[0].chart == line.chart && group[0].unit == line.unit)
        {
            Some(group) => group.push(line),
            None => groups.push(vec![line]),
        }
    }
    let charts = groups
        .into_iter()
        .filter_map(|lines| chart(lines, limit.min(MOST_LINES)));
    Capped::new(charts, limit, |chart| chart)
}

fn chart(mut lines: Vec<&Series>, limit: usize) -> Option<Chart<'_>> {
    if lines.len() > limit {
        lines.sort_by(|left, right| peak(right).total_cmp(&peak(left)));
    }
    let Series {
        chart: title, unit, ..
    } = lines.first()?;
    let threshold = lines
        .iter()
        .find_map(|line| line.threshold.filter(|limit| limit.is_finite()));
    let points = || {
        lines
            .iter()
            .take(limit)
            .flat_map(|line| finite_points(line))
    };
    let time_axis = TimeAxis::covering(points().map(|(time, _)| time))?;
    let value_axis = ValueAxis::covering(
        &Vec::from_iter(points().map(|(_, value)| value).chain(threshold)),
        unit,
    );

    let lines = Capped::new(lines.iter().copied(), limit, |line| {
        let place = |(time, value)| (time_axis.place(time), value_axis.place(value));
        let reading = |&(time, value): &(Time, f64)| {
            format!(
                "{} at {}",
                words::quantity(value, unit),
                words::period(time, time)
            )
        };
        let points = thinned(finite_points(line).collect());
        let placed = Vec::from_iter(points.iter().copied().map(place));
        Line {
            label: &line.label,
            peak: words::quantity(peak(line), unit),
            points: Vec::from_iter(placed.iter().map(|(x, y)| format!("{x},{y}"))).join(" "),
            readings: points.iter().map(reading).collect(),
            dots: if placed.len() <= MOST_DOTS {
                placed
            } else {
                Vec::new()
            },
        }
    });
    Some(Chart {
        title,
        logarithmic: value_axis.is_logarithmic(),
        times: time_axis.ticks(),
        values: value_axis.ticks(),
        threshold: threshold.map(|limit| Threshold {
            at: value_axis.place(limit),
            label: words::quantity(limit, unit),
        }),
        lines,
    })
}

fn finite_points(line: &Series) -> impl Iterator<Item = (Time, f64)> {
    line.points
        .iter()
        .copied()
        .filter(|(_, value)| value.is_finite())
}

fn peak(line: &Series) -> f64 {
    finite_points(line)
        .map(|(_, value)| value)
        .fold(f64::MIN, f64::max)
}

/// Keeps the lowest and the highest point of each stretch, so that no spike is lost.
fn thinned(points: Vec<(Time, f64)>) -> Vec<(Time, f64)> {
    if points.len() <= MOST_POINTS {
        return points;
    }
    let extremes = |stretch: &[(Time, f64)]| {
        let by_value = |left: &&(Time, f64), right: &&(Time, f64)| left.1.total_cmp(&right.1);
        let mut pair = [
            stretch.iter().min_by(by_value).copied(),
            stretch.iter().max_by(by_value).copied(),
        ];
        pair.sort_by_key(|point| point.map(|(time, _)| time));
        pair
    };
    points
        .chunks(points.len().div_ceil(MOST_POINTS / 2))
        .flat_map(extremes)
        .flatten()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_a_single_spike() {
        let point = |second: i64| {
            (
                Time::from_micros(second * 1_000_000).unwrap(),
                if second == 4_321 { 9.0 } else { 1.0 },
            )
        };
        let kept = thinned((0..10_000).map(point).collect());
        assert!(kept.len() <= MOST_POINTS);
        assert!(kept.contains(&point(4_321)));
        assert!(kept.is_sorted_by_key(|(time, _)| *time));
    }
}
