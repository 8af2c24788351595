//! Finds times in file names and in the output of `date`. Each is respelled as ISO 8601, for `parse` to read.

use std::ops::Range;

use super::identity::Collected;
use crate::parse::Stamp;
use crate::parse::line::parse_time;
use crate::time::{HOUR, MILLISECOND, MINUTE, Micros, SECOND};

/// A number in a name is a time only from 2014 to 2049.
const PLAUSIBLE: Range<Micros> = 1_388_534_400 * SECOND..2_524_608_000 * SECOND;

/// Every zone is a multiple of this from UTC.
const ZONE_STEP: Micros = 15 * MINUTE;
const MAX_OFFSET: Micros = 14 * HOUR;

/// A time without a zone counts as UTC.
fn read(iso: &str) -> Option<Micros> {
    match parse_time(iso)?.0 {
        Stamp::Exact(time) | Stamp::NoZone(time) => Some(time),
        Stamp::None | Stamp::NoYear(_) => None,
    }
}

/// Takes `count` digits off `text`, after at most one of `separators`.
fn digits<'a>(text: &mut &'a str, separators: &str, count: usize) -> Option<&'a str> {
    let rest = text.strip_prefix(|first| separators.contains(first));
    let (number, rest) = rest.unwrap_or(text).split_at_checked(count)?;
    *text = rest;
    let is_number = number.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then_some(number)
}

/// Takes a date off `text`, year first and with any separators.
fn date(text: &mut &str) -> Option<String> {
    let year = digits(text, "", 4)?;
    let (month, day) = (digits(text, "-_.", 2)?, digits(text, "-_.", 2)?);
    Some(format!("{year}-{month}-{day}"))
}

/// The date and time that `text` begins with, year first and with any separators. Without a zone it counts as UTC.
pub(super) fn date_time(mut text: &str) -> Option<Micros> {
    let date = date(&mut text)?;
    let hour = digits(&mut text, "Tt-_. ", 2)?;
    let has_colons = text.starts_with(':');
    let (minute, second) = (digits(&mut text, ":-_.", 2)?, digits(&mut text, ":-_.", 2)?);
    if text.starts_with(|next: char| next.is_ascii_alphanumeric() && !"Zz".contains(next)) {
        return None;
    }
    // After `120000`, a dash and four digits are more likely a counter than a zone.
    let fraction_and_zone = if has_colons {
        text
    } else {
        text.split('-').next()?
    };
    read(&format!(
        "{date}T{hour}:{minute}:{second}{fraction_and_zone}"
    ))
}

/// Seconds, milliseconds or microseconds since 1970.
fn epoch(text: &str) -> Option<Micros> {
    let length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let (count, rest) = text.split_at(length);
    let count: Micros = count.parse().ok()?;
    match length {
        10 if rest.starts_with('.') => {
            let fraction = rest.split(['-', '+', ' ']).next()?;
            Some(count * SECOND + read(&format!("1970-01-01T00:00:00{fraction}"))?)
        }
        10 => Some(count * SECOND),
        13 => Some(count * MILLISECOND),
        16 => Some(count),
        _ => None,
    }
}

/// The first time that `read` finds at the start of a number in `name`.
fn search(name: &str, read: fn(&str) -> Option<Micros>) -> Option<Micros> {
    name.match_indices(['1', '2'])
        .filter(|(at, _)| !name[..*at].ends_with(|before: char| before.is_ascii_alphanumeric()))
        .find_map(|(at, _)| read(&name[at..]).filter(|time| PLAUSIBLE.contains(time)))
}

pub(super) fn in_name(name: &str) -> Option<Micros> {
    search(name, epoch).or_else(|| search(name, date_time))
}

/// The last second of the date in `name`.
pub(super) fn day_in_name(name: &str) -> Option<Micros> {
    search(name, |mut text| {
        read(&format!("{}T23:59:59", date(&mut text)?))
    })
}

/// `hh:mm:ss`, as the time since midnight.
pub(super) fn time_of_day(text: &str) -> Option<Micros> {
    read(&format!("1970-01-01T{text}"))
}

/// Seconds east of UTC of `JST`, `+06` or `-0330`. A name that several zones share has none.
pub(super) fn offset_of_zone(zone: &str) -> Option<i32> {
    match parse_time(&format!("1970-01-01T00:00:00 {zone}"))?.0 {
        Stamp::Exact(midnight) => i32::try_from(-midnight / SECOND).ok(),
        _ => None,
    }
}

/// What a clock showed at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reading {
    /// In its own zone, counted as if that were UTC.
    pub(super) local: Micros,
    pub(super) utc: Option<Micros>,
}

impl Reading {
    pub(super) fn in_zone(local: Micros, zone: &str) -> Self {
        let utc = offset_of_zone(zone).map(|offset| local - Micros::from(offset) * SECOND);
        Self { local, utc }
    }

    /// `Fri, 08 Mar 2024 14:00:00 +0000`, as `kubectl describe` writes times.
    pub(super) fn in_rfc_2822(text: &str) -> Option<Self> {
        let time = jiff::fmt::rfc2822::parse(text).ok()?;
        let utc = time.timestamp().as_microsecond();
        Some(Self {
            local: utc + Micros::from(time.offset().seconds()) * SECOND,
            utc: Some(utc),
        })
    }

    /// Takes it as the node's clock at the time of collection.
    pub(super) fn collected(self) -> Collected {
        self.utc
            .map_or(Collected::OnNodeClock(self.local), Collected::At)
    }

    /// Seconds east of UTC. The two times may have been read some minutes apart.
    pub(super) fn offset(self) -> Option<i32> {
        let gap = self.local - self.utc?;
        let offset = (gap + ZONE_STEP / 2).div_euclid(ZONE_STEP) * ZONE_STEP;
        (offset.abs() <= MAX_OFFSET).then_some((offset / SECOND) as i32)
    }

    /// One line of `date` or `timedatectl`. The order of the words depends on the locale:
    /// `Fri Feb 11 19:23:39 CET 2022`, `Fri 11 Feb 2022 07:23:39 PM CET`, `Fri 2022-02-11 19:23:39`.
    pub(super) fn shown_by_date(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split([' ', ',']).collect();
        let number = |lengths: Range<usize>| {
            let is_number = |word: &&&str| word.bytes().all(|byte| byte.is_ascii_digit());
            let mut numbers = words.iter().filter(is_number);
            numbers.find(|word| lengths.contains(&word.len()))
        };
        let month = |word: &&str| jiff::fmt::strtime::parse("%b", word).ok()?.month();
        let date = match words.iter().find_map(|word| date(&mut &**word)) {
            Some(date) => date,
            None => {
                let (year, day) = (number(4..5)?, number(1..3)?);
                format!(
                    "{year}-{:02}-{day:0>2}",
                    words.iter().rev().find_map(month)?
                )
            }
        };
        let time_at = words.iter().position(|word| word.contains(':'))?;
        let (hour, rest) = words[time_at].split_once(':')?;
        let hour: u8 = hour.parse().ok()?;
        let (hour, after) = match &words[time_at + 1..] {
            ["AM", after @ ..] => (hour % 12, after),
            ["PM", after @ ..] => (hour % 12 + 12, after),
            after => (hour, after),
        };
        let local = read(&format!("{date}T{hour:02}:{rest}"))?;
        Some(Self::in_zone(local, after.first().unwrap_or(&"")))
    }
}
