//! Lets idle threads share one large file.
//!
//! The thread that reads the file only finds where each window's records end, and carries the line number and
//! the time across it. That is all that a window depends on, so another thread can then search and parse it.

use super::lines::{LineReader, Position};
use super::printouts::PrintoutReader;
use super::scanner::Context;
use super::source::Scanned;
use super::{pass, sections};

/// Whole records of a file, with what is needed to scan them anywhere.
pub(crate) struct Stretch {
    text: Vec<u8>,
    source: u32,
    sequence: u64,
    at: Position,
}

/// Threads that may take a stretch.
pub(crate) trait Helpers {
    fn have_room(&self) -> bool;

    /// False if there is no room after all.
    fn take(&self, stretch: Stretch) -> bool;
}

impl Stretch {
    /// Has a helper scan `text`, if one is free and nothing in it can change how the file goes on.
    pub(super) fn hand_over(reader: &mut LineReader, text: &[u8], cx: &mut Context<'_>) -> bool {
        let is_plain = reader.samples_left == 0
            && !reader.printouts.is_open()
            && text.len() <= cx.limits.line_bytes;
        let Some(helpers) = cx.helpers.filter(|helpers| is_plain && helpers.have_room()) else {
            return false;
        };
        if reader.sections.is_sampling() || sections::may_hold_marker(text) {
            return false;
        }
        let stretch = Self {
            text: text.to_vec(),
            source: reader.source().id,
            sequence: reader.source().sequence,
            at: reader.at,
        };
        if !helpers.take(stretch) {
            return false;
        }
        // No byte yields two events, so this leaves the helper enough numbers.
        reader.source().sequence += text.len() as u64;
        pass::skip(reader, text, cx.scratch);
        true
    }

    pub(super) fn scan(self, cx: &mut Context<'_>) {
        let share = Scanned {
            id: self.source,
            sequence: self.sequence,
            ..Scanned::default()
        };
        let mut reader = LineReader::new(share, self.at);
        reader.read(&self.text, false, cx);
        PrintoutReader::of(&mut reader).close(cx);
        let share = reader.sections.current;
        let shares = &mut cx.output.harvest.shares;
        match shares.last_mut().filter(|last| last.id == self.source) {
            Some(last) => last.absorb(share),
            None => shares.push(share),
        }
    }
}
