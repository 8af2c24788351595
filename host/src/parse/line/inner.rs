//! Whole logs that stand on one line: a command's output in an Ansible result, or a paste that lost its newlines.

use super::{Parsed, record};
use crate::parse::{Event, Format, Stamp};

/// Fewer records than this may be one message that quotes others.
const LEAST_RECORDS: usize = 3;
/// No line shorter than this holds that many, and most lines are shorter.
const LEAST_BYTES: usize = 300;

/// How the records of common formats begin. `9` is a digit, `_` a digit or space, `A` and `a` are letters.
const OPENINGS: [&str; 5] = [
    "{\"level\":\"",
    "Aaa _9 99:99:99",
    "A9999 99:99:99.",
    "9999-99-99 99:99:99.999999 A | ",
    "time=\"9999-",
];

/// The lines of the log that `event` holds, if it holds one. They stand for it.
pub(crate) fn inner_lines(
    event: &Event,
    parsed: &Parsed,
    scratch: &mut Event,
) -> Option<Vec<String>> {
    if parsed.format == Format::Ansible {
        let lines = event
            .get(event.message)
            .lines()
            .chain(event.field("stdout").unwrap_or_default().lines());
        let is_stamped = |line: &&str| {
            record(line.as_bytes(), scratch);
            scratch.stamp != Stamp::None
        };
        let is_log = event.field("ignored").is_none()
            && lines.clone().filter(is_stamped).count() >= LEAST_RECORDS;
        return is_log.then(|| lines.map(Into::into).collect());
    }
    let raw = Some(event.raw)
        .filter(|raw| raw.range().len() >= LEAST_BYTES)
        .map(|raw| event.get(raw))?;
    if !has_enough_marks(raw.as_bytes()) {
        return None;
    }
    let after_separator = memchr::memchr3_iter(b' ', b',', b'[', raw.as_bytes()).map(|at| at + 1);
    let mut openings = [const { Vec::new() }; OPENINGS.len()];
    for start in [0].into_iter().chain(after_separator) {
        if let Some(kind) = OPENINGS
            .iter()
            .position(|opening| begins_like(&raw.as_bytes()[start..], opening))
        {
            openings[kind].push(start);
        }
    }
    // A record of one format may well quote several of another, and a record's own lines are no paste.
    let is_run = |starts: &Vec<usize>| {
        starts.len() >= LEAST_RECORDS && (parsed.format == Format::Text || starts[0] <= 2)
    };
    let starts = openings
        .into_iter()
        .filter(is_run)
        .min_by_key(|starts| starts[0])
        .filter(|_| !raw.contains('\n'))?;
    let ends = starts.iter().copied().chain([raw.len()]);
    let pieces = [0]
        .into_iter()
        .chain(starts.iter().copied())
        .zip(ends)
        .map(|(start, end)| &raw[start..end]);
    Some(
        pieces
            .map(|piece| piece.trim_end_matches([' ', ',', '[']))
            .filter(|piece| !piece.is_empty())
            .map(Into::into)
            .collect(),
    )
}

/// A quick test that nearly every long line fails: each record has a clock, or zap's level.
fn has_enough_marks(line: &[u8]) -> bool {
    let is_mark = |colon: &usize| {
        matches!(line[*colon..], [_, b'0'..=b'9', b'0'..=b'9', b':', ..])
            || line[..*colon].ends_with(b"{\"level\"")
    };
    memchr::memchr_iter(b':', line)
        .filter(is_mark)
        .nth(LEAST_RECORDS - 1)
        .is_some()
}

fn begins_like(text: &[u8], pattern: &str) -> bool {
    // Only patterns that are wholly shapes use the letters as classes.
    let is_shape = !pattern.contains('"');
    let fits = |(byte, class): (&u8, u8)| match class {
        b'9' => byte.is_ascii_digit(),
        b'_' => byte.is_ascii_digit() || *byte == b' ',
        b'A' if is_shape => byte.is_ascii_uppercase(),
        b'a' if is_shape => byte.is_ascii_lowercase(),
        _ => *byte == class,
    };
    text.len() >= pattern.len() && text.iter().zip(pattern.bytes()).all(fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inner(line: &str) -> Option<Vec<String>> {
        let mut event = Event::default();
        let parsed = record(line.as_bytes(), &mut event);
        inner_lines(&event, &parsed, &mut Event::default())
    }

    fn journal() -> Vec<String> {
        (1..=4)
            .map(|at| {
                format!(
                    "Mar 08 10:00:0{at} m0 kubelet[7]: E0308 10:00:0{at}.000001 7 a.go:1] {}",
                    "word ".repeat(9) + "end"
                )
            })
            .collect()
    }

    #[test]
    fn a_paste_without_newlines_is_split_at_its_outermost_records() {
        assert_eq!(inner(&journal().join(" ")), Some(journal()));
        assert_eq!(
            inner(&format!("We saw: {}", journal().join(" "))),
            Some([vec!["We saw:".into()], journal()].concat())
        );
        let zap = format!(
            r#"{{"level":"info","ts":"2024-03-08T10:00:00Z","msg":"{}"}}"#,
            "x".repeat(60)
        );
        assert_eq!(inner(&format!("[{zap},{zap},{zap}")), Some(vec![zap; 3]));
    }

    #[test]
    fn a_record_that_quotes_others_stays_whole() {
        assert_eq!(
            inner(&format!(
                "time=\"2024-03-08T10:00:00Z\" level=error msg=\"log: {}\"",
                journal().join(" ")
            )),
            None
        );
        assert_eq!(inner(&journal()[..2].join(&" ".repeat(100))), None);
    }

    #[test]
    fn an_ansible_result_is_split_only_if_it_holds_a_log() {
        let result = |stderr: &str| {
            format!(
                "fatal: [m0]: FAILED! => {}",
                serde_json::json!({ "stderr": stderr })
            )
        };
        assert_eq!(inner(&result(&journal().join("\n"))), Some(journal()));
        assert_eq!(inner(&result("one\ntwo\nthree\nfour")), None);
    }
}
