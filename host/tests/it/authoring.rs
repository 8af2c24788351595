//! `whydown plugin`. What needs a WebAssembly toolchain is in `.ci/plugins`.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::common::{Finished, Workspace, alarms, finish, repository};
use sha2::{Digest, Sha256};

const BUILD: &str = "cargo build --release --target wasm32-unknown-unknown";

fn pack(rest_of_rule: &str) -> Workspace {
    let workspace = Workspace::new();
    let text = format!(
        "format: 1\nname: galley\nrules:\n  - {{ name: fire, title: Fire, {rest_of_rule} }}\n"
    );
    workspace.write("galley.yaml", text);
    workspace
}

#[track_caller]
pub(crate) fn assert_says(finished: &Finished, status: i32, texts: &[&str]) {
    let output = format!("{}{}", finished.stdout, finished.stderr);
    let missing: Vec<_> = texts
        .iter()
        .filter(|text| !output.contains(**text))
        .collect();
    assert!(
        finished.status == status && missing.is_empty(),
        "status {}, without {missing:?}:\n{output}",
        finished.status
    );
}

#[test]
fn a_new_pack_and_the_example_pack_pass_and_find_their_faults() {
    let workspace = Workspace::new();
    assert_says(
        &workspace.run(&["plugin", "new", "my-pack", "--rules"]),
        0,
        &["my-pack/pool-exhausted.yaml"],
    );
    assert!(
        workspace
            .read("my-pack/rule-pack.schema.json")
            .contains("$schema")
    );
    let examples = repository("examples/plugins").display().to_string();
    for (path, rule) in [
        ("my-pack", "my-pack/pool-exhausted"),
        (&format!("{examples}/pack"), "storage/nfs-timeout"),
    ] {
        assert_says(
            &workspace.run(&["plugin", "test", path]),
            0,
            &[&format!("ok      {rule} example 1: alarm"), "0 failed"],
        );
        assert_says(
            &workspace.run(&["plugin", "check", path]),
            0,
            &[rule, "Valid, with 0 warnings."],
        );
        assert!(
            alarms(&workspace.analyze(&[&format!("{examples}/journal.log"), "--plugins", path]))
                .contains(&rule)
        );
    }
}

#[test]
fn new_never_overwrites_and_refuses_bad_names() {
    let workspace = Workspace::new();
    workspace.write("mine/Cargo.toml", "precious");
    assert_says(
        &workspace.run(&["plugin", "new", "mine"]),
        2,
        &["mine exists already"],
    );
    assert_eq!(workspace.read("mine/Cargo.toml"), "precious");
    for name in ["Mine", "a/b", "..", "9lives", ""] {
        assert_says(
            &workspace.run(&["plugin", "new", name]),
            2,
            &["cannot name a plugin"],
        );
    }
    assert_says(
        &workspace.run(&["plugin", "new", "certs", "--rules"]),
        2,
        &["the name of a built-in plugin"],
    );
    assert!(!workspace.path("certs").exists());
}

#[test]
fn a_new_crate_stands_alone_and_is_only_tested_when_freshly_built() {
    let workspace = Workspace::new();
    assert_says(&workspace.run(&["plugin", "new", "my-plugin"]), 0, &[BUILD]);
    assert!(
        workspace
            .read("my-plugin/Cargo.toml")
            .contains("[workspace]")
    );
    assert!(
        workspace
            .read("my-plugin/README.md")
            .contains("my_plugin.wasm")
    );
    assert!(
        workspace
            .read("my-plugin/src/lib.rs")
            .contains("\"my-plugin\"")
    );
    assert!(
        workspace
            .read("my-plugin/vendor/sdk/Cargo.toml")
            .contains("whydown-sdk")
    );
    assert!(
        workspace
            .read("my-plugin/vendor/wit/analyzer.wit")
            .contains("whydown:analyzer@1")
    );

    let test = || {
        let mut command = workspace.command(&["plugin", "test", "my-plugin"]);
        finish(
            command
                .env_remove("CARGO_TARGET_DIR")
                .env_remove("CARGO_BUILD_TARGET_DIR"),
            b"",
        )
    };
    assert_says(&test(), 2, &["my_plugin.wasm is not built yet", BUILD]);
    let module = "my-plugin/target/wasm32-unknown-unknown/release/my_plugin.wasm";
    workspace.write(module, include_bytes!("../../builtin/sysusers-ovs.wasm"));
    assert_says(&test(), 0, &["ok      sysusers-ovs/"]);
    let earlier = SystemTime::now() - Duration::from_secs(3600);
    File::options()
        .write(true)
        .open(workspace.path(module))
        .unwrap()
        .set_modified(earlier)
        .unwrap();
    assert_says(&test(), 2, &["is older than", "lib.rs", BUILD]);
}

#[test]
fn a_failed_example_shows_what_was_found_and_the_trace() {
    let workspace =
        pack("match: is on fire, examples: { quiet: it is on fire, alarm: it is smoking }");
    let texts = [
        "wanted quiet, got alarm",
        "galley/fire (error, confirmed, ongoing): Fire",
        "sent example:1  it is on fire",
        "wanted alarm, got quiet",
        "found: nothing",
        "0 examples passed, 2 failed.",
    ];
    assert_says(
        &workspace.run(&["plugin", "test", "galley.yaml"]),
        1,
        &texts,
    );
}

#[test]
fn what_tests_nothing_does_not_pass() {
    let workspace = pack("match: is on fire");
    workspace.write("empty/notes.txt", "");
    assert_says(
        &workspace.run(&["plugin", "test", "galley.yaml"]),
        1,
        &["FAILED  galley has no examples"],
    );
    assert_says(
        &workspace.run(&["plugin", "test", "empty"]),
        2,
        &["empty holds no .wasm plugin"],
    );
    assert_says(
        &workspace.run(&["plugin", "test", "absent.yaml"]),
        2,
        &["absent.yaml"],
    );
}

#[test]
fn an_invalid_pack_fails_with_its_line() {
    for command in ["test", "check"] {
        let finished =
            pack("match: is on fire, severty: error").run(&["plugin", command, "galley.yaml"]);
        assert_says(&finished, 1, &["FAILED", "galley.yaml:4", "`severity`"]);
    }
}

#[test]
fn check_warns_of_cost_missing_examples_and_unknown_links() {
    let workspace =
        pack("match: { regex: '(?i)fire' }, explains: [node-health/kernel-hung, crew/panic]");
    let warnings = [
        "every line of the input must be parsed",
        "galley/fire has no example that fires it",
        "galley/fire has no near miss",
        "`node-health/kernel-hung`, which no loaded plugin has; did you mean `node-health/kernel-hang`?",
        "`crew/panic`, which no loaded plugin has",
        "Valid, with 5 warnings.",
    ];
    assert_says(
        &workspace.run(&["plugin", "check", "galley.yaml"]),
        0,
        &warnings,
    );
    workspace.write(
        "crew.yaml",
        "format: 1\nname: crew\nrules: [{ name: panic, title: Panic, match: abandon ship }]",
    );
    assert_says(
        &workspace.run(&["plugin", "check", "galley.yaml", "--plugins", "crew.yaml"]),
        0,
        &["4 warnings"],
    );
}

#[test]
fn list_shows_origins_hashes_and_failures() {
    let workspace = pack("match: is on fire");
    let hash = format!("{:x}", Sha256::digest(workspace.read("galley.yaml")));
    let listed = workspace.run(&["plugin", "list", "--plugins", "galley.yaml"]);
    assert_says(
        &listed,
        0,
        &["built-in\n", &format!("{}  galley.yaml\n", &hash[..12])],
    );

    workspace.write("broken.wasm", "text");
    assert_says(
        &workspace.run(&["plugin", "list", "--plugins", "."]),
        3,
        &["broken.wasm was not loaded: it is not WebAssembly"],
    );
    let listed = workspace.run(&["plugin", "list", "--plugins", ".", "--format", "json"]);
    let listed: serde_json::Value = serde_json::from_str(&listed.stdout).unwrap();
    let plugins = listed["plugins"].as_array().unwrap();
    let named = |name: &str| {
        plugins
            .iter()
            .find(|plugin| plugin["name"] == name)
            .unwrap()
    };
    assert_eq!(
        (&named("galley")["sha256"], &named("galley")["literals"][0]),
        (&hash.into(), &"is on fire".into())
    );
    assert_eq!(
        [&named("certs")["origin"], &named("broken")["status"]],
        ["built-in", "failed"]
    );
}

#[test]
fn check_gives_settings_to_the_plugin_that_it_checks() {
    let workspace = pack("count: 3, match: the galley is on fire");
    let check = |setting| workspace.run(&["plugin", "check", "galley.yaml", "--set", setting]);
    assert_says(&check("galley.fire-count=2"), 0, &["Valid"]);
    assert_eq!(check("galley.fire-count=many").status, 2);
}
