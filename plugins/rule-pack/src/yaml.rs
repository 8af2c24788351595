//! YAML as a tree that remembers its lines.

use std::fmt;
use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle};

const MAX_DEPTH: usize = 16;
/// In bytes, with aliases written out: a few lines of them can otherwise stand for gigabytes.
const MAX_SIZE: usize = 4 << 20;
/// What a value counts towards that, besides its text.
const NODE_SIZE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Location {
    pub(crate) file: &'static str,
    pub(crate) line: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

/// A mistake in a pack. The message reads `what is wrong; suggestion`.
#[derive(Debug)]
pub(crate) struct Error {
    pub(crate) at: Location,
    pub(crate) message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(at: Location, wrong: &str, suggestion: &str) -> Self {
        Self {
            at,
            message: [wrong, "; ", suggestion].concat(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.at, self.message)
    }
}

/// Scalars stay text, so that `version: 1.10` and `text: 403` mean what they say.
#[derive(Clone)]
pub(crate) enum Value {
    Empty,
    /// Leaked, because the SDK's rules are static and a pack lives as long as its plugin.
    Text(&'static str),
    List(Rc<[Node]>),
    /// Keys and values in turn.
    Map(Rc<[Node]>),
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) at: Location,
    pub(crate) value: Value,
    size: usize,
    depth: usize,
}

impl Node {
    pub(crate) fn error(&self, wrong: &str, suggestion: &str) -> Error {
        Error::new(self.at, wrong, suggestion)
    }

    /// A single value is a list of one. Lists within a list are spliced, so that an alias can share some items.
    pub(crate) fn items(&self) -> Vec<&Self> {
        match &self.value {
            Value::List(children) => children.iter().flat_map(Self::items).collect(),
            _ => vec![self],
        }
    }
}

/// A list or a map whose end is still to come.
struct Open {
    at: Location,
    anchor: usize,
    children: Vec<Node>,
}

impl Open {
    fn close(self, value: fn(Rc<[Node]>) -> Value) -> Result<(Node, usize)> {
        let size = self
            .children
            .iter()
            .fold(NODE_SIZE, |sum, child| sum.saturating_add(child.size));
        let depth = self
            .children
            .iter()
            .map(|child| child.depth)
            .max()
            .unwrap_or(0)
            + 1;
        if size > MAX_SIZE {
            let wrong = "with its aliases written out, this is larger than 4 MiB";
            return Err(Error::new(
                self.at,
                wrong,
                "use fewer aliases, or split the pack",
            ));
        }
        if depth > MAX_DEPTH {
            return Err(too_deep(self.at));
        }
        Ok((
            Node {
                at: self.at,
                value: value(self.children.into()),
                size,
                depth,
            },
            self.anchor,
        ))
    }
}

fn too_deep(at: Location) -> Error {
    Error::new(
        at,
        &format!("this is nested more than {MAX_DEPTH} levels deep"),
        "flatten it",
    )
}

pub(crate) fn parse(file: &'static str, text: &str) -> Result<Node> {
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: Vec<Option<Node>> = Vec::new();
    let mut root = None;
    // Text copied from a web page has no-break spaces. The host makes spaces of those in logs too.
    let text = text.replace('\u{a0}', " ");
    for event in Parser::new_from_str(&text) {
        let (event, span) = event.map_err(|error| {
            let suggestion =
                "check the indentation, and put regexes and text with `: ` in 'single quotes'";
            Error::new(
                Location {
                    file,
                    line: error.marker().line(),
                },
                &["not valid YAML: ", error.info()].concat(),
                suggestion,
            )
        })?;
        let at = Location {
            file,
            line: span.start.line(),
        };
        let (node, anchor) = match event {
            Event::DocumentStart(_) if root.is_some() => {
                return Err(Error::new(
                    at,
                    "a second YAML document starts here",
                    "give each its own file",
                ));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return Err(too_deep(at));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push(Open {
                    at,
                    anchor,
                    children: Vec::new(),
                });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(ended) = open.pop() else { continue };
                ended.close(if event == Event::SequenceEnd {
                    Value::List
                } else {
                    Value::Map
                })?
            }
            Event::Scalar(text, style, anchor, _) => {
                let size = NODE_SIZE + text.len();
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "~" | "null");
                let value = if is_null || text.is_empty() {
                    Value::Empty
                } else {
                    Value::Text(text.into_owned().leak())
                };
                (
                    Node {
                        at,
                        value,
                        size,
                        depth: 0,
                    },
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let target = anchors.get(anchor).cloned().flatten();
                (
                    target.ok_or_else(|| {
                        Error::new(at, "this alias stands inside its own anchor", "remove it")
                    })?,
                    0,
                )
            }
            _ => continue,
        };
        if anchor > 0 {
            anchors.resize(anchors.len().max(anchor + 1), None);
            anchors[anchor] = Some(node.clone());
        }
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => root = Some(node),
        }
    }
    root.ok_or_else(|| {
        Error::new(
            Location { file, line: 1 },
            "the file is empty",
            "`whydown plugin new NAME --rules` writes a pack to start from",
        )
    })
}
