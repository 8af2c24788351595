//! Reports the state of a cluster: which one it is, what is well, and the nodes, pods, operators and pools that are not.

mod cases;
mod crash_loop;
mod facts;
mod fragment;
mod inventory;
mod marks;
mod node_not_ready;
mod operator_degraded;
mod pod_not_running;
mod pod_text;
mod pool_degraded;
mod relations;
mod role;
mod roster;
mod summary;
#[cfg(test)]
mod tests;
mod text;

use whydown_sdk::prelude::*;

use crash_loop::{CRASH_LOOP, Loops, Pods, RESTARTS};
use fragment::{Condition, Fragment};
use inventory::Inventory;
use marks::Marks;
use node_not_ready::{NODE_NOT_READY, Nodes};
use operator_degraded::{OPERATOR_DEGRADED, Operators};
use pod_not_running::POD_NOT_RUNNING;
use pool_degraded::{POOL_DEGRADED, Pools};
use relations::VitalNodes;
use summary::Summary;
use text::Client;

type Reader = fn(&mut ClusterState, &Log<'_>);

const ANY_PROGRAM: &[&str] = &[];
/// A command's output names no program. Operators fill their logs with the same words, as they print their status.
const COMMANDS: &[&str] = &["unknown"];

/// Each reader sees the lines of its programs that hold one of its literals.
const READERS: [(&[&str], &[&str], Reader); 10] = [
    (fragment::LITERALS, COMMANDS, |state, log| {
        if let Some(condition) = state.fragment.read(log) {
            state.loose_condition(&condition);
        }
    }),
    (crash_loop::LITERALS, ANY_PROGRAM, |state, log| {
        state.pods.log(log)
    }),
    (node_not_ready::LITERALS, ANY_PROGRAM, |state, log| {
        state.nodes.log(log)
    }),
    (
        operator_degraded::SUMMARY_LITERALS,
        COMMANDS,
        |state, log| state.operators.summary_line(log),
    ),
    (operator_degraded::LITERALS, ANY_PROGRAM, |state, log| {
        state.operators.log(log)
    }),
    (pool_degraded::LITERALS, ANY_PROGRAM, |state, log| {
        state.pools.log(log)
    }),
    (inventory::LITERALS, ANY_PROGRAM, |state, log| {
        state.inventory.complaints.log(log)
    }),
    (relations::LITERALS, ANY_PROGRAM, |state, log| {
        state.vital_nodes.log(log)
    }),
    (summary::lines::LITERALS, ANY_PROGRAM, |state, log| {
        state.summary.log(log)
    }),
    (marks::LITERALS, ANY_PROGRAM, |state, log| {
        state.marks.log(log)
    }),
];

const KINDS: [&str; 8] = [
    "Pod",
    "Node",
    "Deployment",
    "DaemonSet",
    "StatefulSet",
    "ClusterOperator",
    "ClusterVersion",
    "MachineConfigPool",
];
/// What these tell is not in their rows.
const WHOLE_KINDS: [&str; 5] = [
    "Lease",
    "Namespace",
    "Service",
    "Infrastructure",
    "InstallConfig",
];
/// Whole Events are read as the logs that they also are.
const PRINTED_KINDS: [&str; 3] = ["Event", "Container", "Unknown"];

#[derive(Default)]
struct ClusterState {
    fragment: Fragment,
    pods: Pods,
    nodes: Nodes,
    operators: Operators,
    pools: Pools,
    inventory: Inventory,
    vital_nodes: VitalNodes,
    summary: Summary,
    marks: Marks,
}

impl ClusterState {
    fn loose_condition(&mut self, condition: &Condition<'_>) {
        self.operators.loose_condition(condition);
        self.pools.loose_condition(condition);
    }
}

impl Plugin for ClusterState {
    const ABOUT: About = About::new(
        "cluster-state",
        env!("CARGO_PKG_VERSION"),
        "Which cluster this is, what is well, and the nodes, pods, operators and pools that are not",
    )
    .settings(&[RESTARTS]);

    fn start(settings: &Settings) -> Result<Self, String> {
        Ok(Self {
            pods: Pods::new(settings.parse(&RESTARTS)?),
            ..Self::default()
        })
    }

    fn plan(&self) -> Plan {
        let plan = Plan::new([
            OPERATOR_DEGRADED,
            CRASH_LOOP,
            POD_NOT_RUNNING,
            NODE_NOT_READY,
            POOL_DEGRADED,
        ]);
        READERS
            .iter()
            .fold(plan, |plan, (literals, programs, _)| {
                plan.subscribe(
                    Subscription::logs(literals.iter().copied()).programs(programs.iter().copied()),
                )
            })
            .subscribe(Subscription::resources(
                KINDS.into_iter().chain(WHOLE_KINDS),
            ))
            .subscribe(Subscription::resources(KINDS.into_iter().chain(PRINTED_KINDS)).partial())
    }

    fn log(&mut self, log: &Log<'_>) {
        self.summary.writer(log);
        self.vital_nodes.writer(log);
        let mut first = 0;
        for (literals, _, read) in READERS {
            let own = first..first + literals.len();
            first = own.end;
            if log.literal_indexes().any(|index| own.contains(&index)) {
                read(self, log);
            }
        }
    }

    fn resource(&mut self, resource: &Resource<'_>) {
        self.inventory.object(resource);
        self.vital_nodes.object(resource);
        self.summary.object(resource);
        self.marks.object(resource);
        match resource.kind() {
            // It shows no state, and so no health.
            "Pod" if resource.is_manifest() => {}
            "Pod" if resource.is_partial() && resource.value("/printed/ready").is_some() => {
                self.pods.row(resource)
            }
            "Pod" => self.pods.object(resource),
            "Container" => self.pods.container(resource),
            "Event" => {
                self.pods.event(resource);
                self.nodes.event(resource);
            }
            "Unknown" if resource.value("/printed/resource").is_none() => {
                Condition::all_of(resource).for_each(|condition| self.loose_condition(&condition));
            }
            "Node" => {
                let heartbeat = self.nodes.object(resource);
                self.pools.node(resource, heartbeat);
                self.pods.note_time(heartbeat);
            }
            "ClusterOperator" => self.operators.object(resource),
            "MachineConfigPool" => self.pools.object(resource),
            _ => {}
        }
    }

    fn conclude(&self, out: &mut Conclusion) {
        let (inventory, end) = (&self.inventory, out.end());
        let is_openshift = self.summary.is_openshift();
        let client = if is_openshift {
            Client::Oc
        } else {
            Client::Kubectl
        };
        let loops = Loops {
            pods: &self.pods,
            inventory,
        };
        self.nodes.conclude(client, out);
        cases::conclude(&loops, client, out);
        pod_not_running::conclude(inventory, |pod| loops.is_reported(pod, end), client, out);
        self.pools.conclude(out);
        self.operators.conclude(out);

        facts::conclude(inventory, is_openshift, out);
        relations::conclude(inventory, &self.operators.unwell(end), out);
        self.vital_nodes.conclude(out);
        self.summary.conclude(inventory, out);
        self.marks.conclude(out);
    }
}

export_plugin!(ClusterState);
