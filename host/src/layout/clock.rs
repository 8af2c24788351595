//! Reads the times in file names and in the output of `date`. All are microseconds since 1970.

use jiff::civil::DateTime;
use jiff::tz::Offset;

pub(super) const SECOND: i64 = 1_000_000;

/// A number in a name is a time only from 2014 to 2049.
const PLAUSIBLE_SECONDS: std::ops::Range<i64> = 1_388_534_400..2_524_608_000;

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn digits(&mut self, count: usize) -> Option<i64> {
        let (digits, rest) = self.0.split_at_checked(count)?;
        let number = digits.iter().try_fold(0, |sum, byte| {
            Some(sum * 10 + i64::from(char::from(*byte).to_digit(10)?))
        })?;
        self.0 = rest;
        Some(number)
    }

    fn eat(&mut self, any_of: &[u8]) -> Option<u8> {
        let (first, rest) = self
            .0
            .split_first()
            .filter(|(first, _)| any_of.contains(first))?;
        self.0 = rest;
        Some(*first)
    }

    fn two_digits_after(&mut self, separators: &[u8]) -> Option<i64> {
        self.eat(separators);
        self.digits(2)
    }

    fn fraction(&mut self) -> i64 {
        let [b'.', rest @ ..] = self.0 else { return 0 };
        let count = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if count > 0 {
            self.0 = &rest[count..];
        }
        (0..6).fold(0, |sum, place| {
            sum * 10
                + if place < count {
                    i64::from(rest[place] - b'0')
                } else {
                    0
                }
        })
    }

    /// Seconds east of UTC.
    fn zone(&mut self, signs: &[u8]) -> Option<i64> {
        self.eat(b" ");
        let sign = if self.eat(signs)? == b'-' { -1 } else { 1 };
        let (hours, minutes) = (self.digits(2)?, self.two_digits_after(b":")?);
        (hours <= 14 && minutes % 15 == 0).then_some(sign * (hours * 3600 + minutes * 60))
    }

    fn date(&mut self) -> Option<[i64; 3]> {
        Some([
            self.digits(4)?,
            self.two_digits_after(b"-_.")?,
            self.two_digits_after(b"-_.")?,
        ])
    }
}

fn wall_clock([year, month, day]: [i64; 3], time: [i64; 3]) -> Option<i64> {
    let [hour, minute, second] = time.map(|number| i8::try_from(number).unwrap_or(-1));
    let (year, month, day) = (
        year.try_into().ok()?,
        month.try_into().ok()?,
        day.try_into().ok()?,
    );
    let civil = DateTime::new(year, month, day, hour, minute, second, 0).ok()?;
    Some(Offset::UTC.to_timestamp(civil).ok()?.as_microsecond())
}

/// The date and time that `text` begins with, year first and with any separators. Without a zone it counts as UTC.
pub(super) fn date_time(text: &[u8]) -> Option<i64> {
    let mut reader = Reader(text);
    let date = reader.date()?;
    let hour = reader.two_digits_after(b"Tt-_. ")?;
    // After `120000`, a dash and four digits are more likely a counter than a zone.
    let signs: &[u8] = if reader.0.starts_with(b":") {
        b"+-"
    } else {
        b"+"
    };
    let time = [
        hour,
        reader.two_digits_after(b":-_.")?,
        reader.two_digits_after(b":-_.")?,
    ];
    let fraction = reader.fraction();
    if reader
        .0
        .first()
        .is_some_and(|byte| byte.is_ascii_alphanumeric() && !byte.eq_ignore_ascii_case(&b'z'))
    {
        return None;
    }
    Some(wall_clock(date, time)? + fraction - reader.zone(signs).unwrap_or(0) * SECOND)
}

fn epoch(text: &[u8]) -> Option<i64> {
    let length = text
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();
    let mut reader = Reader(text);
    match length {
        10 => Some(reader.digits(10)? * SECOND + reader.fraction()),
        13 => Some(reader.digits(13)? * 1000),
        16 => reader.digits(16),
        _ => None,
    }
}

/// The first time that `read` finds at the start of a number in `name`.
fn search(name: &str, read: fn(&[u8]) -> Option<i64>) -> Option<i64> {
    let name = name.as_bytes();
    (0..name.len())
        .filter(|index| {
            matches!(name[*index], b'1' | b'2')
                && (*index == 0 || !name[index - 1].is_ascii_alphanumeric())
        })
        .find_map(|index| {
            read(&name[index..]).filter(|time| PLAUSIBLE_SECONDS.contains(&(time / SECOND)))
        })
}

pub(super) fn in_name(name: &str) -> Option<i64> {
    search(name, epoch).or_else(|| search(name, date_time))
}

/// The last second of the date in `name`.
pub(super) fn day_in_name(name: &str) -> Option<i64> {
    search(name, |text| wall_clock(Reader(text).date()?, [23, 59, 59]))
}

/// What the clock shows in one line of `date` or `timedatectl`, counted as if it were UTC. The order of the words
/// depends on the locale: `Fri Feb 11 19:23:39 CET 2022`, `Fri 11 Feb 2022 07:23:39 PM CET`, `Fri 2022-02-11 19:23:39`.
pub(super) fn shown_by_date(line: &str) -> Option<i64> {
    let (mut date, mut time, mut half_day) = ([0; 3], None, None);
    for word in line.split([' ', ',']) {
        let mut reader = Reader(word.as_bytes());
        match (word.len(), word.parse::<i64>()) {
            (4, Ok(year)) => date[0] = year,
            (1 | 2, Ok(day)) if !word.starts_with(['+', '-']) => date[2] = day,
            (10, _) => date = reader.date().unwrap_or(date),
            (8, _) if word.contains(':') => {
                time = Some([
                    reader.digits(2)?,
                    reader.two_digits_after(b":")?,
                    reader.two_digits_after(b":")?,
                ]);
            }
            _ if word == "AM" || word == "PM" => half_day = Some(if word == "PM" { 12 } else { 0 }),
            _ => {
                date[1] = (1..)
                    .zip(MONTHS)
                    .find(|(_, month)| *month == word)
                    .map_or(date[1], |(number, _)| number)
            }
        }
    }
    let [hour, minute, second] = time?;
    wall_clock(
        date,
        [
            half_day.map_or(hour, |half| hour % 12 + half),
            minute,
            second,
        ],
    )
}
