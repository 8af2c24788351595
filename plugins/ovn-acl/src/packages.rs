//! The OVN versions that the evidence names, and whether they renumber conjunctions.

use whydown_sdk::prelude::*;

/// The first Red Hat build that was verified as fixed, as version and release.
const FIXED_BUILD: [u32; 4] = [20, 6, 2, 11];
/// Upstream keeps conjunction ids from this version on.
const FIXED_UPSTREAM: [u32; 4] = [20, 9, 0, 0];

pub(crate) const LITERALS: &[&str] = &["ovn2", "ovn-2", "ovn-host", "ovn-controller 2"];

/// What follows the name's `ovn` in the packages that carry ovn-controller or share its version.
const PARTS: [&str; 7] = [
    "-2021",
    "-host",
    "-common",
    "-central",
    "-controller",
    "-vtep",
    ".x86_64",
];

/// A version of OVN.
pub(crate) struct Package {
    pub(crate) version: String,
    pub(crate) proof: Proof,
    source: u32,
}

/// The first affected and the first fixed version of each source.
#[derive(Default)]
pub(crate) struct Packages {
    affected: Vec<Package>,
    fixed: Vec<Package>,
}

impl Packages {
    pub(crate) fn log(&mut self, log: &Log<'_>) {
        // A pod's OVN is the cluster's own network, not that of the OpenStack hosts under it.
        if log.source().pod.is_some() || log.source().container.is_some() {
            return;
        }
        let (text, source) = (log.text(), log.source().id);
        for (at, _) in text.match_indices("ovn") {
            // The numbers of this wrapper package are not OVN's.
            let version =
                version_after(&text[at + 3..]).filter(|_| !text[..at].ends_with("rhosp-"));
            let Some((version, numbers)) = version else {
                continue;
            };
            let is_red_hat_build = text[at..].starts_with("ovn2.13");
            let is_fixed = numbers
                >= if is_red_hat_build {
                    FIXED_BUILD
                } else {
                    FIXED_UPSTREAM
                };
            let known = if is_fixed {
                &mut self.fixed
            } else {
                &mut self.affected
            };
            if !known.iter().any(|package| package.source == source) {
                known.push(Package {
                    version: version.into(),
                    proof: log.cite_at(version),
                    source,
                });
            }
        }
    }

    /// An affected version. A source that names both kinds, as an update's log or a discussion does, does not
    /// tell which one ran.
    pub(crate) fn affected(&self) -> Option<&Package> {
        self.affected
            .iter()
            .find(|old| self.fixed.iter().all(|new| new.source != old.source))
    }

    /// A fixed version, if no other kind is named.
    pub(crate) fn fixed(&self) -> Option<&Package> {
        self.fixed.first().filter(|_| self.affected.is_empty())
    }
}

/// Reads what follows `ovn` in `ovn2.13-host-20.06.2-11.el8fdp`, `ovn-host  20.03.2-0ubuntu1` and the like.
fn version_after(name: &str) -> Option<(&str, [u32; 4])> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    // The series in `ovn2.13` belongs to the name.
    let mut rest = name.trim_start_matches(is_numeric);
    rest = rest.strip_prefix("x86_64").unwrap_or(rest);
    for part in PARTS {
        rest = rest.strip_prefix(part).unwrap_or(rest);
    }
    let text = rest.strip_prefix(['-', ' ', '\t'])?.trim_start();
    let mut numbers = [0; 4];
    let mut rest = text;
    for (number, separator) in numbers.iter_mut().zip(["", ".", ".", "-"]) {
        let digits = rest.strip_prefix(separator).unwrap_or_default();
        let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        match digits[..digits.len() - after.len()].parse() {
            Ok(parsed) => (*number, rest) = (parsed, after),
            Err(_) if separator == "-" => {}
            Err(_) => return None,
        }
    }
    // OVN went from 2.x to numbering by year. A fourth dotted number makes it an address.
    let is_address = rest
        .strip_prefix('.')
        .is_some_and(|more| more.starts_with(is_numeric))
        && numbers[3] == 0;
    (matches!(numbers[0], 2 | 20..=99) && !is_address)
        .then(|| (&text[..text.len() - rest.len()], numbers))
}

#[cfg(test)]
mod tests {
    use whydown_sdk::testing::Input;

    use super::*;
    use crate::tests::{RANGE, READ, verdict};

    fn read(inputs: impl IntoIterator<Item = Input>) -> Option<Confidence> {
        verdict([RANGE, READ].map(Input::log).into_iter().chain(inputs))
    }

    fn version_in(text: &str) -> Option<&str> {
        Some(version_after(text.split_once("ovn")?.1)?.0)
    }

    #[test]
    fn old_versions_are_affected() {
        for (text, version) in [
            ("ovn2.11-2.11.1-24.el7fdp.x86_64", "2.11.1-24"),
            ("ovn2.13-host-20.06.2-9.el8fdp.x86_64", "20.06.2-9"),
            (
                "ovn2.13.x86_64    20.03.0-4.el8fdp   @fast-datapath",
                "20.03.0-4",
            ),
            ("openvswitch-ovn-host-2.9.0-103.el7fdp.x86_64", "2.9.0-103"),
            (
                "ii  ovn-host   20.03.2-0ubuntu0.20.04.4  amd64",
                "20.03.2-0",
            ),
            ("ovn-20.06.2-12.fc32.x86_64", "20.06.2-12"),
            ("ovn-controller 20.03.0", "20.03.0"),
        ] {
            assert_eq!(
                (read([Input::log(text)]), version_in(text)),
                (Some(Confidence::Likely), Some(version)),
                "{text}"
            );
        }
    }

    #[test]
    fn later_versions_are_fixed() {
        for (text, version) in [
            ("ovn2.13-20.06.2-11.el8fdp.x86_64", "20.06.2-11"),
            ("ovn-2021-host-21.12.0-94.el8fdp.x86_64", "21.12.0-94"),
            ("ovn22.03-22.03.0-118.el9fdp.x86_64", "22.03.0-118"),
            ("ovn-controller 20.09.0", "20.09.0"),
        ] {
            assert_eq!(
                (read([Input::log(text)]), version_in(text)),
                (None, Some(version)),
                "{text}"
            );
        }
    }

    #[test]
    fn other_numbers_are_no_version() {
        for text in [
            "rhosp-ovn-2.13.0-12.el8ost.noarch",
            "ovn-host 20.1.2.3",
            "ovn-2f6d1a-0",
            "ovn2é",
            "ovn-host",
        ] {
            assert_eq!(
                read([Input::log(text)]),
                Some(Confidence::Possible),
                "{text}"
            );
        }
        let in_pod = Input::log("ovn-controller 20.03.0")
            .source(|source| source.pod = Some("ovnkube-node".into()));
        assert_eq!(read([in_pod]), Some(Confidence::Possible));
    }

    #[test]
    fn one_old_host_is_enough_but_one_file_with_both_kinds_decides_nothing() {
        let (old, new) = (
            Input::log("ovn2.13-20.03.0-4.el8fdp"),
            Input::log("ovn2.13-20.12.0-1.el8fdp"),
        );
        assert_eq!(read([old.clone(), new.clone()]), Some(Confidence::Possible));
        assert_eq!(
            read([
                old,
                new.source(|source| source.path = "compute-1.txt".into())
            ]),
            Some(Confidence::Likely)
        );
    }
}
