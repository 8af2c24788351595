//! The records of the wanted writers, in the order in which they are printed.

use super::filter::Filter;
use super::hints::Seen;
use super::undated::Undated;
use super::writer::Writer;
use crate::browse::Selected;
use crate::order::{Copies, Ordered, Resolved, Round, Source};
use crate::scan::Block;
use crate::spool::packed::{Part, Record};
use crate::time::{Micros, UNDATED};
use crate::{Error, layout};

/// A record that outlives its round.
pub(super) struct Held {
    bytes: Vec<u8>,
    pub(super) time: Micros,
    /// Its source's.
    pub(super) place: u32,
}

impl Held {
    fn of(event: Resolved<'_>) -> Self {
        Self {
            bytes: event.record.bytes().to_vec(),
            time: event.time,
            place: event.source,
        }
    }

    pub(super) fn record(&self) -> Record<'_> {
        Record::at(&self.bytes)
    }
}

pub(super) struct Timeline<'a> {
    selected: &'a Selected,
    filter: &'a Filter,
    wants_all_text: bool,
    ordered: Ordered<'a>,
    round: Round,
    copies: Copies,
    undated: Undated<'a>,
    has_found_any: bool,
    /// The writers that were turned down before any was found.
    pub(super) seen: Seen,
    /// How many records were left out because they are no log's.
    pub(super) left_out: u64,
}

impl<'a> Timeline<'a> {
    pub(super) fn new(
        mut blocks: Vec<Block>,
        selected: &'a Selected,
        filter: &'a Filter,
        wants_all_text: bool,
    ) -> Result<Self, Error> {
        let Selected { sources, time, .. } = selected;
        blocks.retain(|block| {
            let place = sources.place_of(block.source);
            filter.admits_run(place) && filter.may_admit(&sources.list[place as usize].identity)
        });
        Ok(Self {
            selected,
            filter,
            wants_all_text,
            ordered: Ordered::new(blocks, sources, &selected.spool, time)?.with_copies(),
            round: Round::default(),
            copies: Copies::default(),
            undated: Undated::new(&sources.list, filter, time.window()),
            has_found_any: false,
            seen: Seen::default(),
            left_out: 0,
        })
    }

    /// The next records, which may be none, or `None` at the end.
    pub(super) fn next_records(&mut self) -> Result<Option<Vec<Held>>, Error> {
        self.selected.control.check()?;
        let mut round = std::mem::take(&mut self.round);
        self.ordered.next_round(&mut round)?;
        let mut records = Vec::new();
        if round.is_empty() {
            self.undated.release_all(&mut records);
            return Ok(Some(records).filter(|records| !records.is_empty()));
        }
        for event in round.events() {
            if self.is_wanted(event) {
                self.undated.place(Held::of(event), &mut records);
            }
        }
        self.round = round;
        Ok(Some(records))
    }

    fn is_wanted(&mut self, event: Resolved<'_>) -> bool {
        let (record, time) = (event.record, event.time);
        let source = &self.selected.sources.list[event.source as usize];
        let writer = Writer::of(record, &source.identity);
        if !self.filter.admits(&writer, &source.identity) {
            if !self.has_found_any {
                self.seen.add(&writer);
            }
            return false;
        }
        if is_filler(record.text(Part::Text)) {
            return false;
        }
        if time == UNDATED && !self.wants_all_text && is_other_text(record, &writer, source) {
            self.left_out += 1;
            return false;
        }
        self.has_found_any = true;
        !self
            .copies
            .is_copy_within_pod(record, time, event.source, source)
    }
}

/// A blank line, or what a collector writes between two logs.
fn is_filler(text: &str) -> bool {
    let may_be_marker = text.starts_with(['=', '*']) && !text.contains('\n');
    text.trim().is_empty() || (may_be_marker && layout::marker(text, None).is_some())
}

/// Whether an undated record is of a bundle's settings, listings and command output, which outnumber its logs.
fn is_other_text(record: Record<'_>, writer: &Writer<'_>, source: &Source) -> bool {
    let is_in_bundle = (source.identity.bundle).is_some_and(|end| end < source.path.len());
    let file = source.path.rsplit('/').next().unwrap_or_default();
    let is_other_file = is_in_bundle && source.began.is_none() && !file.contains(".log");
    let is_other_section = source.part > 0 && source.identity.layout.is_some();
    let is_unsigned = writer.container.is_none() && writer.unit_names().next().is_none();
    (is_other_file || is_other_section) && is_unsigned && record.level() == 0
}
