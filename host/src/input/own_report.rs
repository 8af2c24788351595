//! Recognises whydown's own reports. One saved beside its evidence quotes old faults without their times, which would
//! never recover.

use std::io::{self, Read};

pub(super) const REASON: &str = "a report of whydown's own";

/// No text or Markdown report is this long.
const LONGEST: u64 = 16 << 20;
const VERDICTS: [&str; 5] = [
    "Root cause (",
    "Cause not determined",
    "No ongoing fault found",
    "Analysis incomplete:",
    "Inconclusive: ",
];
/// How the lines begin that end a text report, after `Read`.
const LAST_LINES: [&str; 7] = [
    "             ",
    "Not read  ",
    "Assumed  ",
    "Plugins  ",
    "Skipped  ",
    "Not checked  ",
    "Abridged: ",
];

/// JSON, JSON Lines, HTML or JUnit.
pub(super) fn is_for_programs(head: &[u8]) -> bool {
    let marks = [
        ("{\n  \"schema\": ", "\"root_causes\": ["),
        ("{\"type\":\"summary\",\"schema\":", "\"root_causes\":["),
        (
            "<!DOCTYPE html>",
            "<meta name=\"generator\" content=\"whydown",
        ),
        ("<?xml ", "<testsuites name=\"whydown\""),
    ];
    marks.iter().any(|(start, mark)| {
        head.starts_with(start.as_bytes()) && memchr::memmem::find(head, mark.as_bytes()).is_some()
    })
}

/// Text or Markdown, which people also paste at the top of a ticket.
pub(super) fn may_be_prose(head: &[u8]) -> bool {
    let head = head.strip_prefix(b"## ").unwrap_or(head);
    VERDICTS
        .iter()
        .any(|verdict| head.starts_with(verdict.as_bytes()))
}

/// The start of the text, with the lines of a report at its top left empty. `None` if it holds nothing else.
pub(super) fn without_report(reader: &mut dyn Read) -> io::Result<Option<Vec<u8>>> {
    let mut text = Vec::new();
    reader.take(LONGEST).read_to_end(&mut text)?;
    let lines: Vec<&[u8]> = text.split_inclusive(|byte| *byte == b'\n').collect();
    let Some(count) = report_lines(&lines) else {
        return Ok(Some(text));
    };
    let rest = lines[count..].concat();
    Ok((!rest.trim_ascii().is_empty()).then(|| [vec![b'\n'; count], rest].concat()))
}

fn report_lines(lines: &[&[u8]]) -> Option<usize> {
    if lines.first()?.starts_with(b"## ") {
        let is_footer = |line: &&[u8]| {
            line.starts_with(b"whydown ") && memchr::memmem::find(line, b" read ").is_some()
        };
        return Some(lines.iter().position(is_footer)? + 1);
    }
    let after_read = lines
        .iter()
        .position(|line| line.starts_with(b"Read         "))?
        + 1;
    let is_last = |line: &&&[u8]| {
        LAST_LINES
            .iter()
            .any(|start| line.starts_with(start.as_bytes()))
    };
    Some(after_read + lines[after_read..].iter().take_while(is_last).count())
}
