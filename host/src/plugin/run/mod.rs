//! Feeds one analysis's events to all plugins, and collects their conclusions.

mod forget;
mod packer;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::Limits;
use crate::fingerprint::Fingerprints;
use crate::limits::size;
use crate::mask::sanitize;
use crate::order::{Resolved, Round, Silence, Source};
use crate::plugin::abi;
use crate::plugin::accept::quote::{Kept, KeptEvents};
use crate::plugin::accept::{self, Refusal, Results};
use crate::plugin::instance::Instance;
use crate::plugin::load::catalog::{Catalog, Loaded};
use crate::plugin::sandbox::CallError;
use crate::report::{PluginRun, PluginStatus, Problem, ProblemKind};
use crate::spool::packed::Part;
use crate::time::Micros;
use packer::Packer;

/// Why a plugin stopped before the end of an analysis.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Call(#[from] CallError),
    #[error("in conclude, {0}")]
    Conclusion(#[from] Refusal),
    #[error("in observe, it asked to keep event {0}, which it was never sent")]
    KeptUnsent(u64),
    #[error(
        "in observe, it kept more than {} of events to cite; if you trust it, raise --max-plugin-memory",
        size(*.0)
    )]
    KeptTooMuch(usize),
}

/// One plugin, during one analysis.
struct Running {
    /// Gone once it has failed.
    instance: Option<Instance>,
    failure: Option<Failure>,
    packer: Packer,
    kept: KeptEvents,
    kept_bytes: usize,
    /// Until when the kept events' writers were heard, in sources that have been forgotten since.
    heard_before: HashMap<u64, Micros>,
    /// Its last conclusion, and the events that it could cite. If it fails later, this is what it found.
    checkpoint: Option<(abi::Answer, KeptEvents)>,
    events: u64,
    batches: u64,
    time: Duration,
}

/// The plugins' state in one analysis. Its methods must run on a thread pool whose stacks have room for guests.
pub(crate) struct Run {
    catalog: Arc<Catalog>,
    limits: Limits,
    plugins: Vec<Running>,
}

impl Run {
    pub(crate) fn start(
        catalog: Arc<Catalog>,
        limits: &Limits,
        baseline: &Arc<Fingerprints>,
    ) -> Self {
        let start = |loaded: &Loaded| Running {
            instance: Some(loaded.instance()),
            failure: None,
            packer: Packer::new(Arc::clone(baseline)),
            kept: HashMap::default(),
            kept_bytes: 0,
            heard_before: HashMap::new(),
            checkpoint: None,
            events: 0,
            batches: 0,
            time: Duration::ZERO,
        };
        Self {
            plugins: catalog.plugins.par_iter().map(start).collect(),
            catalog,
            limits: limits.clone(),
        }
    }

    /// Sends each plugin its share of `round`, whose events name their source by its place in `sources`.
    pub(crate) fn deliver(&mut self, round: &Round, sources: &[Source]) {
        let limits = &self.limits;
        self.plugins
            .par_iter_mut()
            .zip(&self.catalog.plugins)
            .with_max_len(1)
            .for_each(|(running, loaded)| {
                running.attempt(|running, instance| {
                    running.observe(instance, loaded, round, sources, limits)
                });
                for place in &round.ended {
                    running.packer.forget(*place);
                }
            });
    }

    /// What every plugin has found so far. More rounds may follow.
    pub(crate) fn conclude(&mut self, end: Option<Micros>, sources: &[Source]) -> Results {
        let (catalog, limits) = (&*self.catalog, &self.limits);
        let silence = Silence::new(sources);
        let conclude = |(running, loaded): (&mut Running, &Loaded)| {
            let accept = |(conclusion, kept): &(abi::Answer, KeptEvents)| {
                accept::accept(conclusion, kept, loaded, catalog, sources)
            };
            let mut results = None;
            running.attempt(|running, instance| {
                running.packer.refresh_sources(sources);
                running.observe(instance, loaded, &Round::default(), sources, limits)?;
                let context = context(running, &silence);
                let latest = (instance.conclude(end, &context)?, running.kept.clone());
                results = Some(accept(&latest)?);
                running.checkpoint = Some(latest);
                Ok(())
            });
            results.unwrap_or_else(|| {
                // Its checks and facts would speak for evidence that it never saw.
                let earlier = running
                    .checkpoint
                    .as_ref()
                    .and_then(|checkpoint| accept(checkpoint).ok());
                let mut earlier = earlier.unwrap_or_default();
                earlier.conclusions.checks.clear();
                earlier.conclusions.survey.facts.clear();
                earlier
            })
        };
        let each: Vec<Results> = self
            .plugins
            .par_iter_mut()
            .zip(&catalog.plugins)
            .with_max_len(1)
            .map(conclude)
            .collect();
        each.into_iter().fold(Results::default(), Results::and)
    }

    /// How each plugin fared, the ones that never loaded included.
    pub(crate) fn outcomes(&self) -> (Vec<PluginRun>, Vec<Problem>) {
        let (mut runs, mut problems) = (Vec::new(), Vec::new());
        let path = |path: &Option<std::path::PathBuf>| {
            path.as_ref().map(|path| path.display().to_string())
        };
        for (running, Loaded { info, .. }) in self.plugins.iter().zip(&self.catalog.plugins) {
            let status = if running.failure.is_none() {
                PluginStatus::Ok
            } else {
                PluginStatus::Failed
            };
            runs.push(PluginRun {
                name: info.name.clone(),
                version: info.version.clone(),
                status,
                events: running.events,
                drop_in: info.path.is_some(),
            });
            if let Some(cause) = &running.failure {
                problems.push(Problem {
                    kind: ProblemKind::Plugin,
                    source: path(&info.path),
                    message: format!(
                        "plugin {} failed: {}",
                        info.name,
                        sanitize(&cause.to_string())
                    ),
                });
            }
        }
        for failure in &self.catalog.failures {
            runs.push(PluginRun {
                name: sanitize(&failure.name),
                version: String::new(),
                status: PluginStatus::Failed,
                events: 0,
                drop_in: failure.path.is_some(),
            });
            problems.push(Problem {
                kind: ProblemKind::Plugin,
                source: path(&failure.path),
                message: failure.to_string(),
            });
        }
        (runs, problems)
    }

    /// The time spent on each plugin.
    pub(crate) fn times(&self) -> Vec<(String, Duration)> {
        self.plugins
            .iter()
            .zip(self.catalog.infos())
            .map(|(running, info)| (info.name.clone(), running.time))
            .collect()
    }
}

impl Running {
    /// For each kept event's id, until when a repeat of it would have been seen.
    fn heard_until(&self, silence: &Silence<'_>) -> impl Iterator<Item = (u64, Micros)> {
        self.kept.iter().filter_map(move |(id, event)| {
            let before = self.heard_before.get(id).copied();
            Some((*id, event.heard_until(silence).max(before)?))
        })
    }

    /// Does `work` unless the plugin has failed, and fails the plugin if it goes wrong.
    fn attempt(&mut self, work: impl FnOnce(&mut Self, &mut Instance) -> Result<(), Failure>) {
        let Some(mut instance) = self.instance.take() else {
            return;
        };
        let began = Instant::now();
        match work(self, &mut instance) {
            Ok(()) => self.instance = Some(instance),
            Err(failure) => self.failure = Some(failure),
        }
        self.time += began.elapsed();
    }

    fn observe(
        &mut self,
        instance: &mut Instance,
        loaded: &Loaded,
        round: &Round,
        sources: &[Source],
        limits: &Limits,
    ) -> Result<(), Failure> {
        for event in loaded.routes.candidates(round) {
            let source = &sources[event.source as usize];
            if self.packer.offer(event, source, &loaded.routes)
                && let Some(tracer) = &loaded.tracer
            {
                tracer.learn(event.record.text(Part::Raw));
                tracer.say(&format!(
                    "sent {}:{}  {}",
                    source.path,
                    event.record.line(),
                    summary(event)
                ));
                // One event at a time, so that what the plugin says of it follows it.
                self.send(instance, round, limits)?;
            }
        }
        let had_events = !self.packer.batch.events.is_empty();
        self.send(instance, round, limits)?;
        // Ever rarer, so that the cost is negligible and a late trap still leaves most of the findings.
        if had_events && self.batches.is_power_of_two() && round.is_full() {
            self.checkpoint = Some((
                instance.conclude(round.last_time(), &Vec::new())?,
                self.kept.clone(),
            ));
        }
        Ok(())
    }

    fn send(
        &mut self,
        instance: &mut Instance,
        round: &Round,
        limits: &Limits,
    ) -> Result<(), Failure> {
        let batch = &self.packer.batch;
        if batch.events.is_empty() && batch.sources.is_empty() {
            return Ok(());
        }
        self.events += (batch.events.len() - self.packer.incidental) as u64;
        self.batches += 1;
        let retention = instance.observe(batch)?;
        for id in retention.keep {
            let sent = batch
                .events
                .binary_search_by_key(&id, |event| event.0.id)
                .ok()
                .and_then(|_| round.get(id));
            let event = sent.ok_or(Failure::KeptUnsent(id))?;
            if let std::collections::hash_map::Entry::Vacant(place) = self.kept.entry(id) {
                self.events += u64::from(event.record.is_partial());
                self.kept_bytes += place.insert(Arc::new(Kept::of(event))).size();
            }
        }
        for id in retention.release {
            self.kept_bytes -= self.kept.remove(&id).map_or(0, |kept| kept.size());
        }
        if self.kept_bytes > limits.plugin_memory_bytes {
            return Err(Failure::KeptTooMuch(limits.plugin_memory_bytes));
        }
        self.packer.clear();
        Ok(())
    }
}

/// Tells a plugin, for each event that it keeps, until when a repeat of it would have been seen.
fn context(running: &Running, silence: &Silence<'_>) -> abi::Attributes {
    let mut heard = Vec::from_iter(running.heard_until(silence));
    heard.sort_unstable();
    let attribute = |(id, time): (u64, Micros)| (format!("heard-until/{id}"), time.to_string());
    heard.into_iter().map(attribute).collect()
}

/// An event in a few words, for a trace.
fn summary(event: Resolved<'_>) -> String {
    let record = event.record;
    match record.kind() {
        crate::parse::Kind::Resource => ["kind", "name"]
            .map(|name| record.field(name).unwrap_or_default())
            .join(" "),
        _ => record.text(Part::Text).into(),
    }
}
