//! Finds and reads YAML and JSON documents: Kubernetes objects, install-configs and Prometheus query replies.
//!
//! Invariants:
//! - A document gives events or is left to be read as lines, never both.
//! - An object gives the same JSON bytes whatever its syntax, its key order and the list around it.
//! - Time is linear in the text, and a long list is parsed one item at a time.

mod find;
mod json;
mod kinds;
mod object;
mod output;
mod query;
mod resources;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod yaml;

pub(crate) use find::find;
pub(crate) use kinds::Implied;

use super::metrics::margin_length;
use super::{Event, Format, Stamp};
use output::Output;
use resources::{Reader, Syntax};
use text::Text;

pub(crate) struct Request<'a> {
    /// The kind of objects that state none, which the file's path gives.
    pub(crate) implied: Option<Implied<'static>>,
    /// The file is named as JSON or YAML.
    pub(crate) is_data_file: bool,
    /// The number in the file of the document's first line.
    pub(crate) first_line: u64,
    /// The document is all that the file holds.
    pub(crate) whole_file: bool,
    pub(crate) wants_kind: &'a dyn Fn(&str) -> bool,
    /// How many nodes YAML anchors and aliases may copy.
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
    emit: &mut dyn FnMut(&mut Event),
) -> Result<Option<Summary>, String> {
    let body = find::body(document);
    let skipped_lines = memchr::memchr_iter(b'\n', &document[..body.start]).count() as u64;
    let request = Request {
        first_line: request.first_line + skipped_lines,
        ..*request
    };
    let decoded = text::decode(&document[body]);
    let text = Text::new(&decoded);
    let mut output = Output::new(&text, &request, emit);
    let parsable = text.parsable.as_ref();
    let format = if parsable.trim_ascii_start().starts_with(['{', '[']) {
        read_json(parsable, &mut output)?
    } else {
        let outline = yaml::outline(parsable).unwrap_or_default();
        Reader::new(parsable, 0..parsable.len(), Syntax::Yaml, &mut output)
            .read(&outline)?
            .then_some(Format::Yaml)
    };
    Ok(format.map(|format| Summary {
        format,
        latest: output.latest,
    }))
}

/// Reads one JSON value, or several that share lines, and names the format of the first.
fn read_json(text: &str, output: &mut Output<'_>) -> Result<Option<Format>, String> {
    let (mut first_format, mut rest) = (None, text.trim_ascii_start());
    while rest.starts_with(['{', '[']) {
        let start = text.len() - rest.len();
        let Some((format, end)) = read_json_value(text, start, output)? else {
            return match first_format {
                None if output.request.whole_file && query::promises_samples(rest) => Err(
                    "it is a Prometheus query reply, but is cut short or is not valid JSON".into(),
                ),
                None => Ok(None),
                Some(_) => Err(format!(
                    "the JSON from line {} on is not an object or is broken",
                    output.line_at(start)
                )),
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
) -> Result<Option<(Format, usize)>, String> {
    let Some((outline, end)) = json::outline(text, start) else {
        return Ok(None);
    };
    if outline.kind.is_none()
        && outline.api_version.is_none()
        && query::read(&text[start..end], output)
    {
        return Ok(Some((Format::PrometheusQuery, end)));
    }
    Ok(Reader::new(text, start..end, Syntax::Json, output)
        .read(&outline)?
        .then_some((Format::Json, end)))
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
    let Ok(root) = root else { return 0 };
    let mut node = &root;
    for token in pointer.split('/').skip(1) {
        let key = token.replace("~1", "/").replace("~0", "~");
        let Some(child) = node
            .get(&key)
            .or_else(|| node.elements().get(key.parse::<usize>().ok()?))
        else {
            break;
        };
        node = child;
    }
    text.line_at(node.place.start)
}
