//! What the HTML report holds. `tools/browser` tries how it looks and behaves.

use regex::Regex;
use serde_json::{Value, json};
use whydown::report::Report;
use whydown::{Case, Format, RenderOptions};

use crate::common::{Workspace, repository};

fn slow_disk() -> Value {
    serde_json::from_str(include_str!("../reports/slow-disk.json")).unwrap()
}

fn page_of(report: &Value) -> String {
    let report: Report = serde_json::from_value(report.clone()).unwrap();
    readable(&report.render(Format::Html, &RenderOptions::default()))
}

/// Their ids are the numbers from 0.
fn add_copies(report: &mut Value, mut finding: Value, count: usize) {
    let findings = report["findings"].as_array_mut().unwrap();
    for id in 0..count {
        finding["id"] = id.to_string().into();
        findings.push(finding.clone());
    }
}

fn readable(page: &str) -> String {
    page.replace("&#x2f;", "/").replace("&#x27;", "'")
}

fn all<'a>(pattern: &str, page: &'a str) -> Vec<&'a str> {
    let pattern = Regex::new(pattern).unwrap();
    let found = pattern.captures_iter(page);
    found.map(|it| it.get(1).unwrap().as_str()).collect()
}

/// The lanes in which the finding of this title is drawn.
fn lanes_of<'a>(title: &str, page: &'a str) -> Vec<&'a str> {
    let timeline = all(r#"(?s)<section id="timeline">(.*?)</section>"#, page)[0];
    let lanes = timeline.split(r#"<div class="lane""#).skip(1);
    let drawn = lanes.filter(|lane| lane.contains(title));
    drawn.map(|lane| all("<h3>(.*?)</h3>", lane)[0]).collect()
}

#[test]
fn a_finding_is_drawn_for_every_node_that_it_names_or_quotes() {
    let mut report = slow_disk();
    report["cluster"] = json!({"nodes": ["cp-1", "cp-2", "cp-3.example.net", "cp-30", "leader"]});
    report["findings"][3]["detail"] = "It moved to cp-3.".into();
    report["findings"][4]["evidence"][0]["source"] = "client.log".into();
    let page = page_of(&report);
    assert_eq!(lanes_of("too slow for etcd", &page), ["cp-1"]);
    assert_eq!(
        lanes_of("leader changed 4", &page),
        ["cp-1", "cp-3.example.net"]
    );
    assert_eq!(lanes_of("clients of etcd", &page), ["Cluster"]);
    assert_eq!(
        all(r#"<option value="([^"]+)">"#, &page),
        ["cp-1", "cp-2", "cp-3.example.net", "worker-0"]
    );

    report["findings"][3]["nodes"] = (0..50).map(|at| format!("w{at}")).collect();
    assert_eq!(
        lanes_of("leader changed 4", &page_of(&report)),
        ["Many nodes"]
    );
}

#[test]
fn stalls_in_loose_logs_are_drawn_on_their_members() {
    let input = repository("host/tests/corpus/recorded-slow-fsync-and-follower-killed/input");
    let run = Workspace::new().run(&["analyze", input.to_str().unwrap(), "--format", "html"]);
    assert_eq!(
        lanes_of("Slow etcd disks", &run.stdout),
        ["master-0", "master-1", "master-3"]
    );
}

#[test]
fn a_chart_has_its_threshold_and_each_points_reading() {
    let page = page_of(&slow_disk());
    // 10 ms on an axis from 1 ms to 10 s.
    assert!(page.contains(r#"<line class="threshold" x1="0" x2="100%" y1="75.0%""#));
    assert_eq!(page.matches("<polyline").count(), 1);
    assert!(page.contains("<title>cp-1: 900 ms at 2024-05-01 09:35:00 UTC</title>"));
}

#[test]
fn a_page_names_its_case_and_marks_the_words_that_fired_the_rule() {
    let space = Workspace::new();
    space.write(
        "tickets/ci 7.log",
        "Error from server: etcdserver: request timed out\n",
    );
    let page = readable(
        &space
            .run(&["analyze", "tickets/ci 7.log", "--format", "html"])
            .stdout,
    );
    assert!(page.contains("<title>ci 7.log: ") && page.contains("<h1>ci 7.log</h1>"));
    assert_eq!(
        all("<mark>(.*?)</mark>", &page)[0],
        "etcdserver: request timed out"
    );
    assert!(page.contains("whydown show 'ci 7.log' 'ci 7.log:1'"));
    assert!(!page.contains("tickets") && !page.contains("All cases"));

    let report = space.analyze(&["tickets"]);
    let page = report.render(Format::Html, &Case::new("run 7", &report).render_options());
    assert!(page.contains("<h1>run 7</h1>") && page.contains(r#"href="index.html">All cases"#));
}

#[test]
fn surrounding_lines_are_numbered_and_give_way_before_any_finding_does() {
    let mut report = slow_disk();
    let quote = &mut report["findings"][0]["evidence"][0];
    (quote["before"], quote["after"]) = (json!(["a", "b"]), json!(["c"]));
    let page = page_of(&report);
    assert_eq!(
        all(r#"data-line="(\d+)""#, &page)[..4],
        ["810", "811", "812", "813"]
    );
    assert!(!page.contains("lines are left out"));

    let mut wordy = report["findings"][1].clone();
    wordy["evidence"][0]["after"] = vec!["x".repeat(1_000); 20].into();
    add_copies(&mut report, wordy, 150);
    let page = page_of(&report);
    assert!(page.len() < 2_000_000 && page.contains("lines are left out"));
    assert!(page.contains(r#"data-line="810""#) && page.contains(r#"id="finding-149""#));
}

#[test]
fn the_page_of_a_huge_analysis_stays_under_2_mb_and_says_what_it_left_out() {
    let mut report = slow_disk();
    let source =
        |at| json!({"path": format!("{at}/{}", "d/".repeat(50)), "format": "", "lines": 0});
    report["sources"] = (0..20_000).map(source).collect();
    report["cluster"] = json!({"health": vec!["<".repeat(1_000); 600]});
    let mut wordy = report["findings"][0].clone();
    wordy["evidence"][0]["text"] = "<".repeat(3_000).into();
    wordy["evidence"] = vec![wordy["evidence"][0].clone(); 2].into();
    add_copies(&mut report, wordy, 300);
    let page = page_of(&report);
    assert!(page.len() < 2_000_000, "{} bytes", page.len());
    assert!(page.contains("20,000 files") && page.contains("more files left out"));
    assert!(page.contains("more findings left out"));
}
