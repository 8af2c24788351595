//! One member, and the forms in which etcd names it.

use std::fmt;

use whydown_sdk::{Proof, named};

/// A member's id. It is shown as etcd's logs show it: lowercase hex without padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberId(pub u64);

impl MemberId {
    /// Reads the hex form. etcd hashes its ids, so a short one belongs to some other user of the raft library.
    #[must_use]
    pub fn from_hex(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16)
            .ok()
            .filter(|id| *id > 0xffff_ffff)
            .map(Self)
    }

    /// Reads the decimal form of voter lists and JSON output.
    #[must_use]
    pub fn from_decimal(text: &str) -> Option<Self> {
        text.parse().ok().filter(|id| *id != 0).map(Self)
    }

    /// The placeholder that the host replaces with the member's best name.
    #[must_use]
    pub fn named(self) -> String {
        named("member", &self.to_string())
    }
}

impl fmt::Display for MemberId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:x}", self.0)
    }
}

/// A host and port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Endpoint<'a> {
    /// An IP address without brackets, or a DNS name.
    pub host: &'a str,
    pub port: u16,
}

impl<'a> Endpoint<'a> {
    /// Reads the `host:port` that the text starts with, or else that of its first URL.
    #[must_use]
    pub fn parse(text: &'a str) -> Option<Self> {
        Self::leading(text).or_else(|| Self::leading(text.split_once("://")?.1))
    }

    fn leading(text: &'a str) -> Option<Self> {
        let (host, rest) = match text.strip_prefix('[') {
            Some(bracketed) => bracketed
                .split_once(']')
                .and_then(|(host, rest)| Some((host, rest.strip_prefix(':')?)))?,
            None => text.split_once(':')?,
        };
        let is_host = !host.is_empty()
            && host
                .bytes()
                .all(|b| b.is_ascii_alphanumeric() || b".-_:%".contains(&b));
        let port = rest[..rest.bytes().take_while(u8::is_ascii_digit).count()]
            .parse()
            .ok()?;
        is_host.then_some(Self { host, port })
    }
}

/// Whether a member counts towards quorum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Unknown,
    Voter,
    Learner,
}

/// What the evidence has said of one member.
#[derive(Clone, Debug)]
pub struct Member {
    pub id: MemberId,
    pub role: Role,
    /// The line that first showed its present role.
    pub role_proof: Option<Proof>,
    /// Its `--name`.
    pub name: Option<String>,
    /// The line that gave the name.
    pub name_proof: Option<Proof>,
    /// The host of its peer URL: a bare IP address or a DNS name.
    pub address: Option<String>,
    pub peer_port: Option<u16>,
    /// The node that its log came from.
    pub node: Option<String>,
    /// The first line that shows its removal.
    pub removed: Option<Proof>,
}

impl Member {
    pub(crate) fn new(id: MemberId) -> Self {
        let role = Role::Unknown;
        let (name, address, node) = (None, None, None);
        Self {
            id,
            role,
            role_proof: None,
            name,
            name_proof: None,
            address,
            peer_port: None,
            node,
            removed: None,
        }
    }

    /// Where its peers reach it.
    #[must_use]
    pub fn endpoint(&self) -> Option<Endpoint<'_>> {
        Some(Endpoint {
            host: self.address.as_deref()?,
            port: self.peer_port?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_and_decimal_ids_are_one_id() {
        let id = MemberId::from_decimal("1152921504606846975");
        assert_eq!(id, MemberId::from_hex("fffffffffffffff"));
        assert_eq!(
            id.map(MemberId::named).as_deref(),
            Some("{{member:fffffffffffffff}}")
        );
        assert_eq!(
            ["2", "", "1ffffffffffffffff", "master"].map(MemberId::from_hex),
            [None; 4]
        );
    }

    #[test]
    fn endpoints_are_read_from_urls_and_dial_errors() {
        let read = |text| Endpoint::parse(text).map(|endpoint| (endpoint.host, endpoint.port));
        assert_eq!(
            read(r#"["https://10.1.0.4:2380"]"#),
            Some(("10.1.0.4", 2380))
        );
        assert_eq!(read("[fd00::4]:2380: i/o timeout"), Some(("fd00::4", 2380)));
        assert_eq!(
            read("[http://etcd-0.etcd:12380] to cluster"),
            Some(("etcd-0.etcd", 12380))
        );
        assert_eq!(read("lookup etcd-0: no such host"), None);
    }
}
