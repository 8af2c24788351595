//! Builds an analyzer, and runs it.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use whydown::{Builder, Input};

use crate::attend::Attendant;
use crate::reports::Saved;

/// `whydown._options.Choices`.
#[derive(FromPyObject)]
struct Choices {
    plugins: Vec<PathBuf>,
    only: Vec<String>,
    skip: Vec<String>,
    settings: Vec<(String, String, String)>,
    baseline: Vec<PathBuf>,
    config: Option<PathBuf>,
    user_config: bool,
    since: Option<String>,
    until: Option<String>,
    timezone: Option<String>,
    year: Option<i16>,
    jobs: Option<NonZeroUsize>,
    limits: Limits,
}

/// `whydown.Limits`.
#[derive(FromPyObject)]
struct Limits {
    nesting_depth: Option<u32>,
    expansion_ratio: Option<u64>,
    files: Option<u64>,
    line_bytes: Option<usize>,
    document_bytes: Option<usize>,
    yaml_aliases: Option<usize>,
    plugin_memory_bytes: Option<usize>,
    plugin_call_time: Option<Duration>,
    plugin_compile_time: Option<Duration>,
}

impl Choices {
    fn builder(self) -> Builder {
        let mut builder = whydown::Analyzer::builder().limits(self.limits.over_defaults());
        builder = self.plugins.into_iter().fold(builder, Builder::plugins);
        builder = self.only.into_iter().fold(builder, Builder::only);
        builder = self.skip.into_iter().fold(builder, Builder::skip);
        builder = self.baseline.into_iter().fold(builder, Builder::baseline);
        builder = self.config.into_iter().fold(builder, Builder::config);
        builder = self.since.into_iter().fold(builder, Builder::since);
        builder = self.until.into_iter().fold(builder, Builder::until);
        builder = self.timezone.into_iter().fold(builder, Builder::timezone);
        builder = self.year.into_iter().fold(builder, Builder::year);
        builder = self.jobs.into_iter().fold(builder, Builder::jobs);
        for (plugin, key, value) in self.settings {
            builder = builder.set(plugin, key, value);
        }
        if self.user_config {
            builder = builder.user_config();
        }
        builder
    }
}

impl Limits {
    fn over_defaults(self) -> whydown::Limits {
        let mut all = whydown::Limits::default();
        all.nesting_depth = self.nesting_depth.unwrap_or(all.nesting_depth);
        all.expansion_ratio = self.expansion_ratio.unwrap_or(all.expansion_ratio);
        all.files = self.files.unwrap_or(all.files);
        all.line_bytes = self.line_bytes.unwrap_or(all.line_bytes);
        all.document_bytes = self.document_bytes.unwrap_or(all.document_bytes);
        all.yaml_aliases = self.yaml_aliases.unwrap_or(all.yaml_aliases);
        all.plugin_memory_bytes = self.plugin_memory_bytes.unwrap_or(all.plugin_memory_bytes);
        all.plugin_call_time = self.plugin_call_time.unwrap_or(all.plugin_call_time);
        all.plugin_compile_time = self.plugin_compile_time.unwrap_or(all.plugin_compile_time);
        all
    }
}

#[pyclass(frozen, module = "whydown._native")]
pub(crate) struct Analyzer {
    analyzer: whydown::Analyzer,
    /// The process that has its threads.
    #[pyo3(get)]
    process: u32,
}

#[pymethods]
impl Analyzer {
    #[new]
    fn new(python: Python<'_>, choices: Choices, compiler: Vec<OsString>) -> PyResult<Self> {
        let builder = choices.builder().compiler_command(compiler);
        Ok(Self {
            analyzer: Attendant::new(python).run(|_| builder.build())?,
            process: std::process::id(),
        })
    }

    fn analyze<'py>(
        &self,
        python: Python<'py>,
        paths: Vec<PathBuf>,
        streams: Vec<(String, Bound<'py, PyAny>)>,
        surroundings: bool,
    ) -> PyResult<Saved> {
        let mut attendant = Attendant::new(python);
        let mut inputs = Vec::from_iter(paths.into_iter().map(Input::path));
        for (name, next_chunk) in streams {
            inputs.push(Input::reader(name, attendant.stream(next_chunk)));
        }
        let mut analysis = self.analyzer.analysis(inputs);
        if surroundings {
            analysis = analysis.with_surroundings();
        }
        attendant.run(|cancel| Ok(Saved::of(&analysis.cancel_with(cancel).run()?)))
    }

    fn identity(&self) -> String {
        self.analyzer.identity()
    }

    fn load_failures(&self) -> Vec<String> {
        let failures = self.analyzer.load_failures().iter();
        failures.map(ToString::to_string).collect()
    }
}

impl Drop for Analyzer {
    /// A forked child leaks it, since freeing it would wait for locks whose holders are gone.
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget(self.analyzer.clone());
        }
    }
}

#[pyfunction]
pub(crate) fn serve_compiler() {
    whydown::serve_compiler();
}
