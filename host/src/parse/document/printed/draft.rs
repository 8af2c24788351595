//! A partial object while it is put together. Each field's place is the line that showed it.

use super::super::api;
use super::super::tree::{Node, Value};
use super::Emit;
use super::line::Line;
use super::values::{self, Read};
use crate::parse::{Event, Kind, Span, field};

/// The kind of an object whose text does not tell it.
pub(crate) const UNKNOWN: &str = "Unknown";

pub(super) type Draft = Node<'static>;
pub(super) type Data = Value<'static>;

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned().into())
    }
}

impl From<bool> for Data {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl Draft {
    pub(super) fn new(value: Data, line: usize) -> Self {
        Self {
            value,
            place: line..line,
        }
    }

    pub(super) fn empty(line: usize) -> Self {
        Self::new(Value::Mapping(Vec::new()), line)
    }

    /// A mapping of strings that all stand on one line.
    pub(super) fn of<const N: usize>(fields: [(&str, &str); N], line: usize) -> Self {
        let mut draft = Self::empty(line);
        for (path, text) in fields {
            draft.put(path, text, line);
        }
        draft
    }

    /// The entry with this key, which is made if it is new.
    pub(super) fn entry(&mut self, key: &str, line: usize) -> &mut Self {
        if !matches!(self.value, Value::Mapping(_)) {
            self.value = Value::Mapping(Vec::new());
        }
        let Value::Mapping(entries) = &mut self.value else {
            unreachable!("it was made a mapping above")
        };
        let place = entries.binary_search_by(|(known, _)| known.as_ref().cmp(key));
        let at = place.unwrap_or_else(|at| {
            entries.insert(at, (key.to_owned().into(), Self::empty(line)));
            at
        });
        &mut entries[at].1
    }

    /// The field at a path such as `spec/template`, which is made if it is new.
    pub(super) fn at(&mut self, path: &str, line: usize) -> &mut Self {
        path.split('/')
            .fold(self, |node, key| node.entry(key, line))
    }

    pub(super) fn put(&mut self, path: &str, value: impl Into<Data>, line: usize) {
        *self.at(path, line) = Self::new(value.into(), line);
    }

    /// Sets a field to what `read` makes of `text`, if anything.
    pub(super) fn read(&mut self, path: &str, read: Read, text: &str, line: usize) {
        if let Some(value) = read(text, line) {
            self.put(path, value, line);
        }
    }

    /// The elements of the sequence at `path`, which is made if it is new.
    pub(super) fn list(&mut self, path: &str, line: usize) -> &mut Vec<Self> {
        let node = self.at(path, line);
        if !matches!(node.value, Value::Sequence(_)) {
            node.value = Value::Sequence(Vec::new());
        }
        let Value::Sequence(elements) = &mut node.value else {
            unreachable!("it was made a sequence above")
        };
        elements
    }

    pub(super) fn append(&mut self, path: &str, element: Self) {
        self.list(path, element.place.start).push(element);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Row,
    Description,
}

pub(super) struct Object(pub(super) Draft);

impl Object {
    pub(super) fn new(kind: &str) -> Self {
        let mut body = Draft::of([("kind", kind)], 0);
        if let Some(known) = api::named(kind) {
            body.put("apiVersion", known.api_version, 0);
        }
        Self(body)
    }

    pub(super) fn kind(&self) -> &str {
        self.0.text(&["kind"]).unwrap_or_default()
    }

    /// Empty if it is unknown.
    pub(super) fn metadata(&self, key: &str) -> &str {
        self.0.text(&["metadata", key]).unwrap_or_default()
    }

    /// For an Event about a pod, `namespace/name`.
    pub(super) fn involved_pod(&self) -> Option<String> {
        let involved = |key| self.0.text(&["involvedObject", key]);
        let name = involved("name").filter(|_| involved("kind") == Some("Pod"))?;
        let namespace = involved("namespace").unwrap_or_default();
        Some(format!("{namespace}/{name}"))
    }

    /// Gives it the namespace of the command that listed it, unless it has one or its kind has none.
    pub(super) fn default_namespace(&mut self, namespace: Option<&str>) {
        let is_namespaced = api::named(self.kind()).is_some_and(|known| known.is_namespaced);
        let lacks_one = is_namespaced && self.metadata("namespace").is_empty();
        if let Some(namespace) = namespace.filter(|_| lacks_one) {
            self.0.put("metadata/namespace", namespace, 0);
            if self
                .0
                .get("involvedObject")
                .is_some_and(|it| it.text(&["kind"]) != Some("Node"))
            {
                self.0.put("involvedObject/namespace", namespace, 0);
            }
        }
    }

    pub(super) fn line_of(&self, pointer: &str) -> usize {
        self.0.nearest(pointer).place.start
    }

    /// Emits it as a resource that quotes `lines`.
    pub(super) fn emit(&self, form: Form, lines: &[Line], emit: Emit<'_>) {
        let first = &lines[0];
        let raw: Vec<&str> = lines.iter().map(|line| line.raw.as_str()).collect();
        let mut event = Event {
            kind: Kind::Resource,
            stamp: first.stamp,
            line: first.number,
            buffer: raw.join("\n"),
            ..Event::default()
        };
        event.raw = Span::new(0, event.buffer.len());
        event.text = event.raw;
        let start = event.push("").range().start;
        self.0.write_json(&mut event.buffer);
        event.message = Span::new(start, event.buffer.len());
        event.host = event.push(&first.host);
        event.program = event.push(&first.program);
        event.push_field("kind", self.kind());
        event.push_field("namespace", self.metadata("namespace"));
        event.push_field("name", self.metadata("name"));
        if let Some(node) = self.0.text(&["spec", "nodeName"]) {
            event.push_field("node", node);
        }
        let form = match form {
            Form::Row => "row",
            Form::Description => "description",
        };
        event.push_field(field::PARTIAL, form);
        if first.is_dated {
            event.push_field(field::DATED, "true");
        }
        if first.is_inner {
            event.push_field(field::ONE_LINE, "true");
        }
        for (name, key) in [(field::AGE, "lastSeen"), (field::FIRST_AGE, "firstSeen")] {
            if let Some(age) = self.0.text(&["printed", key]).and_then(values::seconds) {
                event.push_field(name, &age.to_string());
            }
        }
        emit(&event);
    }
}
