//! Pods that no node can take. `placement` finds the constraint, and this file says it.

use whydown_sdk::prelude::*;
use whydown_text::kubectl;

use super::placement::{Filter, Obstacle, counts, exceeds, obstacle, required_terms, wanted_nodes};
use super::rule;
use crate::model::labels::{has, meets_expression, show_expression, show_selector};
use crate::model::node::{Node, is_control_plane_role};
use crate::model::pod::Pod;
use crate::model::quantity::{amount, show};
use crate::model::workload::Workload;
use crate::model::{Cluster, MINUTE};
use crate::read::field::{Field, pointer_step};
use crate::read::notices::Notice;
use crate::read::object::Shape;
use crate::report::{Quoting, Report};
use crate::words::{between, is_near, json_string, list, summary};

pub(super) const RULES: &[Rule] = &[
    INSUFFICIENT_RESOURCES,
    NODE_SELECTOR,
    NODE_AFFINITY,
    POD_AFFINITY,
    UNTOLERATED_TAINT,
    NODES_CORDONED,
    NO_SCHEDULER,
];

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

const fn scheduling(name: &'static str, title: &'static str) -> Rule {
    rule(name, title).collect("`kubectl get nodes,pods,events -A -o yaml`. `describe` does not show a pod's affinity.").sources(&[
        "kubernetes/kubernetes v1.36, pkg/scheduler/framework/plugins",
        "kubernetes/component-helpers 1961876, scheduling/corev1/nodeaffinity/nodeaffinity.go",
    ])
}

const INSUFFICIENT_RESOURCES: Rule = scheduling("insufficient-resources", "No node has room for a pod")
    .meaning("Each node that the pod could run on lacks the CPU, memory, pod slot, device or host port that it requests. The scheduler counts requests, not use.")
    .look_alikes("When a node is lost, the others may lack room for its pods. That is the node's fault, and is not claimed here.")
    .next_steps(&["Lower the request, or add a node."])
    .common()
    .examples(&[
        alarm!(pending!("containers: [{name: app, resources: {requests: {cpu: '500'}}}]", "0/2 nodes are available: 2 Insufficient cpu.")),
        quiet!(pending!("containers: []", "0/2 nodes are available: 1 Insufficient cpu, 1 node(s) had untolerated taint {node.kubernetes.io/unreachable: }.")),
    ]);

const NODE_SELECTOR: Rule = scheduling("node-selector", "No node has the labels of a pod's nodeSelector")
    .meaning("A pod runs only on a node that has every label of its `nodeSelector`, and no node has.")
    .look_alikes("The scheduler words node affinity the same. If the node with the label is tainted or cordoned, that is the fault.")
    .next_steps(&["Correct the selector, or label a node."])
    .examples(&[
        alarm!(node!("worker-1", "disk: ssd", "", "True"), pending!("nodeSelector: {disk: sdd}", "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.")),
        quiet!(
            node!("worker-1", "disk: ssd", "", "True"),
            node!("worker-2", "disk: ssd", "", "True"),
            object!("Pod", "web", "spec: {nodeSelector: {pool: batch}}\nstatus: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: SchedulingGated}]}"),
        ),
        quiet!(
            node!("worker-1", "disk: ssd", "unschedulable: true", "True"),
            node!("worker-2", "disk: hdd", "", "True"),
            pending!("nodeSelector: {disk: ssd}", "0/2 nodes are available: 1 node(s) didn't match Pod's node affinity/selector, 1 node(s) were unschedulable."),
        ),
    ]);

const NODE_AFFINITY: Rule = scheduling("node-affinity", "No node meets the node affinity of a pod, or of its volume")
    .meaning("The pod's required node affinity matches no node, or its volume can be used only on nodes that cannot take it.")
    .look_alikes("The scheduler words a `nodeSelector` the same. Preferred affinity never keeps a pod Pending.")
    .next_steps(&["Correct the affinity, or offer a node that meets it."])
    .examples(&[
        alarm!(
            node!("worker-1", "zone: a", "", "True"),
            pending!(
                "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [b]}]}]}}}",
                "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector."
            ),
        ),
        quiet!(node!("worker-1", "zone: a", "", "True"), pending!("nodeSelector: {zone: b}", "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.")),
    ]);

const POD_AFFINITY: Rule = scheduling("pod-affinity", "Where other pods run leaves no node for a pod")
    .meaning("Required pod affinity, anti-affinity or a topology spread constraint rules out each node that could otherwise run the pod. Most often there are more replicas than nodes or zones.")
    .look_alikes("With one replica for each node, a lost node leaves a pod Pending. That is the node's fault.")
    .next_steps(&["Make the constraint a preference, run fewer replicas, or add nodes."])
    .examples(&[
        alarm!(pending!("containers: []", "0/2 nodes are available: 2 node(s) didn't match pod anti-affinity rules.")),
        quiet!(pending!("containers: []", "0/2 nodes are available: 1 node(s) didn't match pod anti-affinity rules, 1 node(s) had untolerated taint {node.kubernetes.io/not-ready: }.")),
    ]);

const UNTOLERATED_TAINT: Rule = scheduling("untolerated-taint", "A taint keeps a pod off the nodes that could run it")
    .meaning("Each node that the pod accepts has a taint that someone set, and that the pod does not tolerate.")
    .look_alikes("Kubernetes itself taints a node that is not ready or under pressure. Those taints are not claimed, and must not be tolerated away.")
    .next_steps(&["Tolerate the taint, or remove it."])
    .examples(&[
        alarm!(
            node!("worker-1", "zone: a", "taints: [{key: gpu, value: 'true', effect: NoSchedule}]", "True"),
            pending!("containers: []", "0/1 nodes are available: 1 node(s) had untolerated taint(s)."),
        ),
        quiet!(
            node!("worker-1", "zone: a", "taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}]", "True"),
            pending!("containers: []", "0/1 nodes are available: 1 node(s) had untolerated taint(s)."),
        ),
    ]);

const NODES_CORDONED: Rule = scheduling("nodes-cordoned", "The nodes that could run a pod are cordoned")
    .explained_by(&["cluster-state/pool-degraded"])
    .meaning("Each node that could take the pod is marked unschedulable, as `kubectl cordon` and `drain` leave it.")
    .look_alikes("Some installers cordon the control plane for good. That matters only to a pod that asks for those nodes.")
    .next_steps(&["Uncordon the nodes when their maintenance is over."])
    .examples(&[
        alarm!(node!("worker-1", "zone: a", "unschedulable: true", "True"), pending!("containers: []", "0/1 nodes are available: 1 node(s) were unschedulable.")),
        quiet!(pending!("containers: []", "0/3 nodes are available: 1 node(s) were unschedulable, 2 Insufficient memory.")),
    ]);

const NO_SCHEDULER: Rule = scheduling("no-scheduler", "No scheduler looks at a pod")
    .meaning("The pod has no node and no verdict. It names a scheduler that does not run. If it uses the cluster's own, this is only a symptom.")
    .look_alikes("A pod with scheduling gates waits on purpose.")
    .next_steps(&["See that the scheduler runs, and holds its lease: `kubectl -n kube-system get lease kube-scheduler`."])
    .examples(&[
        alarm!(object!("Pod", "web", "spec: {schedulerName: batch}\nstatus: {phase: Pending}")),
        quiet!(pending!("schedulerName: batch", "0/2 nodes are available: 2 Insufficient cpu.")),
    ]);

/// A pod that waits for a node.
struct Waiting<'w, 'a> {
    cluster: &'w Cluster<'a>,
    workload: &'w Workload<'a>,
    pod: &'w Pod<'a>,
    turned_down: Option<Notice>,
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    for workload in &cluster.workloads {
        for pod in workload.unwell.iter().filter(|pod| pod.is_unscheduled()) {
            let waiting = Waiting {
                cluster,
                workload,
                pod,
                turned_down: pod.scheduler_message(),
            };
            let finding = if waiting.is_overlooked() {
                waiting.no_scheduler(report)
            } else {
                waiting.obstructed()
            };
            if let Some(finding) = finding {
                report.add_for(pod, finding);
            }
        }
    }
}

fn names(nodes: &[&Node<'_>]) -> String {
    list(nodes.iter().map(|node| &*node.object.name))
}

impl<'w, 'a> Waiting<'w, 'a> {
    fn message(&self) -> &str {
        self.turned_down
            .as_ref()
            .map_or("", |notice| &notice.message)
    }

    fn finding(&self, rule: &Rule, clause: &str) -> Finding {
        let finding = self.workload.finding(
            rule,
            format!(
                "The pods of {} cannot be scheduled: {clause}",
                self.workload.title()
            ),
        );
        match between(self.message(), "available: ", " preemption:") {
            Some(reasons) => finding.detail(format!(
                "The scheduler counts: {}.",
                summary(reasons.trim_end_matches(" no new claims to deallocate,"))
            )),
            None => finding,
        }
        .notice(self.turned_down.as_ref())
    }

    fn obstructed(&self) -> Option<Finding> {
        let finding = match obstacle(self.cluster, self.pod, self.message())? {
            Obstacle::Selector => self.selector()?,
            Obstacle::Affinity => self.affinity(),
            Obstacle::Taint(nodes) => self.taint(&nodes)?,
            Obstacle::Cordon(nodes) => self.cordon(&nodes),
            Obstacle::Resources(resources) => self.resources(&resources),
            Obstacle::HostPort => self.host_port(),
            Obstacle::VolumeZone => self.volume_zone(),
            Obstacle::Spread => self.spread(),
            Obstacle::OtherPods => self.other_pods(),
        };
        Some(match self.turned_down {
            Some(_) => finding,
            None => finding
                .quote(self.pod.shown_status().cite(), "")
                .likely("What the scheduler says. The pod's Events would show it."),
        })
    }

    /// Quotes a node that has a label with another value, and says which values there are.
    fn with_values_of(&self, key: &str, finding: Finding) -> Finding {
        let labelled = Vec::from_iter(
            self.cluster
                .nodes
                .iter()
                .map(|node| node.object)
                .filter(|node| node.labels().get(key).is_known()),
        );
        let detail = match labelled.as_slice() {
            [] if !self.cluster.nodes.iter().any(Node::is_described) => return finding,
            [] => format!("No node has the label {key}. {}", finding.detail),
            nodes => format!(
                "Nodes have {key} as {}. {}",
                list(
                    nodes
                        .iter()
                        .map(|node| node.labels().get(key).text_or("empty"))
                ),
                finding.detail
            ),
        };
        let proof = labelled
            .first()
            .and_then(|node| node.cite(&format!("/metadata/labels/{}", pointer_step(key))));
        finding
            .detail(detail.trim_ascii_end())
            .quote(proof, "a node's label")
    }

    fn selector(&self) -> Option<Finding> {
        let (selector, nodes) = (self.pod.spec("nodeSelector"), &self.cluster.nodes);
        let is_unmet = |(key, value): &(&str, Field<'_>)| {
            !nodes
                .iter()
                .any(|node| has(node.object.labels(), key, value.text()))
        };
        let Some((key, value)) = selector
            .members()
            .find(is_unmet)
            .or(selector.members().next())
        else {
            let finding = self.finding(&NODE_SELECTOR, "no node has the labels that they ask for");
            return Some(finding.likely(
                "Whether a selector or an affinity asks for them. The pod as YAML would show it.",
            ));
        };
        // A platform's pod that waits for workers shows that they never joined.
        if self.workload.is_platform() && key.starts_with("node-role.") {
            return None;
        }
        let pair = [key, "=", value.text()].concat();
        let clause = if is_unmet(&(key, value)) {
            format!("no node has the label {pair}")
        } else {
            "no node has all the labels of their nodeSelector".into()
        };
        let finding = self
            .finding(&NODE_SELECTOR, &clause)
            .subject("label", &pair)
            .quote(value.cite(), "the nodeSelector");
        let meant = nodes
            .iter()
            .map(|node| node.object.labels().get(key))
            .find(|own| own.is_set() && is_near(own.text(), value.text()));
        let patch = self.workload.patch(&format!(
            r#""nodeSelector":{{{}:{}}}"#,
            json_string(key),
            meant.map_or("null", Field::json)
        ));
        Some(
            self.with_values_of(key, finding)
                .next_step(format!(
                    "If the selector is wrong, {} it: {patch}.",
                    if meant.is_some() { "correct" } else { "drop" }
                ))
                .next_step(format!(
                    "If a node should have the label: {}.",
                    kubectl("", "label --overwrite node", &["NODE", &pair])
                )),
        )
    }

    fn affinity(&self) -> Finding {
        let expressions = required_terms(self.pod)
            .items()
            .flat_map(|term| term.get("matchExpressions").items());
        let is_unmet = |it: &Field<'_>| {
            !self
                .cluster
                .nodes
                .iter()
                .any(|node| meets_expression(node.object.labels(), *it))
        };
        let step = format!(
            "Label a node to meet it, or correct `affinity.nodeAffinity`: {}.",
            self.workload.edit()
        );
        let Some(expression) = expressions
            .clone()
            .find(is_unmet)
            .or(expressions.clone().next())
        else {
            let finding = self
                .finding(&NODE_AFFINITY, "no node meets their node affinity")
                .next_step(step);
            return finding.likely("What the affinity asks for. The pod as YAML would show it.");
        };
        let key = expression.get("key");
        let finding = self
            .finding(
                &NODE_AFFINITY,
                &format!(
                    "no node meets their node affinity, {}",
                    show_expression(expression)
                ),
            )
            .subject("label", key.text())
            .quote(key.cite(), "the affinity");
        self.with_values_of(key.text(), finding).next_step(step)
    }

    fn volume_zone(&self) -> Finding {
        let store = self.cluster.store;
        let volume_of = |claim: Field<'_>| {
            let claim = store.find(
                "PersistentVolumeClaim",
                self.workload.namespace,
                claim.text(),
            )?;
            store
                .find(
                    "PersistentVolume",
                    "",
                    claim.setting("spec/volumeName").text(),
                )
                .filter(|it| it.setting("spec/nodeAffinity").is_set())
        };
        let volume = self.pod.claims().into_iter().find_map(volume_of);
        let expression = volume
            .map(|it| {
                it.setting("spec/nodeAffinity/required/nodeSelectorTerms")
                    .first()
                    .get("matchExpressions")
                    .first()
            })
            .unwrap_or_default();
        let clause = match volume {
            Some(volume) if expression.is_set() => format!(
                "their volume {} needs a node with {}",
                volume.name,
                show_expression(expression)
            ),
            _ => "their volume can be used only on other nodes".into(),
        };
        self.finding(&NODE_AFFINITY, &clause)
            .quote(expression.get("values").first().cite(), "the volume's affinity")
            .next_step("Make a node available where the volume is, or move the data to a volume that a usable node can reach.")
    }

    fn taint(&self, nodes: &[&Node<'a>]) -> Option<Finding> {
        let counts = counts(self.message());
        let told = counts
            .iter()
            .filter(|it| matches!(it.filter, Filter::Taint | Filter::ControlPlane))
            .max_by_key(|it| (it.filter, it.nodes));
        let taint = nodes
            .first()
            .and_then(|node| node.taint_against(self.pod))
            .unwrap_or_default();
        let (key, value) = match told {
            Some(told) if !taint.is_set() => told
                .name
                .split_once(": ")
                .unwrap_or((told.name.trim_end_matches(':'), "")),
            _ => (taint.text_at("key"), taint.text_at("value")),
        };
        if self.workload.is_platform() && (key.is_empty() || is_control_plane_role(key)) {
            return None;
        }
        if key.is_empty() {
            let finding =
                self.finding(&UNTOLERATED_TAINT, "they do not tolerate the nodes' taints");
            return Some(
                finding.likely("Which taint it is. `kubectl describe nodes` would show it."),
            );
        }
        let shown = if value.is_empty() {
            key.into()
        } else {
            [key, "=", value].concat()
        };
        let place = if nodes.is_empty() {
            String::new()
        } else {
            format!(" of {}", names(nodes))
        };
        let own = self
            .pod
            .spec("tolerations")
            .items()
            .filter(|it| !it.text_at("key").starts_with("node.kubernetes.io/"));
        // A patch replaces the whole list.
        let added = format!(
            r#"{{"key":{},"operator":"Equal","value":{}}}"#,
            json_string(key),
            json_string(value)
        );
        let tolerations = String::from_iter(own.clone().flat_map(|it| [it.json(), ","])) + &added;
        let node = nodes.first().map_or("NODE", |node| &node.object.name);
        Some(
            self.finding(
                &UNTOLERATED_TAINT,
                &format!("they do not tolerate the taint {shown}{place}"),
            )
            .subject("taint", shown)
            .quote(taint.get("key").cite(), "the node's taint")
            .quote(
                own.clone().next().and_then(|it| it.get("key").cite()),
                "what the pod tolerates",
            )
            .next_step(format!(
                "If they belong on those nodes: {}.",
                self.workload
                    .patch(&format!(r#""tolerations":[{tolerations}]"#))
            ))
            .next_step(format!(
                "If the taint is left over: {}.",
                kubectl("", "taint node", &[node, &[key, "-"].concat()])
            )),
        )
    }

    fn cordon(&self, nodes: &[&Node<'a>]) -> Finding {
        let (clause, arguments) = match nodes {
            [] => (
                "the nodes that could run them are cordoned".into(),
                vec!["NODE"],
            ),
            _ => (
                format!(
                    "{} {} cordoned",
                    names(nodes),
                    if nodes.len() == 1 { "is" } else { "are" }
                ),
                nodes
                    .iter()
                    .take(10)
                    .map(|node| &*node.object.name)
                    .collect(),
            ),
        };
        self.finding(&NODES_CORDONED, &clause)
            .quote(
                nodes
                    .first()
                    .and_then(|node| node.object.setting("spec/unschedulable").cite()),
                "the node",
            )
            .next_step(format!(
                "If their maintenance is over: {}.",
                kubectl("", "uncordon", &arguments)
            ))
    }

    fn resources(&self, resources: &[String]) -> Finding {
        let (resource, all) = (resources[0].as_str(), list(resources));
        let nodes = wanted_nodes(self.cluster, self.pod);
        let sizes = nodes
            .iter()
            .map(|node| node.object.setting("status/allocatable").get(resource));
        let largest = sizes
            .max_by_key(|size| amount(size.text()))
            .unwrap_or_default();
        let container = self
            .pod
            .containers()
            .into_iter()
            .max_by_key(|it| amount(it.request(resource).text()));
        let request = show(resource, self.pod.request(resource));
        let clause = match amount(largest.text()) {
            Some(size) if exceeds(self.pod, resource, &nodes) => format!(
                "they ask for {request} of {resource}, and the largest node has {}",
                show(resource, size)
            ),
            _ if resource == "pods" => "the nodes have all the pods that they may".into(),
            _ if self.pod.request(resource) > 0 && resources.len() == 1 => {
                format!("no node has {request} of {resource} free")
            }
            _ => format!("no node has enough {all} free"),
        };
        let mut finding = self
            .finding(&INSUFFICIENT_RESOURCES, &clause)
            .subject("resource", all);
        if let Some(container) = container.filter(|it| it.request(resource).is_set()) {
            let patch = self.workload.patch_container(
                &container,
                &format!(
                    r#""resources":{{"requests":{{{}:"AMOUNT"}}}}"#,
                    json_string(resource)
                ),
            );
            finding = finding
                .quote(container.request(resource).cite(), "the request")
                .next_step(format!(
                    "Ask for what it needs, in place of AMOUNT: {patch}."
                ));
        }
        finding.quote(largest.cite(), "the most that a node has").next_step("Or add a node, or free one: `kubectl describe nodes` shows what is requested on each.")
    }

    fn host_port(&self) -> Finding {
        let port = self
            .pod
            .ports()
            .into_iter()
            .map(|it| it.get("hostPort"))
            .find(|it| it.number() > Some(0))
            .unwrap_or_default();
        let name = if port.is_set() {
            format!("host port {}", port.text())
        } else {
            "their host port".into()
        };
        self.finding(&INSUFFICIENT_RESOURCES, &format!("{name} is taken on each node"))
            .subject("resource", "host-port")
            .quote(port.cite(), "the pod's port")
            .next_step(format!("Only one pod on a node can have it. Use a Service in place of `hostPort`, or run fewer replicas: {}.", self.workload.edit()))
    }

    fn spread(&self) -> Finding {
        let key = self
            .pod
            .spec("topologySpreadConstraints")
            .item_with("whenUnsatisfiable", "DoNotSchedule")
            .get("topologyKey");
        let over = key.text_or("their topology key");
        let clause = match self.message().contains("missing required label") {
            true => format!("they must spread over {over}, and the nodes lack that label"),
            false => format!("they must spread evenly over {over}, and no node allows that"),
        };
        self.finding(&POD_AFFINITY, &clause)
            .quote(key.cite(), "the constraint")
            .next_step(format!("Offer a usable node in each domain, or set `whenUnsatisfiable: ScheduleAnyway`: {}.", self.workload.edit()))
    }

    fn other_pods(&self) -> Finding {
        let attracts = self.message().contains("match pod affinity rules");
        let field = if attracts {
            "podAffinity"
        } else {
            "podAntiAffinity"
        };
        let term = self.pod.spec("affinity").get(field).get(REQUIRED).first();
        let (others, domain) = (
            show_selector(term.get("labelSelector")),
            term.text_at("topologyKey"),
        );
        let clause = match (term.is_set(), attracts) {
            (true, true) => {
                format!("they must run beside a pod with {others}, and no usable {domain} has one")
            }
            (true, false) => {
                format!("they may not run beside a pod with {others}, and each {domain} has one")
            }
            (false, true) => "their pod affinity fits no node".into(),
            (false, false) => "pod anti-affinity rules out each node".into(),
        };
        let finding = self
            .finding(&POD_AFFINITY, &clause)
            .quote(term.get("topologyKey").cite(), "the constraint");
        let finding = if term.is_set() {
            finding.subject("label", others)
        } else {
            finding
        };
        finding.next_step(format!("Correct `affinity.{field}`, or make it `preferredDuringSchedulingIgnoredDuringExecution`: {}.", self.workload.edit()))
            .next_step(if attracts { "Or start the pods that it must run beside." } else { "Or run fewer replicas, or add a node. A rollout needs one to spare, unless `maxSurge` is 0." })
    }

    /// A scheduler leaves a condition on each pod that it has tried.
    fn is_overlooked(&self) -> bool {
        let object = self.pod.object;
        self.turned_down.is_none()
            && object.shape() > Some(Shape::Row)
            && !object.condition("PodScheduled").is_set()
            && !self.pod.spec("schedulingGates").is_set()
            && self.cluster.age(object).is_none_or(|age| age >= MINUTE / 4)
    }

    fn no_scheduler(&self, report: &mut Report<'_>) -> Option<Finding> {
        let (named, pending) = (
            self.pod.spec("schedulerName"),
            self.pod.shown_status().cite(),
        );
        if !matches!(named.text(), "" | "default-scheduler") {
            let finding = self
                .finding(
                    &NO_SCHEDULER,
                    &format!("their scheduler, {}, does not look at them", named.text()),
                )
                .quote(named.cite(), "")
                .quote(pending, "")
                .next_step(format!(
                    "Start that scheduler, or use the cluster's: {}.",
                    self.workload
                        .patch(r#""schedulerName":"default-scheduler""#)
                ));
            return Some(finding);
        }
        let finding = Finding::new(&NO_SCHEDULER)
            .title(format!(
                "No scheduler has looked at new pods, such as those of {}",
                self.workload.title()
            ))
            .reach(Reach::Cluster)
            .subject("scheduler", "default")
            .symptom_only()
            .quote(pending, "with no verdict of a scheduler");
        let own = [("scheduler", "default")];
        report.relate(&self.workload.subjects(), "needs", &own, &finding);
        report.relate(&own, "blames", &[("program", "kube-scheduler")], &finding);
        let is_it =
            |it: &&Workload<'_>| it.name.starts_with("kube-scheduler") && !it.pods.is_empty();
        if let Some(scheduler) = self.cluster.workloads_in("kube-system").find(is_it) {
            report.relate(&own, "blames", &scheduler.subjects(), &finding);
        }
        Some(finding)
    }
}
