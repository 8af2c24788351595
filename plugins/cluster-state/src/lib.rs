//! Reports degraded operators and pools, crash loops and nodes that are not ready.

mod cases;
mod containers;
mod crash_loop;
mod describe;
mod node_not_ready;
mod operator_degraded;
mod pool_degraded;
mod roster;
mod table;
#[cfg(test)]
mod tests;
mod text;

use whydown_sdk::prelude::*;

use crash_loop::{CRASH_LOOP, Pods, RESTARTS};
use describe::Page;
use node_not_ready::{NODE_NOT_READY, Nodes};
use operator_degraded::{OPERATOR_DEGRADED, Operators};
use pool_degraded::{POOL_DEGRADED, Pools};
use table::Row;

type Reader = fn(&mut ClusterState, &Log<'_>);

const ANY_PROGRAM: &[&str] = &[];
/// A command's output names no program. Operators fill their logs with the same words, as they print their status.
const COMMANDS: &[&str] = &["unknown"];

/// Each reader sees the lines of its programs that hold one of its literals.
const READERS: [(&[&str], &[&str], Reader); 8] = [
    (describe::LITERALS, COMMANDS, ClusterState::describe),
    (table::LITERALS, ANY_PROGRAM, ClusterState::table),
    (containers::LITERALS, COMMANDS, ClusterState::container),
    (crash_loop::LITERALS, ANY_PROGRAM, |state, log| {
        state.pods.log(log, state.page.of(log))
    }),
    (node_not_ready::LITERALS, ANY_PROGRAM, |state, log| {
        state.nodes.log(log, state.page.of(log))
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
        state.pools.log(log, state.page.of(log))
    }),
];

#[derive(Default)]
struct ClusterState {
    page: Page,
    pods: Pods,
    nodes: Nodes,
    operators: Operators,
    pools: Pools,
}

impl ClusterState {
    fn describe(&mut self, log: &Log<'_>) {
        if let Some(condition) = self.page.read(log) {
            self.operators.described(&condition, &self.page);
            self.pools.described(&condition, &self.page);
        }
    }

    fn container(&mut self, log: &Log<'_>) {
        if let Some(row) = containers::exited(log.message()) {
            self.pods.row(&row, log);
        }
    }

    fn table(&mut self, log: &Log<'_>) {
        table::rows(log.message(), &mut |row| match row {
            Row::Pod(row) => self.pods.row(&row, log),
            Row::Node(row) => self.nodes.row(&row, log),
            Row::Operator(row) => self.operators.row(&row, log),
            Row::Pool(row) => self.pools.row(&row, log),
        });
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
            .subscribe(Subscription::resources([
                "Pod",
                "Node",
                "ClusterOperator",
                "MachineConfigPool",
            ]))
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
            "Pod" => self.pods.object(resource),
            "Node" => {
                let heartbeat = self.nodes.object(resource);
                self.pools.node(resource, heartbeat);
                self.pods.note_time(heartbeat);
            }
            "ClusterOperator" => self.operators.object(resource),
            _ => self.pools.object(resource),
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
