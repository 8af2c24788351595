//! Exports of log stores give the findings of the logs that they hold.

use std::io::Read;

use serde_json::{Value, json};
use whydown::report::{ProblemKind, Report};

use super::{FAULT, faults};
use crate::common::{self, Workspace};

const RECORDING: &str = "host/tests/corpus/recorded-slow-fsync-severe/input";
const NODES: [&str; 3] = ["master-0", "master-1", "master-2"];

/// A line of the recording.
struct Line {
    time: jiff::Timestamp,
    node: &'static str,
    text: String,
}

impl Line {
    fn pod(&self) -> String {
        format!("etcd-{}", self.node)
    }

    fn nanoseconds(&self) -> String {
        self.time.as_nanosecond().to_string()
    }
}

/// The lines of all members, interleaved and newest first.
fn recording() -> Vec<Line> {
    let mut lines = Vec::new();
    for node in NODES {
        let file =
            std::fs::File::open(common::repository(RECORDING).join(format!("{node}.log.gz")))
                .unwrap();
        let mut log = String::new();
        flate2::read::GzDecoder::new(file)
            .read_to_string(&mut log)
            .unwrap();
        for text in log.lines() {
            let record: Value = serde_json::from_str(text).unwrap();
            let time = record["ts"].as_str().unwrap().parse().unwrap();
            lines.push(Line {
                time,
                node,
                text: text.into(),
            });
        }
    }
    lines.sort_by_key(|line| line.time);
    lines.reverse();
    lines
}

fn loki(lines: &[Line]) -> String {
    let stream = |node| {
        let own = lines.iter().filter(|line| line.node == node);
        let values: Vec<_> = own
            .map(|line| json!([line.nanoseconds(), line.text]))
            .collect();
        json!({"stream": {"container": "etcd", "node_name": node}, "values": values})
    };
    json!({"data": {"resultType": "streams", "result": NODES.map(stream)}}).to_string()
}

fn elasticsearch(lines: &[Line]) -> String {
    let hit = |line: &Line| {
        let kubernetes = json!({
            "node": {"name": line.node}, "pod": {"name": line.pod()}, "container": {"name": "etcd"}
        });
        json!({"_source": {"@timestamp": line.time, "message": line.text, "kubernetes": kubernetes}})
    };
    format!(
        "{:#}",
        json!({"hits": {"hits": lines.iter().map(hit).collect::<Vec<_>>()}})
    )
}

fn cloudwatch_csv(lines: &[Line]) -> String {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["timestamp", "message"]).unwrap();
    for line in lines {
        let kubernetes =
            json!({"host": line.node, "pod_name": line.pod(), "container_name": "etcd"});
        let collected = json!({"log": line.text, "kubernetes": kubernetes});
        table
            .write_record([
                line.time.as_millisecond().to_string(),
                collected.to_string(),
            ])
            .unwrap();
    }
    String::from_utf8(table.into_inner().unwrap()).unwrap()
}

/// Google Cloud takes a JSON line apart, and moves its level and time to the envelope.
fn google_cloud(lines: &[Line]) -> String {
    let entry = |line: &Line| {
        let mut payload: serde_json::Map<_, _> = serde_json::from_str(&line.text).unwrap();
        let (level, time) = (payload.remove("level"), payload.remove("ts"));
        let labels = json!({"pod_name": line.pod(), "container_name": "etcd"});
        json!({"jsonPayload": payload, "resource": {"labels": labels}, "severity": level, "timestamp": time})
    };
    format!("{:#}", Value::from_iter(lines.iter().map(entry)))
}

fn otlp(lines: &[Line]) -> String {
    let batch = |line: &Line| {
        let attributes = json!([{"key": "host.name", "value": {"stringValue": line.node}}]);
        let records =
            json!([{"timeUnixNano": line.nanoseconds(), "body": {"stringValue": line.text}}]);
        let logs = json!([{"resource": {"attributes": attributes}, "scopeLogs": [{"logRecords": records}]}]);
        format!("{}\n", json!({"resourceLogs": logs}))
    };
    lines.iter().rev().map(batch).collect()
}

fn logcli(lines: &[Line]) -> String {
    let row = |line: &Line| {
        format!(
            "{:.0} {{pod=\"{}\"}} {}\n",
            line.time,
            line.pod(),
            line.text
        )
    };
    lines.iter().map(row).collect()
}

fn stern(lines: &[Line]) -> String {
    let row = |line: &Line| format!("kube-system {} etcd {}\n", line.pod(), line.text);
    lines.iter().rev().map(row).collect()
}

/// What the findings say, apart from where their evidence stands.
fn outline(report: &Report) -> Vec<String> {
    let findings = report.findings.iter().map(|finding| {
        let judgement = (finding.confidence, finding.state, finding.count);
        format!(
            "{} {judgement:?} {:?} {:?}",
            finding.title, finding.first_seen, finding.last_seen
        )
    });
    findings
        .chain([format!("{:?}", report.root_causes)])
        .collect()
}

/// The log events of a file, as `whydown events` writes them.
fn events(export: &str) -> Vec<Value> {
    let space = Workspace::new();
    let written = space
        .write("export", export)
        .run(&["events", "export"])
        .stdout;
    let lines = written
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line["type"] == "log").collect()
}

#[test]
fn a_recording_gives_its_findings_in_every_export() {
    type Export = fn(&[Line]) -> String;
    let exports: [(&str, Export); 7] = [
        ("loki", loki),
        ("elasticsearch", elasticsearch),
        ("cloudwatch", cloudwatch_csv),
        ("google-cloud", google_cloud),
        ("otlp", otlp),
        ("logcli", logcli),
        ("stern", stern),
    ];
    let (space, lines) = (Workspace::new(), recording());
    let raw = space.analyze(&[common::repository(RECORDING).to_str().unwrap()]);
    assert!(common::alarms(&raw).contains(&"etcd-health/slow-disk"));
    for (name, export) in exports {
        let text = export(&lines);
        let report = space.write(name, &text).analyze(&[name]);
        assert!(report.complete, "{name}");
        assert_eq!(outline(&report), outline(&raw), "{name}");
        for quote in report.findings.iter().flat_map(|finding| &finding.evidence) {
            let cited = text.lines().nth(quote.line as usize - 1).unwrap();
            let message = quote.text.split("\"msg\":\"").nth(1).unwrap_or(&quote.text);
            let is_moved_out = name == "google-cloud" && cited.contains("\"jsonPayload\"");
            assert!(
                is_moved_out || cited.contains(message.split('"').next().unwrap()),
                "{name}: {quote:?}"
            );
        }
        let written = space.run(&["events", name]).stdout;
        assert_eq!(
            space.write("events", written).analyze(&["events"]).findings,
            report.findings,
            "{name}"
        );
    }
}

#[test]
fn a_reply_in_one_line_may_be_far_longer_than_a_line() {
    let values = vec![json!(["1741082530000000000", FAULT]); 20_000];
    let reply =
        json!({"data": {"resultType": "streams", "result": [{"stream": {}, "values": values}]}})
            .to_string();
    let space = Workspace::new();
    let limits = ["--max-line", "4096", "--max-document", "4096", "reply"];
    let whole = space.write("reply", &reply).analyze(&limits);
    assert_eq!((faults(&whole), whole.complete), (20_000, true));

    let cut = space
        .write("reply", &reply[..reply.len() - 60])
        .analyze(&limits);
    assert_eq!(
        (faults(&cut), cut.problems[0].kind),
        (19_999, ProblemKind::Damaged)
    );
}

#[test]
fn a_record_that_is_too_long_is_refused_and_the_others_are_read() {
    let record = |text: &str| {
        format!(
            "{}\n",
            json!({"log": text, "kubernetes": {"pod_name": "a"}})
        )
    };
    let export = [record(FAULT), record(&"x".repeat(2 << 20)), record(FAULT)].concat();
    let report =
        Workspace::new()
            .write("export", export)
            .analyze(&["--max-line", "4096", "export"]);
    assert_eq!(faults(&report), 2);
    let [problem] = &report.problems[..] else {
        panic!("{:?}", report.problems)
    };
    assert!(problem.message.starts_with("line 2,"), "{problem:?}");
}

#[test]
fn a_stack_trace_is_one_record_although_reversed_and_interleaved() {
    let trace = [
        "panic: boom",
        "",
        "goroutine 1 [running]:",
        "main.main()",
        "\t/src/main.go:9 +0x1d",
    ];
    let record = |pod: &str, micros: usize, text: &str| {
        let time = format!("2025-03-04T10:02:10.{micros:06}Z");
        format!(
            "{}\n",
            json!({"labels": {"pod": pod}, "line": text, "timestamp": time})
        )
    };
    let both =
        |(at, text): (usize, &&str)| record("a", at + 1, text) + &record("b", at + 1, "working");
    let export: String = trace.iter().enumerate().rev().map(both).collect();
    let events = events(&export);
    let panic = events
        .iter()
        .find(|event| event["level"] == "fatal")
        .unwrap();
    assert_eq!(
        (&panic["message"], &panic["line"]),
        (&json!(trace.join("\n")), &json!(9))
    );
    assert_eq!(events.len(), 1 + trace.len());
}

#[test]
fn a_quote_from_deep_in_a_message_cites_the_line_of_its_record() {
    let message = format!("E0304 10:02:10.000001 1 a.go:1] \"failed\" err=<\n\tfirst\n\t{FAULT} >");
    let export = format!(
        "\n{}\n",
        json!({"log": message, "kubernetes": {"pod_name": "a"}})
    );
    let report = Workspace::new()
        .write("export", export)
        .analyze(&["export"]);
    let quote = &report.findings[0].evidence[0];
    assert_eq!((quote.line, quote.text.as_str()), (2, FAULT.trim()));
}

#[test]
fn the_store_supplies_year_and_zone_unless_it_read_the_file_late() {
    let times = |stored: [&str; 3]| -> Vec<Value> {
        let lines = [
            "Dec 31 23:59:50 m0 a[1]: x",
            "Jan 01 00:05:50 m0 a[1]: y",
            "no time",
        ];
        let record = |(time, line)| {
            format!(
                "{}\n",
                json!({"@timestamp": time, "message": line, "ident": "a"})
            )
        };
        let export: String = stored.into_iter().zip(lines).map(record).collect();
        events(&export)
            .iter()
            .map(|event| event["time"].clone())
            .collect()
    };
    let prompt = [
        "2024-12-31T21:59:50.25Z",
        "2024-12-31T22:05:53Z",
        "2024-12-31T22:07:00Z",
    ];
    assert_eq!(
        times(prompt),
        [prompt[0], "2024-12-31T22:05:50Z", prompt[2]]
    );
    assert_eq!(
        times(["2025-01-20T08:00:00Z"; 3]),
        [
            "2024-12-31T23:59:50Z",
            "2025-01-01T00:05:50Z",
            "2025-01-01T00:05:50Z"
        ]
    );
}

#[test]
fn a_host_that_only_relays_lines_is_not_their_node() {
    let node = |line: &str| {
        let export = json!({"result": {"_raw": line, "host": "relay"}});
        let written = Workspace::new()
            .write("export", export.to_string())
            .run(&["events", "export"])
            .stdout;
        let stream: Value = serde_json::from_str(written.lines().nth(1).unwrap()).unwrap();
        stream["node"].clone()
    };
    assert_eq!(node("Mar 04 10:02:10 relay.example.test a[1]: x"), "relay");
    assert_eq!(node("Mar 04 10:02:10 m0 a[1]: x"), Value::Null);
}

#[test]
fn secrets_stay_masked_whatever_the_envelope_does_to_their_quotes() {
    const SECRET: &str = "hunter2hunter2";
    let text = format!("level=error msg=\"{}\" password=\"{SECRET}\"", FAULT.trim());
    let line = [Line {
        time: jiff::Timestamp::constant(1_741_082_530, 0),
        node: NODES[0],
        text,
    }];
    let taken_apart =
        json!({"message": FAULT, "password": SECRET, "kubernetes": {"pod_name": "a"}});
    let at = line[0].text.find(SECRET).unwrap();
    let padded = format!(
        "{}{}",
        "level=error a=".to_owned() + &"b".repeat(160 - at - 19) + " ",
        line[0].text
    );
    let wrapped = format!(
        "{}\n{}\n{}\n",
        &padded[..80],
        &padded[80..160],
        &padded[160..]
    );
    let space = Workspace::new();
    for export in [
        loki(&line),
        cloudwatch_csv(&line),
        otlp(&line),
        taken_apart.to_string(),
        wrapped,
    ] {
        space.write("export", &export);
        for command in [
            &["analyze", "--format", "json", "export"][..],
            &["events", "export"],
        ] {
            let printed = space.run(command).stdout;
            assert!(
                printed.contains("leader changed") && !printed.contains(&SECRET[6..]),
                "{printed}"
            );
        }
    }
}

#[test]
fn an_indented_json_log_gives_the_findings_of_the_log() {
    let (space, example) = (
        Workspace::new(),
        common::repository("examples/evidence/single-node-etcd"),
    );
    let log = std::fs::read_to_string(example.join("etcd.log")).unwrap();
    let indent = |line| format!("{:#}\n", serde_json::from_str::<Value>(line).unwrap());
    let config = example.join("install-config.yaml");
    let analyze = |log: String| {
        outline(
            &space
                .write("etcd.log", log)
                .analyze(&["etcd.log", config.to_str().unwrap()]),
        )
    };
    assert_eq!(analyze(log.lines().map(indent).collect()), analyze(log));
}

#[test]
fn documents_and_metrics_are_read_behind_colours_and_the_times_of_a_ci_job() {
    let bucket = |(bound, count)| {
        format!("etcd_disk_wal_fsync_duration_seconds_bucket{{le=\"{bound}\"}} {count}\n")
    };
    let scrape: String = [
        ("0.008", 10),
        ("0.064", 10),
        ("0.128", 1000),
        ("+Inf", 1000),
    ]
    .map(bucket)
    .concat();
    let node = json!({
        "apiVersion": "v1", "kind": "Node", "metadata": {"name": "w1"},
        "status": {"conditions": [{"type": "Ready", "status": "Unknown", "reason": "NodeStatusUnknown"}]}
    });
    let yaml = "apiVersion: v1\nkind: Node\nmetadata:\n  name: w1\nstatus:\n  conditions:\n  - type: Ready\n    \
                status: Unknown\n    reason: NodeStatusUnknown\n";
    let wrappers = [
        ("\x1b[1;39m", "\x1b[0m"),
        ("2025-03-04T08:15:02.1234567Z ", ""),
        ("[2025-03-04T08:15:02.123Z] ", "\r"),
        (
            "e2e\tRun tests\t2025-03-04T08:15:02.1234567Z \x1b[36m",
            "\x1b[0m",
        ),
    ];
    let space = Workspace::new();
    let cited = |text: &str| -> Vec<(String, u64)> {
        let report = space.write("job.log", text).analyze(&["job.log"]);
        let findings = report.findings.into_iter();
        findings
            .map(|finding| (finding.title, finding.evidence[0].line))
            .collect()
    };
    for evidence in [scrape, format!("{node:#}\n"), yaml.into()] {
        let plain = format!("$ ./gather.sh\n{evidence}Done.\n");
        let expected = cited(&plain);
        assert_eq!(expected.len(), 1, "{plain}");
        for (before, after) in wrappers {
            let wrapped: String = plain
                .lines()
                .map(|line| format!("{before}{line}{after}\n"))
                .collect();
            assert_eq!(cited(&wrapped), expected, "{wrapped}");
        }
    }
}
