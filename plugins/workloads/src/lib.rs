//! Says why a workload is down: it reasons over the objects as the scheduler, the endpoint controller and the volume
//! binder do, and uses Events and logs to say why.
//!
//! `read` keeps what arrives, `model` joins it into a graph, and each file of `rules` is a family of faults.
//!
//! Invariants:
//! - The present state decides. A complaint about something that is gone, or is well now, is nothing.
//! - What was not collected is unknown, never absent.
//! - Where a node or the platform is the reason, a rule is silent, or its finding is only a symptom.

mod model;
mod read;
mod report;
mod rules;
#[cfg(test)]
mod tests;
mod words;

use whydown_sdk::prelude::*;

use model::Cluster;
use read::notices::{KUBELET_LITERALS, Notices, PASTED};
use read::signs::{LITERALS, Logs};
use read::store::{self, Store};
use report::Report;

#[derive(Default)]
struct Workloads {
    store: Store,
    notices: Notices,
    logs: Logs,
}

impl Plugin for Workloads {
    const ABOUT: About = About::new(
        "workloads",
        env!("CARGO_PKG_VERSION"),
        "Why pods are not made, scheduled, started, ready or reached",
    );

    fn start(_: &Settings) -> Result<Self, String> {
        Ok(Self::default())
    }

    fn plan(&self) -> Plan {
        let kinds = || store::kinds().chain(["Event"]);
        Plan::new(rules::all())
            .subscribe(Subscription::logs(LITERALS.map(|(literal, _)| literal)))
            .subscribe(Subscription::logs(KUBELET_LITERALS))
            .subscribe(Subscription::logs(PASTED.map(|(literal, _)| literal)).programs(["unknown"]))
            .subscribe(Subscription::resources(kinds()))
            .subscribe(Subscription::resources(kinds()).partial())
    }

    fn log(&mut self, log: &Log<'_>) {
        const FIRST_PASTED: usize = LITERALS.len() + KUBELET_LITERALS.len();
        for index in log.literal_indexes() {
            if let Some((literal, trouble)) = LITERALS.get(index) {
                self.logs.line(log, literal, *trouble);
            } else if let Some(literal) = KUBELET_LITERALS.get(index - LITERALS.len()) {
                self.notices.kubelet_line(log, literal);
            } else if let Some((literal, reason)) = PASTED
                .get(index - FIRST_PASTED)
                .filter(|_| !log.is_event_row())
            {
                self.notices.pasted_line(log, literal, reason);
            }
        }
    }

    fn resource(&mut self, resource: &Resource<'_>) {
        match resource.kind() {
            "Event" => self.notices.event(resource),
            _ => self.store.add(resource),
        }
    }

    fn conclude(&self, out: &mut Conclusion) {
        for (count, what) in [
            (self.store.left_out, "objects"),
            (self.notices.left_out, "Events"),
            (self.logs.left_out, "log lines"),
        ] {
            if count > 0 {
                out.incomplete(format!(
                    "{count} {what} did not fit into its tables; analyze fewer namespaces at a time"
                ));
            }
        }
        let cluster = Cluster::new(&self.store, &self.notices, &self.logs, out.end());
        let mut report = Report::new(out);
        rules::check(&cluster, &mut report);
        report.finish(&rules::all());
    }
}

export_plugin!(Workloads);
