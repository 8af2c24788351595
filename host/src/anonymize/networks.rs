//! Gives each real network one that is reserved, so that what lay inside another still does.

use std::collections::{BTreeMap, BTreeSet, HashMap};

/// An aligned block of IPv4 or IPv6 addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Network {
    pub(super) base: u128,
    /// How many low bits tell its addresses apart.
    host_bits: u32,
}

impl Network {
    pub(super) const fn around(address: u128, host_bits: u32) -> Self {
        Self {
            base: address >> host_bits << host_bits,
            host_bits,
        }
    }

    fn size(self) -> u128 {
        1 << self.host_bits
    }

    fn end(self) -> u128 {
        self.base.saturating_add(self.size())
    }

    fn overlaps(self, other: Self) -> bool {
        self.base < other.end() && other.base < self.end()
    }
}

/// The three ranges for documentation, the one for benchmarks, and then reserved space.
const IPV4_POOLS: [Network; 6] = [
    Network::around(0xc000_0200, 8),
    Network::around(0xc633_6400, 8),
    Network::around(0xcb00_7100, 8),
    Network::around(0xc612_0000, 17),
    Network::around(0xf000_0000, 27),
    Network::around(0xf800_0000, 26),
];
/// Both are for documentation.
const IPV6_POOLS: [Network; 2] = [
    Network::around(0x2001_0db8 << 96, 96),
    Network::around(0x3fff << 112, 108),
];

/// Where a stand-in can be taken from. A pool that was given away whole is both: full as one, and empty as the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Pool(Network),
    StandIn(Network),
}

#[derive(Debug)]
pub(super) struct Networks {
    /// The last is kept for subnets, so that a few wide networks cannot use up everything.
    pools: &'static [Network],
    /// The host bits of a subnet, a /24 or a /64, and of the widest network that is kept together.
    subnet_bits: u32,
    widest_bits: u32,
    real: BTreeSet<Network>,
    stand_ins: BTreeMap<Network, Network>,
    /// The first address of each that has not been given out.
    free_from: HashMap<Place, u128>,
}

impl Networks {
    pub(super) fn ipv4() -> Self {
        Self::new(&IPV4_POOLS, 8, 24)
    }

    pub(super) fn ipv6() -> Self {
        Self::new(&IPV6_POOLS, 64, 96)
    }

    fn new(pools: &'static [Network], subnet_bits: u32, widest_bits: u32) -> Self {
        Self {
            pools,
            subnet_bits,
            widest_bits,
            real: BTreeSet::new(),
            stand_ins: BTreeMap::new(),
            free_from: HashMap::new(),
        }
    }

    /// Notes an address, with the host bits of the prefix that was written after it.
    pub(super) fn note(&mut self, address: u128, host_bits: Option<u32>) {
        self.real.extend(self.wide(address, host_bits));
        self.real.insert(Network::around(address, self.subnet_bits));
    }

    fn wide(&self, address: u128, host_bits: Option<u32>) -> Option<Network> {
        let is_wide = |bits: &u32| *bits > self.subnet_bits && *bits <= self.widest_bits;
        Some(Network::around(address, host_bits.filter(is_wide)?))
    }

    /// Finds room for all that has been noted, the widest first so that the others can go inside them.
    pub(super) fn settle(&mut self) {
        let mut waiting = Vec::from_iter(self.real.iter().copied());
        waiting.retain(|network| !self.stand_ins.contains_key(network));
        waiting.sort_by_key(|network| std::cmp::Reverse(network.host_bits));
        for network in waiting {
            let mut wider = network.host_bits + 1..=self.widest_bits;
            let parent = wider.find_map(|bits| {
                let around = Network::around(network.base, bits);
                self.stand_ins.get(&around).copied().map(Place::StandIn)
            });
            let is_wide = network.host_bits > self.subnet_bits;
            let pools: &[Network] = self.pools;
            let pools = &pools[..pools.len() - usize::from(is_wide)];
            let mut places = parent
                .into_iter()
                .chain(pools.iter().copied().map(Place::Pool));
            if let Some(stand_in) = places.find_map(|it| self.take(it, network.host_bits)) {
                self.stand_ins.insert(network, stand_in);
            }
        }
    }

    /// The next block of `place` that is free and holds no real address.
    fn take(&mut self, place: Place, host_bits: u32) -> Option<Network> {
        let (Place::Pool(room) | Place::StandIn(room)) = place;
        let mut from = self.free_from.get(&place).copied().unwrap_or(room.base);
        loop {
            let base = from.checked_next_multiple_of(1 << host_bits)?;
            let block = Network { base, host_bits };
            if block.end() > room.end() {
                return None;
            }
            match self.real.iter().find(|real| real.overlaps(block)) {
                Some(real) => from = real.end().max(block.end()),
                None => {
                    self.free_from.insert(place, block.end());
                    return Some(block);
                }
            }
        }
    }

    /// The first address of what stands for the address's subnet, or for the wider network that it names.
    pub(super) fn stand_in(&self, address: u128, host_bits: Option<u32>) -> Option<u128> {
        let named = self
            .wide(address, host_bits)
            .filter(|it| it.base == address);
        let subnet = Network::around(address, self.subnet_bits);
        let mut networks = named.into_iter().chain([subnet]);
        networks.find_map(|network| Some(self.stand_ins.get(&network)?.base))
    }
}
