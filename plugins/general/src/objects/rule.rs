//! The rule's documentation and examples, and the wording that its findings share.

use whydown_sdk::prelude::*;
use whydown_text::{kubectl, qualified, workload_of_owner};

use crate::clause;
use crate::said::Said;

pub(crate) const OBJECT_FAILING: Rule = Rule::new("object-failing", "An object reports that it fails")
    .meaning(
        "An object of any kind, custom ones too, has had a bad condition with a message for half a minute, or is warned \
         of again and again. By convention `Ready`, `Available` and `Healthy` should be true, and `Degraded`, `Failed` \
         and `Stalled` false. The title is the innermost clause of the message.",
    )
    .look_alikes("While an object is made or rolled out, it is not ready and is warned of once or twice.")
    .next_steps(&["Mend what the message names."])
    .collect("`kubectl get KIND NAME -o yaml`, and `kubectl get events -A -o yaml`.")
    .fallback()
    .reach(Reach::Workload)
    .explains(&[
        "cluster-state/pod-not-running",
        "cluster-state/operator-degraded",
        "cluster-state/pool-degraded",
        "cluster-state/crash-loop",
        "network/sandbox-failed",
        "node-health/cni-not-ready",
    ])
    .sources(&["kubernetes/community, contributors/devel/sig-architecture/api-conventions.md, \"Typical status properties\""])
    .examples(&[
        Example::alarm(
            "apiVersion: example.com/v1\nkind: Ledger\nmetadata: {name: books, namespace: shop}\nstatus:\n  conditions:\n  \
             - {type: Ready, status: \"False\", message: \"opening ledger: shard 7 is sealed\"}",
        ),
        Example::alarm("  Warning  FailedGizmo  20s (x9 over 3m)  gizmo-controller  cannot attach widget 4: bus is asleep"),
        Example::quiet(
            "apiVersion: example.com/v1\nkind: Ledger\nmetadata: {name: books, namespace: shop}\nstatus:\n  conditions:\n  \
             - {type: Degraded, status: \"False\", message: \"no shard is sealed\"}",
        ),
        Example::quiet("  Normal  Attached  20s (x9 over 3m)  gizmo-controller  failed widgets were replaced"),
    ]);

const WORKLOADS: &[&str] = &[
    "Pod",
    "Deployment",
    "ReplicaSet",
    "DaemonSet",
    "StatefulSet",
    "Job",
    "CronJob",
];

/// Words a finding about an object, and says that a known fault of the same workload is its cause.
pub(super) fn about(
    mut finding: Finding,
    kind: &str,
    namespace: &str,
    name: &str,
    said: &Said,
    out: &mut Conclusion,
) -> Finding {
    let is_workload = WORKLOADS.contains(&kind);
    let name = if kind == "ReplicaSet" {
        workload_of_owner(kind, name).unwrap_or(name)
    } else {
        name
    };
    let subject = match kind {
        "Node" => "node",
        "ClusterOperator" => "operator",
        "MachineConfigPool" => "pool",
        _ if is_workload => "workload",
        _ => "object",
    };
    let mut subjects = vec![("namespace", namespace), (subject, name)];
    subjects.retain(|(_, name)| !name.is_empty());
    for (kind, name) in &subjects {
        finding = finding.subject(kind, *name);
    }
    if !name.is_empty() && kind != "Node" {
        out.relate(subjects.clone(), "blames", subjects, &said.proof);
    }
    let called = match (kind, name) {
        ("" | "Unknown", "") => "An object".into(),
        ("ClusterOperator", "") => "An operator".into(),
        ("Pod", "") => "A pod".into(),
        (kind, "") => format!("A {kind}"),
        (_, name) if is_workload => qualified(namespace, name),
        (kind, name) => format!("{kind} {}", qualified(namespace, name)),
    };
    if !name.is_empty() && !is_workload && kind != "Unknown" {
        let edit = kubectl(namespace, "edit", &[&kind.to_lowercase(), name]);
        finding = finding.next_step(format!(
            "Mend what the message names, in the object ({edit}) or in what it refers to."
        ));
    }
    finding.title(format!(
        "{called} fails: {}",
        clause::innermost(&said.reason)
    ))
}
