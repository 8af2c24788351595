//! A finding's prose, in which commands stand between backticks.

use serde::Serialize;

/// Code longer than this, with a space in it, is a command that deserves a line of its own.
const LONGEST_INLINE_CODE: usize = 48;
/// The same after a colon, where the sentence pauses anyway.
const LONGEST_AFTER_COLON: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
pub(super) enum Span<'a> {
    Text(&'a str),
    Code(&'a str),
    /// Code that can be set apart from its sentence. The punctuation after it is dropped, so that it is not copied.
    Command(&'a str),
}

impl<'a> Span<'a> {
    pub(super) fn text(self) -> &'a str {
        let (Self::Text(text) | Self::Code(text) | Self::Command(text)) = self;
        text
    }
}

/// Text and code. A backtick without a partner is text.
pub(super) fn spans(mut prose: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    while let Some((text, (code, rest))) = prose
        .split_once('`')
        .and_then(|(text, rest)| Some((text, rest.split_once('`')?)))
    {
        spans.extend([Span::Text(text), Span::Code(code)]);
        prose = rest;
    }
    spans.push(Span::Text(prose));
    spans.retain(|span| !span.text().is_empty());
    spans
}

/// As [`spans`], with long commands set apart where the sentence allows it.
pub(super) fn spans_with_commands(prose: &str) -> Vec<Span<'_>> {
    let mut spans = spans(prose);
    for at in 0..spans.len() {
        let Span::Code(code) = spans[at] else {
            continue;
        };
        let before = at
            .checked_sub(1)
            .map_or(" ", |previous| spans[previous].text());
        let longest = if before.ends_with(": ") {
            LONGEST_AFTER_COLON
        } else {
            LONGEST_INLINE_CODE
        };
        let rest = match spans.get(at + 1) {
            Some(Span::Text(text)) => text.strip_prefix(['.', ',', ';']).unwrap_or(text),
            Some(_) => continue,
            None => "",
        };
        let ends_word = rest.is_empty() || rest.starts_with(' ');
        if code.len() > longest && code.contains(' ') && before.ends_with(' ') && ends_word {
            spans[at] = Span::Command(code);
            if let Some(next) = spans.get_mut(at + 1) {
                *next = Span::Text(rest);
            }
        }
    }
    spans
}

/// Cuts at the spaces of the text, never at those of code. A word is the spans that touch each other.
pub(super) fn words(spans: Vec<Span<'_>>) -> Vec<Vec<Span<'_>>> {
    let mut words = Vec::new();
    let mut word = Vec::new();
    for span in spans {
        let Span::Text(text) = span else {
            word.push(span);
            continue;
        };
        for (index, part) in text.split(' ').enumerate() {
            if index > 0 {
                words.push(std::mem::take(&mut word));
            }
            word.extend((!part.is_empty()).then_some(Span::Text(part)));
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

/// Puts as many words on each line as fit. A longer word overflows.
pub(super) fn fill(words: impl IntoIterator<Item = String>, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut used = 0;
    for word in words {
        let width = textwrap::core::display_width(&word);
        match lines.last_mut() {
            Some(line) if used + 1 + width <= columns => {
                line.extend([" ", &word]);
                used += 1 + width;
            }
            _ => {
                lines.push(word);
                used = width;
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::Span::{Code, Command, Text};
    use super::*;

    const LONG: &str = "oc adm node-logs --role=master -u kubelet --since=-1h";

    #[test]
    fn a_lone_backtick_is_text() {
        assert_eq!(
            spans("run `ls`, it`s safe"),
            [Text("run "), Code("ls"), Text(", it`s safe")]
        );
    }

    #[test]
    fn a_long_command_is_set_apart_without_its_full_stop() {
        assert_eq!(
            spans_with_commands(&format!("Run `{LONG}`. Wait.")),
            [Text("Run "), Command(LONG), Text(" Wait.")]
        );
    }

    #[test]
    fn a_command_in_brackets_stays_in_its_sentence() {
        let prose = format!("the log (`{LONG}`) shows it");
        let words = words(spans_with_commands(&prose));
        assert_eq!(words[2], [Text("("), Code(LONG), Text(")")]);
        assert_eq!(words.len(), 5);
    }
}
