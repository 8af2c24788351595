//! Takes colours and a CI job's times off lines, so that documents and metrics can be read behind them.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memrchr};

use super::runtime::CI_DECIMALS;
use super::{clean, time};

/// How many lines, evenly spread, are looked at for a time. A CI job puts one before every line.
const PROBED_LINES: usize = 8;
/// The longest names of a job and a step that `gh run view --log` is expected to put before the time.
const NAMES_BYTES: usize = 200;

/// The length of the `2025-03-04T08:15:02.1234567Z ` or Jenkins' `[2025-03-04T08:15:02.123Z] ` that begins `line`.
fn time_len(line: &[u8]) -> Option<usize> {
    let line_after_mark = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let inside = line_after_mark.strip_prefix(b"[");
    let start = inside.unwrap_or(line_after_mark);
    // Finer times are the kubelet's, and a container's log holds no documents.
    let time = time::iso(start).filter(|time| time.decimals <= CI_DECIMALS)?;
    let mut rest = start[time.len - 1..].strip_prefix(b"Z")?;
    if inside.is_some() {
        rest = rest.strip_prefix(b"]")?;
    }
    let rest = rest
        .strip_prefix(b" ")
        .or(rest.is_empty().then_some(rest))?;
    Some(line.len() - rest.len())
}

fn prefix_len(line: &[u8]) -> Option<usize> {
    time_len(line).or_else(|| {
        let names = memchr_iter(b'\t', &line[..line.len().min(NAMES_BYTES)]).nth(1)? + 1;
        Some(names + time_len(&line[names..])?)
    })
}

/// The first line of `bytes`, without its line end, colours and time.
pub(crate) fn bare_line(bytes: &[u8]) -> Cow<'_, [u8]> {
    let line = clean::visible_line(bytes).0;
    let prefix = prefix_len(&line).unwrap_or(0);
    match line {
        Cow::Borrowed(line) => line[prefix..].into(),
        Cow::Owned(line) => line[prefix..].to_vec().into(),
    }
}

/// The same lines, each bare. `None` if they seem to be so already.
pub(crate) fn bare_text(text: &[u8]) -> Option<Vec<u8>> {
    let has_time = |probe: usize| {
        let inside = text.len() / PROBED_LINES * probe;
        let start = memrchr(b'\n', &text[..inside]).map_or(0, |newline| newline + 1);
        prefix_len(clean::first_line(&text[start..]).0).is_some()
    };
    if !(0..PROBED_LINES).any(has_time) && memchr(clean::ESC, text).is_none() {
        return None;
    }
    let mut bare = Vec::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let line;
        (line, rest) = rest.split_at(clean::first_line(rest).1);
        bare.extend_from_slice(&bare_line(line));
        bare.extend(line.last().filter(|last| **last == b'\n'));
    }
    Some(bare)
}
