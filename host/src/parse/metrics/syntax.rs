//! The grammar of one sample line: the union of what the three formats allow.

use crate::quotes::string_end;

/// A name or a label's value, without its quotes.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    /// Where it begins in the line.
    pub(super) start: usize,
    pub(super) written: &'a str,
    escaped: bool,
}

impl Text<'_> {
    /// The decoded text, if it has escapes. A backslash before any other character stands for itself.
    pub(super) fn unescaped(self) -> Option<String> {
        let decode = |piece: &str| piece.replace("\\n", "\n").replace("\\\"", "\"");
        self.escaped.then(|| {
            self.written
                .split("\\\\")
                .map(decode)
                .collect::<Vec<_>>()
                .join("\\")
        })
    }
}

pub(super) struct Label<'a> {
    pub(super) name: Text<'a>,
    pub(super) value: Text<'a>,
}

pub(super) struct Sample<'a> {
    pub(super) name: Text<'a>,
    pub(super) value: f64,
    /// As written, in seconds or milliseconds.
    pub(super) time: Option<f64>,
    pub(super) labelled: bool,
    /// The name came as a `__name__` label, as in `promtool tsdb dump`.
    pub(super) dumped: bool,
    /// Exactly one space stands before the value.
    pub(super) single_spaced: bool,
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b':')
}

/// Refuses log lines by their first word. Among logs, a name without labels needs an underscore.
pub(super) fn may_begin_sample(line: &[u8], among_logs: bool) -> bool {
    match line {
        [b'{', b'"', rest @ ..] => {
            // In JSON, a colon follows the first string.
            rest.iter()
                .position(|&byte| byte == b'"')
                .is_some_and(|end| rest.get(end + 1) != Some(&b':'))
        }
        [b'{', ..] => true,
        [] | [b'0'..=b'9', ..] => false,
        _ => {
            let (name, rest) =
                line.split_at(line.iter().take_while(|&&byte| is_name_byte(byte)).count());
            match rest.first() {
                Some(b'{') => true,
                Some(b' ' | b'\t') => !among_logs || name.contains(&b'_'),
                _ => false,
            }
        }
    }
}

/// Parses a line that has no margin and no line end. Labels are handed over as they are met.
pub(super) fn parse<'a>(line: &'a str, mut on_label: impl FnMut(Label<'a>)) -> Option<Sample<'a>> {
    let mut cursor = Cursor { line, at: 0 };
    let mut name = cursor.bare_name();
    let (mut labelled, mut dumped) = (false, false);
    let mut blanks = cursor.skip_blanks();
    if cursor.eat(b'{') {
        while !cursor.eat(b'}') {
            let quoted = cursor.quoted();
            let key = quoted.or_else(|| cursor.bare_name())?;
            if cursor.eat(b'=') {
                let value = cursor.quoted()?;
                if key.written == "__name__" && name.is_none() {
                    (name, dumped) = (Some(value), true);
                } else {
                    on_label(Label { name: key, value });
                }
            } else if name.replace(quoted?).is_some() {
                return None;
            }
            labelled = true;
            if !cursor.eat(b',') && cursor.peek() != Some(b'}') {
                return None;
            }
        }
        blanks = cursor.skip_blanks();
    } else if blanks == 0 {
        return None;
    }
    let mut words = line[cursor.at..].split_ascii_whitespace();
    let value = words.next()?.parse().ok()?;
    let mut next = words.next();
    let time = next
        .and_then(|word| word.parse::<f64>().ok())
        .filter(|time| time.is_finite());
    if time.is_some() {
        next = words.next();
    }
    let only_exemplar_follows =
        next.is_none_or(|word| word == "#" && words.next().is_some_and(|w| w.starts_with('{')));
    only_exemplar_follows.then_some(Sample {
        name: name?,
        value,
        time,
        labelled,
        dumped,
        single_spaced: blanks == 1,
    })
}

struct Cursor<'a> {
    line: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.line.as_bytes()[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn skip_blanks(&mut self) -> usize {
        let count = self
            .rest()
            .iter()
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count();
        self.at += count;
        count
    }

    /// Skips blanks, and then `byte` if it is next.
    fn eat(&mut self, byte: u8) -> bool {
        self.skip_blanks();
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn bare_name(&mut self) -> Option<Text<'a>> {
        self.peek()
            .filter(|&first| is_name_byte(first) && !first.is_ascii_digit())?;
        let start = self.at;
        self.at += self
            .rest()
            .iter()
            .take_while(|&&byte| is_name_byte(byte))
            .count();
        Some(Text {
            start,
            written: &self.line[start..self.at],
            escaped: false,
        })
    }

    fn quoted(&mut self) -> Option<Text<'a>> {
        self.skip_blanks();
        self.peek().filter(|&first| first == b'"')?;
        let (bytes, start) = (self.line.as_bytes(), self.at + 1);
        let (end, escaped) = string_end(bytes, start);
        bytes.get(end)?;
        self.at = end + 1;
        Some(Text {
            start,
            written: &self.line[start..end],
            escaped,
        })
    }
}
