//! Workloads that cannot resolve a name that exists.

use whydown_sdk::prelude::*;

use super::{PROGRAM_FAILS, rule};
use crate::model::Cluster;
use crate::model::dns::Resolved;
use crate::model::pod::Pod;
use crate::model::workload::Workload;
use crate::read::address::Address;
use crate::read::signs::{Sign, Trouble};
use crate::report::{Quoting, Report};
use crate::words::list;

pub(super) const RULES: &[Rule] = &[DNS_FAILING];

pub(super) const DNS_FAILING: Rule = rule("dns-failing", "A workload cannot resolve names that exist")
    .explains(PROGRAM_FAILS)
    .meaning("The pod does not ask the cluster's DNS: its `dnsPolicy` is `None` or `Default`, or it has `hostNetwork` without `ClusterFirstWithHostNet`. If its settings are the usual ones, this is only a symptom.")
    .look_alikes("A name is unknown for a moment if a pod starts before the Service is made. If many workloads fail, look at the cluster's DNS.")
    .next_steps(&["Use `dnsPolicy: ClusterFirst`."])
    .collect("The pod as YAML, since `describe` leaves its DNS settings out, and its log.")
    .sources(&["kubernetes/kubernetes v1.36, pkg/kubelet/network/dns/dns.go"])
    .examples(&[
        alarm!(database!(), pod!("web", "image: web", status!(crashing), "dnsPolicy: Default"), log!("web", "dial tcp: lookup db on 192.0.2.1:53: no such host")),
        quiet!(database!(), pod!("web", "image: web", status!(ready)), log!("web", "dial tcp: lookup db on 10.96.0.10:53: no such host")),
    ]);

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    let is_suspect =
        |it: &&Workload<'_>| !it.is_platform() && (!it.logged.is_empty() || it.is_failing());
    for workload in cluster.workloads.iter().filter(is_suspect) {
        let Some(pod) = workload.sample() else {
            continue;
        };
        let is_in_cluster = |address: &Address| {
            let is_a_service = || {
                matches!(
                    cluster.resolve(workload.namespace, &address.host),
                    Resolved::Service(_)
                )
            };
            !address.is_ip() && (address.host.contains(".svc") || is_a_service())
        };
        let mut errors = workload.signs(Trouble::Lookup).map(|it| it.sign);
        let error = errors.find(|sign| sign.addresses.first().is_some_and(is_in_cluster));
        if let Some(resolver) = other_resolver(cluster, &pod) {
            let error = error.or_else(|| workload.vague_error(&[Trouble::Lookup]));
            let needs_the_clusters = pod.spec("dnsPolicy").text() == "None"
                || workload
                    .calls
                    .iter()
                    .any(|call| is_in_cluster(&call.address));
            if error.is_some() || (needs_the_clusters && workload.has_run_and_fails()) {
                report.add(wrong_resolver(workload, &pod, &resolver, error));
            }
        } else if let Some(error) = error {
            report_symptom(cluster, workload, error, report);
        }
    }
}

/// What a pod asks in place of the cluster's DNS, in words.
fn other_resolver(cluster: &Cluster<'_>, pod: &Pod<'_>) -> Option<String> {
    let servers = pod
        .spec("dnsConfig")
        .get("nameservers")
        .items()
        .map(|it| it.text());
    let is_the_clusters = |server: &str| {
        matches!(cluster.resolve("", server), Resolved::Service(_))
            || server.starts_with("169.254.")
    };
    Some(match pod.spec("dnsPolicy").text() {
        "None" if !servers.clone().any(is_the_clusters) => format!("only {}", list(servers)),
        "Default" => "its node's resolver".into(),
        "ClusterFirst" if pod.spec("hostNetwork").is_true() => {
            "its node's resolver, as it has hostNetwork".into()
        }
        _ => return None,
    })
}

fn wrong_resolver(
    workload: &Workload<'_>,
    pod: &Pod<'_>,
    resolver: &str,
    error: Option<&Sign>,
) -> Finding {
    let (policy, servers) = (
        pod.spec("dnsPolicy"),
        pod.spec("dnsConfig").get("nameservers"),
    );
    let right = match pod.spec("hostNetwork").is_true() {
        true => "ClusterFirstWithHostNet",
        false => "ClusterFirst",
    };
    let title = format!(
        "Workload {} cannot resolve the cluster's names: it asks {resolver}",
        workload.title()
    );
    let patch = workload.patch(&format!(r#""dnsPolicy":"{right}","dnsConfig":null"#));
    let finding = workload
        .finding(&DNS_FAILING, title)
        .detail(format!(
            "Its dnsPolicy is {}, and only the cluster's DNS knows Services.",
            policy.text()
        ))
        .quote(policy.cite(), "")
        .sign(error)
        .quote(servers.first().cite(), "its name server")
        .next_step(format!("Use the cluster's DNS: {patch}."));
    match error {
        Some(_) => finding,
        None => finding.likely("That this is why it fails. Its log would show a failed lookup."),
    }
}

/// Lookups of a Service that exists fail, and the pod's settings are the usual ones or unknown.
fn report_symptom(
    cluster: &Cluster<'_>,
    workload: &Workload<'_>,
    error: &Sign,
    report: &mut Report<'_>,
) {
    let host = &error.addresses[0].host;
    let exists = match cluster.resolve(workload.namespace, host) {
        Resolved::Service(at) => !cluster.services[at].is_only_a_name(),
        _ => false,
    };
    if !workload.is_failing() || !(exists || error.is_unanswered()) {
        return;
    }
    let finding = workload
        .finding(&DNS_FAILING, format!("Workload {} cannot resolve {host}", workload.title()))
        .subject("host", host)
        .symptom_only()
        .sign(Some(error))
        .next_step("See whether the cluster's DNS is well: `kubectl -n kube-system get pods,endpoints -l k8s-app=kube-dns`.")
        .next_step(format!("Compare the pod's `dnsPolicy` and `dnsConfig` with those of one that works: {}.", workload.edit()));
    let own = [
        ("namespace", workload.namespace),
        ("workload", workload.name),
        ("host", host),
    ];
    report.relate(&own, "blames", &[("program", "coredns")], &finding);
    report.add(finding);
}
