//! An event packed into bytes, as it is spooled, sorted and kept for quoting.

use crate::parse::{Event, Kind, Span, Stamp, field};

const LENGTH: usize = 0;
const SOURCE: usize = 4;
const LINE: usize = 8;
const SEQUENCE: usize = 16;
const TIME: usize = 24;
const VALUE: usize = 32;
const CLOCK: usize = 40;
const KIND: usize = 41;
const LEVEL: usize = 42;
const SPANS: usize = 44;
const FIELD_COUNT: usize = 84;
const HIT_COUNT: usize = 88;
/// The fields' spans, the hits and the event's buffer follow.
const HEADER: usize = 92;

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Raw,
    Text,
    Message,
    Host,
    Program,
}

/// Appends `event` to `out`. `sequence` orders the events of one source.
pub(crate) fn pack(event: &Event, source: u32, sequence: u64, hits: &[u32], out: &mut Vec<u8>) {
    let length = HEADER + event.fields.len() * 16 + hits.len() * 4 + event.buffer.len();
    let (clock, time) = match event.stamp {
        Stamp::None => (0, 0),
        Stamp::NoYear(time) => (1, time),
        Stamp::NoZone(time) => (2, time),
        Stamp::Exact(time) => (3, time),
    };
    let span_bytes = |span: Span| (u64::from(span.end) << 32 | u64::from(span.start)).to_le_bytes();
    let mut header = [0; HEADER];
    let mut put = |at: usize, bytes: &[u8]| header[at..at + bytes.len()].copy_from_slice(bytes);
    put(LENGTH, &(length as u32).to_le_bytes());
    put(SOURCE, &source.to_le_bytes());
    put(LINE, &event.line.to_le_bytes());
    put(SEQUENCE, &sequence.to_le_bytes());
    put(TIME, &time.to_le_bytes());
    put(VALUE, &event.value.to_le_bytes());
    put(CLOCK, &[clock, event.kind as u8, event.level as u8]);
    for (index, span) in [
        event.raw,
        event.text,
        event.message,
        event.host,
        event.program,
    ]
    .into_iter()
    .enumerate()
    {
        put(SPANS + index * 8, &span_bytes(span));
    }
    put(FIELD_COUNT, &(event.fields.len() as u32).to_le_bytes());
    put(HIT_COUNT, &(hits.len() as u32).to_le_bytes());
    out.reserve(length);
    out.extend_from_slice(&header);
    for (name, value) in &event.fields {
        out.extend_from_slice(&span_bytes(*name));
        out.extend_from_slice(&span_bytes(*value));
    }
    hits.iter()
        .for_each(|hit| out.extend_from_slice(&hit.to_le_bytes()));
    out.extend_from_slice(event.buffer.as_bytes());
}

/// A packed event.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a>(&'a [u8]);

fn words(bytes: &[u8]) -> impl ExactSizeIterator<Item = u32> + Clone {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|word| u32::from_le_bytes(*word))
}

impl<'a> Record<'a> {
    /// The record at the start of `bytes`, which [`pack`] wrote.
    pub(crate) fn at(bytes: &'a [u8]) -> Self {
        Self(&bytes[..Self(bytes).word(LENGTH) as usize])
    }

    fn array<const N: usize>(self, at: usize) -> [u8; N] {
        self.0[at..].first_chunk().copied().unwrap_or([0; N])
    }

    fn word(self, at: usize) -> u32 {
        u32::from_le_bytes(self.array(at))
    }

    pub(crate) fn bytes(self) -> &'a [u8] {
        self.0
    }

    pub(crate) fn source(self) -> u32 {
        self.word(SOURCE)
    }

    pub(crate) fn line(self) -> u64 {
        u64::from_le_bytes(self.array(LINE))
    }

    pub(crate) fn sequence(self) -> u64 {
        u64::from_le_bytes(self.array(SEQUENCE))
    }

    pub(crate) fn value(self) -> f64 {
        f64::from_le_bytes(self.array(VALUE))
    }

    pub(crate) fn stamp(self) -> Stamp {
        let time = i64::from_le_bytes(self.array(TIME));
        match self.0[CLOCK] {
            1 => Stamp::NoYear(time),
            2 => Stamp::NoZone(time),
            3 => Stamp::Exact(time),
            _ => Stamp::None,
        }
    }

    pub(crate) fn kind(self) -> Kind {
        match self.0[KIND] {
            1 => Kind::Sample,
            2 => Kind::Resource,
            _ => Kind::Log,
        }
    }

    pub(crate) fn level(self) -> u8 {
        self.0[LEVEL]
    }

    pub(crate) fn span(self, part: Part) -> Span {
        let at = SPANS + part as usize * 8;
        Span {
            start: self.word(at),
            end: self.word(at + 4),
        }
    }

    fn hits_start(self) -> usize {
        HEADER + self.word(FIELD_COUNT) as usize * 16
    }

    fn buffer_start(self) -> usize {
        self.hits_start() + self.word(HIT_COUNT) as usize * 4
    }

    /// Four offsets into the buffer for each field, as the plugin ABI has them.
    pub(crate) fn field_offsets(self) -> impl ExactSizeIterator<Item = u32> + Clone {
        words(&self.0[HEADER..self.hits_start()])
    }

    /// The numbers of the patterns that it matched.
    pub(crate) fn hits(self) -> impl ExactSizeIterator<Item = u32> + Clone {
        words(&self.0[self.hits_start()..self.buffer_start()])
    }

    pub(crate) fn buffer(self) -> &'a [u8] {
        &self.0[self.buffer_start()..]
    }

    pub(crate) fn part(self, part: Part) -> &'a [u8] {
        &self.buffer()[self.span(part).range()]
    }

    pub(crate) fn text(self, part: Part) -> &'a str {
        self.slice(self.span(part))
    }

    pub(crate) fn slice(self, span: Span) -> &'a str {
        std::str::from_utf8(&self.buffer()[span.range()]).unwrap_or_default()
    }

    pub(crate) fn field_spans(self) -> impl Iterator<Item = (Span, Span)> {
        let span = move |at: usize| Span {
            start: self.word(at),
            end: self.word(at + 4),
        };
        (HEADER..self.hits_start())
            .step_by(16)
            .map(move |at| (span(at), span(at + 8)))
    }

    pub(crate) fn fields(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.field_spans()
            .map(move |(name, value)| (self.slice(name), self.slice(value)))
    }

    pub(crate) fn is_partial(self) -> bool {
        self.kind() == Kind::Resource && self.field(field::PARTIAL).is_some()
    }

    /// The resource that was packed.
    pub(crate) fn unpack_resource(self) -> Event {
        Event {
            kind: self.kind(),
            stamp: self.stamp(),
            line: self.line(),
            buffer: String::from_utf8_lossy(self.buffer()).into(),
            raw: self.span(Part::Raw),
            text: self.span(Part::Text),
            message: self.span(Part::Message),
            host: self.span(Part::Host),
            program: self.span(Part::Program),
            fields: self.field_spans().collect(),
            ..Event::default()
        }
    }

    pub(crate) fn field(self, name: &str) -> Option<&'a str> {
        self.fields()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| value)
    }
}
