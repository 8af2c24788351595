//! `whydown show`, and the lines around a report's quotes.

use super::{GATHER, MINIKUBE, assert_refusal, lines, recording, with_gather};
use crate::common::Workspace;
use crate::inputs::packing::{gzip, tar, zip};

const FAULT: &str = "Error from server: etcdserver: leader changed";

fn numbered(count: usize) -> String {
    (1..=count)
        .map(|number| format!("line {number}\n"))
        .collect()
}

#[test]
fn the_cited_line_is_marked_among_its_neighbours() {
    let space = Workspace::new();
    space.write("a.log", numbered(10).replace('\n', "\r\n").trim_end());
    assert_eq!(
        lines(&space, "show a.log a.log:9 -C 1"),
        ["a.log", "   8  line 8", ">  9  line 9", "  10  line 10"]
    );
    assert_eq!(
        lines(&space, "show a.log:1-2 -A 1"),
        ["a.log", "> 1  line 1", "> 2  line 2", "  3  line 3"]
    );
    assert_eq!(lines(&space, "show a.log 10 -B 0")[1..], ["> 10  line 10"]);
    assert_eq!(lines(&space, "show a.log").len(), 11);
    assert_refusal(
        &space,
        "show a.log:11",
        2,
        "past the end of a.log, which has 10 lines",
    );
    assert_refusal(&space, "show a.log:18446744073709551615", 2, "past the end");
    assert_refusal(&space, "show a.log:0", 2, "counted from 1");
}

#[test]
fn lines_are_counted_through_a_long_file_in_nested_archives() {
    let space = Workspace::new();
    let inner = tar(&[("var/big.log.gz", gzip(numbered(900_000).as_bytes()))]);
    space.write("outer.zip", zip(&[("node.tar", inner)]));
    assert_eq!(
        lines(
            &space,
            "show outer.zip!/node.tar!/var/big.log.gz:899999 -C 0"
        ),
        [
            "outer.zip!/node.tar!/var/big.log.gz",
            "> 899999  line 899999"
        ]
    );
}

#[test]
fn a_path_may_be_shortened_or_from_where_the_evidence_used_to_be() {
    let space = with_gather();
    space.unpack(&space.path(GATHER));
    let end = "namespaces/shop/pods/web-0/proxy/proxy/logs/current.log";
    for (input, source) in [
        (GATHER, format!("gather.tar.gz!/gather/{end}")),
        (GATHER, end.into()),
        (GATHER, "…/web-0/proxy/…/current.log".into()),
        (GATHER, "proxy/.../current.log".into()),
        (GATHER, format!("/home/ann/old.tgz!/gather/{end}")),
        ("gather", format!("stdin!/gather/{end}")),
    ] {
        let shown = lines(&space, &format!("show {input} {source}:1"));
        assert!(
            shown[0].ends_with(end) && shown[1].ends_with("proxy is listening"),
            "{shown:?}"
        );
    }
    assert_refusal(
        &space,
        "show gather other/current.log:1",
        2,
        "has no file `other/current.log`",
    );
    assert_refusal(
        &space,
        "show gather kubelet_servce.log:1",
        2,
        "did you mean `kubelet_service.log`?",
    );
}

#[test]
fn an_ambiguous_path_lists_its_files_with_their_lines() {
    let space = with_gather();
    for words in [
        "fits 2 files",
        "web-0/app/app/logs/current.log:1",
        "proxy is listening",
    ] {
        assert_refusal(&space, "show gather.tar.gz web-0/…/current.log:1", 2, words);
    }
    // Only one of them is that long.
    space
        .write("in/a/x.log", numbered(1))
        .write("in/b/x.log", numbered(2));
    assert_refusal(&space, "show in x.log:1", 2, "ambiguous");
    assert_eq!(lines(&space, "show in x.log:2")[0], "in/b/x.log");
}

#[test]
fn every_place_that_a_text_report_cites_is_found() {
    let space = Workspace::new();
    let pod = "evidence/namespaces/openshift-kube-apiserver/pods/kube-apiserver-ip-10-0-140-17.eu-west-1.compute.internal";
    for container in [
        "kube-apiserver",
        "kube-apiserver-cert-syncer",
        "kube-apiserver-check-endpoints",
    ] {
        let said = if container.ends_with("syncer") {
            FAULT
        } else {
            "all is well"
        };
        space.write(
            &format!("{pod}/{container}/{container}/logs/current.log"),
            format!("{said}\n"),
        );
    }
    space.write("evidence/version", "4.15\n");
    for evidence in ["evidence".to_owned(), recording("apiserver-bad-flag")] {
        let report = space.run(&["analyze", &evidence, "--verbose"]).stdout;
        let is_place = |word: &&str| {
            word.rsplit_once(".log:")
                .is_some_and(|(_, line)| line.parse::<u64>().is_ok())
        };
        let places: Vec<&str> = report.split_whitespace().filter(is_place).collect();
        assert!(!places.is_empty(), "{report}");
        for place in places {
            let shown = space.run(&["show", &evidence, place, "-C0"]);
            assert!(
                shown.status == 0 && !shown.stdout.contains("all is well"),
                "{place}: {shown:#?}"
            );
        }
    }
}

#[test]
fn an_events_file_stands_for_the_files_that_it_was_made_from() {
    let space = Workspace::new();
    space.write("logs.txt", MINIKUBE);
    lines(&space, "events logs.txt -o saved.jsonl");
    assert_eq!(
        lines(&space, "show saved.jsonl logs.txt:57 -C 1"),
        lines(&space, "show logs.txt:57 -C 1")
    );
}

#[test]
fn quotes_get_their_surroundings_only_for_a_page_even_from_a_pipe() {
    let space = Workspace::new();
    let log = format!(
        "{}{FAULT}\npassword=fake-secret\n{}\n",
        numbered(6),
        "x".repeat(999)
    );
    let packed = gzip(&tar(&[("api.log", log.into_bytes())]));
    space.write("in.tgz", &packed);
    assert!(
        space.analyze(&["in.tgz"]).findings[0].evidence[0]
            .before
            .is_empty()
    );
    let streams = if cfg!(unix) {
        &["in.tgz", "-", "/dev/stdin"][..]
    } else {
        &["in.tgz", "-"]
    };
    for input in streams {
        let arguments = ["analyze", input, "--format", "json", "-o", "page.html"];
        let report = space.run_with_stdin(&arguments, &packed).report();
        let quote = &report.findings[0].evidence[0];
        assert_eq!(
            quote.before,
            ["line 3", "line 4", "line 5", "line 6"],
            "{input}"
        );
        assert_eq!(
            quote.after,
            ["password=<redacted>".to_owned(), "x".repeat(240) + "…"]
        );
    }
}
