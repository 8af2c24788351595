//! Writes every normalized event as JSON Lines.

use std::io::Write;

use super::Analysis;
use super::assemble::tidy_problems;
use crate::event::json_line;
use crate::mask::{self, KeyLines, Masker, sanitize};
use crate::order::{Ordered, Resolved, Round, Source};
use crate::parse::Kind;
use crate::report::{Problem, Time};
use crate::scan::Selection;
use crate::scan::event_file::{Note, SourceNote};
use crate::spool::packed::Part;
use crate::time::{UNDATED, shown};
use crate::{Error, Event, EventKind, Level};

impl Analysis {
    /// Instead of analyzing the input, writes all its events as JSON Lines, in order and with secrets masked.
    /// Analyzing that file gives the same findings. Returns what kept parts of the input from being read.
    ///
    /// # Errors
    /// As for [`run`](Self::run), and [`Error::Write`] if `out` fails.
    pub fn write_events(mut self, out: &mut dyn Write) -> Result<Vec<Problem>, Error> {
        let (spool, harvest, sources) = self.scan(&Selection::everything()?)?;
        let mut write = |line: String| {
            out.write_all(line.as_bytes())
                .and_then(|()| out.write_all(b"\n"))
                .map_err(Error::Write)
        };
        let problems = harvest.missing_pages().chain(harvest.problems.clone());
        let problems = tidy_problems(problems.collect());
        let assumptions = sources
            .assumptions
            .iter()
            .chain(harvest.assumed())
            .map(|message| Note::Assumption {
                message: sanitize(message),
            });
        let notes = sources
            .list
            .iter()
            .map(source_note)
            .chain(assumptions)
            .chain(problems.iter().cloned().map(Note::Problem));
        for note in notes {
            write(json_line(&note))?;
        }
        let paths: Vec<String> = sources
            .list
            .iter()
            .map(|source| sanitize(&source.path))
            .collect();
        let mut ordered = Ordered::new(harvest.blocks, &sources, &spool, &self.analyzer.0.time)?;
        let mut round = Round::default();
        let mut key_lines = vec![KeyLines::default(); paths.len()];
        loop {
            self.control.check()?;
            ordered.next_round(&mut round)?;
            if round.is_empty() {
                return write(json_line(&Note::End)).map(|()| problems);
            }
            for resolved in round.events() {
                let place = resolved.source as usize;
                let mut event = Event {
                    source: paths[place].clone(),
                    part: sources.list[place].part,
                    ..masked(resolved)
                };
                if key_lines[place].is_secret(resolved.record.text(Part::Message)) {
                    (event.message, event.text, event.raw) =
                        (mask::REDACTED.into(), String::new(), String::new());
                    event.fields.clear();
                }
                write(event.to_json())?;
            }
        }
    }
}

fn source_note(source: &Source) -> Note {
    let identity = &source.identity;
    let name = |name: &Option<String>| name.as_deref().map(sanitize);
    Note::Source(Box::new(SourceNote {
        path: sanitize(&source.path),
        part: source.part,
        format: source.format.as_str().into(),
        lines: source.lines,
        bytes: source.bytes,
        first: source.first.and_then(Time::from_micros),
        last: source.last.and_then(Time::from_micros),
        objects_until: source.last_heard.objects.and_then(Time::from_micros),
        layout: name(&identity.layout),
        node: name(&identity.node),
        hostname: name(&identity.hostname),
        namespace: name(&identity.namespace),
        pod: name(&identity.pod),
        container: name(&identity.container),
        unit: name(&identity.unit),
        workload: name(&identity.workload),
        command: name(&identity.command),
        collected: source.collected.and_then(shown),
        zone_guessed: source.is_zone_guessed,
    }))
}

fn masked(Resolved { record, time, .. }: Resolved<'_>) -> Event {
    let (raw, text, message) = (
        record.text(Part::Raw),
        record.text(Part::Text),
        record.text(Part::Message),
    );
    let masked_raw = mask::text(raw);
    // A field's value stands alone, without the name that marks it as a secret.
    let mut masker = Masker::default();
    if masked_raw != raw && record.kind() != Kind::Resource {
        masker.learn(raw);
    }
    // What stands verbatim in a line without secrets has none.
    let is_plain = masked_raw == raw && record.buffer().len() == raw.len();
    let hide = |part: &str| {
        if is_plain {
            part.to_owned()
        } else {
            masker.text(part).into_owned()
        }
    };
    Event {
        kind: match record.kind() {
            Kind::Log => EventKind::Log,
            Kind::Sample => EventKind::Sample,
            Kind::Resource => EventKind::Resource,
        },
        time: shown(time),
        stand_in_time: (time != UNDATED && shown(time).is_none())
            .then(|| Time::from_micros(time))
            .flatten(),
        line: record.line(),
        level: Level::numbered(record.level()),
        host: hide(record.text(Part::Host)),
        program: hide(record.text(Part::Program)),
        message: if record.kind() == Kind::Resource {
            mask::json(message).into_owned()
        } else {
            hide(message)
        },
        value: (record.kind() == Kind::Sample).then(|| record.value()),
        fields: record
            .fields()
            .map(|(name, value)| (hide(name), mask::field(name, &hide(value)).into_owned()))
            .collect(),
        text: if text == raw || record.kind() == Kind::Resource {
            String::new()
        } else {
            hide(text)
        },
        raw: if raw == message && text == raw && record.kind() != Kind::Resource {
            String::new()
        } else {
            masked_raw.into_owned()
        },
        ..Event::default()
    }
}
