//! Packs one plugin's events as the ABI wants them.

use std::sync::Arc;

use crate::fingerprint::{self, Fingerprints};
use crate::order::{Resolved, Source};
use crate::parse::{Kind, Span};
use crate::plugin::abi;
use crate::plugin::batch::{Batch, Event};
use crate::plugin::routes::{Reason, Routes};
use crate::spool::packed::Part;
use crate::time::Micros;

/// One plugin's next batch. Its buffers are reused.
pub(crate) struct Packer {
    pub(super) batch: Batch,
    /// How many of its events are partial objects, or lines that were sent for their place. Any text yields those.
    pub(crate) incidental: usize,
    /// The fingerprints of what a good run also prints.
    baseline: Arc<Fingerprints>,
    /// By a source's place, what the plugin was told of it.
    told: Vec<Option<Told>>,
    /// How many sources it has been told of. A place may be used again, but an id never is.
    ids: u32,
    /// The ids of forgotten sources, which it has not been told to let go yet.
    ended: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
struct Told {
    id: u32,
    last: Option<Micros>,
    has_node: bool,
}

impl Packer {
    pub(crate) fn new(baseline: Arc<Fingerprints>) -> Self {
        Self {
            batch: Batch::default(),
            incidental: 0,
            baseline,
            told: Vec::new(),
            ids: 0,
            ended: Vec::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        let Batch {
            sources,
            text,
            events,
            fields,
            hits,
        } = &mut self.batch;
        sources.clear();
        text.clear();
        events.clear();
        fields.clear();
        hits.clear();
        self.incidental = 0;
    }

    /// Tells the plugin of the sources that have grown since it last heard of them, as followed ones do.
    pub(crate) fn refresh_sources(&mut self, sources: &[Source]) {
        for (place, source) in (0..).zip(sources) {
            if self.told.get(place as usize).is_some_and(Option::is_some) {
                self.introduce(place, source);
            }
        }
    }

    /// No more events come from the source at this place. If any come from this place, they are another's.
    pub(crate) fn forget(&mut self, place: u32) {
        let told = self.told.get_mut(place as usize).and_then(Option::take);
        self.ended.extend(told.map(|told| told.id));
    }

    /// Returns the id by which the plugin knows the source.
    fn introduce(&mut self, place: u32, source: &Source) -> u32 {
        let place = place as usize;
        self.told.resize(self.told.len().max(place + 1), None);
        let id = self.told[place].map_or(self.ids, |told| told.id);
        let told = Told {
            id,
            last: source.last,
            has_node: source.identity.node.is_some(),
        };
        match self.told[place].replace(told) {
            Some(before) if before == told => return id,
            Some(_) => {}
            None => self.ids += 1,
        }
        let identity = &source.identity;
        let known = |name: &Option<String>| name.clone().unwrap_or_default();
        let attributes = [
            ("layout", &identity.layout),
            ("hostname", &identity.hostname),
            ("workload", &identity.workload),
            ("command", &identity.command),
        ];
        self.batch.sources.push(abi::Source {
            id,
            path: source.path.clone(),
            node: known(&identity.node),
            namespace: known(&identity.namespace),
            pod: known(&identity.pod),
            container: known(&identity.container),
            unit: known(&identity.unit),
            first: source.first,
            last: source.last,
            attributes: attributes
                .into_iter()
                .filter_map(|(key, value)| Some((key.into(), value.clone()?)))
                .chain([("bundle".into(), source.bundle().into())])
                .chain(source.is_excerpt.then(|| ("excerpt".into(), "true".into())))
                .chain(
                    source
                        .collected
                        .map(|time| ("collected".into(), time.to_string())),
                )
                .chain(
                    self.ended
                        .pop()
                        .map(|id| ("releases".into(), id.to_string())),
                )
                .collect(),
        });
        id
    }

    /// Adds the event if the plugin wants it.
    pub(crate) fn offer(&mut self, event: Resolved<'_>, source: &Source, routes: &Routes) -> bool {
        let record = event.record;
        let first_hit = self.batch.hits.len() as u32;
        let Some(reason) = routes.admit(record, source, &mut self.batch.hits) else {
            return false;
        };
        let source_id = self.introduce(event.source, source);
        self.incidental += usize::from(record.is_partial() || reason == Reason::Place);
        let batch = &mut self.batch;
        // A resource's own lines are only for quoting, and they come first in its buffer.
        let raw_end = record.span(Part::Raw).end;
        let skipped =
            if record.kind() == Kind::Resource && record.span(Part::Message).start >= raw_end {
                raw_end
            } else {
                0
            };
        let base = batch.text.len() as u32;
        let place = |offset: u32| base + offset.saturating_sub(skipped);
        let span = |part| {
            let Span { start, end } = record.span(part);
            abi::Span {
                start: place(start),
                end: place(end),
            }
        };
        let first_field = batch.fields.len() as u32;
        batch
            .text
            .extend_from_slice(&record.buffer()[skipped as usize..]);
        batch.fields.extend(record.field_offsets().map(place));
        if !self.baseline.is_empty()
            && record.kind() == Kind::Log
            && self
                .baseline
                .contains(&fingerprint::of(record.text(Part::Text)))
        {
            add_field(batch, "baseline", "true");
        }
        batch.events.push(Event(abi::Event {
            id: event.id,
            time: event.time,
            value: record.value(),
            line: record.line(),
            source: source_id,
            raw: span(Part::Raw),
            text: span(Part::Text),
            message: span(Part::Message),
            host: span(Part::Host),
            program: span(Part::Program),
            fields: abi::Span {
                start: first_field,
                end: batch.fields.len() as u32,
            },
            hits: abi::Span {
                start: first_hit,
                end: batch.hits.len() as u32,
            },
            kind: record.kind() as u8,
            level: record.level(),
        }));
        true
    }
}

fn add_field(batch: &mut Batch, name: &str, value: &str) {
    for text in [name, value] {
        let start = batch.text.len() as u32;
        batch.text.extend_from_slice(text.as_bytes());
        batch.fields.extend([start, batch.text.len() as u32]);
    }
}
