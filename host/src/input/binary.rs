//! Tells binary data from text, names what it seems to be, and judges whether it could be evidence.

use infer::MatcherType;

use super::Omission;
use super::place::Place;
use super::refusal::Refusal;

/// Text has at most one stray control byte in this many. Random data has one in eleven.
const BYTES_PER_CONTROL: usize = 25;
/// However short it is, text may have this many.
const FREE_CONTROLS: usize = 2;
/// Who logged in and when. `lastlog` is sparse, and can be a terabyte long.
const LOGIN_RECORDS: [&str; 6] = ["btmp", "faillog", "lastlog", "tallylog", "utmp", "wtmp"];

pub(super) const SAVE_AS_TEXT: &str = "save the logs in it as plain text";
const UNPACK: &str = "unpack it first";
const OTHER_TOOLS: &str = "look at it with its own tools, and leave it out of the input";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// It cannot be evidence.
    Harmless(&'static str),
    /// Evidence if someone sent it, but also a part of any system's files.
    Data(&'static str),
    /// It holds text or other files, wherever it lies.
    Wrapper {
        what: &'static str,
        advice: &'static str,
    },
    Unknown,
}

/// Why a file is left out by its name alone, if it is.
pub(super) fn by_name(place: Place<'_>) -> Option<&'static str> {
    (LOGIN_RECORDS.contains(&place.stem()) && place.is_in_folder("log"))
        .then_some("binary login records")
}

/// Why a file that begins with `head` is not read. `None` if it is text.
pub(super) fn judge(head: &[u8], place: Place<'_>) -> Option<Omission> {
    let kind = kind(head)?;
    let is_ordinary =
        (place.is_in_sosreport() || place.is_in_system_folder()) && !place.names_log();
    let foreign = |what, advice| Omission::Loss(Refusal::Foreign { what, advice });
    Some(match kind {
        Kind::Wrapper { what, advice } => foreign(what, advice),
        _ if place.names_part_of_archive() => Omission::Loss(Refusal::Split),
        Kind::Unknown if place.has_extension(&["zip"]) => foreign(
            "a damaged zip, or the last part of a split one",
            "join the parts with `zip -s 0 FILE --out whole.zip`",
        ),
        Kind::Unknown if place.names_archive() => {
            Omission::Loss(Refusal::NoArchive("binary data of no known kind"))
        }
        Kind::Harmless(what) | Kind::Data(what) if place.names_archive() => {
            Omission::Loss(Refusal::NoArchive(what))
        }
        Kind::Harmless(what) => Omission::Harmless(what),
        Kind::Data(what) if is_ordinary && !place.is_given() => Omission::Harmless(what),
        Kind::Data(what) => foreign(what, OTHER_TOOLS),
        Kind::Unknown => match harmless_name(place) {
            Some(what) => Omission::Harmless(what),
            None if is_ordinary && !place.is_given() => {
                Omission::Harmless("a system's binary data")
            }
            None => Omission::Loss(Refusal::Binary),
        },
    })
}

/// `None` for text.
fn kind(head: &[u8]) -> Option<Kind> {
    wrapper(head).or_else(|| is_binary(head).then(|| other_kind(head)))
}

/// These may begin with too much text to look binary.
fn wrapper(head: &[u8]) -> Option<Kind> {
    const DECRYPT: &str = "decrypt it first";
    let begins = |magic: &[u8]| head.starts_with(magic);
    let (what, advice) = match head {
        _ if begins(b"%PDF-") => ("a PDF", "convert it with `pdftotext -layout FILE`"),
        _ if begins(b"{\\rtf1") => ("a Rich Text document", SAVE_AS_TEXT),
        _ if begins(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1") => {
            ("a Word, Excel or Outlook file", SAVE_AS_TEXT)
        }
        _ if begins(b"ElfFile\0") => (
            "a Windows event log",
            "convert it with `wevtutil qe FILE /lf:true /f:text`",
        ),
        _ if begins(b"Rar!\x1a\x07") => ("a RAR archive", UNPACK),
        _ if begins(b"MSCF\0\0\0\0") => ("a Windows cabinet", UNPACK),
        [0x04, 0x22, 0x4d, 0x18, ..] | [0x02, 0x21, 0x4c, 0x18, ..] => ("an LZ4 file", UNPACK),
        _ if begins(b"LZIP\x01") => ("an lzip file", UNPACK),
        _ if begins(b"\x89LZO\0") => ("an lzop file", UNPACK),
        [0x1f, 0x9d, ..] => ("a file packed with `compress`", UNPACK),
        _ if is_lzma(head) => ("an LZMA file", UNPACK),
        [b'0', b'7', b'0', b'7', b'0', b'1' | b'2' | b'7', ..] if head.contains(&0) => {
            ("a cpio archive", UNPACK)
        }
        _ if begins(b"Salted__") => ("a file encrypted with OpenSSL", DECRYPT),
        _ if begins(b"age-encryption.org/v1\n") || begins(b"-----BEGIN AGE ENCRYPTED") => {
            ("a file encrypted with age", DECRYPT)
        }
        _ if begins(b"-----BEGIN PGP MESSAGE-----") => ("a file encrypted with PGP", DECRYPT),
        _ => return None,
    };
    Some(Kind::Wrapper { what, advice })
}

/// LZMA has no magic. All levels share the first byte, and then give the sizes of the dictionary and of the content.
fn is_lzma(head: &[u8]) -> bool {
    let [0x5d, a, b, c, d, _, _, _, _, _, _, length_high @ ..] = head else {
        return false;
    };
    let dictionary = u32::from_le_bytes([*a, *b, *c, *d]);
    // The length is unknown, or under 256 TiB. The packed data begins with a zero.
    (1..=2).contains(&dictionary.count_ones())
        && matches!(length_high, [0xff, 0xff, 0, ..] | [0, 0, 0, ..])
}

fn other_kind(head: &[u8]) -> Kind {
    /// bbolt's, after the header of the first page.
    const BOLT_MAGIC: (usize, &[u8]) = (16, b"\xed\xda\x0c\xed");
    let holds = |(at, magic): (usize, &[u8])| head.get(at..at + magic.len()) == Some(magic);
    match head {
        [0xd4, 0xc3, 0xb2, 0xa1, ..]
        | [0x4d, 0x3c, 0xb2, 0xa1, ..]
        | [0xa1, 0xb2, 0xc3, 0xd4, ..]
        | [0xa1, 0xb2, 0x3c, 0x4d, ..]
        | [0x0a, 0x0d, 0x0d, 0x0a, ..] => Kind::Data("a packet capture"),
        _ if head.starts_with(b"SQLite format 3\0") => Kind::Data("an SQLite database"),
        _ if holds(BOLT_MAGIC) => Kind::Data("an etcd snapshot or another bbolt database"),
        _ if head.starts_with(b"k8s\0") => Kind::Data("a Kubernetes object in protobuf"),
        [0x85, 0xbd, 0x40, 0xdd, ..] | [0xba, 0xaa, 0xd7, 0x00, ..] => {
            Kind::Data("a part of Prometheus's database")
        }
        _ if head.starts_with(b"PAR1") => Kind::Data("a Parquet table"),
        _ if head.starts_with(b"QFI\xfb") || head.starts_with(b"hsqs") => {
            Kind::Data("a disk image")
        }
        // Those of sysstat, atop and collectd.
        [0x96, 0xd5, 0x70..=0x75, 0x21, ..]
        | [0xef, 0xbe, 0xed, 0xfe, ..]
        | [b'R', b'R', b'D', 0, ..] => Kind::Harmless("a monitoring tool's counters"),
        _ if head.starts_with(b"TZif") => Kind::Harmless("a time zone"),
        _ => infer::get(head).map_or(Kind::Unknown, common_kind),
    }
}

fn common_kind(known: infer::Type) -> Kind {
    Kind::Harmless(match (known.matcher_type(), known.extension()) {
        (MatcherType::Image, _) => "an image",
        (MatcherType::Audio | MatcherType::Video, _) => "sound or video",
        (MatcherType::Font, _) => "a font",
        (MatcherType::App, "der" | "pem") => "a certificate or key",
        (MatcherType::App, _) => "an executable or a core dump",
        (_, "deb" | "rpm") => "a software package",
        _ => return Kind::Unknown,
    })
}

/// For the formats that have no magic.
fn harmless_name(place: Place<'_>) -> Option<&'static str> {
    if LOGIN_RECORDS.contains(&place.stem()) {
        Some("binary login records")
    } else if place.has_extension(&["pprof", "prof"]) {
        Some("a Go profile")
    } else if place.has_extension(&["pyc", "mo"]) {
        Some("a part of a program")
    } else if place.has_extension(&["swp", "swo"]) {
        Some("an editor's swap file")
    } else {
        None
    }
}

/// Logs hold the odd NUL, and a crash leaves a run of them, so only scattered control bytes count.
fn is_binary(head: &[u8]) -> bool {
    // Without an early exit, the common case is one vectorized pass.
    if !head.iter().fold(false, |any, byte| any | is_control(*byte)) {
        return false;
    }
    let controls = head
        .windows(2)
        .filter(|pair| is_control(pair[1]) && pair != &[0, 0])
        .count();
    let content = head.iter().filter(|byte| **byte != 0).count();
    controls > FREE_CONTROLS && controls * BYTES_PER_CONTROL > content
}

/// A control character that terminals do not use, as they do those from BEL to CR, and ESC.
fn is_control(byte: u8) -> bool {
    const BEL: u8 = 0x07;
    const ESC: u8 = 0x1b;
    (byte < b' ') & !(BEL..=b'\r').contains(&byte) & (byte != ESC)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_with_stray_nuls_and_colours_is_text() {
        let coloured =
            b"\x1b[31mE0803 zone=\"us-east-1:\0:us-east-1a\" is unhealthy\x1b[0m\n".repeat(40);
        let crashed = [b"before the crash\n".as_slice(), &[0; 1500], b"after\n"].concat();
        let near_misses = [
            b"BMC is unreachable".as_slice(),
            b"MZ-1 rebooted",
            b"] closes a list here",
            b"070701 requests",
            b"",
        ];
        for text in near_misses.into_iter().chain([&coloured[..], &crashed]) {
            assert_eq!(kind(text), None, "{}", text.escape_ascii());
        }
    }

    #[test]
    fn fuzz_random_bytes_are_never_text() {
        crate::fuzz::run(|random| {
            let noise: Vec<u8> = (0..super::super::HEAD_BYTES)
                .map(|_| random.u8(..))
                .collect();
            assert!(kind(&noise).is_some());
            // A head of any length is safe to look at.
            kind(&noise[..random.usize(..40)]);
        });
    }
}
