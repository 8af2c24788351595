//! The reply to a customer: cause, proof, action and what to send, in at most 20 lines.
//!
//! It begins and ends as the Markdown report does, so that it is known for a report when it comes back in a ticket.

mod reply;

use self::reply::{Kind, Need, Part, Reply};
use super::{markdown, outline, prose, words};
use crate::report::Report;

const MOST_LINES: usize = 20;
/// It is pasted into a mail or a ticket, so the terminal's width does not matter.
const COLUMNS: usize = 100;
const GUTTER: usize = 8;
/// With these, the parts that are always shown fit: 3 lines for the frame, 2 for the headline, 4 for the proof, 3 each
/// for a step and a request, and 2 each for a further fault or a lead, and for a problem.
const PROSE_LINES: usize = 2;
const INSTRUCTION_LINES: usize = 3;
const QUOTE_LINES: usize = 3;
/// The cluster, an empty line, and the last line.
const FRAME_LINES: usize = 3;

pub(super) fn text(report: &Report) -> String {
    let reply = Reply::to(report);
    let mut lines = Vec::from_iter(
        cluster(report)
            .map(|(label, line)| words::clip(&format!("{label} {line}"), COLUMNS).into_owned()),
    );
    lines.extend(headline(&reply));
    lines.push(String::new());
    let mut previous = "";
    for part in fitting(&reply) {
        let is_first = std::mem::replace(&mut previous, part.label) != part.label;
        let mut label = if is_first { part.label } else { "" };
        for line in lines_of(part) {
            lines.push(format!("{:GUTTER$}{line}", std::mem::take(&mut label)));
        }
    }
    lines.push(footer(report, &reply));
    lines.join("\n") + "\n"
}

/// The same parts, which take one line each here.
pub(super) fn markdown(report: &Report) -> String {
    let reply = Reply::to(report);
    let opening =
        cluster(report).map(|(label, line)| format!("**{label}** {}", markdown::inline(&line)));
    let mut lines = Vec::from_iter(opening);
    let (verdict, title) = reply
        .headline
        .split_once(": ")
        .unwrap_or((&reply.headline, ""));
    lines.push(match title {
        "" => format!("## {verdict}"),
        title => format!("## {verdict}: {}", markdown::inline(title)),
    });
    for part in fitting(&reply) {
        let text = match part.text.split_once('\n') {
            Some((place, quote)) => format!("{}: {}", markdown::code(place), markdown::code(quote)),
            None => markdown::inline(&part.text),
        };
        lines.push(format!("- **{}:** {text}", part.label));
    }
    lines.extend([String::new(), markdown::inline(&footer(report, &reply))]);
    lines.join("\n") + "\n"
}

fn cluster(report: &Report) -> Option<(&'static str, String)> {
    let mut lines = outline::opening(report).into_iter();
    lines.find(|(label, _)| *label == crate::report::marks::CLUSTER)
}

fn headline(reply: &Reply) -> Vec<String> {
    cut(wrap(&reply.headline, COLUMNS), PROSE_LINES)
}

fn footer(report: &Report, reply: &Reply) -> String {
    let is_a_step = |part: &&Part| part.label == reply::ACTION;
    let shown = fitting(reply).into_iter().filter(is_a_step).count();
    let left_out = match reply.parts.iter().filter(is_a_step).count() - shown {
        0 => "This is a summary".into(),
        more => format!("The full report has {}", words::count(more, "more step")),
    };
    format!(
        "whydown {} read {}. {left_out}.",
        report.version,
        words::amount_read(report)
    )
}

/// The parts for which there is room, in reading order.
fn fitting(reply: &Reply) -> Vec<&Part> {
    let mut room = MOST_LINES - FRAME_LINES - headline(reply).len();
    let mut by_need = Vec::from_iter(reply.parts.iter().enumerate());
    by_need.sort_by_key(|(_, part)| part.need);
    // A later step makes no sense without an earlier one.
    let mut closed = Vec::new();
    by_need.retain(|(_, part)| {
        let lines = lines_of(part).len();
        let fits = part.need == Need::Always || (lines <= room && !closed.contains(&part.label));
        if fits {
            room = room.saturating_sub(lines);
        } else {
            closed.push(part.label);
        }
        fits
    });
    by_need.sort_by_key(|(at, _)| *at);
    by_need.into_iter().map(|(_, part)| part).collect()
}

fn lines_of(part: &Part) -> Vec<String> {
    let room = COLUMNS - GUTTER;
    match part.kind {
        Kind::Prose => cut(wrap(&part.text, room), PROSE_LINES),
        Kind::Instruction => {
            let mut lines = wrap(&part.text, room);
            // Rather one long line than a lost word.
            if lines.len() > INSTRUCTION_LINES {
                let rest = lines.split_off(INSTRUCTION_LINES - 1).join(" ");
                lines.push(rest);
            }
            lines
        }
        Kind::Quote => {
            let (place, quote) = part.text.split_once('\n').unwrap_or_default();
            let options = textwrap::Options::new(room - ">  …".chars().count());
            let wrapped = textwrap::wrap(
                quote,
                options.word_splitter(textwrap::WordSplitter::NoHyphenation),
            );
            let mut lines = Vec::from_iter(wrapped.iter().map(|line| format!("> {line}")));
            // An error's reason stands at its end.
            if lines.len() > QUOTE_LINES {
                lines.drain(1..=lines.len() - QUOTE_LINES);
                lines[0] += " …";
            }
            lines.insert(0, place.to_owned());
            lines
        }
    }
}

/// A command is one word, and overflows rather than breaks.
fn wrap(text: &str, columns: usize) -> Vec<String> {
    let spelled = |span: &prose::Span<'_>| match span {
        prose::Span::Text(text) => (*text).to_owned(),
        code => format!("`{}`", code.text()),
    };
    let words = prose::words(prose::spans(text)).into_iter();
    prose::fill(
        words.map(|spans| spans.iter().map(spelled).collect()),
        columns,
    )
}

fn cut(mut lines: Vec<String>, most: usize) -> Vec<String> {
    if lines.len() > most {
        lines.truncate(most);
        lines[most - 1] += " …";
    }
    lines
}
