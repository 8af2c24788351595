//! Hands events to the caller.

use std::ops::Range;

use super::text::Text;
use super::{Remark, Request};
use crate::parse::{Event, Kind, Span, Stamp};

pub(super) struct Output<'a> {
    pub(super) text: &'a Text<'a>,
    pub(super) request: &'a Request<'a>,
    /// The newest time that shows when the document was collected.
    pub(super) latest: Stamp,
    /// How many more nodes YAML aliases may copy.
    pub(super) alias_budget: usize,
    pub(super) remarks: Vec<Remark>,
    event: Event,
    emit: &'a mut dyn FnMut(&mut Event),
}

impl<'a> Output<'a> {
    pub(super) fn new(
        text: &'a Text<'a>,
        request: &'a Request<'a>,
        emit: &'a mut dyn FnMut(&mut Event),
    ) -> Self {
        Self {
            text,
            request,
            latest: Stamp::None,
            alias_budget: 0,
            remarks: Vec::new(),
            event: Event::default(),
            emit,
        }
    }

    /// The number in the file of the line that holds `offset`.
    pub(super) fn line_at(&self, offset: usize) -> u64 {
        self.request.first_line + self.text.line_at(offset) as u64
    }

    /// Emits an event that quotes `raw`, once `fill` has done the rest.
    pub(super) fn emit(&mut self, kind: Kind, raw: Range<usize>, fill: impl FnOnce(&mut Event)) {
        self.event.reset(kind);
        self.event.line = self.line_at(raw.start);
        self.event.raw = Span::new(0, raw.len());
        self.event.text = self.event.raw;
        self.event.buffer.push_str(&self.text.quotable[raw]);
        fill(&mut self.event);
        self.latest = self.latest.max(self.event.stamp);
        (self.emit)(&mut self.event);
    }
}
