//! Selects the partial objects of what commands printed. The reader itself is [`Printouts`].

use super::lines::LineReader;
use super::scanner::Context;
use super::selection::Matched;
use super::{Output, Scanned, Selection};
use crate::parse::document::printed::{self, Printouts};
use crate::parse::{Event, Kind, field};

/// A reader of printouts, and the source that its objects belong to.
pub(super) struct PrintoutReader<'a> {
    pub(super) printouts: &'a mut Printouts,
    pub(super) source: &'a mut Scanned,
    pub(super) is_container_log: bool,
}

impl<'a> PrintoutReader<'a> {
    pub(super) fn of(reader: &'a mut LineReader) -> Self {
        Self {
            printouts: &mut reader.printouts,
            source: &mut reader.sections.current,
            is_container_log: reader.at.is_container_log,
        }
    }

    /// Shows it the record in the scratch event, and marks that if it was read as an Event.
    ///
    /// `before` is the text above the record. A line that was decoded from a string in another record has none.
    pub(super) fn read(self, is_dated: bool, before: Option<&[u8]>, cx: &mut Context<'_>) {
        let event = &mut cx.scratch.event;
        if event.kind != Kind::Log {
            return;
        }
        let record = printed::Record {
            event,
            is_dated,
            is_inner: before.is_none(),
            is_logged: self.is_container_log || !event.get(event.program).is_empty(),
        };
        let emit = &mut |object: &Event| select(object, self.source, cx.selection, cx.output);
        if self
            .printouts
            .read(record, before.unwrap_or_default(), emit)
        {
            event.push_field(field::READ_AS, "Event");
            // As a kubelet names it, so that a rule about the line knows whose it is.
            if let Some(pod) = self.printouts.event_pod() {
                event.push_field("pod", pod);
            }
        }
    }

    /// Ends the printout that is open, if any.
    pub(super) fn close(self, cx: &mut Context<'_>) {
        self.printouts
            .close(&mut |object| select(object, self.source, cx.selection, cx.output));
    }
}

fn select(object: &Event, source: &mut Scanned, selection: &Selection, output: &mut Output) {
    output.harvest.clues.note_object(&source.path, object);
    let mut matched = Matched::default();
    if selection.matches(object, &mut matched) {
        output.emit(source, object, &matched.patterns);
    }
}
