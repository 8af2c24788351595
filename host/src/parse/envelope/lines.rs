//! The lines of a window, for the exports that are divided by line ends.

use std::borrow::Cow;

use super::Window;
use crate::parse::bytes::lossy;
use crate::parse::line;

/// An export has to begin within this many lines. A title, a command or a few sentences may stand above it.
pub(super) const SNIFFED_LINES: usize = 40;
/// Log lines inside an object are part of that object.
const DOCUMENT_STARTS: [&str; 4] = ["apiVersion:", "kind:", "items:", "metadata:"];

impl<'a> Window<'a> {
    /// The end of the line that holds `at`, with its newline, if that has arrived.
    pub(super) fn line_end(self, at: usize) -> Option<usize> {
        match memchr::memchr(b'\n', &self.bytes[at..]) {
            Some(newline) => Some(at + newline + 1),
            None => self.at_end.then_some(self.bytes.len()),
        }
    }

    /// The line at `at` without colours and line end, and where the next one begins.
    pub(super) fn line(self, at: usize) -> Option<(Cow<'a, str>, usize)> {
        let end = self.line_end(at).filter(|end| *end > at)?;
        Some((decode(line::visible_line(&self.bytes[at..end]).0), end))
    }

    /// Offers `take` the lines from `at` on, and returns the start of the first that it refuses.
    pub(super) fn take_lines(
        self,
        mut at: usize,
        mut take: impl FnMut(&str) -> bool,
    ) -> Option<usize> {
        while !(self.at_end && at == self.bytes.len()) {
            let (line, end) = self.line(at)?;
            if !take(&line) {
                break;
            }
            at = end;
        }
        Some(at)
    }

    pub(super) fn lines(self) -> impl Iterator<Item = Cow<'a, str>> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let line;
            (line, at) = self.line(at)?;
            Some(line)
        })
    }
}

pub(super) fn decode(bytes: Cow<'_, [u8]>) -> Cow<'_, str> {
    match bytes {
        Cow::Borrowed(bytes) => lossy(bytes),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

/// A line without its indentation and Markdown quoting.
pub(super) fn content(line: &str) -> &str {
    &line[line::margin(line.as_bytes(), true)..]
}

/// Whether a line ends a pasted block: it is blank, or a Markdown or Jira fence.
pub(super) fn ends_block(line: &str) -> bool {
    let content = content(line);
    content.is_empty() || content.starts_with("```") || content.starts_with("{code")
}

/// The first lines that are not blank. `None` if they begin a YAML document.
pub(super) fn first(window: Window<'_>) -> Option<Vec<Cow<'_, str>>> {
    let mut first = Vec::new();
    for line in window.lines().take(SNIFFED_LINES) {
        let is_top = first.len() < 2;
        if is_top && DOCUMENT_STARTS.iter().any(|start| line.starts_with(start)) {
            return None;
        }
        if !content(&line).is_empty() {
            first.push(line);
        }
    }
    Some(first)
}
