//! `SOURCE:LINE`, and the paths that it may stand for.
//!
//! JSON has whole paths. The other formats leave out the folder that all files share, and text also writes `…` for
//! folders in between. The evidence may have been moved, packed or unpacked since.

use crate::Error;
use crate::names::{FOLDERS_LEFT_OUT, abbreviates};

/// What reports call standard input.
const STDIN: &str = "stdin";

pub(super) struct Citation<'a> {
    pub(super) source: &'a str,
    names: Vec<&'a str>,
    /// The first and the last.
    pub(super) lines: Option<(u64, u64)>,
}

/// How well a path fits, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// No other file can be meant.
    Exact,
    /// It is the path's end, after so many folders.
    Below(usize),
    /// It ends as the path does, and begins with where the evidence used to be.
    Moved,
}

/// A path's folders and file. An archive counts as a folder.
pub(super) fn names(path: &str) -> Vec<&str> {
    let names = path.split('/').filter(|name| !matches!(*name, "" | "."));
    names.map(|name| name.trim_end_matches('!')).collect()
}

impl<'a> Citation<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Error> {
        let text = text.trim().trim_matches('`').trim_end_matches(':');
        let (source, place) = text.rsplit_once(':').unwrap_or(("", text));
        let (first, last) = place.split_once('-').unwrap_or((place, place));
        let lines = first.parse::<u64>().ok().zip(last.parse::<u64>().ok());
        if lines.is_some_and(|(first, last)| first == 0 || first > last) {
            return Err(Error::Citation(format!(
                "`{place}` names no lines; they are counted from 1, and a range reads 10-40"
            )));
        }
        let source = if lines.is_some() { source } else { text };
        let typed = |name| {
            if name == "..." {
                FOLDERS_LEFT_OUT
            } else {
                name
            }
        };
        Ok(Self {
            source,
            names: names(source).into_iter().map(typed).collect(),
            lines,
        })
    }

    /// The name without its folders.
    pub(super) fn file(&self) -> &str {
        self.names.last().copied().unwrap_or_default()
    }

    /// `given` is how much of the path names the input, and `is_only_input` whether there is no other.
    pub(super) fn fit(&self, path: &str, given: usize, is_only_input: bool) -> Option<Fit> {
        let (cited, all) = (self.names.as_slice(), names(path));
        let within = names(
            path.get(given..)
                .unwrap_or_default()
                .trim_start_matches('!'),
        );
        let is_the_input = is_only_input && within.is_empty();
        if cited.is_empty() || cited == [STDIN] || all == [STDIN] {
            return (is_the_input || cited == all).then_some(Fit::Exact);
        }
        if cited.last() != all.last() {
            return None;
        }
        if cited == all || (is_only_input && cited == within) {
            return Some(Fit::Exact);
        }
        if let Some(depth) = (0..all.len()).find(|depth| abbreviates(cited, &all[*depth..])) {
            return Some(Fit::Below(depth));
        }
        // A file's name alone is too little, unless it stood at the top of an archive.
        let is_telling = within.len() > 1 || self.source.ends_with(&format!("!/{}", self.file()));
        let shared = if is_telling {
            within.len()
        } else {
            within.len() + 1
        };
        let end = &all[all.len().saturating_sub(shared.max(1))..];
        cited.ends_with(end).then_some(Fit::Moved)
    }
}
