//! The cache of compiled plugins holds native code. Whatever is wrong with it only costs time.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use super::guest::Guest;
use super::{ANALYZE, arena};
use crate::common::{Workspace, alarms, finish};

const COMPILED: &str = "cache/whydown/compiled";

fn run(workspace: &Workspace) -> Vec<String> {
    let finished = finish(
        workspace
            .command(ANALYZE)
            .env("XDG_CACHE_HOME", workspace.path("cache")),
        b"",
    );
    assert_eq!((finished.status, finished.stderr.as_str()), (0, ""));
    let report = finished.report();
    assert_eq!(alarms(&report), ["rogue/fire", "witness/fire"]);
    report
        .findings
        .into_iter()
        .map(|finding| finding.title)
        .collect()
}

fn entries(workspace: &Workspace) -> Vec<PathBuf> {
    fs::read_dir(workspace.path(COMPILED))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn it_is_private() {
    let workspace = arena(&Guest::rogue().build());
    run(&workspace);
    // The two guests, and the built-in plugins, whose rules the report lists as skipped.
    let entries = entries(&workspace);
    assert!(entries.len() > 2);
    for entry in entries {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0);
    }
    assert_eq!(
        workspace
            .path(COMPILED)
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o077,
        0
    );
}

#[test]
fn one_that_cannot_be_written_is_done_without() {
    // A file in the way stops even root.
    run(arena(&Guest::rogue().build()).write("cache", ""));
}

#[test]
fn a_damaged_entry_is_replaced() {
    let workspace = arena(&Guest::rogue().build());
    run(&workspace);
    let entry = &entries(&workspace)[0];
    let sound = fs::read(entry).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for damaged in [&flipped[..], &sound[..100], &[]] {
        fs::write(entry, damaged).unwrap();
        run(&workspace);
        assert!(fs::read(entry).unwrap() == sound);
    }
}

#[test]
fn one_that_others_can_write_to_is_not_read() {
    let titled = |title: &str| {
        Guest::rogue()
            .with(|it| it.findings[0].title = title.into())
            .build()
    };
    let workspace = arena(&titled("Genuine"));
    let add = |title: &str| {
        let before = entries(&workspace);
        run(workspace.write("plugins/rogue.wasm", titled(title)));
        entries(&workspace)
            .into_iter()
            .find(|entry| !before.contains(entry))
            .unwrap()
    };
    run(&workspace);
    let (planted, honest) = (add("Planted"), add("Honest"));
    fs::copy(planted, &honest).unwrap();
    assert!(
        run(&workspace).contains(&"Planted".into()),
        "a private cache is trusted"
    );

    for folder in [COMPILED, "cache/whydown", "cache"] {
        let set_mode = |mode| {
            fs::set_permissions(workspace.path(folder), fs::Permissions::from_mode(mode)).unwrap()
        };
        set_mode(0o777);
        assert!(run(&workspace).contains(&"Honest".into()), "{folder}");
        set_mode(0o700);
    }
    fs::set_permissions(&honest, fs::Permissions::from_mode(0o666)).unwrap();
    assert!(
        run(&workspace).contains(&"Honest".into()),
        "an entry that others can write to"
    );
}
