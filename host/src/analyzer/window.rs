//! The stretch of time to analyze, and how to read times that lack a year or a zone.

use crate::Error;
use crate::order::TimeOptions;

/// The times of one request, for [`Analyzer::within`](crate::Analyzer::within).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Window {
    since: Option<String>,
    until: Option<String>,
    year: Option<i16>,
    timezone: Option<String>,
}

impl Window {
    /// As [`Builder::since`](crate::Builder::since).
    pub fn since(mut self, time: impl Into<String>) -> Self {
        self.since = Some(time.into());
        self
    }

    /// As [`Builder::until`](crate::Builder::until).
    pub fn until(mut self, time: impl Into<String>) -> Self {
        self.until = Some(time.into());
        self
    }

    /// As [`Builder::year`](crate::Builder::year).
    pub fn year(mut self, year: i16) -> Self {
        self.year = Some(year);
        self
    }

    /// As [`Builder::timezone`](crate::Builder::timezone).
    pub fn timezone(mut self, zone: impl Into<String>) -> Self {
        self.timezone = Some(zone.into());
        self
    }

    /// Takes what is not set here from `defaults`.
    pub(super) fn or(self, defaults: Self) -> Self {
        Self {
            since: self.since.or(defaults.since),
            until: self.until.or(defaults.until),
            year: self.year.or(defaults.year),
            timezone: self.timezone.or(defaults.timezone),
        }
    }

    pub(super) fn parse(&self) -> Result<TimeOptions, Error> {
        TimeOptions::parse(
            self.year,
            self.timezone.as_deref(),
            self.since.as_deref(),
            self.until.as_deref(),
        )
    }
}
