//! Keeps today's fault apart from last week's.

use std::time::Duration;

use whydown_sdk::{Finding, Proof, Rule, State, Tally, Time};

/// One run of a fault: its repeats, and what the rule wants to know of them.
#[derive(Clone, Default)]
pub struct Episode<T> {
    pub tally: Tally,
    pub facts: T,
    /// Whether a later episode followed.
    pub is_past: bool,
}

impl<T> Episode<T> {
    /// A finding with the episode's count, periods and state, and no evidence yet. The latest episode keeps `key`,
    /// so its id does not change while a log is followed.
    #[must_use]
    pub fn finding(&self, rule: &Rule, key: &str, end: Option<Time>) -> Finding {
        let mut finding = Finding::new(rule).tally(&self.tally);
        finding.evidence.clear();
        if self.is_past {
            finding
                .key([key, " earlier"].concat())
                .state(State::Recovered)
        } else {
            finding.key(key).state(self.tally.state(end))
        }
    }
}

/// The latest episode of a fault, and all earlier ones that mattered as one. A fault that returns after
/// `GAP_MINUTES` of silence is a new episode.
#[derive(Clone, Default)]
pub struct Episodes<T, const GAP_MINUTES: u64 = 10> {
    earlier: Option<Episode<T>>,
    pub latest: Episode<T>,
}

impl<T: Default, const GAP_MINUTES: u64> Episodes<T, GAP_MINUTES> {
    /// The episode that a repeat at this time belongs to. If that is a new one, the old one joins the earlier ones if
    /// it `mattered`; they are described by the facts of the last of them.
    pub fn at(
        &mut self,
        time: Option<Time>,
        mattered: impl FnOnce(&Episode<T>) -> bool,
    ) -> &mut Episode<T> {
        let gap = Duration::from_secs(GAP_MINUTES * 60);
        if time
            .zip(self.latest.tally.last())
            .is_some_and(|(now, last)| now.since(last) > gap)
        {
            let mut ended = std::mem::take(&mut self.latest);
            ended.is_past = true;
            if mattered(&ended) {
                self.earlier
                    .iter()
                    .for_each(|earlier| ended.tally.merge(&earlier.tally));
                self.earlier = Some(ended);
            }
        }
        &mut self.latest
    }

    /// Counts a repeat of a fault whose every episode matters, and returns its episode's facts.
    pub fn add(&mut self, proof: Proof) -> &mut T {
        let episode = self.at(proof.time(), |_| true);
        episode.tally.add(proof);
        &mut episode.facts
    }

    /// The latest episode and then the earlier ones, if there are any.
    pub fn iter(&self) -> impl Iterator<Item = &Episode<T>> {
        std::iter::once(&self.latest)
            .chain(&self.earlier)
            .filter(|episode| !episode.tally.is_empty())
    }

    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.latest.tally.is_empty()
    }
}
