//! Files that hold many logs one after the other, as a `cluster-info dump` does. Each becomes a source of its own.

use super::output::Output;
use super::source::Scanned;
use crate::layout::{self, Marker};
use crate::parse::Event;

/// The sources that one file is read into.
pub(super) struct Sections {
    /// The source that events now belong to.
    pub(super) current: Scanned,
    /// The file itself, while `current` is a section of it.
    file: Option<Scanned>,
}

impl Sections {
    pub(super) fn of(file: Scanned) -> Self {
        Self {
            current: file,
            file: None,
        }
    }

    pub(super) fn is_inside_one(&self) -> bool {
        self.file.is_some()
    }

    /// The sources that are not finished yet, the file itself first.
    pub(super) fn open(&self) -> impl Iterator<Item = &Scanned> {
        self.file.iter().chain([&self.current])
    }

    /// Ends the section that is open, and begins the one that the marker at `line` announces.
    pub(super) fn switch(&mut self, marker: Marker, line: u64, output: &mut Output) {
        if let Some(file) = self.file.take() {
            let ended = std::mem::replace(&mut self.current, file);
            output.harvest.sources.push(ended);
        }
        if let Marker::Start(section) = marker {
            let mut part = output.open_source(self.current.path.clone());
            part.part = line;
            part.stated = section.stated;
            self.file = Some(std::mem::replace(&mut self.current, part));
        }
    }
}

/// The section that this record begins or ends. It is asked of every record that is parsed.
pub(super) fn marker(event: &Event) -> Option<Marker> {
    layout::marker(event.get(event.raw))
}

/// Whether a section may begin or end in `text`.
pub(super) fn may_hold_marker(text: &[u8]) -> bool {
    layout::marker_literals()
        .any(|literal| memchr::memmem::find(text, literal.as_bytes()).is_some())
}
