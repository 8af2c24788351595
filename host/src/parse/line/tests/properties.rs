//! Seeded tests over generated and damaged input. `WHYDOWN_FUZZ_SECONDS` makes the last one run that long.

use fastrand::Rng;
use memchr::memmem;

use super::{formats, multiline, parse, records};
use crate::parse::Event;
use crate::parse::line::select::has_trigger;
use crate::parse::line::{TRIGGERS, export_entry, join, may_continue, plain_run};

const SPLINTERS: [&str; 31] = [
    "\u{a0}",
    "\"",
    "\\",
    "\\\\",
    "\\n",
    "\\\"",
    "\\/",
    "\\u0041",
    "\\u001b[1m",
    "\\ud83d",
    "\x1b[0m",
    "\x1b]",
    "\x1b",
    "\0",
    "\r",
    "\n",
    "\t",
    " ",
    "> ",
    "µ",
    "月",
    "\u{feff}",
    "[0m",
    "{",
    "}",
    "[",
    "]",
    "=",
    "=<\n",
    ":",
    "99999999999999999999",
];

fn random_text(random: &mut Rng) -> String {
    (0..random.usize(..12))
        .map(|_| {
            random
                .choice([
                    "a", "word", " ", "\"", "\\", "\n", "\t", "µ", "😀", "/", "<", "}", "n",
                ])
                .unwrap()
        })
        .collect()
}

fn corpus() -> Vec<Vec<u8>> {
    let lines = formats::table()
        .into_iter()
        .map(|(line, _)| line)
        .chain(multiline::samples());
    let wrapped = lines.flat_map(|text| {
        multiline::WRAPPERS.map(|wrap| text.lines().map(wrap).collect::<String>())
    });
    wrapped
        .map(String::into_bytes)
        .chain([multiline::EXPORT.to_vec()])
        .collect()
}

fn damaged(corpus: &[Vec<u8>], random: &mut Rng) -> Vec<u8> {
    let mut bytes = random.choice(corpus).unwrap().clone();
    for _ in 0..random.usize(..5) {
        let at = random.usize(..=bytes.len());
        let other = random.choice(corpus).unwrap();
        let (removed, added) = match random.u8(..6) {
            0 => (usize::MAX, &[][..]),
            1 => (random.usize(..8), &[][..]),
            2 => (1, &[random.u8(..)][..]),
            3 => (0, &other[random.usize(..other.len())..]),
            _ => (
                random.usize(..2),
                random.choice(SPLINTERS).unwrap().as_bytes(),
            ),
        };
        bytes.splice(
            at..bytes.len().min(at.saturating_add(removed)),
            added.iter().copied(),
        );
    }
    bytes
}

/// Every span is text, and a search of `source` finds whatever literal the event holds.
fn check(event: &Event, source: &[u8], random: &mut Rng) {
    let source_text = source.escape_ascii();
    let fields = event
        .fields
        .iter()
        .flat_map(|(name, value)| [*name, *value]);
    for span in [
        event.raw,
        event.text,
        event.message,
        event.host,
        event.program,
    ]
    .into_iter()
    .chain(fields)
    {
        assert!(event.buffer.get(span.range()).is_some(), "{source_text}");
    }
    assert!(
        event.raw.start == 0 && !event.buffer.contains(['\x1b', '\0']),
        "{source_text}"
    );
    if has_trigger(source) {
        return;
    }
    for _ in 0..20 {
        let start = random.usize(..=event.buffer.len());
        if let Some(literal) = event
            .buffer
            .get(start..event.buffer.len().min(start + random.usize(1..40)))
        {
            assert!(
                memmem::find(source, plain_run(literal).as_bytes()).is_some(),
                "{literal:?} would be missed in {source_text}"
            );
        }
    }
}

#[test]
fn plain_run_is_the_longest_part_that_is_never_escaped() {
    assert_eq!(plain_run("leader changed"), "leader changed");
    assert_eq!(
        plain_run("/etc/group: \"x\" took 5µs or longer"),
        "s or longer"
    );
    assert_eq!(plain_run("kernel: oops"), "kernel: oops");
    assert_eq!(plain_run("kernel"), "");
}

#[test]
fn a_byte_list_that_no_trigger_finds_is_not_decoded() {
    let line = r#"{"MESSAGE":"{\"MESSAGE\":[104,105]}"}"#;
    let (event, _) = parse(line);
    assert!(!has_trigger(line.as_bytes()));
    assert_eq!(event.get(event.message), "[104,105]");
}

#[test]
fn strings_decode_as_serde_json_encodes_them() {
    let mut random = Rng::with_seed(2);
    for _ in 0..2000 {
        let text = random_text(&mut random);
        let quoted = serde_json::Value::from(text.as_str());
        let json = format!("{{\"level\":\"info\",\"nested\":[{quoted}],\"key\":{quoted}}}");
        let logfmt = format!("level=info nested=[{quoted}] key={quoted}");
        for line in [
            multiline::docker(&json),
            multiline::docker(&logfmt),
            json,
            logfmt,
        ] {
            let (event, _) = parse(&line);
            assert_eq!(event.field("key"), Some(text.as_str()), "{line}");
            assert_eq!(
                event.field("nested"),
                Some(format!("[{quoted}]").as_str()),
                "{line}"
            );
        }
    }
}

#[test]
fn a_line_split_anywhere_joins_to_the_same_event() {
    let cri = |tag: &str, text: &str| format!("2024-10-02T02:14:14Z stdout {tag} {text}\n");
    let mut random = Rng::with_seed(3);
    let mut joined = Event::default();
    for (line, _) in formats::table() {
        let (head, tail) = line.split_at(line.floor_char_boundary(random.usize(..line.len())));
        let docker = [head, &format!("{tail}\n"), &format!("{line}\n")].map(multiline::docker);
        for [first, last, whole] in [[cri("P", head), cri("F", tail), cri("F", &line)], docker] {
            assert!(has_trigger(first.as_bytes()));
            let parsed = join(&[first.as_bytes(), last.as_bytes()], &mut joined);
            assert_eq!(
                super::summary(&(joined.clone(), parsed)),
                super::summary(&parse(whole))
            );
        }
    }
}

#[test]
fn damaged_input_keeps_every_promise() {
    let corpus = corpus();
    let mut event = Event::default();
    crate::fuzz::run(|random| {
        let input = damaged(&corpus, random);
        let mut rest = input.as_slice();
        for (event, parsed) in records(&input) {
            let source;
            (source, rest) = rest.split_at(parsed.len);
            check(&event, source, random);
            let lines: Vec<_> = source.split_inclusive(|byte| *byte == b'\n').collect();
            assert_eq!(
                event.get(event.raw).split('\n').count(),
                lines.len(),
                "{}",
                source.escape_ascii()
            );
            assert!(
                lines[1..].iter().all(|line| may_continue(line)),
                "{}",
                source.escape_ascii()
            );
            assert_eq!(
                parse(source),
                (event.clone(), parsed),
                "depends on what follows: {}",
                input.escape_ascii()
            );
            if parsed.fragment.is_some_and(|fragment| !fragment.last) {
                assert!(has_trigger(source));
            }
        }
        // Callers parse all fragments and export entries, as if each held a trigger.
        join(
            &input.split(|byte| *byte == b'\n').collect::<Vec<_>>(),
            &mut event,
        );
        check(&event, TRIGGERS[0], random);
        if let Some(parsed) = export_entry(&input, random.bool(), &mut event) {
            assert!((1..=input.len()).contains(&parsed.len));
            check(&event, TRIGGERS[0], random);
        }
    });
}
