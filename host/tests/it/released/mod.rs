//! What a release offered to programs is still there.
//!
//! `host/tests/released/VERSION.txt` lists the names that each release added. New names need no entry until they are
//! released, so branches that add rules or flags do not meet here. `library` and `sdk` stop compiling if an API shrinks.

mod library;
mod names;
mod sdk;

use std::collections::BTreeSet;

use crate::common::repository;

const LISTS: &str = "host/tests/released";

fn released() -> BTreeSet<String> {
    let lists = std::fs::read_dir(repository(LISTS)).unwrap();
    let text =
        String::from_iter(lists.map(|list| std::fs::read_to_string(list.unwrap().path()).unwrap()));
    text.lines().map(str::to_owned).collect()
}

#[test]
fn every_released_rule_setting_command_flag_and_json_key_is_still_there() {
    let (released, current) = (released(), names::current());
    if std::env::var_os("WHYDOWN_RECORD_RELEASE").is_some() {
        let added = String::from_iter(
            current
                .difference(&released)
                .map(|name| format!("{name}\n")),
        );
        let list = repository(LISTS).join(concat!(env!("CARGO_PKG_VERSION"), ".txt"));
        let mut list = std::fs::File::create_new(list).expect("this version has no list yet");
        return std::io::Write::write_all(&mut list, added.as_bytes()).unwrap();
    }
    for kind in ["rule ", "setting ", "command ", "json "] {
        assert!(
            released.iter().any(|name| name.starts_with(kind)),
            "no {kind}is listed"
        );
    }
    let gone = Vec::from_iter(released.difference(&current));
    assert!(
        gone.is_empty(),
        "users' programs rely on these: {gone:#?}\n\
         If one has to go, delete its line in {LISTS} and give the upgrade step in CHANGELOG.md."
    );
}
