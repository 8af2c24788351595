//! Settles between a line's own time and the one that the store gave it.
//!
//! The line's own counts, as it would in the raw log. The store's supplies the year, the zone and the fraction of a
//! second that it lacks, unless it is only the time at which an old file was read in.

use crate::parse::envelope::Record;
use crate::parse::{Event, Stamp, line};
use crate::scan::boundaries::whole_second;
use crate::time::{Micros, SECOND};

const SAMPLED_RECORDS: usize = 16;

/// How the two clocks of one stream stand to each other. Offsets are in seconds.
pub(super) struct Clocks {
    /// How far the store's zoneless times are ahead of UTC, if exact times in the lines reveal it.
    store_offset: Option<i32>,
    /// How far the lines' zoneless times are ahead of the store's.
    line_offset: Option<i32>,
    /// The store's times do not follow those of the lines.
    is_late: bool,
}

impl Clocks {
    pub(super) fn compare<'a>(
        records: impl ExactSizeIterator<Item = &'a Record>,
        scratch: &mut Event,
    ) -> Self {
        let step = records.len().div_ceil(SAMPLED_RECORDS).max(1);
        let pairs: Vec<(Stamp, Stamp)> = records
            .step_by(step)
            .map(|record| {
                line::record(record.text.as_bytes(), scratch);
                (scratch.stamp, record.stamp)
            })
            .filter(|(own, stored)| *own != Stamp::None && *stored != Stamp::None)
            .collect();
        let mut clocks = Self {
            store_offset: majority(pairs.iter().filter_map(|pair| match *pair {
                (Stamp::Exact(own), stored @ Stamp::NoZone(_)) => Some(line::offset(stored, own)),
                _ => None,
            })),
            line_offset: None,
            is_late: false,
        };
        let (mut zoneless, mut late) = (Vec::new(), 0);
        for (own, stored) in &pairs {
            let Some(stored) = full_time(clocks.in_utc(*stored)) else {
                continue;
            };
            let offset = match *own {
                Stamp::Exact(own) => {
                    line::offset(Stamp::NoZone(own), stored).filter(|offset| *offset == 0)
                }
                own => line::offset(own, stored),
            };
            late += usize::from(offset.is_none());
            zoneless.extend((!matches!(own, Stamp::Exact(_))).then_some(offset));
        }
        clocks.line_offset = majority(zoneless.iter().copied());
        clocks.is_late =
            late * 2 > pairs.len() || (!zoneless.is_empty() && clocks.line_offset.is_none());
        clocks
    }

    fn in_utc(&self, stored: Stamp) -> Stamp {
        match (stored, self.store_offset) {
            (Stamp::NoZone(wall), Some(offset)) => Stamp::Exact(wall - micros(offset)),
            _ => stored,
        }
    }

    /// The time of a line. None if it should take that of the line before it.
    pub(super) fn settle(&self, own: Stamp, stored: Stamp) -> Stamp {
        let stored = self.in_utc(stored);
        let wall = full_time(stored).and_then(|near| line::in_year_near(own, near));
        // A browser's zone is less likely to be UTC than a node's, so without a zone the node's clock is kept.
        let stored = match (stored, self.line_offset) {
            (Stamp::NoZone(time), Some(offset)) => Stamp::NoZone(time + micros(offset)),
            _ => stored,
        };
        let own = match (wall, stored, self.line_offset) {
            (Some(wall), Stamp::Exact(_), Some(offset)) => Stamp::Exact(wall - micros(offset)),
            (Some(wall), ..) => Stamp::NoZone(wall),
            (None, ..) => own,
        };
        let is_missing = own == Stamp::None && !self.is_late;
        if is_missing || own == whole_second(stored) {
            stored
        } else {
            own
        }
    }
}

fn micros(seconds: i32) -> Micros {
    i64::from(seconds) * SECOND
}

fn full_time(stamp: Stamp) -> Option<Micros> {
    match stamp {
        Stamp::Exact(time) | Stamp::NoZone(time) => Some(time),
        Stamp::NoYear(_) | Stamp::None => None,
    }
}

/// The offset that over half of the samples show.
fn majority(samples: impl Iterator<Item = Option<i32>> + Clone) -> Option<i32> {
    let votes = |offset: &i32| {
        samples
            .clone()
            .filter(|sample| *sample == Some(*offset))
            .count()
    };
    samples
        .clone()
        .flatten()
        .find(|offset| votes(offset) * 2 > samples.clone().count())
}
