//! Recognises whydown's own reports. One saved beside its evidence quotes old faults without their times, which would
//! never recover.

use std::io::{self, Read};
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use super::HEAD_BYTES;
use crate::parse::line::visible;
use crate::report::marks;

pub(super) const REASON: &str = "a report of whydown's own";

/// How far the end of a text or Markdown report is looked for.
pub(super) const LONGEST_BYTES: u64 = 16 << 20;
const MARKDOWN_HEADING: &[u8] = b"## ";

/// How each of the formats for programs begins, and what soon follows. White space does not count.
const SIGNATURES: [(&str, &[&str]); 5] = [
    (r#"{"schema":"#, &[r#""complete":"#, r#""root_causes":["#]),
    (r#"{"schema":1,"new":["#, &[]),
    (r#"{"type":"summary","schema":"#, &[r#""complete":"#]),
    (
        "<!DOCTYPEhtml>",
        &[r#"<metaname="generator"content="whydown"#],
    ),
    ("<?xml", &[r#"<testsuitesname="whydown""#]),
];

/// Whether this is a report in any format, with no text of a person's above or below one that is prose.
pub(crate) fn is_own_report(reader: &mut dyn Read) -> io::Result<bool> {
    let mut text = Vec::new();
    reader.take(HEAD_BYTES as u64).read_to_end(&mut text)?;
    if is_for_programs(&text) {
        return Ok(true);
    }
    Ok(may_hold_prose(&text)
        && (reader.take(LONGEST_BYTES).read_to_end(&mut text)? as u64) < LONGEST_BYTES
        && without_reports(&text).trim_ascii().is_empty())
}

/// JSON, JSON Lines, HTML or JUnit.
pub(super) fn is_for_programs(head: &[u8]) -> bool {
    let squeezed = || {
        head.iter()
            .copied()
            .filter(|byte| !byte.is_ascii_whitespace())
    };
    SIGNATURES.iter().any(|(start, marks)| {
        squeezed().take(start.len()).eq(start.bytes()) && {
            let head: Vec<u8> = squeezed().collect();
            marks
                .iter()
                .all(|mark| memmem::find(&head, mark.as_bytes()).is_some())
        }
    })
}

/// Whether a text or Markdown report may begin in `head`. People paste one into a ticket, or with its command.
pub(super) fn may_hold_prose(head: &[u8]) -> bool {
    /// Each word is coloured by itself, so only a headline's first is sure to stand as it is.
    static FIRST_WORDS: LazyLock<[Finder<'static>; marks::HEADLINES.len()]> = LazyLock::new(|| {
        marks::HEADLINES.map(|headline| Finder::new(headline.split(' ').next().unwrap_or(headline)))
    });
    FIRST_WORDS.iter().any(|word| word.find(head).is_some())
        && lines(head).any(|line| is_headline(&visible(line)))
}

/// The text with each report's lines left empty, so that the others keep their numbers.
pub(super) fn without_reports(text: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(text.len());
    let mut state = State::Outside;
    for line in lines(text) {
        let plain = visible(line);
        let start = kept.len();
        kept.extend_from_slice(line);
        state = match state {
            State::LastParagraph { gutter } if continues_paragraph(&plain, gutter) => {
                blank(&mut kept, start);
                state
            }
            State::Opening { start } if is_headline(&plain) => State::Inside { start },
            State::Opening { .. } if continues_opening(&plain) => state,
            _ if is_opening(&plain) => State::Opening { start },
            // Up to an earlier one, it was only prose that began with the same words.
            _ if is_headline(&plain) => State::Inside { start },
            State::Inside { start } if is_markdown_footer(&plain) => {
                blank(&mut kept, start);
                State::Outside
            }
            State::Inside { start } => read_gutter(&plain).map_or(state, |gutter| {
                blank(&mut kept, start);
                State::LastParagraph { gutter }
            }),
            _ => State::Outside,
        };
    }
    kept
}

#[derive(Clone, Copy)]
enum State {
    Outside,
    /// In the lines on the cluster, which begin at this offset. Only a headline shows that they are a report's.
    Opening {
        start: usize,
    },
    /// After a headline, in a report that begins at this offset. Only the report's end shows that it is one.
    Inside {
        start: usize,
    },
    /// In a text report's account of what was read, whose labels stand in a column of this width.
    LastParagraph {
        gutter: usize,
    },
}

/// With their ends.
fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1);
        text.split_off(..length).filter(|line| !line.is_empty())
    })
}

/// Drops all but the line ends from `start` on.
fn blank(text: &mut Vec<u8>, start: usize) {
    let count = memchr::memchr_iter(b'\n', &text[start..]).count();
    text.truncate(start);
    text.resize(start + count, b'\n');
}

fn is_opening(line: &[u8]) -> bool {
    let line = line.strip_prefix(b"**").unwrap_or(line);
    [marks::CLUSTER, marks::HEALTH]
        .iter()
        .any(|label| line.starts_with(label.as_bytes()))
}

fn continues_opening(line: &[u8]) -> bool {
    is_opening(line) || line.first().is_none_or(u8::is_ascii_whitespace)
}

fn is_headline(line: &[u8]) -> bool {
    let line = line.strip_prefix(MARKDOWN_HEADING).unwrap_or(line);
    marks::HEADLINES.iter().any(|headline| {
        // Not `Root cause 2 (likely)`, which stands inside a report.
        let rest = line.strip_prefix(headline.as_bytes());
        rest.is_some_and(|rest| {
            !rest
                .trim_ascii_start()
                .first()
                .is_some_and(u8::is_ascii_digit)
        })
    })
}

/// `whydown 1.0.0 read 2 files, 14 lines.`
fn is_markdown_footer(line: &[u8]) -> bool {
    let version = line.strip_prefix(concat!(env!("CARGO_PKG_NAME"), " ").as_bytes());
    version.is_some_and(|rest| memmem::find(rest, b" read ").is_some() && counts_files(rest))
}

/// The column in which the text begins, if this is the line `Read    2 files, 14 lines`.
fn read_gutter(line: &[u8]) -> Option<usize> {
    let amount = line
        .strip_prefix(marks::READ.as_bytes())?
        .strip_prefix(b"  ")?
        .trim_ascii_start();
    (amount.first()?.is_ascii_digit() && counts_files(amount)).then(|| line.len() - amount.len())
}

fn counts_files(text: &[u8]) -> bool {
    [" file, ", " files, "]
        .iter()
        .any(|unit| memmem::find(text, unit.as_bytes()).is_some())
}

fn continues_paragraph(line: &[u8], gutter: usize) -> bool {
    let is_label = |label: &[u8]| {
        label.ends_with(b"  ")
            && label
                .iter()
                .all(|byte| byte.is_ascii_alphabetic() || *byte == b' ')
    };
    line.get(..gutter).is_some_and(is_label) || line.trim_ascii() == marks::ABRIDGED.as_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As release 1.0.0 wrote it.
    const RELEASED: &str = "\
Root cause (confirmed): a certificate has expired
  Evidence   a.log:1
             │ x509: certificate has expired

Root cause 2 (likely): the disk is full

Read         1 file, 14 lines
             in /tmp
Not checked  no metrics (3 rules)
Abridged: `--verbose` shows everything.
";

    fn kept(text: &str) -> String {
        String::from_utf8(without_reports(text.as_bytes())).unwrap()
    }

    #[test]
    fn only_the_reports_own_lines_go() {
        let (before, after) = ("Root cause: unknown to us\nno leader\n", "no space left\n");
        let blank = "\n".repeat(RELEASED.lines().count());
        assert_eq!(
            kept(&format!("{before}{RELEASED}{after}{RELEASED}")),
            format!("{before}{blank}{after}{blank}")
        );
        assert_eq!(kept(before), before);
    }

    #[test]
    fn fuzz_lines_keep_their_numbers() {
        crate::fuzz::run(|random| {
            let text = crate::fuzz::mutate(
                random,
                RELEASED,
                &["\x1b[1m", "\x1b", "\n", "## ", "Read  "],
            );
            let kept = without_reports(&text);
            let ends = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
            assert_eq!(ends(&kept), ends(&text));
            let is_kept_or_blank = |(kept, line): (&[u8], &[u8])| kept == line || kept == b"\n";
            assert!(lines(&kept).zip(lines(&text)).all(is_kept_or_blank));
        });
    }
}
