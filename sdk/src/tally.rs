//! The repeats of one fault, in bounded memory.

use std::time::Duration;

use crate::{Proof, State, Time};

/// Repeats no further apart than this are one period of the fault.
const PERIOD_GAP: Duration = Duration::from_secs(10);
/// Past this many periods, the two closest are joined.
const MAX_PERIODS: usize = 32;
const EARLY_PROOFS: usize = 2;
const SILENCE_FLOOR: Duration = Duration::from_secs(5 * 60);
const SILENT_INTERVALS: u32 = 3;

/// A stretch of time in which a fault showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// Its first moment.
    pub first: Time,
    /// Its last moment.
    pub last: Time,
}

/// Counts a fault's repeats, and remembers when they came and the first few and the last of them.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    count: u64,
    early: Vec<Proof>,
    latest: Option<Proof>,
    periods: Vec<Period>,
    /// How many periods there were before any were joined to save memory.
    bursts: u32,
}

impl Tally {
    /// Counts one repeat.
    pub fn add(&mut self, proof: Proof) {
        self.add_many(proof, 1);
    }

    /// Counts an event that stands for several repeats.
    pub fn add_many(&mut self, proof: Proof, repeats: u64) {
        self.count = self.count.saturating_add(repeats);
        if let Some(time) = proof.time() {
            self.cover(Period {
                first: time,
                last: time,
            });
        }
        if self.early.len() < EARLY_PROOFS {
            self.early.push(proof);
        } else {
            self.latest = Some(proof);
        }
    }

    /// Adds another tally's repeats to this one's.
    pub fn merge(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        for period in &other.periods {
            self.cover(*period);
        }
        self.bursts = self.bursts.max(other.bursts);
        let mut proofs: Vec<Proof> = self.proofs().chain(other.proofs()).cloned().collect();
        // Insertion keeps the standard sort, which is large, out of plugins that have no other use for it.
        for unsorted in 1..proofs.len() {
            let place = proofs[..unsorted]
                .partition_point(|proof| proof.event() <= proofs[unsorted].event());
            (place..unsorted).for_each(|at| proofs.swap(at, unsorted));
        }
        self.latest = if proofs.len() > EARLY_PROOFS {
            proofs.pop()
        } else {
            None
        };
        proofs.truncate(EARLY_PROOFS);
        self.early = proofs;
    }

    fn cover(&mut self, mut new: Period) {
        if let Some(last) = self.periods.last_mut()
            && last.first <= new.first
            && new.first <= last.last + PERIOD_GAP
        {
            last.last = last.last.max(new.last);
            return;
        }
        let from = self
            .periods
            .partition_point(|old| old.last + PERIOD_GAP < new.first);
        let to = self
            .periods
            .partition_point(|old| old.first <= new.last + PERIOD_GAP);
        self.bursts = self.bursts.saturating_add(u32::from(from == to));
        for old in self.periods.drain(from..to) {
            new = Period {
                first: new.first.min(old.first),
                last: new.last.max(old.last),
            };
        }
        self.periods.insert(from, new);
        if self.periods.len() > MAX_PERIODS {
            let gap_before = |at: &usize| self.periods[*at].first.since(self.periods[at - 1].last);
            let closest = (1..self.periods.len()).min_by_key(gap_before).unwrap_or(1);
            self.periods[closest - 1].last = self.periods.remove(closest).last;
        }
    }

    /// How many repeats there were.
    #[must_use]
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether there were none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.early.is_empty()
    }

    /// The time of the first dated repeat.
    #[must_use]
    pub fn first(&self) -> Option<Time> {
        self.periods.first().map(|period| period.first)
    }

    /// The time of the last dated repeat.
    #[must_use]
    pub fn last(&self) -> Option<Time> {
        self.periods.last().map(|period| period.last)
    }

    /// When the repeats came, in order. Repeats up to ten seconds apart share a period.
    #[must_use]
    pub fn periods(&self) -> &[Period] {
        &self.periods
    }

    /// The first two repeats and the last.
    pub fn proofs(&self) -> impl DoubleEndedIterator<Item = &Proof> {
        self.early.iter().chain(&self.latest)
    }

    /// The last moment at which another repeat would have been seen, by any program that showed the latest ones.
    #[must_use]
    pub fn heard_until(&self) -> Option<Time> {
        let latest = self.periods.last()?;
        self.proofs()
            .filter(|proof| proof.time() >= Some(latest.first))
            .chain(self.proofs().next_back())
            .filter_map(Proof::heard_until)
            .max()
    }

    /// Recovered if the program that showed it went on, up to `end` at most, and did not repeat it for five minutes
    /// and for three of its own repeat intervals. A log that simply ends leaves it ongoing.
    ///
    /// Only for faults that repeat while they last: silence does not mend a fatal exit.
    #[must_use]
    pub fn state(&self, end: Option<Time>) -> State {
        self.state_after(end, SILENCE_FLOOR)
    }

    /// As [`state`](Self::state), with another floor than five minutes.
    #[must_use]
    pub fn state_after(&self, end: Option<Time>, floor: Duration) -> State {
        let end = end.min(self.heard_until());
        let (Some(end), Some(first), Some(latest)) =
            (end, self.periods.first(), self.periods.last())
        else {
            return State::Ongoing;
        };
        let interval = latest
            .first
            .since(first.first)
            .checked_div(self.bursts.saturating_sub(1))
            .unwrap_or_default();
        if end.since(latest.last) > floor.max(interval.saturating_mul(SILENT_INTERVALS)) {
            State::Recovered
        } else {
            State::Ongoing
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proof::set_heard_until;

    fn at(seconds: u64) -> Option<Time> {
        Some(Time::from_micros(0) + Duration::from_secs(seconds))
    }

    fn tally(seconds: impl IntoIterator<Item = u64>) -> Tally {
        let mut tally = Tally::default();
        seconds
            .into_iter()
            .for_each(|second| tally.add(Proof::new(second, at(second))));
        tally
    }

    #[test]
    fn silence_counts_only_while_the_writer_goes_on() {
        let burst = tally([0, 1, 2]);
        for (heard, state) in [
            (None, State::Ongoing),
            (at(2), State::Ongoing),
            (at(303), State::Recovered),
        ] {
            set_heard_until(Vec::from_iter(heard.map(|time| (2, time))));
            assert_eq!(burst.state(at(100_000)), state);
        }
    }

    #[test]
    fn the_writer_of_an_earlier_burst_does_not_end_the_latest() {
        set_heard_until(vec![(0, at(100_000).unwrap()), (50, at(50).unwrap())]);
        assert_eq!(tally([0, 50]).state(at(100_000)), State::Ongoing);
    }

    #[test]
    fn silence_must_pass_both_the_floor_and_the_faults_own_interval() {
        let long_after = at(100_000).unwrap();
        set_heard_until(vec![(2, long_after), (7200, long_after)]);
        let burst = tally([0, 1, 2]);
        assert_eq!(
            [300, 303].map(|end| burst.state(at(end))),
            [State::Ongoing, State::Recovered]
        );
        let hourly = tally([0, 3600, 7200]);
        assert_eq!(
            [17_000, 18_001].map(|end| hourly.state(at(end))),
            [State::Ongoing, State::Recovered]
        );
    }

    #[test]
    fn an_undated_fault_never_recovers_by_silence() {
        let mut undated = Tally::default();
        undated.add(Proof::new(1, None));
        assert_eq!(undated.state(at(1_000_000)), State::Ongoing);
    }

    #[test]
    fn memory_is_bounded_and_the_longest_gap_survives() {
        let long = tally((0..1000).map(|n| n * 60).chain([1_000_000]));
        assert_eq!(
            (long.count(), long.periods().len(), long.proofs().count()),
            (1001, MAX_PERIODS, 3)
        );
        assert_eq!(
            long.periods().last().map(|period| period.first),
            at(1_000_000)
        );
    }

    #[test]
    fn merging_gives_what_counting_together_would() {
        let mut merged = tally([5, 100, 200]);
        merged.merge(&tally([0, 105, 300]));
        let together = tally([0, 5, 100, 105, 200, 300]);
        assert_eq!(
            (merged.count(), merged.periods()),
            (together.count(), together.periods())
        );
        assert_eq!(
            merged.proofs().map(Proof::event).collect::<Vec<_>>(),
            [0, 5, 300]
        );
    }
}
