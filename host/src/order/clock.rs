//! Gives times the year and zone that they were written without.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};

use crate::Error;
use crate::parse::{STAND_IN_YEAR, Stamp, line};
use crate::time::{DAY, Micros, SECOND, UNDATED, has_year};

/// What the user said about time.
#[derive(Clone, Debug, Default)]
pub(crate) struct TimeOptions {
    pub(crate) year: Option<i16>,
    pub(crate) zone: Option<TimeZone>,
    pub(crate) since: Option<Micros>,
    pub(crate) until: Option<Micros>,
    /// When following began. Live input is from about then, unless it says otherwise.
    pub(crate) live_since: Option<Micros>,
}

impl TimeOptions {
    /// From `--since` to `--until`.
    pub(crate) fn window(&self) -> RangeInclusive<Micros> {
        self.since.unwrap_or(Micros::MIN)..=self.until.unwrap_or(Micros::MAX)
    }

    pub(crate) fn parse(
        year: Option<i16>,
        zone: Option<&str>,
        since: Option<&str>,
        until: Option<&str>,
    ) -> Result<Self, Error> {
        let refuse = |message: String| Err(Error::Configuration(message));
        if let Some(year) = year.filter(|year| !(1970..=9000).contains(year)) {
            return refuse(format!(
                "{year} is not a year that logs can come from; write it with four digits"
            ));
        }
        let mut options = Self {
            year,
            zone: zone.map(parse_zone).transpose()?,
            ..Self::default()
        };
        let mut clock = Clock::new(
            Year::StandIn { wraps: false },
            options.zone.clone().unwrap_or(TimeZone::UTC),
        );
        let mut moment = |text: &str| {
            // A bare date, or a time without seconds, is completed with zeros.
            let full = format!(
                "{text}{}",
                "0000-00-00T00:00:00"
                    .get(text.len()..)
                    .filter(|_| matches!(text.len(), 10 | 16))
                    .unwrap_or("")
            );
            match line::parse_time(&full) {
                Some((stamp @ (Stamp::Exact(_) | Stamp::NoZone(_)), length))
                    if length == full.len() =>
                {
                    Ok(clock.resolve(stamp))
                }
                _ => Err(Error::Configuration(format!(
                    "`{text}` is not a time; write it like 2024-03-08T14:10:00Z, \"2024-03-08 14:10\" or 2024-03-08"
                ))),
            }
        };
        (options.since, options.until) = (
            since.map(&mut moment).transpose()?,
            until.map(&mut moment).transpose()?,
        );
        match (options.since, options.until) {
            (Some(since), Some(until)) if since > until => {
                refuse("--since is later than --until".into())
            }
            _ => Ok(options),
        }
    }
}

fn parse_zone(text: &str) -> Result<TimeZone, Error> {
    let offset = || {
        let (sign, digits) = text.trim_start_matches("UTC").split_at_checked(1)?;
        let (hours, minutes) = digits
            .split_once(':')
            .or_else(|| digits.split_at_checked(digits.len().min(2)))?;
        let minutes = if minutes.is_empty() {
            0
        } else {
            minutes.parse::<u8>().ok().filter(|minutes| *minutes < 60)?
        };
        let seconds = i32::from(hours.parse::<u8>().ok()?) * 3600 + i32::from(minutes) * 60;
        Offset::from_seconds(match sign {
            "+" => seconds,
            "-" => -seconds,
            _ => return None,
        })
        .ok()
    };
    offset()
        .map(TimeZone::fixed)
        .or_else(|| TimeZone::get(text).ok())
        .ok_or_else(|| {
            Error::Configuration(format!(
                "`{text}` is not a time zone; write it like UTC, +02:00 or Europe/Berlin"
            ))
        })
}

/// How a day without a year finds one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Year {
    /// The user's. If the evidence `wraps` around New Year, it is the year in which it ends.
    Given {
        year: i16,
        wraps: bool,
    },
    /// The year that brings the day nearest to this moment.
    Near(Micros),
    /// The latest year that does not put the day after this moment, allowing a day for zones.
    NotAfter(Micros),
    StandIn {
        wraps: bool,
    },
}

pub(crate) fn civil(micros: Micros) -> DateTime {
    Offset::UTC.to_datetime(Timestamp::from_microsecond(micros).unwrap_or(Timestamp::UNIX_EPOCH))
}

impl Year {
    /// The start of `day`, which is counted in the stand-in year, in the year that it belongs to.
    fn place(self, day: i64) -> Micros {
        let date = civil(day * DAY).date();
        let start_in = |year: i16| {
            let date = Date::new(year, date.month(), date.day()).ok()?;
            Offset::UTC
                .to_timestamp(date.at(0, 0, 0, 0))
                .ok()
                .map(Timestamp::as_microsecond)
        };
        // Eight years always hold a 29 February.
        let around =
            |year: i16| (year.saturating_sub(8)..=year.saturating_add(1)).filter_map(start_in);
        let fixed = |year: i16, wraps: bool| {
            let year = year - i16::from(wraps && date.month() > 6);
            // A 29 February that the year does not have falls on the day after the 28th.
            start_in(year).or_else(|| Some(Self::Given { year, wraps: false }.place(day - 1) + DAY))
        };
        let placed = match self {
            Self::Given { year, wraps } => fixed(year, wraps),
            Self::StandIn { wraps } => fixed(STAND_IN_YEAR, wraps),
            Self::Near(moment) => {
                around(civil(moment).year()).min_by_key(|start| start.abs_diff(moment))
            }
            Self::NotAfter(moment) => {
                around(civil(moment).year()).rfind(|start| *start <= moment + DAY)
            }
        };
        placed.unwrap_or(day * DAY)
    }
}

/// Resolves the stamps of one source.
#[derive(Clone, Debug)]
pub(crate) struct Clock {
    year: Year,
    zone: TimeZone,
    /// In seconds, unless the zone has summer time.
    fixed_offset: Option<i64>,
    /// The last day that was placed, and where. Consecutive lines nearly always share it.
    placed: Option<(i64, Micros)>,
}

impl Clock {
    pub(crate) fn new(year: Year, zone: TimeZone) -> Self {
        Self {
            year,
            fixed_offset: zone
                .to_fixed_offset()
                .ok()
                .map(|offset| offset.seconds().into()),
            zone,
            placed: None,
        }
    }

    pub(crate) fn resolve(&mut self, stamp: Stamp) -> Micros {
        match stamp {
            Stamp::None => UNDATED,
            Stamp::Exact(time) => time,
            Stamp::NoZone(wall) => self.in_zone(wall),
            Stamp::NoYear(wall) => {
                let day = wall.div_euclid(DAY);
                let start = self
                    .placed
                    .filter(|(known, _)| *known == day)
                    .map_or_else(|| self.year.place(day), |(_, start)| start);
                self.placed = Some((day, start));
                self.in_zone(start + wall.rem_euclid(DAY))
            }
        }
    }

    fn in_zone(&self, wall: Micros) -> Micros {
        let seconds = self.fixed_offset.unwrap_or_else(|| {
            // In the stand-in year, a named zone would be given its offset of 1904.
            let wall = if has_year(wall) {
                civil(wall)
            } else {
                civil(wall).with().year(2024).build().unwrap_or(civil(0))
            };
            self.zone.to_timestamp(wall).map_or(0, |exact| {
                wall.duration_since(Offset::UTC.to_datetime(exact))
                    .as_secs()
            })
        });
        wall - seconds * SECOND
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact(text: &str) -> Micros {
        text.parse::<Timestamp>().unwrap().as_microsecond()
    }

    fn resolved(year: Year, zone: &str, day_and_time: &str) -> String {
        let stamp = Stamp::NoYear(exact(&format!("{STAND_IN_YEAR}-{day_and_time}Z")));
        Timestamp::from_microsecond(Clock::new(year, parse_zone(zone).unwrap()).resolve(stamp))
            .unwrap()
            .to_string()
    }

    #[test]
    fn a_day_takes_the_latest_year_that_is_not_after_collection() {
        let collected = Year::NotAfter(exact("2023-01-02T00:30:00Z"));
        assert_eq!(
            resolved(collected, "UTC", "12-31T23:00:00"),
            "2022-12-31T23:00:00Z"
        );
        assert_eq!(
            resolved(collected, "+09", "01-02T09:00:00"),
            "2023-01-02T00:00:00Z"
        );
        assert_eq!(
            resolved(collected, "UTC", "01-05T00:00:00"),
            "2022-01-05T00:00:00Z"
        );
        assert_eq!(
            resolved(collected, "UTC", "02-29T12:00:00"),
            "2020-02-29T12:00:00Z"
        );
    }

    #[test]
    fn a_day_near_a_known_date_may_lie_on_either_side_of_new_year() {
        assert_eq!(
            resolved(
                Year::Near(exact("2022-12-30T00:00:00Z")),
                "UTC",
                "01-03T00:00:00"
            ),
            "2023-01-03T00:00:00Z"
        );
        assert_eq!(
            resolved(
                Year::Given {
                    year: 2023,
                    wraps: true
                },
                "-0430",
                "12-31T00:00:00"
            ),
            "2022-12-31T04:30:00Z"
        );
        assert_eq!(
            resolved(
                Year::Given {
                    year: 2023,
                    wraps: false
                },
                "UTC",
                "02-29T00:00:00"
            ),
            "2023-03-01T00:00:00Z"
        );
    }

    #[test]
    fn times_and_zones_from_the_user_are_checked() {
        let until = |zone, text| {
            TimeOptions::parse(None, zone, None, Some(text))
                .map(|options| options.until)
                .ok()
        };
        assert_eq!(
            until(None, "2024-03-08"),
            Some(Some(exact("2024-03-08T00:00:00Z")))
        );
        assert_eq!(
            until(Some("+02:00"), "2024-03-08 14:10"),
            Some(Some(exact("2024-03-08T12:10:00Z")))
        );
        assert_eq!(
            until(Some("+02:00"), "2024-03-08T14:10:00Z"),
            Some(Some(exact("2024-03-08T14:10:00Z")))
        );
        assert_eq!(
            [
                until(None, "yesterday"),
                until(None, "2024-03-08x"),
                until(Some("Mars"), "2024-03-08")
            ],
            [None; 3]
        );
        assert!(TimeOptions::parse(None, None, Some("2024-03-09"), Some("2024-03-08")).is_err());
    }
}
