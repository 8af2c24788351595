//! The normalized event that every reader fills.

use std::ops::Range;

/// Bytes of an [`Event`]'s buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The numbers are those of the plugin ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Log = 0,
    Sample = 1,
    Resource = 2,
}

/// The numbers are those of the plugin ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    #[default]
    Unknown = 0,
    Debug = 10,
    Info = 20,
    Warning = 30,
    Error = 40,
    Fatal = 50,
}

/// The program of the log records that Kubernetes Events are also read as.
pub(crate) const KUBERNETES_EVENT: &str = "kubernetes-event";

/// The year in which times without one are counted until it is known. A leap year, so that 29 February exists.
pub(crate) const STAND_IN_YEAR: i16 = 1904;

/// A time as it was written, in microseconds since 1970. What it lacks is resolved once all evidence is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Stamp {
    #[default]
    None,
    /// No year and no zone: the wall clock's reading in [`STAND_IN_YEAR`], counted as if it were UTC.
    NoYear(i64),
    /// No zone: the wall clock's reading, counted as if it were UTC.
    NoZone(i64),
    Exact(i64),
}

/// One log record, metric sample or resource. Readers reuse one to avoid allocating.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Event {
    pub(crate) kind: Kind,
    pub(crate) level: Level,
    pub(crate) stamp: Stamp,
    /// The line on which `raw` begins, from 1.
    pub(crate) line: u64,
    /// A sample's value.
    pub(crate) value: f64,
    /// Begins with `raw`. Decoded text follows, each piece after a newline.
    pub(crate) buffer: String,
    /// The lines as they stand in the file, without colour codes and line ends, joined by `\n`. Quotes come from here.
    pub(crate) raw: Span,
    /// What the program wrote, header and fields included, without the wrappers around it.
    pub(crate) text: Span,
    /// A log's message, a sample's metric name, or a resource's body as JSON.
    pub(crate) message: Span,
    pub(crate) host: Span,
    pub(crate) program: Span,
    /// A log's fields, a sample's labels, or a resource's `kind`, `namespace` and `name`.
    pub(crate) fields: Vec<(Span, Span)>,
}

impl Event {
    /// Empties it, keeping its allocations.
    pub(crate) fn reset(&mut self, kind: Kind) {
        let (mut buffer, mut fields) = (
            std::mem::take(&mut self.buffer),
            std::mem::take(&mut self.fields),
        );
        buffer.clear();
        fields.clear();
        *self = Self {
            kind,
            buffer,
            fields,
            ..Self::default()
        };
    }

    pub(crate) fn get(&self, span: Span) -> &str {
        &self.buffer[span.range()]
    }

    /// Appends decoded text. The newline before it keeps a literal from matching across two pieces.
    pub(crate) fn push(&mut self, text: &str) -> Span {
        self.buffer.push('\n');
        self.buffer.push_str(text);
        Span::new(self.buffer.len() - text.len(), self.buffer.len())
    }

    pub(crate) fn push_field(&mut self, name: &str, value: &str) {
        let field = (self.push(name), self.push(value));
        self.fields.push(field);
    }

    pub(crate) fn field(&self, name: &str) -> Option<&str> {
        self.fields
            .iter()
            .find(|(known, _)| self.get(*known) == name)
            .map(|(_, value)| self.get(*value))
    }
}
