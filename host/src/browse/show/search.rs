//! Finds the one file that a citation means, or says why there is none.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};

use super::citation::{Citation, Fit, names};
use super::cursor::Cursor;
use super::files::{Omissions, Seeker};
use super::{Excerpt, ShowQuery};
use crate::browse::words::{counted, cut, printable_text};
use crate::names::suggestion;
use crate::report::{Problem, ProblemKind};
use crate::scan::event_file::EventFile;
use crate::{Error, Event, EventKind, Limits, mask, sanitize};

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
        });
        outcome
    }

    /// An events file stands for the files that it was made from, and has those of their lines that became events.
    fn read_events(&mut self, reader: &mut dyn Read) -> io::Result<()> {
        let mut files = BTreeMap::<String, Option<BTreeMap<u64, String>>>::new();
        let mut reader = BufReader::new(reader);
        let mut json = Vec::new();
        while (&mut reader)
            .take(self.longest_line as u64)
            .read_until(b'\n', &mut json)?
            > 0
        {
            let event: Event = serde_json::from_slice(&json).unwrap_or_default();
            json.clear();
            if event.source.is_empty() || event.kind == EventKind::Sample && event.raw.is_empty() {
                continue;
            }
            let fits = || {
                self.citation
                    .fit(&event.source, 0, false)
                    .map(|_| BTreeMap::new())
            };
            if let Some(lines) = files.entry(event.source.clone()).or_insert_with(fits) {
                let raw = if event.raw.is_empty() {
                    &event.message
                } else {
                    &event.raw
                };
                let masked = mask::text(raw);
                let numbered = (event.line..=self.last).zip(masked.split('\n'));
                let wanted = numbered.filter(|(number, _)| *number >= self.first);
                lines.extend(wanted.map(|(number, line)| (number, printable_text(line))));
            }
        }
        for (path, found) in files {
            if self.consider(&sanitize(&path), 0)
                && let Some(mut found) = found
            {
                let last = found.keys().next_back().copied().unwrap_or_default();
                let lines =
                    (self.first..=last).map(|number| found.remove(&number).unwrap_or_default());
                self.candidates.push(Candidate {
                    path: sanitize(&path),
                    lines: lines.collect(),
                    too_few: None,
                });
            }
        }
        Ok(())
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
            let source = problem.source.as_deref().unwrap_or("input");
            message.push(format!("  {source}: {}", problem.message));
        }
        let message: Vec<String> = message.iter().map(|line| sanitize(line)).collect();
        Err(Error::Citation(message.join("\n")))
    }

    fn excerpt(mut self, at: usize) -> Excerpt {
        let Candidate {
            path, mut lines, ..
        } = self.candidates.swap_remove(at);
        let mut notes = Vec::new();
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

    fn none_fits(&self, omissions: &Omissions) -> Vec<String> {
        let (source, file) = (self.citation.source, self.citation.file());
        let fits = |path: &str| self.citation.fit(path, 0, false).is_some();
        if let Some(unread) = omissions.unread.iter().find(|it| fits(&it.path)) {
            return vec![format!("{} is not read: {}", unread.path, unread.reason)];
        }
        let hint = match self.files.get(file) {
            _ if source.is_empty() => return vec!["name the file too, as SOURCE:LINE".into()],
            Some(path) => format!("; one of that name is {path}"),
            None => suggestion(file, self.files.keys().map(String::as_str)),
        };
        vec![format!("the input has no file `{source}`{hint}")]
    }

    fn past_the_end(&self) -> Vec<String> {
        let (line, _) = self.citation.lines.unwrap_or_default();
        let describe = |it: &Candidate| match it.too_few {
            Some(lines) if lines < line => {
                format!(
                    "line {line} is past the end of {}, which has {}",
                    it.path,
                    counted(lines, "line")
                )
            }
            _ => format!("line {line} of {} cannot be read", it.path),
        };
        self.candidates.iter().map(describe).collect()
    }

    /// Each with the cited line, by which the user can tell the one that was quoted.
    fn several_fit(&self, long_enough: &[usize]) -> Vec<String> {
        let line = self.citation.lines.map(|(line, _)| line);
        let place = line.map(|line| format!(":{line}")).unwrap_or_default();
        let read = long_enough
            .iter()
            .map(|at| &self.candidates[*at])
            .map(|it| {
                let text = line.and_then(|line| it.lines.get((line - self.first) as usize));
                (it.path.as_str(), text)
            });
        let mut all: Vec<_> = read.collect();
        all.sort();
        all.extend(self.others.iter().map(|(_, path)| (path.as_str(), None)));
        let (source, count) = (self.citation.source, all.len());
        let mut message = vec![format!(
            "`{source}` is ambiguous: it fits {count} files. Give more of the path:"
        )];
        for (path, text) in all.into_iter().take(MOST_CANDIDATES) {
            message.push(format!("  {path}{place}"));
            message.extend(text.map(|text| format!("      {}", cut(text.trim(), 120))));
        }
        if count > MOST_CANDIDATES {
            message.push(format!("  and {} more", count - MOST_CANDIDATES));
        }
        message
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
