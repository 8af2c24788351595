//! Text with one encoding undone, which still knows where each of its bytes stood.

use super::syntax::{line_end, line_start};
use super::{Span, find};

/// One escape, and what it became.
struct Edit {
    origin: Span,
    decoded: Span,
}

pub(super) struct Decoded {
    pub(super) bytes: Vec<u8>,
    start: usize,
    edits: Vec<Edit>,
}

impl Decoded {
    /// `span` of `text`, with each of `escapes` replaced. They are in order, and one that overlaps the last is ignored.
    pub(super) fn new(
        text: &[u8],
        span: Span,
        escapes: impl IntoIterator<Item = (Span, impl AsRef<[u8]>)>,
    ) -> Self {
        let mut bytes = Vec::with_capacity(span.len());
        let mut edits = Vec::new();
        let mut copied = span.start;
        for (origin, plain) in escapes {
            if origin.start < copied {
                continue;
            }
            bytes.extend_from_slice(&text[copied..origin.start]);
            let decoded = bytes.len()..bytes.len() + plain.as_ref().len();
            bytes.extend_from_slice(plain.as_ref());
            copied = origin.end;
            edits.push(Edit { origin, decoded });
        }
        bytes.extend_from_slice(&text[copied..span.end]);
        Self {
            bytes,
            start: span.start,
            edits,
        }
    }

    /// Adds the secrets of the decoded text, by their place in the encoded one.
    pub(super) fn search(&self, depth: usize, found: &mut Vec<Span>) {
        if self.edits.is_empty() {
            return;
        }
        for secret in find::secrets(&self.bytes, depth + 1) {
            // What was dropped at either edge, such as a colour code, stays outside.
            let before = (self.edits).partition_point(|edit| edit.decoded.end <= secret.start);
            let inside = (self.edits).partition_point(|edit| edit.decoded.start < secret.end);
            found.push(self.origin(secret.start, before)..self.origin(secret.end, inside));
        }
    }

    /// Where the byte at `index` stood, given how many edits precede it.
    fn origin(&self, index: usize, edits: usize) -> usize {
        match self.edits[..edits].last() {
            Some(edit) => edit.origin.end + index.saturating_sub(edit.decoded.end),
            None => self.start + index,
        }
    }
}

/// The parts of a text that are worth decoding: whole lines, in order and apart.
#[derive(Default)]
pub(super) struct Parts(pub(super) Vec<Span>);

impl Parts {
    /// Adds the lines within `reach` bytes of `index`.
    pub(super) fn add(&mut self, text: &[u8], index: usize, reach: usize) {
        let (from, to) = (index.saturating_sub(reach), text.len().min(index + reach));
        let start = line_start(text, from).unwrap_or(from);
        match self.0.last_mut() {
            Some(last) if to <= last.end => {}
            Some(last) if start <= last.end => last.end = line_end(text, to),
            _ => self.0.push(start..line_end(text, to)),
        }
    }
}
