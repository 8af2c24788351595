//! Reads all input once, and spools the events that some plugin subscribes to, with their times as written.
//!
//! Invariants:
//! - Selecting never changes a result: `Selection::parse_every_line` yields the same events.
//! - Nothing here depends on the number of threads, or on the order or packing of the files.
//! - Line numbers match `grep -n` on the unpacked file.

mod boundaries;
pub(crate) mod event_file;
mod lines;
mod literals;
mod output;
mod scanner;
mod selection;
mod source;
mod stretch;
mod workers;

pub(crate) use boundaries::line_start;
pub(crate) use output::{Block, Harvest, Output};
pub(crate) use scanner::{Context, Scanner, Scratch, WINDOW_BYTES};
pub(crate) use selection::{Selection, SelectionBuilder};
pub(crate) use source::{MICROS_PER_DAY, Scanned, full_date};
pub(crate) use workers::Scan;
