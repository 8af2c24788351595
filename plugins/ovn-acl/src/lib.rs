//! Diagnoses etcd peer traffic that an OpenStack cloud's OVN drops because of a port-range rule.

mod drops;
mod packages;
mod port_range_drops;
mod security_group;

use whydown_etcd::metrics::Latencies;
use whydown_etcd::{Reader, Topic};
use whydown_sdk::prelude::*;

use port_range_drops::Evidence;

struct OvnAcl {
    etcd: Reader,
    evidence: Evidence,
}

impl Plugin for OvnAcl {
    const ABOUT: About = About::new(
        "ovn-acl",
        env!("CARGO_PKG_VERSION"),
        "etcd peer traffic dropped by OVN port-range rules on OpenStack",
    );

    fn start(_: &Settings) -> Result<Self, String> {
        Ok(Self {
            etcd: Reader::new(&[Topic::PEERS, Topic::SLOW_SYNCS]),
            evidence: Evidence::default(),
        })
    }

    fn plan(&self) -> Plan {
        Plan::new([port_range_drops::RULE])
            .subscribe(self.etcd.subscription())
            .subscribe(Subscription::logs(
                [
                    drops::LITERALS,
                    security_group::LITERALS,
                    packages::LITERALS,
                ]
                .concat(),
            ))
            .subscribe(Latencies::subscription())
    }

    fn log(&mut self, log: &Log<'_>) {
        if let Some(signal) = self.etcd.read(log) {
            self.evidence.drops.signal(&signal, log);
        }
        // One line of a pasted ticket can hold all of these.
        let holds = |literals: &[&str]| log.literals().any(|literal| literals.contains(&literal));
        if holds(drops::LITERALS) {
            self.evidence.drops.log(log);
        }
        if holds(security_group::LITERALS) {
            self.evidence.rules.log(log);
        }
        if holds(packages::LITERALS) {
            self.evidence.packages.log(log);
        }
    }

    fn sample(&mut self, sample: &Sample<'_>) {
        self.evidence.latencies.observe(sample);
    }

    fn conclude(&self, out: &mut Conclusion) {
        whydown_etcd::report_overflow(out);
        self.evidence.conclude(out);
    }
}

export_plugin!(OvnAcl);

#[cfg(test)]
mod tests;
