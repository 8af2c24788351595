//! `whydown logs`.

use std::ops::ControlFlow;

use serde_json::Value;
use whydown::browse::LogQuery;

use super::{GATHER, MINIKUBE, assert_refusal, lines, recording, with_gather};
use crate::common::{Workspace, builder, repository};

/// The second of each record that the must-gather gives with these options.
fn seconds(space: &Workspace, options: &str) -> String {
    let records = lines(space, &format!("logs {GATHER} -o json {options}"));
    let second = |record: &String| {
        record
            .split_once("T14:00:0")
            .map(|(_, rest)| rest[..1].to_owned())
    };
    records.iter().filter_map(second).collect()
}

#[test]
fn all_nodes_and_pods_are_merged_by_time_and_each_line_says_whose_it_is() {
    assert_eq!(
        lines(
            &with_gather(),
            "logs gather.tar.gz --until 2024-03-08T14:05:00Z"
        ),
        [
            "2024-03-08T14:00:01.000Z m0 kubenswrapper: I0308 14:00:01.000000       9 server.go:1] kubelet is up",
            "2024-03-08T14:00:02.000Z m0 shop/web-0/app (previous): panic: no database",
            "    ",
            "    goroutine 1 [running]:",
            "    main.main()",
            "    \t/src/main.go:12 +0x1d",
            "2024-03-08T14:00:03.000Z m0 shop/web-0/app: web is listening",
            "2024-03-08T14:00:04.000Z m1 kubenswrapper: W0308 14:00:04.000000       9 pleg.go:1] \"Relist is slow\" pod=\"shop/web-0\"",
            "2024-03-08T14:00:05.000Z m0 shop/web-0/proxy: proxy is listening",
            "2024-03-08T14:00:06.000Z m1 shop/web-db-0/app: level=error msg=\"disk is full\"",
            "2024-03-08T14:00:07.000Z m0 systemd: kubelet.service: Failed with result 'exit-code'.",
        ]
    );
}

#[test]
fn each_filter_keeps_its_own_records() {
    let space = with_gather();
    for (options, expected) in [
        ("--node m1", "46"),
        ("--node m0.lab.example", "12357"),
        ("-n shop", "2356"),
        ("--pod web-0", "235"),
        ("--pod sts/web", "235"),
        ("--pod shop/web-d", "6"),
        ("--pod web-*", "2356"),
        ("--pod web-0 -c proxy", "5"),
        ("-p", "2"),
        ("-l tier=back", "6"),
        ("-u kubelet", "147"),
        ("-u kubelet.service --node m0", "17"),
        ("-u systemd", "7"),
        ("--level warning", "246"),
        ("--level err", "26"),
        ("--level fatal", "2"),
        ("-g relist|LISTENING", ""),
        ("-g relist|listening", "345"),
        ("-g main\\.go:\\d+", "2"),
        ("-g ^\\w+.is.l", "35"),
        ("--since 2024-03-08T14:00:06Z", "67"),
        ("-n shop --tail 2", "56"),
        ("-g listening --tail 1", "5"),
        ("--tail -1", "1234567"),
    ] {
        match expected {
            "" => assert_refusal(
                &space,
                &format!("logs {GATHER} {options}"),
                1,
                "No log line",
            ),
            _ => assert_eq!(seconds(&space, options), expected, "{options}"),
        }
    }
}

#[test]
fn a_duration_counts_back_from_the_end_of_the_evidence() {
    let space = Workspace::new();
    space.write(
        "a.log",
        "banner\n2024-03-08T10:00:00.000000000Z old\n2024-03-09T09:55:00.000000000Z new\n2024-03-09T10:00:00.000000000Z last\n",
    );
    assert_eq!(
        lines(&space, "logs a.log -o cat --since 10m"),
        ["new", "last"]
    );
    assert_eq!(
        lines(&space, "logs a.log -o cat --since 2d"),
        ["banner", "old", "new", "last"]
    );
}

#[test]
fn undated_lines_stay_in_their_place() {
    let space = Workspace::new();
    space
        .write(
            "in/a.log",
            "2024-03-08T10:00:00.000000000Z one\nstill one\n2024-03-08T10:00:04.000000000Z four\n",
        )
        .write(
            "in/b.log",
            "banner of two\n2024-03-08T10:00:02.000000000Z two\n",
        )
        .write("in/notes", "no time at all\n");
    assert_eq!(
        lines(&space, "logs in -o cat"),
        [
            "no time at all",
            "one",
            "still one",
            "banner of two",
            "two",
            "four"
        ]
    );
}

#[test]
fn a_bundles_other_text_is_counted_and_can_be_asked_for() {
    let space = with_gather();
    let plain = space.run(&["logs", GATHER]);
    assert!(
        !plain.stdout.contains("4.15.0") && plain.stderr.contains("Left out: 2 lines"),
        "{plain:#?}"
    );
    for option in ["--all", "--grep=4.15"] {
        assert!(
            space
                .run(&["logs", GATHER, option])
                .stdout
                .contains("version: 4.15.0")
        );
    }
}

#[test]
fn nothing_found_says_what_there_is() {
    let space = with_gather();
    for (options, words) in [
        ("--node m2", "nodes with logs are: m0"),
        ("-n shops", "did you mean `shop`?"),
        ("--pod cart", "web-0, web-db-0."),
        ("--pod web-0 -c db", "containers with logs are: app, proxy."),
        ("-u crio", "units with logs are: kubelet"),
        ("--pod web-db-0 -p", "earlier run: web-0."),
        ("-l tier=none", "No pod that was collected has those labels"),
        (
            "-n shop --since 2030-01-01",
            "reaches from 2024-03-08T14:00:01Z",
        ),
    ] {
        assert_refusal(&space, &format!("logs {GATHER} {options}"), 1, words);
    }
    assert_refusal(&space, "logs gather.tar.gz -g (", 2, "unclosed group");
    assert_refusal(&space, "logs gather.tar.gz web-0", 2, "--pod");
}

#[test]
fn a_log_that_was_collected_twice_is_printed_once_and_a_twins_is_not_lost() {
    let (space, evidence) = (Workspace::new(), recording("healthy-rollout"));
    let count = |options: &[&str]| {
        space
            .run(&[&["logs", &evidence], options].concat())
            .stdout
            .lines()
            .count()
    };
    assert_eq!(
        count(&["--pod", "etcd", "-g", "starting an etcd server"]),
        1
    );
    // One copy of these has no times.
    assert_eq!(count(&["--pod", "coredns", "-g", "CoreDNS-1"]), 2);

    let line = "2024-03-08T10:00:00.123456789Z stdout F ready\n";
    for pod in ["a", "b"] {
        space.write(
            &format!("pods/shop_{pod}_0123456789abcdef0123456789abcdef/app/0.log"),
            line,
        );
    }
    assert_eq!(lines(&space, "logs pods").len(), 2);
}

#[test]
fn the_kubelets_numbers_tell_an_earlier_run() {
    let space = Workspace::new();
    for (file, second) in [("9.log", 1), ("10.log.20240308-100003", 2), ("10.log", 4)] {
        let path = format!("pods/shop_a_0123456789abcdef0123456789abcdef/app/{file}");
        space.write(
            &path,
            format!("2024-03-08T10:00:0{second}.1Z stdout F {second}\n"),
        );
    }
    assert_eq!(lines(&space, "logs pods -p -o cat"), ["1"]);
}

#[test]
fn a_minikube_file_is_divided_into_its_writers() {
    let space = Workspace::new();
    space.write("logs.txt", MINIKUBE);
    assert_eq!(
        lines(&space, "logs logs.txt --pod coredns -o cat"),
        ["[INFO] plugin/reload: Running configuration"]
    );
    assert_eq!(
        lines(&space, "logs logs.txt -u kubelet --level error").len(),
        2
    );
    let wide = lines(&space, "logs logs.txt -c kube-scheduler -o wide");
    assert!(
        wide[0].starts_with(
            "logs.txt:57 2024-03-08T13:50:40.000Z lab kube-system/kube-scheduler-lab/"
        ),
        "{wide:?}"
    );
}

/// Lines are picked by their bytes before they are parsed, which must not lose a level that some format has.
#[test]
fn selecting_before_parsing_loses_no_line_of_any_format() {
    let space = Workspace::new();
    let samples =
        std::fs::read_to_string(repository("host/src/parse/line/tests/lines.txt")).unwrap();
    let samples = samples.split("\n\n").filter_map(|pair| pair.lines().next());
    let samples: String = samples
        .map(|line| line.replace('⇥', "\t").replace('↵', "\n") + "\n")
        .collect();
    // Every line of a short file is parsed anyway.
    space.write(
        "all.log",
        "an ordinary line without any level\n".repeat(3000) + &samples,
    );
    let records = |options: &str| -> Vec<Value> {
        let lines = lines(&space, &format!("logs all.log -o json{options}"));
        lines
            .iter()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    };
    let numbers = |records: &[Value], is_wanted: &dyn Fn(&Value) -> bool| {
        let mut numbers = Vec::from_iter(
            records
                .iter()
                .filter(|it| is_wanted(it))
                .map(|it| it["line"].as_u64()),
        );
        numbers.sort();
        numbers
    };
    let all = records("");
    for levels in [&["warning", "error", "fatal"][..], &["error", "fatal"]] {
        let expected = numbers(&all, &|it| levels.iter().any(|level| it["level"] == *level));
        let selected = records(&format!(" --level {}", levels[0]));
        assert!(expected.len() > 10);
        assert_eq!(numbers(&selected, &|it| !it["level"].is_null()), expected);
    }
    for word in ["ready", "etcd", "/", "\""] {
        let expected = numbers(&all, &|it| {
            it["text"].as_str().unwrap().to_lowercase().contains(word)
        });
        assert_eq!(
            numbers(&records(&format!(" -g {word}")), &|_| true),
            expected,
            "{word}"
        );
    }
}

#[test]
fn the_library_gives_pages() {
    let (space, analyzer) = (
        with_gather(),
        builder().without_builtin_plugins().build().unwrap(),
    );
    let page = |skip: usize| {
        let mut query = LogQuery::default();
        query.namespaces = vec!["shop".into()];
        (query.skip, query.limit) = (skip, Some(2));
        let mut texts = Vec::new();
        let summary = analyzer
            .analysis([space.path(GATHER)])
            .logs(&query, |line| {
                texts.push(line.text[..5].to_owned());
                ControlFlow::Continue(())
            });
        (texts.join(","), summary.unwrap().has_more)
    };
    assert_eq!(page(0), ("panic,web i".into(), true));
    assert_eq!(page(2), ("proxy,level".into(), false));
}
