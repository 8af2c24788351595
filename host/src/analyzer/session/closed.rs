//! Forgets sources that were closed long ago, so that neither memory nor the time for a report grows with them.

use super::Session;
use crate::order::Sources;
use crate::report::Report;
use crate::scan::Scanned;
use crate::time::Micros;

/// So many closed sources stay listed, besides those that a plugin may cite.
const LISTED: usize = 1000;

/// What is left of the forgotten sources.
#[derive(Default)]
pub(super) struct Forgotten {
    files: u64,
    lines: u64,
    pub(super) events: u64,
    pub(super) first: Option<Micros>,
}

impl Forgotten {
    pub(super) fn mention_in(&self, report: &mut Report) {
        let Self { files, lines, .. } = self;
        if *files > 0 {
            report.assumptions.push(format!(
                "{files} earlier files of {lines} lines were analyzed too, and are no longer listed."
            ));
        }
    }
}

/// Keeps the later sources in their places until a new one takes this id. As a part of no file, it is in no report.
pub(super) fn placeholder(id: u32) -> Scanned {
    Scanned {
        id,
        part: 1,
        ..Scanned::default()
    }
}

impl Session {
    /// All events of `sources` must have been delivered.
    pub(super) fn forget_closed(&mut self, sources: &Sources) {
        let Some(excess @ 1..) = self.harvest.sources.len().checked_sub(LISTED) else {
            return;
        };
        let cited = self.run.cited_sources();
        let is_free = |source: &mut Scanned| {
            !self.whole.contains(&source.id) && !cited.contains(&sources.place_of(source.id))
        };
        let mut places = Vec::new();
        for scanned in self.harvest.sources.extract_if(..excess, is_free) {
            let place = sources.place_of(scanned.id);
            let (source, forgotten) = (&sources.list[place as usize], &mut self.forgotten);
            forgotten.files += u64::from(source.part == 0);
            forgotten.lines += source.lines;
            forgotten.events += source.events;
            forgotten.first = forgotten.first.into_iter().chain(source.first).min();
            self.output.spare_ids.push(scanned.id);
            places.push(place);
        }
        if !places.is_empty() {
            self.run.forget_sources(&places, &sources.list);
        }
    }
}
