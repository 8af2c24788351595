//! Reads all input once, and spools the events that some plugin subscribes to, with their times as written.
//!
//! Invariants:
//! - Selecting never changes a result: `Selection::parse_every_line` yields the same events.
//! - Nothing here depends on the number of threads, or on the order or packing of the files.
//! - Line numbers match `grep -n` on the unpacked file.

mod boundaries;
mod documents;
mod error_marks;
pub(crate) mod event_file;
mod export;
mod forms;
mod lines;
mod literals;
mod output;
mod pass;
mod printouts;
mod query;
mod scanner;
mod sections;
mod selection;
mod short_literals;
mod source;
mod stretch;
mod surroundings;
mod voices;
mod workers;

pub(crate) use boundaries::line_start;
pub(crate) use error_marks::has_error_mark;
pub(crate) use forms::{Form, NODE_KINDS};
pub(crate) use output::{Block, Harvest, Output};
pub(crate) use query::Sieve;
pub(crate) use scanner::{Context, PASTE_BYTES, Scanner, Scratch, WINDOW_BYTES};
pub(crate) use selection::{Selection, SelectionBuilder};
pub(crate) use source::{Bounds, Scanned, full_date};
pub(crate) use voices::{Heard, MAX_VOICES, Style, Voice, Voices};
pub(crate) use workers::Scan;
