//! Finds and reads YAML and JSON documents: Kubernetes objects, install-configs and Prometheus query replies.
//!
//! Invariants:
//! - A document gives events or is left to be read as lines, never both.
//! - An object gives the same JSON bytes whatever its syntax, its key order and the list around it.
//! - Time is linear in the text, and a long list is parsed one item at a time.

mod alerts;
pub(crate) mod api;
mod find;
mod internal;
mod json;
mod kinds;
mod object;
mod output;
mod pages;
pub(crate) mod printed;
mod query;
mod remarks;
mod resources;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod yaml;

pub(crate) use find::find;
pub(crate) use kinds::Implied;
pub(crate) use pages::{Page, unfinished};
pub(crate) use remarks::{Ledger, Refusal, Remark};

use std::ops::Range;

use super::bytes::margin_length;
use super::{Event, Format, Stamp};
use output::Output;
use resources::{Reader, Syntax};
use text::Text;
use tree::Outline;

pub(crate) struct Request<'a> {
    /// For remarks that name the file.
    pub(crate) path: &'a str,
    /// The kind of objects that state none, which the file's path gives.
    pub(crate) implied: Option<Implied<'static>>,
    /// The file is named as JSON or YAML.
    pub(crate) is_data_file: bool,
    /// The number in the file of the document's first line.
    pub(crate) first_line: u64,
    /// The document is all that the file holds.
    pub(crate) whole_file: bool,
    pub(crate) wants_kind: &'a dyn Fn(&str) -> bool,
    /// How many nodes YAML anchors and aliases may copy, beyond one for each byte of the file.
    pub(crate) max_alias_nodes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    pub(crate) format: Format,
    /// The newest time that shows when the document was collected: of Events, Node heartbeats and samples.
    pub(crate) latest: Stamp,
}

/// Emits the events of one range that [`find`] gave.
///
/// `Ok(None)` means that it holds no objects or samples and that nothing was emitted. An error names a limit that was
/// passed or the line at which a list breaks off; the items that could be read have been emitted.
pub(crate) fn read(
    document: &[u8],
    request: &Request<'_>,
    ledger: &mut Ledger,
    emit: &mut dyn FnMut(&mut Event),
) -> Result<Option<Summary>, Refusal> {
    let body = find::body(document);
    let skipped_lines = memchr::memchr_iter(b'\n', &document[..body.start]).count() as u64;
    let request = Request {
        first_line: request.first_line + skipped_lines,
        ..*request
    };
    let decoded = text::decode(&document[body]);
    let text = Text::new(&decoded);
    let mut output = Output::new(&text, &request, emit);
    let debt = ledger.alias_debt.saturating_sub(document.len());
    output.alias_budget = request.max_alias_nodes.saturating_sub(debt);
    let format = read_text(&text.parsable, &mut output);
    ledger.alias_debt = request.max_alias_nodes - output.alias_budget;
    ledger.remarks.append(&mut output.remarks);
    let format = match format {
        Err(Refusal::TooManyAliases { .. })
            if std::mem::replace(&mut ledger.has_refused_aliases, true) =>
        {
            Some(Format::Yaml)
        }
        other => other?,
    };
    Ok(format.map(|format| Summary {
        format,
        latest: output.latest,
    }))
}

/// Names the format of what it read.
fn read_text(text: &str, output: &mut Output<'_>) -> Result<Option<Format>, Refusal> {
    if text.trim_ascii_start().starts_with(['{', '[']) {
        let format = read_json(text, output)?;
        if format.is_none() && output.request.whole_file && is_cut_object(text) {
            let remark = "it is a Kubernetes object in JSON that is cut short, so it was only searched as text";
            output.remarks.push(Remark::Lacking(remark.into()));
        }
        return Ok(format);
    }
    let outline = yaml::outline(text).unwrap_or_default();
    let reader = Reader::new(text, 0..text.len(), Syntax::Yaml, output);
    Ok(reader.read(&outline)?.then_some(Format::Yaml))
}

fn is_cut_object(json: &str) -> bool {
    let json = json.trim_ascii_start();
    json.contains("\"apiVersion\"")
        && matches!(json::extent(json.as_bytes(), 0), json::Extent::Open)
}

/// Reads one JSON value, or several that share lines, and names the format of the first.
fn read_json(text: &str, output: &mut Output<'_>) -> Result<Option<Format>, Refusal> {
    let (mut first_format, mut rest) = (None, text.trim_ascii_start());
    while rest.starts_with(['{', '[']) {
        let start = text.len() - rest.len();
        let Some((format, end)) = read_json_value(text, start, output)? else {
            return match first_format {
                None if output.request.whole_file && query::promises_samples(rest) => {
                    Err(Refusal::BrokenReply)
                }
                None => Ok(None),
                Some(_) => Err(Refusal::BrokenJson(output.line_at(start))),
            };
        };
        first_format.get_or_insert(format);
        rest = text[end..].trim_ascii_start();
    }
    Ok(first_format)
}

/// The format of the value at `start`, and its end.
fn read_json_value(
    text: &str,
    start: usize,
    output: &mut Output<'_>,
) -> Result<Option<(Format, usize)>, Refusal> {
    let Some((outline, end)) = json::outline(text, start) else {
        return Ok(None);
    };
    let format = match outline.items.as_deref() {
        Some(elements) if !outline.cut_short && is_slurped(&text[start..], text, elements) => {
            read_slurped(text, elements, output)?
        }
        _ => read_outlined(text, start..end, &outline, output)?,
    };
    Ok(format.map(|format| (format, end)))
}

fn read_outlined(
    text: &str,
    range: Range<usize>,
    outline: &Outline,
    output: &mut Output<'_>,
) -> Result<Option<Format>, Refusal> {
    let is_untyped = outline.kind.is_none() && outline.api_version.is_none();
    let json = &text[range.clone()];
    if is_untyped && (query::read(json, output) || alerts::read(json, output)) {
        return Ok(Some(Format::PrometheusQuery));
    }
    let reader = Reader::new(text, range, Syntax::Json, output);
    Ok(reader.read(outline)?.then_some(Format::Json))
}

/// Whether `value` is an array of whole documents, as `jq -s` writes it, and not of objects or series.
fn is_slurped(value: &str, text: &str, elements: &[Range<usize>]) -> bool {
    let is_document = |first: &Range<usize>| {
        query::is_reply(&text[first.clone()])
            || json::outline(text, first.start).is_some_and(|(outline, _)| outline.items.is_some())
    };
    value.starts_with('[') && elements.first().is_some_and(is_document)
}

fn read_slurped(
    text: &str,
    elements: &[Range<usize>],
    output: &mut Output<'_>,
) -> Result<Option<Format>, Refusal> {
    let (mut first_format, mut first_refusal) = (None, None);
    for element in elements {
        let outline = json::outline(text, element.start).unwrap_or_default().0;
        match read_outlined(text, element.clone(), &outline, output) {
            Ok(Some(format)) => first_format = first_format.or(Some(format)),
            Ok(None) => {
                first_refusal.get_or_insert(Refusal::BrokenItem(output.line_at(element.start)));
            }
            Err(refusal) => {
                first_format.get_or_insert(Format::Json);
                first_refusal.get_or_insert(refusal);
            }
        }
    }
    match first_refusal {
        Some(refusal) if first_format.is_some() => Err(refusal),
        _ => Ok(first_format),
    }
}

/// The line, from 0, of the field at a JSON pointer within a resource's `raw`: that of its nearest ancestor if it is
/// absent, and 0 if `raw` does not parse.
pub(crate) fn locate(raw: &str, pointer: &str) -> usize {
    /// Enough for any handwritten manifest. Past it, the object's first line is cited.
    const MAX_ALIAS_NODES: usize = 100_000;

    if !raw.contains('\n') {
        return 0;
    }
    let terminated = format!("{raw}\n");
    let text = Text::new(&terminated);
    let (parsable, mut alias_budget) = (text.parsable.as_ref(), MAX_ALIAS_NODES);
    let root = match &raw.as_bytes()[margin_length(raw.as_bytes())..] {
        [b'-', b' ', ..] => yaml::parse_item(parsable, 0..parsable.len(), &mut alias_budget),
        _ => json::parse(parsable, 0)
            .or_else(|_| yaml::parse(parsable, 0..parsable.len(), &mut alias_budget)),
    };
    let Ok(mut root) = root else { return 0 };
    if object::is_watch_wrapper(&root) {
        root = root.remove("object").unwrap_or(root);
    }
    if internal::is_internal(&root) {
        internal::translate(&mut root);
    }
    text.line_at(root.nearest(pointer).place.start)
}
