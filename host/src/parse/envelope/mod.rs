//! Takes log lines out of the envelopes that log stores and log viewers put around them.
//!
//! A [`Reader`] knows only how a file is divided into records. Those that have named values turn each record into a
//! JSON object, and [`object::open`] finds the line, the time and the labels in it by the one table in [`keys`].
//! `docs/exports.md` lists the forms.
//!
//! Invariants:
//! - What is not a record is handed back as [`Piece::Text`].
//! - Only one record has to be in view at a time, however large the value around it is.
//! - The pieces do not depend on where the input is cut.

mod entries;
mod json;
mod keys;
mod lines;
mod object;
mod prefixed;
mod stream;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod wrapped;

use std::ops::Range;

pub(crate) use stream::Stream;

use super::{Format, Level, Stamp};

/// What one envelope holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    /// What the program wrote: a line, or several.
    pub(crate) text: String,
    /// The next record of its stream goes on in the same line.
    pub(crate) is_partial: bool,
    /// When the store says it was written.
    pub(crate) stamp: Stamp,
    pub(crate) level: Level,
    pub(crate) program: String,
    pub(crate) pid: String,
    /// Of a journal entry. A journal is one stream, whatever its units.
    pub(crate) unit: String,
    /// Values that a collector took out of the line and stored beside its message.
    pub(crate) fields: Vec<(String, String)>,
}

/// A record, and where it comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Labelled {
    pub(crate) stream: Stream,
    pub(crate) record: Record,
    /// How many lines below the envelope's first one the text stands.
    pub(crate) lines_down: u64,
}

/// A part of the input. Offsets are those of the bytes that were given to [`Reader::read`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    Record {
        at: usize,
        labelled: Box<Labelled>,
    },
    /// To be read like any other file.
    Text(Range<usize>),
    /// The store's reply says that it lacks records, in the way that this tells.
    Partial(&'static str),
    /// The export's syntax breaks off here.
    Broken {
        at: usize,
    },
}

/// The pieces so far, in the order of the input.
#[derive(Default)]
struct Pieces(Vec<Piece>);

impl Pieces {
    fn record(&mut self, at: usize, labelled: Labelled) {
        let labelled = Box::new(labelled);
        self.0.push(Piece::Record { at, labelled });
    }

    /// Text stays in one piece, since a document may stand in it.
    fn text(&mut self, range: Range<usize>) {
        match self.0.last_mut() {
            Some(Piece::Text(last)) if last.end == range.start => last.end = range.end,
            _ => self.0.push(Piece::Text(range)),
        }
    }
}

/// The bytes that have arrived.
#[derive(Clone, Copy)]
struct Window<'a> {
    bytes: &'a [u8],
    /// Nothing is to be waited for.
    at_end: bool,
}

/// One way of dividing a file into records.
trait Framing: Send + Sync {
    /// Reads what begins at `at`, and returns its end. `None` if that takes more bytes.
    fn next(&mut self, window: Window<'_>, at: usize, pieces: &mut Pieces) -> Option<usize>;

    fn format(&self) -> Format;

    /// Whether the input so far ends inside something that has to be closed.
    fn is_unclosed(&self) -> bool {
        false
    }
}

/// Reads one export, a window at a time.
pub(crate) struct Reader(Box<dyn Framing>);

impl Reader {
    /// The reader for a file that begins with `head`, if it is an export.
    pub(crate) fn sniff(head: &[u8], at_end: bool) -> Option<Self> {
        fn boxed(framing: impl Framing + 'static) -> Reader {
            Reader(Box::new(framing))
        }
        let window = Window {
            bytes: head,
            at_end,
        };
        let first_lines = lines::first(window)?;
        entries::sniff(&first_lines)
            .map(boxed)
            .or_else(|| prefixed::sniff(&first_lines).map(boxed))
            .or_else(|| json::sniff(window).map(boxed))
            .or_else(|| table::sniff(&first_lines).map(boxed))
            .or_else(|| wrapped::sniff(window, &first_lines).map(boxed))
    }

    /// The pieces that are complete, and how many bytes they take. The caller passes the rest again, with more.
    pub(crate) fn read(&mut self, bytes: &[u8], at_end: bool) -> (Vec<Piece>, usize) {
        let (mut pieces, mut at) = (Pieces::default(), 0);
        while at < bytes.len()
            && let Some(end) = self.0.next(Window { bytes, at_end }, at, &mut pieces)
        {
            at = end;
        }
        (pieces.0, at)
    }

    pub(crate) fn format(&self) -> Format {
        self.0.format()
    }

    /// Whether the file is cut short, if it ends here.
    pub(crate) fn is_unclosed(&self) -> bool {
        self.0.is_unclosed()
    }
}
