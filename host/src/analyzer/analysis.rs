//! One analysis of evidence that has an end.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Analyzer, assemble};
use crate::control::{Cancel, Control, Progress, Stage};
use crate::input::Replay;
use crate::order::{Ordered, Round, Sources};
use crate::plugin::Run;
use crate::report::Report;
use crate::scan::{Harvest, Output, Scan, Selection};
use crate::spool::{self, Spool};
use crate::{Error, Input, browse};

/// An analysis that has not run yet.
///
/// ```
/// use whydown::{Analyzer, Cancel, Error, Input};
///
/// let cancel = Cancel::new();
/// let analysis = Analyzer::new()?.analysis([Input::text("pasted", "etcdserver: no leader")]).cancel_with(&cancel);
/// cancel.cancel();
/// assert!(matches!(analysis.run(), Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[must_use]
pub struct Analysis {
    pub(super) analyzer: Analyzer,
    pub(super) inputs: Vec<Input>,
    pub(super) control: Control,
    wants_surroundings: bool,
}

impl std::fmt::Debug for Analysis {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Analysis")
            .field("inputs", &self.inputs)
            .finish_non_exhaustive()
    }
}

/// Where an analysis's time went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Timings {
    /// The stages, one after the other. Their names may change.
    pub stages: Vec<(String, Duration)>,
    /// The time spent on each plugin. Plugins run side by side, so these may add up to more than their stage.
    pub plugins: Vec<(String, Duration)>,
}

impl Analysis {
    pub(super) fn new(analyzer: Analyzer, inputs: Vec<Input>) -> Self {
        Self {
            analyzer,
            inputs,
            control: Control::default(),
            wants_surroundings: false,
        }
    }

    /// Lets `cancel` stop it.
    pub fn cancel_with(mut self, cancel: &Cancel) -> Self {
        self.control.cancel = cancel.clone();
        self
    }

    /// Hears how it goes. The callback runs on the working threads, so it should be quick.
    pub fn on_progress(mut self, on_progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.control.on_progress = Some(Arc::new(on_progress));
        self
    }

    /// Gives each quote the lines [`before`](crate::report::Evidence::before) and after it, as the HTML report shows
    /// them. That reads the cited files once more, so a stream is copied to an unlinked temporary file.
    pub fn with_surroundings(mut self) -> Self {
        self.wants_surroundings = true;
        self
    }

    /// Runs it, blocking until it ends.
    ///
    /// # Errors
    /// If a path is missing, nothing is readable, temporary space runs out, or it is cancelled.
    pub fn run(self) -> Result<Report, Error> {
        self.run_timed().map(|(report, _)| report)
    }

    /// As [`run`](Self::run), and says where the time went.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_timed(mut self) -> Result<(Report, Timings), Error> {
        let shared = Arc::clone(&self.analyzer.0);
        let mut timings = Timings::default();
        let mut began = Instant::now();
        let mut lap = |stage: &str| {
            timings.stages.push((
                stage.into(),
                std::mem::replace(&mut began, Instant::now()).elapsed(),
            ))
        };

        let inputs = self.inputs.iter().filter_map(Input::given_path).collect();
        let replay = self
            .wants_surroundings
            .then(|| Replay::of(&mut self.inputs));
        let (spool, mut harvest, sources) = self.scan(&shared.catalog.selection)?;
        lap("read, unpack and select");
        let mut ordered = Ordered::new(
            std::mem::take(&mut harvest.blocks),
            &sources,
            &spool,
            &shared.time,
        )?;
        let control = self.control;
        let (mut report, run) = shared.pool.install(|| {
            let mut run = shared.start_run();
            deliver(&mut ordered, &mut run, &sources, &control)?;
            lap("sort and run plugins");
            harvest
                .assumptions
                .extend(assemble::outside_window(ordered.outside, sources.events()));
            Ok::<_, Error>((
                assemble::report(&shared, &mut run, &sources, &harvest, sources.span())?,
                run,
            ))
        })?;
        let plugins = run.times();
        drop(ordered);
        // Freeing thousands of sources and the plugins' memories need not hold up the caller.
        shared.pool.spawn(move || drop((run, sources, harvest)));
        lap("conclude and chain");
        if let Some(replay) = replay {
            browse::surround(&mut report, replay, &shared.limits, &control)?;
            lap("read around the quotes");
        }
        Ok((Report { inputs, ..report }, Timings { plugins, ..timings }))
    }

    /// Reads all the input.
    pub(super) fn scan(
        &mut self,
        selection: &Selection,
    ) -> Result<(Arc<Spool>, Harvest, Sources), Error> {
        let (spool, harvest, sources) = self.scan_at_any_time(selection)?;
        assemble::require_window(&sources)?;
        Ok((spool, harvest, sources))
    }

    /// As [`scan`](Self::scan), even if none of the input lies between `since` and `until`.
    pub(super) fn scan_at_any_time(
        &mut self,
        selection: &Selection,
    ) -> Result<(Arc<Spool>, Harvest, Sources), Error> {
        let shared = &self.analyzer.0;
        let spool = Arc::new(Spool::new(spool::MEMORY_BYTES));
        let output = &Output::new(Arc::clone(&spool));
        let scan = Scan {
            selection,
            limits: &shared.limits,
            control: &self.control,
            output,
            jobs: shared.jobs,
        };
        let mut harvest = scan.run(std::mem::take(&mut self.inputs))?;
        assemble::require_text(&harvest.sources, &harvest)?;
        let sources = Sources::resolve(
            std::mem::take(&mut harvest.sources),
            &harvest.clues,
            &shared.time,
        );
        Ok((spool, harvest, sources))
    }
}

/// Sends all events to the plugins, sorting the next round while they work on this one.
pub(super) fn deliver(
    ordered: &mut Ordered<'_>,
    run: &mut Run,
    sources: &Sources,
    control: &Control,
) -> Result<(), Error> {
    let total = sources.events();
    let (mut current, mut next) = (Round::default(), Round::default());
    ordered.next_round(&mut current)?;
    while !current.is_empty() {
        control.check()?;
        rayon::join(
            || run.deliver(&current, &sources.list),
            || ordered.next_round(&mut next),
        )
        .1?;
        std::mem::swap(&mut current, &mut next);
        control.progress(Stage::Analyzing, ordered.taken, Some(total));
    }
    Ok(())
}
