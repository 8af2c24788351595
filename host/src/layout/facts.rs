//! What one small file can tell about others, and the readers that several layouts share.

use super::dates::{self, Reading};
use crate::names::is_localhost;
use crate::time::Micros;

/// The longest name that DNS allows.
const MAX_HOST_NAME: usize = 253;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact {
    Hostname(String),
    Collected(Micros),
    /// The node's clock, as the bundle was collected.
    Clock(Reading),
    TimeOfDay(Micros),
    Container {
        namespace: String,
        pod: String,
        container: Option<String>,
    },
}

/// Reads a fact from the start of a file.
pub(super) type Reader = fn(&str) -> Option<Fact>;

/// Whether this can be the name of one machine.
pub(super) fn is_host_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    name.len() <= MAX_HOST_NAME
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.bytes().all(is_allowed)
        && !is_localhost(name)
}

/// The output of `hostname`, or `/etc/hostname`.
pub(super) fn hostname(text: &str) -> Option<Fact> {
    let mut lines = text.lines().map(str::trim);
    let name = lines.find(|line| !line.is_empty() && !line.starts_with('#'))?;
    is_host_name(name).then(|| Fact::Hostname(name.to_owned()))
}

/// The output of `date` or `timedatectl`.
pub(super) fn clock(text: &str) -> Option<Fact> {
    let labelled = |label| {
        text.lines()
            .find_map(|line| Reading::shown_by_date(line.trim_start().strip_prefix(label)?))
    };
    let reading = match labelled("Local time:") {
        Some(shown) => Reading {
            utc: labelled("Universal time:").map_or(shown.utc, |utc| Some(utc.local)),
            ..shown
        },
        None => Reading::shown_by_date(text.lines().next()?)?,
    };
    Some(Fact::Clock(reading))
}

/// The output of `uptime`, which begins with the time of day.
pub(super) fn uptime(text: &str) -> Option<Fact> {
    let (time, _) = text.split_once(" up ")?;
    dates::time_of_day(time.trim()).map(Fact::TimeOfDay)
}
