//! Builds a small bundle of each layout, and checks the identity that `whydown events` gives its sources.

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

    fn time(&self, path: &str) -> jiff::Timestamp {
        let path = format!("case/{path}");
        self.0.iter().find(|line| line["source"] == path).unwrap()["time"]
            .as_str()
            .unwrap()
            .parse()
            .unwrap()
    }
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
        ("dump.txt", "- w2"),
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
