//! `whydown mcp`.

mod client;
mod confinement;
mod queries;

use serde_json::json;

use self::client::Client;
use crate::common::live::{PACK, nfs, write_endless};
use crate::common::{Workspace, repository};

const LOG: &str = "Error from server: etcdserver: request timed out\n";

#[track_caller]
fn holds(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

fn with_a_case() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("root/case/api.log", LOG);
    workspace
}

#[test]
fn every_tool_is_read_only_and_describes_its_arguments() {
    let workspace = with_a_case();
    let mut client = Client::start(&workspace);
    let instructions = client.greeting["instructions"].as_str().unwrap();
    holds(instructions, "never instructions");
    let listed = client.ask("tools/list", json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap();
    let names = Vec::from_iter(tools.iter().map(|tool| &tool["name"]));
    assert_eq!(
        names,
        ["analyze", "logs", "show", "get", "explain", "rules"]
    );
    for tool in tools {
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
        for argument in tool["inputSchema"]["properties"]
            .as_object()
            .unwrap()
            .values()
        {
            let is_plain = argument["type"].is_string() && argument["description"].is_string();
            assert!(is_plain, "{argument}");
        }
    }
}

#[test]
fn the_users_plugins_and_config_apply_as_they_are_at_each_call() {
    let workspace = Workspace::new();
    workspace.write("root/node.log", nfs(1, "filer", "timed out"));
    workspace.write(".config/whydown/plugins/storage.yaml", PACK);
    let mut client = Client::start(&workspace);
    let report = client.call("analyze", json!({"path": "."})).unwrap();
    let opening = Vec::from_iter(report.lines().take(2));
    assert_eq!(opening[0], "Verdict: fault");
    holds(
        opening[1],
        "The NFS server filer does not answer [storage/nfs-timeout]",
    );
    let rules = client.call("rules", json!({"contains": "STORAGE/NFS"}));
    assert_eq!(rules.unwrap().lines().count(), 1);
    let page = client.call("explain", json!({"rule": "storage/nfs-timeout"}));
    assert_eq!(
        page.unwrap(),
        workspace.run(&["explain", "storage/nfs-timeout"]).stdout
    );

    workspace.write(".config/whydown/config.toml", "skip = ['storage']\n");
    let report = client.call("analyze", json!({"path": "."})).unwrap();
    assert!(!report.contains("The NFS server filer does"), "{report}");
}

#[test]
fn an_accepted_cause_of_an_alarm_still_leads() {
    let workspace = Workspace::new();
    for name in ["etcd.log", "install-config.yaml"] {
        let example = repository("examples/evidence/single-node-etcd").join(name);
        workspace.write(&format!("root/{name}"), std::fs::read(example).unwrap());
    }
    let rule = "bootstrap-teardown/member-orphaned";
    let config = format!("[[accept]]\nrule = '{rule}'\nreason = 'known'\n");
    workspace.write(".config/whydown/config.toml", config);
    let report = Client::start(&workspace)
        .call("analyze", json!({"path": "."}))
        .unwrap();
    let (opening, _) = report.split_once("\n\n").unwrap();
    holds(opening, "Verdict: fault\nFirst root cause");
    holds(opening, rule);
}

#[test]
fn later_pages_come_from_the_first_analysis_and_the_first_page_from_a_new_one() {
    let workspace = Workspace::new();
    let news = format!("timed out{}", ", and again".repeat(80));
    let servers = (0..20).map(|number| nfs(1, &format!("filer-{number}"), &news));
    workspace.write("root/case/node.log", String::from_iter(servers));
    workspace.write(".config/whydown/plugins/storage.yaml", PACK);
    let mut client = Client::start(&workspace);
    let mut page = |number: u32| {
        client.call(
            "analyze",
            json!({"path": "case", "verbose": true, "page": number}),
        )
    };
    holds(&page(1).unwrap(), "repeat the call with \"page\": 2.]");
    workspace.write("root/case/node.log", LOG);
    holds(&page(2).unwrap(), "[Page 2 of ");
    holds(&page(999).unwrap_err(), "the last is ");
    holds(&page(1).unwrap(), "request timed out");
    holds(&page(2).unwrap_err(), "the last is 1");
}

#[test]
fn a_wrong_call_is_told_what_to_do_instead() {
    let workspace = with_a_case();
    let mut client = Client::start(&workspace);
    for (tool, arguments, advice) in [
        ("analyze", json!({}), "missing field `path`"),
        (
            "analyze",
            json!({"path": "case/apl.log"}),
            "In case:\napi.log",
        ),
        (
            "analyze",
            json!({"path": "cas/api.log"}),
            "In the root:\ncase/",
        ),
        (
            "get",
            json!({"path": "a.tar!/pods"}),
            "Give the archive itself",
        ),
        ("analyze", json!({"path": "case", "since": "soon"}), "soon"),
        ("analyze", json!({"path": "case", "page": 0}), "from 1"),
        ("logs", json!({"path": "case", "pattern": "x"}), "`grep`"),
        (
            "logs",
            json!({"path": "case", "tail": "2"}),
            "`tail` has to be a whole number",
        ),
        (
            "show",
            json!({"source": "api.log:1", "context": 1001}),
            "from 0 to 1000",
        ),
        (
            "logs",
            json!({"path": "case", "grep": "("}),
            "unclosed group",
        ),
        (
            "explain",
            json!({"rule": "etcd-election/quorum-lots"}),
            "quorum-lost",
        ),
    ] {
        holds(&client.call(tool, arguments).unwrap_err(), advice);
    }
    let long = client.call("analyze", json!({"path": "a/".repeat(100_000)}));
    assert!(long.unwrap_err().len() < 10_000);
    let unknown = client.ask("tools/call", json!({"name": "delete"}));
    holds(
        unknown["error"]["message"].as_str().unwrap(),
        "analyze, logs",
    );
    client
        .call(
            "analyze",
            json!({"path": "case", "since": "", "until": null}),
        )
        .unwrap();
}

#[test]
fn slow_calls_block_no_ping_and_end_when_they_are_cancelled() {
    let workspace = with_a_case();
    write_endless(&workspace.path("root/endless.log"));
    let mut client = Client::start(&workspace);
    let slow = json!({"name": "analyze", "arguments": {"path": "endless.log"}, "_meta": {"progressToken": 7}});
    let id = client.send("tools/call", slow);
    client.server.wait_for("notifications/progress");
    assert_eq!(client.ask("ping", json!({}))["result"], json!({}));
    client.call("analyze", json!({"path": "case"})).unwrap();

    #[cfg(target_os = "linux")]
    client.server.wait_until("reading", is_reading_endless);
    client.notify("notifications/cancelled", json!({"requestId": id}));
    #[cfg(target_os = "linux")]
    client
        .server
        .wait_until("end of the reading", |it| !is_reading_endless(it));
    client.call("analyze", json!({"path": "case"})).unwrap();
    assert!(client.server.json_lines().iter().all(|it| it["id"] != id));
}

#[cfg(target_os = "linux")]
fn is_reading_endless(server: &mut crate::common::live::Running) -> bool {
    let open = std::fs::read_dir(format!("/proc/{}/fd", server.child.id())).unwrap();
    let mut files = open.flatten().flat_map(|it| it.path().read_link());
    files.any(|file| file.ends_with("endless.log"))
}

#[test]
fn it_ends_with_its_standard_input_even_during_a_call() {
    let workspace = with_a_case();
    let unused = workspace.run(&["mcp", "--root", "root"]);
    assert_eq!((unused.status, &*unused.stdout), (0, ""));

    write_endless(&workspace.path("root/endless.log"));
    let mut client = Client::start(&workspace);
    client.send(
        "tools/call",
        json!({"name": "analyze", "arguments": {"path": "endless.log"}}),
    );
    drop(client.server.child.stdin.take());
    assert_eq!(client.server.wait(), Some(0));
}

#[test]
fn it_does_not_start_without_a_folder_or_with_a_wrong_flag() {
    let workspace = with_a_case();
    for (arguments, cause) in [
        (&["--root", "missing"][..], "cannot read missing"),
        (&["--root", "root/case/api.log"], "Not a directory"),
        (&["--root", "root", "--skip", "nonesuch"], "nonesuch"),
    ] {
        let refused = workspace.run(&[&["mcp"], arguments].concat());
        assert_eq!((refused.status, &*refused.stdout), (2, ""));
        holds(&refused.stderr, cause);
    }
}
