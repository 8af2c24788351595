//! The plugins that the user chose, compiled and started before any input is read.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use rayon::prelude::*;

use super::admission::Admission;
pub(crate) use super::admission::Loaded;
use super::attempts::{Compiler, start_all};
use super::builtin;
use super::cache::Cache;
use super::choice::{Choice, plugin_of};
use super::files::Unloaded;
use super::folders::Search;
use crate::chain::{self, RuleGraph};
use crate::control::Control;
use crate::names::suggestion;
use crate::plugin::info::{LoadFailure, PluginInfo};
use crate::plugin::runtime::Runtime;
use crate::scan::Selection;
use crate::{Error, Limits};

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
        let mut unloaded = Unloaded::built_in(choice);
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
