//! The lines around one that a report cites, from evidence that may still be packed.
//!
//! | Module | Job |
//! |---|---|
//! | `citation`, `search` | which file `SOURCE:LINE` means |
//! | `files` | one pass over the input, which ends as soon as it can |
//! | `cursor` | masked lines of one file, by their numbers |
//! | `surroundings` | the same for every quote of a report |

mod citation;
mod cursor;
mod files;
mod search;
mod surroundings;

use std::fmt::Write;

use anstyle::Style;
use serde::Serialize;

pub(crate) use surroundings::surround;

use self::citation::Citation;
use self::search::Search;
use super::words::paint;
use crate::control::Control;
use crate::report::Problem;
use crate::{Error, Input, Limits};

/// Which lines are wanted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShowQuery {
    /// `SOURCE:LINE` as any report cites it, `SOURCE:FIRST-LAST`, or `SOURCE` for the start of the file.
    pub citation: String,
    /// How many lines before those.
    pub before: u64,
    /// How many after them.
    pub after: u64,
    /// At most so many lines in all, which has to be more than `before`. A note says where the rest begins.
    pub limit: u64,
}

impl ShowQuery {
    /// The default of `before` and `after`.
    pub const CONTEXT: u64 = 10;

    /// A citation, with [`CONTEXT`](Self::CONTEXT) lines on either side.
    pub fn new(citation: impl Into<String>) -> Self {
        Self {
            citation: citation.into(),
            before: Self::CONTEXT,
            after: Self::CONTEXT,
            limit: u64::MAX,
        }
    }
}

/// Consecutive lines of one file.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// The file's whole path.
    pub source: String,
    /// The number of the first of `lines`, from 1.
    pub first: u64,
    /// The first and the last line that were cited, if any were.
    pub cited: Option<(u64, u64)>,
    /// Masked, and safe to print.
    pub lines: Vec<String>,
    /// Sentences for the user.
    pub notes: Vec<String>,
    /// What kept parts of the input from being read.
    pub problems: Vec<Problem>,
}

impl Excerpt {
    /// The path, and then the numbered lines with the cited ones marked. `color` adds a terminal's colour codes.
    #[must_use]
    pub fn render(&self, color: bool) -> String {
        let (bold, dim) = (Style::new().bold(), Style::new().dimmed());
        let last = self.first + self.lines.len().saturating_sub(1) as u64;
        let width = last.to_string().len();
        let mut text = paint(&self.source, bold, color) + "\n";
        for (number, line) in (self.first..).zip(&self.lines) {
            let is_cited = (self.cited).is_some_and(|(from, to)| (from..=to).contains(&number));
            let row = if is_cited {
                paint(&format!("> {number:>width$}  {line}"), bold, color)
            } else {
                format!(
                    "  {}  {line}",
                    paint(&format!("{number:>width$}"), dim, color)
                )
            };
            // Writing to a string cannot fail.
            let _ = writeln!(text, "{}", row.trim_end());
        }
        text
    }
}

pub(crate) fn show(
    query: &ShowQuery,
    inputs: Vec<Input>,
    limits: &Limits,
    control: &Control,
) -> Result<Excerpt, Error> {
    let citation = Citation::parse(&query.citation)?;
    let mut search = Search::new(&citation, query, inputs.len() == 1, limits);
    let omissions = files::seek(&mut search, inputs, limits, control)?;
    search.conclude(omissions)
}
