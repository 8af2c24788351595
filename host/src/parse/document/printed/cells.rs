//! Cuts a row into the cells of its header, whether its padding was kept or became tabs, bars or single spaces.

use super::values::{is_age, is_count};

/// The headings that have a space in them, which must be known once the padding is gone.
#[rustfmt::skip]
const PHRASES: [&str; 23] = [
    "ACCESS MODES", "ALLOWED DISRUPTIONS", "CPU LIMITS", "CPU REQUESTS", "CREATED AT", "DEFAULT LIMIT",
    "DEFAULT REQUEST", "FIRST SEEN", "IP FAMILIES", "LAST SCHEDULE", "LAST SEEN", "LIMIT/REQUEST RATIO",
    "MAX UNAVAILABLE", "MEMORY LIMITS", "MEMORY REQUESTS", "MIN AVAILABLE", "NODE SELECTOR", "NOMINATED NODE",
    "POD ID", "READINESS GATES", "RECLAIM POLICY", "SERVICE NAME", "STORAGE CLASS",
];

/// Columns that are often blank.
#[rustfmt::skip]
const OPTIONAL: [&str; 12] = [
    "ADDRESS", "ACCESS MODES", "CLAIM", "CONFIG", "DURATION", "ENDPOINTS", "LIMIT", "MESSAGE", "REASON",
    "REQUEST", "STORAGECLASS", "VOLUME",
];
/// Columns whose cells may have spaces in them.
#[rustfmt::skip]
const WORDY: [&str; 10] = [
    "ENDPOINTS", "LIMIT", "MESSAGE", "NAME", "OS-IMAGE", "PORTS", "REQUEST", "RESTARTS", "SCHEDULE", "TARGETS",
];
/// Fitting words to columns takes time that grows with both.
const MAX_FITTED_COLUMNS: usize = 24;
const MAX_CELL_WORDS: usize = 16;

pub(super) struct Header {
    /// In capitals.
    pub(super) names: Vec<String>,
    /// The character at which each column starts, if the header is padded with spaces.
    starts: Option<Vec<usize>>,
}

/// The cells between bars or tabs, if the text has such.
fn delimited(text: &str) -> Option<Vec<&str>> {
    let separator = if text.starts_with('|') || text.contains(" | ") && !text.contains("  ") {
        '|'
    } else {
        text.contains('\t').then_some('\t')?
    };
    Some(
        text.trim_matches('|')
            .split(separator)
            .map(str::trim)
            .collect(),
    )
}

fn padded(text: &str) -> Vec<&str> {
    let cells = text.split("  ").map(str::trim);
    cells.filter(|cell| !cell.is_empty()).collect()
}

impl Header {
    pub(super) fn new(text: &str) -> Self {
        let text = text.to_ascii_uppercase();
        let is_padded = text.contains("  ") && text.is_ascii() && delimited(&text).is_none();
        let (mut names, mut starts) = (Vec::<String>::new(), Vec::new());
        let mut end = 0;
        for word in text.split([' ', '\t', '|']).filter(|word| !word.is_empty()) {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let is_joined = &text[end..start] == " "
                && names.last().is_some_and(|last| {
                    is_padded || PHRASES.contains(&format!("{last} {word}").as_str())
                });
            match names.last_mut().filter(|_| is_joined) {
                Some(last) => last.extend([" ", word]),
                None => {
                    names.push(word.into());
                    starts.push(start);
                }
            }
            end = start + word.len();
        }
        Self {
            names,
            starts: is_padded.then_some(starts),
        }
    }

    /// A cell for each of the first columns. A row that was cut has fewer than the header.
    pub(super) fn cells<'a>(&self, row: &'a str) -> Option<Vec<&'a str>> {
        let has_all = |cells: &Vec<&str>| cells.len() == self.names.len();
        let delimited = delimited(row);
        let without_blanks = || {
            let mut cells = delimited.clone()?;
            cells.retain(|cell| !cell.is_empty());
            Some(cells)
        };
        let is_sound = |cells: &Vec<&str>| {
            self.names
                .iter()
                .zip(cells)
                .all(|(name, cell)| may_hold(name, cell))
        };
        self.aligned(row)
            .filter(is_sound)
            .or_else(|| delimited.clone().filter(has_all).filter(is_sound))
            .or_else(|| without_blanks().filter(has_all).filter(is_sound))
            .or_else(|| Some(padded(row)).filter(has_all).filter(is_sound))
            .or_else(|| self.fitted(row))
    }

    /// The cells below the headings, if each of them starts after padding.
    fn aligned<'a>(&self, row: &'a str) -> Option<Vec<&'a str>> {
        let starts = self.starts.as_ref()?;
        let mut offsets = row.char_indices().map(|(offset, _)| offset);
        let (mut cells, mut from) = (Vec::new(), offsets.next()?);
        for pair in starts.windows(2) {
            let Some(to) = offsets.nth(pair[1] - pair[0] - 1) else {
                break;
            };
            let (cell, is_blank_next) = (&row[from..to], row[to..].starts_with("  "));
            if !cell.ends_with("  ") || (row[to..].starts_with(' ') && !is_blank_next) {
                return None;
            }
            cells.push(cell);
            from = to;
        }
        let is_last_column = cells.len() + 1 == starts.len();
        // Two cells in the room of one mean that the row was padded for another table.
        let is_one = |cell: &&str| !cell.trim_end().contains("  ");
        let is_aligned = cells.iter().all(is_one) && (is_last_column || is_one(&&row[from..]));
        cells.push(&row[from..]);
        (is_aligned && cells.len() > 1).then(|| cells.into_iter().map(str::trim).collect())
    }

    /// Deals out the row's words so that each column gets what it can hold.
    fn fitted<'a>(&self, row: &'a str) -> Option<Vec<&'a str>> {
        let words: Vec<&str> = row
            .split([' ', '\t', '|'])
            .filter(|word| !word.is_empty())
            .collect();
        let mut cells = Vec::new();
        let can_fit = self.names.len() <= MAX_FITTED_COLUMNS;
        let mut dead_ends = Vec::new();
        (can_fit && fit(row, &self.names, &words, &mut cells, &mut dead_ends)).then_some(cells)
    }
}

/// `dead_ends` are the numbers of columns and of words left that are known not to fit.
fn fit<'a>(
    row: &'a str,
    names: &[String],
    words: &[&'a str],
    cells: &mut Vec<&'a str>,
    dead_ends: &mut Vec<(usize, usize)>,
) -> bool {
    let Some((name, later)) = names.split_first() else {
        return words.is_empty();
    };
    if dead_ends.contains(&(names.len(), words.len())) {
        return false;
    }
    let is_wordy = WORDY.contains(&name.as_str());
    let lengths: Vec<usize> = match later.is_empty() {
        true if is_wordy || name == "STATUS" => vec![words.len()],
        _ if is_wordy => (1..=MAX_CELL_WORDS).chain([0]).collect(),
        _ => vec![1, 0],
    };
    for length in lengths.into_iter().filter(|length| *length <= words.len()) {
        let (own, rest) = words.split_at(length);
        let cell = span(row, own);
        let may_be_blank = match name.as_str() {
            // A claim has a capacity exactly when it has a volume.
            "CAPACITY" => cells.last() == Some(&""),
            // A node's version comes later, and is never blank.
            "VERSION" => cells.len() == 1,
            name => OPTIONAL.contains(&name),
        };
        if (length > 0 || may_be_blank) && may_hold(name, cell) {
            cells.push(cell);
            if fit(row, later, rest, cells, dead_ends) {
                return true;
            }
            cells.pop();
        }
    }
    dead_ends.push((names.len(), words.len()));
    false
}

/// The text of `row` from the first of these words of it to the last.
pub(super) fn span<'a>(row: &'a str, words: &[&'a str]) -> &'a str {
    let offset = |word: &str| word.as_ptr().addr() - row.as_ptr().addr();
    match words.first().zip(words.last()) {
        Some((first, last)) => &row[offset(first)..offset(last) + last.len()],
        None => "",
    }
}

/// Whether a cell has the form that this column has in every kind's table.
fn may_hold(column: &str, cell: &str) -> bool {
    let starts_with_digit = cell.starts_with(|first: char| first.is_ascii_digit());
    match column {
        _ if cell.is_empty() => !matches!(column, "NAME" | "NAMESPACE"),
        "NAME" | "NAMESPACE" => !cell.trim_end_matches(" (default)").contains([' ', '\t']),
        "AGE" | "SINCE" => is_age(cell.split(' ').next().unwrap_or_default()),
        "RESTARTS" => {
            let (count, since) = cell.split_once(' ').unwrap_or((cell, "( ago)"));
            is_count(count) && since.starts_with('(') && since.ends_with(" ago)")
        }
        "ACCESS MODES" => cell.starts_with("RW") || cell.starts_with("RO"),
        "ADDRESS" => cell.contains(['.', ':']) || cell == "localhost",
        "CAPACITY" => starts_with_digit,
        "CLAIM" => cell.contains('/'),
        "LIMIT" => cell.starts_with("limits.") && !cell.ends_with([':', ',']),
        "REQUEST" => cell.contains(':') && !cell.contains("limits.") && !cell.ends_with([':', ',']),
        "REASON" | "STORAGECLASS" => cell != "<unset>",
        "VERSION" => !matches!(cell, "True" | "False" | "Unknown"),
        _ => true,
    }
}
