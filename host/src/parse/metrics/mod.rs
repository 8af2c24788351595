//! Reads metrics as text: the Prometheus format, OpenMetrics, and `promtool tsdb dump`.
//!
//! Each line is judged alone, because scrapes are cut, filtered with `grep` and pasted between other text. For the same
//! reason the rules that span lines (declared types, bucket order) are not enforced.

mod syntax;
#[cfg(test)]
mod tests;

use super::bytes::{content, lossy, margin_length};
use super::line::{self, Parsed};
use super::{Event, Format, Kind, Span, Stamp};
use syntax::{Label, Sample};

/// How many lines [`sniff`] looks at.
const SNIFFED_LINES: usize = 20;
/// Counted in seconds this is the year 5138, and in milliseconds 1973.
const LEAST_MILLISECONDS: f64 = 1e11;
/// The year 2001, in seconds. A smaller number after a value is more likely a table's next column.
const LEAST_PLAUSIBLE_TIME: f64 = 1e9;

/// The format of a file, which decides the unit of its timestamps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Not a metrics file. Only unmistakable samples are accepted.
    None,
    Prometheus,
    OpenMetrics,
    /// Metrics, whose timestamps are judged by their size.
    Unknown,
}

/// Tells from the start of a file, and from its end if `window` is all of it, whether it holds metrics.
pub(crate) fn sniff(window: &[u8], whole_file: bool) -> Dialect {
    let (mut described, mut labelled, mut doubtful, mut samples) = (false, false, false, false);
    for line in window
        .split_inclusive(|&byte| byte == b'\n')
        .take(SNIFFED_LINES)
    {
        let cut_off = !line.ends_with(b"\n");
        let bare = line::bare_line(line);
        let content = content(&bare);
        if content.is_empty() || content.starts_with(b"#") {
            described |= is_comment(content);
            continue;
        }
        match syntax::parse(&String::from_utf8_lossy(content), |_| {}) {
            Some(sample) => {
                samples = true;
                labelled |= sample.labelled;
                doubtful |= !is_unmistakable(&sample);
            }
            None if cut_off => {}
            None => return Dialect::None,
        }
    }
    let last_line = || {
        window
            .trim_ascii_end()
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default()
    };
    if whole_file && (described || samples) && content(last_line()) == b"# EOF" {
        Dialect::OpenMetrics
    } else if whole_file && described {
        Dialect::Prometheus
    } else if described || labelled || (samples && !doubtful) {
        Dialect::Unknown
    } else {
        Dialect::None
    }
}

/// Parses the sample or log record at the start of `text` into `event`. A scrape's comments are neither.
#[inline]
pub(crate) fn sample_or_record(text: &[u8], dialect: Dialect, event: &mut Event) -> Option<Parsed> {
    let of_sample = |len| Parsed {
        len,
        format: Format::Metrics,
        dated: Stamp::None,
        offset: None,
        fragment: None,
    };
    // Most lines are JSON logs, and no sample begins like one.
    if !text.starts_with(b"{\"l") {
        let len = memchr::memchr(b'\n', text).map_or(text.len(), |newline| newline + 1);
        if is_comment(&text[..len]) {
            return None;
        }
        if sample(&text[..len], dialect, event) {
            return Some(of_sample(len));
        }
    }
    let parsed = line::record(text, event);
    let is_whole = parsed.fragment.is_none_or(|fragment| fragment.last);
    if !parsed.format.only_wraps() || !is_whole {
        return Some(parsed);
    }
    // A wrapper's time is not the sample's: the lines of one scrape must keep one time.
    let inside = event.get(event.message);
    if is_comment(inside.as_bytes()) {
        return None;
    }
    let is_sample = syntax::may_begin_sample(inside.as_bytes(), dialect == Dialect::None)
        && !inside.contains('\n')
        && syntax::parse(inside, |_| {})
            .is_some_and(|sample| dialect != Dialect::None || is_unmistakable(&sample));
    if !is_sample {
        return Some(parsed);
    }
    let inside = inside.to_owned();
    sample(inside.as_bytes(), dialect, event).then(|| of_sample(parsed.len))
}

/// Whether this is a `# HELP`, `# TYPE`, `# UNIT` or `# EOF` line. Help texts name faults, so they must not pass as logs.
pub(crate) fn is_comment(line: &[u8]) -> bool {
    let Some([b' ' | b'\t', rest @ ..]) = content(line).strip_prefix(b"#") else {
        return false;
    };
    match rest.trim_ascii_start().split_at_checked(4) {
        Some((b"HELP" | b"TYPE" | b"UNIT", [b' ' | b'\t', ..])) => true,
        _ => rest == b"EOF",
    }
}

/// Fills `event`, all but its line number, if the line is a sample. If not, `event` may have been emptied.
pub(crate) fn sample(line: &[u8], dialect: Dialect, event: &mut Event) -> bool {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let margin = margin_length(line);
    if !syntax::may_begin_sample(&line[margin..], dialect == Dialect::None) {
        return false;
    }
    let line = lossy(line);
    event.reset(Kind::Sample);
    event.buffer.push_str(&line);
    let place = |event: &mut Event, text: syntax::Text<'_>| match text.unescaped() {
        Some(decoded) => event.push(&decoded),
        None => Span::new(
            margin + text.start,
            margin + text.start + text.written.len(),
        ),
    };
    let parsed = syntax::parse(line[margin..].trim_ascii_end(), |Label { name, value }| {
        let field = (place(event, name), place(event, value));
        event.fields.push(field);
    });
    let Some(sample) = parsed.filter(|sample| dialect != Dialect::None || is_unmistakable(sample))
    else {
        return false;
    };
    event.raw = Span::new(0, line.len());
    event.text = event.raw;
    event.message = place(event, sample.name);
    event.value = sample.value;
    event.stamp = stamp(&sample, dialect);
    true
}

/// A time in seconds since 1970, or none if no calendar holds it.
pub(super) fn stamp_from_seconds(seconds: f64) -> Stamp {
    let microseconds = (seconds * 1e6).round() as i64;
    if seconds.is_finite() && jiff::Timestamp::from_microsecond(microseconds).is_ok() {
        Stamp::Exact(microseconds)
    } else {
        Stamp::None
    }
}

fn stamp(sample: &Sample<'_>, dialect: Dialect) -> Stamp {
    let Some(time) = sample.time else {
        return Stamp::None;
    };
    let in_milliseconds = match dialect {
        _ if sample.dumped => true,
        Dialect::OpenMetrics => false,
        Dialect::Prometheus if time.fract() == 0.0 => true,
        _ => time.abs() >= LEAST_MILLISECONDS,
    };
    stamp_from_seconds(if in_milliseconds { time / 1e3 } else { time })
}

/// Without labels, `word 12` could be prose or a table row: ask for a name like `etcd_server_has_leader`.
fn is_unmistakable(sample: &Sample<'_>) -> bool {
    let name = sample.name.written;
    sample.labelled
        || (sample.single_spaced
            && name.starts_with(|first: char| first.is_ascii_lowercase())
            && !name.ends_with(':')
            && name.bytes().filter(|&byte| byte == b'_').count() >= 2
            && sample.time.is_none_or(|time| time >= LEAST_PLAUSIBLE_TIME))
}
