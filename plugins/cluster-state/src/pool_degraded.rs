use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::{after, name_after};

use crate::cases::{self, Judge, Standing};
use crate::fragment::Condition;
use crate::roster::{Basis, Roster, Sighting, Subject};
use crate::text::{Client, list, sentence, word_before};

pub(crate) const POOL_DEGRADED: Rule = Rule::new("pool-degraded", "A machine config pool is degraded")
    .meaning(
        "The machine-config-operator cannot render a pool's config, or a node cannot apply it. Updates and upgrades \
         of that pool stop. The usual reasons are a file changed by hand, a rendered config that does not exist, \
         and a drain that cannot finish.",
    )
    .look_alikes(
        "UPDATING=True is a rollout. In a healthy install, the masters report a missing rendered config for a few seconds.",
    )
    .next_steps(&[READ_POOL])
    .collect("`oc get machineconfigpools,nodes -o yaml`")
    .reach(Reach::Cluster)
    .distributions(&["OpenShift"])
    .sources(&["Objects and logs of the machine-config-operator in OpenShift 4"])
    .explains(&["operator-degraded"])
    .explained_by(&["node-health/disk-full", "image-pull/unauthorized", "image-pull/not-found", "image-pull/registry-unreachable"])
    .examples(&[
        Example::alarm(
            "NAME     CONFIG                   UPDATED   UPDATING   DEGRADED   MACHINECOUNT   READYMACHINECOUNT   AGE\n\
             worker   rendered-worker-7c41d9   False     True       True       4              3                   12d",
        ),
        Example::alarm(
            "E0611 09:41:07.220913    2841 writer.go:200] Marking Degraded due to: unexpected on-disk state validating \
             against rendered-worker-7c41d9: content mismatch for file \"/etc/chrony.conf\"",
        ),
        Example::alarm("    Message:  One or more machine config pools are degraded, please see `oc get mcp`"),
        Example::quiet("worker   rendered-worker-7c41d9   False     True       False      4              3                   12d"),
        Example::quiet(
            "E0611 09:41:07.220913    2841 writer.go:200] Marking Degraded due to: machineconfig \"rendered-master-90be12\" not found\n\
             I0611 09:41:15.004127    2841 daemon.go:1620] In desired config rendered-master-90be12",
        ),
    ]);

const READ_POOL: &str = "Read each node's reason: `oc describe machineconfigpool`.";
/// A phrase of the daemon's message, and what to do about it.
const REMEDIES: [(&str, &str); 4] = [
    (
        "on-disk state",
        "Restore the file or OS image that the message names to what the rendered config holds.",
    ),
    (
        "\" not found",
        "Compare the node's currentConfig annotation with `oc get machineconfigs`. After an install, a difference \
         means that the bootstrap machine rendered another config than the cluster did.",
    ),
    (
        "drain",
        "Find what blocks the drain: `oc get poddisruptionbudgets -A`.",
    ),
    (
        "reconcil",
        "Correct or delete the MachineConfig that makes the unsupported change.",
    ),
];

const NODE_REPORTS: &str = " is reporting: ";
const DEGRADED_MACHINE: &str = "Degraded Machine: ";
const STATE_ANNOTATION: &str = "machineconfiguration.openshift.io/state";
const UNRENDERED: &str = "Failed to render configuration for pool ";
pub(crate) const LITERALS: &[&str] = &[
    "Marking Degraded due to",
    "Marking degraded due to",
    "Marking Unreconcilable due to",
    "In desired config ",
    "In desired state ",
    "Completing update to target",
    NODE_REPORTS,
    DEGRADED_MACHINE,
    STATE_ANNOTATION,
    UNRENDERED,
    "pool degraded: true",
    "pool is degraded because",
    "pools are degraded, please see",
    "pool is degraded, please see",
];

/// The scopes of the two kinds of subject.
const POOL: &str = "pool";
const NODE: &str = "node";

/// A degraded daemon retries every minute, but a failing drain reports far less often.
const SILENCE: Duration = Duration::from_secs(15 * 60);
const NOTABLE_OUTAGE: Duration = Duration::from_secs(10 * 60);

fn is_bad_state(state: &str) -> bool {
    matches!(state, "Degraded" | "Unreconcilable")
}

#[derive(Default)]
pub(crate) struct Pools(Roster);

impl Pools {
    pub(crate) fn object(&mut self, pool: &Resource<'_>) {
        self.0.note_object(pool);
        let read = |condition| Sighting::condition(pool, condition, &["False", "Unknown"]);
        // `Degraded` only sums up the other two, and has no message.
        let cause = ["NodeDegraded", "RenderDegraded"]
            .into_iter()
            .filter_map(read)
            .find(|(sighting, _)| sighting.is_bad);
        if let Some((sighting, message)) = cause.or_else(|| read("Degraded")) {
            self.0.see(pool.name(), POOL, sighting, message);
        }
    }

    pub(crate) fn node(&mut self, node: &Resource<'_>, heartbeat: Option<Time>) {
        let [state, reason] = ["state", "reason"].map(|key| {
            [
                "/metadata/annotations/machineconfiguration.openshift.io~1",
                key,
            ]
            .concat()
        });
        let Some(is_bad) = node.text(&state).map(is_bad_state) else {
            return;
        };
        let why = node.text(&reason).unwrap_or_default();
        let proof = node
            .cite(if why.is_empty() { &state } else { &reason })
            .note(node.name());
        self.0.see(
            node.name(),
            NODE,
            Sighting::new(Basis::State, is_bad, node.source().id, proof).holding_at(heartbeat),
            why,
        );
    }

    pub(crate) fn loose_condition(&mut self, condition: &Condition<'_>) {
        if condition.is_true && matches!(condition.kind, "NodeDegraded" | "RenderDegraded") {
            let sighting = Sighting::new(
                Basis::State,
                true,
                condition.source,
                condition.proof.clone(),
            );
            self.0.see("", POOL, sighting, &condition.message);
        }
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let (text, writer) = (log.message(), log.node().unwrap_or_default());
        let mut see = |name, scope, basis, is_bad, why: Option<&str>| {
            self.0.see(
                name,
                scope,
                Sighting::logged(basis, is_bad, log),
                why.unwrap_or_default().trim_matches(['"', '\\', ' ']),
            );
        };
        for literal in log.literals().filter(|literal| LITERALS.contains(literal)) {
            let Some(rest) = after(text, literal) else {
                continue;
            };
            match literal {
                NODE_REPORTS => {
                    for report in text.split("Node ").skip(1) {
                        let Some((node, why)) = report.split_once(NODE_REPORTS) else {
                            continue;
                        };
                        if !node.contains(' ') {
                            see(
                                node,
                                NODE,
                                Basis::Repeats,
                                true,
                                Some(why.trim_end_matches([',', ' '])),
                            );
                        }
                    }
                }
                DEGRADED_MACHINE => {
                    see(
                        name_after(text, literal).unwrap_or_default(),
                        NODE,
                        Basis::Repeats,
                        true,
                        after(rest, "Reason: "),
                    );
                }
                STATE_ANNOTATION if is_bad_state(rest.trim_matches([':', '=', '"', ',', ' '])) => {
                    see("", NODE, Basis::State, true, None)
                }
                STATE_ANNOTATION => {}
                UNRENDERED => see(
                    name_after(text, literal).unwrap_or_default(),
                    POOL,
                    Basis::Repeats,
                    true,
                    after(rest, ": "),
                ),
                _ if literal.starts_with("pool") => {
                    let pool = word_before(text, " is not ready, retrying")
                        .or(word_before(text, " has not progressed"));
                    see(pool.unwrap_or_default(), POOL, Basis::Repeats, true, None);
                }
                _ if literal.starts_with("Marking ") => {
                    see(writer, NODE, Basis::Repeats, true, rest.strip_prefix(':'))
                }
                _ => see(writer, NODE, Basis::Changed, false, None),
            }
        }
    }

    pub(crate) fn conclude(&self, out: &mut Conclusion) {
        cases::conclude(self, Client::Oc, out);
    }
}

impl Judge for Pools {
    type Facts = ();
    const RULE: Rule = POOL_DEGRADED;
    const SUBJECTS: &str = "pools and nodes";
    const NO_EVIDENCE: &str = "no OpenShift objects";

    fn roster(&self) -> &Roster {
        &self.0
    }

    fn standing(&self, subject: &Subject, end: Option<Time>) -> Option<Standing> {
        self.0.standing(
            subject,
            end,
            SILENCE,
            subject.longest_outage >= NOTABLE_OUTAGE,
        )
    }

    fn word(&self, mut finding: Finding, group: &[&Subject], standing: Standing) -> Finding {
        let names = |scope| -> Vec<_> {
            group
                .iter()
                .filter(|s| s.scope == scope && !s.name.is_empty())
                .map(|s| s.name.as_str())
                .collect()
        };
        let (mut pools, nodes) = (names(POOL), names(NODE));
        let speakers = || group.iter().filter(|subject| !subject.why.is_empty());
        let why = speakers()
            .find(|subject| subject.scope == NODE)
            .or(speakers().next())
            .map_or("", |subject| &subject.why);
        if pools.is_empty() {
            pools.extend(
                name_after(why, "rendered-").and_then(|config| Some(config.rsplit_once('-')?.0)),
            );
        }
        let (is, are) = (standing.tense("is", "was"), standing.tense("are", "were"));
        finding.title = match pools[..] {
            [] => format!("A machine config pool {is} degraded"),
            [pool] => format!("Machine config pool {pool} {is} degraded"),
            _ => format!("Machine config pools {} {are} degraded", list(&pools)),
        };
        let stuck =
            (!nodes.is_empty()).then(|| sentence(&[&list(&nodes), " could not apply the config"]));
        let reason = (!why.is_empty()).then(|| sentence(&["The reason given: ", why]));
        finding.detail = stuck
            .into_iter()
            .chain(reason)
            .collect::<Vec<_>>()
            .join(" ");
        if finding.detail.is_empty() {
            finding.detail =
                "Its updates have stopped. The evidence does not give the reason.".into();
        }
        if let ([node], 0 | 1) = (&nodes[..], pools.len()) {
            finding = finding.subject("node", *node);
        }
        if let Some((_, remedy)) = REMEDIES.iter().find(|(phrase, _)| why.contains(phrase)) {
            finding = finding.next_step(*remedy).next_step(READ_POOL);
        }
        finding
    }
}
