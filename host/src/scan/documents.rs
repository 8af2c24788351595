//! Selects the objects and samples of a YAML or JSON document.

use std::ops::Range;

use memchr::memchr_iter;

use super::boundaries;
use super::lines::LineReader;
use super::scanner::Context;
use crate::layout;
use crate::limits::size;
use crate::parse::document::{self, Remark};
use crate::parse::{Kind, line};
use crate::report::{Problem, ProblemKind};

/// The ranges that may be documents, also behind colours or the times of a CI job.
pub(super) fn find(text: &[u8]) -> Vec<Range<usize>> {
    let Some(bare) = line::bare_text(text) else {
        return document::find(text);
    };
    let (mut in_bare, mut in_text) = (0, 0);
    let mut same_place_in_text = |offset: usize| loop {
        let (bare_end, text_end) = (
            boundaries::line_end(&bare, in_bare),
            boundaries::line_end(text, in_text),
        );
        if offset == in_bare {
            return in_text;
        } else if offset < bare_end {
            // A fence or a prompt shares the line, and either side of it may have lost colours or a time.
            let (head, tail) = (&bare[in_bare..offset], &bare[offset..bare_end]);
            return match &text[in_text..text_end] {
                line if line.starts_with(head) => in_text + head.len(),
                line if line.ends_with(tail) => text_end - tail.len(),
                _ => text_end,
            };
        }
        (in_bare, in_text) = (bare_end, text_end);
    };
    let mut floor = 0;
    let ranges = document::find(&bare).into_iter().map(|range| {
        let start = same_place_in_text(range.start).max(floor);
        floor = same_place_in_text(range.end).max(start);
        start..floor
    });
    ranges.collect()
}

/// Reads the document at the reader's position. False if it is none after all.
pub(super) fn read(
    reader: &mut LineReader,
    text: &[u8],
    whole_file: bool,
    cx: &mut Context<'_>,
) -> bool {
    if text.len() > cx.limits.document_bytes {
        refuse(reader, "", cx);
    } else if !select(reader, text, whole_file, cx) {
        return false;
    }
    reader.at.line += memchr_iter(b'\n', text).count() as u64;
    true
}

fn select(reader: &mut LineReader, text: &[u8], whole_file: bool, cx: &mut Context<'_>) -> bool {
    let (selection, path) = (cx.selection, reader.path().to_owned());
    // Pods place their logs on nodes, and nodes date the bundle, whoever subscribes.
    let wants_kind = |kind: &str| matches!(kind, "Pod" | "Node") || selection.wants_resource(kind);
    let request = document::Request {
        path: &path,
        implied: layout::implied_kind(&path),
        is_data_file: layout::is_data_file(&path),
        first_line: reader.at.line,
        whole_file,
        wants_kind: &wants_kind,
        max_alias_nodes: cx.limits.yaml_aliases,
    };
    let bare = line::bare_text(text);
    let text = bare.as_deref().unwrap_or(text);
    let read = document::read(text, &request, &mut reader.ledger, &mut |event| {
        if event.kind == Kind::Resource {
            cx.output.harvest.clues.note_object(&path, event);
        }
        if selection.matches(event, &mut cx.scratch.matched) {
            cx.output.emit(
                &mut reader.sections.current,
                event,
                &cx.scratch.matched.patterns,
            );
        }
    });
    for remark in reader.ledger.remarks.drain(..) {
        match remark {
            Remark::Lacking(what) => {
                cx.output
                    .problem(Problem::new(ProblemKind::Damaged, &path, what))
            }
            Remark::Caution(what) => cx.output.harvest.cautions.extend([what]),
            Remark::Page(page) => cx.output.harvest.pages.push(page),
        }
    }
    match read {
        Ok(None) => return false,
        Ok(Some(summary)) => {
            reader.source().times.add(summary.latest);
            reader.source().voices.objects.add(summary.latest);
            reader.source().is_only_journal = Some(false);
            reader.count_format(summary.format, 1);
        }
        Err(refusal) => {
            let kind = if refusal.is_limit() {
                ProblemKind::Limit
            } else {
                ProblemKind::Damaged
            };
            cx.output
                .problem(Problem::new(kind, &path, refusal.to_string()));
        }
    }
    true
}

/// Says that the document at the reader's position is too large. `loss` is a clause on what else goes with it.
pub(super) fn refuse(reader: &LineReader, loss: &str, cx: &mut Context<'_>) {
    let (line, limit) = (reader.at.line, size(cx.limits.document_bytes));
    let refusal = format!(
        "the document at line {line} is larger than {limit}{loss}; raise --max-document to read it"
    );
    cx.output
        .problem(Problem::new(ProblemKind::Limit, reader.path(), refusal));
}
