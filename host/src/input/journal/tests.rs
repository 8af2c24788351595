//! The journals are systemd's own work: `tools/pack-fixtures` wrote them, and what `journalctl` reads in them.

use std::io::{Cursor, Read};
use std::path::Path;

use serde_json::{Map, Value};

use super::Journal;
use crate::input::refusal::Refusal;

const FORMS: [&str; 5] = [
    "compact-zstd.journal",
    "regular-zstd.journal",
    "regular-lz4.journal",
    "regular-xz.journal",
    "killed.journal~",
];
const ENTRIES: usize = 23;
const LONGEST_LINE: usize = 1 << 20;
/// Less than the objects take that follow the hash tables, with the space kept after them.
const OBJECT_BYTES: usize = 12_000;

fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/packed");
    std::fs::read(folder.join(name)).unwrap()
}

/// Without most of the space that is reserved at its end.
fn journal(form: &str) -> Vec<u8> {
    let mut bytes = liblzma::decode_all(fixture(&format!("{form}.xz")).as_slice()).unwrap();
    bytes.truncate(bytes.iter().rposition(|byte| *byte != 0).unwrap() + 4096);
    bytes
}

struct Reading {
    lines: Vec<String>,
    outcome: std::io::Result<()>,
}

fn read(bytes: &[u8], longest_line: usize) -> Reading {
    let mut text = Vec::new();
    let outcome = Journal::open(&mut Cursor::new(bytes), longest_line)
        .and_then(|mut journal| journal.read_to_end(&mut text).map(drop));
    let lines = String::from_utf8_lossy(&text)
        .lines()
        .map(str::to_owned)
        .collect();
    Reading { lines, outcome }
}

fn find(bytes: &[u8], text: &str) -> usize {
    memchr::memmem::find(bytes, text.as_bytes()).unwrap()
}

/// `journalctl` gives a repeated field as a list, of which a JSON parser keeps our last, and binary as its bytes.
fn as_text(value: Value) -> Value {
    match value {
        Value::Array(mut values) if values[0].is_string() => values.pop().unwrap(),
        Value::Array(_) => {
            String::from_utf8_lossy(&serde_json::from_value::<Vec<u8>>(value).unwrap()).into()
        }
        text => text,
    }
}

#[test]
fn every_form_gives_the_entries_that_journalctl_gives() {
    let parse = |line: &str| serde_json::from_str::<Map<String, Value>>(line).unwrap();
    let printed = String::from_utf8(fixture("journalctl.jsonl")).unwrap();
    let expected: Vec<Map<_, _>> = printed
        .lines()
        .map(|line| {
            let fields = parse(line)
                .into_iter()
                .filter(|(name, _)| name != "__CURSOR");
            fields.map(|(name, value)| (name, as_text(value))).collect()
        })
        .collect();
    assert_eq!(expected.len(), ENTRIES);
    for form in FORMS {
        let Reading { lines, outcome } = read(&journal(form), LONGEST_LINE);
        outcome.unwrap();
        assert_eq!(
            Vec::from_iter(lines.iter().map(|line| parse(line))),
            expected,
            "{form}"
        );
        assert!(
            lines[1].contains(r#""TAG":"first","TAG":"second""#),
            "{form}"
        );
    }
}

#[test]
fn entries_that_the_header_has_not_counted_yet_are_read() {
    let mut bytes = journal("killed.journal~");
    // The offset of the last object, the count of objects, and that of entries.
    bytes[136..160].fill(0);
    let Reading { lines, outcome } = read(&bytes, LONGEST_LINE);
    assert_eq!((lines.len(), outcome.is_ok()), (ENTRIES, true));
}

#[test]
fn damage_costs_only_the_entries_in_it_and_is_told() {
    for form in FORMS {
        let whole = journal(form);
        let all = read(&whole, LONGEST_LINE).lines;
        let middle = find(&whole, "MESSAGE=/etc/gshadow");
        let mut holed = whole.clone();
        holed[middle..middle + 512].fill(0);
        for (damaged, has_last) in [(&whole[..middle], false), (&holed[..], true)] {
            let Reading { lines, outcome } = read(damaged, LONGEST_LINE);
            assert_eq!(lines[..11], all[..11], "{form}");
            assert_eq!(lines.last() == all.last(), has_last, "{form}");
            let error = outcome.unwrap_err();
            assert!(
                matches!(
                    Refusal::within(&error),
                    Some(Refusal::LostEntries { stated: 23, .. })
                ),
                "{form}: {error}"
            );
        }
    }
}

#[test]
fn an_entry_past_the_limit_stays_one_line_that_is_too_long() {
    for form in FORMS {
        let lines = read(&journal(form), 1000).lines;
        assert_eq!((lines.len(), lines[0].len()), (ENTRIES, 1001), "{form}");
    }
}

#[test]
fn a_later_format_is_refused_with_the_command_that_converts_it() {
    let mut bytes = journal(FORMS[0]);
    bytes[13] = 1;
    let error = read(&bytes, LONGEST_LINE).outcome.unwrap_err();
    assert!(error.to_string().contains("journalctl --file"));
}

#[test]
fn fuzz_damaged_journals_give_json_lines_and_lose_none_in_silence() {
    let mut journals = FORMS.map(journal);
    crate::fuzz::run(|random| {
        let bytes = &mut journals[random.usize(..FORMS.len())];
        let objects = bytes.len() - OBJECT_BYTES..bytes.len();
        let edits: Vec<(usize, u8)> = (0..random.usize(1..8))
            .map(|_| {
                let at = random.usize(objects.clone());
                (
                    at,
                    std::mem::replace(&mut bytes[at], random.u8(..) >> random.u8(..8)),
                )
            })
            .collect();
        let length = if random.bool() {
            objects.end
        } else {
            random.usize(objects)
        };
        let Reading { lines, outcome } = read(&bytes[..length], LONGEST_LINE);
        edits
            .into_iter()
            .rev()
            .for_each(|(at, byte)| bytes[at] = byte);
        assert!(outcome.is_err() || lines.len() >= ENTRIES);
        for line in lines {
            serde_json::from_str::<Map<String, Value>>(&line).unwrap();
        }
    });
}
