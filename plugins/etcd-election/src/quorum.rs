//! Whether the cluster has a leader, from each member's own view and from `etcd_server_has_leader`.

use std::time::Duration;

use whydown_etcd::{
    Episodes, MAX_MEMBERS, Maintenance, MemberId, RAFT_CLOCK_STEP, Signal, entry, is_within, span,
};
use whydown_sdk::prelude::*;

use crate::peers::{Peer, Peers};

/// Split votes and a returning member can leave a sound cluster leaderless for a few election timeouts.
const SLOW_ELECTION: Duration = Duration::from_secs(5);
/// A member that sees a leader has to have been heard from this recently to speak for it.
const WITNESS_AGE: Duration = Duration::from_secs(60);
/// Other members take this long to notice that the leader has gone.
const NOTICE: Duration = Duration::from_secs(3);

/// What is known of a time without quorum.
#[derive(Clone, Default)]
pub(crate) struct Loss {
    /// The member whose campaigns show it; `None` if only metrics do.
    pub(crate) member: Option<MemberId>,
    /// The other voters, and those of them that cannot be reached.
    pub(crate) asked: Vec<MemberId>,
    pub(crate) missing: Vec<MemberId>,
    /// Whether too few voters run for there to be a leader anywhere.
    pub(crate) is_certain: bool,
    /// Whether no other member's log was read.
    pub(crate) is_lone_view: bool,
    pub(crate) evidence: Vec<Proof>,
    pub(crate) mended: Option<Proof>,
    /// If metrics show it: the last scrape, past which their silence says nothing.
    pub(crate) last_scrape: Option<Time>,
}

/// One member's own view.
#[derive(Default)]
struct View {
    leader: Option<MemberId>,
    led_since: Option<Time>,
    leaderless_since: Option<Time>,
    /// Whether it became leaderless by starting, or during a planned change.
    is_expected: bool,
    /// Its campaigns since a majority last answered, or any member's leader changed.
    unanswered: Tally,
    /// Whether, in one of them, a majority that had been running was down.
    saw_majority_die: bool,
    /// Whether it has since waited a whole request timeout to join the cluster.
    failed_to_publish: bool,
    asked: Vec<MemberId>,
    /// Whether `asked` is still that of the campaign before.
    is_new_round: bool,
    request: Option<Proof>,
    /// A request of a campaign that began before the excerpt does.
    cut_campaign: Option<Proof>,
    last_line: Option<Time>,
    source: u32,
    horizon: Option<Time>,
}

impl View {
    fn majority(&self) -> usize {
        self.asked.len().div_ceil(2) + 1
    }

    fn lacks_majority(&self, absent: usize) -> bool {
        self.asked.len() + 1 - absent < self.majority()
    }

    fn forget_campaigns(&mut self) {
        (
            self.unanswered,
            self.saw_majority_die,
            self.failed_to_publish,
        ) = (Tally::default(), false, false);
        self.cut_campaign = None;
    }

    fn lose_leader(&mut self, now: Option<Time>, is_expected: bool) {
        if self.leader.take().is_some() || self.leaderless_since.is_none() {
            (self.leaderless_since, self.is_expected) = (now, is_expected);
        }
    }
}

#[derive(Default)]
pub(crate) struct Quorum {
    least_campaigns: u64,
    views: Vec<(MemberId, View)>,
    ended: Episodes<Loss>,
    /// The last line or sample that shows a leader.
    leader_proof: Option<Proof>,
    /// When a member last showed, in passing, that it hears a leader.
    leader_heard: Option<Time>,
    /// Failed attempts to join the cluster since a leader was last seen.
    pub(crate) stranded: Tally,
    /// Other signs of having no leader, since one was last seen.
    pub(crate) leaderless: Tally,
    /// When a gauge last showed a leader, and the samples since that show none.
    gauge_led: Option<Proof>,
    /// The reporters whose last sample showed a leader.
    gauge_witnesses: Vec<usize>,
    gauge_leaderless: Tally,
    /// The targets of those samples, and whether each has said so twice.
    gauge_reporters: Vec<(usize, bool)>,
}

impl Quorum {
    pub(crate) fn new(least_campaigns: u64) -> Self {
        Self {
            least_campaigns,
            ..Self::default()
        }
    }

    pub(crate) fn leader_proof(&self) -> Option<&Proof> {
        self.leader_proof.as_ref()
    }

    pub(crate) fn observe(
        &mut self,
        log: &Log<'_>,
        signal: &Signal<'_>,
        writer: Option<MemberId>,
        peers: &Peers,
        plans: &Maintenance,
    ) {
        match signal {
            Signal::LeaderHeard => return self.leader_heard = log.time(),
            Signal::Publish {
                accepted: false, ..
            } => self.stranded.add(log.cite()),
            Signal::Publish { .. } | Signal::Leader { .. } => {
                (self.stranded, self.leaderless) = Default::default()
            }
            Signal::Leaderless | Signal::SteppedDown { .. } if !plans.covers(log.time()) => {
                self.leaderless.add(log.cite())
            }
            _ => {}
        }
        let (Some(id), now) = (writer, log.time()) else {
            return;
        };
        match signal {
            Signal::Leader { .. } => {
                self.regain(log.cite(), peers);
                self.leader_proof = Some(log.cite());
            }
            Signal::LeaderLost { .. } => {
                // Until now this member spoke for a leader, so the others' campaigns showed nothing.
                self.views
                    .iter_mut()
                    .filter(|(other, _)| *other != id)
                    .for_each(|(_, it)| it.forget_campaigns());
                self.leader_proof = None;
            }
            _ => {}
        }
        let view = &mut entry(
            &mut self.views,
            |(known, _)| *known == id,
            || (id, View::default()),
        )
        .1;
        (view.last_line, view.source, view.horizon) = (now, log.source().id, log.source().last);
        match *signal {
            Signal::Leader { leader, .. } => {
                (view.leader, view.led_since, view.leaderless_since) = (Some(leader), now, None)
            }
            Signal::LeaderLost { .. } | Signal::SteppedDown { .. } => {
                view.lose_leader(now, plans.covers(now))
            }
            Signal::Start { .. } | Signal::Identified { .. }
                if !is_within(view.led_since, now, RAFT_CLOCK_STEP) =>
            {
                view.lose_leader(now, self.leader_proof.is_none())
            }
            Signal::Publish { accepted, .. } => view.failed_to_publish = !accepted,
            Signal::Campaign { .. } => {
                view.lose_leader(now, plans.covers(now));
                view.cut_campaign
                    .take()
                    .into_iter()
                    .chain([log.cite()])
                    .for_each(|it| view.unanswered.add(it));
                view.is_new_round = true;
                if !view.saw_majority_die {
                    let dead = view
                        .asked
                        .iter()
                        .filter(|id| peers.get(**id).is_some_and(Peer::has_died));
                    view.saw_majority_die = view.lacks_majority(dead.count());
                }
            }
            Signal::VoteRequest { voter, .. } => {
                if std::mem::take(&mut view.is_new_round) {
                    view.asked.clear();
                } else if view.asked.is_empty() {
                    view.cut_campaign = Some(log.cite());
                }
                if !view.asked.contains(&voter) && view.asked.len() < MAX_MEMBERS {
                    view.asked.push(voter);
                }
                if view.unanswered.count() <= 1 {
                    view.request = Some(log.cite());
                }
            }
            // Even a majority that says no is a majority that can be reached.
            Signal::VoteCount { answers, .. } if answers >= view.majority().max(2) as u64 => {
                self.regain(log.cite(), peers);
            }
            _ => {}
        }
    }

    pub(crate) fn observe_gauge(&mut self, reporter: usize, sample: &Sample<'_>) {
        if sample.value() == 0.0 {
            self.gauge_leaderless.add(sample.cite());
            self.gauge_witnesses.retain(|witness| *witness != reporter);
            // Undated scrapes cannot show how long it lasts, so the last of each member stands alone.
            if sample.time().is_none() && self.gauge_witnesses.is_empty() {
                self.gauge_led = None;
            }
            let is_repeat = self
                .gauge_reporters
                .iter()
                .any(|(known, _)| *known == reporter);
            entry(
                &mut self.gauge_reporters,
                |(known, _)| *known == reporter,
                || (reporter, false),
            )
            .1 = is_repeat;
        } else if sample.value() >= 1.0 {
            let was_lasting = self.is_gauge_lasting();
            let (proof, leaderless) = (sample.cite(), std::mem::take(&mut self.gauge_leaderless));
            // A new cluster has no leader until its members have started; and logs, if there are any, know better.
            if was_lasting && self.gauge_led.is_some() && self.views.is_empty() {
                file(
                    &mut self.ended,
                    &leaderless,
                    Loss {
                        mended: Some(proof.clone()),
                        ..Loss::default()
                    },
                );
            }
            self.gauge_reporters.clear();
            entry(&mut self.gauge_witnesses, |it| *it == reporter, || reporter);
            (self.gauge_led, self.leader_proof) = (Some(proof.clone()), Some(proof));
        }
    }

    /// One scrape of each member can fall in an ordinary election, so most of them must have had no leader twice.
    fn is_gauge_lasting(&self) -> bool {
        let repeats = self
            .gauge_reporters
            .iter()
            .filter(|(_, is_repeat)| *is_repeat)
            .count();
        repeats * 2 > self.gauge_reporters.len() && span(&self.gauge_leaderless) >= SLOW_ELECTION
    }

    /// The losses that ended, and the one that has not.
    pub(crate) fn losses(&self, peers: &Peers) -> Episodes<Loss> {
        let mut losses = self.ended.clone();
        let gauge = &self.gauge_leaderless;
        if let Some((view, mut loss)) = self.open_loss(peers) {
            loss.evidence.extend(gauge.proofs().last().cloned());
            file(&mut losses, &view.unanswered, loss);
        } else if !gauge.is_empty() && (self.gauge_led.is_none() || self.is_gauge_lasting()) {
            let was_led_since = self
                .leader_proof
                .as_ref()
                .is_some_and(|proof| proof.time() > gauge.last());
            if !was_led_since {
                file(
                    &mut losses,
                    gauge,
                    Loss {
                        last_scrape: gauge.last(),
                        ..Loss::default()
                    },
                );
            }
        }
        losses
    }

    /// A majority is there again. Files the loss that this ends, unless it was only a slow or planned election.
    fn regain(&mut self, proof: Proof, peers: &Peers) {
        if let Some((view, loss)) = self.open_loss(peers) {
            let was_long = span(&view.unanswered) >= SLOW_ELECTION && !view.is_expected;
            if was_long || view.saw_majority_die {
                let tally = view.unanswered.clone();
                file(
                    &mut self.ended,
                    &tally,
                    Loss {
                        mended: Some(proof),
                        ..loss
                    },
                );
            }
        }
        self.views
            .iter_mut()
            .for_each(|(_, view)| view.forget_campaigns());
    }

    /// The view that best shows that there is no quorum now.
    fn open_loss(&self, peers: &Peers) -> Option<(&View, Loss)> {
        let leaderless = self
            .views
            .iter()
            .filter(|(_, view)| !view.unanswered.is_empty());
        let losses =
            leaderless.filter_map(|(id, view)| Some((view, self.loss_seen_by(*id, view, peers)?)));
        losses.max_by_key(|(view, loss)| (view.last_line, loss.is_certain))
    }

    fn loss_seen_by(&self, id: MemberId, view: &View, peers: &Peers) -> Option<Loss> {
        let asked = || view.asked.iter().filter_map(|voter| peers.get(*voter));
        let missing: Vec<&Peer> = asked()
            .filter(|peer| peer.failing.is_some() || peer.stopped.is_some())
            .collect();
        let is_shown = view.saw_majority_die
            || view.failed_to_publish
            || view.lacks_majority(missing.len())
            || view.unanswered.count() >= self.least_campaigns;
        if !is_shown || self.is_contradicted(id, view, peers) {
            return None;
        }
        // Of two voters, neither can lead without the other.
        let is_pair = view.asked.len() == 1 && missing.len() == 1;
        let request = view.request.iter().map(|proof| {
            proof
                .clone()
                .note("it asks the other voters, and no majority answers")
        });
        Some(Loss {
            member: Some(id),
            asked: view.asked.clone(),
            missing: missing.iter().map(|peer| peer.id).collect(),
            is_certain: is_pair
                || view.saw_majority_die
                || view.lacks_majority(asked().filter(|peer| peer.is_down()).count()),
            is_lone_view: self.views.len() == 1,
            evidence: request
                .chain(
                    missing
                        .iter()
                        .filter_map(|peer| peer.proof())
                        .take(2)
                        .cloned(),
                )
                .collect(),
            mended: None,
            last_scrape: None,
        })
    }

    /// Whether the others are seen to keep a leader while this member has none.
    fn is_contradicted(&self, id: MemberId, view: &View, peers: &Peers) -> bool {
        let since = view
            .leaderless_since
            .max(view.unanswered.last().map(|last| last - WITNESS_AGE));
        let is_down = |id| peers.get(id).is_some_and(Peer::is_down);
        let has_resigned = |id| {
            self.views
                .iter()
                .any(|(known, view)| *known == id && view.leader.is_none())
        };
        let is_witness = |(other, witness): &(MemberId, View)| {
            // A quiet log that goes on is a sign of life, but only that of a voter of the same cluster.
            let logs_on = witness.source != view.source
                && witness.horizon >= since
                && view.asked.contains(other);
            let is_stopped = peers.get(*other).is_some_and(|peer| peer.stopped.is_some());
            let is_alive =
                !is_stopped && (witness.last_line >= since || (logs_on && !is_down(*other)));
            // A firewall that rejects this member makes the leader look down, but the leader's log goes on.
            let is_led = |leader| {
                leader != id && !has_resigned(leader) && (leader == *other || !is_down(leader))
            };
            *other != id && is_alive && witness.leader.is_some_and(is_led)
        };
        let led = self
            .gauge_led
            .as_ref()
            .and_then(Proof::time)
            .max(self.leader_heard);
        self.views.iter().any(is_witness) || led.is_some_and(|led| Some(led - NOTICE) > since)
    }
}

fn file(losses: &mut Episodes<Loss>, tally: &Tally, loss: Loss) {
    let episode = losses.at(tally.first(), |_| true);
    episode.tally.merge(tally);
    episode.facts = loss;
}
