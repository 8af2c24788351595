//! The wrappers of container runtimes and the kubelet.

use std::ops::Range;

use super::header::{Header, Role};
use super::{Fragment, clean, quoted, time};
use crate::parse::Format;

/// GitHub Actions and Azure Pipelines write seven decimals. The kubelet writes nine, and nearly nobody else over six.
pub(super) const CI_DECIMALS: usize = 7;
pub(crate) const DOCKER_START: &[u8] = b"{\"log\":\"";
/// What follows the text in Docker's json-file format.
pub(super) const DOCKER_STREAM: &[u8] = b"\",\"stream\":\"std";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wrapping {
    None,
    /// A time and a space.
    Time,
    Cri,
    /// The payload is still escaped.
    Docker,
}

/// Where a line's payload lies. Lines are joined by adding their payloads to that of the first.
pub(super) struct Envelope {
    pub(super) wrapping: Wrapping,
    pub(super) payload: Range<usize>,
    pub(super) fragment: Option<Fragment>,
}

impl Envelope {
    pub(super) fn after_margin(line: &[u8]) -> Self {
        Self::at(line, clean::margin(line, true))
    }

    pub(super) fn at(line: &[u8], start: usize) -> Self {
        let plain = Self {
            wrapping: Wrapping::None,
            payload: start..line.len(),
            fragment: None,
        };
        if line[start..].starts_with(DOCKER_START) {
            return Self::docker(line, start + DOCKER_START.len()).unwrap_or(plain);
        }
        let Some(time) = time::iso(&line[start..]).filter(|time| time.offset.is_some()) else {
            return plain;
        };
        let end = start + time.len;
        // RFC 3339 zones end in one of these, and the triggers for fragments rely on it.
        let tag = cri_tag(&line[end..]).filter(|_| matches!(line[end - 1], b'Z' | b'0' | b'5'));
        let (wrapping, len, fragment) = match (tag, line.get(end)) {
            (Some((fragment, len)), _) => (Wrapping::Cri, len, Some(fragment)),
            (None, Some(b' ')) => (Wrapping::Time, 1, None),
            (None, None) => (Wrapping::Time, 0, None),
            (None, Some(_)) => return plain,
        };
        Self {
            wrapping,
            payload: end + len..line.len(),
            fragment,
        }
    }

    fn docker(line: &[u8], start: usize) -> Option<Self> {
        let end = quoted::string_end(line, start).0;
        let stream = stream(line[end..].strip_prefix(DOCKER_STREAM)?)?;
        let escapes = |text: &[u8]| text.iter().rev().take_while(|byte| **byte == b'\\').count();
        let last = line[start..end]
            .strip_suffix(b"n")
            .is_some_and(|before| escapes(before) % 2 == 1);
        Some(Self {
            wrapping: Wrapping::Docker,
            payload: start..end,
            fragment: Some(Fragment { stream, last }),
        })
    }
}

fn stream(after_std: &[u8]) -> Option<u8> {
    match after_std.get(..3)? {
        b"out" => Some(0),
        b"err" => Some(1),
        _ => None,
    }
}

/// ` stderr F `, and its length.
fn cri_tag(bytes: &[u8]) -> Option<(Fragment, usize)> {
    let stream = stream(bytes.strip_prefix(b" std")?)?;
    let last = match &bytes[7..] {
        [b' ', b'P', b' ' | b':', ..] => false,
        [b' ', b'F', b' ' | b':', ..] | [b' ', b'F'] => true,
        _ => return None,
    };
    let len = bytes[8..]
        .iter()
        .position(|byte| *byte == b' ')
        .map_or(bytes.len(), |space| 9 + space);
    Some((Fragment { stream, last }, len))
}

/// What follows the time in a CRI log file.
pub(super) fn cri(text: &str) -> Option<Header<'_>> {
    cri_tag(text.as_bytes()).map(|(_, len)| Header::new(Format::Cri, Role::Runtime, &text[len..]))
}
