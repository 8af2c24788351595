//! Files that hold many logs one after the other, as a `cluster-info dump` or `minikube logs` does.
//! Each becomes a source of its own.

use super::output::Output;
use super::source::Scanned;
use crate::layout::{self, Marker};
use crate::parse::{Event, Format, Stamp};

/// How many records at the start of a section are parsed whether or not they are selected, to find its first time.
const SAMPLED_RECORDS: usize = 4;
/// How many sections of one file keep their first lines for the layout. `minikube logs` has eight that do.
const MAX_HEADS: usize = 32;

/// The sources that one file is read into.
pub(super) struct Sections {
    /// The source that events now belong to.
    pub(super) current: Scanned,
    /// The file itself, while `current` is a section of it.
    file: Option<Scanned>,
    samples_left: usize,
    heads_left: usize,
}

impl Sections {
    pub(super) fn of(file: Scanned) -> Self {
        Self {
            current: file,
            file: None,
            samples_left: 0,
            heads_left: MAX_HEADS,
        }
    }

    pub(super) fn is_inside_a_container_log(&self) -> bool {
        self.file.is_some() && self.current.stated.container.is_some()
    }

    /// The section that this record begins or ends. It is asked of every record that is parsed.
    pub(super) fn marker(&self, event: &Event) -> Option<Marker> {
        layout::marker(event.get(event.text), self.current.section.as_deref())
    }

    /// Whether the next record has to be parsed, whatever it holds.
    pub(super) fn is_sampling(&self) -> bool {
        self.samples_left > 0
            || self
                .current
                .section
                .as_ref()
                .is_some_and(|it| it.is_reading_head())
    }

    /// Whether this record is one of those. If so, the layout is shown it.
    pub(super) fn take_sample(&mut self, event: &Event, format: Format) -> bool {
        if !self.is_sampling() {
            return false;
        }
        self.samples_left = self.samples_left.saturating_sub(1);
        if self.current.format == Format::Text {
            self.current.format = format;
        }
        if let Some(section) = self
            .current
            .section
            .as_mut()
            .filter(|it| it.is_reading_head())
        {
            let stated = section.read_head(event.get(event.text));
            self.current.sample_time(stated);
            if matches!(stated, Stamp::Exact(_)) {
                self.current.voices.objects.add(stated);
            }
        }
        true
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
        self.samples_left = 0;
        if let Marker::Start(mut section) = marker {
            if section.is_reading_head() {
                match self.heads_left.checked_sub(1) {
                    Some(left) => self.heads_left = left,
                    None => section.forget_head(),
                }
            }
            self.samples_left = SAMPLED_RECORDS;
            let mut part = output.open_source(self.current.path.clone());
            part.part = line;
            part.stated = std::mem::take(&mut section.stated);
            part.section = Some(section);
            self.file = Some(std::mem::replace(&mut self.current, part));
        }
    }
}

/// Whether a section may begin or end in `text`.
pub(super) fn may_hold_marker(text: &[u8]) -> bool {
    layout::marker_literals()
        .any(|literal| memchr::memmem::find(text, literal.as_bytes()).is_some())
}
