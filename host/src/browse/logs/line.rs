//! A log record as it is handed out.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::filter::Filter;
use super::timeline::Held;
use super::writer::{Writer, without_service};
use crate::Level;
use crate::browse::words::{paint, printable_text};
use crate::mask::{self, Masker, sanitize};
use crate::names::short_host;
use crate::order::Source;
use crate::parse::KUBERNETES_EVENT;
use crate::report::Time;
use crate::spool::packed::{Part, Record};
use crate::time::{UNDATED, shown};

/// One log record.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LogLine {
    /// Its own time, or that of the line above it.
    pub time: Option<Time>,
    /// Instead of `time` when the evidence holds no year: the same day and time in a stand-in year.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stand_in_time: Option<Time>,
    /// The level that it states.
    pub level: Option<Level>,
    /// The node that it was written on.
    pub node: Option<String>,
    /// Its pod's namespace, or an Event's.
    pub namespace: Option<String>,
    /// The pod that wrote it.
    pub pod: Option<String>,
    /// The container that wrote it.
    pub container: Option<String>,
    /// Whether that container was started again afterwards.
    pub previous: bool,
    /// The unit that it belongs to.
    pub unit: Option<String>,
    /// The program that wrote it, if that is no container.
    pub program: Option<String>,
    /// Its file, as [`ShowQuery`](crate::browse::ShowQuery) takes it.
    pub source: String,
    /// The line at which it begins, from 1.
    pub line: u64,
    /// What was written, without the headers of the journal or the runtime. It may have several lines.
    pub text: String,
}

/// How a [`LogLine`] is printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LogFormat {
    /// The time, the writer and the text.
    #[default]
    Short,
    /// The same after `SOURCE:LINE`.
    Wide,
    /// The text alone.
    Cat,
    /// One JSON object.
    Json,
}

impl LogLine {
    /// The record without a final newline. `color` adds a terminal's colour codes.
    #[must_use]
    pub fn render(&self, format: LogFormat, color: bool) -> String {
        let place = match format {
            LogFormat::Cat => return self.text.clone(),
            // Nothing in it is a map, so this cannot fail.
            LogFormat::Json => return serde_json::to_string(self).unwrap_or_default(),
            LogFormat::Short => String::new(),
            LogFormat::Wide => format!("{}:{} ", self.source, self.line),
        };
        let style = match self.level {
            Some(Level::Error | Level::Fatal) => AnsiColor::Red.on_default(),
            Some(Level::Warning) => AnsiColor::Yellow.on_default(),
            _ => Style::new(),
        };
        // A pager ends a colour with its line.
        let lines: Vec<String> = (self.text.split('\n'))
            .map(|line| paint(line, style, color))
            .collect();
        format!(
            "{} {}: {}",
            paint(&(place + &self.clock()), Style::new().dimmed(), color),
            paint(&self.writer(), AnsiColor::Cyan.on_default(), color),
            lines.join("\n    ")
        )
    }

    fn clock(&self) -> String {
        match (self.time, self.stand_in_time) {
            (Some(time), _) => format!("{:.3}", time.0),
            (None, Some(time)) => format!("????{}", &format!("{:.3}", time.0)["1904".len()..]),
            (None, None) => format!("{:<24}", "-"),
        }
    }

    /// `node namespace/pod/container`, `node program`, or the file's name if nothing else is known.
    fn writer(&self) -> String {
        let path = [&self.namespace, &self.pod, &self.container];
        let path: Vec<&str> = path.into_iter().filter_map(Option::as_deref).collect();
        let name = if self.pod.is_some() || self.container.is_some() {
            path.join("/") + if self.previous { " (previous)" } else { "" }
        } else {
            let unit = self.unit.as_deref().map(without_service);
            let file = self.source.rsplit('/').next();
            (self
                .program
                .as_deref()
                .or(unit)
                .or(file)
                .unwrap_or_default())
            .to_owned()
        };
        match &self.node {
            Some(node) => format!("{} {name}", short_host(node)),
            None => name,
        }
    }
}

/// Says where records come from. Most of that is the same for a whole source, and is masked once.
pub(super) struct Namer<'a> {
    sources: &'a [Source],
    previous: &'a [bool],
    templates: Vec<OnceLock<Box<LogLine>>>,
}

impl<'a> Namer<'a> {
    pub(super) fn new(sources: &'a [Source], filter: &'a Filter) -> Self {
        Self {
            sources,
            previous: &filter.previous,
            templates: vec![OnceLock::new(); sources.len()],
        }
    }

    pub(super) fn line(&self, held: &Held, text: String) -> LogLine {
        let (record, place) = (held.record(), held.place as usize);
        let source = &self.sources[place];
        let writer = Writer::of(record, &source.identity);
        let first = self.templates[place].get_or_init(|| {
            Box::new(LogLine {
                source: sanitize(&source.path),
                previous: self.previous[place],
                ..LogLine::default().written_by(&writer)
            })
        });
        let is_yearless = held.time != UNDATED && shown(held.time).is_none();
        LogLine {
            time: shown(held.time),
            stand_in_time: Time::from_micros(held.time).filter(|_| is_yearless),
            level: Level::numbered(record.level()),
            line: record.line(),
            text,
            ..LogLine::clone(first).written_by(&writer)
        }
    }
}

impl LogLine {
    /// Names that it has already are not masked again.
    fn written_by(mut self, writer: &Writer<'_>) -> Self {
        for (known, name) in [
            (&mut self.node, writer.node),
            (&mut self.namespace, writer.namespace),
            (&mut self.pod, writer.pod),
            (&mut self.container, writer.container),
            (&mut self.unit, writer.unit),
            (&mut self.program, writer.program),
        ] {
            if known.as_deref() != name {
                *known = name.map(sanitize);
            }
        }
        self
    }
}

/// What the record's writer wrote, masked and safe to print.
pub(super) fn masked_text(record: Record<'_>) -> String {
    if record.text(Part::Program) == KUBERNETES_EVENT {
        return printable_text(&mask::text(&event_text(record)));
    }
    let raw = record.text(Part::Raw);
    let span = with_indentation(record.span(Part::Text).range(), raw);
    let text = raw.get(span.clone()).unwrap_or(record.text(Part::Text));
    // A header may be what gives the secret away.
    let masked = match (
        mask::text(raw),
        raw.get(..span.start).zip(raw.get(span.end..)),
    ) {
        (Cow::Borrowed(_), Some(_)) => Cow::Borrowed(text),
        (Cow::Borrowed(_), None) => mask::text(text),
        (Cow::Owned(masked), Some((header, end))) => {
            let within = masked
                .strip_prefix(header)
                .and_then(|it| it.strip_suffix(end));
            Cow::Owned(within.unwrap_or(&masked).to_owned())
        }
        (Cow::Owned(_), None) => {
            let mut masker = Masker::default();
            masker.learn(raw);
            masker.text(text)
        }
    };
    printable_text(masked.trim_end())
}

/// The readers take the blanks after a header for part of it, though all but one are the writer's.
fn with_indentation(text: Range<usize>, raw: &str) -> Range<usize> {
    let Some(header) = raw.get(..text.start).filter(|_| text.end <= raw.len()) else {
        return text;
    };
    match header.trim_end_matches([' ', '\t']).len() {
        0 => 0..text.end,
        length => text.start.min(length + 1)..text.end,
    }
}

/// `Warning BackOff pod/web-0: message (x12)`.
fn event_text(record: Record<'_>) -> String {
    let field = |name| record.field(name).unwrap_or_default();
    let repeats = match field("count") {
        "" | "1" => String::new(),
        count => format!(" (x{count})"),
    };
    format!(
        "{} {} {}/{}: {}{repeats}",
        field("type"),
        field("reason"),
        field("kind").to_lowercase(),
        field("name"),
        record.text(Part::Message).trim_end()
    )
}
