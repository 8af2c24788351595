//! Reads what commands print for people as partial objects: `kubectl describe` and `get`, `crictl ps`, `systemctl`.
//!
//! It is given log records, so whatever wraps a log line may wrap these too. It costs nothing while idle: it is woken
//! by a record that holds one of the [`TRIGGERS`], and then sees every record until the printout ends.
//!
//! Invariants:
//! - A field is set only if the text shows it. What the text shows to be unset is empty or null.
//! - The records are still read as logs.
//! - Memory is bounded by one description. A table is read a row at a time.

mod cells;
mod columns;
mod containers;
mod describe;
mod draft;
mod events;
mod line;
mod prompt;
mod shapes;
mod table;
#[cfg(test)]
mod tests;
mod triggers;
mod units;
mod values;

pub(crate) use columns::printed_key;
pub(crate) use draft::UNKNOWN;
pub(crate) use triggers::TRIGGERS;

use crate::parse::{Event, Level, Stamp};
use describe::Description;
use draft::{Form, Object};
use events::Subject;
use line::Line;
use prompt::Prompt;
use table::Table;

/// A printout goes on past this many lines that are not its own: blank ones, `...`, a warning.
const MAX_STRAY_LINES: usize = 3;
/// An Event's message may hold a command's output.
const MAX_STRAY_LINES_AMONG_EVENTS: usize = 30;

/// A log record, and what is known of its place.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    /// With its line number, and the time that it has as a log.
    pub(crate) event: &'a Event,
    /// That time is its own, and not the time of a line before it.
    pub(crate) is_dated: bool,
    /// It was decoded from a string in another record, whose line number it has.
    pub(crate) is_inner: bool,
    /// A program wrote it. Programs quote pieces of descriptions, so only whole ones count.
    pub(crate) is_logged: bool,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    /// Among rows that are known by their shape, or between two printouts.
    Rows,
    Table(Table),
    Description(Description),
    /// Below a description's `Events:`.
    Events(Subject),
    Unit(Vec<Line>),
}

/// Follows the printouts of one file.
#[derive(Default)]
pub(crate) struct Printouts {
    state: State,
    prompt: Prompt,
    stray_lines: usize,
    next_line: u64,
    /// `namespace/name` of the pod that the last Event is about.
    event_pod: Option<String>,
}

type Emit<'a> = &'a mut dyn FnMut(&Event);

impl Printouts {
    /// Whether it has to see the next record, whatever that holds.
    pub(crate) fn is_open(&self) -> bool {
        !matches!(self.state, State::Idle)
    }

    /// The pod that the last record to be read as an Event is about. Its namespace is empty if it is unknown.
    pub(crate) fn event_pod(&self) -> Option<&str> {
        self.event_pod.as_deref()
    }

    /// Takes in a record that holds a trigger or follows an open printout. `before` is the text above it. Returns
    /// whether the record was read as a Kubernetes Event.
    pub(crate) fn read(&mut self, record: Record<'_>, before: &[u8], emit: Emit<'_>) -> bool {
        if !record.is_inner && record.event.line != self.next_line {
            self.close(emit);
        }
        if !self.is_open() {
            // Most records that hold a trigger are a kubelet's, and are not worth taking apart.
            let text = record.event.get(record.event.text);
            if is_log_line(record.event) && (text.contains("=\"") || text.starts_with('{')) {
                return false;
            }
            self.look_back(record, before);
        }
        let mut is_event = false;
        for line in Line::all_of(record) {
            self.next_line = line.number + 1;
            is_event |= self.read_line(line, emit);
        }
        is_event
    }

    /// Ends the printout, if one is open.
    pub(crate) fn close(&mut self, emit: Emit<'_>) {
        self.finish_object(emit);
        (self.state, self.prompt) = (State::Idle, Prompt::default());
    }

    /// A command, or the name of a unit or an object, may stand above the first line that holds a trigger.
    fn look_back(&mut self, record: Record<'_>, before: &[u8]) {
        let Some(above) = Line::above(record, before) else {
            return;
        };
        let is_adjacent = above.number + 1 == record.event.line;
        if let Some(prompt) = Prompt::of(&above.text) {
            self.prompt = prompt;
        } else if is_adjacent && units::heading(&above.text).is_some() {
            self.state = State::Unit(vec![above]);
        } else if is_adjacent && above.text.starts_with("Name:") && Description::may_begin(&above) {
            self.state = State::Description(Description::new(above));
        }
    }

    fn read_line(&mut self, line: Line, emit: Emit<'_>) -> bool {
        let Some(line) = self.continue_object(line, emit) else {
            self.stray_lines = 0;
            return false;
        };
        let objects = self.rows(&line);
        if objects.is_empty() {
            self.begin(line, emit);
            return false;
        }
        let names = Vec::from_iter(objects.iter().map(|object| object.metadata("name")));
        for (object, quoted) in objects.iter().zip(line.quote_for_each(&names)) {
            object.emit(Form::Row, &[quoted], emit);
        }
        if !self.is_open() {
            self.state = State::Rows;
        }
        self.stray_lines = 0;
        self.event_pod = objects[0].involved_pod();
        objects[0].kind() == "Event"
    }

    /// Adds the line to the object that is being read. If it is no part of one, it is given back.
    fn continue_object(&mut self, line: Line, emit: Emit<'_>) -> Option<Line> {
        let rejected = match &mut self.state {
            State::Description(description) => description.add(line)?,
            State::Unit(lines)
                if lines.len() < units::MOST_LINES && units::continues(&line.text) =>
            {
                lines.push(line);
                return None;
            }
            State::Unit(_) => line,
            _ => return Some(line),
        };
        let subject = self.finish_object(emit);
        let has_events = rejected.text == "Events:" || events::row(&rejected.text).is_some();
        self.state = match subject {
            Some(subject) if has_events => State::Events(subject),
            _ => State::Rows,
        };
        Some(rejected)
    }

    /// Emits the object that is being read, and says what any Events below it are about.
    fn finish_object(&mut self, emit: Emit<'_>) -> Option<Subject> {
        match std::mem::take(&mut self.state) {
            State::Description(description) => {
                let lines = description.into_lines();
                let object = describe::read(&lines, self.prompt.kind())?;
                object.emit(Form::Description, &lines, emit);
                Some(Subject::of(&object))
            }
            State::Unit(lines) => {
                units::status(&lines)?.emit(Form::Description, &lines, emit);
                None
            }
            _ => None,
        }
    }

    /// The objects of a row: by its header if it fits that, and otherwise by its shape.
    fn rows(&self, line: &Line) -> Vec<Object> {
        let by_header = match &self.state {
            State::Table(table) => table.row(&line.text),
            State::Events(subject) => {
                events::row(&line.text).map(|cells| events::read(&cells, subject))
            }
            _ => None,
        };
        let mut objects = by_header.map_or_else(|| shapes::rows(&line.text), |object| vec![object]);
        for object in &mut objects {
            object.default_namespace(self.prompt.namespace());
        }
        objects
    }

    /// Looks for the beginning of a printout in a line that is no part of one.
    fn begin(&mut self, line: Line, emit: Emit<'_>) {
        self.state = if let Some(prompt) = Prompt::of(&line.text) {
            self.prompt = prompt;
            State::Rows
        } else if let Some(table) = Table::headed_by(&line.text, &mut self.prompt) {
            State::Table(table)
        } else if containers::is_header(&line.text) || units::is_header(&line.text) {
            State::Rows
        } else if units::heading(&line.text).is_some() {
            State::Unit(vec![line])
        } else if Description::may_begin(&line) && !self.is_in_a_message(&line) {
            State::Description(Description::new(line))
        } else {
            return self.pass_over(&line, emit);
        };
        self.stray_lines = 0;
    }

    /// Whether the line may be the rest of an Event's message.
    fn is_in_a_message(&self, line: &Line) -> bool {
        matches!(self.state, State::Events(_)) && !line.text.starts_with("Name:")
    }

    fn pass_over(&mut self, line: &Line, emit: Emit<'_>) {
        let allowed = match &self.state {
            State::Events(_) if !line.text.is_empty() => MAX_STRAY_LINES_AMONG_EVENTS,
            State::Table(table) if table.lists_events() => MAX_STRAY_LINES_AMONG_EVENTS,
            _ => MAX_STRAY_LINES,
        };
        self.stray_lines += 1;
        if self.stray_lines > allowed || !self.is_open() {
            self.close(emit);
        } else if !line.text.is_empty() && !matches!(self.state, State::Events(_)) {
            // Something else may have been run since.
            self.prompt.forget_resource();
            if matches!(self.state, State::Rows) {
                self.prompt = Prompt::default();
            }
        }
    }
}

/// Whether a record is plainly a log's own, so that a printout may be taken to end above it.
pub(crate) fn is_log_line(event: &Event) -> bool {
    let message = event.get(event.message);
    let is_laid_out =
        message.contains("  ") || message.contains('\t') || line::title_key(message).is_some();
    (event.stamp != Stamp::None || event.level != Level::Unknown) && !is_laid_out
}

/// The line, from 0, of the field at a JSON pointer within the `raw` of a partial object of this kind.
pub(crate) fn locate(raw: &str, kind: &str, pointer: &str) -> usize {
    if !raw.contains('\n') {
        return 0;
    }
    let lines = Line::all_in(raw);
    let object = match kind {
        units::KIND => units::status(&lines),
        _ => describe::read(&lines, Some(kind)),
    };
    object.map_or(0, |object| object.line_of(pointer))
}
