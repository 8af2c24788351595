//! Reads back what `whydown events` wrote: JSON Lines, in which every line has the format's version.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Context, Output, Scanned, Voice, Voices};
use crate::event::VERSION;
use crate::layout::{Collected, Identity};
use crate::parse::{self, Format, KUBERNETES_EVENT, Kind, Span, Stamp};
use crate::report::{Problem, ProblemKind, Time};
use crate::{Event, EventKind, Level};

/// A title or a fence may stand above the first line.
const LEADING_LINES: usize = 4;

#[derive(Deserialize)]
struct Head {
    whydown: u32,
    r#type: String,
}

/// The lines that are not events.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Note {
    Source(Box<SourceNote>),
    Problem(Problem),
    Assumption {
        message: String,
    },
    /// The last line, by which a file that was cut at a newline is known.
    End,
}

/// A `source` line. The fields' names are keys of the stored format, and so are frozen.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SourceNote {
    pub(crate) path: String,
    pub(crate) part: u64,
    pub(crate) format: String,
    pub(crate) lines: u64,
    pub(crate) bytes: u64,
    pub(crate) first: Option<Time>,
    pub(crate) last: Option<Time>,
    /// The latest time in its objects, which are undated as events.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) objects_until: Option<Time>,
    pub(crate) layout: Option<String>,
    pub(crate) node: Option<String>,
    pub(crate) hostname: Option<String>,
    pub(crate) namespace: Option<String>,
    pub(crate) pod: Option<String>,
    pub(crate) container: Option<String>,
    pub(crate) unit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) workload: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) collected: Option<Time>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) zone_guessed: bool,
}

impl SourceNote {
    fn describe(self, source: &mut Scanned) {
        source.format = Format::named(&self.format).unwrap_or(Format::Events);
        (source.lines, source.bytes) = (self.lines, self.bytes);
        source.was_zone_guessed = self.zone_guessed;
        source.stated = Identity {
            layout: self.layout,
            node: self.node,
            hostname: self.hostname,
            namespace: self.namespace,
            pod: self.pod,
            container: self.container,
            unit: self.unit,
            workload: self.workload,
            command: self.command,
            collected: self.collected.map(|time| Collected::At(time.micros())),
            ..Identity::default()
        };
        for time in [self.first, self.last].into_iter().flatten() {
            source.times.add(Stamp::Exact(time.micros()));
        }
        if let Some(time) = self.objects_until {
            source.voices.objects.add(Stamp::Exact(time.micros()));
        }
    }
}

/// The sources that the events come from.
#[derive(Default)]
pub(crate) struct EventFile {
    sources: BTreeMap<(String, u64), Scanned>,
    has_bad_line: bool,
    /// Source lines have promised whole files, and no `end` line has followed.
    pub(super) lacks_its_end: bool,
}

impl EventFile {
    pub(crate) fn begins(window: &[u8]) -> bool {
        let is_event = |line: &[u8]| {
            line.starts_with(b"{")
                && line.ends_with(b"}")
                && serde_json::from_slice::<Head>(line).is_ok()
        };
        let ends = memchr::memchr_iter(b'\n', window).take(LEADING_LINES);
        let top = &window[..ends.last().unwrap_or(window.len())];
        // Tools such as `jq -S` move the version to the end of the line.
        window.trim_ascii_start().starts_with(b"{\"whydown\":")
            || (memchr::memmem::find(top, b"\"whydown\":").is_some()
                && top
                    .split(|byte| *byte == b'\n')
                    .map(<[u8]>::trim_ascii)
                    .any(is_event))
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &Scanned> {
        self.sources.values()
    }

    /// Reads whole lines, counting them in `number`.
    pub(super) fn read(
        &mut self,
        text: &[u8],
        number: &mut u64,
        path: &str,
        cx: &mut Context<'_>,
    ) -> usize {
        for line in text.split_inclusive(|byte| *byte == b'\n') {
            if !line.trim_ascii().is_empty()
                && let Err(cause) = self.read_line(line, cx)
                && !std::mem::replace(&mut self.has_bad_line, true)
            {
                let message = format!("line {number}, and any like it, is not an event: {cause}");
                cx.output
                    .problem(Problem::new(ProblemKind::Damaged, path, message));
            }
            *number += u64::from(line.ends_with(b"\n"));
        }
        text.len()
    }

    fn read_line(&mut self, line: &[u8], cx: &mut Context<'_>) -> Result<(), String> {
        let cause = |error: serde_json::Error| error.to_string();
        let head: Head = serde_json::from_slice(line).map_err(cause)?;
        if head.whydown > VERSION {
            return Err(format!(
                "it has format {}, which needs a newer whydown",
                head.whydown
            ));
        }
        if !matches!(
            head.r#type.as_str(),
            "source" | "problem" | "assumption" | "end"
        ) {
            let event: Event = serde_json::from_slice(line).map_err(cause)?;
            if event.kind == EventKind::Sample && event.value.is_none() {
                return Err("a sample needs a `value`".into());
            }
            self.push(&event, cx);
            return Ok(());
        }
        match serde_json::from_slice(line).map_err(cause)? {
            Note::Problem(problem) => cx.output.problem(problem),
            Note::Assumption { message } => cx.output.harvest.assumptions.push(message),
            Note::End => self.lacks_its_end = false,
            Note::Source(note) => {
                self.lacks_its_end = true;
                let source = self.source(&note.path, note.part, cx.output);
                note.describe(source);
            }
        }
        Ok(())
    }

    fn source(&mut self, path: &str, part: u64, output: &mut Output) -> &mut Scanned {
        let open = || Scanned {
            part,
            format: Format::Events,
            ..output.open_source(path.into())
        };
        self.sources.entry((path.into(), part)).or_insert_with(open)
    }

    /// Selects one event, as if it had been read from its source.
    pub(crate) fn push(&mut self, given: &Event, cx: &mut Context<'_>) {
        let (event, matched) = (&mut cx.scratch.event, &mut cx.scratch.matched);
        normalize(given, event);
        let source = self.source(&given.source, given.part, cx.output);
        if given.part == 0 {
            source.lines = source.lines.max(event.line);
        }
        if source.format == Format::Events {
            // No source line says how far its lines reach.
            source.times.add(event.stamp);
        }
        hear(event, &mut source.voices, &mut cx.scratch.other);
        if cx.selection.matches(event, matched) {
            cx.output.emit(source, event, &matched.patterns);
        }
    }
}

/// Notes the event's writer. If it names no program, its line is read again to tell the format.
fn hear(event: &parse::Event, voices: &mut Voices, reread: &mut parse::Event) {
    if event.kind != Kind::Log {
        return;
    }
    voices.may_be_several = true;
    match event.get(event.program) {
        KUBERNETES_EVENT => voices.objects.add(event.stamp),
        "" => {
            let parsed = parse::line::record(event.get(event.raw).as_bytes(), reread);
            if let Some(voice) = Voice::of(reread, &parsed) {
                voices.add(voice, event.stamp);
            }
        }
        program => voices.add(
            Voice::of_program(event.get(event.host), program),
            event.stamp,
        ),
    }
}

fn normalize(given: &Event, event: &mut parse::Event) {
    event.reset(match given.kind {
        EventKind::Log => Kind::Log,
        EventKind::Sample => Kind::Sample,
        EventKind::Resource => Kind::Resource,
    });
    event.line = given.line.max(1);
    event.value = given.value.unwrap_or(if given.kind == EventKind::Sample {
        f64::NAN
    } else {
        0.0
    });
    event.stamp = given
        .time
        .or(given.stand_in_time)
        .map_or(Stamp::None, |time| Stamp::Exact(time.micros()));
    event.level = match given.level {
        None => parse::Level::Unknown,
        Some(Level::Debug) => parse::Level::Debug,
        Some(Level::Info) => parse::Level::Info,
        Some(Level::Warning) => parse::Level::Warning,
        Some(Level::Error) => parse::Level::Error,
        Some(Level::Fatal) => parse::Level::Fatal,
    };
    event.buffer.push_str(if given.raw.is_empty() {
        &given.message
    } else {
        &given.raw
    });
    event.raw = Span::new(0, event.buffer.len());
    event.text = if given.text.is_empty() {
        event.raw
    } else {
        event.push(&given.text)
    };
    event.message = if given.raw.is_empty() {
        event.raw
    } else {
        event.push(&given.message)
    };
    event.host = event.push(&given.host);
    event.program = event.push(&given.program);
    given
        .fields
        .iter()
        .for_each(|(name, value)| event.push_field(name, value));
    if event.kind == Kind::Resource && event.field("kind").is_none() {
        let body: serde_json::Value = serde_json::from_str(&given.message).unwrap_or_default();
        for (name, pointer) in [
            ("kind", "/kind"),
            ("namespace", "/metadata/namespace"),
            ("name", "/metadata/name"),
        ] {
            event.push_field(
                name,
                body.pointer(pointer)
                    .and_then(serde_json::Value::as_str)
                    .unwrap_or_default(),
            );
        }
    }
}
