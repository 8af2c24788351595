//! The last step for every file: bytes into text, unless they turn out to be none, or no evidence.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::place::Place;
use super::refusal::Refusal;
use super::streams::{BUFFER_BYTES, HEAD_BYTES, Head};
use super::unpack::Unpacker;
use super::{Omission, binary, download, own_report, packing};

/// UTF-8 as it is, and UTF-16 if a byte order mark says so. Invalid bytes are replaced later, in the lines that are parsed.
fn decoded<R: Read>(bytes: R) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// Whether a file that begins like this can be read a line at a time as it grows.
pub(crate) fn is_plain_text(head: &[u8]) -> bool {
    let head = &head[..head.len().min(HEAD_BYTES)];
    let text = Head::read(&mut decoded(head)).map(|text| text.bytes);
    let text = text.unwrap_or_default();
    packing::sniff(head).is_none()
        && head.ends_with(&text)
        && omission(&text, Place::new("", 0)).is_none()
        && !own_report::may_hold_prose(&text)
}

fn omission(head: &[u8], place: Place<'_>) -> Option<Omission> {
    if own_report::is_for_programs(head) {
        return Some(Omission::Harmless(own_report::REASON));
    }
    binary::judge(head, place).or_else(|| download::judge(head, place))
}

/// A progress bar also redraws itself with bare carriage returns, but it soon ends in a newline.
fn has_bare_returns(text: &[u8]) -> bool {
    memchr::memchr(b'\n', text).is_none() && text.trim_ascii_end().contains(&b'\r')
}

impl Unpacker<'_> {
    /// Reads a file that is packed no further. Returns whether it was text.
    pub(super) fn text(
        &mut self,
        name: &str,
        bytes: &mut dyn Read,
        depth: u32,
    ) -> io::Result<bool> {
        let mut rest = decoded(bytes);
        let mut start = Head::read(&mut rest)?.bytes;
        if let Some(omission) = omission(&start, self.place(name)) {
            omission.tell(name, self.visitor);
            return Ok(false);
        }
        // A read that fails here fails again for the visitor.
        let mut read_on =
            |text: &mut Vec<u8>, length| drop((&mut rest).take(length).read_to_end(text));
        if has_bare_returns(&start) {
            read_on(&mut start, BUFFER_BYTES as u64);
            if has_bare_returns(&start) {
                self.visitor.problem(Refusal::BareReturns.problem(name));
            }
        } else if own_report::may_hold_prose(&start) {
            read_on(&mut start, own_report::LONGEST_BYTES);
            start = own_report::without_reports(&start);
            if start.trim_ascii().is_empty() {
                self.visitor.unread(name.into(), own_report::REASON.into());
                return Ok(false);
            }
        }
        let mut whole = start.as_slice().chain(rest);
        self.visitor.text(name.into(), &mut whole, depth > 0);
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_utf8_is_followed_as_it_grows() {
        assert!(is_plain_text(b"started\n"));
        assert!(is_plain_text(b"\xef\xbb\xbfstarted\n"));
        assert!(!is_plain_text(b"\xff\xfeu\0p\0\n\0"));
        assert!(!is_plain_text(b"\x1f\x8b\x08"));
    }
}
