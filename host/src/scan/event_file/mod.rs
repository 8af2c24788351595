//! Reads back what `whydown events` wrote: JSON Lines, in which every line has the format's version.

mod notes;
mod pushed;

use std::collections::BTreeMap;

use serde::Deserialize;

pub(crate) use self::notes::{Note, SourceNote};
use self::pushed::{hear, normalize};
use super::{Context, Output, Scanned};
use crate::event::VERSION;
use crate::parse::Format;
use crate::report::{Problem, ProblemKind};
use crate::{Event, EventKind};

/// A title or a fence may stand above the first line.
const LEADING_LINES: usize = 4;

#[derive(Deserialize)]
struct Head {
    whydown: u32,
    r#type: String,
}

/// The sources that the events come from.
#[derive(Default)]
pub(crate) struct EventFile {
    sources: BTreeMap<(String, u64), Scanned>,
    has_bad_line: bool,
    /// Source lines have promised whole files, and no `end` line has followed.
    pub(super) lacks_its_end: bool,
}

impl EventFile {
    pub(crate) fn begins(window: &[u8]) -> bool {
        let is_event = |line: &[u8]| {
            line.starts_with(b"{")
                && line.ends_with(b"}")
                && serde_json::from_slice::<Head>(line).is_ok()
        };
        let ends = memchr::memchr_iter(b'\n', window).take(LEADING_LINES);
        let top = &window[..ends.last().unwrap_or(window.len())];
        // Tools such as `jq -S` move the version to the end of the line.
        window.trim_ascii_start().starts_with(b"{\"whydown\":")
            || (memchr::memmem::find(top, b"\"whydown\":").is_some()
                && top
                    .split(|byte| *byte == b'\n')
                    .map(<[u8]>::trim_ascii)
                    .any(is_event))
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &Scanned> {
        self.sources.values()
    }

    /// Reads whole lines, counting them in `number`.
    pub(super) fn read(
        &mut self,
        text: &[u8],
        number: &mut u64,
        path: &str,
        cx: &mut Context<'_>,
    ) -> usize {
        for line in text.split_inclusive(|byte| *byte == b'\n') {
            if !line.trim_ascii().is_empty()
                && let Err(cause) = self.read_line(line, cx)
                && !std::mem::replace(&mut self.has_bad_line, true)
            {
                let message = format!("line {number}, and any like it, is not an event: {cause}");
                cx.output
                    .problem(Problem::new(ProblemKind::Damaged, path, message));
            }
            *number += u64::from(line.ends_with(b"\n"));
        }
        text.len()
    }

    fn read_line(&mut self, line: &[u8], cx: &mut Context<'_>) -> Result<(), String> {
        let cause = |error: serde_json::Error| error.to_string();
        let head: Head = serde_json::from_slice(line).map_err(cause)?;
        if head.whydown > VERSION {
            return Err(format!(
                "it has format {}, which needs a newer whydown",
                head.whydown
            ));
        }
        if !matches!(
            head.r#type.as_str(),
            "source" | "problem" | "assumption" | "end"
        ) {
            let event: Event = serde_json::from_slice(line).map_err(cause)?;
            if event.kind == EventKind::Sample && event.value.is_none() {
                return Err("a sample needs a `value`".into());
            }
            self.push(&event, cx);
            return Ok(());
        }
        match serde_json::from_slice(line).map_err(cause)? {
            Note::Problem(problem) => cx.output.problem(problem),
            Note::Assumption { message } => cx.output.harvest.assumptions.push(message),
            Note::End => self.lacks_its_end = false,
            Note::Source(note) => {
                self.lacks_its_end = true;
                let source = self.source(&note.path, note.part, cx.output);
                note.describe(source);
            }
        }
        Ok(())
    }

    fn source(&mut self, path: &str, part: u64, output: &mut Output) -> &mut Scanned {
        let open = || Scanned {
            part,
            format: Format::Events,
            ..output.open_source(path.into())
        };
        self.sources.entry((path.into(), part)).or_insert_with(open)
    }

    /// Selects one event, as if it had been read from its source.
    pub(crate) fn push(&mut self, given: &Event, cx: &mut Context<'_>) {
        let (event, matched) = (&mut cx.scratch.event, &mut cx.scratch.matched);
        normalize(given, event);
        let source = self.source(&given.source, given.part, cx.output);
        if given.part == 0 {
            source.lines = source.lines.max(event.line);
        }
        if source.format == Format::Events {
            // No source line says how far its lines reach.
            source.times.add(event.stamp);
        }
        hear(event, &mut source.voices, &mut cx.scratch.other);
        if cx.selection.matches(event, matched) {
            cx.output.emit(source, event, &matched.patterns);
        }
    }
}
