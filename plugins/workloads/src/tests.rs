//! What the rules' examples cannot say: how sure a finding is, whom it names, and what depends on a file's name.

use serde_json::{Value, json};
use whydown_sdk::testing::{Harness, Input};

use super::*;

fn object(kind: &str, namespace: &str, name: &str, mut rest: Value) -> Input {
    rest["kind"] = json!(kind);
    rest["metadata"]["namespace"] = json!(namespace);
    rest["metadata"]["name"] = json!(name);
    Input::resource(&rest.to_string())
}

/// A pod in `shop`, with one container.
fn pod(name: &str, mut container: Value, mut status: Value) -> Input {
    (container["name"], status["name"]) = (json!("app"), json!("app"));
    let rest = json!({
        "metadata": {"labels": {"app": name}},
        "spec": {"nodeName": "wk-1", "containers": [container]},
        "status": {"phase": "Running", "containerStatuses": [status]},
    });
    object("Pod", "shop", name, rest)
}

fn ended(code: u32, reason: &str) -> Value {
    json!({"ready": false, "restartCount": 4, "lastState": {"terminated": {"exitCode": code, "reason": reason}}})
}

/// An Event about the pod `shop/web`.
fn event(reason: &str, count: u32, message: &str) -> Input {
    let about = json!({"kind": "Pod", "name": "web"});
    let rest =
        json!({"involvedObject": about, "reason": reason, "count": count, "message": message});
    object("Event", "shop", "web.1", rest)
}

fn run(inputs: impl IntoIterator<Item = Input>) -> Conclusion {
    let mut harness = Harness::<Workloads>::new();
    for input in inputs {
        harness.send(input);
    }
    harness.conclude()
}

fn claims(found: &Conclusion) -> Vec<(&str, Confidence)> {
    let claimed = found.findings().iter().filter(|it| it.is_claimed());
    claimed
        .map(|it| (it.title.as_str(), it.confidence))
        .collect()
}

#[test]
fn a_probe_proves_another_wrong_only_if_it_gets_through_itself() {
    let probes = json!({"livenessProbe": {"tcpSocket": {"port": 8081}}, "readinessProbe": {"tcpSocket": {"port": 8080}}});
    let refused = |probe, port| {
        let message =
            format!("{probe} probe failed: dial tcp 10.0.0.4:{port}: connect: connection refused");
        event("Unhealthy", 12, &message)
    };
    let confidence = |more: Option<Input>| {
        let killed = [
            pod("web", probes.clone(), ended(137, "Error")),
            refused("Liveness", 8081),
        ];
        claims(&run(killed.into_iter().chain(more)))[0].1
    };
    assert_eq!(confidence(None), Confidence::Confirmed);
    assert_eq!(
        confidence(Some(refused("Readiness", 8080))),
        Confidence::Likely
    );
}

#[test]
fn one_odd_status_does_not_inherit_the_count_of_another() {
    let answer = |count, status| {
        let message = format!("Liveness probe failed: HTTP probe failed with statuscode: {status}");
        event("Unhealthy", count, &message)
    };
    let probe = json!({"livenessProbe": {"httpGet": {"port": 80, "path": "/up"}, "initialDelaySeconds": 600}});
    let found = run([
        pod("web", probe, ended(137, "Error")),
        answer(200, 503),
        answer(1, 404),
    ]);
    let title = "The liveness probe of shop/web keeps getting status 503 for /up";
    assert_eq!(claims(&found), [(title, Confidence::Likely)]);
}

#[test]
fn a_policy_is_not_why_an_image_cannot_be_pulled() {
    let is_claimed = |status: Value| {
        let found = run([
            pod("db", json!({}), json!({"ready": true})),
            object(
                "Service",
                "shop",
                "db",
                json!({"spec": {"selector": {"app": "db"}, "ports": [{"port": 5432}]}}),
            ),
            object(
                "NetworkPolicy",
                "shop",
                "deny",
                json!({"spec": {"podSelector": {}, "policyTypes": ["Ingress"]}}),
            ),
            pod(
                "web",
                json!({"env": [{"name": "DB_HOST", "value": "db"}]}),
                status,
            ),
        ]);
        !claims(&found).is_empty()
    };
    assert!(is_claimed(ended(1, "Error")));
    assert!(!is_claimed(
        json!({"ready": false, "state": {"waiting": {"reason": "ImagePullBackOff"}}})
    ));
}

#[test]
fn a_cause_is_tied_to_the_name_that_other_plugins_give_its_workload() {
    let limited = json!({"resources": {"limits": {"memory": "32Mi"}}});
    let found = run([pod("db-0", limited, ended(137, "OOMKilled"))]);
    let relation = &found.survey().relations[0];
    assert_eq!(
        (&*relation.dependent[1].1, &*relation.needed[1].1),
        ("db", "db-0")
    );
}

#[test]
fn kube_proxy_is_gone_only_from_a_node_that_had_it() {
    let titles_after_a_stop_on = |host: &str| {
        let system_pod = |name| {
            let rest = json!({"spec": {"nodeName": "cp-1"}, "status": {"containerStatuses": [{"ready": true}]}});
            object("Pod", "kube-system", name, rest)
        };
        let node = |(name, os)| {
            object(
                "Node",
                "",
                name,
                json!({"metadata": {"labels": {"kubernetes.io/os": os}}}),
            )
        };
        let stop = json!({
            "involvedObject": {"kind": "Pod", "name": "kube-proxy-x2x4z"}, "source": {"host": host},
            "reason": "Killing", "message": "Stopping container kube-proxy",
        });
        let pods = ["kube-apiserver-cp-1", "coredns-x2x4z", "kube-proxy-b7wkq"].map(system_pod);
        let nodes = [("cp-1", "linux"), ("wk-1", "linux"), ("win-1", "windows")].map(node);
        let found = run(pods.into_iter().chain(nodes).chain([object(
            "Event",
            "kube-system",
            "stop",
            stop,
        )]));
        Vec::from_iter(found.findings().iter().map(|it| it.title.clone()))
    };
    assert_eq!(titles_after_a_stop_on("cp-1"), [""; 0]);
    for host in ["wk-1", ""] {
        assert_eq!(
            titles_after_a_stop_on(host),
            ["kube-proxy is gone from wk-1"]
        );
    }
}

#[test]
fn a_file_of_storage_classes_lists_them_all() {
    let waiting = json!({
        "spec": {"volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]},
        "status": {"phase": "Pending", "conditions": [{"type": "PodScheduled", "message": "unbound immediate PersistentVolumeClaims"}]},
    });
    let claim = json!({"spec": {"storageClassName": "fats"}, "status": {"phase": "Pending"}});
    let found = run([
        object("Pod", "shop", "web", waiting),
        object("PersistentVolumeClaim", "shop", "data", claim),
        object("StorageClass", "", "fast", json!({}))
            .source(|it| it.path = "storageclasses.yaml".into()),
    ]);
    let title = "Claim data of shop/web cannot bind: StorageClass fats does not exist";
    assert_eq!(claims(&found), [(title, Confidence::Confirmed)]);
}

#[test]
fn the_only_server_is_found_in_a_namespace_of_any_size() {
    let others =
        (0..300).map(|number| pod(&format!("shop{number}"), json!({}), json!({"ready": true})));
    let found = run(others.chain([
        pod(
            "db",
            json!({"ports": [{"containerPort": 5432}]}),
            json!({"ready": true}),
        ),
        pod("web", json!({}), ended(1, "Error")),
        Input::log("FATAL:  sorry, too many clients already")
            .source(|it| it.path = "web.log".into()),
    ]));
    assert_eq!(
        claims(&found)[0].0,
        "PostgreSQL server shop/db has no connections left"
    );
}
