//! The sandbox, proven with misbehaving components that run in the real binary beside a sound one.

mod guest;
mod layout;

#[cfg(unix)]
mod cache;
mod exhaustion;
mod floods;
mod forgery;
mod loading;

use whydown::report::{PluginStatus, Report};

use crate::common::{Workspace, alarms};
use guest::Guest;

const LOG: &str = "2024-03-08T14:10:00Z the engine is on fire\n";

/// An input, the plugin under test as `rogue.wasm`, and a sound plugin that finds a fault in the input.
fn arena(rogue: &[u8]) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("input.log", LOG)
        .write("plugins/rogue.wasm", rogue);
    workspace.write("plugins/witness.wasm", Guest::named("witness").build());
    workspace
}

/// With `--fail-on never`, the witness's alarm cannot hide the status that a failure alone gives.
const ANALYZE: &[&str] = &[
    "analyze",
    "input.log",
    "--plugins",
    "plugins",
    "--only",
    "rogue,witness",
    "--fail-on",
    "never",
    "--format",
    "json",
];

/// The rogue must be named with `cause`, the witness must finish, and the run must not pass for a clean one.
#[track_caller]
fn assert_contained(finished: &crate::common::Finished, cause: &str) -> Report {
    let report = finished.report();
    let [problem] = &report.problems[..] else {
        panic!("wanted one problem, {cause:?}: {:#?}", report.problems)
    };
    assert!(problem.message.starts_with("plugin rogue "), "{problem:?}");
    assert!(
        problem.message.contains(cause),
        "wanted {cause:?}: {problem:?}"
    );
    let status = |name: &str| {
        report
            .plugins
            .iter()
            .find(|plugin| plugin.name == name)
            .map(|plugin| plugin.status)
    };
    assert_eq!(
        [status("rogue"), status("witness")],
        [Some(PluginStatus::Failed), Some(PluginStatus::Ok)]
    );
    assert!(alarms(&report).contains(&"witness/fire"));
    assert_eq!((finished.status, report.complete), (3, false));
    report
}

/// Runs the rogue with `options`. It must fail with `cause`, and none of its findings may be reported.
#[track_caller]
fn assert_fails_with(options: &[&str], rogue: &[u8], cause: &str) {
    let report = assert_contained(&arena(rogue).run(&[ANALYZE, options].concat()), cause);
    assert_eq!(alarms(&report), ["witness/fire"]);
}

#[track_caller]
fn assert_fails(rogue: &Guest, cause: &str) {
    assert_fails_with(&[], &rogue.build(), cause);
}

/// Without this, every other test could pass because the generated guests are broken.
#[test]
fn a_guest_that_behaves_is_reported_as_a_component_and_as_a_plain_module() {
    for wasm in [Guest::rogue().build(), Guest::rogue().module()] {
        let finished = arena(&wasm).run(ANALYZE);
        let report = finished.report();
        assert_eq!(
            (finished.status, alarms(&report)),
            (0, vec!["rogue/fire", "witness/fire"]),
            "{finished:#?}"
        );
        assert_eq!(report.findings[0].evidence[0].text, LOG.trim());
    }
}
