//! What is collected from an API that works, and how it is saved.

use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use whydown::report::{Finding, Report};

use super::api::{Answer, refusal, text};
use super::objects::{broken, healthy, object, pod};
use super::{BUNDLE, Cluster, TOKEN, gap};
use crate::common::live::{Running, Signal};
use crate::common::{alarms, finish};

const LAST_WORDS: &str = "2025-03-04T08:14:50.000000000Z panic: the ledger is sealed\n";

/// All but the times, which end at each collection, and the bundle's name.
fn essence(report: &Report) -> Vec<String> {
    let line = |it: &Finding| {
        let quotes = Vec::from_iter(it.evidence.iter().map(|quote| &quote.text));
        format!("{} {} {:?} {quotes:?}", it.id, it.title, it.state)
    };
    report.findings.iter().map(line).collect()
}

#[test]
fn the_cluster_and_its_bundle_give_the_same_findings() {
    let cluster = Cluster::new(broken(), |it| {
        it.query
            .contains("previous=true")
            .then(|| text(LAST_WORDS))?
    });
    let saved = cluster.diagnose(&[], 1);
    assert!(
        saved
            .roots()
            .next()
            .unwrap()
            .title
            .contains("the ledger is sealed"),
        "{saved:#?}"
    );
    assert!(saved.complete);
    assert_eq!(saved.cluster.version.as_deref(), Some("v1.31.2"));
    assert_eq!(saved.cluster.name.as_deref(), Some("lab"));

    let live = cluster.run(&["analyze", "--cluster", "--format", "json"]);
    assert_eq!(essence(&live.report()), essence(&saved));
    assert_eq!((live.status, live.stderr.as_str()), (1, ""));

    let files = cluster.files();
    let logs = Vec::from_iter(files.keys().filter_map(|it| it.strip_prefix("namespaces/")));
    assert_eq!(
        logs,
        [
            "kube-system/pods/coredns/main/current.log",
            "shop/pods/worker/main/current.log",
            "shop/pods/worker/main/previous.log"
        ]
    );
    let pods: Value = serde_json::from_str(&files["cluster/pods.json"]).unwrap();
    assert_eq!(pods["items"].as_array().unwrap().len(), 6);
    assert!(files["whydown-bundle.json"].contains("\"collected\": \"2025-03-04T08:15:"));
    for request in cluster.api.requests() {
        assert_eq!(request.method, "GET");
        assert_eq!(request.authorization, Some(format!("Bearer {TOKEN}")));
    }
}

#[test]
fn a_healthy_cluster_is_clear_and_paths_are_read_beside_it() {
    let cluster = Cluster::new(healthy(), |_| None);
    let report = cluster.diagnose(&[], 0);
    assert_eq!(
        report.cluster.health,
        ["1 of 1 node Ready", "5 pods running"]
    );
    assert_eq!(
        gap(&report, "journals-not-offered"),
        "the API does not offer the journals of node-a"
    );

    cluster.home.write(
        "etcd.log",
        "2025-03-04T08:14:59Z etcdserver: mvcc: database space exceeded\n",
    );
    assert_eq!(cluster.run(&["analyze", "--cluster", "etcd.log"]).status, 1);
    let asked = cluster.api.requests().len();
    assert_eq!(
        cluster.run(&["analyze", "--cluster", "missing.log"]).status,
        2
    );
    assert_eq!(
        cluster
            .run(&["analyze", "etcd.log", "--context", "lab"])
            .status,
        2
    );
    assert_eq!(cluster.run(&["analyze", "etcd.log"]).status, 1);
    assert_eq!(cluster.api.requests().len(), asked);
}

#[test]
fn no_secret_is_asked_for_or_stored() {
    let mut leaky = pod("kube-system", "proxy");
    leaky["metadata"]["annotations"] =
        json!({"kubectl.kubernetes.io/last-applied-configuration": "{\"x\":\"leak-1\"}"});
    leaky["spec"]["containers"][0]["env"] = json!([
        {"name": "DB_PASSWORD", "value": "leak-2"},
        {"name": "DB_URL", "value": "postgres://app:leak-3@db.example.test:5432/shop"},
    ]);
    leaky["spec"]["fieldOfTheFuture"] = "kept".into();
    let settings = json!({
        "data": {"api_token": "leak-4", "file": "leak-5 ".repeat(200), "DB_HOST": "db.example.test"},
        "binaryData": {"store": "leak-6"},
    });
    let config = json!({"spec": {"config": {
        "storage": {"files": [{"contents": {"source": "data:,leak-7"}}]},
        "systemd": {"units": [{"name": "a.service", "enabled": true, "contents": "leak-8"}]},
    }}});
    let objects = vec![
        leaky,
        object("v1", "ConfigMap", "shop", "settings", settings),
        object(
            "v1",
            "Secret",
            "shop",
            "db",
            json!({"data": {"x": "leak-9"}}),
        ),
        object(
            "machineconfiguration.openshift.io/v1",
            "MachineConfig",
            "",
            "00-worker",
            config,
        ),
    ];
    let cluster = Cluster::new([healthy(), objects].concat(), |it| {
        it.path
            .ends_with("/log")
            .then(|| text("2025-03-04T08:14:00Z login with password=leak-10\n"))?
    });
    cluster.diagnose(&[], 0);
    let all = String::from_iter(cluster.files().into_values());
    assert!(!all.contains("leak-") && !all.contains(TOKEN), "{all}");
    for kept in [
        "fieldOfTheFuture",
        "@db.example.test:5432",
        "\"DB_HOST\": \"db.example.test\"",
        "a.service",
        "login with",
    ] {
        assert!(all.contains(kept), "{kept} is not in {all}");
    }
    assert!(
        cluster
            .api
            .requests()
            .iter()
            .all(|it| !it.path.contains("secret"))
    );
}

#[test]
fn a_429_is_waited_out_and_an_expired_token_begins_the_list_again() {
    let (has_throttled, has_expired) = (AtomicBool::new(false), AtomicBool::new(false));
    let cluster = Cluster::new(broken(), move |it| {
        if it.path.ends_with("/services") && !has_throttled.swap(true, Ordering::Relaxed) {
            return Some(Answer::Throttle(2));
        }
        let expires = it.query.contains("continue=") && !has_expired.swap(true, Ordering::Relaxed);
        expires.then(|| refusal(410, "The provided continue parameter is too old"))?
    });
    assert!(cluster.diagnose(&[], 1).complete);
    assert_eq!(
        cluster.files()["cluster/pods.json"]
            .matches("\"kind\": \"Pod\"")
            .count(),
        6
    );
    let mut asked = cluster.api.requests();
    asked.retain(|it| it.path.ends_with("/services"));
    assert!(asked[1].time - asked[0].time >= Duration::from_secs(2));
}

#[test]
fn a_long_log_keeps_its_last_words() {
    let line = format!(
        "2025-03-04T08:14:00.000000000Z {}\n",
        "and so on ".repeat(1000)
    );
    let log = line.repeat(450) + LAST_WORDS;
    let cluster = Cluster::new(broken(), move |it| {
        it.query.contains("previous=true").then(|| text(&log))?
    });
    let report = cluster.diagnose(&[], 1);
    assert_eq!(
        gap(&report, "logs-cut"),
        "kept only the end of the logs of shop/worker"
    );
    let kept = &cluster.files()["namespaces/shop/pods/worker/main/previous.log"];
    assert!(kept.len() <= 4 << 20 && kept.starts_with(&line) && kept.ends_with(LAST_WORDS));
}

#[test]
fn openshifts_operators_and_journals_are_read() {
    let degraded = json!({"status": {"conditions": [
        {"type": "Available", "status": "False", "lastTransitionTime": "2025-03-04T07:00:00Z"},
        {"type": "Degraded", "status": "True", "lastTransitionTime": "2025-03-04T07:00:00Z"},
    ]}});
    let operator = object(
        "config.openshift.io/v1",
        "ClusterOperator",
        "",
        "dns",
        degraded,
    );
    let cluster = Cluster::new([healthy(), vec![operator]].concat(), |it| {
        let line = "Mar 04 08:14:00.000000 node-a.lab.test kubenswrapper[812]: started\n";
        it.path
            .ends_with("/proxy/logs/journal")
            .then(|| text(line))?
    });
    let report = cluster.diagnose(&[], 1);
    assert_eq!(alarms(&report), ["cluster-state/operator-degraded"]);
    let journal = report
        .sources
        .iter()
        .find(|it| it.path.ends_with("nodes/node-a/kubelet.log"));
    assert_eq!(journal.unwrap().node.as_deref(), Some("node-a"));
}

#[test]
fn a_bundle_is_private_and_replaces_no_file_unasked() {
    let cluster = Cluster::new(healthy(), |_| None);
    let packed = crate::common::live::gzip(b"someone's archive");
    cluster.home.write(BUNDLE, &packed);
    let refused = cluster.run(&["collect", "-o", BUNDLE]);
    assert!(
        refused.status == 2 && refused.stderr.contains("--force"),
        "{refused:?}"
    );
    assert_eq!(std::fs::read(cluster.home.path(BUNDLE)).unwrap(), packed);
    assert!(cluster.api.requests().is_empty());

    assert_eq!(cluster.run(&["collect", "-o", BUNDLE, "--force"]).status, 0);
    let mode = cluster
        .home
        .path(BUNDLE)
        .metadata()
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o600);
    assert_eq!(cluster.run(&["collect", "-o", BUNDLE]).status, 2);
    assert_eq!(
        cluster
            .run(&["analyze", "--cluster", "--format", "json", "-o", BUNDLE])
            .status,
        2
    );
}

#[test]
fn an_interrupt_leaves_nothing_behind() {
    let cluster = Cluster::new(healthy(), |it| {
        it.path.ends_with("/log").then_some(Answer::Hang)
    });
    let mut command = cluster.command(&["collect", "-o", BUNDLE, "--request-timeout", "0"]);
    let mut running = Running::start(command.env("TMPDIR", cluster.home.path("")));
    running.wait_until("request for a log", |_| {
        cluster
            .api
            .requests()
            .iter()
            .any(|it| it.path.ends_with("/log"))
    });
    assert_eq!(running.stop(Signal::TERM), None);
    let left = std::fs::read_dir(cluster.home.path("")).unwrap();
    assert_eq!(
        Vec::from_iter(left.map(|it| it.unwrap().file_name())),
        ["kubeconfig"]
    );
}

#[test]
fn under_kubectls_name_it_diagnoses_the_current_context() {
    let cluster = Cluster::new(broken(), |_| None);
    let plugin = cluster.home.path("kubectl-whydown");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_whydown"), &plugin).unwrap();
    let run = |arguments: &[&str]| finish(&mut cluster.command_of(&plugin, arguments), b"");
    let plain = run(&[]);
    assert!(
        plain.status == 1 && plain.stdout.contains("worker"),
        "{plain:?}"
    );
    let other = run(&[
        "--kubeconfig=kubeconfig",
        "--context",
        "lab",
        "-n",
        "mail",
        "--format",
        "json",
    ]);
    assert_eq!(other.status, 0, "{other:?}");
    assert_eq!(
        gap(&other.report(), "namespaces-not-asked"),
        "not asked to read any namespace but kube-system, mail"
    );
    let text = run(&["-n", "mail"]).stdout;
    assert!(
        text.contains("Not checked  not asked to read any namespace but"),
        "{text}"
    );
    assert_eq!(run(&["collect", "-o", BUNDLE]).status, 0);
    assert!(cluster.files().contains_key("cluster/pods.json"));
}
