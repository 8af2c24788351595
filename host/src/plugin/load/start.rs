//! Starts one plugin with the user's settings, to learn its plan.

use sha2::{Digest, Sha256};

use super::cache::Cache;
use super::choice::Choice;
use super::description;
use super::error::LoadError;
use crate::names::suggestion;
use crate::plugin::abi;
use crate::plugin::instance::{Recipe, Settings};
use crate::plugin::sandbox::{CallError, Guest, Prepared, Tracer};
use crate::{Error, Limits, mask};

/// The attribute in which the interpreter notes what it worked out from a pack, and the setting in which it takes
/// that back, so that it need not read every rule again.
const MEMO: &str = "memo";

pub(super) struct Started {
    pub(super) recipe: Recipe,
    /// Checked, and with its prose masked.
    pub(super) plan: abi::Plan,
    /// The instance that gave the plan, if an analysis can use it.
    pub(super) spare: Option<Guest>,
    /// The name that it had before its settings gave it another.
    pub(super) described_as: Option<String>,
}

/// A broken plugin is reported and the others run; a wrong setting stops everything.
pub(super) enum NotStarted {
    Broken(LoadError),
    Misconfigured(Error),
}

impl<E: Into<LoadError>> From<E> for NotStarted {
    fn from(cause: E) -> Self {
        Self::Broken(cause.into())
    }
}

pub(super) fn component(
    prepared: Prepared,
    choice: &Choice,
    limits: &Limits,
) -> Result<Started, NotStarted> {
    let mut recipe = Recipe::new(prepared, Settings::new(), limits);
    let mut guest = recipe.guest()?;
    let description = guest.describe()?;
    let asked = Asked::of(&description, choice)?;
    asked.add_to(&mut recipe);
    if recipe.tracer.is_some() {
        guest = recipe.guest()?;
    }
    let mut plan = guest
        .start(&recipe.settings)
        .map_err(|error| asked.blame(error.into()))?;
    // The ABI lets settings give a plugin another name, and with it other settings.
    if plan.description.name != description.name {
        let asked = Asked::of(&plan.description, choice)?;
        if asked.add_to(&mut recipe) {
            guest = recipe.guest()?;
            plan = guest
                .start(&recipe.settings)
                .map_err(|error| asked.blame(error.into()))?;
        }
    }
    Ok(Started {
        recipe,
        plan: description::checked(plan)?,
        spare: Some(guest),
        described_as: Some(description.name),
    })
}

/// Starts rule packs. With a warm cache that runs none of their code.
pub(super) struct Interpreter<'a> {
    pub(super) prepared: Result<Prepared, LoadError>,
    pub(super) sha256: String,
    pub(super) cache: Option<&'a Cache>,
}

impl Interpreter<'_> {
    pub(super) fn start(
        &self,
        files: Settings,
        sha256: &str,
        choice: &Choice,
        limits: &Limits,
    ) -> Result<Started, NotStarted> {
        let mut recipe = Recipe::new(self.prepared.clone()?, files, limits);
        let mut plan = self.plan(&recipe, sha256, &[])?;
        let asked = Asked::of(&plan.description, choice)?;
        if asked.add_to(&mut recipe) {
            plan = self
                .plan(&recipe, sha256, asked.settings)
                .map_err(|error| asked.blame(error))?;
        }
        let attributes = plan.description.attributes.drain(..);
        recipe
            .settings
            .extend(attributes.filter(|(key, _)| key == MEMO));
        recipe.is_silent_without_events = recipe.tracer.is_none();
        Ok(Started {
            recipe,
            plan,
            spare: None,
            described_as: None,
        })
    }

    fn plan(
        &self,
        recipe: &Recipe,
        sha256: &str,
        settings: &[(String, String)],
    ) -> Result<abi::Plan, LoadError> {
        // A traced pack subscribes to more.
        let cache = self.cache.filter(|_| recipe.tracer.is_none());
        // All that the plan depends on. The version stands for the checks and masks that it has passed.
        let inputs = (
            env!("CARGO_PKG_VERSION"),
            &self.sha256,
            sha256,
            settings,
            &recipe.limits,
        );
        let key = format!("{:x}", Sha256::digest(format!("{inputs:?}")));
        if let Some(plan) = cache.and_then(|cache| cache.plan(&key)) {
            return Ok(plan);
        }
        let plan = description::checked(recipe.guest()?.start(&recipe.settings)?)?;
        if let Some(cache) = cache {
            cache.store_plan(&key, &plan);
        }
        Ok(plan)
    }
}

/// What the user asked of the plugin with one name.
struct Asked<'a> {
    name: String,
    settings: &'a [(String, String)],
    tracer: Option<Tracer>,
}

impl<'a> Asked<'a> {
    fn of(description: &abi::Description, choice: &'a Choice) -> Result<Self, NotStarted> {
        let name = &description.name;
        let traced = choice.traced.iter().find(|(plugin, _)| plugin == name);
        let asked = Self {
            name: name.clone(),
            settings: choice.settings.get(name).map_or(&[][..], Vec::as_slice),
            tracer: traced.map(|(plugin, on_trace)| Tracer::new(plugin.clone(), on_trace.clone())),
        };
        let keys = || {
            description
                .settings
                .iter()
                .map(|setting| setting.name.as_str())
        };
        if let Some((key, _)) = asked
            .settings
            .iter()
            .find(|(key, _)| !keys().any(|known| known == key))
        {
            let hint = Some(suggestion(key, keys()))
                .filter(|hint| !hint.is_empty())
                .unwrap_or_else(|| format!("; `whydown explain {name}` lists its settings"));
            return Err(asked.refuse(&format!("there is no setting `{key}`{hint}")));
        }
        Ok(asked)
    }

    /// Returns whether anything was asked.
    fn add_to(&self, recipe: &mut Recipe) -> bool {
        recipe.settings.extend_from_slice(self.settings);
        recipe.tracer = self.tracer.clone().or(recipe.tracer.take());
        self.tracer.is_some() || !self.settings.is_empty()
    }

    /// If a plugin that was given settings refuses to start, they are at fault.
    fn blame(&self, error: LoadError) -> NotStarted {
        match error {
            LoadError::Call(CallError::Refused(cause)) if !self.settings.is_empty() => {
                self.refuse(&cause)
            }
            error => NotStarted::Broken(error),
        }
    }

    fn refuse(&self, cause: &str) -> NotStarted {
        let message = mask::sanitize(&format!("plugin {}: {cause}", self.name));
        NotStarted::Misconfigured(Error::Configuration(message))
    }
}
