//! One plugin's WebAssembly, running: its store, its limits, and what its failures mean.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use wasmtime::component::{InstancePre, TypedFunc};
use wasmtime::{ResourceLimiter, Store, Trap, UpdateDeadline};

use super::abi::{self, debug};
use super::batch::Batch;
use super::info::Trace;
use super::prose::clip;
use super::runtime::TICK;
use crate::Limits;
use crate::limits::size;
use crate::mask::{self, Masker};
use crate::time::Micros;

/// What one call may return.
const RESULT_BYTES: usize = 16 << 20;
/// What one call may log. A trace explains every event of a batch, so it gets more.
const LOG_BYTES: usize = 1 << 20;
const TRACED_LOG_BYTES: usize = 64 << 20;
/// Each message counts as at least this much, so that empty ones cannot flood either.
const LOG_OVERHEAD: usize = 32;
const LAST_WORDS_BYTES: usize = 500;
const TABLE_ELEMENT_BYTES: usize = 8;
/// Core instances, tables and memories. A Python plugin has about 30 instances.
const PARTS: usize = 200;

pub(crate) type OnTrace = Arc<dyn Fn(Trace<'_>) + Send + Sync>;

/// A compiled plugin whose imports and exports have been found.
#[derive(Clone)]
pub(super) struct Prepared {
    component: InstancePre<Sandbox>,
    analyzer: abi::GuestIndices,
    survey: Option<abi::survey::GuestIndices>,
}

impl Prepared {
    pub(super) fn new(component: InstancePre<Sandbox>) -> wasmtime::Result<Self> {
        let name = format!("{}survey@1.1.0", abi::PACKAGE);
        let export = component.component().get_export_index(None, &*name);
        let survey = export.map(|_| abi::survey::GuestIndices::new(&component));
        Ok(Self {
            analyzer: abi::GuestIndices::new(&component)?,
            survey: survey.transpose()?,
            component,
        })
    }

    fn instantiate(&self, store: &mut Store<Sandbox>) -> wasmtime::Result<Exports> {
        let instance = self.component.instantiate(&mut *store)?;
        let survey = self.survey.as_ref();
        let analyzer = self.analyzer.load(&mut *store, &instance)?;
        Ok(Exports {
            observe: analyzer.func_observe().func().typed(&*store)?,
            analyzer,
            survey: survey.map(|it| it.load(store, &instance)).transpose()?,
        })
    }
}

struct Exports {
    analyzer: abi::Guest,
    /// The analyzer's, typed for the host's own [`Batch`].
    observe: TypedFunc<(&'static Batch,), (abi::Retention,)>,
    survey: Option<abi::survey::Guest>,
}

/// A trace that is switched on for one plugin.
#[derive(Clone)]
pub(crate) struct Tracer {
    plugin: String,
    on_trace: OnTrace,
    /// Knows the secrets in the events that were sent, which the plugin may repeat out of context.
    masker: Arc<Mutex<Masker>>,
}

impl Tracer {
    pub(crate) fn new(plugin: String, on_trace: OnTrace) -> Self {
        Self {
            plugin,
            on_trace,
            masker: Arc::default(),
        }
    }

    pub(crate) fn learn(&self, event: &str) {
        self.masker
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .learn(event);
    }

    pub(crate) fn say(&self, message: &str) {
        let masked = self
            .masker
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .text(message);
        (self.on_trace)(Trace {
            plugin: &self.plugin,
            message: &mask::printable(&masked),
        });
    }
}

/// Why a call into a plugin gave no result.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum CallError {
    #[error("in {call}, {misconduct}")]
    Failed {
        call: &'static str,
        misconduct: Misconduct,
    },
    /// In the plugin's own words, why it will not start.
    #[error("{0}")]
    Refused(String),
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Misconduct {
    #[error("it needed more than {} of memory; if you trust it, raise --max-plugin-memory", size(*.0))]
    Memory(usize),
    #[error("it needed more memory than the system would give it")]
    SystemMemory,
    #[error("it flooded the debug log with more than {} in one call", size(*.0))]
    Log(usize),
    #[error(
        "it ran for more than {0:?} in one call, so it may be in an endless loop; if you trust it, raise \
         --max-plugin-time"
    )]
    Time(Duration),
    #[error("it overflowed its stack, by recursing too deeply")]
    Stack,
    #[error("it trapped: {}", .0.to_string().trim_start_matches("wasm trap: "))]
    Trap(Trap),
    #[error("it trapped, after saying: {0}")]
    Panic(String),
    /// wasmtime gives the two the same type.
    #[error(
        "it handed over an oversized result (more than {limit}) or a malformed one: {0}",
        limit = size(RESULT_BYTES)
    )]
    BadResult(String),
    #[error("{0}")]
    NoInstance(String),
}

/// The host's side of a store.
pub(crate) struct Sandbox {
    memory_limit: usize,
    /// Over all its memories and tables: a limit for each could be multiplied at will.
    memory_used: usize,
    logged: usize,
    /// The last thing that it logged in this call, which after a trap is the panic message.
    last_words: String,
    tracer: Option<Tracer>,
    /// How long the tracer has held it up, since its deadline was last set.
    held_up: Duration,
}

impl Sandbox {
    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.memory_used = self.memory_used.saturating_add(bytes);
        // An error, not a refusal, so that the report names the limit instead of the guest's abort.
        if self.memory_used > self.memory_limit {
            Err(Misconduct::Memory(self.memory_limit).into())
        } else {
            Ok(true)
        }
    }
}

impl ResourceLimiter for Sandbox {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        // A maximum that the plugin set itself is its own affair.
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        self.grow(desired.saturating_sub(current))
    }

    fn memory_grow_failed(&mut self, _: wasmtime::Error) -> wasmtime::Result<()> {
        Err(Misconduct::SystemMemory.into())
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.grow(
            desired
                .saturating_sub(current)
                .saturating_mul(TABLE_ELEMENT_BYTES),
        )
    }

    fn instances(&self) -> usize {
        PARTS
    }

    fn tables(&self) -> usize {
        PARTS
    }

    fn memories(&self) -> usize {
        PARTS
    }
}

impl debug::Host for Sandbox {
    fn tracing(&mut self) -> wasmtime::Result<bool> {
        Ok(self.tracer.is_some())
    }

    fn log(&mut self, message: String) -> wasmtime::Result<()> {
        let limit = if self.tracer.is_some() {
            TRACED_LOG_BYTES
        } else {
            LOG_BYTES
        };
        self.logged += message.len() + LOG_OVERHEAD;
        if self.logged > limit {
            return Err(Misconduct::Log(limit).into());
        }
        if let Some(tracer) = &self.tracer {
            let began = Instant::now();
            tracer.say(&message);
            self.held_up += began.elapsed();
        }
        self.last_words = message;
        Ok(())
    }
}

/// After any failed call it must be dropped: a trap poisons the store.
pub(super) struct Guest {
    store: Store<Sandbox>,
    exports: Exports,
    call_time: Duration,
}

impl Guest {
    pub(super) fn new(
        prepared: &Prepared,
        limits: &Limits,
        tracer: Option<Tracer>,
    ) -> Result<Self, CallError> {
        let sandbox = Sandbox {
            memory_limit: limits.plugin_memory_bytes,
            memory_used: 0,
            logged: 0,
            last_words: String::new(),
            tracer,
            held_up: Duration::ZERO,
        };
        let call_time = limits.plugin_call_time;
        let mut store = Store::new(prepared.component.engine(), sandbox);
        store.limiter(|sandbox| sandbox);
        store.set_hostcall_fuel(RESULT_BYTES);
        // The clock goes on while the trace waits for its reader, such as a pager. That is not the plugin's time.
        store.epoch_deadline_callback(move |mut store| {
            match ticks(std::mem::take(&mut store.data_mut().held_up)) {
                0 => Err(Misconduct::Time(call_time).into()),
                ticks => Ok(UpdateDeadline::Continue(ticks)),
            }
        });
        begin_call(&mut store, call_time);
        let exports = prepared
            .instantiate(&mut store)
            .map_err(|error| CallError::Failed {
                call: "start-up",
                misconduct: misconduct(&error, store.data(), Misconduct::NoInstance),
            })?;
        Ok(Self {
            store,
            exports,
            call_time,
        })
    }

    fn call<T>(
        &mut self,
        name: &'static str,
        call: impl FnOnce(&Exports, &mut Store<Sandbox>) -> wasmtime::Result<T>,
    ) -> Result<T, CallError> {
        begin_call(&mut self.store, self.call_time);
        call(&self.exports, &mut self.store).map_err(|error| CallError::Failed {
            call: name,
            misconduct: misconduct(&error, self.store.data(), Misconduct::BadResult),
        })
    }

    pub(super) fn describe(&mut self) -> Result<abi::Description, CallError> {
        self.call("describe", |guest, store| {
            guest.analyzer.call_describe(store)
        })
    }

    pub(super) fn start(&mut self, settings: &[(String, String)]) -> Result<abi::Plan, CallError> {
        self.call("start", |guest, store| {
            guest.analyzer.call_start(store, settings)
        })?
        .map_err(CallError::Refused)
    }

    pub(super) fn observe(&mut self, batch: &Batch) -> Result<abi::Retention, CallError> {
        self.call("observe", |guest, store| {
            let (retention,) = guest.observe.call(store, (batch,))?;
            Ok(retention)
        })
    }

    pub(super) fn conclude(
        &mut self,
        end: Option<Micros>,
        context: &abi::Attributes,
    ) -> Result<abi::Answer, CallError> {
        let conclusion = self.call("conclude", |guest, store| {
            guest.analyzer.call_conclude(store, end, context)
        })?;
        let picture = self.call("survey", |guest, store| {
            let survey = guest.survey.as_ref();
            survey.map(|it| it.call_survey(store)).transpose()
        })?;
        Ok(abi::Answer {
            conclusion,
            picture,
        })
    }
}

fn ticks(time: Duration) -> u64 {
    u64::from(u32::try_from(time.as_millis() / TICK.as_millis()).unwrap_or(u32::MAX))
}

/// Gives the guest a fresh deadline and an empty log.
fn begin_call(store: &mut Store<Sandbox>, time: Duration) {
    // Two more: `ticks` rounds down, and the first tick may be about to fall.
    store.set_epoch_deadline(ticks(time) + 2);
    let sandbox = store.data_mut();
    sandbox.logged = 0;
    sandbox.last_words.clear();
    sandbox.held_up = Duration::ZERO;
}

/// What an error of wasmtime's says about the guest. `otherwise` names one that is neither a limit nor a trap.
fn misconduct(
    error: &wasmtime::Error,
    sandbox: &Sandbox,
    otherwise: fn(String) -> Misconduct,
) -> Misconduct {
    if let Some(known) = error.downcast_ref::<Misconduct>() {
        return known.clone();
    }
    match error.downcast_ref::<Trap>() {
        Some(Trap::StackOverflow) => Misconduct::Stack,
        Some(trap) if sandbox.last_words.is_empty() => Misconduct::Trap(*trap),
        Some(_) => Misconduct::Panic(clip(
            mask::text(&sandbox.last_words).into_owned(),
            LAST_WORDS_BYTES,
        )),
        None => otherwise(format!("{error:#}")),
    }
}
