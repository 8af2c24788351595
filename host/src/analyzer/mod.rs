//! Runs the stages in order. This is the library's front door, and the CLI's.

mod analysis;
mod assemble;
mod builder;
mod export;
mod follow;
mod session;
mod tail;
mod updates;

use std::sync::Arc;

pub use analysis::{Analysis, Timings};
pub use builder::Builder;
pub use follow::Follow;
pub use session::Session;
pub use updates::Update;

use crate::chain::RuleGraph;
use crate::order::TimeOptions;
use crate::plugin::{Catalog, LoadFailure, PluginInfo};
use crate::report::Report;
use crate::{Error, Input, Limits};

struct Shared {
    catalog: Arc<Catalog>,
    rules: RuleGraph,
    limits: Limits,
    time: TimeOptions,
    jobs: usize,
    /// Plugins only ever run here, because these threads' stacks have room for them.
    pool: rayon::ThreadPool,
}

/// Compiled plugins, ready to analyze any number of inputs. Build one and share it: clones are cheap, and
/// analyses on different threads do not affect each other.
#[derive(Clone)]
pub struct Analyzer(Arc<Shared>);

impl std::fmt::Debug for Analyzer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_tuple("Analyzer")
            .field(
                &self
                    .plugins()
                    .map(|plugin| &plugin.name)
                    .collect::<Vec<_>>(),
            )
            .finish()
    }
}

impl Analyzer {
    /// An analyzer with the built-in plugins and their defaults.
    ///
    /// # Errors
    /// If the machine refuses the threads or memory that the sandbox needs.
    pub fn new() -> Result<Self, Error> {
        Self::builder().build()
    }

    /// Starts configuring one.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// Analyzes files, folders, archives and streams as one body of evidence.
    ///
    /// # Errors
    /// If a path is missing or nothing is readable. Damaged input is no error: see [`Report::problems`].
    pub fn analyze(
        &self,
        inputs: impl IntoIterator<Item = impl Into<Input>>,
    ) -> Result<Report, Error> {
        self.analysis(inputs).run()
    }

    /// Prepares an analysis that can be cancelled and watched.
    pub fn analysis(&self, inputs: impl IntoIterator<Item = impl Into<Input>>) -> Analysis {
        Analysis::new(self.clone(), inputs.into_iter().map(Into::into).collect())
    }

    /// Starts an analysis into which you push text and events as they come.
    #[must_use]
    pub fn session(&self) -> Session {
        Session::new(self.clone())
    }

    /// Follows growing files, folders and streams on a thread of its own, as an async stream of what is found.
    ///
    /// # Errors
    /// If a path is missing.
    pub fn follow(
        &self,
        inputs: impl IntoIterator<Item = impl Into<Input>>,
    ) -> Result<Follow, Error> {
        Follow::start(self.session(), inputs.into_iter().map(Into::into).collect())
    }

    /// The plugins that will run, by name.
    pub fn plugins(&self) -> impl Iterator<Item = &PluginInfo> {
        self.0.catalog.infos()
    }

    /// The plugin files that could not be loaded. They make every report incomplete.
    #[must_use]
    pub fn load_failures(&self) -> &[LoadFailure] {
        &self.0.catalog.failures
    }
}
