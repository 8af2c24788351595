//! What was written against, or stored with, a release still works. The files in `frozen/` are never regenerated.

use crate::common::Workspace;

fn frozen(name: &str) -> String {
    crate::common::repository("host/tests/frozen")
        .join(name)
        .display()
        .to_string()
}

/// Later versions may add keys, but lose or change none.
fn holds(now: &serde_json::Value, then: &serde_json::Value) -> bool {
    use serde_json::Value::{Array, Object};
    match (now, then) {
        (Object(now), Object(then)) => then
            .iter()
            .all(|(key, then)| now.get(key).is_some_and(|now| holds(now, then))),
        (Array(now), Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn a_compiled_plugin_a_rule_pack_and_a_config_file_still_run() {
    let space = Workspace::new();
    let lines = [
        "failed to allocate: no IP addresses available in range set",
        "nfs: server filer not responding, still trying",
    ];
    space.write(
        "node.log",
        lines
            .map(|line| format!("Mar 04 08:15:02 worker-b kernel: {line}\n"))
            .concat(),
    );
    let report = space.analyze(&["node.log", "--config", &frozen("config.toml")]);
    // A built-in rule knows one of the lines too.
    let mut alarms = crate::common::alarms(&report);
    alarms.retain(|rule| !rule.starts_with("volumes/"));
    assert_eq!(
        (alarms, report.complete),
        (vec!["ipam/pool-exhausted", "storage/nfs-timeout"], true)
    );
    assert_eq!(
        space
            .run(&["plugin", "test", &frozen("storage.yaml")])
            .status,
        0
    );
}

#[test]
fn a_saved_report_still_opens_whole() {
    let space = Workspace::new();
    let saved = serde_json::from_slice(&std::fs::read(frozen("report.json")).unwrap()).unwrap();
    let rendered = |format| {
        space
            .run(&["report", &frozen("report.json"), "--format", format])
            .stdout
    };
    assert!(holds(
        &serde_json::from_str(&rendered("json")).unwrap(),
        &saved
    ));
    for format in ["text", "jsonl", "markdown", "html", "junit"] {
        assert!(rendered(format).contains("slow-disk"), "{format}");
    }
}

#[test]
fn an_events_file_is_still_diagnosed() {
    let report = Workspace::new().analyze(&[&frozen("events.jsonl")]);
    assert_eq!(
        (
            report.roots().next().unwrap().rule.as_str(),
            report.complete
        ),
        ("bootstrap-teardown/member-orphaned", true)
    );
}

#[test]
fn a_watch_folders_output_is_still_listed() {
    let space = Workspace::new();
    for entry in std::fs::read_dir(frozen("receipts"))
        .unwrap()
        .map(Result::unwrap)
    {
        space.write(
            &format!("out/.whydown/{}", entry.file_name().display()),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    space
        .write(
            "out/old.json",
            std::fs::read(frozen("report.json")).unwrap(),
        )
        .write("inbox/new", "all is well\n");
    assert_eq!(
        space
            .run(&[
                "watch", "inbox", "--out", "out", "--once", "--settle", "10ms"
            ])
            .status,
        0
    );
    let index: serde_json::Value = serde_json::from_str(&space.read("out/index.json")).unwrap();
    assert_eq!(
        [&index["cases"][1]["name"], &index["cases"][1]["status"]],
        ["old", "diagnosed"]
    );
}

fn stored_with_1_1_0() -> Workspace {
    let space = Workspace::new();
    space.unpack(frozen("1.1.0.tar.gz").as_ref());
    space
}

#[test]
fn a_plugin_that_surveys_a_pack_in_a_folder_and_an_acceptance_still_hold() {
    let report = stored_with_1_1_0().analyze(&["journal.log", "--config", "config.toml"]);
    let accepted = report.findings.iter().filter(|it| it.accepted.is_some());
    assert_eq!(
        Vec::from_iter(accepted.map(|it| &it.rule)),
        ["pool/pool-exhausted"]
    );
    assert!(
        report.complete && crate::common::alarms(&report).contains(&"duplicate-address/in-use")
    );
}

#[test]
fn a_report_with_acceptances_and_surroundings_still_opens_whole() {
    let space = stored_with_1_1_0();
    let now = space
        .run(&["report", "report.json", "--format", "json"])
        .stdout;
    let [now, then] = [now, space.read("report.json")].map(|it| serde_json::from_str(&it).unwrap());
    assert!(holds(&now, &then));
}

#[test]
fn a_collected_bundle_and_its_events_file_are_still_diagnosed() {
    let space = stored_with_1_1_0();
    for stored in ["bundle.tar.gz", "events.jsonl"] {
        let report = space.analyze(&[stored]);
        let root = report.roots().next().unwrap();
        assert_eq!(
            (root.rule.as_str(), report.complete),
            ("workloads/service-account-missing", true)
        );
    }
}

#[test]
fn a_watch_folder_with_a_work_queue_keeps_its_cases() {
    let space = stored_with_1_1_0();
    let before = space.read("watch/bundle.tar.gz.json");
    space.write("inbox/new", "all is well\n");
    space.run(&[
        "watch", "inbox", "--out", "watch", "--once", "--settle", "10ms",
    ]);
    let index: serde_json::Value = serde_json::from_str(&space.read("watch/index.json")).unwrap();
    let names = index["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["name"]);
    assert_eq!(
        Vec::from_iter(names),
        ["bundle.tar.gz", "journal.log", "new"]
    );
    assert_eq!(space.read("watch/bundle.tar.gz.json"), before);
}
