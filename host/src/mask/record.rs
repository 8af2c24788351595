//! Reads the fields of a record, whether JSON, YAML, logfmt, XML, Python or Go wrote it.

use super::Span;
use super::syntax::{
    at, before, is_blank, is_name, line_break, line_start, quote_length, quoted, skip, skip_back,
    starts_with, window,
};

/// How far from a field its siblings are looked for, on one line and in a block of lines.
const INLINE_REACH: usize = 2 << 10;
const BLOCK_REACH: usize = 8 << 10;

pub(super) enum Token {
    /// A field's name, without its quotes.
    Label(Span),
    /// The inside of any other string.
    String(Span),
    Word(Span),
    /// A bracket, at this place.
    Open(usize),
    Close(usize),
    /// The end of a line that no comma continues.
    LineEnd,
}

/// The tokens from `index` on. Any text gives tokens.
pub(super) fn tokens(text: &[u8], index: usize) -> Tokens<'_> {
    Tokens {
        text,
        index,
        value_start: None,
    }
}

pub(super) struct Tokens<'a> {
    text: &'a [u8],
    index: usize,
    /// The place just after the last label's sign. A word that begins there is a value, whatever signs it holds.
    value_start: Option<usize>,
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let text = self.text;
        let mut start = skip(text, self.index, |byte| is_blank(byte) || byte == b'\r');
        if at(text, start) == b',' {
            start = skip(text, start, |byte| {
                byte.is_ascii_whitespace() || byte == b','
            });
        }
        // Python marks the kind of a string with a letter.
        if matches!(window(text, start, 2), b"u'" | b"b'") {
            start += 1;
        }
        self.index = start + 1;
        Some(match *text.get(start)? {
            b'\n' => Token::LineEnd,
            b'\\' if let Some(length) = line_break(text, start) => {
                self.index = start + length;
                Token::LineEnd
            }
            b'{' | b'[' => Token::Open(start),
            b'}' | b']' => Token::Close(start),
            b'>' if quote_length(text, start.saturating_sub(1)) > 0 => Token::Close(start),
            b'/' if at(text, start + 1) == b'>' => Token::Close(start),
            _ if quote_length(text, start) > 0 => self.string(start),
            _ => self.word(start),
        })
    }
}

impl Tokens<'_> {
    fn string(&mut self, open: usize) -> Token {
        let start = open + quote_length(self.text, open);
        let inside = quoted(self.text, open).unwrap_or(start..self.text.len());
        // A stray quote must not turn the following lines inside out.
        if let Some(length) = memchr::memchr(b'\n', &self.text[inside.clone()]) {
            self.index = start + length;
            return Token::String(start..self.index);
        }
        self.index = inside.end + quote_length(self.text, inside.end);
        self.index = skip(self.text, self.index, is_blank);
        if self.take_sign() {
            Token::Label(inside)
        } else {
            Token::String(inside)
        }
    }

    fn word(&mut self, start: usize) -> Token {
        let text = self.text;
        let is_value = self.value_start == Some(start);
        let goes_on = |index: usize| match at(text, index) {
            b':' | b'=' => is_value || !is_sign(text, index),
            b'\'' => at(text, index + 1).is_ascii_alphanumeric(),
            b'\\' => quote_length(text, index) == 0 && line_break(text, index).is_none(),
            byte => byte > b' ' && !b"{}[],\"".contains(&byte),
        };
        while goes_on(self.index) {
            self.index += 1;
        }
        let word = start..self.index;
        if self.take_sign() {
            Token::Label(word)
        } else {
            Token::Word(word)
        }
    }

    fn take_sign(&mut self) -> bool {
        let has_sign = is_sign(self.text, self.index);
        if has_sign {
            self.index += 1;
            self.value_start = Some(self.index);
        }
        has_sign
    }
}

/// Whether a colon or an equals sign ties a label to its value. The padding of base64 does not.
fn is_sign(text: &[u8], index: usize) -> bool {
    let next = at(text, index + 1);
    match at(text, index) {
        b':' => true,
        b'=' => before(text, index) != b'=' && next > b' ' && !b"=,]}".contains(&next),
        _ => false,
    }
}

/// The label of the field whose value begins at `value`, after any quotes and brackets that `is_opening` admits.
pub(super) fn label_before(
    text: &[u8],
    value: usize,
    is_opening: impl Fn(u8) -> bool,
) -> Option<Span> {
    const LONGEST_GAP: usize = 128;
    const LONGEST_LABEL: usize = 32;
    let sign = skip_back(text, value, LONGEST_GAP, is_opening);
    if !matches!(before(text, sign), b':' | b'=') {
        return None;
    }
    let end = skip_back(text, sign - 1, LONGEST_LABEL, |byte| {
        b"\"'\\ ".contains(&byte)
    });
    Some(skip_back(text, end, LONGEST_LABEL, is_name)..end).filter(|label| !label.is_empty())
}

/// The label of another field in the same record as `label`, which ends in `ending`.
pub(super) fn sibling(text: &[u8], label: Span, ending: &str) -> Option<Span> {
    let search = Search {
        text,
        label,
        ending,
    };
    match search.own_line() {
        Some(line) => search.below(&line).or_else(|| search.above(&line)),
        None => search.ahead().or_else(|| search.behind()),
    }
}

/// A line of YAML, of indented JSON or of `kubectl describe`.
struct Line {
    start: usize,
    indent: usize,
    /// Where its text begins, after the dash of a list item.
    column: usize,
    label: Option<Span>,
}

impl Line {
    /// Reads the line that begins at `start`, unless it is blank.
    fn at(text: &[u8], start: usize) -> Option<Self> {
        let first = skip(text, start, is_blank);
        if at(text, first).is_ascii_whitespace() {
            return None;
        }
        let content = match window(text, first, 2) {
            b"- " => skip(text, first + 1, is_blank),
            _ => first,
        };
        let name = content + quote_length(text, content);
        let end = skip(text, name, is_name);
        Some(Self {
            start,
            indent: first - start,
            column: content - start,
            label: (at(text, end + quote_length(text, end)) == b':').then_some(name..end),
        })
    }
}

struct Search<'a> {
    text: &'a [u8],
    label: Span,
    ending: &'a str,
}

impl Search<'_> {
    fn is_wanted(&self, label: &Span) -> bool {
        let length = self.ending.len();
        label.len() >= length && starts_with(&self.text[label.end - length..], self.ending)
    }

    /// A label that comes again belongs to the next record.
    fn is_repeated(&self, label: &Span) -> bool {
        self.text[label.clone()] == self.text[self.label.clone()]
    }

    /// The label's line, if it holds no other field.
    fn own_line(&self) -> Option<Line> {
        let line = Line::at(self.text, line_start(self.text, self.label.start)?)?;
        (line.label.as_ref() == Some(&self.label) && self.ahead_on_line().is_none()).then_some(line)
    }

    fn below(&self, own: &Line) -> Option<Span> {
        let starts = memchr::memchr_iter(b'\n', window(self.text, own.start, BLOCK_REACH));
        let lines = starts.filter_map(|end| Line::at(self.text, own.start + end + 1));
        self.first_in(own, lines.take_while(|line| line.indent >= own.column))
    }

    fn above(&self, own: &Line) -> Option<Span> {
        let from = own.start.saturating_sub(BLOCK_REACH);
        let starts = memchr::memrchr_iter(b'\n', &self.text[from..own.start])
            .map(|end| from + end + 1)
            .chain((from == 0).then_some(0));
        // The line with the item's dash is the record's first.
        let mut is_inside = own.indent == own.column;
        let lines = (starts.skip(1))
            .filter_map(|start| Line::at(self.text, start))
            .take_while(|line| std::mem::replace(&mut is_inside, line.indent >= own.column));
        self.first_in(own, lines)
    }

    fn first_in(&self, own: &Line, lines: impl Iterator<Item = Line>) -> Option<Span> {
        lines
            .filter(|line| line.column == own.column)
            .filter_map(|line| line.label)
            .take_while(|label| !self.is_repeated(label))
            .find(|label| self.is_wanted(label))
    }

    fn ahead(&self) -> Option<Span> {
        labels_after(self.text, &self.label)
            .take_while(|label| !self.is_repeated(label))
            .find(|label| self.is_wanted(label))
    }

    fn ahead_on_line(&self) -> Option<Span> {
        self.ahead()
            .filter(|label| !self.text[self.label.end..label.start].contains(&b'\n'))
    }

    /// Strings cannot be read backwards, so each word that may be the label is tried as a start.
    fn behind(&self) -> Option<Span> {
        const MOST_TRIES: usize = 4;
        let ends = self.label.start.saturating_sub(INLINE_REACH)..self.label.start;
        ends.rev()
            .filter(|end| !is_name(self.text[*end]) && self.is_wanted(&(0..*end)))
            .take(MOST_TRIES)
            .map(|end| skip_back(self.text, end, INLINE_REACH, is_name)..end)
            .find(|candidate| {
                labels_after(self.text, candidate)
                    .find(|label| self.is_repeated(label))
                    .is_some_and(|label| label == self.label)
            })
    }
}

/// The labels that follow `label` in its own record.
fn labels_after<'a>(text: &'a [u8], label: &Span) -> impl Iterator<Item = Span> + use<'a> {
    let text = &text[..text.len().min(label.end + INLINE_REACH)];
    let sign = skip(text, label.end + quote_length(text, label.end), is_blank);
    let mut tokens = tokens(text, sign);
    let is_label = tokens.take_sign();
    let mut depth = 0_usize;
    let in_record = tokens.map_while(move |token| {
        match token {
            _ if !is_label => return None,
            Token::Open(_) => depth += 1,
            Token::Close(_) => depth = depth.checked_sub(1)?,
            Token::LineEnd if depth == 0 => return None,
            Token::Label(label) if depth == 0 => return Some(Some(label)),
            _ => {}
        }
        Some(None)
    });
    in_record.flatten()
}
