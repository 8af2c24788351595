//! Runs the stages in order. This is the library's front door, and the CLI's.

mod analysis;
mod assemble;
mod baseline;
mod browse;
mod builder;
#[cfg(feature = "config")]
mod config;
mod export;
mod follow;
mod reload;
mod session;
mod tail;
mod updates;
mod window;

use std::sync::Arc;

use sha2::{Digest, Sha256};

pub use analysis::{Analysis, Timings};
pub use builder::Builder;
pub use follow::Follow;
pub use reload::Reloader;
pub use session::Session;
pub use updates::Update;
pub use window::Window;

use crate::chain::{Accept, Accepts, RuleGraph};
use crate::order::TimeOptions;
use crate::plugin::{Catalog, LoadFailure, PluginInfo, Run};
use crate::report::Report;
use crate::{Error, Input, Limits};

#[derive(Clone)]
struct Shared {
    catalog: Arc<Catalog>,
    rules: Arc<RuleGraph>,
    limits: Limits,
    baseline: baseline::Baseline,
    accepted: Vec<Accept>,
    /// What was said about plugins, besides their files, in a form that only needs to be compared.
    choices: String,
    window: Window,
    /// The window, parsed.
    time: TimeOptions,
    jobs: usize,
    /// Plugins only ever run here, because these threads' stacks have room for them.
    pool: Arc<rayon::ThreadPool>,
}

impl Shared {
    /// As of now, so that an entry also runs out in a program that runs for long.
    fn accepts(&self) -> Accepts<'_> {
        Accepts {
            entries: &self.accepted,
            today: jiff::tz::Offset::UTC
                .to_datetime(jiff::Timestamp::now())
                .date(),
        }
    }

    /// Call it in `pool`.
    fn start_run(&self) -> Run {
        Run::start(
            Arc::clone(&self.catalog),
            &self.limits,
            &self.baseline.messages,
        )
    }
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

    /// The same plugins and threads, for analyses and sessions with other times. It costs no more than a clone.
    /// What `window` leaves unset stays as it was.
    ///
    /// ```
    /// use whydown::{Analyzer, Input, Window};
    ///
    /// let log = "2024-03-08T10:00:00Z etcdserver: leader changed\n2024-03-08T12:00:00Z started\n";
    /// let later = Analyzer::new()?.within(Window::default().since("2024-03-08 11:00"))?;
    /// assert!(later.analyze([Input::text("api.log", log)])?.findings.is_empty());
    /// # Ok::<(), whydown::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a time, year or zone is wrong.
    pub fn within(&self, window: Window) -> Result<Self, Error> {
        let window = window.or(self.0.window.clone());
        Ok(Self(Arc::new(Shared {
            time: window.parse()?,
            window,
            ..Shared::clone(&self.0)
        })))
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

    /// A digest of all that a report depends on besides its input. A saved report is out of date once this differs.
    #[must_use]
    pub fn identity(&self) -> String {
        let Shared {
            choices,
            limits,
            window,
            ..
        } = &*self.0;
        let (version, failures) = (env!("CARGO_PKG_VERSION"), self.load_failures());
        let mut digest = Sha256::new_with_prefix(format!(
            "{version} {choices} {limits:?} {window:?} {failures:?}"
        ));
        self.plugins()
            .for_each(|plugin| digest.update(&plugin.sha256));
        let Accepts { entries, today } = self.0.accepts();
        for entry in entries {
            digest.update(format!("{entry:?} {}", entry.has_expired(today)));
        }
        format!("{:x}", digest.finalize())
    }

    /// What lies in the plugin folders and is not loaded, apart from hidden files and documentation.
    #[must_use]
    pub fn passed_over(&self) -> &[std::path::PathBuf] {
        &self.0.catalog.passed_over
    }
}
