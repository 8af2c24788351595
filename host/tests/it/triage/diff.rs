//! `whydown diff`.

use serde_json::Value;

use super::{assert_refused, assert_says, journal, recording, workspace};
use crate::common::{Workspace, repository};

const CALM: &str = "w1 all is well";
const STALLED: &str = "w1 share books is stalled";

/// The exit status and the JSON.
fn diff(workspace: &Workspace, arguments: &[&str]) -> (i32, Value) {
    let finished = workspace.run(&[&["diff", "--format", "json"], arguments].concat());
    let json = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:#?}"));
    (finished.status, json)
}

fn sizes(diff: &Value) -> [usize; 3] {
    ["new", "gone", "persisting"].map(|list| diff[list].as_array().unwrap().len())
}

fn between(before: &[&str], after: &[&str]) -> (i32, Value) {
    let workspace = workspace();
    workspace
        .write("monday/a.log", journal(before))
        .write("tuesday/b.log", journal(after));
    diff(&workspace, &["monday", "tuesday"])
}

#[test]
fn each_turn_of_a_fault_lands_in_its_list() {
    let (back, leaks, may_leak) = (
        "w1 share books is back",
        "w1 pod web-0 leaks",
        "w1 pod web-0 may leak",
    );
    let turns = [
        (&[CALM][..], &[STALLED][..], 1, [1, 0, 0]),
        (&[STALLED], &[CALM, STALLED], 0, [0, 0, 1]),
        (&[STALLED], &[CALM], 0, [0, 1, 0]),
        (&[STALLED], &[STALLED, back], 0, [0, 1, 0]),
        (&[STALLED, back], &[STALLED], 1, [1, 0, 0]),
        (&[STALLED], &["w1 share films is stalled"], 1, [1, 1, 0]),
        (
            &[STALLED],
            &[STALLED, "w2 share books is stalled"],
            0,
            [0, 0, 1],
        ),
        (&[may_leak], &[leaks], 1, [1, 0, 0]),
        (&[leaks], &[may_leak], 0, [0, 0, 1]),
        (&[leaks], &["w1 pod web-0 floods"], 1, [1, 0, 0]),
        (&["w1 pod web-0 floods"], &[leaks], 0, [0, 0, 1]),
        (&[CALM], &[may_leak], 0, [1, 0, 0]),
    ];
    for (before, after, status, expected) in turns {
        let (found, json) = between(before, after);
        assert_eq!(
            (found, sizes(&json)),
            (status, expected),
            "{before:?} {after:?}"
        );
    }
}

#[test]
fn a_workloads_new_pods_on_other_nodes_are_the_same_fault() {
    let before = ["w1 pod web-6d4cf56db6-x2x7k leaks"];
    let after = [
        CALM,
        "w2 pod web-7f9c8b5d44-bq2lm leaks",
        "w2 pod web-7f9c8b5d44-zz5tw leaks",
    ];
    assert_eq!(sizes(&between(&before, &after).1), [0, 0, 2]);
    assert_eq!(
        sizes(&between(&before, &["w1 pod cart-6d4cf56db6-x2x7k leaks"]).1),
        [1, 1, 0]
    );
}

#[test]
fn a_program_that_exits_for_another_reason_is_a_new_fault() {
    let exits = |reason: &str| format!("w1 F0304 08:15:00.000000 7 main.go:9] {reason}");
    let (sealed, again) = (
        exits("shard 7 is sealed for good"),
        exits("shard 9 is sealed for good"),
    );
    let has = |after: &str| sizes(&between(&[&sealed], &[after]).1).map(|size| size > 0);
    assert_eq!(has(&again), [false, false, true]);
    assert_eq!(has(&exits("no licence was found")), [true, true, false]);
}

#[test]
fn what_the_later_evidence_could_not_show_is_not_gone_in_silence() {
    let workspace = workspace();
    workspace
        .write("before/a.log", journal(&[STALLED]))
        .write("well/a.log", journal(&[CALM]));
    workspace
        .write("damaged/a.log", journal(&[CALM]))
        .write("damaged/b.log.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b");
    workspace.write("prose.txt", "It works now, I think.\n");
    workspace.write(
        "objects.yaml",
        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n",
    );
    workspace.run(&["analyze", "before", "-o", "before.json"]);
    assert!(diff(&workspace, &["before.json", "well"]).1["gone"][0]["unverified"].is_null());
    for (after, status, why) in [
        (&["well", "--skip", "depot/stalled"][..], 0, "skipped"),
        (&["damaged"], 3, "not analyzed in full"),
        (&["prose.txt"], 3, "It may go on"),
        (&["objects.yaml"], 0, "It may go on"),
    ] {
        let arguments = [&["before.json"], after].concat();
        let (found, json) = diff(&workspace, &arguments);
        assert_eq!(
            (found, json["gone"][0]["unverified"].is_string()),
            (status, true),
            "{after:?}"
        );
        assert_says(
            &workspace.run(&[&["diff"], &arguments[..]].concat()).stdout,
            why,
        );
    }
}

#[test]
fn two_clusters_are_told_apart() {
    let workspace = Workspace::new();
    let (one, other) = (recording("healthy-boot"), recording("healthy-rollout"));
    workspace.run(&["analyze", &one, "-o", "one.json"]);
    assert_eq!(
        diff(&workspace, &["one.json", &one]).1["warnings"],
        serde_json::json!([])
    );
    assert_says(
        &workspace.run(&["diff", "one.json", &other]).stdout,
        "These are different clusters: the id is",
    );
}

#[test]
fn a_report_of_the_first_release_is_compared_with_todays() {
    let frozen = |name: &str| {
        repository("host/tests/frozen")
            .join(name)
            .display()
            .to_string()
    };
    let workspace = Workspace::new();
    let (status, json) = diff(
        &workspace,
        &[&frozen("report.json"), &frozen("report.json")],
    );
    let [new, gone, persisting] = sizes(&json);
    assert_eq!((status, new, gone, persisting > 0), (0, 0, 0, true));

    let same_fault = repository("host/tests/corpus/recorded-slow-fsync-severe/input");
    let (_, json) = diff(
        &workspace,
        &[&frozen("report.json"), &same_fault.display().to_string()],
    );
    let mut rules = json["persisting"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["rule"]);
    assert!(
        rules.any(|rule| rule == "etcd-health/slow-disk"),
        "{json:#}"
    );
}

#[test]
fn either_side_may_be_piped_and_a_bad_one_is_named() {
    let workspace = workspace();
    workspace.write("a.log", journal(&[STALLED]));
    let saved = workspace
        .run(&["analyze", "a.log", "--format", "json"])
        .stdout;
    for piped in [
        saved.clone(),
        format!("\u{feff}{saved}"),
        journal(&[STALLED]),
    ] {
        let finished = workspace.run_with_stdin(&["diff", "-", "a.log"], piped.as_bytes());
        assert_says(&finished.stdout, "0 new, 1 persisting, 0 gone");
    }
    workspace.write("cut.json", &saved[..saved.len() / 2]);
    workspace.write(
        "newer.json",
        saved.replacen("\"schema\": 1", "\"schema\": 2", 1),
    );
    assert_refused(
        &workspace.run(&["diff", "a.log", "cut.json"]),
        "cut.json: not a report",
    );
    workspace.write("fenced.json", format!("```json\n{saved}```\n"));
    assert_refused(
        &workspace.run(&["diff", "fenced.json", "a.log"]),
        "fenced.json: not a report",
    );
    assert_refused(
        &workspace.run(&["diff", "newer.json", "a.log"]),
        "upgrade whydown",
    );
    assert_refused(
        &workspace.run(&["diff", "a.log", "absent"]),
        "cannot read absent",
    );
    assert_refused(&workspace.run(&["diff", "-", "-"]), "only be read once");
}

#[test]
fn the_json_is_as_its_schema_says() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let path = repository("schemas/diff.schema.json").display().to_string();
    let schema = compiler.compile(&path, &mut schemas).unwrap();
    let (_, mut json) = between(&[STALLED, "w1 pod a leaks"], &[STALLED, "w1 pod b leaks"]);
    assert_eq!(sizes(&json), [1, 1, 1]);
    schemas.validate(&json, schema).unwrap();
    json["gone"][0]["severity"] = "dire".into();
    assert!(schemas.validate(&json, schema).is_err());
}
