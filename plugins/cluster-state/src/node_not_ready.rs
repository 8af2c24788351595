use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::{Search, after, after_each, name_after};

use crate::cases::{self, Judge, Standing};
use crate::fragment::field;
use crate::role::MAX_SEEN_ON;
use crate::roster::{Basis, Roster, Sighting, Subject};
use crate::text::{Client, list, printed_age, sentence, word_before};

pub(crate) const NODE_NOT_READY: Rule = Rule::new("node-not-ready", "A node is not ready")
    .meaning(
        "A node's Ready condition is False, because its kubelet reports a fault, or Unknown, because its kubelet \
         has stopped reporting. Nothing is scheduled there, and its pods are evicted after five minutes.",
    )
    .look_alikes(
        "A node is not ready for some seconds whenever its kubelet starts, for minutes while an upgrade reboots it, \
         and on a new cluster until a network plugin is installed.",
    )
    .steps(&[
        Step::new("Read the message of its Ready condition: `kubectl describe node NAME`."),
        Step::on(
            &["kubeadm", "OpenShift", "managed"],
            "On the node, check that the kubelet runs and reaches the API: `journalctl -u kubelet`.",
        ),
        Step::on(&["k3s", "RKE2", "k0s"], "On the node, read the distribution's own unit: `journalctl -u 'k3s*' -u 'rke2*' -u 'k0s*'`."),
        Step::on(&["Talos"], "Read the kubelet's log: `talosctl -n NODE logs kubelet`."),
        Step::on(&["microk8s"], "On the node, read `journalctl -u snap.microk8s.daemon-kubelite`."),
        Step::on(&["minikube"], "Read the kubelet's section of `minikube logs`."),
    ])
    .collect("`kubectl get nodes -o yaml`, and from the node `journalctl --since -2h`.")
    .symptom_only()
    .reach(Reach::Node)
    .sources(&["Logs of the kubelet and the controller manager of Kubernetes 1.8 to 1.34, as text and as JSON"])
    .explains(&["operator-degraded", "pod-not-running", "bootstrap-teardown/bootstrap-incomplete"])
    .explained_by(&[
        "node-health/cni-not-ready",
        "node-health/runtime-down",
        "node-health/pleg",
        "node-health/kernel-hang",
        "node-health/kubelet-config",
        "certs/expired",
        "install/api-unreachable",
    ])
    .examples(&[
        Example::alarm(
            "NAME   STATUS     ROLES    AGE   VERSION\n\
             wk-1   Ready      <none>   41d   v1.28.9+k3s1\n\
             wk-2   NotReady   <none>   41d   v1.28.9+k3s1",
        ),
        Example::alarm(
            "Name:               wk-2\n\
             Conditions:\n  \
             Ready   Unknown   Tue, 11 Jun 2024 09:40:02 +0000   Tue, 11 Jun 2024 09:40:44 +0000   NodeStatusUnknown   \
             Kubelet stopped posting node status.",
        ),
        Example::quiet(
            "  Normal   NodeNotReady   5m10s   kubelet   Node wk-2 status is now: NodeNotReady\n  \
             Normal   NodeReady      5m      kubelet   Node wk-2 status is now: NodeReady",
        ),
        Example::quiet(
            "5m      Normal   NodeReady      node/wk-2   Node wk-2 status is now: NodeReady\n\
             5m10s   Normal   NodeNotReady   node/wk-2   Node wk-2 status is now: NodeNotReady",
        ),
        Example::quiet("  OutOfDisk   Unknown   Tue, 11 Jun 2024 09:40:02 +0000   NodeStatusUnknown   Kubelet stopped posting node status."),
        Example::alarm(r#"{"ts":1718098867.2,"msg":"Recording event message for node","node":{"name":"wk-2"},"event":"NodeNotReady"}"#),
        Example::quiet(
            r#"{"ts":1718098867.2,"msg":"Node became not ready","node":{"name":"wk-2"},"condition":{"type":"Ready"}}
{"ts":1718098897.2,"msg":"Recording event message for node","node":{"name":"wk-2"},"event":"NodeReady"}"#,
        ),
        Example::alarm("Taints:             node.kubernetes.io/unreachable:NoSchedule"),
        Example::quiet("Tolerations:     node.kubernetes.io/not-ready:NoSchedule"),
        Example::quiet("backup-7x2kq   1/2     NotReady   0          5m"),
    ]);

const STATUS_IS_NOW: &str = " status is now: Node";
const STATUSES: [&str; 2] = [" status is now: NodeReady", " status is now: NodeNotReady"];
const NOT_READY_SINCE: &str = " not ready since ";
/// Its field `event` says which.
const RECORDED_EVENT: &str = "Recording event message for node";
const BECAME_NOT_READY: &str = "Node became not ready";
/// From the end-to-end tests, which go on with `NAME is false instead of true`.
const CONDITION_OF: &str = "Condition Ready of node ";
/// The controller manager's and the kubelet's words, before and after they turned to structured logging.
const BAD: [&str; 12] = [
    BECAME_NOT_READY,
    "NodeNotReady event message",
    "=\"NodeNotReady\"",
    "\"event\":\"NodeNotReady\"",
    " is NotReady as of",
    "Node is NotReady",
    " is unresponsive as of",
    "Node is unresponsive",
    " hasn't been updated",
    " is reporting NotReady",
    NOT_READY_SINCE,
    CONDITION_OF,
];
const GOOD: [&str; 5] = [
    "NodeReady event message",
    RECORDED_EVENT,
    " is healthy again",
    "as it just became ready",
    "Removing Node ",
];
/// The reasons and the message of a condition that shows the node to be down.
const CONDITIONS: [&str; 4] = [
    "KubeletNotReady",
    "NodeStatusUnknown",
    "NodeStatusNeverUpdated",
    "Kubelet stopped posting",
];
const TAINTS: [&str; 2] = [
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/unreachable",
];
pub(crate) const LITERALS: &[&str] = &{
    let mut all = [""; BAD.len() + GOOD.len() + CONDITIONS.len() + STATUSES.len()];
    let (bad, rest) = all.split_at_mut(BAD.len());
    let (good, rest) = rest.split_at_mut(GOOD.len());
    bad.copy_from_slice(&BAD);
    good.copy_from_slice(&GOOD);
    let (conditions, statuses) = rest.split_at_mut(CONDITIONS.len());
    conditions.copy_from_slice(&CONDITIONS);
    statuses.copy_from_slice(&STATUSES);
    all
};

/// What a kubelet says in its first seconds. The last is the time since the year 1, as far as Go can count it.
const STARTING: [&str; 4] = [
    "may not have completed yet",
    "has yet to be successful",
    "CSINode is not yet initialized",
    "active 2562047h",
];

/// At the default verbosity no program logs a node's return, so a long silence has to stand for it.
const SILENCE: Duration = Duration::from_secs(15 * 60);
/// A new node needs this long for its network plugin.
const JOINING: Duration = Duration::from_secs(2 * 60);
const NOTABLE_OUTAGE: Duration = Duration::from_secs(5 * 60);
/// Joining is one outage, and setting a node up restarts its kubelet once or twice.
const NOTABLE_OUTAGES: u32 = 4;
/// More nodes than this share a cause, and a finding.
const SEPARATE_NODES: usize = 3;

#[derive(Default)]
pub(crate) struct Nodes(Roster);

/// Journals use a node's short name, so its domain only serves to tell two of them apart.
fn split_name(node: &str) -> (&str, &str) {
    let is_address = node
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'.');
    node.split_once('.')
        .filter(|_| !is_address)
        .unwrap_or((node, ""))
}

fn full_name(subject: &Subject) -> String {
    [
        subject.name.as_str(),
        if subject.scope.is_empty() { "" } else { "." },
        &subject.scope,
    ]
    .concat()
}

/// The message of a NodeCondition, printed by Go or as JSON.
fn condition_message(text: &str) -> &str {
    let message = after(text, "Message:").or_else(|| after(text, "\"message\":\""));
    message
        .unwrap_or_default()
        .trim_end_matches(['}', '"', ','])
}

/// The node in `Node wk-2 status is now: NodeNotReady`, and whether that is bad.
fn status_change(text: &str) -> Option<(&str, bool)> {
    let status =
        name_after(text, STATUS_IS_NOW).filter(|status| matches!(*status, "Ready" | "NotReady"))?;
    Some((word_before(text, STATUS_IS_NOW)?, status == "NotReady"))
}

fn named_in<'a>(text: &'a str, literal: &str, log: &Log<'a>) -> Option<&'a str> {
    let in_sentence = || match literal {
        "Removing Node " => name_after(text, literal),
        CONDITION_OF => name_after(text, literal).filter(|_| text.has(" is false instead of true")),
        _ if literal.starts_with(' ') => {
            word_before(text, literal).map(|word| word.trim_matches(['"', '\\']))
        }
        _ => name_after(text, "message for node "),
    };
    let in_field = log
        .field("node")
        .map(|node| name_after(node, "\"name\":").unwrap_or(node));
    in_field
        .or_else(|| name_after(text, " node="))
        .or_else(in_sentence)
}

impl Nodes {
    fn see(&mut self, node: &str, sighting: Sighting, why: &str) {
        let (name, domain) = split_name(node);
        self.0.see(name, domain, sighting, why);
    }

    /// Returns the time of the node's last report.
    pub(crate) fn object(&mut self, node: &Resource<'_>) -> Option<Time> {
        let Some((mut sighting, message)) = Sighting::condition(node, "Ready", &["True"]) else {
            self.other_signs(node);
            return None;
        };
        self.0.note_object(node);
        let as_of = sighting.as_of();
        // Install scripts list their nodes at once, and seldom again.
        let is_new = printed_age(node, "/printed/age").is_some_and(|age| age < JOINING);
        if sighting.is_bad && is_new && node.time().is_some() {
            sighting.basis = Basis::Repeats;
        }
        if node.is_deleted() {
            self.see(node.name(), Sighting::healthy(node.source().id, as_of), "");
        } else if sighting.is_bad || !node.name().is_empty() {
            self.see(node.name(), sighting, message);
        }
        as_of
    }

    /// What shows a node to be down in a piece of a description that lacks its Ready condition.
    fn other_signs(&mut self, node: &Resource<'_>) {
        let is_one_of =
            |names: &[&str], value: &Json| names.contains(&value.as_str().unwrap_or_default());
        let taint = node
            .items("/spec/taints")
            .iter()
            .position(|taint| is_one_of(&TAINTS, &taint["key"]) && taint["effect"] == "NoSchedule");
        // Conditions that the kubelet no longer has, such as OutOfDisk, stay unknown for ever.
        let condition = node
            .items("/status/conditions")
            .iter()
            .position(|it| it["type"] != "OutOfDisk" && is_one_of(&CONDITIONS, &it["reason"]));
        let pointer = condition
            .map(|at| format!("/status/conditions/{at}/message"))
            .or(taint.map(|at| format!("/spec/taints/{at}")));
        if let Some(pointer) = pointer.filter(|_| node.is_partial()) {
            let sighting = Sighting::printed(Basis::State, true, node, &pointer);
            self.see(
                node.name(),
                sighting,
                node.text(&pointer).unwrap_or_default(),
            );
        }
    }

    pub(crate) fn event(&mut self, event: &Resource<'_>) {
        if let Some((node, is_bad)) = event.text("/message").and_then(status_change) {
            self.see(node, Sighting::event(Basis::Changed, is_bad, event), "");
        }
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let text = log.text();
        let holds = |literals: &[&str]| log.literals().find(|literal| literals.contains(literal));
        if text.has(STATUS_IS_NOW) {
            // The controller manager logs only its own half of these events.
            let basis = if text.has("Event") {
                Basis::Repeats
            } else {
                Basis::Changed
            };
            if let Some((node, is_bad)) = status_change(text).filter(|_| !log.is_event_row()) {
                self.see(node, Sighting::logged(basis, is_bad, log), "");
            }
        } else if let Some(literal) = holds(&BAD).or(holds(&GOOD)) {
            self.report(literal, log);
        } else {
            self.condition(log);
        }
    }

    fn report(&mut self, literal: &str, log: &Log<'_>) {
        let text = log.text();
        let is_kubelets = literal == BECAME_NOT_READY || literal.ends_with("became ready");
        let Some(node) =
            named_in(text, literal, log).or(is_kubelets.then(|| log.node().unwrap_or_default()))
        else {
            return;
        };
        if literal == RECORDED_EVENT
            && log.field("event") != Some("NodeReady")
            && !text.has("=\"NodeReady\"")
        {
            return;
        }
        let is_bad = BAD.contains(&literal);
        let is_about_node = text.has("ode ") || text.has("node=") || log.field("node").is_some();
        // An operator's diff quotes the message that it has just withdrawn.
        if !is_about_node
            || text.has("changed from")
            || (is_bad && STARTING.iter().any(|phrase| text.has(phrase)))
        {
            return;
        }
        if literal == NOT_READY_SINCE {
            return self.not_ready_since(log);
        }
        let why = match literal {
            " hasn't been updated" => "its kubelet stopped reporting",
            _ => condition_message(text),
        };
        self.see(
            node,
            Sighting::logged(
                if is_bad {
                    Basis::Repeats
                } else {
                    Basis::Changed
                },
                is_bad,
                log,
            ),
            why,
        );
    }

    /// An OpenShift operator's list: `node "a" not ready since TIME because REASON (why), node "b" ...`.
    fn not_ready_since(&mut self, log: &Log<'_>) {
        for item in after_each(log.message(), "node ") {
            let Some((node, rest)) = item
                .around(NOT_READY_SINCE)
                .filter(|(node, _)| !node.contains(' '))
            else {
                continue;
            };
            let why = after(rest, " (")
                .and_then(|why| why.split(')').next())
                .unwrap_or_default();
            self.see(
                node.trim_matches(['"', '\\']),
                Sighting::logged(Basis::Repeats, true, log),
                why,
            );
        }
    }

    /// A line of a condition in pasted YAML.
    fn condition(&mut self, log: &Log<'_>) {
        let text = log.message();
        let Some(reason) = log.literals().find(|literal| CONDITIONS.contains(literal)) else {
            return;
        };
        let is_field = field(text).is_some_and(|(key, value)| {
            matches!(key, "reason" | "message" | "Reason" | "Message") && value.starts_with(reason)
        });
        // Rancher shows the message alone.
        if is_field || text.trim() == "Kubelet stopped posting node status." {
            let why = if reason.contains(' ') {
                "Kubelet stopped posting node status"
            } else {
                ""
            };
            self.see("", Sighting::logged(Basis::State, true, log), why);
        }
    }

    pub(crate) fn conclude(&self, client: Client, out: &mut Conclusion) {
        cases::conclude(self, client, out);
    }
}

impl Judge for Nodes {
    type Facts = ();
    const RULE: Rule = NODE_NOT_READY;
    const SUBJECTS: &str = "nodes";
    const NO_EVIDENCE: &str = "no Node objects";

    fn roster(&self) -> &Roster {
        &self.0
    }

    fn standing(&self, subject: &Subject, end: Option<Time>) -> Option<Standing> {
        let is_unconfirmed = subject.now.as_ref()?.is_bad;
        let is_notable = is_unconfirmed
            || subject.longest_outage >= NOTABLE_OUTAGE
            || subject.outages >= NOTABLE_OUTAGES;
        self.0.standing(subject, end, SILENCE, is_notable)
    }

    fn groups<'a>(&self, subjects: Vec<&'a Subject>, standing: Standing) -> Vec<Vec<&'a Subject>> {
        if subjects.len() > SEPARATE_NODES || standing.is_over() {
            return vec![subjects];
        }
        subjects.into_iter().map(|subject| vec![subject]).collect()
    }

    fn word(&self, finding: Finding, group: &[&Subject], standing: Standing) -> Finding {
        let names: Vec<_> = group.iter().map(|subject| full_name(subject)).collect();

        let speaker = group.iter().find(|subject| !subject.why.is_empty());
        let (is, are) = (standing.tense("is", "was"), standing.tense("are", "were"));
        let [name] = &names[..] else {
            let why = speaker
                .map(|subject| sentence(&[" On ", &subject.name, ": ", &subject.why]))
                .unwrap_or_default();
            let title = format!("{} nodes {are} not ready", names.len());
            let mut finding = finding.reach(Reach::Cluster);
            if names.len() <= MAX_SEEN_ON {
                finding.seen_on.clone_from(&names);
            }
            return finding
                .title(title)
                .detail(sentence(&[&list(&names)]) + &why)
                .count(1);
        };
        let why = speaker
            .map(|subject| sentence(&["The reason given: ", &subject.why]))
            .unwrap_or_default();
        let finding = finding.detail(why).count(group[0].outages.max(1).into());
        if name.is_empty() {
            return finding.title(format!("A node {is} not ready"));
        }
        finding
            .title(format!("Node {name} {is} not ready"))
            .key(named("node", name))
            .subject("node", name)
    }
}
