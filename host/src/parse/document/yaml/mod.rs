//! Parses YAML: [`block`] is the fast path for what `kubectl` writes, and [`general`] reads all the rest.

mod block;
mod general;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use super::text::lines;
use super::tree::{Fault, Node, Outline, Value, is_json_number};

/// Parses the whole lines in `range` as one document. Copies made for aliases are taken from `alias_budget`.
pub(super) fn parse<'a>(
    text: &'a str,
    range: Range<usize>,
    alias_budget: &mut usize,
) -> Result<Node<'a>, Fault> {
    block::parse(text, range.clone()).map_or_else(|| general::parse(text, range, alias_budget), Ok)
}

/// Parses one `- item` of an [`outline`].
pub(super) fn parse_item<'a>(
    text: &'a str,
    range: Range<usize>,
    alias_budget: &mut usize,
) -> Result<Node<'a>, Fault> {
    match parse(text, range.clone(), alias_budget)?.value {
        Value::Sequence(mut elements) if elements.len() == 1 => Ok(elements.remove(0)),
        _ => Err(Fault::Syntax(range.start)),
    }
}

/// Outlines a document by its indentation. `None` if its top level is not a plain block of keys or of items.
pub(super) fn outline(text: &str) -> Option<Outline> {
    let mut outline = Outline::default();
    let (mut root, mut dash_column) = (None, None);
    let mut in_items = false;
    for (start, line) in lines(text.as_bytes()) {
        let deepest = dash_column
            .or(root)
            .filter(|_| !in_items || dash_column.is_some());
        if deepest.is_some_and(|column| {
            line.get(..=column)
                .is_some_and(|head| head.iter().all(|&b| b == b' '))
        }) {
            continue;
        }
        let content = line.trim_ascii();
        if content.is_empty() || content.starts_with(b"#") {
            continue;
        }
        let column = line.len() - line.trim_ascii_start().len();
        let is_item = matches!(content, [b'-'] | [b'-', b' ', ..]);
        if root.is_none() && is_item {
            in_items = true;
        }
        let root = *root.get_or_insert(column);
        if in_items && let Some(last) = outline.items.as_mut().and_then(|items| items.last_mut()) {
            last.end = start;
        }
        if in_items && is_item && *dash_column.get_or_insert(column) == column {
            outline
                .items
                .get_or_insert_default()
                .push(start..text.len());
        } else if column != root {
            return None;
        } else if !is_item {
            let (key, value) = str::from_utf8(content).ok()?.split_once(':')?;
            let word = || {
                value
                    .split_ascii_whitespace()
                    .next()
                    .map(|word| word.trim_matches(['"', '\'']).to_owned())
            };
            (in_items, dash_column) = (key == "items" && value.is_empty(), None);
            if let Some(metadata) = outline.metadata.as_mut() {
                metadata.end = metadata.end.min(start);
            }
            match key {
                "metadata" => outline.metadata = Some(start..text.len()),
                "kind" => outline.kind = word(),
                "apiVersion" => outline.api_version = word(),
                _ => {}
            }
        }
    }
    // Keys are written in sorted order, so a whole list ends with its `kind`.
    let kind_is_cut = outline
        .kind
        .as_ref()
        .is_none_or(|kind| !kind.ends_with("List") && !text.ends_with('\n'));
    outline.cut_short = outline.items.is_some() && outline.api_version.is_some() && kind_is_cut;
    Some(outline)
}

/// The meaning of an unquoted scalar: YAML 1.2's core schema, and `0644` as octal, as Kubernetes reads it.
fn resolve(plain: Cow<'_, str>) -> Value<'_> {
    match plain.as_ref() {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        text if is_json_number(text) => Value::Number(plain),
        text => match prefixed_integer(text) {
            Some(integer) => Value::Number(integer.to_string().into()),
            None => Value::String(plain),
        },
    }
}

fn prefixed_integer(text: &str) -> Option<u64> {
    let rest = text.strip_prefix('0').filter(|rest| !rest.contains('+'))?;
    match rest.strip_prefix('x') {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => u64::from_str_radix(rest.strip_prefix('o').unwrap_or(rest), 8).ok(),
    }
}
