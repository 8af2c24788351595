//! A cluster of one node, and a pod that crashes.

use serde_json::{Value, json};

const LONG_AGO: &str = "2025-03-01T00:00:00Z";
const JUST_NOW: &str = "2025-03-04T08:14:50Z";

pub(super) fn object(
    api_version: &str,
    kind: &str,
    namespace: &str,
    name: &str,
    mut rest: Value,
) -> Value {
    rest["apiVersion"] = api_version.into();
    rest["kind"] = kind.into();
    let metadata = &mut rest["metadata"];
    metadata["name"] = name.into();
    metadata["creationTimestamp"] = LONG_AGO.into();
    if !namespace.is_empty() {
        metadata["namespace"] = namespace.into();
    }
    rest
}

pub(super) fn pod(namespace: &str, name: &str) -> Value {
    let container = json!({"name": "main", "ready": true, "restartCount": 0, "state": {"running": {"startedAt": LONG_AGO}}});
    let rest = json!({
        "metadata": {"labels": {"app": name}},
        "spec": {"nodeName": "node-a", "containers": [{"name": "main", "image": "registry.test/app"}]},
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}], "containerStatuses": [container]},
    });
    object("v1", "Pod", namespace, name, rest)
}

pub(super) fn healthy() -> Vec<Value> {
    let ready = json!({"type": "Ready", "status": "True", "lastHeartbeatTime": JUST_NOW, "lastTransitionTime": LONG_AGO});
    let service = json!({"spec": {"selector": {"app": "web"}, "ports": [{"port": 80}]}});
    vec![
        object(
            "v1",
            "Node",
            "",
            "node-a",
            json!({"status": {"conditions": [ready]}}),
        ),
        object("v1", "Service", "shop", "web", service),
        pod("kube-system", "coredns"),
        pod("mail", "relay"),
        pod("shop", "cart"),
        pod("shop", "search"),
        pod("shop", "web"),
    ]
}

/// The pod `shop/worker` comes last, on the second page.
pub(super) fn broken() -> Vec<Value> {
    let mut crashing = pod("shop", "worker");
    crashing["status"]["conditions"][0]["status"] = "False".into();
    crashing["status"]["containerStatuses"][0] = json!({
        "name": "main", "ready": false, "restartCount": 9,
        "state": {"waiting": {"reason": "CrashLoopBackOff"}},
        "lastState": {"terminated": {"exitCode": 1, "reason": "Error", "startedAt": JUST_NOW, "finishedAt": JUST_NOW}},
    });
    [healthy(), vec![crashing]].concat()
}
