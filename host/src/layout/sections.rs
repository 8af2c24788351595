//! Layouts that are one file, in which marker lines set many logs apart.

use super::collectors::LAYOUTS;
use super::identity::Identity;
use crate::parse::Stamp;

/// How much of a section's start its layout is shown.
const HEAD_BYTES: usize = 128 << 10;

/// How a layout divides a file.
pub(super) struct Sectioning {
    /// Every marker holds one of these. All input is searched for them, so they must be rare.
    pub(super) literals: &'static [&'static str],
    /// Reads a line, trimmed, that ends in `==`.
    pub(super) marker: fn(&str) -> Option<Marker>,
    /// The time that a line of a section's head states, though it is no log line. An exact one is an object's.
    pub(super) time_stated_in: fn(&str) -> Stamp,
    /// Adds to the identities of one file and of all its sections, once they have been read.
    pub(super) settle: fn(&mut [Part<'_>]),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Marker {
    /// It also ends the section before.
    Start(Box<Section>),
    End,
}

/// One part of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Section {
    /// What its marker says of its origin.
    pub(crate) stated: Identity,
    /// The layout's place in [`LAYOUTS`], which [`marker`] fills in.
    pub(super) layout: usize,
    pub(super) title: String,
    /// Its first lines. A layout that learns from them begins this empty.
    pub(super) head: Option<String>,
}

impl Section {
    pub(super) fn sectioning(&self) -> Option<&'static Sectioning> {
        LAYOUTS[self.layout].sections.as_ref()
    }

    /// Whether it should be given every record, and not only those that are selected.
    pub(crate) fn is_reading_head(&self) -> bool {
        self.head
            .as_ref()
            .is_some_and(|head| head.len() < HEAD_BYTES)
    }

    /// Keeps a record of its head, and returns the time that it states.
    pub(crate) fn read_head(&mut self, record: &str) -> Stamp {
        let (Some(sections), Some(head)) = (self.sectioning(), &mut self.head) else {
            return Stamp::None;
        };
        head.push_str(&record[..record.floor_char_boundary(HEAD_BYTES)]);
        head.push('\n');
        record
            .lines()
            .map(sections.time_stated_in)
            .max()
            .unwrap_or_default()
    }

    /// Makes do without its head.
    pub(crate) fn forget_head(&mut self) {
        self.head = None;
    }
}

/// A section, or what lies outside all sections, as its layout settles it.
pub(super) struct Part<'a> {
    pub(super) section: Option<&'a Section>,
    /// The hosts that its lines name, the latest last.
    pub(super) hosts: &'a [&'a str],
    pub(super) identity: &'a mut Identity,
}

impl<'a> Part<'a> {
    pub(super) fn title(&self) -> &'a str {
        self.section.map_or("", |section| &section.title)
    }

    /// The lines of its head.
    pub(super) fn lines(&self) -> std::str::Lines<'a> {
        let head = self.section.and_then(|section| section.head.as_deref());
        head.unwrap_or_default().lines()
    }
}

/// Every marker holds one of these.
pub(crate) fn marker_literals() -> impl Iterator<Item = &'static str> {
    let sectionings = LAYOUTS.iter().filter_map(|layout| layout.sections.as_ref());
    sectionings.flat_map(|sections| sections.literals).copied()
}

/// The marker that `line` is, if it is one. Inside a section only its own layout's count, since a container may print
/// anything.
pub(crate) fn marker(line: &str, open: Option<&Section>) -> Option<Marker> {
    // This is asked of every record that is parsed.
    let line = Some(line.trim_ascii()).filter(|line| line.ends_with("=="))?;
    let mut places =
        (0..LAYOUTS.len()).filter(|place| open.is_none_or(|open| open.layout == *place));
    places.find_map(|place| {
        let mut marker = (LAYOUTS[place].sections.as_ref()?.marker)(line)?;
        if let Marker::Start(section) = &mut marker {
            section.layout = place;
        }
        Some(marker)
    })
}
