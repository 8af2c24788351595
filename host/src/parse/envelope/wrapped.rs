//! Puts together log lines that a terminal or a mail client broke at a fixed width.
//!
//! No single line shows that it was broken, so the width is learned from the file's first lines, and only where
//! nearly all of them agree.

use std::borrow::Cow;

use super::lines::ends_block;
use super::{Framing, Labelled, Pieces, Window, object};
use crate::parse::{Format, line};

const SAMPLED_LINES: usize = 200;
const WIDTHS: std::ops::RangeInclusive<usize> = 40..=400;
/// At these, two lines of one length are no coincidence.
const TERMINAL_WIDTHS: [usize; 5] = [80, 100, 120, 132, 160];
/// Mail is wrapped at no more than this, and few logs have no longer line.
const MAIL_WIDTH: usize = 80;
/// How many breaks have to fit the width, in all and for each that does not.
const LEAST_BREAKS: usize = 2;
const BREAKS_PER_EXCEPTION: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Break {
    /// At the last column, even inside a word.
    AtColumn,
    /// At the last space that fits.
    AtSpace,
}

/// The kinds of a line's first characters, which the lines of one format share.
type Opening = [u8; 4];

pub(super) struct Wrapped {
    style: Break,
    width: usize,
    /// How records begin. The rest of a broken line may look like a log line too, but of the program inside.
    openings: Vec<Opening>,
}

/// A line without the `> ` of a quotation.
fn unquoted(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix('>') {
        text = rest.strip_prefix(' ').unwrap_or(rest);
    }
    text
}

fn opening(text: &str) -> Opening {
    let mut opening = Opening::default();
    for (kind, byte) in opening.iter_mut().zip(text.bytes()) {
        *kind = match byte {
            b'0'..=b'9' => b'9',
            b'A'..=b'Z' => b'A',
            b'a'..=b'z' => b'a',
            _ => byte,
        };
    }
    opening
}

fn is_log_line(text: &str) -> bool {
    let is_dated =
        || line::parse_time(text).is_some_and(|(_, len)| text[len..].starts_with([' ', '\t', '|']));
    text.starts_with("{\"") || line::is_log_line(text) || is_dated()
}

/// `Error: ` or `chown: `, with which commands begin what they print.
fn begins_with_tag(text: &str) -> bool {
    let is_name = |tag: &str| {
        tag.bytes()
            .all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
    };
    text.split_once(": ").is_some_and(|(tag, _)| is_name(tag))
}

fn columns(text: &str) -> usize {
    text.chars().count()
}

pub(super) fn sniff(window: Window<'_>, first_lines: &[Cow<'_, str>]) -> Option<Wrapped> {
    let first = first_lines
        .iter()
        .map(|text| unquoted(text))
        .find(|text| is_log_line(text))?;
    // Nearly every log is ruled out by how its lines begin and how long they are, which costs little to see.
    let (mut texts, mut unlike) = (Vec::new(), 0);
    for text in window.lines().take(SAMPLED_LINES) {
        if text.len() > *WIDTHS.end() && is_log_line(unquoted(&text)) {
            return None;
        }
        unlike += usize::from(opening(unquoted(&text)) != opening(first));
        texts.push(text);
    }
    if unlike < LEAST_BREAKS {
        return None;
    }
    let sampled = |text: &Cow<'_, str>| Sampled {
        is_log_line: is_log_line(unquoted(text)),
        text: unquoted(text).to_owned(),
    };
    let lines: Vec<Sampled> = texts.iter().map(sampled).collect();
    let of_log_lines = lines.iter().filter(|line| line.is_log_line);
    // A word that is longer than the width is left whole, and prose around the log may have any width.
    let of_words = lines
        .chunk_by(|_, next| !ends_block(&next.text))
        .flat_map(|block| block.iter().skip_while(|line| !line.is_log_line))
        .filter(|line| line.text.trim().contains(' '));
    [
        (Break::AtColumn, widest(of_log_lines)),
        (Break::AtSpace, widest(of_words)),
    ]
    .into_iter()
    .filter(|(_, width)| WIDTHS.contains(width))
    .map(|(style, width)| Wrapped {
        style,
        width,
        openings: vec![opening(first)],
    })
    .map(|wrapped| (wrapped.fit(&lines), wrapped))
    .filter(|(fit, wrapped)| wrapped.is_plausible(fit, &lines))
    .min_by_key(|(fit, _)| fit.exceptions + fit.left_over)
    .map(|(_, wrapped)| wrapped)
}

struct Sampled {
    text: String,
    is_log_line: bool,
}

fn widest<'a>(lines: impl Iterator<Item = &'a Sampled>) -> usize {
    lines.map(|line| columns(&line.text)).max().unwrap_or(0)
}

/// How well a width accounts for the lines that follow log lines and are none themselves.
#[derive(Default)]
struct Fit {
    breaks: usize,
    /// The breaks that are not the first in their record.
    second_breaks: usize,
    /// The breaks in the very last column.
    full_breaks: usize,
    /// Lines between two log lines that are no part of the first.
    exceptions: usize,
    /// Lines below the last record of a block, which may just be what its sender wrote next.
    left_over: usize,
}

impl Wrapped {
    fn fit(&self, lines: &[Sampled]) -> Fit {
        let (mut fit, mut was_broken) = (Fit::default(), false);
        // Those since the last log line of this block, if there is one.
        let mut strays = None;
        for (previous, next) in lines.iter().zip(&lines[1..]) {
            if previous.is_log_line {
                fit.exceptions += strays.replace(0).unwrap_or(0);
            }
            let in_record = previous.is_log_line || was_broken;
            let is_broken = in_record && self.joint(&previous.text, &next.text).is_some();
            // Lines that begin like a log's or a command's stand below full ones by chance, so they prove nothing.
            if is_broken && !next.is_log_line && !begins_with_tag(&next.text) {
                fit.breaks += 1;
                fit.second_breaks += usize::from(was_broken);
                fit.full_breaks += usize::from(self.is_full(&previous.text));
            }
            let is_stray = !is_broken && !next.is_log_line && !next.text.starts_with([' ', '\t']);
            if ends_block(&next.text) {
                fit.left_over += strays.take().unwrap_or(0);
            } else if is_stray && let Some(strays) = &mut strays {
                *strays += 1;
            }
            was_broken = is_broken;
        }
        fit.left_over += strays.unwrap_or(0);
        fit
    }

    fn is_plausible(&self, fit: &Fit, lines: &[Sampled]) -> bool {
        let is_no_coincidence = match self.style {
            Break::AtColumn if fit.full_breaks * 2 < fit.breaks => false,
            Break::AtColumn => {
                TERMINAL_WIDTHS.contains(&self.width)
                    || fit.second_breaks > 0
                    || self.has_unlike_full_lines(lines)
            }
            Break::AtSpace => self.width <= MAIL_WIDTH || fit.second_breaks >= LEAST_BREAKS,
        };
        is_no_coincidence && fit.breaks >= LEAST_BREAKS.max(fit.exceptions * BREAKS_PER_EXCEPTION)
    }

    /// `fold` counts bytes, and terminals count characters.
    fn is_full(&self, text: &str) -> bool {
        columns(text) == self.width || text.len() == self.width
    }

    /// Whether different messages have the full width. One that is repeated has it by chance.
    fn has_unlike_full_lines(&self, lines: &[Sampled]) -> bool {
        let mut messages: Vec<String> = lines
            .iter()
            .filter(|line| line.is_log_line && columns(&line.text) == self.width)
            .map(|line| {
                line.text
                    .replace(|letter: char| letter.is_ascii_digit(), "")
            })
            .collect();
        messages.sort_unstable();
        messages.dedup();
        messages.len() > LEAST_BREAKS
    }

    /// What stood between two lines, if the second is the rest of the first.
    fn joint(&self, previous: &str, next: &str) -> Option<&'static str> {
        if ends_block(next) || (self.openings.contains(&opening(next)) && is_log_line(next)) {
            return None;
        }
        match self.style {
            Break::AtColumn if self.is_full(previous) => Some(""),
            // Copying drops a space in the last column.
            Break::AtColumn => {
                (columns(previous) + 1 == self.width && !is_log_line(next)).then_some(" ")
            }
            Break::AtSpace => {
                let word = next.split(' ').next().unwrap_or_default();
                // `fold -s` keeps the space at the end of the line, so that has to fit too.
                let had_no_room = columns(previous.trim_end()) + 1 + columns(word) >= self.width;
                let joint = if previous.ends_with(' ') { "" } else { " " };
                (had_no_room && !next.starts_with([' ', '\t'])).then_some(joint)
            }
        }
    }
}

impl Framing for Wrapped {
    fn next(&mut self, window: Window<'_>, at: usize, pieces: &mut Pieces) -> Option<usize> {
        let (first, below) = window.line(at)?;
        let first = unquoted(&first);
        if !is_log_line(first) {
            pieces.text(at..below);
            return Some(below);
        }
        if !self.openings.contains(&opening(first)) {
            self.openings.push(opening(first));
        }
        let (mut text, mut previous) = (first.to_owned(), first.to_owned());
        let end = window.take_lines(below, |next| {
            let next = unquoted(next);
            // The lines of a stack trace stay with their record.
            let goes_on =
                || !ends_block(next) && !is_log_line(next) && line::may_continue(next.as_bytes());
            let Some(joint) = self
                .joint(&previous, next)
                .or_else(|| goes_on().then_some("\n"))
            else {
                return false;
            };
            text.extend([joint, next]);
            next.clone_into(&mut previous);
            true
        })?;
        let mut labelled = Labelled::default();
        labelled.record.text = text;
        pieces.record(at, object::open_inner(labelled));
        Some(end)
    }

    fn format(&self) -> Format {
        Format::Wrapped
    }
}
