//! Scales that place times and values in percent, so that pictures stretch and their text does not.

use serde::Serialize;

use crate::render::words;
use crate::report::Time;

const MOST_TICKS: i64 = 6;
const DAY: i64 = 86_400;
/// Seconds between ticks.
const STEPS: [i64; 18] = [
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600, 43_200, DAY,
];
const MICROS: i64 = 1_000_000;

#[derive(Serialize)]
pub(super) struct Tick {
    at: f64,
    label: String,
}

fn percent(fraction: f64) -> f64 {
    if fraction.is_nan() {
        0.0
    } else {
        (fraction.clamp(0.0, 1.0) * 10_000.0).round() / 100.0
    }
}

pub(super) struct TimeAxis {
    first: i64,
    last: i64,
}

impl TimeAxis {
    /// Covers all of `times`, with a margin. `None` if there are none.
    pub(super) fn covering(times: impl IntoIterator<Item = Time>) -> Option<Self> {
        let bounds = times.into_iter().map(|time| (time.micros(), time.micros()));
        let (first, last) = bounds.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))?;
        let margin = ((last - first) / 50).max(MICROS / 2);
        Some(Self {
            first: first - margin,
            last: last + margin,
        })
    }

    /// From the left.
    pub(super) fn place(&self, time: Time) -> f64 {
        percent((time.micros() - self.first) as f64 / (self.last - self.first) as f64)
    }

    pub(super) fn ticks(&self) -> Vec<Tick> {
        let seconds = (self.last - self.first) / MICROS;
        let least = seconds / MOST_TICKS + 1;
        let step = STEPS
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or((least / DAY + 1) * DAY);
        let format = match step {
            ..60 => "%H:%M:%S",
            _ if seconds < DAY => "%H:%M",
            60..DAY => "%b %d %H:%M",
            _ => "%Y-%m-%d",
        };
        let step = step * MICROS;
        let times = (self.first.div_euclid(step) + 1..=self.last.div_euclid(step))
            .filter_map(|multiple| Time::from_micros(multiple * step));
        let ticks = times.map(|time| Tick {
            at: self.place(time),
            label: time.0.strftime(format).to_string(),
        });
        // A label at the very edge would stick out.
        ticks
            .filter(|tick| (4.0..=96.0).contains(&tick.at))
            .collect()
    }
}

pub(super) struct ValueAxis<'a> {
    low: f64,
    high: f64,
    unit: &'a str,
    logarithmic: bool,
    step: f64,
}

impl<'a> ValueAxis<'a> {
    /// Starts at zero. Latencies that span orders of magnitude are drawn logarithmically, or their threshold would lie
    /// on the baseline.
    pub(super) fn covering(values: &[f64], unit: &'a str) -> Self {
        let least = values.iter().copied().fold(0.0, f64::min);
        let most = values.iter().copied().fold(0.0, f64::max);
        let least_positive = values
            .iter()
            .copied()
            .filter(|&value| value > 0.0)
            .fold(f64::INFINITY, f64::min);
        if unit == "seconds" && least >= 0.0 && most <= 100.0 && most > least_positive * 50.0 {
            let high = most.log10().ceil();
            // A p99 of 0.99 ms does not deserve a decade of its own.
            let low = (least_positive * 1.05).log10().floor().max(high - 6.0);
            return Self {
                low,
                high,
                unit,
                logarithmic: true,
                step: 1.0,
            };
        }
        let (factor, _) = words::scale(most.max(-least), unit);
        let range = if most > least {
            (most - least) / factor
        } else {
            1.0
        };
        let power = 10_f64.powf((range / 4.0).log10().floor());
        let multiple = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|multiple| multiple * power * 4.0 >= range)
            .unwrap_or(10.0);
        let whole_numbers = factor == 1.0 && values.iter().all(|value| value.fract() == 0.0);
        let step = (multiple * power * factor).max(if whole_numbers { 1.0 } else { 0.0 });
        let low = (least / step).floor() * step;
        Self {
            low,
            high: ((most / step).ceil() * step).max(low + step),
            unit,
            logarithmic: false,
            step,
        }
    }

    pub(super) fn is_logarithmic(&self) -> bool {
        self.logarithmic
    }

    /// From the top.
    pub(super) fn place(&self, value: f64) -> f64 {
        let position = if self.logarithmic {
            value.log10()
        } else {
            value
        };
        percent((self.high - position) / (self.high - self.low))
    }

    pub(super) fn ticks(&self) -> Vec<Tick> {
        let positions = (0..=MOST_TICKS).map(|index| self.low + index as f64 * self.step);
        let values = positions
            .take_while(|&position| position < self.high + self.step / 2.0)
            .map(|position| {
                if self.logarithmic {
                    10_f64.powf(position)
                } else {
                    position
                }
            });
        // A unit that is only a word is in the chart's title, and would not fit beside the axis.
        let unit = if matches!(self.unit, "seconds" | "bytes" | "ratio") {
            self.unit
        } else {
            ""
        };
        values
            .map(|value| Tick {
                at: self.place(value),
                label: words::quantity(value, unit),
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: Vec<Tick>) -> Vec<String> {
        ticks.into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn value_ticks_are_round() {
        let ticks = |values: &[f64], unit| labels(ValueAxis::covering(values, unit).ticks());
        assert_eq!(
            ticks(&[0.01, 0.064], "seconds"),
            ["0 s", "20 ms", "40 ms", "60 ms", "80 ms"]
        );
        assert_eq!(
            ticks(&[0.002, 0.01, 4.1], "seconds"),
            ["1 ms", "10 ms", "100 ms", "1 s", "10 s"]
        );
        assert_eq!(ticks(&[0.0, 2.0], "changes"), ["0", "1", "2"]);
        assert_eq!(ticks(&[0.0], "changes"), ["0", "1"]);
    }

    #[test]
    fn time_ticks_are_round() {
        let times = [95, 395].map(|second| Time::from_micros(second * MICROS).unwrap());
        assert_eq!(
            labels(TimeAxis::covering(times).unwrap().ticks()),
            ["00:02", "00:03", "00:04", "00:05", "00:06"]
        );
    }
}
