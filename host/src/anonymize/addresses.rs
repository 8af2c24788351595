//! Finds IPv4, IPv6 and MAC addresses however they are spelled, and replaces them.

use std::collections::{HashMap, HashSet};
use std::net::{Ipv4Addr, Ipv6Addr};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::networks::Networks;
use super::{Replacement, escapes, pattern};

/// Four numbers or more, joined as in an address, or in a name or variable that is made of one.
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+(?:[._-][0-9]+){3,}"));
/// Only the ranges that are in use, since times and checksums have colons too. Names spell one with dashes.
static IPV6: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)(?:200[0-3]|2[4-9a-f][0-9a-f]{2}|3fff|f[cde][0-9a-f]{2})(?::[0-9a-f:]+|-[0-9a-f-]+)",
    )
});
/// Longer runs are matched whole, so that no part of a fingerprint is taken for one.
static MAC: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:[0-9a-f]{2}(?:(?::[0-9a-f]{2}){5,}|(?:-[0-9a-f]{2}){5,})|(?:enx|wlx)[0-9a-f]{12})\b",
    )
});

const LONGEST_IPV6: usize = 39;
const PUBLIC_RESOLVERS: [[u8; 4]; 5] = [[8; 4], [8, 8, 4, 4], [1; 4], [1, 0, 0, 1], [9; 4]];
/// What clouds put before an address to make a host's name of it.
const NAME_PREFIXES: [&str; 4] = ["ip-", "ip_", "ec2-", "host-"];
/// 00:00:5e:00:53:00, where the range for documentation begins.
const FIRST_MAC: u64 = 0x5e00_5300;
/// An interface id below this was chosen by hand, and tells nothing. Others may hold a MAC address.
const CHOSEN_IDS: u64 = 0x1_0000;
/// Stands for an address when every reserved range is used up.
const NO_ROOM: &str = "<address>";

#[derive(Clone, Copy)]
enum Address {
    /// With whether it is written backwards, as under in-addr.arpa.
    V4(Ipv4Addr, bool),
    V6(Ipv6Addr),
    Mac(u64),
}

struct Found {
    span: Range<usize>,
    address: Address,
    /// What stands between its numbers.
    separator: &'static str,
}

#[derive(Debug)]
pub(super) struct Addresses {
    ipv4: Networks,
    ipv6: Networks,
    known: HashSet<Ipv4Addr>,
    interface_ids: HashMap<u64, u64>,
    macs: HashMap<u64, u64>,
}

impl Default for Addresses {
    fn default() -> Self {
        Self {
            ipv4: Networks::ipv4(),
            ipv6: Networks::ipv6(),
            known: HashSet::new(),
            interface_ids: HashMap::new(),
            macs: HashMap::new(),
        }
    }
}

impl Addresses {
    pub(super) fn learn<'a>(&mut self, texts: impl Iterator<Item = &'a String>) {
        for text in texts {
            let text = &escapes::blanked(text);
            for found in self.find(text) {
                self.note(found.address, &text[found.span.end..]);
            }
        }
        self.ipv4.settle();
        self.ipv6.settle();
    }

    fn note(&mut self, address: Address, rest: &str) {
        match address {
            Address::V4(address, _) => {
                self.known.insert(address);
                self.ipv4
                    .note(address.to_bits().into(), host_bits(rest, 32));
            }
            Address::V6(address) => {
                let next = CHOSEN_IDS + self.interface_ids.len() as u64;
                let id = address.to_bits() as u64;
                if id >= CHOSEN_IDS {
                    self.interface_ids.entry(id).or_insert(next);
                }
                if !address.is_unicast_link_local() {
                    self.ipv6.note(address.to_bits(), host_bits(rest, 128));
                }
            }
            Address::Mac(address) => {
                let next = FIRST_MAC + 1 + self.macs.len() as u64;
                self.macs.entry(address).or_insert(next);
            }
        }
    }

    /// Whether the name is an address and ordinary words, such as `ip-10-0-1-5`, and so needs no pseudonym of its own.
    pub(super) fn is_spelled_in(&self, name: &str) -> bool {
        self.find(name).first().is_some_and(|found| {
            let around = [&name[..found.span.start], &name[found.span.end..]];
            let is_plain = |words: &&str| super::vocabulary::is_plain(words);
            around.iter().all(is_plain)
        })
    }

    pub(super) fn replacements(&self, text: &str) -> Vec<Replacement> {
        let text = &escapes::blanked(text);
        let replace = |found: Found| Replacement {
            text: (self.stand_in(&found, &text[found.span.end..]))
                .unwrap_or_else(|| NO_ROOM.into()),
            span: found.span,
        };
        self.find(text).into_iter().map(replace).collect()
    }

    fn stand_in(&self, found: &Found, rest: &str) -> Option<String> {
        let separator = found.separator;
        match found.address {
            Address::V4(real, is_reversed) => {
                let subnet = self
                    .ipv4
                    .stand_in(real.to_bits().into(), host_bits(rest, 32))?;
                let mut octets = (subnet as u32 | (real.to_bits() & 0xff)).to_be_bytes();
                if is_reversed {
                    octets.reverse();
                }
                Some(octets.map(|octet| octet.to_string()).join(separator))
            }
            Address::V6(real) => {
                let subnet = match real.is_unicast_link_local() {
                    true => real.to_bits() >> 64 << 64,
                    false => self.ipv6.stand_in(real.to_bits(), host_bits(rest, 128))?,
                };
                let id = real.to_bits() as u64;
                let id = self.interface_ids.get(&id).copied().unwrap_or(id);
                let address = Ipv6Addr::from_bits(subnet | u128::from(id));
                Some(address.to_string().replace(':', separator))
            }
            Address::Mac(real) => {
                let bytes = self.macs.get(&real)?.to_be_bytes();
                Some(bytes.map(|byte| format!("{byte:02x}"))[2..].join(separator))
            }
        }
    }

    fn find(&self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        for run in NUMBERS.find_iter(text) {
            found.extend(self.ipv4_in(text, run.range()));
        }
        found.extend(
            IPV6.find_iter(text)
                .filter_map(|it| ipv6_at(text, it.range())),
        );
        found.extend(
            MAC.find_iter(text)
                .filter_map(|it| mac_at(text, it.range())),
        );
        found
    }

    /// The addresses in a run of numbers, such as the two of `10.0.0.1-10.0.0.9`.
    fn ipv4_in(&self, text: &str, run: Range<usize>) -> Vec<Found> {
        let mut numbers = Vec::new();
        let mut start = run.start;
        for number in text[run].split(['.', '_', '-']) {
            numbers.push(start..start + number.len());
            start += number.len() + 1;
        }
        let mut found: Vec<Found> = Vec::new();
        for four in numbers.windows(4) {
            let span = four[0].start..four[3].end;
            if found.last().is_none_or(|last| last.span.end < span.start) {
                found.extend(self.ipv4_at(text, span));
            }
        }
        found.retain(|it| !matches!(it.address, Address::V4(address, _) if is_well_known(address)));
        found
    }

    fn ipv4_at(&self, text: &str, span: Range<usize>) -> Option<Found> {
        let (before, spelled, after) =
            (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let (separator, address) = [".", "-", "_"].into_iter().find_map(|separator| {
            let is_only_one = spelled.matches(separator).count() == 3;
            let address: Ipv4Addr = spelled.replace(separator, ".").parse().ok()?;
            is_only_one.then_some((separator, address))
        })?;
        let is_reversed = after.starts_with(".in-addr");
        let is_address = match separator {
            _ if is_reversed || self.known.contains(&address) => true,
            "." => !is_part_of_a_version(address, before, after),
            _ => is_part_of_a_name(address, before, after),
        };
        let address = match is_reversed {
            true => Ipv4Addr::from_bits(address.to_bits().swap_bytes()),
            false => address,
        };
        is_address.then_some(Found {
            span,
            address: Address::V4(address, is_reversed),
            separator,
        })
    }
}

/// Those that mean the same on every network. From 255 on they are masks.
fn is_well_known(address: Ipv4Addr) -> bool {
    matches!(address.octets()[0], 0 | 255)
        || address.is_loopback()
        || address.is_link_local()
        || address.is_multicast()
        || PUBLIC_RESOLVERS.contains(&address.octets())
}

fn is_part_of_a_version(address: Ipv4Addr, before: &str, after: &str) -> bool {
    let is_digit = |it: char| it.is_ascii_digit();
    let follows_a_number = before
        .strip_suffix('.')
        .is_some_and(|it| it.ends_with(is_digit));
    let is_called_one = before.ends_with(['v', 'V'])
        || (before.trim_end_matches([' ', ':', '=', '"', '\\'])).ends_with("ersion");
    // As in a kernel's release, or an object identifier. After a higher number it is more likely a port.
    let goes_on = address.octets()[0] < 10
        && (after
            .strip_prefix('.')
            .is_some_and(|it| it.starts_with(is_digit))
            || after
                .strip_prefix('-')
                .is_some_and(|it| it.starts_with(char::is_alphabetic)));
    !address.is_private() && (follows_a_number || is_called_one || goes_on)
}

fn is_part_of_a_name(address: Ipv4Addr, before: &str, after: &str) -> bool {
    let previous = before.rsplit(|it: char| !it.is_ascii_digit()).nth(1);
    let follows_a_year = previous.is_some_and(|it| it.len() == 4 && it.starts_with("20"));
    let has_a_domain = [".nip.io", ".sslip.io"]
        .iter()
        .any(|it| after.starts_with(it));
    NAME_PREFIXES.iter().any(|prefix| before.ends_with(prefix))
        || has_a_domain
        || (address.is_private() && !follows_a_year)
}

/// The longest address that begins the span: a port or a colon may follow it.
fn ipv6_at(text: &str, span: Range<usize>) -> Option<Found> {
    let spelled = &text[span.clone()];
    let separator = if spelled.contains(':') { ":" } else { "-" };
    // Such as fd00::/8.
    let is_a_whole_range = spelled.ends_with("::") && host_bits(&text[span.end..], 128) > Some(112);
    if is_a_whole_range || text[..span.start].ends_with(|it: char| it.is_ascii_hexdigit()) {
        return None;
    }
    let with_colons = spelled.replace('-', ":");
    let ends = (1..=spelled.len().min(LONGEST_IPV6)).rev();
    let mut ends = ends.filter(|end| *end == spelled.len() || with_colons[*end..].starts_with(':'));
    ends.find_map(|end| {
        Some(Found {
            address: Address::V6(with_colons[..end].parse().ok()?),
            span: span.start..span.start + end,
            separator,
        })
    })
}

fn mac_at(text: &str, mut span: Range<usize>) -> Option<Found> {
    let separator = [":", "-"]
        .into_iter()
        .find(|it| text[span.clone()].contains(it));
    if separator.is_none() {
        span.start += "enx".len();
    }
    let digits = text[span.clone()].replace([':', '-'], "");
    let address = u64::from_str_radix(&digits, 16).ok()?;
    let is_a_date = separator == Some("-") && digits.bytes().all(|it| it.is_ascii_digit());
    let is_special = matches!(address, 0 | 0xffff_ffff_ffff);
    (digits.len() == 12 && !is_a_date && !is_special).then_some(Found {
        span,
        address: Address::Mac(address),
        separator: separator.unwrap_or_default(),
    })
}

/// What the `/16` that begins `rest` leaves to hosts.
fn host_bits(rest: &str, width: u32) -> Option<u32> {
    let mut pieces = rest
        .strip_prefix('/')?
        .split(|it: char| !it.is_ascii_digit());
    width.checked_sub(pieces.next()?.parse().ok()?)
}
