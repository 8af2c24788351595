//! Decides which of the started plugins run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::attempts::Attempt;
use super::choice::Choice;
use super::description;
use super::start::NotStarted;
use crate::plugin::abi;
use crate::plugin::info::{LoadFailure, PluginInfo};
use crate::plugin::instance::{Instance, Recipe};
use crate::plugin::prose::{TEXT_BYTES, clip};
use crate::plugin::routes::Routes;
use crate::plugin::sandbox::{Guest, Tracer};
use crate::scan::SelectionBuilder;
use crate::{Error, mask};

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

/// Sorts the started plugins into those that run, those that failed, and those that the user left out.
#[derive(Default)]
pub(super) struct Admission {
    pub(super) plugins: Vec<Loaded>,
    pub(super) failures: Vec<LoadFailure>,
    pub(super) selection: SelectionBuilder,
    /// Plugins' names and rules' ids.
    pub(super) left_out: Vec<String>,
    /// The names that plugins had before their settings were applied.
    pub(super) first_names: Vec<String>,
}

impl Admission {
    pub(super) fn add(&mut self, attempt: Attempt, choice: &Choice) -> Result<(), Error> {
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
        let cause = clip(mask::sanitize(&cause.to_string()), TEXT_BYTES);
        self.failures.push(LoadFailure { name, path, cause });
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
