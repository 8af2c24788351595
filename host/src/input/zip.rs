//! Zip archives: by their index where the file can seek, and else member by member from the front.

use std::io::{self, BufRead, Read, Seek};

use zip::ZipArchive;
use zip::read::ZipFile;
use zip::result::ZipError;

use super::expansion::{Counted, Expansion};
use super::unpack::{Failing, Unpacker, member_name};

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const LOCAL_HEADER_BYTES: usize = 30;
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
/// The sizes follow the data, because the writer could not seek.
const SIZES_FOLLOW: u16 = 1 << 3;
const ENCRYPTED: u16 = 1;
const DEFLATED: u16 = 8;

fn io_error(error: ZipError) -> io::Error {
    match error {
        ZipError::Io(error) => error,
        ZipError::UnsupportedArchive(_) => unsupported(&error.to_string()),
        other => io::Error::other(other),
    }
}

fn unsupported(cause: &str) -> io::Error {
    io::Error::new(
        io::ErrorKind::Unsupported,
        format!("it cannot be read as it is ({cause}); unpack it first"),
    )
}

impl Unpacker<'_> {
    pub(super) fn seekable_zip(
        &mut self,
        name: &str,
        mut file: impl BufRead + Seek,
    ) -> io::Result<()> {
        self.check_depth(0)?;
        if let Ok(mut archive) = ZipArchive::new(&mut file) {
            for index in 0..archive.len() {
                self.expansion.check()?;
                let member = archive
                    .name_for_index(index)
                    .and_then(Result::ok)
                    .unwrap_or_default()
                    .into_owned();
                match archive.by_index(index) {
                    Ok(mut member) => self.indexed_member(name, &mut member, 0),
                    Err(error) => self.report(member_name(name, &member), Err(io_error(error))),
                }
            }
            return Ok(());
        }
        // The index comes last, so a download that broke off has none, but its first members are whole.
        file.rewind()?;
        self.streamed_zip(name, &mut file, 0)?;
        Err(io::Error::new(
            io::ErrorKind::UnexpectedEof,
            "the archive's index is missing",
        ))
    }

    pub(super) fn streamed_zip(
        &mut self,
        name: &str,
        reader: &mut dyn BufRead,
        depth: u32,
    ) -> io::Result<()> {
        loop {
            self.expansion.check()?;
            let mut header = [0; LOCAL_HEADER_BYTES];
            reader.read_exact(&mut header[..4])?;
            match &header[..4] {
                LOCAL_HEADER => reader.read_exact(&mut header[4..])?,
                // The index only repeats the headers. Reading to the end checks the layers around the archive.
                b"PK\x01\x02" | b"PK\x05\x06" => {
                    return io::copy(reader, &mut io::sink()).map(drop);
                }
                _ => return Err(io::Error::other("a member's header is damaged")),
            }
            if number(&header, 6) & SIZES_FOLLOW != 0 {
                self.unsized_member(name, &header, reader, depth)?;
            } else if let Some(mut member) =
                zip::read::read_zipfile_from_stream(&mut header.chain(&mut *reader))
                    .map_err(io_error)?
            {
                self.indexed_member(name, &mut member, depth);
            }
        }
    }

    fn indexed_member<R: Read>(&mut self, archive: &str, member: &mut ZipFile<'_, R>, depth: u32) {
        let name = member
            .name()
            .unwrap_or_else(|_| String::from_utf8_lossy(member.name_raw()))
            .into_owned();
        if member.is_file() {
            let own = Expansion::of_stream(self.limits.expansion_ratio);
            own.add_packed(member.compressed_size());
            let whole_file = self.expansion;
            let on_read = |bytes| own.add_unpacked(bytes).and(whole_file.add_unpacked(bytes));
            self.member(
                member_name(archive, &name),
                &mut Failing::new(Counted {
                    inner: member,
                    on_read,
                }),
                depth + 1,
            );
        } else if member.is_symlink() {
            self.visitor.unread(
                member_name(archive, &name),
                "a link, which is not followed".into(),
            );
        }
    }

    /// The `zip` crate cannot stream these, and Java, Go and macOS write nothing else. Deflate marks its own end.
    fn unsized_member(
        &mut self,
        archive: &str,
        header: &[u8],
        reader: &mut dyn BufRead,
        depth: u32,
    ) -> io::Result<()> {
        let mut name = vec![0; usize::from(number(header, 26))];
        reader.read_exact(&mut name)?;
        let mut extra = vec![0; usize::from(number(header, 28))];
        reader.read_exact(&mut extra)?;
        let name = member_name(archive, &String::from_utf8_lossy(&name));
        let is_empty = reader.fill_buf()?.starts_with(DESCRIPTOR);
        if number(header, 6) & ENCRYPTED != 0 || (number(header, 8) != DEFLATED && !is_empty) {
            return Err(unsupported(
                "a member is encrypted, or its length is only in the archive's index",
            ));
        }
        let mut checksum = 0;
        if number(header, 8) == DEFLATED {
            let whole_file = self.expansion;
            let inner = flate2::CrcReader::new(flate2::bufread::DeflateDecoder::new(&mut *reader));
            let mut counted = Counted {
                inner,
                on_read: |bytes| whole_file.add_unpacked(bytes),
            };
            let mut data = Failing::new(&mut counted);
            if !name.ends_with('/') {
                self.member(name.clone(), &mut data, depth + 1);
            }
            io::copy(&mut data, &mut io::sink())?;
            checksum = counted.inner.crc().sum();
        }
        if read_descriptor(reader)? != checksum {
            self.report(name, Err(io::Error::other("its checksum is wrong")));
        }
        Ok(())
    }
}

fn number(header: &[u8], at: usize) -> u16 {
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
