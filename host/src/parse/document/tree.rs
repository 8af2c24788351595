//! One parsed object, whether it came from YAML or JSON, with the place of every field.

use std::borrow::Cow;
use std::ops::Range;

/// Far above the deepest real object (a custom resource definition), and low enough to recurse over.
pub(super) const MAX_DEPTH: usize = 128;

/// Why a text gave no tree. The numbers are byte offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Syntax(usize),
    TooDeep(usize),
    TooManyAliases(usize),
}

pub(super) type Entry<'a> = (Cow<'a, str>, Node<'a>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    /// In JSON's syntax. Kept as text so that no digit is lost.
    Number(Cow<'a, str>),
    String(Cow<'a, str>),
    Sequence(Vec<Node<'a>>),
    /// Sorted by key, each key once.
    Mapping(Vec<Entry<'a>>),
    /// The far end of a long sequence, as JSON with commas between. See [`Elements`].
    Folded(String),
}

/// Collects a sequence. A tree takes up to fifty times the memory of its text, and nothing here looks far into a
/// sequence, so all past its first bytes is kept as text.
pub(super) struct Elements<'a> {
    nodes: Vec<Node<'a>>,
    /// The offset from which elements are folded.
    fold_from: usize,
}

impl<'a> Elements<'a> {
    const UNFOLDED_BYTES: usize = 256 << 10;

    /// For the sequence at `start`, which is the value of `key`. The items of a list are never folded.
    pub(super) fn new(start: usize, key: &str) -> Self {
        let fold_from = match key {
            "" | "items" => usize::MAX,
            _ => start + Self::UNFOLDED_BYTES,
        };
        Self {
            nodes: Vec::new(),
            fold_from,
        }
    }

    pub(super) fn push(&mut self, node: Node<'a>) {
        match self.nodes.last_mut().map(|last| &mut last.value) {
            Some(Value::Folded(json)) => {
                json.push(',');
                node.write_json(json);
            }
            _ if node.place.start < self.fold_from => self.nodes.push(node),
            _ => {
                let mut json = String::new();
                node.write_json(&mut json);
                let value = Value::Folded(json);
                self.nodes.push(Node { value, ..node });
            }
        }
    }

    pub(super) fn finish(self) -> Value<'a> {
        Value::Sequence(self.nodes)
    }
}

impl<'a> Value<'a> {
    /// Of two entries with one key, the later wins.
    pub(super) fn mapping(mut entries: Vec<Entry<'a>>) -> Self {
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries.reverse();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Self::Mapping(entries)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Node<'a> {
    pub(super) value: Value<'a>,
    /// Its bytes in the document. A mapping's value begins at its key.
    pub(super) place: Range<usize>,
}

impl<'a> Node<'a> {
    pub(super) fn entries(&self) -> &[Entry<'a>] {
        if let Value::Mapping(entries) = &self.value {
            entries
        } else {
            &[]
        }
    }

    pub(super) fn elements(&self) -> &[Node<'a>] {
        if let Value::Sequence(elements) = &self.value {
            elements
        } else {
            &[]
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.entries()
            .iter()
            .find(|(known, _)| known == key)
            .map(|(_, node)| node)
    }

    pub(super) fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Value::Mapping(entries) = &mut self.value else {
            return None;
        };
        entries
            .iter_mut()
            .find(|(known, _)| known == key)
            .map(|(_, node)| node)
    }

    /// The field at a JSON pointer, or its nearest ancestor if it is absent.
    pub(super) fn nearest(&self, pointer: &str) -> &Self {
        let mut node = self;
        for token in pointer.split('/').skip(1) {
            let key = token.replace("~1", "/").replace("~0", "~");
            let element = || node.elements().get(key.parse::<usize>().ok()?);
            match node.get(&key).or_else(element) {
                Some(child) => node = child,
                None => break,
            }
        }
        node
    }

    /// The string or number at the end of these keys, unless it is empty.
    pub(super) fn text(&self, keys: &[&str]) -> Option<&str> {
        match &keys.iter().try_fold(self, |node, key| node.get(key))?.value {
            Value::String(text) | Value::Number(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    pub(super) fn remove(&mut self, key: &str) -> Option<Self> {
        let Value::Mapping(entries) = &mut self.value else {
            return None;
        };
        let index = entries.iter().position(|(known, _)| known == key)?;
        Some(entries.remove(index).1)
    }

    /// Gives `key` this value unless it has one.
    pub(super) fn fill(&mut self, key: &'static str, text: &str) {
        if self.text(&[key]).is_some() {
            return;
        }
        self.remove(key);
        if let Value::Mapping(entries) = &mut self.value {
            let node = Node {
                value: Value::String(text.to_owned().into()),
                place: self.place.clone(),
            };
            entries.insert(
                entries.partition_point(|(known, _)| known.as_ref() < key),
                (key.into(), node),
            );
        }
    }

    /// Appends it as compact JSON.
    pub(super) fn write_json(&self, out: &mut String) {
        match &self.value {
            Value::Null => out.push_str("null"),
            Value::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
            Value::Number(digits) => out.push_str(digits),
            Value::Folded(json) => out.push_str(json),
            Value::String(text) => write_string(text, out),
            Value::Sequence(elements) => {
                out.push('[');
                for (index, element) in elements.iter().enumerate() {
                    if index > 0 {
                        out.push(',');
                    }
                    element.write_json(out);
                }
                out.push(']');
            }
            Value::Mapping(entries) => {
                out.push('{');
                for (index, (key, node)) in entries.iter().enumerate() {
                    if index > 0 {
                        out.push(',');
                    }
                    write_string(key, out);
                    out.push(':');
                    node.write_json(out);
                }
                out.push('}');
            }
        }
    }
}

fn write_string(text: &str, out: &mut String) {
    // Without an early exit, this test compiles to vector instructions.
    if text.bytes().fold(false, |found, byte| {
        found | (byte < b' ') | (byte == b'"') | (byte == b'\\')
    }) {
        out.push_str(&serde_json::to_string(text).expect("a string always serializes"));
    } else {
        out.push('"');
        out.push_str(text);
        out.push('"');
    }
}

/// Whether JSON would read this as a number that a float can hold.
pub(super) fn is_json_number(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit() || first == '-')
        && text
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'))
        && text.parse::<f64>().is_ok()
        && serde_json::from_str::<f64>(text).is_ok()
}

/// What a document says at its top level, found without parsing what lies below.
#[derive(Debug, Default)]
pub(super) struct Outline {
    pub(super) kind: Option<String>,
    pub(super) api_version: Option<String>,
    /// The text of `metadata`: its value in JSON, and its whole entry in YAML.
    pub(super) metadata: Option<Range<usize>>,
    /// The text of each element of `items`, or of the document if that is a bare sequence.
    pub(super) items: Option<Vec<Range<usize>>>,
    /// The document ends too soon. `items` may still hold the item in which it ends.
    pub(super) cut_short: bool,
}
