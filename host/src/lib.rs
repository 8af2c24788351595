//! Finds out why a Kubernetes or OpenShift cluster is down, from the evidence that was collected.
//!
//! Build an [`Analyzer`] once, and give it paths, streams or text. It returns a typed [`Report`](report::Report)
//! with the root cause, the quoted proof and the next steps. The library never prints, exits or installs a global
//! `tracing` subscriber.
//!
//! ```
//! use whydown::{Analyzer, Input};
//!
//! let analyzer = Analyzer::new()?;
//! let report = analyzer.analyze([Input::text("ci.log", "Error from server: etcdserver: request timed out")])?;
//! for root in report.roots() {
//!     println!("{}: {}", root.rule, root.title);
//! }
//! assert_eq!(report.alarms().count(), 1);
//! # Ok::<(), whydown::Error>(())
//! ```

#![warn(missing_docs)]

// What every stage may use.
mod control;
mod error;
mod event;
mod fingerprint;
#[cfg(test)]
mod fuzz;
mod limits;
mod mask;
mod names;
mod quotes;
pub mod report;
mod stamp;
mod time;
mod words;

// The stages. Each imports only those above it.
mod parse;

mod layout;

mod input;

mod spool;

mod scan;

mod order;

pub mod browse;

mod chain;

mod plugin;

mod render;

mod output;

mod analyzer;

mod anonymize;

mod cases;

pub use analyzer::{
    Analysis, Analyzer, Builder, Follow, Reloader, Session, Timings, Update, Window,
};
pub use anonymize::Anonymizer;
pub use cases::{Case, CaseIndex, CaseStatus, CaseStore, Entry, Filed, Indexed, Unlisted};
pub use chain::Accept;
pub use control::{Cancel, Progress, Stage};
pub use error::Error;
pub use event::{Event, EventKind, Level};
pub use input::{Confinement, Input};
pub use limits::Limits;
pub use mask::{redact, sanitize};
pub use output::{OutputFile, Replace};
pub use plugin::{
    Example, Expectation, LoadFailure, PluginInfo, RuleInfo, SettingInfo, Trace, serve_compiler,
};
pub use render::{Format, RenderOptions};
