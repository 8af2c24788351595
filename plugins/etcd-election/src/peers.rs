//! Which peers could not be reached, when, and whether they came back.

use std::time::Duration;

use whydown_etcd::{
    Episodes, Failure, MAX_MEMBERS, Maintenance, MemberId, Signal, entry, is_within, span,
};
use whydown_sdk::prelude::*;

/// The prober reports its last result, which is up to one probe old.
const STALE_PROBE: Duration = Duration::from_secs(4);
/// A dial that was under way takes a little longer still.
const STALE_REPORTS: Duration = Duration::from_secs(6);
/// A peer that stays down is reported every 5 s, or every 30 s before 3.3.
const REPORT_GAP: Duration = Duration::from_secs(90);
/// A process that is back this soon, and was not seen to crash, was restarted. The old process's log is often lost.
const RESTART: Duration = Duration::from_secs(5 * 60);
/// After an orderly stop, the whole host may reboot.
const REBOOT: Duration = Duration::from_secs(20 * 60);
/// A stopping member's connections flicker for this long.
const STOPPING: Duration = Duration::from_secs(2);

/// What is known of a stretch in which a peer could not be reached.
#[derive(Clone)]
pub(crate) struct Outage {
    /// The most telling failure, and its first line.
    pub(crate) kind: Failure,
    pub(crate) telling: Proof,
    pub(crate) reporters: Vec<MemberId>,
    /// The peer's own word that it was stopping.
    pub(crate) stopped: Option<Proof>,
    /// A sign that it was killed.
    pub(crate) severed: Option<Proof>,
    /// Whether a health probe failed too, and not only an open connection.
    pub(crate) is_probed: bool,
    /// When it became a member, if it has not been reached since.
    pub(crate) joining: Option<Time>,
    pub(crate) mended: Option<Proof>,
    /// If metrics show it: the last scrape, past which their silence says nothing.
    pub(crate) last_scrape: Option<Time>,
    /// How many separate outages this stands for.
    pub(crate) repeats: u64,
}

impl Outage {
    fn is_restart(&self, length: Duration) -> bool {
        let was_only_down =
            matches!(self.kind, Failure::Refused | Failure::Unspecified) && self.severed.is_none();
        let was_expected = self.stopped.is_some() || self.joining.is_some();
        (was_only_down && length <= RESTART) || (was_expected && length <= REBOOT)
    }

    fn add_reporter(&mut self, reporter: MemberId) {
        if !self.reporters.contains(&reporter) && self.reporters.len() < MAX_MEMBERS {
            self.reporters.push(reporter);
        }
    }
}

#[derive(Clone)]
pub(crate) struct Peer {
    pub(crate) id: MemberId,
    /// How the last attempt to reach it failed, unless it has been reached since.
    pub(crate) failing: Option<Failure>,
    pub(crate) stopped: Option<Proof>,
    pub(crate) faults: Episodes<Option<Outage>>,
    /// Failures that a restart accounts for.
    pub(crate) restarts: Tally,
    open: Option<(Tally, Outage)>,
    reached: bool,
    mended_at: Option<Time>,
    active_at: Option<Time>,
    is_removed: bool,
}

impl Peer {
    fn new(id: MemberId) -> Self {
        Self {
            id,
            failing: None,
            stopped: None,
            faults: Episodes::default(),
            restarts: Tally::default(),
            open: None,
            reached: false,
            mended_at: None,
            active_at: None,
            is_removed: false,
        }
    }

    /// Whether its process is known not to run, which is more than not being reached.
    pub(crate) fn is_down(&self) -> bool {
        self.stopped.is_some()
            || matches!(
                self.failing,
                Some(Failure::Severed | Failure::Refused | Failure::NoRoute)
            )
    }

    /// Whether it is down, having been up. A peer closes its connections when it stops.
    pub(crate) fn has_died(&self) -> bool {
        let is_severed = self
            .open
            .as_ref()
            .is_some_and(|(_, outage)| outage.severed.is_some());
        self.failing == Some(Failure::Closed)
            || (self.is_down() && (self.reached || self.stopped.is_some() || is_severed))
    }

    /// The line that best shows why it cannot be reached now.
    pub(crate) fn proof(&self) -> Option<&Proof> {
        self.open
            .as_ref()
            .map(|(_, outage)| &outage.telling)
            .or(self.stopped.as_ref())
    }

    /// Counts a failure, and returns the outage that it belongs to.
    pub(crate) fn fail(&mut self, kind: Failure, proof: Proof) -> Option<&mut Outage> {
        if self.is_removed {
            return None;
        }
        if kind != Failure::Severed && is_within(proof.time(), self.mended_at, STALE_REPORTS) {
            // A dial that began during the outage times out after it, and still tells what kind it was.
            if let Some(ended) = self.faults.latest.facts.as_mut()
                && (ended.kind, kind) == (Failure::Silent, Failure::DialTimeout)
            {
                (ended.kind, ended.telling) = (kind, proof);
            }
            return None;
        }
        self.failing = self.failing.max(Some(kind));
        if kind == Failure::Closed {
            return None;
        }
        let last = self.open.as_ref().and_then(|(tally, _)| tally.last());
        if last.is_some() && !is_within(proof.time(), last, REPORT_GAP) {
            self.close(None);
        }
        let (tally, outage) = self.open.get_or_insert_with(|| {
            let (telling, stopped) = (proof.clone(), self.stopped.clone());
            let (severed, joining, mended, last_scrape) = (None, None, None, None);
            let (reporters, is_probed) = (Vec::new(), false);
            (
                Tally::default(),
                Outage {
                    kind,
                    telling,
                    reporters,
                    stopped,
                    severed,
                    is_probed,
                    joining,
                    mended,
                    last_scrape,
                    repeats: 1,
                },
            )
        });
        if kind > outage.kind {
            (outage.kind, outage.telling) = (kind, proof.clone());
        }
        if kind == Failure::Severed && outage.severed.is_none() {
            outage.severed = Some(proof.clone());
        }
        tally.add(proof);
        Some(outage)
    }

    pub(crate) fn mend(&mut self, proof: Proof) {
        self.reached = true;
        if self.failing.take().is_some() {
            self.mended_at = proof.time();
            self.close(Some(proof));
        }
    }

    /// Files the open outage as a restart or a fault.
    pub(crate) fn close(&mut self, mended: Option<Proof>) {
        let Some((tally, mut outage)) = self.open.take() else {
            return;
        };
        if mended.is_some() && outage.is_restart(span(&tally)) {
            return self.restarts.merge(&tally);
        }
        outage.mended = mended;
        let episode = self.faults.at(tally.first(), |_| true);
        episode.tally.merge(&tally);
        if let Some(earlier) = episode.facts.take() {
            outage.repeats += earlier.repeats;
            earlier
                .reporters
                .iter()
                .for_each(|reporter| outage.add_reporter(*reporter));
            if outage.kind == Failure::Silent && earlier.kind == Failure::DialTimeout {
                (outage.kind, outage.telling) = (earlier.kind, earlier.telling);
            }
        }
        episode.facts = Some(outage);
    }
}

#[derive(Default)]
pub(crate) struct Peers {
    pub(crate) all: Vec<Peer>,
    /// Failures on the peer port that name no member, since a leader was last seen, and the most telling kind.
    pub(crate) anonymous: (Tally, Option<Failure>),
}

impl Peers {
    pub(crate) fn get(&self, id: MemberId) -> Option<&Peer> {
        self.all.iter().find(|peer| peer.id == id)
    }

    pub(crate) fn entry(&mut self, id: MemberId) -> &mut Peer {
        entry(&mut self.all, |peer| peer.id == id, || Peer::new(id))
    }

    pub(crate) fn observe(
        &mut self,
        log: &Log<'_>,
        signal: &Signal<'_>,
        writer: Option<MemberId>,
        plans: &Maintenance,
    ) {
        match (signal, writer) {
            (Signal::PeerFailure(failure), _) => {
                let Some(id) = failure.peer else {
                    self.anonymous.1 = self.anonymous.1.max(Some(failure.kind));
                    return self.anonymous.0.add(log.cite());
                };
                let peer = self.entry(id);
                // An excerpt may begin as the peer comes back, and then hold only the prober's stale result.
                let is_first = peer.failing.is_none() && peer.mended_at.is_none();
                if failure.is_probe
                    && is_first
                    && is_within(log.time(), peer.active_at, STALE_PROBE)
                {
                    return;
                }
                let joining = plans.added(id).filter(|_| !peer.reached);
                if let Some(outage) = peer.fail(failure.kind, log.cite()) {
                    outage.is_probed |= failure.is_probe;
                    outage.joining = joining;
                    writer
                        .into_iter()
                        .for_each(|reporter| outage.add_reporter(reporter));
                }
            }
            (Signal::PeerActive { peer }, _) => {
                let peer = self.entry(*peer);
                peer.active_at = log.time();
                peer.stopped
                    .take_if(|stop| !is_within(stop.time(), log.time(), STOPPING));
                peer.mend(log.cite());
            }
            // To know of a leader, a member must have heard from it.
            (Signal::Leader { member, leader, .. }, _) if member != leader => {
                self.anonymous = Default::default();
                [*member, *leader]
                    .into_iter()
                    .for_each(|id| self.entry(id).mend(log.cite()));
            }
            (Signal::Shutdown, Some(id)) => {
                self.entry(id).stopped.get_or_insert_with(|| log.cite());
            }
            (&Signal::Start { .. }, Some(id)) | (&Signal::Identified { member: id }, _) => {
                let peer = self.entry(id);
                if peer.stopped.take().is_some() {
                    peer.mend(log.cite());
                }
            }
            (Signal::Removed { id, .. }, _) => {
                let peer = self.entry(*id);
                peer.mend(log.cite());
                peer.is_removed = true;
            }
            _ => {}
        }
    }
}
