use super::*;
use crate::parse::{Format, Kind, Level};

/// 2023-05-06T07:08:09Z.
const COLLECTED: Stamp = Stamp::Exact(1_683_356_889_000_000);

fn fields(event: &Event) -> String {
    let pairs = event
        .fields
        .iter()
        .map(|&(name, value)| format!("{}={}", event.get(name), event.get(value)));
    pairs.collect::<Vec<_>>().join(" ")
}

#[test]
fn items_of_a_typed_list_get_its_kind_and_their_own_lines() {
    let nodes = scan("list.yaml", NODES);
    assert_eq!(
        nodes.outcomes,
        [Ok(Some(Summary {
            format: Format::Yaml,
            latest: COLLECTED
        }))]
    );
    let [first, second] = &nodes.events[..] else {
        panic!("{nodes:?}")
    };
    assert_eq!(
        (first.kind, first.stamp, first.line),
        (Kind::Resource, Stamp::None, 3)
    );
    assert_eq!(fields(first), "kind=Node namespace= name=cp-a version=71");
    assert!(!first.get(first.message).contains("managedFields"));
    assert_eq!(
        (second.line, second.get(second.raw)),
        (14, "- metadata:\n    name: cp-b")
    );
    assert_eq!(
        second.get(second.message),
        r#"{"apiVersion":"v1","kind":"Node","metadata":{"name":"cp-b"}}"#
    );
    assert_eq!(
        fields(&scan("pod.yaml", POD).events[0]),
        "kind=Pod namespace=shop name=web node=cp-a manifest=true"
    );
}

#[test]
fn one_object_has_one_json_form() {
    let expected = r#"{"apiVersion":"v1","kind":"Node","metadata":{"name":"a"}}"#;
    let files = [
        (
            "a.yaml",
            "metadata: {name: a}\nkind: Node\napiVersion: v1\n",
        ),
        (
            "a.yaml",
            "- apiVersion: v1\n  kind: Node\n  metadata:\n    name: a\n",
        ),
        (
            "a.yaml",
            "kind: NodeList\napiVersion: v1\nitems:\n  # only one\n  - metadata:\n      name: a\n",
        ),
        (
            "a.yaml",
            "kind: NodeList\napiVersion: v1\nitems: [{metadata: {name: a}}]\n",
        ),
        (
            "a.json",
            r#"{"kind":"NodeList","apiVersion":"v1","items":[{"metadata":{"name":"\u0061"}}]}"#,
        ),
        (
            "a.txt",
            "apiVersion:\u{a0}v1\nkind: Node\nmetadata:\n\u{a0} name: a\n",
        ),
        (
            "a.json",
            r#"{"kind":"Node","apiVersion":"v1","metadata":{"name":"a",},}"#,
        ),
        (
            "insights.tar.gz!/config/node/a.json",
            r#"{"metadata":{"name":"a","managedFields":[]}}"#,
        ),
        (
            "bundle/cluster-resources/nodes.json",
            r#"[{"metadata":{"name":"a"}}]"#,
        ),
    ];
    for (path, text) in files {
        assert_eq!(scan(path, text).messages(), [expected], "{text}");
    }
    let shared =
        "apiVersion: v1\nitems:\n- metadata: &m\n    name: a\n- metadata: *m\nkind: NodeList\n";
    assert_eq!(scan("a.yaml", shared).messages(), [expected; 2]);
}

#[test]
fn empty_lists_and_unwanted_kinds_are_read_and_give_nothing() {
    let texts = [
        "apiVersion: v1\nitems: null\nkind: NodeList\n",
        "apiVersion: v1\nitems: []\nkind: List\n",
        r#"{"kind":"NodeList","items":null}"#,
        POD,
        "apiVersion: v1\nitems:\n- never: [parsed\nkind: RouteList\n",
    ];
    for text in texts {
        let scan = scan_for(&|kind| kind == "Node", "a.yaml", text.as_bytes());
        assert!(
            matches!(scan.outcomes[..], [Ok(Some(_))]) && scan.events.is_empty(),
            "{text}"
        );
    }
}

#[test]
fn all_else_is_left_to_be_read_as_lines() {
    let texts = [
        "apiVersion: v1\nkind: MachineConfig\nmetadata:\n  name: a\n...\n      enabled: false\n...\n",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n[...]\n  reason: Evicted\n",
        "apiVersion: v1\nitems:\n- metadata: {name: a}\n- metadata:\n  ...\n    name: b\nkind: PodList\n",
        "apiVersion: v1\nkind: Node\nname: a\nuid: b\n",
        r#"{"kind":"Status","apiVersion":"v1","metadata":{},"message":"etcdserver: leader changed"}"#,
        r#"{"status":"error","errorType":"timeout","error":"query timed out","data":{"resultType":"matrix"}}"#,
        r#"{"status":{"metadata":{"name":"etcd"},"exitCode":1}}"#,
        r#"{"items":[1,2]}"#,
        r#"{"kind":"Pod","metadata":{"name":"a""#,
    ];
    for text in texts {
        assert_eq!(scan("a.yaml", text).outcomes, [Ok(None)], "{text}");
    }
}

#[test]
fn an_event_is_also_a_dated_log() {
    let scan = scan_for(&|_| false, "events.json", EVENTS.as_bytes());
    assert_eq!(
        scan.outcomes,
        [Ok(Some(Summary {
            format: Format::Json,
            latest: COLLECTED
        }))]
    );
    let [log] = &scan.events[..] else {
        panic!("{scan:?}")
    };
    assert_eq!(
        (log.kind, log.level, log.stamp, log.line),
        (Kind::Log, Level::Warning, COLLECTED, 10)
    );
    assert_eq!(
        log.get(log.raw),
        r#"      "message": "Back-off pulling \"web:1\"","#
    );
    assert_eq!(
        [log.message, log.text].map(|span| log.get(span)),
        ["Back-off pulling \"web:1\""; 2]
    );
    assert_eq!(
        (log.get(log.program), log.get(log.host)),
        ("kubernetes-event", "cp-a")
    );
    let expected = "reason=BackOff type=Warning kind=Pod namespace=shop name=web count=4 first-time=2023-05-06T07:00:00Z";
    assert_eq!(fields(log), expected);
}

#[test]
fn reads_the_other_forms_of_event() {
    let newer = "apiVersion: events.k8s.io/v1\nkind: Event\neventTime: \"2023-05-06T07:00:00.000001Z\"\n\
        deprecatedLastTimestamp: null\nnote: Node is\n  not ready\nregarding:\n  kind: Node\n  name: cp-a\n\
        reportingController: kubelet\nreportingInstance: cp-a\nseries:\n  count: 9\n  lastObservedTime: 2023-05-06T07:08:09Z\n";
    let log = &scan("e.yaml", newer).events[1];
    assert_eq!(
        (log.level, log.stamp, log.line, log.get(log.host)),
        (Level::Info, COLLECTED, 5, "cp-a")
    );
    assert_eq!(
        (log.get(log.raw), log.get(log.message)),
        ("note: Node is\n  not ready", "Node is not ready")
    );
    assert_eq!(
        fields(log),
        "kind=Node name=cp-a count=9 first-time=2023-05-06T07:00:00.000001Z series=true"
    );

    let reduced = r#"{"items":[{"namespace":"shop","lastTimestamp":"0001-01-01T00:00:00Z","reason":"Sync","message":"m"}]}"#;
    let log = &scan("events/shop.json", reduced).events[1];
    assert_eq!(
        (log.stamp, fields(log).as_str()),
        (Stamp::None, "reason=Sync namespace=shop count=1")
    );
}

#[test]
fn finds_the_install_config_within_its_config_map() {
    let own = scan("install-config.yaml", INSTALL_CONFIG);
    assert_eq!(own.field("kind"), ["InstallConfig"]);
    let embedded = with_margin("    ", INSTALL_CONFIG);
    let map = format!(
        "apiVersion: v1\ndata:\n  install-config: |\n{embedded}kind: ConfigMap\nmetadata:\n  name: cluster-config-v1\n"
    );
    let copy = scan_for(&|kind| kind == "InstallConfig", "map.yaml", map.as_bytes());
    assert_eq!(copy.messages(), own.messages());
    let event = &copy.events[0];
    assert_eq!(
        (
            event.line,
            locate(event.get(event.raw), "/controlPlane/replicas")
        ),
        (4, 5)
    );
}

#[test]
fn reads_query_replies() {
    let matrix = scan("up.json", MATRIX);
    let latest = Stamp::Exact(1_700_000_015_500_000);
    assert_eq!(
        matrix.outcomes,
        [Ok(Some(Summary {
            format: Format::PrometheusQuery,
            latest
        }))]
    );
    let samples: Vec<_> = matrix
        .events
        .iter()
        .map(|event| (event.kind, event.line, event.value))
        .collect();
    assert_eq!(
        samples,
        [(Kind::Sample, 2, 1.0), (Kind::Sample, 3, f64::INFINITY)]
    );
    assert_eq!(
        (matrix.messages(), fields(&matrix.events[1])),
        (vec!["up"; 2], "job=etcd".into())
    );

    let series = r#"{"metric":{},"value":[5,"2"]}"#;
    let replies = [
        format!(r#"{{"status":"success","data":{{"resultType":"vector","result":[{series}]}}}}"#),
        r#"{"resultType":"scalar","result":[5,"2"]}"#.into(),
        format!("[{series}]"),
        series.into(),
    ];
    for reply in replies {
        let [event] = &scan("q.json", &reply).events[..] else {
            panic!("{reply}")
        };
        assert_eq!(
            (event.get(event.message), event.stamp, event.value),
            ("", Stamp::Exact(5_000_000), 2.0)
        );
    }
    let long_line = scan("q.json", &format!("[{}]", [series; 50].join(",")));
    assert_eq!(
        long_line.events[25].get(long_line.events[25].raw),
        r#"[5,"2"]"#
    );
}

#[test]
fn a_file_cut_short_gives_its_whole_items_and_an_error() {
    let yaml = scan("nodes.yaml", NODES.split_once("-b\n").unwrap().0);
    assert_eq!(yaml.field("name"), ["cp-a"]);
    assert!(
        yaml.error().contains("cut short at line 15"),
        "{}",
        yaml.error()
    );

    let cut = EVENTS.split_once("\"kind\": \"Pod\",\n").unwrap().0;
    let json = scan("all.json", cut);
    assert_eq!(json.events.len(), 2);
    assert!(
        json.error().contains("cut short at line 17"),
        "{}",
        json.error()
    );
    assert_eq!(scan("ticket.txt", cut).outcomes, [Ok(None)]);
}

#[test]
fn a_broken_item_far_into_a_list_is_named() {
    let good = format!("- metadata:\n    name: {}\n", "a".repeat(1000)).repeat(300);
    let scan = scan(
        "a.yaml",
        &format!("apiVersion: v1\nitems:\n{good}- a: b: c\n{good}kind: PodList\n"),
    );
    assert_eq!(scan.events.len(), 600);
    assert!(
        scan.error().contains("broken at line 603"),
        "{}",
        scan.error()
    );
}

#[test]
fn limits_are_errors_that_name_their_cause() {
    let doubling: String = (1..40)
        .map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .collect();
    assert!(
        scan("a.yaml", &format!("{POD}k0: &a0 x\n{doubling}"))
            .error()
            .contains("--max-yaml-aliases")
    );
    let nested = format!("{}{}", "[".repeat(50_000), "]".repeat(50_000));
    let texts = [
        format!("{POD}deep: {nested}\n"),
        format!("{POD}deep:\n{}x\n", "- ".repeat(50_000)),
        format!(r#"{{"kind":"Pod","spec":{nested}}}"#),
    ];
    for text in texts {
        assert!(
            scan("a.yaml", &text)
                .error()
                .contains("more than 128 levels")
        );
    }
}

#[test]
fn locates_fields() {
    let raw = |text: &str| {
        let event = &scan("a.txt", text).events[0];
        event.get(event.raw).to_owned()
    };
    let cases = [
        (raw(NODES), "/status/conditions/0/type", 10),
        (raw(NODES), "/status/conditions/0", 7),
        (raw(NODES), "/status/conditions/5/type", 6),
        (raw(NODES), "/kind", 0),
        (raw(NODES), "", 0),
        (raw(POD), "/metadata/annotations/a~1b~0c", 6),
        (raw(&with_margin("> ", POD)), "/spec/nodeName", 11),
        (raw(POD).replace("web", "<redacted>"), "/spec/nodeName", 11),
        (raw(EVENTS), "/source/host", 9),
        (raw(&with_margin("> ", EVENTS)), "/reason", 8),
        ("a: b: c\nd: e".into(), "/d", 0),
    ];
    for (raw, pointer, line) in cases {
        assert_eq!(locate(&raw, pointer), line, "{pointer} in {raw}");
    }
}
