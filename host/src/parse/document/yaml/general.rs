//! Builds a tree from the events of `saphyr-parser`, within the limits on depth and aliases.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Span};

use super::super::tree::{Elements, Fault, MAX_DEPTH, Node, Value};
use super::resolve;

/// A copied string costs one node of the alias budget for each of so many bytes.
const BYTES_PER_NODE: usize = 64;
/// Stands in for a `*` while it is parsed. A noncharacter, which no text holds.
const STAR: char = '\u{fdd0}';

type Events<'a> = Box<dyn Iterator<Item = Result<(Event<'a>, Span), ScanError>> + 'a>;

/// Redactors and people put `***` in place of a value, unquoted. YAML would take that for an alias.
fn events(text: &str) -> Events<'_> {
    if !text.contains(" **") {
        return Box::new(Parser::new_from_str(text));
    }
    let hidden = text.char_indices().map(|(at, character)| {
        if text[at..].starts_with("**") {
            STAR
        } else {
            character
        }
    });
    Box::new(Parser::new_from_iter(hidden).map(|result| match result? {
        (Event::Scalar(text, style, anchor, tag), span) => Ok((
            Event::Scalar(text.replace(STAR, "*").into(), style, anchor, tag),
            span,
        )),
        other => Ok(other),
    }))
}

pub(super) fn parse<'a>(
    text: &'a str,
    range: Range<usize>,
    alias_budget: &mut usize,
) -> Result<Node<'a>, Fault> {
    // The parser would take a NUL for the end of the text.
    if let Some(nul) = text[range.clone()].find('\0') {
        return Err(Fault::Syntax(range.start + nul));
    }
    let mut builder = Builder {
        events: events(&text[range.clone()]),
        text: &text[..range.end],
        cursor: (0, range.start),
        anchors: FxHashMap::default(),
        alias_budget,
    };
    let mut root = None;
    loop {
        match builder.next()? {
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (Event::StreamEnd, place) => return root.ok_or(Fault::Syntax(place.start)),
            (_, place) if root.is_some() => return Err(Fault::Syntax(place.start)),
            (event, place) => root = Some(builder.node(event, place, 0, "")?),
        }
    }
}

struct Builder<'a, 'b> {
    events: Events<'a>,
    text: &'a str,
    /// The parser counts characters. This is the last count that was converted, and its byte offset.
    cursor: (usize, usize),
    anchors: FxHashMap<usize, Node<'a>>,
    alias_budget: &'b mut usize,
}

impl<'a> Builder<'a, '_> {
    fn offset(&mut self, characters: usize) -> usize {
        let (known, offset) = &mut self.cursor;
        while *known < characters && *offset < self.text.len() {
            (*known, *offset) = (*known + 1, self.text.ceil_char_boundary(*offset + 1));
        }
        while *known > characters {
            (*known, *offset) = (*known - 1, self.text.floor_char_boundary(*offset - 1));
        }
        *offset
    }

    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), Fault> {
        match self.events.next() {
            Some(Ok((event, span))) => {
                let start = self.offset(span.start.index());
                Ok((event, start..self.offset(span.end.index()).max(start)))
            }
            Some(Err(error)) => {
                let at = self.offset(error.marker().index());
                Err(if error.info().contains("recursion limit") {
                    Fault::TooDeep(at)
                } else {
                    Fault::Syntax(at)
                })
            }
            None => Err(Fault::Syntax(self.text.len())),
        }
    }

    fn node(
        &mut self,
        event: Event<'a>,
        mut place: Range<usize>,
        depth: usize,
        key: &str,
    ) -> Result<Node<'a>, Fault> {
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                place.end = place.start + self.text[place.clone()].trim_ascii_end().len();
                let typed =
                    style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                (
                    if typed {
                        resolve(text)
                    } else {
                        Value::String(text)
                    },
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let original = self
                    .anchors
                    .get(&anchor)
                    .ok_or(Fault::Syntax(place.start))?;
                charge(original, depth, self.alias_budget, place.start)?;
                (original.value.clone(), 0)
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if depth >= MAX_DEPTH => {
                return Err(Fault::TooDeep(place.start));
            }
            Event::SequenceStart(anchor, _) => (self.sequence(&mut place, depth + 1, key)?, anchor),
            Event::MappingStart(anchor, _) => (self.mapping(&mut place, depth + 1)?, anchor),
            _ => return Err(Fault::Syntax(place.start)),
        };
        let node = Node { value, place };
        if anchor != 0 {
            charge(&node, depth, self.alias_budget, node.place.start)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn sequence(
        &mut self,
        place: &mut Range<usize>,
        depth: usize,
        key: &str,
    ) -> Result<Value<'a>, Fault> {
        let mut elements = Elements::new(place.start, key);
        loop {
            let (event, at) = self.next()?;
            if event == Event::SequenceEnd {
                extend(place, &at);
                return Ok(elements.finish());
            }
            let element = self.node(event, at, depth, key)?;
            extend(place, &element.place);
            elements.push(element);
        }
    }

    fn mapping(&mut self, place: &mut Range<usize>, depth: usize) -> Result<Value<'a>, Fault> {
        let (mut merged, mut entries) = (Vec::new(), Vec::new());
        loop {
            let (key, mut entry_place): (Cow<'a, str>, _) = match self.next()? {
                (Event::Scalar(key, ..), at) => (key, at),
                (Event::MappingEnd, at) => {
                    extend(place, &at);
                    merged.append(&mut entries);
                    return Ok(Value::mapping(merged));
                }
                (_, at) => return Err(Fault::Syntax(at.start)),
            };
            let (event, at) = self.next()?;
            let node = self.node(event, at, depth, &key)?;
            extend(&mut entry_place, &node.place);
            extend(place, &entry_place);
            match node.value {
                Value::Mapping(inherited) if key == "<<" => merged.extend(inherited),
                Value::Sequence(parents) if key == "<<" => {
                    merged.extend(parents.iter().rev().flat_map(Node::entries).cloned());
                }
                value => entries.push((
                    key,
                    Node {
                        value,
                        place: entry_place,
                    },
                )),
            }
        }
    }
}

/// Events with no text of their own are placed at whatever comes next, so they must not count.
fn extend(place: &mut Range<usize>, part: &Range<usize>) {
    if !part.is_empty() {
        place.end = place.end.max(part.end);
    }
}

/// Pays for one copy of `node`, to be put at `depth`.
fn charge(node: &Node<'_>, depth: usize, budget: &mut usize, at: usize) -> Result<(), Fault> {
    if depth > MAX_DEPTH {
        return Err(Fault::TooDeep(at));
    }
    let key_bytes: usize = node.entries().iter().map(|(key, _)| key.len()).sum();
    let bytes = match &node.value {
        Value::Folded(json) => json.len(),
        _ => key_bytes + node.text(&[]).map_or(0, str::len),
    };
    *budget = budget
        .checked_sub(1 + bytes / BYTES_PER_NODE)
        .ok_or(Fault::TooManyAliases(at))?;
    let mut children = node
        .entries()
        .iter()
        .map(|(_, child)| child)
        .chain(node.elements());
    children.try_for_each(|child| charge(child, depth + 1, budget, at))
}
