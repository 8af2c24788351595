//! Conditions that have lost their object, as in YAML that was pasted in part.

use whydown_sdk::prelude::*;

pub(crate) const LITERALS: &[&str] = &[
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

pub(crate) struct Condition<'a> {
    pub(crate) kind: &'a str,
    pub(crate) is_true: bool,
    pub(crate) message: String,
    pub(crate) source: u32,
    pub(crate) proof: Proof,
}

impl<'a> Condition<'a> {
    /// Those of a description whose kind is unknown.
    pub(crate) fn all_of(object: &'a Resource<'_>) -> impl Iterator<Item = Self> {
        let conditions = object.items("/status/conditions").iter().enumerate();
        conditions.map(|(at, condition)| Self {
            kind: condition["type"].as_str().unwrap_or_default(),
            is_true: condition["status"] == "True",
            message: condition["message"].as_str().unwrap_or_default().into(),
            source: object.source().id,
            proof: object.cite(&format!("/status/conditions/{at}/message")),
        })
    }
}

/// `key: value`, as in YAML or indented JSON.
pub(crate) fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    Some((
        key.trim_matches([' ', '\t', '-', '"']),
        value.trim().trim_matches(['"', '\'', ',']),
    ))
}

/// The lines of a condition so far, each with its number.
#[derive(Default)]
pub(crate) struct Fragment {
    source: u32,
    message: Option<(u64, String, Proof)>,
    status: Option<(u64, bool)>,
}

impl Fragment {
    /// Takes in a line. The keys of a condition are sorted, so its type completes it.
    pub(crate) fn read<'a>(&mut self, log: &Log<'a>) -> Option<Condition<'a>> {
        let (key, value) = field(log.message())?;
        let source = log.source().id;
        if std::mem::replace(&mut self.source, source) != source {
            (self.message, self.status) = (None, None);
        }
        match key {
            "message" => self.message = Some((log.line(), value.into(), log.cite())),
            "status" => self.status = Some((log.line(), value == "True")),
            "type" => {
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
                    source,
                    proof,
                });
            }
            _ => {}
        }
        None
    }
}
