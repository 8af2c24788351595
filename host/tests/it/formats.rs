//! The report formats on real analyses, through the real binary.

use crate::common::{Workspace, repository};
use serde_json::{Value, json};

const OUTPUTS: [&str; 6] = [
    "out.txt",
    "out.json",
    "out.jsonl",
    "out.md",
    "out.html",
    "out.xml",
];

/// Runs the command once, writing every format. Gives the exit status.
fn write_all(workspace: &Workspace, command: &[&str]) -> i32 {
    let outputs = OUTPUTS.iter().flat_map(|output| ["-o", output]);
    let finished = workspace.run(&Vec::from_iter(command.iter().copied().chain(outputs)));
    assert_ne!(finished.status, 2, "{finished:#?}");
    finished.status
}

fn examples() -> Vec<String> {
    let entries = std::fs::read_dir(repository("examples/evidence"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let examples = Vec::from_iter(
        entries
            .filter(|path| path.is_dir())
            .map(|path| path.display().to_string()),
    );
    assert!(examples.len() >= 5, "{examples:?}");
    examples
}

/// Checks against the published schema, made stricter: a key that it does not describe is an error too.
fn validate(report: &Value) -> Result<(), String> {
    fn close(schema: &mut Value) {
        if schema.get("properties").is_some() {
            schema["additionalProperties"] = false.into();
        }
    }
    let text = std::fs::read_to_string(repository("schemas/report.schema.json")).unwrap();
    let mut schema: Value = serde_json::from_str(&text).unwrap();
    close(&mut schema);
    schema["$defs"]
        .as_object_mut()
        .unwrap()
        .values_mut()
        .for_each(close);

    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:whydown:report", schema).unwrap();
    let index = compiler
        .compile("urn:whydown:report", &mut schemas)
        .unwrap();
    schemas
        .validate(report, index)
        .map_err(|error| format!("{error:#}"))
}

#[test]
fn every_example_gives_valid_reports_that_agree() {
    for example in examples() {
        let workspace = Workspace::new();
        let status = write_all(&workspace, &["analyze", &example]);
        let json = workspace.read("out.json");
        assert_eq!(
            validate(&serde_json::from_str(&json).unwrap()),
            Ok(()),
            "{example}"
        );

        let report = whydown::report::Report::from_json(&json).unwrap();
        let xml = workspace.read("out.xml");
        let junit = roxmltree::Document::parse(&xml).unwrap();
        let failures = junit
            .descendants()
            .filter(|node| node.has_tag_name("failure"))
            .count();
        assert_eq!(failures, report.alarms().count(), "{example}");
        assert_eq!(status, i32::from(failures > 0), "{example}");

        let root = report.roots().find(|root| root.is_alarm());
        let verdict = root.map_or("No ongoing fault", |root| {
            root.rule.split_once('/').unwrap().1
        });
        for output in ["out.txt", "out.md", "out.html"] {
            assert!(
                workspace.read(output).contains(verdict),
                "{example}: {output} lacks {verdict}"
            );
        }
    }
}

#[test]
fn a_saved_report_renders_as_the_analysis_did() {
    for example in examples() {
        let (first, later) = (Workspace::new(), Workspace::new());
        write_all(&first, &["analyze", &example]);
        later.write("saved.json", first.read("out.json"));
        write_all(&later, &["report", "saved.json"]);
        for output in OUTPUTS {
            assert_eq!(
                later.read(output),
                first.read(output),
                "{example}: {output}"
            );
        }
    }
}

#[test]
fn the_schema_refuses_a_broken_report() {
    let saved: Value = serde_json::from_str(include_str!("../reports/undetermined.json")).unwrap();
    assert_eq!(validate(&saved), Ok(()));
    for (pointer, wrong) in [
        ("/schema", json!(2)),
        ("/findings/0/severity", json!("fatal")),
        ("/findings/0/first_seen", json!("yesterday")),
        ("/findings/0/evidence", json!([])),
        ("/findings/0/evidence/0/line", json!(0)),
        ("/problems/0", json!({"source": null})),
    ] {
        let mut report = saved.clone();
        *report.pointer_mut(pointer).unwrap() = wrong;
        assert!(validate(&report).is_err(), "{pointer}");
    }
}

#[test]
fn any_bytes_in_a_quoted_line_stay_text() {
    let workspace = Workspace::new();
    let line = b"Error from server: etcdserver: request timed out \xff\x07\xc2\x9b \x1bc <img src=x> ]]> &amp;\n";
    workspace.write(
        "a&b.log",
        ["an ordinary line\n".repeat(50).as_bytes(), line].concat(),
    );
    assert_eq!(write_all(&workspace, &["analyze", "a&b.log"]), 1);
    for output in OUTPUTS {
        let text = workspace.read(output);
        assert!(
            text.contains("img"),
            "{output} does not quote the line: {text}"
        );
        assert!(
            !text.contains(|letter: char| letter.is_control() && letter != '\n'),
            "{output}: {text:?}"
        );
    }
    assert!(!workspace.read("out.html").contains("<img"));
    let xml = workspace.read("out.xml");
    let junit = roxmltree::Document::parse(&xml).unwrap();
    assert!(
        junit
            .descendants()
            .filter_map(|node| node.text())
            .any(|text| text.contains("<img src=x> ]]> &amp;"))
    );
}

#[test]
fn a_newer_report_is_refused() {
    let finished = Workspace::new()
        .write("new.json", r#"{"schema": 99}"#)
        .run(&["report", "new.json"]);
    assert_eq!((finished.status, finished.stdout.as_str()), (2, ""));
    assert!(finished.stderr.contains("schema 99"), "{finished:#?}");
}
