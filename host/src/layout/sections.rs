//! Layouts that are one file, in which marker lines set many logs apart.

use super::collectors::LAYOUTS;
use super::identity::Identity;

/// How a layout divides a file.
pub(super) struct Sectioning {
    /// Every marker holds one of these. The scan searches for them, so they should be rare and 11 bytes or longer.
    pub(super) literals: &'static [&'static str],
    /// Reads a line, trimmed, that may be a marker.
    pub(super) marker: fn(&str) -> Option<Marker>,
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
}

fn sectionings() -> impl Iterator<Item = &'static Sectioning> {
    LAYOUTS.iter().filter_map(|layout| layout.sections.as_ref())
}

/// Every marker holds one of these.
pub(crate) fn marker_literals() -> impl Iterator<Item = &'static str> {
    sectionings()
        .flat_map(|sections| sections.literals)
        .copied()
}

/// The marker that `line` is, if it is one.
pub(crate) fn marker(line: &str) -> Option<Marker> {
    // This is asked of every record that is parsed.
    let line = Some(line.trim_ascii()).filter(|line| line.ends_with("=="))?;
    sectionings().find_map(|sections| (sections.marker)(line))
}
