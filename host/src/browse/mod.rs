//! Questions about the evidence itself: its logs, its objects, and the lines around a quote.
//!
//! Ask them with [`Analysis::logs`](crate::Analysis::logs), [`get`](crate::Analysis::get) and
//! [`show`](crate::Analysis::show). No plugin runs. All text in an answer is masked and safe to print, and filters
//! see only masked text, so that they cannot be used to guess a secret.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use whydown::browse::{LogFormat, LogQuery};
//! use whydown::{Analyzer, Input, Level};
//!
//! let log = "2024-03-08T10:00:00Z INFO started\n2024-03-08T10:00:05Z ERROR disk full\n";
//! let analyzer = Analyzer::builder().without_builtin_plugins().build()?;
//! let mut query = LogQuery::default();
//! query.level = Some(Level::Error);
//! let mut lines = Vec::new();
//! analyzer.analysis([Input::text("app.log", log)]).logs(&query, |line| {
//!     lines.push(line.render(LogFormat::Cat, false));
//!     ControlFlow::Continue(())
//! })?;
//! assert!(lines.len() == 1 && lines[0].contains("disk full"));
//! # Ok::<(), whydown::Error>(())
//! ```

mod get;
mod logs;
mod selector;
mod show;
mod words;

use std::sync::Arc;

pub(crate) use get::get;
pub use get::{GetQuery, Object, ObjectForm, ObjectFormat, Objects};
pub(crate) use logs::logs;
pub use logs::{LogFormat, LogLine, LogQuery, LogSummary};
pub use show::{Excerpt, ShowQuery};
pub(crate) use show::{show, surround};

use crate::Error;
use crate::control::Control;
use crate::order::{Sources, TimeOptions};
use crate::report::Problem;
use crate::scan::{Block, Selection};
use crate::spool::Spool;

/// What a scan has selected for a query, and what is needed to put it in order.
pub(crate) struct Selected {
    pub(crate) blocks: Vec<Block>,
    pub(crate) spool: Arc<Spool>,
    pub(crate) sources: Sources,
    pub(crate) problems: Vec<Problem>,
    pub(crate) time: TimeOptions,
    pub(crate) control: Control,
    pub(crate) pool: Arc<rayon::ThreadPool>,
}

/// Scans the input. It can be called once.
type Select<'a> = &'a mut dyn FnMut(&Selection) -> Result<Selected, Error>;
