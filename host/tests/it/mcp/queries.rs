//! `logs`, `show` and `get`.

use serde_json::json;

use super::client::Client;
use super::{LOG, holds};
use crate::common::Workspace;
use crate::common::live::gzip;

const PAGE_BYTES: usize = 16_000;
const POD: &str = "\
apiVersion: v1
kind: Pod
metadata: {name: web-0, namespace: shop}
spec:
  containers:
  - name: web
    env:
    - {name: DB_PASSWORD, value: hunter2hunter2}
status: {phase: Pending}
";

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive
            .append_data(&mut header, name, text.as_bytes())
            .unwrap();
    }
    gzip(&archive.into_inner().unwrap())
}

#[test]
fn show_leads_from_the_root_to_a_line_in_an_archive() {
    let workspace = Workspace::new();
    let members = [("logs/api.log", LOG), ("pod.yaml", POD)];
    workspace.write("root/ci/7/gather.tar.gz", archive(&members));
    workspace.write("root/notes.txt", "It broke at noon.\n");
    let mut client = Client::start(&workspace);
    let mut show = |arguments| client.call("show", arguments).unwrap();
    assert_eq!(
        show(json!({})),
        "In the root:\nci/7/  (1 entry)\nnotes.txt  (18 bytes)\n"
    );
    holds(&show(json!({"path": "notes.txt"})), "1  It broke at noon.");
    holds(&show(json!({"path": "ci/7"})), "\ngather.tar.gz  (");
    holds(
        &show(json!({"path": "ci/7/gather.tar.gz"})),
        "\npod.yaml  (yaml, 9 lines)",
    );
    let lines = show(json!({"path": "ci/7/gather.tar.gz", "source": "pod.yaml:2", "context": 0}));
    assert_eq!(lines, "ci/7/gather.tar.gz!/pod.yaml\n> 2  kind: Pod\n");
}

#[test]
fn a_large_archive_is_listed_folder_by_folder() {
    let workspace = Workspace::new();
    let names = Vec::from_iter((0..100).map(|it| format!("top/nodes/{}/logs/{it}.log", it % 2)));
    let mut members = Vec::from_iter(names.iter().map(|name| (name.as_str(), LOG)));
    members.push(("top/nodes.yaml", POD));
    workspace.write("root/a.tgz", archive(&members));
    let mut client = Client::start(&workspace);
    let mut show = |arguments| client.call("show", arguments);
    assert_eq!(
        show(json!({"path": "a.tgz"})).unwrap(),
        "In a.tgz!/top/:\nnodes.yaml  (yaml, 9 lines)\nnodes/  (100 files)\n"
    );
    assert_eq!(
        show(json!({"path": "a.tgz!/top/nodes/"})).unwrap(),
        "In a.tgz!/top/nodes/:\n0/logs/  (50 files)\n1/logs/  (50 files)\n"
    );
    holds(
        &show(json!({"path": "./a.tgz!/top/nodes/1"})).unwrap(),
        "\n99.log  (",
    );
    holds(
        &show(json!({"path": "a.tgz!/top/nodes.yaml:2"})).unwrap(),
        "> 2  kind: Pod",
    );
    holds(
        &show(json!({"path": "a.tgz!/top/nodes/1/logs", "source": "99.log"})).unwrap(),
        "timed out",
    );
    holds(
        &show(json!({"path": "a.tgz!/top/node"})).unwrap_err(),
        "has no file `top/node`",
    );
}

#[test]
fn a_long_range_says_where_its_rest_begins() {
    let workspace = Workspace::new();
    workspace.write("root/a.log", "text\n".repeat(6000));
    let range = json!({"source": "a.log:101-99999999", "context": 0});
    let lines = Client::start(&workspace).call("show", range).unwrap();
    holds(&lines, "The file goes on; add :5101-10100 to its name");
}

#[test]
fn get_looks_in_every_namespace_and_names_what_there_is() {
    let workspace = Workspace::new();
    workspace.write("root/pod.yaml", POD);
    let mut client = Client::start(&workspace);
    let mut get = |arguments| client.call("get", arguments);
    holds(&get(json!({"path": ".", "kind": "po"})).unwrap(), "web-0");
    let one = get(json!({"path": ".", "kind": "pod", "name": "web-0", "output": "yaml"}));
    holds(&one.unwrap(), "phase: Pending");
    holds(
        &get(json!({"path": ".", "kind": "pod", "name": "web"})).unwrap_err(),
        "web-0",
    );
}

#[test]
fn no_tool_gives_a_secret() {
    let workspace = Workspace::new();
    let url = "https://ci:hunter2hunter2@proxy:3128";
    let log = format!("2024-03-08T10:00:00Z etcdserver: request timed out through {url}\n");
    workspace
        .write("root/api.log", log)
        .write("root/pod.yaml", POD);
    workspace.write("root/named/password=hunter2hunter2", "text\n");
    let mut client = Client::start(&workspace);
    for (tool, arguments) in [
        ("analyze", json!({"path": ".", "verbose": true})),
        ("logs", json!({"path": "."})),
        ("show", json!({"source": "pod.yaml:8"})),
        ("show", json!({"path": "named"})),
        (
            "get",
            json!({"path": ".", "kind": "pods", "output": "json"}),
        ),
        ("analyze", json!({"path": url})),
    ] {
        let (Ok(text) | Err(text)) = client.call(tool, arguments);
        holds(&text, "<redacted>");
        assert!(!text.contains("hunter2"), "{text}");
    }
}

#[test]
fn the_pages_of_a_log_are_bounded_in_bytes_and_hold_each_record_once() {
    let workspace = Workspace::new();
    let record = |number: usize| {
        let padding = "é ".repeat(if number == 100 { 20_000 } else { 40 });
        format!(
            "2024-03-08T10:00:00Z INFO {padding}\n2024-03-08T10:00:00Z ERROR record-{number}.\n"
        )
    };
    workspace.write("root/app.log", String::from_iter((0..300).map(record)));
    let mut client = Client::start(&workspace);
    let mut all = String::new();
    for number in 1.. {
        let page = client
            .call("logs", json!({"path": ".", "page": number}))
            .unwrap();
        assert!(page.len() < PAGE_BYTES + 100);
        all += &page;
        if !page.ends_with(&format!("\"page\": {}.]", number + 1)) {
            break;
        }
    }
    assert!(all.len() > 4 * PAGE_BYTES);
    assert!((0..300).all(|number| all.matches(&format!("record-{number}.")).count() == 1));

    let last = json!({"path": ".", "level": "error", "tail": 1, "show_source": true});
    holds(
        &client.call("logs", last).unwrap(),
        "Records: 1\n\napp.log:600 ",
    );
}

#[test]
fn what_was_not_read_is_said_before_the_records() {
    let workspace = Workspace::new();
    let whole = gzip(LOG.repeat(100).as_bytes());
    workspace.write("root/api.log.gz", &whole[..whole.len() / 2]);
    let logs = Client::start(&workspace)
        .call("logs", json!({"path": "."}))
        .unwrap();
    let (remarks, records) = logs.split_once("\n\n").unwrap();
    holds(remarks, "Not read: api.log.gz: ");
    holds(records, "request timed out");
}
