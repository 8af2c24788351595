//! What etcd prints, parsed once for the plugins that reason about it.
//!
//! A [`Reader`] turns log lines of etcd 2.2 to 3.6, text or zap, into [`Signal`]s. [`Membership`] builds the picture
//! of the cluster from them, [`Maintenance`] knows when disturbances were planned, and [`metrics`] reads samples.

pub mod advice;
pub mod effects;
mod episodes;
mod maintenance;
mod member;
mod membership;
pub mod metrics;
mod read;
mod signal;
pub mod sources;
mod table;

use std::time::Duration;

use whydown_sdk::{Conclusion, Confidence, Finding, Tally, Time};

pub use episodes::{Episode, Episodes};
pub use maintenance::Maintenance;
pub use member::{Endpoint, Member, MemberId, Role};
pub use membership::Membership;
pub use read::{BAD_ACCESS, Reader, Topic};
pub use signal::{ClientError, Damage, Failure, Listed, Mismatch, PeerFailure, Request, Signal};
pub use table::{MAX_MEMBERS, RECENT, entry, recent_entry, report_overflow};

/// The reason of a check that had no etcd log to go by. The report groups checks by their reason.
pub const NO_LOGS: &str = "no etcd logs";
/// The same for metrics.
pub const NO_METRICS: &str = "no etcd metrics";

/// How to get the logs that most rules need.
pub const COLLECT_LOGS: &str = "Get every member's log. `oc adm must-gather` and `talosctl support` have them, and \
    k3s writes them to its journal. Elsewhere, on each control-plane node: `crictl logs $(crictl ps -aql --name '^etcd$') > $(hostname).log 2>&1`.";
/// How to get the metrics.
pub const COLLECT_METRICS: &str = "Get every member's metrics twice, five minutes apart (without kubeadm, from port \
    2379 with a client certificate): `curl -s 127.0.0.1:2381/metrics > $(hostname)-$(date +%s).prom`.";

/// The raft lines of etcd 3.4's text log have whole seconds, so they can sort before lines that were written earlier.
pub const RAFT_CLOCK_STEP: Duration = Duration::from_secs(1);

/// Only this many members, and as many scrape targets, are given aliases. Reused names and addresses can chain them
/// all into one thing, for which the host takes 500 names.
const MAX_ALIASED: usize = 64;

/// The fact that the cluster's objects show no harm.
pub const CLUSTER_WELL: &str = "cluster-state/cluster-well";

/// Reports a finding. A fault of etcd stands however well the cluster looks, but a mere lead does not.
pub fn report(out: &mut Conclusion, finding: Finding) {
    out.report(match finding.confidence {
        Confidence::Possible => finding.ended_by(CLUSTER_WELL),
        _ => finding,
    });
}

/// How long a fault has shown, from its first repeat to its last.
#[must_use]
pub fn span(tally: &Tally) -> Duration {
    tally
        .first()
        .zip(tally.last())
        .map_or(Duration::ZERO, |(first, last)| last.since(first))
}

/// Whether both moments are known, and no further apart than this.
#[must_use]
pub fn is_within(a: Option<Time>, b: Option<Time>, limit: Duration) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.distance(b) <= limit)
}

/// Whether an etcd in this namespace serves an application, and no Kubernetes cluster.
fn is_an_applications(namespace: &str) -> bool {
    // Where HyperShift, ROSA, Gardener and Kamaji run the control planes of other clusters.
    let hosting = ["clusters-", "ocm-", "shoot--", "kamaji-"];
    !(whydown_text::is_platform(namespace) || hosting.iter().any(|it| namespace.starts_with(it)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_hosted_control_planes_etcd_is_no_applications() {
        let namespaces = ["kube-system", "clusters-shop", "shoot--a--b", "milvus"];
        assert_eq!(
            namespaces.map(super::is_an_applications),
            [false, false, false, true]
        );
    }
}
