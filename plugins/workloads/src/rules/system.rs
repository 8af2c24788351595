//! Kubernetes' own pods that are gone from a node that needs them. No log line says so: only the list of pods does.

use std::collections::BTreeSet;

use whydown_sdk::prelude::*;

use super::{effects, rule};
use crate::model::node::Node;
use crate::model::{Cluster, MINUTE};
use crate::read::notices::{Noticed, latest};
use crate::read::object::{Object, Shape};
use crate::report::{Quoting, Report};
use crate::words::{has_any, list};

pub(super) const RULES: &[Rule] = &[SYSTEM_POD_MISSING];

const NAMESPACE: &str = "kube-system";

const SYSTEM_POD_MISSING: Rule = rule("system-pod-missing", "The scheduler, the controller manager or kube-proxy has no pod")
    .reach(Reach::Cluster)
    .explains(effects!["no-scheduler"])
    .explained_by(&["control-plane/manifest-invalid"])
    .meaning("The pods of `kube-system` are listed, and the API server's is among them. The scheduler's or the controller manager's is not, or a Ready node has lost its kube-proxy.")
    .look_alikes("Where these programs are systemd units, see `node-health/service-stopped`. Some network plugins replace kube-proxy.")
    .next_steps(&["Put the program's manifest or DaemonSet back."])
    .collect("`kubectl -n kube-system get pods,daemonsets,events -o wide`, and `/etc/kubernetes/manifests` of the control-plane nodes.")
    .sources(&["kubernetes/kubernetes v1.34.3, a recording of kubeadm with the scheduler's manifest removed"])
    .examples(&[
        alarm!(
            "$ kubectl get pods -n kube-system\nNAME READY STATUS RESTARTS AGE\netcd-cp-1 1/1 Running 0 9d\n",
            "kube-apiserver-cp-1 1/1 Running 0 9d\nkube-controller-manager-cp-1 1/1 Running 0 9d\ncoredns-5d78c9869d-x2x4z 1/1 Running 0 9d\nkube-proxy-b7wkq 1/1 Running 0 9d\n",
            "metrics-server-7db4fb59f9-q5zxm 1/1 Running 0 9d\n",
        ),
        quiet!(
            "$ kubectl get pods -n kube-system\nNAME READY STATUS RESTARTS AGE\ncoredns-5d78c9869d-x2x4z 1/1 Running 0 9d\n",
            "kube-apiserver-cp-1 1/1 Running 0 9d\nkube-controller-manager-cp-1 1/1 Running 0 9d\nkube-proxy-b7wkq 1/1 Running 0 9d\n",
        ),
        quiet!("$ kubectl get pods -n kube-system\nNAME READY STATUS RESTARTS AGE\netcd-cp-1 1/1 Running 0 9d\nkube-apiserver-cp-1 1/1 Running 0 9d\n"),
    ]);

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    let system = Vec::from_iter(
        cluster
            .store
            .all("Pod")
            .filter(|pod| &*pod.namespace == NAMESPACE),
    );
    let pods_of = |program: &str| {
        Vec::from_iter(
            system
                .iter()
                .copied()
                .filter(|pod| pod.name.starts_with(program)),
        )
    };
    let (servers, proxies) = (pods_of("kube-apiserver-"), pods_of("kube-proxy-"));
    // A list with these is no excerpt, and static pods show up within a minute or two of a start.
    let has_add_ons = !pods_of("coredns-").is_empty() || !pods_of("kube-dns-").is_empty();
    let Some(server) = servers
        .first()
        .filter(|it| has_add_ons && it.health.is_ready())
    else {
        return;
    };
    let is_settled = cluster.age(server).is_some_and(|age| age > 2 * MINUTE);
    let stops_of = |program: &'static str| {
        let is_its_pod = move |it: &&Noticed| {
            &*it.object.namespace == NAMESPACE && it.object.name.starts_with(program)
        };
        let notices = cluster
            .notices
            .all("Pod")
            .filter(is_its_pod)
            .flat_map(|it| &it.notices);
        notices.filter(|it| it.reason == "Killing" && it.says(&["Stopping container"]))
    };
    let stop_of = |program| latest(stops_of(program));
    let missing = |program: &'static str, title: String, beside: &Object| {
        let finding = Finding::new(&SYSTEM_POD_MISSING)
            .title(title)
            .component(program)
            .subject("program", program);
        finding
            .notice(stop_of(program))
            .quote(beside.cite_name(), "listed, unlike it")
    };
    for (program, other, phase, harm) in [
        (
            "kube-scheduler",
            "kube-controller-manager",
            "scheduler",
            "New pods stay Pending with no Events.",
        ),
        (
            "kube-controller-manager",
            "kube-scheduler",
            "controller-manager",
            "No controller makes pods, updates endpoints or notices a lost node.",
        ),
    ] {
        let is_gone = pods_of(program).is_empty()
            && (stop_of(program).is_some()
                || (is_settled && !pods_of(other).is_empty() && !proxies.is_empty()));
        if is_gone {
            let node = server.name.trim_start_matches("kube-apiserver-");
            let finding = missing(program, format!("{program} is gone: it has no pod on {node} or elsewhere"), server)
                .detail(harm)
                .next_step(format!("On {node}, put `{program}.yaml` back into the kubelet's folder of static pods, `/etc/kubernetes/manifests`."))
                .next_step_on(&["kubeadm"], format!("If the file is lost: `kubeadm init phase control-plane {phase}`."));
            // A table is in the order of names, and people paste only its start.
            let may_be_cut_off =
                server.shape() == Some(Shape::Row) && system.iter().all(|pod| &*pod.name < program);
            report.add(match may_be_cut_off && stop_of(program).is_none() {
                true => finding
                    .confidence(Confidence::Possible)
                    .unproven("That the list of pods is whole."),
                false => finding,
            });
        }
    }
    let is_replaced = ["cilium", "kube-router", "antrea"]
        .iter()
        .any(|agent| !pods_of(agent).is_empty());
    let is_placed = proxies.iter().all(|pod| !pod.node.is_empty());
    let has_stopped_for_good =
        stop_of("kube-proxy").is_some_and(|it| cluster.ago(it).is_none_or(|ago| ago > MINUTE / 2));
    if is_replaced || !is_placed || !has_stopped_for_good {
        return;
    }
    let (mut served, mut stopped_on) = (BTreeSet::new(), BTreeSet::new());
    served.extend(proxies.iter().map(|pod| pod.node.to_string()));
    stopped_on.extend(stops_of("kube-proxy").map(|it| it.node.to_string()));
    // A table of Events names no node. Windows and virtual nodes never have such a pod.
    let had_it = |node: &Object| {
        let is_other = has_any(
            node.labels().json(),
            &["\"windows\"", "\"fargate\"", "\"virtual-kubelet\""],
        );
        stopped_on.contains(&*node.name) || (stopped_on.contains("") && !is_other)
    };
    let lacks_it = |node: &&Node<'_>| {
        node.is_ready && !served.contains(&*node.object.name) && had_it(node.object)
    };
    let nodes = Vec::from_iter(
        cluster
            .nodes
            .iter()
            .filter(lacks_it)
            .map(|node| &*node.object.name),
    );
    let finding = missing("kube-proxy", format!("kube-proxy is gone from {}", list(nodes.iter().copied())), server)
        .detail("Services that change, or are new, cannot be reached from there.")
        .next_step("See whether its DaemonSet is there, and which nodes it selects: `kubectl -n kube-system get daemonset kube-proxy`.")
        .next_step_on(&["kubeadm"], "If it was deleted: `kubeadm init phase addon kube-proxy`.");
    match nodes[..] {
        [] => {}
        [node] => report.add(finding.reach(Reach::Node).subject("node", node)),
        _ => report.add(finding),
    }
}
