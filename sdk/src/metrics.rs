//! Counters and histograms, read as Prometheus reads them.

/// Follows one counter series across the restarts of its process.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counter {
    latest: Option<f64>,
    increase: f64,
}

impl Counter {
    /// Takes the next value and returns its increase over the one before; zero for the first.
    /// A value that fell means a restart from zero.
    pub fn observe(&mut self, value: f64) -> f64 {
        if value.is_nan() {
            return 0.0;
        }
        let step = match self.latest.replace(value) {
            None => 0.0,
            Some(previous) if value < previous => value,
            Some(previous) => value - previous,
        };
        self.increase += step;
        step
    }

    /// The increase since the first value.
    #[must_use]
    pub fn increase(&self) -> f64 {
        self.increase
    }

    /// The last value.
    #[must_use]
    pub fn latest(&self) -> Option<f64> {
        self.latest
    }
}

/// The cumulative buckets of a classic histogram at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Histogram {
    /// Upper bounds with their cumulative counts, ascending.
    buckets: Vec<(f64, f64)>,
}

impl Histogram {
    /// Sets a bucket from a `_bucket` sample's `le` label and value. False if either is not a number.
    pub fn set(&mut self, le: &str, count: f64) -> bool {
        let Some(bound) = le
            .parse::<f64>()
            .ok()
            .filter(|bound| !bound.is_nan() && !count.is_nan())
        else {
            return false;
        };
        let at = self.buckets.partition_point(|(known, _)| *known < bound);
        match self.buckets.get_mut(at) {
            Some(bucket) if bucket.0 == bound => bucket.1 = count,
            _ => self.buckets.insert(at, (bound, count)),
        }
        true
    }

    /// Upper bounds with their cumulative counts, ascending. A count that falls is raised to the one before.
    pub fn buckets(&self) -> impl Iterator<Item = (f64, f64)> {
        self.buckets.iter().scan(0.0_f64, |most, (bound, count)| {
            *most = most.max(*count);
            Some((*bound, *most))
        })
    }

    /// How many observations it holds.
    #[must_use]
    pub fn count(&self) -> f64 {
        self.buckets().last().map_or(0.0, |(_, count)| count)
    }

    /// How many observations certainly exceed `limit`: those in buckets that begin at or above it.
    #[must_use]
    pub fn count_above(&self, limit: f64) -> f64 {
        self.buckets()
            .find(|(bound, _)| *bound >= limit)
            .map_or(0.0, |(_, count)| self.count() - count)
    }

    /// The observations made since an earlier scrape; all of them if the process restarted in between.
    #[must_use]
    pub fn since(&self, earlier: &Self) -> Self {
        let before = |bound: f64| {
            earlier
                .buckets
                .iter()
                .find(|(known, _)| *known == bound)
                .map_or(0.0, |old| old.1)
        };
        let buckets: Vec<_> = self
            .buckets
            .iter()
            .map(|(bound, count)| (*bound, count - before(*bound)))
            .collect();
        if buckets.iter().any(|(_, count)| *count < 0.0) {
            self.clone()
        } else {
            Self { buckets }
        }
    }

    /// Adds another histogram with the same bounds, or becomes it if this one is empty.
    pub fn add(&mut self, other: &Self) {
        for (bound, count) in &other.buckets {
            let at = self.buckets.partition_point(|(known, _)| known < bound);
            match self.buckets.get_mut(at) {
                Some(bucket) if bucket.0 == *bound => bucket.1 += count,
                _ => self.buckets.insert(at, (*bound, *count)),
            }
        }
    }

    /// What `histogram_quantile` gives, or `None` where that is NaN.
    #[must_use]
    pub fn quantile(&self, q: f64) -> Option<f64> {
        self.locate(q).map(|(_, estimate)| estimate)
    }

    /// The lower bound of the quantile's bucket: the least that the true value can be.
    #[must_use]
    pub fn quantile_floor(&self, q: f64) -> Option<f64> {
        self.locate(q).map(|(floor, _)| floor)
    }

    fn locate(&self, q: f64) -> Option<(f64, f64)> {
        if !q.is_nan() && !(0.0..=1.0).contains(&q) {
            return Some((q * f64::INFINITY, q * f64::INFINITY));
        }
        if self.buckets.len() < 2 || self.buckets.last()?.0 != f64::INFINITY || self.count() == 0.0
        {
            return None;
        }
        let rank = q * self.count();
        let (mut lower, mut below) = (0.0, 0.0);
        for (at, (upper, count)) in self.buckets().enumerate() {
            if upper == f64::INFINITY {
                return (!rank.is_nan()).then_some((lower, lower));
            }
            if count >= rank {
                let estimate = if at == 0 && upper <= 0.0 {
                    upper
                } else {
                    lower + (upper - lower) * ((rank - below) / (count - below))
                };
                return (!estimate.is_nan()).then_some((lower.min(estimate), estimate));
            }
            (lower, below) = (upper, count);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn histogram(buckets: &[(&str, f64)]) -> Histogram {
        let mut histogram = Histogram::default();
        buckets
            .iter()
            .for_each(|(le, count)| assert!(histogram.set(le, *count)));
        histogram
    }

    #[test]
    fn a_counter_adds_up_across_a_reset() {
        let mut counter = Counter::default();
        assert_eq!(
            [5.0, 7.0, f64::NAN, 1.0, 4.0].map(|value| counter.observe(value)),
            [0.0, 2.0, 0.0, 1.0, 3.0]
        );
        assert_eq!(counter.increase(), 6.0);
    }

    #[test]
    fn quantiles_interpolate_inside_the_bucket() {
        let fsync = histogram(&[("+Inf", 1000.0), ("0.016", 1000.0), ("8e-3", 980.0)]);
        assert_eq!(fsync.quantile(0.99), Some(0.012));
        assert_eq!(fsync.quantile_floor(0.99), Some(0.008));
        assert_eq!(fsync.quantile(0.49), Some(0.004));
        assert_eq!(
            (fsync.count_above(0.008), fsync.count_above(0.01)),
            (20.0, 0.0)
        );
    }

    #[test]
    fn quantiles_follow_prometheus_at_the_edges() {
        assert_eq!(
            histogram(&[("1", 1.0), ("+Inf", 10.0)]).quantile(0.9),
            Some(1.0)
        );
        assert_eq!(
            histogram(&[("-1", 5.0), ("+Inf", 5.0)]).quantile(0.5),
            Some(-1.0)
        );
        assert_eq!(
            histogram(&[("1", 4.0), ("2", 2.0), ("3", 8.0), ("+Inf", 8.0)]).quantile(0.75),
            Some(2.5)
        );
        assert_eq!(histogram(&[("1", 0.0), ("+Inf", 0.0)]).quantile(0.5), None);
        assert_eq!(histogram(&[("1", 1.0), ("2", 2.0)]).quantile(0.5), None);
        assert_eq!(histogram(&[("+Inf", 3.0)]).quantile(0.5), None);
        assert_eq!(
            histogram(&[("1", 1.0), ("+Inf", 1.0)]).quantile(1.5),
            Some(f64::INFINITY)
        );
    }

    #[test]
    fn a_window_is_the_difference_unless_the_process_restarted() {
        let earlier = histogram(&[("1", 10.0), ("+Inf", 10.0)]);
        let later = histogram(&[("1", 12.0), ("+Inf", 20.0)]);
        assert_eq!(
            later.since(&earlier),
            histogram(&[("1", 2.0), ("+Inf", 10.0)])
        );
        assert_eq!(earlier.since(&later), earlier);
    }
}
