//! Infers the zone of the times that each source writes without one.

use std::collections::BTreeMap;

use jiff::tz::{Offset, TimeZone};

use crate::layout::{Identity, Zone};
use crate::names::{is_localhost, short_host};
use crate::scan::Scanned;
use crate::time::Micros;

/// A source's zone, and how it is known. Offsets are seconds east of UTC.
#[derive(Clone, Debug)]
pub(super) enum InferredZone {
    /// By the user.
    Given(TimeZone),
    /// By the source itself, its bundle, or another log of its node.
    Revealed(i32),
    /// UTC, in which containers run whatever their node does.
    OfContainer,
    Guessed(i32),
}

impl InferredZone {
    /// `None` if the user gave the zone.
    pub(super) fn offset(&self) -> Option<i32> {
        match *self {
            Self::Given(_) => None,
            Self::OfContainer => Some(0),
            Self::Revealed(seconds) | Self::Guessed(seconds) => Some(seconds),
        }
    }

    pub(super) fn time_zone(&self) -> TimeZone {
        if let Self::Given(zone) = self {
            return zone.clone();
        }
        let offset = Offset::from_seconds(self.offset().unwrap_or(0));
        TimeZone::fixed(offset.unwrap_or(Offset::UTC))
    }
}

/// The offset that one log of a node shows.
#[derive(Clone, Copy)]
struct Sighting<'a> {
    bundle: Option<&'a str>,
    dated: Option<Micros>,
    offset: i32,
}

/// What the evidence as a whole says about zones.
pub(super) struct Zones<'a> {
    given: Option<&'a TimeZone>,
    /// By a node's short name: the latest in each bundle.
    sightings: BTreeMap<&'a str, Vec<Sighting<'a>>>,
}

impl<'a> Zones<'a> {
    pub(super) fn new(
        scanned: &'a [Scanned],
        identities: &'a [Identity],
        given: Option<&'a TimeZone>,
    ) -> Self {
        let mut sightings = BTreeMap::<_, Vec<Sighting<'_>>>::new();
        for (source, identity) in scanned.iter().zip(identities) {
            if let (Zone::OfNode | Zone::NodeAt(_), Some((_, offset))) =
                (identity.zone, source.offset)
                && let [node] = nodes_of(source, identity)[..]
            {
                let sighting = Sighting {
                    bundle: identity.bundle_in(&source.path),
                    dated: source.dated,
                    offset,
                };
                let known = sightings.entry(node).or_default();
                // Summer time may have begun or ended between two logs.
                match known.iter_mut().find(|it| it.bundle == sighting.bundle) {
                    Some(earlier) if earlier.dated <= sighting.dated => *earlier = sighting,
                    Some(_) => {}
                    None => known.push(sighting),
                }
            }
        }
        Self { given, sightings }
    }

    pub(super) fn of(&self, source: &Scanned, identity: &Identity) -> InferredZone {
        if let Some(zone) = self.given {
            return InferredZone::Given(zone.clone());
        }
        let own = source.offset.map(|(_, seconds)| seconds);
        let revealed = match identity.zone {
            Zone::OfContainer if own.is_none() => return InferredZone::OfContainer,
            Zone::OfContainer => own,
            Zone::OfUser(known) => known,
            Zone::NodeAt(offset) => own.or(Some(offset)),
            Zone::OfNode => own.or_else(|| self.of_nodes(source, identity)),
        };
        revealed.map_or(InferredZone::Guessed(0), InferredZone::Revealed)
    }

    /// The offset of all the nodes that wrote in a source.
    fn of_nodes(&self, source: &Scanned, identity: &Identity) -> Option<i32> {
        let bundle = identity.bundle_in(&source.path);
        let nodes = nodes_of(source, identity);
        let mut offsets = nodes.iter().map(|node| self.of_node(node, bundle));
        let first = offsets.next()?;
        offsets.all(|offset| offset == first).then_some(first)?
    }

    /// Two clusters may each have a node of one name, so its own bundle knows best.
    fn of_node(&self, node: &str, bundle: Option<&str>) -> Option<i32> {
        let sightings = self.sightings.get(node)?;
        let own = sightings.iter().find(|it| it.bundle == bundle);
        let do_all_agree = sightings.iter().all(|it| it.offset == sightings[0].offset);
        own.or(sightings.first().filter(|_| do_all_agree))
            .map(|it| it.offset)
    }
}

/// A journal that no layout places names its machines itself.
fn nodes_of<'a>(source: &'a Scanned, identity: &'a Identity) -> Vec<&'a str> {
    match &identity.node {
        Some(node) => vec![short_host(node)],
        None => {
            let hosts = source.hosts().into_iter().map(short_host);
            hosts.filter(|host| !is_localhost(host)).collect()
        }
    }
}
