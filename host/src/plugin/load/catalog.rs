//! The plugins that the user chose, compiled and started before any input is read.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rayon::prelude::*;

use super::builtin;
use super::cache::Cache;
use super::choice::{Choice, plugin_of};
use super::compile::{self, Prepared};
use super::description;
use super::files::{self, File};
use super::start::{NotStarted, Started, start};
use crate::chain::{self, RuleGraph};
use crate::control::{Control, Stage};
use crate::names::suggestion;
use crate::plugin::accept::bounds;
use crate::plugin::info::{LoadFailure, PluginInfo};
use crate::plugin::instance::{Instance, Tracer};
use crate::plugin::run::batch::Routes;
use crate::plugin::runtime::Runtime;
use crate::scan::{Selection, SelectionBuilder};
use crate::{Error, Limits, mask};

/// A plugin that has started once, and so is known to.
pub(crate) struct Loaded {
    pub(crate) info: PluginInfo,
    pub(crate) routes: Routes,
    pub(crate) tracer: Option<Tracer>,
    prepared: Prepared,
    settings: Vec<(String, String)>,
    /// The instance that was started to learn all this. The first analysis uses it.
    spare: Mutex<Option<Instance>>,
}

impl Loaded {
    pub(crate) fn instance(&self, limits: &Limits) -> Result<Instance, String> {
        if let Some(spare) = self
            .spare
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
        {
            return Ok(spare);
        }
        let mut instance = Instance::new(&self.prepared, limits, self.tracer.clone())?;
        instance.start(&self.settings)??;
        Ok(instance)
    }
}

pub(crate) struct Catalog {
    /// By name.
    pub(crate) plugins: Vec<Loaded>,
    pub(crate) failures: Vec<LoadFailure>,
    pub(crate) selection: Selection,
    /// How long the host may take over one conclusion: as long as the plugin may.
    pub(crate) quoting_time: Duration,
    only: Vec<String>,
    skip: Vec<String>,
}

impl Catalog {
    /// Must run on a thread pool whose stacks have room for guests.
    pub(crate) fn load(choice: &Choice, limits: &Limits, control: &Control) -> Result<Self, Error> {
        let runtime = Runtime::shared()?;
        let cache = choice
            .cache
            .as_deref()
            .and_then(|folder| Cache::open(folder, &runtime.engine));
        let files = files::wanted(choice)?;
        let interpreter = files
            .iter()
            .any(|file| file.is_pack)
            .then(|| File::builtin("rule-pack.wasm", builtin::INTERPRETER));
        let components: Vec<&File> = files
            .iter()
            .filter(|file| !file.is_pack)
            .chain(&interpreter)
            .collect();
        let is_cached = |file: &File| {
            cache
                .as_ref()
                .is_some_and(|cache| cache.holds(&file.sha256))
        };
        let (done, total) = (
            AtomicU64::new(0),
            components.iter().filter(|file| !is_cached(file)).count() as u64,
        );
        if total > 0 {
            control.progress(Stage::Compiling, 0, Some(total));
        }
        let prepare = |file: &&File| {
            let was_cached = total == 0 || is_cached(file);
            let prepared = compile::prepare(
                file.content.as_ref()?,
                &file.sha256,
                runtime,
                cache.as_ref(),
                limits,
            );
            if !was_cached {
                control.progress(
                    Stage::Compiling,
                    done.fetch_add(1, Ordering::Relaxed) + 1,
                    Some(total),
                );
            }
            prepared
        };
        let mut prepared: Vec<Result<Prepared, String>> =
            components.par_iter().with_max_len(1).map(prepare).collect();
        let interpreter = interpreter.as_ref().and_then(|_| prepared.pop());
        let mut prepared = prepared.into_iter();
        let paired: Vec<_> = files
            .iter()
            .filter_map(|file| {
                Some((
                    file,
                    if file.is_pack {
                        interpreter.clone()?
                    } else {
                        prepared.next()?
                    },
                ))
            })
            .collect();
        let started: Vec<_> = paired
            .into_par_iter()
            .with_max_len(1)
            .map(|(file, prepared)| {
                (
                    file,
                    prepared
                        .map_err(NotStarted::Broken)
                        .and_then(|it| start(file, it, choice, limits)),
                )
            })
            .collect();
        control.check()?;
        Self::assemble(started, choice, limits)
    }

    fn assemble(
        started: Vec<(&File, Result<Started, NotStarted>)>,
        choice: &Choice,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let mut selection = SelectionBuilder::default();
        let (mut plugins, mut failures, mut left_out) =
            (Vec::<Loaded>::new(), Vec::new(), Vec::new());
        let mut first_names = Vec::new();
        for (file, started) in started {
            let mut fail = |cause: String| {
                let cause = bounds::clip(mask::sanitize(&cause), bounds::TEXT_BYTES);
                failures.push(LoadFailure {
                    name: file.stem.clone(),
                    path: file.path.clone(),
                    cause,
                });
            };
            let checked = started.and_then(|started| {
                Ok((
                    description::check(&started.plan, file.path.clone(), &file.sha256)?,
                    started,
                ))
            });
            let (
                info,
                Started {
                    prepared,
                    instance,
                    plan,
                    settings,
                    tracer,
                    described_as,
                },
            ) = match checked {
                Ok(checked) => checked,
                Err(NotStarted::Refused(error)) => return Err(error),
                Err(NotStarted::Broken(_))
                    if file.path.is_some() && choice.skips_own(&file.stem) =>
                {
                    left_out.push(file.stem.clone());
                    continue;
                }
                Err(NotStarted::Broken(cause)) => {
                    fail(cause);
                    continue;
                }
            };
            first_names.push(described_as);
            if choice.skips_own(&info.name) || !choice.admits(&info.name) {
                left_out.extend(
                    info.rules
                        .into_iter()
                        .map(|rule| rule.id)
                        .chain([info.name]),
                );
            } else if let Some(first) = plugins.iter().find(|loaded| loaded.info.name == info.name)
            {
                return Err(clash(&first.info, &info));
            } else {
                match Routes::new(&plan.subscriptions, &mut selection) {
                    Ok(routes) => plugins.push(Loaded {
                        info,
                        routes,
                        tracer,
                        prepared,
                        settings,
                        spare: Mutex::new(Some(instance)),
                    }),
                    Err(cause) => fail(cause),
                }
            }
        }
        plugins.sort_by(|a, b| a.info.name.cmp(&b.info.name));
        let (only, skip) = (choice.only.clone(), choice.skip.clone());
        let selection = selection.build(choice.parse_every_line)?;
        let catalog = Self {
            plugins,
            failures,
            selection,
            quoting_time: limits.plugin_call_time,
            only,
            skip,
        };
        catalog.check_names(choice, &left_out, &first_names)?;
        Ok(catalog)
    }

    /// Refuses a name that matches nothing, since a typo would otherwise change the analysis in silence.
    fn check_names(
        &self,
        choice: &Choice,
        left_out: &[String],
        first_names: &[String],
    ) -> Result<(), Error> {
        let running = |name: &str| {
            self.infos().any(|info| info.name == name) || left_out.iter().any(|other| other == name)
        };
        let unloaded = || {
            self.failures
                .iter()
                .map(|failure| failure.name.as_str())
                .chain(builtin::names())
                .filter(|name| !running(name))
        };
        let plugins = || {
            self.infos()
                .map(|info| info.name.as_str())
                .chain(unloaded())
                .chain(left_out.iter().map(String::as_str))
        };
        let known = || {
            plugins().chain(
                self.infos()
                    .flat_map(|info| info.rules.iter().map(|rule| rule.id.as_str())),
            )
        };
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

    pub(crate) fn infos(&self) -> impl Iterator<Item = &PluginInfo> {
        self.plugins.iter().map(|loaded| &loaded.info)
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
