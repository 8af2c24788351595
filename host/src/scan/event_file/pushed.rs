//! Makes an event in its public form look as if a reader had just filled it.

use crate::parse::{self, KUBERNETES_EVENT, Kind, Span, Stamp};
use crate::scan::{Voice, Voices};
use crate::{Event, EventKind, Level};

/// Notes the event's writer. If it names no program, its line is read again to tell the format.
pub(super) fn hear(event: &parse::Event, voices: &mut Voices, reread: &mut parse::Event) {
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

pub(super) fn normalize(given: &Event, event: &mut parse::Event) {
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
