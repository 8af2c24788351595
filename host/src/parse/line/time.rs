//! Times as logs write them. Parsed by hand: this runs for every line, and must not consult the machine's zone.

use jiff::civil::Date;

use super::month;
use crate::parse::{STAND_IN_YEAR, Stamp};
use crate::time::{DAY, HOUR, SECOND};

const QUARTER_HOUR: i64 = HOUR / 4;
/// Anything else is a zero value or a mistake.
const YEARS: std::ops::RangeInclusive<i64> = 1970..=2999;
/// How far apart two clocks on one line may be, zones aside, for the gap to be taken as a zone's offset.
const LOGGING_DELAY: i64 = 120 * SECOND;

/// Minutes east of UTC. Names with several meanings, such as CST and IST, are left out.
fn named_zone(name: &[u8]) -> Option<i64> {
    Some(match name {
        b"UTC" | b"GMT" | b"WET" => 0,
        b"CET" | b"WEST" | b"BST" | b"WAT" => 60,
        b"CEST" | b"EET" | b"SAST" => 120,
        b"EEST" | b"MSK" | b"IDT" | b"EAT" => 180,
        b"PKT" => 300,
        b"WIB" => 420,
        b"HKT" | b"SGT" | b"AWST" => 480,
        b"JST" | b"KST" => 540,
        b"ACST" => 570,
        b"AEST" => 600,
        b"ACDT" => 630,
        b"AEDT" => 660,
        b"NZST" => 720,
        b"NZDT" => 780,
        b"EDT" => -240,
        b"EST" | b"CDT" => -300,
        b"MDT" => -360,
        b"MST" | b"PDT" => -420,
        b"PST" | b"AKDT" => -480,
        b"AKST" => -540,
        b"HST" => -600,
        _ => return None,
    })
}

fn count_digits(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count()
}

fn number(bytes: &[u8], at: usize, len: usize) -> Option<i64> {
    let digits = bytes.get(at..at + len)?;
    digits.iter().try_fold(0, |sum, byte| {
        byte.is_ascii_digit()
            .then(|| sum * 10 + i64::from(byte - b'0'))
    })
}

/// The start of a day, if the calendar has it.
fn date(year: i64, month: i64, day: i64) -> Option<i64> {
    const EPOCH: Date = Date::constant(1970, 1, 1);
    let date = Date::new(
        year.try_into().ok()?,
        month.try_into().ok()?,
        day.try_into().ok()?,
    );
    Some(date.ok()?.duration_since(EPOCH).as_secs() * SECOND)
}

/// `hh:mm:ss` and any fraction: the time since midnight, and its length.
pub(super) fn clock(bytes: &[u8]) -> Option<(i64, usize)> {
    let [_, _, b':', _, _, b':', _, _, rest @ ..] = bytes else {
        return None;
    };
    let (hour, minute, second) = (
        number(bytes, 0, 2)?,
        number(bytes, 3, 2)?,
        number(bytes, 6, 2)?,
    );
    if hour > 23 || minute > 59 || second > 60 {
        return None;
    }
    let whole = (hour * 3600 + minute * 60 + second) * SECOND;
    let [b'.' | b',', b'0'..=b'9', ..] = rest else {
        return Some((whole, 8));
    };
    let digits = count_digits(&rest[1..]);
    let kept = digits.min(6);
    Some((
        whole + number(rest, 1, kept)? * [100_000, 10_000, 1000, 100, 10, 1][kept - 1],
        9 + digits,
    ))
}

/// `+hh`, `+hhmm` or `+hh:mm`: minutes east of UTC, and its length.
fn numeric_zone(bytes: &[u8]) -> Option<(i64, usize)> {
    let (minutes, len) = match bytes {
        [b'+' | b'-', _, _, b':', b'0'..=b'9', ..] => (number(bytes, 4, 2)?, 6),
        [b'+' | b'-', _, _, b'0'..=b'9', ..] => (number(bytes, 3, 2)?, 5),
        [b'+' | b'-', ..] => (0, 3),
        _ => return None,
    };
    let hours = number(bytes, 1, 2)?;
    let sign = if bytes[0] == b'-' { -1 } else { 1 };
    let ends = !bytes.get(len).is_some_and(u8::is_ascii_alphanumeric);
    (ends && hours <= 14 && minutes < 60 && minutes % 15 == 0)
        .then_some((sign * (hours * 60 + minutes), len))
}

/// A zone that follows a time: minutes east of UTC, and its length.
fn zone(bytes: &[u8]) -> Option<(i64, usize)> {
    let [b' ', word @ ..] = bytes else {
        return if bytes.first() == Some(&b'Z') {
            Some((0, 1))
        } else {
            numeric_zone(bytes)
        };
    };
    if let Some((minutes, len)) = numeric_zone(word) {
        return Some((minutes, 1 + len));
    }
    let len = word
        .iter()
        .take(5)
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();
    Some((named_zone(&word[..len])?, 1 + len))
}

/// A date and time with a year.
pub(super) struct Iso {
    pub(super) stamp: Stamp,
    pub(super) len: usize,
    /// Seconds east of UTC.
    pub(super) offset: Option<i32>,
    pub(super) decimals: usize,
}

pub(super) fn iso(bytes: &[u8]) -> Option<Iso> {
    let [
        _,
        _,
        _,
        _,
        b'-' | b'/',
        _,
        _,
        b'-' | b'/',
        _,
        _,
        b'T' | b' ',
        rest @ ..,
    ] = bytes
    else {
        return None;
    };
    let year = number(bytes, 0, 4).filter(|year| YEARS.contains(year))?;
    let (time, clock_len) = clock(rest)?;
    let wall = date(year, number(bytes, 5, 2)?, number(bytes, 8, 2)?)? + time;
    let zone = zone(&rest[clock_len..]);
    Some(Iso {
        stamp: zone.map_or(Stamp::NoZone(wall), |(minutes, _)| {
            Stamp::Exact(wall - minutes * 60 * SECOND)
        }),
        len: 11 + clock_len + zone.map_or(0, |(_, len)| len),
        offset: zone.map(|(minutes, _)| minutes as i32 * 60),
        decimals: clock_len.saturating_sub(9),
    })
}

/// An ISO-like date and time at the start of `text`, and its length.
pub(crate) fn parse_time(text: &str) -> Option<(Stamp, usize)> {
    iso(text.as_bytes()).map(|time| (time.stamp, time.len))
}

/// A count since 1970, in whichever unit from seconds to nanoseconds makes it a date of our era.
pub(super) fn epoch(text: &str) -> Option<Stamp> {
    let count: f64 = text.parse().ok()?;
    let micros = [1e6, 1e3, 1.0, 1e-3]
        .iter()
        .map(|unit| count * unit)
        .find(|micros| (1e14..3e16).contains(micros))?;
    Some(Stamp::Exact(micros.round() as i64))
}

/// A value that is a time and nothing else, as log stores write them.
pub(crate) fn any_time(text: &str) -> Option<Stamp> {
    let text = text.trim();
    parse_time(text)
        .map(|(stamp, _)| stamp)
        .or_else(|| epoch(text))
        .or_else(|| kibana(text))
}

/// `Mar 4, 2025 @ 10:05:39.123`.
fn kibana(text: &str) -> Option<Stamp> {
    let (name, rest) = text.split_once(' ')?;
    let (day, rest) = rest.split_once(", ")?;
    let (year, rest) = rest.split_once(" @ ")?;
    let year = year.parse().ok().filter(|year| YEARS.contains(year))?;
    let midnight = date(year, month::named(name)?, day.parse().ok()?)?;
    Some(Stamp::NoZone(midnight + clock(rest.as_bytes())?.0))
}

/// stern's short `03-04 10:02:09 `, and what follows it.
pub(crate) fn month_day_time(text: &str) -> Option<(Stamp, &str)> {
    let bytes = text.as_bytes();
    let [_, _, b'-', _, _, b' ', rest @ ..] = bytes else {
        return None;
    };
    let (time, len) = clock(rest)?;
    let day = date(
        STAND_IN_YEAR.into(),
        number(bytes, 0, 2)?,
        number(bytes, 3, 2)?,
    )?;
    Some((
        Stamp::NoYear(day + time),
        text[6 + len..].strip_prefix(' ')?,
    ))
}

/// klog's `mmdd hh:mm:ss.uuuuuu`, and its length.
pub(super) fn klog(bytes: &[u8]) -> Option<(Stamp, usize)> {
    let [_, _, _, _, b' ', rest @ ..] = bytes else {
        return None;
    };
    let (time, len) = clock(rest)?;
    let day = date(
        STAND_IN_YEAR.into(),
        number(bytes, 0, 2)?,
        number(bytes, 2, 2)?,
    )?;
    Some((Stamp::NoYear(day + time), 5 + len))
}

/// `Oct  2 02:14:14`, perhaps with a year after it, and what follows. An unknown month gives no stamp.
pub(super) fn syslog(text: &str) -> Option<(Stamp, &str)> {
    let name_len = text
        .bytes()
        .take(12)
        .position(|byte| byte == b' ')
        .filter(|len| *len >= 3)?;
    let rest = &text[name_len + 1..];
    let rest = rest.strip_prefix(' ').unwrap_or(rest);
    let digits = Some(count_digits(rest.as_bytes())).filter(|digits| (1..=2).contains(digits))?;
    let day = number(rest.as_bytes(), 0, digits)?;
    let rest = rest[digits..].strip_prefix(' ')?;
    let (time, len) = clock(rest.as_bytes())?;
    let rest = &rest[len..];
    let Some(month) = month::named(&text[..name_len]) else {
        return Some((Stamp::None, rest));
    };
    if let [b' ', _, _, _, _, b' ' | b']', ..] = rest.as_bytes()
        && let Some(year) = number(rest.as_bytes(), 1, 4).filter(|year| YEARS.contains(year))
    {
        return Some((Stamp::NoZone(date(year, month, day)? + time), &rest[5..]));
    }
    Some((
        Stamp::NoYear(date(STAND_IN_YEAR.into(), month, day)? + time),
        rest,
    ))
}

/// What a zoneless clock showed, in the year that brings it closest to `near` if it gives none.
pub(crate) fn in_year_near(wall: Stamp, near: i64) -> Option<i64> {
    match wall {
        Stamp::NoZone(wall) => Some(wall),
        Stamp::NoYear(wall) => {
            // Leap days do not move a date's distance from 1 January or 1 March, whichever came last.
            let march = date(STAND_IN_YEAR.into(), 3, 1)?;
            let month = if wall >= march { 3 } else { 1 };
            let since = wall - date(STAND_IN_YEAR.into(), month, 1)?;
            let about = 1970 + near / (365 * DAY + DAY / 4);
            (about - 1..=about + 1)
                .filter_map(|year| Some(date(year, month, 1)? + since))
                .min_by_key(|wall| wall.abs_diff(near))
        }
        Stamp::None | Stamp::Exact(_) => None,
    }
}

/// Seconds east of UTC of a zoneless clock that showed `wall` at about the time `exact`.
pub(crate) fn offset(wall: Stamp, exact: i64) -> Option<i32> {
    let gap = in_year_near(wall, exact)? - exact;
    let rounded = (gap + QUARTER_HOUR / 2).div_euclid(QUARTER_HOUR) * QUARTER_HOUR;
    let plausible =
        (-12 * HOUR..=14 * HOUR).contains(&rounded) && (gap - rounded).abs() <= LOGGING_DELAY;
    plausible.then_some((rounded / SECOND) as i32)
}
