//! 7-Zip archives. Members are packed together in blocks, each of which is one stream.

use std::io::{self, BufReader, Read};

use sevenz_rust2::{ArchiveEntry, BlockDecoder, EncoderMethod, Error, Password};

use super::budget::Expansion;
use super::refusal::Refusal;
use super::streams::{self, BUFFER_BYTES, Seekable};
use super::unpack::{Archive, Unpacker};

/// For a block's dictionary. 7-Zip's highest level takes 256 MiB.
const DICTIONARY_MIB: usize = 400;
/// For the index as it is stored, with about 500 bytes for each of a must-gather's members.
const INDEX_MIB: usize = 128;
/// The signature, and the offset, length and checksum of the index.
const START_BYTES: usize = 32;
const INDEX_OFFSET: usize = 12;
const INDEX_LENGTH: usize = 20;

fn io_error(error: Error) -> io::Error {
    match error {
        Error::Io(error, _) | Error::MaybeBadPassword(error) => error,
        Error::PasswordRequired => Refusal::Encrypted.into(),
        Error::UnsupportedCompressionMethod(method)
            if method == EncoderMethod::AES256_SHA256.name() =>
        {
            Refusal::Encrypted.into()
        }
        Error::UnsupportedCompressionMethod(method) => {
            Refusal::Method(format!("7-Zip method {method}")).into()
        }
        Error::MaxMemLimited { max_kb, .. } => Refusal::NeedsMemory(max_kb >> 10).into(),
        Error::ChecksumVerificationFailed | Error::NextHeaderCrcMismatch => {
            io::Error::other("a checksum is wrong")
        }
        other => io::Error::other(other),
    }
}

/// Whether the index, which comes last, lies within the file.
fn has_index(file: &mut dyn Seekable, length: u64) -> bool {
    let mut start = [0; START_BYTES];
    let is_read = file.read_exact(&mut start).is_ok();
    let field = |at: usize| {
        start[at..]
            .first_chunk()
            .map_or(0, |bytes| u64::from_le_bytes(*bytes))
    };
    is_read
        && field(INDEX_OFFSET).saturating_add(field(INDEX_LENGTH)) <= length - START_BYTES as u64
}

/// On Unix, 7-Zip keeps the file's mode in the upper half of its attributes.
fn is_symlink(entry: &ArchiveEntry) -> bool {
    const HAS_MODE: u32 = 0x8000;
    const TYPE_MASK: u32 = 0o170_000;
    const SYMLINK: u32 = 0o120_000;
    let attributes = entry.windows_attributes;
    attributes & HAS_MODE != 0 && (attributes >> 16) & TYPE_MASK == SYMLINK
}

impl Unpacker<'_> {
    pub(super) fn seven_zip(
        &mut self,
        archive: &mut Archive<'_>,
        file: &mut dyn Seekable,
    ) -> io::Result<()> {
        let length = streams::length_of(file)?;
        if !has_index(file, length) {
            return Err(Refusal::NoIndex.into());
        }
        let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
        let password = Password::empty();
        let index =
            sevenz_rust2::Archive::read_with_memory_limit(&mut file, &password, INDEX_MIB << 10)
                .map_err(io_error)?;
        for entry in index.files.iter().filter(|entry| !entry.has_stream) {
            self.seven_zip_member(archive, entry, &mut io::empty(), &self.budget.stream(0))?;
        }
        for block in 0..index.blocks.len() {
            let threads = 1;
            let decoder = BlockDecoder::new_with_memory_limit(
                threads,
                DICTIONARY_MIB << 10,
                block,
                &index,
                &password,
                &mut file,
            );
            let stream = self.budget.stream(length);
            self.seven_zip_block(archive, decoder, &stream);
            self.budget.check()?;
        }
        Ok(())
    }

    /// A block's failure does not stop the others.
    fn seven_zip_block<R: Read + io::Seek>(
        &mut self,
        archive: &mut Archive<'_>,
        decoder: BlockDecoder<'_, R>,
        stream: &Expansion,
    ) {
        let mut left = decoder
            .entries()
            .iter()
            .filter(|entry| entry.has_stream)
            .count();
        let outcome = decoder.for_each_entries(&mut |entry, content| {
            if !entry.has_stream {
                return Ok(true);
            }
            left -= 1;
            Ok(self.seven_zip_member(archive, entry, content, stream)?)
        });
        match outcome {
            Ok(false) if left > 0 => self.report(archive.name, &Refusal::LostMembers(left).into()),
            Ok(_) => {}
            Err(error) => self.report(archive.name, &io_error(error)),
        }
    }

    /// Returns whether the block can be read on.
    fn seven_zip_member(
        &mut self,
        archive: &mut Archive<'_>,
        entry: &ArchiveEntry,
        content: &mut dyn Read,
        stream: &Expansion,
    ) -> io::Result<bool> {
        let member = entry.name.replace('\\', "/");
        let name = self.admit(archive, &member)?;
        let budget = self.budget;
        let mut content = budget.meter(stream, content);
        match &name {
            Some(name) if is_symlink(entry) => {
                self.link(archive, name.clone(), &member, &mut content)
            }
            Some(name) if !entry.is_directory && !entry.is_anti_item => {
                self.member(name, &mut content, archive.depth);
            }
            _ => {}
        }
        // The next member lies behind this one, so what was not read is unpacked all the same, within the budget.
        let skipped = io::copy(&mut content, &mut io::sink());
        let name = name.as_deref().unwrap_or(archive.name);
        Ok(skipped
            .inspect_err(|error| self.report(name, error))
            .is_ok())
    }
}
