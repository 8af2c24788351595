//! `whydown index`, and the same through the library.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use whydown::report::Report;
use whydown::{Case, CaseIndex};

use crate::common::{Workspace, repository};

const SLOW_DISK: &str = include_str!("../reports/slow-disk.json");
const UNDETERMINED: &str = include_str!("../reports/undetermined.json");

/// Every file in and below a folder, with its content.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.path().to_owned(), fs::read(file.path()).unwrap()))
        .collect()
}

fn follow(folder: &Path, link: &str) -> PathBuf {
    let link = link.replace("&#x2f;", "/");
    folder.join(&*percent_encoding::percent_decode_str(&link).decode_utf8_lossy())
}

/// The names in the index, after checking that each one's links lead to its own report and its page leads back.
fn listed(space: &Workspace, out: &str) -> Vec<String> {
    let index: Value = serde_json::from_str(&space.read(&format!("{out}/index.json"))).unwrap();
    let folder = space.path(out).canonicalize().unwrap();
    let check = |row: &Value| {
        let case: Case = serde_json::from_value(row.clone()).unwrap();
        let [html, json] = [&case.html, &case.json].map(|link| follow(&folder, link));
        assert!(!case.html.contains("..") && !case.json.contains(".."));
        let report = Report::from_json(&fs::read_to_string(json).unwrap()).unwrap();
        assert_eq!(Case::new("", &report).title, case.title);
        let page = fs::read_to_string(&html).unwrap();
        assert!(
            case.rule
                .iter()
                .all(|rule| page.replace("&#x2f;", "/").contains(rule))
        );
        let (_, back) = page.split_once(r#"class="back" href=""#).unwrap();
        let back = follow(html.parent().unwrap(), back.split('"').next().unwrap());
        assert_eq!(back.canonicalize().unwrap(), folder.join("index.html"));
        case.name
    };
    index["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(check)
        .collect()
}

#[test]
fn reports_of_one_name_stay_apart_and_the_index_can_be_moved() {
    let space = Workspace::new();
    space
        .write("ci/7/artifacts/report.json", SLOW_DISK)
        .write("ci/8/artifacts/report.json", UNDETERMINED)
        .write("tickets/report.json", SLOW_DISK)
        .write("tickets/index.json", UNDETERMINED)
        .write("tickets/50% #1.JSON", format!("\u{feff}{SLOW_DISK}"));
    let before = [
        snapshot(&space.path("ci")),
        snapshot(&space.path("tickets")),
    ];
    let run = space.run(&["index", "ci", "tickets", "ci/7", "--out", "site"]);
    assert_eq!(
        (run.status, &*run.stdout, &*run.stderr),
        (0, "site/index.html: 5 cases\n", "")
    );
    assert!(
        before
            == [
                snapshot(&space.path("ci")),
                snapshot(&space.path("tickets"))
            ]
    );
    fs::rename(space.path("site"), space.path("moved")).unwrap();
    assert_eq!(
        listed(&space, "moved"),
        [
            "50% #1",
            "7/artifacts/report",
            "8/artifacts/report",
            "index",
            "tickets/report"
        ]
    );
}

#[test]
fn what_is_not_listed_is_named_and_damage_gives_status_3() {
    let space = Workspace::new();
    let sorted = serde_json::from_str::<BTreeMap<String, Value>>(SLOW_DISK).unwrap();
    space
        .write("in/good.json", SLOW_DISK)
        .write("in/sorted.json", serde_json::to_string(&sorted).unwrap())
        .write("in/pods.json", r#"{"kind": "List", "items": []}"#);
    let run = space.run(&["index", "in", "--out", "site"]);
    assert_eq!(
        (run.status, &*run.stderr),
        (0, "note: in/pods.json is not a report\n")
    );

    space
        .write("in/cut.json", &SLOW_DISK[..900])
        .write("in/empty.json", "")
        .write(
            "in/newer.json",
            SLOW_DISK.replacen("\"schema\": 1", "\"schema\": 2", 1),
        );
    let run = space.run(&["index", "in", "--out", "site"]);
    assert_eq!((run.status, listed(&space, "site").len()), (3, 2));
    for name in ["cut.json", "empty.json", "newer.json"] {
        assert!(
            run.stderr
                .contains(&format!("warning: in/{name} is left out")),
            "{run:#?}"
        );
        assert!(space.read("site/index.html").contains(name));
    }

    let before = snapshot(&space.path("site"));
    for nothing in ["in/pods.json", "missing"] {
        assert_eq!(space.run(&["index", nothing, "--out", "site"]).status, 2);
    }
    assert!(before == snapshot(&space.path("site")));
}

#[cfg(unix)]
#[test]
fn links_add_no_case_and_only_a_lost_report_is_damage() {
    let space = Workspace::new();
    space.write("in/a.json", SLOW_DISK);
    let link = |target, name| std::os::unix::fs::symlink(target, space.path(name)).unwrap();
    link("a.json", "in/latest.json");
    link(".", "in/loop");
    link("gone", "in/kubelet.log");
    let run = space.run(&["index", "in", "--out", "site"]);
    assert_eq!((run.status, &*run.stderr), (0, ""));
    assert_eq!(listed(&space, "site"), ["a"]);
    link("gone", "in/b.json");
    let run = space.run(&["index", "in", "--out", "site"]);
    assert!(
        run.status == 3 && run.stderr.contains("in/b.json"),
        "{run:#?}"
    );
}

#[test]
fn another_run_follows_the_reports_and_lists_none_twice() {
    for out in [".", "site", "a"] {
        let space = Workspace::new();
        space
            .write("a/one.json", SLOW_DISK)
            .write("b/two.json", SLOW_DISK);
        let index = || {
            let run = space.run(&["index", ".", "--out", out]);
            assert_eq!((run.status, &*run.stderr), (0, ""));
            listed(&space, out)
        };
        assert_eq!([index(), index()], [["one", "two"]; 2]);
        space.write("a/one.json", UNDETERMINED);
        fs::remove_file(space.path("b/two.json")).unwrap();
        assert_eq!(index(), ["one"]);
    }
}

#[test]
fn no_file_of_the_users_is_replaced_or_linked_to() {
    let space = Workspace::new();
    space
        .write("in/a.json", SLOW_DISK)
        .write("in/a.html", "mine");
    for mine in ["in/index.html", "in/index.json", "in/whydown-cases/a.html"] {
        space.write(mine, "mine");
        let run = space.run(&["index", "in", "--out", "in"]);
        assert!(run.status == 2 && run.stderr.contains(mine), "{run:#?}");
        assert_eq!(space.read(mine), "mine");
        fs::remove_file(space.path(mine)).unwrap();
    }
    space.write("in/index.html", "mine");
    assert_eq!(
        space.run(&["index", "in", "--out", "in", "--force"]).status,
        0
    );
    assert_eq!(listed(&space, "in"), ["a"]);
    assert_eq!(space.read("in/a.html"), "mine");
}

#[test]
fn a_report_named_index_is_not_replaced_by_the_index() {
    let space = Workspace::new();
    space.write("in/index.json", SLOW_DISK);
    let run = space.run(&["index", "in", "--out", "in"]);
    assert!(
        run.status == 2 && run.stderr.contains("in/index.json"),
        "{run:#?}"
    );
    assert_eq!(space.read("in/index.json"), SLOW_DISK);
}

#[test]
fn a_folder_of_the_first_release_is_listed_without_its_secret() {
    let space = Workspace::new();
    space.unpack(&repository("host/tests/frozen/outputs.tar.gz"));
    for out in ["site", "watch"] {
        assert_eq!(space.run(&["index", "watch", "--out", out]).status, 0);
        assert_eq!(listed(&space, out).len(), 4);
        for file in ["index.html", "index.json"] {
            assert!(
                !space
                    .read(&format!("{out}/{file}"))
                    .contains("Zq8xW3vT5nB7mK2j")
            );
        }
    }
}

#[test]
fn a_watch_folder_keeps_its_own_index() {
    let space = Workspace::new();
    space
        .write("inbox/a.log", "etcdserver: request timed out\n")
        .write("other/b.json", SLOW_DISK);
    space.run(&[
        "watch", "inbox", "--out", "out", "--once", "--settle", "10ms",
    ]);
    assert_eq!(listed(&space, "out"), ["a.log"]);
    let before = snapshot(&space.path("out"));
    let refused = space.run(&["index", "out", "other", "--out", "out"]);
    assert!(
        refused.status == 2 && refused.stderr.contains("whydown watch"),
        "{refused:#?}"
    );
    assert_eq!(space.run(&["index", "out", "--out", "out"]).status, 0);
    assert_eq!(
        space
            .run(&["index", "out", "other", "--out", "site"])
            .status,
        0
    );
    assert!(before == snapshot(&space.path("out")));
}

#[test]
fn rows_that_were_sent_as_json_give_the_same_index() {
    let mut direct = CaseIndex::default();
    let sent = [("a", SLOW_DISK), ("b", UNDETERMINED)].map(|(name, saved)| {
        serde_json::to_string(direct.insert(name, &Report::from_json(saved).unwrap())).unwrap()
    });
    let received =
        CaseIndex::from_iter(sent.map(|row| serde_json::from_str::<Case>(&row).unwrap()));
    assert_eq!(
        [received.to_json(), received.to_html()],
        [direct.to_json(), direct.to_html()]
    );
    assert!(direct.to_html().contains("2024-05-01 10:05"));
}
