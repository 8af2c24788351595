//! In `others.txt` and `tables.txt`, each printout is followed by `--- KIND` and by pointers with their values.

mod properties;

use serde_json::{Value, json};

use super::*;
use crate::parse::{field, line as log_line};

const POD: &str = include_str!("samples/pod.txt");
const NODE: &str = include_str!("samples/node.txt");
const UNIT: &str = include_str!("samples/unit.txt");
const DESCRIPTIONS: &str = include_str!("samples/others.txt");
const TABLES: &str = include_str!("samples/tables.txt");

/// Reads a file as a scan does: only from a trigger on.
fn read(text: &[u8]) -> Vec<Event> {
    let (mut printouts, mut objects) = (Printouts::default(), Vec::new());
    let emit = &mut |object: &Event| objects.push(object.clone());
    let (mut at, mut event) = (0, Event::default());
    while at < text.len() {
        let length = log_line::record(&text[at..], &mut event).len.max(1);
        event.line = 1 + memchr::memchr_iter(b'\n', &text[..at]).count() as u64;
        if printouts.is_open()
            || TRIGGERS
                .iter()
                .any(|trigger| event.buffer.contains(trigger))
        {
            let record = Record {
                event: &event,
                is_dated: event.stamp != Stamp::None,
                is_inner: false,
                is_logged: !event.get(event.program).is_empty(),
            };
            printouts.read(record, &text[..at], emit);
        }
        at += length;
    }
    printouts.close(emit);
    objects
}

fn body(event: &Event) -> Value {
    serde_json::from_str(event.get(event.message)).unwrap()
}

fn bodies(text: &str) -> Vec<Value> {
    read(text.as_bytes()).iter().map(body).collect()
}

struct Case {
    text: &'static str,
    kind: &'static str,
    fields: &'static str,
}

impl Case {
    fn all(samples: &'static str) -> impl Iterator<Item = Self> {
        samples.split("\n===\n").map(|case| {
            let (text, rest) = case.split_once("\n--- ").unwrap();
            let (kind, fields) = rest.split_once('\n').unwrap();
            Self { text, kind, fields }
        })
    }

    fn check(&self, text: &str) {
        let objects = bodies(text);
        assert!(
            matches!(&objects[..], [one] if one["kind"] == self.kind),
            "{text}\n{objects:#?}"
        );
        check_fields(&objects[0], self.fields, text);
    }
}

fn check_fields(object: &Value, fields: &str, text: &str) {
    for (pointer, expected) in fields
        .lines()
        .filter_map(|line| line.trim().split_once(' '))
    {
        let expected: Value = serde_json::from_str(expected).unwrap();
        assert_eq!(
            object.pointer(pointer),
            Some(&expected),
            "{pointer} in {object} of\n{text}"
        );
    }
}

/// With each run of padding replaced.
fn repadded(text: &str, padding: &str) -> String {
    let row = |row: &str| {
        let cells = row
            .split("  ")
            .map(str::trim)
            .filter(|cell| !cell.is_empty());
        cells.collect::<Vec<_>>().join(padding) + "\n"
    };
    text.lines().map(row).collect()
}

fn prefixed(text: &str, prefix: &str) -> String {
    text.lines()
        .map(|line| format!("{prefix}{line}\n"))
        .collect()
}

#[test]
fn a_described_pod_has_the_shape_of_the_api() {
    let fields = r#"
        /metadata/annotations {"example.test/networks":"[{\"name\": \"main\"}]","example.test/owner":"payments"}
        /metadata/labels {"app":"till","pod-template-hash":"6d4b7c9f8"}
        /spec/nodeName "wk-2"
        /spec/serviceAccountName "till"
        /spec/nodeSelector {"disk":"ssd"}
        /spec/tolerations [{"effect":"NoSchedule","key":"dedicated","operator":"Equal","tolerationSeconds":null,"value":"shop"},{"effect":"NoExecute","key":"node.kubernetes.io/not-ready","operator":"Exists","tolerationSeconds":300,"value":""}]
        /spec/topologySpreadConstraints [{"labelSelector":{"matchLabels":{"app":"till"}},"maxSkew":1,"topologyKey":"zone","whenUnsatisfiable":"DoNotSchedule"}]
        /spec/volumes/0 {"name":"store","persistentVolumeClaim":{"claimName":"till-data","readOnly":false}}
        /spec/volumes/1/projected/sources/1 {"configMap":{"name":"kube-root-ca.crt","optional":null}}
        /spec/initContainers/0/ports []
        /spec/containers/0/command ["/till","--verbose"]
        /spec/containers/0/ports [{"containerPort":8080,"hostPort":0,"name":"http","protocol":"TCP"},{"containerPort":53,"hostPort":5353,"protocol":"UDP"}]
        /spec/containers/0/resources {"limits":{"memory":"300Mi"},"requests":{}}
        /spec/containers/0/livenessProbe {"failureThreshold":3,"httpGet":{"path":"/live?deep=1","port":"http","scheme":"HTTPS"},"initialDelaySeconds":5,"periodSeconds":10,"successThreshold":1,"timeoutSeconds":1}
        /spec/containers/0/readinessProbe/grpc {"port":9000,"service":""}
        /spec/containers/0/readinessProbe/failureThreshold 2
        /spec/containers/0/startupProbe null
        /spec/containers/0/env [{"name":"LEDGER","value":"ledger:5432"},{"name":"POD","valueFrom":{"fieldRef":{"fieldPath":"metadata.name"}}},{"name":"DB_LOGIN","valueFrom":{"secretKeyRef":{"key":"login","name":"ledger","optional":true}}}]
        /spec/containers/0/envFrom [{"configMapRef":{"name":"till-config","optional":false}}]
        /spec/containers/0/volumeMounts [{"mountPath":"/data","name":"store","readOnly":true,"subPath":"till"}]
        /status/startTime "2024-06-11T09:00:00Z"
        /status/conditions/0 {"status":"False","type":"Ready"}
        /status/initContainerStatuses/0/state {"terminated":{"exitCode":0,"reason":"Completed"}}
        /status/containerStatuses/0/restartCount 12
        /status/containerStatuses/0/state {"waiting":{"reason":"CrashLoopBackOff"}}
        /status/containerStatuses/0/lastState/terminated/exitCode 2"#;
    let objects = bodies(POD);
    assert_eq!(objects.len(), 3);
    check_fields(&objects[0], fields, POD);
    let last = &objects[0]["status"]["containerStatuses"][0]["lastState"]["terminated"];
    assert!(
        last["message"]
            .as_str()
            .unwrap()
            .ends_with("the ledger\nError: no ledger")
    );
    assert_eq!(objects[0].pointer("/spec/affinity"), None);
}

#[test]
fn the_events_below_a_description_are_about_it_and_keep_their_age() {
    let events = read(POD.as_bytes());
    let expected = json!({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"namespace": "market"},
        "involvedObject": {
            "fieldPath": "spec.containers{api}", "kind": "Pod", "name": "till-6d4b7c9f8-q2x7m", "namespace": "market",
        },
        "count": 90,
        "message": "Back-off restarting failed container",
        "printed": {"firstSeen": "39m", "lastSeen": "20s"},
        "reason": "BackOff",
        "source": {"component": "kubelet"},
        "type": "Warning",
    });
    assert_eq!(body(&events[2]), expected);
    assert_eq!(events[2].line as usize, POD.lines().count());
    assert_eq!(events[2].field(field::FIRST_AGE), Some("2340"));
}

#[test]
fn a_described_node_has_the_shape_of_the_api() {
    let fields = r#"
        /spec/taints [{"effect":"NoSchedule","key":"dedicated","value":"shop"},{"effect":"NoExecute","key":"node.kubernetes.io/unreachable","value":""}]
        /status/conditions [{"lastHeartbeatTime":"2024-06-11T09:40:02Z","lastTransitionTime":"2024-06-11T09:40:44Z","message":"Kubelet stopped posting node status.","reason":"NodeStatusUnknown","status":"Unknown","type":"Ready"}]
        /status/addresses/0 {"address":"10.20.0.22","type":"InternalIP"}
        /status/allocatable {"cpu":"3900m"}
        /status/nodeInfo {"kubeProxyVersion":"v1.29.3","osImage":"Debian 12"}
        /printed/allocated {"limits":{"cpu":"0"},"requests":{"cpu":"100m"}}
        /printed/pods/0/requests {"cpu":"100m","memory":"64Mi"}"#;
    for text in [NODE.into(), repadded(NODE, " ")] {
        check_fields(&bodies(&text)[0], fields, &text);
    }
}

#[test]
fn each_kind_is_read_from_its_description() {
    Case::all(DESCRIPTIONS).for_each(|case| case.check(case.text));
}

#[test]
fn each_kind_is_read_from_its_table_however_that_is_padded() {
    for case in Case::all(TABLES) {
        case.check(case.text);
        for padding in [" ", "\t", " | ", "   "] {
            case.check(&repadded(case.text, padding));
        }
    }
}

#[test]
fn a_unit_tells_its_state_and_how_it_ended() {
    let expected = json!({
        "kind": "SystemdUnit",
        "metadata": {"name": "kubelet.service"},
        "printed": {"age": "1h4m", "since": "Tue 2024-06-11 09:40:02 UTC"},
        "spec": {"description": "The node agent", "enablement": "enabled", "path": "/usr/lib/systemd/system/kubelet.service"},
        "status": {"active": "activating", "exitCode": 1, "load": "loaded", "result": "exit-code", "sub": "auto-restart"},
    });
    assert_eq!(
        bodies(&format!("$ systemctl status kubelet\n{UNIT}")),
        [expected]
    );
}

#[test]
fn what_wraps_a_log_may_wrap_a_printout() {
    let table = Case::all(TABLES).next().unwrap().text;
    for clean in [NODE, UNIT, table] {
        for prefix in [
            "    ",
            "> ",
            "2024-06-11T09:41:00.123Z ",
            "2024-06-11T09:41:00.123456789Z stdout F ",
        ] {
            let text = prefixed(clean, prefix).replace('\n', "\r\n");
            assert_eq!(bodies(&text), bodies(clean), "{text}");
        }
    }
}

#[test]
fn each_field_is_cited_at_its_own_line() {
    for (text, pointer, shown) in [
        (
            POD,
            "/status/containerStatuses/0/lastState/terminated/exitCode",
            "Exit Code:    2",
        ),
        (
            POD,
            "/spec/containers/0/livenessProbe/httpGet/port",
            "Liveness:",
        ),
        (POD, "/spec/tolerations/1/key", "not-ready"),
        (POD, "/spec/volumes/0/absent", "store:"),
        (NODE, "/status/addresses/0/address", "InternalIP"),
        (UNIT, "/status/active", "Active:"),
    ] {
        let text = prefixed(&format!("Here it is:\n{text}"), "> ");
        let event = &read(text.as_bytes())[0];
        let offset = locate(event.get(event.raw), event.field("kind").unwrap(), pointer);
        let line = text.lines().nth(event.line as usize - 1 + offset).unwrap();
        assert!(line.contains(shown), "{pointer}: {line}");
    }
}

#[test]
fn pieces_of_descriptions_give_what_they_show() {
    let waiting = "      Reason:       CrashLoopBackOff\n    Last State:     Terminated\n      Exit Code:    2\n";
    let state = json!({"lastState": {"terminated": {"exitCode": 2}}, "state": {"waiting": {"reason": "CrashLoopBackOff"}}});
    assert_eq!(
        bodies(waiting)[0]["status"]["containerStatuses"],
        json!([state])
    );
    let condition = "Name:  wk-2\n  Ready   False   Tue, 11 Jun   Tue, 11 Jun   KubeletNotReady   runtime is down\n";
    check_fields(
        &bodies(condition)[0],
        "/kind \"Node\"\n/status/conditions/0/message \"runtime is down\"",
        condition,
    );
    let loose = "    Message:  no pods\n    Status:   True\n    Type:     Degraded\n";
    check_fields(
        &bodies(loose)[0],
        "/kind \"Unknown\"\n/status/conditions/0/message \"no pods\"",
        loose,
    );
    let flat = repadded(POD, " ");
    let fields =
        "/status/containerStatuses/0/restartCount 12\n/status/containerStatuses/0/name \"api\"";
    check_fields(&bodies(&flat)[0], fields, &flat);
}

#[test]
fn one_command_names_the_namespace_of_all_its_tables_and_no_others() {
    let text = "$ kubectl get all --namespace=market\n\
        NAME         READY   STATUS    RESTARTS   AGE\npod/till-0   1/1     Running   0          4d\n\n\
        NAME                      READY   AGE\nstatefulset.apps/till     1/1     4d\n\
        $ kubectl get pods\n\
        NAME      READY   STATUS    RESTARTS   AGE\nother-0   1/1     Running   0          4d\n";
    let objects = read(text.as_bytes());
    let names = objects.iter().map(|it| {
        ["kind", "namespace", "name"]
            .map(|key| it.field(key).unwrap())
            .join(" ")
    });
    assert_eq!(
        names.collect::<Vec<_>>(),
        [
            "Pod market till-0",
            "StatefulSet market till",
            "Pod  other-0"
        ]
    );
}

#[test]
fn rows_without_a_header_are_known_by_their_shape() {
    for (text, fields) in [
        (
            "market till-0 0/2 Init:CrashLoopBackOff 7 (1m ago) 12m 10.42.0.9 wk-2",
            "/spec/nodeName \"wk-2\"",
        ),
        (
            "| wk-2 | NotReady | worker | 4d | v1.27.3 |",
            "/status/conditions/0/status \"False\"",
        ),
        (
            "wk-2\tReady\tworker\t4d\tv1.27.3\t10.20.0.22\t<none>",
            "/status/addresses/0/address \"10.20.0.22\"",
        ),
        (
            "dns 4.14.8 True False True 5m no pods",
            "/status/conditions/2/message \"no pods\"",
        ),
        (
            "infra rendered-infra-7c41d9 False True True 3 2 2 1 9d",
            "/kind \"MachineConfigPool\"",
        ),
        (
            "7be1  40c2  \"/api\"  2 minutes ago   Exited (1) 2 minutes ago  k8s_api_till-0_market_5d1c_9",
            "/status/exitCode 1",
        ),
        (
            "  1h  10s  5  kubelet, wk-2  spec.containers{api}  Warning  BackOff  Back-off",
            "/printed/lastSeen \"10s\"",
        ),
    ] {
        let objects = bodies(text);
        assert_eq!(objects.len(), 1, "{text}");
        check_fields(&objects[0], fields, text);
    }
}

#[test]
fn other_text_gives_no_objects() {
    for text in [
        "NAME    MAJ:MIN RM  SIZE RO TYPE MOUNTPOINTS\nsda       8:0    0   40G  0 disk\n",
        "$ kubectl top pods\nNAME     CPU(cores)   MEMORY(bytes)\ntill-0   3m           40Mi\n",
        "NAME     READY   STATUS    RESTARTS   AGE\nAny idea what is wrong?\nit worked for 3 days\n",
        "Name: Ada\nTeam: payments\nPlease have a look.\n",
        "the pod goes into CrashLoopBackOff and the node is NotReady  sometimes\n",
        "Jun 11 09:41:07 cp-1 operator[9]:     Reason:   CrashLoopBackOff\n",
    ] {
        assert_eq!(bodies(text), [Value::Null; 0], "{text}");
    }
}

#[test]
fn each_of_many_rows_on_one_line_is_quoted_alone() {
    let row = |number| format!("web-{number} 0/1 CrashLoopBackOff 4 9m");
    let rows = Vec::from_iter((0..200).map(row));
    let events = read(rows.join(" ").as_bytes());
    assert_eq!(Vec::from_iter(events.iter().map(|it| it.get(it.raw))), rows);
}

#[test]
fn a_unit_of_any_type_is_read_and_keeps_only_the_top_of_its_tree() {
    let status =
        "* data.automount - Data\n   Loaded: loaded (/etc/fstab)\n   Active: failed\n".to_owned();
    let events = read((status + &"   |-1 sleep\n".repeat(500)).as_bytes());
    assert_eq!(events[0].field("name"), Some("data.automount"));
    assert_eq!(
        events[0].get(events[0].raw).lines().count(),
        units::MOST_LINES
    );
}
