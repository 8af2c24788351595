//! One stream of an export, whose held records are read as the log that they once were.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeSet;

use memchr::memchr_iter;

use super::clocks::Clocks;
use crate::layout::Identity;
use crate::mask;
use crate::names::short_host;
use crate::parse::document::printed::Printouts;
use crate::parse::envelope::{Record, Stream};
use crate::parse::line::{self, Parsed};
use crate::parse::metrics::{self, Dialect};
use crate::parse::{Event, Format, Kind, Level, Stamp};
use crate::scan::boundaries;
use crate::scan::printouts::PrintoutReader;
use crate::scan::scanner::{Context, Scratch};
use crate::scan::source::Scanned;

/// Whether times mostly rise or fall from one record to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Direction {
    last: Stamp,
    rises_less_falls: i64,
}

impl Direction {
    pub(super) fn observe(&mut self, stamp: Stamp) {
        if stamp == Stamp::None {
            return;
        }
        if self.last != Stamp::None {
            self.rises_less_falls += stamp.cmp(&self.last) as i64;
        }
        self.last = stamp;
    }

    /// A stream whose times do not tell goes the way of the whole file.
    fn is_newest_first(self, file: Self) -> bool {
        let own = self.rises_less_falls.cmp(&0);
        own.then(file.rises_less_falls.cmp(&0)) == Ordering::Less
    }
}

struct Held {
    record: Record,
    /// The line of the file that holds its text.
    line: u64,
}

pub(super) struct Part {
    source: Scanned,
    /// The machine that sent it, if no label names the node.
    host: String,
    program: String,
    /// Some line names another host, so the sender only passed the lines on.
    is_relayed: bool,
    held: Vec<Held>,
    direction: Direction,
    /// The last time seen, which lines without one take.
    carried: Stamp,
    printouts: Printouts,
}

impl Part {
    pub(super) fn new(opened: Scanned, number: u64, stream: &Stream) -> Self {
        let stated = Identity {
            node: known(&stream.node),
            namespace: known(&stream.namespace),
            pod: known(&stream.pod),
            container: known(&stream.container),
            unit: known(&stream.unit),
            ..Identity::default()
        };
        Self {
            source: Scanned {
                part: number,
                format: Format::Stream,
                stated,
                ..opened
            },
            host: stream.host.clone(),
            program: stream.program.clone(),
            is_relayed: false,
            held: Vec::new(),
            direction: Direction::default(),
            carried: Stamp::None,
            printouts: Printouts::default(),
        }
    }

    pub(super) fn source(&self) -> Scanned {
        let mut source = self.source.clone();
        if !self.is_relayed {
            source.stated.node = source.stated.node.or(known(&self.host));
        }
        source
    }

    /// Returns about how much memory the record takes.
    pub(super) fn hold(&mut self, record: Record, line: u64) -> usize {
        let field = |(name, value): &(String, String)| {
            size_of::<(String, String)>() + name.len() + value.len()
        };
        let size =
            size_of::<Held>() + record.text.len() + record.fields.iter().map(field).sum::<usize>();
        self.direction.observe(record.stamp);
        self.held.push(Held { record, line });
        size
    }

    /// Parses the held records, and emits those that anyone wants. `file` is the direction of the whole export.
    pub(super) fn emit_held(&mut self, file: Direction, cx: &mut Context<'_>) {
        let mut held = std::mem::take(&mut self.held);
        if held.is_empty() {
            return;
        }
        if self.direction.is_newest_first(file) {
            held.reverse();
        }
        let clocks = Clocks::compare(held.iter().map(|held| &held.record), &mut cx.scratch.other);
        let (log, owners) = as_log(&held);
        let log = if cx.selection.masks_text {
            mask::text(&log)
        } else {
            Cow::Borrowed(log.as_str())
        };
        let log = log.as_bytes();
        let mut joined = BTreeSet::new();
        let (mut at, mut lines_read) = (0, 0);
        while at < log.len() {
            let parsed = read_record(log, at, &mut joined, &mut cx.scratch.event);
            let end = parsed.map_or_else(
                || boundaries::line_end(log, at),
                |parsed| at + parsed.len.max(1),
            );
            if let Some((parsed, owner)) = parsed.zip(owners.get(lines_read)) {
                self.emit(owner, parsed, &clocks, cx);
            }
            lines_read += memchr_iter(b'\n', &log[at..end]).count();
            at = end;
        }
        self.printout_reader().close(cx);
    }

    fn printout_reader(&mut self) -> PrintoutReader<'_> {
        PrintoutReader {
            is_container_log: self.source.stated.container.is_some(),
            printouts: &mut self.printouts,
            source: &mut self.source,
        }
    }

    /// Emits the scratch event, or the lines of another log that it holds.
    fn emit(&mut self, owner: &Held, parsed: Parsed, clocks: &Clocks, cx: &mut Context<'_>) {
        let Scratch { event, other, .. } = &mut *cx.scratch;
        let may_hold_a_log = event.kind == Kind::Log && self.source.stated.container.is_none();
        match may_hold_a_log
            .then(|| line::inner_lines(event, &parsed, other))
            .flatten()
        {
            None => self.emit_event(owner, parsed, clocks, cx),
            Some(lines) => {
                for text in lines {
                    let parsed = line::record(text.as_bytes(), &mut cx.scratch.event);
                    self.emit_event(owner, parsed, clocks, cx);
                }
            }
        }
    }

    fn emit_event(&mut self, owner: &Held, parsed: Parsed, clocks: &Clocks, cx: &mut Context<'_>) {
        let Scratch {
            event,
            other,
            matched,
            ..
        } = &mut *cx.scratch;
        event.line = owner.line;
        if event.kind == Kind::Log {
            self.add_labels(&owner.record, parsed.format, event);
            let stamp = clocks.settle(event.stamp, owner.record.stamp);
            self.carried = boundaries::settle(stamp, b"", self.carried, other);
            event.stamp = self.carried;
            self.learn(event, &parsed);
        }
        let is_wanted = cx.selection.matches(event, matched);
        if matched.may_begin_printout || self.printouts.is_open() {
            let is_dated = owner.record.stamp != Stamp::None;
            self.printout_reader().read(is_dated, None, cx);
        }
        if is_wanted {
            let Scratch { event, matched, .. } = &*cx.scratch;
            cx.output.emit(&mut self.source, event, &matched.patterns);
        }
    }

    /// Gives an event what its envelope says and its line does not.
    fn add_labels(&mut self, record: &Record, format: Format, event: &mut Event) {
        let own_host = event.get(event.host);
        if !own_host.is_empty() {
            self.is_relayed |= short_host(own_host) != short_host(&self.host);
        } else if !self.host.is_empty() {
            event.host = event.push(&self.host);
        }
        let unit = [&record.unit]
            .into_iter()
            .chain(&self.source.stated.unit)
            .find(|unit| !unit.is_empty());
        let named = if record.program.is_empty() {
            &self.program
        } else {
            &record.program
        };
        let program = match (named.as_str(), unit.map(String::as_str)) {
            ("", Some("init.scope")) => "systemd",
            ("", Some(unit)) => unit.strip_suffix(".service").unwrap_or_default(),
            (program, _) => program,
        };
        if event.program.range().is_empty() && !program.is_empty() {
            event.program = event.push(program);
        }
        if event.level == Level::Unknown {
            event.level = record.level;
        }
        // A line that has a header of its own was stored whole, so its fields are in it.
        let fields = record.fields.iter().filter(|_| format == Format::Text);
        let fields = fields.map(|(name, value)| (name.as_str(), value));
        for (name, value) in fields
            .chain([("pid", &record.pid)])
            .chain(unit.map(|unit| ("unit", unit)))
        {
            if !value.is_empty() && event.field(name).is_none() {
                event.push_field(name, value);
            }
        }
    }

    /// Notes what any record tells about the source, whether or not it is selected.
    fn learn(&mut self, event: &Event, parsed: &Parsed) {
        let source = &mut self.source;
        source.sample_time(event.stamp);
        source.voices.hear(event, parsed);
        source.note_clock(parsed, event.line);
    }
}

fn known(label: &str) -> Option<String> {
    (!label.is_empty()).then(|| label.to_owned())
}

/// The records' texts as one log, and for each of its lines the record in which that begins.
fn as_log(held: &[Held]) -> (String, Vec<&Held>) {
    let (mut log, mut owners) = (String::new(), Vec::with_capacity(held.len()));
    let mut is_in_line = false;
    for each in held {
        let text = each.record.text.trim_end_matches(['\n', '\r']);
        let lines_begun = usize::from(!is_in_line) + memchr_iter(b'\n', text.as_bytes()).count();
        owners.extend(std::iter::repeat_n(each, lines_begun));
        is_in_line = each.record.is_partial;
        log.extend([text, if is_in_line { "" } else { "\n" }]);
    }
    (log, owners)
}

/// Parses the record at `at`, with all its fragments. `joined` has the starts of those that were read with their first.
fn read_record(
    log: &[u8],
    at: usize,
    joined: &mut BTreeSet<usize>,
    event: &mut Event,
) -> Option<Parsed> {
    if joined.remove(&at) {
        return None;
    }
    let parsed = metrics::sample_or_record(&log[at..], Dialect::None, event)?;
    let Some(fragment) = parsed.fragment.filter(|fragment| !fragment.last) else {
        return Some(parsed);
    };
    let whole = boundaries::join(log, at, fragment.stream, event);
    joined.extend(whole.fragments);
    Some(Parsed {
        len: parsed.len,
        ..whole.parsed
    })
}
