//! Nothing in the output folder is lost: not a user's file, not an earlier diagnosis, not an earlier release's.

use std::fs;

use super::*;
use crate::common::live::{append, gzip};
use crate::common::{alarms, repository};

const FULL_DISK: &str =
    "Mar 04 08:15:02 w1 containerd[1]: write /var/lib/x: no space left on device\n";
const SECRET: &str = "Zq8xW3vT5nB7mK2j";

fn case_names(workspace: &Workspace) -> Vec<String> {
    let index = index(workspace);
    let cases = index["cases"].as_array().unwrap().iter();
    cases
        .map(|case| case["name"].as_str().unwrap().to_owned())
        .collect()
}

/// The names and contents of all files in the output folder.
fn all_output(workspace: &Workspace) -> String {
    let found = walkdir::WalkDir::new(workspace.path("out")).into_iter();
    let paths = found.map(|file| file.unwrap().into_path());
    paths
        .map(|path| {
            format!(
                "{path:?}\n{}",
                fs::read_to_string(&path).unwrap_or_default()
            )
        })
        .collect()
}

#[test]
fn a_users_index_is_refused_before_any_work() {
    for name in ["out/index.html", "out/index.json"] {
        let workspace = workspace();
        workspace.write("inbox/a.log", FAULT).write(name, "mine");
        let refused = once(&workspace, &[]);
        assert!(
            refused.status == 2 && refused.stderr.contains(name),
            "{refused:#?}"
        );
        assert_eq!(files(&workspace, "out").len(), 1);
        assert_eq!(workspace.read(name), "mine");
        assert_eq!(once(&workspace, &["--force"]).status, 0);
        assert_eq!(files(&workspace, "out"), output_of(&["a.log"]));
    }
}

#[test]
fn a_users_page_holds_up_only_the_entry_of_its_name() {
    let workspace = workspace();
    workspace
        .write("inbox/about", FAULT)
        .write("inbox/b.log", FAULT)
        .write("out/about.html", "<h1>About us</h1>");
    let run = once(&workspace, &[]);
    assert!(
        run.status == 3 && run.stderr.contains("out/about.html holds"),
        "{run:#?}"
    );
    assert_eq!(workspace.read("out/about.html"), "<h1>About us</h1>");
    assert_eq!(case_names(&workspace), ["b.log"]);
}

#[test]
fn other_evidence_under_the_same_name_keeps_the_earlier_report() {
    let workspace = workspace();
    for evidence in [FULL_DISK, FAULT, CALM] {
        workspace.write("inbox/gather.gz", gzip(evidence.as_bytes()));
        assert_eq!(once(&workspace, &[]).status, 0);
    }
    let names = case_names(&workspace);
    let dated = regex::Regex::new(r"^gather\.gz\.\d{4}-\d\d-\d\dT\d{6}Z(-2)?$").unwrap();
    assert!(
        names[1..].iter().all(|name| dated.is_match(name)),
        "{names:?}"
    );
    let rules = names
        .iter()
        .map(|name| alarms(&report(&workspace, name)).concat());
    assert_eq!(
        Vec::from_iter(rules),
        ["", "node-health/disk-full", FAULT_RULE]
    );
    assert_eq!(files(&workspace, "out"), output_of(&names));
    assert!(
        workspace
            .read("out/index.html")
            .contains(&format!("{}.html", names[1]))
    );
}

#[test]
fn an_entry_that_grew_or_was_copied_again_replaces_its_report() {
    let workspace = workspace();
    workspace
        .write("inbox/a.log", FAULT)
        .write("inbox/b/etcd.log", FAULT);
    once(&workspace, &[]);
    for name in ["inbox/a.log", "inbox/b/etcd.log", "inbox/b/new/node.log"] {
        append_below(&workspace, name, FULL_DISK);
    }
    assert_eq!(once(&workspace, &[]).stdout.lines().count(), 2);
    workspace.write("inbox/a.log", workspace.read("inbox/a.log"));
    assert_eq!(once(&workspace, &[]).stdout.lines().count(), 1);
    assert_eq!(case_names(&workspace), ["a.log", "b"]);
    assert_eq!(alarms(&report(&workspace, "b")).len(), 2);

    // The evidence for one of its faults is gone now, and only the report still tells of it.
    fs::remove_dir_all(workspace.path("inbox/b/new")).unwrap();
    once(&workspace, &[]);
    assert_eq!(case_names(&workspace).len(), 3);
}

fn append_below(workspace: &Workspace, name: &str, content: &str) {
    fs::create_dir_all(workspace.path(name).parent().unwrap()).unwrap();
    append(&workspace.path(name), content);
}

#[test]
fn a_report_that_analyze_put_there_is_kept_too() {
    let workspace = workspace();
    workspace
        .write("other.log", FULL_DISK)
        .write("out/notes", "");
    workspace.run(&["analyze", "other.log", "-o", "out/a.log.json"]);
    workspace.write("inbox/a.log", FAULT);
    once(&workspace, &[]);
    let kept = report(&workspace, &case_names(&workspace)[1]);
    assert_eq!(alarms(&kept), ["node-health/disk-full"]);
}

#[test]
fn a_folder_of_the_first_release_opens_whole() {
    let workspace = workspace();
    workspace.unpack(&repository("host/tests/frozen/outputs.tar.gz"));
    fs::rename(workspace.path("watch"), workspace.path("out")).unwrap();
    let (before, page) = (index(&workspace), workspace.read("out/full.log.html"));
    let diagnosis = report(&workspace, "full.log");
    assert_eq!(once(&workspace, &[]).status, 0);

    let mut after = index(&workspace);
    let renamed = after["cases"][2]["name"].as_str().unwrap().to_owned();
    assert_eq!(
        alarms(&report(&workspace, &renamed)),
        ["node-health/disk-full"]
    );
    for key in ["name", "html", "json"] {
        after["cases"][2][key] = before["cases"][2][key].clone();
    }
    let [now, then] = [&after, &before].map(|index| index["cases"].as_array().unwrap());
    assert_eq!(now.len(), then.len());
    for (now, then) in now.iter().zip(then) {
        for (key, value) in then.as_object().unwrap() {
            assert_eq!(now.get(key), Some(value), "{key}");
        }
        assert!(now["date"].is_string(), "{now}");
    }
    assert_eq!(
        Vec::from_iter(now.iter().map(|case| &case["verdict"])),
        ["clear", "fault", "fault", "inconclusive"]
    );
    assert_eq!(
        now[1]["severity"],
        diagnosis.findings[0].severity.to_string()
    );
    assert_eq!(workspace.read("out/full.log.html"), page);
    assert!(!all_output(&workspace).contains(SECRET));

    // Its receipts do not say what an entry held, so any other file may be other evidence.
    workspace.write("inbox/full.log", CALM);
    once(&workspace, &[]);
    assert_eq!(report(&workspace, &case_names(&workspace)[2]), diagnosis);
}

#[test]
fn a_secret_in_an_entrys_name_goes_nowhere() {
    let workspace = workspace();
    write_script(
        &workspace,
        r#"echo "$1"; test -s "$1" && echo "$1" >> calls; exit 1"#,
    );
    let token = format!("ghp_{SECRET}Lp4Rs6Tu8Vw0Xy2Za4Bc");
    let names = [
        format!("gather.log?token={SECRET}"),
        format!("gather.log?token={SECRET}2"),
        format!("password={SECRET}/etcd.log"),
        format!("{token}.log"),
        format!("{}?password={SECRET}", "x".repeat(228)),
    ];
    for name in &names {
        workspace.write(&format!("inbox/{name}"), FAULT);
    }
    workspace.write(&format!("inbox/empty?token={SECRET}"), "");
    std::os::unix::fs::symlink("x", workspace.path(&format!("inbox/link?token={SECRET}"))).unwrap();
    let arguments = [
        "--exec",
        "./hook",
        "--format",
        "json",
        "--log-level",
        "trace",
        "--patience",
        "0",
    ];
    let first = once(&workspace, &arguments);
    assert_eq!(case_names(&workspace).len(), names.len() + 1);
    assert_eq!(workspace.read("calls").lines().count(), names.len() + 1);
    for line in first.stdout.lines() {
        let line: serde_json::Value = serde_json::from_str(line).unwrap();
        assert!(
            workspace.path(line["report"].as_str().unwrap()).is_file(),
            "{line}"
        );
    }
    assert_eq!(
        once(&workspace, &arguments).stdout,
        "",
        "the names did not stay the same"
    );
    workspace.write(&format!("inbox/{}", names[0]), FULL_DISK);
    let second = once(&workspace, &arguments);
    let everything = format!("{first:?} {second:?} {}", all_output(&workspace));
    assert_eq!(everything.lines().find(|line| line.contains(SECRET)), None);
}
