mod formats;
mod multiline;
mod properties;
mod times;

use super::{Parsed, record};
use crate::parse::{Event, Level, Stamp};

fn parse(input: impl AsRef<[u8]>) -> (Event, Parsed) {
    let mut event = Event::default();
    let parsed = record(input.as_ref(), &mut event);
    (event, parsed)
}

fn records(input: impl AsRef<[u8]>) -> Vec<(Event, Parsed)> {
    let mut rest = input.as_ref();
    let mut records = Vec::new();
    while !rest.is_empty() {
        let (event, parsed) = parse(rest);
        rest = &rest[parsed.len..];
        records.push((event, parsed));
    }
    records
}

/// An exact time ends in `Z`, and one with no year begins with its month.
fn show(stamp: Stamp) -> String {
    let wall = |micros| {
        jiff::Timestamp::from_microsecond(micros)
            .unwrap()
            .to_string()
    };
    match stamp {
        Stamp::None => String::new(),
        Stamp::NoYear(micros) => wall(micros).trim_start_matches("1904-").replace('Z', ""),
        Stamp::NoZone(micros) => wall(micros).replace('Z', ""),
        Stamp::Exact(micros) => wall(micros),
    }
}

/// The format, time, level, `@host` and `<program>` that a record has, then `«message»` and `name=value` fields.
fn summary((event, parsed): &(Event, Parsed)) -> String {
    let level = if event.level == Level::Unknown {
        String::new()
    } else {
        format!("{:?}", event.level)
    };
    let mut parts = vec![parsed.format.as_str().to_owned(), show(event.stamp), level];
    parts.extend([
        format!("@{}", event.get(event.host)),
        format!("<{}>", event.get(event.program)),
    ]);
    parts.push(format!("«{}»", event.get(event.message)));
    parts.extend(
        event
            .fields
            .iter()
            .map(|(name, value)| format!("{}={}", event.get(*name), event.get(*value))),
    );
    parts.retain(|part| !matches!(part.as_str(), "" | "@" | "<>"));
    parts.join(" ")
}
