mod properties;

use super::{Labelled, Piece, Reader};
use crate::parse::{Level, Stamp};

/// The name, the text and the expected summary of each case in `exports.txt`.
fn cases() -> Vec<(&'static str, String, &'static str)> {
    let cases = include_str!("exports.txt").split("\n=== ").skip(1);
    let split = |case: &'static str| {
        let (name, rest) = case.split_once('\n').unwrap();
        let (text, expected) = rest.split_once("\n--> ").unwrap();
        let text = text.replace('⇥', "\t").replace('␛', "\x1b") + "\n";
        (name, text, expected.trim_end())
    };
    cases.map(split).collect()
}

fn describe(labelled: &Labelled) -> String {
    let Labelled { stream, record, .. } = labelled;
    let time = |micros| {
        jiff::Timestamp::from_microsecond(micros)
            .unwrap()
            .to_string()
    };
    let mut parts = vec![match record.stamp {
        Stamp::None => String::new(),
        Stamp::Exact(micros) => time(micros),
        Stamp::NoZone(micros) | Stamp::NoYear(micros) => time(micros).replace('Z', ""),
    }];
    parts.extend((record.level != Level::Unknown).then(|| format!("{:?}", record.level)));
    let labels = [
        ("node", &stream.node),
        ("host", &stream.host),
        ("namespace", &stream.namespace),
        ("pod", &stream.pod),
        ("container", &stream.container),
        ("unit", &stream.unit),
        ("name", &stream.name),
        ("stream-program", &stream.program),
        ("program", &record.program),
        ("pid", &record.pid),
        ("entry-unit", &record.unit),
    ];
    let known = labels.iter().filter(|(_, value)| !value.is_empty());
    parts.extend(known.map(|(name, value)| format!("{name}={value}")));
    parts.push(format!("«{}»", record.text.replace('\n', "↵")));
    parts.extend(record.is_partial.then(|| "…".into()));
    parts.extend(
        record
            .fields
            .iter()
            .map(|(name, value)| format!("+{name}={value}")),
    );
    parts.join(" ").trim_start().into()
}

/// The format, and then a line for each record and each line of other text. `step` says how much more arrives.
fn summary(input: &[u8], mut step: impl FnMut() -> usize) -> String {
    let Some(mut reader) = Reader::sniff(input, true) else {
        return "no export".into();
    };
    let line_of = |at: usize| input[..at].iter().filter(|byte| **byte == b'\n').count() as u64 + 1;
    let mut lines = vec![reader.format().as_str().to_owned()];
    let (mut start, mut end, mut latest) = (0, 0_usize, 0);
    while end < input.len() {
        end = end.saturating_add(step()).min(input.len());
        let (pieces, consumed) = reader.read(&input[start..end], end == input.len());
        for piece in pieces {
            let (Piece::Record { at, .. }
            | Piece::Broken { at }
            | Piece::Text(std::ops::Range { start: at, .. })) = piece
            else {
                lines.push("partial".to_owned());
                continue;
            };
            assert!(start + at >= latest, "pieces are out of order");
            latest = start + at;
            match piece {
                Piece::Record { labelled, .. } => {
                    let line = line_of(latest) + labelled.lines_down;
                    lines.push(format!("{line}: {}", describe(&labelled)));
                }
                Piece::Broken { .. } => lines.push(format!("{}: broken", line_of(latest))),
                Piece::Partial(_) => {}
                Piece::Text(range) => {
                    let text = String::from_utf8_lossy(&input[latest..start + range.end]);
                    // A bare CR ends a row of CSV, so text may be handed on in two pieces there.
                    let words = text
                        .split(['\n', '\r'])
                        .map(str::trim)
                        .filter(|line| !line.is_empty());
                    lines.extend(words.map(|line| format!("text: {line}")));
                }
            }
        }
        start += consumed;
    }
    assert_eq!(start, input.len(), "the end is not consumed");
    lines.extend(reader.is_unclosed().then(|| "unclosed".into()));
    lines.join("\n")
}

fn whole(input: &[u8]) -> String {
    summary(input, || usize::MAX)
}

#[test]
fn every_export_and_near_miss() {
    let wrong: Vec<String> = cases()
        .into_iter()
        .filter(|(_, text, expected)| whole(text.as_bytes()) != *expected)
        .map(|(name, text, _)| format!("=== {name}\n--> {}", whole(text.as_bytes())))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn saved_exports_give_the_records_of_clean_ones() {
    let records = |text: &str| -> Vec<String> {
        let summary = whole(text.as_bytes());
        let numbered = summary
            .lines()
            .filter(|line| line.starts_with(|first: char| first.is_ascii_digit()));
        numbered
            .map(|line| line.split_once(": ").unwrap().1.replace('\r', ""))
            .collect()
    };
    for (name, text, expected) in cases() {
        if expected.contains("broken") {
            continue;
        }
        for saved in [
            text.replace('\n', "\r\n"),
            text.trim_end().into(),
            format!("This is what \"prod\" said:\n\n```\n{text}```\nAny idea?\n"),
        ] {
            assert_eq!(records(&saved), records(&text), "{name}: {saved}");
        }
    }
}
