//! Which member a sample is from.

use std::collections::BTreeMap;

use whydown_sdk::{Conclusion, Finding, Sample, named};

use crate::table::note_overflow;
use crate::{Endpoint, MAX_ALIASED, MAX_MEMBERS, MemberId, Membership, entry};

/// A scrape target.
pub struct Reporter {
    pub name: Option<String>,
    address: Option<String>,
    id: Option<MemberId>,
    /// The members that it has measurements about.
    peers: Vec<MemberId>,
    /// The one member that only others have measurements about.
    implied_id: Option<MemberId>,
}

impl Reporter {
    /// Its member id, from its own `etcd_server_id` or from what the logs say of its name or address.
    #[must_use]
    pub fn id(&self, membership: &Membership) -> Option<MemberId> {
        let known = |name: &Option<String>| Some(membership.called(name.as_deref()?)?.id);
        self.id
            .or_else(|| known(&self.name))
            .or_else(|| known(&self.address))
            .or(self.implied_id)
    }

    /// How to call it in prose.
    #[must_use]
    pub fn named(&self, membership: &Membership) -> String {
        match (self.id(membership), &self.name, &self.address) {
            (Some(id), ..) => id.named(),
            (None, Some(name), _) => named("name", name),
            (None, None, Some(address)) => named("address", address),
            (None, None, None) => "an etcd member".into(),
        }
    }

    /// Makes it the subject of a finding, as far as it is known.
    #[must_use]
    pub fn subject_of(&self, finding: Finding, membership: &Membership) -> Finding {
        match (self.id(membership), &self.address) {
            (Some(id), _) => finding.subject("member", id.to_string()),
            (None, Some(address)) => finding.subject("address", address),
            (None, None) => finding,
        }
    }
}

/// The scrape targets seen so far.
#[derive(Default)]
pub struct Reporters {
    all: Vec<Reporter>,
    /// Their places, by `instance` or `pod` label, or else by their files' path without the timestamp.
    places: BTreeMap<String, usize>,
    /// Every member that any of them has measurements about.
    peers: Vec<MemberId>,
    /// The last unlabelled sample's source and target, since a scrape's samples come together.
    recent: Option<(u32, usize)>,
}

impl Reporters {
    /// The metric by which a target tells its member id.
    pub const IDENTITY: &str = "etcd_server_id";

    /// The number of the sample's target. `None` for an application's own etcd, and past [`MAX_MEMBERS`] targets.
    pub fn observe(&mut self, sample: &Sample<'_>) -> Option<usize> {
        let (instance, pod, source) = (
            sample.label("instance"),
            sample.label("pod"),
            sample.source(),
        );
        // With no pod, the namespace may be that of whatever scrapes it.
        if pod.is_some_and(|it| it.contains("etcd"))
            && sample
                .label("namespace")
                .is_some_and(crate::is_an_applications)
        {
            return None;
        }
        let at = if let Some(key) = instance.or(pod) {
            self.find_or_add(key, || {
                let address = instance
                    .and_then(Endpoint::parse)
                    .map(|endpoint| endpoint.host.into());
                // Static pods are called `etcd-NODE`, and a StatefulSet's `etcd-0`.
                let node = pod
                    .and_then(|pod| pod.strip_prefix("etcd-"))
                    .filter(|rest| rest.len() > "bootstrap".len());
                (node.or(pod).map(Into::into), address)
            })?
        } else if let Some((_, at)) = self.recent.filter(|(recent, _)| *recent == source.id) {
            at
        } else {
            let key = without_timestamp(&source.path);
            let name = source
                .node
                .as_deref()
                .or_else(|| target_name(&key).filter(|_| !sample.name().is_empty()));
            let at = self.find_or_add(&key, || (name.map(Into::into), None))?;
            self.recent = Some((source.id, at));
            at
        };
        if sample.name() == Self::IDENTITY && sample.value() == 1.0 {
            self.all[at].id = sample.label("server_id").and_then(MemberId::from_hex);
        }
        if let Some(peer) = sample.label("To").and_then(MemberId::from_hex)
            && !self.all[at].peers.contains(&peer)
        {
            entry(&mut self.all[at].peers, |_| false, || peer);
            entry(&mut self.peers, |known| *known == peer, || peer);
            self.imply_ids();
        }
        Some(at)
    }

    #[must_use]
    pub fn all(&self) -> &[Reporter] {
        &self.all
    }

    /// Tells the host the targets' names. A name from the logs is better than one from a file name.
    pub fn alias(&self, membership: &Membership, out: &mut Conclusion) {
        for reporter in self.all.iter().take(MAX_ALIASED) {
            let id = reporter.id(membership);
            let is_named = id
                .and_then(|id| membership.member(id))
                .is_some_and(|it| it.name.is_some());
            let is_shared = |part: fn(&Reporter) -> &Option<String>| {
                self.all
                    .iter()
                    .filter(|other| part(other) == part(reporter))
                    .count()
                    > 1
            };
            let id = id.map(|id| id.to_string());
            let names = [
                ("member", id.as_deref()),
                (
                    "name",
                    reporter
                        .name
                        .as_deref()
                        .filter(|_| !is_named && !is_shared(|it| &it.name)),
                ),
                (
                    "address",
                    reporter
                        .address
                        .as_deref()
                        .filter(|_| !is_shared(|it| &it.address)),
                ),
            ];
            if names.iter().filter(|(_, name)| name.is_some()).count() > 1 {
                out.alias(
                    names
                        .into_iter()
                        .filter_map(|(kind, name)| Some((kind, name?))),
                );
            }
        }
    }

    /// Dumps and query results rarely hold `etcd_server_id`, but a member measures every member except itself.
    fn imply_ids(&mut self) {
        for reporter in &mut self.all {
            let mut unmeasured = self.peers.iter().filter(|id| !reporter.peers.contains(id));
            reporter.implied_id = unmeasured
                .next()
                .filter(|_| unmeasured.next().is_none())
                .copied();
        }
    }

    fn find_or_add(
        &mut self,
        key: &str,
        names: impl FnOnce() -> (Option<String>, Option<String>),
    ) -> Option<usize> {
        if let Some(at) = self.places.get(key) {
            return Some(*at);
        }
        if self.all.len() == MAX_MEMBERS {
            note_overflow();
            return None;
        }
        let (name, address) = names();
        self.places.insert(key.into(), self.all.len());
        self.all.push(Reporter {
            name,
            address,
            id: None,
            peers: Vec::new(),
            implied_id: None,
        });
        Some(self.all.len() - 1)
    }
}

/// Drops Unix times and dates, so that one target's scrapes have one path.
fn without_timestamp(path: &str) -> String {
    let has_shape = |text: &[u8], shape: &[u8]| {
        text.len() >= shape.len()
            && shape.iter().zip(text).all(|(want, b)| {
                if *want == b'0' {
                    b.is_ascii_digit()
                } else {
                    want == b
                }
            })
    };
    let starts_time = |at: &usize| {
        [&b"00000000"[..], b"0000-00-00"]
            .iter()
            .any(|it| has_shape(&path.as_bytes()[*at..], it))
    };
    let (mut kept, mut from) = (String::new(), 0);
    while let Some(start) = (from..path.len()).find(starts_time) {
        kept.push_str(&path[from..start]);
        from = start
            + path[start..]
                .bytes()
                .take_while(|b| b.is_ascii_digit() || b"TZ:-_".contains(b))
                .count();
    }
    kept + &path[from..]
}

/// The file's name, or its folder's, unless it only says what the file is.
fn target_name(path: &str) -> Option<&str> {
    const GENERIC: [&str; 7] = [
        "metric", "scrape", "prom", "dump", "stdin", "ticket", "input",
    ];
    let stems = path
        .rsplit('/')
        .take(2)
        .filter_map(|part| part.split('.').find(|stem| !stem.is_empty()));
    let mut names = stems.map(|stem| stem.trim_matches(['-', '_']));
    names.find(|name| {
        name.bytes().any(|b| b.is_ascii_alphabetic())
            && name.contains(['-', '0', '1', '2', '3', '4'])
            && !GENERIC.iter().any(|word| name.contains(word))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_targets_scrapes_share_a_key_and_a_name() {
        for path in [
            "scrapes/cp-1-1700000000.prom.gz",
            "scrapes/cp-1-2024-05-01T10:00:00Z.prom.gz",
        ] {
            assert_eq!(without_timestamp(path), "scrapes/cp-1-.prom.gz");
        }
        assert_eq!(target_name("scrapes/cp-1-.prom.gz"), Some("cp-1"));
        assert_eq!(target_name("cp-2/metrics.txt"), Some("cp-2"));
        assert_eq!(target_name("./metrics.txt"), None);
    }
}
