//! NetworkPolicies that drop a call that a workload makes.

use whydown_sdk::prelude::*;
use whydown_text::{kubectl, qualified};

use super::{effects, rule};
use crate::model::Cluster;
use crate::model::labels::{selects, show_selector};
use crate::model::service::Service;
use crate::model::workload::Workload;
use crate::read::field::Field;
use crate::read::object::{Object, Shape};
use crate::read::signs::Trouble;
use crate::report::{Quoting, Report};
use crate::words::json_string;

pub(super) const RULES: &[Rule] = &[NETWORK_POLICY];

macro_rules! guarded {
    ($from:literal) => {
        concat!(
            database!(),
            object!("NetworkPolicy", "db", "spec: {podSelector: {matchLabels: {app: db}}, policyTypes: [Ingress], ingress: [{from: [{podSelector: {matchLabels: {app: ", $from, "}}}]}]}"),
            pod!("web", "env: [{name: DB_HOST, value: db}]", status!(crashing)),
            log!("web", r#"connection to server at "db" (10.96.0.7), port 5432 failed: Connection timed out"#),
        )
    };
}

/// A pod that may call only one port.
macro_rules! confined {
    ($port:literal, $line:literal) => {
        concat!(
            object!(
                "NetworkPolicy",
                "web",
                "spec: {podSelector: {}, policyTypes: [Egress], egress: [{ports: [{port: ",
                $port,
                "}]}]}"
            ),
            pod!("web", "image: web", status!(crashing)),
            log!("web", $line),
        )
    };
}

const NETWORK_POLICY: Rule = rule("network-policy", "A NetworkPolicy drops a call that a workload makes")
    .explains(effects!["dns-failing", "job-failed", "init-container-failing", "probe-failing", "probe-too-early", "general/program-exits"])
    .meaning("A policy isolates the caller or the pods that it calls, and no policy allows this connection, or the caller's DNS queries. It is claimed if the caller fails, and is a lead if it is only set to make the call.")
    .look_alikes("Some network plugins enforce no policy. A rule with an IP block is taken to allow the call.")
    .next_steps(&["Add a rule that allows the call."])
    .collect("`kubectl get networkpolicies,pods,services,namespaces -A -o yaml`, and the caller's log.")
    .sources(&["kubernetes/api v0.36, networking/v1/types.go"])
    .examples(&[
        alarm!(guarded!("api")),
        quiet!(guarded!("web")),
        alarm!(confined!(443, "lookup db on 10.96.0.10:53: i/o timeout")),
        quiet!(confined!(443, "lookup db on 10.96.0.10:53: no such host")),
        quiet!(confined!(5353, "lookup db on 172.30.0.10:53: i/o timeout")),
    ]);

/// One end of a connection.
#[derive(Clone, Copy)]
struct End<'a> {
    namespace: &'a str,
    labels: Field<'a>,
}

#[derive(Clone, Copy)]
struct Direction {
    kind: &'static str,
    rules: &'static str,
    peers: &'static str,
}

const INGRESS: Direction = Direction {
    kind: "Ingress",
    rules: "spec/ingress",
    peers: "from",
};
const EGRESS: Direction = Direction {
    kind: "Egress",
    rules: "spec/egress",
    peers: "to",
};

fn end_of<'a>(workload: &Workload<'a>) -> Option<End<'a>> {
    let pod = workload
        .sample()
        .filter(|pod| !pod.spec("hostNetwork").is_true())?;
    Some(End {
        namespace: workload.namespace,
        labels: pod.object.labels(),
    })
    .filter(|it| it.labels.is_known())
}

/// Whatever is not known counts as allowed.
fn admits(cluster: &Cluster<'_>, peer: Field<'_>, home: &str, other: End<'_>) -> bool {
    let of_namespaces = peer.get("namespaceSelector");
    let own_label = format!(
        r#"{{"kubernetes.io/metadata.name":{}}}"#,
        json_string(other.namespace)
    );
    let is_in_namespace = match cluster
        .store
        .find("Namespace", "", other.namespace)
        .map(Object::labels)
        .filter(|it| it.is_set())
    {
        _ if !of_namespaces.is_known() => other.namespace == home,
        Some(labels) => selects(of_namespaces, labels),
        None => {
            of_namespaces
                .json()
                .matches("kubernetes.io/metadata.name")
                .count()
                == 0
                || selects(of_namespaces, Field::new(&own_label, None))
        }
    };
    peer.get("ipBlock").is_set()
        || (is_in_namespace && selects(peer.get("podSelector"), other.labels))
}

fn allows_port(rule: Field<'_>, port: Option<u64>) -> bool {
    let covers = |it: Field<'_>| {
        let first = it.get("port").number();
        first.is_none()
            || port.is_none()
            || (first <= port && port <= it.get("endPort").number().or(first))
    };
    !rule.get("ports").is_set() || rule.get("ports").items().any(covers)
}

/// A policy that isolates one end, if none allows the connection. With no other end, any peer will do.
fn blocker<'a>(
    cluster: &Cluster<'a>,
    direction: Direction,
    own: End<'_>,
    other: Option<End<'_>>,
    port: Option<u64>,
) -> Option<&'a Object> {
    let mut policies = cluster.policies("NetworkPolicy", own.namespace);
    policies.retain(|policy| selects(policy.setting("spec/podSelector"), own.labels));
    if policies
        .iter()
        .any(|policy| policy.shape() == Some(Shape::Row))
    {
        return None;
    }
    policies.retain(|policy| {
        policy
            .setting("spec/policyTypes")
            .items()
            .any(|it| it.text() == direction.kind)
    });
    let allows = |rule: Field<'_>| {
        let peers = rule.get(direction.peers);
        allows_port(rule, port)
            && (!peers.is_set()
                || other.is_none_or(|other| {
                    peers
                        .items()
                        .any(|peer| admits(cluster, peer, own.namespace, other))
                }))
    };
    let is_allowed = policies
        .iter()
        .any(|policy| policy.setting(direction.rules).items().any(allows));
    policies.first().copied().filter(|_| !is_allowed)
}

fn finding(
    caller: &Workload<'_>,
    policy: &Object,
    direction: Direction,
    what: &str,
    rule: &str,
) -> Finding {
    let selector = policy.setting("spec/podSelector");
    let isolated = Some(show_selector(selector))
        .filter(|it| !it.is_empty())
        .map_or("all pods of its namespace".into(), |it| {
            format!("the pods with {it}")
        });
    let (path, value) = match policy.setting(direction.rules).is_set() {
        true => (format!("/{}/-", direction.rules), rule.into()),
        false => (format!("/{}", direction.rules), format!("[{rule}]")),
    };
    let patch = format!(r#"[{{"op":"add","path":"{path}","value":{value}}}]"#);
    caller
        .finding(
            &NETWORK_POLICY,
            format!(
                "NetworkPolicy {} drops the {what} of {}",
                qualified(&policy.namespace, &policy.name),
                caller.title()
            ),
        )
        .subject("policy", &*policy.name)
        .detail(format!(
            "It isolates {isolated} for {}, and no policy allows this.",
            direction.kind.to_ascii_lowercase()
        ))
        .quote(policy.cite_name(), "the policy")
        .quote(
            selector.first().first().or(selector).cite(),
            "whom it isolates",
        )
        .next_step(format!(
            "If it should be allowed: {}.",
            kubectl(
                &policy.namespace,
                "patch networkpolicy {} --type=json -p",
                &[&policy.name, &patch]
            )
        ))
}

fn blocked_call(
    cluster: &Cluster<'_>,
    caller: &Workload<'_>,
    service: &Service<'_>,
    port: Option<u64>,
) -> Option<Finding> {
    let callee = service
        .backends
        .iter()
        .map(|at| &cluster.workloads[*at])
        .find(|it| !it.pods.is_empty() && !std::ptr::eq(*it, caller))?;
    let (from, to) = (end_of(caller)?, end_of(callee)?);
    let mut entries = service
        .ports()
        .items()
        .filter(|it| port.is_none() || it.get("port").number() == port);
    let target = entries
        .next()
        .filter(|_| entries.next().is_none())
        .and_then(|it| service.target(it).number());
    let (direction, policy, peer, workload) =
        match blocker(cluster, INGRESS, to, Some(from), target) {
            Some(policy) => (INGRESS, policy, from, caller),
            None => (
                EGRESS,
                blocker(cluster, EGRESS, from, Some(to), target)?,
                to,
                callee,
            ),
        };
    let labels = workload
        .object
        .map(|it| it.setting("spec/selector/matchLabels"))
        .unwrap_or_default()
        .or(peer.labels);
    let namespace = format!(
        r#""namespaceSelector":{{"matchLabels":{{"kubernetes.io/metadata.name":{}}}}}"#,
        json_string(peer.namespace)
    );
    let ports = target
        .map(|port| format!(r#","ports":[{{"port":{port}}}]"#))
        .unwrap_or_default();
    let rule = format!(
        r#"{{"{}":[{{{namespace},"podSelector":{{"matchLabels":{}}}}}]{ports}}}"#,
        direction.peers,
        labels.json()
    );
    Some(finding(
        caller,
        policy,
        direction,
        &format!("calls to {}", service.object.name),
        &rule,
    ))
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    if cluster.store.all("NetworkPolicy").next().is_none() {
        return;
    }
    for service in cluster.services.iter().filter(|it| it.ready_pods > 0) {
        for (caller, sign) in &service.failures {
            let port = sign
                .addresses
                .iter()
                .find_map(|it| it.port.filter(|port| service.offers(*port)));
            if let Some(finding) = blocked_call(cluster, &cluster.workloads[*caller], service, port)
            {
                report.add(finding.sign(Some(sign)));
            }
        }
        for (caller, at) in &service.callers {
            let (caller, call) = (
                &cluster.workloads[*caller],
                &cluster.workloads[*caller].calls[*at],
            );
            let Some(finding) = blocked_call(cluster, caller, service, call.address.port) else {
                continue;
            };
            let (finding, timeout) = (
                finding.quote(call.field.cite(), "the call"),
                caller.signs(Trouble::TimedOut).next().map(|it| it.sign),
            );
            let unproven = "That the call fails for this. The caller's log would show a timeout.";
            report.add(if timeout.is_some() || caller.has_run_and_fails() {
                finding.sign(timeout).likely(unproven)
            } else {
                finding.lead(unproven)
            });
        }
    }
    for caller in &cluster.workloads {
        blocked_lookup(cluster, caller)
            .into_iter()
            .for_each(|finding| report.add(finding));
    }
}

fn blocked_lookup(cluster: &Cluster<'_>, caller: &Workload<'_>) -> Option<Finding> {
    const RULE: &str = r#"{"ports":[{"port":53,"protocol":"UDP"},{"port":53,"protocol":"TCP"}]}"#;
    let error = caller.signs(Trouble::Lookup).next()?.sign;
    let own = end_of(caller).filter(|_| !error.is_answered())?;
    // A policy names the port of the pods, and OpenShift's DNS listens on the second.
    let [usual, of_openshift] =
        [53, 5353].map(|port| blocker(cluster, EGRESS, own, None, Some(port)));
    let policy = usual.filter(|_| of_openshift.is_some())?;
    Some(finding(caller, policy, EGRESS, "DNS queries", RULE).sign(Some(error)))
}
