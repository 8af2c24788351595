//! Records of several lines: continuations, fragments and the journal's export form.

use super::{parse, records, summary};
use crate::parse::line::{Fragment, export_entry, is_export, join, may_continue};
use crate::parse::{Event, Level};

const KLOG: &str = "I1002 02:33:37.000000 1 a.go:1]";
const STACK: &str = "goroutine 7 [running]:\nexample.test/db.(*DB).free(0xc0, {0x1, 0x2})\n\t/src/db.go:12 +0x1d\n\
    created by main.main\n\t/src/main.go:3 +0x9";

/// Whole records, as a program writes them.
pub(super) fn samples() -> Vec<String> {
    vec![
        format!("{KLOG} \"Failed\" err=<\n\tone\n\t  two\n > out=<\n\tthree\n > pod=\"a/b\""),
        format!(
            "{KLOG} Trace[42]: \"List\" (total time: 900ms):\nTrace[42]: ---\"Listed\" 899ms\nTrace[42]: [900ms] END"
        ),
        format!(
            "panic: nil map [recovered]\n\tpanic: again\n[signal SIGSEGV: code=0x1]\n\n{STACK}"
        ),
        format!("F1002 02:33:37.000000 1 a.go:1] lost the lease\n{STACK}\n\n{STACK}"),
        "2024-10-02T02:14:14.676Z\tERROR\tfailed\nmain.run\n\t/src/main.go:3".to_owned(),
        "fatal: [m0]: FAILED! => {\"msg\": \"no\"}\n...ignoring".to_owned(),
        "fatal: [m0]: FAILED! => {\n    \"msg\": \"no\",\n    \"rc\": 1\n}\n...ignoring".to_owned(),
        "fatal: [m0]: FAILED! => changed=false\n  msg: no\n  rc: 1".to_owned(),
    ]
}

pub(super) const WRAPPERS: [fn(&str) -> String; 7] = [
    |line| format!("{line}\n"),
    |line| format!("> {line}\r\n"),
    |line| format!("    {line}\n"),
    |line| format!("\x1b[32m{line}\x1b[0m\n"),
    |line| format!("2024-10-02T02:14:14.123456789Z {line}\n"),
    |line| format!("2024-10-02T02:14:14.123456789+00:00 stderr F {line}\n"),
    |line| docker(&format!("{line}\n")),
];

pub(super) fn docker(log: &str) -> String {
    format!(
        "{{\"log\":{},\"stream\":\"stderr\",\"time\":\"2024-10-02T02:14:14Z\"}}\n",
        serde_json::Value::from(log)
    )
}

fn line_counts(input: &str) -> Vec<usize> {
    records(input)
        .iter()
        .map(|(event, _)| event.get(event.raw).split('\n').count())
        .collect()
}

#[test]
fn continuations_stay_with_their_record_in_any_wrapper() {
    for sample in samples() {
        for wrap in WRAPPERS {
            let input: String = sample
                .lines()
                .chain(["", "see main.go", &format!("{KLOG} next")])
                .map(wrap)
                .collect();
            assert_eq!(
                line_counts(&input),
                [sample.lines().count(), 1, 1, 1],
                "{input}"
            );
            let (event, _) = parse(&input);
            assert_eq!(event.get(event.text), sample);
        }
    }
}

#[test]
fn values_of_several_lines_become_fields() {
    let (event, _) = parse(&samples()[0]);
    assert_eq!(
        ["err", "out", "pod"].map(|name| event.field(name)),
        [Some("one\n  two"), Some("three"), Some("a/b")]
    );
    assert_eq!(
        summary(&parse(&samples()[5])),
        "ansible Error @m0 «no» ignored=true"
    );
    assert_eq!(
        summary(&parse(&samples()[6])),
        "ansible Error @m0 «no» rc=1 ignored=true"
    );
}

#[test]
fn the_journal_indents_the_rest_of_a_message() {
    let input = format!(
        "Oct 02 02:14:14 m0 sh[1]: one\n{0:26}two\n{0:26}\n{0:26}three\n  prose\n",
        ""
    );
    assert_eq!(line_counts(&input), [4, 1]);
    assert_eq!(
        summary(&parse(input)),
        "journal 10-02T02:14:14 @m0 <sh> «one\ntwo\n\nthree» pid=1"
    );
}

#[test]
fn a_panic_begins_a_record_of_its_own() {
    let found = records(format!("{KLOG} all is well\npanic: it is not\n\n{STACK}\n"));
    assert_eq!(
        found
            .iter()
            .map(|(event, _)| event.level)
            .collect::<Vec<_>>(),
        [Level::Info, Level::Fatal]
    );
}

#[test]
fn other_lines_stand_alone() {
    for input in [
        "Conditions:\n                    Type  Status\n\tReady  True".to_owned(),
        format!("{KLOG} config:\n  key: value\n\tprose"),
        format!("Oct 02 02:14:14 m0 sh[1]: one\n{:26}{KLOG} two", ""),
        format!("{KLOG} done\nexample.test\n...ignoring"),
        "2024-10-02T02:14:14Z stderr F panic: a\n2024-10-02T02:14:14Z stdout F goroutine 1 [running]:".to_owned(),
        "2024-10-02T02:14:14Z stderr P panic: a\n2024-10-02T02:14:14Z stderr P goroutine 1 [running]:".to_owned(),
    ] {
        assert_eq!(line_counts(&input), vec![1; input.lines().count()], "{input}");
    }
}

#[test]
fn ordinary_log_lines_cannot_be_continuations() {
    for line in [
        &format!("{KLOG} a"),
        "Oct 02 02:14:14 m0 sh[1]: a",
        r#"{"level":"info"}"#,
        "level=info msg=a",
    ] {
        for wrap in WRAPPERS {
            assert!(!may_continue(wrap(line).as_bytes()), "{}", wrap(line));
        }
    }
}

#[test]
fn a_record_ends_after_500_lines() {
    assert_eq!(
        line_counts(&format!("{KLOG} slow\n{}", "Trace[1]: step\n".repeat(501))),
        [500, 1, 1]
    );
}

#[test]
fn runtime_lines_say_whether_they_are_whole() {
    for (line, expected) in [
        (
            "2024-10-02T02:14:14Z stdout P a".to_owned(),
            Some((0, false)),
        ),
        (
            "> 2024-10-02T02:14:14Z stderr F".to_owned(),
            Some((1, true)),
        ),
        (docker("a\n"), Some((1, true))),
        (docker("a\\n"), Some((1, false))),
        ("2024-10-02T02:14:14Z stdout Pa".to_owned(), None),
    ] {
        assert_eq!(
            parse(&line).1.fragment,
            expected.map(|(stream, last)| Fragment { stream, last }),
            "{line}"
        );
    }
}

#[test]
fn fragments_are_joined_even_inside_a_character() {
    let lines: [&[u8]; 3] = [
        b"2024-10-02T02:14:14Z stderr P level=warn msg=\"took 5\xc2",
        b"",
        b"2024-10-02T02:14:15Z stderr F \xb5s\" k=v",
    ];
    let mut event = Event::default();
    let parsed = join(&lines, &mut event);
    assert_eq!(
        event
            .get(event.raw)
            .lines()
            .map(str::is_empty)
            .collect::<Vec<_>>(),
        [false, true, false]
    );
    assert_eq!(
        summary(&(event, parsed)),
        "logfmt 2024-10-02T02:14:14Z Warning «took 5µs» k=v"
    );
}

pub(super) const EXPORT: &[u8] = b"__CURSOR=s=1\n__REALTIME_TIMESTAMP=1727835254000000\nMESSAGE\n\
    \x0a\0\0\0\0\0\0\0one\n\nthree\n_HOSTNAME=m0\n\n__CURSOR=s=2\nMESSAGE=level=warn msg=two\n_COMM=crio\n";

#[test]
fn export_entries_may_hold_binary_fields() {
    assert!(is_export(EXPORT) && !is_export(b"MESSAGE=hello\n"));
    let mut event = Event::default();
    let first = export_entry(EXPORT, false, &mut event).unwrap();
    assert!(
        summary(&(event.clone(), first))
            .starts_with("journal-export 2024-10-02T02:14:14Z @m0 «one\n\nthree»")
    );
    assert_eq!(event.get(event.raw).lines().count(), 8);
    for cut in 0..first.len {
        assert_eq!(
            export_entry(&EXPORT[..cut], false, &mut event),
            None,
            "{cut}"
        );
    }
    assert_eq!(export_entry(&EXPORT[first.len..], false, &mut event), None);
    let second = export_entry(&EXPORT[first.len..], true, &mut event).unwrap();
    assert_eq!(first.len + second.len, EXPORT.len());
    assert_eq!(
        summary(&(event, second)),
        "logfmt Warning <crio> «two» __CURSOR=s=2 _COMM=crio"
    );
}

#[test]
fn a_folded_yaml_message_is_one_record() {
    let folded =
        "  - message: the certificate has\n      expired: long\n      ago\n    reason: Expired\n";
    assert_eq!(line_counts(folded), [3, 1]);
    let (event, _) = &records(folded)[0];
    assert!(
        event
            .get(event.text)
            .ends_with("the certificate has expired: long ago")
    );
    assert_eq!(
        line_counts("    message: one\n      two\n    type: Ready\n"),
        [2, 1]
    );
    assert_eq!(
        line_counts("    message: |-\n      one\n      two\n"),
        [1, 1, 1]
    );
    assert_eq!(line_counts("    status: one\n      two\n"), [1, 1]);
}

#[test]
fn a_host_may_be_padded() {
    let (event, _) = &records("Mar 04 14:17:36 worker-b  containerd[24]: started\n")[0];
    assert_eq!(
        (event.get(event.host), event.get(event.program)),
        ("worker-b", "containerd")
    );
}
