//! Gives every source its year and zone.

use super::calendar::{Calendar, YearBasis};
use super::clock::{Clock, TimeOptions, Year};
use super::zones::{InferredZone, Zones};
use crate::layout::Identity;
use crate::parse::Stamp;
use crate::scan::Scanned;
use crate::time::{Micros, UNDATED};

/// A source, and how its times are to be read.
pub(super) struct Dated {
    pub(super) scanned: Scanned,
    pub(super) identity: Identity,
    year: Year,
    pub(super) year_basis: YearBasis,
    pub(super) zone: InferredZone,
}

pub(super) fn date(
    scanned: Vec<Scanned>,
    identities: Vec<Identity>,
    options: &TimeOptions,
) -> Vec<Dated> {
    let calendar = Calendar::new(&scanned, &identities, options);
    let zones = Zones::new(&scanned, &identities, options.zone.as_ref());
    let sources = scanned.iter().zip(&identities);
    let inferred: Vec<_> = sources
        .map(|(source, identity)| (calendar.year(source, identity), zones.of(source, identity)))
        .collect();
    let sources = scanned.into_iter().zip(identities).zip(inferred);
    sources
        .map(|((scanned, identity), ((year, year_basis), zone))| Dated {
            scanned,
            identity,
            year,
            year_basis,
            zone,
        })
        .collect()
}

impl Dated {
    pub(super) fn clock(&self) -> Clock {
        Clock::new(self.year, self.zone.time_zone())
    }

    pub(super) fn bundle(&self) -> Option<&str> {
        self.identity.bundle_in(&self.scanned.path)
    }

    /// Whether any of its times lacks a zone.
    pub(super) fn needs_zone(&self) -> bool {
        let mut stamps = self.scanned.times.stamps();
        stamps.any(|stamp| matches!(stamp, Stamp::NoYear(_) | Stamp::NoZone(_)))
    }

    pub(super) fn is_zone_guessed(&self) -> bool {
        self.scanned.was_zone_guessed
            || (matches!(self.zone, InferredZone::Guessed(_)) && self.needs_zone())
    }

    /// The latest of its times that `counts`.
    pub(super) fn latest(&self, counts: impl Fn(&Stamp) -> bool) -> Option<Micros> {
        let mut clock = self.clock();
        let times = self.scanned.times.stamps().filter(counts);
        times
            .map(|stamp| clock.resolve(stamp))
            .max()
            .filter(|time| *time != UNDATED)
    }
}
