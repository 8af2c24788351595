//! Exports as CSV. A row is an object whose keys are the header's names.

use std::borrow::Cow;

use csv::{ByteRecord, ReaderBuilder};

use super::keys::{self, Role};
use super::syntax::{self, ObjectText};
use super::{Framing, Piece, Pieces, Window, object};
use crate::parse::Format;

/// Spreadsheets save with a semicolon in many countries, and copy with tabs.
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

pub(super) struct Table {
    delimiter: u8,
    header: Vec<String>,
    /// The header as it is written. Lines above it are no rows, and may have quotes that never close.
    awaited_header: Option<String>,
}

fn reader(bytes: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(bytes)
}

/// Whether these columns hold log lines, with a time or a label.
fn is_header<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let (mut has_line, mut has_more) = (false, false);
    let mut path = String::new();
    for name in names {
        path.clear();
        keys::extend(&mut path, name);
        let role = keys::find(&path).map(|key| key.role);
        has_line |= matches!(role, Some(Role::Line | Role::LikelyLine | Role::Message))
            || name.starts_with("jsonPayload")
            || name == "_source";
        has_more |= matches!(
            role,
            Some(Role::Time | Role::Host | Role::Pod | Role::Container)
        );
    }
    has_line && has_more
}

pub(super) fn sniff(first_lines: &[Cow<'_, str>]) -> Option<Table> {
    // Making a reader is costly, so a line is first judged by its characters and by a plain split.
    let in_header = |byte: u8| byte.is_ascii_alphanumeric() || b"\",;\t @_.-/():{}".contains(&byte);
    let mut candidates = first_lines
        .iter()
        .filter(|line| !line.starts_with('{') && line.bytes().all(in_header));
    candidates.find_map(|line| {
        let delimiter = DELIMITERS.into_iter().find(|delimiter| {
            let names = line.split(char::from(*delimiter));
            line.as_bytes().contains(delimiter)
                && is_header(names.map(|name| name.trim_matches(['"', ' '])))
        })?;
        let names = reader(line.as_bytes(), delimiter)
            .into_records()
            .next()?
            .ok()?;
        Some(Table {
            delimiter,
            header: names.iter().map(|name| name.trim().into()).collect(),
            awaited_header: Some(line.to_string()),
        })
    })
}

impl Table {
    /// `None` if the row does not fit the header.
    fn as_object(&self, row: &ByteRecord) -> Option<String> {
        let is_blank = |cell: &[u8]| cell.trim_ascii().is_empty();
        let fits =
            row.len() >= self.header.len() && row.iter().skip(self.header.len()).all(is_blank);
        if !fits {
            return None;
        }
        let mut object = ObjectText::default();
        for (name, cell) in self.header.iter().zip(row) {
            let cell = String::from_utf8_lossy(cell);
            // Files that were put together repeat their header.
            if matches!(cell.trim(), "" | "-") || cell.trim() == name {
                continue;
            }
            let is_object = name == "jsonPayload" || name == "_source";
            if is_object && syntax::value_end(cell.as_bytes(), 0) == Ok(cell.len()) {
                object.value(name, &cell);
            } else {
                object.string(name, &cell);
            }
        }
        Some(object.finish())
    }
}

impl Framing for Table {
    /// Reads all the rows that are complete.
    fn next(&mut self, window: Window<'_>, at: usize, pieces: &mut Pieces) -> Option<usize> {
        if let Some(header) = &self.awaited_header {
            let (line, end) = window.line(at)?;
            if line == header.as_str() {
                self.awaited_header = None;
            } else {
                pieces.text(at..end);
            }
            return Some(end);
        }
        let bytes = window.bytes;
        let (mut reader, mut row) = (reader(&bytes[at..], self.delimiter), ByteRecord::new());
        let mut done = at;
        // Bytes in memory cannot fail to be read, and rows of any length are allowed.
        while reader.read_byte_record(&mut row).unwrap_or(false) {
            let end = at + reader.position().byte() as usize;
            if end == bytes.len() && !window.at_end {
                break;
            }
            let line_ends = bytes[done..end]
                .iter()
                .take_while(|byte| matches!(byte, b'\r' | b'\n'));
            let start = done + line_ends.count();
            let has_open_quote = end == bytes.len()
                && memchr::memchr_iter(b'"', &bytes[start..end]).count() % 2 == 1;
            match self.as_object(&row).as_deref() {
                Some("{}") => {}
                Some(object) => pieces.record(start, object::open(object, true).1),
                None => pieces.text(done..end),
            }
            if has_open_quote {
                pieces.0.push(Piece::Broken { at: start });
            }
            done = end;
        }
        let end = if window.at_end { bytes.len() } else { done };
        (end > at).then_some(end)
    }

    fn format(&self) -> Format {
        Format::ExportCsv
    }
}
