use std::collections::BTreeMap;
use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::report_per_node;

use crate::addresses::{Addresses, History, Report};
use crate::node_finding;
use crate::platform::Platform;

/// What a wrong address breaks, whether it is steady or not.
pub(crate) const HARM: [&str; 5] = [
    "cluster-state/node-not-ready",
    "cluster-state/operator-degraded",
    "certs/name-mismatch",
    "certs/csr-pending",
    "etcd-election/peer-unreachable",
];

pub(crate) const WHERE_TO_PIN: &[Step] = &[
    Step::on(
        &["OpenShift"],
        "nodeip-configuration.service pins it: see `systemctl status nodeip-configuration`.",
    ),
    Step::on(
        &["kubeadm"],
        "Add the flag to KUBELET_EXTRA_ARGS in /etc/default/kubelet or /etc/sysconfig/kubelet.",
    ),
    Step::on(
        &["k3s", "RKE2"],
        "Set `node-ip` in `/etc/rancher/*/config.yaml`.",
    ),
    Step::on(&["Talos"], "Set `machine.kubelet.nodeIP.validSubnets`."),
];

pub(crate) const WRONG_ADDRESS: Rule = Rule::new("wrong-address", "A node reports an address that is not its own")
    .meaning(
        "A node's first InternalIP of an IP family is the API or ingress VIP, or is also another node's. Traffic for its kubelet, \
         etcd member and pods then reaches whichever machine holds that address.",
    )
    .look_alikes(
        "Cloud providers list a VIP after the node's own address, which is harmless. The Node of a deleted machine \
         keeps an address that a new one may have been given.",
    )
    .next_steps(&["Compare with `ip address` on the node. Pin the kubelet to the node's own address with `--node-ip`."])
    .collect("`oc get nodes,infrastructure -o yaml`")
    .explains(&HARM)
    .steps(WHERE_TO_PIN)
    .reach(Reach::Node)
    .sources(&[crate::KUBELET_SOURCE])
    .examples(&[
        Example::alarm(
            "vm-1   Ready   <none>   2h   v1.29.3   10.0.2.15   <none>   Debian 12   6.1.0   containerd://1.7.13\n\
             vm-2   Ready   <none>   2h   v1.29.3   10.0.2.15   <none>   Debian 12   6.1.0   containerd://1.7.13",
        ),
        Example::alarm(
            "Name:               vm-1\nAddresses:\n  InternalIP:  10.0.2.15\n\
             Name:               vm-2\nAddresses:\n  InternalIP:  10.0.2.15",
        ),
        Example::quiet(
            "Name:               vm-1\nAddresses:\n  InternalIP:  10.0.2.15\n  InternalIP:  10.0.2.9\n\
             Name:               vm-2\nAddresses:\n  InternalIP:  10.0.2.16\n  InternalIP:  10.0.2.9",
        ),
        Example::quiet(
            "vm-1   Ready   <none>   2h   v1.29.3   10.0.2.15   <none>   Debian 12   6.1.0   containerd://1.7.13\n\
             vm-2   Ready   <none>   2h   v1.29.3   10.0.2.16   <none>   Debian 12   6.1.0   containerd://1.7.13",
        ),
    ]);

/// A live kubelet reports at least every five minutes. An older report is of a machine that may be gone.
const SAME_MOMENT: Duration = Duration::from_secs(10 * 60);
const QUOTED_NODES: usize = 4;

fn reports_vip(node: &str, history: &History, platform: &Platform) -> Option<Finding> {
    let (report, vip) = history
        .reports
        .iter()
        .rev()
        .find_map(|report| Some((report, platform.vip(report.address)?)))?;
    let mut finding = node_finding(
        &WRONG_ADDRESS,
        node,
        &format!("{{node}} reports the {} VIP as its address", vip.role),
    )
    .detail(format!(
        "{} moves between nodes, and traffic for this one follows it.",
        vip.address
    ))
    .evidence(&report.proof)
    .evidence(&vip.proof);
    if let Some(time) = report.proof.time() {
        finding = finding.period(time, time);
    }
    let latest = history.reports.last()?;
    if platform.vip(latest.address).is_none() {
        finding = finding
            .state(State::Recovered)
            .evidence(&latest.proof.clone().note("its address since"));
    }
    Some(finding)
}

fn are_concurrent(a: &Report, b: &Report) -> bool {
    a.proof
        .time()
        .zip(b.proof.time())
        .map_or(a.source == b.source, |(a, b)| a.distance(b) <= SAME_MOMENT)
}

fn shared(holders: &[(&str, &Report)]) -> Finding {
    let address = holders[0].1.address.to_string();
    let quoted = &holders[..holders.len().min(QUOTED_NODES)];
    let names: Vec<_> = quoted.iter().map(|(node, _)| *node).collect();
    let more = if holders.len() > quoted.len() {
        " and others"
    } else {
        ""
    };
    let mut finding = Finding::new(&WRONG_ADDRESS)
        .title(format!(
            "{} nodes report the same address, {address}",
            holders.len()
        ))
        .detail(format!(
            "Traffic for {}{more} can reach only one of them.",
            names.join(", ")
        ))
        .reach(Reach::Cluster)
        .key(address);
    finding.evidence.extend(
        quoted
            .iter()
            .map(|(node, report)| report.proof.clone().note(node)),
    );
    if holders.iter().filter(|(_, report)| !report.is_down).count() < 2 {
        let unproven = "That the machine of each node still exists: a replacement may have been given its address.";
        return finding.confidence(Confidence::Likely).unproven(unproven);
    }
    finding
}

pub(crate) fn conclude(addresses: &Addresses, platform: &Platform, out: &mut Conclusion) {
    let mut findings: Vec<_> = addresses
        .histories()
        .filter_map(|(node, history)| reports_vip(node, history, platform))
        .collect();
    let named = addresses.histories().filter(|(node, _)| !node.is_empty());
    let (mut by_address, mut any) = (BTreeMap::<_, Vec<_>>::new(), None);
    for (node, report) in named.filter_map(|(node, history)| Some((node, history.reports.last()?)))
    {
        any = any.or(Some(&report.proof));
        if platform.vip(report.address).is_none() {
            by_address
                .entry(report.address)
                .or_default()
                .push((node, report));
        }
    }
    for mut alike in by_address.into_values() {
        while let Some(&(_, first)) = alike.first() {
            let holders = Vec::from_iter(alike.extract_if(.., |(_, it)| are_concurrent(first, it)));
            if holders.len() > 1 {
                findings.push(shared(&holders));
            }
        }
    }
    report_per_node(&WRONG_ADDRESS, findings, out);
    match any {
        _ if out.finding(&WRONG_ADDRESS).is_some() => {}
        Some(_) => out.ruled_out(
            &WRONG_ADDRESS,
            "no node reports a known VIP or another's address",
            any,
        ),
        None => out.no_evidence(&WRONG_ADDRESS, "no Node objects"),
    }
}
