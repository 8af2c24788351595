//! Reports degraded operators and pools, crash loops and nodes that are not ready.

mod cases;
mod crash_loop;
mod fragment;
mod node_not_ready;
mod operator_degraded;
mod pool_degraded;
mod roster;
#[cfg(test)]
mod tests;
mod text;

use whydown_sdk::prelude::*;

use crash_loop::{CRASH_LOOP, Pods, RESTARTS};
use fragment::{Condition, Fragment};
use node_not_ready::{NODE_NOT_READY, Nodes};
use operator_degraded::{OPERATOR_DEGRADED, Operators};
use pool_degraded::{POOL_DEGRADED, Pools};

type Reader = fn(&mut ClusterState, &Log<'_>);

const ANY_PROGRAM: &[&str] = &[];
/// A command's output names no program. Operators fill their logs with the same words, as they print their status.
const COMMANDS: &[&str] = &["unknown"];

/// Each reader sees the lines of its programs that hold one of its literals.
const READERS: [(&[&str], &[&str], Reader); 6] = [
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
];

const KINDS: [&str; 4] = ["Pod", "Node", "ClusterOperator", "MachineConfigPool"];
/// Whole Events are read as the logs that they also are.
const PRINTED_KINDS: [&str; 3] = ["Event", "Container", "Unknown"];

#[derive(Default)]
struct ClusterState {
    fragment: Fragment,
    pods: Pods,
    nodes: Nodes,
    operators: Operators,
    pools: Pools,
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
        "Degraded operators and pools, crash loops and nodes that are not ready",
    )
    .settings(&[RESTARTS]);

    fn start(settings: &Settings) -> Result<Self, String> {
        Ok(Self {
            pods: Pods::new(settings.parse(&RESTARTS)?),
            ..Self::default()
        })
    }

    fn plan(&self) -> Plan {
        let plan = Plan::new([OPERATOR_DEGRADED, CRASH_LOOP, NODE_NOT_READY, POOL_DEGRADED]);
        READERS
            .iter()
            .fold(plan, |plan, (literals, programs, _)| {
                plan.subscribe(
                    Subscription::logs(literals.iter().copied()).programs(programs.iter().copied()),
                )
            })
            .subscribe(Subscription::resources(KINDS))
            .subscribe(Subscription::resources(KINDS.into_iter().chain(PRINTED_KINDS)).partial())
    }

    fn log(&mut self, log: &Log<'_>) {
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
        match resource.kind() {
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
        self.nodes.conclude(out);
        self.pods.conclude(out);
        self.pools.conclude(out);
        self.operators.conclude(out);
    }
}

export_plugin!(ClusterState);
