//! What should go and does not: objects that a finalizer holds, and pods that a budget keeps on a drained node.

use whydown_sdk::prelude::*;
use whydown_text::{kubectl, qualified};

use super::rule;
use crate::model::labels::selects;
use crate::model::{Cluster, MINUTE};
use crate::read::field::Field;
use crate::read::object::Object;
use crate::read::store;
use crate::report::{Quoting, Report};
use crate::words::{has_any, json_string, list, summary};

pub(super) const RULES: &[Rule] = &[FINALIZER_STUCK, BUDGET_BLOCKS_DRAIN];

macro_rules! deleted {
    ($at:literal) => {
        concat!(
            "---\napiVersion: v1\nkind: Service\nmetadata: {name: web, namespace: shop, resourceVersion: '1', finalizers: [lab.test/cleanup], deletionTimestamp: '", $at, "'}\n",
            global!("Node", "worker-1", "", "status: {conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2025-03-04T10:00:00Z'}]}"),
        )
    };
}

macro_rules! budget {
    ($node:literal) => {
        concat!(
            node!("worker-1", "zone: a", $node, "True"),
            pod!("web", "image: web", status!(ready)),
            object!("PodDisruptionBudget", "web", "spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}\nstatus: {disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1}"),
        )
    };
}

const FINALIZER_STUCK: Rule = rule("finalizer-stuck", "A finalizer keeps an object from being deleted")
    .explains(&["general/object-failing"])
    .meaning("The object was deleted, and waits for a controller to remove its finalizer. That controller is gone or failing. Kubernetes' own finalizers are given ten minutes, and others 45 seconds.")
    .look_alikes("A pod on a lost node stays Terminating with no finalizer. A claim waits for as long as a pod uses it. A namespace also waits for an API that is unavailable.")
    .next_steps(&["Bring the finalizer's controller back. Remove the finalizer by hand only if that is gone for good."])
    .collect("The object as YAML, and `kubectl get namespaces -o yaml`.")
    .sources(&["kubernetes/kubernetes v1.36, pkg/controller/namespace/deletion/status_condition_utils.go"])
    .examples(&[alarm!(deleted!("2025-03-04T09:00:00Z")), quiet!(deleted!("2025-03-04T09:59:50Z"))]);

const BUDGET_BLOCKS_DRAIN: Rule = rule("budget-blocks-drain", "A disruption budget keeps a pod on a cordoned node")
    .explains(&["general/object-failing", "general/recurring-error", "cluster-state/pool-degraded", "openshift/drain-blocked"])
    .meaning("A PodDisruptionBudget allows no eviction, and one of its pods is on a cordoned node. A drain of that node waits for ever.")
    .look_alikes("A budget that allows nothing is harmless until a node is drained. During a drain it allows nothing for as long as a replacement takes to start.")
    .next_steps(&["Run more ready replicas than the budget demands, or relax it."])
    .collect("`kubectl get pdb,pods,nodes -A -o yaml`.")
    .sources(&["kubernetes/kubernetes v1.36, pkg/registry/core/pod/storage/eviction.go"])
    .examples(&[alarm!(budget!("unschedulable: true")), quiet!(budget!(""))]);

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    let deleted = store::kinds()
        .flat_map(|kind| cluster.store.all(kind))
        .filter(|it| it.state("metadata").is_set());
    deleted
        .filter_map(|it| finalizer(cluster, it))
        .for_each(|finding| report.add(finding));
    let cordoned = Vec::from_iter(
        cluster
            .nodes
            .iter()
            .filter(|it| it.is_cordoned && it.is_ready)
            .map(|it| &*it.object.name),
    );
    let pods = Vec::from_iter(
        cluster
            .store
            .all("Pod")
            .filter(|pod| pod.health.is_ready() && cordoned.binary_search(&&*pod.node).is_ok()),
    );
    cluster
        .store
        .all("PodDisruptionBudget")
        .filter_map(|it| budget(cluster, it, &pods))
        .for_each(|finding| report.add(finding));
}

fn finalizer(cluster: &Cluster<'_>, object: &Object) -> Option<Finding> {
    let (deleted, finalizers) = (
        object.state("metadata/deletionTimestamp"),
        object.state("metadata/finalizers"),
    );
    let contents = Some(object.condition("NamespaceFinalizersRemaining"))
        .filter(|it| it.get("status").is_true())
        .unwrap_or_default()
        .get("message");
    let held_by = contents.or(finalizers.first());
    // These hold a claim or a volume for as long as it is in use, which is what they are for.
    if has_any(
        finalizers.json(),
        &[
            "kubernetes.io/pvc-protection",
            "kubernetes.io/pv-protection",
        ],
    ) {
        return None;
    }
    let is_built_in = has_any(held_by.text(), &["kubernetes.io/", "foregroundDeletion"]);
    let waited = cluster.since(deleted.time()).filter(|it| {
        held_by.is_set()
            && *it
                >= if is_built_in {
                    10 * MINUTE
                } else {
                    MINUTE * 3 / 4
                }
    })?;
    let (kind, name) = (object.kind.to_ascii_lowercase(), &*object.name);
    let who = if contents.is_set() {
        "finalizers on its content hold it".into()
    } else {
        format!("{} holds it", list(finalizers.items().map(Field::text)))
    };
    let step = match contents.is_set() {
        true => format!(
            "See what is left in it, and bring back the controllers of those finalizers: {}.",
            kubectl("", "describe namespace", &[name])
        ),
        false => {
            let patch = format!(
                r#"[{{"op":"test","path":"/metadata/finalizers/0","value":{}}},{{"op":"remove","path":"/metadata/finalizers/0"}}]"#,
                json_string(held_by.text())
            );
            let remove = kubectl(
                &object.namespace,
                "patch {} {} --type=json -p",
                &[&kind, name, &patch],
            );
            format!(
                "Bring its controller back. If that is gone for good, remove the finalizer, and clean up by hand what it would have: {remove}."
            )
        }
    };
    let said = if contents.is_set() {
        format!(" {}.", summary(&contents.string()))
    } else {
        String::new()
    };
    let finding = Finding::new(&FINALIZER_STUCK)
        .title(format!(
            "{} {} cannot be deleted: {who}",
            object.kind,
            qualified(&object.namespace, name)
        ))
        .detail(format!(
            "It has waited for {}.{said}",
            whydown_sdk::format_duration(waited)
        ))
        .severity(Severity::Warning)
        .subject(
            "namespace",
            if object.kind == "Namespace" {
                name
            } else {
                &object.namespace
            },
        )
        .subject("object", [&kind, "/", name].concat());
    Some(
        finding
            .quote(held_by.cite(), "")
            .quote(deleted.cite(), "")
            .next_step(step),
    )
}

fn budget(
    cluster: &Cluster<'_>,
    budget: &Object,
    on_cordoned_nodes: &[&Object],
) -> Option<Finding> {
    let (allowed, selector) = (
        budget.state("status/disruptionsAllowed"),
        budget.setting("spec/selector"),
    );
    let count = |path: &str| budget.state(path).number();
    // With a pod missing, the drain only waits for its replacement.
    if allowed.number() != Some(0)
        || !selector.is_set()
        || count("status/currentHealthy") < count("status/expectedPods")
    {
        return None;
    }
    let pod = on_cordoned_nodes.iter().find(|pod| {
        pod.namespace == budget.namespace
            && pod.labels().is_known()
            && selects(selector, pod.labels())
    })?;
    let (workload, node) = (
        cluster.workload_of(pod)?,
        cluster.store.find("Node", "", &pod.node)?,
    );
    let relax = kubectl(
        &budget.namespace,
        "patch pdb {} --type=merge -p",
        &[
            &budget.name,
            r#"{"spec":{"minAvailable":null,"maxUnavailable":1}}"#,
        ],
    );
    Some(
        workload
            .finding(
                &BUDGET_BLOCKS_DRAIN,
                format!(
                    "Disruption budget {} keeps the pods of {} on the cordoned node {}",
                    budget.name,
                    workload.title(),
                    pod.node
                ),
            )
            .subject("budget", &*budget.name)
            .detail("It allows no eviction even with all its pods ready.")
            .severity(Severity::Warning)
            .likely("That the node is being drained, and not only cordoned.")
            .quote(allowed.cite(), "")
            .quote(
                budget
                    .setting("spec/minAvailable")
                    .or(budget.setting("spec/maxUnavailable"))
                    .cite(),
                "the budget",
            )
            .quote(node.setting("spec/unschedulable").cite(), "the node")
            .next_step(format!(
                "Add a replica, or let one pod go at a time: {relax}."
            )),
    )
}
