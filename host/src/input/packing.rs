//! Tells from a file's first bytes whether it is packed in a way that can be opened.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Compression {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
}

/// The formats that are read by offset, and so not from a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Indexed {
    Zip,
    SevenZip,
    Journal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Packing {
    Compressed(Compression),
    Tar,
    Indexed(Indexed),
}

pub(super) fn sniff(head: &[u8]) -> Option<Packing> {
    use Packing::Compressed;
    Some(match head {
        [0x1f, 0x8b, ..] => Compressed(Compression::Gzip),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Compressed(Compression::Xz),
        // `pzstd` begins with a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Compressed(Compression::Zstd)
        }
        // The level, and then the mark of a block or of the end.
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..]
        | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => Compressed(Compression::Bzip2),
        // A member, the end of an empty archive, or one of the two marks that `zip -s` puts first.
        [b'P', b'K', 3, 4, ..]
        | [b'P', b'K', 5, 6, ..]
        | [b'P', b'K', 7, 8, ..]
        | [b'P', b'K', b'0', b'0', b'P', b'K', 3, 4, ..] => Packing::Indexed(Indexed::Zip),
        [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => Packing::Indexed(Indexed::SevenZip),
        _ if head.starts_with(super::journal::SIGNATURE) => Packing::Indexed(Indexed::Journal),
        _ if is_tar(head) => Packing::Tar,
        _ => return None,
    })
}

/// Old tars have no magic, but every header has a checksum.
fn is_tar(head: &[u8]) -> bool {
    const MAGIC: std::ops::Range<usize> = 257..262;
    const CHECKSUM: std::ops::Range<usize> = 148..156;
    let Some(header) = head.get(..super::tar::BLOCK_BYTES) else {
        return head.get(MAGIC) == Some(b"ustar") && head.contains(&0);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_begins_like_an_archive_is_none() {
        for text in [
            "BZh9 is how a bzip2 file begins",
            "PK00 is a code",
            "7z",
            "",
        ] {
            assert_eq!(sniff(text.as_bytes()), None, "{text}");
        }
    }
}
