//! Files that are refused before any of their code runs.

use super::guest::Guest;
use super::{ANALYZE, arena, assert_contained, assert_fails, assert_fails_with};

#[track_caller]
fn assert_refused(wat: &str, cause: &str) {
    assert_fails_with(
        &[],
        &wat::parse_str(wat).unwrap(),
        &format!("was not loaded: {cause}"),
    );
}

#[test]
fn an_import_of_files_or_sockets_is_refused_by_name_with_the_fix() {
    const FIX: &str = "but plugins get no files, sockets, clocks or other host functions; build Rust for wasm32-unknown-unknown";
    for interface in ["wasi:filesystem/types@0.2.0", "wasi:sockets/tcp@0.2.0"] {
        let component =
            format!(r#"(component (import "{interface}" (instance (export "open" (func)))))"#);
        assert_refused(&component, &format!("it imports `{interface}`, {FIX}"));
    }
    let module = r#"(module (import "wasi_snapshot_preview1" "path_open" (func)))"#;
    assert_refused(
        module,
        &format!("it imports `wasi_snapshot_preview1.path_open`, {FIX}"),
    );
}

#[test]
fn another_abi_version_is_refused() {
    let exporting = |version| {
        format!(
            r#"(component (instance $a) (export "whydown:analyzer/analyzer@{version}" (instance $a)))"#
        )
    };
    assert_refused(
        &exporting("2.0.0"),
        "it was built for ABI version 2.0.0, and this whydown runs 1.x",
    );
    assert_refused(&exporting("0.9.0"), "it was built for ABI version 0.9.0");
    assert_refused(
        &exporting("1.0.0"),
        "it does not fit whydown:analyzer/analyzer@1",
    );
    assert_refused("(module)", "it does not export whydown:analyzer/analyzer");
}

#[test]
fn a_corrupt_file_is_refused() {
    let sound = Guest::rogue().build();
    assert_fails_with(&[], b"", "it is not WebAssembly");
    assert_fails_with(
        &[],
        b"\x7fELF\x02\x01\x01\0 native code",
        "it is not WebAssembly",
    );
    assert_fails_with(&[], &sound[..sound.len() / 2], "it is corrupt");
    let ill_typed = r#"(component (core module (func (result i32))) (instance $a)
        (export "whydown:analyzer/analyzer@1.0.0" (instance $a)))"#;
    assert_refused(ill_typed, "it is corrupt");
}

#[test]
fn a_file_that_would_be_costly_to_compile_is_refused() {
    let costly = |wat: String, excess: &str| {
        assert_refused(
            &wat,
            &format!("it is too costly to compile: it has {excess}"),
        )
    };
    costly(
        format!("(module {})", "(func)".repeat(200_001)),
        "more than 200000 functions",
    );
    costly(
        format!("(module (func {}))", "f64.const 0 drop ".repeat(110_000)),
        "a function of more than 1 MiB",
    );
    let (locals, blocks) = (" i32".repeat(40_000), "block end ".repeat(20_000));
    costly(
        format!("(module (func (local{locals}) {blocks}))"),
        "a long function with very many locals",
    );
    // Each level instantiates the one below twice.
    let level = |at: usize| {
        format!(
            "(component $c{} (instance (instantiate $c{at})) (instance (instantiate $c{at})))",
            at + 1
        )
    };
    let levels: String = (0..40).map(level).collect();
    costly(
        format!("(component (component $c0) {levels} (instance (instantiate $c40)))"),
        "more than 16 instances",
    );
}

#[test]
fn a_huge_file_is_refused_unread() {
    let workspace = arena(b"");
    std::fs::File::create(workspace.path("plugins/rogue.wasm"))
        .unwrap()
        .set_len(129 << 20)
        .unwrap();
    assert_contained(
        &workspace.run(ANALYZE),
        "it is too costly to compile, at over 128 MiB",
    );
}

#[test]
fn a_compilation_that_takes_too_long_is_stopped() {
    let workspace = arena(&Guest::rogue().build());
    // This puts the witness into the cache, where the limit does not apply.
    assert_eq!(workspace.run(ANALYZE).status, 0);
    let slow = Guest::rogue()
        .with(|it| it.definitions = "(func (loop (call $say) (br 0)))".repeat(20_000));
    workspace.write("plugins/rogue.wasm", slow.build());
    let finished = workspace.run(&[ANALYZE, &["--max-compile-time", "1ms"]].concat());
    assert_contained(&finished, "it is too costly to compile: that took over 1ms");
}

/// One function of very many loops is within every limit that shows without compiling.
#[cfg(target_os = "linux")]
#[test]
fn a_plugin_that_exhausts_the_compilers_memory_fails_alone_in_the_binary_and_the_library() {
    const CAUSE: &str = "it is too costly to compile: the compiler ran out of memory";
    let loops = "(loop (br_if 0 (local.get 0)))".repeat(140_000);
    let costly = Guest::rogue().with(|it| it.definitions = format!("(func (param i32) {loops})"));
    let workspace = arena(&costly.build());
    assert_contained(&workspace.run(ANALYZE), CAUSE);

    let builder = crate::common::builder().without_builtin_plugins();
    let analyzer = builder.plugins(workspace.path("plugins")).build().unwrap();
    assert!(analyzer.load_failures()[0].cause.contains(CAUSE));
    assert_eq!(analyzer.plugins().count(), 1);
}

#[test]
fn a_subscription_that_cannot_be_served_is_refused() {
    assert_fails(
        &Guest::rogue().with(|it| it.literals = vec!["two\nlines".into()]),
        "a literal is a part of one line",
    );
}

#[test]
fn brackets_in_a_path_are_plain_text() {
    let nested = "{a,".repeat(128) + &"}".repeat(128);
    let workspace = arena(
        &Guest::rogue()
            .with(|it| it.paths = vec!["[".into(), nested])
            .build(),
    );
    assert_eq!(workspace.run(ANALYZE).report().problems, []);
}
