//! The layout of a journal file. Nothing in it is trusted: a bad size or offset costs the entries that it concerns.

use std::io::{self, Read, SeekFrom};

use crate::input::refusal::Refusal;
use crate::input::streams::{self, Seekable};

// The offsets of the file header's fields.
const INCOMPATIBLE_FLAGS: usize = 12;
const HEADER_SIZE: usize = 88;
const TAIL_OBJECT: usize = 136;
const ENTRY_COUNT: usize = 152;
/// The header of the first release of the format.
const LEAST_HEADER_BYTES: usize = 208;

/// XZ, LZ4, keyed hashes, zstd, and the compact layout.
const KNOWN_FLAGS: u64 = 0b1_1111;
/// Since systemd 252: offsets in entries take 32 bits.
const FLAG_COMPACT: u64 = 1 << 4;

// Every object begins with its type, its flags and, at this offset, its size.
const OBJECT_SIZE: usize = 8;
const OBJECT_HEADER_BYTES: usize = 16;
const ALIGNMENT: u64 = 8;
const TYPE_DATA: u8 = 1;
const TYPE_ENTRY: u8 = 3;
const LAST_TYPE: u8 = 7;

// The offsets of an entry's fields.
const REALTIME: usize = 24;
const MONOTONIC: usize = 32;
const ITEMS: usize = 64;
/// journald accepts about a thousand fields in an entry, at 16 bytes each.
const LONGEST_ENTRY_BYTES: u64 = 64 << 10;
/// The times that systemd itself holds valid.
const VALID_REALTIME: std::ops::Range<u64> = 1..1 << 55;

const PAGE_BYTES: usize = 16 << 10;
const PAGES: usize = 128;

/// Where the two layouts differ.
struct Layout {
    /// Where a data object's payload begins.
    payload: u64,
    item_bytes: usize,
    /// How much of an item is the offset of its data object.
    offset_bytes: usize,
}

const REGULAR: Layout = Layout {
    payload: 64,
    item_bytes: 16,
    offset_bytes: 8,
};
const COMPACT: Layout = Layout {
    payload: 72,
    item_bytes: 4,
    offset_bytes: 4,
};

pub(super) struct Entry {
    /// Microseconds since 1970.
    pub(super) realtime: u64,
    pub(super) monotonic: u64,
    /// The offsets of its data objects.
    pub(super) fields: Vec<u64>,
}

/// A data object's `FIELD=value`, as it is stored.
pub(super) struct Payload {
    pub(super) flags: u8,
    pub(super) bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Object {
    kind: u8,
    flags: u8,
    size: u64,
}

pub(super) struct Objects<'a> {
    file: Paged<'a>,
    layout: &'static Layout,
    stated_entries: u64,
    /// The last object that the header knows of.
    tail: u64,
    /// Where the next object should begin.
    next: u64,
    /// After damage, any bytes could pass for another object, so only entries are looked for.
    is_searching: bool,
}

/// A little-endian number of up to eight bytes.
fn number(bytes: &[u8], at: usize, width: usize) -> u64 {
    let mut padded = [0; 8];
    padded[..width].copy_from_slice(&bytes[at..at + width]);
    u64::from_le_bytes(padded)
}

impl<'a> Objects<'a> {
    pub(super) fn open(file: &'a mut dyn Seekable) -> io::Result<Self> {
        let length = streams::length_of(file)?;
        let mut header = [0; LEAST_HEADER_BYTES];
        file.read_exact(&mut header)?;
        let flags = number(&header, INCOMPATIBLE_FLAGS, 4);
        if flags & !KNOWN_FLAGS != 0 {
            return Err(Refusal::Foreign {
                what: "a journal in a newer format",
                advice: "convert it with `journalctl --file FILE -o export`",
            }
            .into());
        }
        let first = number(&header, HEADER_SIZE, 8);
        if !(LEAST_HEADER_BYTES as u64..=length).contains(&first)
            || !first.is_multiple_of(ALIGNMENT)
        {
            return Err(io::Error::other("the journal's header is malformed"));
        }
        Ok(Self {
            file: Paged::new(file, length),
            layout: if flags & FLAG_COMPACT == 0 {
                &REGULAR
            } else {
                &COMPACT
            },
            stated_entries: number(&header, ENTRY_COUNT, 8),
            tail: number(&header, TAIL_OBJECT, 8),
            next: first,
            is_searching: false,
        })
    }

    pub(super) fn stated_entries(&self) -> u64 {
        self.stated_entries
    }

    pub(super) fn file_bytes(&self) -> u64 {
        self.file.length
    }

    pub(super) fn next_entry(&mut self) -> io::Result<Option<Entry>> {
        while self.next < self.file.length {
            let at = self.next;
            match self.object(at)? {
                Some(object) if object.kind == TYPE_ENTRY => {
                    if let Some(entry) = self.entry(at, object)? {
                        self.next += object.size.next_multiple_of(ALIGNMENT);
                        self.is_searching = false;
                        return Ok(Some(entry));
                    }
                }
                Some(object) if !self.is_searching => {
                    self.next += object.size.next_multiple_of(ALIGNMENT);
                    continue;
                }
                _ => {}
            }
            if at > self.tail {
                // This is the space that was reserved for further objects.
                break;
            }
            self.is_searching = true;
            self.next += ALIGNMENT;
        }
        Ok(None)
    }

    /// `None` if no data object is at this offset. At most `longest` bytes of it are read.
    pub(super) fn payload(&mut self, at: u64, longest: usize) -> io::Result<Option<Payload>> {
        let start = self.layout.payload;
        let is_data = |object: &Object| object.kind == TYPE_DATA && object.size > start;
        let Some(Object { flags, size, .. }) = self.object(at)?.filter(is_data) else {
            return Ok(None);
        };
        let mut bytes = vec![0; (size - start).min(longest as u64) as usize];
        self.file.read_at(at + start, &mut bytes)?;
        Ok(Some(Payload { flags, bytes }))
    }

    /// `None` unless an object of a known type begins here, and ends within the file.
    fn object(&mut self, at: u64) -> io::Result<Option<Object>> {
        let room = self.file.length.saturating_sub(at);
        if room < OBJECT_HEADER_BYTES as u64 || !at.is_multiple_of(ALIGNMENT) {
            return Ok(None);
        }
        let mut header = [0; OBJECT_HEADER_BYTES];
        self.file.read_at(at, &mut header)?;
        let (kind, flags, size) = (header[0], header[1], number(&header, OBJECT_SIZE, 8));
        let is_valid = (TYPE_DATA..=LAST_TYPE).contains(&kind)
            && (OBJECT_HEADER_BYTES as u64..=room).contains(&size);
        Ok(is_valid.then_some(Object { kind, flags, size }))
    }

    fn entry(&mut self, at: u64, object: Object) -> io::Result<Option<Entry>> {
        let layout = self.layout;
        let size = object.size as usize;
        if !(ITEMS as u64 + 1..=LONGEST_ENTRY_BYTES).contains(&object.size)
            || !(size - ITEMS).is_multiple_of(layout.item_bytes)
        {
            return Ok(None);
        }
        let mut header = [0; ITEMS];
        self.file.read_at(at, &mut header)?;
        let realtime = number(&header, REALTIME, 8);
        if !VALID_REALTIME.contains(&realtime) {
            return Ok(None);
        }
        let mut items = vec![0; size - ITEMS];
        self.file.read_at(at + ITEMS as u64, &mut items)?;
        let items = items.chunks_exact(layout.item_bytes);
        Ok(Some(Entry {
            realtime,
            monotonic: number(&header, MONOTONIC, 8),
            fields: items
                .map(|item| number(item, 0, layout.offset_bytes))
                .collect(),
        }))
    }
}

/// A file behind a cache of fixed size, since the walk and the fields of its entries lie in different places.
struct Paged<'a> {
    file: &'a mut dyn Seekable,
    length: u64,
    /// Each page has one slot in which it can be.
    slots: Vec<Page>,
}

#[derive(Clone, Default)]
struct Page {
    number: Option<u64>,
    bytes: Vec<u8>,
}

impl<'a> Paged<'a> {
    fn new(file: &'a mut dyn Seekable, length: u64) -> Self {
        Self {
            file,
            length,
            slots: vec![Page::default(); PAGES],
        }
    }

    fn read_at(&mut self, mut at: u64, mut out: &mut [u8]) -> io::Result<()> {
        while !out.is_empty() {
            let page = self.page(at / PAGE_BYTES as u64)?;
            let mut rest = page
                .get((at % PAGE_BYTES as u64) as usize..)
                .unwrap_or_default();
            let length = rest.read(out)?;
            if length == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            at += length as u64;
            out = &mut out[length..];
        }
        Ok(())
    }

    fn page(&mut self, number: u64) -> io::Result<&[u8]> {
        let page = &mut self.slots[(number % PAGES as u64) as usize];
        if page.number != Some(number) {
            let start = number * PAGE_BYTES as u64;
            let length = self.length.saturating_sub(start).min(PAGE_BYTES as u64);
            page.number = None;
            page.bytes.resize(length as usize, 0);
            self.file.seek(SeekFrom::Start(start))?;
            self.file.read_exact(&mut page.bytes)?;
            page.number = Some(number);
        }
        Ok(&page.bytes)
    }
}
