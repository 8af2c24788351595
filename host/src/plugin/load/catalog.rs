//! The plugins that the user chose, compiled and started before any input is read.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rayon::prelude::*;

use super::cache::Cache;
use super::choice::{Choice, plugin_of};
use super::error::LoadError;
use super::files::{Content, Unloaded, Wasm};
use super::folders::Search;
use super::start::{self, Interpreter, NotStarted, Started};
use super::{builtin, compile, description};
use crate::chain::{self, RuleGraph};
use crate::control::{Control, Stage};
use crate::names::suggestion;
use crate::plugin::abi;
use crate::plugin::accept::bounds;
use crate::plugin::info::{LoadFailure, PluginInfo};
use crate::plugin::instance::{Instance, Recipe};
use crate::plugin::run::routes::Routes;
use crate::plugin::runtime::Runtime;
use crate::plugin::sandbox::{Guest, Prepared, Tracer};
use crate::scan::{Selection, SelectionBuilder};
use crate::{Error, Limits, mask};

/// A plugin that has started once, and so is known to.
pub(crate) struct Loaded {
    pub(crate) info: PluginInfo,
    pub(crate) routes: Routes,
    pub(in crate::plugin) tracer: Option<Tracer>,
    recipe: Arc<Recipe>,
    /// The guest that was started to learn all this. The first analysis uses it.
    spare: Mutex<Option<Guest>>,
}

impl Loaded {
    pub(in crate::plugin) fn instance(&self) -> Instance {
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        Instance::new(self.recipe.clone(), spare.take())
    }
}

pub(crate) struct Catalog {
    /// By name.
    pub(crate) plugins: Vec<Loaded>,
    pub(crate) failures: Vec<LoadFailure>,
    /// What lies in the user's plugin folders, and is no plugin.
    pub(crate) passed_over: Vec<PathBuf>,
    pub(crate) selection: Selection,
    /// How long the host may take over one conclusion: as long as the plugin may.
    pub(crate) quoting_time: Duration,
    /// The names of the plugins that the user turned off, and the ids of their rules.
    left_out: Vec<String>,
    only: Vec<String>,
    skip: Vec<String>,
}

/// Compiles components, and tells the user how many are left.
struct Compiler<'a> {
    runtime: &'a Runtime,
    cache: Option<&'a Cache>,
    command: &'a [OsString],
    limits: &'a Limits,
    control: &'a Control,
    /// The SHA-256 of each component that the cache lacks.
    uncached: Vec<String>,
    done: AtomicU64,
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
struct Attempt {
    stem: String,
    path: Option<PathBuf>,
    sha256: String,
    started: Result<Started, NotStarted>,
}

/// Compiles all that needs it, and then starts each plugin. The order stays.
fn start_all(plugins: Vec<Unloaded>, choice: &Choice, mut compiler: Compiler<'_>) -> Vec<Attempt> {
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

/// Sorts the started plugins into those that run, those that failed, and those that the user left out.
#[derive(Default)]
struct Admission {
    plugins: Vec<Loaded>,
    failures: Vec<LoadFailure>,
    selection: SelectionBuilder,
    /// Plugins' names and rules' ids.
    left_out: Vec<String>,
    /// The names that plugins had before their settings were applied.
    first_names: Vec<String>,
}

impl Admission {
    fn add(&mut self, attempt: Attempt, choice: &Choice) -> Result<(), Error> {
        let Attempt {
            stem,
            path,
            sha256,
            started,
        } = attempt;
        let is_built_in = path.is_none();
        // The name of a user's file need not be its plugin's, so only `skip` can excuse its failure.
        let is_unwanted =
            choice.skips(&stem, is_built_in) || (is_built_in && choice.leaves_out(&stem, true));
        let started = match started {
            Ok(started) => started,
            Err(NotStarted::Misconfigured(error)) if !(is_unwanted && is_built_in) => {
                return Err(error);
            }
            Err(NotStarted::Broken(cause)) if !is_unwanted => {
                self.fail(stem, path, &cause);
                return Ok(());
            }
            Err(_) => {
                self.left_out.push(stem);
                return Ok(());
            }
        };
        self.first_names.extend(started.described_as);
        let abi::Plan {
            description,
            rules,
            subscriptions,
        } = started.plan;
        let info = description::info(description, rules, &subscriptions, path, sha256);
        if choice.leaves_out(&info.name, is_built_in) {
            self.left_out.extend(
                info.rules
                    .into_iter()
                    .map(|rule| rule.id)
                    .chain([info.name]),
            );
            return Ok(());
        }
        if let Some(first) = self
            .plugins
            .iter()
            .find(|loaded| loaded.info.name == info.name)
        {
            return Err(clash(&first.info, &info));
        }
        match Routes::new(&subscriptions, &mut self.selection) {
            Ok(routes) => self.plugins.push(Loaded {
                info,
                routes,
                tracer: started.recipe.tracer.clone(),
                recipe: Arc::new(started.recipe),
                spare: Mutex::new(started.spare),
            }),
            Err(cause) => self.fail(stem, info.path, &cause),
        }
        Ok(())
    }

    fn fail(&mut self, name: String, path: Option<PathBuf>, cause: &dyn std::fmt::Display) {
        let cause = bounds::clip(mask::sanitize(&cause.to_string()), bounds::TEXT_BYTES);
        self.failures.push(LoadFailure { name, path, cause });
    }
}

impl Catalog {
    /// Must run on a thread pool whose stacks have room for guests.
    pub(crate) fn load(choice: &Choice, limits: &Limits, control: &Control) -> Result<Self, Error> {
        let runtime = Runtime::shared()?;
        let cache = choice
            .cache
            .as_deref()
            .and_then(|folder| Cache::open(folder, &runtime.engine));
        let search = Search::of(&choice.paths)?;
        // The built-in plugins come first, so that a clash of names is blamed on the user's.
        let mut unloaded: Vec<Unloaded> = Unloaded::built_in(choice).collect();
        unloaded.par_extend(search.found.par_iter().map(Unloaded::read));
        let compiler = Compiler {
            runtime,
            cache: cache.as_ref(),
            command: &choice.compiler_command,
            limits,
            control,
            uncached: Vec::new(),
            done: AtomicU64::new(0),
        };
        let attempts = start_all(unloaded, choice, compiler);
        control.check()?;

        let mut admission = Admission::default();
        for attempt in attempts {
            admission.add(attempt, choice)?;
        }
        admission
            .plugins
            .sort_by(|a, b| a.info.name.cmp(&b.info.name));
        let catalog = Self {
            plugins: admission.plugins,
            failures: admission.failures,
            passed_over: search.passed_over,
            selection: admission.selection.build(choice.parse_every_line)?,
            quoting_time: limits.plugin_call_time,
            left_out: admission.left_out,
            only: choice.only.clone(),
            skip: choice.skip.clone(),
        };
        catalog.check_names(choice, &admission.first_names)?;
        Ok(catalog)
    }

    /// Refuses a name that matches nothing, since a typo would otherwise change the analysis in silence.
    fn check_names(&self, choice: &Choice, first_names: &[String]) -> Result<(), Error> {
        let unloaded = || self.unloaded(choice);
        let plugins = || {
            self.infos()
                .map(|info| info.name.as_str())
                .chain(unloaded())
                .chain(self.left_out.iter().map(String::as_str))
        };
        let known = || plugins().chain(self.rule_ids());
        for id in choice.only.iter().chain(&choice.skip) {
            if !known().any(|known| known == id) && !unloaded().any(|name| name == plugin_of(id)) {
                return Err(Error::Configuration(format!(
                    "there is no plugin or rule `{id}`{}",
                    suggestion(id, known())
                )));
            }
        }
        for name in choice
            .settings
            .keys()
            .chain(choice.traced.iter().map(|(name, _)| name))
        {
            if !plugins().any(|known| known == name) && !first_names.contains(name) {
                return Err(Error::Configuration(format!(
                    "there is no plugin `{name}`{}",
                    suggestion(name, plugins())
                )));
            }
        }
        if self.plugins.is_empty() && self.failures.is_empty() && !choice.without_builtin {
            return Err(Error::Configuration("no plugin is left to run".into()));
        }
        Ok(())
    }

    /// The plugins of which nothing tells which rules they have.
    fn unloaded<'a>(&'a self, choice: &'a Choice) -> impl Iterator<Item = &'a str> {
        let failed = self.failures.iter().map(|failure| failure.name.as_str());
        let absent = builtin::names().filter(|_| choice.without_builtin);
        failed
            .chain(absent)
            .filter(|name| self.infos().all(|info| info.name != *name))
    }

    /// Refuses to accept a rule that does not exist. One that is turned off for this run does.
    pub(crate) fn check_accepted(&self, rule: &str, choice: &Choice) -> Result<(), Error> {
        let left_out = self.left_out.iter().map(String::as_str);
        let known = Vec::from_iter(
            self.rule_ids()
                .chain(left_out)
                .filter(|id| id.contains('/')),
        );
        let may_have_it = |plugin: &str| rule.contains('/') && plugin == plugin_of(rule);
        if known.contains(&rule) || self.unloaded(choice).any(may_have_it) {
            return Ok(());
        }
        let hint = match known.iter().any(|id| plugin_of(id) == rule) {
            true => "; that is a plugin, whose rules `whydown rules` lists".into(),
            false => suggestion(rule, known),
        };
        Err(Error::Configuration(format!(
            "cannot accept `{rule}`: there is no such rule{hint}"
        )))
    }

    pub(crate) fn infos(&self) -> impl Iterator<Item = &PluginInfo> {
        self.plugins.iter().map(|loaded| &loaded.info)
    }

    fn rule_ids(&self) -> impl Iterator<Item = &str> {
        let rules = self.infos().flat_map(|info| &info.rules);
        rules.map(|rule| rule.id.as_str())
    }

    /// The ids of the rules that the user turned off, in order.
    pub(crate) fn skipped(&self) -> Vec<String> {
        let loaded: BTreeSet<&str> = self.rule_ids().collect();
        let left_out = self.left_out.iter().map(String::as_str);
        // A replacement for a built-in plugin may have the same rules.
        let mut skipped: BTreeSet<&str> = left_out
            .filter(|id| id.contains('/') && !loaded.contains(id))
            .collect();
        skipped.extend(loaded.iter().filter(|id| !self.reports(id)));
        skipped.into_iter().map(str::to_owned).collect()
    }

    /// Which of the loaded rules can explain which.
    pub(crate) fn rule_graph(&self) -> RuleGraph {
        let rules = self.infos().flat_map(|info| &info.rules);
        RuleGraph::new(rules.map(|rule| chain::Rule {
            id: rule.id.clone(),
            title: rule.title.clone(),
            collect: rule.collect.clone(),
            explains: rule.explains.clone(),
            explained_by: rule.explained_by.clone(),
            symptom_only: rule.symptom_only,
            is_fallback: rule.fallback,
            is_common: rule.common,
            distributions: rule.distributions.clone(),
        }))
    }

    /// Whether the user wants this rule's findings.
    pub(crate) fn reports(&self, rule: &str) -> bool {
        (self.only.is_empty()
            || self
                .only
                .iter()
                .any(|id| id == rule || id == plugin_of(rule)))
            && !self.skip.iter().any(|id| id == rule)
    }
}

fn clash(first: &PluginInfo, second: &PluginInfo) -> Error {
    let (name, path) = (
        &first.name,
        second.path.as_deref().unwrap_or(Path::new("")).display(),
    );
    Error::Configuration(match &first.path {
        None => format!(
            "{path} is named `{name}`, like a built-in plugin; rename it, or add `--skip {name}` to replace the built-in one"
        ),
        Some(other) => format!(
            "{} and {path} are both named `{name}`; rename or remove one",
            other.display()
        ),
    })
}
