//! Finds the records in JSON: one after another, or in the lists of a reply that may be far larger than memory.

use std::borrow::Cow;

use super::lines::{SNIFFED_LINES, decode};
use super::object::{self, Kind};
use super::syntax::{self, ObjectText, Unfinished, skip_blanks, value_end};
use super::{Framing, Labelled, Piece, Pieces, Record, Stream, Window};
use crate::parse::{Format, Stamp, line};

/// The keys under which replies list records, or groups of them.
const LISTS: [&str; 14] = [
    "entries",
    "events",
    "hits",
    "instrumentationLibraryLogs",
    "logEvents",
    "logRecords",
    "logs",
    "resourceLogs",
    "result",
    "results",
    "rows",
    "scopeLogs",
    "streams",
    "values",
];
/// How Kubernetes objects and Prometheus replies begin. They are documents, even with a list in them.
const DOCUMENT_KEYS: [&str; 5] = ["apiVersion", "items", "kind", "metadata", "metric"];
/// Enough of a value to tell what it is, however it is indented and coloured.
const PEEKED_BYTES: usize = 160;
/// OTLP, the deepest, has seven.
const MAX_LEVELS: usize = 16;
/// A program's JSON log shows in its first lines that it is no export.
const SNIFFED_VALUES: usize = 3;

/// What the values around a record say about it.
#[derive(Clone, Default)]
struct Around {
    stream: Stream,
    /// The names of a row's values.
    columns: Vec<String>,
}

/// A value that has been entered and not yet left.
enum Level {
    Object(Around),
    List(Around),
}

#[derive(Default)]
pub(super) struct Json {
    levels: Vec<Level>,
    /// Whether any record was plainly a log's.
    has_seen_log: bool,
}

pub(super) fn sniff(window: Window<'_>) -> Option<Json> {
    let (mut json, mut pieces) = (Json::default(), Pieces::default());
    let (mut at, mut values) = (0, 0);
    for _ in 0..SNIFFED_LINES {
        let start = skip_blanks(window.bytes, at);
        if json.levels.is_empty() && window.bytes.get(start) == Some(&b'{') {
            values += 1;
            if values > SNIFFED_VALUES || begins_document(&window.bytes[start..]) {
                return None;
            }
        }
        at = json.next(window, at, &mut pieces)?;
        if json.has_seen_log {
            return Some(Json::default());
        }
    }
    None
}

impl Framing for Json {
    fn next(&mut self, window: Window<'_>, at: usize, pieces: &mut Pieces) -> Option<usize> {
        let start = skip_blanks(window.bytes, at);
        if start == window.bytes.len() {
            return (window.at_end && start > at).then_some(start);
        }
        let read = match (self.levels.last(), window.bytes[start]) {
            (Some(Level::Object(_)), _) => self.members(window, start, pieces),
            (Some(Level::List(_)), _) => self.element(window, start, pieces),
            (None, b'{') => self.members(window, start, pieces),
            (None, b'[') => self.outermost_list(window, start),
            (None, _) => Ok(Step::Text(start)),
        };
        let is_broken = read.is_err() && !self.levels.is_empty();
        let end = match read {
            Ok(Step::Past(end)) => return Some(end),
            Ok(Step::Text(end)) => window.line_end(end)?,
            Err(Unfinished::Cut) if !window.at_end => return None,
            Err(_) => {
                let end = window.line_end(start)?;
                // A list goes on with its next record. In an object there is no telling where we are.
                self.levels
                    .pop_if(|level| matches!(level, Level::Object(_)));
                end
            }
        };
        // YAML needs its indentation, and its blank lines.
        let follows_text = matches!(pieces.0.last(), Some(Piece::Text(last)) if last.end == at);
        let line_start = memchr::memrchr(b'\n', &window.bytes[at..start]).filter(|_| !follows_text);
        pieces.text(line_start.map_or(at, |newline| at + newline + 1)..end);
        if is_broken {
            pieces.0.push(Piece::Broken { at: start });
        }
        Some(end)
    }

    fn format(&self) -> Format {
        Format::ExportJson
    }

    fn is_unclosed(&self) -> bool {
        !self.levels.is_empty()
    }
}

enum Step {
    /// All before this offset is dealt with.
    Past(usize),
    /// It is no record, up to the end of the line that holds this offset.
    Text(usize),
}

impl Json {
    fn around(&self) -> Cow<'_, Around> {
        match self.levels.last() {
            Some(Level::Object(around) | Level::List(around)) => Cow::Borrowed(around),
            None => Cow::default(),
        }
    }

    fn outermost_list(&mut self, window: Window<'_>, start: usize) -> Result<Step, Unfinished> {
        let first = peek(window, start + 1)?;
        if !first.starts_with(b"{") || begins_document(first) {
            return Ok(Step::Text(start));
        }
        self.levels.push(Level::List(Around::default()));
        Ok(Step::Past(start + 1))
    }

    fn element(
        &mut self,
        window: Window<'_>,
        start: usize,
        pieces: &mut Pieces,
    ) -> Result<Step, Unfinished> {
        match window.bytes[start] {
            b',' => {}
            b']' => drop(self.levels.pop()),
            b'{' => return self.members(window, start, pieces),
            b'[' => {
                let end = value_end(window.bytes, start)?;
                let row = clean(&window.bytes[start..end]);
                let labelled = open_row(&row, &self.around().columns);
                self.has_seen_log |= labelled.record.stamp != Stamp::None;
                self.add(start, labelled, pieces);
                return Ok(Step::Past(end));
            }
            _ => return Err(Unfinished::Broken),
        }
        Ok(Step::Past(start + 1))
    }

    /// Reads an object from its start, or from the end of a list in it, up to its next list or its end.
    fn members(
        &mut self,
        window: Window<'_>,
        start: usize,
        pieces: &mut Pieces,
    ) -> Result<Step, Unfinished> {
        let bytes = window.bytes;
        let is_resumed = matches!(self.levels.last(), Some(Level::Object(_)));
        let mut at = start + usize::from(!is_resumed);
        // The lists in a log record or a document are its own.
        let mut may_enter = self.levels.len() < MAX_LEVELS;
        let mut has_message = false;
        let is_outermost = self.levels.len() == usize::from(is_resumed);
        let mut lack = None;
        loop {
            at = skip_blanks(bytes, at);
            match bytes.get(at).ok_or(Unfinished::Cut)? {
                b'}' => break,
                b',' => at += 1,
                b'"' => {
                    let (key, value) = key_and_value(bytes, at)?;
                    has_message |= matches!(key, "msg" | "message");
                    may_enter &= !has_message && !DOCUMENT_KEYS.contains(&key);
                    if may_enter && leads_to_records(key, window, value)? {
                        pieces.0.extend(lack.map(Piece::Partial));
                        self.enter(&bytes[start..at], bytes[value], is_resumed);
                        return Ok(Step::Past(value + 1));
                    }
                    at = value_end(bytes, value)?;
                    if is_outermost {
                        lack = lack.or_else(|| tells_of_lack(key, &bytes[value..at]));
                    }
                }
                _ => return Err(Unfinished::Broken),
            }
        }
        if !is_resumed {
            return Ok(self.whole_object(bytes, start..at + 1, pieces));
        }
        self.levels.pop();
        pieces.0.extend(lack.map(Piece::Partial));
        if has_message {
            pieces.text(start..at + 1);
        }
        Ok(Step::Past(at + 1))
    }

    /// Enters the value that `bracket` opens. `head` is what precedes it in its object.
    fn enter(&mut self, head: &[u8], bracket: u8, is_resumed: bool) {
        let head = clean(head);
        let outer = self.around();
        let columns = syntax::member(&head, "fields").or_else(|| syntax::member(&head, "columns"));
        let name =
            |column| syntax::text(syntax::member(column, "name").unwrap_or(column)).into_owned();
        let around = Around {
            stream: object::labels(&head).within(&outer.stream),
            columns: syntax::elements(columns.unwrap_or_default())
                .map(name)
                .collect(),
        };
        if !is_resumed {
            self.levels.push(Level::Object(around.clone()));
        }
        self.levels.push(match bracket {
            b'[' => Level::List(around),
            _ => Level::Object(around),
        });
    }

    fn whole_object(
        &mut self,
        bytes: &[u8],
        range: std::ops::Range<usize>,
        pieces: &mut Pieces,
    ) -> Step {
        let object = clean(&bytes[range.clone()]);
        // Under a stream's labels, even a bare time and message are a store's.
        let is_exported = self.around().stream != Stream::default();
        let (kind, labelled) = object::open(&object, is_exported);
        let is_plain_line = self.levels.is_empty() && !object.contains('\n');
        match kind {
            Kind::Other if self.levels.is_empty() => return Step::Text(range.end),
            Kind::JournalEntry | Kind::LogRecord if is_plain_line => return Step::Text(range.end),
            Kind::Other => {}
            _ => self.has_seen_log = true,
        }
        self.add(range.start, labelled, pieces);
        Step::Past(range.end)
    }

    fn add(&self, at: usize, mut labelled: Labelled, pieces: &mut Pieces) {
        labelled.stream = labelled.stream.within(&self.around().stream).settled();
        pieces.record(at, labelled);
    }
}

/// What a member of a reply says is missing from it.
fn tells_of_lack(key: &str, value: &[u8]) -> Option<&'static str> {
    let has_text = || value.iter().any(u8::is_ascii_alphanumeric) && value != b"null";
    match key {
        "timed_out" if value == b"true" => Some("the search timed out"),
        "_shards" if syntax::member(&clean(value), "failed").is_some_and(|count| count != "0") => {
            Some("some shards failed")
        }
        "warnings" if has_text() => Some("the store warns that it may be partial"),
        "nextToken" | "NextToken" | "nextPageToken" if has_text() => {
            Some("it is a page that another follows")
        }
        _ => None,
    }
}

fn clean(bytes: &[u8]) -> Cow<'_, str> {
    decode(line::visible(bytes))
}

/// The key whose quote is at `at`, and where its value begins.
fn key_and_value(bytes: &[u8], at: usize) -> Result<(&str, usize), Unfinished> {
    let end = value_end(bytes, at)?;
    let colon = skip_blanks(bytes, end);
    if *bytes.get(colon).ok_or(Unfinished::Cut)? != b':' {
        return Err(Unfinished::Broken);
    }
    let key = str::from_utf8(&bytes[at + 1..end - 1]).unwrap_or_default();
    Ok((key, skip_blanks(bytes, colon + 1)))
}

/// The first bytes of what stands at `at`.
fn peek(window: Window<'_>, at: usize) -> Result<&[u8], Unfinished> {
    let rest = &window.bytes[skip_blanks(window.bytes, at)..];
    rest.get(..PEEKED_BYTES)
        .or(window.at_end.then_some(rest))
        .ok_or(Unfinished::Cut)
}

fn begins_document(value: &[u8]) -> bool {
    let first = skip_blanks(value, 1);
    value.get(first) == Some(&b'"')
        && key_and_value(value, first).is_ok_and(|(key, _)| DOCUMENT_KEYS.contains(&key))
}

/// Whether the value at `at` is a list of records, or an object on the way to one.
fn leads_to_records(key: &str, window: Window<'_>, at: usize) -> Result<bool, Unfinished> {
    Ok(match (window.bytes.get(at), key) {
        (Some(b'['), _) if LISTS.contains(&key) => {
            let first = peek(window, at + 1)?;
            matches!(first, [b'{' | b'[' | b']', ..]) && !begins_document(first)
        }
        (Some(b'{'), "hits" | "rawResponse") => true,
        // Loki answers as Prometheus does, but with streams.
        (Some(b'{'), "data") => memchr::memmem::find(peek(window, at)?, b"\"stream").is_some(),
        _ => false,
    })
}

/// Reads a record that is an array.
fn open_row(row: &str, columns: &[String]) -> Labelled {
    let mut values = syntax::elements(row).peekable();
    if values.peek().is_some_and(|first| first.starts_with('{')) {
        return object::open(&syntax::from_named_values(row), true).1;
    }
    if columns.is_empty() {
        return open_loki_row(row);
    }
    let (mut object, mut lines_down) = (ObjectText::default(), 0);
    for (name, value) in columns.iter().zip(values) {
        object.value(name, value);
        if name == "_raw" || name == "message" {
            lines_down = object::lines_before(row, value);
        }
    }
    Labelled {
        lines_down,
        ..object::open(&object.finish(), true).1
    }
}

/// `[time, line]`, perhaps with labels of its own after them.
fn open_loki_row(row: &str) -> Labelled {
    let mut values = syntax::elements(row);
    let stamp = values
        .next()
        .and_then(|time| line::any_time(&syntax::text(time)));
    // A row of another kind is searched as it stands.
    let text = values.next().filter(|_| stamp.is_some()).unwrap_or(row);
    let record = Record {
        text: syntax::text(text).into_owned(),
        stamp: stamp.unwrap_or_default(),
        ..Record::default()
    };
    object::open_inner(Labelled {
        stream: values.next().map(object::labels).unwrap_or_default(),
        record,
        lines_down: object::lines_before(row, text),
    })
}
