//! Plugins that use up time, memory or stack, or that trap.

use super::guest::Guest;
use super::{ANALYZE, LOG, arena, assert_contained, assert_fails, assert_fails_with};
use crate::common::alarms;

const CALLS: [&str; 5] = ["start-up", "describe", "start", "observe", "conclude"];
const GROW_FOREVER: &str =
    "(loop $more (br_if $more (i32.ne (memory.grow (i32.const 256)) (i32.const -1)))) unreachable";

#[test]
fn an_endless_loop_is_stopped_in_every_call() {
    // Side by side, so that the limit can be generous to the witness on a busy machine.
    std::thread::scope(|scope| {
        for call in CALLS {
            scope.spawn(move || {
                let rogue = Guest::rogue()
                    .on(call, "(loop $forever (br $forever))")
                    .build();
                assert_fails_with(
                    &["--max-plugin-time", "2s"],
                    &rogue,
                    &format!("in {call}, it ran for more than 2s"),
                );
            });
        }
    });
}

#[test]
fn the_time_that_a_trace_waits_for_its_reader_is_not_the_plugins() {
    use std::time::Duration;
    let mut limits = whydown::Limits::default();
    limits.plugin_call_time = Duration::from_secs(1);
    // The deadline is checked as a function or a loop begins.
    let workspace = arena(&Guest::rogue().on("observe", "(call $say) (loop)").build());
    let analyzer = crate::common::builder()
        .without_builtin_plugins()
        .plugins(workspace.path("plugins/rogue.wasm"))
        .limits(limits)
        .trace("rogue", |trace| {
            if !trace.message.starts_with("sent ") {
                std::thread::sleep(Duration::from_millis(1500));
            }
        })
        .build();
    let report = analyzer
        .unwrap()
        .analyze([workspace.path("input.log")])
        .unwrap();
    assert_eq!(
        (alarms(&report), &report.problems[..]),
        (vec!["rogue/fire"], &[][..])
    );
}

#[test]
fn deep_recursion_is_stopped_in_every_call() {
    for call in CALLS {
        let rogue = Guest::rogue().with(|it| it.definitions = "(func $down (call $down))".into());
        assert_fails(
            &rogue.on(call, "(call $down)"),
            &format!("in {call}, it overflowed its stack"),
        );
    }
}

#[test]
fn memory_growth_is_stopped() {
    assert_fails(
        &Guest::rogue().on("observe", GROW_FOREVER),
        "in observe, it needed more than 256 MiB of memory",
    );
}

#[test]
fn the_memory_limit_covers_all_memories_together() {
    let rogue = Guest::rogue().with(|it| it.definitions = "(memory $a 1) (memory $b 1)".into());
    let rogue = rogue.on(
        "start",
        "(drop (memory.grow $a (i32.const 2000))) (drop (memory.grow $b (i32.const 2000)))",
    );
    assert_fails(&rogue, "in start, it needed more than 256 MiB of memory");

    let trusted =
        arena(&rogue.build()).run(&[ANALYZE, &["--max-plugin-memory", "512MiB"]].concat());
    assert_eq!(alarms(&trusted.report()), ["rogue/fire", "witness/fire"]);
}

#[test]
fn the_memory_limit_covers_tables_and_what_is_asked_for_at_start_up() {
    let rogue = Guest::rogue().with(|it| it.definitions = "(table $t 1 funcref)".into());
    let rogue = rogue.on(
        "observe",
        "(drop (table.grow $t (ref.null func) (i32.const 100000000)))",
    );
    assert_fails(&rogue, "in observe, it needed more than 256 MiB");
    assert_fails(
        &Guest::rogue().with(|it| it.definitions = "(memory 65536)".into()),
        "in start-up, it needed more",
    );
}

#[test]
fn a_trap_is_reported_with_the_plugins_last_words() {
    assert_fails(
        &Guest::rogue().on("observe", "(drop (i32.load (i32.const -1)))"),
        "it trapped: out of bounds memory",
    );
    let rogue = Guest::rogue().with(|it| it.words = "panicked at src/lib.rs:7:\nno leader".into());
    assert_fails(
        &rogue.on("conclude", "(call $say) unreachable"),
        "after saying: panicked at src/lib.rs:7: no leader",
    );
}

#[test]
fn a_trap_late_in_a_long_input_keeps_the_earlier_findings() {
    let rogue = Guest::rogue().on(
        "observe",
        "(if (i32.gt_u (global.get $events) (i32.const 45000)) (then unreachable))",
    );
    let workspace = arena(&rogue.build());
    workspace.write("input.log", LOG.repeat(50_000));
    let report = assert_contained(&workspace.run(ANALYZE), "in observe, it trapped");
    assert_eq!(alarms(&report), ["rogue/fire", "witness/fire"]);
}

#[cfg(target_os = "linux")]
#[test]
fn it_all_runs_in_a_limited_address_space_with_the_built_in_plugins_and_a_cold_cache() {
    let workspace = arena(&Guest::rogue().on("observe", GROW_FOREVER).build());
    workspace.write(
        "input.log",
        format!("{LOG}Error from server: etcdserver: request timed out\n"),
    );
    for kibibytes in ["1000000", "2000000"] {
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            r#"ulimit -v "$0" && exec "$@""#,
            kibibytes,
            env!("CARGO_BIN_EXE_whydown"),
        ]);
        shell
            .args(
                ANALYZE
                    .iter()
                    .filter(|word| !["--only", "rogue,witness"].contains(word)),
            )
            .args(["--jobs", "8"]);
        shell
            .current_dir(workspace.path(""))
            .env_remove("WHYDOWN_CONFIG");
        shell
            .env("XDG_CACHE_HOME", workspace.path(kibibytes))
            .env("XDG_CONFIG_HOME", workspace.path(".config"));
        // Whichever comes first, the limit or the end of the address space.
        let report = assert_contained(
            &crate::common::finish(&mut shell, b""),
            "in observe, it needed more ",
        );
        assert!(alarms(&report).contains(&"etcd-election/client-errors"));
    }
}
