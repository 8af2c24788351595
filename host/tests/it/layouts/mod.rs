//! Builds a small bundle of each layout, and checks the identity that `whydown events` gives its sources.

mod minikube;
mod zones;

use crate::common::Workspace;
use serde_json::{Value, json};

const JOURNAL: &str = "Mar 08 14:00:00 localhost kubelet[7]: started\n";
const OUTPUT: &str = "2024-03-08T14:00:00.000000000Z started\n";
const CRI: &str = "2024-03-08T14:00:00.000000000Z stderr F started\n";

fn pods(node: &str) -> String {
    let pod =
        json!({ "metadata": { "namespace": "shop", "name": "web" }, "spec": { "nodeName": node } });
    format!(
        "{:#}\n",
        json!({ "apiVersion": "v1", "kind": "PodList", "items": [pod] })
    )
}

/// The lines that `whydown events` prints for one input.
struct Events(Vec<Value>);

impl Events {
    /// Reads the files as a folder, and checks that their archive gives the same.
    fn of(files: &[(&str, &str)]) -> Self {
        let workspace = Workspace::new();
        let mut archive = tar::Builder::new(Vec::new());
        for (path, content) in files {
            let path = format!("case/{path}");
            workspace.write(&path, content);
            archive
                .append_path_with_name(workspace.path(&path), &path)
                .unwrap();
        }
        workspace.write("case.tar", archive.into_inner().unwrap());
        let printed = workspace.run(&["events", "case"]).stdout;
        assert_eq!(
            workspace
                .run(&["events", "case.tar"])
                .stdout
                .replace("case.tar!/", ""),
            printed
        );
        Self(
            printed
                .lines()
                .map(|line| serde_json::from_str(line).unwrap())
                .collect(),
        )
    }

    /// One identity for each source in the file.
    fn identities(&self, path: &str) -> Vec<String> {
        let describe = |source: &Value| {
            let keys = [
                "layout",
                "node",
                "hostname",
                "namespace",
                "pod",
                "container",
                "unit",
            ];
            keys.map(|key| source[key].as_str().unwrap_or("-"))
                .join(" ")
        };
        let path = format!("case/{path}");
        self.0
            .iter()
            .filter(|line| line["type"] == "source" && line["path"] == path)
            .map(describe)
            .collect()
    }

    /// The first log event that holds `text`.
    fn line_with(&self, text: &str) -> &Value {
        let holds = |line: &&Value| {
            line["type"] == "log" && line["message"].as_str().unwrap().contains(text)
        };
        self.0
            .iter()
            .find(holds)
            .unwrap_or_else(|| panic!("no line holds {text}"))
    }

    fn time_of(&self, text: &str) -> Option<jiff::Timestamp> {
        Some(self.line_with(text)["time"].as_str()?.parse().unwrap())
    }

    /// The `source` line of the first log event that holds `text`.
    fn source_of(&self, text: &str) -> &Value {
        let line = self.line_with(text);
        let is_its = |source: &&Value| {
            source["type"] == "source"
                && source["path"] == line["source"]
                && source["part"] == line["part"].as_u64().unwrap_or(0)
        };
        self.0.iter().find(is_its).unwrap()
    }

    fn collected(&self, text: &str) -> Option<jiff::Timestamp> {
        Some(self.source_of(text)["collected"].as_str()?.parse().unwrap())
    }

    fn is_zone_guessed(&self, text: &str) -> bool {
        self.source_of(text)["zone_guessed"] == true
    }

    fn time(&self, path: &str) -> jiff::Timestamp {
        let path = format!("case/{path}");
        self.0.iter().find(|line| line["source"] == path).unwrap()["time"]
            .as_str()
            .unwrap()
            .parse()
            .unwrap()
    }
}

/// That time in UTC on the day of all these bundles.
fn at(time: &str) -> Option<jiff::Timestamp> {
    Some(format!("2024-03-08T{time}Z").parse().unwrap())
}

fn at_two() -> jiff::Timestamp {
    "2024-03-08T14:00:00Z".parse().unwrap()
}

#[test]
fn installer_log_bundle() {
    let bootkube = "log-bundle-20240308150000/bootstrap/journals/bootkube.log";
    let kubelet = "log-bundle-20240308150000/control-plane/10.0.0.5/journals/kubelet.log";
    let etcd =
        "log-bundle-20240308150000/control-plane/10.0.0.6/containers/etcd-0123456789abcdef.log";
    let labels = json!({ "io.kubernetes.container.name": "etcd", "io.kubernetes.pod.name": "e", "io.kubernetes.pod.namespace": "n" });
    let events = Events::of(&[
        (bootkube, JOURNAL),
        (kubelet, JOURNAL),
        (etcd, "started\n"),
        (
            &etcd.replace(".log", ".inspect"),
            &format!("{:#}", json!({ "status": { "labels": labels } })),
        ),
        (
            "log-bundle-20240308150000/control-plane/10.0.0.5/network/hostname.txt",
            "m0\n",
        ),
    ]);
    assert_eq!(
        events.identities(bootkube),
        ["installer-log-bundle bootstrap - - - - bootkube.service"]
    );
    assert_eq!(
        events.identities(kubelet),
        ["installer-log-bundle m0 10.0.0.5 - - - kubelet.service"]
    );
    assert_eq!(
        events.identities(etcd),
        ["installer-log-bundle 10.0.0.6 - n e etcd -"]
    );
    assert_eq!(events.time(kubelet), at_two());
}

#[test]
fn two_must_gathers_side_by_side() {
    let [before, after] = ["before", "after"]
        .map(|root| format!("{root}/image/namespaces/shop/pods/web/app/app/logs/current.log"));
    let journal = "before/image/host_service_logs/masters/crio_service.log";
    let events = Events::of(&[
        (&before, OUTPUT),
        (&after, OUTPUT),
        (journal, JOURNAL),
        ("before/image/namespaces/shop/core/pods.yaml", &pods("w1")),
        (
            "after/image/namespaces/shop/pods/web/web.yaml",
            "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  namespace: shop\nspec:\n  nodeName: w2\n",
        ),
        ("before/event-filter.html", "<html>repeated</html>\n"),
    ]);
    assert_eq!(
        events.identities(&before),
        ["must-gather w1 - shop web app -"]
    );
    assert_eq!(
        events.identities(&after),
        ["must-gather w2 - shop web app -"]
    );
    assert_eq!(
        events.identities(journal),
        ["must-gather - - - - - crio.service"]
    );
    assert!(events.identities("before/event-filter.html").is_empty());
}

#[test]
fn sosreport() {
    let journal = "sos_commands/kubernetes/journalctl_--no-pager_--unit_kubelet";
    let remote = "sos_commands/kubernetes/pods/kubectl_--namespace_shop_logs_web";
    let events = Events::of(&[
        (journal, &JOURNAL.replace("14:00", "15:00")),
        (remote, OUTPUT),
        ("sos_commands/host/hostname", "w1\n"),
        ("sos_commands/date/date", "Fri Mar  8 16:00:00 CET 2024\n"),
        (
            "sos_commands/date/date_--utc",
            "Fri Mar  8 15:00:01 UTC 2024\n",
        ),
    ]);
    assert_eq!(
        events.identities(journal),
        ["sosreport w1 - - - - kubelet.service"]
    );
    assert_eq!(events.identities(remote), ["sosreport - - shop web - -"]);
    assert_eq!(events.time(journal), at_two());
}

#[test]
fn kind_export() {
    let log = "kind-worker/pods/shop_web_0123456789abcdef/app/0.log";
    let events = Events::of(&[
        (log, CRI),
        ("kind-worker/kubelet.log", JOURNAL),
        ("kind-version.txt", "kind v0.22.0\n"),
    ]);
    assert_eq!(
        events.identities(log),
        ["kind-export kind-worker - shop web app -"]
    );
    assert_eq!(
        events.identities("kind-worker/kubelet.log"),
        ["kind-export kind-worker - - - - kubelet.service"]
    );
}

#[test]
fn support_bundle() {
    let log = "cluster-resources/pods/logs/shop/web/app-previous.log";
    let events = Events::of(&[
        (log, OUTPUT),
        ("cluster-resources/pods/shop.json", &pods("w1")),
    ]);
    assert_eq!(
        events.identities(log),
        ["support-bundle w1 - shop web app -"]
    );
}

#[test]
fn cluster_info_dump_as_a_folder_and_as_one_file() {
    let section = |container: &str| {
        let subject = format!("logs for container {container} of pod shop/web ====\n");
        format!("==== START {subject}{container} started==== END {subject}")
    };
    let logs = section("app") + &section("proxy");
    let events = Events::of(&[
        ("dump/shop/web/logs.txt", &logs),
        ("dump/shop/pods.json", &pods("w1")),
        ("dump/shop/replication-controllers.json", ""),
        ("dump.txt", &(pods("w2") + &logs)),
    ]);
    for (path, start) in [
        ("dump/shop/web/logs.txt", "cluster-info-dump w1"),
        ("dump.txt", "cluster-info-dump w2"),
    ] {
        let identities = events.identities(path);
        for container in ["app", "proxy"] {
            assert!(
                identities.contains(&format!("{start} - shop web {container} -")),
                "{identities:?}"
            );
        }
    }
}

#[test]
fn insights_archive() {
    let log = "config/pod/shop/logs/web/app_current.log";
    let pod = json!({ "metadata": { "namespace": "shop", "name": "web" }, "spec": { "nodeName": "w1", "containers": [] } });
    let events = Events::of(&[
        (log, OUTPUT),
        ("config/pod/shop/web.json", &pod.to_string()),
        ("config/node/logs/m0.log", JOURNAL),
        ("config/id", "0123\n"),
    ]);
    assert_eq!(
        events.identities(log),
        ["insights-archive w1 - shop web app -"]
    );
    assert_eq!(
        events.identities("config/node/logs/m0.log"),
        ["insights-archive m0 - - - - -"]
    );
}

#[test]
fn any_other_tree() {
    let log = "var/log/containers/web_shop_app-0123456789abcdef.log";
    let events = Events::of(&[
        (log, CRI),
        ("m0-1709906400.prom", "# TYPE up gauge\nup 1\n"),
        ("notes.txt", "hello\n"),
    ]);
    assert_eq!(events.identities(log), ["- - - shop web app -"]);
    assert_eq!(events.identities("notes.txt"), ["- - - - - - -"]);
    assert_eq!(events.time("m0-1709906400.prom"), at_two());
}

#[test]
fn talos_support() {
    let nodes = "items:\n- metadata:\n    name: cp-2\n  status:\n    addresses:\n    - address: 192.0.2.2\n      type: InternalIP\n";
    let pods = "items:\n- metadata:\n    name: coredns-6f6b679f8f-x2v9k\n    namespace: kube-system\n  spec:\n    nodeName: cp-2\n";
    let boot = "user: warning: [2024-03-08T13:00:00.5Z]: [talos] setting hostname {\"hostname\": \"cp-1\", \"domainname\": \"\"}\n";
    let coredns = "192.0.2.2/kubernetes-logs/kube-system/coredns.log";
    let events = Events::of(&[
        ("192.0.2.1/dmesg.log", boot),
        (
            "192.0.2.1/service-logs/apid.log",
            "2024/03/08 14:00:00.000000 log.go:94: served\n",
        ),
        (coredns, CRI),
        ("kubernetesResources/nodes.yaml", nodes),
        ("kubernetesResources/systemPods.yaml", pods),
    ]);
    assert_eq!(
        events.identities("192.0.2.1/service-logs/apid.log"),
        ["talos-support cp-1 192.0.2.1 - - - apid"]
    );
    assert_eq!(
        events.identities(coredns),
        ["talos-support cp-2 192.0.2.2 kube-system coredns-6f6b679f8f-x2v9k coredns -"]
    );
    assert_eq!(events.line_with("setting hostname")["program"], "talos");
    assert_eq!(events.time_of("served"), at("14:00:00"));
    assert!(!events.is_zone_guessed("served"));
}

#[test]
fn agent_gather() {
    let entry = |second: u8, host: &str| {
        format!(
            "__CURSOR=s={second}\n__REALTIME_TIMESTAMP=170990600{second}000000\n_HOSTNAME={host}\nSYSLOG_IDENTIFIER=agent\nMESSAGE=registering\n\n"
        )
    };
    let root = "agent-gather-20240308-090000EST/agent-gather";
    let (journal, tui) = (
        format!("{root}/journal.export"),
        format!("{root}/var/log/agent/agent-tui.log"),
    );
    let events = Events::of(&[
        (
            &journal,
            &(entry(1, "localhost") + &entry(2, "dhcp-7") + &entry(3, "master-0")),
        ),
        (&tui, "checking\n"),
        (
            &format!("{root}/etc/assisted/rendezvous-host.env"),
            "NODE_ZERO_IP=192.0.2.1\n",
        ),
    ]);
    assert_eq!(
        events.identities(&journal),
        ["agent-gather master-0 - - - - -"]
    );
    assert_eq!(
        events.identities(&tui),
        ["agent-gather master-0 - - - - agent-tui"]
    );
    assert_eq!(events.collected("registering"), at("14:00:00"));
}

#[test]
fn a_log_belongs_to_the_pod_workload_or_node_that_it_is_named_for() {
    let pod = |name: &str, node: &str| json!({ "kind": "Pod", "metadata": { "namespace": "shop", "name": name }, "spec": { "nodeName": node } });
    let items = [
        pod("cart-6f6b679f8f-x2v9k", "w1"),
        pod("web-6f6b679f8f-x2v9k", "w1"),
        pod("web-6f6b679f8f-q7zzt", "w2"),
        json!({ "kind": "Node", "metadata": { "name": "w1" } }),
    ];
    let list = format!(
        "{:#}\n",
        json!({ "apiVersion": "v1", "kind": "List", "items": items })
    );
    let expected = [
        ("logs/cart.log", "- w1 - shop cart-6f6b679f8f-x2v9k - -"),
        ("logs/web.log", "- - - shop - - -"),
        (
            "web-6f6b679f8f-q7zzt-previous.log",
            "- w2 - shop web-6f6b679f8f-q7zzt - -",
        ),
        ("nodes/w1/status.txt", "- w1 - - - - -"),
        ("nodes/old/status.txt", "- - - - - - -"),
        ("logs/notes.log", "- - - - - - -"),
    ];
    let mut files = expected.map(|(path, _)| (path, path)).to_vec();
    files.push(("objects.json", &list));
    let events = Events::of(&files);
    for (path, identity) in expected {
        assert_eq!(events.identities(path), [identity], "{path}");
    }
    assert_eq!(events.source_of("logs/web.log")["workload"], "web");
}

#[test]
fn a_journal_by_itself_is_a_layout_but_a_ticket_that_quotes_one_is_not() {
    let events = Events::of(&[
        ("kubelet.txt", &format!("-- Boot 0123 --\n{JOURNAL}")),
        ("ticket.txt", &format!("Please have a look:\n{JOURNAL}")),
    ]);
    assert_eq!(events.identities("kubelet.txt"), ["journal - - - - - -"]);
    assert_eq!(events.identities("ticket.txt"), ["- - - - - - -"]);
}

#[test]
fn a_container_that_prints_a_title_does_not_end_its_section() {
    let dump = "==== START logs for container app of pod shop/web ====\n==> kubelet <==\nstill here\n\
                ==== END logs for container app of pod shop/web ====\n";
    let events = Events::of(&[("dump.txt", dump)]);
    assert_eq!(events.source_of("still here")["container"], "app");
}
