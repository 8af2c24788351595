//! One plugin in one analysis. Its guest is made when it is first needed, since most packs get no event.

use std::sync::Arc;

use super::abi;
use super::batch::Batch;
use super::sandbox::{CallError, Guest, Prepared, Tracer};
use crate::Limits;
use crate::time::Micros;

/// Keys and values.
pub(super) type Settings = Vec<(String, String)>;

/// All that it takes to start a plugin.
pub(super) struct Recipe {
    prepared: Prepared,
    pub(super) settings: Settings,
    pub(super) limits: Limits,
    pub(super) tracer: Option<Tracer>,
    /// True of rule packs. Another plugin may conclude that it had no evidence, and so has to be asked.
    pub(super) is_silent_without_events: bool,
}

impl Recipe {
    pub(super) fn new(prepared: Prepared, settings: Settings, limits: &Limits) -> Self {
        Self {
            prepared,
            settings,
            limits: limits.clone(),
            tracer: None,
            is_silent_without_events: false,
        }
    }

    /// One that has not been started.
    pub(super) fn guest(&self) -> Result<Guest, CallError> {
        Guest::new(&self.prepared, &self.limits, self.tracer.clone())
    }
}

/// After any failed call it must be dropped.
pub(super) struct Instance {
    recipe: Arc<Recipe>,
    started: Option<Guest>,
}

impl Instance {
    pub(super) fn new(recipe: Arc<Recipe>, started: Option<Guest>) -> Self {
        Self { recipe, started }
    }

    fn guest(&mut self) -> Result<&mut Guest, CallError> {
        match &mut self.started {
            Some(guest) => Ok(guest),
            unstarted => {
                let guest = unstarted.insert(self.recipe.guest()?);
                guest.start(&self.recipe.settings)?;
                Ok(guest)
            }
        }
    }

    pub(super) fn observe(&mut self, batch: &Batch) -> Result<abi::Retention, CallError> {
        self.guest()?.observe(batch)
    }

    pub(super) fn conclude(
        &mut self,
        end: Option<Micros>,
        context: &abi::Attributes,
    ) -> Result<abi::Answer, CallError> {
        if self.started.is_none() && self.recipe.is_silent_without_events {
            let conclusion = abi::Conclusion {
                findings: Vec::new(),
                aliases: Vec::new(),
                checks: Vec::new(),
                attributes: Vec::new(),
            };
            return Ok(abi::Answer {
                conclusion,
                picture: None,
            });
        }
        self.guest()?.conclude(end, context)
    }
}
