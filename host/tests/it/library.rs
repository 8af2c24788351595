//! The library, as a program that embeds it sees it.

use std::io::{self, Read, Write};
use std::pin::Pin;
use std::sync::{Arc, LazyLock, Mutex, mpsc};

use crate::common::{Workspace, alarms, builder, repository};
use futures_core::Stream;
use whydown::report::{Report, Time};
use whydown::{
    Analysis, Analyzer, Builder, Cancel, Error, Event, Follow, Input, Progress, Session, Stage,
    Update,
};

const FAULT: &str = "Error from server: etcdserver: leader changed\n";
const FAULT_RULE: &str = "etcd-election/client-errors";
const CASES: [&str; 4] = [
    "leader-changed",
    "nodeip",
    "single-node-etcd",
    "sysusers-ovs",
];

static ANALYZER: LazyLock<Analyzer> = LazyLock::new(|| builder().build().unwrap());

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap()
        .block_on(future)
}

/// An analysis that notes its progress, and cancels itself when `stage` begins.
fn watched(input: Input, stage: Option<Stage>) -> (Result<Report, Error>, Vec<Progress>) {
    let (cancel, seen) = (Cancel::new(), Arc::new(Mutex::new(Vec::new())));
    let (analysis, notes) = (
        ANALYZER.analysis([input]).cancel_with(&cancel),
        Arc::clone(&seen),
    );
    let on_progress = move |progress: Progress| {
        notes.lock().unwrap().push(progress);
        if Some(progress.stage) == stage {
            cancel.cancel();
        }
    };
    let outcome = analysis.on_progress(on_progress).run();
    (outcome, seen.lock().unwrap().clone())
}

#[test]
fn the_public_types_can_cross_threads() {
    fn shared<T: Send + Sync + 'static>() {}
    fn sent<T: Send + 'static>() {}
    shared::<(
        Analyzer,
        Builder,
        Cancel,
        Error,
        Event,
        Follow,
        Progress,
        Report,
        Update,
    )>();
    sent::<(Analysis, Input, Session)>();
    let follow = ANALYZER.follow([Input::text("api.log", FAULT)]).unwrap();
    let report = block_on(async { tokio::spawn(follow.finish()).await });
    assert_eq!(alarms(&report.unwrap().unwrap()), [FAULT_RULE]);
}

#[test]
fn threads_that_share_an_analyzer_do_not_affect_each_other() {
    let analyze = |case: &str| {
        ANALYZER
            .analyze([repository("examples/evidence").join(case)])
            .unwrap()
    };
    let alone = CASES.map(analyze);
    assert!(
        alone
            .iter()
            .all(|report| report.complete && report.alarms().count() > 0)
    );
    std::thread::scope(|scope| {
        for (case, expected) in CASES.iter().zip(&alone).cycle().take(12) {
            scope.spawn(move || assert_eq!(&analyze(case), expected));
        }
    });
}

#[test]
fn a_reader_gives_what_its_path_does_and_the_report_survives_serde() {
    let path = repository("examples/evidence/single-node-etcd/etcd.log");
    let reader = Input::reader(path.to_str().unwrap(), std::fs::File::open(&path).unwrap());
    let report = ANALYZER.analyze([reader]).unwrap();
    assert!(alarms(&report).contains(&"etcd-election/quorum-lost"));
    let mut by_path = ANALYZER.analyze([&path]).unwrap();
    assert_eq!(
        std::mem::take(&mut by_path.inputs),
        [path.to_str().unwrap()]
    );
    assert_eq!(report, by_path);
    assert_eq!(
        report,
        serde_json::from_value(serde_json::to_value(&report).unwrap()).unwrap()
    );
}

#[test]
fn text_may_be_pushed_in_pieces_of_any_size() {
    let text =
        std::fs::read_to_string(repository("examples/evidence/single-node-etcd/etcd.log")).unwrap();
    let counts = |report: &Report| {
        report
            .findings
            .iter()
            .map(|it| (it.id.clone(), it.count))
            .collect::<Vec<_>>()
    };
    let whole = ANALYZER.analyze([Input::text("etcd.log", &text)]).unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    for longest in [3, 200, 5000] {
        let (mut session, mut rest) = (ANALYZER.session(), text.as_bytes());
        while !rest.is_empty() {
            let length = random.usize(1..=longest).min(rest.len());
            session.push_text("etcd.log", rest.split_off(..length).unwrap());
            if random.usize(..500) < length {
                session.updates().unwrap();
            }
        }
        assert_eq!(
            counts(&session.finish().unwrap()),
            counts(&whole),
            "pieces of up to {longest}"
        );
    }
}

#[test]
fn logs_samples_and_resources_can_be_pushed() {
    let mut log = Event::log("api", 7, "etcdserver: request timed out");
    log.time = Time::from_micros(1_709_540_100_000_000);
    let node = serde_json::json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": "worker-b"},
        "status": {"conditions": [{"type": "Ready", "status": "Unknown", "message": "Kubelet stopped posting node status."}]},
    });
    for (event, rule) in [
        (log, FAULT_RULE),
        (
            Event::sample("scrape", 3, "etcd_server_has_leader", 0.0),
            "etcd-election/quorum-lost",
        ),
        (
            Event::resource("nodes", 1, node.to_string()),
            "cluster-state/node-not-ready",
        ),
    ] {
        let mut session = ANALYZER.session();
        session.push_event(&event);
        let updates = session.updates().unwrap();
        let [Update::Appeared(finding)] = &updates[..] else {
            panic!("{updates:#?}")
        };
        let quote = &finding.evidence[0];
        assert_eq!(
            (finding.rule.as_str(), &quote.source, quote.line),
            (rule, &event.source, event.line)
        );
        assert_eq!(finding.first_seen, event.time);
        assert_eq!(alarms(&session.finish().unwrap()), [rule]);
    }
}

#[test]
fn progress_goes_through_the_stages_to_their_totals() {
    let workspace = Workspace::new();
    let text = FAULT.repeat(50_000);
    workspace.write("api.log", &text);
    let (report, seen) = watched(workspace.path("api.log").into(), None);
    assert_eq!(report.unwrap().findings[0].count, 50_000);
    let (reading, analyzing) =
        seen.split_at(seen.partition_point(|progress| progress.stage == Stage::Reading));
    for (stage, total) in [(reading, text.len() as u64), (analyzing, 50_000)] {
        assert!(
            stage.len() > 1 && stage.is_sorted_by_key(|progress| progress.done),
            "{stage:?}"
        );
        assert!(
            stage
                .iter()
                .all(|progress| progress.total == Some(total) && progress.done <= total),
            "{stage:?}"
        );
    }
    assert_eq!(analyzing.last().unwrap().done, 50_000);
}

#[test]
fn an_analysis_can_be_cancelled_in_either_stage_and_the_analyzer_goes_on() {
    let endless = Input::reader(
        "endless",
        io::Cursor::new(FAULT.repeat(100)).chain(io::repeat(b'\n')),
    );
    for (input, stage) in [
        (endless, Stage::Reading),
        (Input::text("long", FAULT.repeat(50_000)), Stage::Analyzing),
    ] {
        let (outcome, seen) = watched(input, Some(stage));
        assert!(matches!(outcome, Err(Error::Cancelled)), "{outcome:?}");
        assert_eq!(seen.last().unwrap().stage, stage);
    }
    assert_eq!(
        alarms(&ANALYZER.analyze([Input::text("api.log", FAULT)]).unwrap()),
        [FAULT_RULE]
    );
}

#[test]
fn errors_are_typed() {
    let missing = |error| matches!(error, Error::Path { source, .. } if source.kind() == io::ErrorKind::NotFound);
    assert!(missing(ANALYZER.analyze(["no/such/file"]).unwrap_err()));
    assert!(missing(ANALYZER.follow(["no/such/file"]).unwrap_err()));
    assert!(matches!(
        ANALYZER.analyze([Input::text("void", "")]),
        Err(Error::NothingReadable(_))
    ));
    assert!(matches!(
        ANALYZER.session().finish(),
        Err(Error::NothingReadable(_))
    ));
    assert!(matches!(
        builder().timezone("Mars/Olympus").build(),
        Err(Error::Configuration(_))
    ));
    assert!(!tracing::dispatcher::has_been_set());
}

#[test]
fn the_stream_yields_findings_while_its_input_is_open() {
    let (reader, mut writer) = io::pipe().unwrap();
    let mut follow = ANALYZER.follow([Input::reader("api.log", reader)]).unwrap();
    let mut next = || {
        block_on(std::future::poll_fn(|context| {
            Pin::new(&mut follow).poll_next(context)
        }))
    };
    writer.write_all(FAULT.as_bytes()).unwrap();
    assert!(matches!(next(), Some(Update::Appeared(finding)) if finding.rule == FAULT_RULE));
    drop(writer);
    assert_eq!(next(), None);
    assert_eq!(alarms(&block_on(follow.finish()).unwrap()), [FAULT_RULE]);
}

/// Gives lines for ever, or fails, and says when it is dropped.
struct Source {
    fails: bool,
    _alive: mpsc::Sender<()>,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.fails {
            Err(io::Error::other("the line went dead"))
        } else {
            FAULT.as_bytes().read(buffer)
        }
    }
}

#[test]
fn a_reader_that_fails_is_a_problem() {
    let reader = FAULT.as_bytes().chain(Source {
        fails: true,
        _alive: mpsc::channel().0,
    });
    let mut follow = ANALYZER.follow([Input::reader("api.log", reader)]).unwrap();
    let updates: Vec<Update> = std::iter::from_fn(|| block_on(follow.next())).collect();
    assert!(
        updates.iter().any(
            |update| matches!(update, Update::Problem(it) if it.message.contains("went dead"))
        )
    );
    let report = block_on(follow.finish()).unwrap();
    assert_eq!(
        (report.complete, alarms(&report)),
        (false, vec![FAULT_RULE])
    );
}

#[test]
fn dropping_the_stream_lets_go_of_its_input() {
    let (alive, is_alive) = mpsc::channel();
    let mut follow = ANALYZER
        .follow([Input::reader(
            "api.log",
            Source {
                fails: false,
                _alive: alive,
            },
        )])
        .unwrap();
    assert!(block_on(follow.next()).is_some());
    drop(follow);
    assert_eq!(
        is_alive.recv_timeout(std::time::Duration::from_secs(180)),
        Err(mpsc::RecvTimeoutError::Disconnected)
    );
}

#[test]
fn a_session_stays_the_same_size_while_sources_come_and_go() {
    let mut session = crate::common::builder().build().unwrap().session();
    let line = |minute: usize, node: &str, text: &str| {
        let (hour, minute) = (minute / 60, minute % 60);
        format!("2024-03-04T{hour:02}:{minute:02}:00+00:00 {node} containerd[1]: {text}")
    };
    let full = "write /var/lib/x: no space left on device";
    let mut add = |name: &str, text: String| {
        session.push_text(name, text.as_bytes());
        session.close(name);
    };
    add("lasting.log", line(0, "w1", full));
    add("ended.log", line(0, "w2", full));
    add("successor.log", line(600, "w2", "all is well") + "\n");
    let states = |report: &whydown::report::Report| {
        let of_disks = report
            .findings
            .iter()
            .filter(|it| it.rule == "node-health/disk-full");
        Vec::from_iter(of_disks.map(|it| (it.evidence[0].source.clone(), it.is_alarm())))
    };
    let before = states(&session.report().unwrap());
    assert_eq!(
        before,
        [("lasting.log".into(), true), ("ended.log".into(), false)]
    );

    for number in 0..4000 {
        let name = format!("pod-{number}.log");
        let text = format!("{number}: etcdserver: leader changed");
        session.push_text(&name, line(601, "w3", &text).as_bytes());
        session.close(&name);
        if number % 250 == 0 {
            session.report().unwrap();
        }
    }
    session.report().unwrap();
    let report = session.finish().unwrap();
    assert!(report.sources.len() < 1100, "{}", report.sources.len());
    let counted = format!("{} earlier files", 4003 - report.sources.len());
    assert!(report.assumptions.iter().any(|it| it.starts_with(&counted)));
    assert_eq!(states(&report), before);
    let errors = report
        .findings
        .iter()
        .find(|it| it.rule == "etcd-election/client-errors");
    let errors = errors.unwrap();
    assert_eq!(errors.count, 4000);
    for quote in &errors.evidence {
        let number = &quote.source["pod-".len()..quote.source.len() - ".log".len()];
        assert!(quote.text.contains(&format!(" {number}: ")), "{quote:?}");
    }
}

#[test]
fn each_request_has_its_own_window_on_the_same_plugins() {
    let log = "2024-03-08T10:00:00Z etcdserver: leader changed\n2024-03-08T12:00:00Z started\n";
    let all = crate::common::builder().timezone("+02:00").build().unwrap();
    let since = |time| all.within(whydown::Window::default().since(time));
    let findings = |analyzer: &whydown::Analyzer| {
        let mut session = analyzer.session();
        session.push_text("api.log", log.as_bytes());
        let analyzed = analyzer.analyze([whydown::Input::text("api.log", log)]);
        [analyzed, session.finish()].map(|report| report.unwrap().findings.len())
    };
    assert_eq!(findings(&since("2024-03-08 13:00").unwrap()), [0, 0]);
    assert_eq!(findings(&since("2024-03-08 11:00").unwrap()), [1, 1]);
    assert_eq!(findings(&all), [1, 1]);
    assert!(since("noon").is_err());
}
