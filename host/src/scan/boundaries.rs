//! Moves between the records in a stretch of text, without parsing the ones in between.

use memchr::{memchr, memrchr};

use crate::parse::line::{self, Parsed};
use crate::parse::{Event, Stamp};
use crate::time::SECOND;

/// A split line may be interleaved with this many lines of the other stream. Past that it was never finished.
const INTERLEAVED_LINES: usize = 1000;

/// The end of the line that holds `at`, with its newline.
pub(super) fn line_end(text: &[u8], at: usize) -> usize {
    memchr(b'\n', &text[at..]).map_or(text.len(), |newline| at + newline + 1)
}

/// The start of the line that holds `at`, but not before `floor`.
pub(crate) fn line_start(text: &[u8], floor: usize, at: usize) -> usize {
    memrchr(b'\n', &text[floor..at]).map_or(floor, |newline| floor + newline + 1)
}

/// A place from which parsing forward meets the record that holds `at`. A record begins at `floor`.
pub(super) fn foothold(text: &[u8], floor: usize, at: usize) -> usize {
    let mut start = line_start(text, floor, at);
    while start > floor && line::may_continue(&text[start..line_end(text, start)]) {
        start = line_start(text, floor, start - 1);
    }
    start
}

/// The last record, which lines yet to come may continue, and its start.
pub(super) fn last_record(text: &[u8], scratch: &mut Event) -> (usize, Parsed) {
    let mut start = foothold(text, 0, text.len().saturating_sub(1));
    loop {
        let parsed = line::record(&text[start..], scratch);
        match start + parsed.len {
            next if next < text.len() && next > start => start = next,
            _ => return (start, parsed),
        }
    }
}

/// Whether a stamp is final, whatever comes before it.
pub(super) fn is_precise(stamp: Stamp) -> bool {
    stamp != Stamp::None && stamp != whole_second(stamp)
}

pub(super) fn whole_second(stamp: Stamp) -> Stamp {
    let floor = |time: i64| time - time.rem_euclid(SECOND);
    match stamp {
        Stamp::None => Stamp::None,
        Stamp::NoYear(time) => Stamp::NoYear(floor(time)),
        Stamp::NoZone(time) => Stamp::NoZone(floor(time)),
        Stamp::Exact(time) => Stamp::Exact(floor(time)),
    }
}

/// The time of a record that has the stamp `own` and follows `text`, before which the time was `carried`.
///
/// One without a stamp takes the time before it. So does one with whole seconds after a finer stamp in the same
/// second: etcd 3.4 mixes the two, and sorting must not move a line above those that it followed.
pub(super) fn settle(own: Stamp, text: &[u8], carried: Stamp, scratch: &mut Event) -> Stamp {
    let (mut end, mut stamps) = (text.len(), Vec::new());
    let backwards = std::iter::from_fn(|| {
        while stamps.is_empty() && end > 0 {
            let start = foothold(text, 0, end - 1);
            let mut at = start;
            while at < end {
                at += line::record(&text[at..end], scratch).len.max(1);
                stamps.extend(Some(scratch.stamp).filter(|stamp| *stamp != Stamp::None));
            }
            end = start;
        }
        stamps.pop()
    });
    let mut settled = own;
    for earlier in backwards.chain([carried]) {
        if settled != Stamp::None && settled != whole_second(earlier) {
            break;
        }
        settled = earlier;
        if is_precise(settled) {
            break;
        }
    }
    settled
}

/// A line that a container runtime split, put together again.
pub(super) struct Joined {
    pub(super) parsed: Parsed,
    /// Where its later fragments start. They are not records of their own.
    pub(super) fragments: Vec<usize>,
    /// Whether the text ended before its last fragment.
    pub(super) is_open: bool,
}

/// Joins the fragment at `start` with those of its stream that follow, into `event`.
pub(super) fn join(text: &[u8], start: usize, stream: u8, event: &mut Event) -> Joined {
    let without_newline = |at: usize| {
        text[at..line_end(text, at)]
            .strip_suffix(b"\n")
            .unwrap_or(&text[at..])
    };
    let (mut lines, mut fragments) = (vec![without_newline(start)], Vec::new());
    let (mut at, mut skipped, mut is_whole) = (line_end(text, start), 0, false);
    while at < text.len() && !is_whole && skipped < INTERLEAVED_LINES {
        match line::record(&text[at..line_end(text, at)], event).fragment {
            Some(fragment) if fragment.stream == stream => {
                lines.extend(std::iter::repeat_n(&[][..], std::mem::take(&mut skipped)));
                lines.push(without_newline(at));
                fragments.push(at);
                is_whole = fragment.last;
            }
            _ => skipped += 1,
        }
        at = line_end(text, at);
    }
    Joined {
        parsed: line::join(&lines, event),
        fragments,
        is_open: !is_whole && at == text.len(),
    }
}
