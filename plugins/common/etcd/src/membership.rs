//! One picture of the cluster, from every member's log and every listing.

use whydown_sdk::{Conclusion, Log, Proof};

use crate::{Endpoint, Listed, MAX_ALIASED, Member, MemberId, Role, Signal, entry, recent_entry};
use whydown_text::{add_name, list};

/// The process behind some lines: a file's, or one host's in a journal of several.
struct Writer {
    source: u32,
    host: String,
    member: Option<MemberId>,
    /// A starting member tells its name before its id.
    pending_name: Option<(String, Proof)>,
}

/// An entry of `--initial-cluster`, which gives no ids.
struct RosterEntry {
    name: String,
    host: String,
    port: u16,
    proof: Proof,
}

impl RosterEntry {
    fn endpoint(&self) -> Endpoint<'_> {
        Endpoint {
            host: &self.host,
            port: self.port,
        }
    }
}

/// The members, with their roles, names and addresses. It needs [`Topic::MEMBERS`](crate::Topic::MEMBERS), and
/// learns from any other signal that it is shown.
#[derive(Default)]
pub struct Membership {
    members: Vec<Member>,
    writers: Vec<Writer>,
    roster: Vec<RosterEntry>,
}

impl Membership {
    /// Learns from a line, and returns the member that wrote it if that is known.
    pub fn observe(&mut self, log: &Log<'_>, signal: &Signal<'_>) -> Option<MemberId> {
        let writer = self.identify(log, signal);
        match *signal {
            Signal::Campaign { member } => self.set_role(member, Role::Voter, log),
            Signal::VoteRequest { member, voter } => {
                self.set_role(member, Role::Voter, log);
                self.set_role(voter, Role::Voter, log);
            }
            Signal::Leader { leader, .. } => self.set_role(leader, Role::Voter, log),
            Signal::Start { name, roster } => {
                self.expect_name(name, log);
                self.read_roster(roster, log);
            }
            Signal::Named { name } => self.expect_name(Some(name), log),
            Signal::Roster(roster) => self.read_roster(roster, log),
            Signal::Publish {
                name: Some(name), ..
            } => self.set_name(writer?, name, log),
            Signal::Added { id, endpoint } => {
                self.set_endpoint(id, endpoint);
                // From 3.4 on, the configuration line before this one has told the role. Earlier, all are voters.
                if self.entry(id).role == Role::Unknown {
                    self.set_role(id, Role::Voter, log);
                }
            }
            Signal::Removed { id, endpoint } => {
                self.set_endpoint(id, endpoint);
                self.entry(id).removed.get_or_insert_with(|| log.cite());
            }
            Signal::Configuration {
                ref voters,
                ref learners,
                ..
            } => self.configure(voters, learners, log),
            Signal::Listing(ref rows) => rows.iter().for_each(|row| self.read_row(row, log)),
            Signal::PeerFailure(failure) => {
                if let Some(peer) = failure.peer
                    && self.entry(peer).peer_port.is_none()
                {
                    self.set_endpoint(peer, failure.endpoint);
                }
            }
            _ => {}
        }
        writer
    }

    /// Every member that was ever mentioned, removed ones too.
    #[must_use]
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    #[must_use]
    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    /// The members that count towards quorum now.
    pub fn voters(&self) -> impl Iterator<Item = &Member> {
        self.members
            .iter()
            .filter(|member| member.role == Role::Voter && member.removed.is_none())
    }

    /// The member with this name, node or address. Of several, the one that appeared last.
    #[must_use]
    pub fn called(&self, name: &str) -> Option<&Member> {
        let names = |member: &&Member| {
            [&member.name, &member.node, &member.address]
                .map(Option::as_deref)
                .contains(&Some(name))
        };
        self.members.iter().rfind(names)
    }

    /// A [`list`] of placeholders, in the order of the names that the host will put in their place. `other_name`
    /// gives those that the logs do not.
    #[must_use]
    pub fn list(
        &self,
        placeholders: &[String],
        other_name: &dyn Fn(&str) -> Option<String>,
    ) -> String {
        let mut keyed = Vec::new();
        for placeholder in placeholders {
            let member = self
                .members
                .iter()
                .find(|member| member.id.named() == *placeholder);
            let name = member
                .and_then(|it| it.name.as_ref().or(it.node.as_ref()))
                .cloned();
            add_name(
                &mut keyed,
                name.or_else(|| other_name(placeholder)).unwrap_or_default() + "\0" + placeholder,
            );
        }
        for item in &mut keyed {
            item.drain(..item.bytes().position(|b| b == 0).map_or(0, |at| at + 1));
        }
        list(&keyed)
    }

    /// Tells the host the latest members' names.
    pub fn alias(&self, out: &mut Conclusion) {
        for member in &self.members[self.members.len().saturating_sub(MAX_ALIASED)..] {
            // Members of a test cluster share a host, whose names would join them into one.
            let shares_host = self.members.iter().any(|other| {
                other.address == member.address
                    && other
                        .peer_port
                        .zip(member.peer_port)
                        .is_some_and(|(a, b)| a != b)
            });
            let id = member.id.to_string();
            let names = [
                ("member", Some(id.as_str())),
                // etcd calls a member that was given no name `default`.
                (
                    "name",
                    member.name.as_deref().filter(|name| *name != "default"),
                ),
                (
                    "address",
                    member
                        .address
                        .as_deref()
                        .filter(|address| !shares_host && !is_loopback(address)),
                ),
                (
                    "node",
                    member
                        .node
                        .as_deref()
                        .filter(|node| !shares_host && !is_loopback(node)),
                ),
            ];
            if names[1..].iter().any(|(_, name)| name.is_some()) {
                out.alias(
                    names
                        .into_iter()
                        .filter_map(|(kind, name)| Some((kind, name?))),
                );
            }
        }
    }

    fn entry(&mut self, id: MemberId) -> &mut Member {
        entry(
            &mut self.members,
            |member| member.id == id,
            || Member::new(id),
        )
    }

    fn writer(&mut self, log: &Log<'_>) -> &mut Writer {
        let (source, host) = (log.source().id, log.host().unwrap_or_default());
        let new = || Writer {
            source,
            host: host.into(),
            member: None,
            pending_name: None,
        };
        recent_entry(
            &mut self.writers,
            |writer| writer.source == source && writer.host == host,
            new,
        )
    }

    fn identify(&mut self, log: &Log<'_>, signal: &Signal<'_>) -> Option<MemberId> {
        let stated = signal
            .member()
            .or_else(|| MemberId::from_hex(log.field("local-member-id")?));
        let Some(id) = stated else {
            let (source, host) = (log.source().id, log.host().unwrap_or_default());
            return self
                .writers
                .iter()
                .find(|writer| writer.source == source && writer.host == host)?
                .member;
        };
        let writer = self.writer(log);
        let is_new = writer.member.replace(id) != stated;
        if let Some((name, proof)) = writer.pending_name.take() {
            let member = self.entry(id);
            (member.name, member.name_proof) = (Some(name), Some(proof));
        }
        if is_new && let Some(node) = log.node() {
            // A node runs one member at a time.
            self.members
                .iter_mut()
                .filter(|old| old.node.as_deref() == Some(node))
                .for_each(|old| old.node = None);
            self.entry(id).node = Some(node.into());
        }
        stated
    }

    fn expect_name(&mut self, name: Option<&str>, log: &Log<'_>) {
        self.writer(log).pending_name = name.map(|name| (name.into(), log.cite_at(name)));
    }

    fn set_name(&mut self, id: MemberId, name: &str, log: &Log<'_>) {
        let member = self.entry(id);
        if member.name.as_deref() != Some(name) {
            (member.name, member.name_proof) = (Some(name.into()), Some(log.cite_at(name)));
        }
    }

    fn set_role(&mut self, id: MemberId, role: Role, log: &Log<'_>) {
        let member = self.entry(id);
        if member.role != role {
            (member.role, member.role_proof) = (role, Some(log.cite()));
        }
    }

    fn set_endpoint(&mut self, id: MemberId, endpoint: Option<Endpoint<'_>>) {
        if let Some(endpoint) = endpoint {
            let member = self.entry(id);
            (member.address, member.peer_port) = (Some(endpoint.host.into()), Some(endpoint.port));
            self.name_from_roster();
        }
    }

    fn configure(&mut self, voters: &[MemberId], learners: &[MemberId], log: &Log<'_>) {
        // Every start begins with an empty configuration.
        if voters.is_empty() {
            return;
        }
        for member in self
            .members
            .iter_mut()
            .filter(|it| !voters.contains(&it.id) && !learners.contains(&it.id))
        {
            (member.role, member.role_proof) = (Role::Unknown, None);
        }
        voters
            .iter()
            .for_each(|id| self.set_role(*id, Role::Voter, log));
        learners
            .iter()
            .for_each(|id| self.set_role(*id, Role::Learner, log));
    }

    fn read_row(&mut self, row: &Listed<'_>, log: &Log<'_>) {
        if let Some(name) = row.name {
            self.set_name(row.id, name, log);
        }
        if row.role != Role::Unknown {
            self.set_role(row.id, row.role, log);
        }
        self.set_endpoint(row.id, row.peer);
        if let Some(client) = row.client.filter(|client| !is_loopback(client.host)) {
            self.entry(row.id)
                .address
                .get_or_insert_with(|| client.host.into());
        }
    }

    fn read_roster(&mut self, roster: &str, log: &Log<'_>) {
        for (name, url) in roster.split(',').filter_map(|item| item.split_once('=')) {
            let Some(endpoint @ Endpoint { host, port }) = Endpoint::parse(url) else {
                continue;
            };
            let new = || RosterEntry {
                name: name.into(),
                host: host.into(),
                port,
                proof: log.cite_at(name),
            };
            entry(
                &mut self.roster,
                |known| known.endpoint() == endpoint && known.name == name,
                new,
            );
        }
        self.name_from_roster();
    }

    fn name_from_roster(&mut self) {
        for member in self
            .members
            .iter_mut()
            .filter(|member| member.name.is_none())
        {
            if let Some(known) = self
                .roster
                .iter()
                .rfind(|known| Some(known.endpoint()) == member.endpoint())
            {
                (member.name, member.name_proof) =
                    (Some(known.name.clone()), Some(known.proof.clone()));
            }
        }
    }
}

fn is_loopback(host: &str) -> bool {
    host.starts_with("127.") || host.starts_with("localhost") || matches!(host, "::1" | "0.0.0.0")
}
