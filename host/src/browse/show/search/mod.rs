//! Finds the one file that a citation means, or says why there is none.

mod events;
mod refusals;

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::citation::{Citation, Fit, names};
use super::cursor::Cursor;
use super::files::{Omissions, Seeker};
use super::{Excerpt, ShowQuery};
use crate::report::{Problem, ProblemKind};
use crate::scan::event_file::EventFile;
use crate::{Error, Limits, sanitize};

/// How much is shown of a file that is named without a line.
const UNCITED_LINES: u64 = 10_000;
/// How many files that fit equally well are read, and listed.
const MOST_CANDIDATES: usize = 12;
/// Enough to tell an events file.
const HEAD_BYTES: u64 = 4096;

struct Candidate {
    path: String,
    lines: Vec<String>,
    /// How many lines it has, if that is too few for the citation.
    too_few: Option<u64>,
    is_from_events: bool,
}

pub(super) struct Search<'a> {
    citation: &'a Citation<'a>,
    /// The first and the last line to read.
    first: u64,
    last: u64,
    /// How many of them are shown.
    limit: u64,
    is_only_input: bool,
    longest_line: usize,
    /// The best fit so far, and the first files that have it.
    fit: Option<Fit>,
    candidates: Vec<Candidate>,
    /// The other files that fit, as well or worse.
    others: Vec<(Fit, String)>,
    /// The folders that all files share, which reports leave out.
    shared: Option<Vec<String>>,
    /// The first path of each file name, for hints.
    files: BTreeMap<String, String>,
    problems: Vec<Problem>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        citation: &'a Citation<'a>,
        query: &ShowQuery,
        is_only_input: bool,
        limits: &Limits,
    ) -> Self {
        let (first, last, limit) = match citation.lines {
            Some((first, last)) => {
                let first = first.saturating_sub(query.before).max(1);
                (first, last.saturating_add(query.after), query.limit)
            }
            None => (1, u64::MAX, query.limit.min(UNCITED_LINES)),
        };
        Self {
            citation,
            first,
            // One line more tells whether the file goes on.
            last: last.min(first.saturating_add(limit)),
            limit,
            is_only_input,
            longest_line: limits.line_bytes,
            fit: None,
            candidates: Vec::new(),
            others: Vec::new(),
            shared: None,
            files: BTreeMap::new(),
            problems: Vec::new(),
        }
    }

    /// Notes a file, and says whether its lines are needed.
    fn consider(&mut self, path: &str, given: usize) -> bool {
        let mut folders = names(path);
        let file = folders.pop().unwrap_or_default();
        self.files.entry(file.into()).or_insert_with(|| path.into());
        let shared =
            (self.shared).get_or_insert_with(|| folders.iter().map(|it| (*it).into()).collect());
        let same = shared.iter().zip(&folders).take_while(|(a, b)| a == *b);
        shared.truncate(same.count());

        let Some(fit) = self.citation.fit(path, given, self.is_only_input) else {
            return false;
        };
        if let Some(beaten) = self.fit.filter(|best| fit < *best) {
            let beaten = self.candidates.drain(..).map(|it| (beaten, it.path));
            self.others.extend(beaten);
        }
        self.fit = Some(self.fit.map_or(fit, |best| best.min(fit)));
        let is_needed = self.fit == Some(fit) && self.candidates.len() < MOST_CANDIDATES;
        if !is_needed {
            self.others.push((fit, path.into()));
        }
        is_needed
    }

    fn is_too_short(&self, lines: &[String]) -> bool {
        let end = self.first.saturating_add(lines.len() as u64);
        self.citation.lines.is_some_and(|(cited, _)| cited >= end)
    }

    fn read_file(&mut self, path: String, reader: &mut dyn Read) -> io::Result<()> {
        let mut cursor = Cursor::new(reader, self.longest_line);
        let lines = cursor.lines(self.first, self.last);
        let too_few = self.is_too_short(&lines).then(|| cursor.count_lines());
        let outcome = match cursor.finish() {
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                let problem = Problem::new(ProblemKind::Limit, &path, error.to_string());
                self.problems.push(problem);
                Ok(())
            }
            other => other,
        };
        self.candidates.push(Candidate {
            path,
            lines,
            too_few,
            is_from_events: false,
        });
        outcome
    }

    pub(super) fn conclude(mut self, omissions: Omissions) -> Result<Excerpt, Error> {
        self.problems.extend(omissions.problems.iter().cloned());
        // A report's paths begin at the shared folder. Any other end of a path may as well mean a deeper file.
        let shared = self.shared.as_ref().map_or(0, Vec::len);
        let is_as_reported = !matches!(self.fit, Some(Fit::Below(depth)) if depth > shared);
        let best = self.fit;
        self.others
            .retain(|(fit, _)| Some(*fit) == best || (!is_as_reported && *fit != Fit::Moved));
        let has_line = |it: &Candidate| !self.is_too_short(&it.lines);
        let long_enough: Vec<usize> = (0..self.candidates.len())
            .filter(|at| has_line(&self.candidates[*at]))
            .collect();
        let mut message = match (long_enough.as_slice(), self.others.is_empty()) {
            ([only], true) => return Ok(self.excerpt(*only)),
            ([], true) if self.candidates.is_empty() => self.none_fits(&omissions),
            ([], true) => self.past_the_end(),
            _ => self.several_fit(&long_enough),
        };
        for problem in self.problems.iter().take(MOST_CANDIDATES) {
            message.push(format!("  {problem}"));
        }
        let message: Vec<String> = message.iter().map(|line| sanitize(line)).collect();
        Err(Error::Citation(message.join("\n")))
    }

    fn excerpt(mut self, at: usize) -> Excerpt {
        let Candidate {
            path,
            mut lines,
            is_from_events,
            ..
        } = self.candidates.swap_remove(at);
        let mut notes = Vec::new();
        if is_from_events && lines.iter().any(String::is_empty) {
            notes.push(
                "This is from an events file, so a line that was no event is shown empty.".into(),
            );
        }
        if lines.len() as u64 > self.limit {
            lines.pop();
            let (next, end) = (self.last, self.last + self.limit - 1);
            notes.push(format!(
                "The file goes on; add :{next}-{end} to its name for more."
            ));
        }
        Excerpt {
            source: path,
            first: self.first,
            cited: self.citation.lines,
            lines,
            notes,
            problems: self.problems,
        }
    }
}

impl Seeker for Search<'_> {
    /// Any file may be an archive.
    fn wants(&self, _: &str) -> bool {
        true
    }

    fn expects(&self, path: &str) -> bool {
        self.citation.source.starts_with(path) || path.ends_with(self.citation.source)
    }

    fn read(&mut self, path: &str, given: usize, reader: &mut dyn Read) -> io::Result<()> {
        let path = sanitize(path);
        let mut head = Vec::new();
        // A read that fails here fails again below.
        drop((&mut *reader).take(HEAD_BYTES).read_to_end(&mut head));
        let mut whole = head.as_slice().chain(reader);
        let is_itself_cited = self
            .citation
            .fit(&path, given, self.is_only_input)
            .is_some();
        if EventFile::begins(&head) && !is_itself_cited {
            self.read_events(&mut whole)
        } else if self.consider(&path, given) {
            self.read_file(path, &mut whole)
        } else {
            Ok(())
        }
    }

    fn is_done(&self) -> bool {
        self.fit == Some(Fit::Exact)
    }
}
