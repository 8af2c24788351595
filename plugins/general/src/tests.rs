//! The conventions, on invented messages. Whole files go through the real readers in the host's tests.

use whydown_sdk::Level;
use whydown_sdk::testing::{Harness, Input};

use crate::grade::{self, Grade};
use crate::layer::Layer;
use crate::{General, clause, template, units};

fn unlevelled(line: &str) -> Grade {
    grade::of(None, line, line, false)
}

#[test]
fn each_language_has_its_errors_and_its_chatter() {
    for (error, chatter) in [
        ("Error: shard 7 is sealed", "Usage:"),
        (
            "ledger.errors.SealError: shard 7",
            "File \"/app/main.py\", line 9, in open",
        ),
        (
            "java.lang.IllegalStateException: sealed",
            "at com.example.Ledger.open(Ledger.java:41)",
        ),
        ("TypeError: widget is not a function", "Node.js v22.1.0"),
        (
            "/entry.sh: line 3: gizmoctl: command not found",
            "--fail-fast   stop at the first error",
        ),
        (
            "gizmoctl: cannot attach widget 4",
            "example.com/ledger.(*Book).open(0xc000123)",
        ),
        (
            "exec /ledger: no such file or directory",
            "/src/ledger/book.go:41 +0x2ff",
        ),
    ] {
        assert_eq!(unlevelled(error), Grade::Error, "{error}");
        assert_eq!(unlevelled(chatter), Grade::Chatter, "{chatter}");
    }
    assert_eq!(unlevelled("panic: shard 7 is sealed"), Grade::Fatal);
}

#[test]
fn names_headings_and_denials_are_no_failures() {
    for line in [
        "started with max_errors=3 and no-fail",
        "NAME   IN USE   ERRORS",
        "finished with no error",
        "message: all widgets are attached",
    ] {
        assert_eq!(unlevelled(line), Grade::Plain, "{line}");
    }
    let info = "cannot attach widget 4";
    assert_eq!(
        grade::of(Some(Level::Info), info, info, false),
        Grade::Plain
    );
}

#[test]
fn the_title_is_the_innermost_clause_that_can_be_understood() {
    for (reason, title) in [
        (
            "failed to run: starting books: opening ledger: the shard at /var/lib/ledger/7 is corrupt and cannot be read",
            "the shard at /var/lib/ledger/7 is corrupt and cannot be read",
        ),
        (
            "failed to run: starting books: open /etc/ledger/conf.d/shards.toml: permission denied",
            "open /etc/ledger/conf.d/shards.toml: permission denied",
        ),
        (
            "sync: rpc error: code = Unknown desc = widget 4 cannot be attached to a bus that is asleep",
            "widget 4 cannot be attached to a bus that is asleep",
        ),
        ("shards are sealed: [7 9 11]", "shards are sealed"),
    ] {
        assert_eq!(clause::innermost(reason), title);
    }
}

#[test]
fn a_timeout_says_less_than_a_cause() {
    let reasons = [
        "opening ledger: context deadline exceeded",
        "opening ledger: shard 7 is sealed",
        "dial tcp 192.0.2.1:7000: connect: connection refused",
        "opening ledger: invalid shard 7",
    ];
    assert_eq!(reasons.map(clause::telling), [0, 1, 2, 3]);
}

#[test]
fn repeats_share_a_template_and_other_messages_do_not() {
    let sealed = template::of("syncing \"books\" on 10.0.0.1: shard web-6f9b4 is sealed");
    assert_eq!(
        sealed,
        template::of("syncing \"loans\" on 172.16.9.20: shard db-0 is sealed")
    );
    assert_ne!(
        sealed,
        template::of("syncing \"books\" on 10.0.0.1: shard web-6f9b4 is lost")
    );
}

#[test]
fn no_text_makes_it_panic_or_gives_a_long_title() {
    let pieces = [
        ": ", "é", "\"", "\\n", " ", "Error", "] ", ".go:", "err=\"", "节", "desc = ", "$ ", "{",
        "\n",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let mut harness = Harness::<General>::new();
    for _ in 0..300 {
        let text = String::from_iter(
            (0..random.usize(..900)).map(|_| pieces[random.usize(..pieces.len())]),
        );
        harness.send(Input::log(&text).level(Level::Fatal));
        harness.send(Input::log(&text));
        let found = harness.conclude();
        assert!(found.findings().iter().all(|it| it.title.len() < 250));
    }
    assert!(!harness.conclude().findings().is_empty());
}

#[test]
fn it_says_so_when_its_templates_are_too_many() {
    let mut harness = Harness::<General>::new();
    let mut random = fastrand::Rng::with_seed(5);
    let mut send = |harness: &mut Harness<General>, count| {
        for _ in 0..count {
            let word = String::from_iter((0..12).map(|_| random.lowercase()));
            harness.send(Input::log(format!("{word} is sealed")).level(Level::Error));
        }
    };
    send(&mut harness, 19_000);
    assert_eq!(harness.conclude().left_out(), [""; 0]);
    send(&mut harness, 2000);
    assert!(harness.conclude().left_out()[0].contains("20000 different errors"));
}

#[test]
fn a_full_map_takes_new_errors_again_once_old_ones_have_fallen_silent() {
    let mut harness = Harness::<General>::new();
    let mut random = fastrand::Rng::with_seed(5);
    let error = |text: &str, time| {
        Input::log(text)
            .level(Level::Error)
            .program("etcd")
            .at(time)
    };
    for _ in 0..20_001 {
        let word = String::from_iter((0..12).map(|_| random.lowercase()));
        harness.send(error(&word, "2025-03-04T08:00:00Z"));
    }
    for time in [
        "2025-03-04T10:00:00Z",
        "2025-03-04T10:00:20Z",
        "2025-03-04T10:00:40Z",
    ] {
        harness.send(error("shard 7 is sealed", time));
    }
    let found = harness.conclude();
    assert!(found.findings()[0].title.ends_with("shard 7 is sealed"));
}

#[test]
fn a_job_that_looks_after_a_program_is_not_that_program() {
    for (program, chore) in [
        ("etcd", "etcd-backup"),
        ("docker", "docker-gc"),
        ("etcd", "etcd-defrag"),
    ] {
        assert!(Layer::of_name(program).is_some() && Layer::of_name(chore).is_none());
        assert!(!units::is_program_of(program, chore) && units::is_program_of(chore, chore));
    }
    assert!(units::is_program_of("etcd", "etcd-member"));
}

#[test]
fn a_later_state_of_an_object_takes_the_place_of_an_earlier_one() {
    let pod = |state: &str| {
        Input::resource(&format!(
            r#"{{"kind":"Pod","metadata":{{"name":"web-0","namespace":"shop"}},"status":{{"containerStatuses":[{{"name":"web",{state}}}]}}}}"#
        ))
    };
    let ledger = Input::resource(
        r#"{"kind":"Ledger","metadata":{"name":"a"},"status":{"conditions":[{"type":"Ready","status":"False","message":"shard 7 is sealed"}]}}"#,
    );
    let waiting =
        r#""state":{"waiting":{"message":"shard 7 is sealed","reason":"CreateContainerError"}}"#;
    let crashing = r#""state":{"waiting":{"reason":"CrashLoopBackOff"}},"lastState":{"terminated":{"exitCode":1,"message":"shard 7 is sealed"}}"#;
    let running = pod(r#""state":{"running":{}}"#);
    for (bad, later) in [
        (pod(waiting), running.clone()),
        (pod(crashing), running),
        (ledger.clone(), ledger.field("deleted", "true")),
    ] {
        let mut harness = Harness::<General>::new();
        assert_eq!(harness.send(bad).conclude().findings().len(), 1);
        assert_eq!(harness.send(later).conclude().findings().len(), 0);
    }
}

#[test]
fn a_replica_that_exits_is_remembered_among_many_that_only_complain() {
    let mut harness = Harness::<General>::new();
    for replica in 0..30 {
        let level = if replica == 0 {
            Level::Fatal
        } else {
            Level::Error
        };
        harness.send(
            Input::log("shard 7 is sealed")
                .level(level)
                .source(|source| {
                    source.path = format!("web-{replica}.log");
                    (source.pod, source.container) =
                        (Some(format!("web-{replica}")), Some("web".into()));
                }),
        );
    }
    let found = harness.conclude();
    assert!(
        found
            .findings()
            .iter()
            .any(|it| it.title.contains("exits: shard 7"))
    );
}
