//! `whydown get`.

use serde_json::{Value, json};

use super::{GATHER, MINIKUBE, assert_refusal, lines, recording, with_gather};
use crate::common::Workspace;

/// Rows with one space between their cells.
fn rows(space: &Workspace, command: &str) -> Vec<String> {
    let words = |line: &String| line.split_whitespace().collect::<Vec<_>>().join(" ");
    lines(space, command).iter().map(words).collect()
}

fn object(api_version: &str, kind: &str, name: &str, rest: Value) -> Value {
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": {}});
    object
        .as_object_mut()
        .unwrap()
        .extend(rest.as_object().unwrap().clone());
    object["metadata"]["name"] = name.into();
    object["metadata"]["creationTimestamp"] = "2024-03-08T10:00:00Z".into();
    object
}

/// In a bundle that was collected 200 minutes after they were made.
fn with_objects(objects: &[Value]) -> Workspace {
    let space = Workspace::new();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    space
        .write(
            "in/timestamp",
            "2024-03-08 13:20:00.000000000 +0000 UTC m=+0.1\n",
        )
        .write(
            "in/cluster-scoped-resources/core/all.json",
            list.to_string(),
        );
    space
}

#[test]
fn pods_have_kubectls_columns_and_their_age_at_collection() {
    assert_eq!(
        lines(&with_gather(), "get gather.tar.gz po -n shop"),
        [
            "NAME       READY   STATUS    RESTARTS   AGE",
            "web-0      1/1     Running   0          3h10m",
            "web-db-0   1/1     Running   0          3h10m",
        ]
    );
}

/// The recording holds both the objects and what the real kubectl printed of them.
#[test]
fn a_real_clusters_tables_are_those_of_its_kubectl() {
    let space = Workspace::new();
    let packed = std::fs::File::open(recording("healthy-rollout")).unwrap();
    tar::Archive::new(liblzma::read::XzDecoder::new(packed))
        .unpack(space.path(""))
        .unwrap();
    let printed = rows(&space, "show evidence/kubectl/nodes-pods.txt");
    let without_ages = |row: &str| {
        let is_age = |word: &&str| word.starts_with(char::is_numeric) && word.ends_with(['s', 'm']);
        row.split(' ')
            .filter(|word| !is_age(word))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let printed = without_ages(&printed.join(" "));
    let ours = rows(
        &space,
        "get evidence/cluster-info nodes,pods -A -o wide --no-headers",
    );
    assert!(ours.len() > 10);
    for row in ours {
        assert!(printed.contains(&without_ages(&row)), "{row}\n{printed}");
    }
}

#[test]
fn a_newer_row_hides_neither_the_fields_nor_the_whole_of_its_object() {
    let (space, evidence) = (Workspace::new(), recording("healthy-rollout"));
    let get = |words: &str| rows(&space, &format!("get {evidence} -n kube-system {words}"));
    let etcd = get("pods -l component=etcd --field-selector spec.hostNetwork=true --show-labels");
    assert!(
        etcd.len() == 2 && etcd[1].ends_with("component=etcd,tier=control-plane table"),
        "{etcd:?}"
    );
    assert!(get("pod etcd-cp-1 -o yaml").contains(&"hostNetwork: true".into()));
    // The file behind that static pod is shown only by name.
    assert!(get("pod etcd")[1].ends_with("<unknown> manifest"));
}

#[test]
fn a_pods_status_is_made_of_its_containers() {
    let state = |state: Value| json!({"name": "c", "ready": state.get("running").is_some(), "state": state});
    let running = state(json!({"running": {}}));
    let waiting = |reason: &str| state(json!({"waiting": {"reason": reason}}));
    let ended = |end: Value| state(json!({"terminated": end}));
    let mut looping = waiting("CrashLoopBackOff");
    looping["restartCount"] = 7.into();
    looping["lastState"] = json!({"terminated": {"finishedAt": "2024-03-08T13:17:30Z"}});
    let done = ended(json!({"exitCode": 0, "reason": "Completed"}));
    let cases = [
        (json!({"phase": "Pending"}), "0/2 Pending 0"),
        (
            json!({"phase": "Failed", "reason": "Evicted"}),
            "0/2 Evicted 0",
        ),
        (
            json!({"phase": "Running", "containerStatuses": [running, looping]}),
            "1/2 CrashLoopBackOff 7 (2m30s ago)",
        ),
        (
            json!({"phase": "Running", "containerStatuses": [ended(json!({"signal": 9})), waiting("Later")]}),
            "0/2 Signal:9 0",
        ),
        (
            json!({"phase": "Running", "containerStatuses": [done, running]}),
            "1/2 NotReady 0",
        ),
        (
            json!({"phase": "Succeeded", "containerStatuses": [done, done]}),
            "0/2 Completed 0",
        ),
        (
            json!({"phase": "Pending", "initContainerStatuses": [done, running], "containerStatuses": [waiting("PodInitializing")]}),
            "0/2 Init:1/2 0",
        ),
        (
            json!({"phase": "Pending", "initContainerStatuses": [ended(json!({"exitCode": 3}))]}),
            "0/2 Init:ExitCode:3 0",
        ),
        (
            json!({"phase": "Pending", "initContainerStatuses": [looping]}),
            "0/2 Init:CrashLoopBackOff 7 (2m30s ago)",
        ),
    ];
    let spec = json!({"initContainers": [{"name": "i"}, {"name": "j"}], "containers": [{"name": "c"}, {"name": "d"}]});
    let pod = |name: &str, status: &Value| {
        object("v1", "Pod", name, json!({"spec": spec, "status": status}))
    };
    let mut pods: Vec<Value> = (0..)
        .zip(&cases)
        .map(|(at, (status, _))| pod(&format!("p{at}"), status))
        .collect();
    let mut expected: Vec<String> = (0..)
        .zip(&cases)
        .map(|(at, (_, row))| format!("p{at} {row} 3h20m"))
        .collect();
    let mut leaving = pod(
        "q",
        &json!({"phase": "Running", "containerStatuses": [running, running]}),
    );
    leaving["metadata"]["deletionTimestamp"] = "2024-03-08T13:19:00Z".into();
    pods.push(leaving);
    expected.push("q 2/2 Terminating 0 3h20m".into());
    assert_eq!(
        rows(&with_objects(&pods), "get in pods --no-headers"),
        expected
    );
}

#[test]
fn each_common_kind_has_its_own_cells_and_any_other_its_conditions() {
    let condition = |kind: &str, status: &str| json!({"type": kind, "status": status, "reason": "Why", "message": "so\nit is", "lastTransitionTime": "2024-03-08T13:10:00Z"});
    let config = "config.openshift.io/v1";
    let addresses = json!([{"ip": "10.0.0.1"}, {"ip": "10.0.0.2"}]);
    let cases = [
        (
            "no",
            "v1",
            "Node",
            json!({"metadata": {"labels": {"node-role.kubernetes.io/worker": ""}}, "spec": {"unschedulable": true}, "status": {"conditions": [condition("Ready", "Unknown")], "nodeInfo": {"kubeletVersion": "v1.29.1"}}}),
            "x NotReady,SchedulingDisabled worker 3h20m v1.29.1",
        ),
        (
            "deployments.apps",
            "apps/v1",
            "Deployment",
            json!({"spec": {"replicas": 3}, "status": {"readyReplicas": 1, "updatedReplicas": 2}}),
            "x 1/3 2 0 3h20m",
        ),
        (
            "ds",
            "apps/v1",
            "DaemonSet",
            json!({"status": {"desiredNumberScheduled": 3, "numberReady": 2}}),
            "x 3 0 2 0 0 <none> 3h20m",
        ),
        (
            "Job",
            "batch/v1",
            "Job",
            json!({"spec": {"completions": 1}, "status": {"startTime": "2024-03-08T13:00:00Z", "conditions": [condition("Failed", "True")]}}),
            "x Failed 0/1 20m 3h20m",
        ),
        (
            "svc",
            "v1",
            "Service",
            json!({"spec": {"type": "LoadBalancer", "clusterIP": "10.1.0.1", "ports": [{"port": 80, "nodePort": 30080, "protocol": "TCP"}]}}),
            "x LoadBalancer 10.1.0.1 <pending> 80:30080/TCP 3h20m",
        ),
        (
            "ep",
            "v1",
            "Endpoints",
            json!({"subsets": [{"addresses": addresses, "ports": [{"port": 1}, {"port": 2}]}]}),
            "x 10.0.0.1:1,10.0.0.2:1,10.0.0.1:2 + 1 more... 3h20m",
        ),
        (
            "pvc",
            "v1",
            "PersistentVolumeClaim",
            json!({"spec": {"volumeName": "v", "storageClassName": "fast"}, "status": {"phase": "Bound", "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}}}),
            "x Bound v 1Gi RWO fast <unset> 3h20m",
        ),
        (
            "ev",
            "v1",
            "Event",
            json!({"type": "Warning", "reason": "BackOff", "message": "again", "involvedObject": {"kind": "Pod", "name": "p"}, "lastTimestamp": "2024-03-08T13:19:30Z"}),
            "30s Warning BackOff pod/p again",
        ),
        (
            "csr",
            "certificates.k8s.io/v1",
            "CertificateSigningRequest",
            json!({"spec": {"signerName": "s", "username": "u"}}),
            "x 3h20m s u <none> Pending",
        ),
        (
            "co",
            config,
            "ClusterOperator",
            json!({"status": {"versions": [{"name": "operator", "version": "4.15.0"}], "conditions": [condition("Available", "True"), condition("Progressing", "False"), condition("Degraded", "True")]}}),
            "x 4.15.0 True False True 10m so...",
        ),
        (
            "clusterversion",
            config,
            "ClusterVersion",
            json!({"status": {"history": [{"state": "Partial", "version": "4.16.0"}, {"state": "Completed", "version": "4.15.0"}], "conditions": [condition("Available", "True"), condition("Progressing", "True")]}}),
            "x 4.15.0 True True 10m so it is",
        ),
        (
            "mcp",
            "machineconfiguration.openshift.io/v1",
            "MachineConfigPool",
            json!({"status": {"configuration": {"name": "r"}, "machineCount": 3, "degradedMachineCount": 1, "conditions": [condition("Updated", "False"), condition("Updating", "True"), condition("Degraded", "True")]}}),
            "x r False True True 3 0 0 1 3h20m",
        ),
        (
            "proxies",
            config,
            "Proxy",
            json!({"status": {"conditions": [condition("Seen", "True"), condition("Ready", "False")]}}),
            "x <none> Ready=False(Why),Seen=True 3h20m",
        ),
        // It shares its kind and its name with the first.
        (
            "nodes.config",
            config,
            "Node",
            json!({"status": {"phase": "Set"}}),
            "x Set <none> 3h20m",
        ),
    ];
    let objects = cases
        .each_ref()
        .map(|(_, api_version, kind, rest, _)| object(api_version, kind, "x", rest.clone()));
    let space = with_objects(&objects);
    for (word, .., row) in cases {
        assert_eq!(rows(&space, &format!("get in {word} --no-headers")), [row]);
    }
    assert_refusal(
        &space,
        "get in ev --since 2024-03-08T13:19:31Z",
        0,
        "No resources found",
    );
    assert_eq!(
        lines(&space, "get in all -o name"),
        [
            "service/x",
            "daemonset.apps/x",
            "deployment.apps/x",
            "job.batch/x"
        ]
    );
    assert_eq!(
        lines(&space, "get in svc/x no/x -o name"),
        ["service/x", "node/x"]
    );
}

#[test]
fn selectors_take_sets_and_negations() {
    let space = with_gather();
    let names = |option: &str, selector: &str| {
        let finished = space.run(&["get", GATHER, "pods", "-A", "-o", "name", option, selector]);
        (
            finished.status,
            finished.stdout.replace("pod/", "").replace('\n', " "),
        )
    };
    for (selector, expected) in [
        ("tier==back", "web-db-0 "),
        ("tier in (front, middle),!canary", "web-0 "),
        ("tier notin (front),other!=x", "web-db-0 "),
        ("tier", "web-0 web-db-0 "),
        ("!tier", ""),
    ] {
        assert_eq!(names("-l", selector), (0, expected.into()), "{selector}");
    }
    for broken in ["tier in front", "=x", "a b", "!a=b", "a,"] {
        assert_eq!(names("-l", broken).0, 2, "{broken}");
    }
    assert_eq!(
        names("--field-selector", "spec.nodeName!=m0.lab.example").1,
        "web-db-0 "
    );
    assert_eq!(
        names("--sort-by", "{.metadata.labels.tier}").1,
        "web-db-0 web-0 "
    );
}

#[test]
fn nothing_found_says_what_there_is() {
    let space = with_gather();
    for (words, status, said) in [
        (
            "pods",
            0,
            "No resources found in default namespace. Add -A, or -n with one of: shop (2).",
        ),
        ("pod web-0", 1, "but in shop; add -n or -A"),
        ("pod db -n shop", 1, "These names hold it: web-db-0"),
        ("svc", 0, "It holds these kinds: pods."),
        ("podz", 1, "did you mean `pods`?"),
        ("pods pod/web-0", 2, "KIND/NAME"),
    ] {
        assert_refusal(&space, &format!("get {GATHER} {words}"), status, said);
    }
    assert_eq!(lines(&space, "get gather.tar.gz"), ["pods"]);
}

#[test]
fn printouts_are_shown_as_what_they_are_and_the_newest_form_wins() {
    let space = Workspace::new();
    let table = |row: &str| {
        format!("$ kubectl get pods\nNAME   READY   STATUS             RESTARTS     AGE\n{row}\n")
    };
    let (old, new) = (
        "web    1/1     Running            0            5m",
        "web    0/1     CrashLoopBackOff   4 (9s ago)   8m",
    );
    space
        .write("ticket.txt", table(old) + &table(new))
        .write("logs.txt", MINIKUBE);
    assert_eq!(
        rows(&space, "get ticket.txt pods --show-source"),
        [
            "NAME READY STATUS RESTARTS AGE FROM SOURCE:LINE",
            "web 0/1 CrashLoopBackOff 4 (9s ago) 8m table ticket.txt:6"
        ]
    );
    assert!(
        lines(&space, "get ticket.txt pod web -o yaml")
            .concat()
            .contains("whydown/partial: read from a row")
    );
    assert!(
        rows(&space, "get logs.txt nodes")[1]
            .ends_with("control-plane <unknown> <unknown> describe")
    );
    assert!(
        rows(&space, "get logs.txt containers")[1]
            .starts_with("coredns coredns-6f6b679f8f-x2v9k Running 0")
    );
}

/// The output is read back by whydown's YAML reader, which has tests of its own.
#[test]
fn yaml_gives_back_any_text() {
    let pieces = [
        "a", " ", "\n", ": ", " #", "-", "1", ".", "\"", "'", "\t", "true", "\u{1b}", "é", "{",
        "|", "e", "\\", "~", "*",
    ];
    let mut rng = fastrand::Rng::with_seed(7);
    let mut text = || {
        (0..rng.usize(..5))
            .map(|_| pieces[rng.usize(..pieces.len())])
            .collect::<String>()
    };
    let values: Vec<Value> = (0..1500)
        .map(|_| json!([text(), {text(): [[text()], {}], "k": text()}]))
        .collect();
    let thing = object("example.test/v1", "Thing", "x", json!({"spec": values}));
    let space = with_objects(std::slice::from_ref(&thing));
    for words in ["things", "thing x"] {
        space.write(
            "again.yaml",
            space
                .run(
                    &format!("get in {words} -o yaml")
                        .split(' ')
                        .collect::<Vec<_>>(),
                )
                .stdout,
        );
        let again: Value =
            serde_json::from_str(&lines(&space, "get again.yaml things -o json").concat()).unwrap();
        for (at, value) in thing["spec"].as_array().unwrap().iter().enumerate() {
            assert_eq!(&again["items"][0]["spec"][at], value);
        }
    }
}
