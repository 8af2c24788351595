//! Finds where documents may stand in a file, from the first bytes of each line. Only parsing tells if they do.

mod json;
mod yaml;

use std::ops::Range;

use super::text::lines;
use crate::parse::bytes::{content, margin_length};

/// How many blocks of keys, one within the other, may stand around a document.
const MAX_ENCLOSING_BLOCKS: usize = 3;

/// The keys with which objects and lists begin, in Go's field order or sorted. Log records have others.
const FIRST_KEYS: &[&str] = &[
    "action",
    "additionalTrustBundle",
    "additionalTrustBundlePolicy",
    "apiVersion",
    "baseDomain",
    "binaryData",
    "compute",
    "controlPlane",
    "count",
    "data",
    "deprecatedCount",
    "eventTime",
    "involvedObject",
    "items",
    "kind",
    "metadata",
    "networking",
    "platform",
    "spec",
    "status",
];

/// The ends of a block of code in Markdown, Slack and Jira.
const CLOSERS: [&[u8]; 3] = [b"```", b"{code}", b"{noformat}"];

/// What begins at a line, and where it ends.
enum Found {
    Document(usize),
    /// Keys, but not those of a document. One may be indented below them.
    Block(usize),
    /// The next line to look at.
    Nothing(usize),
}

/// The ranges that may be documents: whole lines, but for fences and prompts that share one. One that the end of `text` may have cut reaches that end.
pub(crate) fn find(text: &[u8]) -> Vec<Range<usize>> {
    let mut documents: Vec<Range<usize>> = Vec::new();
    // The margin and the end of each block that we are in, so that no block is measured again from its second key.
    let mut blocks: Vec<(usize, usize)> = Vec::new();
    let mut resume = 0;
    'resume: loop {
        for (offset, line) in lines(&text[resume..]) {
            let (start, margin) = (resume + offset, margin_length(line));
            let found = match line.get(margin) {
                // The rest of the line is looked at as a line of its own.
                Some(b'`' | b'{') if glued_opener(&line[margin..]) > 0 => {
                    resume = start + margin + glued_opener(&line[margin..]);
                    continue 'resume;
                }
                Some(b'{' | b'[') => json::measure(text, start + margin, start + line.len()),
                Some(b'a'..=b'z' | b'-') if yaml::may_begin(&line[margin..]) => {
                    blocks.retain(|&(_, end)| start < end);
                    if blocks.len() > MAX_ENCLOSING_BLOCKS
                        || blocks.last().is_some_and(|block| margin <= block.0)
                    {
                        continue;
                    }
                    yaml::measure(text, start, margin)
                }
                _ => continue,
            };
            match found {
                Found::Document(end) => {
                    let end = match glued_closer(&text[start..end]) {
                        Some(closer) => start + closer,
                        None if text[end..].trim_ascii_start().is_empty() => text.len(),
                        None => end,
                    };
                    let floor = documents.last().map_or(0, |previous| previous.end);
                    documents.push(floor + preamble_start(&text[floor..start])..end);
                    resume = end;
                    continue 'resume;
                }
                Found::Block(end) => blocks.push((margin, end)),
                Found::Nothing(end) if end > start + line.len() => {
                    resume = end;
                    continue 'resume;
                }
                Found::Nothing(_) => {}
            }
        }
        return documents;
    }
}

/// The length of a fence that begins a line and has text after it, or 0.
fn glued_opener(line: &[u8]) -> usize {
    let length = match line {
        [b'`', b'`', b'`', ..] => 3,
        // Jira's may have options: `{code:yaml}`.
        _ if line.starts_with(b"{code") || line.starts_with(b"{noformat") => {
            memchr::memchr(b'}', line).map_or(0, |close| close + 1)
        }
        _ => 0,
    };
    // A word alone names the language.
    let rest = &line[length..];
    if rest.contains(&b':') || rest.contains(&b'{') {
        length
    } else {
        0
    }
}

/// Where the fence begins that stands after the text of a document's last line.
fn glued_closer(document: &[u8]) -> Option<usize> {
    let document = document.trim_ascii_end();
    let before = CLOSERS
        .iter()
        .find_map(|closer| document.strip_suffix(*closer))?;
    let last_line = &before[memchr::memrchr(b'\n', before)? + 1..];
    (!content(last_line).is_empty()).then_some(before.len())
}

fn is_separator(content: &[u8]) -> bool {
    content == b"---" || content.starts_with(b"--- #")
}

/// Where the blank lines and the `---` at the end of `before` begin. They go with the document that follows.
fn preamble_start(before: &[u8]) -> usize {
    let lines = before.split_inclusive(|&byte| byte == b'\n').rev();
    let preamble = lines.take_while(|line| content(line).is_empty() || is_separator(content(line)));
    before.len() - preamble.map(<[u8]>::len).sum::<usize>()
}

/// A range that [`find`] gave, less the lines that it took in only because they adjoin the document.
pub(super) fn body(document: &[u8]) -> Range<usize> {
    let is_preamble =
        |line| matches!(content(line), [] | [b'#', ..]) || is_separator(content(line));
    let Some((start, first)) = lines(document).find(|(_, line)| !is_preamble(line)) else {
        return 0..0;
    };
    let last = memchr::memrchr(b'\n', document).map_or(0, |newline| newline + 1);
    let is_stub = margin_length(&document[last..]) <= margin_length(first)
        && yaml::is_cut_key(content(&document[last..]));
    start..if last > start && is_stub {
        last
    } else {
        document.len()
    }
}
