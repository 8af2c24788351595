//! Measures YAML documents by their indentation.

use super::super::text::{NO_BREAK_SPACE, lines};
use super::{FIRST_KEYS, Found, content};

/// A document has one of these at its top level, and none of them twice.
const TELLING_KEYS: [&[u8]; 4] = [b"apiVersion", b"kind", b"baseDomain", b"items"];
/// Messages of programs, which only look like keys.
const MESSAGE_PREFIXES: [&[u8]; 5] = [b"error", b"warning", b"fatal", b"panic", b"failed"];
/// What people put in place of the lines that they leave out.
const ELISIONS: [&[u8]; 6] = [b"...", b"[...", b"(...", b"<...", b"<snip", "…".as_bytes()];
/// How long a block at the end of the text may be, with no telling key so far, to count as a document's beginning.
const MAX_UNDECIDED_BYTES: usize = 64 * 1024;

fn key_length(content: &[u8]) -> usize {
    match content.first() {
        Some(b'a'..=b'z') => content
            .iter()
            .take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_' || b == b'-')
            .count(),
        _ => 0,
    }
}

/// The key with which a line begins, if it is spelled like the top-level key of an object.
fn key(content: &[u8]) -> Option<&[u8]> {
    let (key, rest) = content.split_at(key_length(content));
    let is_blank = |after: &[u8]| {
        after.first().is_none_or(u8::is_ascii_whitespace)
            || after.starts_with(NO_BREAK_SPACE.as_bytes())
    };
    let has_colon = rest.strip_prefix(b":").is_some_and(is_blank);
    (has_colon && !key.is_empty() && !MESSAGE_PREFIXES.contains(&key)).then_some(key)
}

/// Whether a last line with no line end could be the first bytes of a key, an item or a `---`.
pub(super) fn is_cut_key(content: &[u8]) -> bool {
    key_length(content) == content.len() || matches!(content, b"-" | b"--")
}

pub(super) fn may_begin(line: &[u8]) -> bool {
    let line = line.strip_prefix(b"- ").unwrap_or(line);
    key(line).is_some() || is_cut_key(line)
}

fn is_item(content: &[u8]) -> bool {
    matches!(content, [b'-'] | [b'-', b' ', ..])
}

/// Measures the block whose first line is at `start`.
pub(super) fn measure(text: &[u8], start: usize, margin_length: usize) -> Found {
    let block = &text[start..];
    let (margin, first) = block.split_at(margin_length);
    let is_sequence = first.starts_with(b"- ");
    let mut scalars = Scalars {
        block,
        margin_length,
        read: 0,
        open_at: None,
    };
    let mut seen = [false; TELLING_KEYS.len()];
    let (mut end, mut after_gap, mut items_may_follow, mut stopped) =
        (0, false, is_sequence, false);
    for (offset, line) in lines(block) {
        let rest = if margin.is_empty() {
            Some(line)
        } else {
            line.strip_prefix(margin)
        };
        let text = rest.map_or_else(|| content(line), <[u8]>::trim_ascii_start);
        if text.is_empty() {
            after_gap = true;
            continue;
        }
        let indent = rest.map(|rest| rest.len() - text.len());
        let top_key = match indent {
            Some(0) if is_sequence => text.strip_prefix(b"- ").and_then(key),
            Some(0) => key(text),
            Some(2) if is_sequence => key(text),
            _ => None,
        };
        let telling = top_key.and_then(|key| TELLING_KEYS.iter().position(|known| *known == key));
        let belongs = match indent {
            None => false,
            // After a gap, indented text is a quotation, unless a string is still open.
            Some(indent @ 1..) => !after_gap || looks_nested(text) || scalars.holds(offset, indent),
            Some(0) => {
                let text = text.trim_ascii_end();
                if text.starts_with(b"#") {
                    continue;
                }
                if top_key.is_some() && !is_sequence {
                    items_may_follow = matches!(value(text), [] | [b'#' | b'&', ..]);
                    telling.is_none_or(|index| !seen[index])
                        && !(after_gap && is_message(value(text)))
                } else {
                    (is_item(text) && items_may_follow)
                        || (text.starts_with(NO_BREAK_SPACE.as_bytes()) && !after_gap)
                        || ELISIONS.iter().any(|elision| text.starts_with(elision))
                        || (!line.ends_with(b"\n") && is_cut_key(text))
                }
            }
        };
        if !belongs {
            stopped = true;
            break;
        }
        if let Some(index) = telling {
            seen[index] = true;
        }
        (end, after_gap) = (offset + line.len(), false);
    }
    let is_document = seen.contains(&true);
    let may_become_one = || {
        let first_key = key(first.strip_prefix(b"- ").unwrap_or(first));
        block.len() <= MAX_UNDECIDED_BYTES
            && first_key.is_none_or(|key| FIRST_KEYS.iter().any(|known| known.as_bytes() == key))
    };
    if !stopped && (is_document || may_become_one()) {
        Found::Document(text.len())
    } else if is_document {
        Found::Document(start + end)
    } else {
        Found::Block(start + end)
    }
}

/// Whether this is unquoted text with a colon in it, as programs print and YAML forbids.
fn is_message(value: &[u8]) -> bool {
    value.first().is_some_and(u8::is_ascii_alphanumeric)
        && value
            .split(|&byte| byte == b'#')
            .next()
            .is_some_and(|text| text.windows(2).any(|pair| pair == b": "))
}

/// Whether an indented line is an item, a comment, or a key of any spelling.
fn looks_nested(text: &[u8]) -> bool {
    let word = text
        .split(u8::is_ascii_whitespace)
        .next()
        .unwrap_or_default();
    word == b"-" || word.starts_with(b"#") || word.ends_with(b":")
}

/// What follows a line's dashes and key.
fn value(mut content: &[u8]) -> &[u8] {
    while let Some(rest) = content.strip_prefix(b"- ") {
        content = rest;
    }
    match content.windows(2).position(|pair| pair == b": ") {
        _ if opens_string(content)
            && !content.windows(2).any(|pair| pair == [content[0], b':']) =>
        {
            content
        }
        Some(colon) => content[colon + 2..].trim_ascii_start(),
        None if content.ends_with(b":") => &[],
        None => content,
    }
}

/// Follows the strings that span lines, but only as far as it is asked to.
struct Scalars<'a> {
    block: &'a [u8],
    margin_length: usize,
    read: usize,
    /// The indentation of the line that began the string.
    open_at: Option<usize>,
}

impl Scalars<'_> {
    /// Whether the line at `offset`, with this indentation, lies within a string.
    fn holds(&mut self, offset: usize, indent: usize) -> bool {
        for (_, line) in lines(&self.block[self.read..offset]) {
            let line = line.get(self.margin_length..).unwrap_or_default();
            let text = line.trim_ascii_start();
            let indent = line.len() - text.len();
            if !text.is_empty() && !self.is_inside(indent) {
                self.open_at = opens_string(value(text.trim_ascii_end())).then_some(indent);
            }
        }
        self.read = offset;
        self.is_inside(indent)
    }

    fn is_inside(&self, indent: usize) -> bool {
        self.open_at.is_some_and(|open_at| indent > open_at)
    }
}

fn opens_string(value: &[u8]) -> bool {
    match value {
        [b'|' | b'>', ..] | [b'"' | b'\''] => true,
        [quote @ (b'"' | b'\''), .., before, last] => {
            quote != last || before == quote || *before == b'\\'
        }
        [quote @ (b'"' | b'\''), last] => quote != last,
        _ => false,
    }
}
