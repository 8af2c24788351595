//! Security-group rules for etcd's peer port, in the shapes that OpenStack's tools print and take.

use whydown_sdk::prelude::*;

pub(crate) const PEER_PORT: u16 = 2380;
/// A rule that is printed a field to a line has its two bounds at most this far apart.
const FIELD_DISTANCE: u64 = 3;

pub(crate) const LITERALS: &[&str] = &[
    "port_range_m",
    "portRangeMin",
    "portRangeMax",
    "tcp.dst >= ",
    "tcp.dst == 2380",
    // A row of `openstack security group rule list`, whatever its ports.
    "| tcp         |",
    "2379:2380",
    "2380:2380",
    "2379-2380/tcp",
    "--dst-port ",
];

const LOWER: [&str; 3] = ["port_range_min", "portRangeMin", "tcp.dst >="];
const UPPER: [&str; 3] = ["port_range_max", "portRangeMax", "tcp.dst <="];

/// One bound of a rule, waiting for the other.
struct Bound {
    is_lower: bool,
    port: u16,
    source: u32,
    line: u64,
}

/// A rule that allows a range of ports, the peer port among them.
pub(crate) struct Range {
    pub(crate) ports: (u16, u16),
    pub(crate) proof: Proof,
}

/// The rules that let peer traffic through.
#[derive(Default)]
pub(crate) struct Rules {
    pub(crate) range: Option<Range>,
    /// A rule for the peer port alone, which OVN matches without a conjunction.
    pub(crate) single: Option<Proof>,
    pending: Option<Bound>,
}

impl Rules {
    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let text = log.text();
        let is_only = |this: &str, not: &str| text.contains(this) && !text.contains(not);
        if is_only("udp", "tcp") || is_only("egress", "ingress") {
            return;
        }
        self.read_bounds(log);
        if let Some(at) = text.find("tcp.dst == 2380")
            && let Some((port, quoted)) = value_of("tcp.dst ==", &text[at..])
        {
            self.add((port, port), log, quoted);
        }
        // iptables, ufw and firewalld write ranges the same way, but not beside these.
        if ["Port Range", "security group rule"]
            .iter()
            .any(|sign| text.contains(sign))
            || has_uuid(text)
        {
            self.read_ranges(log);
        }
    }

    /// Reads `port_range_min='2379'` and its kin, on one line or several, in either order.
    fn read_bounds(&mut self, log: &Log<'_>) {
        let text = log.text();
        for (at, _) in text.match_indices(['p', 't']) {
            let find = |keys: [&str; 3]| keys.iter().find_map(|key| value_of(key, &text[at..]));
            let lower = find(LOWER);
            let Some((port, quoted)) = lower.or_else(|| find(UPPER)) else {
                continue;
            };
            let bound = Bound {
                is_lower: lower.is_some(),
                port,
                source: log.source().id,
                line: log.line(),
            };
            match self.pending.take() {
                Some(other)
                    if other.is_lower != bound.is_lower
                        && other.source == bound.source
                        && other.line.abs_diff(bound.line) <= FIELD_DISTANCE =>
                {
                    self.add((port.min(other.port), port.max(other.port)), log, quoted);
                }
                _ => self.pending = Some(bound),
            }
        }
    }

    /// Reads `2379:2380`, `2379-2380/tcp` and `--dst-port 2380`.
    fn read_ranges(&mut self, log: &Log<'_>) {
        let mut previous = "";
        for word in log
            .text()
            .split([' ', '\t', '|', '"', '\'', ',', '='])
            .filter(|word| !word.is_empty())
        {
            let ports = match word.strip_suffix("/tcp") {
                Some(ports) => ports.split_once('-').or(Some((ports, ports))),
                None => word
                    .split_once(':')
                    .or((previous == "--dst-port").then_some((word, word))),
            };
            if let Some((Ok(lower), Ok(upper))) =
                ports.map(|(lower, upper)| (lower.parse(), upper.parse()))
            {
                self.add((lower, upper), log, word);
            }
            previous = word;
        }
    }

    fn add(&mut self, ports: (u16, u16), log: &Log<'_>, quoted: &str) {
        if ports == (PEER_PORT, PEER_PORT) {
            self.single.get_or_insert_with(|| log.cite_at(quoted));
        } else if (ports.0..=ports.1).contains(&PEER_PORT) {
            self.range.get_or_insert_with(|| Range {
                ports,
                proof: log.cite_at(quoted),
            });
        }
    }
}

/// The port that follows `key` at the start of `text`, and the text up to its end.
fn value_of<'a>(key: &str, text: &'a str) -> Option<(u16, &'a str)> {
    let value = text
        .strip_prefix(key)?
        .trim_start_matches([' ', '=', ':', '|', '\'', '"', '\\']);
    let rest = value.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((
        value[..value.len() - rest.len()].parse().ok()?,
        &text[..text.len() - rest.len()],
    ))
}

fn has_uuid(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_hexdigit() && c != '-')
        .any(|word| word.split('-').map(str::len).eq([8, 4, 4, 4, 12]))
}

#[cfg(test)]
mod tests {
    use whydown_sdk::testing::Input;

    use super::*;
    use crate::tests::{OLD, READ, verdict};

    const ID: &str = "0d7e42b9-55aa-4c1e-8f03-b6a1c9e27d44";

    fn read(text: &str) -> Option<Confidence> {
        verdict(
            [OLD, READ]
                .into_iter()
                .chain(text.replace("{ID}", ID).lines())
                .map(Input::log),
        )
    }

    #[test]
    fn reads_a_range_in_every_shape() {
        for text in [
            "direction='ingress', port_range_max='2380', port_range_min='2379', protocol='tcp'",
            r#"{"rules":[{"port_range_min":22,"port_range_max":22},{"port_range_min":2379,"port_range_max":2380}]}"#,
            "| port_range_max | 2380 |\n| port_range_min | 2379 |",
            "  port_range_min    = 2379\n  port_range_max    = 2380",
            "port_range_max: null\nport_range_min: null\nportRangeMax: 2380\nportRangeMin: 2379",
            "| {ID} | tcp         | IPv4      | 10.0.0.0/16 | 2379:2380  | ingress   | None |",
            "| {ID} | tcp         | IPv4 | 10.0.0.0/16 | 2000:3000 |",
            "{ID} tcp IPv4 10.0.0.0/16 2379:2380 None",
            r#"    "Port Range": "2379:2380","#,
            "| {ID} | master | ingress | IPv4 | 2379-2380/tcp | 10.0.0.0/16 (CIDR) |",
            "openstack security group rule create --protocol tcp --dst-port 2379:2380 master",
            "to-lport 1002 (outport == @pg_1 && ip4 && tcp && tcp.dst >= 2379 && tcp.dst <= 2380) allow-related",
        ] {
            assert_eq!(read(text), Some(Confidence::Likely), "{text}");
        }
    }

    #[test]
    fn a_rule_for_the_port_alone_is_no_range() {
        for text in [
            "port_range_max='2379', port_range_min='2379' port_range_max='2380', port_range_min='2380'",
            "| {ID} | tcp         | IPv4 | 10.0.0.0/16 | 2380:2380 |",
            "openstack security group rule create --protocol tcp --dst-port 2380 master",
            "match : \"ip4 && tcp && tcp.dst == 2380\"",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn other_ports_protocols_and_firewalls_are_ignored() {
        for text in [
            "port_range_max='9999', port_range_min='9000' port_range_max='22', port_range_min='22'",
            "port_range_max='2380', port_range_min='2379', protocol='udp'",
            "-A INPUT -p tcp -m multiport --dports 2379:2380 -j ACCEPT",
            "  ports: 6443/tcp 2379-2380/tcp 10250/tcp",
            "tcp.dst == 23800",
        ] {
            assert_eq!(read(text), Some(Confidence::Possible), "{text}");
        }
    }
}
