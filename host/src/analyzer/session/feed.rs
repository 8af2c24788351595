//! One source of pushed text, which is scanned as its lines become whole.

use std::time::{Duration, Instant};

use crate::parse::{Event, document, line};
use crate::scan::{Context, Output, Scanned, Scanner, WINDOW_BYTES, line_start};

pub(super) struct Feed {
    scanner: Scanner,
    /// What has not been scanned yet. `None` once a limit has ended the source.
    pending: Option<Vec<u8>>,
    /// How much must be pending before it is scanned without being asked for.
    threshold: usize,
    /// `None` at the start of a file.
    pushed_at: Option<Instant>,
}

impl Feed {
    pub(super) fn new(source: &str, output: &mut Output) -> Self {
        let scanner = Scanner::new(source.into(), output);
        Self {
            scanner,
            pending: Some(Vec::new()),
            threshold: WINDOW_BYTES,
            pushed_at: None,
        }
    }

    pub(super) fn push(&mut self, text: &[u8], cx: &mut Context<'_>) {
        self.pushed_at = Some(Instant::now());
        for piece in text.chunks(WINDOW_BYTES) {
            let Some(pending) = &mut self.pending else {
                return;
            };
            pending.extend_from_slice(piece);
            let length = pending.len();
            if length >= self.threshold {
                self.scan(length, false, cx);
            }
        }
    }

    /// Leaves an unfinished line, and a last document if text has come within `wait`.
    pub(super) fn scan_whole_lines(&mut self, wait: Duration, cx: &mut Context<'_>) {
        let is_arriving = self
            .pushed_at
            .is_some_and(|pushed_at| pushed_at.elapsed() < wait);
        self.scan(
            whole_length(self.pending.as_deref().unwrap_or_default(), is_arriving),
            true,
            cx,
        );
    }

    pub(super) fn scan_all(&mut self, cx: &mut Context<'_>) {
        self.scan(self.pending.as_ref().map_or(0, Vec::len), true, cx);
    }

    /// Ends the unfinished line. The next one has this number.
    pub(super) fn restart(&mut self, line: u64, cx: &mut Context<'_>) {
        self.scan_all(cx);
        self.scanner.restart(line);
        (self.pending, self.pushed_at) = (Some(Vec::new()), None);
    }

    pub(super) fn close(mut self, cx: &mut Context<'_>) {
        self.scan_all(cx);
        self.scanner.finish(cx.output);
    }

    pub(super) fn sources(&self) -> Vec<Scanned> {
        self.scanner.open_sources()
    }

    /// Scans the first `length` pending bytes, as if the source ended there if `at_end`.
    fn scan(&mut self, length: usize, at_end: bool, cx: &mut Context<'_>) {
        let Some(pending) = self.pending.as_mut().filter(|_| length > 0) else {
            return;
        };
        match self.scanner.step(&pending[..length], at_end, cx) {
            Some(consumed) => {
                pending.drain(..consumed);
                self.threshold = WINDOW_BYTES.max(pending.len() * 2);
                pending.shrink_to(pending.len() * 2);
            }
            None => self.pending = None,
        }
    }
}

/// How much of `text` is not going to be continued. Half an object would be read as one that lacks its status.
fn whole_length(text: &[u8], is_arriving: bool) -> usize {
    let is_open = |record: &[u8]| {
        line::record(record, &mut Event::default())
            .fragment
            .is_some_and(|part| !part.last)
    };
    let mut lines = line_start(text, 0, text.len());
    // A line that a runtime has split has not ended before its last part.
    while lines > 0 && is_open(&text[line_start(text, 0, lines - 1)..lines]) {
        lines = line_start(text, 0, lines - 1);
    }
    let last = if is_arriving {
        document::find(&text[..lines]).pop()
    } else {
        None
    };
    last.filter(|document| document.end == lines)
        .map_or(lines, |document| document.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_that_is_still_arriving_is_held_back_and_lines_are_not() {
        let (line, half) = (
            "a line of a log\n",
            "apiVersion: v1\nkind: Node\nmetadata:\n",
        );
        let text = format!("{line}{half}  na");
        assert_eq!(whole_length(text.as_bytes(), true), line.len());
        assert_eq!(
            whole_length(text.as_bytes(), false),
            line.len() + half.len()
        );
        assert_eq!(
            whole_length(format!("{half}{line}a li").as_bytes(), true),
            half.len() + line.len()
        );
    }

    #[test]
    fn a_split_line_waits_for_its_last_part() {
        let part =
            |tag: &str| format!("2024-03-08T14:10:00.000000000Z stderr {tag} etcdserver: lea\n");
        let open = [part("F"), part("P"), part("P")].concat();
        assert_eq!(whole_length(open.as_bytes(), false), part("F").len());
        let closed = open + &part("F");
        assert_eq!(whole_length(closed.as_bytes(), false), closed.len());
    }
}
