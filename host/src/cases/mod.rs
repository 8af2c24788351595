//! Many cases side by side: a folder of their reports, and its index.
//!
//! Invariants:
//! - A diagnosis is only ever replaced by one of the same evidence, or of more of it.
//! - An entry that shows a sign of not having arrived whole never has a complete report.
//! - No file name, link or receipt holds a secret from an entry's name.

mod arrival;
mod case;
mod contents;
mod entry;
mod filing;
mod index;
mod names;
mod receipt;
mod saved;
mod store;

pub use case::{Case, CaseStatus};
pub use entry::Entry;
pub use filing::Filed;
pub use index::CaseIndex;
pub use saved::{Indexed, Unlisted};
pub use store::CaseStore;
