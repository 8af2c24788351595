//! Turns text into normalized events. This stage knows formats, never failures, and does no I/O.

mod bytes;
pub(crate) mod document;
pub(crate) mod envelope;
mod event;
pub(crate) mod field;
mod format;
pub(crate) mod line;
pub(crate) mod metrics;

pub(crate) use event::{Event, KUBERNETES_EVENT, Kind, Level, STAND_IN_YEAR, Span, Stamp};
pub(crate) use format::Format;
