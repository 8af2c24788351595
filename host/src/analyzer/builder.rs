//! Chooses an analyzer's plugins, settings and limits.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use super::baseline::Baseline;
use super::{Analyzer, Shared, Window};
use crate::control::{Control, OnProgress, Progress};
use crate::plugin::{Cache, Catalog, Choice, THREAD_STACK_BYTES, Trace, spare_address_space};
use crate::{Accept, Error, Limits};

/// More threads than this only add memory: reading and sorting then set the pace.
const MOST_DEFAULT_JOBS: usize = 8;

/// Configures an [`Analyzer`]. Everything is checked by [`build`](Self::build), before any input is read.
///
/// ```
/// let analyzer = whydown::Analyzer::builder().only("etcd-election").timezone("+02:00").build()?;
/// assert_eq!(analyzer.plugins().count(), 1);
/// # Ok::<(), whydown::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Builder {
    pub(super) choice: Choice,
    #[cfg(feature = "config")]
    pub(super) setup: super::config::Setup,
    limits: Limits,
    jobs: Option<NonZeroUsize>,
    window: Window,
    baseline: Vec<PathBuf>,
    accepted: Vec<Accept>,
    pub(super) on_progress: Option<OnProgress>,
}

impl std::fmt::Debug for Builder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Builder")
            .field("plugins", &self.choice.paths)
            .finish_non_exhaustive()
    }
}

impl Builder {
    pub(super) fn new() -> Self {
        Self {
            choice: Choice {
                cache: Cache::default_folder(),
                ..Choice::default()
            },
            limits: Limits::default(),
            jobs: None,
            #[cfg(feature = "config")]
            setup: Default::default(),
            window: Window::default(),
            baseline: Vec::new(),
            accepted: Vec::new(),
            on_progress: None,
        }
    }

    /// Adds a `.wasm` plugin, a `.yaml` rule pack, or all of them in a folder.
    pub fn plugins(mut self, path: impl Into<PathBuf>) -> Self {
        self.choice.paths.push(path.into());
        self
    }

    /// Leaves out all built-in plugins.
    pub fn without_builtin_plugins(mut self) -> Self {
        self.choice.without_builtin = true;
        self
    }

    /// Reports only this plugin or rule, and any others named the same way.
    pub fn only(mut self, id: impl Into<String>) -> Self {
        self.choice.only.push(id.into());
        self
    }

    /// Leaves out a plugin or a rule. Skipping a built-in plugin lets one of yours take its name.
    pub fn skip(mut self, id: impl Into<String>) -> Self {
        self.choice.skip.push(id.into());
        self
    }

    /// Changes one of a plugin's settings. The last value for a key wins.
    pub fn set(
        mut self,
        plugin: impl Into<String>,
        key: impl Into<String>,
        value: impl Into<String>,
    ) -> Self {
        let (settings, key) = (
            self.choice.settings.entry(plugin.into()).or_default(),
            key.into(),
        );
        settings.retain(|(known, _)| *known != key);
        settings.push((key, value.into()));
        self
    }

    /// Adds evidence of a good run. Errors that it also shows are then not reported, unless a specific rule knows them.
    pub fn baseline(mut self, path: impl Into<PathBuf>) -> Self {
        self.baseline.push(path.into());
        self
    }

    /// Keeps known findings out of the verdict. They are still listed.
    pub fn accept(mut self, known: Accept) -> Self {
        self.accepted.push(known);
        self
    }

    /// The year of times that have none. Where they cross New Year, the later one.
    pub fn year(mut self, year: i16) -> Self {
        self.window = self.window.year(year);
        self
    }

    /// The zone of times that have none: `UTC`, `+02:00` or `Europe/Berlin`.
    pub fn timezone(mut self, zone: impl Into<String>) -> Self {
        self.window = self.window.timezone(zone);
        self
    }

    /// Leaves out events before this time: RFC 3339, `2024-03-08 14:10` or `2024-03-08`. Undated events stay.
    pub fn since(mut self, time: impl Into<String>) -> Self {
        self.window = self.window.since(time);
        self
    }

    /// Leaves out events after this time, which becomes the end of the evidence.
    pub fn until(mut self, time: impl Into<String>) -> Self {
        self.window = self.window.until(time);
        self
    }

    /// How many threads work at once. By default one for each core, up to eight.
    pub fn jobs(mut self, jobs: NonZeroUsize) -> Self {
        self.jobs = Some(jobs);
        self
    }

    /// Changes the limits on input and plugins.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Where compiled plugins are kept, instead of the user's cache folder; `None` keeps none. Whoever can write
    /// there can run native code in this process, so a folder that others can write to is not used.
    pub fn cache(mut self, folder: Option<PathBuf>) -> Self {
        self.choice.cache = folder;
        self
    }

    /// The program and arguments that start a process which calls [`serve_compiler`](crate::serve_compiler). Only a
    /// shared library needs this, to hold the compiler to its memory limit: an executable starts itself.
    pub fn compiler_command(
        mut self,
        command: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        self.choice.compiler_command = command.into_iter().map(Into::into).collect();
        self
    }

    /// Parses every line instead of searching for the plugins' literals first. It is many times slower and must
    /// give the same findings, which is what it is for: checking that.
    pub fn parse_every_line(mut self) -> Self {
        self.choice.parse_every_line = true;
        self
    }

    /// Hears of each event that a plugin is sent, and of what the plugin says about it.
    pub fn trace(
        mut self,
        plugin: impl Into<String>,
        on_trace: impl Fn(Trace<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.choice.traced.push((plugin.into(), Arc::new(on_trace)));
        self
    }

    /// Hears how compiling goes, when plugins are not in the cache yet.
    pub fn on_progress(mut self, on_progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Arc::new(on_progress));
        self
    }

    /// Compiles and starts the plugins. A broken one is no error: see [`Analyzer::load_failures`].
    ///
    /// # Errors
    /// If the path of a plugin or a baseline is missing, two plugins share a name, or a name, setting, acceptance, time
    /// or zone is wrong.
    pub fn build(mut self) -> Result<Analyzer, Error> {
        #[cfg(feature = "config")]
        self.setup.apply(&mut self.choice, &mut self.accepted)?;
        self.accepted.iter().try_for_each(Accept::check)?;
        let time = self.window.parse()?;
        let cores = || {
            std::thread::available_parallelism()
                .map_or(1, |cores| cores.get().min(MOST_DEFAULT_JOBS))
        };
        let jobs = self.jobs.map_or_else(cores, NonZeroUsize::get);
        spare_address_space();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs)
            .stack_size(THREAD_STACK_BYTES)
            .thread_name(|_| "whydown".into());
        let pool = pool
            .build()
            .map_err(|error| Error::System(format!("cannot start {jobs} threads: {error}")))?;
        let control = Control {
            on_progress: self.on_progress.take(),
            ..Control::default()
        };
        let catalog = pool.install(|| Catalog::load(&self.choice, &self.limits, &control))?;
        for known in &self.accepted {
            catalog.check_accepted(known.rule(), &self.choice)?;
        }
        let rules = catalog.rule_graph();
        let Choice {
            only,
            skip,
            settings,
            ..
        } = self.choice;
        let mut shared = Shared {
            catalog: Arc::new(catalog),
            rules: Arc::new(rules),
            choices: format!("{only:?} {skip:?} {settings:?}"),
            window: self.window,
            limits: self.limits,
            time,
            jobs,
            pool: Arc::new(pool),
            baseline: Baseline::default(),
            accepted: self.accepted,
        };
        if !self.baseline.is_empty() {
            shared.baseline = Baseline::read(&shared, &self.baseline)?;
            shared.choices += &format!(" {:?}", self.baseline);
        }
        Ok(Analyzer(Arc::new(shared)))
    }
}
