//! A quoted line, with its decisive words marked and the lines around it.

use std::ops::Range;

use serde::Serialize;

use super::commands;
use crate::render::paths::Paths;
use crate::render::words;
use crate::report::Evidence;

/// On each side of a quote.
const MOST_LINES: usize = 20;
/// The whole path is in the command below it.
const LOCATION_COLUMNS: usize = 72;
/// On the first screen, a longer line gives way to its gist.
const LONGEST_AT_A_GLANCE: usize = 140;

#[derive(Serialize)]
pub(super) struct Quote<'a> {
    location: String,
    note: &'a str,
    time: Option<String>,
    line: u64,
    whole: Vec<Piece<'a>>,
    at_a_glance: Vec<Piece<'a>>,
    /// Each with its number.
    before: Vec<(u64, &'a str)>,
    after: Vec<(u64, &'a str)>,
    /// Whether the report has surrounding lines that the page has no room for.
    is_abridged: bool,
    command: Option<String>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
enum Piece<'a> {
    /// Around the message.
    Header(&'a str),
    Message(&'a str),
    Decisive(&'a str),
}

impl<'a> Quote<'a> {
    pub(super) fn new(quote: &'a Evidence, paths: &Paths<'_>, is_surrounded: bool) -> Self {
        let lines = if is_surrounded { MOST_LINES } else { 0 };
        let before = (1..quote.line).rev().zip(quote.before.iter().rev());
        let mut before = Vec::from_iter(before.take(lines).map(|(at, it)| (at, it.as_str())));
        before.reverse();
        let after = (quote.line..=u64::MAX).skip(1).zip(&quote.after);
        let after = Vec::from_iter(after.take(lines).map(|(at, it)| (at, it.as_str())));
        let (text, gist) = (quote.text.trim(), words::gist(quote));
        Self {
            location: paths.location(quote, LOCATION_COLUMNS),
            note: &quote.note,
            time: quote.time.map(|time| words::period(time, time)),
            line: quote.line,
            whole: pieces(text, gist, &quote.focus),
            at_a_glance: at_a_glance(text, gist, &quote.focus),
            is_abridged: before.len() + after.len() < quote.before.len() + quote.after.len(),
            before,
            after,
            command: commands::show(quote),
        }
    }
}

/// A short line whole, or else its gist. If that ends before the decisive words, they follow it.
fn at_a_glance<'a>(line: &'a str, gist: &'a str, focus: &str) -> Vec<Piece<'a>> {
    if line.len() <= LONGEST_AT_A_GLANCE {
        return pieces(line, gist, focus);
    }
    let Some(decisive) = find(line, focus).filter(|_| !gist.contains(focus)) else {
        return pieces(gist, gist, focus);
    };
    let opening = &gist[..gist.floor_char_boundary(LONGEST_AT_A_GLANCE / 2)];
    let from = line.ceil_char_boundary(decisive.start.saturating_sub(LONGEST_AT_A_GLANCE / 2));
    let mut pieces = vec![
        Piece::Message(opening),
        Piece::Header(" … "),
        Piece::Message(&line[from..decisive.start]),
        Piece::Decisive(&line[decisive.clone()]),
    ];
    pieces.extend((decisive.end < line.len()).then_some(Piece::Header("…")));
    pieces
}

/// Where no words are named as decisive, as in an object or an older report, the gist is.
fn pieces<'a>(line: &'a str, gist: &str, focus: &str) -> Vec<Piece<'a>> {
    let gist = gist.trim_matches('…');
    let message = find(line, gist).unwrap_or(0..line.len());
    let decisive = find(line, focus)
        .or_else(|| opening_of(gist, line).filter(|part| part.len() < line.trim_matches('…').len()))
        .unwrap_or(message.start..message.start);
    let (start, end) = (
        message.start.min(decisive.start),
        message.end.max(decisive.end),
    );
    let pieces = [
        (Piece::Header as fn(&'a str) -> Piece<'a>, 0..start),
        (Piece::Message, start..decisive.start),
        (Piece::Decisive, decisive.clone()),
        (Piece::Message, decisive.end..end),
        (Piece::Header, end..line.len()),
    ];
    let filled = pieces.into_iter().filter(|(_, part)| !part.is_empty());
    filled.map(|(kind, part)| kind(&line[part])).collect()
}

fn find(line: &str, part: &str) -> Option<Range<usize>> {
    let at = line.find(part).filter(|_| !part.is_empty())?;
    Some(at..at + part.len())
}

/// The most first words of `gist` that stand in `line`. That of a JSON line is its message, and then its fields.
fn opening_of(gist: &str, line: &str) -> Option<Range<usize>> {
    let ends = gist.match_indices([' ', ':']).map(|(at, _)| at);
    let openings = ends.chain([gist.len()]).filter(|&end| end > 0);
    openings.map_while(|end| find(line, &gist[..end])).last()
}

#[cfg(test)]
mod tests {
    use super::Piece::{Decisive, Header, Message};
    use super::*;

    #[test]
    fn the_focus_is_marked_inside_the_message() {
        assert_eq!(
            pieces(
                "E1225 dial: i/o timeout n=1",
                "dial: i/o timeout…",
                "i/o timeout"
            ),
            [
                Header("E1225 "),
                Message("dial: "),
                Decisive("i/o timeout"),
                Header(" n=1")
            ]
        );
    }

    #[test]
    fn a_glance_has_decisive_words_that_the_gist_lacks() {
        let line = format!("pull failed: {}: no such host", "é".repeat(200));
        let glance = at_a_glance(&line, "pull failed: é…", "no such host");
        assert_eq!(glance[0], Message("pull failed: é…"));
        assert_eq!(glance.last(), Some(&Decisive("no such host")));
    }

    #[test]
    fn without_a_focus_the_message_is_marked_unless_it_is_all() {
        assert_eq!(
            pieces(r#"{"msg":"slow sync","took":3}"#, "slow sync took=3", ""),
            [
                Message(r#"{"msg":""#),
                Decisive("slow sync"),
                Message(r#"","took":3}"#)
            ]
        );
        assert_eq!(pieces("no leader", "no leader", ""), [Message("no leader")]);
    }
}
