//! Moments and durations, without a calendar library: plugins are compiled on the user's machine and must stay small.

use std::time::Duration;

const MICROS_PER_SECOND: i64 = 1_000_000;
/// 1950-01-01. The host puts evidence that holds no year before this.
const FIRST_REAL_YEAR: i64 = -631_152_000 * MICROS_PER_SECOND;

/// A moment in the evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// From microseconds since 1970 UTC.
    #[must_use]
    pub const fn from_micros(micros: i64) -> Self {
        Self(micros)
    }

    /// Microseconds since 1970 UTC.
    #[must_use]
    pub const fn micros(self) -> i64 {
        self.0
    }

    /// False when no line of the evidence has a year. Differences are still right; the date is not.
    #[must_use]
    pub const fn has_year(self) -> bool {
        self.0 >= FIRST_REAL_YEAR
    }

    /// How long after `earlier` this is; zero if it is not later.
    #[must_use]
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0).max(0).unsigned_abs())
    }

    /// How far apart the two are, whichever comes first.
    #[must_use]
    pub fn distance(self, other: Self) -> Duration {
        Duration::from_micros(self.0.abs_diff(other.0))
    }

    /// Reads RFC 3339, as in `2024-03-08T14:14:10.7Z` or `2024-03-08 16:14:10+02:00`.
    #[must_use]
    pub fn parse(text: &str) -> Option<Self> {
        let number = |digits: &str| {
            digits
                .bytes()
                .all(|b| b.is_ascii_digit())
                .then(|| digits.parse::<i64>().ok())?
        };
        let part = |from: usize, to: usize, limit: i64| {
            number(text.get(from..to)?).filter(|value| *value <= limit)
        };
        let (year, month, day) = (part(0, 4, 9999)?, part(5, 7, 12)?, part(8, 10, 31)?);
        let seconds = part(11, 13, 23)? * 3600 + part(14, 16, 59)? * 60 + part(17, 19, 60)?;
        let mut rest = text.get(19..)?;
        let mut micros = 0;
        if let Some(fraction) = rest.strip_prefix('.') {
            let (digits, after) =
                fraction.split_at(fraction.bytes().take_while(u8::is_ascii_digit).count());
            micros = (0..6).fold(0, |sum, at| {
                sum * 10 + digits.as_bytes().get(at).map_or(0, |b| i64::from(b - b'0'))
            });
            rest = after;
        }
        let offset = match rest.split_at_checked(1)? {
            ("Z", "") => 0,
            (sign @ ("+" | "-"), zone) if matches!(zone.len(), 4 | 5) => {
                let minutes = number(zone.get(..2)?)? * 60 + number(zone.get(zone.len() - 2..)?)?;
                if sign == "-" {
                    -minutes * 60
                } else {
                    minutes * 60
                }
            }
            _ => return None,
        };
        let first_of_next = days_since_epoch(year + month / 12, month % 12 + 1, 1);
        let exists = month > 0 && day > 0 && days_since_epoch(year, month, day) < first_of_next;
        exists.then(|| {
            Self(
                (days_since_epoch(year, month, day) * 86_400 + seconds - offset)
                    * MICROS_PER_SECOND
                    + micros,
            )
        })
    }
}

/// Counts in years that begin in March, so that the leap day comes last.
fn days_since_epoch(year: i64, month: i64, day: i64) -> i64 {
    let year = year - i64::from(month <= 2);
    let day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    year * 365 + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400) + day_of_year
        - 719_468
}

fn whole_micros(duration: Duration) -> i64 {
    i64::try_from(duration.as_micros()).unwrap_or(i64::MAX)
}

impl std::ops::Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(whole_micros(duration)))
    }
}

impl std::ops::Sub<Duration> for Time {
    type Output = Self;

    fn sub(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub(whole_micros(duration)))
    }
}

/// Reads a duration as Go prints it (`519.251µs`, `1m2.5s`), or with days as `kubectl` does (`3d4h`).
#[must_use]
pub fn parse_duration(text: &str) -> Option<Duration> {
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text;
    let mut total = Duration::ZERO;
    loop {
        let (number, after) = rest.split_at(rest.find(|c| !in_number(c))?);
        let (unit, after) = after.split_at(after.find(in_number).unwrap_or(after.len()));
        let unit_nanos: u128 = match unit {
            "ns" => 1,
            // The last is what a log in Latin-1 leaves of `µs`.
            "us" | "µs" | "μs" | "\u{fffd}s" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            "d" => 86_400_000_000_000,
            "y" => 365 * 86_400_000_000_000,
            _ => return None,
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let fraction = &fraction[..fraction.len().min(12)];
        let mut nanos = u128::from(whole.parse::<u64>().ok()?) * unit_nanos;
        if !fraction.is_empty() {
            nanos += u128::from(fraction.parse::<u64>().ok()?) * unit_nanos
                / 10u128.pow(fraction.len() as u32);
        }
        total = total.checked_add(Duration::from_nanos(u64::try_from(nanos).ok()?))?;
        if after.is_empty() {
            return Some(total);
        }
        rest = after;
    }
}

/// A duration for people: `0.4 ms`, `250 ms`, `3.1 s`, `12 min`, `5 h`, `3 days`.
#[must_use]
pub fn format_duration(duration: Duration) -> String {
    let micros = whole_micros(duration).min(i64::MAX / 20);
    let (unit_micros, unit) = match micros / MICROS_PER_SECOND {
        0 => (1_000, "ms"),
        1..120 => (MICROS_PER_SECOND, "s"),
        120..7_200 => (60 * MICROS_PER_SECOND, "min"),
        7_200..172_800 => (3_600 * MICROS_PER_SECOND, "h"),
        _ => (86_400 * MICROS_PER_SECOND, "days"),
    };
    match (micros * 10 + unit_micros / 2) / unit_micros {
        tenths if tenths < 100 && tenths % 10 != 0 => {
            format!("{}.{} {unit}", tenths / 10, tenths % 10)
        }
        tenths => format!("{} {unit}", (tenths + 5) / 10),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_rfc_3339() {
        let micros = |text| Time::parse(text).map(Time::micros);
        assert_eq!(micros("1970-01-01T00:00:00Z"), Some(0));
        assert_eq!(
            micros("2024-02-29T14:14:10.7Z"),
            Some(1_709_216_050_700_000)
        );
        assert_eq!(
            micros("2024-02-29 16:14:10.700000999+02:00"),
            micros("2024-02-29T09:44:10.7-0430")
        );
        for bad in [
            "",
            "2024-13-01T00:00:00Z",
            "2023-02-29T00:00:00Z",
            "2024-01-01T00:00:00",
            "2024-01-01T00:00:00+1",
            "2024-01-01T00:00:0é",
        ] {
            assert_eq!(micros(bad), None, "{bad}");
        }
    }

    #[test]
    fn reads_go_durations() {
        assert_eq!(
            parse_duration("519.251µs"),
            Some(Duration::from_nanos(519_251))
        );
        assert_eq!(
            parse_duration("1m2.5s"),
            Some(Duration::from_millis(62_500))
        );
        assert_eq!(parse_duration("3d4h"), Some(Duration::from_secs(76 * 3600)));
        for bad in [
            "",
            "5",
            "s",
            "1.2.3s",
            "5 s",
            "-1s",
            "99999999999999999999d",
            "9999999999999999999d",
        ] {
            assert_eq!(parse_duration(bad), None, "{bad}");
        }
    }

    #[test]
    fn writes_durations_in_the_fitting_unit() {
        let shown = [
            400,
            250_000,
            3_120_000,
            45_600_000,
            720_000_000,
            259_200_000_000,
        ]
        .map(|micros| format_duration(Duration::from_micros(micros)));
        assert_eq!(
            shown,
            ["0.4 ms", "250 ms", "3.1 s", "46 s", "12 min", "3 days"]
        );
    }
}
