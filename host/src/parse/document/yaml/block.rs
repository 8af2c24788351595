//! The fast path: block YAML as `kubectl` and `oc` write it.
//!
//! Whatever it accepts, [`super::general`] reads to the same tree. It declines all else by returning `None`: comments,
//! anchors, tags, flow collections with content, folded blocks, odd spacing, and every error.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr3};

use super::super::tree::{Elements, MAX_DEPTH, Node, Value};
use super::resolve;

/// YAML allows a key on its value's line 1024 characters.
const MAX_KEY_BYTES: usize = 1000;

pub(super) fn parse(text: &str, range: Range<usize>) -> Option<Node<'_>> {
    let text = &text[..range.end];
    // Control characters, and the first byte of a byte order mark. Without an early exit, the test is vectorized.
    let is_odd = |byte: u8| {
        ((byte < b' ') & (byte != b'\n') & (byte != b'\t')) | (byte == 0x7f) | (byte == 0xef)
    };
    if !text.ends_with('\n')
        || text[range.start..]
            .bytes()
            .fold(false, |found, byte| found | is_odd(byte))
    {
        return None;
    }
    let mut parser = Parser {
        text,
        at: 0,
        column: None,
        end: 0,
    };
    parser.advance(range.start);
    let root = parser.collection(0, "")?;
    parser.column.is_none().then_some(root)
}

struct Parser<'a> {
    /// Ends with a newline.
    text: &'a str,
    /// The next byte to read.
    at: usize,
    /// The column at which the next key or dash begins. `None`, which is less than any column, at the end.
    column: Option<usize>,
    /// Where the last scalar ended.
    end: usize,
}

impl<'a> Parser<'a> {
    fn from(&self, at: usize) -> &'a [u8] {
        &self.text.as_bytes()[at..]
    }

    fn spaces(&self, at: usize) -> usize {
        self.from(at)
            .iter()
            .take_while(|&&byte| byte == b' ')
            .count()
    }

    /// Moves to the first text at or after the start of a line. Returns the number of blank lines passed.
    fn advance(&mut self, mut line: usize) -> usize {
        let mut blank_lines = 0;
        loop {
            self.at = line + self.spaces(line);
            match self.from(self.at).first() {
                Some(b'\n') => (line, blank_lines) = (self.at + 1, blank_lines + 1),
                first => {
                    self.column = first.map(|_| self.at - line);
                    return blank_lines;
                }
            }
        }
    }

    /// Ends a value at `end`, which has to be the end of its line.
    fn finish(&mut self, end: usize) -> Option<usize> {
        self.end = end;
        self.from(end)
            .starts_with(b"\n")
            .then(|| self.advance(end + 1))
    }

    fn at_dash(&self) -> bool {
        self.from(self.at).starts_with(b"- ")
    }

    /// Reads the value of `key`, which is empty at the top.
    fn collection(&mut self, depth: usize, key: &str) -> Option<Node<'a>> {
        let (start, column) = (self.at, self.column.filter(|_| depth + 1 < MAX_DEPTH)?);
        let value = if self.at_dash() {
            self.sequence(column, depth + 1, key)
        } else {
            self.mapping(column, depth + 1)
        }?;
        (self.column <= Some(column)).then_some(Node {
            value,
            place: start..self.end,
        })
    }

    fn sequence(&mut self, column: usize, depth: usize, key: &str) -> Option<Value<'a>> {
        let mut elements = Elements::new(self.at, key);
        while self.column == Some(column) && self.at_dash() {
            (self.at, self.column) = (self.at + 2, Some(column + 2));
            let start = self.at;
            let nested = self.at_dash() || self.key().is_some();
            self.at = start;
            elements.push(if nested {
                self.collection(depth, key)?
            } else {
                Node {
                    value: self.scalar(column)?,
                    place: start..self.end,
                }
            });
        }
        Some(elements.finish())
    }

    fn mapping(&mut self, column: usize, depth: usize) -> Option<Value<'a>> {
        let mut entries = Vec::with_capacity(8);
        while self.column == Some(column) {
            let start = self.at;
            let key = self.key()?;
            let value = if self.finish(self.at).is_none() {
                self.at += 1;
                self.scalar(column)?
            } else if self.column > Some(column) || (self.column == Some(column) && self.at_dash())
            {
                self.collection(depth, &key)?.value
            } else {
                Value::Null
            };
            entries.push((
                key,
                Node {
                    value,
                    place: start..self.end,
                },
            ));
        }
        Some(Value::mapping(entries))
    }

    /// Reads a key and its colon.
    fn key(&mut self) -> Option<Cow<'a, str>> {
        let start = self.at;
        let (key, colon) = match self.from(start) {
            [b'"' | b'\'', ..] => self.quoted(usize::MAX)?,
            [b'-' | b'<', ..] | [b'.', b'.', ..] => return None,
            _ => self
                .plain_start()
                .and_then(|()| self.plain_end())
                .map(|end| (self.text[start..end].into(), end))?,
        };
        self.at = colon + 1;
        (matches!(self.from(colon), [b':', b' ' | b'\n', ..]) && colon - start <= MAX_KEY_BYTES)
            .then_some(key)
    }

    /// Reads a value that begins on the line of the key or dash in column `parent`.
    fn scalar(&mut self, parent: usize) -> Option<Value<'a>> {
        match self.from(self.at) {
            [b'{', b'}', ..] => self.finish(self.at + 2).map(|_| Value::Mapping(Vec::new())),
            [b'[', b']', ..] => self
                .finish(self.at + 2)
                .map(|_| Value::Sequence(Vec::new())),
            [b'"' | b'\'', ..] => {
                let (text, end) = self.quoted(parent)?;
                self.finish(end).map(|_| Value::String(text))
            }
            [b'|', ..] => self.literal(parent).map(|text| Value::String(text.into())),
            _ => self.plain(parent).map(resolve),
        }
    }

    fn plain_start(&self) -> Option<()> {
        match self.from(self.at) {
            [b'-', next, ..] => next.is_ascii_graphic(),
            [first, ..] => {
                first.is_ascii_alphanumeric()
                    || !first.is_ascii()
                    || b"/._$(<=+^~\\".contains(first)
            }
            [] => false,
        }
        .then_some(())
    }

    /// The end of unquoted text on this line: the newline, or a colon that ends a key.
    fn plain_end(&self) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let mut end = self.at;
        loop {
            end += memchr3(b'\n', b':', b'#', &bytes[end..])?;
            let after_blank = end == self.at || matches!(bytes[end - 1], b' ' | b'\t');
            match bytes[end..] {
                [b'\n', ..] | [b':', b' ' | b'\t' | b'\n', ..] => {
                    return (!after_blank).then_some(end);
                }
                [b'#', ..] if after_blank => return None,
                _ => end += 1,
            }
        }
    }

    fn plain(&mut self, parent: usize) -> Option<Cow<'a, str>> {
        self.plain_start()?;
        let mut end = self.plain_end()?;
        let mut text = Cow::Borrowed(&self.text[self.at..end]);
        loop {
            let blank_lines = self.finish(end)?;
            if self.column <= Some(parent) {
                return Some(text);
            }
            if self.from(self.at).starts_with(b"\t") {
                return None;
            }
            end = self.plain_end()?;
            fold(text.to_mut(), blank_lines);
            text.to_mut().push_str(&self.text[self.at..end]);
        }
    }

    /// Reads a quoted string whose further lines lie right of column `parent`. Returns it and its end.
    fn quoted(&self, parent: usize) -> Option<(Cow<'a, str>, usize)> {
        let quote = self.from(self.at)[0];
        let backslash = if quote == b'"' { b'\\' } else { quote };
        let mut decoded = String::new();
        let mut at = self.at + 1;
        loop {
            let stop = at + memchr3(quote, backslash, b'\n', self.from(at))?;
            let piece = &self.text[at..stop];
            match *self.from(stop) {
                [b'\n', ..] => {
                    decoded.push_str(piece.trim_end_matches([' ', '\t']));
                    let blank_lines;
                    (at, blank_lines) = self.continuation(stop + 1, parent)?;
                    fold(&mut decoded, blank_lines);
                }
                [b'\\', b'\n', ..] => {
                    decoded.push_str(piece);
                    at = self
                        .continuation(stop + 2, parent)
                        .filter(|&(_, blank_lines)| blank_lines == 0)?
                        .0;
                }
                [b'\\', ..] => {
                    let (character, length) = unescape(&self.text[stop + 1..])?;
                    decoded.push_str(piece);
                    decoded.push(character);
                    at = stop + 1 + length;
                }
                [b'\'', b'\'', ..] => {
                    decoded.push_str(&self.text[at..=stop]);
                    at = stop + 2;
                }
                _ if decoded.is_empty() => return Some((piece.into(), stop + 1)),
                _ => return Some(((decoded + piece).into(), stop + 1)),
            }
        }
    }

    /// Where a quoted string goes on after a line break, and after how many blank lines.
    fn continuation(&self, line: usize, parent: usize) -> Option<(usize, usize)> {
        let mut ahead = Parser { ..*self };
        let blank_lines = ahead.advance(line);
        (ahead.column > Some(parent) && !self.from(ahead.at).starts_with(b"\t"))
            .then_some((ahead.at, blank_lines))
    }

    /// Reads a `|` block that holds some text.
    fn literal(&mut self, parent: usize) -> Option<String> {
        let mut line = self.at + memchr(b'\n', self.from(self.at))? + 1;
        let (indent, chomping) = match &self.text.as_bytes()[self.at + 1..line - 1] {
            [digit @ b'1'..=b'9', chomping @ ..] => (parent + usize::from(digit - b'0'), chomping),
            _ if self
                .from(line + self.spaces(line))
                .first()
                .is_none_or(u8::is_ascii_whitespace) =>
            {
                return None;
            }
            chomping => (
                Some(self.spaces(line)).filter(|&spaces| spaces > parent)?,
                chomping,
            ),
        };
        let mut text = String::new();
        let mut kept = 0;
        while let Some(length) = memchr(b'\n', self.from(line)) {
            let spaces = self
                .from(line)
                .iter()
                .take(indent)
                .take_while(|&&byte| byte == b' ')
                .count();
            if spaces < indent && spaces < length {
                break;
            }
            text.push_str(&self.text[line + spaces..=line + length]);
            if spaces < length {
                (kept, self.end) = (text.len(), line + length);
            }
            line += length + 1;
        }
        match chomping {
            _ if kept == 0 => return None,
            b"" => text.truncate(kept),
            b"-" => text.truncate(kept - 1),
            b"+" => {}
            _ => return None,
        }
        self.end = self.text[..self.end].trim_ascii_end().len();
        self.advance(line);
        Some(text)
    }
}

/// One line break reads as a space, and each further one as a newline.
fn fold(text: &mut String, blank_lines: usize) {
    if blank_lines == 0 {
        text.push(' ');
    }
    text.extend(std::iter::repeat_n('\n', blank_lines));
}

/// The character that the text after a backslash stands for, and the length of that text.
fn unescape(escape: &str) -> Option<(char, usize)> {
    let digits = match escape.bytes().next()? {
        b'n' => return Some(('\n', 1)),
        b't' => return Some(('\t', 1)),
        b'r' => return Some(('\r', 1)),
        same @ (b'"' | b'\\' | b' ') => return Some((same.into(), 1)),
        b'x' => 2,
        b'u' => 4,
        b'U' => 8,
        _ => return None,
    };
    let hex = escape.get(1..=digits).filter(|hex| !hex.starts_with('+'))?;
    Some((
        char::from_u32(u32::from_str_radix(hex, 16).ok()?)?,
        1 + digits,
    ))
}
