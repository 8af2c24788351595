//! The etcd members that stopped answering and never came back.

use std::time::Duration;

use whydown_etcd::{Failure, Member, MemberId, Membership, Role, Signal, entry};
use whydown_sdk::prelude::*;

const REMOVED_DECIMAL: &str = "removed member with ID: ";
const REMOVED_HEX: &str = "Successfully removed bootstrap member [";
const REMOVED_NAMELESS: &str = "Bootstrap etcd member has been removed";

/// How the etcd operator and the installer tell of a removal.
pub(crate) const LITERALS: &[&str] = &[REMOVED_DECIMAL, REMOVED_HEX, REMOVED_NAMELESS];

/// etcd reports a dead peer every 5 s, though up to 35 s pass before the first probe fails.
const SILENCE: Duration = Duration::from_secs(60);

/// The failures to reach one member since it last answered.
pub(crate) struct Outage {
    id: MemberId,
    pub(crate) failures: Tally,
    /// The clearest sign that nothing answers at its address, unless its host has answered since.
    pub(crate) host_gone: Option<(Failure, Proof)>,
    /// Whether its log begins with it, so that it may have begun any time before.
    pub(crate) is_start_unseen: bool,
    /// When its peers last showed that they miss it.
    missed: Option<Time>,
}

#[derive(Default)]
pub(crate) struct Outages {
    pub(crate) membership: Membership,
    outages: Vec<Outage>,
    /// A statement, without an id, that the bootstrap member was removed.
    bootstrap_removed: Option<Proof>,
}

impl Outages {
    pub(crate) fn signal(&mut self, signal: &Signal<'_>, log: &Log<'_>) {
        self.membership.observe(log, signal);
        match *signal {
            Signal::PeerFailure(failure) => {
                if let Some(id) = failure
                    .peer
                    .or_else(|| Some(self.membership.called(failure.endpoint?.host)?.id))
                {
                    self.fail(id, failure.kind, log);
                }
            }
            Signal::PeerActive { peer } => self.outages.retain(|outage| outage.id != peer),
            // A paste may keep the campaigns and drop the probes between them.
            Signal::VoteRequest { voter, .. } => {
                self.outages
                    .iter_mut()
                    .filter(|it| it.id == voter)
                    .for_each(|it| it.missed = log.time());
            }
            _ => {}
        }
    }

    fn fail(&mut self, id: MemberId, kind: Failure, log: &Log<'_>) {
        let new = || Outage {
            id,
            failures: Tally::default(),
            host_gone: None,
            is_start_unseen: log
                .time()
                .zip(log.source().first)
                .is_some_and(|(now, first)| now.since(first) < SILENCE),
            missed: None,
        };
        let outage = entry(&mut self.outages, |outage| outage.id == id, new);
        outage.failures.add(log.cite());
        outage.missed = log.time();
        match kind {
            Failure::Refused | Failure::Tls => outage.host_gone = None,
            Failure::Silent | Failure::DialTimeout | Failure::NoRoute | Failure::Dns => {
                if outage
                    .host_gone
                    .as_ref()
                    .is_none_or(|(clearest, _)| kind > *clearest)
                {
                    outage.host_gone = Some((
                        kind,
                        log.field("error")
                            .map_or_else(|| log.cite(), |it| log.cite_at(it)),
                    ));
                }
            }
            Failure::Closed | Failure::Severed | Failure::Unspecified => {}
        }
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let digits = |prefix| {
            log.text()
                .split_once(prefix)?
                .1
                .split(|c: char| !c.is_ascii_hexdigit())
                .next()
        };
        let decimal = digits(REMOVED_DECIMAL).and_then(MemberId::from_decimal);
        if let Some(id) = decimal.or_else(|| MemberId::from_hex(digits(REMOVED_HEX)?)) {
            self.membership
                .observe(log, &Signal::Removed { id, endpoint: None });
        } else if log.text().contains(REMOVED_NAMELESS) {
            self.bootstrap_removed = Some(log.cite());
        }
    }

    pub(crate) fn resource(&mut self, resource: &Resource<'_>) {
        if resource.kind() != "Etcd" {
            return;
        }
        let is_removal = |condition: &Json| {
            let kind = &condition["type"];
            // The second spelling is that of 4.12 to early 4.15.
            let is_about_removal =
                kind == "EtcdBootstrapMemberRemoved" || kind == "EtcdBoostrapMemberRemoved";
            (is_about_removal && condition["status"] == "True")
                || condition["reason"] == "BootstrapAlreadyRemoved"
        };
        if let Some(at) = resource
            .items("/status/conditions")
            .iter()
            .position(is_removal)
        {
            self.bootstrap_removed =
                Some(resource.cite(&format!("/status/conditions/{at}/reason")));
        }
    }

    /// What shows that the bootstrap member has left the cluster properly.
    pub(crate) fn bootstrap_removed(&self) -> Option<&Proof> {
        let by_name = self
            .membership
            .called(crate::identity::NAME)
            .and_then(|member| member.removed.as_ref());
        by_name.or(self.bootstrap_removed.as_ref())
    }

    /// The voters that were still missed when the logs that missed them end.
    pub(crate) fn lost_voters(&self) -> Vec<(&Member, &Outage)> {
        // An excerpt with nothing but failed probes tells no roles.
        let are_roles_known = self.membership.voters().next().is_some();
        let lost = self.outages.iter().filter_map(|outage| {
            let member = self.membership.member(outage.id)?;
            let votes =
                member.role == Role::Voter || (member.role == Role::Unknown && !are_roles_known);
            let has_ended = outage
                .failures
                .heard_until()
                .zip(outage.missed)
                .is_some_and(|(end, last)| end.since(last) > SILENCE);
            (votes && member.removed.is_none() && !has_ended).then_some((member, outage))
        });
        lost.collect()
    }
}
