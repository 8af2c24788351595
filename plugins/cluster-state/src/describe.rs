//! Output of `kubectl describe`, and conditions of YAML that was pasted in part.

use whydown_sdk::prelude::*;

pub(crate) const LITERALS: &[&str] = &[
    "Name:      ",
    "Namespace:  ",
    "Node:      ",
    "Kind:      ",
    "  Message:  ",
    "  Status:  ",
    "  Type:    ",
    // Any shallower, and it would match the message of every Event.
    "    message: ",
    "   status: \"True\"",
    "   status: \"False\"",
    "type: Degraded",
    "type: Available",
    "type: NodeDegraded",
    "type: RenderDegraded",
];

/// A condition's message starts at most this far above its type.
const MESSAGE_LINES: u64 = 40;

/// The object being described. What its heading did not say is empty.
#[derive(Default)]
pub(crate) struct Page {
    source: Option<u32>,
    /// Where `Name:` stands in its line. Deeper ones name volumes and related objects.
    column: Option<usize>,
    pub(crate) name: String,
    pub(crate) namespace: String,
    pub(crate) node: String,
    pub(crate) kind: String,
    message: Option<(u64, String, Proof)>,
    status: Option<(u64, bool)>,
}

pub(crate) struct Condition<'a> {
    pub(crate) kind: &'a str,
    pub(crate) is_true: bool,
    pub(crate) message: String,
    pub(crate) source: u32,
    pub(crate) proof: Proof,
}

/// `Key:   value`, as in `describe`, YAML or indented JSON.
pub(crate) fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    Some((
        key.trim_matches([' ', '\t', '-', '"']),
        value.trim().trim_matches(['"', '\'', ',']),
    ))
}

impl Page {
    /// This page, if the line is on it.
    pub(crate) fn of(&self, log: &Log<'_>) -> Option<&Self> {
        (self.source == Some(log.source().id)).then_some(self)
    }

    /// The name of a cluster-wide object without a `Kind:` line, which is how nodes are described.
    pub(crate) fn node_name(&self) -> &str {
        if self.namespace.is_empty() && self.kind.is_empty() {
            &self.name
        } else {
            ""
        }
    }

    /// Takes in a line. The keys of a condition are sorted, so its type completes it.
    pub(crate) fn read<'a>(&mut self, log: &Log<'a>) -> Option<Condition<'a>> {
        let (key, value) = field(log.message())?;
        let source = Some(log.source().id);
        let column = log.raw().find(key);
        let is_heading = key == "Name"
            && (self.source != source || self.column.is_none() || column <= self.column);
        if is_heading {
            *self = Self {
                source,
                column,
                name: value.into(),
                ..Self::default()
            };
        } else if self.source != source
            && matches!(key, "Message" | "message" | "Status" | "status")
        {
            *self = Self {
                source,
                ..Self::default()
            };
        }
        let is_top_level = self.source == source && column == self.column;
        match key {
            "Namespace" if is_top_level => self.namespace = value.into(),
            "Kind" if is_top_level => self.kind = value.into(),
            "Node" if is_top_level && value != "<none>" => {
                self.node = value.split('/').next()?.into()
            }
            "Message" | "message" => self.message = Some((log.line(), value.into(), log.cite())),
            "Status" | "status" => self.status = Some((log.line(), value == "True")),
            "Type" | "type" if self.source == source => {
                let (_, is_true) = self
                    .status
                    .take()
                    .filter(|(line, _)| line + 1 == log.line())?;
                let message = self
                    .message
                    .take()
                    .filter(|(line, ..)| line + MESSAGE_LINES >= log.line());
                let (_, message, proof) = message.unwrap_or_else(|| (0, String::new(), log.cite()));
                return Some(Condition {
                    kind: value,
                    is_true,
                    message,
                    source: log.source().id,
                    proof,
                });
            }
            _ => {}
        }
        None
    }
}
