//! Peels compression and archives off a file until text remains.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use super::carriage::{self, ReturnsAsNewlines};
use super::content::{self, Compression, Content};
use super::expansion::{Counted, Expansion};
use super::utf16::Utf16Reader;
use super::{Entry, Origin, Visitor, failure, own_report};
use crate::report::{Problem, ProblemKind};
use crate::{Limits, layout};

const BUFFER_BYTES: usize = 64 << 10;
pub(crate) const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";

/// Unpacks one top-level file.
pub(crate) struct Unpacker<'a> {
    pub(super) limits: &'a Limits,
    pub(super) visitor: &'a mut dyn Visitor,
    pub(super) expansion: &'a Expansion,
}

impl Unpacker<'_> {
    /// Hands every file in `entry` to `visitor`. `on_read` hears of the stored bytes, and can stop the reading.
    pub(crate) fn run(
        entry: Entry,
        limits: &Limits,
        visitor: &mut dyn Visitor,
        on_read: &dyn Fn(u64) -> io::Result<()>,
    ) {
        let expansion = Expansion::of_file(limits.expansion_ratio);
        let on_read = |bytes| {
            expansion.add_packed(bytes);
            on_read(bytes)
        };
        let mut unpacker = Unpacker {
            limits,
            visitor,
            expansion: &expansion,
        };
        match entry.origin {
            Origin::Stream(inner) => {
                unpacker.member(entry.name, &mut Counted { inner, on_read }, 0)
            }
            Origin::File(_) if unpacker.skips(&entry.name) => {}
            Origin::File(path) => {
                let read = File::open(path)
                    .and_then(|inner| unpacker.file(&entry.name, Counted { inner, on_read }));
                unpacker.report(entry.name, read);
            }
        }
    }

    fn file(&mut self, name: &str, mut file: impl Read + Seek) -> io::Result<()> {
        let head = read_head(&mut file)?;
        if content::sniff(&head) == Content::Zip {
            return self.seekable_zip(name, BufReader::with_capacity(BUFFER_BYTES, file));
        }
        self.content(name, &head, &mut file, 0)
    }

    fn skips(&mut self, name: &str) -> bool {
        layout::skip_reason(name)
            .map(|reason| self.visitor.unread(name.into(), reason.into()))
            .is_some()
    }

    pub(super) fn report(&mut self, name: String, outcome: io::Result<()>) {
        if let Err(error) = outcome {
            self.visitor.problem(failure(&name, &error));
        }
    }

    /// A stream, or a file in an archive. Its failure does not stop its neighbours.
    pub(super) fn member(&mut self, name: String, reader: &mut dyn Read, depth: u32) {
        if !self.skips(&name) {
            let read = self.stream(&name, reader, depth);
            self.report(name, read);
        }
    }

    fn stream(&mut self, name: &str, reader: &mut dyn Read, depth: u32) -> io::Result<()> {
        let head = read_head(reader)?;
        self.content(name, &head, reader, depth)
    }

    fn content(
        &mut self,
        name: &str,
        head: &[u8],
        rest: &mut dyn Read,
        depth: u32,
    ) -> io::Result<()> {
        let content = content::sniff(head);
        if matches!(
            content,
            Content::Compressed(_) | Content::Tar | Content::Zip
        ) {
            self.check_depth(depth)?;
        }
        let mut whole = head.strip_prefix(UTF8_MARK).unwrap_or(head).chain(rest);
        match content {
            Content::Text if carriage::has_bare_returns(head) => {
                // Only a file without any newline in a long stretch has lines that end this way.
                let mut start = Vec::new();
                // A read that fails here fails again for the visitor.
                drop(whole.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut start));
                let (is_bare, mut whole) = (carriage::has_bare_returns(&start), start.as_slice().chain(whole));
                let text: &mut dyn Read = if is_bare { &mut ReturnsAsNewlines::new(&mut whole) } else { &mut whole };
                self.visitor.text(name.into(), text, depth > 0);
            }
            Content::Text => self.visitor.text(name.into(), &mut whole, depth > 0),
            Content::Utf16(encoding) => self.visitor.text(name.into(), &mut Utf16Reader::new(whole, encoding), true),
            Content::Foreign => self.visitor.problem(Problem::new(
                ProblemKind::Other,
                name,
                "it is packed in a way that cannot be read (7-Zip, RAR, LZ4 or LZMA); unpack it first",
            )),
            Content::ProseReport => match own_report::without_report(&mut whole)? {
                Some(text) => self.visitor.text(name.into(), &mut text.as_slice().chain(whole), depth > 0),
                None => self.visitor.unread(name.into(), own_report::REASON.into()),
            },
            Content::Unread(reason) => self.visitor.unread(name.into(), reason.into()),
            Content::Compressed(compression) => self.compressed(name, compression, &mut whole, depth)?,
            Content::Tar => self.tar(name, &mut whole, depth)?,
            Content::Zip => self.streamed_zip(name, &mut BufReader::with_capacity(BUFFER_BYTES, whole), depth)?,
        }
        Ok(())
    }

    pub(super) fn check_depth(&self, depth: u32) -> io::Result<()> {
        let limit = self.limits.nesting_depth;
        if depth < limit {
            return Ok(());
        }
        let refusal =
            format!("it is packed more than {limit} layers deep; raise --max-depth to read it");
        Err(io::Error::new(io::ErrorKind::QuotaExceeded, refusal))
    }

    fn compressed(
        &mut self,
        name: &str,
        compression: Compression,
        reader: &mut dyn Read,
        depth: u32,
    ) -> io::Result<()> {
        let (own, whole_file) = (
            Expansion::of_stream(self.limits.expansion_ratio),
            self.expansion,
        );
        let on_read = |bytes| {
            own.add_packed(bytes);
            Ok(())
        };
        let packed = BufReader::with_capacity(
            BUFFER_BYTES,
            Counted {
                inner: reader,
                on_read,
            },
        );
        let inner: Box<dyn Read> = match compression {
            Compression::Gzip => {
                Box::new(GzipMembers(Some(flate2::bufread::GzDecoder::new(packed))))
            }
            Compression::Xz => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(packed)),
            Compression::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(packed)?;
                // `zstd --long` is a usual way to pack logs.
                decoder.window_log_max(if usize::BITS == 64 { 31 } else { 30 })?;
                Box::new(decoder)
            }
            Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
        };
        let on_read = |bytes| own.add_unpacked(bytes).and(whole_file.add_unpacked(bytes));
        self.stream(
            name,
            &mut Failing::new(Counted { inner, on_read }),
            depth + 1,
        )
    }

    fn tar(&mut self, name: &str, reader: &mut dyn Read, depth: u32) -> io::Result<()> {
        let (length, ended) = (Cell::new(0), Cell::new(false));
        let on_read = |bytes| {
            length.set(length.get() + bytes);
            ended.set(bytes == 0);
            Ok(())
        };
        let mut archive = tar::Archive::new(BufReader::with_capacity(
            BUFFER_BYTES,
            Counted {
                inner: reader,
                on_read,
            },
        ));
        // Reading on past the end mark takes in concatenated archives, and reaches the compressor's checksum.
        archive.set_ignore_zeros(true);
        let mut members_end = 0;
        for entry in archive.entries()? {
            let mut entry = entry?;
            self.expansion.check()?;
            let path = member_name(name, &String::from_utf8_lossy(&entry.path_bytes()));
            let kind = entry.header().entry_type();
            members_end =
                entry.raw_file_position() + entry.header().entry_size()?.next_multiple_of(512);
            if kind.is_gnu_sparse() {
                // Holes unpack from nothing, so they are an expansion too.
                self.expansion.add_unpacked(entry.size())?;
            }
            if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                self.member(path, &mut entry, depth + 1);
            } else if kind.is_fifo() || kind.is_block_special() || kind.is_character_special() {
                self.visitor.unread(path, "a pipe, socket or device".into());
            } else if kind.is_hard_link() {
                self.visitor.unread(
                    path,
                    "a hard link to a file that is read under another name".into(),
                );
            } else if kind.is_symlink()
                && entry
                    .link_name_bytes()
                    .is_none_or(|target| leads_out(&entry.path_bytes(), &target))
            {
                // Any other link's target is read under its own name.
                self.visitor
                    .unread(path, "a link that leads out of the input".into());
            }
        }
        if ended.get() && length.get() <= members_end {
            return Err(io::Error::new(
                io::ErrorKind::UnexpectedEof,
                "the archive has no end mark",
            ));
        }
        Ok(())
    }
}

/// Whether a link in an archive points above the archive's root.
fn leads_out(link: &[u8], target: &[u8]) -> bool {
    let steps = link
        .split(|byte| *byte == b'/')
        .chain([&b".."[..]])
        .chain(target.split(|byte| *byte == b'/'));
    let step = |depth: usize, step: &[u8]| match step {
        b"" | b"." => Some(depth),
        b".." => depth.checked_sub(1),
        _ => Some(depth + 1),
    };
    target.starts_with(b"/") || steps.into_iter().try_fold(0, step).is_none()
}

pub(super) fn member_name(archive: &str, member: &str) -> String {
    format!("{archive}!/{}", member.trim_start_matches("./"))
}

/// The first bytes, past any run of NULs that rotation with `copytruncate` left.
fn read_head(reader: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(content::HEAD_BYTES);
    loop {
        match reader
            .take(content::HEAD_BYTES as u64)
            .read_to_end(&mut head)
        {
            // A broken stream fails again, after its head has been analyzed.
            Err(error) if head.is_empty() => return Err(error),
            _ if head.is_empty() || head.iter().any(|byte| *byte != 0) => return Ok(head),
            _ => head.clear(),
        }
    }
}

/// Repeats its first error. Some decoders report damage once and then a clean end.
pub(super) struct Failing<R> {
    inner: R,
    error: Option<(io::ErrorKind, String)>,
}

impl<R> Failing<R> {
    pub(super) fn new(inner: R) -> Self {
        Self { inner, error: None }
    }
}

impl<R: Read> Read for Failing<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if let Some((kind, message)) = &self.error {
            return Err(io::Error::new(*kind, message.clone()));
        }
        self.inner.read(out).inspect_err(|error| {
            self.error = (error.kind() != io::ErrorKind::Interrupted)
                .then(|| (error.kind(), error.to_string()));
        })
    }
}

/// Concatenated gzip members. Unlike `MultiGzDecoder`, it accepts the zero padding that tape-style writers add.
struct GzipMembers<R>(Option<flate2::bufread::GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.0 {
            let length = decoder.read(out)?;
            if length > 0 || out.is_empty() {
                return Ok(length);
            }
            let Some(mut rest) = self.0.take().map(flate2::bufread::GzDecoder::into_inner) else {
                break;
            };
            while let padding @ 1.. = rest
                .fill_buf()?
                .iter()
                .take_while(|byte| **byte == 0)
                .count()
            {
                rest.consume(padding);
            }
            self.0 = (!rest.fill_buf()?.is_empty()).then(|| flate2::bufread::GzDecoder::new(rest));
        }
        Ok(0)
    }
}
