//! The peer transport's lines.

use super::Pattern;
use whydown_text::{Search, after};

use super::line::{Line, leading_id, trailing_id};
use crate::{Endpoint, Failure, MemberId, PeerFailure, Signal};

const PEER_PORT: u16 = 2380;

pub(super) const PEERS: &[Pattern] = &[
    ("prober detected unhealthy status", |line| {
        // A line that a pager cut short still has its level; a sentence that quotes the words has none.
        let peer = line.id_field("remote-peer-id");
        (peer.is_some() || line.log.level().is_some()).then(|| probe(peer, error(line)))
    }),
    ("health check for peer ", |line| {
        let peer = leading_id(line.after);
        (peer.is_some() || line.after.contains(" could not connect"))
            .then(|| probe(peer, line.after))
    }),
    ("the connection to peer ", |line| {
        leading_id(line.after)
            .filter(|_| line.after.contains("unhealthy"))
            .map(|peer| probe(Some(peer), ""))
    }),
    ("peer became inactive", |line| {
        failure(line.id_field("peer-id"), error(line))
    }),
    ("failed to reach the peer URL", |line| {
        failure(line.id_field("remote-member-id"), error(line))
    }),
    ("failed to reach the peerURL", |line| {
        failure(leading_id(after(line.after, " of member ")?), line.after)
    }),
    ("lost TCP streaming connection with remote peer", |line| {
        failure(line.id_field("remote-peer-id"), error(line))
    }),
    // `failed to dial ID on stream Message (ERROR)`, and the same for reads and writes.
    (" on stream M", |line| {
        failure(trailing_id(line.before), line.after)
    }),
    (" on pipeline (", |line| {
        failure(trailing_id(line.before), line.after)
    }),
    (" became active", |line| {
        Some(Signal::PeerActive {
            peer: trailing_id(line.before).or_else(|| line.id_field("peer-id"))?,
        })
    }),
    // A joining member knows its peers only by their URLs.
    (" get cluster response", |line| failure(None, error(line))),
    ("cannot fetch cluster info from peer urls", |_| {
        Some(Signal::PeerFailure(PeerFailure {
            peer: None,
            endpoint: None,
            kind: Failure::Unspecified,
            is_probe: false,
        }))
    }),
    TIMEOUT,
];

pub(super) const TIMEOUT: Pattern = (":2380: i/o timeout", bare_timeout);

fn error<'a>(line: &Line<'a, '_>) -> &'a str {
    line.log.field("error").unwrap_or(line.after)
}

fn probe(peer: Option<MemberId>, error: &str) -> Signal<'_> {
    // A probe fails again and again only if the peer is not serving, whatever the error.
    let kind =
        Failure::of(error).filter(|kind| !matches!(kind, Failure::Closed | Failure::Severed));
    let kind = kind.unwrap_or(Failure::Unspecified);
    Signal::PeerFailure(PeerFailure {
        peer,
        endpoint: remote_end(error),
        kind,
        is_probe: true,
    })
}

fn failure(peer: Option<MemberId>, error: &str) -> Option<Signal<'_>> {
    // A connection that closes or breaks tells something only of a peer that is known.
    let kind = Failure::of(error)
        .filter(|kind| peer.is_some() || !matches!(kind, Failure::Closed | Failure::Severed))?;
    Some(Signal::PeerFailure(PeerFailure {
        peer,
        endpoint: remote_end(error),
        kind,
        is_probe: false,
    }))
}

/// The peer's end of `dial tcp REMOTE: ...` or `read tcp LOCAL->REMOTE: ...`. A failed write may be on a connection
/// that the peer opened, from a passing port.
fn remote_end(error: &str) -> Option<Endpoint<'_>> {
    let remote = after(error, "dial tcp ").or_else(|| after(after(error, "read tcp ")?, "->"))?;
    Endpoint::parse(remote).filter(|_| !error.contains("lookup "))
}

/// The network error alone, as tickets quote it and as lines without a pattern of their own hold it.
fn bare_timeout<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let (operation, ends) = line.before.rsplit_once(" tcp ")?;
    let host = ends
        .around("->")
        .map_or(ends, |(_, remote)| remote)
        .trim_matches(['[', ']']);
    let kind = if operation.ends_with("dial") {
        Failure::DialTimeout
    } else {
        Failure::Silent
    };
    let endpoint = Some(Endpoint {
        host,
        port: PEER_PORT,
    });
    Some(Signal::PeerFailure(PeerFailure {
        peer: None,
        endpoint,
        kind,
        is_probe: false,
    }))
}
