//! An API that forbids, fails or does not answer.

use std::sync::atomic::{AtomicBool, Ordering};

use super::api::{Answer, refusal, text};
use super::objects::{broken, healthy};
use super::{Cluster, gap};
use crate::common::alarms;

fn of_one_namespace(objects: Vec<serde_json::Value>) -> Cluster {
    Cluster::new(objects, |it| {
        let is_allowed = it.path.contains("/namespaces/shop/") || it.path.matches('/').count() == 1;
        (!is_allowed).then(|| refusal(403, "User \"me\" cannot list that resource"))?
    })
}

#[test]
fn a_user_of_one_namespace_gets_its_diagnosis_but_never_clear() {
    let report = of_one_namespace(broken()).diagnose(&[], 1);
    assert_eq!(alarms(&report), ["cluster-state/crash-loop"]);

    let report = of_one_namespace(healthy()).diagnose(&[], 3);
    assert!(report.findings.is_empty(), "{:#?}", report.findings);
    assert_eq!(
        gap(&report, "namespaces-forbidden"),
        "forbidden to read any namespace but shop"
    );
    assert!(
        report
            .problems
            .iter()
            .any(|it| it.message.contains("User \"me\" cannot")),
        "{:?}",
        report.problems
    );
    assert!(gap(&report, "objects-forbidden").contains(" nodes, "));
}

#[test]
fn a_list_that_is_forbidden_or_cut_is_neither_absence_nor_health() {
    // The Service's pod is on the second page.
    type SecondPage = fn() -> Option<Answer>;
    let answers: [(SecondPage, &str); 5] = [
        (|| refusal(403, "no"), "objects-forbidden"),
        (|| refusal(410, "too old"), "objects-failed"),
        (|| text("{\"items\": [{"), "objects-failed"),
        (|| text("{\"kind\": \"Status\"}"), "objects-failed"),
        (|| Some(Answer::Drop), "objects-failed"),
    ];
    for (answer, id) in answers {
        let cluster = Cluster::new(healthy(), move |it| {
            it.query.contains("continue=").then(answer)?
        });
        let report = cluster.diagnose(&[], 3);
        assert!(gap(&report, id).ends_with(" read pods"));
        assert!(report.findings.is_empty(), "{:#?}", report.findings);
        assert_eq!(report.cluster.health, ["1 of 1 node Ready"]);
    }
}

#[test]
fn what_hangs_is_given_up_and_named() {
    let cluster = Cluster::new(broken(), |it| {
        it.path.ends_with("/jobs").then_some(Answer::Hang)
    });
    let report = cluster.diagnose(&["--request-timeout", "4s"], 1);
    assert_eq!(gap(&report, "objects-failed"), "could not read jobs");
    let report = cluster.diagnose(&["--max-collect-time", "6s"], 1);
    assert_eq!(
        gap(&report, "objects-out-of-time"),
        "ran out of time to read jobs"
    );
    assert!(gap(&report, "logs-out-of-time").contains("shop/worker"));
    assert_eq!(alarms(&report), ["cluster-state/crash-loop"]);
}

#[test]
fn an_api_that_does_not_answer_is_the_finding() {
    let answers: [fn() -> Answer; 4] = [
        || Answer::Hang,
        || Answer::Drop,
        || Answer::Text(502, "<html>\n<h1>Bad Gateway</h1>\n</html>".into()),
        || Answer::Throttle(3600),
    ];
    for answer in answers {
        let cluster = Cluster::new(healthy(), move |_| Some(answer()));
        let report = cluster.diagnose(&["--request-timeout", "1s"], 1);
        assert_eq!(alarms(&report), ["install/api-unreachable"]);
        let root = report.roots().next().unwrap();
        assert!(root.title.contains(&cluster.api.address.to_string()));
        assert!(root.next_steps[0].contains("journalctl"), "{root:#?}");
    }
}

#[test]
fn an_api_that_goes_down_meanwhile_is_the_finding_too() {
    let is_down = AtomicBool::new(false);
    let cluster = Cluster::new(healthy(), move |it| {
        is_down.fetch_or(it.path.ends_with("/log"), Ordering::Relaxed);
        is_down.load(Ordering::Relaxed).then_some(Answer::Drop)
    });
    assert_eq!(
        alarms(&cluster.diagnose(&[], 1)),
        ["install/api-unreachable"]
    );
}

#[test]
fn a_check_that_fails_is_an_alarm_though_lists_come_from_the_cache() {
    let checks = "[+]ping ok\n[-]etcd failed: reason withheld\nreadyz check failed\n";
    let cluster = Cluster::new(healthy(), |it| {
        (it.path == "/readyz").then(|| Answer::Text(500, checks.into()))
    });
    assert_eq!(
        alarms(&cluster.diagnose(&[], 1)),
        ["control-plane/api-not-ready"]
    );
}

#[test]
fn a_kubelet_that_cannot_be_reached_is_an_alarm() {
    let cluster = Cluster::new(healthy(), |it| {
        let message = "Get \"https://192.0.2.7:10250/containerLogs/a/b/c\": dial tcp 192.0.2.7:10250: i/o timeout";
        it.path.ends_with("/log").then(|| refusal(500, message))?
    });
    let report = cluster.diagnose(&[], 1);
    assert_eq!(
        report.roots().next().unwrap().rule,
        "node-health/kubelet-unreachable"
    );
    assert_eq!(
        gap(&report, "logs-failed"),
        "could not read the logs of kube-system/coredns"
    );
}

#[test]
fn a_bundle_whose_manifest_cannot_be_read_is_not_clear() {
    let cluster = Cluster::new(healthy(), |_| None);
    cluster.diagnose(&[], 0);
    cluster.home.unpack(&cluster.home.path(super::BUNDLE));
    assert_eq!(cluster.run(&["analyze", "whydown-bundle"]).status, 0);
    let path = "whydown-bundle/whydown-bundle.json";
    let manifest = cluster.home.read(path);
    let later = manifest.replace("\"format\": 1", "\"format\": 2");
    for (content, complaint) in [(&manifest[..40], "damaged"), (&later, "format 2")] {
        cluster.home.write(path, content);
        let report = cluster.home.analyze(&["whydown-bundle"]);
        assert!(
            report.problems[0].message.contains(complaint),
            "{:?}",
            report.problems
        );
    }
}

#[test]
fn logs_that_are_not_served_keep_the_verdict_from_clear_and_logs_that_have_gone_do_not() {
    for (code, message, id, status) in [
        (404, "pods \"coredns\" not found", "logs-gone", 0),
        (
            404,
            "the server could not find the requested resource ( pods/log coredns)",
            "logs-failed",
            3,
        ),
        (
            405,
            "the server does not allow this method on the requested resource",
            "logs-failed",
            3,
        ),
    ] {
        let cluster = Cluster::new(healthy(), move |it| {
            it.path.ends_with("/log").then(|| refusal(code, message))?
        });
        assert!(gap(&cluster.diagnose(&[], status), id).contains("coredns"));
    }
}

#[test]
fn a_namespace_that_was_left_out_is_named_in_a_reply_and_is_not_gone_in_a_comparison() {
    let cluster = Cluster::new(broken(), |_| None);
    cluster.run(&["analyze", "--cluster", "-o", "before.json"]);
    cluster.run(&["collect", "-o", "after.tar.gz", "-n", "kube-system"]);
    let reply = cluster.run(&["analyze", "after.tar.gz", "--brief"]).stdout;
    assert!(
        reply.contains("Unseen  not asked to read any namespace but"),
        "{reply}"
    );
    let diff = cluster.run(&["diff", "before.json", "after.tar.gz", "--format", "json"]);
    assert!(
        diff.stdout.contains("has no file of the namespace shop"),
        "{diff:?}"
    );
}
