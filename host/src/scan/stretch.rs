//! Lets idle threads share one large file.
//!
//! The thread that reads the file only finds where each window's records end, and carries the line number and
//! the time across it. That is all that a window depends on, so another thread can then search and parse it.

use super::scanner::{Context, Scanner};
use super::source::Scanned;
use crate::layout;
use crate::parse::Stamp;
use crate::parse::metrics::Dialect;

/// Whole records of a file, with what is needed to scan them anywhere.
pub(crate) struct Stretch {
    text: Vec<u8>,
    source: u32,
    sequence: u64,
    line: u64,
    carried: Stamp,
    dialect: Dialect,
    may_hold_documents: bool,
}

/// Threads that may take a stretch.
pub(crate) trait Helpers {
    fn have_room(&self) -> bool;

    /// False if there is no room after all.
    fn take(&self, stretch: Stretch) -> bool;
}

impl Scanner {
    /// Has a helper scan `text`, if one is free and nothing in it can change how the file goes on.
    pub(super) fn share(&mut self, text: &[u8], cx: &mut Context<'_>) -> bool {
        let is_plain =
            self.unsampled == 0 && text.len() <= cx.limits.line_bytes && !cx.selection.masks_text;
        let Some(helpers) = cx.helpers.filter(|helpers| is_plain && helpers.have_room()) else {
            return false;
        };
        if layout::SECTION_TRIGGERS
            .iter()
            .any(|marker| memchr::memmem::find(text, marker.as_bytes()).is_some())
        {
            return false;
        }
        let Self {
            line,
            carried,
            dialect,
            may_hold_documents,
            ..
        } = *self;
        let (source, sequence) = (self.source.id, self.source.sequence);
        if !helpers.take(Stretch {
            text: text.to_vec(),
            source,
            sequence,
            line,
            carried,
            dialect,
            may_hold_documents,
        }) {
            return false;
        }
        // No byte yields two events, so this leaves the helper enough numbers.
        self.source.sequence += text.len() as u64;
        self.pass_over(text, cx);
        true
    }
}

impl Stretch {
    pub(super) fn scan(self, cx: &mut Context<'_>) {
        let mut scanner = Scanner::of(
            Scanned {
                id: self.source,
                sequence: self.sequence,
                ..Scanned::default()
            },
            self.may_hold_documents,
        );
        (scanner.line, scanner.carried, scanner.dialect) = (self.line, self.carried, self.dialect);
        scanner.lines(&self.text, false, cx);
        let shares = &mut cx.output.harvest.shares;
        match shares.last_mut().filter(|last| last.id == self.source) {
            Some(last) => last.absorb(scanner.source),
            None => shares.push(scanner.source),
        }
    }
}
