//! Zip archives: by their index, or member by member from the front if that is lost.

use std::io::{self, BufRead, BufReader, Read, Seek};

use zip::read::{Config, OwnedZipFileEntry, ZipFile, ZipReadOptions};
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use super::binary::SAVE_AS_TEXT;
use super::budget::Packed;
use super::refusal::Refusal;
use super::streams::{BUFFER_BYTES, Seekable};
use super::unpack::{Archive, LONGEST_NAME_BYTES, Unpacker};

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const LOCAL_HEADER_BYTES: usize = 30;
/// It follows a member whose sizes were not known before, and also begins a split archive.
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
const MARK_BYTES: usize = 4;
const INDEX_RECORD: &[u8] = b"PK\x01\x02";
const INDEX_RECORD_BYTES: usize = 46;
/// Where it gives the lengths of the name, the extra field and the comment that follow it.
const RECORD_LENGTHS: [usize; 3] = [28, 30, 32];

// The offsets of a local header's fields.
const FLAGS: usize = 6;
const METHOD: usize = 8;
const NAME_LENGTH: usize = 26;
const EXTRA_LENGTH: usize = 28;

const FLAG_ENCRYPTED: u16 = 1;
/// The sizes follow the data, because the writer could not seek.
const FLAG_SIZES_FOLLOW: u16 = 1 << 3;
const METHOD_DEFLATE: u16 = 8;

/// For the index, which is held in memory, with about 500 bytes for each of a must-gather's members.
const LARGEST_INDEX_MIB: usize = 192;

/// The member by which a zip is known to be a document.
const DOCUMENTS: [(&str, &str); 4] = [
    ("word/document.xml", "a Word document"),
    ("xl/workbook.xml", "an Excel workbook"),
    ("ppt/presentation.xml", "a PowerPoint presentation"),
    ("META-INF/manifest.xml", "an OpenDocument file"),
];

fn io_error(error: ZipError) -> io::Error {
    match error {
        ZipError::Io(error) => error,
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Refusal::Encrypted.into(),
        ZipError::UnsupportedArchive(cause) => Refusal::Method(cause.into()).into(),
        other => io::Error::other(other),
    }
}

/// Windows PowerShell's `Compress-Archive` separates folders with backslashes.
fn with_slashes(member: &str) -> String {
    member.replace('\\', "/")
}

/// The members, of which several may have one name. `None` if the index is lost or damaged.
fn read_index(mut file: impl Read + Seek) -> io::Result<Option<Vec<OwnedZipFileEntry>>> {
    let Ok(mut index) = ZipIterable::try_new(&mut file, Config::default()) else {
        return Ok(None);
    };
    let mut entries: Vec<OwnedZipFileEntry> = Vec::new();
    for entry in index.files().map_err(io_error)? {
        let Ok(entry) = entry.map(OwnedZipFileEntry::from) else {
            return Ok(None);
        };
        let first = entries.first().unwrap_or(&entry);
        let stored = entry.central_header_start() - first.central_header_start();
        if stored as usize + entries.len() * size_of::<OwnedZipFileEntry>()
            > LARGEST_INDEX_MIB << 20
        {
            return Err(Refusal::NeedsMemory(LARGEST_INDEX_MIB).into());
        }
        entries.push(entry);
    }
    Ok(lists_all(&entries, &mut file).then_some(entries))
}

/// An index may be that of a zip which was stored in this one, or appended to it. And its count of members may have
/// overflowed, as it does at 65,536 with old writers.
fn lists_all(entries: &[OwnedZipFileEntry], file: &mut (impl Read + Seek)) -> bool {
    let first_member = entries.iter().map(OwnedZipFileEntry::header_start).min();
    let mut follows_last = || -> io::Result<[u8; MARK_BYTES]> {
        let mut mark = [0; MARK_BYTES];
        file.rewind()?;
        if let Some(last) = entries.last() {
            let mut record = [0; INDEX_RECORD_BYTES];
            file.seek(io::SeekFrom::Start(last.central_header_start()))?;
            file.read_exact(&mut record)?;
            file.seek_relative(
                RECORD_LENGTHS
                    .iter()
                    .map(|at| i64::from(field(&record, *at)))
                    .sum(),
            )?;
        }
        file.read_exact(&mut mark).map(|()| mark)
    };
    first_member.is_none_or(|start| start <= MARK_BYTES as u64)
        && follows_last()
            .is_ok_and(|mark| ![INDEX_RECORD, LOCAL_HEADER, DESCRIPTOR].contains(&&mark[..]))
}

impl Unpacker<'_> {
    pub(super) fn zip(
        &mut self,
        archive: &mut Archive<'_>,
        file: &mut dyn Seekable,
    ) -> io::Result<()> {
        let mut file = BufReader::new(file);
        let Some(entries) = read_index(&mut file)? else {
            file.rewind()?;
            let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
            return self.zip_without_index(archive, &mut file);
        };
        let holds = |member: &str| {
            entries
                .iter()
                .any(|entry| entry.name_raw() == member.as_bytes())
        };
        if let Some((_, what)) = DOCUMENTS.iter().find(|(member, _)| holds(member)) {
            let advice = SAVE_AS_TEXT;
            return Err(Refusal::Foreign { what, advice }.into());
        }
        let mut is_encrypted = false;
        for entry in &entries {
            let member = entry.name();
            let member =
                with_slashes(&member.unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw())));
            let Some(name) = self.admit(archive, &member)? else {
                continue;
            };
            is_encrypted |= entry.encrypted();
            if member.ends_with('/') || entry.encrypted() {
                continue;
            }
            match entry
                .as_ref()
                .with_reader(&mut file, ZipReadOptions::default())
            {
                Ok(mut content) if entry.is_symlink() => {
                    self.link(archive, name, &member, &mut content)
                }
                Ok(mut content) => self.sized_member(&name, &mut content, archive.depth),
                Err(error) => self.report(&name, &io_error(error)),
            }
        }
        if is_encrypted {
            return Err(Refusal::Encrypted.into());
        }
        Ok(())
    }

    fn sized_member<R: Read>(&mut self, name: &str, content: &mut ZipFile<'_, R>, depth: u32) {
        if !zip::SUPPORTED_COMPRESSION_METHODS.contains(&content.compression()) {
            let method = "a zip method other than Deflate, bzip2 and zstd";
            return self.report(name, &Refusal::Method(method.into()).into());
        }
        let budget = self.budget;
        let stream = budget.stream(content.compressed_size());
        self.member(name, &mut budget.meter(&stream, content), depth);
    }

    /// The index comes last, so a download that broke off has none, but its first members are whole.
    fn zip_without_index(
        &mut self,
        archive: &mut Archive<'_>,
        reader: &mut dyn BufRead,
    ) -> io::Result<()> {
        let is_split = reader.fill_buf()?.starts_with(DESCRIPTOR);
        if is_split {
            reader.consume(MARK_BYTES);
        }
        let outcome = self.members_from_the_front(archive, reader);
        if is_split {
            return Err(Refusal::Split.into());
        }
        outcome?;
        let cause = "the archive's index is missing or damaged";
        Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause))
    }

    fn members_from_the_front(
        &mut self,
        archive: &mut Archive<'_>,
        reader: &mut dyn BufRead,
    ) -> io::Result<()> {
        let mut header = [0; LOCAL_HEADER_BYTES];
        while reader.read_exact(&mut header).is_ok() && header.starts_with(LOCAL_HEADER) {
            if field(&header, FLAGS) & FLAG_ENCRYPTED != 0 {
                return Err(Refusal::Encrypted.into());
            }
            if field(&header, FLAGS) & FLAG_SIZES_FOLLOW != 0 {
                self.unsized_member(archive, &header, reader)?;
                continue;
            }
            let mut whole = header.chain(&mut *reader);
            let content = zip::read::read_zipfile_from_stream(&mut whole).map_err(io_error)?;
            let Some(mut content) = content else { break };
            let member = with_slashes(&String::from_utf8_lossy(content.name_raw()));
            if let Some(name) = self.admit(archive, &member)?
                && !member.ends_with('/')
            {
                self.sized_member(&name, &mut content, archive.depth);
            }
        }
        Ok(())
    }

    /// The `zip` crate cannot stream these, and Java, Go and macOS write nothing else. Deflate marks its own end.
    fn unsized_member(
        &mut self,
        archive: &mut Archive<'_>,
        header: &[u8],
        reader: &mut dyn BufRead,
    ) -> io::Result<()> {
        let mut member = vec![0; usize::from(field(header, NAME_LENGTH))];
        reader.read_exact(&mut member)?;
        reader.read_exact(&mut vec![0; usize::from(field(header, EXTRA_LENGTH))])?;
        let member = with_slashes(&String::from_utf8_lossy(&member));
        let Some(name) = self.admit(archive, &member)? else {
            return Err(Refusal::LongName(LONGEST_NAME_BYTES).into());
        };
        let mut checksum = 0;
        if field(header, METHOD) == METHOD_DEFLATE {
            let budget = self.budget;
            let stream = budget.stream(0);
            let packed = Packed {
                inner: &mut *reader,
                stream: &stream,
            };
            let mut summed = flate2::CrcReader::new(flate2::bufread::DeflateDecoder::new(packed));
            let mut content = budget.meter(&stream, &mut summed);
            if !member.ends_with('/') {
                self.member(&name, &mut content, archive.depth);
            }
            io::copy(&mut content, &mut io::sink())?;
            drop(content);
            checksum = summed.crc().sum();
        } else if !reader.fill_buf()?.starts_with(DESCRIPTOR) {
            let cause = "a member's length is only in the index, which is missing";
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause));
        }
        if read_descriptor(reader)? != checksum {
            self.report(&name, &io::Error::other("its checksum is wrong"));
        }
        Ok(())
    }
}

fn field(header: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([header[at], header[at + 1]])
}

/// Reads the record that follows an unsized member, and returns its checksum.
fn read_descriptor(reader: &mut dyn BufRead) -> io::Result<u32> {
    let mut checksum = [0; 4];
    reader.read_exact(&mut checksum)?;
    if checksum == DESCRIPTOR {
        reader.read_exact(&mut checksum)?;
    }
    reader.read_exact(&mut [0; 8])?;
    // Zip64 sizes take eight bytes more, and writers differ on how they announce them.
    let next = reader.fill_buf()?;
    if !(next.starts_with(b"PK") || next == b"P") {
        reader.read_exact(&mut [0; 8])?;
    }
    Ok(u32::from_le_bytes(checksum))
}
