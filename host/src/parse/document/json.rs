//! Parses JSON into a tree that knows its places, which `serde_json` does not report. Escapes and numbers are left to it.

use std::borrow::Cow;
use std::ops::Range;

use super::api;
use super::tree::{Elements, Fault, MAX_DEPTH, Node, Outline, Value, is_json_number};
use crate::quotes::string_end;

/// Parses the value that begins at `start`. What follows it is not looked at.
pub(super) fn parse(text: &str, start: usize) -> Result<Node<'_>, Fault> {
    Parser { text, at: start }.node(0, "")
}

/// Outlines the object or array that begins at `start`, and says where it ends.
pub(super) fn outline(text: &str, start: usize) -> Option<(Outline, usize)> {
    let mut parser = Parser { text, at: start };
    let mut outline = Outline::default();
    let outcome = if parser.peek()? == b'[' {
        parser.items(outline.items.insert(Vec::new()))
    } else {
        parser.separated(b'{', b'}', |parser| {
            match (parser.key()?.as_ref(), parser.peek()) {
                ("kind", Some(b'"')) => outline.kind = Some(parser.string()?.into_owned()),
                ("apiVersion", Some(b'"')) => {
                    outline.api_version = Some(parser.string()?.into_owned())
                }
                ("items" | "Items", Some(b'[')) => {
                    parser.items(outline.items.insert(Vec::new()))?
                }
                ("metadata", Some(b'{')) => {
                    let start = parser.at;
                    parser.skip()?;
                    outline.metadata = Some(start..parser.at);
                }
                // The lists of old dumps state no kind, but the URL from which they came.
                ("selfLink", Some(b'"')) => {
                    let link = parser.string()?;
                    if let Some(known) = link.rsplit('/').next().and_then(api::named) {
                        outline.kind.get_or_insert(format!("{}List", known.kind));
                        outline.api_version.get_or_insert(known.api_version.into());
                    }
                }
                _ => parser.skip()?,
            }
            Ok(())
        })
    };
    outline.cut_short = outcome.is_err();
    (outcome.is_ok() || parser.peek().is_none()).then_some((outline, parser.at))
}

/// How a scan for the end of an object or array stopped.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Extent {
    /// Just before this offset.
    Closed(usize),
    /// At a byte that JSON cannot have there.
    Broken(usize),
    Open,
}

/// Matches the bracket at `start`, checking just enough to stop soon in text that is not JSON. `>` counts as a blank.
pub(super) fn extent(text: &[u8], start: usize) -> Extent {
    let (mut at, mut depth, mut value_may_follow) = (start, 0_usize, true);
    while let Some(&byte) = text.get(at) {
        match byte {
            b' ' | b'\n' | b'\r' | b'\t' | b'>' => {}
            b'"' => match string_extent(text, at) {
                Extent::Closed(end) => (at, value_may_follow) = (end - 1, false),
                stopped => return stopped,
            },
            b'{' | b'[' if value_may_follow => {
                (depth, value_may_follow) = (depth + 1, byte == b'[')
            }
            b'}' | b']' if depth <= 1 => return Extent::Closed(at + 1),
            b'}' | b']' => (depth, value_may_follow) = (depth - 1, false),
            b':' | b',' => value_may_follow = true,
            _ if is_literal_byte(byte) => value_may_follow = false,
            _ => return Extent::Broken(at),
        }
        at += 1;
    }
    Extent::Open
}

/// The bytes of numbers, `true`, `false` and `null`.
fn is_literal_byte(byte: u8) -> bool {
    byte.is_ascii_digit() || b"+-.Eaeflnrstu".contains(&byte)
}

fn string_extent(text: &[u8], quote: usize) -> Extent {
    let (end, _) = string_end(text, quote + 1);
    match memchr::memchr(b'\n', &text[quote..end]).map(|offset| quote + offset) {
        // A file that was cut inside a string may have been given a final newline.
        Some(newline) if newline + 1 < text.len() => Extent::Broken(newline),
        None if end < text.len() => Extent::Closed(end + 1),
        _ => Extent::Open,
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text.as_bytes()[self.at..].trim_ascii_start();
        self.at = self.text.len() - rest.len();
        rest.first().copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, byte: u8) -> Result<(), Fault> {
        if self.eat(byte) {
            Ok(())
        } else {
            Err(Fault::Syntax(self.at))
        }
    }

    fn pass(&mut self, extent: Extent) -> Result<(), Fault> {
        self.at = match extent {
            Extent::Closed(at) | Extent::Broken(at) => at,
            Extent::Open => self.text.len(),
        };
        if matches!(extent, Extent::Closed(_)) {
            Ok(())
        } else {
            Err(Fault::Syntax(self.at))
        }
    }

    fn separated(
        &mut self,
        open: u8,
        close: u8,
        mut each: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.expect(open)?;
        // A comma may trail, as it does where someone deleted the last field.
        while !self.eat(close) {
            each(self)?;
            if !self.eat(b',') {
                return self.expect(close);
            }
        }
        Ok(())
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        self.expect(b'"')?;
        let start = self.at - 1;
        self.pass(string_extent(self.text.as_bytes(), start))?;
        let inner = &self.text[start + 1..self.at - 1];
        if !inner.contains('\\') {
            return Ok(inner.into());
        }
        serde_json::from_str(&self.text[start..self.at])
            .map(Cow::Owned)
            .map_err(|_| Fault::Syntax(start))
    }

    fn key(&mut self) -> Result<Cow<'a, str>, Fault> {
        let key = self.string()?;
        self.expect(b':')?;
        Ok(key)
    }

    fn literal(&mut self) -> Result<Value<'a>, Fault> {
        let start = self.at;
        self.at += self.text.as_bytes()[start..]
            .iter()
            .take_while(|&&byte| is_literal_byte(byte))
            .count();
        match &self.text[start..self.at] {
            "null" => Ok(Value::Null),
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            digits if is_json_number(digits) => Ok(Value::Number(digits.into())),
            _ => Err(Fault::Syntax(start)),
        }
    }

    fn skip(&mut self) -> Result<(), Fault> {
        match self.peek() {
            Some(b'{' | b'[') => self.pass(extent(self.text.as_bytes(), self.at)),
            Some(b'"') => self.pass(string_extent(self.text.as_bytes(), self.at)),
            _ => self.literal().map(drop),
        }
    }

    fn items(&mut self, items: &mut Vec<Range<usize>>) -> Result<(), Fault> {
        self.separated(b'[', b']', |parser| {
            let start = parser.at;
            parser.skip().map(|()| items.push(start..parser.at))
        })
    }

    /// Parses the value of `key`, which is empty at the top.
    fn node(&mut self, depth: usize, key: &str) -> Result<Node<'a>, Fault> {
        let first = self.peek();
        let start = self.at;
        let value = match first {
            Some(b'{' | b'[') if depth >= MAX_DEPTH => return Err(Fault::TooDeep(start)),
            Some(b'{') => {
                let mut entries = Vec::new();
                self.separated(b'{', b'}', |parser| {
                    let (start, key) = (parser.at, parser.key()?);
                    let node = parser.node(depth + 1, &key)?;
                    entries.push((
                        key,
                        Node {
                            place: start..node.place.end,
                            ..node
                        },
                    ));
                    Ok(())
                })?;
                Value::mapping(entries)
            }
            Some(b'[') => {
                let mut elements = Elements::new(start, key);
                self.separated(b'[', b']', |parser| {
                    parser.node(depth + 1, key).map(|node| elements.push(node))
                })?;
                elements.finish()
            }
            Some(b'"') => Value::String(self.string()?),
            _ => self.literal()?,
        };
        Ok(Node {
            value,
            place: start..self.at,
        })
    }
}
