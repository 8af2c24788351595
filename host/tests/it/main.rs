//! The tests that go through the real binary and the real components. They are one program, because each program
//! links wasmtime.

mod common;

mod authoring;
mod browse;
mod cli;
mod cluster_state;
mod clusters;
mod corpus;
mod explain;
#[cfg(unix)]
mod follow;
mod formats;
mod frozen;
mod general;
mod index;
mod inputs;
mod layouts;
mod library;
#[cfg(all(unix, feature = "cluster"))]
mod live_cluster;
#[cfg(all(unix, feature = "mcp"))]
mod mcp;
mod mixed_faults;
mod overwriting;
mod packs;
mod pages;
mod plugins;
mod released;
mod sandbox;
mod secrets;
mod triage;
mod verdicts;
#[cfg(unix)]
mod watch;
mod workloads;
