//! Compiles and starts all plugins side by side.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::cache::Cache;
use super::choice::Choice;
use super::compile;
use super::error::LoadError;
use super::files::{Content, Unloaded, Wasm};
use super::start::{self, Interpreter, NotStarted, Started};
use crate::Limits;
use crate::control::{Control, Stage};
use crate::plugin::runtime::Runtime;
use crate::plugin::sandbox::Prepared;

/// Compiles components, and tells the user how many are left.
pub(super) struct Compiler<'a> {
    pub(super) runtime: &'a Runtime,
    pub(super) cache: Option<&'a Cache>,
    pub(super) command: &'a [OsString],
    pub(super) limits: &'a Limits,
    pub(super) control: &'a Control,
    /// The SHA-256 of each component that the cache lacks.
    pub(super) uncached: Vec<String>,
    pub(super) done: AtomicU64,
}

impl Compiler<'_> {
    fn expect<'a>(&mut self, components: impl Iterator<Item = Wasm<'a>>) {
        let is_cached = |wasm: &Wasm<'_>| {
            self.cache
                .is_some_and(|cache| cache.holds_component(wasm.sha256))
        };
        self.uncached = components
            .filter(|wasm| !is_cached(wasm))
            .map(|wasm| wasm.sha256.into())
            .collect();
        if !self.uncached.is_empty() {
            self.report(0);
        }
    }

    fn report(&self, done: u64) {
        self.control
            .progress(Stage::Compiling, done, Some(self.uncached.len() as u64));
    }

    fn prepare(&self, wasm: Wasm<'_>) -> Result<Prepared, LoadError> {
        let prepared = compile::prepare(wasm, self.runtime, self.cache, self.command, self.limits);
        if self.uncached.iter().any(|sha256| sha256 == wasm.sha256) {
            self.report(self.done.fetch_add(1, Ordering::Relaxed) + 1);
        }
        prepared
    }
}

/// What came of starting one file or folder.
pub(super) struct Attempt {
    pub(super) stem: String,
    pub(super) path: Option<PathBuf>,
    pub(super) sha256: String,
    pub(super) started: Result<Started, NotStarted>,
}

/// Compiles all that needs it, and then starts each plugin. The order stays.
pub(super) fn start_all(
    plugins: Vec<Unloaded>,
    choice: &Choice,
    mut compiler: Compiler<'_>,
) -> Vec<Attempt> {
    let interpreter = plugins
        .iter()
        .any(Unloaded::is_pack)
        .then(Unloaded::interpreter);
    compiler.expect(
        plugins
            .iter()
            .chain(&interpreter)
            .filter_map(Unloaded::wasm),
    );
    let (limits, cache) = (compiler.limits, compiler.cache);
    let prepare = |plugin: &Unloaded| plugin.wasm().map(|wasm| compiler.prepare(wasm));
    let (interpreter, components) = rayon::join(
        || {
            let file = interpreter?;
            Some(Interpreter {
                prepared: prepare(&file)?,
                sha256: file.sha256,
                cache,
            })
        },
        || {
            plugins
                .par_iter()
                .with_max_len(1)
                .map(prepare)
                .collect::<Vec<_>>()
        },
    );
    let start = |(plugin, prepared): (Unloaded, Option<Result<Prepared, LoadError>>)| {
        let started = match (plugin.content, prepared, &interpreter) {
            (Err(error), ..) | (_, Some(Err(error)), _) => Err(error.into()),
            (_, Some(Ok(prepared)), _) => start::component(prepared, choice, limits),
            (Ok(Content::Pack(files)), _, Some(interpreter)) => {
                interpreter.start(files, &plugin.sha256, choice, limits)
            }
            (Ok(_), None, _) => {
                unreachable!("each component was prepared, and the interpreter if there is a pack")
            }
        };
        Attempt {
            stem: plugin.stem,
            path: plugin.path,
            sha256: plugin.sha256,
            started,
        }
    };
    plugins
        .into_par_iter()
        .zip(components)
        .with_max_len(1)
        .map(start)
        .collect()
}
