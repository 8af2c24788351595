//! Tells what a file is from its first bytes.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::own_report;

/// How many bytes [`sniff`] wants.
pub(crate) const HEAD_BYTES: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Compression {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Compressed(Compression),
    Tar,
    Zip,
    Utf16(&'static Encoding),
    Text,
    /// Text that begins like a report of whydown's own.
    ProseReport,
    /// With the reason for leaving it unread.
    Unread(&'static str),
    /// An archive of a kind that cannot be opened.
    Foreign,
}

/// 7-Zip, RAR, LZ4, lzip, LZMA and `compress`.
const FOREIGN: [&[u8]; 6] = [
    b"7z\xbc\xaf\x27\x1c",
    b"Rar!\x1a",
    b"\x04\x22\x4d\x18",
    b"LZIP\x01",
    b"\x5d\0\0\x80\0",
    b"\x1f\x9d",
];

pub(super) fn sniff(head: &[u8]) -> Content {
    match head {
        [0x1f, 0x8b, ..] => Content::Compressed(Compression::Gzip),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Content::Compressed(Compression::Xz),
        // `pzstd` begins with a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Content::Compressed(Compression::Zstd)
        }
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..]
        | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => {
            Content::Compressed(Compression::Bzip2)
        }
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Content::Zip,
        _ if is_tar(head) => Content::Tar,
        [0xff, 0xfe, ..] => Content::Utf16(UTF_16LE),
        [0xfe, 0xff, ..] => Content::Utf16(UTF_16BE),
        _ if head.starts_with(b"LPKSHHRH") => Content::Unread(
            "a binary journal; convert it with `journalctl --file FILE -o short-iso-precise > journal.log`",
        ),
        _ if FOREIGN.iter().any(|magic| head.starts_with(magic)) => Content::Foreign,
        _ if head.starts_with(b"%PDF-") => {
            Content::Unread("a PDF; convert it with `pdftotext -layout FILE`")
        }
        _ if is_unmarked_utf16(head, 1) => Content::Utf16(UTF_16LE),
        _ if is_unmarked_utf16(head, 0) => Content::Utf16(UTF_16BE),
        _ if own_report::is_for_programs(head) => Content::Unread(own_report::REASON),
        _ if own_report::may_be_prose(head) => Content::ProseReport,
        _ if is_binary(head) => Content::Unread("binary data"),
        _ => Content::Text,
    }
}

/// Whether a file that begins like this can be read a line at a time as it grows.
pub(crate) fn is_plain_text(head: &[u8]) -> bool {
    sniff(&head[..head.len().min(HEAD_BYTES)]) == Content::Text
}

/// Old tars have no magic, but every header has a checksum.
fn is_tar(head: &[u8]) -> bool {
    const CHECKSUM: std::ops::Range<usize> = 148..156;
    let Some(header) = head.get(..512) else {
        return head.get(257..262) == Some(b"ustar") && head.contains(&0);
    };
    let digits = std::str::from_utf8(&header[CHECKSUM])
        .unwrap_or_default()
        .trim_matches([' ', '\0']);
    let Ok(stated) = u32::from_str_radix(digits, 8) else {
        return false;
    };
    let byte =
        |(at, byte): (usize, &u8)| u32::from(if CHECKSUM.contains(&at) { b' ' } else { *byte });
    header.contains(&0) && stated == header.iter().enumerate().map(byte).sum::<u32>()
}

/// Mostly-ASCII UTF-16 has a zero in the same half of nearly every unit.
fn is_unmarked_utf16(head: &[u8], high: usize) -> bool {
    if memchr::memchr(0, head).is_none() {
        return false;
    }
    let units = head.chunks_exact(2).take(256);
    let is_ascii = |unit: &&[u8]| {
        unit[high] == 0 && matches!(unit[1 - high], b'\t' | b'\n' | b'\r' | 0x1b | b' '..=b'~')
    };
    units.len() >= 4 && units.clone().filter(is_ascii).count() * 10 >= units.len() * 9
}

/// Logs hold the odd NUL, and a crash leaves a run of them, so only scattered control bytes count.
fn is_binary(head: &[u8]) -> bool {
    // Without branches, so that the common case is a vectorized pass.
    let is_odd =
        |byte: &u8| (*byte < 7) | (byte.wrapping_sub(14) < 13) | (byte.wrapping_sub(28) < 4);
    if !head.iter().fold(false, |any, byte| any | is_odd(byte)) {
        return false;
    }
    let controls = head
        .windows(2)
        .filter(|pair| is_odd(&pair[1]) && pair != &[0, 0])
        .count();
    controls > 2 && controls * 25 > head.iter().filter(|byte| **byte != 0).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_with_stray_nuls_and_colours_is_text() {
        let log =
            b"\x1b[31mE0803 zone=\"us-east-1:\0:us-east-1a\" is unhealthy\x1b[0m\n".repeat(40);
        assert_eq!(sniff(&log), Content::Text);
        assert_eq!(
            sniff(&[b"before the crash\n".as_slice(), &[0; 1500], b"after\n"].concat()),
            Content::Text
        );
        assert_eq!(sniff(b"BZh9 is how a bzip2 file begins"), Content::Text);
        assert_eq!(sniff(b""), Content::Text);
    }

    #[test]
    fn random_bytes_are_binary() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let noise: Vec<u8> = [0x7f]
                .into_iter()
                .chain(std::iter::repeat_with(|| random.u8(..)).take(1024))
                .collect();
            assert_eq!(sniff(&noise), Content::Unread("binary data"));
        }
    }

    #[test]
    fn utf16_needs_no_mark() {
        let units = || "Jan 05 10:00:00 node kubelet: started".encode_utf16();
        assert_eq!(
            sniff(&units().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
            Content::Utf16(UTF_16LE)
        );
        assert_eq!(
            sniff(&units().flat_map(u16::to_be_bytes).collect::<Vec<_>>()),
            Content::Utf16(UTF_16BE)
        );
    }
}
