//! Gives each quote of a report the lines next to it, in one pass that opens only the files that are cited.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::Bound;

use super::cursor::Cursor;
use super::files::{self, Seeker};
use crate::control::Control;
use crate::input::Replay;
use crate::report::{Evidence, Report};
use crate::words::cut;
use crate::{Error, Limits, sanitize};

/// How many lines a quote gets on either side, and how much of each.
const LINES: u64 = 4;
const LINE_BYTES: usize = 240;

struct Quotes<'a> {
    /// By the file, until that has been read.
    open: BTreeMap<String, Vec<&'a mut Evidence>>,
    longest_line: usize,
}

pub(crate) fn surround(
    report: &mut Report,
    replay: Replay,
    limits: &Limits,
    control: &Control,
) -> Result<(), Error> {
    let mut open = BTreeMap::<_, Vec<_>>::new();
    for finding in &mut report.findings {
        let of_rivals = finding.rivals.iter_mut().flat_map(|it| &mut it.evidence);
        for quote in finding.evidence.iter_mut().chain(of_rivals) {
            open.entry(quote.source.clone()).or_default().push(quote);
        }
    }
    if open.is_empty() {
        return Ok(());
    }
    let inputs = replay.inputs(|name, cause| {
        report.assumptions.push(sanitize(&format!(
            "The quotes from {name} lack the lines around them, since no copy of it could be kept: {cause}."
        )));
    });
    let mut quotes = Quotes {
        open,
        longest_line: limits.line_bytes,
    };
    // The report has named the input's problems already, and stands even if the input has gone since.
    match files::seek(&mut quotes, inputs, limits, control) {
        Err(Error::Cancelled) => Err(Error::Cancelled),
        _ => Ok(()),
    }
}

impl Seeker for Quotes<'_> {
    fn wants(&self, path: &str) -> bool {
        let path = sanitize(path);
        let inside = format!("{path}!/");
        let from_there = (Bound::Included(inside.as_str()), Bound::Unbounded);
        let mut next = self.open.range::<str, _>(from_there);
        self.open.contains_key(&path) || next.next().is_some_and(|(it, _)| it.starts_with(&inside))
    }

    fn expects(&self, _: &str) -> bool {
        true
    }

    fn read(&mut self, path: &str, _: usize, reader: &mut dyn Read) -> io::Result<()> {
        let mut quotes = self.open.remove(&sanitize(path)).unwrap_or_default();
        quotes.sort_by_key(|quote| quote.line);
        let mut cursor = Cursor::new(reader, self.longest_line);
        for quote in quotes {
            let line = quote.line.max(1);
            let first = line.saturating_sub(LINES).max(1);
            let lines = cursor.lines(first, line.saturating_add(LINES));
            let short = |lines: &[String]| -> Vec<String> {
                let lines = lines.iter().map(|line| cut(line, LINE_BYTES));
                lines.map(|line| line.replace('\t', " ")).collect()
            };
            if let Some((before, [own, after @ ..])) =
                lines.split_at_checked((line - first) as usize)
                && is_quoted(own, quote)
            {
                (quote.before, quote.after) = (short(before), short(after));
            }
        }
        cursor.finish()
    }

    fn is_done(&self) -> bool {
        self.open.is_empty()
    }
}

/// The file may have been rotated since it was analyzed, and a quote from an export need not stand at its line.
fn is_quoted(line: &str, quote: &Evidence) -> bool {
    let words = quote.text.split(|it: char| !it.is_ascii_alphanumeric());
    let (found, missing): (Vec<&str>, Vec<&str>) = words.partition(|word| line.contains(word));
    found.concat().len() >= missing.concat().len()
}
